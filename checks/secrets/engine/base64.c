#include "checks/secrets/engine/encoding.h"

#include "checks/secrets/engine/block.h"

enum {
    RUN_LEAST = 24,     /* holds the shortest credential */
    WRAPPED_LEAST = 56, /* a line this long may go on in the next */
    INDENT_LIMIT = 32,
    DIGIT_BITS = 6,
    PROBE_OUTLIERS = 3, /* bytes beyond ASCII that text may start with, as a byte order mark has */
};

/* Each digit's value plus one, so that other bytes are 0. */
#define DIGIT(byte, value) [byte] = ((value) + 1)
#define TWO(byte, value) DIGIT(byte, value), DIGIT((byte) + 1, (value) + 1)
#define EIGHT(byte, value)                                                                         \
    TWO(byte, value), TWO((byte) + 2, (value) + 2), TWO((byte) + 4, (value) + 4),                  \
        TWO((byte) + 6, (value) + 6)
static const guint8 digits[G_MAXUINT8 + 1] = {
    EIGHT('A', 0),  EIGHT('I', 8),  EIGHT('Q', 16), TWO('Y', 24),   EIGHT('a', 26),
    EIGHT('i', 34), EIGHT('q', 42), TWO('y', 50),   EIGHT('0', 52), TWO('8', 60),
    DIGIT('+', 62), DIGIT('-', 62), DIGIT('/', 63), DIGIT('_', 63),
};

static inline bool is_digit(char byte)
{
    return digits[(guint8)byte] != 0;
}

static inline bool is_control(guint8 byte)
{
    return byte < ' ' && byte != '\n' && byte != '\r' && byte != '\t';
}

typedef struct {
    unsigned bits, count;
} Accumulator;

/* Takes a digit, and says whether that completed a byte. */
static inline bool accumulate(Accumulator *held, char digit, guint8 *byte)
{
    held->bits = held->bits << DIGIT_BITS | (digits[(guint8)digit] - 1U);
    held->count += DIGIT_BITS;
    if (held->count < CHAR_BIT)
        return false;
    held->count -= CHAR_BIT;
    *byte = held->bits >> held->count;
    return true;
}

/* Whether the RUN_LEAST digits at `run` are text, and so not a name, a digest or a picture. */
static bool starts_text(const char *run)
{
    Accumulator held = {0};
    unsigned outliers = 0;
    guint8 byte;
    for (size_t i = 0; i < RUN_LEAST; i++) {
        if (!accumulate(&held, run[i], &byte))
            continue;
        outliers += byte > '~';
        if (is_control(byte) || outliers > PROBE_OUTLIERS)
            return false;
    }
    return true;
}

static inline bool block_is_digits(const char *bytes)
{
    Block block = block_load(bytes);
    Block lower = block | ('a' - 'A');
    BlockTest letter = (Block)(lower - 'a') <= 'z' - 'a';
    BlockTest slash_or_number = (Block)(block - '/') <= '9' - '/';
    return !block_any(
        ~(letter | slash_or_number | (block == '+') | (block == '-') | (block == '_')));
}

/* The first offset from which RUN_LEAST digits follow. Testing the far end first skips most text.
 */
static size_t next_run(const Blob *text, size_t from)
{
    const size_t near_end = RUN_LEAST - sizeof(Block);
    while (from + RUN_LEAST <= text->size) {
        if (!block_is_digits(text->bytes + from + near_end)) {
            from += near_end + 1;
            continue;
        }
        size_t at = from + near_end;
        while (at > from && is_digit(text->bytes[at - 1]))
            at--;
        if (at == from)
            return from;
        from = at;
    }
    return text->size;
}

static size_t next(const Blob *text, size_t from)
{
    while ((from = next_run(text, from)) < text->size && !starts_text(text->bytes + from)) {
        /* It may yet start after a slash or a hyphen, as in a path. */
        while (from < text->size && g_ascii_isalnum(text->bytes[from]))
            from++;
        from++;
    }
    return from;
}

/* Where the digits go on after the line that ends at `at`, or `at` if they do not. */
static size_t skip_wrap(const Blob *text, size_t at)
{
    size_t next = at + (at < text->size && text->bytes[at] == '\r');
    if (next >= text->size || text->bytes[next] != '\n')
        return at;
    do
        next++;
    while (next < text->size && next - at < INDENT_LIMIT && g_ascii_isspace(text->bytes[next]) &&
           text->bytes[next] != '\n');
    return next < text->size && is_digit(text->bytes[next]) ? next : at;
}

static size_t decode(const Blob *text, size_t start, Decoded *decoded)
{
    Accumulator held = {0};
    size_t line = start;
    size_t at = start;
    size_t previous = start;
    guint8 byte;
    while (at < text->size && is_digit(text->bytes[at])) {
        if (accumulate(&held, text->bytes[at], &byte))
            decoded_append(decoded, (char)byte, (EncodedSpan){previous, at + 1});
        previous = at++;
        bool full_line = at - line >= WRAPPED_LEAST && held.count == 0;
        if (full_line && skip_wrap(text, at) != at)
            line = at = skip_wrap(text, at);
    }
    return at;
}

const Encoding encoding_base64 = {"base64", next, decode};
