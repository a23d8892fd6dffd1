/* Whether an IV or a nonce is the same in every run. */
#include "checks/risky/conditions/conditions.h"
#include "checks/syntax/bindings/names.h"
#include "checks/syntax/bindings/scopes.h"
#include "gate/base/regex.h"

enum { STEP_LIMIT = 8, GAP_LIMIT = 20000 };

#define CONVERTS "^(?i:(get|as_)?bytes|encode|from(hex|_slice|Base64String)?|hex2bin|into|b)$"
#define NEW_BUFFER                                                                                 \
    "^(make\\(\\[\\]byte\\b|new byte\\[[^]]|Buffer\\.alloc\\(|new Uint8Array\\(\\d|"               \
    "byte(s|array)\\(\\d|\\[\\w+\\]byte\\{\\})"

/* What `[]byte(x)`, `x.getBytes()` or `x[:]` is made from; absent for anything else. */
static TSNode converted(const Syntax *syntax, TSNode node)
{
    if (node_is(node, "type_conversion_expression") || node_is(node, "slice_expression"))
        return node_field(node, "operand");
    if (!syntax_is_call(syntax, node))
        return NO_NODE;
    g_autofree char *method = node_text(syntax_method(syntax, node), syntax->text);
    if (!pattern_finds(CONVERTS, method))
        return NO_NODE;
    TSNode receiver = syntax_receiver(syntax, node);
    g_autoptr(Nodes) arguments = syntax_arguments(syntax, node);
    bool is_static = !strings_contain(STRINGS("getBytes", "encode"), method) && arguments->len > 0;
    return is_static ? nodes_at(arguments, 0) : receiver;
}

static bool holds(TSNode outer, TSNode inner)
{
    return node_exists(outer) && ts_node_start_byte(outer) <= ts_node_start_byte(inner) &&
           ts_node_end_byte(inner) <= ts_node_end_byte(outer);
}

static bool mentions(const Syntax *syntax, TSNode name, size_t start, size_t end)
{
    Blob word = node_source(name, syntax->text);
    const char *text = syntax->text->bytes;
    if (end < start || end - start > GAP_LIMIT)
        return true;
    for (size_t at = start; at + word.size <= end; at++) {
        if (memcmp(text + at, word.bytes, word.size) == 0 && !g_ascii_isalnum(text[at - 1]) &&
            (at + word.size == end || !g_ascii_isalnum(text[at + word.size])))
            return true;
    }
    return false;
}

/* Code that names the buffer may fill it: before its use, or anywhere if functions share it. */
static bool may_be_filled(const Site *site, TSNode name, TSNode buffer)
{
    const Syntax *syntax = site->syntax;
    TSNode function = site_function(site);
    bool is_shared = node_exists(function) && !holds(function, buffer);
    return mentions(syntax, name, ts_node_end_byte(buffer), ts_node_start_byte(name)) ||
           (is_shared && mentions(syntax, name, ts_node_end_byte(name), syntax->text->size));
}

static bool is_new_array(const Site *site, TSNode operand)
{
    const Syntax *syntax = site->syntax;
    TSNode name = syntax_unwrap(syntax, operand);
    bool is_variable = syntax_role(syntax, name) == ROLE_NAME;
    TSNode array = is_variable ? scopes_lookup(syntax, name).items[0].value : operand;
    g_autofree char *source = node_text(array, syntax->text);
    return pattern_finds(NEW_BUFFER, source) && !(is_variable && may_be_filled(site, name, array));
}

bool is_fixed_bytes(const Site *site, TSNode operand, G_GNUC_UNUSED const char *regex)
{
    const Syntax *syntax = site->syntax;
    bool is_touched = false;
    for (unsigned i = 0; i < STEP_LIMIT; i++) {
        TSNode name = syntax_unwrap(syntax, operand);
        TSNode value = name_follow(syntax, name);
        if (!node_exists(value)) /* `new byte[16]` wraps no items */
            return is_new_array(site, operand);
        g_autofree char *source = node_text(value, syntax->text);
        is_touched |= !ts_node_eq(name, value) && may_be_filled(site, name, value);
        if (pattern_finds(NEW_BUFFER, source))
            return !is_touched;
        operand = converted(syntax, value);
        if (node_exists(operand))
            continue;
        Role role = syntax_role(syntax, value);
        bool is_written =
            role == ROLE_STRING || role == ROLE_OPERATION || (role == ROLE_LIST && !is_touched);
        return is_written && !is_dynamic(site, value, NULL);
    }
    return false;
}
