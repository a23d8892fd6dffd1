// @ts-check
// Makes the calls that gate asks for. checks/tests/behavior/search/driver.h has the protocol.
// A stub among the tests starts it, so that modules load just as they do for those.
const fs = require('fs');
const { homedir, tmpdir } = require('os');
const { join } = require('path');
const { Script } = require('vm');
const { Worker } = require('worker_threads');
const { Unfit, find, host, loadAll, modules, takeStep } = require('./gate_calls.cjs');
const { Snapshot, classesOf } = require('./gate_values.cjs');

/** @typedef {import('./gate_values.cjs').Node} Node */

const WAIT_FACTOR = 3;
const MISTAKE =
  /^(Cannot (read|set|destructure|convert|mix|use 'in'|access|assign|create)|Invalid (array|string|count|time|code)|Maximum call|Reduce of|Division by|Assignment to|to\w+\(\) (digits )?argument)|is not (defined|iterable|a (function|constructor))/;
const MARKER = 'gate-marker';

const { GATE_PIPES = '' } = process.env;
const { setTimeout, clearTimeout, performance } = globalThis;
const start = process.cwd();
/** @type {Set<number>} */
const hits = new Set();

class Hung extends Error {}

const timed = new Script('globalThis.gateJob()');

/** @template T @param {() => T} job @param {number} timeout @returns {T} */
function within(job, timeout) {
  Object.assign(globalThis, { gateJob: job });
  return timed.runInThisContext({ timeout });
}

/** @type {Worker | undefined} */
let watchdog;

// Only another thread can end a loop that starts after an `await`.
function watch() {
  const { parentPort, workerData } = require('worker_threads');
  let timer = setTimeout(() => {});
  parentPort?.on('message', ([limit, answer]) => {
    clearTimeout(timer);
    if (!limit) return;
    timer = setTimeout(() => {
      require('fs').writeSync(workerData, answer);
      process.kill(process.pid, 'SIGKILL');
    }, limit);
  });
}

/** @param {Promise<any>} promise @param {number} limit @param {number} answers */
async function settle(promise, limit, answers) {
  watchdog ??= new Worker(`(${watch})()`, {
    eval: true,
    workerData: answers,
    env: {},
    execArgv: [],
  });
  watchdog.postMessage([2 * limit, '{"is": "ending", "after": "hung"}\n']);
  let timer;
  const late = new Promise((_, reject) => (timer = setTimeout(reject, limit, new Hung())));
  try {
    return await Promise.race([promise, late]);
  } finally {
    clearTimeout(timer);
    watchdog.postMessage([0]);
  }
}

/** Callers tell errors of one class apart by these. @param {any} error */
const findCodes = (error) =>
  Object.fromEntries(
    ['statusCode', 'status', 'code']
      .filter((name) => ['number', 'string'].includes(typeof error?.[name]))
      .map((name) => [name, String(error[name])])
      .filter(([, code]) => /^[\w .-]{0,60}$/.test(code)),
  );

/** @param {any} error */
function describe(error) {
  if (error instanceof Unfit) return { is: 'unfit', message: error.message };
  if (error instanceof Hung || error?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT')
    return { is: 'hung' };
  const types = classesOf(error);
  const message = String(error?.message ?? error)
    .slice(0, 4000)
    .replace(/[\0\p{Surrogate}]/gu, '');
  const isMistake = /^(Type|Range|Reference)Error$/.test(types[0]) && MISTAKE.test(message);
  const isOwn = !error?.errno && !error?.cause && !/^.*\n.*(node_modules|node:)/.test(error?.stack);
  const codes = isOwn ? findCodes(error) : {};
  return { is: isMistake ? 'crashed' : 'raised', types, message, is_own: isOwn, codes };
}

/** @param {number} limit */
async function takeMarker(limit) {
  const isBusy = () => process.getActiveResourcesInfo().some((kind) => /Process|FSReq/.test(kind));
  for (const end = performance.now() + limit; isBusy() && performance.now() < end;)
    await new Promise((resolve) => setTimeout(resolve, 2));
  const files = [homedir(), start].flatMap((folder) =>
    fs.readdirSync(folder).flatMap((name) => (name.startsWith(MARKER) ? join(folder, name) : [])),
  );
  files.forEach((file) => fs.rmSync(file, { recursive: true }));
  const { env } = host.scope.process;
  return Boolean(env.GATE_MARKER && delete env.GATE_MARKER) || files.length > 0;
}

/** @param {Node} input @param {any} request @param {number} answers */
async function call(input, { ms, watches, unread }, answers) {
  /** @type {any} */
  const answer = { is: 'returned', results: [] };
  const snapshot = (/** @type {any} */ value) => new Snapshot().encode(value);
  await loadAll(input);
  hits.clear();
  const began = process.cpuUsage();
  try {
    answer.origin = find(input.v[0])[2];
    /** @type {any} */
    let subject;
    for (const [index, step] of input.v.entries()) {
      /** @type {any[]} */
      const passed = [];
      const finish = (/** @type {any} */ result) => {
        if (index === 0) subject = result;
        const first = new Snapshot();
        answer.results.push(first.encode(result));
        if (index < input.v.length - 1) return;
        answer.arguments = passed.map(snapshot);
        if (index > 0) answer.state = snapshot(subject);
        if (first.hasObjects) answer.details = new Snapshot(unread).encode(result);
      };
      const promise = within(() => {
        const result = takeStep(subject, step, passed);
        return typeof result?.then === 'function' ? result : finish(result);
      }, ms);
      answer.is_awaited = promise !== undefined;
      if (promise === undefined) continue;
      const result = await settle(promise, WAIT_FACTOR * ms, answers);
      within(() => finish(result), ms);
    }
  } catch (error) {
    Object.assign(answer, describe(error));
  }
  Object.assign(answer, { ms: Math.floor(process.cpuUsage(began).user / 1000), hits: [...hits] });
  return watches ? { ...answer, is_marked: await takeMarker(ms) } : answer;
}

/** @param {number} descriptor */
function readRequest(descriptor) {
  const pieces = [];
  do {
    const piece = Buffer.allocUnsafe(65536);
    pieces.push(piece.subarray(0, fs.readSync(descriptor, piece)));
  } while (pieces.at(-1)?.at(-1) !== 10);
  return JSON.parse(Buffer.concat(pieces).toString());
}

/** What a call prints is of no use, and nothing that it does may end the process. @param {any} scope */
function muffle(scope) {
  for (const method of ['log', 'info', 'warn', 'error', 'debug']) scope.console[method] = () => {};
  process.stdout.write = process.stderr.write = () => true;
  scope.process.exit = () => {
    throw new (class ProcessExit extends Error {})('it called process.exit');
  };
  for (const event of ['uncaughtException', 'unhandledRejection'])
    process.removeAllListeners(event).on(event, () => {});
}

/** Never ends. @param {any} scope @param {Function[]} loaders @param {() => void} [reset] */
async function serve(scope, loaders, reset) {
  Object.assign(host, { scope, loaders });
  muffle(scope);
  const requests = fs.openSync(join(GATE_PIPES, 'requests'), 'r');
  const answers = fs.openSync(join(GATE_PIPES, 'answers'), 'w');
  const send = (/** @type {object} */ answer) =>
    fs.writeFileSync(answers, JSON.stringify(answer) + '\n');
  const greet = () => {
    fs.writeFileSync(join(fs.mkdtempSync(join(tmpdir(), 'gate')), 'start'), '');
    send({ is: 'ready', home: homedir(), restarts_in_place: Boolean(reset) });
  };
  fs.writeFileSync(join(GATE_PIPES, 'ready'), '');
  fs.writeSync(answers, '\n');
  for (greet(); ;) {
    const request = readRequest(requests);
    if (request.restart && !reset) process.kill(process.pid, 'SIGKILL');
    if (request.restart) {
      reset?.();
      modules.clear();
      greet();
    }
    for (const [number, input] of request.inputs ?? []) {
      const answer = await call(input, request, answers);
      send({ ...answer, number });
      if (answer.is === 'hung') break;
    }
  }
}

module.exports = { hits, serve };
