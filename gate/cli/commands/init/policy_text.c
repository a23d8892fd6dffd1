#include "gate/cli/commands/init/texts.h"

#include "gate/policy/writer.h"
#include "gate/render/escape.h"

static const struct {
    const char *key, *comment;
} sections[] = {
    {"sandbox", "The variables and the services' ports of your CI's tests."},
    {"setup", "gate installs the project's packages, then runs this. It alone has a network."},
    {"lint", "`auto` is the linters that gate detects. The others are from your CI; one that is\n# "
             "`optional` holds nothing where it is not installed."},
    {"test", "From your CI. This list replaces detection."},
};

/* To name what is detected would freeze it, so it is only shown. */
static void append_detected(GString *out, const json_t *suites)
{
    if (json_array_size(suites) == 0) {
        g_string_append(out, "\n# No tests were detected. Name the command, or write `test: []`.\n"
                             "# test: make check\n");
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    yaml_append_member(text, "test", suites, 0);
    g_string_append(out, "\n# gate detects these suites. List your own to replace them.\n");
    terminal_append_lines(out, g_strchomp(text->str), "# ");
}

char *init_policy_text(const json_t *facts)
{
    const json_t *policy = json_object_get(facts, "policy");
    GString *out = g_string_new(
        "# gate's policy. It is read from the base branch, so a change never judges itself.\n"
        "# `gate policy` checks this file, and `gate explain` lists the rules.\n"
        "version: 1\n"
        "mode: enforce # `report` comments and fails nothing\n");
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        const json_t *value = json_object_get(policy, sections[i].key);
        if (value == NULL)
            continue;
        g_string_append_printf(out, "\n# %s\n", sections[i].comment);
        yaml_append_member(out, sections[i].key, value, 0);
    }
    if (json_object_get(policy, "test") == NULL)
        append_detected(out, json_object_get(facts, "suites"));
    g_string_append(out, "\n# Changes to these paths always need a person.\n"
                         "# paths:\n#   review: [\"src/auth/**\", \"migrations/**\"]\n");
    return g_string_free(out, false);
}
