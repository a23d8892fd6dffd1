#include "checks/tests/logic/dialect.h"
#include "gate/base/embed.h"

EMBED(rust_runtime, "checks/tests/logic/runtimes/probe.rs");

#define PROBE "@path::gate_probe::probe(@id)"

static void add_runtime(const Syntax *syntax, const char *out_folder, Insertions *insertions)
{
    g_autofree char *runtime = dialect_fill_runtime(rust_runtime, out_folder);
    g_autofree char *lines = g_strconcat("\n", runtime, NULL);
    insertions_add_runtime(insertions, syntax->text->size, syntax->text->size, lines);
}

static char *runtime_path(TSNode node)
{
    GString *path = g_string_new("self");
    for (; node_exists(node); node = ts_node_parent(node))
        g_string_append(path, node_is(node, "mod_item") ? "::super" : "");
    return g_string_free(path, false);
}

static bool is_last(TSNode node, TSNode parent)
{
    g_autoptr(Nodes) children = node_children(parent);
    return ts_node_eq(node, nodes_at(children, children->len - 1));
}

/* The last expression of a function, or of a branch of that. */
static TSNode implicit_result(TSNode statement)
{
    Strings branches = STRINGS("if_expression", "else_clause", "match_expression", "match_block",
                               "match_arm", "expression_statement");
    if (strings_contain(branches, ts_node_type(statement)) || node_is(statement, "let_declaration"))
        return NO_NODE;
    TSNode node = statement;
    for (TSNode parent; node_exists(parent = ts_node_parent(node)); node = parent) {
        if (node_is(parent, "function_item"))
            return statement;
        bool is_ended = node_is(ts_node_child(parent, ts_node_child_count(parent) - 1), ";");
        if (node_is(parent, "block") ? !is_last(node, parent)
                                     : is_ended || !strings_contain(branches, ts_node_type(parent)))
            break;
    }
    return NO_NODE;
}

const ProbeDialect dialect_rust = {
    .languages = STRINGS("Rust"),
    .not_statements = STRINGS("attribute_item", "inner_attribute_item", "label", "empty_statement",
                              "function_item", "impl_item", "mod_item", "trait_item"),
    .bodies = (const BareBody[]){{"else_clause"}, {"match_arm", "value"}, {NULL}},
    .types = STRINGS("type_item"),
    .constants = STRINGS("const_item", "static_item", "const_block", "array_type", "enum_item",
                         "struct_item", "macro_definition", "type_arguments", "match_pattern"),
    .idle = "^(use |let [^=]*$|unreachable!|(return )?Err\\((e|err|error)(\\.into\\(\\))?\\);?$|"
            "\\(\\)$)",
    .constant_function = "\\bconst\\b[^(]*\\bfn\\b",
    .probe = PROBE ";",
    .probe_body = "{" PROBE ";@old}",
    .choose = "(if " PROBE " {@new} else {@old})",
    .negate = "((@old)!=" PROBE ")",
    .falsify = "((@old)&&!" PROBE ")",
    .drop = "if !" PROBE " {@old}",
    .before_function = "#[allow(warnings, unused)] ",
    .negation = "!@old",
    .untrue = "false",
    .other_values = (const OtherValue[]){{"^bool$", "!@old"},
                                         {"^[iu](\\d+|size)$", "@old + 1"},
                                         {"^f\\d+$", "@old + 1.0"},
                                         {"^String$", "@old + \"x\""},
                                         {"^&('\\w+ )?str$", "\"x\""},
                                         {"^Option<", "None"},
                                         {"^Vec<", "Vec::new()"},
                                         {NULL}},
    .result_field = "return_type",
    .implicit_result = implicit_result,
    .runtime_path = runtime_path,
    .add_runtime = add_runtime,
};
