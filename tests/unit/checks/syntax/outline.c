#include "checks/syntax/outline.h"
#include "checks/syntax/parser.h"

#include <criterion/criterion.h>

static Outline *read_text(const char *path, const char *text)
{
    const Blob file = blob_of_string(path, text);
    return outline_read(language_of_path(path), &file);
}

static void append_if(GString *out, const char *before, const char *text)
{
    if (text != NULL)
        g_string_append_printf(out, "%s%s", before, text);
}

static void write_name(GString *out, const void *data)
{
    g_string_append(out, ((const Item *)data)->qualified);
}

static void write_function(GString *out, const void *data)
{
    const Item *function = data;
    const char *separator = "";
    g_string_append_printf(out, "%s(", function->qualified);
    FOR_EACH(const Parameter, parameter, function->parameters) {
        append_if(out, separator, parameter->name);
        append_if(out, ": ", parameter->type);
        append_if(out, " = ", parameter->default_value);
        separator = ", ";
    }
    g_string_append_c(out, ')');
}

static void write_test(GString *out, const void *data)
{
    FOR_EACH(const char, attribute, ((const Item *)data)->attributes)
        g_string_append_printf(out, "%s ", attribute);
    write_name(out, data);
}

static void write_import(GString *out, const void *data)
{
    const Import *import = data;
    g_string_append(out, import->module);
    append_if(out, " ", import->name);
    append_if(out, " as ", import->local);
}

static void expect_list(const GPtrArray *list, void (*write)(GString *, const void *),
                        const char *wanted)
{
    g_autoptr(GString) out = g_string_new(NULL);
    FOR_EACH(const void, element, list) {
        g_string_append(out, out->len > 0 ? "; " : "");
        write(out, element);
    }
    cr_expect_str_eq(out->str, wanted, "got %s\nnot %s", out->str, wanted);
}

static void expect_range(Range range, const char *text, const char *wanted)
{
    g_autofree char *found = range_text(range, text);
    cr_expect_str_eq(found, wanted, "got %s", found);
}

static const struct {
    const char *path, *text, *functions, *tests, *imports, *exports;
} samples[] = {
    {"a.py",
     "import os.path as p\n"
     "from ..b import (c as d, e)\n"
     "from f import *\n"
     "RATE = 1\n"
     "class Store:\n"
     "    def refund(self, a: int, b=1, *c, d: str = \"x\", **e):\n"
     "        local = 1\n"
     "    def _hide(self, /, *, a): pass\n"
     "@pytest.mark.slow\n"
     "async def test_a(): pass\n"
     "@pytest.fixture\n"
     "def test_data(): pass\n"
     "_s = \"\"\"\n"
     "def test_b(): pass\n"
     "\"\"\"\n",
     "Store.refund(self, a: int, b = 1, *c, d: str = \"x\", **e); Store._hide(self, /, *, a); "
     "test_a(); test_data()",
     "@pytest.mark.slow test_a", "os.path as p; ..b c as d; ..b e as e; f *",
     "RATE; Store; Store.refund; test_a; test_data"},
    {"all.py",
     "__all__ = [\"_a\", \"b\"]\n"
     "from x import b\n"
     "def _a(): pass\n"
     "def c(): pass\n",
     "_a(); c()", "", "x b as b", "b; _a"},
    {"a.js",
     "const fs = require(\"fs\");\n"
     "class Store { refund(a = 1, {b}, ...c) {} #hide() {} }\n"
     "Store.prototype.pay = function (a) {};\n"
     "exports.one = x => x;\n"
     "module.exports = {Store, two() {}};\n"
     "describe(\"s\", () => {\n"
     "  it.skip('a \"b\"', () => { test(\"inner\", f); });\n"
     "  test.each([1])(`c %s`, (n) => {});\n"
     "  // it(\"d\", () => {});\n"
     "  /x/.test(\"e\");\n"
     "});\n",
     "Store.refund(a = 1, {b}, ...c); Store.#hide(); Store.prototype.pay(a); one(x); two()",
     "a \"b\"; c %s", "fs", "Store; Store.refund; one; two"},
    {"a.ts",
     "import a, {b as c} from \"m\";\n"
     "import * as d from \"n\";\n"
     "import \"o\";\n"
     "export {e as f} from \"p\";\n"
     "export * from \"q\";\n"
     "export const g = async (a: number = 1, b?: T) => {}, h = 2;\n"
     "export class S { @log() m(...r: T[]) {} private n() {} p = () => 1 }\n"
     "export interface I { x: 1 }\n"
     "function* k() {}\n"
     "test(\"t\", () => {});\n",
     "g(a: number = 1, b: T); S.m(...r: T[]); S.n(); S.p(); k()", "t",
     "m default as a; m b as c; n as d; o; p; q", "f; *; g; h; S; S.m; S.p; I; I.x"},
    {"a.tsx",
     "import R from \"r\";\n"
     "export default function App({a}: P) { return <b/>; }\n"
     "it(\"t\", () => <App/>);\n",
     "App({a}: P)", "t", "r default as R", "App"},
    {"a.go",
     "package a\n"
     "import (\n"
     "\t\"math/rand/v2\"\n"
     "\ty \"x/z\"\n"
     "\t. \"w\"\n"
     ")\n"
     "const A, b, C = 1, 2, 3\n"
     "type Store struct{ N, M int; m int }\n"
     "func (s *Store[T]) Refund(a, b int, c ...string) (x int) { V := 1 }\n"
     "func g(int) {}\n"
     "func TestA(t *testing.T) {}\n"
     "func TestMain(m *testing.M) {}\n",
     "Store.Refund(a: int, b: int, ...c: string); g(: int); TestA(t: *testing.T); TestMain(m: "
     "*testing.M)",
     "TestA", "math/rand/v2 as rand; x/z as y; w *",
     "A; C; Store; Store.N; Store.M; Store.Refund; TestA; TestMain"},
    {"A.java",
     "import static a.B.c;\n"
     "import d.*;\n"
     "public class Store {\n"
     "  public static int X = 1, Y = 2;\n"
     "  public Store() {}\n"
     "  protected void refund(final int a, String... b) {}\n"
     "  @Test @Tag(\"x\") void pays() {}\n"
     "  public interface I { void f(); }\n"
     "}\n",
     "Store.Store(); Store.refund(a: int, ...b: String); Store.pays(); Store.I.f()",
     "@Test @Tag(\"x\") Store.pays", "a.B c as c; d *",
     "Store; Store.X; Store.Y; Store.Store; Store.refund; Store.I; Store.I.f"},
    {"a.c",
     "#include <a/b.h>\n"
     "#include \"c.h\"\n"
     "static char *f(const char *a, int b[], ...) { int z; }\n"
     "int g(void) {}\n"
     "int x = 1, y;\n"
     "static int w;\n",
     "f(a: const char *, b: int [], ...); g()", "", "a/b.h *; c.h *", "g; x; y"},
    {"a.sh",
     "source \"./a.sh\"\n"
     "f() { :; }\n"
     "export A=1\n"
     "B=2\n",
     "f()", "", "./a.sh *", "f; A"},
    {"a.rs",
     "use a::{b, c::d as e, f::*, self};\n"
     "pub use g::H;\n"
     "pub struct Store { pub n: u8, m: u8 }\n"
     "impl<T> Store<T> { pub fn refund(&mut self, mut a: u8, (b, c): T) {} fn hide() {} }\n"
     "pub(crate) fn inner() {}\n"
     "pub trait P { fn pay(); }\n"
     "mod tests {\n"
     "    #[tokio::test]\n"
     "    #[ignore]\n"
     "    async fn a() {}\n"
     "    proptest! { #[test] fn b() {} }\n"
     "}\n",
     "Store.refund(self, a: u8, (b, c): T); Store.hide(); inner(); tests.a(); tests.b()",
     "#[tokio::test] #[ignore] tests.a; #[test] tests.b",
     "a b as b; a::c d as e; a::f *; a as a; g H as H",
     "H; Store; Store.n; Store.refund; P; P.pay"},
    {"a.rb",
     "require_relative \"a/b\"\n"
     "class Store\n"
     "  RATE = 1\n"
     "  def self.refund(a, b = 1, *c, d:, e: 2) end\n"
     "  def test_a; end\n"
     "  def gone; end\n"
     "  private :gone\n"
     "  private def hide; end\n"
     "  private\n"
     "  def also; end\n"
     "end\n"
     "describe Store do\n"
     "  it(\"pays\") { x }\n"
     "end\n",
     "Store.refund(a, b = 1, *c, d, e = 2); Store.test_a(); Store.gone(); Store.hide(); "
     "Store.also()",
     "Store.test_a; pays", "a/b", "Store; Store.RATE; Store.refund; Store.test_a"},
    {"a.php",
     "<?php\n"
     "use C\\D as E;\n"
     "use G\\{H, I};\n"
     "require_once __DIR__ . '/a.php';\n"
     "class Store {\n"
     "  const X = 1;\n"
     "  private $p;\n"
     "  private function refund(int $a = 1, ...$b) {}\n"
     "  public function testA() {}\n"
     "  #[Test] public function b() {}\n"
     "  /** @test */\n"
     "  function c() {}\n"
     "}\n"
     "it('d', function () {});\n",
     "Store.refund($a: int = 1, ...$b); Store.testA(); Store.b(); Store.c()",
     "Store.testA; Test Store.b; Store.c; d", "C D as E; G H as H; G I as I; /a.php",
     "Store; Store.X; Store.testA; Store.b; Store.c"},
    {"a.cs",
     "using A.B;\n"
     "using E = F.G;\n"
     "namespace N;\n"
     "public class Store {\n"
     "  public const int K = 1;\n"
     "  public int P { get; set; }\n"
     "  public void Refund(int a = 1, params string[] b) {}\n"
     "  [Theory, InlineData(1)] async Task Pays(int n) {}\n"
     "}\n",
     "Store.P.get(); Store.P.set(); Store.Refund(a: int = 1, ...b: string[]); Store.Pays(n: int)",
     "Theory InlineData(1) Store.Pays", "A.B *; F.G as E", "Store; Store.K; Store.P; Store.Refund"},
    {"a.kt",
     "import a.b.C as D\n"
     "import e.*\n"
     "class Store {\n"
     "  val n = 1\n"
     "  fun refund(a: Int = 1, vararg b: String?) {\n"
     "    val x = 1\n"
     "  }\n"
     "  @Test\n"
     "  internal fun `it pays`() {}\n"
     "}\n",
     "Store.refund(a: Int = 1, ...b: String?); Store.it pays()", "@Test Store.it pays",
     "a.b C as D; e *", "Store; Store.n; Store.refund"},
};

Test(outline, each_language_gives_its_functions_tests_imports_and_exports)
{
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autoptr(Outline) outline = read_text(samples[i].path, samples[i].text);
        cr_expect_not(outline->is_partial, "%s", samples[i].path);
        expect_list(outline->functions, write_function, samples[i].functions);
        expect_list(outline->tests, write_test, samples[i].tests);
        expect_list(outline->imports, write_import, samples[i].imports);
        expect_list(outline->exports, write_name, samples[i].exports);
    }
}

Test(outline, a_function_has_its_lines_and_ranges)
{
    const char *const cases[][4] = {
        {"a.py", "\n@a\ndef f():\n    g()\n", "@a\ndef f():\n    g()", "g()"},
        {"a.rs", "m! {\n#[a]\nfn f() {\n}\n}", "#[a]\nfn f() {\n}", "{\n}"},
        {"a.ts", "class A {\n@a\nf() {\n}}", "@a\nf() {\n}", "{\n}"},
        {"a.kt", "class A {\n@A\nfun f() {\n}\n}\n", "@A\nfun f() {\n}", "{\n}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Outline) outline = read_text(cases[i][0], cases[i][1]);
        const Item *function = list_at(outline->functions, 0);
        cr_assert_not_null(function, "%s", cases[i][0]);
        cr_expect(function->first_line == 2 && function->line == 3 && function->last_line == 4,
                  "%s", cases[i][0]);
        expect_range(function->whole, cases[i][1], cases[i][2]);
        expect_range(function->body, cases[i][1], cases[i][3]);
    }
}

Test(outline, examples_belong_to_their_items)
{
    const char *const cases[][3] = {
        {"a.py", "def f():\n '''Prose.\n >>> 1\n '''\n '''\n >>> 2\n '''\n", ">>> 1\n '''"},
        {"a.py", "def f():\n ('''\n >>> 1\n ''' '')\n", ">>> 1\n ''' ''"},
        {"a.py", "__test__ = {'f': '''\n>>> 1\n'''}\n", ">>> 1\n'''"},
        {"a.rs", "/// * A\n///   ```\n///   1\n///   ```\nfn f() {}\n", "```\n///   1\n///   ```"},
        {"a.rs", "/// Prose.\nfn g() {}\n/// A\n/// ```\n/// 1\n/// ```\n#[a]\nfn f() {}\n",
         "```\n/// 1\n/// ```"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Outline) outline = read_text(cases[i][0], cases[i][1]);
        cr_assert_eq(outline->examples->len, 1);
        const Item *example = outline->examples->pdata[0];
        cr_expect_str_eq(example->name, "f");
        expect_range(example->body, cases[i][1], cases[i][2]);
    }
}

Test(outline, rust_has_modules_and_test_only_items)
{
    g_autoptr(Outline) outline =
        read_text("a.rs", "#![cfg(a)]\n#[cfg(not(test))]\nmod b { #[cfg(test)] fn c() {} "
                          "}\n#[cfg(test)]\nmod d { #[test] fn e() {} }\n");
    expect_list(outline->test_only, write_test, "#[cfg(test)] b.c; #[cfg(test)] d");
    expect_list(outline->modules, write_test, "#![cfg(a)] ; #[cfg(not(test))] b; #[cfg(test)] d");
}

Test(outline, tests_are_found_behind_what_cannot_be_parsed)
{
    const char *const cases[][3] = {
        {"a.py", "x = (((\n", "def test_a():\n    f()\n"},
        {"a.js", "x = {[(\n", "it('test_a', () => {});\n"},
        {"a.rs", "fn f( {[(\n", "#[test] fn test_a() {}\n"},
        {"a.kt", "class A { fun ((( \n", "@Test fun test_a() {}\n"},
        {"a.php", "<?php class {[(\n", "public function test_a() {}\n"},
    };
    g_autofree char *padding = g_strnfill(5 * MIB, ' ');
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(cases); i++) {
        const char *const *row = cases[i / 2];
        g_autofree char *text =
            g_strconcat(i % 2 ? padding : "", i % 2 ? "\n" : row[1], row[2], NULL);
        g_autoptr(Outline) outline = read_text(row[0], text);
        const Item *test = list_at(outline->tests, 0);
        cr_expect(outline->is_partial && !outline->misses_tests, "case %zu", i);
        cr_expect(test != NULL && text_equal(test->name, "test_a") && test->line == 2, "case %zu",
                  i);
    }
}

Test(outline, a_test_that_cannot_be_read_is_admitted)
{
    g_autofree char *padding = g_strnfill(5 * MIB, ' ');
    g_autofree char *text = g_strconcat("#[cfg(test)]\nmod t {\n", padding, "}\n", NULL);
    g_autoptr(Outline) outline = read_text("a.rs", text);
    cr_expect(outline->misses_tests);
}

/* The grammar looks over all the comments that follow each one, which would take hours. */
Test(outline, a_parse_ends_at_its_deadline_in_the_middle_of_a_step)
{
    g_autoptr(GString) text = g_string_new("def f():\n    pass\n");
    g_autofree char *comment = g_strnfill(KIB, '#');
    while (text->len < 64 * MIB)
        g_string_append_printf(text, "%s\n", comment);
    const Blob file = {"a.py", text->str, text->len};
    g_autoptr(GError) error = NULL;
    Deadline soon = parser_deadline() - PARSE_SECONDS_LIMIT * 1000 + 50;
    g_autoptr(Syntax) syntax = syntax_parse(language_of_path(file.path), &file, soon, &error);
    cr_expect(syntax == NULL && error_is(error, GATE_ERROR_LIMIT));
}

Test(outline, deep_nesting_overflows_no_stack)
{
    const char *const cases[][3] = {
        {"a.js", "function f() {", "}"},
        {"a.rs", "mod a {", "}"},
        {"a.rs", "m! {", "}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (size_t step = 0; step < 20000; step++)
            g_string_append(text, cases[i][1 + step / 10000]);
        g_autoptr(Outline) outline = read_text(cases[i][0], text->str);
        cr_expect(outline->is_partial, "case %zu", i);
    }
}

Test(outline, a_grammar_reads_the_imports_of_a_similar_language)
{
    const char *const cases[][3] = {
        {"a.cpp", "#include \"b.hpp\"\nnamespace c { template <class T> class D {}; }\n",
         "b.hpp *"},
        {"a.pyx", "import b\ncdef int c\n", "b as b"},
        {"a.dart", "import 'b.dart';\n", "b.dart"},
        {"a.scala", "package a\nimport b.C\n", "b C as C"},
        {"a.swift", "import B\n", "B as B"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Blob file = blob_of_string(cases[i][0], cases[i][1]);
        g_autoptr(Outline) outline = outline_read(language_for_imports(file.path), &file);
        cr_expect_null(language_of_path(file.path));
        expect_list(outline->imports, write_import, cases[i][2]);
    }
}
