#pragma once

#include "gate/base/formats/json.h"

/* The tables of `gate stats`, from stats_summarise. The caller frees the text. */
char *render_stats(const json_t *stats);
