#include "checks/check.h"

const CheckFamily family_risky = {0};
