#pragma once

#include <stdbool.h>

enum { OBJECT_ID_LENGTH = 40, OBJECT_ID_SHORT = 7 };

/* A Git commit, tree or blob, in lower-case hex. The zero value means none. */
typedef struct {
    char hex[OBJECT_ID_LENGTH + 1];
} ObjectId;

/* False, leaving `id` as none, unless `text` is exactly 40 hex digits. */
bool object_id_parse(ObjectId *id, const char *text);
bool object_id_equal(const ObjectId *left, const ObjectId *right);

static inline bool object_id_is_set(const ObjectId *id)
{
    return id->hex[0] != '\0';
}

/* The hex digits, or NULL for none. */
const char *object_id_text(const ObjectId *id);
