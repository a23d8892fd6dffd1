#include "checks/risky/conditions/conditions.h"

#include <sys/stat.h>

#include "checks/risky/conditions/operand.h"
#include "checks/syntax/bindings/names.h"
#include "gate/base/regex.h"

/* How many bytes of the code around a site are read for clues. */
enum { NEIGHBOURHOOD_LIMIT = 1500, FUNCTION_LIMIT = 20000 };

#define UNUSED G_GNUC_UNUSED

bool is_dynamic(const Site *site, TSNode operand, UNUSED const char *regex)
{
    return operand_matches(site, operand, HOLE);
}

bool is_dynamic_list(const Site *site, TSNode operand, UNUSED const char *regex)
{
    TSNode first_item = node_first_child(name_follow(site->syntax, operand));
    bool is_options =
        operand_is_list(site, operand) && syntax_role(site->syntax, first_item) == ROLE_PAIR;
    return !is_options && is_dynamic(site, operand, NULL);
}

bool is_dynamic_text(const Site *site, TSNode operand, UNUSED const char *regex)
{
    return !operand_is_list(site, operand) && is_dynamic(site, operand, NULL);
}

bool is_built(const Site *site, TSNode operand, UNUSED const char *regex)
{
    return is_dynamic(site, operand, NULL) && operand_matches(site, operand, "[^" HOLE "\\s]");
}

bool reads_as(const Site *site, TSNode operand, const char *regex)
{
    g_autofree char *name = name_of(site->syntax, operand);
    return operand_matches(site, operand, regex) || pattern_finds(regex, name);
}

bool reads_otherwise(const Site *site, TSNode operand, const char *regex)
{
    return !reads_as(site, operand, regex);
}

bool is_world_writable(const Site *site, TSNode operand, UNUSED const char *regex)
{
    TSNode mode = name_follow(site->syntax, operand);
    g_autofree char *source = node_text(mode, site->syntax->text);
    if (pattern_finds("S_I(WOTH|RWXO)|ModePerm", source))
        return !pattern_finds("~|&|S_ISVTX|ModeSticky", source);
    g_autoptr(Nodes) converted = syntax_arguments(
        site->syntax, syntax_role(site->syntax, mode) == ROLE_CALL ? mode : NO_NODE);
    g_auto(Value) value =
        value_of(site->syntax, converted->len == 1 ? nodes_at(converted, 0) : mode);
    const char *digits = value.text->str;
    if (!pattern_finds("^(0[oO]\\d{1,5}|\\d{3,5})$", digits))
        return false;
    bool is_octal = digits[0] == '0' || syntax_role(site->syntax, mode) == ROLE_STRING;
    digits += g_ascii_isalpha(digits[1]) ? strlen("0o") : 0;
    guint64 bits = g_ascii_strtoull(digits, NULL, is_octal ? 8 : 10);
    return (bits & S_IWOTH) != 0 && (bits & S_ISVTX) == 0;
}

bool lacks_argument(const Site *site, UNUSED TSNode operand, const char *regex)
{
    const Syntax *syntax = site->syntax;
    g_autoptr(Nodes) arguments = syntax_arguments(syntax, site->node);
    FOR_EACH_TS_NODE(argument, arguments) {
        bool is_keyword = syntax_role(syntax, argument) == ROLE_PAIR;
        g_autofree char *source = node_text(argument, syntax->text);
        if (pattern_finds(regex, source) ||
            reads_as(site, is_keyword ? syntax_second(syntax, argument) : argument, regex))
            return false;
    }
    return true;
}

bool has_argument(const Site *site, UNUSED TSNode operand, const char *regex)
{
    return !lacks_argument(site, NO_NODE, regex);
}

bool is_beside(const Site *site, UNUSED TSNode operand, const char *regex)
{
    Blob source = node_source(site_expression(site), site->syntax->text);
    return pattern_finds_in(regex, source.bytes, MIN(source.size, NEIGHBOURHOOD_LIMIT));
}

bool is_within(const Site *site, UNUSED TSNode operand, const char *regex)
{
    g_autofree char *source = node_text(trail_up(site->trail, 1), site->syntax->text);
    return pattern_finds(regex, source);
}

bool is_not_within(const Site *site, UNUSED TSNode operand, const char *regex)
{
    return !is_within(site, NO_NODE, regex);
}

bool function_has(const Site *site, UNUSED TSNode operand, const char *regex)
{
    Blob source = node_source(site_function(site), site->syntax->text);
    return pattern_finds_in(regex, source.bytes, MIN(source.size, FUNCTION_LIMIT));
}

bool function_lacks(const Site *site, UNUSED TSNode operand, const char *regex)
{
    return !function_has(site, NO_NODE, regex);
}

bool is_not_argument_of(const Site *site, UNUSED TSNode operand, const char *regex)
{
    g_autofree char *name = name_of_callee(site->syntax, site_outer_call(site));
    return !pattern_finds(regex, name);
}

bool is_outside(const Site *site, UNUSED TSNode operand, const char *regex)
{
    return !pattern_finds(regex, site->syntax->text->path);
}

bool result_is_unused(const Site *site, UNUSED TSNode operand, UNUSED const char *regex)
{
    return node_is(trail_up(site->trail, 1), "expression_statement");
}

static bool condition_holds(const Condition *condition, const Site *site)
{
    if (condition->holds == NULL)
        return true;
    if (condition->operand == NULL)
        return condition->holds(site, NO_NODE, condition->regex);
    g_autoptr(Nodes) operands = site_operands(site, condition->operand);
    FOR_EACH_TS_NODE(operand, operands) {
        if (condition->holds(site, operand, condition->regex))
            return true;
    }
    return false;
}

bool conditions_hold(const Pattern *pattern, const Site *site)
{
    for (size_t i = 0; i < CONDITION_LIMIT; i++) {
        if (!condition_holds(&pattern->when[i], site))
            return false;
    }
    return true;
}
