// The runner with which jest tries mutants. jest loads a file's modules afresh for each.
const { dirname, relative } = require('path');
const runTrials = require('./gate_trials.cjs');

const core = Object.keys(require.cache).find((path) => /@jest.core.build/.test(path));
const loaded = require(require.resolve('jest-runner', { paths: [dirname(core)] }));
const top = process.cwd();

const escape = (name) => name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

module.exports = class Trials extends (loaded.default || loaded) {
  async runTests(tests, watcher, ...rest) {
    const options = { ...rest.pop(), serial: true };
    const settings = this._globalConfig;
    let hasFailed;
    this.on('test-file-failure', () => (hasFailed = true));
    this.on('test-file-success', ([, result]) => (hasFailed = hasFailed || result.numFailingTests));
    await runTrials(async ({ units, bail }) => {
      hasFailed = false;
      for (const test of tests) {
        const names = units[relative(top, test.path)];
        if (!names || (bail && hasFailed)) continue;
        const pattern = names.length > 0 ? `^(${names.map(escape).join('|')})$` : undefined;
        this._globalConfig = { ...settings, testNamePattern: pattern };
        await super.runTests([test], watcher, ...rest, options);
      }
    });
    // What a mutant left open must not keep the process alive.
    process.exit(0);
  }
};
