#include "gate/forge/review/directive.h"

#include "gate/base/regex.h"
#include "gate/render/markdown_decision.h"

#define COMMENT_END "-->"

enum { REASON_LIMIT = 500, SHORTEST_FENCE = 3, DIRECTIVE_LIMIT = 1000 };

static void directive_free(void *data)
{
    Directive *directive = data;
    g_free(directive->subject);
    g_free(directive->reason);
    g_free(directive);
}

static void parse_line(const char *line, GPtrArray *directives)
{
    const GRegex *form = REGEX("(?i)^ {0,3}(`?)gate:[ \\t]*+(accept|override)[ \\t]++"
                               "`?([0-9a-f]++(?:, ?[0-9a-f]{16}\\b)*+)`?(?:[ \\t]++|$)(.*)");
    g_auto(GStrv) parts = regex_groups(form, line);
    if (parts == NULL)
        return;
    enum { TICK = 1, VERB, SUBJECT, REASON };
    char *reason = g_strchomp(parts[REASON]);
    if (!text_empty(parts[TICK]) && g_str_has_suffix(reason, "`"))
        reason[strlen(reason) - 1] = '\0';

    g_auto(GStrv) subjects = g_strsplit(parts[SUBJECT], ",", -1);
    for (size_t i = 0; subjects[i] != NULL && directives->len < DIRECTIVE_LIMIT; i++) {
        Directive *directive = g_new(Directive, 1);
        directive->kind =
            g_ascii_strcasecmp(parts[VERB], "accept") == 0 ? DIRECTIVE_ACCEPT : DIRECTIVE_OVERRIDE;
        directive->subject = g_ascii_strdown(g_strchug(subjects[i]), -1);
        directive->reason =
            text_clip(text_equal(reason, REASON_TO_REPLACE) ? "" : reason, REASON_LIMIT);
        g_ptr_array_add(directives, directive);
    }
}

/* What ends the block that `line` opens, or NULL if it opens none. */
static char *closer_of(const char *line)
{
    const char *text = line + strspn(line, " ");
    size_t fence = MAX(strspn(text, "`"), strspn(text, "~"));
    if (fence >= SHORTEST_FENCE)
        return g_strndup(text, fence);
    const char *comment = g_strrstr(text, "<!--");
    return comment != NULL && strstr(comment, COMMENT_END) == NULL ? g_strdup(COMMENT_END) : NULL;
}

/* Pasted output may hold fences of its own, which end nothing unless they stand alone. */
static bool closes(const char *line, const char *closer)
{
    if (text_equal(closer, COMMENT_END))
        return strstr(line, closer) != NULL;
    return regex_finds(REGEX("^ {0,3}(`++|~++)[ \\t]*+$"), line) && strstr(line, closer) != NULL;
}

GPtrArray *directives_parse(const char *text)
{
    GPtrArray *directives = g_ptr_array_new_with_free_func(directive_free);
    const Blob blob = blob_of_string("comment", text);
    g_autofree char *closer = NULL;
    for (Line line = {0}; text_next_line(&blob, &line);) {
        g_autofree char *content = g_strndup(line.start, line.length);
        if (closer == NULL) {
            if ((closer = closer_of(content)) == NULL)
                parse_line(content, directives);
        } else if (closes(content, closer)) {
            g_clear_pointer(&closer, g_free);
        }
    }
    return directives;
}

bool directives_mention_override(const char *text)
{
    return regex_finds(REGEX("(?i)\\bgate:[ \\t]*+override\\b"), text);
}
