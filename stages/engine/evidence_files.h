/* The files that go into the evidence folder beside the report. */
#pragma once

#include "stages/engine/run.h"

#define EVIDENCE_POLICY "policy.yml"
#define EVIDENCE_PROMPT "prompt.txt"
#define EVIDENCE_SBOM "sbom.cdx.json"

/* After the stages: the effective policy, the prompt and all that was attached, as a map
 * from path to GBytes. All of it is scrubbed. */
GTree *evidence_files_collect(Run *run);
/* The same where nothing ran: only the policy. */
GTree *evidence_files_of_policy(const Policy *policy);
