/* The last report, kept in the comment so that a decision can be applied to it without running
 * anything. It counts only if the last status has its seal. */
#pragma once

#include "gate/core/report.h"
#include "gate/core/rule.h"
#include "gate/forge/status_tag.h"

/* As base64, without the approvals and what only the evidence needs; NULL if that takes more than
 * `limit` bytes. Otherwise sets the tag's `report`, which runs share if they have the same result
 * and the same `judged`, a digest of what that depends on. The caller frees it. */
char *kept_report_pack(const Report *report, const RuleSet *rules, const char *judged, size_t limit,
                       StatusTag *tag);

/* NULL unless `packed`, which may be hostile, is the report that the tag seals. */
Report *kept_report_unpack(const char *packed, const char *judged, const StatusTag *tag);
