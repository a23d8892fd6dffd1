/* The files in which tools keep their settings. */
#pragma once

#include "gate/base/formats/json.h"

#define SETTINGS_SIZE_LIMIT MIB

/* Passages: each line that is more than blanks and a comment. Only printable ASCII is trusted to
 * stay in the comment, as some parsers end a line at other characters too. */
#define SETTINGS_LINE_BUT(start) "(?m)^(?![ \\t]*+(?:(?:" start ")[\\t -~]*+)?\\r?$).++"

/* Passages: a line that starts so, and the lines below it that are indented further. */
#define SETTINGS_BLOCK(start) "(?m)^([ \\t]*+)(?:" start ").*+(?:\\n(?:\\r?\\n)*+\\1[ \\t].*+)*+"

/* The lines about testing in a file that holds other things too, which change sides with the tests.
 * A passage starts with a line that matches `opens`. It ends with the line that matches `last`, or
 * before the one that matches `next`. */
typedef struct {
    const char *opens, *last, *next;
    bool lists_files; /* a line that only names a test file is about testing too */
} TestLines;

typedef struct {
    const char *file; /* a glob of its name, which may start with folders: ".github/x.yml" */
    /* Where the tool's settings are in a file that it shares with others, each a path of keys
     * such as "tool/ruff", in which a key may be a glob. NULL means the whole file. */
    Strings parts;
    /* For a shared file that is code: a pattern that matches each passage of settings. */
    const char *passages;
    const char
        *option; /* what makes the tool read it, followed by its name; NULL if it needs none */
    enum {
        SETTINGS_DEFINING,  /* it shows that the project uses the tool */
        SETTINGS_AUXILIARY, /* it only adjusts the tool, as a list of ignored files does */
        SETTINGS_MANIFEST,  /* where it stands bounds the project; what it holds is no setting */
        SETTINGS_COMMANDS,  /* commands that the project runs; to add one weakens nothing */
        /* An edit to these needs no review, as the tests show what it does. */
        SETTINGS_TEST_DATA, /* it changes sides with the tests, as a snapshot does */
        SETTINGS_MEMBERS,   /* the one group of `passages` names parts, whose tests go with them */
    } role;
    const TestLines *test_lines; /* may be NULL */
    const char *tool;            /* NULL in a linter's or runner's own rows */
} SettingsFile;

#define SETTINGS(...) ((const SettingsFile[]){__VA_ARGS__, {NULL}})

#define TEST_DATA(name)                                                                            \
    {                                                                                              \
        name, .role = SETTINGS_TEST_DATA                                                           \
    }

/* Of the tools that gate neither runs as a linter nor drives as a test runner. */
extern const SettingsFile other_tool_settings[];

bool settings_name_matches(const char *glob, const char *name);
bool settings_file_matches(const SettingsFile *settings, const char *path);
/* Reads TOML, JSON with comments or INI, as the name says. NULL if it is none of those, or is
 * malformed. The caller owns it. */
json_t *settings_parse(const Blob *blob);
/* The same for a file that is named as YAML. Each scalar becomes a string. */
json_t *settings_parse_yaml(const Blob *blob);
/* An object that maps the path of each part that is present to its value. The caller owns it. */
json_t *settings_select(const json_t *document, Strings parts);
