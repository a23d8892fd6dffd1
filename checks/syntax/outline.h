/* What a source file declares, in any language. */
#pragma once

#include "checks/syntax/imports.h"
#include "checks/syntax/language.h"

typedef struct {
    char *name;                 /* with its sign if it takes several values: "*args", "...rest" */
    char *type, *default_value; /* as written; NULL if there is none */
} Parameter;

/* Something that is declared. No string is NULL. */
struct Item {
    const char *node_type; /* the grammar's word for it */
    char *name;
    char *qualified; /* with the items around it: "Store.refund" */
    const Item *parent;
    unsigned line, first_line, last_line; /* `line` is that of the name */
    Range whole;                          /* with its attributes */
    Range name_range, body;
    GPtrArray *attributes; /* decorators and annotations too, each as written */
    GPtrArray *parameters; /* Parameter */
    char *modifiers;       /* the words before the name, each followed by a space */
    bool is_function, is_test, is_public;
    bool is_nested; /* it is not at the top level of the file */
};

/* The lists of Item are in the order of the file, and one item can be in several. */
typedef struct {
    GPtrArray *items;     /* owns them all */
    GPtrArray *functions; /* those with a name, be it that of a variable */
    GPtrArray *tests;     /* without those inside another test */
    GPtrArray *examples;  /* documentation, named after its item; `body` is the part that runs */
    GPtrArray *test_only; /* built only for tests; `whole` has the comments above, `body` has not */
    GPtrArray *modules;   /* those that can be left out of a build; the first is the file itself */
    GPtrArray *exports;   /* what other modules can name, members included */
    GPtrArray *imports;   /* Import */
    GTree *function_names;
    /* The text has a syntax error or is past a limit of the parser, so any list may lack something.
     * Tests are then looked for again, from each line that may start one. */
    bool is_partial;
    bool misses_tests; /* at one such line, that failed too */
} Outline;

/* Never fails: see `is_partial`. With a NULL language, it is empty. */
Outline *outline_read(const Language *language, const Blob *text);
/* The same for a text that is parsed already. */
Outline *outline_of_syntax(const Syntax *syntax);
Outline *outline_ref(Outline *outline);
void outline_unref(Outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_unref)

/* Whether a constant regex finds anything in one of the item's attributes. */
bool item_has_attribute(const Item *item, const char *pattern);

/* Orders a GPtrArray of Item, for g_ptr_array_sort. */
int item_compare_starts(const void *left, const void *right);

/* The caller frees it. */
static inline char *range_text(Range range, const char *text)
{
    return g_strndup(text + range.start, range.end - range.start);
}
