/* The report's `files`: for each changed file, which checks read or ran it, or why none did. */
#pragma once

#include "gate/base/formats/json.h"

typedef enum {
    KIND_CODE,
    KIND_DATA,
    KIND_PROSE,
    KIND_ASSET,
    KIND_LINK,
    KIND_SUBMODULE,
} FileKind;

typedef struct {
    char *path;
    FileKind kind;
    bool is_deleted;
    bool is_judged;    /* a linter or a test suite is among its checks */
    GPtrArray *checks; /* their names */
    char *reason;      /* why none is, or NULL */
} FileAccount;

/* Owns its FileAccount, in the order of the change's files. */
typedef GPtrArray FileAccounts;

FileAccounts *file_accounts_new(void);
FileAccount *file_accounts_add(FileAccounts *accounts, const char *path, FileKind kind);
/* NULL if there is none. The paths must not have been scrubbed yet. */
FileAccount *file_accounts_find(const FileAccounts *accounts, const char *path);
/* Adds what another shard of the same change has checked. */
void file_accounts_join(FileAccounts *whole, const FileAccounts *part);

void file_account_add_check(FileAccount *account, const char *check, bool judges_code);

static inline bool file_account_is_unchecked_code(const FileAccount *account)
{
    return account->kind == KIND_CODE && !account->is_deleted && !account->is_judged;
}

json_t *file_accounts_to_json(const FileAccounts *accounts);
void file_accounts_read(FileAccounts *accounts, const json_t *json);
