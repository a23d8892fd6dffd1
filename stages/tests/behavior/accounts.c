#include "stages/tests/behavior/accounts.h"

#include "checks/tests/behavior/languages/driver_language.h"

enum { COUNT_LIMIT = 1000000 };

static int count_of(const json_t *function, const char *key)
{
    return (int)CLAMP(json_get_int(function, key), 0, COUNT_LIMIT);
}

/* Between suites, a difference outweighs a doubt, and that outweighs agreement. */
static void fill_account(FunctionAccount *account, const json_t *function)
{
    bool differs = count_of(function, "differing") > count_of(function, "intended");
    if (!differs && (account->is_in_doubt || (account->differing > account->intended &&
                                              json_get_bool(function, "is_in_doubt"))))
        return;
    if ((account->is_in_doubt = json_get_bool(function, "is_in_doubt"))) {
        account->inputs = account->differing = UNMEASURED;
        account->intended = account->lines_not_compared = 0;
    }
    if (json_object_get(function, "inputs") == NULL) {
        if (account->inputs == UNMEASURED)
            text_set(&account->not_compared, json_get_text(function, "not_compared"));
        return;
    }
    g_clear_pointer(&account->not_compared, g_free);
    account->inputs = MAX(account->inputs, 0) + count_of(function, "inputs");
    account->differing = MAX(account->differing, 0) + count_of(function, "differing");
    account->intended += count_of(function, "intended");
    account->lines_not_compared = count_of(function, "lines_not_compared");
}

/* One that only uses an edited variable has none yet. */
static FunctionAccount *find_account(FunctionAccounts *accounts, const json_t *function)
{
    const char *path = json_get_text(function, "path");
    const char *name = json_get_text(function, "name");
    FOR_EACH(FunctionAccount, account, accounts) {
        if (account->line == json_get_int(function, "line") && text_equal(account->path, path) &&
            text_equal(account->name, name))
            return account;
    }
    if (json_get_bool(function, "is_edited"))
        return NULL;
    FunctionAccount *account = function_accounts_add(accounts, name, path);
    account->line = count_of(function, "line");
    return account;
}

void behavior_write_accounts(json_t *details, FunctionAccounts *accounts)
{
    FOR_EACH_ITEM(function, json_object_get(details, "behavior")) {
        FunctionAccount *account =
            json_get_bool(function, "is_added") ? NULL : find_account(accounts, function);
        if (account != NULL)
            fill_account(account, function);
    }
    json_object_del(details, "behavior");
}

void behavior_explain_the_rest(const GPtrArray *suites, FunctionAccounts *accounts)
{
    const char *reason = "its tests have no runner that gate can make calls in";
    FOR_EACH(const Suite, suite, suites) {
        if (suite->plan->head->runner->driver != NULL)
            reason =
                json_get_text(suite->behavior, "obstacle") ?: "it is past one of gate's limits";
    }
    FOR_EACH(FunctionAccount, account, accounts) {
        if (!account->is_added && account->inputs == UNMEASURED && account->not_compared == NULL &&
            driver_language_of(account->path) != NULL)
            account->not_compared = g_strdup(reason);
    }
}
