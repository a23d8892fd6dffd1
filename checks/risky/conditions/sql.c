/* Values that are pasted into SQL. */
#include "checks/risky/conditions/conditions.h"
#include "checks/risky/conditions/operand.h"
#include "checks/risky/hazards.h"
#include "checks/syntax/bindings/names.h"
#include "checks/syntax/bindings/scopes.h"
#include "gate/base/regex.h"

/* A piece that is called SQL was built somewhere else, like a statement that is passed whole. */
#define NAMED_SQL                                                                                  \
    "^(?!\\$?req)\\$?([\\w.>-]*([_.>]sql|Sql|SQL)|sql)(\\(|$)|(->|::)sql[A-Z]\\w*\\(|(to_sql|"     \
    "toSql\\(\\))$"
/* A framework knows its own tables. In a fragment, any table's name is taken for a model's. */
#define NAMED_BY_FRAMEWORK                                                                         \
    "^\\$wpdb->\\w+$|(quoted_table_name|get(Table|TablePrefix|KeyName)\\(\\))$"
#define NAMED_BY_MODEL NAMED_BY_FRAMEWORK "|(?i:table_?name|primary_key)$"

/* Python refuses to add a number to a text. */
static bool is_python_number(const Site *site, TSNode hole)
{
    TSNode sum =
        !node_exists(hole) || node_is(hole, "binary_operator") ? hole : ts_node_parent(hole);
    if (!node_is(sum, "binary_operator"))
        return false;
    g_autofree char *source = node_text(sum, site->syntax->text);
    return pattern_finds("^[\\w.]++ *+[-+] *+\\d++$", source);
}

/* ActiveRecord casts a record's keys to numbers. */
static bool is_record_key(TSNode hole, const char *source)
{
    return node_is(hole, "call") && node_exists(node_field(hole, "receiver")) &&
           pattern_finds("^(?!params)[@\\w.&]+\\.(\\w+_)?id$", source);
}

static bool has_pasted_value(const Site *site, TSNode operand, const char *trusted)
{
    g_auto(Value) value = value_of(site->syntax, operand);
    FOR_EACH_TS_NODE(hole, value.holes) {
        g_autofree char *source = node_text(hole, site->syntax->text);
        if (!pattern_finds(trusted, source) && !is_python_number(site, hole) &&
            !is_record_key(hole, source))
            return true;
    }
    return false;
}

bool is_built_sql(const Site *site, TSNode operand, G_GNUC_UNUSED const char *regex)
{
    return has_pasted_value(site, operand, NAMED_SQL "|" NAMED_BY_FRAMEWORK) &&
           operand_matches(site, operand, WHOLE_STATEMENT);
}

/* A variable that starts as a list or a hash holds parameters, whatever is added later. */
static bool starts_as_list(const Site *site, TSNode operand)
{
    const Syntax *syntax = site->syntax;
    operand = syntax_unwrap(syntax, operand);
    if (syntax_role(syntax, operand) != ROLE_NAME)
        return false;
    Bindings bindings = scopes_lookup(syntax, operand);
    return bindings.count > 0 && operand_is_list(site, bindings.items[0].value);
}

static bool is_pasted_into(const Site *site, TSNode text)
{
    return !operand_is_list(site, text) && !starts_as_list(site, text) &&
           operand_matches(site, text, "[^" HOLE "\\s] *+" HOLE "|" HOLE " *+[^" HOLE "\\s]") &&
           has_pasted_value(site, text, NAMED_SQL "|" NAMED_BY_MODEL);
}

bool is_built_fragment(const Site *site, TSNode operand, G_GNUC_UNUSED const char *regex)
{
    if (operand_is_list(site, operand))
        operand = node_first_child(name_follow(site->syntax, operand));
    return syntax_role(site->syntax, operand) != ROLE_PAIR && is_pasted_into(site, operand);
}

bool has_built_fragment(const Site *site, TSNode operand, G_GNUC_UNUSED const char *regex)
{
    g_autoptr(Nodes) items = node_children(
        operand_is_list(site, operand) ? name_follow(site->syntax, operand) : NO_NODE);
    FOR_EACH_TS_NODE(item, items) {
        if (is_pasted_into(site, item))
            return true;
    }
    return false;
}
