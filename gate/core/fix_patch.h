/* The file of the evidence that fixes the findings marked `in_patch`. */
#pragma once

#include "gate/core/finding.h"

#define EVIDENCE_PATCH "fixes.patch"
/* What follows "Run" in their remedies. */
#define PATCH_ADVICE "`git apply " EVIDENCE_PATCH "`; the patch is in the evidence."

/* Marks the finding, and adds the patch to its remedy. */
void fix_patch_offer(Finding *finding);
/* What its remedy says besides the commands that fix it, such as why it is doubtful; or NULL. */
char *fix_patch_other_advice(const Finding *finding);
