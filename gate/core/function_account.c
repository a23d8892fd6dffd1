#include "gate/core/function_account.h"

#include "gate/base/formats/json_loop.h"

enum { NAMES_SHOWN = 3, NAME_LIMIT = 60 };

static const struct {
    const char *key;
    size_t offset;
    int absent;
} figures[] = {
    {"tests", offsetof(FunctionAccount, tests), UNMEASURED},
    {"changed_tests", offsetof(FunctionAccount, changed_tests), 0},
    {"lines", offsetof(FunctionAccount, lines), UNMEASURED},
    {"lines_run", offsetof(FunctionAccount, lines_run), UNMEASURED},
    {"mutants", offsetof(FunctionAccount, mutants), UNMEASURED},
    {"killed", offsetof(FunctionAccount, killed), UNMEASURED},
    {"mutants_cut", offsetof(FunctionAccount, mutants_cut), 0},
    {"mutants_undecided", offsetof(FunctionAccount, mutants_undecided), 0},
    {"inputs", offsetof(FunctionAccount, inputs), UNMEASURED},
    {"differing", offsetof(FunctionAccount, differing), UNMEASURED},
    {"intended", offsetof(FunctionAccount, intended), 0},
    {"lines_not_compared", offsetof(FunctionAccount, lines_not_compared), 0},
};

static int *figure_of(const FunctionAccount *account, size_t index)
{
    return (int *)((char *)account + figures[index].offset);
}

static void account_free(void *data)
{
    FunctionAccount *account = data;
    g_free(account->name);
    g_free(account->path);
    json_decref(account->lines_not_run);
    g_free(account->not_compared);
    g_free(account->reason);
    g_free(account);
}

FunctionAccounts *function_accounts_new(void)
{
    return g_ptr_array_new_with_free_func(account_free);
}

FunctionAccount *function_accounts_add(FunctionAccounts *accounts, const char *name,
                                       const char *path)
{
    FunctionAccount *account = g_new(FunctionAccount, 1);
    *account = (FunctionAccount){g_strdup(name ?: ""), g_strdup(path ?: "")};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        *figure_of(account, i) = figures[i].absent;
    g_ptr_array_add(accounts, account);
    return account;
}

char *function_names_join(const GPtrArray *names, const char *conjunction)
{
    size_t shown = names->len > NAMES_SHOWN ? NAMES_SHOWN - 1 : names->len;
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < shown; i++) {
        g_autofree char *name = text_clip(names->pdata[i], NAME_LIMIT);
        if (i > 0 && i + 1 == names->len)
            g_string_append_printf(text, " %s ", conjunction);
        else if (i > 0)
            g_string_append(text, ", ");
        g_string_append_printf(text, "`%s`", name);
    }
    if (shown < names->len)
        g_string_append_printf(text, " %s %zu other functions", conjunction, names->len - shown);
    return g_string_free(text, false);
}

char *function_accounts_describe_unrun(const FunctionAccounts *accounts)
{
    g_autoptr(GPtrArray) never_called = g_ptr_array_new();
    g_autoptr(GPtrArray) partly_run = g_ptr_array_new();
    size_t lines = 0;
    FOR_EACH(const FunctionAccount, account, accounts) {
        size_t missed = json_array_size(account->lines_not_run);
        if (missed > 0)
            g_ptr_array_add(account->tests == 0 ? never_called : partly_run, account->name);
        lines += account->tests == 0 ? 0 : missed;
    }
    g_autofree char *wholly = function_names_join(never_called, "or");
    g_autofree char *partly = function_names_join(partly_run, "and");
    if (lines == 0)
        return never_called->len > 0 ? g_steal_pointer(&wholly) : NULL;
    if (never_called->len > 0)
        return g_strdup_printf("%s, nor %zu other changed line%s", wholly, lines, plural(lines));
    return g_strdup_printf("%zu changed line%s of %s", lines, plural(lines), partly);
}

json_t *function_accounts_to_json(const FunctionAccounts *accounts)
{
    json_t *list = json_array();
    FOR_EACH(const FunctionAccount, account, accounts) {
        json_t *json = json_object();
        json_put_text(json, "name", account->name);
        json_put_text(json, "path", account->path);
        json_put_int(json, "line", account->line);
        json_put_text(json, "change", account->is_added ? "added" : "modified");
        for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
            if (*figure_of(account, i) != figures[i].absent)
                json_put_int(json, figures[i].key, *figure_of(account, i));
        }
        if (account->has_more_tests)
            json_put_bool(json, "more_tests", true);
        if (json_array_size(account->lines_not_run) > 0)
            json_object_set(json, "lines_not_run", account->lines_not_run);
        json_put_text(json, "not_compared", account->not_compared);
        json_put_text(json, "reason", account->reason);
        json_array_append_new(list, json);
    }
    return list;
}

static int read_count(const json_t *number)
{
    return (int)CLAMP(json_integer_value(number), 0, G_MAXINT);
}

void function_accounts_read(FunctionAccounts *accounts, const json_t *list)
{
    FOR_EACH_ITEM(json, list) {
        FunctionAccount *account = function_accounts_add(accounts, json_get_text(json, "name"),
                                                         json_get_text(json, "path"));
        account->line = read_count(json_object_get(json, "line"));
        account->is_added = text_equal(json_get_text(json, "change"), "added");
        for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
            if (json_is_integer(json_object_get(json, figures[i].key)))
                *figure_of(account, i) = read_count(json_object_get(json, figures[i].key));
        }
        account->has_more_tests = json_get_bool(json, "more_tests");
        account->lines_not_run = json_incref(json_object_get(json, "lines_not_run"));
        text_set(&account->not_compared, json_get_text(json, "not_compared"));
        text_set(&account->reason, json_get_text(json, "reason"));
    }
}
