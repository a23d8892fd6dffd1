/* A stored report comes from a job that ran the change's code, so nothing in it is taken on trust
 * that the event or the forge can tell us instead. */
#include "checks/catalogue.h"
#include "gate/cli/hosting/state.h"
#include "gate/cli/policy_source.h"
#include "gate/core/variant.h"

static bool check_head(const Report *report, const ObjectId *head, const char *whose,
                       GError **error)
{
    return object_id_equal(&report->change.head, head) ||
           fail(error, GATE_ERROR_INPUT,
                "the stored result is about %.7s, but %s is %.7s; nothing was posted",
                report->change.head.hex, whose, head->hex);
}

static bool check_base(const Report *report, const Pull *pull, GError **error)
{
    return pull_is_meant_for(pull, report->change.base_name, &report->change.base) ||
           fail(error, GATE_ERROR_INPUT,
                "the stored result compares with `%s`, but pull request %u is meant for `%s`; run "
                "gate again with that base",
                report->change.base_name ?: report->change.base.hex, pull->number,
                pull->base_branch);
}

static bool check_report(const Report *report, const Forge *forge, GError **error)
{
    if (report->change.worktree)
        return fail(error, GATE_ERROR_INPUT,
                    "the stored result is about uncommitted work; commit, push and run again");
    if (report->pull.project != NULL && !login_equal(report->pull.project, forge->project))
        return fail(error, GATE_ERROR_INPUT, "the stored result is about %s, not %s",
                    report->pull.project, forge->project);
    if (report->variant.name != NULL &&
        !variant_check(report->variant.name, report->variant.count, error)) {
        g_prefix_error(error, "the stored result has a variant that gate does not make: ");
        return false;
    }
    return object_id_is_set(&report->change.head) ||
           fail(error, GATE_ERROR_INPUT, "the stored result names no head commit");
}

static bool find_pull(Hosting *hosting, const Report *report, GError **error)
{
    Event *event = &hosting->event;
    bool follows_event = hosting->options->pr == 0 || event->kind == EVENT_PULL;
    if (follows_event && object_id_is_set(&event->pull.head) &&
        !check_head(report, &event->pull.head, "the commit of this job's event", error))
        return false;
    event->pull.head = report->change.head;
    unsigned number = (unsigned)hosting->options->pr;
    if (number == 0 && (event->kind == EVENT_NONE || event->kind == EVENT_PULL))
        number = event->pull.number ?: report->pull.number;
    if (report->change.kind != CHANGE_PULL || (number == 0 && event->kind == EVENT_PULL))
        event->kind = EVENT_NONE;
    if (report->change.kind != CHANGE_PULL || number == 0)
        return true;
    g_autofree char *whose = g_strdup_printf("the head of pull request %u", number);
    return hosting_load_pull(hosting, number, error) &&
           check_head(report, &event->pull.head, whose, error) &&
           check_base(report, &event->pull, error);
}

/* A forge says "not found" for a file that the token may not see, too. Taking that for the default
 * policy would let anyone approve. */
static Blob *read_policy_at_base(const BaseFiles *base, const Report *report, GError **error)
{
    Hosting *hosting = base->hosting;
    const char *path = hosting->options->policy_path;
    Strings usual = STRINGS(POLICY_PATH, POLICY_OTHER_PATH);
    g_autoptr(GError) cause = NULL;
    Blob *file =
        base_files_read(base, path != NULL ? STRINGS(path) : usual, POLICY_SIZE_LIMIT, &cause);
    if (file != NULL)
        return file;
    if (path != NULL || !error_is(cause, GATE_ERROR_NOT_FOUND)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    if (report->policy_from_base)
        return fail_null(error, GATE_ERROR_NOT_FOUND,
                         "the stored result was judged under one, and the forge now finds none at "
                         "the base; check that the token can read files, and run gate again");
    const char *branch = hosting->event.pull.base_branch ?: hosting->event.default_branch;
    if (base->view == NULL && branch != NULL &&
        !hosting->forge->kind->find_branch(hosting->forge, branch, &(ObjectId){0}, error))
        return NULL;
    return blob_new_take(POLICY_DEFAULTS, g_strdup(""), 0);
}

static Policy *load_policy(const BaseFiles *base, const Report *report, GError **error)
{
    const Options *options = base->hosting->options;
    if (base->view != NULL || options->policy != NULL)
        return policy_source_load(base->view, &base->commit, options, error);
    g_autoptr(Blob) file = read_policy_at_base(base, report, error);
    if (file == NULL) {
        g_prefix_error(error, "cannot read the policy: ");
        return NULL;
    }
    return policy_parse(file, catalogue_rules(), error);
}

static ObjectId choose_base(const Event *event)
{
    bool reviewed = event->kind == EVENT_PULL || event->kind == EVENT_QUEUE;
    return reviewed || object_id_is_set(&event->pull.base) ? event->pull.base : event->pull.head;
}

bool hosting_verify_stored(Hosting *hosting, Report *report, GError **error)
{
    hosting->is_stored = true;
    g_autoptr(View) view =
        hosting_repo_is_url(hosting) ? NULL : hosting_view_of_clone(hosting, NULL);
    if (view != NULL)
        hosting->repository_url = fetch_origin_url(view);
    const Forge *forge = hosting_forge(hosting, error);
    if (forge == NULL || !check_report(report, forge, error) || !find_pull(hosting, report, error))
        return false;

    BaseFiles base = {hosting, .commit = choose_base(&hosting->event)};
    if (!hosting_find_target_tip(hosting, &base.commit, error)) {
        g_prefix_error(error, "cannot read the policy: ");
        return false;
    }
    if (!object_id_is_set(&base.commit))
        return fail(error, GATE_ERROR_INPUT, "the forge does not name the base; try again");
    if (view != NULL && !fetch_is_partial(view) && fetch_has_commit(view, &base.commit))
        base.view = view;
    g_autoptr(Policy) policy = load_policy(&base, report, error);
    if (policy == NULL ||
        hosting_labels_outdate((Strings)hosting->event.pull.labels, policy, report, error))
        return false;
    report->report_only = policy->mode == MODE_REPORT;
    if (hosting->event.pull.base_branch != NULL)
        text_set(&report->change.base_name, hosting->event.pull.base_branch);
    hosting_review_report(&base, policy, report);
    return true;
}
