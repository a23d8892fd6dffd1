#pragma once

#include "gate/cli/hosting/base_files.h"

/* hosting_review, for a report that may have no run. */
void hosting_review_report(const BaseFiles *base, const Policy *policy, Report *report);

/* Asks the owners for the review that the report needs, and notes whom the forge took. */
void hosting_request_reviews(Hosting *hosting, const Report *report);
