/* Workflows and actions of GitHub, Gitea and Forgejo. */
#include "checks/risky/config/document.h"
#include "checks/risky/config/expression.h"
#include "checks/risky/shell/shell.h"
#include "gate/base/regex.h"

static const Hazard injection = {
    RISK_WORKFLOW, "is an outsider's text, pasted into a script before it runs",
    "Put it in the step's `env`, and use the quoted variable in the script."};
static const Hazard runs_change = {
    RISK_WORKFLOW,
    "checks out the pull request's code in a job that holds the repository's secrets",
    "Run that code under `pull_request`, and keep this workflow on the base's code."};
static const Hazard write_all = {RISK_WORKFLOW, "gives every step all rights to the repository",
                                 "List only the permissions that the job needs."};
static const Hazard many_rights = {
    RISK_WORKFLOW, "gives every job of the workflow several rights to write",
    "Give the workflow `contents: read`, and each job the rights that it needs.", .is_minor = true};
static const Hazard pasted_input = {
    RISK_WORKFLOW, "is its caller's text, pasted into a script before it runs",
    "Put it in the step's `env`, and use the quoted variable in the script.", .is_minor = true};
static const Hazard moving_action = {RISK_WORKFLOW,
                                     "runs whatever is on that branch of another's repository",
                                     "Name the action by a full commit id."};

enum { WIDE_PERMISSIONS = 3 };

/* Only its name tells a branch from a tag. A shared workflow is mostly the owner's own. */
#define AT_BRANCH                                                                                  \
    "(?i)^(?!(actions|github)/|\\.|docker:|.*\\.ya?ml@)[^@\\s]++@"                                 \
    "(refs/heads/.+|main|master|trunk|dev|develop|development|next|latest|HEAD)$"
#define PRIVILEGED_EVENT "pull_request_target"
#define UNTRUSTED                                                                                  \
    "(?i)\\bgithub\\.(head_ref\\b|event\\.[\\w.*]{0,80}\\b(title|body|message|page_name|head_"     \
    "branch|"                                                                                      \
    "display_title|head\\.(ref|label)|head\\.repo\\.(default_branch|description|homepage)|"        \
    "(author|committer)\\.(name|email))\\b)|"                                                      \
    "\\btoJSON\\(github(\\.event(\\.(issue|pull_request|comment|review|head_commit|commits))?)?"   \
    "\\)"
#define HEAD_CODE                                                                                  \
    "github\\.head_ref|pull_request\\.(head\\.(sha|ref|repo)|merge_commit_sha)|refs/pull/"

typedef struct {
    Scan *scan;
    GArray *lines;      /* Line */
    bool is_privileged; /* outsiders' pull requests start it, with the secrets */
    GTree *tainted;     /* the names in `env` that hold an outsider's text */
    const YamlNode *root;
    GError *error;
} Workflow;

static bool is_untrusted(const Workflow *workflow, const Blob *expression)
{
    g_autofree char *sources = expression_sources(expression);
    FOR_EACH_MATCH(match, REGEX("(?i)(?<![\\w.])env\\.([\\w-]++)"), sources) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (string_map_has(workflow->tainted, name))
            return true;
    }
    return pattern_finds(UNTRUSTED, sources);
}

/* The forge checks an input of any other type. An action's inputs have no type. */
static bool is_text_input(const Workflow *workflow, const char *name)
{
    bool is_checked = false;
    FOR_EACH_STRING(event, STRINGS("workflow_dispatch", "workflow_call")) {
        const YamlNode *inputs =
            yaml_get(yaml_get(yaml_get(workflow->root, "on"), event), "inputs");
        const YamlNode *input = yaml_get(inputs, name);
        if (input == NULL)
            continue;
        is_checked =
            document_find(yaml_get(input, "type"), "^(boolean|number|choice|environment)$");
        if (!is_checked)
            return true;
    }
    return !is_checked;
}

static bool has_text_input(const Workflow *workflow, const Blob *expression)
{
    g_autofree char *sources = expression_sources(expression);
    FOR_EACH_MATCH(match, REGEX("(?<![\\w.])(?:github\\.event\\.)?inputs\\.([\\w-]++)"), sources) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (is_text_input(workflow, name))
            return true;
    }
    return false;
}

static void note_tainted(const Entry *entry, void *data)
{
    Workflow *workflow = data;
    if (!text_equal(entry->key->text, "env"))
        return;
    for (size_t i = 0; i < list_length(entry->value->keys); i++) {
        const YamlNode *name = entry->value->keys->pdata[i];
        const char *at = ((YamlNode *)entry->value->items->pdata[i])->text;
        for (Blob expression; expression_next(&at, &expression);) {
            if (is_untrusted(workflow, &expression))
                string_map_put(workflow->tainted, name->text, workflow);
        }
    }
}

/* The line of the file on which a scalar's text starts: after the `|` of a block. */
static unsigned first_text_line(const Workflow *workflow, const YamlNode *scalar)
{
    if (scalar->line > workflow->lines->len)
        return scalar->line;
    const Line *line = &g_array_index(workflow->lines, Line, scalar->line - 1);
    return scalar->line +
           pattern_finds_in("(^|\\s)[|>][-+\\d]*\\s*(#.*)?$", line->start, line->length);
}

static unsigned count_newlines(const char *start, const char *end)
{
    unsigned count = 0;
    for (const char *at = start; at < end; at++)
        count += *at == '\n';
    return count;
}

/* Reports a script's untrusted expressions, and gives it with a word in the place of each. */
static char *check_expressions(Workflow *workflow, const YamlNode *script)
{
    char *blanked = g_strdup(script->text);
    unsigned line = first_text_line(workflow, script);
    const char *counted = script->text;
    const char *at = script->text;
    for (Blob expression; expression_next(&at, &expression);) {
        line += count_newlines(counted, expression.bytes);
        counted = expression.bytes;
        g_autofree char *subject = g_strndup(expression.bytes, expression.size);
        if (is_untrusted(workflow, &expression))
            hits_add(workflow->scan->hits, &injection, subject, line);
        else if (has_text_input(workflow, &expression))
            hits_add(workflow->scan->hits, &pasted_input, subject, line);
        memset(blanked + (expression.bytes - script->text), 'x', expression.size);
    }
    return blanked;
}

static void check_run(Workflow *workflow, const YamlNode *script)
{
    g_autofree char *blanked = check_expressions(workflow, script);
    unsigned line = first_text_line(workflow, script);
    if (workflow->error == NULL)
        shell_scan_embedded(workflow->scan, blanked, line, &workflow->error);
    if (workflow->is_privileged &&
        pattern_finds(
            "(?m)^[^#\\n]*\\b(gh pr checkout|git (checkout|switch|merge|pull|reset) .*(" HEAD_CODE
            "|FETCH_HEAD)|git fetch .*\\bpull/.*:)",
            script->text))
        hits_add(workflow->scan->hits, &runs_change, PRIVILEGED_EVENT, line);
}

static void check_action(Workflow *workflow, const YamlNode *uses, const YamlNode *inputs)
{
    const char *action = uses->text;
    if (pattern_finds(AT_BRANCH, action))
        hits_add(workflow->scan->hits, &moving_action, action, uses->line);
    const YamlNode *script = yaml_get(inputs, "script");
    if (script != NULL && pattern_finds("(?i)/github-script@", action))
        g_free(check_expressions(workflow, script));
    const YamlNode *head = document_find(yaml_get(inputs, "ref"), HEAD_CODE);
    if (head != NULL && workflow->is_privileged && pattern_finds("(?i)/checkout@", action))
        hits_add(workflow->scan->hits, &runs_change, PRIVILEGED_EVENT, head->line);
}

static void check_entry(const Entry *entry, void *data)
{
    Workflow *workflow = data;
    const char *key = entry->key->text;
    if (text_equal(key, "run"))
        check_run(workflow, entry->value);
    else if (text_equal(key, "uses"))
        check_action(workflow, entry->value, yaml_get(entry->map, "with"));
    else if (text_equal(key, "permissions") && text_equal(entry->value->text, "write-all"))
        hit_describe_text(hits_add(workflow->scan->hits, &write_all, "permissions: write-all",
                                   entry->value->line),
                          entry->owner);
}

/* With one job, the workflow's rights are that job's own. */
static void check_shared_permissions(Scan *scan, const YamlNode *root)
{
    const YamlNode *permissions = yaml_get(root, "permissions");
    const YamlNode *jobs = yaml_get(root, "jobs");
    if (permissions == NULL || jobs == NULL || list_length(jobs->keys) < 2)
        return;
    unsigned count = 0;
    for (size_t i = 0; i < list_length(permissions->keys); i++)
        count += text_equal(((YamlNode *)permissions->items->pdata[i])->text, "write");
    if (count >= WIDE_PERMISSIONS)
        hits_add(scan->hits, &many_rights, "permissions", permissions->line);
}

static bool has_privileged_event(const YamlNode *events)
{
    return yaml_get(events, PRIVILEGED_EVENT) || document_find(events, "^" PRIVILEGED_EVENT "$");
}

static bool read_workflow(Scan *scan, const YamlNode *root, GError **error)
{
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(Line));
    for (Line line = {0}; text_next_line(scan->file, &line);)
        g_array_append_val(lines, line);
    g_autoptr(GTree) tainted = string_map_new(NULL);
    Workflow workflow = {scan, lines, has_privileged_event(yaml_get(root, "on")), tainted, root};
    check_shared_permissions(scan, root);
    document_walk(scan, root, note_tainted, &workflow);
    document_walk(scan, root, check_entry, &workflow);
    if (workflow.error != NULL)
        g_propagate_error(error, workflow.error);
    return workflow.error == NULL;
}

static bool wants_workflow(const char *path)
{
    return pattern_finds("^\\.(github|gitea|forgejo)/workflows/.*\\.ya?ml$|(^|/)action\\.ya?ml$",
                         path);
}

static bool scan_workflow(Scan *scan, GError **error)
{
    static const DocumentReader reader = {
        "\\b(run|script|write-all|pull_request_target)\\b|:\\s*write\\b|@[a-zA-Z]{3}",
        read_workflow};
    return document_scan(scan, &reader, error);
}

const Scanner scanner_workflow = {wants_workflow, scan_workflow};
