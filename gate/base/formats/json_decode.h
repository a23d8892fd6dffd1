/* Reads an object that gate wrote for itself into C variables, and refuses any surprise. */
#pragma once

#include "gate/base/formats/json.h"

typedef struct {
    const char *key;
    json_type type; /* JSON_TRUE for a boolean */
    bool optional;
    const char **text;
    int *number;
    bool *truth;
    json_t **value;
    GStrv *texts;
} JsonMember;

/* The caller frees the list of JSON_TEXTS; the rest is borrowed from the object. */
// clang-format off
#define JSON_TEXT(key, to) {key, JSON_STRING, .text = to}
#define JSON_OPTIONAL_TEXT(key, to) {key, JSON_STRING, true, .text = to}
#define JSON_INT(key, to) {key, JSON_INTEGER, .number = to}
#define JSON_BOOL(key, to) {key, JSON_TRUE, .truth = to}
#define JSON_MAP(key, to) {key, JSON_OBJECT, .value = to}
#define JSON_LIST(key, to) {key, JSON_ARRAY, .value = to}
#define JSON_TEXTS(key, to) {key, JSON_ARRAY, .texts = to}
// clang-format on

/* Fails, naming it, on a member that is missing, of another type or not listed. */
#define json_decode(object, error, ...)                                                            \
    json_decode_members(object, (const JsonMember[]){__VA_ARGS__, {NULL}}, error)
bool json_decode_members(const json_t *object, const JsonMember *members, GError **error);

/* Adds to `list` a zeroed item of `size` bytes for each of the array's, and has `decode` fill it.
 */
typedef bool JsonDecoder(json_t *json, void *item, GError **error);
bool json_decode_list(json_t *array, JsonDecoder *decode, size_t size, GPtrArray *list,
                      GError **error);
