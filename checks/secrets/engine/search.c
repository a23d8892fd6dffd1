#include "checks/secrets/engine/search.h"

#include "checks/secrets/engine/prefilter.h"
#include "checks/secrets/formats/randomness.h"

enum {
    FORMAT_LIMIT = 320,
    /* No pattern sees further than this past where it starts. */
    WINDOW = 8 * KIB,
    LONG_WORD = 256,
};

typedef struct {
    Matcher *matcher;
    const Blob *text;
    Matches *matches;
    const SecretFormat *gave_up;
    /* For each row, the offset before which its anchors have been dealt with. */
    guint32 resume[FORMAT_LIMIT];
} TableSearch;

static FormatPattern *pattern_of(const SecretFormat *format)
{
    static FormatPattern patterns[FORMAT_LIMIT];
    static size_t ready;
    if (g_once_init_enter(&ready)) {
        g_assert(secret_format_count <= FORMAT_LIMIT);
        for (size_t i = 0; i < secret_format_count; i++)
            patterns[i].format = &secret_formats[i];
        g_once_init_leave(&ready, 1);
    }
    return &patterns[format - secret_formats];
}

static Blob window_of(const Blob *text, size_t last_start)
{
    return (Blob){text->path, text->bytes, MIN(text->size, last_start + WINDOW)};
}

/* As in `\n`, `%20` or the `[31m` of a colour. */
static bool follows_escape(const char *bytes, size_t at)
{
    if ((at >= 2 && bytes[at - 2] == '\\') || (at >= 3 && bytes[at - 3] == '%'))
        return true;
    size_t code = at - 1;
    while (code > 0 && (g_ascii_isdigit(bytes[code - 1]) || bytes[code - 1] == ';'))
        code--;
    return code >= 2 && bytes[code - 1] == '[' && bytes[code - 2] == '\033';
}

static bool starts_token(const char *bytes, size_t at)
{
    return at == 0 || !g_ascii_isalnum(bytes[at - 1]) || !g_ascii_isalnum(bytes[at]) ||
           follows_escape(bytes, at);
}

/* A word that is one prefix over and over would be read again from each of them. */
static size_t skip_long_word(const Blob *text, size_t from)
{
    size_t end = from;
    while (end < text->size && (g_ascii_isalnum(text->bytes[end]) || text->bytes[end] == '-' ||
                                text->bytes[end] == '_'))
        end++;
    return end - from >= LONG_WORD ? end : from;
}

/* An infix value starts at `floor` or later, or it would be the previous one again. */
static bool find_value(TableSearch *search, Candidate *candidate, size_t floor)
{
    SecretMatch *match = &candidate->match;
    const SecretFormat *format = match->format;
    Span starts = {match->end, match->end};
    if (format->shape == SHAPE_INFIX)
        starts = (Span){match->start - MIN(format->lead, match->start - floor), match->start};
    Blob window = window_of(search->text, starts.end);
    Span found;
    PatternResult result =
        pattern_find(pattern_of(format), search->matcher, &window, starts, &found);
    if (result == PATTERN_GAVE_UP)
        search->gave_up = format;
    if (result != PATTERN_FOUND)
        return false;
    candidate->body = found.start;
    match->start = format->shape == SHAPE_PREFIXED ? match->start : found.start;
    match->end = found.end;
    match->value = g_strndup(window.bytes + match->start, match->end - match->start);
    return true;
}

static bool validate(Candidate *candidate)
{
    SecretMatch *match = &candidate->match;
    if (match->format->validate != NULL && !match->format->validate(candidate))
        return false;
    if (match->format->kind == SECRET_TOKEN &&
        token_is_placeholder(match->value + (candidate->body - match->start)))
        candidate_dismiss(candidate);
    return true;
}

static void confirm(void *data, const SecretFormat *format, size_t start, size_t end)
{
    TableSearch *search = data;
    guint32 *resume = &search->resume[format - secret_formats];
    bool prefixed = format->shape == SHAPE_PREFIXED;
    if (start < *resume || (prefixed && !starts_token(search->text->bytes, start)))
        return;
    Candidate candidate = {
        search->text, start, end, end, {format, start, end, .severity = format->severity}};
    if (format->shape == SHAPE_DOCUMENT) {
        *resume = format->find(&candidate, *resume, search->matches);
    } else if (!find_value(search, &candidate, *resume)) {
        *resume = prefixed ? skip_long_word(search->text, start) : *resume;
    } else if (validate(&candidate)) {
        *resume = candidate.match.end;
        g_array_append_val(search->matches, candidate.match);
    } else {
        match_clear(&candidate.match);
    }
}

static bool fail_to_search(const SecretFormat *format, GError **error)
{
    return fail(error, GATE_ERROR_LIMIT,
                "the pattern of `secret/%s` backtracks too much on this text; make it simpler",
                format->id);
}

bool search_table(Matcher *matcher, const Blob *text, Matches *matches, GError **error)
{
    g_assert(text->size < G_MAXUINT32);
    TableSearch search = {matcher, text, matches};
    prefilter_run(text, confirm, &search);
    return search.gave_up == NULL || fail_to_search(search.gave_up, error);
}

static void add_custom(const SecretFormat *format, const Blob *text, Span span, Matches *matches)
{
    SecretMatch match = {format, span.start, span.end, .severity = format->severity};
    match.value = g_strndup(text->bytes + span.start, span.end - span.start);
    g_array_append_val(matches, match);
}

static void search_literal(const SecretFormat *format, const Blob *text, Matches *matches)
{
    size_t length = strlen(format->pattern);
    const char *found;
    for (size_t at = 0;
         (found = memmem(text->bytes + at, text->size - at, format->pattern, length));) {
        at = (size_t)(found - text->bytes) + length;
        add_custom(format, text, (Span){at - length, at}, matches);
    }
}

bool search_custom(FormatPattern *pattern, Matcher *matcher, const Blob *text, Matches *matches,
                   GError **error)
{
    if (pattern->format->shape == SHAPE_LITERAL) {
        search_literal(pattern->format, text, matches);
        return true;
    }
    for (size_t at = 0; at < text->size;) {
        Span starts = {at, MIN(at + WINDOW, text->size)};
        Blob window = window_of(text, starts.end);
        Span found;
        PatternResult result = pattern_find(pattern, matcher, &window, starts, &found);
        if (result == PATTERN_GAVE_UP)
            return fail_to_search(pattern->format, error);
        if (result == PATTERN_FOUND)
            add_custom(pattern->format, text, found, matches);
        at = result == PATTERN_FOUND ? found.end : starts.end;
    }
    return true;
}
