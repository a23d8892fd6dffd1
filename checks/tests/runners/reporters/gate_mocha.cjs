// The mocha reporter that selects tests for gate and reports each as it ends.
const { appendFileSync, readFileSync } = require('fs');
const { join, relative } = require('path');

const { excludes, units } = JSON.parse(readFileSync(join(process.env.GATE_IN, 'selection.json')));
const report = join(process.env.GATE_OUT, 'report');
const top = process.cwd();

// The code under test may read the arguments, and must not find gate's among them.
const firstOfOurs = process.argv.lastIndexOf('--no-parallel');
if (firstOfOurs > 0) process.argv.splice(firstOfOurs);

const unitOf = (test) => relative(top, test.file || (test.parent && test.parent.file) || top);

function isWanted(test) {
  const names = units[unitOf(test)];
  if (names === undefined) return excludes;
  return !excludes && (names.length === 0 || names.includes(test.fullTitle()));
}

function prune(suite) {
  // One failure, which may be the base's own, must not keep the other tests from running.
  suite.bail(false);
  suite.tests = suite.tests.filter(isWanted);
  suite.suites.forEach(prune);
}

const send = (fields) => appendFileSync(report, JSON.stringify(fields) + '\n');

function sendTest(event, test, text) {
  const name = test.type === 'hook' ? '' : test.fullTitle();
  send({ event, unit: unitOf(test), name, text, retried: test.currentRetry() > 0 });
  if (event !== 'start') console.log(`${event}: ${test.fullTitle()}${text ? '\n' + text : ''}`);
}

module.exports = function Reporter(runner) {
  prune(runner.suite);
  runner.on('test', (test) => sendTest('start', test));
  runner.on('pass', (test) => sendTest('passed', test));
  runner.on('pending', (test) => sendTest('skipped', test));
  runner.on('fail', (test, error) => sendTest('failed', test, String(error.stack || error)));
  runner.on('end', () => send({ event: 'end', planned: runner.grepTotal(runner.suite) }));
};
