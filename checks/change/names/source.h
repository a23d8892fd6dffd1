/* A source file as the leaves of its syntax tree, with what each name does there. An outline tells
 * what a file declares; this tells what it uses. */
#pragma once

#include "checks/change/names/dialect.h"
#include "checks/syntax/outline.h"

/* Comments are left out. A leaf with no text stands before the first and after the last. */
typedef struct {
    uint32_t start, line;
    uint32_t next; /* the index of the same name's next leaf, or 0 */
    uint16_t length, depth;
    bool is_name : 1;
    bool is_member : 1;   /* it follows a dot, an arrow or `::` */
    bool is_read : 1;     /* it surely binds nothing */
    bool is_declared : 1; /* as something that other files could use */
    bool is_imported : 1; /* it stands in an import */
    bool is_local : 1;    /* it stands in a function */
    bool is_in_error : 1; /* the grammar could not read what is around it */
    bool may_fail : 1;    /* the code around it expects or suppresses an error */
} Leaf;

/* All that a file does with one name. */
typedef struct {
    uint32_t first, last;
    unsigned bindings;       /* the leaves outside imports that may bind it, in any scope */
    unsigned local_bindings; /* those of them in functions */
    bool is_declared;
    bool is_provided; /* another module can take it from this one */
    bool is_imported;
} Word;

typedef struct {
    Blob *text;
    const Dialect *dialect;
    GArray *leaves;
    GTree *words;            /* a name, to its Word */
    GPtrArray *imports;      /* Import; what `require` binds and what is exported again, too */
    GHashTable *optional;    /* the Import that may fail, or that only a type checker reads */
    GHashTable *conditional; /* those under any condition */
    GPtrArray *stars;        /* those that bring in every name, or export it again */
    GTree *by_local; /* the Import that binds each name; NULL for a name that several bind */
    bool has_errors;
    bool is_well_formed; /* as `change/syntax` has it */
    bool is_module;      /* JavaScript that imports or exports */
    bool is_open;        /* it may provide names that its text does not show */
    Outline *outline;    /* NULL until source_outline */
} Source;

/* Takes the text. NULL if it is NULL, in no Dialect, or past a limit of the parser.
 * `with_outline` spares source_outline a second parse. */
Source *source_read(Blob *text, bool with_outline);
void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

/* Parses the text again on first use, so ask only when the leaves cannot tell. */
const Outline *source_outline(Source *source);
/* The innermost item around a leaf, or NULL. */
const Item *source_item_at(Source *source, const Leaf *leaf);

/* Whether it uses the bare name, and neither binds nor imports it. */
bool source_relies_on(const Source *source, const char *name);
/* Whether a parameter or a variable of some function hides what the name means in the file. */
bool source_shadows(const Source *source, const char *name);
bool source_is_minified(const Source *source);
/* Whether it imports the package or a module in it. `source` may be NULL. */
bool source_imports_package(const Source *source, const char *package);

/* Never NULL: a name that is absent has a zero Word. */
const Word *source_word(const Source *source, const char *name);
/* The leaf at `index`, or NULL for 0. */
const Leaf *source_leaf(const Source *source, uint32_t index);
/* Visits the leaves that spell a name. */
#define FOR_EACH_LEAF(leaf, source, name)                                                          \
    for (const Leaf *leaf = source_leaf(source, source_word(source, name)->first); leaf != NULL;   \
         leaf = source_leaf(source, leaf->next))

/* The leaf so many places after this one, or before it; past either end, one with no text. */
const Leaf *leaf_step(const Source *source, const Leaf *leaf, int steps);
/* Whether that leaf spells `text`. */
bool leaf_is(const Source *source, const Leaf *leaf, int steps, const char *text);
bool leaf_is_any(const Source *source, const Leaf *leaf, int steps, Strings texts);
/* The caller frees it. */
char *leaf_text(const Source *source, const Leaf *leaf);
/* The parenthesis that pairs with this one, or NULL if it is none or is very far. */
const Leaf *leaf_partner(const Source *source, const Leaf *leaf);

/* For the readers of a source. */
Word *source_add_word(Source *source, const char *name);
