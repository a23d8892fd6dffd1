#include "checks/risky/conditions/conditions.h"
#include "checks/risky/hazards.h"

static const Hazard shell = {RISK_SHELL, "gives a shell a command that is not a constant",
                             "Start the program itself, with its arguments in `ArgumentList`."};
static const Hazard raw_sql = {
    RISK_SQL, "is given SQL that was built from a string",
    "Use `FromSql` or `ExecuteSql`, which turn the values into parameters."};
static const Hazard guessable = {RISK_CRYPTO, "makes a secret from predictable random numbers",
                                 "Use `RandomNumberGenerator`."};
static const Hazard slip = {
    RISK_FILE, "lets an archive's entry land outside the target folder",
    "Take `Path.GetFullPath`, and refuse it unless it starts with the folder."};

#define NAMES_SHELL "(?i)[\"/]((ba|z)?sh|cmd|powershell|pwsh)(\\.exe)?\""
#define BUILT_COMMAND "(?is)(^|\\s)(-l?c|/[ck]|-command)\\s.*" HOLE

const Pattern patterns_c_sharp[] = {
    {ON_CALL,
     "*.CSharpScript.EvaluateAsync *.CSharpScript.RunAsync *.CSharpScript.Create",
     &hazard_eval,
     {{is_dynamic, "0"}}},
    {ON_CALL, "*.CompileAssemblyFromSource", &hazard_eval, {{is_dynamic, "1"}}},
    {ON_CALL, "*.Razor.Parse *.Razor.RunCompile", &hazard_template, {{is_built, "0"}}},
    {ON_CALL, "*.AddScript", &hazard_eval, {{is_built, "0"}}, .only_with = "PowerShell"},

    {ON_CALL,
     "*.Process.Start *.ProcessStartInfo",
     &shell,
     {{reads_as, "1 arguments", BUILT_COMMAND}},
     .only_with = NAMES_SHELL},
    {ON_SETTING, "*.Arguments", &shell, {{reads_as, "0", BUILT_COMMAND}}, .only_with = NAMES_SHELL},
    {ON_CALL,
     "*.Process.Start *.ProcessStartInfo",
     &shell,
     {{starts_shell}},
     .only_with = NAMES_SHELL},
    {ON_CALL,
     "*.RunCommand *.CreateCommand",
     &hazard_remote_shell,
     {{is_dynamic, "0"}},
     .only_with = "SshClient"},

    {ON_CALL,
     "*.BinaryFormatter *.SoapFormatter *.NetDataContractSerializer *.LosFormatter "
     "*.ObjectStateFormatter "
     "*.SimpleTypeResolver",
     &hazard_objects},
    {ON_SETTING, "*.TypeFilterLevel", &hazard_objects, {{reads_as, "0", "\\.Full$"}}},
    {ON_SETTING,
     "*.TypeNameHandling",
     &hazard_objects,
     {{reads_as, "0", "TypeNameHandling\\.(All|Auto|Objects|Arrays)$"},
      {function_lacks, NULL, "Binder"}}},

    {ON_CALL,
     "*.FromSqlRaw *.SqlQueryRaw *.ExecuteSqlRaw *.ExecuteSqlRawAsync",
     &raw_sql,
     {{is_built_fragment, "0 sql"}}},
    {ON_CALL,
     "*.SqlCommand *.SqliteCommand *.SQLiteCommand *.NpgsqlCommand *.MySqlCommand *.OracleCommand "
     "*.OleDbCommand "
     "*.OdbcCommand *.SqlDataAdapter *.Query *.QueryAsync *.QueryFirst *.QueryFirstAsync "
     "*.QueryFirstOrDefault "
     "*.QueryFirstOrDefaultAsync *.QuerySingle *.QuerySingleAsync *.QuerySingleOrDefault "
     "*.QuerySingleOrDefaultAsync "
     "*.Execute *.ExecuteAsync *.ExecuteScalar *.ExecuteScalarAsync *.CreateQuery *.CreateSQLQuery",
     &hazard_sql,
     {{is_built_sql, "0 sql cmdText"}},
     .only_with = HAS_SQL},
    {ON_SETTING, "*.CommandText", &hazard_sql, {{is_built_sql, "0"}}, .only_with = HAS_SQL},

    {ON_SETTING,
     "*.ServerCertificateValidationCallback *.ServerCertificateCustomValidationCallback "
     "*.RemoteCertificateValidationCallback",
     &hazard_certificate,
     {{returns_true, "0"}}},
    {ON_REFERENCE, "*.HttpClientHandler.DangerousAcceptAnyServerCertificateValidator",
     &hazard_certificate},
    {ON_SETTING,
     "*.SecurityProtocol *.SslProtocols *.EnabledSslProtocols",
     &hazard_old_tls,
     {{is_beside, NULL, "(Type|Protocols)\\.(Ssl[23]|Tls|Tls11)\\b"}}},
    {ON_SETTING,
     "*.RequireSignedTokens *.ValidateLifetime",
     &hazard_token,
     {{reads_as, "0", "^false$"}}},

    {ON_CALL,
     "*.MD5.Create *.MD5.HashData *.SHA1.Create *.SHA1.HashData *.MD5CryptoServiceProvider "
     "*.SHA1CryptoServiceProvider *.SHA1Managed",
     &hazard_hash,
     {{handles_secret}}},
    {ON_CALL,
     "*.DES.Create *.TripleDES.Create *.RC2.Create *.DESCryptoServiceProvider "
     "*.TripleDESCryptoServiceProvider *.RC2CryptoServiceProvider",
     &hazard_cipher},
    {ON_SETTING,
     "*.Mode",
     &hazard_cipher,
     {{reads_as, "0", "CipherMode\\.ECB$"}},
     .only_with = "\\bECB\\b"},
    {ON_SETTING,
     "*.IV",
     &hazard_fixed_nonce,
     {{is_fixed_bytes, "0"}, {function_lacks, NULL, ONLY_DECRYPTS}}},
    {ON_CALL,
     "*.RSA.Create *.RSACryptoServiceProvider",
     &hazard_short_key,
     {{reads_as, "0", SHORT_KEY}}},
    {ON_CALL,
     "*.Random().Next *.Random().NextBytes *.Random.Shared.Next *.Random.Shared.NextBytes",
     &guessable,
     {{makes_secret}}},

    {ON_CALL,
     "*.Path.Combine *.Path.Join",
     &slip,
     {{reads_as, "1", "\\.FullName$"},
      {function_lacks, NULL, "StartsWith|\"\\.\\."},
      {function_has, NULL, "ExtractToFile|File\\.(Create|Write|OpenWrite)|FileStream"}},
     .only_with = "ZipArchive|ZipFile"},
    {ON_CALL,
     "*.File.SetUnixFileMode",
     &hazard_writable,
     {{has_argument, NULL, "(?<!~)UnixFileMode\\.OtherWrite"}}},
    {ON_CALL,
     "*.File.WriteAllText *.File.WriteAllBytes *.File.Create",
     &hazard_temporary,
     {{reads_as, "0", SHARED_TEMPORARY_FILE}},
     .only_with = "/tmp/"},

    {ON_CALL,
     "*.StartsWith *.Contains",
     &hazard_detects_tests,
     {{reads_as, "0", "(?i)^(xunit|nunit|testhost)\\b"}},
     .only_with = "(?i)\"(xunit|nunit|testhost)"},
    {ON_DEFINITION,
     "*.Equals",
     &hazard_always_equal,
     {{returns_true}},
     .only_with = "bool\\s+Equals\\b[^};]{0,500}\\btrue\\s*;"},
    {0},
};
