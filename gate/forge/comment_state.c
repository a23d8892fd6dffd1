#include "gate/forge/comment_state.h"

#include <stdlib.h>

#include "gate/base/formats/json_loop.h"
#include "gate/base/timestamp.h"
#include "gate/render/markdown.h"

#define OPENING "<!-- gate:comment "
#define CLOSING " -->"

enum { FINDING_LIMIT = 30, TITLE_LIMIT = 100 };

static json_t *remember_findings(const Report *report)
{
    json_t *findings = json_array();
    FOR_EACH(const Finding, finding, report->findings) {
        if (json_array_size(findings) == FINDING_LIMIT)
            break;
        if (finding->action == ACTION_NOTE && finding->allowed.at == NULL)
            continue;
        g_autofree char *title = text_clip(finding->message, TITLE_LIMIT);
        json_t *entry = json_object();
        json_put_text(entry, "id", finding->fingerprint);
        json_put_text(entry, "stage", stage_names[finding->stage]);
        json_put_text(entry, "title", title);
        json_array_append_new(findings, entry);
    }
    return findings;
}

/* Base64 holds nothing that could end an HTML comment. */
static char *encode(const json_t *state, const char *report)
{
    char *dumped = json_dumps(state, JSON_COMPACT);
    g_autofree char *encoded = g_base64_encode((const guchar *)dumped, strlen(dumped));
    free(dumped);
    return g_strconcat(OPENING, encoded, report != NULL ? " " : "", report ?: "", CLOSING "\n",
                       NULL);
}

GDateTime *comment_state_since(const CommentState *earlier, const ObjectId *head)
{
    gint64 moment = g_get_real_time();
    if (earlier != NULL && object_id_equal(&earlier->head, head) &&
        timestamp_parse(earlier->since) > 0)
        moment = MIN(moment, timestamp_parse(earlier->since));
    return g_date_time_new_from_unix_utc(moment / G_USEC_PER_SEC);
}

CommentState *comment_state_new(const char *status_name, const ObjectId *head,
                                const CommentState *earlier)
{
    g_autoptr(GDateTime) first_judged = comment_state_since(earlier, head);
    CommentState *comment_state = g_new(CommentState, 1);
    *comment_state = (CommentState){
        .status_name = g_strdup(status_name),
        .head = *head,
        .first_head = earlier != NULL ? earlier->first_head : *head,
        .since = g_date_time_format_iso8601(first_judged),
        .requested = earlier != NULL ? g_strdupv(earlier->requested) : NULL,
    };
    return comment_state;
}

void comment_state_remember(CommentState *comment_state, const Report *report)
{
    comment_state->findings = remember_findings(report);
    comment_state->fixed = g_strdupv(report->fixed);
}

char *comment_state_format(const CommentState *comment_state, size_t limit)
{
    g_autoptr(json_t) state = json_object();
    json_put_text(state, "status", comment_state->status_name);
    json_put_text(state, "head", comment_state->head.hex);
    json_put_text(state, "first_head", comment_state->first_head.hex);
    json_put_text(state, "since", comment_state->since);
    json_put_text(state, "ticket", comment_state->ticket);
    json_object_set(state, "findings", comment_state->findings);
    json_put_strings(state, "fixed", (Strings)comment_state->fixed);
    json_object_set(state, "shown", comment_state->shown);
    json_put_text(state, "decisions", comment_state->decisions);
    json_put_strings(state, "requested", (Strings)comment_state->requested);
    const char *report = comment_state->report;
    FOR_EACH_STRING(spare, STRINGS("fixed", "findings", "report", "requested", "shown")) {
        g_autofree char *line = encode(state, report);
        if (strlen(line) <= limit)
            return g_steal_pointer(&line);
        json_object_del(state, spare);
        report = text_equal(spare, "report") ? NULL : report;
    }
    return encode(state, NULL);
}

const char *comment_state_find_next(const char *text)
{
    const char *found = strstr(text, "\n" OPENING);
    return found != NULL ? found + 1 : NULL;
}

bool comment_state_is_in(const char *body)
{
    return g_str_has_prefix(body, OPENING);
}

static json_t *decode(const char *body, char **report)
{
    const char *end =
        comment_state_is_in(body) ? g_strstr_len(body, COMMENT_STATE_SIZE_LIMIT, CLOSING) : NULL;
    if (end == NULL || end <= body + strlen(OPENING))
        return NULL;
    g_autofree char *encoded = g_strndup(body + strlen(OPENING), end - body - strlen(OPENING));
    g_auto(GStrv) words = g_strsplit(encoded, " ", 2);
    *report = g_strdup(words[1]);
    size_t size = 0;
    g_autofree guchar *bytes = g_base64_decode(words[0], &size);
    return json_loadb((const char *)bytes, size, JSON_REJECT_DUPLICATES, NULL);
}

CommentState *comment_state_parse(const char *body)
{
    g_autofree char *report = NULL;
    g_autoptr(json_t) state = decode(body, &report);
    ObjectId head;
    ObjectId first_head;
    if (!object_id_parse(&first_head, json_get_text(state, "first_head")) ||
        json_get_text(state, "status") == NULL ||
        !object_id_parse(&head, json_get_text(state, "head")))
        return NULL;
    CommentState *comment_state = g_new(CommentState, 1);
    *comment_state = (CommentState){
        .status_name = g_strdup(json_get_text(state, "status")),
        .head = head,
        .first_head = first_head,
        .since = g_strdup(json_get_text(state, "since")),
        .findings = json_incref(json_object_get(state, "findings")),
        .fixed = json_dup_strings(state, "fixed"),
        .report = g_steal_pointer(&report),
        .decisions = g_strdup(json_get_text(state, "decisions")),
        .requested = json_dup_strings(state, "requested"),
        .ticket = g_strdup(json_get_text(state, "ticket")),
    };
    if (json_is_object(json_array_get(json_object_get(state, "shown"), 0)))
        comment_state->shown = json_incref(json_object_get(state, "shown"));
    return comment_state;
}

void comment_state_free(CommentState *comment_state)
{
    g_free(comment_state->status_name);
    g_free(comment_state->since);
    json_decref(comment_state->findings);
    g_strfreev(comment_state->fixed);
    json_decref(comment_state->shown);
    g_free(comment_state->report);
    g_free(comment_state->decisions);
    g_strfreev(comment_state->requested);
    g_free(comment_state->ticket);
    g_free(comment_state);
}

static bool has_looked(const Report *report, const char *stage_name)
{
    int id = vocabulary_find(stage_names, stage_name ?: "");
    const StageResult *stage = id >= 0 ? report_stage(report, (StageId)id) : NULL;
    return stage != NULL && stage->status != STATUS_ERROR && !stage->not_run;
}

static GPtrArray *list_gone(const CommentState *comment_state, const Report *report)
{
    g_autoptr(GTree) present = string_map_new(NULL);
    FOR_EACH(const Finding, finding, report->findings)
        string_map_put(present, finding->fingerprint ?: "", NULL);
    GPtrArray *titles = g_ptr_array_new();
    FOR_EACH_ITEM(entry, comment_state->findings) {
        const char *id = json_get_text(entry, "id");
        const char *title = json_get_text(entry, "title");
        if (id != NULL && title != NULL && !string_map_has(present, id) &&
            has_looked(report, json_get_text(entry, "stage")))
            g_ptr_array_add(titles, (char *)title);
    }
    g_ptr_array_add(titles, NULL);
    return titles;
}

GStrv comment_state_find_fixed(const CommentState *comment_state, const Report *report)
{
    /* Another run on the same head, as after an approval, has fixed nothing more. */
    bool same_push = object_id_equal(&comment_state->head, &report->change.head);
    g_autoptr(GPtrArray) gone = same_push ? NULL : list_gone(comment_state, report);
    Strings titles = same_push ? (Strings)comment_state->fixed : (Strings)gone->pdata;
    if (strings_empty(titles))
        return NULL;
    GStrv fixed = g_new0(char *, LISTED_FIXED_LIMIT + 1);
    for (size_t i = 0; i < LISTED_FIXED_LIMIT && titles[i] != NULL; i++)
        fixed[i] = text_clip(titles[i], TITLE_LIMIT);
    return fixed;
}
