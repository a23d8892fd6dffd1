#include "checks/setup/checks.h"

const CheckFamily family_setup = {
    .checks =
        (const Check *const[]){&check_setup_plan, &check_setup_failure, &check_bare_log, NULL},
};
