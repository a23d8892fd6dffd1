// The mocha reporter that selects tests for gate and reports each as it ends.
const { appendFileSync, readFileSync } = require('fs');
const { join, relative } = require('path');
const { inspect } = require('util');

const WHOLE = { compact: false, sorted: true, depth: 12, maxArrayLength: 1000 };

const selection = JSON.parse(readFileSync(join(process.env.GATE_IN, 'selection.json')));
const report = join(process.env.GATE_OUT, 'report');
const top = process.cwd();

// The code under test may read the arguments, and must not find gate's among them.
const firstOfOurs = process.argv.lastIndexOf('--no-parallel');
if (firstOfOurs > 0) process.argv.splice(firstOfOurs);

const unitOf = (test) => relative(top, test.file || (test.parent && test.parent.file) || top);

function isWanted(test, { excludes, units }) {
  const names = units[unitOf(test)];
  if (names === undefined) return excludes;
  return !excludes && (names.length === 0 || names.includes(test.fullTitle()));
}

const allTests = new Map();

function prune(suite, choice) {
  // One failure, which may be the base's own, must not keep the other tests from running.
  suite.bail(Boolean(choice.bail));
  if (!allTests.has(suite)) allTests.set(suite, suite.tests);
  suite.tests = allTests.get(suite).filter((test) => isWanted(test, choice));
  suite.suites.forEach((inner) => prune(inner, choice));
}

const send = (fields) => appendFileSync(report, JSON.stringify(fields) + '\n');

function sendTest(event, test, text) {
  const name = test.type === 'hook' ? '' : test.fullTitle();
  send({ event, unit: unitOf(test), name, text, retried: test.currentRetry() > 0 });
  if (event !== 'start') console.log(`${event}: ${test.fullTitle()}${text ? '\n' + text : ''}`);
}

// What a `before` or `after` hook runs, it runs for all the tests that share it.
function tellProbes(runner) {
  const { enter } = process.gateProbe;
  runner.on('test', (test) => enter(test.file, test.fullTitle()));
  runner.on('hook', ({ title, parent }) => /^"\w+ all"/.test(title) && enter(parent.file));
}

// Chai abridges the values in its message, and leaves it to the reporter to show how they differ.
function describe(error) {
  const text = String(error.stack || error);
  if (!error.showDiff || error.actual === undefined || error.expected === undefined) return text;
  try {
    const [actual, expected] = [error.actual, error.expected].map((value) =>
      (typeof value === 'string' ? value : inspect(value, WHOLE)).split('\n'),
    );
    if (actual.length + expected.length === 2 && !text.includes('…')) return text;
    const at = expected.concat(null).findIndex((line, index) => line !== actual[index]);
    const rows = [`- ${expected[at] ?? ''}`, `+ ${actual[at] ?? ''}`].join('\n');
    return text.replace(/(?=\n +at )|$/, () => `\n- expected  + actual\n${rows}`);
  } catch {
    return text;
  }
}

function reportTests(runner) {
  runner.on('test', (test) => sendTest('start', test));
  runner.on('pass', (test) => sendTest('passed', test));
  runner.on('pending', (test) => sendTest('skipped', test));
  runner.on('fail', (test, error) => sendTest('failed', test, describe(error)));
}

// The modules stay loaded from one trial to the next.
function runTrial({ suite, constructor: Runner }, trial) {
  prune(suite, trial);
  suite.reset();
  const runner = new Runner(suite, { cleanReferencesAfterRun: false });
  reportTests(runner);
  return new Promise((resolve) => runner.run(resolve)).then(() => runner.dispose());
}

module.exports = function Reporter(runner) {
  if (selection.trials) {
    const { exit } = process;
    const runTrials = require('./gate_trials.cjs');
    runner.run = () => runTrials((trial) => runTrial(runner, trial)).then(() => exit(0));
    return;
  }
  prune(runner.suite, selection);
  if (selection.probes) tellProbes(runner);
  reportTests(runner);
  runner.on('end', () => send({ event: 'end', planned: runner.grepTotal(runner.suite) }));
};
