/* What a node is, told from its type and its spelling alone. */
#include "checks/risky/flow/flow.h"
#include "checks/syntax/bindings/names.h"
#include "gate/base/regex.h"

enum { GLANCE_LIMIT = 300 };

static const struct {
    NodeKind kind;
    const char *types;
} node_kinds[] = {
    {KIND_BRANCHES,
     "^(if|unless|elsif|elif|else_if|while|until|(enhanced_)?for(_in|each)?|try|begin|match|case|"
     "((expression|type)_)?switch|conditional)(_(statement|expression|clause|modifier|body|block))?"
     "$"},
    {KIND_NAME, "^(this|self|shorthand_property_identifier)$"},
    {KIND_TUPLE, "^(expression_list|right_assignment_list)$"},
    {KIND_SPREAD, "spread|splat"},
    {KIND_COMPARISON, "^comparison_operator$"},
    {KIND_UNARY, "^unary"},
    {KIND_CAST, "^cast_expression$"},
    {KIND_SYMBOL, "_symbol$"},
    {KIND_NO_VALUE,
     "(statement|declaration|clause|_body|not_operator|instanceof_expression)$|^jsx_(?!expression)|"
     "^(module|program|source_file|compilation_unit|regex)$"},
};

NodeKind flow_kind(const Flow *flow, TSNode node)
{
    if (!node_exists(node) || ts_node_is_error(node))
        return KIND_NO_VALUE;
    guint8 *known = &flow->kinds[ts_node_symbol(node)];
    for (size_t i = 0; *known == KIND_UNKNOWN; i++) {
        if (i == G_N_ELEMENTS(node_kinds))
            *known = KIND_PLAIN;
        else if (pattern_finds(node_kinds[i].types, ts_node_type(node)))
            *known = node_kinds[i].kind;
    }
    return *known;
}

bool flow_is_name(const Flow *flow, TSNode node)
{
    return syntax_role(flow->syntax, node) == ROLE_NAME || flow_kind(flow, node) == KIND_NAME;
}

bool flow_starts_like(const Flow *flow, TSNode node, const GRegex *regex)
{
    Blob source = node_source(node, flow->syntax->text);
    return regex_finds_in(regex, source.bytes, MIN(source.size, GLANCE_LIMIT));
}

Key flow_key(Flow *flow, TSNode key, bool is_spelled, TSNode whole)
{
    const Syntax *syntax = flow->syntax;
    Key found = {NULL, NO_POSITION, node_source(whole, syntax->text), node_first_line(whole)};
    key = syntax_unwrap(syntax, key);
    if (syntax_role(syntax, key) == ROLE_LIST)
        key = syntax_unwrap(syntax, node_first_child(key));
    Role role = syntax_role(syntax, key);
    if (role == ROLE_LITERAL && flow_starts_like(flow, key, REGEX("^\\d\\z"))) {
        found.position = g_ascii_digit_value(node_source(key, syntax->text).bytes[0]);
    } else if (role == ROLE_STRING || flow_kind(flow, key) == KIND_SYMBOL ||
               (is_spelled && node_exists(key))) {
        found.name = arena_take(flow->arena, name_of_key(syntax, key));
    }
    return found;
}
