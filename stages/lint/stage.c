/* The built-in checks of the change and its code, then the project's own linters. */
#include "stages/engine/stage.h"
#include "checks/change/change.h"
#include "checks/risky/risky.h"
#include "checks/shortcuts/shortcuts.h"
#include "gate/base/parallel.h"
#include "stages/engine/worker.h"
#include "stages/lint/action_tags.h"
#include "stages/lint/linters.h"

enum { EXEMPT_NAMED = 3 };

typedef struct {
    Run *run;
    const Check *check;
    FindingList *findings;
    json_t *facts;
    GError *error;
} Inspection;

static void inspection_clear(Inspection *inspection)
{
    g_clear_pointer(&inspection->findings, g_ptr_array_unref);
    json_decref(inspection->facts);
    g_clear_error(&inspection->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inspection, inspection_clear)

static void *new_facts(G_GNUC_UNUSED Run *run)
{
    return json_object();
}

static void free_facts(void *facts)
{
    json_decref(facts);
}

/* What check_change saw, for choosing the linters' files and settings. */
static const RunState change_facts = {new_facts, free_facts};

static void inspect_at(size_t index, void *inspections)
{
    Inspection *inspection = ((Inspection **)inspections)[index];
    g_autoptr(json_t) arguments = json_object();
    json_put_text(arguments, "policy_path", inspection->run->options.policy_path);
    inspection->facts = worker_run(inspection->run, inspection->check, arguments,
                                   inspection->findings, &inspection->error);
}

static void list_exempt(StageResult *result, const json_t *facts)
{
    g_auto(GStrv) paths = json_dup_strings(facts, "exempt");
    if (strings_empty((Strings)paths))
        return;
    json_put_strings(result->details, "exempt", (Strings)paths);
    size_t count = g_strv_length(paths);
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < MIN(count, EXEMPT_NAMED); i++)
        g_string_append_printf(names, "%s`%s`", i > 0 ? ", " : "", paths[i]);
    stage_result_say(result, "%zu generated or vendored file%s left out (%s%s)", count,
                     plural(count), names->str, count > EXEMPT_NAMED ? ", …" : "");
}

static bool is_news(const Finding *finding, void *unread)
{
    return !text_equal(finding->rule, RULE_INCOMPLETE) ||
           !string_map_has(unread, finding->path ?: "");
}

/* A file that is past a limit of the parser is so for every check, and is reported once. */
static void drop_repeated_limits(FindingList *findings, const FindingList *earlier)
{
    g_autoptr(GTree) unread = string_map_new(NULL);
    FOR_EACH(const Finding, finding, earlier) {
        if (text_equal(finding->rule, RULE_INCOMPLETE) && finding->path != NULL)
            string_map_add(unread, finding->path);
    }
    finding_list_keep(findings, is_news, unread);
}

static bool inspect(Run *run, StageResult *result, GError **error)
{
    g_auto(Inspection) risky = {run, &check_risky, finding_list_new()};
    g_auto(Inspection) change = {run, &check_change, finding_list_new()};
    g_auto(Inspection) shortcuts = {run, &check_shortcuts, finding_list_new()};
    Inspection *inspections[] = {&risky, &change, &shortcuts};
    size_t count = run->change->kind == CHANGE_PULL ? G_N_ELEMENTS(inspections) : 1;
    parallel_for(count, count, inspect_at, inspections);
    action_tags_confirm(run, change.findings);

    g_ptr_array_extend_and_steal(result->findings, g_steal_pointer(&risky.findings));
    g_ptr_array_extend_and_steal(result->findings, g_steal_pointer(&change.findings));
    drop_repeated_limits(shortcuts.findings, result->findings);
    g_ptr_array_extend_and_steal(result->findings, g_steal_pointer(&shortcuts.findings));
    json_object_update(run_state(run, &change_facts), change.facts);
    run_record_read(run, risky.facts, "risky");
    size_t files = json_get_int(risky.facts, "files");
    if (risky.facts != NULL)
        stage_result_say(result, "%zu file%s checked for risky code", files, plural(files));
    list_exempt(result, change.facts != NULL ? change.facts : risky.facts);

    for (size_t i = 0; i < count; i++) {
        if (inspections[i]->error != NULL)
            return fail_with(error, &inspections[i]->error);
    }
    return true;
}

static bool execute(Run *run, StageResult *result, GError **error)
{
    if (run->change->kind != CHANGE_PULL)
        return true;
    return linters_run(run, run_state(run, &change_facts), result, error);
}

const Stage stage_lint = {STAGE_LINT, inspect, execute};
