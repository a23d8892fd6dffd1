#include "checks/risky/conditions/conditions.h"
#include "checks/risky/hazards.h"

static const Hazard split_command = {RISK_SHELL,
                                     "splits a built string into a command and its arguments",
                                     "Give `ProcessBuilder` a list of arguments."};
static const Hazard object_stream = {
    RISK_DESERIALIZE, "builds any class that its data names",
    "Use JSON with known types, or allow only the classes that you expect."};
static const Hazard guessable = {RISK_CRYPTO, "makes a secret from predictable random numbers",
                                 "Use `SecureRandom`."};
static const Hazard slip = {RISK_FILE, "lets an archive's entry land outside the target folder",
                            "Normalise the path, and refuse it unless it starts with the folder."};

const Pattern patterns_java[] = {
    {ON_CALL, "*.eval", &hazard_eval, {{is_dynamic, "0"}}, .only_with = "ScriptEngine"},
    {ON_CALL,
     "*.GroovyShell().evaluate *.parseExpression *.MVEL.eval *.Ognl.getValue",
     &hazard_eval,
     {{is_dynamic, "0"}},
     .only_with = "Groovy|Spel|MVEL|Ognl"},

    {ON_CALL,
     "*.getRuntime().exec *.ProcessBuilder *.ProcessBuilder().command",
     &hazard_shell,
     {{starts_shell}}},
    {ON_CALL, "*.getRuntime().exec", &split_command, {{is_dynamic_text, "0"}}},
    {ON_CALL,
     "*.exec",
     &split_command,
     {{is_dynamic_text, "0"}, {is_built, "0"}},
     .only_with = "\\bRuntime\\s+\\w+\\s*[,)]"},
    {ON_CALL,
     "*.getRuntime().exec *.ProcessBuilder",
     &hazard_download,
     {{reads_as, "*", PIPED_DOWNLOAD}}},

    {ON_CALL,
     "*.ObjectInputStream *.XMLDecoder",
     &object_stream,
     {{function_lacks, NULL, "setObjectInputFilter"}}},
    {ON_CALL, "*.enableDefaultTyping *.SerializationUtils.deserialize", &object_stream},
    {ON_CALL, "*.XStream().fromXML *.Yaml().load *.Yaml().loadAll", &object_stream,
     .only_with = "(?s)\\A(?!.*(SafeConstructor|allowTypes))"},

    {ON_CALL,
     "*.executeQuery *.executeUpdate *.execute *.addBatch *.prepareStatement *.prepareCall "
     "*.createQuery *.createNativeQuery *.query *.queryForObject *.queryForList "
     "*.queryForMap *.update *.rawQuery *.execSQL",
     &hazard_sql,
     {{is_built_sql, "0"}},
     .only_with = HAS_SQL},

    {ON_DEFINITION, "*.checkServerTrusted", &hazard_certificate, {{is_empty_function}}},
    {ON_DEFINITION, "*.verify", &hazard_certificate, {{returns_true}}, .only_with = "SSLSession"},
    {ON_CALL,
     "*.setHostnameVerifier *.setDefaultHostnameVerifier *.hostnameVerifier "
     "*.setSSLHostnameVerifier *.loadTrustMaterial",
     &hazard_certificate,
     {{returns_true, "*"}}},
    {ON_REFERENCE,
     "*.NoopHostnameVerifier *.ALLOW_ALL_HOSTNAME_VERIFIER *.TrustAllStrategy "
     "*.InsecureTrustManagerFactory",
     &hazard_certificate},
    {ON_CALL, "*.parseClaimsJwt *.parseUnsecuredClaims *.Algorithm.none", &hazard_token},

    {ON_CALL,
     "*.MessageDigest.getInstance",
     &hazard_hash,
     {{reads_as, "0", BROKEN_HASH}, {handles_secret}}},
    {ON_CALL,
     "*.DigestUtils.md5 *.DigestUtils.md5Hex *.DigestUtils.sha1 *.DigestUtils.sha1Hex",
     &hazard_hash,
     {{handles_secret}}},
    /* Plain "AES" means ECB; with RSA, "ECB" means nothing. */
    {ON_CALL,
     "*.Cipher.getInstance",
     &hazard_cipher,
     {{reads_as, "0", "(?i)^(des|rc[24]|arcfour|blowfish|aes$|aes/ecb)"}}},
    {ON_CALL,
     "*.Math.random *.Random().nextInt *.Random().nextLong *.Random().nextBytes "
     "*.ThreadLocalRandom.current().nextInt *.ThreadLocalRandom.current().nextLong",
     &guessable,
     {{makes_secret}}},

    {ON_CALL,
     "*.File *.Paths.get *.Path.of *.resolve",
     &slip,
     {{is_beside, NULL, "(?i)\\b(\\w*entry|ze)\\.getName\\(\\)"},
      {function_lacks, NULL, "startsWith|\"\\.\\."},
      {function_has, NULL, "OutputStream|Files\\.(copy|write|create)|mkdirs"}},
     .only_with = "(Zip|Jar|Archive)Entry"},
    {ON_CALL,
     "*.setWritable",
     &hazard_writable,
     {{reads_as, "0", "^true$"}, {reads_as, "1", "^false$"}}},
    {ON_CALL, "*.PosixFilePermissions.fromString", &hazard_writable, {{reads_as, "0", "^.{7}w.$"}}},
    {ON_CALL,
     "*.FileOutputStream *.FileWriter",
     &hazard_temporary,
     {{reads_as, "0", SHARED_TEMPORARY_FILE}},
     .only_with = HAS_TEMPORARY_FOLDER},

    {ON_CALL,
     "*.Class.forName *.startsWith *.contains",
     &hazard_detects_tests,
     {{reads_as, "0", "^org\\.(junit|testng)\\b"}},
     .only_with = "\"org\\.(junit|testng)"},
    {ON_CALL,
     "*.System.getProperty",
     &hazard_detects_tests,
     {{reads_as, "0", "^surefire\\.|^org\\.gradle\\.test"}},
     .only_with = "surefire|gradle\\.test"},
    {ON_DEFINITION,
     "*.equals",
     &hazard_always_equal,
     {{returns_true}},
     .only_with = "boolean\\s+equals\\b[^}]{0,500}\\btrue\\s*;\\s*\\}"},
    {0},
};
