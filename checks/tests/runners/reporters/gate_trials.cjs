// Tries one mutant after another in this process.
const { appendFileSync, readFileSync } = require('fs');
const { join } = require('path');
const { Worker } = require('worker_threads');

// A mutant's tests may take so many times as long as without it, and so much more.
const LIMIT_FACTOR = 3;
const LIMIT_MS = 2000;

const selection = JSON.parse(readFileSync(join(process.env.GATE_IN, 'selection.json')));
const report = join(process.env.GATE_OUT, 'report');
const { now } = Date;
const send = (event, fields) => appendFileSync(report, JSON.stringify({ event, ...fields }) + '\n');

// Only another thread can end a loop that never yields.
function watch() {
  const { parentPort, workerData } = require('worker_threads');
  let timer;
  parentPort.on('message', (limit) => {
    clearTimeout(timer);
    if (!limit) return;
    timer = setTimeout(() => {
      require('fs').appendFileSync(workerData, '{"event":"hung"}\n');
      process.kill(process.pid, 'SIGKILL');
    }, limit);
  });
}

async function runTrials(run) {
  const watchdog = new Worker(`(${watch})()`, { eval: true, workerData: report, env: {}, execArgv: [] });
  watchdog.unref();
  let limit = 0;
  for (const trial of selection.trials) {
    send('trial');
    const start = now();
    process.env.GATE_MUTANT = trial.mutant;
    process.gateProbe.mutant = trial.mutant;
    watchdog.postMessage(limit || selection.control_ms);
    await run(trial);
    watchdog.postMessage(0);
    send('end');
    limit = limit || LIMIT_FACTOR * (now() - start) + LIMIT_MS;
  }
}

module.exports = Object.assign(runTrials, { report, send });
