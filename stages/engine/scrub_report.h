#pragma once

#include "stages/engine/run.h"

/* Each removes secrets from every text that a change or its commands had a hand in. */
void scrub_findings(const Run *run, FindingList *findings);
/* All but the findings. */
void scrub_report(const Run *run, Report *report);
/* Every string in `json`, which may be NULL, in place. */
void scrub_json(const Run *run, json_t *json);
