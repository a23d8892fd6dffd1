#include "gate/cli/commands/init/texts.h"

#include "gate/base/formats/json_loop.h"
#include "gate/render/escape.h"

static void G_GNUC_PRINTF(2, 3) append_line(GString *out, const char *format, ...)
{
    g_autofree char *line = FORMATTED(format);
    terminal_append_text(out, line);
    g_string_append_c(out, '\n');
}

/* Gives the number of steps that gate does not fully cover. */
static size_t append_job(GString *out, const json_t *job)
{
    size_t gaps = 0;
    const char *name = json_get_text(job, "name");
    append_line(out, "%s%s%s", json_get_text(job, "file"), name != NULL ? ", job " : "",
                name ?: "");
    FOR_EACH_ITEM(step, json_object_get(job, "steps")) {
        const char *coverage = json_get_text(step, "coverage");
        append_line(out, "  %-14s  %s: %s", coverage, json_get_text(step, "step"),
                    json_get_text(step, "why"));
        gaps += strings_contain(STRINGS("not covered", "partly covered"), coverage);
    }
    return gaps;
}

static void append_commands(GString *out, const json_t *facts)
{
    g_string_append(out, "\ngate runs its built-in checks, and:\n");
    FOR_EACH_ITEM(suite, json_object_get(facts, "suites")) {
        const char *dir = json_get_text(suite, "dir");
        append_line(out, "  tests    %s%s%s", json_get_text(suite, "run"), dir ? ", in " : "",
                    dir ?: "");
    }
    if (json_array_size(json_object_get(facts, "suites")) == 0)
        g_string_append(out, "  tests    none; name their command under `test` in the policy\n");
    g_auto(GStrv) linters = json_dup_strings(facts, "linters");
    g_autofree char *names = strings_empty((Strings)linters) ? NULL : g_strjoinv(", ", linters);
    append_line(out, "  linters  %s", names ?: "none");
}

char *init_account_text(const json_t *facts, bool wrote_policy)
{
    const json_t *jobs = json_object_get(facts, "account");
    GString *out =
        g_string_new(json_array_size(jobs) > 0 ? "" : "The last commit has no CI files.\n");
    size_t gaps = 0;
    FOR_EACH_ITEM(job, jobs)
        gaps += append_job(out, job);
    if (gaps > 0)
        g_string_append_printf(
            out, "\nKeep the jobs with the %zu step%s that gate does not fully cover.\n", gaps,
            plural(gaps));
    append_commands(out, facts);
    const json_t *stricter = json_object_get(facts, "stricter");
    if (wrote_policy)
        g_string_append(out, json_array_size(stricter) > 0
                                 ? "\nLike your CI, the policy is stricter than no policy:\n"
                                 : "\nThe policy is no stricter than no policy.\n");
    FOR_EACH_ITEM(sentence, stricter)
        append_line(out, "  - %s", json_string_value(sentence));
    return g_string_free(out, false);
}
