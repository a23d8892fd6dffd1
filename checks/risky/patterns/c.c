#include "checks/risky/conditions/conditions.h"
#include "checks/risky/hazards.h"

static const Hazard reads_line = {RISK_MEMORY, "reads a line of any length into a fixed buffer",
                                  "Use `fgets` or `getline`."};
static const Hazard copies = {RISK_MEMORY, "copies a string without knowing the size of the buffer",
                              "Use `snprintf` or `strlcpy` with the size of the buffer."};
static const Hazard formats = {RISK_MEMORY,
                               "formats a string without knowing the size of the buffer",
                               "Use `snprintf` or `vsnprintf` with the size of the buffer."};
static const Hazard scans = {RISK_MEMORY, "reads a string with no width",
                             "Give the conversion a width, as in `%63s`."};
static const Hazard shell = {RISK_SHELL, "gives a shell a command that is not a constant",
                             "Use `posix_spawn` or `execv` with a list of arguments."};
static const Hazard guessable = {RISK_CRYPTO, "makes a secret from predictable random numbers",
                                 "Use `getrandom` or `arc4random_buf`."};

#define STRING_WITHOUT_WIDTH "(^|[^%])(%%)*%l?[s[]"

const Pattern patterns_c[] = {
    {ON_CALL, "gets", &reads_line},
    {ON_CALL, "strcpy strcat stpcpy wcscpy wcscat", &copies, {{is_dynamic, "1"}}},
    {ON_CALL, "sprintf vsprintf", &formats, {{reads_as, "1", HOLE "|%[-\\d*]*l?s"}}},
    {ON_CALL, "scanf", &scans, {{reads_as, "0", STRING_WITHOUT_WIDTH}}},
    {ON_CALL,
     "sscanf fscanf",
     &scans,
     {{reads_as, "1", STRING_WITHOUT_WIDTH}},
     .only_with = "scanf[^;]{0,300}%l?[s[]"},

    {ON_CALL, "system popen", &shell, {{is_dynamic, "0"}}, .only_with = "\\b(system|popen)\\s*\\("},
    {ON_CALL, "execl execlp execle", &hazard_shell, {{starts_shell}}},
    {ON_CALL,
     "system popen",
     &hazard_download,
     {{reads_as, "0", PIPED_DOWNLOAD}},
     .only_with = PIPED_DOWNLOAD},

    {ON_CALL,
     "sqlite3_exec sqlite3_prepare sqlite3_prepare_v2 sqlite3_prepare_v3 mysql_query "
     "mysql_real_query PQexec",
     &hazard_sql,
     {{is_built_sql, "1"}}},

    {ON_CALL,
     "curl_easy_setopt",
     &hazard_certificate,
     {{reads_as, "1", "^CURLOPT_SSL_VERIFY(PEER|HOST)$"}, {reads_as, "2", "^(0L?|false|FALSE)$"}},
     .only_with = "CURLOPT_SSL_VERIFY"},
    {ON_CALL,
     "SSL_CTX_set_verify SSL_set_verify mbedtls_ssl_conf_authmode",
     &hazard_certificate,
     {{reads_as, "1", "SSL_VERIFY_NONE$"}}},

    {ON_CALL, "MD5 MD5_Init SHA1 SHA1_Init EVP_md5 EVP_sha1", &hazard_hash, {{handles_secret}}},
    {ON_CALL,
     "DES_ecb_encrypt DES_ncbc_encrypt RC4 EVP_des_ecb EVP_des_cbc EVP_des_ede3_cbc EVP_rc4 "
     "EVP_bf_cbc EVP_aes_128_ecb EVP_aes_256_ecb",
     &hazard_cipher},
    {ON_CALL,
     "rand random lrand48",
     &guessable,
     {{makes_secret}},
     .only_with = "\\b(rand|random|lrand48)\\s*\\("},

    {ON_CALL, "chmod fchmod", &hazard_writable, {{is_world_writable, "1"}}},
    {ON_CALL, "open creat", &hazard_writable, {{reads_as, "*", "^0777$"}}, .only_with = "0777"},
    {ON_CALL, "umask", &hazard_umask, {{reads_as, "0", "^0+$"}, {result_is_unused}}},
    {ON_CALL, "mktemp tmpnam tempnam", &hazard_temporary},
    {ON_CALL,
     "fopen",
     &hazard_temporary,
     {{reads_as, "0", SHARED_TEMPORARY_FILE}, {reads_as, "1", "^[wa][^x]*$"}},
     .only_with = HAS_TEMPORARY_FOLDER},

    {ON_CALL,
     "getenv",
     &hazard_detects_tests,
     {{reads_as, "0", "^(CTEST_INTERACTIVE_DEBUG_MODE|DART_TEST_FROM_DART|MESON_TEST_ITERATION)$"}},
     .only_with = "CTEST_|DART_TEST|MESON_TEST"},
    {ON_CALL,
     "SSLv2_method SSLv3_method SSLv3_client_method SSLv3_server_method TLSv1_method "
     "TLSv1_client_method TLSv1_server_method TLSv1_1_method TLSv1_1_client_method "
     "TLSv1_1_server_method",
     &hazard_old_tls},
    {ON_CALL,
     "SSL_CTX_set_min_proto_version SSL_set_min_proto_version",
     &hazard_old_tls,
     {{reads_as, "1", "^" OLD_TLS "_VERSION$"}}},
    {0},
};
