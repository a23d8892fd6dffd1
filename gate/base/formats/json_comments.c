#include "gate/base/formats/json.h"

static char *skip_string(char *cursor)
{
    for (cursor++; *cursor != '\0' && *cursor != '"'; cursor++)
        cursor += cursor[0] == '\\' && cursor[1] != '\0';
    return cursor + (*cursor == '"');
}

static char *blank_comment(char *cursor)
{
    const char *close = cursor[1] == '*' ? strstr(cursor + 2, "*/") : NULL;
    const char *end = cursor[1] == '/' ? strchrnul(cursor, '\n')
                      : close != NULL  ? close + 2
                                       : strchr(cursor, '\0');
    for (; cursor < end; cursor++)
        *cursor = *cursor == '\n' ? '\n' : ' ';
    return cursor;
}

Blob *json_blank_comments(const Blob *blob)
{
    char *strict = g_string_free(g_string_new_len(blob->bytes, (gssize)blob->size), false);
    char *cursor = strict;
    char *comma = NULL;
    while (*(cursor += strspn(cursor, " \t\r\n")) != '\0') {
        if (cursor[0] == '/' && (cursor[1] == '/' || cursor[1] == '*')) {
            cursor = blank_comment(cursor);
            continue;
        }
        if (comma != NULL && (*cursor == '}' || *cursor == ']'))
            *comma = ' ';
        comma = *cursor == ',' ? cursor : NULL;
        cursor = *cursor == '"' ? skip_string(cursor) : cursor + 1;
    }
    return blob_new_take(blob->path, strict, blob->size);
}
