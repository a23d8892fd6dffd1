/* What each language does with names, beyond what its grammar shows. */
#pragma once

#include "gate/base/list.h"

/* The languages of one family can use each other's names. */
typedef enum {
    FAMILY_PYTHON,
    FAMILY_SCRIPT,
    FAMILY_GO,
    FAMILY_RUST,
    FAMILY_C,
    FAMILY_JVM,
    FAMILY_C_SHARP,
    FAMILY_PHP,
    FAMILY_RUBY,
} Family;

typedef struct {
    Family family;
    Strings extensions;
    bool has_modules;         /* an import leads to the file or folder that defines a name */
    const char *self;         /* what a method calls its object, or NULL */
    const char *constructor;  /* NULL if it is named as its class */
    const char *keyword_sign; /* between the name and the value of an argument, or NULL */
    Strings spreads;          /* signs of an argument that stands for several */
} Dialect;

/* NULL for a file in no such language. */
const Dialect *dialect_of(const char *path);
bool dialect_shares_names(const Dialect *dialect, const char *path);
