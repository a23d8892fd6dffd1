#include "checks/secrets/formats/context.h"

enum { NAME_REACH = 96 };

static Blob slice(const Blob *text, size_t start, size_t end)
{
    return (Blob){text->path, text->bytes + start, MIN(end, text->size) - start};
}

Blob context_around(const Candidate *candidate, size_t before, size_t after)
{
    const SecretMatch *match = &candidate->match;
    return slice(candidate->text, match->start - MIN(before, match->start), match->end + after);
}

Blob context_before(const Candidate *candidate, size_t reach)
{
    size_t start = candidate->match.start;
    return slice(candidate->text, start - MIN(reach, start), start);
}

Blob context_after(const Candidate *candidate, size_t reach)
{
    return slice(candidate->text, candidate->match.end, candidate->match.end + reach);
}

Blob context_line(const Candidate *candidate, size_t reach)
{
    Blob before = context_before(candidate, reach);
    Blob after = context_after(candidate, reach);
    const char *start = memrchr(before.bytes, '\n', before.size);
    const char *end = memchr(after.bytes, '\n', after.size);
    start = start != NULL ? start : before.bytes;
    end = end != NULL ? end : after.bytes + after.size;
    return (Blob){NULL, start, (size_t)(end - start)};
}

Blob context_since_anchor(const Candidate *candidate)
{
    return slice(candidate->text, candidate->anchor, candidate->match.start);
}

bool context_holds(Blob context, const char *literal)
{
    return memmem(context.bytes, context.size, literal, strlen(literal)) != NULL;
}

bool context_matches(Blob context, const GRegex *regex)
{
    return regex_finds_in(regex, context.bytes, context.size);
}

bool value_matches(const Candidate *candidate, const GRegex *regex)
{
    return regex_finds(regex, candidate->match.value);
}

char *context_capture(Blob context, const GRegex *regex)
{
    g_autoptr(GMatchInfo) info = NULL;
    if (!regex_match_in(regex, context.bytes, context.size, &info))
        return NULL;
    return g_match_info_fetch(info, 1);
}

static bool is_name_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '-';
}

char *context_assigned_name(const Candidate *candidate)
{
    Blob before = context_before(candidate, NAME_REACH);
    size_t end = before.size;
    while (end > 0 && before.bytes[end - 1] != '\0' && strchr(" \t\"'`=:>]", before.bytes[end - 1]))
        end--;
    size_t start = end;
    while (start > 0 && is_name_byte(before.bytes[start - 1]))
        start--;
    return g_strndup(before.bytes + start, end - start);
}

GString *context_decode_base64(const char *text, size_t size)
{
    GString *decoded = g_string_new_len(text, (gssize)size);
    g_strdelimit(decoded->str, "-", '+');
    g_strdelimit(decoded->str, "_", '/');
    while (decoded->len < 4 || decoded->len % 4 != 0)
        g_string_append_c(decoded, '=');
    size_t length = 0;
    if (strlen(decoded->str) > 1)
        g_base64_decode_inplace(decoded->str, &length);
    return g_string_truncate(decoded, length);
}
