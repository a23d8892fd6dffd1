#include "checks/tests/logic/dialect.h"
#include "gate/base/embed.h"

EMBED(python_runtime, "checks/tests/logic/runtimes/probe.py");

static bool must_stay_first(TSNode statement)
{
    return node_is(statement, "future_import_statement") ||
           (node_is(statement, "expression_statement") &&
            g_str_has_suffix(ts_node_type(node_first_child(statement)), "string"));
}

/* The runtime is in the file itself, as tests start Python with search paths of their own. */
static void add_runtime(const Syntax *syntax, const char *out_folder, Insertions *insertions)
{
    g_autoptr(Nodes) statements = node_children(syntax_root(syntax));
    size_t first = 0;
    while (first + 1 < statements->len && must_stay_first(nodes_at(statements, first)))
        first++;
    g_autofree char *runtime = dialect_fill_runtime(python_runtime, out_folder);
    g_autofree char *quoted = g_strescape(runtime, NULL);
    g_autofree char *line = g_strdup_printf(
        "_gate = {'__name__': 'gate'}; exec(\"%s\", _gate); _gate = _gate['probe']\n", quoted);
    insertions_add_runtime(insertions, ts_node_start_byte(nodes_at(statements, first)),
                           syntax->text->size, line);
}

const ProbeDialect dialect_python = {
    .languages = STRINGS("Python"),
    .not_statements = STRINGS("case_clause"),
    .bodies = (const BareBody[]){{"if_statement", "alternative"}, {NULL}},
    .types = STRINGS("type", "type_parameter", "type_alias_statement"),
    .idle =
        "^(pass\\b|\\.\\.\\.$|(import|from|global|nonlocal|def|async def|class|try)\\b|@|raise$|"
        "raise NotImplemented|[\\w.]+ *:[^=]*$|(typing\\.)?assert_never\\()",
    .probe = "_gate(@id); ",
    .probe_expression = "(_gate(@id) or (@old))",
    .choose = "((@new) if _gate(@id) else (@old))",
    .negate = "((not (@old)) == _gate(@id))",
    .falsify = "((@old) and not _gate(@id))",
    .drop = "if not _gate(@id): @old",
    .alter_assigned = " _gate.alter(@id, (@old))",
    .alter_returned = " _gate.alter(@id, (@old), True)",
    .negation = "not @old",
    .untrue = "False",
    .no_statement = "pass",
    .other_values = (const OtherValue[]){{"truth", "not @old"},
                                         {"number", "@old + 1"},
                                         {"text", "@old + \"x\""},
                                         {"bytes", "@old + b\"x\""},
                                         {"list", "@old[:-1]"},
                                         {"map", "{}"},
                                         {"object", "None"},
                                         {NULL}},
    .is_indented = true,
    .add_runtime = add_runtime,
};
