#include "checks/tests/runners/runner.h"

extern const Runner runner_pytest, runner_unittest, runner_jest, runner_vitest, runner_mocha,
    runner_node, runner_go, runner_cargo, runner_ctest;

const Runner *const runners[] = {
    &runner_pytest, &runner_unittest, &runner_jest,  &runner_vitest, &runner_mocha,
    &runner_node,   &runner_go,       &runner_cargo, &runner_ctest,  &runner_junit,
    &runner_tap,    &runner_exit,     NULL,
};

const Runner *runner_find(const char *name)
{
    FOR_EACH_ROW(Runner, runner, runners) {
        if (text_equal(runner->name, name))
            return runner;
    }
    return NULL;
}
