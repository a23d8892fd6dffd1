#include "checks/check.h"

const CheckFamily family_tests = {0};
