#include "stages/lint/script.h"

#include "checks/lint/linters/invocation.h"
#include "checks/project/package_scripts.h"
#include "gate/base/file.h"

/* npx joins its arguments into one, and Linux allows one argument 128 KiB. */
#define BATCH_SIZE (96 * KIB)

static char *then_on_failure(const char *command, const char *second, const char *output)
{
    return g_strdup_printf("%s\nstatus=$?\n[ $status = 0 ] || %s >%s 2>/dev/null\nexit $status",
                           command, second, output);
}

static char *asking_for_format(const LintJob *job, bool lists_fixes)
{
    const Linter *linter = job->linter;
    if (linter == NULL)
        return g_strdup(job->command);
    g_autofree char *options =
        g_strjoin(" ", linter->writes ?: "", job->options ?: linter->options, NULL);
    g_autofree char *command = invocation_with_options(linter, job->command, g_strstrip(options));
    if (lists_fixes && linter->fix_options != NULL) {
        g_autofree char *listing =
            invocation_with_options(linter, job->command, linter->fix_options);
        return then_on_failure(command, g_strchomp(listing), "\"$GATE_LINT_REPORT.fixes\"");
    }
    if (job->fix == NULL || linter_is_formatter(linter))
        return g_steal_pointer(&command);
    return then_on_failure(command, job->fix, "/dev/null");
}

bool lint_script_has_report(const LintJob *job)
{
    g_autofree char *command = asking_for_format(job, false);
    return strstr(command, "{report}") != NULL;
}

char *lint_script(const LintJob *job, unsigned batches, bool lists_fixes)
{
    g_autofree char *command = asking_for_format(job, lists_fixes);
    g_autofree char *with_files = lint_command_with_files(command, "\"$@\"");
    g_autoptr(GString) filled = g_string_new(with_files);
    g_string_replace(filled, "'{report}'", "{report}", 0);
    g_string_replace(filled, "{report}", "\"$GATE_LINT_REPORT\"", 0);
    return g_strdup_printf(
        "lint() (\n%s\n)\n"
        "%s"
        "d=$PWD p=; while [ \"$d\" ]; do p=$p$d/vendor/bin: d=${d%%/*}; done; PATH=$p$PATH\n"
        "batch=0 worst=0\n"
        "while [ $((batch += 1)) -le %u ]; do\n"
        "  . \"$GATE_IN/$batch\"\n"
        "  to=$GATE_OUT/$batch\n"
        "  export GATE_LINT_REPORT=\"$to.report\"\n"
        "  lint \"$@\" >\"$to.out\" 2>\"$to.err\"\n"
        "  status=$?\n"
        "  echo $status >\"$to.status\"\n"
        "  [ $status -le $worst ] || worst=$status\n"
        "  cat \"$to.out\" \"$to.err\"\n"
        "done\n"
        "exit $worst\n",
        filled->str, NPM_PRELUDE, batches);
}

/* Quotes paths from `*next` on until the batch is full. */
static GString *fill_batch(const LintJob *job, const GPtrArray *paths, size_t *next)
{
    GString *batch = g_string_new("set --");
    while (*next < list_length(paths) && batch->len < BATCH_SIZE) {
        g_autofree char *argument = lint_job_argument(job, list_at(paths, (*next)++));
        g_autofree char *quoted = g_shell_quote(argument);
        g_string_append_printf(batch, " %s", quoted);
    }
    return batch;
}

unsigned lint_script_write_batches(const LintJob *job, const GPtrArray *paths, const char *folder,
                                   GError **error)
{
    unsigned count = 0;
    size_t next = 0;
    do {
        g_autoptr(GString) batch = fill_batch(job, paths, &next);
        g_autofree char *path = g_strdup_printf("%s/%u", folder, ++count);
        if (!file_write(path, batch->str, batch->len, error))
            return 0;
    } while (next < list_length(paths));
    return count;
}
