/* The workflows of GitHub, Gitea and Forgejo, as a pull request would start them. */
#include "checks/ci/files/document.h"
#include "checks/ci/files/expression.h"
#include "checks/ci/files/matrix.h"
#include "checks/ci/files/read.h"
#include "gate/base/regex.h"

#define OPEN "\"" CI_OPEN "\": true"

/* What `uses` names in this repository, or NULL. */
static const char *local_path(const char *uses)
{
    return regex_finds(REGEX("^[.$]/"), uses) ? uses + strlen("./") : NULL;
}

static const char pull_context[] =
    "{\"runner\": {\"os\": \"Linux\", \"temp\": \"/tmp\", " OPEN "}, \"inputs\": {},"
    " \"github\": {\"ref\": \"refs/heads/a-change\", \"ref_name\": \"a-change\","
    "  \"ref_type\": \"branch\", \"head_ref\": \"a-change\", \"actor\": \"an-author\","
    "  \"workspace\": \"$GITHUB_WORKSPACE\", " OPEN ","
    "  \"event\": {\"action\": \"synchronize\", \"label\": null, \"inputs\": null, " OPEN ","
    "   \"pull_request\": {\"draft\": false, \"merged\": false, \"labels\": [], " OPEN ","
    "    \"user\": {\"login\": \"an-author\", " OPEN "}}}}}";

typedef struct {
    Ci *ci;
    const char *file;
    const json_t *workflow;
    const char *caller; /* the job that uses this workflow, or NULL */
    unsigned depth;
} Workflow;

/* What a step inherits. */
typedef struct {
    CiJob *job;
    const json_t *defaults;
    const char *left_out;
    unsigned depth;
} Scope;

static void add_jobs(const Workflow *workflow, const json_t *outer);
static void add_steps(Ci *ci, const Scope *scope, const json_t *steps, const json_t *context);

/* A copy of the context with one member replaced. It takes `value`. */
static json_t *context_with(const json_t *context, const char *key, json_t *value)
{
    json_t *copy = json_copy((json_t *)context);
    json_object_set_new(copy, key, value);
    return copy;
}

static json_t *context_with_env(const json_t *context, const json_t *owner)
{
    json_t *env = json_copy(json_object_get(context, "env")) ?: json_object();
    g_autoptr(json_t) own = ci_fill(json_object_get(owner, "env"), context);
    json_object_update(env, own);
    return context_with(context, "env", env);
}

static json_t *context_with_inputs(const json_t *context, const json_t *declared,
                                   const json_t *caller)
{
    json_t *inputs = json_object();
    FOR_EACH_MEMBER(name, input, declared)
        json_object_set_new(inputs, name, ci_fill(json_object_get(input, "default"), context));
    g_autoptr(json_t) given = ci_fill(json_object_get(caller, "with"), context);
    json_object_update(inputs, given);
    return context_with(context, "inputs", inputs);
}

static const char *find_condition(const json_t *owner, const json_t *context)
{
    if (ci_is_false(json_object_get(owner, "if"), context))
        return "its `if` leaves it out";
    return ci_is_true(json_object_get(owner, "continue-on-error"), context)
               ? "it is allowed to fail"
               : NULL;
}

static bool add_composite(Ci *ci, const Scope *outer, const json_t *call, const json_t *context)
{
    g_autoptr(json_t) action = NULL;
    FOR_EACH_STRING(name, STRINGS("action.yml", "action.yaml")) {
        g_autofree char *path = path_join(local_path(json_get_text(call, "uses")), name);
        action = action ?: ci_document_read(ci->project, path, NULL);
    }
    const json_t *steps = ci_get(action, "runs", "steps");
    if (!json_is_array(steps) || outer->depth >= CI_NESTING_LIMIT)
        return false;
    g_autoptr(json_t) inner = context_with_inputs(context, ci_get(action, "inputs"), call);
    ci->steps++;
    add_steps(ci, &(Scope){outer->job, .depth = outer->depth + 1}, steps, inner);
    return true;
}

static char *setting_of(const Scope *scope, const json_t *step, const char *key,
                        const json_t *context)
{
    return ci_fill_text(json_object_get(step, key) ?: json_object_get(scope->defaults, key),
                        context);
}

/* NULL if it has any other part that only a run knows. */
static char *cache_key(const json_t *step, const json_t *context)
{
    const GRegex *hash = REGEX("\\$\\{\\{ *+(hashFiles\\((?:'[\\w./*!-]++'(?:, *+)?)++\\)) *+}}");
    const char *written = ci_text(ci_get(step, "with", "key"));
    g_autofree char *marked = regex_replace(hash, written ?: "", "<\\1>");
    g_autoptr(json_t) value = json_text(marked);
    g_autofree char *filled = ci_fill_text(value, context);
    const GRegex *whole =
        REGEX("^(?:[\\w.|/ -]|<hashFiles\\((?:'[\\w./*!-]++'(?:, *+)?)++\\)>)++\\z");
    return regex_finds(whole, filled) ? regex_replace(REGEX("<(.*?)>"), filled, "${{ \\1 }}")
                                      : NULL;
}

static void add_step(Ci *ci, const Scope *scope, const json_t *source, const json_t *outer)
{
    g_autoptr(json_t) context = context_with_env(outer, source);
    const char *left_out = find_condition(source, context);
    const char *uses = json_get_text(source, "uses");
    if (left_out == NULL && local_path(uses) != NULL && add_composite(ci, scope, source, context))
        return;
    g_autofree char *action = regex_capture(REGEX("^([^@]++)"), uses);
    const json_t *run = json_object_get(source, "run");
    CiStep *step = ci_add_step(ci, scope->job, action ?: ci_text(run) ?: "");
    step->uses = g_strdup(uses);
    step->with = ci_fill(json_object_get(source, "with"), context);
    step->key = cache_key(source, context);
    step->run = uses == NULL ? ci_fill_text(run, context) : NULL;
    step->env = json_incref(json_object_get(context, "env"));
    step->left_out = left_out;
    if (uses != NULL)
        return;
    g_autofree char *dir = setting_of(scope, source, "working-directory", context);
    g_autofree char *shell = setting_of(scope, source, "shell", context);
    text_set(&step->dir, dir ?: ".");
    if (step->run == NULL || !regex_finds(REGEX("^(\\S*/)?(ba)?sh\\b"), shell ?: "sh"))
        step->left_out = left_out ?: CI_NO_SCRIPT;
}

static void add_steps(Ci *ci, const Scope *scope, const json_t *steps, const json_t *context)
{
    FOR_EACH_ITEM(step, steps) {
        if (ci->steps < CI_STEP_LIMIT)
            add_step(ci, scope, step, context);
    }
}

/* The runner picks a free port for a service that names only its own. gate's workflow does not. */
static json_t *describe_services(const json_t *services)
{
    json_t *described = json_object();
    FOR_EACH_MEMBER(name, service, services) {
        json_t *ports = json_object();
        FOR_EACH_ITEM(port, json_object_get(service, "ports")) {
            g_auto(GStrv) parts = regex_groups(REGEX("(?:(\\d++):)?(\\d++)"), ci_text(port));
            if (parts != NULL)
                json_put_text(ports, parts[2], text_empty(parts[1]) ? parts[2] : parts[1]);
        }
        json_object_set_new(described, name, json_pack("{so}", "ports", ports));
    }
    return json_pack("{sosb}", "services", described, CI_OPEN, true);
}

static void fill_job(const Workflow *workflow, CiJob *job, const json_t *source,
                     const json_t *outer)
{
    g_autoptr(json_t) labels = ci_fill(json_object_get(source, "runs-on"), outer);
    g_autofree char *system = ci_join(labels, " ");
    ci_job_check_system(job, system);
    if (job->left_out != NULL && job->system == NULL)
        return;
    const json_t *container = json_object_get(source, "container");
    job->image = ci_fill_text(json_object_get(container, "image") ?: container, outer);
    g_autoptr(json_t) services = ci_fill(json_object_get(source, "services"), outer);
    json_object_update(job->services, services);

    g_autoptr(json_t) served = context_with(outer, "job", describe_services(services));
    g_autoptr(json_t) contained = context_with_env(served, container);
    g_autoptr(json_t) context = context_with_env(contained, source);
    g_autoptr(json_t) defaults = json_object();
    json_object_update(defaults, ci_get(workflow->workflow, "defaults", "run"));
    json_object_update(defaults, ci_get(source, "defaults", "run"));
    add_steps(workflow->ci, &(Scope){job, defaults}, json_object_get(source, "steps"), context);
}

static void add_called(const Workflow *outer, const char *name, const json_t *call,
                       const json_t *context)
{
    const char *uses = json_get_text(call, "uses");
    g_autofree char *path = path_join(".", local_path(uses) ?: uses);
    g_autoptr(GError) why = NULL;
    g_autoptr(json_t) called = local_path(uses) != NULL && outer->depth < CI_NESTING_LIMIT
                                   ? ci_document_read(outer->ci->project, path, &why)
                                   : NULL;
    if (json_object_size(json_object_get(called, "jobs")) == 0) {
        g_autofree char *text = g_strdup_printf("gate cannot read the workflow %s", uses);
        ci_add_unread(outer->ci, outer->file, name, why != NULL ? why->message : text);
        return;
    }
    g_autoptr(json_t) inner =
        context_with_inputs(context, ci_get(called, "on", "workflow_call", "inputs"), call);
    json_object_del(inner, "env");
    add_jobs(&(Workflow){outer->ci, outer->file, called, name, outer->depth + 1}, inner);
}

static void add_entry(const Workflow *workflow, const char *name, const json_t *source,
                      const json_t *context)
{
    const char *left_out = find_condition(source, context);
    if (ci_name_is_delivery(name))
        left_out = "it ships the code, and does not check it";
    if (left_out == NULL && json_get_text(source, "uses") != NULL) {
        add_called(workflow, name, source, context);
        return;
    }
    CiJob *job = ci_add_job(workflow->ci, workflow->file, name);
    if (json_object_size(json_object_get(context, "matrix")) > 0)
        job->entry = ci_join(json_object_get(context, "matrix"), ", ");
    job->is_unread = left_out == NULL && !json_is_array(json_object_get(source, "steps"));
    ci_job_leave_out(job, job->is_unread ? "it has no list of steps" : left_out);
    fill_job(workflow, job, source, context);
}

static void add_jobs(const Workflow *workflow, const json_t *outer)
{
    g_autoptr(json_t) context = context_with_env(outer, workflow->workflow);
    FOR_EACH_MEMBER(id, source, json_object_get(workflow->workflow, "jobs")) {
        g_autofree char *name =
            workflow->caller != NULL ? g_strconcat(workflow->caller, "/", id, NULL) : g_strdup(id);
        g_autoptr(json_t) matrix = ci_fill(ci_get(source, "strategy", "matrix"), context);
        /* Each value of a matrix that the run computes is unknown. */
        g_autoptr(json_t) entries = ci_matrix_entries(matrix) ?: json_pack("[{ss}]", CI_OPEN, "");
        FOR_EACH_ITEM(entry, entries) {
            if (ci_is_full(workflow->ci, workflow->file))
                return;
            g_autoptr(json_t) inner = context_with(context, "matrix", json_incref(entry));
            add_entry(workflow, name, source, inner);
        }
    }
}

static bool has_event(const json_t *on, const char *name)
{
    g_autoptr(json_t) names = ci_list(on);
    return json_object_get(on, name) != NULL || ci_list_has(names, name);
}

/* The event by which the workflow sees each push to a pull request, or NULL. */
static const char *find_event(const json_t *on)
{
    g_autoptr(json_t) types = ci_list(ci_get(on, "pull_request", "types"));
    if (has_event(on, "pull_request") &&
        (json_array_size(types) == 0 || ci_list_has(types, "synchronize")))
        return "pull_request";
    const json_t *push = json_object_get(on, "push");
    g_autoptr(json_t) branches = ci_list(json_object_get(push, "branches"));
    bool has_only_tags = ci_get(push, "tags") != NULL && ci_get(push, "branches-ignore") == NULL;
    bool takes_all = json_array_size(branches) == 0
                         ? !has_only_tags
                         : ci_list_has(branches, "*") || ci_list_has(branches, "**");
    return has_event(on, "push") && takes_all ? "push" : NULL;
}

void ci_add_workflow(Ci *ci, const char *path, const json_t *workflow)
{
    const json_t *on = json_object_get(workflow, "on");
    const char *event = find_event(on);
    if (on == NULL || json_object_size(json_object_get(workflow, "jobs")) == 0) {
        ci_add_unread(ci, path, NULL, "it lacks `on` or `jobs`");
    } else if (event != NULL) {
        g_autoptr(json_t) context = json_loads(pull_context, 0, NULL);
        json_put_text(json_object_get(context, "github"), "event_name", event);
        add_jobs(&(Workflow){ci, path, workflow}, context);
    } else if (!has_event(on, "workflow_call")) {
        ci_job_leave_out(ci_add_job(ci, path, NULL), "it does not check pull requests");
    }
}
