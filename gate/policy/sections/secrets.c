#include "gate/policy/sections/secrets.h"

#define AT(member) offsetof(SecretPattern, member)
static const Field pattern_fields[] = {
    {"name", FIELD_TEXT, AT(name), "The format's name in `secret/NAME`.", .required = true,
     .check = schema_check_name},
    {"pattern", FIELD_TEXT, AT(pattern), "A PCRE2 pattern for the credential.", .required = true,
     .check = schema_check_pattern},
    {"severity", FIELD_CHOICE, AT(severity), "How bad a leak is.", "high",
     .choices = severity_names},
    {NULL},
};
static const Section pattern_section = {sizeof(SecretPattern), pattern_fields};

static const Field fields[] = {
    {"patterns", FIELD_SECTIONS, offsetof(SecretSettings, patterns),
     "Credential formats of your own.", .section = &pattern_section},
    {NULL},
};
const Section secrets_section = {sizeof(SecretSettings), fields};
