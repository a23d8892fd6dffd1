#pragma once

#include "gate/git/checkout.h"
#include "stages/engine/run.h"

/* Has a worker read `.gitattributes`. */
ConversionFinder conversions_finder(Run *run);
