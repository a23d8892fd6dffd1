#include "checks/tests/runners/driver_hosts.h"

REPORTER(python_values, "gate_values.py");
REPORTER(python_recorder, "gate_recorder.py");
REPORTER(python_calls, "gate_calls.py");
REPORTER(python_driver, "gate_driver.py");
REPORTER(script_values, "gate_values.cjs");
REPORTER(script_recorder, "gate_recorder.cjs");
REPORTER(script_calls, "gate_calls.cjs");
REPORTER(script_driver, "gate_driver.cjs");
REPORTER(keeper, DRIVER_SCRIPT);

const Reporter *const driver_files[] = {
    &keeper,       &python_values, &python_recorder, &python_calls,  &python_driver,
    &script_calls, &script_values, &script_recorder, &script_driver, NULL,
};

const DriverHost driver_host_pytest = {
    .test = "def test_@name():\n@body",
    .equals = "assert @call == @value",
    .equals_strictly = "assert repr(@call) == repr(@value)",
    .raises = "import pytest\nwith pytest.raises(@error):\n    @call",
};

const DriverHost driver_host_unittest = {
    .test = "def test_@name(self):\n@body",
    .equals = "self.assertEqual(@call, @value)",
    .equals_strictly = "self.assertEqual(repr(@call), repr(@value))",
    .raises = "with self.assertRaises(@error):\n    @call",
};

#define LOADERS "[(path) => import(path), (path) => require(path)]"
#define SERVE(reset) "globalThis.process.gateProbe.serve(globalThis, " LOADERS reset ")"
#define EXPECTATIONS                                                                               \
    .test = "test(@title, async () => {\n@body});", .equals = "expect(@call).toEqual(@value);",    \
    .equals_strictly = "expect(@call).toStrictEqual(@value);",                                     \
    .raises = "expect(() => @call).toThrow();",                                                    \
    .rejects = "await expect(@call).rejects.toThrow();"
#define ASSERTIONS                                                                                 \
    .equals = "assert.deepStrictEqual(@call, @value);", .raises = "assert.throws(() => @call);",   \
    .rejects = "await assert.rejects(@call);",                                                     \
    .assertions = "const assert = @load(\"node:assert\");"

const DriverHost driver_host_jest = {
    /* A test that is an ES module has no `jest`, and the driver then restarts as a whole. */
    .stub = "test('gate', () => " SERVE(
        ", typeof jest === 'undefined' ? undefined : () => jest.resetModules()") ", 2e9);",
    EXPECTATIONS,
};

const DriverHost driver_host_vitest = {
    .stub = "test('gate', () => " SERVE(", () => vi.resetModules()") ", 2e9);",
    .import = "import { test, vi } from 'vitest';",
    EXPECTATIONS,
};

const DriverHost driver_host_mocha = {
    .stub = "(globalThis.it || globalThis.test)('gate', () => " SERVE() ").timeout(0);",
    .test = "it(@title, async () => {\n@body});",
    ASSERTIONS,
};

const DriverHost driver_host_node = {
    .stub = SERVE() ";",
    .test = "test(@title, async () => {\n@body});",
    ASSERTIONS,
};

const DriverHost driver_host_ava = {
    .stub = "test('gate', (t) => (t.timeout(2e9), " SERVE() "));",
    .import = "import test from 'ava';",
    .require = "const test = require('ava');",
    .is_dispensable = true,
    .test = "test(@title, async (t) => {\n@body});",
    .equals = "t.deepEqual(@call, @value);",
    .raises = "t.throws(() => @call);",
    .rejects = "await t.throwsAsync(@call);",
};

const DriverHost driver_host_node_tap = {
    .stub = SERVE() ";",
    .is_dispensable = true,
    .test = "t.test(@title, async (t) => {\n@body});",
    .equals = "t.strictSame(@call, @value);",
    .raises = "t.throws(() => @call);",
    .rejects = "await t.rejects(@call);",
};
