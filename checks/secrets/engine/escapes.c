#include "checks/secrets/engine/encoding.h"

#include "checks/secrets/engine/block.h"

#define TERMINAL_ESCAPE '\033'

enum {
    /* A credential and its name are at most this far from an escape that is part of them. */
    REACH = 2 * KIB,
    COLOUR_LIMIT = 24,
    NOTHING = -1,
};

typedef struct {
    size_t length; /* 0 if there is no escape here */
    int byte;      /* or NOTHING */
} Escape;

/* `\u002B`, `\x2B` or `%2B`: an opening of `skip` bytes, then two hex digits for ASCII text. */
static Escape read_hex(const char *bytes, size_t size, size_t skip)
{
    if (size < skip + 2 || !g_ascii_isxdigit(bytes[skip]) || !g_ascii_isxdigit(bytes[skip + 1]))
        return (Escape){0};
    int byte = g_ascii_xdigit_value(bytes[skip]) << 4 | g_ascii_xdigit_value(bytes[skip + 1]);
    return (Escape){g_ascii_isprint(byte) || g_ascii_isspace(byte) ? skip + 2 : 0, byte};
}

static Escape read_backslash(const char *bytes, size_t size)
{
    switch (size > 1 ? bytes[1] : '\0') {
    case 'n':
        return (Escape){2, '\n'};
    case 'r':
        return (Escape){2, '\r'};
    case 't':
        return (Escape){2, '\t'};
    case '"':
    case '\'':
    case '/':
    case '=':
    case ':':
    case '\\':
        return (Escape){2, bytes[1]};
    case 'x':
        return read_hex(bytes, size, strlen("\\x"));
    case 'u':
        if (size < strlen("\\u00") || bytes[2] != '0' || bytes[3] != '0')
            return (Escape){0};
        return read_hex(bytes, size, strlen("\\u00"));
    default:
        return (Escape){0};
    }
}

static Escape read_colour(const char *bytes, size_t size)
{
    size = MIN(size, COLOUR_LIMIT);
    if (size < 2 || bytes[1] != '[')
        return (Escape){0};
    size_t end = 2;
    while (end < size && (g_ascii_isdigit(bytes[end]) || bytes[end] == ';'))
        end++;
    return (Escape){end < size && (bytes[end] == 'm' || bytes[end] == 'K') ? end + 1 : 0, NOTHING};
}

static inline Escape read_escape(const Blob *text, size_t at)
{
    const char *bytes = text->bytes + at;
    if (*bytes == '\\')
        return read_backslash(bytes, text->size - at);
    if (*bytes == '%')
        return read_hex(bytes, text->size - at, strlen("%"));
    return *bytes == TERMINAL_ESCAPE ? read_colour(bytes, text->size - at) : (Escape){0};
}

static inline bool block_may_escape(const char *bytes)
{
    Block block = block_load(bytes);
    return block_any((block == '\\') | (block == '%') | (block == TERMINAL_ESCAPE));
}

static size_t next_escape(const Blob *text, size_t at)
{
    while (at < text->size) {
        while (at + sizeof(Block) <= text->size && !block_may_escape(text->bytes + at))
            at += sizeof(Block);
        for (size_t end = MIN(at + sizeof(Block), text->size); at < end; at++) {
            if (read_escape(text, at).length > 0)
                return at;
        }
    }
    return text->size;
}

/* A stretch starts with the line that has an escape, or as much of it as is within reach. */
static size_t next(const Blob *text, size_t from)
{
    size_t escape = next_escape(text, from);
    if (escape == text->size)
        return escape;
    size_t floor = MAX(from, escape - MIN(escape, REACH));
    const char *newline = memrchr(text->bytes + floor, '\n', escape - floor);
    return newline != NULL ? (size_t)(newline + 1 - text->bytes) : floor;
}

static size_t decode(const Blob *text, size_t start, Decoded *decoded)
{
    size_t at = start;
    size_t plain = 0;
    while (at < text->size && text->bytes[at] != '\n' && plain <= 2 * REACH) {
        Escape escape = read_escape(text, at);
        plain = escape.length == 0 ? plain + 1 : 0;
        if (escape.length == 0)
            escape = (Escape){1, (guint8)text->bytes[at]};
        if (escape.byte != NOTHING)
            decoded_append(decoded, (char)escape.byte, (EncodedSpan){at, at + escape.length});
        at += escape.length;
    }
    return at;
}

const Encoding encoding_escapes = {NULL, next, decode};
