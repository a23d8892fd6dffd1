/* jansson, made safe for absent members and for text that is not UTF-8. */
#pragma once

#include <jansson.h>

#include "gate/base/text.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Parses a document, with or without a byte order mark. A repeated key is refused: it could show
 * us one value and another reader the other. Errors give path and line. */
json_t *json_parse(const Blob *blob, GError **error);
/* A copy with spaces for comments and trailing commas, so that it parses and its lines stay where
 * they are. The caller frees it. */
Blob *json_blank_comments(const Blob *blob);

/* Indented, safe to print, and with a last newline. The caller frees it. */
char *json_format(const json_t *value);

/* digest_of an array or an object, whatever the order of its members. The caller frees it. */
char *json_digest(const json_t *value, int length);

/* The member of an object, which is made if it is absent. Borrowed. */
json_t *json_object_at(json_t *object, const char *key);
json_t *json_array_at(json_t *object, const char *key);

/* Whether an array has an item that equals `value`. */
bool json_lists(const json_t *array, const json_t *value);

/* A string value; bytes that are not UTF-8 become U+FFFD. */
json_t *json_text(const char *text);
json_t *json_strings(Strings strings);

/* Setters. A NULL text or list sets nothing. */
void json_put_text(json_t *object, const char *key, const char *text);
void json_put_strings(json_t *object, const char *key, Strings strings);
void json_put_int(json_t *object, const char *key, json_int_t number);
void json_put_bool(json_t *object, const char *key, bool truth);

/* Getters. They give NULL, 0 or false when the object, the member or its type is wrong. */
const char *json_get_text(const json_t *object, const char *key);
json_int_t json_get_int(const json_t *object, const char *key);
bool json_get_bool(const json_t *object, const char *key);
/* The strings of an array member. The caller frees it. */
GStrv json_dup_strings(const json_t *object, const char *key);
