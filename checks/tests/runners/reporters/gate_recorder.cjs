// @ts-check
// Notes the calls by which tests reach a changed function.
const { closeSync, openSync, writeSync } = require('fs');
const { join, relative } = require('path');
const { Encoder, OPAQUE, node } = require('./gate_values.cjs');

/** @typedef {import('./gate_values.cjs').Node} Node */

// Calls of one function in one test, before and after that test has reached a changed function.
const [IDLE_CALLS, BUSY_CALLS] = [5, 200];
const [STEPS_LIMIT, LINE_LIMIT, ALL_CALLS] = [12, 8000, 20000];

const { env } = process;
const { stringify } = JSON;
const file = join(env.GATE_OUT || '', 'calls');

/** @type {WeakMap<object, Node[]>} */
const histories = new WeakMap();
/** Before `super()`, a constructor has no object yet. @type {[() => object, Node][]} */
let unborn = [];
let left = ALL_CALLS;
let isBusy = false;

/** @param {string} path @param {string} name */
const newTest = (path, name) => ({
  path,
  name,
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

/** @param {Node[]} steps */
function send(steps) {
  const unit = test.path && relative(env.GATE_TOP || '', test.path);
  const line = stringify({ input: node('steps', steps), unit, name: test.name }) + '\n';
  if (line.length <= LINE_LIMIT && !test.written.has(line)) test.pending += line;
  test.written.add(line);
  if (!test.hasReachedChange) return;
  left -= 1;
  const descriptor = openSync(file, 'a');
  writeSync(descriptor, test.pending);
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
  if (isBusy || left <= 0 || count > (test.hasReachedChange ? BUSY_CALLS : IDLE_CALLS)) return;
  isBusy = true;
  try {
    unborn = unborn.filter(isStillUnborn).slice(-STEPS_LIMIT);
    const encoder = new Encoder((value) => histories.get(value) && node('steps', histories.get(value)?.slice()));
    const list = Array.from(values, (value, at) => node('argument', [encoder.encode(value)], { at }));
    send(stepsOf(kind, receiver, node('call', list, { entry })));
  } catch {
    // A call that cannot be noted must not fail its test.
  }
  isBusy = false;
}

module.exports = { note };
