/* What comparing behaviour needs to know of a language. A new one is a file here, a row in
 * driver_language.c, and a driver beside the runners' reporters. */
#pragma once

#include "checks/tests/behavior/values/value.h"
#include "checks/tests/logic/source.h"

/* A function that a driver can call. */
typedef struct {
    const LogicSource *source;
    const Item *item;
    const Function *function;

    /* Set by `classify`. */
    CallKind kind;
    char *owner;       /* the class of a method, getter or constructor; or NULL */
    char *name;        /* within the module; for a method or getter, within the class */
    bool has_receiver; /* its first parameter is not passed */
    bool is_public;
} Callable;

/* A name that a test uses. */
typedef struct {
    const char *name;
    const char *module;      /* or NULL for a file of the project, */
    const char *path, *way;  /* which is here from the top, and from the test */
    const char *origin;      /* the driver's, for the test's first call; see driver.h */
    const char *origin_path; /* that call's file, or NULL */
    bool is_first;           /* it is what that calls */
    bool tests_import;       /* and do not `require` */
} Imported;

/* Code that is being written for a person. */
typedef struct CodeWriter CodeWriter;

typedef struct {
    Strings languages;        /* by their names */
    bool has_named_arguments; /* an optional parameter is passed by its name */
    bool has_one_number_type;
    bool shuffles_sets; /* anew in each process */
    bool has_records;   /* beside maps */
    bool quotes_types;  /* a string in an annotation is a type, and no value */

    /* False if it cannot be called by a name. */
    bool (*classify)(Callable *callable);
    /* The code that tells the recorder of a call: a statement, or the start of the only expression.
     * The caller frees it. */
    char *(*write_recording)(const Callable *callable, unsigned entry, bool is_changed,
                             bool is_expression);

    /* Appends a value that has no items, or is a date; or one item of a call, a map or a record. */
    void (*write_leaf)(CodeWriter *writer, GString *out, const Value *value);
    /* A line, or NULL if it needs none. */
    char *(*write_import)(const Imported *imported);
    /* Rows of a tag and a template with @items; a tag may end in the number of its items. */
    Strings collections;
    /* Templates. */
    const char *declaration;                        /* @name, @value */
    const char *statement, *construction, *awaited; /* @value */
    const char *awaiting_module;                    /* that `awaited` uses, or NULL */
    /* Rows of a method's name, or a snapshot's key, and a template with @self, @0 and @1. */
    Strings operators;
    const char *indent;

    const char *marker;  /* an expression that sets the variable GATE_MARKER */
    Strings byte_stream; /* the module and the class that make a file of bytes, or NULL */
} DriverLanguage;

/* NULL if there is no driver for the file's language. */
const DriverLanguage *driver_language_of(const char *path);
