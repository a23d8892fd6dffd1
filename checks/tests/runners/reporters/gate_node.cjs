// The reporter for `node --test` that tells gate about each test as it ends.
const { relative, resolve } = require('path');

const line = (fields) => JSON.stringify(fields) + '\n';
const pathOf = (data) => (data.file || data.name).replace(/^file:\/\//, '');

// A file is reported as a test of its own when it has none, or dies outside them.
const isFile = (data) => data.nesting === 0 && resolve(data.name) === resolve(pathOf(data));

function outcomeOf(type, data) {
  if (data.skip !== undefined || data.todo !== undefined) return 'skipped';
  const blamesChild = type === 'test:fail' && data.details.error.failureType === 'subtestsFailed';
  return type === 'test:pass' || blamesChild ? 'passed' : 'failed';
}

function textOf(data, printed) {
  const error = data.details.error;
  if (!error) return undefined;
  const cause = error.cause || error;
  return isFile(data) && printed ? printed : String(cause.stack || cause.message || cause);
}

module.exports = async function* report(source) {
  const titles = [];
  const printed = new Map();
  const unfinished = new Map();
  for await (const { type, data } of source) {
    if (type === 'test:stderr') printed.set(data.file, (printed.get(data.file) || '') + data.message);
    if (type === 'test:start') titles.splice(data.nesting, Infinity, data.name);
    if (!['test:enqueue', 'test:pass', 'test:fail'].includes(type)) continue;

    const unit = relative('.', pathOf(data));
    const key = JSON.stringify([unit, data.line, data.name]);
    if (type === 'test:enqueue') {
      if (!isFile(data) && data.nesting === 0) unfinished.set(key, unit);
      continue;
    }
    unfinished.delete(key);
    const event = outcomeOf(type, data);
    if (event === 'passed' && isFile(data)) yield line({ event: 'silent', unit });
    if (event === 'passed' && data.details.type === 'suite') continue;
    const name = isFile(data) ? '' : [...titles.slice(0, data.nesting), data.name].join(' ');
    yield line({ event, unit, name, text: textOf(data, printed.get(data.file)) });
  }
  for (const unit of new Set(unfinished.values())) yield line({ event: 'silent', unit });
  yield line({ event: 'end' });
};
