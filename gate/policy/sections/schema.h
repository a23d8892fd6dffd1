/* The one description of the policy file. Reading, printing and the JSON Schema all walk it, so a
 * new key is a struct member and a row. */
#pragma once

#include <stddef.h>

#include "gate/base/error.h"
#include "gate/base/list.h"

typedef enum {
    FIELD_TEXT,           /* const char * */
    FIELD_TEXTS,          /* Strings, from a list or one value; NULL if not given */
    FIELD_FLAG,           /* bool, from true, false, on, off, yes or no */
    FIELD_CHOICE,         /* an enum: the index in `choices` */
    FIELD_COUNT,          /* guint64 */
    FIELD_SIZE,           /* guint64 bytes, from 512M or 4G */
    FIELD_DURATION,       /* guint64 milliseconds, from 90s, 10m or 3d */
    FIELD_ENV,            /* Strings of NAME or NAME=value, from a list of names or a map */
    FIELD_HINTS,          /* GPtrArray of Hint, from a map of text to texts */
    FIELD_RULE,           /* const char *: a known rule id, or a glob of some */
    FIELD_RULES,          /* GPtrArray of RuleSetting */
    FIELD_STRICTER_RULES, /* the same, refusing a setting that could only loosen */
    FIELD_SECTION,        /* a struct in place, described by `section` */
    FIELD_SECTIONS, /* GPtrArray of such structs, from a list or one value; NULL if not given */
    FIELD_SANDBOX,  /* SandboxSettings in place, which start as the policy's top-level ones */
} FieldType;

typedef struct Section Section;

typedef struct {
    const char *key;
    FieldType type;
    size_t offset;
    const char *help;     /* one sentence, for editors and the manual */
    const char *fallback; /* the default, as a user would write it */
    bool required;
    bool keeps_commas; /* a comma may be part of a text, so `a, b` is not read as a list */
    Strings choices;
    const Section *section;
    /* Validates each text. The error says what is wrong; the reader adds the place. */
    bool (*check)(const char *text, GError **error);
} Field;

struct Section {
    size_t size;
    const Field *fields;   /* ends with a row whose key is NULL */
    const char *shorthand; /* the key that a bare string stands for, or NULL */
    /* Validates the whole once it is read. */
    bool (*check)(const void *value, GError **error);
    /* Sets the defaults that hold only where the policy does not have the section at all. */
    void (*when_absent)(void *value);
    /* Lets `off` or `[]` stand for the section, and is then applied to the defaults. */
    void (*turn_off)(void *value);
};

typedef struct {
    const char *key;
    Strings values;
} Hint;

/* Checks that several sections share. */
bool schema_check_pattern(const char *text, GError **error); /* a PCRE2 pattern */
bool schema_check_date(const char *text, GError **error);    /* YYYY-MM-DD */
bool schema_check_inside(const char *text, GError **error);  /* a path within the repository */
bool schema_check_name(const char *text, GError **error);    /* fit for a rule id or file name */
bool schema_check_url(const char *text, GError **error);     /* http or https */
