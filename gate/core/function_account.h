/* The report's `functions`: for each changed function, how well the tests hold it. */
#pragma once

#include "gate/base/formats/json.h"

/* Such a figure is absent from the report. */
enum { UNMEASURED = -1 };

typedef struct {
    char *name, *path;
    int line;
    bool is_added;
    int tests, changed_tests; /* that run it; and those of them that the change adds or edits */
    bool has_more_tests;      /* others may run it too */
    int lines, lines_run;     /* changed ones, with logic */
    json_t *lines_not_run;    /* their numbers, or NULL */
    int mutants, killed;
    int mutants_cut, mutants_undecided; /* beside `mutants`; never UNMEASURED */
    int inputs, differing;              /* the generated ones that were compared with the base */
    int intended;           /* of `differing`, those that follow the path of a changed test */
    int lines_not_compared; /* changed ones that no such input reached */
    bool is_in_doubt;       /* `not_compared` stands whatever else agreed; not in the report */
    char *not_compared;     /* why there is no `inputs`, if gate has a driver for its language */
    char *reason;           /* why a figure is missing, or NULL */
} FunctionAccount;

/* Owns its FunctionAccount. */
typedef GPtrArray FunctionAccounts;

FunctionAccounts *function_accounts_new(void);
/* With nothing measured. */
FunctionAccount *function_accounts_add(FunctionAccounts *accounts, const char *name,
                                       const char *path);

static inline bool function_account_is_unmeasured(const FunctionAccount *account)
{
    return account->lines_run == UNMEASURED &&
           (account->lines != UNMEASURED || account->tests == UNMEASURED);
}

/* "`a` or `b`", or "3 changed lines of `total`": the changed logic that no test runs. NULL if there
 * is none. The caller frees it. */
char *function_accounts_describe_unrun(const FunctionAccounts *accounts);
/* "`a`, `b` and `c`", with `conjunction` for "and", and a count for the rest of many. The caller
 * frees it. */
char *function_names_join(const GPtrArray *names, const char *conjunction);

json_t *function_accounts_to_json(const FunctionAccounts *accounts);
void function_accounts_read(FunctionAccounts *accounts, const json_t *list);
