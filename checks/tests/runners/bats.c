/* Bats. Its own formatters name no files or wait for the end, so gate reads what they would. */
#include "checks/project/package_scripts.h"
#include "checks/tests/runners/targets.h"
#include "gate/base/regex.h"

/* It has to be a program, and the files of $GATE_IN are not. */
#define MAKE_FORMATTER                                                                             \
    "gate_formatter=$(mktemp) && chmod +x \"$gate_formatter\" && "                                 \
    "printf '#!/bin/sh\\nexec tee " REPORT_WORD "\\n' >\"$gate_formatter\"\n"

static char *detect(const Project *project, const char *dir)
{
    if (!text_equal(dir, "."))
        return NULL;
    g_autoptr(GTree) folders = string_map_new(NULL);
    FOR_EACH(const TreeFile, file, project->files) {
        /* Folders further down hold Bats itself and its libraries, or tests that need more. */
        if (regex_finds(REGEX("^((tests?|spec)/((unit|bats)/)?)?[^/]+\\.bats$"), file->path))
            g_tree_insert(folders, g_path_get_dirname(file->path), NULL);
    }
    GString *command = g_string_new("bats");
    FOR_EACH_NODE(folder, folders)
        script_add_path(command, g_tree_node_key(folder));
    return g_string_free(command, g_tree_nnodes(folders) == 0);
}

static bool is_target(Strings arguments, size_t index)
{
    return argument_is_operand(
        arguments, index,
        REGEX("^(-[fFjo]|--((negative-)?filter(-\\w+)?|(report-)?formatter|jobs|output|"
              "gather-test-outputs-in|code-quote-style|line-reference-format))$"));
}

static bool read_settings(Invocation *invocation, G_GNUC_UNUSED const Project *project,
                          G_GNUC_UNUSED const char *dir)
{
    bool recurses =
        arguments_match((Strings)invocation->arguments, REGEX("^(-[a-z]*r[a-z]*|--recursive)$"));
    return targets_read(invocation, is_target, recurses ? "**/*.bats" : "*.bats");
}

static bool runs_file(const Invocation *invocation, const char *path)
{
    return regex_finds(invocation->test_files ?: REGEX("\\.bats$"), path);
}

static void write_script(GString *script, const Invocation *invocation, const Selection *selection)
{
    g_string_append_printf(script, "%s%s%s", NPM_PRELUDE, MAKE_FORMATTER, invocation->before);
    targets_write(script, invocation, selection, is_target);
    g_string_append(script, " --formatter \"$gate_formatter\"");
}

static void reproduce(GString *command, const Invocation *invocation, const TestCase *test)
{
    g_string_append(command, invocation->before);
    script_add_path(command, test->unit);
    if (*test->name != '\0') {
        g_string_append(command, " --filter");
        script_add_choice(command, "^", STRINGS(test->name), "$");
    }
}

const Runner runner_bats = {
    .name = "bats",
    .words = WORDS("bats"),
    .sources = STRINGS("*.{sh,bash,bats}"),
    .settings = SETTINGS(TEST_DATA("setup_suite.bash")),
    .detect = detect,
    .read_settings = read_settings,
    .runs_file = runs_file,
    .is_optional = true,
    .write_script = write_script,
    .write_reproduction = reproduce,
    .read = report_read_bats,
};
