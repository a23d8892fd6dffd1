#include "gate/policy/sections/lint.h"

#include "gate/base/regex.h"

/* Within a longer quoted text, the names would reach the linter as one word or not at all. */
static bool check_run(const char *text, GError **error)
{
    const GRegex *quoted = REGEX("(?:\\\\.|(['\"])\\{files}\\1)(*SKIP)(*FAIL)|"
                                 "(['\"])(?:(?!\\2|\\{files}).)*+(?:\\2(*SKIP)(*FAIL)|\\{files})");
    if (regex_finds(quoted, text))
        return fail(error, GATE_ERROR_INPUT,
                    "`{files}` is inside quotes; write it as a word of its own");
    return true;
}

#define AT(member) offsetof(LintCommand, member)
static const Field fields[] = {
    {"name", FIELD_TEXT, AT(name), "The tool's name in `lint/NAME`.", .check = schema_check_name},
    {"run", FIELD_TEXT, AT(run),
     "The shell command; `{files}` and `{report}` are filled in. `auto` stands for the detected "
     "linters.",
     .required = true, .check = check_run},
    {"format", FIELD_CHOICE, AT(format), "How it reports findings.", "auto",
     .choices = STRINGS("auto", "sarif", "gnu", "exit")},
    {"files", FIELD_TEXTS, AT(files), "Globs, from the top of the repository, of its files.",
     .keeps_commas = true},
    {"dir", FIELD_TEXT, AT(dir), "The folder that it runs in.", ".", .check = schema_check_inside},
    {"optional", FIELD_FLAG, AT(optional),
     "If it cannot run on the base either, it is named as not run and holds nothing.", "off"},
    {"timeout", FIELD_DURATION, AT(timeout_ms), "Wall time for one run."},
    {"sandbox", FIELD_SANDBOX, AT(sandbox), "Settings for this command alone."},
    {NULL},
};
const Section lint_section = {sizeof(LintCommand), fields, "run"};
