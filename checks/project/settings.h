/* The files in which tools keep their settings. */
#pragma once

#include "gate/base/json.h"

#define SETTINGS_SIZE_LIMIT MIB

/* Passages: each line that is more than blanks and a comment. Only printable ASCII is trusted to
 * stay in the comment, as some parsers end a line at other characters too. */
#define SETTINGS_LINE_BUT(start) "(?m)^(?![ \\t]*+(?:(?:" start ")[\\t -~]*+)?\\r?$).++"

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
    } role;
} SettingsFile;

#define SETTINGS(...) ((const SettingsFile[]){__VA_ARGS__, {NULL}})

bool settings_file_matches(const SettingsFile *settings, const char *path);
/* Whether the path is within a folder of test data, whose settings are not the project's own. */
bool settings_path_is_fixture(const char *path);

/* Reads TOML, JSON with comments or INI, as the name says. NULL if it is none of those, or is
 * malformed. The caller owns it. */
json_t *settings_parse(const Blob *blob);
/* An object that maps the path of each part that is present to its value. The caller owns it. */
json_t *settings_select(const json_t *document, Strings parts);
