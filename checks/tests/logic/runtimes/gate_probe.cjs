// What probes call. It is preloaded, so it is outside the runner's sandbox and its mocks.
const { closeSync, openSync, writeSync } = require('fs');
const { join, relative } = require('path');

const { env } = process;
const { stringify } = JSON;
const trace = join(env.GATE_OUT || join(__dirname, '../out'), 'trace');
const top = (env.GATE_TOP = env.GATE_TOP || process.cwd());
const lastSeenIn = new Map();
const jestStates = new WeakMap();
const recorder = env.GATE_RECORDS && require('./gate_recorder.cjs');
const driver = env.GATE_PIPES && require('./gate_driver.cjs');
let named = env.GATE_TEST ? JSON.parse(env.GATE_TEST) : [];

// The state of jest-circus is under a symbol that is in no registry.
function isInJestTest(scope) {
  if (!jestStates.get(scope)) {
    const symbols = Object.getOwnPropertySymbols(scope);
    jestStates.set(scope, symbols.find(({ description }) => description === 'JEST_STATE_SYMBOL'));
  }
  const state = scope[jestStates.get(scope)];
  return !state || state.currentlyRunningTest;
}

// The full name of one of vitest's tests.
const titleOf = (task) =>
  task && !task.filepath ? `${titleOf(task.suite)} ${task.name}`.trimStart() : '';

// The file and the name of the test that is running, as far as they are known.
function currentTest(scope) {
  const vitest = scope.__vitest_worker__;
  if (vitest && vitest.filepath) {
    const task = vitest.current;
    return [vitest.filepath, task && !task.tasks ? titleOf(task) : ''];
  }
  const { state } = scope[Symbol.for('$$jest-matchers-object')] || {};
  if (state && state.testPath)
    return [state.testPath, (isInJestTest(scope) && state.currentTestName) || ''];
  return named;
}

function record(key, number, kind, [path = '', name = '']) {
  const last = lastSeenIn.get(number);
  if (last && last[0] === path && last[1] === name) return;
  lastSeenIn.set(number, [path, name]);
  const unit = path && relative(top, path);
  const descriptor = openSync(trace, 'a');
  writeSync(descriptor, stringify({ [key]: number, kind, unit, name }) + '\n');
  closeSync(descriptor);
}

function alterationOf(value) {
  if (typeof value === 'boolean') return ['truth', () => !value];
  if (typeof value === 'number') return Number.isFinite(value) ? ['number', () => value + 1] : [];
  if (typeof value === 'string') return ['text', () => value + 'x'];
  if (Array.isArray(value)) return value.length > 0 ? ['list', () => value.slice(0, -1)] : [];
  if (value === null || typeof value !== 'object') return [];
  const parent = Object.getPrototypeOf(value);
  if (parent && Object.getPrototypeOf(parent)) return ['object', () => undefined];
  return Object.keys(value).length > 0 ? ['map', () => ({})] : [];
}

const runtime = {
  mutant: Number(env.GATE_MUTANT || -1),
  titleOf,

  probe(scope, number, kind) {
    if (driver) driver.hits.add(number);
    const isOn = number === runtime.mutant;
    if (isOn) record('mutant', number, kind, []);
    else if (runtime.mutant < 0) record('probe', number, kind, currentTest(scope));
    return isOn;
  },

  alter(scope, number, value, isResult) {
    if (runtime.mutant >= 0 && number !== runtime.mutant) return value;
    const [kind, change] = alterationOf(value);
    if (!kind || (kind === 'object' && !isResult)) return value;
    return runtime.probe(scope, number, kind) ? change() : value;
  },

  call(scope, ...call) {
    if (!recorder) return;
    const [path = '', name = ''] = currentTest(scope);
    recorder.note(path, name, ...call);
  },

  serve: driver && driver.serve,

  // For a runner that does not show its test to the code. Other processes learn of it too.
  enter(...test) {
    named = test;
    env.GATE_TEST = stringify(test);
  },
};

// Under `node --test` each file has a process, and only hooks see its tests.
if (env.NODE_TEST_CONTEXT && !env.GATE_TEST && runtime.mutant < 0) {
  const path = process.argv[1];
  const { afterEach, beforeEach } = require('node:test');
  runtime.enter(path);
  beforeEach((test) => runtime.enter(path, test.fullName || test.name));
  afterEach(() => runtime.enter(path));
}

module.exports = process.gateProbe = runtime;
