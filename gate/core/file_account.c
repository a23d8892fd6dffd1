#include "gate/core/file_account.h"

#include <stdlib.h>

#include "gate/base/formats/json_loop.h"
#include "gate/core/vocabulary.h"

static const char *const kind_names[] = {"code", "data",      "prose", "asset",
                                         "link", "submodule", NULL};

static void file_account_free(void *data)
{
    FileAccount *account = data;
    g_free(account->path);
    g_ptr_array_unref(account->checks);
    g_free(account->reason);
    g_free(account);
}

FileAccounts *file_accounts_new(void)
{
    return g_ptr_array_new_with_free_func(file_account_free);
}

FileAccount *file_accounts_add(FileAccounts *accounts, const char *path, FileKind kind)
{
    FileAccount *account = g_new(FileAccount, 1);
    *account =
        (FileAccount){g_strdup(path), kind, .checks = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(accounts, account);
    return account;
}

static int compare_to_path(const void *path, const void *account)
{
    return strcmp(path, (*(FileAccount *const *)account)->path);
}

FileAccount *file_accounts_find(const FileAccounts *accounts, const char *path)
{
    FileAccount **found = accounts->len > 0 ? bsearch(path, accounts->pdata, accounts->len,
                                                      sizeof(void *), compare_to_path)
                                            : NULL;
    return found != NULL ? *found : NULL;
}

void file_account_add_check(FileAccount *account, const char *check, bool judges_code)
{
    if (!list_has_string(account->checks, check))
        g_ptr_array_add(account->checks, g_strdup(check));
    /* Stages run side by side, and the report must not depend on which ends first. */
    g_ptr_array_sort(account->checks, list_compare_strings);
    account->is_judged |= judges_code;
    if (account->is_judged)
        g_clear_pointer(&account->reason, g_free);
}

void file_accounts_join(FileAccounts *whole, const FileAccounts *part)
{
    for (size_t i = 0; i < MIN(whole->len, part->len); i++) {
        const FileAccount *other = part->pdata[i];
        FOR_EACH(const char, check, other->checks)
            file_account_add_check(whole->pdata[i], check, other->is_judged);
    }
}

json_t *file_accounts_to_json(const FileAccounts *accounts)
{
    json_t *all = json_array();
    FOR_EACH(const FileAccount, account, accounts) {
        json_t *json = json_object();
        json_put_text(json, "path", account->path);
        json_put_text(json, "kind", kind_names[account->kind]);
        json_put_bool(json, "deleted", account->is_deleted);
        json_t *checks = json_array();
        FOR_EACH(const char, check, account->checks)
            json_array_append_new(checks, json_text(check));
        json_object_set_new(json, "checks", checks);
        json_put_text(json, "reason", account->reason);
        json_array_append_new(all, json);
    }
    return all;
}

void file_accounts_read(FileAccounts *accounts, const json_t *json)
{
    FOR_EACH_ITEM(entry, json) {
        int kind = vocabulary_find(kind_names, json_get_text(entry, "kind"));
        FileAccount *account =
            file_accounts_add(accounts, json_get_text(entry, "path") ?: "", MAX(kind, KIND_CODE));
        account->is_deleted = json_get_bool(entry, "deleted");
        account->reason = g_strdup(json_get_text(entry, "reason"));
        g_auto(GStrv) checks = json_dup_strings(entry, "checks");
        FOR_EACH_STRING(check, checks)
            file_account_add_check(account, check, account->reason == NULL);
    }
}
