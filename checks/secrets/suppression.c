#include "checks/secrets/suppression.h"

#include "checks/secrets/formats/context.h"

/* Bounds the work on a very long line, where a distant mark is about something else anyway. */
enum { MARK_REACH = 512 };

static const char *mark_in(Blob line)
{
    if (context_holds(line, "gate:allow") &&
        context_matches(line, REGEX("gate:allow[ \\t:-]+[\"'(]?[\\w\\x80-\\xff]")))
        return "gate:allow";
    FOR_EACH_STRING(mark, STRINGS("gitleaks:allow", "betterleaks:allow", "trufflehog:ignore",
                                  "pragma: allowlist secret")) {
        if (context_holds(line, mark))
            return mark;
    }
    return NULL;
}

/* Takes the last line off `text` and returns it. */
static Blob take_last_line(Blob *text)
{
    const char *newline = memrchr(text->bytes, '\n', text->size);
    size_t start = newline != NULL ? (size_t)(newline + 1 - text->bytes) : 0;
    Blob line = {NULL, text->bytes + start, text->size - start};
    text->size = newline != NULL ? start - 1 : 0;
    return line;
}

static Blob first_line(Blob text)
{
    const char *newline = memchr(text.bytes, '\n', text.size);
    return (Blob){NULL, text.bytes, newline != NULL ? (size_t)(newline - text.bytes) : text.size};
}

static const char *mark_above(Blob line)
{
    static const char next_line[] = "pragma: allowlist nextline secret";
    const char *mark = context_holds(line, next_line) ? next_line : mark_in(line);
    const GRegex *comment = REGEX("^\\s*(?:#|//|/?\\*|--|;|<!--)");
    return mark != NULL && context_matches(line, comment) ? mark : NULL;
}

const char *secret_mark_find(const Blob *text, const Match *match)
{
    Candidate place = {text, .match = *match};
    Blob before = context_before(&place, MARK_REACH);
    const char *mark = mark_in(first_line(context_after(&place, MARK_REACH)));
    if (mark == NULL)
        mark = mark_in(take_last_line(&before));
    return mark != NULL ? mark : mark_above(take_last_line(&before));
}
