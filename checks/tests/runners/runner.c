#include "checks/tests/runners/runner.h"

extern const Runner runner_django, runner_pytest, runner_unittest, runner_jest, runner_vitest,
    runner_mocha, runner_ava, runner_node_tap, runner_node, runner_go, runner_cargo, runner_ctest,
    runner_meson, runner_rspec, runner_rails, runner_rake, runner_phpunit, runner_maven,
    runner_gradle, runner_bats;

/* Of those with the same `sources`, the first that is detected in a folder is the one. */
const Runner *const runners[] = {
    &runner_django, &runner_pytest,  &runner_unittest, &runner_jest,   &runner_vitest,
    &runner_mocha,  &runner_ava,     &runner_node_tap, &runner_node,   &runner_go,
    &runner_cargo,  &runner_ctest,   &runner_meson,    &runner_rspec,  &runner_rails,
    &runner_rake,   &runner_phpunit, &runner_maven,    &runner_gradle, &runner_bats,
    &runner_junit,  &runner_tap,     &runner_exit,     NULL,
};

const Runner *runner_find(const char *name)
{
    FOR_EACH_ROW(Runner, runner, runners) {
        if (text_equal(runner->name, name))
            return runner;
    }
    return NULL;
}

static void add_rows(GArray *all, const SettingsFile *rows, const char *tool)
{
    for (; rows->file != NULL; rows++) {
        SettingsFile row = *rows;
        row.tool = row.tool ?: tool;
        g_array_append_val(all, row);
    }
}

const SettingsFile *test_settings(void)
{
    static GArray *settings;
    if (g_once_init_enter(&settings)) {
        GArray *all = g_array_new(true, true, sizeof(SettingsFile));
        for (size_t i = 0; runners[i] != NULL; i++) {
            if (runners[i]->settings != NULL &&
                (i == 0 || runners[i]->settings != runners[i - 1]->settings))
                add_rows(all, runners[i]->settings, runners[i]->name);
        }
        add_rows(all, other_tool_settings, NULL);
        g_once_init_leave(&settings, all);
    }
    return (const SettingsFile *)settings->data;
}
