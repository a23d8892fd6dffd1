#include "gate/render/annotations.h"

#include "gate/render/escape.h"
#include "gate/render/item.h"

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

typedef struct {
    const char *path;
    unsigned line;
    const char *message;
} Annotation;

static void append_annotation(GString *out, const Finding *finding, const Annotation *annotation,
                              AnnotationLevel level)
{
    g_string_append_printf(out, "::%s ", level_names[level]);
    if (annotation->path != NULL) {
        g_string_append(out, "file=");
        append_escaped(out, annotation->path, IN_PROPERTY);
        if (annotation->line > 0)
            g_string_append_printf(out, ",line=%u", annotation->line);
        g_string_append_c(out, ',');
    }
    g_string_append(out, "title=");
    append_escaped(out, finding->rule, IN_PROPERTY);
    g_string_append(out, "::");
    append_escaped(out, annotation->message, IN_MESSAGE);
    if (!text_empty(finding->remedy)) {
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

static bool is_at(const Finding *finding, const Finding *other)
{
    return text_equal(finding->path, other->path) && finding->line == other->line;
}

/* The first of a group speaks for it. Tests that fail together have no more than that one. */
static void annotate(GString *out, const Report *report, const FindingGroup *group, size_t index,
                     unsigned shown[LEVEL_COUNT])
{
    const Finding *finding = list_at(group->members, index);
    const Finding *before = index > 0 ? list_at(group->members, index - 1) : NULL;
    if (finding == NULL || (before != NULL && (finding->test != NULL || is_at(finding, before))))
        return;
    AnnotationLevel level = level_of(report, finding);
    bool idle = level == LEVEL_NOTICE && (finding->line == 0 || finding->allowed.by != NULL);
    if (idle || shown[level]++ >= LEVEL_LIMIT)
        return;
    g_autofree char *title = index == 0 ? item_title(group) : g_strdup(finding->message);
    Annotation annotation = {finding->path, finding->line, title};
    if (group->members->len > 1 && item_has_origin(group))
        annotation = (Annotation){finding->cause.path, finding->cause.line, title};
    append_annotation(out, finding, &annotation, level);
}

/* Every cause gets one before any gets a second. */
char *render_annotations(const Report *report)
{
    GString *out = g_string_new(NULL);
    unsigned shown[LEVEL_COUNT] = {0};
    g_autoptr(FindingGroups) groups = finding_groups_new(report->findings);
    for (size_t index = 0; index < LEVEL_LIMIT; index++) {
        FOR_EACH(const FindingGroup, group, groups)
            annotate(out, report, group, index, shown);
    }
    return g_string_free(out, FALSE);
}
