#include "checks/check.h"

const CheckFamily family_conduct = {0};
