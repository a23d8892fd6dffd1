#include "checks/risky/conditions/conditions.h"
#include "checks/risky/hazards.h"

static const Hazard shell = {
    RISK_SHELL, "gives a shell a command that is not a constant",
    "Put each value through `escapeshellarg`, or give `proc_open` an array."};
static const Hazard unserialize = {RISK_DESERIALIZE, "builds any class that its data names",
                                   "Use `json_decode`, or pass `['allowed_classes' => false]`."};
static const Hazard guessable = {RISK_CRYPTO, "makes a secret from predictable random numbers",
                                 "Use `random_bytes` or `random_int`."};

#define SHELLS "system exec shell_exec passthru popen *.Process.fromShellCommandline"
/* Backticks mostly stand in comments, and around the names in SQL. A phar ends in binary data. */
#define HAS_BACKTICKS "(?s)\\A(?!.*__HALT_COMPILER).*?([\\n=(;.]|echo|print|return) *+`[^`\\n]*\\$"
#define IS_FALSE "(?i)^(false|0)$"

const Pattern patterns_php[] = {
    {ON_CALL, "eval", &hazard_eval, {{is_dynamic, "0"}}},
    {ON_CALL, "create_function", &hazard_eval, {{is_dynamic, "1"}}},
    {ON_CALL, "*.createTemplate *.Blade.render", &hazard_template, {{is_built, "0"}}},

    {ON_CALL,
     SHELLS,
     &shell,
     {{is_dynamic, "0"}},
     .only_with = "(?<![\\w>$])(system|(shell_)?exec|passthru|popen|fromShellCommandline)\\s*+\\("},
    {ON_CALL, "`", &shell, {{is_dynamic, "*"}}, .only_with = HAS_BACKTICKS},
    {ON_CALL,
     "proc_open *.Facades.Process.run *.Facades.Process.start",
     &shell,
     {{is_dynamic_text, "0"}, {is_built, "0"}}},
    {ON_CALL, "proc_open *.Process", &shell, {{starts_shell}}, .only_with = HAS_SHELL_FLAG},
    {ON_CALL,
     SHELLS,
     &hazard_download,
     {{reads_as, "0", PIPED_DOWNLOAD}},
     .only_with = "curl |wget "},
    {ON_CALL, "ssh2_exec", &hazard_remote_shell, {{is_dynamic, "1"}}},
    {ON_CALL, "*.SSH2().exec", &hazard_remote_shell, {{is_dynamic, "0"}}},

    {ON_CALL,
     "unserialize",
     &unserialize,
     {{is_dynamic, "0"}, {lacks_argument, NULL, "allowed_classes\\W++(?!true)|^serialize\\("}}},

    {ON_CALL,
     "*.query *.exec *.prepare *.multi_query *.real_query *.querySingle "
     "*.executeStatement "
     "*.createQuery *.createNativeQuery *.fetchAllAssociative *.fetchAssociative "
     "*.get_results "
     "*.get_row *.get_var *.get_col *.DB.select *.DB.selectOne *.DB.insert *.DB.update *.DB.delete "
     "*.DB.statement "
     "*.DB.unprepared " SQL_HELPERS "mysql_query",
     &hazard_sql,
     {{is_built_sql, "0"}},
     .only_with = HAS_SQL},
    {ON_CALL,
     "mysqli_query mysqli_multi_query mysqli_real_query mysqli_prepare pg_query pg_send_query "
     "sqlsrv_query odbc_exec oci_parse",
     &hazard_sql,
     {{is_built_sql, "*"}},
     .only_with = HAS_SQL},
    {ON_CALL,
     "*.whereRaw *.orWhereRaw *.havingRaw *.orHavingRaw *.orderByRaw *.groupByRaw *.selectRaw "
     "*.fromRaw *.DB.raw",
     &hazard_sql,
     {{is_built_fragment, "0"}}},
    {ON_CALL,
     "*.where *.andWhere *.orWhere *.having *.orderBy *.addOrderBy",
     &hazard_sql,
     {{is_built_fragment, "0"}, {reads_otherwise, "0", ALIASED_COLUMN}},
     .only_with = "createQueryBuilder|Doctrine\\\\\\w+\\\\(Query\\\\)?QueryBuilder"},

    {ON_CALL,
     "curl_setopt",
     &hazard_certificate,
     {{reads_as, "1", "^CURLOPT_SSL_VERIFY(PEER|HOST)$"}, {reads_as, "2", IS_FALSE}}},
    {ON_SETTING,
     "*.CURLOPT_SSL_VERIFYPEER *.CURLOPT_SSL_VERIFYHOST *.verify_peer *.verify_peer_name "
     "*.verify_host",
     &hazard_certificate,
     {{reads_as, "0", IS_FALSE}}},
    {ON_SETTING,
     "*.verify",
     &hazard_certificate,
     {{reads_as, "0", IS_FALSE}, {is_not_argument_of, NULL, "(?i)routes$"}},
     .only_with = "Guzzle|Client\\b|Http::"},
    {ON_CALL, "*.withoutVerifying", &hazard_certificate},
    {ON_REFERENCE,
     "CURL_SSLVERSION_SSLv2 CURL_SSLVERSION_SSLv3 CURL_SSLVERSION_TLSv1_0 CURL_SSLVERSION_TLSv1_1 "
     "STREAM_CRYPTO_METHOD_SSLv3_CLIENT STREAM_CRYPTO_METHOD_TLSv1_0_CLIENT "
     "STREAM_CRYPTO_METHOD_TLSv1_1_CLIENT",
     &hazard_old_tls},

    {ON_CALL, "md5 sha1", &hazard_hash, {{handles_secret}}},
    {ON_CALL,
     "hash",
     &hazard_hash,
     {{reads_as, "0", BROKEN_HASH}, {handles_secret}},
     .only_with = "(?i)[\"'](md[245]|sha1)[\"']"},
    {ON_CALL, "openssl_encrypt", &hazard_cipher, {{reads_as, "1", BROKEN_CIPHER}}},
    {ON_CALL, "mcrypt_encrypt", &hazard_cipher},
    {ON_CALL,
     "openssl_encrypt",
     &hazard_fixed_nonce,
     {{is_fixed_bytes, "4 iv"}, {reads_otherwise, "1", BROKEN_CIPHER}}},
    {ON_SETTING, "*.private_key_bits", &hazard_short_key, {{reads_as, "0", SHORT_KEY}}},
    {ON_CALL, "rand mt_rand uniqid str_shuffle lcg_value", &guessable, {{makes_secret}}},

    {ON_CALL, "chmod", &hazard_writable, {{is_world_writable, "1"}}},
    {ON_CALL, "umask", &hazard_umask, {{reads_as, "0", "^0[o0]*$"}, {result_is_unused}}},
    {ON_CALL,
     "file_put_contents",
     &hazard_temporary,
     {{reads_as, "0", SHARED_TEMPORARY_FILE}},
     .only_with = HAS_TEMPORARY_FOLDER},
    {ON_CALL,
     "fopen",
     &hazard_temporary,
     {{reads_as, "0", SHARED_TEMPORARY_FILE}, {reads_as, "1", "^[wa]"}},
     .only_with = HAS_TEMPORARY_FOLDER},

    {ON_CALL, "*.runningUnitTests", &hazard_detects_tests},
    {ON_CALL,
     "*.environment",
     &hazard_detects_tests,
     {{reads_as, "0", "^testing$"}},
     .only_with = "[\"']testing[\"']"},
    {ON_CALL,
     "defined class_exists",
     &hazard_detects_tests,
     {{reads_as, "0", "(?i)^\\W*+_*phpunit"}},
     .only_with = "(?i)phpunit"},
    {ON_DEFINITION,
     "*.equals",
     &hazard_always_equal,
     {{returns_true}},
     .only_with = "function equals\\b[^}]{0,500}\\btrue\\s*;\\s*\\}"},
    {0},
};
