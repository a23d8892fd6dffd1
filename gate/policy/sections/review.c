#include "gate/policy/sections/review.h"

#define AT(member) offsetof(ReviewSettings, member)
static const Field fields[] = {
    {"owners", FIELD_TEXTS, AT(owners), "Users and teams whose approval counts."},
    {"deadline", FIELD_DURATION, AT(deadline_ms), "How soon a review is due."},
    {"self", FIELD_FLAG, AT(self), "Whether an admin may accept their own change.", "false"},
    {NULL},
};
const Section review_section = {sizeof(ReviewSettings), fields};
