#include "gate/policy/sections/change.h"

static const Field paths_fields[] = {
    {"review", FIELD_TEXTS, offsetof(PathSettings, review), "Globs that a person must look at.",
     .keeps_commas = true},
    {"ignore", FIELD_TEXTS, offsetof(PathSettings, ignore), "Globs that the lint stage leaves out.",
     .keeps_commas = true},
    {NULL},
};
const Section paths_section = {sizeof(PathSettings), paths_fields};

static const Field change_fields[] = {
    {"lines", FIELD_COUNT, offsetof(ChangeSettings, lines),
     "More changed lines than this raise `change/large`.", "1500"},
    {"files", FIELD_COUNT, offsetof(ChangeSettings, files),
     "More changed files than this raise `change/large`.", "100"},
    {NULL},
};
const Section change_section = {sizeof(ChangeSettings), change_fields};
