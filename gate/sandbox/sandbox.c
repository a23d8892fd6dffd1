/* Chooses the level. The probe is the whole set-up itself: where AppArmor restricts user
 * namespaces, making one succeeds and only later steps fail. */
#include "gate/sandbox/sandbox.h"

#include <stdatomic.h>
#include <unistd.h>

#include "gate/base/file.h"
#include "gate/base/scratch.h"
#include "gate/sandbox/planner.h"
#include "gate/sandbox/supervisor.h"

static const char *const method_names[METHOD_COUNT] = {
    [METHOD_ROOT] = "set up as root",
    [METHOD_USER_NAMESPACE] = "in a user namespace",
    [METHOD_SUDO] = "set up through `sudo -n`",
    [METHOD_LANDLOCK] = "with Landlock and seccomp",
};

#define NAMESPACES_REMEDY                                                                          \
    "To get `namespaces`, allow unprivileged user namespaces, give this user sudo without a "      \
    "password, or start the container with --privileged."

/* The method that has worked, so that those which do not are tried only once. */
static atomic_int proven = METHOD_COUNT;

void sandbox_outcome_free(SandboxOutcome *outcome)
{
    g_free(outcome->workspace);
    g_free(outcome->left_behind);
    g_free(outcome->opened_ns);
    g_strfreev(outcome->unreachable);
    sandbox_events_free(outcome->events);
    g_free(outcome);
}

static bool is_acceptable(Method method, const SandboxJob *job)
{
    if (method == METHOD_LANDLOCK)
        return job->settings->isolation == ISOLATION_LANDLOCK && job->image == NULL;
    /* Root that is merely mapped to another id still reads root's files and has no process limit.
     */
    return (method == METHOD_ROOT) == (geteuid() == 0);
}

static SandboxOutcome *run_at(const SandboxJob *job, Method method, const char *prefix,
                              bool *method_failed, GError **error)
{
    g_autoptr(Plan) plan = planner_plan(job, method, prefix, error);
    SandboxOutcome *outcome = plan != NULL ? supervisor_run(job, plan, method_failed, error) : NULL;
    if (outcome != NULL) {
        outcome->isolation = method == METHOD_LANDLOCK ? ISOLATION_LANDLOCK : ISOLATION_NAMESPACES;
        outcome->method = method_names[method];
        outcome->workspace = plan_locate(plan, plan_workspace(plan)->path);
        proven = method;
    }
    return outcome;
}

/* Without mounts, the volumes are real folders. What `setup` made holds their paths, so all
 * commands use the same ones, in turn. */
static SandboxOutcome *run_in_folder(const SandboxJob *job, bool *method_failed, GError **error)
{
    if (job->cannot_wait) {
        g_autofree char *own = scratch_folder("site", error);
        return own != NULL && file_remove_tree(own, error)
                   ? run_at(job, METHOD_LANDLOCK, own, method_failed, error)
                   : NULL;
    }
    static GMutex lock;
    static char *prefix;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (prefix == NULL && (prefix = scratch_folder("site", error)) == NULL)
        return NULL;
    if (!file_remove_tree(prefix, error))
        return NULL;
    return run_at(job, METHOD_LANDLOCK, prefix, method_failed, error);
}

static const char *remedy_for(const SandboxJob *job)
{
    if (job->image != NULL)
        return NAMESPACES_REMEDY " `sandbox.image` needs that level.";
    if (job->settings->isolation == ISOLATION_LANDLOCK)
        return NAMESPACES_REMEDY " `landlock` needs Linux 6.2 or later with Landlock enabled.";
    return NAMESPACES_REMEDY " To accept the weaker level, put `sandbox: {isolation: landlock}` in "
                             "the policy.";
}

SandboxOutcome *sandbox_run(const SandboxJob *job, GError **error)
{
    if (g_getenv(SANDBOX_VARIABLE) != NULL)
        return fail_null(
            error, GATE_ERROR_DENIED,
            "gate is running inside a gate sandbox, and sandboxes do not nest; run this outside");
    g_autoptr(GString) causes = g_string_new(NULL);
    Method known = proven;
    Method first = known < METHOD_COUNT && is_acceptable(known, job) ? known : 0;
    for (Method method = first; method < METHOD_COUNT; method++) {
        if (!is_acceptable(method, job))
            continue;
        g_autoptr(GError) cause = NULL;
        bool method_failed = false;
        SandboxOutcome *outcome = method == METHOD_LANDLOCK
                                      ? run_in_folder(job, &method_failed, &cause)
                                      : run_at(job, method, "", &method_failed, &cause);
        if (outcome != NULL)
            return outcome;
        if (!method_failed || method == known) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
        g_string_append_printf(causes, "%s%s: %s", causes->len > 0 ? "; " : "",
                               method_names[method], cause->message);
    }
    return fail_null(error, GATE_ERROR_DENIED,
                     "there is no sandbox here, so no project code ran. %s (%s)", remedy_for(job),
                     causes->str);
}
