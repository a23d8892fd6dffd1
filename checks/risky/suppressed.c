#include "checks/risky/suppressed.h"

#include "checks/suppression/comments.h"
#include "gate/base/regex.h"

/* Only so many lines of a long call are searched. In a longer rewrite, every comment counts as new.
 */
enum { SPAN_LIMIT = 30, REWRITE_LIMIT = 200 };

/* The rest of a line from the comment's name on, or NULL. The caller frees it. */
static char *comment_text(const Line *line, const Suppression *kind)
{
    const char *start = line != NULL ? suppression_find(kind, line->start, line->length) : NULL;
    if (start == NULL ||
        !pattern_finds_in("#|//|/\\*|@|^\\s*\\*", line->start, start - line->start))
        return NULL;
    return g_strchomp(g_strndup(start, line->length - (start - line->start)));
}

/* The lines whose comments cover a hit: its own, and a comment that has the line above to itself.
 */
static bool covers(const FileVersion *version, unsigned number, const Hit *hit)
{
    const Line *line = version_line(version, number);
    if (line == NULL || number + 1 < hit->first_line || number > hit->last_line)
        return false;
    return number >= hit->first_line ||
           pattern_finds_in("^\\s*(#|//|/?\\*|@|\\{/\\*)", line->start, line->length);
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

/* Whether the code that a comment of the base was written for is still there. */
static bool is_taken(const FileComparison *comparison, unsigned old_line)
{
    FOR_EACH(const Hit, hit, comparison->kept) {
        if (covers(&comparison->base, old_line, hit))
            return true;
    }
    return false;
}

static bool has_comment(const FileVersion *version, unsigned number, const Suppression *kind,
                        const char *text)
{
    g_autofree char *found = comment_text(version_line(version, number), kind);
    return text_equal(found, text);
}

/* A copy of the base's comment is a new one, so the head may have no more than the base had free.
 */
static bool is_inherited(const FileComparison *comparison, const Suppression *kind, unsigned number,
                         const char *text)
{
    Hunk origin = origin_of_line(comparison->hunks, number);
    if (MAX(origin.old_count, origin.new_count) > REWRITE_LIMIT)
        return false;
    int spare = 0;
    for (unsigned line = origin.old_start; line < origin.old_start + origin.old_count; line++)
        spare += has_comment(&comparison->base, line, kind, text) && !is_taken(comparison, line);
    for (unsigned line = origin.new_start; line < origin.new_start + origin.new_count; line++)
        spare -= has_comment(&comparison->head, line, kind, text);
    return spare >= 0;
}

HitSuppression hit_find_suppression(const FileComparison *comparison, const Hit *hit)
{
    unsigned last = MIN(hit->last_line, hit->first_line + SPAN_LIMIT);
    FOR_EACH_SUPPRESSION(kind, HIDES_RISKY)
    {
        for (unsigned number = hit->first_line - 1; number <= last; number++) {
            g_autofree char *text = comment_text(version_line(&comparison->head, number), kind);
            if (text != NULL && covers(&comparison->head, number, hit))
                return (HitSuppression){kind->name, number,
                                        pattern_finds("^" GATE_ALLOW_WITH_REASON, text),
                                        !is_inherited(comparison, kind, number, text)};
        }
    }
    return (HitSuppression){0};
}
