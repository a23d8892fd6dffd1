#include "stages/dependencies/advisories.h"
#include "checks/dependencies/advisories/index.h"
#include "gate/cli/commands/doctor/doctor.h"
#include "stages/dependencies/osv_api.h"

#define SUBJECT "advisories"
#define UPDATE "Run `gate db update`."

static void check_index(Doctor *doctor, const Run *run, const AdvisoryIndex *index)
{
    g_autoptr(GPtrArray) held = g_ptr_array_new();
    gint64 oldest = G_MAXINT64;
    gint64 records = 0;
    for (size_t i = 0; i < ECOSYSTEM_COUNT; i++) {
        const IndexPart *part = index_part(index, &ecosystems[i]);
        if (part->records == 0)
            continue;
        g_ptr_array_add(held, (char *)ecosystems[i].name);
        oldest = MIN(oldest, part->updated_at);
        records += part->records;
    }
    if (records == 0) {
        doctor_report(doctor, SUBJECT, "the index is empty", UPDATE);
        return;
    }
    g_autofree char *names = list_join(held, ", ");
    g_autofree char *age = advisories_describe_age(oldest);
    g_autofree char *state =
        g_strdup_printf("%" G_GINT64_FORMAT " in the index (%s), %s", records, names, age);
    doctor_report(doctor, SUBJECT, state,
                  advisories_are_stale(run->policy, oldest) ? "It is stale. " UPDATE : NULL);
}

/* Asks about a made-up package, so that nothing of the project is sent. */
static void check_api(Doctor *doctor, const Run *run)
{
    const char *name = "gate-doctor";
    g_autoptr(json_t) queries =
        json_pack("[{s:s,s:s,s:s,s:{s:b},s:[s]}]", "ecosystem", "npm", "name", name, "key", name,
                  "spellings", name, true, "removed", "0.0.0");
    g_autoptr(GError) error = NULL;
    if (osv_find_records(run->policy->dependencies.api, queries, &error)) {
        doctor_report(doctor, SUBJECT, "no index; the OSV API answers", NULL);
        return;
    }
    g_autofree char *state =
        g_strdup_printf("no index, and the OSV API failed: %s", error->message);
    doctor_report(
        doctor, SUBJECT, state,
        "Set `dependencies.api` to a URL that this machine can reach, or build an index with "
        "`gate db update --from DIR`.");
}

void doctor_check_advisories(Doctor *doctor, Run *run)
{
    g_autofree char *folder = index_folder(run->options.advisories);
    g_autoptr(GError) error = NULL;
    g_autoptr(AdvisoryIndex) index = index_open(folder, &error);
    if (index != NULL)
        check_index(doctor, run, index);
    else if (run->options.advisories == NULL && error_is(error, GATE_ERROR_NOT_FOUND))
        check_api(doctor, run);
    else
        doctor_report(doctor, SUBJECT, error->message, UPDATE);
}
