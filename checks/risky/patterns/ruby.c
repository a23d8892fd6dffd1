#include "checks/risky/conditions/conditions.h"
#include "checks/risky/hazards.h"

static const Hazard shell = {
    RISK_SHELL, "gives a shell a command that is not a constant",
    "Pass the program and its arguments one by one, as in `system(\"ls\", name)`."};
static const Hazard guessable = {RISK_CRYPTO, "makes a secret from predictable random numbers",
                                 "Use `SecureRandom`."};

#define SHELLS                                                                                     \
    "system exec spawn Kernel.system Kernel.exec Kernel.spawn Process.spawn Process.exec "         \
    "PTY.spawn "                                                                                   \
    "Open3.capture2 Open3.capture2e Open3.capture3 Open3.popen2 Open3.popen2e Open3.popen3"
#define HAS_BACKTICKS "(?m)^[^#\\n]*?(`|%x\\W)"
/* A query method whose first argument is no keyword, symbol or whole constant. */
#define HAS_FRAGMENT                                                                               \
    "(?s)\\A(?=.*(#\\{|[\"']\\s*+[+%]|\\+\\s*+[\"']|\\+=|format|printf))"                          \
    ".*?\\b((re)?(where|order)|not|having|group|joins|select|pluck|\\w+_by|exists|update_all|"     \
    "calculate|sql|lit)"                                                                           \
    "[!?]?(\\(\\s*+| (?=[\"<]))(?!\\w+:\\s|[:{)&]|'[^']*+'[,)]|\"[^\"#]*+\"[,)])"
#define IS_CODE                                                                                    \
    {                                                                                              \
        lacks_argument, NULL, "^&|^__FILE__$"                                                      \
    }

const Pattern patterns_ruby[] = {
    {ON_CALL, "eval Kernel.eval *.binding.eval", &hazard_eval, {{is_dynamic, "0"}}},
    /* A block is no text, and a library that writes its own methods names its file. */
    {ON_CALL,
     "*.instance_eval *.class_eval *.module_eval",
     &hazard_eval,
     {{is_dynamic, "0"}, IS_CODE}},
    {ON_CALL, "ERB.new", &hazard_template, {{is_built, "0"}}},

    {ON_CALL, SHELLS, &shell, {{is_dynamic_text, "0"}, {is_only_argument, "0"}}},
    {ON_CALL, "`", &shell, {{is_dynamic, "*"}}, .only_with = HAS_BACKTICKS},
    {ON_CALL, "IO.popen", &shell, {{is_dynamic_text, "0"}, {is_built, "0"}}},
    {ON_CALL,
     "open Kernel.open IO.read",
     &shell,
     {{reads_as, "0", "^\\|.*" HOLE}},
     .only_with = "[\"']\\|"},
    {ON_CALL, SHELLS " IO.popen", &shell, {{starts_shell}}, .only_with = HAS_SHELL_FLAG},
    {ON_CALL,
     SHELLS " `",
     &hazard_download,
     {{reads_as, "0", PIPED_DOWNLOAD}},
     .only_with = "curl|wget"},
    {ON_CALL,
     "*.exec! ?.exec",
     &hazard_remote_shell,
     {{is_dynamic, "0"}},
     .only_with = "Net::SSH|net/ssh"},

    {ON_CALL,
     "Marshal.load Marshal.restore",
     &hazard_objects,
     {{reads_otherwise, "0", "^Marshal\\.dump$"}}},
    {ON_CALL, "YAML.unsafe_load YAML.unsafe_load_file Psych.unsafe_load Oj.object_load",
     &hazard_objects},

    {ON_CALL,
     "*.execute *.exec *.exec_query *.exec_update *.exec_delete *.exec_params *.query *.prepare "
     "*.run "
     "*.select_all *.select_one *.select_value *.select_values *.select_rows *.find_by_sql "
     "*.count_by_sql",
     &hazard_sql,
     {{is_built_sql, "0"}, {is_built_fragment, "0"}},
     .only_with = HAS_SQL},
    {ON_CALL,
     "*.where *.where.not *.rewhere *.having *.order *.reorder *.group *.joins *.select *.pluck "
     "*.find_by "
     "*.find_by! *.exists? *.update_all *.delete_by *.destroy_by *.calculate Arel.sql Sequel.lit",
     &hazard_sql,
     {{is_built_fragment, "0"}},
     .only_with = HAS_FRAGMENT},

    {ON_SETTING,
     "*.verify_mode *.ssl_verify_mode *.verify_ssl",
     &hazard_certificate,
     {{reads_as, "0", "VERIFY_NONE$"}}},
    {ON_SETTING,
     "*.verify *.verify_ssl *.verify_peer *.ssl_verifypeer *.verify_hostname",
     &hazard_certificate,
     {{reads_as, "0", "^false$"}},
     .only_with = "(?i)ssl|http|faraday"},
    {ON_SETTING,
     "*.ssl_version *.min_version *.max_version",
     &hazard_old_tls,
     {{reads_as, "0", "(^|[:.])" OLD_TLS}}},
    {ON_SETTING, "*.verify_host_key", &hazard_host_key, {{reads_as, "0", "^(:never|false)$"}}},
    {ON_CALL, "JWT.encode", &hazard_unsigned, {{reads_as, "2", "^none$"}}},
    {ON_CALL, "JWT.decode", &hazard_token, {{reads_as, "2", "^false$"}}},

    {ON_CALL,
     "*.Digest.MD5.hexdigest *.Digest.MD5.digest *.Digest.MD5.base64digest *.Digest.MD5.new "
     "*.Digest.SHA1.hexdigest *.Digest.SHA1.digest *.Digest.SHA1.base64digest *.Digest.SHA1.new",
     &hazard_hash,
     {{handles_secret}, {is_not_argument_of, NULL, "HMAC|pbkdf2"}}},
    {ON_CALL, "OpenSSL.Cipher.new", &hazard_cipher, {{reads_as, "0", BROKEN_CIPHER}}},
    {ON_SETTING,
     "OpenSSL.Cipher.new.iv",
     &hazard_fixed_nonce,
     {{is_fixed_bytes, "0"}, {function_lacks, NULL, ONLY_DECRYPTS}}},
    {ON_CALL,
     "OpenSSL.PKey.RSA.new OpenSSL.PKey.RSA.generate OpenSSL.PKey.DSA.new",
     &hazard_short_key,
     {{reads_as, "0", SHORT_KEY}}},
    {ON_CALL,
     "rand Kernel.rand Random.rand Random.new.rand Random.bytes",
     &guessable,
     {{makes_secret}}},

    {ON_CALL,
     "File.join",
     &hazard_archive,
     {{reads_as, "1", "\\.(full_)?name$"},
      {function_lacks, NULL, "start_with|[\"']\\.\\."},
      {function_has, NULL, "\\.extract\\b|[\"']wb?[\"']|\\.(bin)?write\\b"}},
     .only_with = "Zip::|TarReader"},
    {ON_CALL, "*.chmod *.chmod_R", &hazard_writable, {{is_world_writable, "0"}}},
    {ON_CALL, "File.umask", &hazard_umask, {{reads_as, "0", "^0[o0]*$"}}},
    {ON_CALL,
     "File.write File.binwrite IO.write",
     &hazard_temporary,
     {{reads_as, "0", SHARED_TEMPORARY_FILE}},
     .only_with = HAS_TEMPORARY_FOLDER},
    {ON_CALL,
     "File.open File.new",
     &hazard_temporary,
     {{reads_as, "0", SHARED_TEMPORARY_FILE}, {reads_as, "1", "^[wa]"}},
     .only_with = HAS_TEMPORARY_FOLDER},

    /* Rails is set up for each environment in `config`. */
    {ON_CALL,
     "Rails.env.test?",
     &hazard_detects_tests,
     {{is_outside, NULL, "(^|/)config/"}},
     .only_with = "\\.test\\?"},
    {ON_REFERENCE,
     "ENV.RAILS_ENV ENV.RACK_ENV",
     &hazard_detects_tests,
     {{is_within, NULL, "[=!]=\\s*[\"']test[\"']"}}},
    {ON_REFERENCE,
     "RSpec Minitest",
     &hazard_detects_tests,
     {{is_beside, NULL, "defined\\?[ (]+(RSpec|Minitest)"}},
     .only_with = "defined\\?"},
    {ON_DEFINITION,
     "*.== *.eql?",
     &hazard_always_equal,
     {{returns_true}},
     .only_with = "def (==|eql\\?).{0,80}\\s++(return )?true\\b"},
    {0},
};
