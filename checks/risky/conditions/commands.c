/* The words that a program is started with. */
#include "checks/risky/conditions/conditions.h"
#include "checks/risky/conditions/operand.h"
#include "checks/syntax/bindings/names.h"

enum { CHAIN_LIMIT = 16 };

static Nodes *words_of(const Site *site, TSNode call)
{
    g_autoptr(Nodes) arguments = syntax_arguments(site->syntax, call);
    Nodes *words = node_children(NO_NODE);
    FOR_EACH_TS_NODE(argument, arguments) {
        if (operand_is_list(site, argument)) {
            g_autoptr(Nodes) items = node_children(name_follow(site->syntax, argument));
            g_array_append_vals(words, items->data, items->len);
        } else {
            g_array_append_val(words, argument);
        }
    }
    return words;
}

/* Rust gives them in a chain: `Command::new("sh").arg("-c").arg(text)`. */
static void prepend_earlier_words(const Site *site, Nodes *words)
{
    const Syntax *syntax = site->syntax;
    TSNode call = site->node;
    for (unsigned i = 0; i < CHAIN_LIMIT; i++) {
        if (!syntax_spells(syntax, syntax_method(syntax, call), STRINGS("arg", "args")))
            return;
        call = name_follow(syntax, syntax_receiver(syntax, call));
        if (!syntax_is_call(syntax, call))
            return;
        g_autoptr(Nodes) earlier = words_of(site, call);
        g_array_prepend_vals(words, earlier->data, earlier->len);
    }
}

bool starts_shell(const Site *site, G_GNUC_UNUSED TSNode operand, G_GNUC_UNUSED const char *regex)
{
    g_autoptr(Nodes) words = words_of(site, site->node);
    size_t own = words->len;
    prepend_earlier_words(site, words);
    for (size_t i = MAX(2, words->len - own); i < words->len; i++) {
        if (operand_matches(site, nodes_at(words, i - 1), "(?i)^(-[a-z]?c|/c|-command)$") &&
            operand_matches(site, nodes_at(words, i - 2),
                            "(^|/)((ba|da|z|k)?sh|cmd|powershell|pwsh)(\\.exe)?$"))
            return is_dynamic(site, nodes_at(words, i), NULL);
    }
    return false;
}

bool is_only_argument(const Site *site, TSNode operand, G_GNUC_UNUSED const char *regex)
{
    g_autoptr(Nodes) arguments = syntax_arguments(site->syntax, site->node);
    FOR_EACH_TS_NODE(argument, arguments) {
        bool is_option = syntax_role(site->syntax, argument) == ROLE_PAIR ||
                         strings_contain(STRINGS("hash_splat_argument", "block_argument"),
                                         ts_node_type(argument));
        if (!is_option && !ts_node_eq(argument, operand))
            return false;
    }
    return !node_is(operand, "splat_argument");
}
