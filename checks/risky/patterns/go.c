#include "checks/risky/conditions/conditions.h"
#include "checks/risky/hazards.h"

static const Hazard guessable = {RISK_CRYPTO, "makes a secret from predictable random numbers",
                                 "Use `crypto/rand`."};
static const Hazard slip = {RISK_FILE, "lets an archive's entry land outside the target folder",
                            "Refuse an entry whose name fails `filepath.IsLocal`."};

#define COMMANDS "os.exec.Command os.exec.CommandContext"

const Pattern patterns_go[] = {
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
