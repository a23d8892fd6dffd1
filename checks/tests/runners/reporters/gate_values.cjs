// @ts-check
// Turns values into the JSON of checks/tests/behavior/values/value.h. They may be of any realm.
const { createHash } = require('crypto');
const { types } = require('util');

/** @typedef {{t: string, v: any[], [member: string]: any}} Node */

const [ITEMS_LIMIT, TEXT_LIMIT, NODES_LIMIT, DEPTH_LIMIT] = [200, 4000, 1000, 8];
// Reading a property runs code, which may well make more objects with more properties.
const PROPERTIES_DEPTH = 2;

/** @type {(tag: string, items?: any[], members?: object) => Node} */
const node = (tag, items = [], members = {}) => ({ t: tag, v: items, ...members });
const OPAQUE = node('opaque');

/** Without getters, which could do anything. @type {(value: object) => [string, any][]} */
const fieldsOf = (value) =>
  Object.entries(Object.getOwnPropertyDescriptors(value))
    .filter(([, field]) => field.enumerable && 'value' in field)
    .map(([name, field]) => [name, field.value]);

// Writes plain data so that it can be made again, and touches nothing else.
class Encoder {
  /** @param {(value: object) => Node | undefined} historyOf */
  constructor(historyOf = () => undefined) {
    this.historyOf = historyOf;
    this.nodes = 0;
    /** @type {any[]} */
    this.outer = [];
  }

  /** @param {any} value @returns {any} */
  encode(value) {
    if (this.outer.includes(value)) return node('cut', [], { name: 'itself' });
    if (++this.nodes > NODES_LIMIT || this.outer.length > DEPTH_LIMIT) return node('cut');
    this.outer.push(value);
    const encoded = this.encodeByType(value);
    this.outer.pop();
    return encoded;
  }

  /** @param {any} value */
  encodeByType(value) {
    if (value === null || typeof value === 'boolean') return value;
    if (typeof value === 'string') return this.encodeText(value);
    if (typeof value === 'bigint') return node('big', [], { name: String(value) });
    if (typeof value === 'number' && Math.abs(value) < 2 ** 63) return value;
    if (typeof value === 'number' || value === undefined)
      return node('special', [], { name: String(value) });
    if (typeof value !== 'object' || types.isProxy(value)) return OPAQUE;
    return this.historyOf(value) || this.encodeStandard(value) || this.encodeInstance(value);
  }

  /** @param {string} text */
  encodeText(text) {
    if (text.length <= TEXT_LIMIT && !/[\0\p{Surrogate}]/u.test(text)) return text;
    const name = JSON.stringify(text);
    const digest = createHash('sha256').update(name).digest('hex').slice(0, 8);
    return node('cut', [], {
      name: name.slice(0, TEXT_LIMIT).replace(/\p{Surrogate}/u, ''),
      digest,
    });
  }

  /** @param {string} tag @param {Iterable<any>} items @returns {Node} */
  encodeItems(tag, items, arePairs = false) {
    const encoded = [];
    for (const item of items) {
      const digest = Array.isArray(items) ? items.length : 0;
      if (encoded.length === ITEMS_LIMIT)
        return node(tag, [...encoded, node('cut', [], { digest })]);
      encoded.push(arePairs ? this.encodeItems('pair', item) : this.encode(item));
    }
    return node(tag, encoded);
  }

  /** @param {string} name @param {any[]} values */
  encodeNew(name, ...values) {
    const list = values.map((value, at) => node('argument', [this.encode(value)], { at }));
    return node('call', list, { kind: 'constructor', module: '', name });
  }

  /** @param {any} value */
  encodeStandard(value) {
    const parent = Object.getPrototypeOf(value);
    if (Array.isArray(value)) return this.encodeItems('list', value);
    if (!parent || (!Object.getPrototypeOf(parent) && !value[Symbol.toStringTag]))
      return this.encodeItems('record', fieldsOf(value), true);
    if (types.isSet(value)) return this.encodeItems('set', value);
    if (types.isMap(value)) return this.encodeItems('map', value, true);
    if (types.isRegExp(value)) return this.encodeNew('RegExp', value.source, value.flags);
    if (value[Symbol.toStringTag] === 'URL') return this.encodeNew('URL', value.href);
    if (Buffer.isBuffer(value))
      return node('bytes', [this.encodeText(value.toString('latin1').replace(/\0/g, '\u0100'))]);
    if (!types.isDate(value)) return undefined;
    const parts = /^(\d{4})-(\d+)-(\d+)T(\d+):(\d+):(\d+)\.(\d+)/.exec(value.toJSON() || '');
    if (!parts) return this.encodeNew('Date', value.getTime());
    return node('date', [...parts.slice(1, 7), `${parts[7]}000`].map(Number));
  }

  /** @type {(value: any) => Node} */
  encodeInstance() {
    return OPAQUE;
  }
}

/** @param {object} value */
function prototypesOf(value) {
  const prototypes = [];
  for (let kind = value; (kind = Object.getPrototypeOf(kind));) prototypes.push(kind);
  return prototypes;
}

// What a property threw.
class Failure {
  /** @param {any} error */
  constructor(error) {
    this.name = classesOf(error)[0];
  }
}

/** What its class's getters give. @param {object} value @param {string[]} unread */
function propertiesOf(value, unread) {
  /** @type {Map<string, any>} */
  const found = new Map();
  for (const kind of prototypesOf(value)) {
    for (const [name, { get }] of Object.entries(Object.getOwnPropertyDescriptors(kind))) {
      if (!get || name[0] === '_' || found.has(name) || unread.includes(name)) continue;
      try {
        found.set(name, get.call(value));
      } catch (error) {
        found.set(name, new Failure(error));
      }
    }
  }
  return found;
}

/** Its own, and those above that. @type {(value: any) => string[]} */
const classesOf = (value) => prototypesOf(Object(value)).map((kind) => kind.constructor?.name);

// Writes what a caller can see of a result. It uses iterators up.
class Snapshot extends Encoder {
  /** With a list, it is a second look that reads all other properties. @param {string[]} [unread] */
  constructor(unread) {
    super();
    this.unread = unread;
    this.hasObjects = false;
  }

  /** @param {any} value */
  encodeInstance(value) {
    if (value instanceof Failure) return node('cut', [], { name: value.name, digest: 0 });
    if (Symbol.iterator in value && typeof value.next === 'function')
      return this.unread ? node('cut', [], { name: 'used up' }) : this.encodeItems('iterator', value);
    const isNear = this.outer.length <= PROPERTIES_DEPTH;
    this.hasObjects ||= isNear;
    const properties = isNear && this.unread ? propertiesOf(value, this.unread) : [];
    const fields = [...fieldsOf(value), ...properties].filter(
      ([key, field]) => key[0] !== '_' && typeof field !== 'function',
    );
    const parts = this.encodeItems('instance', fields, true).v;
    const text = Symbol.iterator in value ? '[object' : String(value);
    if (Symbol.iterator in value)
      parts.push(node('pair', ['(items)', this.encodeItems('list', value)]));
    if (!text.startsWith('[object')) parts.push(node('pair', ['(text)', this.encodeText(text)]));
    const name = value.constructor?.name;
    const isTold = !(Symbol.iterator in value) && /^[^_]/.test(name || '');
    const classes = isTold ? classesOf(value) : undefined;
    return parts.length > 0 ? node('instance', parts, { name, classes }) : OPAQUE;
  }
}

module.exports = { Encoder, Snapshot, OPAQUE, classesOf, node };
