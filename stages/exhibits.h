/* The files that go into the evidence folder beside the report. */
#pragma once

#include "stages/run.h"

#define EXHIBIT_POLICY "policy.yml"
#define EXHIBIT_PROMPT "prompt.txt"
#define EXHIBIT_SBOM "sbom.cdx.json"

/* After the stages: the effective policy, the prompt, the SBOM and all that was attached, as a map
 * from path to GBytes. All of it is scrubbed. */
GTree *exhibits_collect(Run *run);
