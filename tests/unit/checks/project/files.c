#include <criterion/criterion.h>

#include "checks/dependencies/parsing/lockfile.h"
#include "checks/project/path_kind.h"
#include "checks/tests/runners/runner.h"
#include "gate/base/regex.h"

Test(path_kind, each_kind_is_told_from_its_near_miss)
{
    const struct {
        bool (*is)(const char *path);
        Strings paths, others;
    } kinds[] = {
        {path_is_test_by_convention,
         STRINGS("tests/data/a.json", "a/b_test.go", "src/a.spec.tsx", "conftest.py",
                 "src/test/java/A.java", "lib/CartTest.php", "test.js", "a_spec.rb", "a_test.exs",
                 "test_a.sh"),
         STRINGS("src/contest.py", "latest/a.js", "src/testing/a.go", "attest.c", "test_a.go")},
        {path_resembles_test, STRINGS("t/a.t", "smoke-tests/a.sh"), STRINGS("latest/a.js")},
        {path_holds_tests, STRINGS("spec/a_spec.rb", "test/a.bats"),
         STRINGS("spec/spec_helper.rb", "tests/test_a.json", "tests/a.rb", "src/spec.rb")},
        {path_is_fixture, STRINGS("a/testdata/go.mod", "test-data/a", "__fixtures__/a.js"),
         STRINGS("fixtures.py", "data/a")},
        {path_is_test_support, STRINGS("testutil/a.go", "fixtures/a.json"),
         STRINGS("fixtures/a.py")},
        {path_is_code, STRINGS("a.py", "a.tsx", "a.cpp", "a.swift", "a.vue"),
         STRINGS("a.sh", "a.json", "py")},
        {path_is_documentation, STRINGS("a.MD", "a/examples/b.py"), STRINGS("docker/a")},
        {path_is_vendored, STRINGS("a/node_modules/b.js", "third_party/a.c"),
         STRINGS("vendors.py")},
        {path_is_peripheral, STRINGS("_examples/a.go", "Benchmarks/a", "vendor/a"),
         STRINGS("src/a.c")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        FOR_EACH_STRING(path, kinds[i].paths)
            cr_expect(kinds[i].is(path), "%s", path);
        FOR_EACH_STRING(path, kinds[i].others)
            cr_expect_not(kinds[i].is(path), "%s", path);
    }
}

Test(managers, each_is_whole_and_the_dependency_stage_reads_its_files)
{
    FOR_EACH_MANAGER(manager) {
        cr_assert(!strings_empty(manager->programs) && manager->source != NULL);
        cr_expect(manager->source->ask_registry == NULL || manager->source->variables != NULL);
        FOR_EACH_STRING(name, manager->manifests)
            cr_expect(manager_of_manifest(name) == manager && lockfile_format_of(name), "%s", name);
        FOR_EACH_STRING(name, manager->lockfiles)
            cr_expect_not_null(lockfile_format_of(name), "%s", name);
    }
}

Test(managers, only_files_that_decide_what_a_project_has_installed_count)
{
    FOR_EACH_STRING(
        name, STRINGS("package.json", "requirements-dev.txt", "setup.cfg", "go.mod", "mix.lock"))
        cr_expect(managers_install_from(name), "%s", name);
    FOR_EACH_STRING(name, STRINGS("pom.xml", "Cargo.toml", "tsconfig.json"))
        cr_expect_not(managers_install_from(name), "%s", name);
    cr_expect(g_strv_equal(managers_program_folders(),
                           STRINGS(".venv/bin", "venv/bin", "node_modules/.bin")));
}

Test(settings, every_row_names_its_tool_and_no_pattern_matches_an_empty_file)
{
    size_t count = 0;
    for (const SettingsFile *row = test_settings(); row->file != NULL; row++, count++) {
        cr_expect_not_null(row->tool, "%s", row->file);
        cr_expect(row->passages == NULL || !pattern_finds(row->passages, ""), "%s", row->file);
        cr_expect(row->role != SETTINGS_MEMBERS || row->passages != NULL, "%s", row->file);
        cr_expect(row->test_lines == NULL || !pattern_finds(row->test_lines->opens, ""), "%s",
                  row->file);
    }
    cr_expect_gt(count, 0);
}
