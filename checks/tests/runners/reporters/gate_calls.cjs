// @ts-check
// Loads the project's modules, makes values from their JSON, and takes the steps of an input.
const fs = require('fs');
const { tmpdir } = require('os');
const { dirname, join, relative } = require('path');

/** @typedef {import('./gate_values.cjs').Node} Node */

const { GATE_ROOT = '', GATE_STUB = '' } = process.env;
/** The globals of the stub, and its ways of loading. @type {{scope: any, loaders: Function[]}} */
const host = { scope: globalThis, loaders: [] };
/** @type {Map<string, any>} */
const modules = new Map();

// The call cannot be made.
class Unfit extends Error {}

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
  const own = errors.find(
    (text) => !/dynamic import|require is not defined|Unknown file ext/.test(text),
  );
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
  const [origin, found] = all.find(([key]) => key === first) ??
    all.find(([key, value]) => (isNameless ? key === 'default' : value?.name === first)) ?? [
      'default',
      rest.length > 0 ? (whole ?? exports) : undefined,
    ];
  let [holder, thing] = [first in exports ? exports : whole, found];
  for (const part of rest) [holder, thing] = [thing, thing?.[part]];
  if (thing === undefined) throw new Unfit('its module does not export it');
  return [holder, thing, origin];
}

// It refuses a statement as SQLite does if the marker stands outside of any quotes.
function buildDatabase() {
  const run = (/** @type {any} */ statement) => {
    const code = String(statement?.text ?? statement?.sql ?? statement).replace(
      /(['"`])(?:\\.|(?!\1).)*\1/gs,
      '',
    );
    if (code.includes('gate_marker')) throw new Error('near "gate_marker": syntax error');
    return [];
  };
  return Object.fromEntries(
    'query execute exec prepare all get run raw'.split(' ').map((key) => [key, run]),
  );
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
  if (isMember && !(step.name in subject))
    throw new Unfit('its class does not have it by that name');
  const [holder, target] = isMember ? [subject, subject[step.name]] : find(step);
  if (step.kind === 'getter') return target;
  if (typeof target !== 'function') throw new Unfit('what has its name is no function');
  return step.kind === 'constructor' ? new target(...values) : target.apply(holder, values);
}

module.exports = { Unfit, find, host, loadAll, modules, takeStep };
