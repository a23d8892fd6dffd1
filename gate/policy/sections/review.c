#include "gate/policy/sections/review.h"

#include "gate/base/regex.h"

static bool check_owner(const char *text, GError **error)
{
    return regex_finds(REGEX("^@?\\w[\\w.-]*(\\[bot\\]|(/\\w[\\w.-]*)*)\\z"), text) ||
           fail(error, GATE_ERROR_INPUT, "`%s` is not an owner; write \"@user\" or \"@org/team\"",
                text);
}

#define AT(member) offsetof(ReviewSettings, member)
static const Field fields[] = {
    {"owners", FIELD_TEXTS, AT(owners), "Users and teams whose approval counts.",
     .check = check_owner},
    {"deadline", FIELD_DURATION, AT(deadline_ms), "How soon a review is due."},
    {"request", FIELD_FLAG, AT(request), "Whether gate asks the owners for the review.", "true"},
    {"comment", FIELD_CHOICE, AT(comment),
     "When gate adds its comment: always, only if the change is held, or never.", "always",
     .choices = STRINGS("always", "held", "never")},
    {"dismiss_stale", FIELD_FLAG, AT(dismiss_stale),
     "Whether every push voids the approvals and overrides, even a clean merge or rebase.",
     "false"},
    {"self", FIELD_FLAG, AT(self), "Whether an admin may accept their own change.", "false"},
    {"run_forks", FIELD_FLAG, AT(run_forks),
     "Whether a fork's code may run in a job that holds secrets, as under `pull_request_target`.",
     "false"},
    {NULL},
};
const Section review_section = {sizeof(ReviewSettings), fields};
