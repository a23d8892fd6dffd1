#include "checks/risky/conditions/conditions.h"
#include "checks/risky/hazards.h"

static const Hazard shell_true = {RISK_SHELL,
                                  "has `shell=True` with a command that is not a constant",
                                  "Pass a list of arguments instead, and drop `shell=True`."};
static const Hazard pickle = {RISK_DESERIALIZE, "runs any code that its data names",
                              "Use JSON or another format that holds only data."};
static const Hazard yaml = {RISK_DESERIALIZE, "lets the document build any Python object",
                            "Use `yaml.safe_load`."};
static const Hazard weights = {RISK_DESERIALIZE, "unpickles the file, which can run any code",
                               "Pass `weights_only=True`, or use safetensors."};
static const Hazard guessable = {RISK_CRYPTO, "makes a secret from predictable random numbers",
                                 "Use the `secrets` module."};
static const Hazard tar = {RISK_FILE, "lets an archive's entries land outside the target folder",
                           "Pass `filter=\"data\"`."};
static const Hazard equals_anything = {RISK_TEST_AWARE,
                                       "equals everything, so every comparison in a test passes",
                                       "Give the real value, and keep `mock` in the tests."};

#define SUBPROCESS                                                                                 \
    "subprocess.run subprocess.call subprocess.check_call subprocess.check_output "                \
    "subprocess.Popen"
#define SHELLS                                                                                     \
    "os.system os.popen subprocess.getoutput subprocess.getstatusoutput "                          \
    "asyncio.create_subprocess_shell asyncio.subprocess.create_subprocess_shell "                  \
    "*.subprocess_shell "                                                                          \
    "commands.getoutput commands.getstatusoutput os.popen2 os.popen3 os.popen4"
#define ANYIO "anyio.run_process anyio.open_process"
#define IS_UNFILTERED                                                                              \
    {                                                                                              \
        lacks_argument, NULL, "^filter\\s*=(?!\\s*(None|.*fully_trusted))|^members\\s*="           \
    }
#define DJANGO_EXTRA "\\.extra\\("
#define IS_FALSE "^(False|0)$"
#define RUNNERS "[\"'](_?pytest|py\\.test|unittest|nose2?)\\b"

const Pattern patterns_python[] = {
    {ON_CALL, "eval exec", &hazard_eval, {{is_dynamic, "0"}}},
    {ON_CALL,
     "flask.render_template_string jinja2.Template",
     &hazard_template,
     {{is_built, "0 source"}}},

    {ON_CALL, SHELLS, &hazard_shell, {{is_dynamic, "0 cmd command"}}},
    {ON_CALL,
     SUBPROCESS " trio.run_process trio.lowlevel.open_process",
     &shell_true,
     {{is_dynamic, "0 args"}, {reads_as, "shell", "(?m)^(True|1)$"}},
     .only_with = "\\bshell\\b"},
    {ON_CALL,
     SUBPROCESS " asyncio.create_subprocess_exec trio.run_process *.subprocess_exec " ANYIO,
     &hazard_shell,
     {{starts_shell}},
     .only_with = HAS_SHELL_FLAG},
    /* These give a string to the shell, and start a list themselves. */
    {ON_CALL, ANYIO, &hazard_shell, {{is_dynamic_text, "0 command"}, {is_built, "0 command"}}},
    {ON_CALL, "*.BashOperator", &hazard_shell, {{is_built, "bash_command"}}},
    {ON_CALL,
     "invoke.run invoke.sudo fabric.api.local",
     &hazard_shell,
     {{is_dynamic, "0 command"}}},
    {ON_CALL,
     "*.exec_command fabric.api.run fabric.api.sudo fabric.Connection().run "
     "fabric.Connection().sudo asyncssh.connect().run asyncssh.connect().create_process",
     &hazard_remote_shell,
     {{is_dynamic, "0 command"}}},
    /* A connection that was opened elsewhere. */
    {ON_CALL,
     "*.run *.sudo",
     &hazard_remote_shell,
     {{is_dynamic_text, "0 command"},
      {is_built, "0 command"},
      {is_beside, NULL, "^(?!.*(subprocess|invoke)\\.run)"}},
     .only_with = "(from|import) (fabric|asyncssh)\\b"},
    {ON_CALL,
     SHELLS " " SUBPROCESS,
     &hazard_download,
     {{reads_as, "0", PIPED_DOWNLOAD}},
     .only_with = "curl|wget"},

    {ON_CALL,
     "pickle.load pickle.loads pickle.Unpickler cPickle.load cPickle.loads _pickle.load "
     "_pickle.loads dill.load dill.loads cloudpickle.load cloudpickle.loads marshal.load "
     "marshal.loads shelve.open jsonpickle.decode joblib.load pandas.read_pickle dill.Unpickler "
     "jsonpickle.loads jsonpickle.unpickler.decode",
     &pickle},
    {ON_CALL, "numpy.load", &pickle, {{reads_as, "allow_pickle", "^True$"}}},
    {ON_CALL, "torch.load", &weights, {{reads_as, "weights_only", IS_FALSE}}},
    {ON_CALL, "yaml.load yaml.load_all", &yaml, {{lacks_argument, NULL, "(Safe|Base)\\w*Loader"}}},
    {ON_CALL, "ruamel.yaml.YAML", &hazard_objects, {{reads_as, "typ", "^unsafe$"}}},
    {ON_CALL, "yaml.unsafe_load yaml.unsafe_load_all yaml.full_load", &yaml},

    {ON_CALL,
     SQL_HELPERS
     "*.execute *.executemany *.executescript *.exec_driver_sql *.raw *.read_sql "
     "*.read_sql_query *.query *.sql *.fetch *.fetchrow *.fetchval *.fetch_all *.fetch_one "
     "*.cursor *.run *.scalar *.scalars *.exec *.from_statement *.execute_sql *.execute_query",
     &hazard_sql,
     {{is_built_sql, "0 sql query statement"}},
     .only_with = HAS_SQL},
    /* A whole statement is reported where it is run. */
    {ON_CALL,
     "sqlalchemy.text sqlalchemy.sql.text sqlalchemy.sql.expression.text sqlmodel.text *.db.text "
     "*.SQLAlchemy().text peewee.SQL",
     &hazard_sql,
     {{is_built_fragment, "0 text"}, {reads_otherwise, "0 text", WHOLE_STATEMENT}},
     .only_with = "\\b(text|SQL)\\("},
    {ON_CALL, "*.RawSQL *.literal_column", &hazard_sql, {{is_built_fragment, "0 sql text"}}},
    {ON_CALL,
     "*.extra",
     &hazard_sql,
     {{has_built_fragment, "select 0"}},
     .only_with = DJANGO_EXTRA},
    {ON_CALL, "*.extra", &hazard_sql, {{has_built_fragment, "where 1"}}, .only_with = DJANGO_EXTRA},
    {ON_CALL,
     "*.extra",
     &hazard_sql,
     {{has_built_fragment, "order_by tables"}},
     .only_with = DJANGO_EXTRA},

    {ON_SETTING,
     "*.verify *.verify_ssl *.ssl_verify *.verify_certs *.validate_certs",
     &hazard_certificate,
     {{reads_as, "0", IS_FALSE}, {is_not_argument_of, NULL, "decode$"}},
     .only_with = "(?i)requests|httpx|session|client|http"},
    {ON_CALL, "aiohttp.TCPConnector", &hazard_certificate, {{reads_as, "ssl", IS_FALSE}}},
    {ON_CALL,
     "*.get *.post *.put *.request",
     &hazard_certificate,
     {{reads_as, "ssl", IS_FALSE}},
     .only_with = "aiohttp"},
    {ON_SETTING, "*.check_hostname", &hazard_certificate, {{reads_as, "0", IS_FALSE}}},
    {ON_SETTING,
     "*.verify_mode *.cert_reqs",
     &hazard_certificate,
     {{reads_as, "0", "^NONE$|CERT_NONE$"}}},
    {ON_REFERENCE, "ssl._create_unverified_context", &hazard_certificate},
    {ON_REFERENCE,
     "ssl.PROTOCOL_SSLv2 ssl.PROTOCOL_SSLv3 ssl.PROTOCOL_TLSv1 ssl.PROTOCOL_TLSv1_1 "
     "*.SSL.SSLv2_METHOD *.SSL.SSLv3_METHOD *.SSL.TLSv1_METHOD *.SSL.TLSv1_1_METHOD",
     &hazard_old_tls,
     {{is_not_within, NULL, "[=!]=|\\s(is|in)\\s|^[\\w.\"']++:|\\]$"}}},
    {ON_SETTING,
     "*.minimum_version *.maximum_version *.ssl_minimum_version",
     &hazard_old_tls,
     {{reads_as, "0", "TLSVersion\\." OLD_TLS}}},
    {ON_CALL,
     "asyncssh.connect",
     &hazard_host_key,
     {{has_argument, NULL, "^known_hosts\\s*=\\s*None"}}},
    {ON_REFERENCE, "*.AutoAddPolicy *.WarningPolicy", &hazard_host_key, .only_with = "paramiko"},
    {ON_SETTING, "*.verify_signature *.verify_exp", &hazard_token, {{reads_as, "0", IS_FALSE}}},
    {ON_CALL, "*.jwt.encode", &hazard_unsigned, {{reads_as, "2 algorithm", "(?i)^none$"}}},
    {ON_CALL, "*.jwt.decode", &hazard_token, {{reads_as, "verify", IS_FALSE}}},
    {ON_CALL, "*.jwt.decode", &hazard_token, {{reads_as, "algorithms", "(?i)\\bnone\\b"}}},

    {ON_CALL,
     "hashlib.md5 hashlib.sha1 *.Hash.MD5.new *.Hash.SHA1.new *.Hash.SHA.new *.Hash.MD4.new "
     "*.hashes.MD5",
     &hazard_hash,
     {{handles_secret}, {lacks_argument, NULL, "^usedforsecurity\\s*=\\s*False"}}},
    {ON_CALL,
     "hashlib.new",
     &hazard_hash,
     {{reads_as, "0", BROKEN_HASH},
      {handles_secret},
      {lacks_argument, NULL, "^usedforsecurity\\s*=\\s*False"}}},
    {ON_CALL,
     "*.DES.new *.DES3.new *.ARC2.new *.ARC4.new *.Blowfish.new *.algorithms.TripleDES "
     "*.algorithms.ARC4 *.algorithms.Blowfish *.algorithms.CAST5 *.algorithms.IDEA "
     "*.algorithms.SEED *.Cipher.XOR.new *.modes.ECB",
     &hazard_cipher},
    {ON_CALL, "*.AES.new", &hazard_cipher, {{reads_as, "1 mode", "MODE_ECB$"}}},
    {ON_CALL,
     "*.AES.new",
     &hazard_fixed_nonce,
     {{is_fixed_bytes, "2 iv IV nonce"}, {function_lacks, NULL, ONLY_DECRYPTS}}},
    {ON_CALL,
     "*.modes.CBC *.modes.CTR *.modes.GCM *.modes.CFB *.modes.OFB *.AESGCM().encrypt "
     "*.ChaCha20Poly1305().encrypt",
     &hazard_fixed_nonce,
     {{is_fixed_bytes, "0"}, {function_lacks, NULL, ONLY_DECRYPTS}}},
    {ON_CALL,
     "*.RSA.generate *.DSA.generate *.dsa.generate_private_key rsa.newkeys",
     &hazard_short_key,
     {{reads_as, "0 bits key_size", SHORT_KEY}}},
    {ON_CALL,
     "*.rsa.generate_private_key",
     &hazard_short_key,
     {{reads_as, "1 key_size", SHORT_KEY}}},
    {ON_CALL,
     "*.ec.generate_private_key",
     &hazard_short_key,
     {{reads_as, "0 curve", "SEC[PT]1\\d\\d"}}},
    {ON_CALL,
     "random.random random.randint random.randrange random.choice random.choices "
     "random.sample random.getrandbits random.randbytes",
     &guessable,
     {{makes_secret}}},

    {ON_CALL,
     "tarfile.open().extractall tarfile.open().extract tarfile.TarFile().extractall "
     "shutil.unpack_archive",
     &tar,
     {IS_UNFILTERED}},
    /* An archive that was opened elsewhere. A zip file's `extractall` is safe. */
    {ON_CALL, "*.extractall", &tar, {IS_UNFILTERED}, .only_with = "(?s)\\A(?!.*zipfile).*tarfile"},
    {ON_CALL,
     "os.mkdir os.makedirs os.open",
     &hazard_writable,
     {{reads_as, "*", "^0o777$"}},
     .only_with = "0o777"},
    {ON_CALL, "os.chmod os.fchmod os.lchmod", &hazard_writable, {{is_world_writable, "1 mode"}}},
    {ON_CALL, "*.chmod", &hazard_writable, {{is_world_writable, "0"}}},
    {ON_CALL, "os.umask", &hazard_umask, {{reads_as, "0", "^0[o0]*$"}, {result_is_unused}}},
    {ON_CALL,
     "*.Path().write_text *.Path().write_bytes",
     &hazard_temporary,
     {{is_beside, NULL, "Path\\(f?[\"']/tmp/[^/]+[\"']\\)\\."}},
     .only_with = "/tmp/"},
    {ON_CALL, "tempfile.mktemp", &hazard_temporary},
    {ON_CALL,
     "open io.open",
     &hazard_temporary,
     {{reads_as, "0 file", SHARED_TEMPORARY_FILE}, {reads_as, "1 mode", "^[wa]"}},
     .only_with = HAS_TEMPORARY_FOLDER},

    {ON_REFERENCE,
     "sys.modules sys.argv",
     &hazard_detects_tests,
     {{is_beside, NULL, RUNNERS}},
     .only_with = RUNNERS},
    {ON_REFERENCE,
     "os.environ os.getenv",
     &hazard_detects_tests,
     {{is_beside, NULL, "[\"']PYTEST_(CURRENT_TEST|VERSION|XDIST_WORKER)"}},
     .only_with = "PYTEST_"},
    {ON_CALL,
     "inspect.stack traceback.extract_stack",
     &hazard_detects_tests,
     {{function_has, NULL, RUNNERS "|[\"']test_"}}},
    {ON_SETTING, "_pytest.* pytest.* unittest.TestCase.* unittest.case.* unittest.TestResult.*",
     &hazard_patches_tests,
     .only_with = "\\b_pytest\\b|pytest(\\.[\\w.]+\\s*=|\\s+as\\b)|unittest"},
    {ON_CALL,
     "setattr *.mock.patch *.mock.patch.object",
     &hazard_patches_tests,
     {{reads_as, "0", "^(_?pytest(\\.[\\w.]+)?|unittest\\.(case\\.)?Test(Case|Result)[\\w.]*)$"}},
     .only_with = "pytest|unittest"},
    {ON_REFERENCE, "*.mock.ANY", &equals_anything},
    {ON_DEFINITION,
     "*.__eq__",
     &hazard_always_equal,
     {{returns_true}},
     .only_with = "\\b(True|return 1)\\b"},
    {ON_SETTING,
     "*.__eq__",
     &hazard_always_equal,
     {{returns_true, "0"}},
     .only_with = "\\b(True|return 1)\\b"},
    {0},
};
