#include <criterion/criterion.h>

#include "checks/syntax/bindings/names.h"
#include "checks/syntax/bindings/values.h"
#include "checks/syntax/bindings/variables.h"

/* The code passes one expression to `probe`. In `value`, a `#` stands for a hole. */
typedef struct {
    const char *code, *name, *value;
} Probe;

typedef struct {
    const Syntax *syntax;
    TSNode argument;
} Search;

static bool find_argument(Trail trail, void *data)
{
    Search *search = data;
    TSNode node = trail_up(trail, 0);
    if (syntax_is_call(search->syntax, node) &&
        syntax_spells(search->syntax, syntax_method(search->syntax, node), STRINGS("probe"))) {
        g_autoptr(Nodes) arguments = syntax_arguments(search->syntax, node);
        search->argument = nodes_at(arguments, 0);
    }
    return true;
}

static void expect_probes(const char *path, const char *frame, const Probe *probes, size_t count)
{
    for (const Probe *probe = probes; probe < probes + count; probe++) {
        g_autoptr(GString) text = g_string_new(frame);
        g_string_replace(text, "@@", probe->code, 1);
        const Blob file = blob_of_string(path, text->str);
        g_autoptr(Syntax) syntax =
            syntax_parse(language_of_path(path), &file, parser_deadline(), NULL);
        Search search = {syntax};
        cr_assert(variables_read(syntax, NULL));
        cr_assert(syntax_walk(syntax, find_argument, &search, NULL));
        g_autofree char *name = name_of(syntax, search.argument);
        g_auto(Value) value = value_of(syntax, search.argument);
        g_strdelimit(value.text->str, HOLE, '#');
        cr_expect_str_eq(name, probe->name ?: name, "%s: %s", probe->code, name);
        cr_expect_str_eq(value.text->str, probe->value, "%s: %s", probe->code, value.text->str);
    }
}

Test(bindings, ruby_names_and_values_are_followed)
{
    const Probe probes[] = {
        {"probe(params[:id])", "params.id", "#"},
        {"h = ::Net::HTTP.new(a); probe(h.get(1).body)", "Net.HTTP.new.get.body", "#"},
        {"probe(`ls`)", "`()", "#"},
        {"q = 'a '; q += \"b #{a}\"; q << 'c'; probe(q)", NULL, "a b #c"},
        {"q = 'a'; q = a if b; probe(q)", NULL, "a\n#"},
        {"probe(<<~SQL.squish, 1)\nb #{a} c\nSQL", NULL, "\nb # c\n"},
        {"probe(format('a %s', a))", NULL, "a %s #"},
        {"probe('a %d' % [a] + a.to_i.to_s)", NULL, "a %d0"},
    };
    expect_probes("a.rb", "def f(a)\n@@\nend\n", probes, G_N_ELEMENTS(probes));
}

Test(bindings, php_names_and_values_are_followed)
{
    const Probe probes[] = {
        {"probe($_GET['id']);", "$_GET.id", "#"},
        {"probe(DB::table('a')?->b);", "Support.DB.table().b", "#"},
        {"$p = new \\A\\B(1); probe($p->c());", "A.B().c()", "#"},
        {"$q = 'a '; $q .= \"b {$a->c} $n\" . (int) $a; probe($q);", NULL, "a b # 0int"},
        {"$all = ['a']; $all[] = $a; probe(implode(',', $all));", NULL, ", a#"},
        {"probe(<<<SQL\nb $a\nSQL);", NULL, "b #"},
        {"probe(sprintf('a %s', $a ?: 'b'));", NULL, "a %s #\nb"},
        {"foreach (['a', 'b'] as $v) { probe(k: $v); }", NULL, "a b"},
    };
    expect_probes("a.php", "<?php\nuse Support\\DB;\nfunction f($a, int $n) {\n@@\n}\n", probes,
                  G_N_ELEMENTS(probes));
}

Test(bindings, c_sharp_names_and_values_are_followed)
{
    const Probe probes[] = {
        {"probe(Request.Query[\"id\"]);", "Request.Query.id", "#"},
        {"var c = new Net.Client<int>(); probe(await c?.Get<A>(1));", "Net.Client().Get()", "#"},
        {"Random r = new(); probe(r.Next());", "Random().Next()", "#"},
        {"var q = @\"a \"; q += $\"b {a:x} {n}\"; probe(q);", NULL, "a b # 0"},
        {"var q = new StringBuilder(\"a \"); q.Append(a); probe(q.ToString());", NULL, "a #"},
        {"probe(string.Format(\"a {0}\", a));", NULL, "a {0} #"},
    };
    expect_probes("a.cs", "class A { void F(string a, int n) {\n@@\n} }\n", probes,
                  G_N_ELEMENTS(probes));
}

Test(bindings, rust_names_and_values_are_followed)
{
    const Probe probes[] = {
        {"probe(Command::new(a).output().await?);", "std.process.Command.new().output()", "#"},
        {"probe(sqlx::query::<A>(a));", "sqlx.query()", "#"},
        {"probe(&format!(\"a {} {}\", a.b(c), Self::TO));", NULL, "a {} {} # 0"},
        {"probe(format!(\"{a} {n}\").as_str());", NULL, "{a} {n} # 0"},
        {"let mut q = String::from(START); q.push_str(id); probe(q);", NULL, "a #"},
    };
    expect_probes("a.rs",
                  "use std::process::Command;\nconst START: &str = \"a \";\n"
                  "fn f(a: &str, n: u32, Path(id): Path<String>) {\n@@\n}\n",
                  probes, G_N_ELEMENTS(probes));
}
