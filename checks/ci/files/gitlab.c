/* GitLab's pipeline, as a merge request or a push to its branch would start it. */
#include "checks/ci/files/document.h"
#include "checks/ci/files/expression.h"
#include "checks/ci/files/matrix.h"
#include "checks/ci/files/read.h"
#include "checks/ci/files/variables.h"
#include "gate/base/glob.h"
#include "gate/base/regex.h"

/* For includes, `extends` and references, which can multiply. */
enum { WORK_LIMIT = 200000 };

typedef struct {
    Ci *ci;
    json_t *pipeline; /* with its includes merged in */
    GTree *included;
    long work;
    bool lacks_part; /* of the job at hand */
} Reader;

static const char *const keywords[] = {
    "default", "include",  "stages",        "variables",    "workflow", "image",
    "cache",   "services", "before_script", "after_script", NULL,
};

static const struct {
    const char *kind, *variables;
} pipelines[] = {
    {"merge_requests", "{\"CI_PIPELINE_SOURCE\": \"merge_request_event\", "
                       "\"CI_MERGE_REQUEST_ID\": \"1\", \"CI_MERGE_REQUEST_IID\": \"1\", "
                       "\"CI_MERGE_REQUEST_TARGET_BRANCH_NAME\": \"" CI_UNKNOWN "\"}"},
    {"branches", "{\"CI_PIPELINE_SOURCE\": \"push\", \"CI_COMMIT_BRANCH\": \"a-change\"}"},
};

/* Maps are merged at every depth; any other value replaces. */
static void merge(Reader *reader, json_t *into, const json_t *from)
{
    FOR_EACH_MEMBER(key, value, from) {
        json_t *old = json_object_get(into, key);
        if (++reader->work > WORK_LIMIT)
            return;
        if (!json_is_object(value) || json_object_get(value, CI_REFERENCE) != NULL) {
            json_object_set(into, key, value);
            continue;
        }
        if (!json_is_object(old) || json_object_get(old, CI_REFERENCE) != NULL)
            json_object_set_new(into, key, old = json_object());
        merge(reader, old, value);
    }
}

static void take_file(Reader *reader, const json_t *document);

static void include_path(Reader *reader, const char *path)
{
    if (!string_map_add(reader->included, path) || ++reader->ci->files > CI_FILE_LIMIT)
        return;
    g_autoptr(GError) why = NULL;
    g_autoptr(json_t) document = ci_document_read(reader->ci->project, path, &why);
    if (document != NULL)
        take_file(reader, document);
    else
        ci_add_unread(reader->ci, path, NULL, why->message);
}

static void include(Reader *reader, const json_t *entry)
{
    const char *local = ci_text(entry) ?: json_get_text(entry, "local");
    if (local == NULL || strstr(local, "://") != NULL) {
        g_autofree char *name = ci_join(entry, " ");
        ci_add_unread(reader->ci, CI_GITLAB_FILE, name, "it is included from elsewhere");
        return;
    }
    g_autofree char *path = path_join(".", local + strspn(local, "/"));
    if (strchr(path, '*') == NULL) {
        include_path(reader, path);
        return;
    }
    FOR_EACH(const TreeFile, file, reader->ci->project->files) {
        if (glob_match_name(path, file->path))
            include_path(reader, file->path);
    }
}

static void take_file(Reader *reader, const json_t *document)
{
    g_autoptr(json_t) entries = ci_list(json_object_get(document, "include"));
    FOR_EACH_ITEM(entry, entries) {
        if (!ci_is_full(reader->ci, CI_GITLAB_FILE))
            include(reader, entry);
    }
    merge(reader, reader->pipeline, document);
}

static void extend(Reader *reader, json_t *job, const char *name, unsigned depth)
{
    const json_t *source = json_object_get(reader->pipeline, name ?: "");
    if (source == NULL || depth > CI_NESTING_LIMIT || ++reader->work > WORK_LIMIT) {
        reader->lacks_part = true;
        return;
    }
    g_autoptr(json_t) parents = ci_list(json_object_get(source, "extends"));
    FOR_EACH_ITEM(parent, parents)
        extend(reader, job, ci_text(parent), depth + 1);
    merge(reader, job, source);
}

/* Adds the items of a list, with inner lists and references in their place. */
static void flatten(Reader *reader, const json_t *value, json_t *items, unsigned depth)
{
    const json_t *keys = json_object_get(value, CI_REFERENCE);
    if (depth > 2 * CI_NESTING_LIMIT || ++reader->work > WORK_LIMIT) {
        reader->lacks_part = true;
    } else if (keys != NULL) {
        g_autoptr(json_t) owner = json_object();
        extend(reader, owner, ci_text(json_array_get(keys, 0)), 0);
        const json_t *target = owner;
        for (size_t i = 1; i < json_array_size(keys); i++)
            target = json_object_get(target, ci_text(json_array_get(keys, i)) ?: "");
        flatten(reader, target, items, depth + 1);
    } else if (json_is_array(value)) {
        FOR_EACH_ITEM(item, value)
            flatten(reader, item, items, depth + 1);
    } else if (value != NULL && !json_is_null(value)) {
        json_array_append(items, (json_t *)value);
    }
}

static bool inherits(const json_t *job, const char *kind, const char *name)
{
    const json_t *choice = ci_get(job, "inherit", kind);
    return json_is_array(choice) ? ci_list_has(choice, name) : !json_is_false(choice);
}

/* The job's own setting or the default one, as a list that the caller owns. */
static json_t *setting(Reader *reader, const json_t *job, const char *key)
{
    const json_t *value = json_object_get(job, key);
    if (value == NULL && inherits(job, "default", key))
        value = ci_get(reader->pipeline, "default", key)
                    ?: (strings_contain(keywords, key) ? ci_get(reader->pipeline, key) : NULL);
    json_t *items = json_array();
    flatten(reader, value, items, 0);
    return items;
}

static void set_variable(json_t *env, const char *name, const json_t *value)
{
    json_put_text(env, name, ci_text(json_object_get(value, "value") ?: value) ?: CI_UNKNOWN);
}

static json_t *variables_of(const Reader *reader, const json_t *job, const json_t *entry)
{
    g_autoptr(json_t) written = json_object();
    FOR_EACH_MEMBER(name, value, json_object_get(reader->pipeline, "variables")) {
        if (inherits(job, "variables", name))
            set_variable(written, name, value);
    }
    FOR_EACH_MEMBER(name, value, json_object_get(job, "variables"))
        set_variable(written, name, value);
    json_object_update(written, (json_t *)entry);
    json_t *env = json_object();
    FOR_EACH_MEMBER(name, value, written) {
        g_autofree char *text = ci_expand_variables(ci_text(value) ?: "", written, false);
        json_put_text(env, name, text);
    }
    return env;
}

static bool names_pipeline(const json_t *filter, const char *kind)
{
    g_autoptr(json_t) refs = ci_list(json_object_get(filter, "refs") ?: filter);
    return ci_list_has(refs, kind) || ci_list_has(refs, "pushes");
}

static bool is_automatic(const json_t *owner)
{
    return !strings_contain(STRINGS("never", "manual", "on_failure"), json_get_text(owner, "when"));
}

static bool runs_in(const json_t *job, const json_t *rules, const json_t *env, size_t pipeline)
{
    json_t *variables = json_loads(pipelines[pipeline].variables, 0, NULL);
    json_put_text(variables, "CI_COMMIT_REF_NAME", "a-change");
    json_put_text(variables, "CI_DEFAULT_BRANCH", "main");
    FOR_EACH_STRING(name, STRINGS("CI_PROJECT_PATH", "CI_PROJECT_NAMESPACE", "CI_SERVER_HOST"))
        json_put_text(variables, name, CI_UNKNOWN);
    json_object_update(variables, (json_t *)env);
    g_autoptr(json_t) context = json_pack("{so}", "env", variables);
    FOR_EACH_ITEM(rule, rules) {
        const json_t *condition = json_object_get(rule, "if");
        bool is_certain = (condition == NULL || ci_is_true(condition, context)) &&
                          ci_get(rule, "changes") == NULL && ci_get(rule, "exists") == NULL;
        if (is_automatic(rule) ? !ci_is_false(condition, context) : is_certain)
            return is_automatic(rule);
    }
    const json_t *only = json_object_get(job, "only");
    bool names_refs = json_is_object(only) ? ci_get(only, "refs") != NULL : only != NULL;
    const char *kind = pipelines[pipeline].kind;
    return json_array_size(rules) == 0 && !names_pipeline(ci_get(job, "except"), kind) &&
           (names_refs ? names_pipeline(only, kind) : text_equal(kind, "branches"));
}

static const char *find_obstacle(Reader *reader, const char *name, const json_t *job,
                                 const json_t *env)
{
    g_autoptr(json_t) rules = setting(reader, job, "rules");
    if (!is_automatic(job) || (!runs_in(job, rules, env, 0) && !runs_in(job, rules, env, 1)))
        return "it does not check merge requests";
    if (ci_name_is_delivery(name) || ci_name_is_delivery(json_get_text(job, "stage")) ||
        ci_get(job, "environment") != NULL || text_equal(name, "pages"))
        return "it ships the code, and does not check it";
    return json_get_bool(job, "allow_failure") ? "it is allowed to fail" : NULL;
}

static char *image_name(const json_t *image, const json_t *env)
{
    const char *name = ci_text(json_object_get(image, "name") ?: image);
    return name != NULL ? ci_expand_variables(name, env, false) : NULL;
}

static void add_services(CiJob *job, const json_t *services, const json_t *env)
{
    FOR_EACH_ITEM(service, services) {
        g_autofree char *image = image_name(service, env) ?: g_strdup("");
        g_autofree char *host = g_strdelimit(g_strndup(image, strcspn(image, ":@")), "/", '-');
        g_autofree char *alias =
            regex_capture(REGEX("([\\w.-]++)"), json_get_text(service, "alias"));
        /* GitLab gives a service the job's variables, and these are the ones that images read. */
        json_t *variables = json_object();
        FOR_EACH_MEMBER(name, value, env) {
            if (regex_finds(REGEX("^(POSTGRES|MYSQL|MARIADB|MONGO_INITDB|RABBITMQ_DEFAULT)_"),
                            name))
                json_object_set(variables, name, value);
        }
        json_object_update(variables, ci_get(service, "variables"));
        json_object_set_new(job->services, alias ?: host,
                            json_pack("{ss so sO*}", "image", image, "env", variables, "command",
                                      ci_get(service, "command")));
    }
}

static void add_entry(Reader *reader, const char *name, const json_t *source, const json_t *entry)
{
    CiJob *job = ci_add_job(reader->ci, CI_GITLAB_FILE, name);
    job->entry = json_object_size(entry) > 0 ? ci_join(entry, ", ") : NULL;
    job->shares_shell = true;
    g_autoptr(json_t) env = variables_of(reader, source, entry);
    ci_job_leave_out(job, find_obstacle(reader, name, source, env));
    if (job->left_out != NULL)
        return;
    g_autoptr(json_t) tags = setting(reader, source, "tags");
    g_autoptr(json_t) image = setting(reader, source, "image");
    g_autoptr(json_t) services = setting(reader, source, "services");
    g_autoptr(json_t) lines = setting(reader, source, "before_script");
    g_autoptr(json_t) script = setting(reader, source, "script");
    json_array_extend(lines, script);
    job->is_unread = reader->lacks_part || json_array_size(script) == 0;
    if (job->is_unread) {
        ci_job_leave_out(job, "its script, or a part of it, is not in the files that gate read");
        return;
    }
    g_autofree char *labels = ci_join(tags, " ");
    ci_job_check_system(job, labels);
    job->image = image_name(json_array_get(image, 0), env);
    add_services(job, services, env);
    FOR_EACH_ITEM(line, lines) {
        CiStep *step = ci_add_step(reader->ci, job, ci_text(line) ?: "");
        step->run = g_strdup(ci_text(line));
        step->env = json_incref(env);
        step->left_out = step->run == NULL ? CI_NO_SCRIPT : NULL;
    }
}

static void add_job(Reader *reader, const char *name)
{
    g_autoptr(json_t) source = json_object();
    reader->lacks_part = false;
    extend(reader, source, name, 0);
    g_autoptr(json_t) matrices = json_array();
    flatten(reader, ci_get(source, "parallel", "matrix"), matrices, 0);
    if (json_array_size(matrices) == 0)
        json_array_append_new(matrices, json_object());
    FOR_EACH_ITEM(matrix, matrices) {
        g_autoptr(json_t) entries = ci_matrix_entries(matrix) ?: json_pack("[{}]");
        FOR_EACH_ITEM(entry, entries) {
            if (!ci_is_full(reader->ci, CI_GITLAB_FILE))
                add_entry(reader, name, source, entry);
        }
    }
}

void ci_add_gitlab(Ci *ci, const json_t *document)
{
    g_autoptr(json_t) pipeline = json_object();
    g_autoptr(GTree) included = string_map_new(NULL);
    Reader reader = {ci, pipeline, included};
    take_file(&reader, document);
    g_strfreev(ci->stages);
    ci->stages = json_dup_strings(pipeline, "stages");
    FOR_EACH_MEMBER(name, source, pipeline) {
        if (name[0] != '.' && json_is_object(source) && !strings_contain(keywords, name))
            add_job(&reader, name);
    }
}
