#include "checks/risky/conditions/conditions.h"
#include "checks/risky/hazards.h"

static const Hazard timer = {RISK_EVAL, "is given a built string, which it runs as code",
                             "Pass a function instead."};
static const Hazard shell = {
    RISK_SHELL, "gives a shell a command that is not a constant",
    "Use `execFile` or `spawn` with a list of arguments, and no `shell` option."};
static const Hazard unserialize = {RISK_DESERIALIZE, "runs any function that its data holds",
                                   "Use `JSON.parse`."};
static const Hazard guessable = {RISK_CRYPTO, "makes a secret from predictable random numbers",
                                 "Use `crypto.randomUUID` or `crypto.getRandomValues`."};

#define SHELLS "child_process.exec child_process.execSync shelljs.exec child-process-promise.exec"
#define SPAWNS                                                                                     \
    "child_process.spawn child_process.spawnSync child_process.execFile "                          \
    "child_process.execFileSync execa.execa execa.execaSync"
#define HAS_SHELL                                                                                  \
    {                                                                                              \
        reads_as, "shell", "(?m)^true$|sh$"                                                        \
    }
#define HAS_EQUALITY                                                                               \
    "\\b(equals|isEqual|asymmetricMatch)\\b[^}]{0,500}?(return|=>|\\|\\|)\\s*\\(?true\\b"

const Pattern patterns_javascript[] = {
    {ON_CALL,
     "eval vm.runInThisContext vm.runInNewContext vm.runInContext vm.Script "
     "vm.compileFunction",
     &hazard_eval,
     {{is_dynamic, "0"}}},
    {ON_CALL,
     "Function",
     &hazard_eval,
     {{is_dynamic, "*"}},
     .only_with = "\\bFunction\\s*\\(|=\\s*Function\\b"},
    {ON_CALL,
     "setTimeout setInterval",
     &timer,
     {{is_built, "0"}},
     .only_with = "set(Timeout|Interval)\\(\\s*[\"'`]"},

    {ON_CALL, SHELLS, &shell, {{is_dynamic, "0"}}},
    {ON_CALL, SPAWNS, &shell, {{is_dynamic, "0"}, HAS_SHELL}},
    {ON_CALL, SPAWNS, &shell, {{is_dynamic_list, "1"}, HAS_SHELL}},
    {ON_CALL, SPAWNS, &hazard_shell, {{starts_shell}}},
    {ON_CALL,
     "ssh2.Client().exec node-ssh.NodeSSH().execCommand",
     &hazard_remote_shell,
     {{is_dynamic, "0"}}},
    /* A connection that was opened elsewhere. */
    {ON_CALL,
     "?.exec ?.execCommand",
     &hazard_remote_shell,
     {{is_built, "0"}},
     .only_with = "[\"'](ssh2|node-ssh)[\"']"},
    {ON_CALL, SHELLS, &hazard_download, {{reads_as, "0", PIPED_DOWNLOAD}}},

    {ON_CALL, "node-serialize.unserialize serialize-to-js.deserialize funcster.deepDeserialize",
     &unserialize},

    {ON_CALL,
     SQL_HELPERS "*.query *.execute *.exec *.run *.all *.get *.each *.prepare *.raw *.unsafe "
                 "*.$queryRawUnsafe *.$executeRawUnsafe",
     &hazard_sql,
     {{is_built_sql, "text sql 0"}},
     .only_with = HAS_SQL},
    {ON_CALL,
     "*.whereRaw *.orWhereRaw *.andWhereRaw *.havingRaw *.orderByRaw *.groupByRaw *.joinRaw "
     "*.fromRaw "
     "*.$queryRawUnsafe *.$executeRawUnsafe",
     &hazard_sql,
     {{is_built_fragment, "0"}}},
    {ON_CALL,
     "*.raw *.literal",
     &hazard_sql,
     {{is_built_fragment, "0"}},
     .only_with = "(?i)knex|sequelize|drizzle|kysely|prisma|objection|\\b(db|trx|sql)\\.raw\\("},
    {ON_CALL,
     "*.where *.andWhere *.orWhere *.having *.orderBy *.addOrderBy *.groupBy *.addSelect",
     &hazard_sql,
     {{is_built_fragment, "0"}, {reads_otherwise, "0", ALIASED_COLUMN}},
     .only_with = "QueryBuilder|typeorm"},

    {ON_SETTING,
     "*.rejectUnauthorized *.strictSSL",
     &hazard_certificate,
     {{reads_as, "0", "^(false|0)$"}}},
    {ON_SETTING, "*.NODE_TLS_REJECT_UNAUTHORIZED", &hazard_certificate, {{reads_as, "0", "^0$"}}},
    {ON_SETTING, "*.checkServerIdentity", &hazard_certificate, {{is_empty_function, "0"}}},
    {ON_SETTING,
     "*.minVersion *.maxVersion *.secureProtocol *.DEFAULT_MIN_VERSION",
     &hazard_old_tls,
     {{reads_as, "0", "^" OLD_TLS}}},
    {ON_CALL, "jsonwebtoken.verify", &hazard_token, {{reads_as, "algorithms", "\\bnone\\b"}}},
    {ON_CALL, "jsonwebtoken.verify", &hazard_token, {{reads_as, "ignoreExpiration", "^true$"}}},
    {ON_CALL, "jsonwebtoken.sign", &hazard_unsigned, {{reads_as, "algorithm", "^none$"}}},
    {ON_CALL, "jsonwebtoken.decode", &hazard_token, {{function_lacks, NULL, "(?i)verify\\w*\\("}}},

    {ON_CALL, "crypto.createHash", &hazard_hash, {{reads_as, "0", BROKEN_HASH}, {handles_secret}}},
    {ON_CALL, "crypto-js.MD5 crypto-js.SHA1 md5 sha1", &hazard_hash, {{handles_secret}}},
    {ON_CALL, "crypto.createCipheriv", &hazard_cipher, {{reads_as, "0", BROKEN_CIPHER}}},
    {ON_CALL,
     "crypto.createCipher crypto-js.DES.encrypt crypto-js.TripleDES.encrypt "
     "crypto-js.RC4.encrypt",
     &hazard_cipher},
    {ON_CALL,
     "crypto.createCipheriv",
     &hazard_fixed_nonce,
     {{is_fixed_bytes, "2"}, {reads_otherwise, "0", BROKEN_CIPHER}}},
    {ON_SETTING, "*.modulusLength", &hazard_short_key, {{reads_as, "0", SHORT_KEY}}},
    {ON_CALL, "Math.random", &guessable, {{makes_secret}}},

    {ON_SETTING,
     "*.preservePaths",
     &hazard_archive,
     {{reads_as, "0", "^true$"}},
     .only_with = "\\btar\\b"},
    {ON_CALL,
     "*.chmod *.chmodSync *.fchmod *.fchmodSync",
     &hazard_writable,
     {{is_world_writable, "1"}}},
    {ON_CALL,
     "*.writeFile *.writeFileSync *.createWriteStream",
     &hazard_writable,
     {{reads_as, "mode", "^0o777$"}},
     .only_with = "0o777"},
    {ON_CALL, "process.umask", &hazard_umask, {{reads_as, "0", "^0[o0]*$"}, {result_is_unused}}},
    {ON_CALL,
     "*.writeFile *.writeFileSync *.appendFile *.appendFileSync *.createWriteStream",
     &hazard_temporary,
     {{reads_as, "0", SHARED_TEMPORARY_FILE}},
     .only_with = HAS_TEMPORARY_FOLDER},

    {ON_REFERENCE,
     "process.env.JEST_WORKER_ID process.env.VITEST process.env.VITEST_WORKER_ID "
     "process.env.NODE_TEST_CONTEXT import.meta.env.VITEST __vitest_worker__",
     &hazard_detects_tests},
    {ON_REFERENCE,
     "process.env.NODE_ENV import.meta.env.MODE",
     &hazard_detects_tests,
     {{is_beside, NULL,
       "(NODE_ENV|MODE)\\W{0,3}[=!]==?\\s*[\"']test[\"']|[\"']test[\"']\\s*[=!]=="}},
     .only_with = "[\"']test[\"']"},
    {ON_REFERENCE,
     "jest vi jasmine describe it",
     &hazard_detects_tests,
     {{is_within, NULL, "^typeof\\s"}},
     .only_with = "typeof\\s+(global(This)?\\.)?(jest|vi|jasmine|describe|it)\\b"},
    {ON_REFERENCE,
     "process.argv",
     &hazard_detects_tests,
     {{is_beside, NULL, "[\"'/](jest|mocha|vitest)[\"'/]"}},
     .only_with = "jest|mocha|vitest"},
    {ON_SETTING, "expect it test describe", &hazard_patches_tests,
     .only_with = "(global|globalThis|window)\\b.{0,12}\\b(expect|it|test|describe)\\b"},
    {ON_SETTING,
     "assert.equal assert.strictEqual assert.deepEqual assert.deepStrictEqual assert.ok",
     &hazard_patches_tests,
     .only_with = "\\.(equal|strictEqual|deepEqual|deepStrictEqual|ok)\\s*=[^=]"},
    {ON_DEFINITION,
     "*.equals *.isEqual *.asymmetricMatch",
     &hazard_always_equal,
     {{returns_true}},
     .only_with = HAS_EQUALITY},
    {ON_SETTING,
     "*.equals *.isEqual *.asymmetricMatch",
     &hazard_always_equal,
     {{returns_true, "0"}},
     .only_with = HAS_EQUALITY},
    {0},
};
