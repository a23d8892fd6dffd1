#include <criterion/criterion.h>

#include "checks/lint/linters/invocation.h"
#include "checks/project/package_scripts.h"
#include "checks/tests/runners/invocation.h"

Test(launchers, each_hides_neither_a_linter_nor_a_runner)
{
    FOR_EACH_STRING(launcher,
                    STRINGS("A='1 2'", "env -i A=1", "timeout -k 5 60", "time", "uvx",
                            "bundle exec", "bunx", "npx --no-install", "npm exec --", "pnpm exec",
                            "yarn", "pipx run", "poetry -q run", "pdm run", "pipenv run",
                            "hatch run", "uv run --with x python3.12 -W error -m",
                            "/usr/bin/xvfb-run -a", "coverage run -m", "cross-env A=1 nyc")) {
        g_autofree char *lint = g_strconcat(launcher, " mypy src", NULL);
        g_autofree char *test = g_strconcat(launcher, " pytest -q", NULL);
        g_autoptr(Invocation) found = invocation_parse(test);
        cr_expect_eq(invocation_linter(lint), linter_find("mypy"), "%s", lint);
        cr_expect_str_eq(found->runner->name, "pytest", "%s", test);
        cr_expect(g_strv_equal((Strings)found->arguments, STRINGS("-q")), "%s", test);
    }
}

Test(launchers, an_unknown_linter_keeps_the_name_of_its_rule)
{
    const char *const cases[][2] = {
        {"python3 -m yapf --check {files}", "yapf"},
        {"./scripts/Lint.sh", "lint"},
        {"python3 -c 'import a'", "python3"},
        {"timeout 60 yapf .", "timeout"},
        {"pnpm run eslint", "run"},
        {"npm run eslint", "npm"},
        {"for f in *; do x $f; done", "for"},
        {"[ -f x ]", "custom"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = invocation_name(cases[i][0]);
        cr_expect_null(invocation_linter(cases[i][0]), "%s", cases[i][0]);
        cr_expect_str_eq(name, cases[i][1], "%s", cases[i][0]);
    }
}

Test(command_line, a_runner_counts_only_where_the_shell_would_start_it_once)
{
    const struct {
        const char *line, *runner;
        bool selectable, followed;
    } cases[] = {
        {"pytest {tests} # && more", "pytest", true},
        {"pytest -k 'a && b; c' |\n tee log", "pytest", true},
        {"pytest || true", "pytest", true},
        {"pytest | tee log && ./smoke", "pytest", true, true},
        {"set -e\npytest\n[ -f done ]", "pytest", true, true},
        {"(cd api && pytest)", "pytest"},
        {"cat <<END >notes\njest\nEND\npytest", "pytest", true},
        {"echo 'a; pytest' \"$(pytest)\"", "exit"},
        {"for d in a b; do\n pytest $d\ndone", "exit"},
        {"npm run pytest", "exit"},
        {"cat a | sort | head -1\npytest -q 2>&1 | tee log", "pytest", true},
        {"a | b | c > f # why\n\npytest && d\na | b | c\nd && e", "pytest", true, true},
        {"(cd web && make) && pytest", "pytest", true},
        {"cd web/a && make && cd ../.. && pytest", "pytest", true},
        {"cd web; make; cd -; pytest", "pytest", true},
        {"cd ../web && pytest", "pytest"},
        {"cd \"$A\" && cd .. && pytest", "pytest"},
        {"sh -c pytest", "exit"},
        {"env bash scripts/pytest", "exit"},
        {"! pytest", "exit"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Invocation) found = invocation_parse(cases[i].line);
        cr_expect_str_eq(found->runner->name, cases[i].runner, "%s", cases[i].line);
        cr_expect_eq(found->selectable, cases[i].selectable, "%s", cases[i].line);
        cr_expect_eq(found->has_following_command, cases[i].followed, "%s", cases[i].line);
    }
}

Test(package_scripts, a_call_becomes_what_it_runs)
{
    g_autoptr(json_t) manifest = package_json_parse(
        "{\"scripts\": {\"test\": \"yarn -s unit\", \"unit\": \"jest\", \"e2e\": \"mocha\","
        " \"pree2e\": \"tsc\", \"poste2e\": \"clean\", \"build\": \"tsc && rollup\", \"web\": \"cd "
        "web; make\", \"loop\": \"npm run loop\"}}");
    const char *const cases[][2] = {
        {"npm test", "jest"},
        {"A=1 pnpm run unit --silent -- -t 'a; b' | tee log", "A=1 jest -t 'a; b' | tee log"},
        {"npm ci\nnpm test\n", "npm ci\njest\n"},
        {"npm run e2e", "npm run pree2e && mocha && npm run poste2e"},
        {"npm run e2e > log", "( npm run pree2e && mocha && npm run poste2e ) > log"},
        {"npm run build && npm test", "tsc && rollup && jest"},
        {"set -e\nnpm run build\nnpm test", "set -e\n( set +eu; tsc && rollup )\njest"},
        {"npm run web && npm test", "( cd web; make ) && jest"},
        {"npm run loop", "npm run loop"},
        {"npm test --workspaces", "npm test --workspaces"},
        {"cd web && npm test", "cd web && npm test"},
        {"echo 'a; npm test'", "echo 'a; npm test'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *expanded = package_scripts_expand(manifest, cases[i][0]);
        cr_expect_str_eq(expanded, cases[i][1], "%s gave %s", cases[i][0], expanded);
    }
}

Test(package_scripts, linters_come_out_of_a_test_script)
{
    const char *const cases[][3] = {
        {"'test': 'xo && ava && tsd'", "ava", "xo; tsd"},
        {"'test': 'standard | snazzy && tap'", "tap", "standard"},
        {"'test': 'npm run lint && npm run unit', 'lint': 'eslint . && ./own', 'unit': 'jest'",
         "jest", "eslint .; ./own"},
        {"'test': 'jest && npm run style', 'style': 'prettier -c .'", "jest", "prettier -c ."},
        {"'test': 'mocha', 'pretest': 'eslint . && tsc', 'posttest': 'npm run a', 'a': 'xo'",
         "tsc && mocha", "eslint .; xo"},
        {"'test': 'run-s lint test:*', 'lint': 'xo', 'test:a': 'ava', 'test:a:watch': 'ava -w',"
         "'test:types': 'tsc --noEmit'",
         "ava", "xo; tsc --noEmit"},
        {"'test': 'run-p --race serve e2e', 'serve': 'a', 'e2e': 'b'", "run-p --race serve e2e",
         ""},
        {"'test': 'eslint . || true; jest'", "eslint . || true; jest", ""},
        {"'test': 'make lint test'", "make lint test", ""},
        {"'test': 'xo'", "true", "xo"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf("{'scripts': {%s}}", cases[i][0]);
        g_autoptr(json_t) manifest = package_json_parse(g_strdelimit(text, "'", '"'));
        g_autoptr(GPtrArray) found = paths_new();
        g_autofree char *rest = package_scripts_split(manifest, "npm test", found);
        g_autofree char *taken = list_join(found, "; ");
        cr_expect_str_eq(rest, cases[i][1], "%s gave %s", text, rest);
        cr_expect_str_eq(taken, cases[i][2], "%s gave %s", text, taken);
    }
}
