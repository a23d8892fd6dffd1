#include "checks/secrets/engine/suppressed.h"

#include "checks/secrets/formats/context.h"
#include "checks/suppression/comments.h"

/* Bounds the work on a very long line, where a distant comment is about something else anyway. */
enum { REACH = 512 };

static const char *find_on_line(Blob line, SuppressionTargets targets)
{
    FOR_EACH_SUPPRESSION(comment, targets)
    {
        if (suppression_find(comment, line.bytes, line.size) != NULL &&
            (!text_equal(comment->name, GATE_ALLOW) ||
             context_matches(line, REGEX(GATE_ALLOW_WITH_REASON))))
            return comment->name;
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

const char *secret_find_suppression(const Blob *text, const SecretMatch *match)
{
    Candidate place = {text, .match = *match};
    Blob before = context_before(&place, REACH);
    const char *name = find_on_line(first_line(context_after(&place, REACH)), HIDES_SECRET)
                           ?: find_on_line(take_last_line(&before), HIDES_SECRET);
    if (name != NULL)
        return name;
    Blob above = take_last_line(&before);
    name = find_on_line(above, HIDES_SECRET | HIDES_SECRET_BELOW);
    return name != NULL && context_matches(above, REGEX("^\\s*(?:#|//|/?\\*|--|;|<!--)")) ? name
                                                                                          : NULL;
}
