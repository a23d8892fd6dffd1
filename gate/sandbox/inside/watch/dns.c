#include "gate/sandbox/inside/watch/dns.h"

enum {
    HEADER_SIZE = 12,
    FLAGS_AT = 2,
    COUNTS_AT = 4,
    LABEL_LIMIT = 63,
    NAME_LIMIT = 255,
    TYPE_AND_CLASS_SIZE = 4,
    FLAG_RESPONSE = 0x80,
    FLAGS_NO_SUCH_NAME = 0x83, /* with "recursion available" */
};

char *dns_read_question(const Blob *query, size_t *end)
{
    g_autoptr(GString) name = g_string_new(NULL);
    size_t at = HEADER_SIZE;
    while (at < query->size && query->bytes[at] != 0) {
        size_t length = (guint8)query->bytes[at++];
        if (length > LABEL_LIMIT || length > query->size - at || name->len + length > NAME_LIMIT)
            return NULL;
        if (name->len > 0)
            g_string_append_c(name, '.');
        for (size_t stop = at + length; at < stop; at++) {
            char byte = g_ascii_tolower(query->bytes[at]);
            g_string_append_c(name,
                              g_ascii_isalnum(byte) || byte == '-' || byte == '_' ? byte : '?');
        }
    }
    *end = at + 1 + TYPE_AND_CLASS_SIZE;
    if (*end > query->size || (query->bytes[FLAGS_AT] & FLAG_RESPONSE) != 0)
        return NULL;
    return g_strdup(name->len > 0 ? name->str : ".");
}

void dns_refuse(char *query)
{
    static const char one_question[HEADER_SIZE - COUNTS_AT] = {0, 1};
    query[FLAGS_AT] |= (char)FLAG_RESPONSE;
    query[FLAGS_AT + 1] = (char)FLAGS_NO_SUCH_NAME;
    memcpy(query + COUNTS_AT, one_question, sizeof one_question);
}
