// Preloaded into AVA's main process, it tells gate what the worker of each file reports.
const childProcess = require('child_process');
const { appendFileSync, readFileSync } = require('fs');
const { syncBuiltinESMExports } = require('module');
const { join, relative } = require('path');
const threads = require('worker_threads');

const { env } = process;
const top = process.cwd();
const send = (fields) => appendFileSync(join(env.GATE_OUT, 'report'), JSON.stringify(fields) + '\n');
const OUTSIDE_TESTS =
  /^(hook-failed|uncaught-exception|unhandled-rejection|internal-error|missing-ava-import)$/;

let files = 0;
let planned = 0;

function textOf(error = {}) {
  const details = error.formattedDetails || error.values || [];
  const shown = details.map(({ label, formatted }) => `${label}\n${formatted}`);
  const { message } = error.originalError || error;
  const heading = error.name && `${error.name}: ${message || error.assertion || ''}`;
  return [heading, ...shown, error.formattedError, error.stack].filter(Boolean).join('\n');
}

function listen(worker, file) {
  const unit = relative(top, file.replace(/^file:\/\//, ''));
  const pending = new Set();
  files += 1;
  worker.on('message', (message) => {
    const { type, title: name, skip, todo, knownFailing, err } = (message && message.ava) || {};
    if (type === 'selected-test') {
      planned += 1;
      if (skip || todo) send({ event: 'skipped', unit, name });
      else pending.add(name);
    } else if (type === 'test-passed' || type === 'test-failed') {
      const passed = knownFailing ? 'skipped' : 'passed';
      pending.delete(name);
      send({ event: type === 'test-passed' ? passed : 'failed', unit, name, text: textOf(err) });
    } else if (OUTSIDE_TESTS.test(type)) {
      send({ event: 'failed', unit, name: '', text: textOf(err) });
    }
  });
  worker.on('exit', () => pending.forEach((name) => send({ event: 'start', unit, name })));
}

function watchThreads({ probes }) {
  threads.Worker = class extends threads.Worker {
    constructor(path, options = {}) {
      const { file } = (options.workerData || {}).options || {};
      const told = file && probes && { GATE_TEST: JSON.stringify([file, '']) };
      super(path, told ? { ...options, env: { ...options.env, ...told } } : options);
      if (file) listen(this, file);
    }
  };
}

// A process learns of its file only from the first message that it gets.
function watchProcesses() {
  const { fork } = childProcess;
  childProcess.fork = (...given) => {
    const child = fork(...given);
    const { send: tell } = child;
    child.send = (message, ...rest) => {
      if (message.ava && message.ava.type === 'options') listen(child, message.ava.options.file);
      return tell.call(child, message, ...rest);
    };
    return child;
  };
}

// The tests, and any AVA that they start, inherit the mark.
const isAva = /(\/ava|\/ava\/(entrypoints\/)?cli\.m?js)$/.test(process.argv[1] || '');
if (threads.isMainThread && isAva && !env.GATE_AVA) {
  env.GATE_AVA = '1';
  const selection = JSON.parse(readFileSync(join(env.GATE_IN, 'selection.json')));
  watchThreads(selection);
  watchProcesses();
  syncBuiltinESMExports();
  process.on('exit', () => {
    // The chosen files may be none that AVA takes for tests.
    if (files === 0 && !selection.excludes) process.exitCode = 0;
    send({ event: 'end', planned });
  });
}
