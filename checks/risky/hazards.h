/* What several languages have in common. */
#pragma once

#include "checks/risky/hit.h"

extern const Hazard hazard_eval, hazard_shell, hazard_download, hazard_sql, hazard_certificate,
    hazard_host_key, hazard_token, hazard_hash, hazard_cipher, hazard_writable, hazard_umask,
    hazard_temporary, hazard_archive, hazard_detects_tests, hazard_patches_tests,
    hazard_always_equal, hazard_old_tls, hazard_short_key, hazard_fixed_nonce, hazard_remote_shell,
    hazard_template, hazard_objects, hazard_unsigned;

#define PIPED_DOWNLOAD                                                                             \
    "\\b(curl|wget)\\s[^|;&\\n]{0,500}\\|\\s*(sudo\\s+(-\\S+\\s+)*)?(ba|da|z)?sh\\b"
#define SHARED_TEMPORARY_FILE "^/(var/)?tmp(/[^/]+| [\\w.-]+)$"
#define HAS_TEMPORARY_FOLDER "/tmp\\b|gettempdir|tmpdir|get_temp_dir"
#define BROKEN_HASH "(?i)^(md[245]|sha-?1?)$"
#define BROKEN_CIPHER "(?i)^(des|3des|tripledes|rc[24]|arcfour|bf|blowfish)|\\becb\\b"
/* Who decrypts must take the IV that was used. */
#define ONLY_DECRYPTS "(?is)\\A(?!.*encrypt(?!ed)).*decrypt"
#define SHORT_KEY "^(512|768|1024)$"
/* SSL 2 and 3 and TLS 1.0 and 1.1, however they are spelled. "SSLv23" means the newest. */
#define OLD_TLS "(?i:ssl_?v?[23](?!\\d)|tls[_ ]?v?1(?:[._]?[01])?(?![._]?\\d))"
#define HAS_SHELL_FLAG "(?i)[\"'](-[a-z]?c|/c|-command)[\"']"

/* How a statement starts, and what a file must hold for it to build one. */
#define SQL_STATEMENT                                                                              \
    "\\s*+(?is:(?-i:SELECT)\\s|select\\s.{0,2000}?\\bfrom\\b|update\\s.{0,200}?\\bset\\b|"         \
    "(insert|replace|merge)\\s+(\\w+\\s+){0,2}into\\b|delete\\s+from\\b|"                          \
    "(create|drop|alter|truncate)\\s+(table|database|schema|user|role|index)\\b|"                  \
    "from\\s+\\w+(\\s+\\w+)?\\s+where\\b)"
/* What projects call their own function that runs a statement, which another file may define. */
#define SQL_HELPERS                                                                                \
    "*.run_query *.runQuery *.executeQuery *.exec_query *.execQuery *.query_db *.queryDb "         \
    "*.db_query *.dbQuery "                                                                        \
    "*.run_sql *.runSql *.exec_sql *.execSql *.executeSql *.rawQuery *.raw_query *.fetchall "      \
    "*.fetchAll *.fetchone *.fetchOne *.queryOne *.queryAll "
#define SQL_BREAK "[\\n(;]|\\\\n"
#define WHOLE_STATEMENT "(^|" SQL_BREAK ")" SQL_STATEMENT
#define HAS_SQL "([\"'`]|" SQL_BREAK ")" SQL_STATEMENT
/* Builders that are shared paste only the table's alias and the parameter's name. */
#define ALIASED_COLUMN "(?s)\\A(?=.*" HOLE ")(?::[\\w.]*+" HOLE "|" HOLE "\\.|[^" HOLE "])*+\\z"
