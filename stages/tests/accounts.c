#include "stages/tests/accounts.h"

#include "stages/exec/trees.h"

static bool has_run_tests(const Suite *suite)
{
    return suite->head != NULL && suite->head->command != NULL && !suite->could_not_run &&
           test_run_count(suite->head) > 0;
}

static bool has_content(Run *run, const Suite *suite, const char *path)
{
    const ChangedFile *file = change_find_file(run->change, path);
    return file == NULL || file->after.mode != FILE_SUBMODULE ||
           trees_have_submodule(run, &suite->commits[SIDE_HEAD][SIDE_HEAD], path);
}

static void report_submodule(const ChangedFile *file, bool tests_ran, StageResult *result)
{
    Finding *finding =
        finding_add(result->findings, "change/submodule", SEVERITY_MEDIUM,
                    "The submodule moves from `%.7s` to `%.7s`, and %s", file->before.id.hex,
                    file->after.id.hex,
                    tests_ran ? "the checkout lacks that commit, so no test ran with it"
                              : "no test ran with it");
    finding_place(finding, file->path, 0);
    finding_identify(finding, STRINGS(file->path, file->after.id.hex));
    text_setf(&finding->remedy, "Read `git log -p %.7s..%.7s` in the submodule%s.",
              file->before.id.hex, file->after.id.hex,
              tests_ran ? ", or check submodules out before gate runs" : "");
}

void accounts_credit_suites(const GPtrArray *suites, Run *run, StageResult *result)
{
    /* The other shards run their tests with the same submodules. */
    g_autoptr(GTree) tested = string_map_new(NULL);
    g_autoptr(GTree) lacked = string_map_new(NULL);
    FOR_EACH(const Suite, suite, suites) {
        bool is_elsewhere = run->options.shard_count > 1 && selection_is_empty(suite->shard);
        if (!has_run_tests(suite) && !is_elsewhere)
            continue;
        FOR_EACH_STRING(path, suite->plan->checked) {
            bool had_it = has_content(run, suite, path);
            string_map_put(had_it ? tested : lacked, path, NULL);
            if (had_it && !is_elsewhere)
                run_record_check(run, path, suite->plan->name, true);
        }
    }
    FOR_EACH(const ChangedFile, file, run->change->files) {
        if (file->before.mode == FILE_SUBMODULE && file->after.mode == FILE_SUBMODULE &&
            !object_id_equal(&file->before.id, &file->after.id) &&
            !string_map_has(tested, file->path))
            report_submodule(file, string_map_has(lacked, file->path), result);
    }
}
