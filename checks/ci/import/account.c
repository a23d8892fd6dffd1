#include "checks/ci/import/account.h"

#include "checks/ci/commands/arguments.h"
#include "checks/ci/files/document.h"
#include "checks/ci/import/coverage.h"
#include "gate/base/regex.h"

enum { LABEL_LIMIT = 100, WHY_LIMIT = 400, NAME_LIMIT = 40, NAMES_LIMIT = 100 };

static const char *const coverage_names[] = {
    [CI_NOT_COVERED] = "not covered",
    [CI_PARTLY_COVERED] = "partly covered",
    [CI_COVERED] = "covered",
    [CI_NO_CHECK] = "no check",
};

typedef struct {
    const CiDraft *draft;
    const GateCommands *own;
    json_t *rows;
    GTree *seen;   /* the labels of this job's rows */
    GTree *steps;  /* and of its steps so far */
    bool is_first; /* of the job's entries */
} Account;

/* The entries of a matrix repeat their steps, and the first to run one speaks for it. */
static void add_row(const Account *account, CiCoverage coverage, const char *label, const char *why)
{
    g_autofree char *step = text_clip(label, LABEL_LIMIT);
    g_autofree char *reason = text_clip(why, WHY_LIMIT);
    if (string_map_add(account->seen, step))
        json_array_append_new(account->rows,
                              json_pack("{ss ss ss}", "coverage", coverage_names[coverage], "step",
                                        step, "why", reason));
}

static CiCoverage cover_preparation(const Account *account, const CiCommand *command,
                                    const char **why)
{
    const char *how = ci_draft_how(account->draft, command);
    const char *usual = NULL;
    if (command->kind == CI_CHECKOUT)
        usual = "gate's job checks the project out";
    else if (command->kind == CI_INSTALL)
        usual = "gate installs the project's packages, in the sandbox";
    else if (g_str_has_prefix(command->text, "git submodule update"))
        usual = ci_get(account->draft->job, "submodules") ? "gate's job has the submodules" : NULL;
    else if (command->kind == CI_TOOLCHAIN && regex_finds(REGEX("^(corepack|npm) "), command->text))
        usual = "gate installs the package manager that the project names";
    else if (g_str_has_prefix(command->text, "rustup ") && command->obstacle == NULL &&
             !regex_finds(REGEX("target|nightly|beta|miri"), command->text))
        usual = "gate's job has the main job's Rust, and the components that its linters need";
    *why = how ?: usual;
    if (how == NULL && command->kind == CI_INSTALL &&
        ci_installs_own_choice(&account->draft->survey->project, command)) {
        *why = "gate installs what the manifests list, and no other package or version";
        return CI_PARTLY_COVERED;
    }
    if (*why == NULL && command->kind == CI_CACHE) {
        *why = "gate restores only caches of downloads in the home folder, under a key that it can "
               "copy";
        return CI_NO_CHECK;
    }
    return *why != NULL ? CI_COVERED : CI_NOT_COVERED;
}

static void add_command(const Account *account, const CiCommand *command)
{
    const char *known = NULL;
    g_autofree char *why = NULL;
    CiCoverage coverage = cover_preparation(account, command, &known);
    if (known == NULL)
        coverage = ci_coverage_of(account->own, command, &why);
    const CiCommand *twin =
        command->kind == CI_LINT ? gate_commands_find(account->own, command) : NULL;
    if (coverage == CI_COVERED && twin != NULL && twin->is_optional &&
        !ci_draft_installs(account->draft, twin)) {
        coverage = CI_PARTLY_COVERED;
        text_setf(&why, "%s once you install it in gate's job", why);
    }
    g_autoptr(GString) label = g_string_new(NULL);
    g_autofree char *via = command->via != NULL ? text_clip(command->via, NAME_LIMIT) : NULL;
    if (via != NULL && !command->is_script && !text_equal(command->via, command->text))
        g_string_printf(label, "%s > ", via);
    g_string_append(label, command->text);
    if (!text_equal(command->dir, ".") && strchr(command->dir, '$') == NULL)
        g_string_append_printf(label, " (in %s)", command->dir);
    add_row(account, coverage, label->str, known ?: why);
}

/* A step that another entry of the matrix has shown can only add tests and linters. */
static void add_step(const Account *account, const CiEntry *entry, const CiStep *step)
{
    bool is_new = string_map_add(account->steps, step->label);
    bool does_something = false;
    FOR_EACH(const CiCommand, command, entry->commands) {
        if (command->step != step || command->kind == CI_PLUMBING)
            continue;
        does_something = true;
        if (is_new || account->is_first || command->kind == CI_TEST || command->kind == CI_LINT)
            add_command(account, command);
    }
    if (!does_something)
        add_row(account, CI_NO_CHECK, step->label, "it cannot fail a change");
}

static void add_steps(Account *account, const CiEntry *entry)
{
    account->is_first = g_tree_nnodes(account->steps) == 0;
    FOR_EACH(const CiStep, step, entry->job->left_out == NULL ? entry->job->steps : NULL) {
        if (step->left_out == NULL)
            add_step(account, entry, step);
    }
}

/* A step that no entry runs, or that gate cannot read. */
static void add_left_out_steps(const Account *account, const GPtrArray *entries)
{
    FOR_EACH(const CiEntry, entry, entries) {
        FOR_EACH(const CiStep, step, entry->job->left_out == NULL ? entry->job->steps : NULL) {
            if (!string_map_has(account->steps, step->label))
                add_row(account,
                        text_equal(step->left_out, CI_NO_SCRIPT) ? CI_NOT_COVERED : CI_NO_CHECK,
                        step->label, step->left_out);
        }
    }
}

static const char *explain_entry(const CiDraft *draft, const CiEntry *entry)
{
    if (entry->job->left_out != NULL)
        return entry->job->left_out;
    if (g_ptr_array_find(draft->choice.variants, entry, NULL))
        return NULL;
    if (entry->is_preview)
        return "it has unreleased or very old versions, or another implementation of the language";
    bool is_main =
        draft->choice.main != NULL && ci_jobs_are_one(draft->choice.main->job, entry->job);
    return is_main ? "its commands, variables or services differ, and one policy serves all of "
                     "gate's jobs"
                   : "only the matrix of the main test job is carried over";
}

static void add_entries(const Account *account, const GPtrArray *entries)
{
    g_autoptr(json_t) groups = json_object();
    FOR_EACH(const CiEntry, entry, entries) {
        const CiJob *job = entry->job;
        const char *why = explain_entry(account->draft, entry);
        bool is_idle = job->left_out != NULL && job->system == NULL && !job->is_unread;
        if (is_idle)
            add_row(account, CI_NO_CHECK,
                    job->entry != NULL ? "entries of its matrix" : "all of it", why);
        else if (text_equal(job->entry, ""))
            add_row(account, CI_NOT_COVERED, "its matrix",
                    "it is computed in the run, or is too large");
        else if (job->entry != NULL)
            ci_list_add(json_array_at(groups, why ?: ""), job->entry);
        else if (job->left_out != NULL)
            add_row(account, CI_NOT_COVERED, "all of it", why);
        else if (entry->is_preview)
            add_row(account, CI_NOT_COVERED, "the job as it stands", why);
    }
    bool has_matrix = ci_get(account->draft->job, "matrix") != NULL;
    FOR_EACH_MEMBER(why, names, groups) {
        g_autofree char *list = ci_join(names, "; ");
        g_autofree char *label = g_strconcat("matrix: ", list, NULL);
        bool is_whole = json_array_size(names) ==
                        MAX(1, json_array_size(ci_get(account->draft->job, "matrix")));
        if (*why != '\0')
            add_row(account, CI_NOT_COVERED, label, why);
        else if (is_whole)
            add_row(account, CI_COVERED, label,
                    has_matrix ? "gate's job has this matrix" : "gate's job is like it");
        else
            add_row(account, CI_PARTLY_COVERED, label,
                    "gate's job varies only the toolchains and compilers");
    }
}

static void add_machine(const Account *account, const CiJob *job)
{
    const json_t *own = account->draft->job;
    FOR_EACH_MEMBER(name, service, job->left_out == NULL ? job->services : NULL) {
        g_autofree char *label = g_strconcat("service ", name, NULL);
        bool is_carried = ci_get(own, "services", name) != NULL;
        add_row(account, is_carried ? CI_COVERED : CI_NOT_COVERED, label,
                is_carried ? "gate's job starts it, and `sandbox.ports` shows it to the tests"
                           : "it is not the main job's, or has a secret, a volume, a command or no "
                             "known port");
    }
    if (job->image != NULL && job->left_out == NULL && account->draft->has_actions)
        add_row(account, CI_NOT_COVERED, "its container",
                "gate's job uses the runner's own system; see `sandbox.image`");
}

static json_t *describe_job(Account *account, const GPtrArray *entries)
{
    g_autoptr(GTree) seen = string_map_new(NULL);
    const CiJob *job = ((const CiEntry *)entries->pdata[0])->job;
    g_autoptr(GTree) steps = string_map_new(NULL);
    account->seen = seen;
    account->steps = steps;
    account->rows = json_array();
    add_entries(account, entries);
    /* The entries that gate's job follows come first. */
    for (int pass = 0; pass < 2; pass++) {
        FOR_EACH(const CiEntry, entry, entries) {
            if (pass == 0 && !g_ptr_array_find(account->draft->choice.models, entry, NULL))
                continue;
            add_machine(account, entry->job);
            add_steps(account, entry);
        }
    }
    add_left_out_steps(account, entries);
    json_t *described = json_pack("{so}", "steps", account->rows);
    json_put_text(described, "file", job->file);
    json_put_text(described, "name", job->name);
    return described;
}

json_t *ci_account(const CiDraft *draft, const GateCommands *own)
{
    json_t *jobs = json_array();
    Account account = {draft, own};
    g_autoptr(GPtrArray) group = g_ptr_array_new();
    const GPtrArray *entries = draft->survey->entries;
    for (size_t i = 0; i < entries->len; i++) {
        const CiEntry *entry = entries->pdata[i];
        const CiEntry *next = list_at(entries, i + 1);
        g_ptr_array_add(group, (void *)entry);
        if (next != NULL && ci_jobs_are_one(entry->job, next->job))
            continue;
        json_array_append_new(jobs, describe_job(&account, group));
        g_ptr_array_set_size(group, 0);
    }
    return jobs;
}

static void add_name(json_t *names, const char *name)
{
    g_autofree char *clipped = text_clip(name, NAME_LIMIT);
    if (json_array_size(names) < NAMES_LIMIT)
        ci_list_add(names, g_strdelimit(clipped, "`\r\n", ' '));
}

static bool lacks_option(const GateCommands *own, const CiCommand *command)
{
    const CiCommand *twin = gate_commands_find(own, command);
    g_autofree char *dropped = ci_dropped_check(command, twin);
    return dropped != NULL || !ci_commands_agree(twin, command);
}

json_t *ci_unrun_checks(const CiSurvey *survey, const GateCommands *own)
{
    json_t *names = json_array();
    /* The certain ones first, since only a few are shown. */
    g_autoptr(json_t) others = json_array();
    FOR_EACH(const CiEntry, entry, survey->entries) {
        const CiJob *job = entry->job;
        if (job->is_unread || job->system != NULL)
            add_name(others, job->system ?: job->name ?: job->file);
        FOR_EACH(const CiCommand, command, entry->commands) {
            g_autofree char *why = NULL;
            if (!ci_command_checks(command))
                continue;
            CiCoverage coverage = ci_coverage_of(own, command, &why);
            if (coverage == CI_NOT_COVERED)
                add_name(command->kind == CI_TEST || command->kind == CI_LINT ? names : others,
                         command->tool);
            else if (coverage == CI_PARTLY_COVERED && command->obstacle == NULL &&
                     lacks_option(own, command))
                add_name(names, command->text);
        }
    }
    FOR_EACH_ITEM(name, others)
        add_name(names, json_string_value(name));
    return names;
}
