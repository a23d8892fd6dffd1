#include "gate/sandbox/sandbox.h"
#include "gate/base/scratch.h"
#include "gate/cli/commands/doctor/doctor.h"
#include "stages/exec/package_caches.h"
#include "stages/exec/trees.h"

#define LANDLOCK_STATE "`landlock` only, which has no private network, /tmp or process list"

static bool discard(G_GNUC_UNUSED void *data, G_GNUC_UNUSED int stream,
                    G_GNUC_UNUSED const char *bytes, G_GNUC_UNUSED size_t size)
{
    return true;
}

/* Runs a command that does nothing, in a whole sandbox over an empty folder. */
static SandboxOutcome *probe(const Run *run, const SandboxSettings *settings, const Image *image,
                             GError **error)
{
    g_autofree char *folder = scratch_folder("probe", error);
    if (folder == NULL)
        return NULL;
    g_autoptr(Volumes) volumes = volumes_new_standard();
    volume_push_folder(volumes_add(volumes, trees_path(run), VOLUME_WORKSPACE), folder);
    const SandboxJob job = {settings, image, STRINGS("/bin/sh", "-c", ":"), .volumes = volumes,
                            .print = discard};
    g_autoptr(SandboxOutcome) outcome = sandbox_run(&job, error);
    if (outcome != NULL && outcome->exit_status != 0)
        return fail_null(error, GATE_ERROR_SYSTEM, "/bin/sh does not start inside (exit status %d)",
                         outcome->exit_status);
    return g_steal_pointer(&outcome);
}

static void report_gap(Doctor *doctor, const Run *run, const GError *cause)
{
    SandboxSettings weaker = run->policy->sandbox;
    weaker.isolation = ISOLATION_LANDLOCK;
    g_autoptr(SandboxOutcome) outcome = probe(run, &weaker, NULL, NULL);
    bool only_landlock = outcome != NULL && outcome->isolation == ISOLATION_LANDLOCK;
    doctor_report(doctor, "sandbox", only_landlock ? LANDLOCK_STATE : "no command can run",
                  cause->message);
}

void doctor_check_sandbox(Doctor *doctor, Run *run)
{
    const SandboxSettings *settings = &run->policy->sandbox;
    g_autoptr(GError) error = NULL;
    g_autoptr(Image) image = settings->image != NULL
                                 ? image_load(settings->image, view_checkout(run->view), &error)
                                 : NULL;
    if (settings->image != NULL)
        doctor_report(doctor, "image", image != NULL ? image->digest : "not usable",
                      error != NULL ? error->message : NULL);
    g_clear_error(&error);
    g_autoptr(SandboxOutcome) outcome = probe(run, settings, image, &error);
    if (outcome == NULL) {
        report_gap(doctor, run, error);
        return;
    }
    g_autofree char *state =
        g_strdup_printf("`%s`, %s", isolation_names[outcome->isolation], outcome->method);
    doctor_report(doctor, "sandbox", state, NULL);
}
