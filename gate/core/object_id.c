#include "gate/core/object_id.h"

#include <glib.h>

bool object_id_parse(ObjectId *id, const char *text)
{
    *id = (ObjectId){0};
    if (text == NULL || strspn(text, "0123456789abcdefABCDEF") != OBJECT_ID_LENGTH ||
        text[OBJECT_ID_LENGTH] != '\0')
        return false;
    for (size_t i = 0; i < OBJECT_ID_LENGTH; i++)
        id->hex[i] = g_ascii_tolower(text[i]);
    return true;
}

bool object_id_equal(const ObjectId *left, const ObjectId *right)
{
    return strcmp(left->hex, right->hex) == 0;
}

const char *object_id_text(const ObjectId *id)
{
    return object_id_is_set(id) ? id->hex : NULL;
}
