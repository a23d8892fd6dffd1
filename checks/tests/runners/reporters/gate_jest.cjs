// jest writes its own report only at the very end. Until that replaces them, these events tell gate
// how far a run came.
const { appendFileSync } = require('fs');
const { join, relative } = require('path');

const report = join(process.env.GATE_OUT, 'report');
const top = process.cwd();
const running = new Set();

// The code under test may read the arguments, and must not find gate's among them.
const firstOfOurs = process.argv.findIndex((word) => word.endsWith('/gate_jest.cjs'));
if (firstOfOurs > 0) process.argv.splice(firstOfOurs);

const send = (event, path, name, text) =>
  appendFileSync(report, JSON.stringify({ event, unit: relative(top, path), name, text }) + '\n');

module.exports = class Progress {
  onTestStart({ path }) {
    running.add(path);
    send('start', path, '');
  }

  onTestResult({ path }, { testResults, failureMessage }) {
    running.delete(path);
    for (const { status, fullName, failureMessages } of testResults) {
      const event = status === 'passed' || status === 'failed' ? status : 'skipped';
      send(event, path, fullName.trimStart() || 'unnamed test', failureMessages.join('\n'));
    }
    if (failureMessage && !testResults.some(({ status }) => status === 'failed'))
      send('failed', path, '', failureMessage);
    // Files run side by side, and gate takes the last start for the one that never ended.
    const [oldest] = running;
    if (oldest) send('start', oldest, '');
  }
};
