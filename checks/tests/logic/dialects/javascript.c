/* JavaScript, TypeScript and TSX. */
#include "checks/tests/logic/dialect.h"
#include "gate/base/embed.h"

EMBED(javascript_stub, "checks/tests/logic/runtimes/stub.js");

/* Functions at the end of a file can be called from its start. */
static void add_runtime(const Syntax *syntax, const char *out_folder, Insertions *insertions)
{
    const Blob *text = syntax->text;
    const char *line_end =
        text->size > 0 && text->bytes[0] == '#' ? memchr(text->bytes, '\n', text->size) : NULL;
    if (!text_equal(syntax->language->name, "JavaScript"))
        insertions_add_runtime(insertions, line_end != NULL ? line_end + 1 - text->bytes : 0,
                               text->size, "// @ts-nocheck\n");
    g_autofree char *stub = dialect_fill_runtime(javascript_stub, out_folder);
    g_autofree char *lines = g_strconcat("\n", stub, NULL);
    insertions_add_runtime(insertions, text->size, text->size, lines);
}

const ProbeDialect dialect_javascript = {
    .languages = STRINGS("JavaScript", "TypeScript", "TSX"),
    .lists = STRINGS("switch_default", "labeled_statement"),
    .not_statements = STRINGS("empty_statement"),
    .bodies = (const BareBody[]){{"if_statement", "consequence"},
                                 {"else_clause"},
                                 {"for_statement", "body"},
                                 {"for_in_statement", "body"},
                                 {"while_statement", "body"},
                                 {"do_statement", "body"},
                                 {NULL}},
    .types = STRINGS("type_annotation", "type_arguments", "type_parameters",
                     "interface_declaration", "type_alias_declaration", "type_predicate_annotation",
                     "asserts_annotation", "accessibility_modifier", "function_signature",
                     "method_signature", "abstract_method_signature", "ambient_declaration"),
    .idle = "^((async )?function|class|try|debugger)\\b|^(let|var) [^=]*$|"
            "^throw (e|err|error);?$|^const \\w+: never\\b",
    .probe = "$gate(@id);",
    .probe_body = "{$gate(@id);@old}",
    .probe_expression = "($gate(@id),@old)",
    .choose = "($gate(@id)?(@new):(@old))",
    .negate = "(!(@old)===$gate(@id))",
    .falsify = "((@old)&&!$gate(@id))",
    .drop = "if(!$gate(@id)){@old}",
    .alter_assigned = " $gateAlter(@id,(@old))",
    .alter_returned = " $gateAlter(@id,(@old),true)",
    .negation = "!@old",
    .untrue = "false",
    .other_values = (const OtherValue[]){{"truth", "!@old"},
                                         {"number", "@old + 1"},
                                         {"text", "@old + 'x'"},
                                         {"list", "@old.slice(0, -1)"},
                                         {"map", "{}"},
                                         {"object", "undefined"},
                                         {NULL}},
    .labels_bind_loops = true,
    .add_runtime = add_runtime,
};
