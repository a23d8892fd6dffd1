#include "checks/secrets/engine/shortened.h"

#include "checks/secrets/formats/randomness.h"
#include "gate/base/regex.h"

enum { SIDE_LIMIT = 256, SHORT_COMMIT_ID = 12, COMMIT_ID = 40 };

static bool is_value_byte(char byte)
{
    return g_ascii_isalnum(byte) || (byte != '\0' && strchr("_+/-", byte) != NULL);
}

static bool is_hexadecimal(const char *side)
{
    return side[strspn(side, "0123456789abcdef")] == '\0';
}

/* `a1b2c3d...e4f5a6b` is a range of commits, and `a1b2c3d4e5f6...` one commit. */
static bool names_commits(const char *head, const char *tail)
{
    size_t longer = MAX(strlen(head), strlen(tail));
    return is_hexadecimal(head) && is_hexadecimal(tail) &&
           (longer == COMMIT_ID ||
            (longer <= SHORT_COMMIT_ID && (strlen(head) == strlen(tail) || !*head || !*tail)));
}

static bool has_random_part(const char *side)
{
    FOR_EACH_MATCH(match, REGEX("[A-Za-z0-9]{8,}+"), side) {
        g_autofree char *part = g_match_info_fetch(match, 0);
        if (regex_finds(REGEX("[A-Za-z]\\d++[A-Za-z]|[a-z][A-Z]|[A-Z]{2}[a-z]"), part) &&
            !text_is_wordy(part))
            return true;
    }
    return false;
}

static void check_gap(const Blob *text, size_t from, size_t to, Matches *matches)
{
    SecretMatch match = {.start = from, .end = to};
    while (match.start > 0 && from - match.start < SIDE_LIMIT &&
           is_value_byte(text->bytes[match.start - 1]))
        match.start--;
    while (match.end < text->size && match.end - to < SIDE_LIMIT &&
           is_value_byte(text->bytes[match.end]))
        match.end++;
    if (match.start == from && match.end == to)
        return;
    g_autofree char *head = g_strndup(text->bytes + match.start, from - match.start);
    g_autofree char *tail = g_strndup(text->bytes + to, match.end - to);
    if (!names_commits(head, tail) && (has_random_part(head) || has_random_part(tail)))
        g_array_append_val(matches, match);
}

/* Of unittest's `[17 chars]`, from the end of its number. */
static size_t start_of_count(const Blob *text, size_t at)
{
    while (at > 0 && g_ascii_isdigit(text->bytes[at - 1]))
        at--;
    return at > 0 && text->bytes[at - 1] == '[' ? at - 1 : at;
}

void shortened_find(const Blob *text, Matches *matches)
{
    const char *end = text->bytes + text->size;
    FOR_EACH_STRING(mark, STRINGS("...", "…", " chars]")) {
        for (const char *at = text->bytes;
             (at = memmem(at, end - at, mark, strlen(mark))) != NULL;) {
            size_t from = at - text->bytes;
            at += strlen(mark);
            check_gap(text, mark[0] == ' ' ? start_of_count(text, from) : from, at - text->bytes,
                      matches);
        }
    }
}
