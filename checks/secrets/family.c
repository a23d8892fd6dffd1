#include "checks/check.h"

const CheckFamily family_secrets = {0};
