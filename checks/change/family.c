#include "checks/check.h"

const CheckFamily family_change = {0};
