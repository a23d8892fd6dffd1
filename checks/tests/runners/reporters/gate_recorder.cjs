// @ts-check
// Notes the calls by which tests reach a changed function.
const { closeSync, fstatSync, openSync, writeSync } = require('fs');
const { join, relative } = require('path');
const { Encoder, OPAQUE, node } = require('./gate_values.cjs');

/** @typedef {import('./gate_values.cjs').Node} Node */

// Calls of one function in one test, before and after that test has reached a changed function.
const [IDLE_CALLS, BUSY_CALLS] = [5, 200];
// So many calls of each function are kept even if they reach no change: they make its objects.
const FIRST_CALLS = 3;
const [STEPS_LIMIT, LINE_LIMIT, FILE_LIMIT] = [12, 8000, 12e6];
// After the first of these, every test counts as idle. After the second, nothing is noted. Changed
// tests say what is intended, and so have a clock of their own.
const [THRIFTY_MS, MS_LIMIT] = [250, 500];

const { cpuUsage, env } = process;
const { stringify } = JSON;
const file = join(env.GATE_OUT || '', 'calls');
const changedTests = (env.GATE_RECORDS || '').split('\n').slice(1);
const secrets = (env.GATE_SECRETS || '').split(' ').map((name) => env[name] || '');
const secretParts = secrets.flatMap((secret) =>
  Array.from(secret.slice(4), (_, at) => secret.slice(at, at + 5)),
);

class Arguments extends Encoder {
  /** Varied, a part of a secret would get past gate's scrubber. @param {string} text */
  encodeText(text) {
    const isSecret = text.length <= LINE_LIMIT && secretParts.some((part) => text.includes(part));
    return isSecret ? 'a' : super.encodeText(text);
  }
}

/** @type {WeakMap<object, Node[]>} */
const histories = new WeakMap();
/** Before `super()`, a constructor has no object yet. @type {[() => object, Node][]} */
let unborn = [];
const [usualClock, changedClock] = [{ ms: 0 }, { ms: 0 }];
/** @type {Map<number, number>} */
const totals = new Map();
let isNoting = false;

/** @param {string} path @param {string} name */
const newTest = (path, name) => ({
  path,
  name,
  clock: changedTests.some((changed) => name.includes(changed)) ? changedClock : usualClock,
  hasReachedChange: false,
  counts: new Map(),
  pending: '',
  written: new Set(),
});
let test = newTest('', '');

/** @param {[() => object, Node]} constructor */
function isStillUnborn([receiver, call]) {
  try {
    if (!histories.has(receiver())) histories.set(receiver(), [call]);
    return false;
  } catch {
    return true;
  }
}

// Whether the function was called from its own file, as one method calls another.
function isInnerCall() {
  const { prepareStackTrace } = Error;
  /** @type {{stack: string[]}} */
  const holder = { stack: [] };
  Error.prepareStackTrace = (_, frames) => frames.map((frame) => frame.getFileName());
  Error.captureStackTrace(holder, note);
  const [, , own, caller] = holder.stack;
  Error.prepareStackTrace = prepareStackTrace;
  return own === caller;
}

/** @param {string} kind @param {any} receiver @param {Node} call */
function stepsOf(kind, receiver, call) {
  if (kind === 'constructor') unborn.push([receiver, call]);
  if (kind !== 'method') return [call];
  const history = histories.get(receiver()) || [OPAQUE];
  const steps = [...history, call];
  if (history.length < STEPS_LIMIT && !isInnerCall()) history.push(call);
  return steps;
}

/** @param {Node[]} steps @param {boolean} isKept */
function send(steps, isKept) {
  const unit = test.path && relative(env.GATE_TOP || '', test.path);
  const line = stringify({ input: node('steps', steps), unit, name: test.name }) + '\n';
  if (line.length <= LINE_LIMIT && !test.written.has(line)) test.pending += line;
  test.written.add(line);
  if (!isKept) return;
  const descriptor = openSync(file, 'a');
  if (fstatSync(descriptor).size < FILE_LIMIT) writeSync(descriptor, test.pending);
  closeSync(descriptor);
  test.pending = '';
}

/**
 * @param {string} path @param {string} name @param {number} entry @param {string} kind
 * @param {boolean} isChanged @param {() => object} receiver @param {ArrayLike<any>} values
 */
function note(path, name, entry, kind, isChanged, receiver, values) {
  if (test.path !== path || test.name !== name) test = newTest(path, name);
  test.hasReachedChange ||= isChanged;
  const count = (test.counts.get(entry) || 0) + 1;
  test.counts.set(entry, count);
  const limit = test.hasReachedChange && test.clock.ms < THRIFTY_MS ? BUSY_CALLS : IDLE_CALLS;
  if (isNoting || count > limit || test.clock.ms > MS_LIMIT) return;
  isNoting = true;
  const start = cpuUsage();
  try {
    unborn = unborn.filter(isStillUnborn).slice(-STEPS_LIMIT);
    const encoder = new Arguments(
      (value) => histories.get(value) && node('steps', histories.get(value)?.slice()),
    );
    const list = Array.from(values, (value, at) =>
      node('argument', [encoder.encode(value)], { at }),
    );
    const total = (totals.get(entry) || 0) + 1;
    totals.set(entry, total);
    const steps = stepsOf(kind, receiver, node('call', list, { entry }));
    send(steps, test.hasReachedChange || total <= FIRST_CALLS);
  } catch {
    // A call that cannot be noted must not fail its test.
  }
  test.clock.ms += cpuUsage(start).user / 1000;
  isNoting = false;
}

module.exports = { note };
