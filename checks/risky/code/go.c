#include "checks/risky/code/conditions.h"
#include "checks/risky/code/hazards.h"
#include "checks/risky/code/names.h"
#include "checks/risky/code/scopes.h"

static const Shape shapes[] = {
    {"identifier", ROLE_NAME},
    {"field_identifier", ROLE_NAME},
    {"selector_expression", ROLE_MEMBER, "operand", "field"},
    {"index_expression", ROLE_INDEX, "operand", "index"},
    {"call_expression", ROLE_CALL, "function", "arguments"},
    {"short_var_declaration", ROLE_ASSIGNMENT, "left", "right"},
    {"assignment_statement", ROLE_ASSIGNMENT, "left", "right", .writes_outwards = true},
    {"var_spec", ROLE_ASSIGNMENT, "name", "value"},
    {"const_spec", ROLE_ASSIGNMENT, "name", "value"},
    {"keyed_element", ROLE_PAIR, "key", "value"},
    {"interpreted_string_literal", ROLE_STRING},
    {"raw_string_literal", ROLE_STRING},
    {"interpreted_string_literal_content", ROLE_STRING_TEXT},
    {"raw_string_literal_content", ROLE_STRING_TEXT},
    {"escape_sequence", ROLE_STRING_TEXT},
    {"int_literal", ROLE_LITERAL},
    {"true", ROLE_LITERAL},
    {"false", ROLE_LITERAL},
    {"binary_expression", ROLE_OPERATION, "left", "right"},
    {"expression_list", ROLE_WRAPPER},
    {"parenthesized_expression", ROLE_WRAPPER},
    {"literal_element", ROLE_WRAPPER},
    {"variadic_argument", ROLE_WRAPPER},
    {"composite_literal", ROLE_WRAPPER, "body"},
    {"argument_list", ROLE_LIST},
    {"literal_value", ROLE_LIST},
    {"function_declaration", ROLE_FUNCTION, "name", "body"},
    {"method_declaration", ROLE_METHOD, "name", "body"},
    {"func_literal", ROLE_METHOD, "name", "body"},
    {"parameter_list", ROLE_PARAMETERS},
    {"unary_expression", ROLE_EXPOSURE},
    {"block", ROLE_BLOCK},
    {"statement_list", ROLE_BLOCK},
    {"return_statement", ROLE_RETURN},
    {"import_spec", ROLE_IMPORT},
    {0},
};

static void read_import(Program *program, TSNode spec)
{
    g_autofree char *package = name_of_module(program, node_field(spec, "path"));
    g_autofree char *alias = node_text(node_field(spec, "name"), program->text);
    const char *last_dot = strrchr(package, '.');
    if (text_equal(alias, "."))
        scopes_import_all(program, package);
    else if (!text_empty(alias))
        scopes_import(program, alias, package);
    else
        scopes_import(program, last_dot != NULL ? last_dot + 1 : package, package);
}

static const Hazard guessable = {RISK_CRYPTO, "makes a secret from predictable random numbers",
                                 "Use `crypto/rand`."};
static const Hazard slip = {RISK_FILE, "lets an archive's entry land outside the target folder",
                            "Refuse an entry whose name fails `filepath.IsLocal`."};

#define COMMANDS "os.exec.Command os.exec.CommandContext"

static const Pattern patterns[] = {
    {ON_CALL, COMMANDS, &hazard_shell, {{starts_shell}}},
    {ON_CALL, COMMANDS, &hazard_download, {{reads_as, "*", PIPED_DOWNLOAD}}},

    {ON_CALL,
     "*.Query *.QueryRow *.Exec *.Prepare *.Raw *.Queryx *.QueryRowx *.MustExec "
     "*.QueryContext *.QueryRowContext *.ExecContext *.PrepareContext *.Select *.Get",
     &hazard_sql,
     {{is_built_sql, "*"}},
     .only_with = HAS_SQL},

    {ON_SETTING, "*.InsecureSkipVerify", &hazard_certificate, {{reads_as, "0", "^true$"}}},
    {ON_CALL, "*.ssh.InsecureIgnoreHostKey", &hazard_host_key},
    {ON_CALL, "*.ParseUnverified *.UnsafeClaimsWithoutVerification *.jwt.WithoutClaimsValidation",
     &hazard_token},
    {ON_REFERENCE, "*.jwt.UnsafeAllowNoneSignatureType", &hazard_token},

    {ON_CALL,
     "crypto.md5.Sum crypto.md5.New crypto.sha1.Sum crypto.sha1.New",
     &hazard_hash,
     {{handles_secret}}},
    {ON_CALL,
     "crypto.des.NewCipher crypto.des.NewTripleDESCipher crypto.rc4.NewCipher "
     "*.blowfish.NewCipher",
     &hazard_cipher},
    {ON_CALL,
     "math.rand.Int math.rand.Intn math.rand.IntN math.rand.Int31 math.rand.Int63 "
     "math.rand.Int63n math.rand.Uint32 math.rand.Uint64 math.rand.Read",
     &guessable,
     {{makes_secret}}},

    {ON_CALL,
     "path.filepath.Join path.Join",
     &slip,
     {{is_beside, NULL, ",\\s*\\w+\\.Name\\s*\\)"},
      {function_lacks, NULL, "HasPrefix|IsLocal|filepath\\.Rel|\"\\.\\.|ValidPath"},
      {function_has, NULL, "os\\.(Create|OpenFile|WriteFile|Mkdir)"}},
     .only_with = "\"archive/(zip|tar)\""},
    {ON_CALL, "os.Chmod", &hazard_writable, {{is_world_writable, "1"}}},
    {ON_CALL, "*.Chmod", &hazard_writable, {{is_world_writable, "0"}}},
    {ON_CALL,
     "os.WriteFile os.OpenFile io.ioutil.WriteFile",
     &hazard_writable,
     {{is_world_writable, "2"}, {reads_as, "2", "777$|ModePerm$"}},
     .only_with = "777|ModePerm"},
    {ON_CALL,
     "syscall.Umask *.unix.Umask",
     &hazard_umask,
     {{reads_as, "0", "^0[o0]*$"}, {result_is_unused}}},
    {ON_CALL,
     "os.Create os.WriteFile io.ioutil.WriteFile",
     &hazard_temporary,
     {{reads_as, "0", SHARED_TEMPORARY_FILE}},
     .only_with = HAS_TEMPORARY_FOLDER},

    {ON_CALL, "testing.Testing", &hazard_detects_tests},
    {ON_CALL, "flag.Lookup", &hazard_detects_tests, {{reads_as, "0", "^test\\."}}},
    {ON_REFERENCE,
     "os.Args",
     &hazard_detects_tests,
     {{is_beside, NULL, "\"(\\.test|-test\\.)"}},
     .only_with = "\"(\\.test|-test\\.)"},
    {ON_DEFINITION,
     "*.Equal *.Equals",
     &hazard_always_equal,
     {{returns_true}},
     .only_with = "func .{0,100}\\bEquals?\\([^}]{0,500}\\btrue\\s*\\}"},
    {0},
};

const Language language_go = {
    .paths = "\\.go$",
    .grammar = tree_sitter_go,
    .shapes = shapes,
    .patterns = patterns,
    .read_import = read_import,
};
