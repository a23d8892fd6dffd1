#include "checks/tests/logic/dialect.h"
#include "gate/base/embed.h"
#include "gate/base/regex.h"

EMBED(go_runtime, "checks/tests/logic/runtimes/probe.go");

/* It needs imports of its own, so it is a file of its own. */
static void add_runtime(const Syntax *syntax, const char *out_folder, Insertions *insertions)
{
    g_autofree char *package =
        node_text(node_first_child(node_first_child(syntax_root(syntax))), syntax->text);
    g_autofree char *runtime = dialect_fill_runtime(go_runtime, out_folder);
    /* A file that is left out of the build, such as a generator, may be of another package. */
    if (!pattern_finds_in_blob("(?m)^//(go:build| \\+build) .*\\bignore\\b", syntax->text)) {
        insertions->companion_name = g_strdup("gate_probe.go");
        insertions->companion = g_strdup_printf("package %s\n%s", package, strchr(runtime, '\n'));
    }
}

const ProbeDialect dialect_go = {
    .languages = STRINGS("Go"),
    .lists = STRINGS("labeled_statement"),
    .not_statements = STRINGS("empty_statement"),
    .bodies = (const BareBody[]){{"if_statement", "alternative"}, {NULL}},
    .types = STRINGS("type_declaration"),
    .constants = STRINGS("const_declaration", "array_type"),
    /* Passing an error on is how Go does what an exception does unasked. */
    .idle = "^var [^=]*$|^return\\b.*[ (]err\\)?$|^fallthrough$",
    .probe = "gateProbe(@id);",
    .probe_body = "{gateProbe(@id);@old}",
    .choose = "(gateProbe(@id)&&(@new)||!gateProbe(@id)&&(@old))",
    .negate = "((@old)!=gateProbe(@id))",
    .falsify = "((@old)&&!gateProbe(@id))",
    .drop = "if !gateProbe(@id) {@old}",
    .choose_statement = "if gateProbe(@id) {@new} else {@old}",
    .redeclare = "@old;if gateProbe(@id) {@new}",
    .negation = "!@old",
    .untrue = "false",
    .other_values = (const OtherValue[]){{"^(\\((\\w+ )?)?bool\\b", "!@old"},
                                         {"^(\\((\\w+ )?)?(u?int|float)\\d*\\b", "@old + 1"},
                                         {"^(\\((\\w+ )?)?string\\b", "@old + \"x\""},
                                         {"^(\\((\\w+ )?)?(\\[]|map\\[)", "nil"},
                                         {NULL}},
    .labels_bind_loops = true,
    .result_field = "result",
    .add_runtime = add_runtime,
};
