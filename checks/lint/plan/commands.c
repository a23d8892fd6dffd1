#include "checks/lint/plan/commands.h"

#include "checks/lint/linters/invocation.h"
#include "gate/base/glob.h"
#include "gate/base/regex.h"

char *lint_folder_prefix(const char *dir, const char *within)
{
    g_autofree char *joined = g_build_path("/", "/", dir, within, NULL);
    g_autofree char *absolute = g_canonicalize_filename(joined, NULL);
    return g_strconcat(absolute + 1, absolute[1] != '\0' ? "/" : "", NULL);
}

static bool is_operand(Detector *detector, const LintJob *job, const char *word)
{
    if (word[0] == '-')
        return strings_contain(job->linter->operand_options, word) ||
               g_str_has_prefix(word, "--project=");
    g_autofree char *folder = lint_folder_prefix(job->dir, word);
    return strpbrk(word, "*/") != NULL || text_equal(word, ".") ||
           (word[0] != '.' && glob_match_paths(job->linter->files, word)) ||
           detector_has_folder(detector, folder);
}

typedef struct {
    GStrv words; /* NULL if the shell would compute some */
    GPtrArray *operands, *options;
} Arguments;

static void arguments_clear(Arguments *arguments)
{
    g_strfreev(arguments->words);
    g_ptr_array_unref(arguments->operands);
    g_ptr_array_unref(arguments->options);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

static Arguments sort_arguments(Detector *detector, const LintJob *job, const char *command)
{
    Arguments sorted = {invocation_arguments(job->linter, command), g_ptr_array_new(),
                        g_ptr_array_new()};
    const char *previous = NULL;
    bool is_passed_on = false;
    FOR_EACH_STRING(word, sorted.words) {
        is_passed_on |= text_equal(word, "--");
        bool checked = text_equal(word, "{files}") ||
                       (!is_passed_on && !strings_contain(job->linter->path_options, previous) &&
                        is_operand(detector, job, word));
        g_ptr_array_add(checked ? sorted.operands : sorted.options, (char *)word);
        previous = word;
    }
    return sorted;
}

static const json_t *settings_of(Detector *detector, const LintJob *job)
{
    const FoundSettings *found = detector_nearest(detector, linter_settings(job->linter), job->dir);
    return found != NULL && (text_equal(found->dir, job->dir) || job->linter->manifest != NULL)
               ? found->document
               : NULL;
}

static void adapt(Detector *detector, LintJob *job)
{
    if (job->linter->adapt != NULL)
        job->linter->adapt(job, settings_of(detector, job));
}

/* A command that says what to check is run as it is written. */
static void give_files(Detector *detector, LintJob *job)
{
    g_auto(Arguments) arguments = sort_arguments(detector, job, job->command);
    bool means_all = job->linter->heeds_exclusions && job->origin == LINT_FROM_COMMAND &&
                     arguments.operands->len == 1 && text_equal(arguments.operands->pdata[0], ".");
    if (job->linter->whole_project || arguments.words == NULL ||
        (arguments.operands->len > 0 && !means_all))
        return;
    g_autofree char *bare =
        means_all ? invocation_with_arguments(job->linter, job->command, arguments.options) : NULL;
    g_autofree char *command = invocation_with_files(job->linter, bare ?: job->command);
    text_set(&job->command, command);
    adapt(detector, job);
}

static char *fix_of(Detector *detector, const LintJob *job)
{
    const Linter *linter = job->linter;
    g_autofree char *writing = invocation_with_options(linter, job->command, linter->writes);
    g_auto(Arguments) arguments = sort_arguments(detector, job, writing);
    if (arguments.words == NULL || (linter->manifest != NULL && !lint_job_takes_files(job)))
        return regex_remove(REGEX("\\s++--\\s*+$"), writing);
    g_autofree char *bare = invocation_with_arguments(linter, writing, arguments.options);
    return invocation_with_files(linter, bare);
}

/* gate finds a package's programs by itself, and a person needs the launcher. */
static const char *launcher_of(Detector *detector, const LintJob *job)
{
    static const SettingsFile yarn[] = {{".yarnrc.yml"}, {NULL}};
    if (!g_str_has_prefix(job->command, job->linter->name))
        return NULL;
    if (job->linter->launch == LAUNCH_NPM)
        return detector_nearest(detector, yarn, job->dir) != NULL ? "yarn " : "npx ";
    bool is_required = detector_nearest(detector, job->linter->dependency, job->dir) != NULL;
    return job->linter->launch == LAUNCH_COMPOSER && is_required ? "vendor/bin/" : NULL;
}

static LintJob *finish(Detector *detector, LintJob *job)
{
    const Linter *linter = job->linter;
    if (linter == NULL)
        return job;
    job->warnings_fail = linter->strict != NULL && pattern_finds(linter->strict, job->command);
    if (linter_is_formatter(linter))
        job->fix = fix_of(detector, job);
    if (linter->prepare != NULL)
        linter->prepare(job, settings_of(detector, job));
    if (job->origin != LINT_FROM_POLICY)
        job->launcher = launcher_of(detector, job);
    return job;
}

static LintJob *add_job(LintJobs *jobs, const Linter *linter, const char *dir, const char *command)
{
    g_autofree char *name = linter != NULL ? g_strdup(linter->name) : invocation_name(command);
    LintJob *job = lint_jobs_add(jobs, name, dir, command);
    job->linter = linter;
    return job;
}

LintJob *lint_add_configured(LintJobs *jobs, Detector *detector, const LintCommand *configured)
{
    const Linter *linter =
        configured->format == LINT_FORMAT_AUTO && strstr(configured->run, "{report}") == NULL
            ? invocation_linter(configured->run)
            : NULL;
    g_autofree char *dir = lint_folder_prefix(configured->dir, NULL);
    LintJob *job = add_job(jobs, linter, dir, configured->run);
    if (configured->name != NULL)
        text_set(&job->name, configured->name);
    job->configured = configured;
    job->optional = configured->optional;
    if (linter != NULL)
        give_files(detector, job);
    return finish(detector, job);
}

LintJob *lint_add_command(LintJobs *jobs, Detector *detector, LintOrigin origin, const char *dir,
                          const char *command)
{
    LintJob *job = add_job(jobs, invocation_linter(command), dir, command);
    job->origin = origin;
    job->optional = origin != LINT_FROM_TEST_SCRIPT;
    if (job->linter != NULL && job->optional)
        give_files(detector, job);
    return finish(detector, job);
}

static bool is_bundled(Detector *detector, const Linter *linter, const char *dir)
{
    static const SettingsFile rubocop[] = {
        {"{Gemfile,Gemfile.lock,*.gemspec}", .passages = "(?m)^[^#\\n]*?[\"' ]rubocop[\"' -]"},
        {NULL}};
    return linter->launch == LAUNCH_BUNDLER && detector_nearest(detector, rubocop, dir) != NULL;
}

LintJob *lint_add_detected(LintJobs *jobs, Detector *detector, const Linter *linter,
                           const char *dir, const FoundSettings *sign)
{
    g_autoptr(GString) command =
        g_string_new(is_bundled(detector, linter, dir) ? "bundle exec " : "");
    g_string_append(command, linter->command);
    if (sign != NULL && sign->row->option != NULL) {
        g_autofree char *file = g_shell_quote(sign->file);
        g_string_append_printf(command, " %s%s", sign->row->option, file);
    }
    if (!linter->whole_project)
        g_string_append(command, " {files}");
    LintJob *job = add_job(jobs, linter, dir, command->str);
    job->origin = LINT_FROM_SETTINGS;
    job->optional = linter->optional;
    job->settings_path = sign != NULL ? g_strconcat(sign->dir, sign->file, NULL) : NULL;
    adapt(detector, job);
    return finish(detector, job);
}
