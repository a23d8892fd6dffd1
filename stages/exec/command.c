#include "stages/exec/command.h"

#include "checks/sandbox_events/compare.h"
#include "stages/exec/setup.h"

/* A base that uses this part of the time may well run out on another day. */
#define NEARLY_OUT_OF_TIME 0.5

static void *raised_create(G_GNUC_UNUSED Run *run)
{
    return string_map_new(NULL);
}

/* What has been reported or found on the base; guarded by the run's lock. */
static const RunState raised_state = {raised_create, (GDestroyNotify)g_tree_unref};

CommandResult *command_run(Run *run, const Command *command, GError **error)
{
    if (run->options.commands_refused != NULL) {
        fail(error, GATE_ERROR_DENIED, "%s", run->options.commands_refused);
        return NULL;
    }
    SetupLayers setup_layers;
    if (!setup_layers_for(run, command->side, &setup_layers, error))
        return NULL;
    return execution_run(run, command, &setup_layers, NULL, NULL, error);
}

static char *identify_limit(const CommandResult *head)
{
    return g_strdup_printf("sandbox/limit %s %s", head->limit, head->events->actor);
}

static bool limit_needs_comparing(const CommandResult *head, GTree *raised)
{
    g_autofree char *identity = head->limit != NULL ? identify_limit(head) : NULL;
    return identity != NULL && !string_map_has(raised, identity);
}

static void compare_limits(const CommandResult *head, const CommandResult *base, GTree *raised,
                           FindingList *findings)
{
    if (!limit_needs_comparing(head, raised))
        return;
    g_autofree char *identity = identify_limit(head);
    string_map_put(raised, identity, NULL);
    if (base != NULL && text_equal(base->limit, head->limit))
        return;
    const SandboxSettings *settings = &head->events->settings;
    g_autofree char *limit = sandbox_describe_limit(settings, head->limit);
    Finding *finding = finding_add(findings, "sandbox/limit", SEVERITY_HIGH,
                                   "%s was stopped at %s, which it does not reach on the base",
                                   head->events->actor, limit);
    if (base != NULL &&
        (base->limit != NULL ||
         (text_equal(head->limit, "timeout") &&
          (double)base->duration_ms > NEARLY_OUT_OF_TIME * (double)settings->timeout_ms)))
        finding->confidence = CONFIDENCE_DOUBTFUL;
    finding_identify(finding, STRINGS(identity));
}

static void raise_stale(const CommandResult *head, GTree *raised, FindingList *findings)
{
    if (head->stale == NULL || !string_map_add(raised, head->stale))
        return;
    Finding *finding = finding_add_incomplete(findings, NULL, "%s", head->stale);
    text_set(&finding->remedy, "Build and install the project in `setup`, or in the test command.");
    finding_identify(finding, STRINGS("stale", head->stale));
}

bool command_needs_base(Run *run, const CommandResult *head)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&run->lock);
    GTree *raised = run_state(run, &raised_state);
    return limit_needs_comparing(head, raised) ||
           sandbox_events_needs_comparing(head->events->outcome->events, raised);
}

bool command_compare_events(Run *run, const CommandResult *head, const CommandResult *base,
                            const Command *on_base, FindingList *findings, GError **error)
{
    g_autoptr(CommandResult) own_base = NULL;
    if (base == NULL && on_base != NULL && command_needs_base(run, head) &&
        (base = own_base = command_run(run, on_base, error)) == NULL)
        return false;
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&run->lock);
    GTree *raised = run_state(run, &raised_state);
    compare_limits(head, base, raised, findings);
    raise_stale(head, raised, findings);
    sandbox_events_compare(head->events->outcome->events,
                           base != NULL ? base->events->outcome->events : NULL, head->events->actor,
                           raised, findings);
    return true;
}
