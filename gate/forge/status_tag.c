#include "gate/forge/status_tag.h"

#include "gate/base/regex.h"

static const GRegex *tag_pattern(void)
{
    return REGEX(" \\[#(\\d{1,9})(?: m([0-9a-f]+))?(?: v([012]))?(?: t([0-9a-f]+))?"
                 "(?: s([0-9a-f]+))?(?: r([0-9a-f]+))?(?: d([0-9a-f]+))?( a)?\\]\\z");
}

char *status_tag_format(const StatusTag *tag)
{
    if (tag->pull == 0 && text_empty(tag->matrix))
        return NULL;
    GString *text = g_string_new(NULL);
    g_string_printf(text, " [#%u", tag->pull);
    if (!text_empty(tag->matrix))
        g_string_append_printf(text, " m%s", tag->matrix);
    if (tag->has_verdict)
        g_string_append_printf(text, " v%u", (unsigned)tag->verdict);
    if (!text_empty(tag->ticket))
        g_string_append_printf(text, " t%s", tag->ticket);
    if (!text_empty(tag->seal))
        g_string_append_printf(text, " s%s", tag->seal);
    if (!text_empty(tag->report))
        g_string_append_printf(text, " r%s", tag->report);
    if (!text_empty(tag->decisions))
        g_string_append_printf(text, " d%s", tag->decisions);
    if (tag->approved)
        g_string_append(text, " a");
    return g_string_free(g_string_append_c(text, ']'), FALSE);
}

StatusTag status_tag_of(const PostedStatus *status)
{
    enum { PULL = 1, MATRIX, VERDICT, TICKET, SEAL, REPORT, DECISIONS, APPROVED };
    StatusTag tag = {0};
    g_auto(GStrv) parts = regex_groups(tag_pattern(), status->description);
    if (parts == NULL)
        return tag;
    tag.pull = (unsigned)g_ascii_strtoull(parts[PULL], NULL, 10);
    g_strlcpy(tag.matrix, parts[MATRIX], sizeof tag.matrix);
    tag.has_verdict = !text_empty(parts[VERDICT]);
    tag.verdict = (Verdict)g_ascii_strtoull(parts[VERDICT], NULL, 10);
    g_strlcpy(tag.ticket, parts[TICKET], sizeof tag.ticket);
    g_strlcpy(tag.seal, parts[SEAL], sizeof tag.seal);
    g_strlcpy(tag.report, parts[REPORT], sizeof tag.report);
    g_strlcpy(tag.decisions, parts[DECISIONS], sizeof tag.decisions);
    tag.approved = !text_empty(parts[APPROVED]);
    return tag;
}

char *status_text_of(const PostedStatus *status)
{
    return regex_remove(tag_pattern(), status->description);
}
