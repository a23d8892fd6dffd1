/* A CI file as JSON. A number stays the text that it is written as, so that 3.10 is not 3.1. */
#pragma once

#include "checks/project/tree.h"
#include "gate/base/formats/json.h"

/* GitLab's `!reference [a, b]` becomes an object with only this key. */
#define CI_REFERENCE "!reference"

/* The caller owns what these give. Both fail unless the file is a map. */
json_t *ci_document_parse(const Blob *blob, GError **error);
json_t *ci_document_read(const Project *project, const char *path, GError **error);

/* The member at a path of keys, or NULL. */
#define ci_get(json, ...) ci_get_path(json, STRINGS(__VA_ARGS__))
json_t *ci_get_path(const json_t *json, Strings keys);
/* A string, or a boolean as a word; else NULL. */
const char *ci_text(const json_t *value);
/* An array as it is, an empty one for no value, and else one of that value. The caller owns it. */
json_t *ci_list(const json_t *value);
bool ci_list_has(const json_t *list, const char *text);
/* Appends the text unless the array has it. */
void ci_list_add(json_t *list, const char *text);
/* The texts of an array, or the values of an object, at any depth. The caller frees it. */
char *ci_join(const json_t *values, const char *separator);
