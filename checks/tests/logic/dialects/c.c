#include "checks/tests/logic/dialect.h"
#include "gate/base/embed.h"

EMBED(c_runtime, "checks/tests/logic/runtimes/probe.inc");

static void add_runtime(const Syntax *syntax, const char *out_folder, Insertions *insertions)
{
    g_autofree char *runtime = dialect_fill_runtime(c_runtime, out_folder);
    insertions_add_runtime(insertions, 0, syntax->text->size, runtime);
}

#define CONDITIONALS "preproc_if", "preproc_ifdef", "preproc_else", "preproc_elif"

const ProbeDialect dialect_c = {
    .languages = STRINGS("C"),
    .lists = STRINGS("labeled_statement", CONDITIONALS),
    .not_statements = STRINGS("preproc_call", "preproc_def", "preproc_function_def",
                              "preproc_include", "function_definition"),
    .bodies = (const BareBody[]){{"if_statement", "consequence"},
                                 {"else_clause"},
                                 {"for_statement", "body"},
                                 {"while_statement", "body"},
                                 {"do_statement", "body"},
                                 {NULL}},
    .types = STRINGS("type_definition"),
    .constants = STRINGS("array_declarator", "enum_specifier", "struct_specifier",
                         "union_specifier", "sizeof_expression", "initializer_list"),
    .idle = "^(static\\b|;|\\(void\\) *\\w+;|__attribute__|\\[\\[|(?i:\\w*fall_?through)|"
            "(?!return|goto|if|else|do|for|while|switch)\\w+[ *]+\\w[^=(]*;$)",
    .probe = "gate_probe(@id);",
    .probe_body = "{gate_probe(@id);@old}",
    .choose = "(gate_probe(@id)?(@new):(@old))",
    .negate = "((!(@old))==gate_probe(@id))",
    .falsify = "((@old)&&!gate_probe(@id))",
    .drop = "if(!gate_probe(@id)){@old}",
    .negation = "!@old",
    .untrue = "0",
    .other_values =
        (const OtherValue[]){
            {"(?i)bool(ean)?\\)?$", "!@old"},
            {"\\b(int|long|short|unsigned|double|float|s?size_t|u?int\\d+_t)\\)?$", "@old + 1"},
            {NULL}},
    .result_field = "type",
    .add_runtime = add_runtime,
};
