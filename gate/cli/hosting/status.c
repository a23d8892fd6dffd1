#include "gate/cli/hosting/status.h"

#include "gate/cli/hosting/comment.h"
#include "gate/forge/api.h"
#include "gate/render/escape.h"

static bool is_selected(const Hosting *hosting, const Report *report, StageId id)
{
    if (report == NULL)
        return hosting->options->selected[id];
    const StageResult *stage = report_stage(report, id);
    return stage != NULL && stage->not_run != NOT_RUN_LEFT_OUT;
}

static char *name_whole(const Hosting *hosting, const Report *report)
{
    EventKind kind = hosting->event.kind;
    GString *name = g_string_new(kind == EVENT_PULL || kind == EVENT_QUEUE ? "gate" : "gate/push");
    bool partial = report != NULL ? report->partial : hosting->options->only_given;
    if (partial)
        g_string_append(name, "/only");
    for (StageId id = 0; partial && id < STAGE_COUNT; id++) {
        if (is_selected(hosting, report, id) && id != STAGE_SETUP)
            g_string_append_printf(name, "-%s", stage_names[id]);
    }
    return g_string_free(name, FALSE);
}

StatusNames status_names_of(const Hosting *hosting, const Report *report)
{
    const Options *options = hosting->options;
    const char *variant = report != NULL ? report->variant.name : options->variant;
    unsigned shard = report != NULL ? report->shard.index : options->shard_index;
    unsigned shards = report != NULL ? report->shard.count : options->shard_count;
    StatusNames names = {.whole = name_whole(hosting, report)};
    if (variant != NULL)
        names.variant = g_strconcat(names.whole, "/", variant, NULL);
    if (variant != NULL && shards <= 1)
        names.variants = report != NULL ? report->variant.count : (unsigned)options->variants;
    const char *above = names.variant ?: names.whole;
    names.own =
        shards > 1 ? g_strdup_printf("%s/shard-%u-of-%u", above, shard, shards) : g_strdup(above);
    return names;
}

void status_names_clear(StatusNames *names)
{
    g_free(names->whole);
    g_free(names->variant);
    g_free(names->own);
}

/* On any commit but the pipeline's own, GitLab would start another pipeline for it. */
const ObjectId *hosting_status_commit(const Hosting *hosting)
{
    const Event *event = &hosting->event;
    return event->pipeline != NULL ? &event->checked_out : &event->pull.head;
}

bool hosting_runs_for_a_fork(const Hosting *hosting)
{
    const Event *event = &hosting->event;
    return event->name != NULL && !event->privileged && event->pull.from_fork;
}

bool hosting_has_comment(const Hosting *hosting, const Report *report)
{
    return hosting->event.kind == EVENT_PULL &&
           (report != NULL ? report->shard.count : hosting->options->shard_count) <= 1;
}

static bool send_status(Forge *forge, CommitStatus status, const StatusTag *tag, GError **error)
{
    g_autofree char *suffix = status_tag_format(tag);
    status.tag = suffix;
    return forge->kind->post_status(forge, &status, error);
}

static bool holds(const PostedStatus *status, const StatusTag *tag)
{
    return status->state != STATE_SUCCESS && !(tag->has_verdict && tag->verdict == VERDICT_PASS);
}

/* A status belongs to a commit. Sets `other` to another open pull request that has this head, and
 * has not passed. */
static bool find_other_hold(Hosting *hosting, const StatusList *statuses, const char *name,
                            unsigned *other, GError **error)
{
    const Pull *own = &hosting->event.pull;
    g_autoptr(GTree) seen = string_map_new(NULL);
    FOR_EACH(const PostedStatus, status, statuses) {
        const StatusTag tag = status_tag_of(status);
        g_autofree char *key = g_strdup_printf("%u", tag.pull);
        if (!text_equal(status->name, name) || tag.pull == 0 || tag.pull == own->number ||
            !string_map_add(seen, key) || !holds(status, &tag))
            continue;
        g_auto(Pull) pull = {0};
        g_autoptr(GError) cause = NULL;
        hosting->forge->kind->load_pull(hosting->forge, tag.pull, &pull, &cause);
        if (cause != NULL && !error_is(cause, GATE_ERROR_NOT_FOUND))
            return fail_with(error, &cause);
        if (!pull.closed && object_id_equal(&pull.head, &own->head))
            *other = tag.pull;
    }
    return true;
}

/* The name of a variant's status that has not passed, or NULL. It may be of another matrix. */
static const char *find_held_variant(const StatusList *statuses, const char *name, unsigned pull)
{
    g_autofree char *prefix = g_strconcat(name, "/", NULL);
    g_autoptr(GTree) seen = string_map_new(NULL);
    FOR_EACH(const PostedStatus, status, statuses) {
        const StatusTag tag = status_tag_of(status);
        if (tag.pull == pull && g_str_has_prefix(status->name, prefix) &&
            !g_str_has_prefix(status->name + strlen(prefix), "only-") &&
            string_map_add(seen, status->name) && !text_empty(tag.matrix) && holds(status, &tag))
            return status->name;
    }
    return NULL;
}

static bool send_withheld(Forge *forge, CommitStatus status, const StatusTag *tag,
                          const char *reason, const char *remedy, GError **error)
{
    terminal_say("the status `%s` stays pending. %s; %s", status.name, reason, remedy);
    status.state = STATE_PENDING;
    status.description = reason;
    return send_status(forge, status, tag, error);
}

/* For the status that a protected branch requires. A pass must not hide another run's hold. */
static bool send_whole(Hosting *hosting, CommitStatus status, const StatusTag *tag, GError **error)
{
    Forge *forge = hosting->forge;
    if (status.state != STATE_SUCCESS || hosting->event.kind != EVENT_PULL)
        return send_status(forge, status, tag, error);
    g_autoptr(GError) cause = NULL;
    g_autoptr(StatusList) statuses = forge->kind->list_statuses(forge, status.commit, &cause);
    unsigned other = 0;
    if (!api_allow_absence(cause, error) ||
        !find_other_hold(hosting, statuses, status.name, &other, error))
        return false;
    const char *variant = find_held_variant(statuses, status.name, tag->pull);
    g_autofree char *reason = NULL;
    if (variant != NULL) {
        reason = g_strdup_printf("`%s` has not passed", variant);
        return send_withheld(forge, status, tag, reason, "run that job again", error);
    }
    if (other == 0)
        return send_status(forge, status, tag, error);
    StatusTag passed = *tag;
    passed.has_verdict = true;
    passed.verdict = VERDICT_PASS;
    reason = g_strdup_printf("Pull request %u has the same head, and has not passed", other);
    return send_withheld(forge, status, &passed, reason, "close it, and run gate again", error);
}

static CommitState state_of_matrix(const Hosting *hosting, const Matrix *matrix,
                                   const VariantList *variants)
{
    CommitState worst = matrix_worst_state(variants);
    /* All behind it in the queue would wait for jobs that a failure may have cancelled. */
    bool is_final = matrix_is_complete(matrix, variants) ||
                    (hosting->event.kind == EVENT_QUEUE && worst != STATE_SUCCESS);
    return is_final ? worst : STATE_PENDING;
}

static bool send_worst(Hosting *hosting, const Matrix *matrix, CommitState state,
                       const char *description, GError **error)
{
    CommitStatus status = *matrix->own;
    status.name = matrix->status_name;
    status.state = state;
    status.description = description;
    status.is_read_back = false;
    return send_whole(hosting, status, &(StatusTag){.pull = matrix->tag->pull}, error);
}

/* Each job looks again after it has posted, so whichever posts last has seen all the others. */
static VariantList *settle_matrix(Hosting *hosting, const Matrix *matrix, GError **error)
{
    g_autofree char *sent = NULL;
    for (;;) {
        g_autoptr(VariantList) variants = matrix_read(matrix, error);
        if (variants == NULL) {
            send_worst(hosting, matrix, STATE_ERROR,
                       "No verdict: the other variants' statuses cannot be read", NULL);
            return NULL;
        }
        CommitState state = state_of_matrix(hosting, matrix, variants);
        g_autofree char *line = render_variants_line(variants, matrix->count);
        g_autofree char *news = g_strdup_printf("%u %s", (unsigned)state, line);
        if (text_equal(news, sent))
            return g_steal_pointer(&variants);
        if (!send_worst(hosting, matrix, state, line, error))
            return NULL;
        text_set(&sent, news);
    }
}

static bool post_variant(Hosting *hosting, const Notice *notice, const CommentPlan *plan,
                         const Matrix *matrix, bool *posted, GError **error)
{
    if (!send_status(hosting->forge, *matrix->own, matrix->tag, error)) {
        /* Or an earlier pass of this variant would stand. */
        send_worst(hosting, matrix, STATE_ERROR, "No verdict: a variant could not post its status",
                   NULL);
        return false;
    }
    g_autoptr(VariantList) variants = settle_matrix(hosting, matrix, error);
    *posted = variants != NULL;
    return *posted && comment_post(hosting, notice, plan, matrix, variants, error);
}

static bool post_alone(Hosting *hosting, const Notice *notice, const CommentPlan *plan,
                       const CommitStatus *status, bool *posted, GError **error)
{
    g_autoptr(GError) cause = NULL;
    *posted = send_whole(hosting, *status, &plan->tag, &cause);
    hosting->requests_reviews = hosting->requests_reviews && *posted;
    hosting->decisions.shown_is_current = hosting->decisions.shown_is_current && *posted;
    /* A token that may not post statuses may still comment. */
    if (*posted || error_is(cause, GATE_ERROR_DENIED) || error_is(cause, GATE_ERROR_NOT_FOUND))
        comment_post(hosting, notice, plan, NULL, NULL, *posted ? &cause : NULL);
    return cause == NULL || fail_with(error, &cause);
}

/* The status goes first: it is what holds the merge, and its answer tells whose the token is. */
bool hosting_post(Hosting *hosting, const Notice *notice, bool *posted, GError **error)
{
    const Event *event = &hosting->event;
    g_auto(StatusNames) names = status_names_of(hosting, notice->report);
    g_auto(CommentPlan) plan = comment_plan(hosting, notice, &names);
    g_autoptr(GString) line = g_string_new(NULL);
    terminal_append_text(line, notice->description);
    const CommitStatus status = {
        .name = names.own,
        .commit = hosting_status_commit(hosting)->hex,
        .state = notice->state,
        .description = line->str,
        .url = event->run_url,
        .pipeline = event->pipeline,
        .is_read_back =
            names.variants > 0 || !text_empty(plan.tag.report) || !text_empty(plan.tag.seal),
    };
    const Matrix matrix = {hosting->forge, names.whole, names.variants,
                           &status,        &plan.tag,   event->invalidates_pass};
    g_autoptr(GError) cause = NULL;
    if (names.variants > 0 ? post_variant(hosting, notice, &plan, &matrix, posted, &cause)
                           : post_alone(hosting, notice, &plan, &status, posted, &cause))
        return true;
    if (*posted)
        g_prefix_error(&cause, "the status is posted, but not the comment: ");
    return fail_with(error, &cause);
}
