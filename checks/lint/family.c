#include "checks/check.h"

const CheckFamily family_lint = {0};
