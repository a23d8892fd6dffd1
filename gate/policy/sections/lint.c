#include "gate/policy/sections/lint.h"

#define AT(member) offsetof(LintCommand, member)
static const Field fields[] = {
    {"name", FIELD_TEXT, AT(name), "The tool's name in `lint/NAME`.", .check = schema_check_name},
    {"run", FIELD_TEXT, AT(run), "The shell command; `{files}` and `{report}` are filled in.",
     .required = true},
    {"format", FIELD_CHOICE, AT(format), "How it reports findings.", "auto",
     .choices = STRINGS("auto", "sarif", "gnu", "exit")},
    {"files", FIELD_TEXTS, AT(files), "Globs of the files that it checks."},
    {"dir", FIELD_TEXT, AT(dir), "The folder that it runs in.", ".", .check = schema_check_inside},
    {"timeout", FIELD_DURATION, AT(timeout_ms), "Wall time for one run."},
    {"sandbox", FIELD_SANDBOX, AT(sandbox), "Settings for this command alone."},
    {NULL},
};
const Section lint_section = {sizeof(LintCommand), fields, "run"};
