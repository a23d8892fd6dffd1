#include "gate/render/functions.h"

#include "gate/render/escape.h"

enum { ROWS_SHOWN = 8, REASONS_SHOWN = 2, NAME_LIMIT = 80 };

/* In the order of the table. */
typedef enum { HOLD_NOT_RUN, HOLD_WEAK, HOLD_PARTLY, HOLD_FIRM, HOLD_UNKNOWN } Hold;

static Hold hold_of(const FunctionAccount *account)
{
    if (account->lines_run == UNMEASURED)
        return HOLD_UNKNOWN;
    if (account->tests == 0)
        return HOLD_NOT_RUN;
    if (account->mutants > 0 && account->killed < account->mutants - account->killed)
        return HOLD_WEAK;
    return account->lines_run < account->lines || account->killed < account->mutants ? HOLD_PARTLY
                                                                                     : HOLD_FIRM;
}

bool functions_have_weak_spot(const FunctionAccounts *accounts)
{
    FOR_EACH(const FunctionAccount, account, accounts) {
        if (hold_of(account) < HOLD_FIRM)
            return true;
    }
    return false;
}

char *functions_describe_strength(const FunctionAccounts *accounts)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    size_t mutants = 0;
    bool is_all = true;
    FOR_EACH(const FunctionAccount, account, accounts) {
        is_all &= hold_of(account) == HOLD_FIRM;
        if (hold_of(account) == HOLD_FIRM)
            g_ptr_array_add(names, account->name);
        mutants += MAX(account->mutants, 0);
    }
    if (names->len == 0 || functions_have_weak_spot(accounts))
        return NULL;
    g_autofree char *some = function_names_join(names, "and");
    GString *text = g_string_new("The tests run ");
    if (!is_all || names->len == 1)
        g_string_append_printf(text, "the changed lines of %s", some);
    else if (names->len == 2)
        g_string_append(text, "both changed functions");
    else
        g_string_append_printf(text, "all %u changed functions", names->len);
    if (mutants > 2)
        g_string_append_printf(text, " and notice all %zu mutants", mutants);
    else if (mutants > 0)
        g_string_append(text,
                        mutants == 1 ? " and notice the one mutant" : " and notice both mutants");
    return g_string_free(g_string_append_c(text, '.'), false);
}

/* "HEADING: `a` and `b` (one reason); `c` (another)." */
static char *describe_by_reason(const FunctionAccounts *accounts, const char *heading,
                                const char *(*reason_of)(const FunctionAccount *account))
{
    g_autoptr(GTree) by_reason = list_map_new();
    FOR_EACH(const FunctionAccount, account, accounts) {
        const char *reason = reason_of(account);
        if (reason == NULL)
            continue;
        list_map_add(by_reason, reason, account->name);
    }
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    size_t others = 0;
    FOR_EACH_NODE(node, by_reason) {
        g_autofree char *names = function_names_join(g_tree_node_value(node), "and");
        if (parts->len < REASONS_SHOWN)
            g_ptr_array_add(parts,
                            g_strdup_printf("%s (%s)", names, (char *)g_tree_node_key(node)));
        else
            others += list_length(g_tree_node_value(node));
    }
    if (others > 0)
        g_ptr_array_add(parts, g_strdup_printf("and %zu more", others));
    g_autofree char *list = list_join(parts, "; ");
    return parts->len > 0 ? g_strdup_printf("%s: %s.", heading, list) : NULL;
}

static const char *reason_unmeasured(const FunctionAccount *account)
{
    return function_account_is_unmeasured(account) ? account->reason : NULL;
}

static const char *reason_undecided(const FunctionAccount *account)
{
    return !function_account_is_unmeasured(account) && account->mutants_undecided > 0
               ? account->reason
               : NULL;
}

static const char *reason_not_compared(const FunctionAccount *account)
{
    return account->not_compared;
}

char *functions_describe_unmeasured(const FunctionAccounts *accounts)
{
    g_autofree char *lines =
        describe_by_reason(accounts, "Coverage not measured", reason_unmeasured);
    g_autofree char *mutants = describe_by_reason(accounts, "Mutants not judged", reason_undecided);
    return lines != NULL && mutants != NULL ? g_strjoin(" ", lines, mutants, NULL)
                                            : g_strdup(lines ?: mutants);
}

char *functions_describe_uncompared(const FunctionAccounts *accounts)
{
    return describe_by_reason(accounts, "Not compared with the base", reason_not_compared);
}

char *functions_describe_differing(const FunctionAccounts *accounts, const FindingList *findings)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH(const FunctionAccount, account, accounts) {
        if (account->differing > account->intended)
            g_ptr_array_add(names, account->name);
    }
    size_t shown = 0;
    FOR_EACH(const Finding, finding, findings)
        shown += finding->inputs != NULL;
    g_autofree char *list = function_names_join(names, "and");
    return names->len > shown
               ? g_strdup_printf("Inputs that gave another result than on the base ran through %s.",
                                 list)
               : NULL;
}

/* One input may run several functions, so only the least of their counts holds for each. */
char *functions_describe_agreement(const FunctionAccounts *accounts, const char *base_name)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    int least = G_MAXINT, most = 0, unreached = 0;
    bool has_intended = false;
    FOR_EACH(const FunctionAccount, account, accounts) {
        int agreeing = account->inputs - account->differing;
        if (agreeing <= 0 || account->differing > account->intended)
            continue;
        g_ptr_array_add(names, account->name);
        least = MIN(least, agreeing);
        most = MAX(most, agreeing);
        unreached += MIN(account->lines_not_compared, G_MAXINT - unreached);
        has_intended |= account->intended > 0;
    }
    if (names->len == 0)
        return NULL;
    g_autofree char *list = function_names_join(names, "and");
    GString *text =
        g_string_new(has_intended ? "Apart from what the changed tests ask for, " : NULL);
    g_string_append_printf(text, "%s %s the same results as on `%s` for %s%d generated input%s",
                           list, names->len == 1 ? "gives" : "each give", base_name ?: "the base",
                           least < most ? "at least " : "", least, plural(least));
    if (unreached > 0)
        g_string_append_printf(text, "; none of them reaches %d changed line%s", unreached,
                               plural(unreached));
    return g_string_free(g_string_append_c(text, '.'), false);
}

char *functions_describe_untried(const FunctionAccounts *accounts)
{
    size_t cut = 0;
    FOR_EACH(const FunctionAccount, account, accounts)
        cut += account->mutants_cut;
    return cut > 0
               ? g_strdup_printf("%zu mutant%s did not fit the budget; `strength` in the policy "
                                 "sets it.",
                                 cut, plural(cut))
               : NULL;
}

static void append_tests(GString *out, const FunctionAccount *account)
{
    if (account->tests == 0) {
        g_string_append(out, "**none**");
        return;
    }
    if (account->tests == UNMEASURED)
        g_string_append(out, account->lines_run > 0 ? "some" : "unknown");
    else
        g_string_append_printf(out, "%d%s", account->tests,
                               account->has_more_tests ? " or more" : "");
    if (account->changed_tests > 0 && account->changed_tests == account->tests &&
        !account->has_more_tests)
        g_string_append(out, " new or edited");
    else if (account->changed_tests > 0)
        g_string_append_printf(out, " (%d new or edited)", account->changed_tests);
    int missed = account->lines - account->lines_run;
    if (missed > 0)
        g_string_append_printf(out, "; **%d line%s not run**", missed, plural(missed));
}

static void append_row(GString *out, const FunctionAccount *account)
{
    g_autofree char *name = text_clip(account->name, NAME_LIMIT);
    g_autofree char *code = g_strdup_printf("`%s`", g_strdelimit(name, "`", '\''));
    markdown_append_cell(g_string_append(out, "| "), code);
    append_tests(g_string_append(out, account->is_added ? " (new) | " : " | "), account);
    const char *bold = hold_of(account) == HOLD_WEAK ? "**" : "";
    g_string_append(out, " | ");
    if (account->mutants > 0)
        g_string_append_printf(out, "%s%d of %d%s ", bold, account->killed, account->mutants, bold);
    g_string_append(out, "|\n");
}

void functions_append_table(GString *out, const FunctionAccounts *accounts)
{
    size_t rows = 0;
    for (Hold hold = HOLD_NOT_RUN; hold < HOLD_UNKNOWN; hold++) {
        FOR_EACH(const FunctionAccount, account, accounts) {
            if (hold_of(account) != hold || ++rows > ROWS_SHOWN)
                continue;
            if (rows == 1)
                g_string_append(out, "| Changed function | Tests that run it | Mutants noticed |\n"
                                     "|---|---|---|\n");
            append_row(out, account);
        }
    }
    if (rows > ROWS_SHOWN)
        g_string_append_printf(out, "| and %zu more | | |\n", rows - ROWS_SHOWN);
    if (rows > 0)
        g_string_append_c(out, '\n');
}
