#include "gate/render/annotations.h"

#include "gate/render/escape.h"

/* A runner keeps no more of each level, and cuts a message at 4,096 characters. */
enum { LEVEL_LIMIT = 10, TEXT_LIMIT = 1500 };

typedef enum { LEVEL_ERROR, LEVEL_WARNING, LEVEL_NOTICE, LEVEL_COUNT } AnnotationLevel;
static const char *const level_names[] = {"error", "warning", "notice"};

#define IN_MESSAGE "%"
#define IN_PROPERTY "%:,"

static void append_escaped(GString *out, const char *text, const char *reserved)
{
    g_autofree char *clipped = text_clip(text, TEXT_LIMIT);
    g_autoptr(GString) line = g_string_new(NULL);
    terminal_append_text(line, clipped);
    for (const char *at = line->str; *at != '\0'; at++) {
        if (strchr(reserved, *at) != NULL)
            g_string_append_printf(out, "%%%02X", *at);
        else
            g_string_append_c(out, *at);
    }
}

static void append_annotation(GString *out, const Finding *finding, AnnotationLevel level)
{
    g_string_append_printf(out, "::%s ", level_names[level]);
    if (finding->path != NULL) {
        g_string_append(out, "file=");
        append_escaped(out, finding->path, IN_PROPERTY);
        if (finding->line > 0)
            g_string_append_printf(out, ",line=%u", finding->line);
        g_string_append_c(out, ',');
    }
    g_string_append(out, "title=");
    append_escaped(out, finding->rule, IN_PROPERTY);
    g_string_append(out, "::");
    append_escaped(out, finding->message, IN_MESSAGE);
    if (finding->remedy != NULL) {
        g_string_append(out, "%0A");
        append_escaped(out, finding->remedy, IN_MESSAGE);
    }
    g_string_append_c(out, '\n');
}

static AnnotationLevel level_of(const Report *report, const Finding *finding)
{
    if (finding->action == ACTION_NOTE)
        return LEVEL_NOTICE;
    return finding->action == ACTION_BLOCK && !report->report_only ? LEVEL_ERROR : LEVEL_WARNING;
}

char *render_annotations(const Report *report)
{
    GString *out = g_string_new(NULL);
    unsigned shown[LEVEL_COUNT] = {0};
    FOR_EACH(const Finding, finding, report->findings) {
        AnnotationLevel level = level_of(report, finding);
        bool idle = level == LEVEL_NOTICE && (finding->line == 0 || finding->allowed.by != NULL);
        if (!idle && shown[level]++ < LEVEL_LIMIT)
            append_annotation(out, finding, level);
    }
    return g_string_free(out, FALSE);
}
