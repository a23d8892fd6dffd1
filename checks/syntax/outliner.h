/* Walks a syntax tree to fill an outline. It declares what the shapes describe, and a language's
 * `read_node` does the rest with these functions. */
#pragma once

#include "checks/syntax/outline.h"
#include "checks/syntax/shapes.h"

/* For a language's regexes: the match starts at the first word of a line. */
#define LINE_START "(?m)^[ \\t]*+\\K"

struct Outliner {
    Outline *outline;
    const Blob *file;
    Deadline deadline;
    char *unread; /* for each byte of the file, whether it is in an error and in nothing found */
    GPtrArray *listed; /* Item for names that a statement exports, as `export {a}` does */
    bool exports_only_listed;
    /* The rest is about the part of the file that is being read. */
    const Syntax *syntax;
    size_t offset;
    unsigned lines_before, depth;
    Item *enclosing;
    Nodes *attributes;  /* those just before the node */
    TSNode named_value; /* a function that has been declared under its variable's name */
};

/* Reads a part of the file, which starts at `line`, as if it were a file of the language. */
void outliner_read(Outliner *outliner, const Language *language, Range part, unsigned line);
/* The same for the whole file, which is parsed already. */
void outliner_read_parsed(Outliner *outliner, const Syntax *syntax);

Range outliner_range(const Outliner *outliner, TSNode node);
/* An item from the start of `first` to the end of `last`. It joins `list`, if it is complete.
 */
Item *outliner_add(Outliner *outliner, GPtrArray *list, TSNode first, TSNode last, TSNode name);
/* Declares the node being visited, with its attributes, modifiers and parameters. */
Item *outliner_declare(Outliner *outliner, Trail trail, TSNode name);
/* Declares a call such as `it("adds", ...)` as a test, if `title` is a string. */
void outliner_add_test_call(Outliner *outliner, Trail trail, TSNode title, TSNode function);
/* Notes a name that a statement exports, wherever it is declared. */
void outliner_list_export(Outliner *outliner, TSNode name);
/* Whether the node being visited is in a function. */
bool outliner_is_local(const Outliner *outliner);

/* Appends the Parameter of a function. */
void parameters_read(const Syntax *syntax, TSNode function, GPtrArray *parameters);
