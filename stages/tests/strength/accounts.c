#include "stages/tests/strength/accounts.h"

#include "gate/base/formats/json_loop.h"
#include "stages/tests/strength/record.h"

/* Several statements may share a line, which has run only if they all have. */
static void count_lines(const json_t *function, FunctionAccount *account)
{
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    FOR_EACH_ITEM(site, json_object_get(function, "lines"))
        g_hash_table_add(lines, GINT_TO_POINTER(json_get_int(site, "line")));
    account->lines = (int)g_hash_table_size(lines) ?: UNMEASURED;
    if (account->lines == UNMEASURED || record_count(function, "lines", LINE_UNKNOWN) > 0)
        return;
    account->lines_not_run = record_missed_lines(function);
    account->lines_run = account->lines - (int)json_array_size(account->lines_not_run);
}

static void count_tests(const json_t *function, FunctionAccount *account)
{
    int tests = (int)json_get_int(function, "tests");
    bool may_be_more = json_get_bool(function, "more_tests");
    if (tests == 0 && may_be_more)
        return;
    account->tests = tests;
    account->changed_tests = (int)json_get_int(function, "own_tests");
    account->has_more_tests = may_be_more;
}

static void count_mutants(const json_t *function, FunctionAccount *account)
{
    int killed = (int)record_count(function, "mutants", MUTANT_KILLED);
    int tried = killed + (int)record_count(function, "mutants", MUTANT_SURVIVED);
    account->mutants_cut = (int)record_count(function, "mutants", MUTANT_CUT);
    account->mutants_undecided = (int)record_count(function, "mutants", MUTANT_UNDECIDED);
    if (tried == 0)
        return;
    account->mutants = tried;
    account->killed = killed;
}

static const char *explain_gaps(const json_t *function, const FunctionAccount *account)
{
    bool is_whole = account->tests != UNMEASURED && account->lines_run != UNMEASURED &&
                    account->mutants != UNMEASURED && account->mutants_undecided == 0;
    const char *recorded = json_get_text(function, "reason");
    if (is_whole)
        return NULL;
    if (recorded != NULL)
        return recorded;
    if (account->mutants_undecided > 0)
        return "its tests do not pass reliably on their own and without network";
    if (account->tests == 0)
        return "no test runs it";
    if (account->mutants == UNMEASURED && account->mutants_cut > 0)
        return "its mutants did not fit the budget";
    if (account->tests == UNMEASURED)
        return "the probes cannot tell which tests run it";
    return account->lines == UNMEASURED ? "no changed line has logic of its own"
                                        : "it has no mutant on a line that ran";
}

void strength_write_accounts(const json_t *record, FunctionAccounts *accounts)
{
    FOR_EACH_ITEM(function, record) {
        FunctionAccount *account = function_accounts_add(accounts, json_get_text(function, "name"),
                                                         json_get_text(function, "path"));
        account->line = (int)json_get_int(function, "line");
        account->is_added = json_get_bool(function, "is_added");
        count_lines(function, account);
        count_tests(function, account);
        count_mutants(function, account);
        text_set(&account->reason, explain_gaps(function, account));
    }
}
