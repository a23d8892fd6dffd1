#include "stages/setup/failure.h"

#include "checks/setup/checks.h"
#include "stages/engine/worker.h"
#include "stages/exec/execution.h"

enum { HOST_SHOWN = 100 };

void setup_failure_clear(SetupFailure *failure)
{
    g_free(failure->cause);
    g_free(failure->remedy);
    g_free(failure->excerpt);
}

/* Those that did not answer, then those that the sandbox refused. */
static json_t *list_hosts(const SandboxOutcome *outcome)
{
    json_t *hosts = json_strings((Strings)outcome->unreachable);
    FOR_EACH(const Attempt, attempt, outcome->events->attempts) {
        if (!attempt->routine && attempt->kind == ATTEMPT_CONNECTION)
            json_array_append_new(hosts, json_text(attempt->subject));
    }
    return hosts;
}

SetupFailure setup_failure_explain(Run *run, const CommandResult *result,
                                   const PlannedInstall *install)
{
    const SandboxOutcome *outcome = result->events->outcome;
    g_autoptr(json_t) arguments =
        json_pack("{s:o,s:o}", "folder", json_text(result->folder), "hosts", list_hosts(outcome));
    if (install != NULL)
        json_put_int(arguments, "number", install->number);
    g_autoptr(json_t) facts = worker_run(run, &check_setup_failure, arguments, NULL, NULL);
    const char *package = json_get_text(facts, "package");
    const char *named = json_get_text(facts, "host") ?: outcome->unreachable[0];
    if (named == NULL && package == NULL)
        named = json_string_value(json_array_get(json_object_get(arguments, "hosts"), 0));

    SetupFailure failure = {.excerpt = g_strdup(json_get_text(facts, "excerpt")),
                            .may_pass_later =
                                strings_contain((Strings)outcome->unreachable, named)};
    g_autofree char *host = named != NULL ? text_clip(named, HOST_SHOWN) : NULL;
    if (failure.may_pass_later) {
        failure.cause = g_strdup_printf("`%s` could not be reached", host);
        failure.remedy = g_strdup("Run the job again once the host answers, or install the "
                                  "packages before gate runs.");
    } else if (host != NULL) {
        failure.cause = g_strdup_printf("the sandbox kept it from reaching `%s`", host);
        failure.remedy = g_strdup("If the install needs that host, list it under "
                                  "`setup.sandbox.network` in a change of its own.");
    } else if (package != NULL) {
        failure.cause = g_strdup_printf("it could not install `%s`", package);
    } else if (install != NULL && !text_empty(json_get_text(facts, "complaint"))) {
        failure.cause = g_strdup_printf("it said `%s`", json_get_text(facts, "complaint"));
    }
    return failure;
}
