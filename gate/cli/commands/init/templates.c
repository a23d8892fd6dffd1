#include "gate/cli/commands/init/templates.h"

#include "checks/project/managers/manager.h"
#include "gate/git/tree.h"
#include "gate/policy/writer.h"
#include "stages/exec/registries.h"
#include "stages/lint/detect.h"
#include "stages/tests/detect.h"

static char *find_setup_command(Run *run, bool certain)
{
    g_autoptr(GPtrArray) commands = g_ptr_array_new();
    FOR_EACH_MANAGER(manager) {
        for (const Install *install = manager->installs; install && install->file; install++) {
            g_autoptr(TreeFile) file =
                tree_find(run->view, &run->change->base, install->file, NULL);
            if (file != NULL && install->certain == certain && (certain || commands->len == 0))
                g_ptr_array_add(commands, (char *)install->command);
        }
    }
    return commands->len > 0 ? list_join(commands, " && ") : NULL;
}

static bool append_setup(GString *out, Run *run, GError **error)
{
    g_autofree char *certain = find_setup_command(run, true);
    g_autofree char *command = certain != NULL ? g_strdup(certain) : find_setup_command(run, false);
    if (command == NULL)
        return true;
    g_auto(GStrv) hosts = registries_setup_hosts(run, error);
    if (hosts == NULL)
        return false;
    const char *prefix = certain != NULL ? "" : "# ";
    g_string_append_printf(
        out,
        "\n# Installs what the checks need, in the sandbox. It alone may use the network.\n"
        "%ssetup:\n%s  run: ",
        prefix, prefix);
    yaml_append_text(out, command);
    for (size_t i = 0; hosts[i] != NULL; i++) {
        if (i == 0)
            g_string_append_printf(out, "\n%s  network: [", prefix);
        else
            g_string_append(out, ", ");
        yaml_append_text(out, hosts[i]);
    }
    g_string_append(out, hosts[0] != NULL ? "]\n" : "\n");
    return true;
}

static void append_tools(GString *out, const char *key, const GPtrArray *tools)
{
    g_string_append_printf(out, "%s:\n", key);
    FOR_EACH(const DetectedTool, tool, tools) {
        bool at_top = tool->dir == NULL || text_equal(tool->dir, ".");
        yaml_append_text(g_string_append(out, at_top ? "  - " : "  - run: "), tool->command);
        if (!at_top)
            yaml_append_text(g_string_append(out, "\n    dir: "), tool->dir);
        g_string_append_c(out, '\n');
    }
}

char *template_policy(Run *run, GError **error)
{
    g_autoptr(GPtrArray) linters = lint_detect_tools(run, error);
    g_autoptr(GPtrArray) suites = linters != NULL ? tests_detect_tools(run, error) : NULL;
    g_autoptr(GString) out = g_string_new(
        "# gate's policy. It is read from the base branch, so a change never judges itself.\n"
        "# `gate policy` checks this file, and `gate explain` lists the rules.\n"
        "version: 1\n"
        "mode: enforce # `report` comments and fails nothing\n");
    if (suites == NULL || !append_setup(out, run, error))
        return NULL;

    g_string_append(out, "\n# Only what a change adds to these linters' findings counts.\n");
    if (linters->len > 0)
        append_tools(out, "lint", linters);
    else
        g_string_append(
            out, "# None was detected; the built-in checks run anyway.\n# lint: ruff check\n");
    g_string_append(out, "\n# The tests nearest to a change run first, then all of them.\n");
    if (suites->len > 0)
        append_tools(out, "test", suites);
    else
        g_string_append(
            out,
            "# None were detected. Name the command, or write `test: []`.\n# test: make check\n");
    g_string_append(out, "\n# Changes to these paths always need a person.\n"
                         "# paths:\n#   review: [\"src/auth/**\", \"migrations/**\"]\n");
    return g_strdup(out->str);
}

char *template_workflow(const char *action, bool for_gitea)
{
    return g_strdup_printf(
        "name: gate\n"
        "on:\n"
        "  pull_request:\n"
        "    types: [opened, synchronize, reopened, edited] # edited: a new target branch\n"
        "  pull_request_review:\n"
        "%s"
        "permissions: {}\n"
        "jobs:\n"
        "  # Require the status `gate` in the branch's protection, not this job.\n"
        "  judge:\n"
        "    runs-on: ubuntu-24.04\n"
        "    permissions:\n"
        "      contents: read\n"
        "      pull-requests: write # the comment\n"
        "      statuses: write # the verdict\n"
        "    steps:\n"
        "      - uses: actions/checkout@v%d\n"
        "        with:\n"
        "          persist-credentials: false\n"
        "      # Put the project's toolchain on PATH here. Leave its dependencies to `setup`.\n"
        "      - uses: %s\n",
        for_gitea ? "" : "  merge_group:\n", for_gitea ? 4 : 6, action);
}
