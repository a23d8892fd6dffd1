// Tries mutants in one of vitest's workers, loading the modules afresh for each. As a reporter it
// only makes itself the workers' runner. It stands in the project, to find the project's vitest.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const require = createRequire(import.meta.url);
const runTrials = require(join(process.env.GATE_IN, 'gate_trials.cjs'));
const top = process.env.GATE_TOP;

class Reporter {
  onInit({ projects }) {
    for (const { config } of projects) config.runner = fileURLToPath(import.meta.url);
  }
}

async function defineRunner() {
  const { vi } = await import('vitest');
  const { VitestTestRunner } = await import('vitest/runners');
  const core = createRequire(require.resolve('vitest/package.json')).resolve('@vitest/runner');
  const { startTests } = await import(pathToFileURL(core).href);

  return class Trials extends VitestTestRunner {
    async onBeforeCollect() {
      if (existsSync(runTrials.report)) return;
      await runTrials(async ({ units, bail }) => {
        this.trial = { bail };
        for (const [unit, names] of Object.entries(units)) {
          if (this.trial.hasEnded) break;
          Object.assign(this.trial, { unit, names });
          await this.runFile(resolve(top, unit));
        }
      });
      this.trial = undefined;
    }

    async runFile(path) {
      globalThis.__vitest_mocker__.reset();
      vi.resetModules();
      globalThis.__vitest_worker__.filepath = path;
      const [{ result }] = await startTests([path], this);
      if (result?.errors?.length) runTrials.send('failed', { unit: this.trial.unit, name: '' });
      vi.useRealTimers();
      vi.restoreAllMocks();
    }

    onBeforeRunTask(test) {
      const { names, hasEnded } = this.trial ?? { hasEnded: true };
      if (hasEnded || !names.includes(process.gateProbe.titleOf(test))) test.mode = 'skip';
      return super.onBeforeRunTask(test);
    }

    onAfterRunTask(test) {
      const { unit, bail } = this.trial;
      const passed = test.result.state === 'pass';
      this.trial.hasEnded = bail && !passed;
      runTrials.send(passed ? 'passed' : 'failed', { unit, name: process.gateProbe.titleOf(test) });
      return super.onAfterRunTask(test);
    }
  };
}

export default globalThis.__vitest_worker__ ? await defineRunner() : Reporter;
