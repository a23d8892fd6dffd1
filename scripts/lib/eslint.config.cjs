// ESLint's recommended rules. Unknown names are left to the type checker, which knows Node's.
const { rules } = require('@eslint/js').configs.recommended;

module.exports = [{ rules: { ...rules, 'no-undef': 'off' } }];
