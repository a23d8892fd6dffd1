#include "checks/risky/marks.h"

#include "checks/risky/search.h"

#define OUR_MARK "gate:allow"

/* Of a long call, only so many lines are searched. */
enum { SPAN_LIMIT = 30 };

static const char *const mark_names[] = {
    OUR_MARK,         "nosec",      "noqa",    "nosemgrep", "NOSONAR",
    "eslint-disable", "biome-ignore", "NOLINT",  "nolint",    "SuppressWarnings",
    "pylint: disable", "shellcheck disable", "hadolint ignore", "checkov:skip", "tfsec:ignore",
    "trivy:ignore",   "zizmor: ignore", "cppcheck-suppress", NULL,
};

/* The rest of a line from the mark on, or NULL. The caller frees it. */
static char *mark_text(const Line *line, const char *name)
{
    const char *start = line != NULL ? memmem(line->start, line->length, name, strlen(name)) : NULL;
    if (start == NULL || !search_bytes("#|//|/\\*|@|^\\s*\\*", line->start, start - line->start))
        return NULL;
    return g_strchomp(g_strndup(start, line->length - (start - line->start)));
}

/* The lines whose marks cover a hit: its own, and a comment that has the line above to itself. */
static bool covers(const Side *side, unsigned number, const Hit *hit)
{
    const Line *line = side_line(side, number);
    if (line == NULL || number + 1 < hit->first_line || number > hit->last_line)
        return false;
    return number >= hit->first_line ||
           search_bytes("^\\s*(#|//|/?\\*|@|\\{/\\*)", line->start, line->length);
}

/* The base's lines that a line of the head stands for: one, or all that its hunk replaced. */
static Hunk origin_of_line(const Hunks *hunks, unsigned line)
{
    unsigned old_line = line;
    for (unsigned i = 0; i < hunks->len; i++) {
        Hunk hunk = g_array_index(hunks, Hunk, i);
        if (line < hunk.new_start)
            break;
        if (line < hunk.new_start + hunk.new_count)
            return hunk;
        old_line += hunk.old_count - hunk.new_count;
    }
    return (Hunk){old_line, 1, line, 1};
}

/* Whether the code that a mark of the base was written for is still there. */
static bool is_taken(const Comparison *comparison, unsigned old_line)
{
    FOR_EACH(const Hit, hit, comparison->kept) {
        if (covers(&comparison->base, old_line, hit))
            return true;
    }
    return false;
}

static unsigned count_marks(const Side *side, unsigned first, unsigned count, const char *name,
                            const char *text, const Comparison *unless_taken)
{
    unsigned found = 0;
    for (unsigned number = first; number < first + count; number++) {
        g_autofree char *other = mark_text(side_line(side, number), name);
        found += text_equal(other, text) && !(unless_taken && is_taken(unless_taken, number));
    }
    return found;
}

/* A copy of the base's mark is a new mark, so the head may have no more than the base had free. */
static bool is_inherited(const Comparison *comparison, const Mark *mark, const char *text)
{
    Hunk origin = origin_of_line(comparison->hunks, mark->line);
    unsigned on_base = count_marks(&comparison->base, origin.old_start, origin.old_count,
                                   mark->name, text, comparison);
    return on_base > 0 && on_base >= count_marks(&comparison->head, origin.new_start,
                                                 origin.new_count, mark->name, text, NULL);
}

Mark mark_of_hit(const Comparison *comparison, const Hit *hit)
{
    unsigned last = MIN(hit->last_line, hit->first_line + SPAN_LIMIT);
    FOR_EACH_STRING(name, mark_names) {
        for (unsigned number = hit->first_line - 1; number <= last; number++) {
            g_autofree char *text = mark_text(side_line(&comparison->head, number), name);
            if (text == NULL || !covers(&comparison->head, number, hit))
                continue;
            Mark mark = {name, number, search_text("^" OUR_MARK "\\b\\W*\\w", text)};
            mark.is_added = !is_inherited(comparison, &mark, text);
            return mark;
        }
    }
    return (Mark){0};
}
