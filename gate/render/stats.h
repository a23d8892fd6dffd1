#pragma once

#include "gate/base/json.h"

/* The tables of `gate stats`, from outcomes_summarise. The caller frees the text. */
char *render_outcomes(const json_t *outcomes);
