#include "checks/syntax/language.h"

const TSLanguage *tree_sitter_bash(void);

static const Shape shapes[] = {
    {"function_definition", ROLE_FUNCTION, "name", "body"},
    {0},
};

const Language language_bash = {
    .name = "Shell",
    .extensions = STRINGS("sh", "bash", "zsh", "ksh"),
    .interpreter = "^#!.*\\b(ba|da|z|k)?sh\\b",
    .grammar = tree_sitter_bash,
    .shapes = shapes,
};
