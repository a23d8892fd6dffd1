/* The file of the evidence that fixes the findings marked `in_patch`. */
#pragma once

#define EVIDENCE_PATCH "fixes.patch"
/* What follows "Run" in their remedies. */
#define PATCH_ADVICE "`git apply " EVIDENCE_PATCH "`; the patch is in the evidence."
