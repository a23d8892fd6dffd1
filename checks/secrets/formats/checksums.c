#include "checks/secrets/formats/validators.h"

#define MISMATCH "its checksum is wrong"
#define CRC32_POLYNOMIAL 0xEDB88320U

#define BASE62_DIGITS "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
#define BASE36_DIGITS "0123456789abcdefghijklmnopqrstuvwxyz"
#define UPPER_HEX_DIGITS "0123456789ABCDEF"
#define LOWER_HEX_DIGITS "0123456789abcdef"
#define BECH32_DIGITS "qpzry9x8gf2tvdw0s3jn54khce6mua7l"

enum { BASE62_WIDTH = 6, BASE36_WIDTH = 7, HEX_WIDTH = 8 };

static guint32 crc32_of(const char *bytes, size_t size)
{
    guint32 crc = G_MAXUINT32;
    for (size_t i = 0; i < size; i++) {
        crc ^= (guint8)bytes[i];
        for (int bit = 0; bit < CHAR_BIT; bit++)
            crc = (crc >> 1) ^ ((crc & 1) != 0 ? CRC32_POLYNOMIAL : 0);
    }
    return ~crc;
}

/* Whether the last `width` characters of `text` spell `number`. */
static bool ends_in_number(const char *text, guint32 number, const char *digits, size_t width)
{
    size_t base = strlen(digits);
    const char *end = text + strlen(text);
    for (size_t place = 1; place <= width; place++, number /= base) {
        if (*(end - place) != digits[number % base])
            return false;
    }
    return true;
}

static bool ends_in_own_crc(const char *text, const char *digits, size_t width)
{
    return ends_in_number(text, crc32_of(text, strlen(text) - width), digits, width);
}

static bool grade(Candidate *candidate, bool sound)
{
    return sound || candidate_lower(candidate, CONFIDENCE_INFORMATIONAL, MISMATCH);
}

static bool body_has_base62_crc(const Candidate *candidate)
{
    const char *body = candidate->match.value + (candidate->body - candidate->match.start);
    return ends_in_own_crc(body, BASE62_DIGITS, BASE62_WIDTH);
}

bool validate_crc_base62(Candidate *candidate)
{
    return grade(candidate, body_has_base62_crc(candidate));
}

bool validate_crc_base62_lenient(Candidate *candidate)
{
    return body_has_base62_crc(candidate) ||
           candidate_lower(candidate, CONFIDENCE_DOUBTFUL, MISMATCH);
}

bool validate_crc_base36(Candidate *candidate)
{
    return grade(candidate, ends_in_own_crc(candidate->match.value, BASE36_DIGITS, BASE36_WIDTH));
}

bool validate_crc_hex(Candidate *candidate)
{
    return grade(candidate, ends_in_own_crc(candidate->match.value, UPPER_HEX_DIGITS, HEX_WIDTH));
}

bool validate_crc_little_endian(Candidate *candidate)
{
    const char *value = candidate->match.value;
    guint32 crc = crc32_of(value, (size_t)(strrchr(value, '_') - value));
    return grade(candidate,
                 ends_in_number(value, GUINT32_SWAP_LE_BE(crc), LOWER_HEX_DIGITS, HEX_WIDTH));
}

/* The checksum of BIP 173, which works on groups of five bits. */
enum { GROUP_BITS = 5, GROUP_MASK = 31, STATE_BITS = 25 };

static guint32 bech32_step(guint32 state, unsigned group)
{
    static const guint32 generator[GROUP_BITS] = {0x3B6A57B2, 0x26508E6D, 0x1EA119FA, 0x3D4233DD,
                                                  0x2A1462B3};
    guint32 top = state >> STATE_BITS;
    state = ((state & ((1U << STATE_BITS) - 1)) << GROUP_BITS) ^ group;
    for (int bit = 0; bit < GROUP_BITS; bit++)
        state ^= ((top >> bit) & 1) != 0 ? generator[bit] : 0;
    return state;
}

bool validate_bech32(Candidate *candidate)
{
    g_autofree char *text = g_ascii_strdown(candidate->match.value, -1);
    const char *separator = strrchr(text, '1');
    guint32 state = 1;
    for (const char *letter = text; letter < separator; letter++)
        state = bech32_step(state, *letter >> GROUP_BITS);
    state = bech32_step(state, 0);
    for (const char *letter = text; letter < separator; letter++)
        state = bech32_step(state, *letter & GROUP_MASK);
    for (const char *digit = separator + 1; *digit != '\0'; digit++)
        state = bech32_step(state, strcspn(BECH32_DIGITS, (char[]){*digit, '\0'}));
    return grade(candidate, state == 1);
}
