#include <criterion/criterion.h>

#include "checks/tests/runners/invocation.h"
#include "checks/tests/runners/js_settings.h"
#include "checks/tests/runners/test_files.h"
#include "gate/base/regex.h"

Test(test_files, a_glob_means_what_it_does_to_the_runner)
{
    const char *const cases[][3] = {
        {"**/?(*.)+(spec|test).[jt]s?(x)", "src/a.spec.tsx", "src/aspec.ts"},
        {"<rootDir>/checks/*.{js,ts}", "checks/a.ts", "checks/inner/a.ts"},
        {"./tests/**", "tests/a/b.js", "tests/node_modules/b.js"},
        {"t/caf\xc3\xa9+.js", "t/caf\xc3\xa9+.js", "t/caf\xc3\xa9.js"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GRegex) files = test_files_from_globs(STRINGS(cases[i][0]));
        cr_assert_not_null(files, "%s", cases[i][0]);
        cr_expect(regex_finds(files, cases[i][1]), "%s", cases[i][0]);
        cr_expect_not(regex_finds(files, cases[i][2]), "%s", cases[i][0]);
    }
}

Test(test_files, what_is_unclear_or_takes_in_the_source_is_not_used)
{
    FOR_EACH_STRING(glob, STRINGS("src/**/*.{js,ts}", "**/*.py", "test/!(a).js", "test/{a", "!a",
                                  "((((((((((test))))))))))"))
        cr_expect_null(test_files_from_globs(STRINGS(glob)), "%s", glob);
    cr_expect_null(test_files_from_patterns(STRINGS("\\.js$")));
    cr_expect_null(test_files_from_patterns(STRINGS("(")));
}

Test(js_settings, only_a_list_that_is_spelt_out_once_is_read)
{
    g_auto(GStrv) list = js_settings_list("{a: 1, 'files': ['x\\\\.js', \"y\",\n]}", "files");
    cr_expect(g_strv_equal((Strings)list, STRINGS("x\\.js", "y")));
    FOR_EACH_STRING(text,
                    STRINGS("{files: [...more, 'a']}", "{files: 'a' + b}", "{files: [`${a}`]}",
                            "{files: ['a'], b: {files: ['c']}}", "{files: ['a'"))
        cr_expect_null(js_settings_list(text, "files"), "%s", text);
}

Test(runners, a_build_that_runs_no_tests_is_not_the_runner)
{
    const char *const cases[][2] = {
        {"mvn -q install -DskipTests && pytest", "pytest"},
        {"./mvnw compile && ./mvnw -o verify", "maven"},
        {"./gradlew build -x test", "exit"},
        {"bundle exec rake test lint", "exit"},
        {"bin/rails test test/models", "rails"},
        {"tap && tap report", "node-tap"},
        {"meson test -C /tmp/build", "exit"},
        {"coverage run manage.py test", "django"},
        {"python3 manage.py migrate", "exit"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Invocation) found = invocation_parse(cases[i][0]);
        cr_expect_str_eq(found->runner->name, cases[i][1], "%s", cases[i][0]);
    }
}
