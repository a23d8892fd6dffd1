/* A language: its files, its grammar, and what the nodes of that grammar mean. */
#pragma once

#include "checks/syntax/node.h"

/* What a node means. The comments name the two parts that its Shape locates. */
typedef enum {
    ROLE_OTHER,
    ROLE_NAME,
    ROLE_MEMBER,     /* object, member */
    ROLE_INDEX,      /* object, key */
    ROLE_CALL,       /* callee, arguments */
    ROLE_ASSIGNMENT, /* target, value */
    ROLE_LOOP,       /* target, the values that it takes */
    ROLE_PAIR,       /* key, value: a keyword argument, or an entry of a literal */
    ROLE_STRING,     /* its children are its text and what is pasted into it */
    ROLE_STRING_TEXT,
    ROLE_QUOTE,
    ROLE_LITERAL,   /* a number, character or truth value */
    ROLE_OPERATION, /* left, right */
    ROLE_CHOICE,    /* one outcome, the other */
    ROLE_WRAPPER,   /* the expression that it stands for */
    ROLE_SEQUENCE,  /* what is thrown away, and the expression that it stands for */
    ROLE_LIST,      /* its children are its items */
    ROLE_ENTRIES,   /* a target that takes several members of one value */
    ROLE_FUNCTION,  /* name, body; the name is a variable of the scope around it */
    ROLE_METHOD,    /* name, body */
    ROLE_CLASS,     /* a scope whose names its methods do not see */
    ROLE_PARAMETERS,
    ROLE_EXPOSURE, /* its children are variables that other code may change: `&x`, `global x` */
    ROLE_BLOCK,
    ROLE_RETURN,
    ROLE_IMPORT,
    ROLE_TYPE,        /* name; a type or module, which has members but is no scope */
    ROLE_DECLARATION, /* name, and a constant's value; anything else that is declared */
    ROLE_FIELD,       /* name, value; a member of a class, which binds no variable */
    ROLE_ATTRIBUTE,   /* or a decorator or annotation, in or just before what it is about */
    ROLE_MODIFIERS,   /* holds modifiers and attributes, of its parent or of what it declares */
} Role;

static inline bool role_is_function(Role role)
{
    return role == ROLE_FUNCTION || role == ROLE_METHOD;
}

typedef struct Syntax Syntax;

/* Parts are fields of the grammar. Without a field, the first is the first child, and the second is
 * the child at the other end. */
typedef struct {
    const char *type;
    Role role;
    const char *first, *second;
    const char *receiver; /* for a call whose callee is only the method's name */
    bool writes_outwards; /* for an assignment that declares nothing, so the variable may be outside
                           */
    bool may_lack_key;    /* for a pair, which is then a wrapper of its value */
    bool is_member_too;   /* for a call, where `a.b` and `a.b()` are the same */
    /* The name of a call that has no callee, such as `echo`. Its children are its arguments. */
    const char *construct;
    /* For a first part that neither a field nor a position tells. The second is then the first
     * child, unless it has a field. */
    TSNode (*find_first)(const Syntax *syntax, TSNode node);
} Shape;

typedef struct Outliner Outliner;
typedef struct Item Item;

typedef struct {
    const char *name;
    Strings extensions;      /* without the dot */
    Strings imports_alike;   /* those of other languages, whose imports this grammar can read */
    const char *interpreter; /* a regex for the `#!` line of a file with no extension, or NULL */
    const char *test_files;  /* a regex for the names of its test files, or NULL */
    /* Which tests stand in its source files: examples in documentation, or test-only items too. */
    enum { INLINE_NONE, INLINE_EXAMPLES, INLINE_ITEMS } inline_tests;
    bool is_glue; /* its files start other programs, and are no code for tests to reach */
    const TSLanguage *(*grammar)(void);
    const Shape *shapes; /* ends with a zero row */
    /* Appends the Import of a ROLE_IMPORT node. */
    void (*read_import)(const Syntax *syntax, TSNode node, GPtrArray *imports);
    /* Adds to an outline what the shapes cannot tell, such as whether an item is public or a test.
     * `item` is what the node declares, or NULL. */
    void (*read_node)(Outliner *outliner, Trail trail, Item *item);
    /* Regexes for where an import or a test may start. They only say what is worth parsing. */
    const char *import_start, *test_start;
    const char *preamble; /* what a part of a file needs before it to be read as code, or NULL */
} Language;

/* For command lines, and for scripts that stand in other files. */
extern const Language language_bash;
/* Its `sprintf` writes into a buffer, where others return the text. */
extern const Language language_c;

/* By the extension; NULL if no language has it. */
const Language *language_of_path(const char *path);
/* The same, or by the `#!` line if the name has no extension. */
const Language *language_of_file(const Blob *file);
/* Whether the file's language builds items only for tests, as Rust does. */
bool language_has_test_items(const char *path);
/* The language whose grammar can read the imports of a file, or NULL. */
const Language *language_for_imports(const char *path);
