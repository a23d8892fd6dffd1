#pragma once

#include "gate/core/function_account.h"

/* Adds the account of each function of a record. */
void strength_write_accounts(const json_t *record, FunctionAccounts *accounts);
