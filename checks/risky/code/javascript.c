/* JavaScript, TypeScript and TSX, whose grammars agree on the nodes that matter here. */
#include "checks/risky/code/conditions.h"
#include "checks/risky/code/hazards.h"
#include "checks/risky/code/names.h"
#include "checks/risky/code/scopes.h"

static const Shape shapes[] = {
    {"identifier", ROLE_NAME},
    {"property_identifier", ROLE_NAME},
    {"shorthand_property_identifier_pattern", ROLE_NAME},
    {"import", ROLE_NAME},
    {"meta_property", ROLE_NAME},
    {"member_expression", ROLE_MEMBER, "object", "property"},
    {"subscript_expression", ROLE_INDEX, "object", "index"},
    {"call_expression", ROLE_CALL, "function", "arguments"},
    {"new_expression", ROLE_CALL, "constructor", "arguments"},
    {"variable_declarator", ROLE_ASSIGNMENT, "name", "value"},
    {"assignment_expression", ROLE_ASSIGNMENT, "left", "right", .writes_outwards = true},
    {"augmented_assignment_expression", ROLE_ASSIGNMENT, "left", "right"},
    {"for_in_statement", ROLE_LOOP, "left", "right"},
    {"pair", ROLE_PAIR, "key", "value"},
    {"pair_pattern", ROLE_PAIR, "key", "value"},
    {"string", ROLE_STRING},
    {"template_string", ROLE_STRING},
    {"string_fragment", ROLE_STRING_TEXT},
    {"escape_sequence", ROLE_STRING_TEXT},
    {"number", ROLE_LITERAL},
    {"true", ROLE_LITERAL},
    {"false", ROLE_LITERAL},
    {"binary_expression", ROLE_OPERATION, "left", "right"},
    {"ternary_expression", ROLE_CHOICE, "consequence", "alternative"},
    {"template_substitution", ROLE_WRAPPER},
    {"parenthesized_expression", ROLE_WRAPPER},
    {"sequence_expression", ROLE_SEQUENCE},
    {"await_expression", ROLE_WRAPPER},
    {"as_expression", ROLE_WRAPPER},
    {"satisfies_expression", ROLE_WRAPPER},
    {"non_null_expression", ROLE_WRAPPER},
    {"arguments", ROLE_LIST},
    {"array", ROLE_LIST},
    {"array_pattern", ROLE_LIST},
    {"object", ROLE_LIST},
    {"object_pattern", ROLE_ENTRIES},
    {"function_declaration", ROLE_FUNCTION, "name", "body"},
    {"function_expression", ROLE_METHOD, "name", "body"},
    {"arrow_function", ROLE_METHOD, "name", "body"},
    {"method_definition", ROLE_METHOD, "name", "body"},
    {"formal_parameters", ROLE_PARAMETERS},
    {"statement_block", ROLE_BLOCK},
    {"switch_case", ROLE_BLOCK},
    {"return_statement", ROLE_RETURN},
    {"import_statement", ROLE_IMPORT},
    {0},
};

static void import_as(Program *program, TSNode name, const char *imported)
{
    g_autofree char *local = node_text(name, program->text);
    scopes_import(program, local, imported);
}

static void import_members(Program *program, TSNode list, const char *module)
{
    g_autoptr(Nodes) specifiers = node_children(list);
    FOR_EACH_TS_NODE(specifier, specifiers) {
        TSNode name = node_field(specifier, "name");
        TSNode alias = node_field(specifier, "alias");
        g_autofree char *member = name_of_key(program, name);
        g_autofree char *imported = g_strconcat(module, ".", member, NULL);
        import_as(program, node_exists(alias) ? alias : name,
                  text_equal(member, "default") ? module : imported);
    }
}

static void read_import(Program *program, TSNode statement)
{
    TSNode clause = node_first_child(statement);
    TSNode source =
        node_field(node_is(clause, "import_require_clause") ? clause : statement, "source");
    g_autofree char *module = name_of_module(program, source);
    g_autoptr(Nodes) items = node_children(clause);
    FOR_EACH_TS_NODE(item, items) {
        if (node_is(item, "identifier"))
            import_as(program, item, module);
        else if (node_is(item, "namespace_import"))
            import_as(program, node_first_child(item), module);
        else if (node_is(item, "named_imports"))
            import_members(program, item, module);
    }
}

static const Hazard timer = {RISK_EVAL, "is given a built string, which it runs as code",
                             "Pass a function instead."};
static const Hazard shell = {
    RISK_SHELL, "gives a shell a command that is not a constant",
    "Use `execFile` or `spawn` with a list of arguments, and no `shell` option."};
static const Hazard unserialize = {RISK_DESERIALIZE, "runs any function that its data holds",
                                   "Use `JSON.parse`."};
static const Hazard guessable = {RISK_CRYPTO, "makes a secret from predictable random numbers",
                                 "Use `crypto.randomUUID` or `crypto.getRandomValues`."};

#define SHELLS "child_process.exec child_process.execSync shelljs.exec"
#define SPAWNS                                                                                     \
    "child_process.spawn child_process.spawnSync child_process.execFile "                          \
    "child_process.execFileSync execa.execa execa.execaSync"
#define HAS_SHELL                                                                                  \
    {                                                                                              \
        reads_as, "shell", "(?m)^true$|sh$"                                                        \
    }
#define HAS_EQUALITY                                                                               \
    "\\b(equals|isEqual|asymmetricMatch)\\b[^}]{0,500}?(return|=>|\\|\\|)\\s*\\(?true\\b"

static const Pattern patterns[] = {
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
    {ON_CALL, SHELLS, &hazard_download, {{reads_as, "0", PIPED_DOWNLOAD}}},

    {ON_CALL, "node-serialize.unserialize serialize-to-js.deserialize funcster.deepDeserialize",
     &unserialize},

    {ON_CALL,
     "*.query *.execute *.exec *.run *.all *.get *.each *.prepare *.raw *.unsafe "
     "*.$queryRawUnsafe *.$executeRawUnsafe",
     &hazard_sql,
     {{is_built_sql, "text sql 0"}},
     .only_with = HAS_SQL},
    {ON_CALL, "*.whereRaw *.havingRaw *.orderByRaw *.joinRaw", &hazard_sql, {{is_built, "0"}}},

    {ON_SETTING,
     "*.rejectUnauthorized *.strictSSL",
     &hazard_certificate,
     {{reads_as, "0", "^(false|0)$"}}},
    {ON_SETTING, "*.NODE_TLS_REJECT_UNAUTHORIZED", &hazard_certificate, {{reads_as, "0", "^0$"}}},
    {ON_SETTING, "*.checkServerIdentity", &hazard_certificate, {{is_empty_function, "0"}}},
    {ON_CALL, "jsonwebtoken.verify", &hazard_token, {{reads_as, "algorithms", "\\bnone\\b"}}},
    {ON_CALL, "jsonwebtoken.verify", &hazard_token, {{reads_as, "ignoreExpiration", "^true$"}}},
    {ON_CALL, "jsonwebtoken.decode", &hazard_token, {{function_lacks, NULL, "(?i)verify\\w*\\("}}},

    {ON_CALL, "crypto.createHash", &hazard_hash, {{reads_as, "0", BROKEN_HASH}, {handles_secret}}},
    {ON_CALL, "crypto-js.MD5 crypto-js.SHA1 md5 sha1", &hazard_hash, {{handles_secret}}},
    {ON_CALL, "crypto.createCipheriv", &hazard_cipher, {{reads_as, "0", BROKEN_CIPHER}}},
    {ON_CALL,
     "crypto.createCipher crypto-js.DES.encrypt crypto-js.TripleDES.encrypt "
     "crypto-js.RC4.encrypt",
     &hazard_cipher},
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

const Language language_javascript = {
    .paths = "\\.([cm]?js|jsx)$",
    .interpreter = "^#!.*\\bnode\\b",
    .grammar = tree_sitter_javascript,
    .shapes = shapes,
    .patterns = patterns,
    .read_import = read_import,
};

const Language language_typescript = {
    .paths = "\\.[cm]?ts$",
    .grammar = tree_sitter_typescript,
    .shapes = shapes,
    .patterns = patterns,
    .read_import = read_import,
};

const Language language_tsx = {
    .paths = "\\.tsx$",
    .grammar = tree_sitter_tsx,
    .shapes = shapes,
    .patterns = patterns,
    .read_import = read_import,
};
