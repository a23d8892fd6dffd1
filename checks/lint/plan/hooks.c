#include "checks/lint/plan/hooks.h"

#include "checks/lint/linters/invocation.h"
#include "gate/base/formats/json_loop.h"
#include "gate/base/glob.h"
#include "gate/base/regex.h"

typedef struct {
    const char *ids;     /* a glob */
    const char *command; /* before the hook's `args` */
    const char *args;    /* where it has none; may be NULL */
    const char *files;   /* a glob, for a tool that is no known linter */
} KnownHook;

static const KnownHook known_hooks[] = {
    {"{ruff,ruff-check}", "ruff check"},
    {"ruff-format", "ruff format --check"},
    {"{black,black-jupyter}", "black --check"},
    {"flake8", "flake8"},
    {"mypy", "mypy", "--ignore-missing-imports --scripts-are-modules"},
    {"pyright", "pyright"},
    {"bandit", "bandit"},
    {"eslint", "eslint"},
    {"prettier", "prettier --check"},
    {"biome-{check,ci}", "biome check"},
    {"biome-lint", "biome lint"},
    {"biome-format", "biome format"},
    {"oxlint", "oxlint"},
    {"{go-fmt,go-fmt-repo,gofmt}", "gofmt -l"},
    {"golangci-lint{,-full,-mod,-repo,-repo-mod}", "golangci-lint run"},
    {"{fmt,rustfmt,cargo-fmt}", "cargo fmt --check"},
    {"{clippy,cargo-clippy}", "cargo clippy", "-- -D warnings"},
    {"clang-format", "clang-format --dry-run --Werror"},
    {"shellcheck", "shellcheck"},
    {"actionlint{,-system,-docker}", "actionlint"},
    {"rubocop", "rubocop"},
    {"{phpstan,php-stan}", "phpstan analyse"},
    {"hadolint{,-docker}", "hadolint"},
    {"tofu[_-]fmt", "tofu fmt -check"},
    {"terraform[_-]fmt", "terraform fmt -check"},
    {"isort", "isort --check-only --filter-files", .files = "*.{py,pyi}"},
    {"codespell", "codespell", .files = "*"},
    {"yamllint", "yamllint --format parsable", .files = "*.{yml,yaml}"},
};

/* pre-commit's types of file that are not named as their extension is. */
static const char *const file_types[][2] = {
    {"file", "*"},
    {"text", "*"},
    {"non-executable", "*"},
    {"executable", "*"},
    {"python", "*.py"},
    {"jupyter", "*.ipynb"},
    {"javascript", "*.{js,mjs,cjs}"},
    {"ts", "*.{ts,mts,cts}"},
    {"yaml", "*.{yml,yaml}"},
    {"markdown", "*.{md,markdown}"},
    {"c", "*.{c,h}"},
    {"c++", "*.{cc,cpp,cxx,h,hh,hpp,hxx}"},
    {"cuda", "*.{cu,cuh}"},
    {"rust", "*.rs"},
    {"ruby", "{*.rb,*.rake,*.gemspec,Gemfile,Rakefile}"},
    {"terraform", "*.{tf,tfvars}"},
    {"dockerfile", "*{Docker,docker,Container}file*"},
    /* These go by their first line too, which the linter's own choice of files knows. */
    {"shell", "*"},
    {"bash", "*"},
    {"sh", "*"},
};

static const KnownHook *find_known(const char *id)
{
    for (size_t i = 0; i < G_N_ELEMENTS(known_hooks); i++) {
        if (glob_match_path(known_hooks[i].ids, id))
            return &known_hooks[i];
    }
    return NULL;
}

const char *hooks_known_command(const char *id)
{
    const KnownHook *known = find_known(id);
    return known != NULL ? known->command : NULL;
}

static char *glob_of_type(const char *type)
{
    for (size_t i = 0; i < G_N_ELEMENTS(file_types); i++) {
        if (text_equal(file_types[i][0], type))
            return g_strdup(file_types[i][1]);
    }
    return g_strconcat("*.", type, NULL);
}

/* A file must have all of `types`, so the narrowest of them stands for the rest. */
static GStrv types_of(const json_t *hook, const char *usual)
{
    g_autoptr(GStrvBuilder) globs = g_strv_builder_new();
    const json_t *any = json_object_get(hook, "types_or");
    bool has_type = false;
    FOR_EACH_ITEM(type, any ?: json_object_get(hook, "types")) {
        g_autofree char *glob = glob_of_type(json_string_value(type));
        if (any == NULL && text_equal(glob, "*"))
            continue;
        g_strv_builder_add(globs, glob);
        has_type = true;
    }
    if (!has_type)
        g_strv_builder_add(globs, usual ?: "*");
    FOR_EACH_ITEM(type, json_object_get(hook, "exclude_types")) {
        g_autofree char *glob = glob_of_type(json_string_value(type));
        g_autofree char *negated = g_strconcat("!", glob, NULL);
        if (!text_equal(glob, "*"))
            g_strv_builder_add(globs, negated);
    }
    return g_strv_builder_end(globs);
}

/* A comment of a verbose pattern would swallow the bracket that closes it. */
static char *grouped(const char *pattern, const char *otherwise)
{
    bool is_verbose = regex_finds(REGEX("^\\s*+\\(\\?\\w*x"), pattern);
    g_autofree char *text = g_strstrip(g_strdup(text_empty(pattern) ? otherwise : pattern));
    return g_strdup_printf("(?:%s%s)", text, is_verbose ? "\n" : "");
}

static void choose_files(LintJob *job, const json_t *config, const json_t *hook)
{
    g_autofree char *all = grouped(json_get_text(config, "files"), "");
    g_autofree char *own = grouped(json_get_text(hook, "files"), "");
    g_autofree char *both = g_strdup_printf("^(?=.*?%s)(?=.*?%s)", all, own);
    g_autofree char *never = grouped(json_get_text(config, "exclude"), "(?!)");
    g_autofree char *not_here = grouped(json_get_text(hook, "exclude"), "(?!)");
    g_autofree char *either = g_strconcat(never, "|", not_here, NULL);
    job->hook_files = g_regex_new(both, G_REGEX_RAW, 0, NULL);
    job->hook_exclude = g_regex_new(either, G_REGEX_RAW, 0, NULL);
    if (job->hook_files == NULL || job->hook_exclude == NULL)
        job->obstacle = "its hook's `files` or `exclude` cannot be read";
}

static bool checks_files(const json_t *config, const json_t *hook)
{
    const json_t *stages =
        json_object_get(hook, "stages") ?: json_object_get(config, "default_stages");
    FOR_EACH_ITEM(stage, stages) {
        if (regex_finds(REGEX("^(pre-)?(commit|push)$"), json_string_value(stage)))
            return true;
    }
    return json_array_size(stages) == 0;
}

/* pre-commit splits `entry` into words, and no shell sees them. */
static char *command_of(const json_t *hook, const char *entry, const char *usual_args)
{
    g_auto(GStrv) words = NULL;
    if (entry == NULL || !g_shell_parse_argv(entry, NULL, &words, NULL))
        return NULL;
    g_autoptr(GPtrArray) quoted = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH_STRING(word, words)
        g_ptr_array_add(quoted, text_shell_word(word));
    const json_t *args = json_object_get(hook, "args");
    FOR_EACH_ITEM(arg, args)
        g_ptr_array_add(quoted, text_shell_word(json_string_value(arg) ?: ""));
    if (args == NULL && usual_args != NULL)
        g_ptr_array_add(quoted, g_strdup(usual_args));
    return list_join(quoted, " ");
}

static LintJob *add_unknown(LintJobs *jobs, const char *name, const char *obstacle)
{
    LintJob *job = lint_jobs_add(jobs, name, "", "{files}");
    job->origin = LINT_FROM_COMMAND;
    job->optional = true;
    job->obstacle = obstacle;
    return job;
}

static void add_hook(LintJobs *jobs, Detector *detector, const json_t *config, const json_t *hook,
                     GPtrArray *named)
{
    const char *id = json_get_text(hook, "id") ?: "";
    const char *entry = json_get_text(hook, "entry");
    const KnownHook *known = entry == NULL ? find_known(id) : NULL;
    g_autofree char *command = known != NULL ? command_of(hook, known->command, known->args)
                                             : command_of(hook, entry, NULL);
    const Linter *linter = command != NULL ? invocation_linter(command) : NULL;
    if (linter != NULL && linter->manifest != NULL) {
        g_ptr_array_add(named, (void *)linter);
        return;
    }
    if (linter == NULL && known != NULL)
        text_setf(&command, "%s {files}", command);
    LintJob *job = linter != NULL || known != NULL
                       ? lint_add_command(jobs, detector, LINT_FROM_COMMAND, "", command)
                       : add_unknown(jobs, id, "a pre-commit hook that gate does not know");
    job->hook_types = types_of(hook, known != NULL ? known->files : NULL);
    choose_files(job, config, hook);
}

void hooks_add_jobs(LintJobs *jobs, Detector *detector, GPtrArray *named)
{
    static const SettingsFile rows[] = {{".pre-commit-config.y*ml"}, {NULL}};
    const FoundSettings *found = detector_look(detector, rows, "");
    if (found == NULL)
        return;
    const json_t *repos = json_object_get(found->document, "repos");
    if (!json_is_array(repos))
        add_unknown(jobs, "pre-commit", "its file cannot be read");
    FOR_EACH_ITEM(repo, repos) {
        /* Those check only the file itself. */
        bool is_meta = text_equal(json_get_text(repo, "repo"), "meta");
        FOR_EACH_ITEM(hook, is_meta ? NULL : json_object_get(repo, "hooks")) {
            if (checks_files(found->document, hook))
                add_hook(jobs, detector, found->document, hook, named);
        }
    }
}
