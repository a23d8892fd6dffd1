/* `test/uncovered`, from the coverage file that the policy names. Each suite's `uncovered` maps a
 * path to its changed lines that never ran. */
#include "checks/tests/checks.h"
#include "checks/tests/coverage/formats.h"
#include "gate/base/formats/json_loop.h"
#include "stages/engine/worker.h"
#include "stages/tests/analyses/analysis.h"
#include "stages/tests/run/test_command.h"

static bool judge(Suite *suite, G_GNUC_UNUSED const TestRun *own, G_GNUC_UNUSED GError **error)
{
    if (suite->settings.coverage == NULL || suite->head->command == NULL ||
        !test_run_is_complete(suite->head) || suite->is_broken || suite->could_not_run)
        return true;
    g_autofree char *file = path_join(suite->plan->dir, suite->settings.coverage);
    g_autoptr(json_t) arguments =
        test_command_describe_output(suite, suite->head->command, &suite->head->scenario.commit);
    json_put_strings(arguments, "paths", (Strings)suite->plan->checked);
    json_put_text(arguments, "file", file);
    g_autoptr(GError) why = NULL;
    g_autoptr(json_t) facts =
        worker_run(suite->run, &check_test_coverage, arguments, suite->findings, &why);
    if (facts != NULL) {
        FOR_EACH_STRING(key, STRINGS("uncovered", "covered"))
            json_object_set(suite->details, key, json_object_get(facts, key));
        return true;
    }
    Finding *finding =
        finding_add_incomplete(suite->findings, NULL, "The coverage of `%s` is unknown: %s",
                               suite->plan->name, why->message);
    text_set(&finding->remedy,
             "Have the command write that file, or fix `coverage` in `.gate.yml`.");
    return true;
}

/* A line is uncovered only if no shard ran it. */
static void merge_details(json_t *whole, const json_t *part)
{
    FOR_EACH_MEMBER(path, lines, json_object_get(whole, "uncovered")) {
        const json_t *others = json_object_get(json_object_get(part, "uncovered"), path);
        g_autoptr(json_t) common = json_array();
        size_t at = 0;
        FOR_EACH_ITEM(line, lines) {
            while (at < json_array_size(others) &&
                   json_integer_value(json_array_get(others, at)) < json_integer_value(line))
                at++;
            if (json_equal(json_array_get(others, at), line))
                json_array_append(common, line);
        }
        json_array_clear(lines);
        json_array_extend(lines, common);
    }
}

/* Words the finding anew, or drops it if other shards ran all its lines. */
static bool restate(const Finding *constant, void *suites)
{
    Finding *finding = (Finding *)constant;
    if (!text_equal(finding->rule, "test/uncovered"))
        return true;
    FOR_EACH_ITEM(suite, suites) {
        const json_t *lines = json_object_get(json_object_get(suite, "uncovered"), finding->path);
        if (json_array_size(lines) == 0)
            continue;
        g_free(finding->message);
        finding->message = coverage_describe(lines);
        finding->line = json_integer_value(json_array_get(lines, 0));
        return true;
    }
    return false;
}

static void merge_findings(Report *whole, G_GNUC_UNUSED bool has_all_shards,
                           G_GNUC_UNUSED FindingList *added)
{
    const StageResult *broad = report_stage(whole, STAGE_BROAD);
    finding_list_keep(whole->findings, restate,
                      broad ? json_object_get(broad->details, "suites") : NULL);
}

const Analysis analysis_coverage = {
    .judge = judge, .merge_details = merge_details, .merge_findings = merge_findings};
