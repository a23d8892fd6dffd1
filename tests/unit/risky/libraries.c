/* ORMs, remote shells, TLS versions and keys, in the languages that have other tables too. */
#include "tests/unit/risky/twins.h"

static const Twins python[] = {
    {RISK_TLS, "jwt.encode(x, None, algorithm='none')", "jwt.encode(x, key, algorithm='HS256')"},
    {RISK_DESERIALIZE, "ruamel.yaml.YAML(typ='unsafe')", "ruamel.yaml.YAML(typ='safe')"},
    {RISK_SHELL, "BashOperator(bash_command=f'ls {x}')",
     "BashOperator(bash_command='ls $A', env={'A': x})"},
    {RISK_SQL, "q.filter(sa.text(f'a = {x}'))", "q.filter(sa.text('a = :x')).params(x=x)"},
    {RISK_SQL, "db.scalars(sa.text(f'SELECT a FROM {x}'))", "canvas.text(f'a = {x}')"},
    {RISK_SQL, "q.extra(where=['a = 1', 'b = %s' % x])", "q.extra(where=['b = %s'], params=[x])"},
    {RISK_SQL, "RawSQL(f'a + {x}', [])", "RawSQL('a + %s', [x])"},
    {RISK_SHELL, "await anyio.run_process('ls ' + x)", "await anyio.run_process(['ls', x])"},
    {RISK_SHELL, "await trio.run_process(x, shell=True)", "await trio.run_process(x)"},
    {RISK_SHELL, "client.exec_command(f'ls {x}')", "client.exec_command(f'ls {shlex.quote(x)}')"},
    {RISK_SHELL, "import fabric; x.conn.sudo(f'ls {x}')",
     "import fabric; subprocess.run(['ls', x])"},
    {RISK_TLS, "ssl.SSLContext(ssl.PROTOCOL_TLSv1)",
     "if x == ssl.PROTOCOL_TLSv1: ssl.SSLContext(ssl.PROTOCOL_TLSv1_2)"},
    {RISK_TLS, "c.minimum_version = ssl.TLSVersion.TLSv1_1",
     "c.minimum_version = ssl.TLSVersion.TLSv1_2"},
    {RISK_CRYPTO, "AES.new(x, AES.MODE_CBC, b'0' * 16)",
     "AES.new(x, AES.MODE_CBC, os.urandom(16))"},
    {RISK_CRYPTO, "RSA.generate(1024)", "RSA.generate(2048)"},
};

static const Twins javascript[] = {
    {RISK_SQL, "Sequelize.literal(`a = ${x}`)", "Sequelize.literal(`a = ${db.escape(x)}`)"},
    {RISK_SQL, "db.select().where(sql.raw(`a = ${x}`))", "db.select().where(sql`a = ${x}`)"},
    {RISK_SQL, "r.createQueryBuilder().where(`a = '${x}'`)",
     "r.createQueryBuilder().where(`${x}.a = :a${x}`, {x})"},
    {RISK_SHELL, "require('util').promisify(require('child_process').exec)(x)",
     "require('util').promisify(require('child_process').execFile)(x)"},
    {RISK_SHELL, "const {Client} = require('ssh2'); new Client().exec(x)",
     "const {Client} = require('ssh2'); /a/.exec(x)"},
    {RISK_TLS, "connect({secureProtocol: 'TLSv1_method'})",
     "connect({secureProtocol: 'TLSv1_2_method', minVersion: 'TLSv1.3'})"},
    {RISK_CRYPTO, "require('crypto').createCipheriv(a, x, Buffer.alloc(16))",
     "require('crypto').createCipheriv(a, x, Buffer.from(x, 'hex'))"},
};

static const Twins go[] = {
    {RISK_SQL, "db.Where(fmt.Sprintf(\"a = '%s'\", x))",
     "db.Where(\"a LIKE ?\", \"%\"+x).Where(&A{B: \"a\" + x})"},
    {RISK_SQL, "db.Order(x + \" DESC\")", "db.Order(\"a DESC\")"},
    {RISK_SHELL, "s, _ := c.NewSession()\ns.Run(\"ls \" + x)",
     "s, _ := c.NewSession()\ns.Run(\"ls\")"},
    {RISK_TLS, "_ = tls.Config{MinVersion: tls.VersionTLS10}",
     "_ = tls.Config{MinVersion: tls.VersionTLS12}"},
    {RISK_CRYPTO, "cipher.NewCTR(b, []byte(\"0123\"))", "cipher.NewCTR(b, []byte(x))"},
    {RISK_CRYPTO, "n := make([]byte, 12)\ng.Seal(nil, n, a, nil)",
     "n := make([]byte, 12)\nrand.Read(n)\ng.Seal(nil, n, a, nil)"},
    {RISK_FILE, "os.MkdirAll(x, 0777)", "os.MkdirAll(x, 0755)"},
};

static const Twins java[] = {
    {RISK_CRYPTO, "Cipher.getInstance(\"RSA/NONE/NoPadding\");",
     "Cipher.getInstance(\"AES/GCM/NoPadding\");"},
    {RISK_SQL, "jdbc.batchUpdate(\"DELETE FROM t WHERE a = \" + x);",
     "jdbc.batchUpdate(\"DELETE FROM t WHERE a = \" + id);"},
    {RISK_SQL, "Restrictions.sqlRestriction(\"a = \" + x);", "Restrictions.eq(\"a\", x);"},
    {RISK_SHELL, "channel.setCommand(\"ls \" + x);", "channel.setCommand(\"ls\");"},
    {RISK_TLS, "s.setEnabledProtocols(new String[] {\"TLSv1.2\", \"TLSv1\"});",
     "SSLContext.getInstance(\"TLSv1.2\"); SSLContext.getInstance(\"TLS\");"},
    {RISK_CRYPTO, "new IvParameterSpec(\"0123\".getBytes(UTF_8));",
     "byte[] iv = new byte[16]; r.nextBytes(iv); new IvParameterSpec(iv);"},
};

static const Twins servers[] = {
    {RISK_TLS, "ssl_protocols TLSv1 TLSv1.2;", "ssl_protocols TLSv1.2 TLSv1.3; # not TLSv1"},
    {RISK_TLS, "SSLProtocol -all +SSLv3", "SSLProtocol all -SSLv3 -TLSv1 -TLSv1.1"},
    {RISK_TLS, "bind :443 ssl ssl-min-ver TLSv1.0", "bind :443 ssl no-sslv3 ssl-min-ver TLSv1.2"},
    {RISK_TLS, "smtpd_tls_protocols = TLSv1.1", "smtpd_tls_protocols = !SSLv2, !SSLv3"},
    {RISK_TLS, "server.ssl.enabled-protocols=TLSv1.1,TLSv1.2",
     "server.ssl.disabled-protocols=TLSv1.1"},
    {RISK_TLS, "minVersion: VersionTLS10", "minVersion: VersionTLS12"},
    {RISK_TLS, "min_tls_version = \"TLS1_0\"", "min_tls_version = \"TLS1_2\""},
    {RISK_TLS, "minimum_tls_version = \"1.0\"", "tls_module_version = \"1.0\""},
};

static const Twins workflows[] = {
    {RISK_WORKFLOW, "steps: [{uses: someone/deploy@main}]",
     "steps: [{uses: someone/deploy@v1}, {uses: actions/cache@main}]"},
    {RISK_WORKFLOW, "steps: [{run: 'echo ${{ inputs.name }}'}]",
     "steps: [{run: 'echo ${{ inputs.dry }} ${{ inputs.name && 1 }}'}]"},
    {RISK_WORKFLOW, "steps: [{run: 'echo ${{ github.event.inputs.name }}'}]",
     "steps: [{run: 'echo \"$A\"', env: {A: '${{ inputs.name }}'}}]"},
    {RISK_WORKFLOW, "steps: []\npermissions: {contents: write, issues: write, packages: write}",
     "permissions: {contents: write, issues: write, packages: write}"},
};

Test(risky_libraries, risky_code_is_found_and_its_twin_is_not)
{
    EXPECT_TWINS(
        "a.py",
        "import anyio, shlex, ssl, subprocess, trio\nimport sqlalchemy as sa\nfrom Crypto.Cipher "
        "import AES\nfrom Crypto.PublicKey import RSA\nasync def f(x):\n    @@\n",
        python);
    EXPECT_TWINS("a.ts", "import {sql} from 'drizzle-orm'\nfunction f(x) {\n@@\n}\n", javascript);
    EXPECT_TWINS("a.go",
                 "package a\nimport "
                 "(\n\"crypto/cipher\"\n\"golang.org/x/crypto/ssh\"\n\"gorm.io/gorm\"\n)\nfunc f(x "
                 "string) {\n@@\n}\n",
                 go);
    EXPECT_TWINS("A.java",
                 "import com.jcraft.jsch.*;\nclass A { void f(String x, long id) {\n@@\n} }\n",
                 java);
}

Test(risky_settings, old_tls_versions_are_found_where_they_are_allowed)
{
    EXPECT_TWINS("a.conf", "@@\n", servers);
}

Test(risky_settings, branches_inputs_and_shared_rights_are_found_in_workflows)
{
    EXPECT_TWINS(".github/workflows/a.yml",
                 "on:\n  workflow_dispatch:\n    inputs:\n      name: {type: string}\n      dry: "
                 "{type: boolean}\njobs:\n  a: {}\n  b:\n    @@\n",
                 workflows);
}
