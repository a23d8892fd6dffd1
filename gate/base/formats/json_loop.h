/* Loops over JSON that declare their own variables. NULL, or another type, counts as empty. */
#pragma once

#include "gate/base/formats/json.h"

#define FOR_EACH_ITEM(item, array)                                                                 \
    for (json_t * item, *item##_array = (json_t *)(array), *item##_index = NULL;                   \
         (item = json_array_get(item##_array, GPOINTER_TO_SIZE(item##_index))) != NULL;            \
         item##_index = GSIZE_TO_POINTER(GPOINTER_TO_SIZE(item##_index) + 1))

/* It is two loops, so `break` does not leave it. */
#define FOR_EACH_MEMBER(key, value, object)                                                        \
    for (json_t * value, *key##_object = (json_t *)(object),                                       \
                         *key##_at = json_object_iter(key##_object);                               \
         (value = json_object_iter_value(key##_at)) != NULL;                                       \
         key##_at = json_object_iter_next(key##_object, key##_at))                                 \
        for (const char *key = json_object_iter_key(key##_at); key != NULL; key = NULL)
