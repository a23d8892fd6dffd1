#include "checks/secrets/engine/pattern.h"

/* The rest of the keyword's name and a little more, up to where a value could start. */
#define KEYWORD_GAP "(?s:.{1,56}?)(?<=[\\s\"'`=:>(,\\[])\\K"

enum { MATCH_LIMIT = 1000000 };

struct Matcher {
    pcre2_match_data *data;
    pcre2_match_context *context;
};

Matcher *matcher_new(void)
{
    Matcher *matcher = g_new(Matcher, 1);
    matcher->data = pcre2_match_data_create(1, NULL);
    matcher->context = pcre2_match_context_create(NULL);
    g_assert(matcher->data != NULL && matcher->context != NULL);
    pcre2_set_match_limit(matcher->context, MATCH_LIMIT);
    return matcher;
}

void matcher_free(Matcher *matcher)
{
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->context);
    g_free(matcher);
}

/* The characters that would continue a token, going by the alphabets in its pattern. */
static const char *continuation(const char *pattern)
{
    if (strstr(pattern, "9_-]") != NULL)
        return "[A-Za-z0-9_-]";
    return strstr(pattern, "9+/]") != NULL ? "[A-Za-z0-9+/]" : "[A-Za-z0-9]";
}

static char *source_of(const SecretFormat *format)
{
    const char *pattern = format->pattern;
    if (format->shape == SHAPE_FREE)
        return g_strconcat("(*ANYCRLF)", pattern, NULL);
    const char *more = continuation(pattern);
    g_autofree char *boundary = g_strdup_printf("(?<!%s)", more);
    const char *opening = format->shape == SHAPE_KEYWORD ? KEYWORD_GAP
                          : format->shape == SHAPE_INFIX ? boundary
                                                         : "";
    /* Nothing continues padding, or the dashes of a key's header. */
    return g_strdup_printf("%s(?:%s)(?:(?<==|-----)|(?!%s))", opening, pattern, more);
}

static pcre2_code *compile(const SecretFormat *format)
{
    bool searches = format->shape == SHAPE_INFIX || format->shape == SHAPE_FREE;
    /* Looking ahead for a byte that the pattern requires would read far past an anchor. */
    guint32 options = searches ? PCRE2_USE_OFFSET_LIMIT : PCRE2_ANCHORED;
    options |= format->shape == SHAPE_FREE ? PCRE2_MULTILINE : PCRE2_NO_START_OPTIMIZE;
    g_autofree char *source = source_of(format);
    int why = 0;
    size_t where = 0;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED, options, &why, &where, NULL);
    /* A policy's patterns were validated when it was read. */
    g_assert(code != NULL);
    /* Where executable memory is refused, pcre2_match interprets the pattern. */
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    return code;
}

void pattern_clear(FormatPattern *pattern)
{
    g_clear_pointer(&pattern->code, pcre2_code_free);
}

PatternResult pattern_find(FormatPattern *pattern, Matcher *matcher, const Blob *text, Span starts,
                           Span *found)
{
    if (g_once_init_enter(&pattern->code))
        g_once_init_leave(&pattern->code, compile(pattern->format));
    FormatShape shape = pattern->format->shape;
    bool searches = shape == SHAPE_INFIX || shape == SHAPE_FREE;
    pcre2_set_offset_limit(matcher->context, searches ? starts.end : PCRE2_UNSET);
    int result = pcre2_match(pattern->code, (PCRE2_SPTR)text->bytes, text->size, starts.start,
                             PCRE2_NOTEMPTY, matcher->data, matcher->context);
    if (result < 0)
        return result == PCRE2_ERROR_NOMATCH ? PATTERN_ABSENT : PATTERN_GAVE_UP;
    const size_t *offsets = pcre2_get_ovector_pointer(matcher->data);
    *found = (Span){offsets[0], offsets[1]};
    return PATTERN_FOUND;
}
