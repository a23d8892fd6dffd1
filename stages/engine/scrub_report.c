#include "stages/engine/scrub_report.h"

#include "gate/core/package_change.h"

static void scrub_text(const Run *run, char **slot)
{
    g_autofree char *text = *slot;
    *slot = run_scrub(run, text);
}

void scrub_json(const Run *run, json_t *json)
{
    if (json_is_string(json)) {
        g_autofree char *clean = run_scrub(run, json_string_value(json));
        g_autofree char *valid = g_utf8_make_valid(clean, -1);
        json_string_set(json, valid);
    }
    for (size_t i = 0; i < json_array_size(json); i++)
        scrub_json(run, json_array_get(json, i));
    for (void *at = json_object_iter(json); at != NULL; at = json_object_iter_next(json, at))
        scrub_json(run, json_object_iter_value(at));
}

void scrub_findings(const Run *run, FindingList *findings)
{
    FOR_EACH(Finding, finding, findings) {
        for (const FindingText *text = finding_texts; text->key != NULL; text++) {
            char **slot = finding_text(finding, text);
            /* These are ours, and a `redact` pattern for digits would spoil them. */
            if (slot != &finding->rule && slot != &finding->fingerprint &&
                slot != &finding->commit && slot != &finding->cause.key)
                scrub_text(run, slot);
        }
        scrub_json(run, finding->inputs);
    }
}

static void scrub_packages(const Run *run, const PackageChanges *changes)
{
    FOR_EACH(PackageChange, change, changes->list) {
        char **slots[] = {&change->name, &change->path,    &change->from,       &change->to,
                          &change->via,  &change->move_to, &change->imported_in};
        for (size_t i = 0; i < G_N_ELEMENTS(slots); i++)
            scrub_text(run, slots[i]);
    }
}

void scrub_report(const Run *run, Report *report)
{
    FOR_EACH(StageResult, stage, report->stages) {
        scrub_text(run, &stage->reason);
        scrub_text(run, &stage->brief);
        scrub_text(run, &stage->remark);
        scrub_json(run, stage->details);
    }
    FOR_EACH(FileAccount, file, report->files)
        scrub_text(run, &file->path);
    scrub_text(run, &report->change.branch);
    scrub_text(run, &report->agent);
    FOR_EACH(FunctionAccount, function, report->functions) {
        scrub_text(run, &function->path);
        scrub_text(run, &function->reason);
        scrub_text(run, &function->not_compared);
    }
    scrub_packages(run, report->packages);
    scrub_json(run, report->commands);
    scrub_json(run, report->environment);
}
