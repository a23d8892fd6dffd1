// @ts-check
// Makes the calls that gate asks for. checks/tests/behavior/search/driver.h has the protocol.
// A stub among the tests starts it, so that modules load just as they do for those.
const fs = require('fs');
const { homedir, tmpdir } = require('os');
const { dirname, join, relative } = require('path');
const { Script } = require('vm');
const { Worker } = require('worker_threads');
const { Snapshot } = require('./gate_values.cjs');

/** @typedef {import('./gate_values.cjs').Node} Node */
/** @typedef {{scope: any, loaders: ((path: string) => any)[], reset?: () => void}} Host */

const WAIT_FACTOR = 3;
const MISTAKE =
  /^(Cannot (read|set|destructure|convert|mix|use 'in'|access|assign|create)|Invalid (array|string|count|time|code)|Maximum call|Reduce of|Division by|Assignment to|to\w+\(\) (digits )?argument)|is not (defined|iterable|a (function|constructor))/;
const MARKER = 'gate-marker';

const { GATE_PIPES = '', GATE_ROOT = '', GATE_STUB = '' } = process.env;
const { setTimeout, clearTimeout, performance } = globalThis;
const start = process.cwd();
/** @type {Set<number>} */
const hits = new Set();
/** @type {Map<string, any>} */
const modules = new Map();
/** @type {Host} */
let host;

class Unfit extends Error {}
class Hung extends Error {}

/** @param {string} path */
async function load(path) {
  const file = './' + relative(dirname(GATE_STUB), join(GATE_ROOT, path));
  const errors = [];
  for (const name of [file, file.replace(/\.([cm]?)tsx?$/, '.$1js'), file.replace(/\.\w+$/, '')]) {
    for (const loader of host.loaders) {
      try {
        return { exports: await loader(name) };
      } catch (error) {
        errors.push(String(error).split('\n')[0]);
      }
    }
  }
  const own = errors.find((text) => !/dynamic import|require is not defined|Unknown file ext/.test(text));
  return { error: own || errors[0] };
}

/** @param {any} value */
async function loadAll(value) {
  if (value?.path && !modules.has(value.path)) modules.set(value.path, await load(value.path));
  for (const item of value?.v ?? []) if (item?.v) await loadAll(item);
}

/** What holds the thing, the thing, and the name that it is exported by. @param {Node} reference */
function find({ path, name }) {
  if (!path) return [undefined, host.scope[name], ''];
  const { exports, error } = modules.get(path);
  if (error) throw new Unfit(`its module does not load: ${error}`);
  const whole = typeof exports === 'function' ? exports : exports.default;
  const all = Object.entries({ ...whole, ...exports, default: whole });
  const [first, ...rest] = name.split('.');
  const isNameless = first === 'exports' || first === 'default';
  const [origin, found] =
    all.find(([key]) => key === first) ??
    all.find(([key, value]) => (isNameless ? key === 'default' : value?.name === first)) ??
    ['default', rest.length > 0 ? whole ?? exports : undefined];
  let [holder, thing] = [first in exports ? exports : whole, found];
  for (const part of rest) [holder, thing] = [thing, thing?.[part]];
  if (thing === undefined) throw new Unfit('its module does not export it');
  return [holder, thing, origin];
}

// It refuses a statement as SQLite does if the marker stands outside of any quotes.
function buildDatabase() {
  const run = (/** @type {any} */ statement) => {
    const code = String(statement?.text ?? statement?.sql ?? statement).replace(/(['"`])(?:\\.|(?!\1).)*\1/gs, '');
    if (code.includes('gate_marker')) throw new Error('near "gate_marker": syntax error');
    return [];
  };
  return Object.fromEntries('query execute exec prepare all get run raw'.split(' ').map((key) => [key, run]));
}

/** @param {Buffer} content */
function buildFile(content) {
  const path = join(fs.mkdtempSync(join(tmpdir(), 'gate')), 'archive.tar');
  fs.writeFileSync(path, content);
  return path;
}

/** @type {Record<string, (value: Node, items: any[]) => any>} */
const BUILDERS = {
  list: (_, items) => host.scope.Array.from(items),
  pair: (_, items) => items,
  choice: (_, [item]) => item,
  set: (_, items) => new host.scope.Set(items),
  map: (_, pairs) => new host.scope.Map(pairs),
  record: (_, pairs) => host.scope.Object.fromEntries(pairs),
  bytes: (_, [text]) => Buffer.from(text, 'latin1'),
  big: ({ name }) => BigInt(name),
  special: ({ name }) => (name === 'undefined' ? undefined : Number(name)),
  name: (value) => find(value)[1],
  date: (_, [year, month, day, hour = 0, minute = 0, second = 0, micro = 0]) =>
    new host.scope.Date(Date.UTC(year, month - 1, day, hour, minute, second, micro / 1000)),
  file: (_, [content]) => buildFile(content),
  folder: () => fs.mkdtempSync(join(tmpdir(), 'gate')),
  database: buildDatabase,
};

/** @param {any} value @returns {any} */
function build(value) {
  if (value === null || typeof value !== 'object') return value;
  if (value.t === 'call') return takeStep(undefined, value, []);
  if (value.t !== 'steps') return BUILDERS[value.t](value, value.v.map(build));
  const subject = build(value.v[0]);
  for (const step of value.v.slice(1)) takeStep(subject, step, []);
  return subject;
}

/** Adds what it passes to `passed`. @param {any} subject @param {Node} step @param {any[]} passed */
function takeStep(subject, step, passed) {
  const values = [];
  for (const { at, spreads, v } of step.v) {
    try {
      passed.push(build(v[0]));
    } catch (error) {
      throw error instanceof Unfit ? error : new Unfit('an argument cannot be made');
    }
    values.length = at;
    values.push(...(spreads ? passed.at(-1) : [passed.at(-1)]));
  }
  const isMember = step.kind === 'method' || step.kind === 'getter';
  if (isMember && !(step.name in subject)) throw new Unfit('its class does not have it by that name');
  const [holder, target] = isMember ? [subject, subject[step.name]] : find(step);
  if (step.kind === 'getter') return target;
  if (typeof target !== 'function') throw new Unfit('what has its name is no function');
  return step.kind === 'constructor' ? new target(...values) : target.apply(holder, values);
}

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
  watchdog ??= new Worker(`(${watch})()`, { eval: true, workerData: answers, env: {}, execArgv: [] });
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

/** @param {any} error */
function describe(error) {
  if (error instanceof Unfit) return { is: 'unfit', message: error.message };
  if (error instanceof Hung || error?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return { is: 'hung' };
  const types = [];
  for (let kind = Object(error); (kind = Object.getPrototypeOf(kind)); ) types.push(kind.constructor.name);
  const message = String(error?.message ?? error).slice(0, 4000).replace(/[\0\p{Surrogate}]/gu, '');
  const isMistake = /^(Type|Range|Reference)Error$/.test(types[0]) && MISTAKE.test(message);
  return { is: isMistake ? 'crashed' : 'raised', types, message };
}

/** @param {number} limit */
async function takeMarker(limit) {
  const isBusy = () => process.getActiveResourcesInfo().some((kind) => /Process|FSReq/.test(kind));
  for (const end = performance.now() + limit; isBusy() && performance.now() < end; )
    await new Promise((resolve) => setTimeout(resolve, 2));
  const files = [homedir(), start].flatMap((folder) =>
    fs.readdirSync(folder).flatMap((name) => (name.startsWith(MARKER) ? join(folder, name) : [])),
  );
  files.forEach((file) => fs.rmSync(file, { recursive: true }));
  const { env } = host.scope.process;
  return Boolean(env.GATE_MARKER && delete env.GATE_MARKER) || files.length > 0;
}

/** @param {Node} input @param {any} request @param {number} answers */
async function call(input, { ms, watches }, answers) {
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
        answer.results.push(snapshot(result));
        if (index < input.v.length - 1) return;
        answer.arguments = passed.map(snapshot);
        if (index > 0) answer.state = snapshot(subject);
      };
      const promise = within(() => {
        const result = takeStep(subject, step, passed);
        return typeof result?.then === 'function' ? result : finish(result);
      }, ms);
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
  for (const event of ['uncaughtException', 'unhandledRejection']) process.removeAllListeners(event).on(event, () => {});
}

/** Never ends. @param {any} scope @param {Host['loaders']} loaders @param {Host['reset']} reset */
async function serve(scope, loaders, reset) {
  host = { scope, loaders, reset };
  muffle(scope);
  const requests = fs.openSync(join(GATE_PIPES, 'requests'), 'r');
  const answers = fs.openSync(join(GATE_PIPES, 'answers'), 'w');
  const send = (/** @type {object} */ answer) => fs.writeFileSync(answers, JSON.stringify(answer) + '\n');
  const greet = () => send({ is: 'ready', home: homedir(), restarts_in_place: Boolean(reset) });
  fs.writeFileSync(join(GATE_PIPES, 'ready'), '');
  fs.writeSync(answers, '\n');
  for (greet(); ; ) {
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
