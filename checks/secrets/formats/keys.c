/* Private keys. Their lines may be broken by newlines, escapes or spaces, and may be indented,
 * quoted or joined by code, so a body is read as long runs of base64 with short gaps between. */
#include "checks/secrets/formats/context.h"
#include "checks/secrets/formats/randomness.h"
#include "checks/secrets/formats/validators.h"

#define ARMOUR_DASHES "-----"
#define OPENSSH_MAGIC "openssh-key-v1"
#define OPENSSH_NO_CIPHER "\0\0\0\4none"

enum {
    BODY_LIMIT = 16 * KIB,
    BODY_LEAST = 64,
    LINE_LEAST = 32,
    /* Neither counts white space, since code may be indented to any depth. */
    HEADERS_LIMIT = 768,
    GAP_LIMIT = 96,
    MARGIN_LIMIT = 4,
    OBJECT_REACH = 4 * KIB,
    ACCOUNT_REACH = 512,
    DER_SEQUENCE = 0x30,
    DER_LONG_FORM = 0x80,
};

static bool is_base64(char byte)
{
    return g_ascii_isalnum(byte) || byte == '+' || byte == '/';
}

/* Reads the run of base64 at `*at`, or else steps over one byte or escape. */
static void read_run(Blob text, size_t *at, GString *run)
{
    g_string_truncate(run, 0);
    for (; *at < text.size; ++*at) {
        bool escaped_slash =
            text.bytes[*at] == '\\' && *at + 1 < text.size && text.bytes[*at + 1] == '/';
        if (is_base64(text.bytes[*at]))
            g_string_append_c(run, text.bytes[*at]);
        else if (!escaped_slash)
            break;
    }
    if (run->len > 0 || *at == text.size)
        return;
    bool escape = text.bytes[*at] == '\\' && *at + 1 < text.size &&
                  (text.bytes[*at + 1] == 'n' || text.bytes[*at + 1] == 'r');
    *at += escape ? 2 : 1;
}

static bool starts_with(Blob text, size_t at, const char *literal)
{
    return text.size - at >= strlen(literal) &&
           memcmp(text.bytes + at, literal, strlen(literal)) == 0;
}

/* A header such as DEK-Info has long runs too, but they are hex. */
static bool is_body_line(const GString *run, const GString *body)
{
    if (run->len < LINE_LEAST)
        return false;
    return body->len > 0 || strspn(run->str, "0123456789ABCDEF") < run->len;
}

/* What a patch or a comment puts before each line, where it could be taken for base64. */
static char *margin_of(const Candidate *candidate)
{
    return context_capture(context_before(candidate, MARGIN_LIMIT), REGEX("([+/]*)\\z"));
}

/* Extends the match over the body that follows it, which becomes its value. */
static bool read_body(Candidate *candidate, const char *closing)
{
    Blob text = context_after(candidate, BODY_LIMIT);
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GString) run = g_string_new(NULL);
    g_autoptr(GString) rest = g_string_new(NULL); /* a last, short line */
    g_autofree char *margin = margin_of(candidate);
    size_t end = 0;
    size_t at = 0;
    size_t blanks = 0;
    while (at < text.size && at - end - blanks < (end == 0 ? HEADERS_LIMIT : GAP_LIMIT) &&
           !starts_with(text, at, closing)) {
        blanks += g_ascii_isspace(text.bytes[at]);
        read_run(text, &at, run);
        if (g_str_has_prefix(run->str, margin))
            g_string_erase(run, 0, (gssize)strlen(margin));
        if (is_body_line(run, body)) {
            g_string_append(body, run->str);
            g_string_truncate(rest, 0);
            end = at;
            blanks = 0;
        } else if (run->len > 1) {
            g_string_append(rest, run->str);
        }
    }
    if (body->len > 0 && starts_with(text, at, closing)) {
        g_string_append(body, rest->str);
        end = at;
    }
    candidate->match.end += end;
    text_set(&candidate->match.value, body->str);
    return body->len >= LINE_LEAST;
}

static bool read_armour(Candidate *candidate)
{
    if (!read_body(candidate, ARMOUR_DASHES) || strlen(candidate->match.value) < BODY_LEAST)
        return false;
    return !text_is_wordy(candidate->match.value) || candidate_dismiss(candidate);
}

static GString *decode_body(const Candidate *candidate)
{
    return context_decode_base64(candidate->match.value, strlen(candidate->match.value));
}

static bool is_der_sequence(const GString *der)
{
    const guint8 *bytes = (const guint8 *)der->str;
    if (bytes[0] != DER_SEQUENCE)
        return false;
    if (bytes[1] < DER_LONG_FORM)
        return bytes[1] + 2U <= der->len;
    size_t digits = bytes[1] - DER_LONG_FORM;
    if (digits == 0 || digits > 2)
        return false;
    size_t length = digits == 1 ? bytes[2] : (size_t)bytes[2] << CHAR_BIT | bytes[3];
    return length + digits + 2 <= der->len;
}

static bool lower_as_malformed(Candidate *candidate)
{
    return candidate_lower(candidate, CONFIDENCE_INFORMATIONAL, "its body is not a whole key");
}

bool validate_pem(Candidate *candidate)
{
    if (!read_armour(candidate))
        return false;
    g_autoptr(GString) der = decode_body(candidate);
    return is_der_sequence(der) || lower_as_malformed(candidate);
}

bool validate_pem_encrypted(Candidate *candidate)
{
    return (strstr(candidate->match.value, "ENCRYPTED") != NULL ||
            context_holds(context_after(candidate, GAP_LIMIT), "4,ENCRYPTED")) &&
           read_armour(candidate);
}

bool validate_pem_service_account(Candidate *candidate)
{
    return context_holds(context_before(candidate, LINE_LEAST), "private_key") &&
           validate_pem(candidate) &&
           context_holds(context_around(candidate, ACCOUNT_REACH, ACCOUNT_REACH),
                         "service_account");
}

bool validate_openssh(Candidate *candidate)
{
    if (!read_armour(candidate))
        return false;
    g_autoptr(GString) key = decode_body(candidate);
    if (!text_equal(key->str, OPENSSH_MAGIC))
        return lower_as_malformed(candidate);
    return memcmp(key->str + sizeof OPENSSH_MAGIC, OPENSSH_NO_CIPHER,
                  sizeof OPENSSH_NO_CIPHER - 1) == 0 ||
           candidate_lower(candidate, CONFIDENCE_DOUBTFUL, "it has a passphrase");
}

bool validate_pgp(Candidate *candidate)
{
    return read_armour(candidate);
}

bool validate_putty(Candidate *candidate)
{
    return context_holds(context_before(candidate, OBJECT_REACH), "PuTTY-User-Key-File-") &&
           read_body(candidate, "Private-MAC");
}

/* The flat JSON object that the match is a member of. */
static Blob enclosing_object(const Candidate *candidate)
{
    Blob before = context_before(candidate, OBJECT_REACH);
    Blob after = context_after(candidate, OBJECT_REACH);
    const char *open = memrchr(before.bytes, '{', before.size);
    const char *close = memchr(after.bytes, '}', after.size);
    if (open == NULL || close == NULL)
        return (Blob){NULL, after.bytes, 0};
    return (Blob){NULL, open, (size_t)(close - open)};
}

bool validate_jwk(Candidate *candidate)
{
    bool symmetric = candidate->text->bytes[candidate->anchor + 1] == 'k';
    const GRegex *type = symmetric ? REGEX("kty[\"']\\s*:\\s*[\"']oct[\"']")
                                   : REGEX("kty[\"']\\s*:\\s*[\"'](?:RSA|EC|OKP)[\"']");
    Blob object = enclosing_object(candidate);
    if (!context_holds(object, "kty") || !context_matches(object, type))
        return false;
    /* An RSA key's primes, which follow, are as secret as its exponent. */
    candidate->match.end = (size_t)(object.bytes - candidate->text->bytes) + object.size;
    return !token_is_placeholder(candidate->match.value) || candidate_dismiss(candidate);
}
