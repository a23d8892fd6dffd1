#include "stages/engine/stage.h"
#include "stages/exec/setup.h"
#include "stages/setup/failure.h"

static bool failed(const CommandResult *result)
{
    return result->exit_status != 0 || result->limit != NULL;
}

static bool explain_failure(Run *run, const CommandResult *head, const CommandResult *base,
                            GError **error)
{
    g_auto(SetupFailure) failure = setup_failure_explain(run, head, NULL);
    const char *whose = failed(base) ? "and on the base too, so this change is not the cause"
                                     : "though it works on the base";
    const char *remedy = failed(base) ? "fix `setup` in the policy" : "see its output";
    const char *cause = head->denial == NULL ? failure.cause : NULL;
    return fail(error, GATE_ERROR_SYSTEM, "`setup` failed with exit status %d, %s: %s%s%s%s%s",
                head->exit_status, whose, cause ?: "", cause != NULL ? "; " : "",
                head->denial ?: remedy, text_empty(failure.excerpt) ? "" : "\n",
                failure.excerpt ?: "");
}

static void hold(StageResult *result, const PlannedInstall *install, const char *message,
                 const SetupFailure *failure, const char *remedy)
{
    Finding *finding = finding_add_incomplete(result->findings, NULL, "%s", message);
    finding->severity = SEVERITY_HIGH;
    text_set(&finding->excerpt, failure->excerpt);
    text_set(&finding->remedy, failure->remedy ?: remedy);
    finding_identify(finding, STRINGS("install", install->manager->programs[0], install->dir));
}

static void add_remark(StageResult *result, const char *message, const char *consequence)
{
    text_setf(&result->remark, "%s%s%s. %s", result->remark ?: "", result->remark ? " " : "",
              message, consequence);
}

static char *describe_failure(const Run *run, const PlannedInstall *install,
                              const SetupFailure *failure, bool is_worse)
{
    const char *base = run->change->base_name;
    g_autofree char *title = install_title(install);
    GString *message = g_string_new(title);
    if (is_worse)
        g_string_append_printf(message, " fails, though the packages install on `%s`%s", base,
                               failure->may_pass_later ? "" : ", so this change is the cause");
    else
        g_string_append_printf(message, " fails, on `%s` too, so this change is not the cause",
                               base);
    if (failure->cause != NULL)
        g_string_append_printf(message, ": %s", failure->cause);
    return g_string_free(message, FALSE);
}

/* For an install that did not go through as it should on the head. */
static void report_install(Run *run, const PlannedInstall *install, const CommandResult *head,
                           const CommandResult *base, StageResult *result)
{
    InstallOutcome outcome = install_outcome(install, head);
    bool is_worse = outcome > install_outcome(install, base);
    g_auto(SetupFailure) failure = setup_failure_explain(run, head, install);
    g_autofree char *message = describe_failure(run, install, &failure, is_worse);
    stage_result_say(result, "%s%s", message,
                     outcome == INSTALL_LENIENT ? "; a looser install worked" : "");
    if (is_worse) {
        hold(result, install, message, &failure,
             "Run the command yourself, fix the dependency and commit the lockfile.");
        if (outcome == INSTALL_FAILED)
            result->status = STATUS_ERROR;
    } else if (outcome == INSTALL_LENIENT) {
        add_remark(result, message, "The checks ran with what a looser install gave.");
    } else if (install->is_altered && install->is_certain) {
        text_setf(&message, "The changed dependencies were not tested: %s", message);
        hold(result, install, message, &failure,
             "Fix the install on the base, or name the command under `setup` in `.gate.yml`.");
    } else {
        add_remark(result, message, "The checks ran with what the machine has.");
    }
}

static bool has_trouble(const GPtrArray *installs, const CommandResult *head)
{
    FOR_EACH(const PlannedInstall, install, installs) {
        if (install_outcome(install, head) != INSTALL_DONE)
            return true;
    }
    return failed(head);
}

static bool execute(Run *run, StageResult *result, GError **error)
{
    if (run->options.commands_refused != NULL)
        return fail(error, GATE_ERROR_DENIED, "%s", run->options.commands_refused);
    const GPtrArray *installs = installs_pending(run, error);
    const CommandResult *head = installs != NULL ? setup_result(run, SIDE_HEAD, error) : NULL;
    if (head == NULL)
        return false;
    text_set(&result->isolation, head->isolation);
    const CommandResult *base = NULL;
    if ((has_trouble(installs, head) || command_needs_base(run, head)) &&
        (base = setup_result(run, SIDE_BASE, error)) == NULL)
        return false;
    if (!command_compare_events(run, head, base, NULL, result->findings, error))
        return false;

    const char *own = run->policy->setup.run;
    bool made_something = own != NULL;
    FOR_EACH(const PlannedInstall, install, (head->limit == NULL ? installs : NULL)) {
        g_autofree char *title = install_title(install);
        made_something |= install_outcome(install, head) != INSTALL_FAILED;
        if (base == NULL || install_outcome(install, head) == INSTALL_DONE)
            stage_result_say(result, "ran %s", title);
        else
            report_install(run, install, head, base, result);
    }
    if (base != NULL && failed(head))
        return explain_failure(run, head, base, error);
    if (own != NULL)
        stage_result_say(result, "ran `%.*s`", (int)strcspn(own, "\n"), own);
    result->nothing_passed = !made_something;
    return true;
}

/* If even that cannot be told, the commands that would need the packages say why. */
static bool has_work(Run *run)
{
    return list_length(installs_pending(run, NULL)) > 0;
}

const Stage stage_setup = {STAGE_SETUP, NULL, execute, installs_plan, has_work};
