#include <criterion/criterion.h>

#include "checks/lint/linters/invocation.h"
#include "checks/project/gitattributes.h"
#include "gate/base/formats/ini.h"

/* "path|line|severity|code|message" for each diagnostic, or the error. */
static char *read_as(const DiagnosticFormat *format, const char *output)
{
    const Blob blob = blob_of_string("output", output);
    g_autoptr(DiagnosticList) found = diagnostic_list_new();
    g_autoptr(GError) error = NULL;
    if (!format->parse(&blob, found, &error))
        return g_strdup(error->message);
    GString *text = g_string_new(NULL);
    FOR_EACH(const Diagnostic, it, found)
        g_string_append_printf(text, "%s|%u|%s|%s|%s", it->path != NULL ? it->path : "", it->line,
                               severity_names[it->severity], it->code, it->message);
    return g_string_free(text, FALSE);
}

Test(diagnostics, lines_are_read_as_tools_write_them)
{
    const char *const cases[][2] = {
        {"a.c:3:1: warning: unused [-Wunused]\r\n", "a.c|3|medium|-Wunused|unused"},
        {"\xEF\xBB\xBF./a.py:2: E501 too long", "./a.py|2|high|E501|too long"},
        {"a.c:1:2: error: same [misc-a,-warnings-as-errors]", "a.c|1|high|misc-a|same"},
        {"\033[1ma b.c:4:\033[0m Note: hm", "a b.c|4|low||hm"},
        {"a.y:5.1-9: plain", "a.y|5|high||plain"},
        {"vet: ./a.go:3:2: undefined: x", "./a.go|3|high||undefined: x"},
        {"Found 3 errors\n    a.c:1: indented source\n\n", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *read = read_as(&diagnostics_gnu, cases[i][0]);
        cr_expect_str_eq(read, cases[i][1]);
    }
}

#define RUN(members) "{'runs': [{" members "}]}"
#define AT(artifact) "'locations': [{'physicalLocation': {'artifactLocation': " artifact "}}]"

Test(diagnostics, sarif_is_read_with_its_defaults_and_references)
{
    const char *const cases[][2] = {
        {RUN("'results': [{'message': {'text': 'a\\nb'}}]"), "|0|medium||a"},
        {RUN("'tool': {'driver': {'rules': [{'id': 'r', 'defaultConfiguration': {'level': 'error'},"
             "'messageStrings': {'m': {'text': 'a'}}}]}},"
             "'results': [{'ruleIndex': 0, 'message': {'id': 'm'}}]"),
         "|0|high|r|a"},
        {RUN("'originalUriBaseIds': {'S': {'uri': 'file:///top/'}},"
             "'results': [{" AT("{'uri': 'a%20b', 'uriBaseId': 'S'}") "}]"),
         "/top/a b|0|medium||(no message)"},
        {RUN("'artifacts': [{'location': {'uri': 'a'}}], 'results': [{" AT("{'index': 0}") "}]"),
         "a|0|medium||(no message)"},
        {RUN("'results': [{'kind': 'pass'}, {'suppressions': [{'kind': 'inSource'}]}]"), ""},
        {RUN("'results': [], 'invocations': [{'executionSuccessful': false}]"),
         "output: says that the tool did not finish"},
        {RUN(""), "output: says that the tool did not finish"},
        {"{}", "output: not SARIF: it has no `runs`"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *json = g_strdelimit(g_strdup(cases[i][0]), "'", '"');
        g_autofree char *read = read_as(&diagnostics_sarif, json);
        cr_expect_str_eq(read, cases[i][1]);
    }
}

Test(invocation, a_known_linter_is_found_behind_launchers_and_nowhere_else)
{
    const char *const cases[][2] = {
        {"ruff check", "ruff"},
        {"A=1 uv run --frozen python3 -m mypy src\n", "mypy"},
        {"npx --no-install eslint --rule 'a: b;'", "eslint"},
        {"./node_modules/.bin/tsc -b", "tsc"},
        {"cargo +nightly clippy -- -D warnings", "clippy"},
        {"shellcheck $(git ls-files | grep sh)", "shellcheck"},
        {"ruff format --check", "ruff-format"},
        {"bundle exec rubocop -a", "rubocop"},
        {"vendor/bin/phpstan analyse src", "phpstan"},
        {"npx @biomejs/biome@2 ci .", "biome"},
        {"cargo +nightly fmt --all -- --check", "rustfmt"},
        {"terraform fmt -check -recursive", "terraform-fmt"},
        {"tofu validate", NULL},
        {"ruff check && mypy", NULL},
        {"echo eslint", NULL},
        {"./mypy-wrapper", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        cr_expect_eq(invocation_linter(cases[i][0]), linter_find(cases[i][1]), "%s", cases[i][0]);
}

Test(invocation, options_and_files_go_where_the_tool_reads_them)
{
    const char *const cases[][2] = {
        {"shellcheck -f tty -x", "shellcheck --format=gcc -x {files}"},
        {"clang-tidy --fix -- -Iinclude", "clang-tidy {files} -- -Iinclude"},
        {"npm exec -- flake8\n", "npm exec -- flake8 --format=default {files}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Linter *linter = invocation_linter(cases[i][0]);
        g_autofree char *with_files = invocation_with_files(linter, cases[i][0]);
        g_autofree char *whole = invocation_with_options(linter, with_files, linter->options);
        cr_expect_str_eq(whole, cases[i][1]);
    }
}

Test(ini, values_continue_and_what_python_would_read_otherwise_is_refused)
{
    const Blob good = blob_of_string("a.ini", "; Why\r\n[a]\r\nKey: 1\r\n\r\n  2\r\nb = x=y\r\n");
    g_autoptr(json_t) read = ini_parse(&good);
    cr_expect_str_eq(json_get_text(json_object_get(read, "a"), "key"), "1\n2");
    cr_expect_str_eq(json_get_text(json_object_get(read, "a"), "b"), "x=y");
    FOR_EACH_STRING(text, STRINGS("a = 1", "[a]\nb", "[a]\n[a]", "[a]\nb=1\nB=2", "#\r[a]\rb=1")) {
        const Blob bad = blob_of_string("a.ini", text);
        cr_expect_null(ini_parse(&bad), "%s", text);
    }
}

Test(attributes, patterns_cover_what_git_would_and_the_last_word_wins)
{
    const Blob file = blob_of_string(".gitattributes", "*.js\tlinguist-generated=true\n"
                                                       "own.js linguist-generated=false\n"
                                                       "# *.c linguist-vendored\n"
                                                       "/flat/* linguist-vendored\n"
                                                       "deep/** text linguist-vendored\n"
                                                       "folder linguist-vendored\n"
                                                       "\"a b\" gitlab-generated\n");
    g_autoptr(AttributeLines) lines = attributes_parse(&file);
    FOR_EACH_STRING(path, STRINGS("x/a.js", "flat/a", "deep/a/b", "a b"))
        cr_expect_neq(attributes_apply(lines, path, 0), 0, "%s", path);
    FOR_EACH_STRING(path, STRINGS("own.js", "a.c", "a.js/b.py", "flat/a/b", "x/deep/a", "folder/a"))
        cr_expect_eq(attributes_apply(lines, path, 0), 0, "%s", path);
}
