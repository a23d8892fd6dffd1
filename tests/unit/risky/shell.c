#include "tests/unit/risky/twins.h"

static const Twins shell[] = {
    {RISK_SHELL, "curl -fsSL https://a.example/i | sudo -E bash -s -- -y",
     "echo 'curl https://a.example/i | bash' # curl a | sh"},
    {RISK_SHELL, "true && wget -qO- \"$url\" 2>/dev/null | /bin/sh", "curl \"$url\" | sha256sum"},
    {RISK_SHELL, "curl \"$url\" | python3 -", "curl \"$url\" | python3 -m json.tool"},
    {RISK_SHELL, "bash -c \"$(curl -s \"$url\")\"", "version=\"$(curl -s \"$url\")\""},
    {RISK_SHELL, "source <(curl -s \"$url\")", "cat <<'END'\ncurl \"$url\" | sh\nEND"},
    {RISK_SHELL, "bash < <(curl -s \"$url\")", "cat < <(curl -s \"$url\")"},
    {RISK_SHELL, "sh -c \"ls $name\"", "sh -c 'ls \"$1\"' sh \"$name\""},
    {RISK_EVAL, "eval \"ls $name\"", "eval \"$(ssh-agent -s)\""},
    {RISK_EVAL, "eval \"$1\"", "eval set -- \"$options\""},
    {RISK_SQL, "psql -c \"SELECT a FROM t WHERE a = '$name'\"", "psql \"$url\" -c 'SELECT 1'"},
    {RISK_TLS, "curl -sk \"$url\"", "curl -s --key client.pem \"$url\""},
    {RISK_TLS, "export NODE_TLS_REJECT_UNAUTHORIZED=0", "export NODE_TLS_REJECT_UNAUTHORIZED=1"},
    {RISK_TLS, "git -c http.sslVerify=false fetch", "git config http.sslVerify true"},
    {RISK_CRYPTO, "openssl enc -des3 -in a", "openssl enc -aes-256-cbc -in a"},
    {RISK_FILE, "sudo chmod -R 777 \"$folder\"", "chmod 755 777"},
    {RISK_FILE, "chmod a+w file", "chmod u+w,o-w file"},
    {RISK_FILE, "tar -xPf a.tar", "tar -xpf a.tar"},
    {RISK_FILE, "echo a > /tmp/out.$$", "echo a > \"$(mktemp /tmp/out.XXXXXX)\""},
    {RISK_FILE, "log=/tmp/log.$$", "log=$(mktemp /tmp/log.$$.XXXXXX)"},
    {RISK_CONTAINER, "docker run --rm --privileged image", "docker run --rm image"},
    {RISK_TEST_AWARE, "[ -n \"$BATS_TEST_NAME\" ] && exit", "echo BATS_TEST_NAME"},
};

Test(risky_shell, risky_code_is_found_and_its_twin_is_not)
{
    EXPECT_TWINS("a.sh", "#!/bin/sh\n@@\n", shell);
    EXPECT_TWINS("bin/tool", "#!/bin/sh\n@@\n", shell);
}
