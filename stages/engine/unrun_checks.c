#include "stages/engine/unrun_checks.h"

#include "checks/ci/checks.h"
#include "checks/ci/files/read.h"
#include "stages/engine/worker.h"

enum { NAMED_LIMIT = 6 };

static char *describe(Strings names)
{
    size_t count = g_strv_length((GStrv)names);
    GString *text = g_string_new("Your CI has checks that gate does not run: ");
    for (size_t i = 0; i < MIN(count, NAMED_LIMIT); i++)
        g_string_append_printf(text, "%s`%s`", i > 0 ? ", " : "", names[i]);
    if (count > NAMED_LIMIT)
        g_string_append_printf(text, " and %zu more", count - NAMED_LIMIT);
    return g_string_free(g_string_append(text, ". Keep their jobs; `gate init` says why."), false);
}

void unrun_checks_remark(Run *run, StageResult *result)
{
    /* A partial run does not stand in for the CI. */
    if (run->change->kind != CHANGE_PULL || run->report->partial ||
        !ci_is_present(&(Project){run->view, run->change->base}))
        return;
    g_autoptr(GError) why = NULL;
    g_autoptr(json_t) facts = worker_run(run, &check_ci_unrun, NULL, NULL, &why);
    g_auto(GStrv) names = json_dup_strings(facts, "unrun");
    if (facts != NULL && strings_empty((Strings)names))
        return;
    json_put_strings(result->details, "ci_not_run", (Strings)names);
    g_autofree char *text =
        facts != NULL
            ? describe((Strings)names)
            : g_strdup_printf("gate could not compare its checks with your CI: %s.", why->message);
    text_setf(&result->remark, "%s%s%s", result->remark ?: "", result->remark ? " " : "", text);
}
