#include "gate/cli/output.h"
#include "gate/cli/policy_source.h"
#include "gate/policy/json_schema.h"
#include "gate/policy/writer.h"
#include "gate/render/escape.h"

static Policy *read_working_copy(GError **error)
{
    g_autofree char *path = policy_source_find_working_copy(NULL);
    if (path != NULL)
        return policy_source_read(path, error);
    terminal_say("there is no " POLICY_PATH ", so these defaults apply");
    return policy_source_defaults(error);
}

static char *describe_policy(const Options *options, GError **error)
{
    const char *path = options->arguments[0];
    if (path != NULL && options->arguments[1] != NULL)
        return fail_null(error, GATE_ERROR_INPUT, "`gate policy` takes one file");
    g_autoptr(Policy) policy =
        path != NULL ? policy_source_read(path, error) : read_working_copy(error);
    if (policy == NULL)
        return NULL;
    g_autoptr(json_t) json = policy_to_json(policy);
    return options->format == FORMAT_JSON ? json_format(json) : policy_to_yaml(policy);
}

static int run(const Subcommand *self, char **argv, GError **error)
{
    gboolean wants_schema = FALSE;
    const GOptionEntry own[] = {
        {"schema", 0, 0, G_OPTION_ARG_NONE, &wants_schema, "Print the JSON Schema of policy files"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Options) options = {0};
    if (!options_parse(&options, self, OPTIONS_DATA_FORMAT, own, argv, error))
        return EXIT_NO_VERDICT;
    g_autoptr(json_t) schema = wants_schema ? policy_json_schema() : NULL;
    g_autofree char *text = wants_schema ? json_format(schema) : describe_policy(&options, error);
    return text != NULL && output_text(text, error) ? EXIT_PASS : EXIT_NO_VERDICT;
}

const Subcommand command_policy = {
    .name = "policy",
    .arguments = "[FILE]",
    .summary = "Validate a policy and print it with the defaults filled in",
    .examples = "  gate policy\n"
                "  gate policy .gate.yml --format json\n"
                "  gate policy --schema\n",
    .run = run,
};
