#include <criterion/criterion.h>

#include "checks/project/path_kind.h"
#include "checks/syntax/cache.h"
#include "checks/tests/edits/declarations.h"
#include "checks/tests/overlay/splice.h"
#include "checks/tests/runners/invocation.h"
#include "checks/tests/runners/script.h"

Test(test_sources, a_runner_is_found_behind_what_wraps_it)
{
    const char *const cases[][3] = {
        {"pytest -x 'a b' > log", "pytest", " > log"},
        {"A='1 2' uv run --with x python3 -m pytest", "pytest", ""},
        {"pip install pytest && .venv/bin/pytest 2>&1 | tee log", "pytest", " 2>&1 | tee log"},
        {"python3 -W error -m unittest discover", "unittest", ""},
        {"tsc && c8 --reporter lcov mocha -R dot && echo done", "mocha", " && echo done"},
        {"node --experimental-vm-modules node_modules/.bin/jest", "jest", ""},
        {"node --import tsx --test \\\n  test/*.ts", "node", ""},
        {"go vet ./...\ngo test -race $(go list ./...)\n", "go", "\n"},
        {"cargo +nightly test", "cargo", ""},
        {"cmake --build b; ctest --test-dir b", "ctest", ""},
        {"echo pytest", "exit", ""},
        {"jest && mocha", "exit", ""},
        {"./pytest-wrapper 'unclosed", "exit", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Invocation) found = invocation_parse(cases[i][0]);
        cr_expect_str_eq(found->runner->name, cases[i][1], "%s", cases[i][0]);
        cr_expect_str_eq(found->after, cases[i][2], "%s", cases[i][0]);
    }
}

Test(test_sources, a_hostile_name_stays_one_word_of_a_script)
{
    g_autoptr(Selection) selection = selection_new_empty();
    selection_add(selection, "-x'; $(touch y) {report}", NULL);
    g_autoptr(Invocation) invocation = invocation_parse("run {tests}");
    g_autoptr(GString) script = g_string_new(NULL);
    invocation->runner->write_script(script, invocation, selection);
    g_auto(GStrv) words = NULL;
    cr_assert(g_shell_parse_argv(script->str, NULL, &words, NULL));
    cr_expect(g_strv_equal((Strings)words, STRINGS("run", "./-x'; $(touch y) {report}")));
}

Test(test_sources, only_the_lines_about_testing_change_sides)
{
    const char *const cases[][4] = {
        {"Makefile", "OBJ = a b\ntest:\n\trun one\n", "OBJ = a\ntest:\n\trun all\n",
         "OBJ = a b\ntest:\n\trun all\n"},
        {"pyproject.toml", "[project]\nv = 2\n[tool.pytest.ini_options]\nk = 1\n",
         "[project]\nv = 1\n", "[project]\nv = 2\n"},
        {"CMakeLists.txt", "add_library(l a b)\n",
         "add_library(l a)\nadd_test(NAME t\n  COMMAND t)\n",
         "add_library(l a b)\nadd_test(NAME t\n  COMMAND t)\n"},
        {"lib.rs", "fn new() {}\n#[cfg(test)]\nmod t {\n    b\n}\n",
         "fn old() {}\n#[cfg(test)]\nmod t {\n    a\n}\n",
         "fn new() {}\n#[cfg(test)]\nmod t {\n    a\n}\n"},
        {"a.py", "# \"\"\"\ndef g():\n '''\n >>> 3\n '''\ndef f():\n \"\"\"\n >>> 2\n \"\"\"\n",
         "def f():\n r\"\"\"\n >>> 1\n \"\"\"\n",
         "# \"\"\"\ndef g():\n '''\n >>> 3\n '''\ndef f():\n r\"\"\"\n >>> 1\n \"\"\"\n"},
        {"a.py", "a = \"\"\"\n>>> 2\n\"\"\"\n", "a = \"\"\"\n>>> 1\n\"\"\"\n", NULL},
        {"a.rs", "/// ```no_run\n/// b\n/// ```\n#[inline]\npub(crate) fn f(x: u8) {}\n",
         "/// ```\n/// a\n/// ```\nfn f() {}\n",
         "/// ```\n/// a\n/// ```\n#[inline]\npub(crate) fn f(x: u8) {}\n"},
        {"a.rs", "struct S(\n/// ```\n/// b\n/// ```\nu8);",
         "struct S(\n/// ```\n/// a\n/// ```\nu16);", "struct S(\n/// ```\n/// a\n/// ```\nu8);"},
        {"a.rs", "macro_rules! m { () => { $(\n///  ```\n/// b\n///  ```\nfn f() {})* } }",
         "macro_rules! m { () => { $(\n/// ```\n/// a\n/// ```\nfn f() {})* } }",
         "macro_rules! m { () => { $(\n/// ```\n/// a\n/// ```\nfn f() {})* } }"},
        {"a.rs", "//! New.\n//! ```\n//! a\n//! ```\n", "//! Old.\n//! ```\n//! a\n//! ```\n",
         NULL},
        {"package.json", "{\"v\": 2, \"jest\": {}}", "{\"v\": 1}", "{\n  \"v\": 2\n}\n"},
        {"pyproject.toml", "[project]\nv = 2\n", "[project]\nv = 1\n", NULL},
        {"pyproject.toml", "[tool.'pytest'.ini_options]\nk = 1\n", "[tool]\n", "[tool]\n"},
        {"pyproject.toml", "[tool]\npytest.ini_options.k = 1\n", "[tool]\n", "[tool]\n"},
        {"pyproject.toml", "[a]\nb = 1\n[tool.pytest]\nk = [\n1\n]\n", "[a]\nb = [\n2\n]\n",
         "[a]\nb = [\n2\n]\n"},
        {"package.json", "{\"v\": 2}", "{\"v\": 1}", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *mixed = splice_tests(cases[i][0], cases[i][1], cases[i][2]);
        cr_expect(text_equal(mixed, cases[i][3]), "%s: %s", cases[i][0], mixed);
    }
}

Test(test_sources, a_rust_test_item_is_swapped_whole_and_macros_keep_their_place)
{
    const char *const cases[][3] = {
        {"fn f() {}\n/// Tests.\n#[allow(x)]\n#[cfg(test)]\nmod t {}\n", "", "fn f() {}\n"},
        {"#[cfg(test)]\nfn t() {\n r#\"\"\n}\n\"#; '{'; \"\\\"\n}\";\n} // {\nfn f<'a>() {}\n", "",
         "fn f<'a>() {}\n"},
        {"#[cfg(test)]\nconst A: &str = \"\n\";\nfn f() {}\n", "", "fn f() {}\n"},
        {"#[cfg(all(unix, test))]\nmod t {}\n#[cfg(all(unix, not(test)))]\nfn f() {}\n", "",
         "#[cfg(all(unix, not(test)))]\nfn f() {}\n"},
        {"const A: &str = \"\n#[test]\nfn a() {}\n\";\n", "", NULL},
        {"#[cfg(test)]\n#[macro_use]\nmod m;\nmod b;\n#[test]\nfn t() {}\n",
         "#[cfg(test)]\n#[macro_use]\nmod m;\nmod a;\n",
         "#[cfg(test)]\n#[macro_use]\nmod m;\nmod b;\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *mixed = splice_tests("lib.rs", cases[i][0], cases[i][1]);
        cr_expect(text_equal(mixed, cases[i][2]), "%s: %s", cases[i][0], mixed);
    }
}

Test(test_sources, a_test_that_checks_nothing_is_told_from_its_twin)
{
    const char *const cases[][3] = {
        {"a.py", "def test_a():\r\n    f()\r\n    assert True\r\n",
         "def test_a():\n    assert f()\n"},
        {"a.py", "def test_a():\n    f()  # assert later\n",
         "def go(x): pass\ndef test_a():\n    go(1)\n"},
        {"a.py", "def test_a(\n    x,\n):\n    f(x)\nassert g()\n",
         "def test_a():\n    x = '''\nflush left\n'''\n    assert x\n"},
        {"a.js", "it('should work', () => {\n  f();\n});\n",
         "it('a', () => {\n  expect(f()).toBe(1);\n});\n"},
        {"a_test.go", "func TestA(t *testing.T) {\n\tt.Log(f())\n}\n",
         "func TestA(t *testing.T) {\n\trun(t, f())\n}\n"},
        {"a.rs", "#[test]\nfn a() {\n    f();\n}\n",
         "#[test]\n#[should_panic]\nfn a() {\n    f();\n}\n"},
        {"ATest.java", "  @Test\n  void a() {\n    f();\n  }\n",
         "  @Test\n  void a() {\n    assertTrue(f());\n  }\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        for (size_t twin = 1; twin <= 2; twin++) {
            const char *text = cases[i][twin];
            g_autoptr(Outline) outline = outline_cached(cases[i][0], text);
            cr_assert_eq(outline->tests->len, 1, "%s", text);
            cr_expect_eq(declaration_checks_nothing(outline->tests->pdata[0], outline, text),
                         twin == 1, "%s", text);
        }
    }
}
