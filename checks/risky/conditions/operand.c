#include "checks/risky/conditions/operand.h"

#include "checks/syntax/bindings/names.h"
#include "checks/syntax/bindings/values.h"
#include "gate/base/regex.h"

bool operand_matches(const Site *site, TSNode operand, const char *regex)
{
    g_auto(Value) value = value_of(site->syntax, operand);
    return pattern_finds_in(regex, value.text->str, value.text->len);
}

bool operand_is_list(const Site *site, TSNode operand)
{
    return syntax_role(site->syntax, name_follow(site->syntax, operand)) == ROLE_LIST;
}
