/* The sentences here are those of release 0.1.0, and stay whatever today's say. */
#include "gate/core/report_migration.h"

#define LEFT_OUT "left out by `--only`"
#define STOPPED "The %s stage did not run, and the finding that stopped it has been lifted"
#define NOTHING_LOST "No test was removed, skipped or weakened."

static void migrate_not_run(const Report *report, StageResult *stage)
{
    if (text_equal(stage->reason, LEFT_OUT))
        stage->not_run = NOT_RUN_LEFT_OUT;
    g_autofree char *stopped = g_strdup_printf(STOPPED, stage_names[stage->id]);
    FOR_EACH(Finding, finding, report->findings)
        finding->stage_not_run |=
            finding->stage == stage->id && text_equal(finding->message, stopped);
}

/* The remark was a sentence of proof, or NOTHING_LOST, or both. */
static void migrate_remark(StageResult *stage)
{
    const char *remark = stage->remark ?: "";
    bool nothing_lost = g_str_has_suffix(remark, NOTHING_LOST);
    g_autofree char *proof =
        g_strndup(remark, strlen(remark) - (nothing_lost ? strlen(NOTHING_LOST) : 0));
    json_put_bool(stage->details, "nothing_lost", nothing_lost);
    if (!text_empty(g_strchomp(proof)))
        json_put_text(stage->details, "proof", proof);
}

void report_migrate(Report *report, const json_t *json)
{
    for (size_t i = 0; i < report->stages->len; i++) {
        StageResult *stage = report->stages->pdata[i];
        const json_t *stored = json_array_get(json_object_get(json, "stages"), i);
        if (stage->not_run && json_object_get(stored, "not_run_reason") == NULL)
            migrate_not_run(report, stage);
        if (json_object_get(stage->details, "suites") != NULL &&
            json_object_get(stage->details, "nothing_lost") == NULL)
            migrate_remark(stage);
    }
}
