"""Every format, wherever it hides, and nothing that only looks like one."""

import json
import random
import shutil

from support.credentials.cases import check_cases, judge, outcomes
from support.credentials.lookalikes import lookalikes
from support.credentials.plants import armoured, der, password, planted_files, private_key
from support.credentials.tokens import FORMATS, b64, draw, fill, jwt, token
from support.machine import ROOT
from support.repo import BLOCK, PASS

ACTIONS = {"critical": "block", "high": "block", "medium": "review", "low": "note"}


def test_each_format_is_reported_once_in_each_context(repo):
    files = planted_files(random.Random(1))
    # A manifest is read by its lines, which a notebook splits into separate strings.
    del files["notebook/k8s-secret.ipynb"]
    found = outcomes(judge(repo, {path: content for path, (_, content) in files.items()}))
    assert found == {
        path: [f"{name} {ACTIONS[FORMATS[name].severity]}"] for path, (name, _) in files.items()
    }


def test_lookalikes_raise_nothing_loud(repo):
    texts = lookalikes(random.Random(1))
    result = judge(repo, {f"{name}.txt": text.encode() for name, text in texts.items()})
    assert [f["path"] for f in result.findings() if f["action"] != "note"] == []
    assert result.code == PASS


def test_a_wrong_checksum_is_a_note_that_says_so(repo):
    names = [name for name, form in FORMATS.items() if form.checksum]
    result = judge(repo, {name: token(name, seal=False) for name in names})
    assert outcomes(result) == {
        name: [f"{name} {'review' if name == 'github-app-install' else 'note'}"] for name in names
    }
    assert all("checksum is wrong" in finding["message"] for finding in result.findings())


def test_a_token_needs_a_boundary_on_both_sides(repo):
    def key(seed):
        return token("gcp-api-key", random.Random(seed))

    check_cases(
        repo,
        {
            "glued-before": ("x" + key(1),),
            "glued-after": (key(2) + "-x",),
            "cut-short": (key(3)[:-1],),
            "ends-in-hyphen": (f"'{key(4)[:-1]}-'", "gcp-api-key block"),
            "after-escape": (f"one\\n{key(5)}", "gcp-api-key block"),
            "after-percent": (f"one%20{key(6)}", "gcp-api-key block"),
            "after-colour": (f"\x1b[1;31m{key(7)}\x1b[0m", "gcp-api-key block"),
            "like-a-diff": (f"++{key(8)}\n+++ b/{key(9)}", *["gcp-api-key block"] * 2),
            "in-a-path": (f"/v1/state/{b64('key=' + key(10))}", "gcp-api-key block"),
            "twice-encoded": (b64(b64("key=" + key(11))), "gcp-api-key block"),
            "unicode-escapes": (f'"\\u0041{key(12)[1:]}"', "gcp-api-key block"),
            "big-endian": (f"\ufeff{key(13)}".encode("utf-16-be"), "gcp-api-key block"),
            "false-mark": (b"\xff\xfe" + key(14).encode(), "gcp-api-key block"),
        },
    )


def test_older_and_newer_forms_of_a_format_are_known(repo):
    rng = random.Random(2)
    forms = {
        "gitlab-runner": "'glrt-t1_' b64u:20",
        "gitlab-trigger": "'glptt-' b64u:20",
        "heroku-token": "'HEROKU_API_KEY=' uuid",
        "vault-service": "'hvs.' b62:24",
        "doppler-token": "'dp.st.prd.' b62:43",
        "supabase-pat": "'sbp_v0_' hex:40",
        "notion-token": "'secret_' b62:43",
        "wandb-key": "'WANDB_API_KEY=' hex:40",
        "datadog-api-key": "'DD_APP_KEY=' hex:40",
        "cloudflare-legacy": "'CLOUDFLARE_API_KEY=' hex:37",
        "azure-devops-pat": "'AZURE_DEVOPS_TOKEN=' b32:52",
        "azure-entra-secret": "b62:3 '7Q~' tilde:31",
        "telegram-bot": "'https://api.example/bot' dig:10 ':AA' b64u:33 '/getMe'",
        "slack-bot": "'xoxb-' dig:12 '-' b62:24",
        "sourcegraph-token": "'sgp_local_' hex:40",
    }
    cases = {name: (fill(rng, layout), f"{name} block") for name, layout in forms.items()}
    bot = b64("1" + draw(rng, "dig", 17)) + fill(rng, "'.' b64u:6 '.' b64u:38")
    cases["no-keyword"] = (f"client.run('{bot}')", "discord-bot block")
    cases["escaped"] = (token("atlassian-api").replace("=", "%3D"), "atlassian-api block")
    check_cases(repo, cases)


def test_neighbours_and_content_grade_a_match(repo):
    rng = random.Random(3)

    def made(name):
        return token(name, rng)

    pair = ("aws-key-id block", "aws-secret-key block")
    check_cases(
        repo,
        {
            "id-first.csv": (f"{made('aws-key-id')},{draw(rng, 'b64', 40)}\n", *pair),
            "id-last.py": (f"b = '{draw(rng, 'b64', 40)}'\na = '{made('aws-key-id')}'", *pair),
            "presigned": (f"?X-Amz-Credential={made('aws-key-id')}%2F2024", "aws-key-id review"),
            "web.js": (f"apiKey: '{made('gcp-api-key')}', authDomain: 'a'", "gcp-api-key review"),
            "unnamed": (made("deepseek-key"), "deepseek-key review"),
            "razorpay": (
                f"({made('razorpay-key-id')}, '{draw(rng, 'b62', 24)}')",
                "razorpay-key-id block",
            ),
            "service": (jwt(rng, role="service_role"), "jwt block"),
            "expired": (jwt(rng, exp=1600000000), "jwt note"),
            "nested.yml": (
                f"twilio:\n  auth_token: {made('twilio-auth-token')}",
                "twilio-auth-token block",
            ),
            "in-url": (f"https://ci:{made('github-pat')}@git.shop.internal", "github-pat block"),
            "local": (f"redis://:{password(rng)}@127.0.0.1", "db-url note"),
            "jdbc": (
                f"jdbc:mysql://db.shop.internal/app?user=a&password={password(rng)}",
                "connection-string block",
            ),
            "secret.yml": (
                f"kind: Secret\ndata:\n  username: {b64('administrator')}\n"
                f"  npm: {b64(made('npm-token'))}\n---\nkind: ConfigMap\ndata:\n"
                f"  build: {b64(password(rng))}\n",
                "npm-token block",
            ),
            "digest": (f"password = '{draw(rng, 'hex', 64)}'", "generic note"),
            "hex-key": (f"api_key = '{draw(rng, 'hex', 32)}'", "generic review"),
            "store.p12": (der(rng), "keystore-file review"),
            "pointer.jks": ("version https://git-lfs.example/spec/v1\n",),
        },
    )


def test_assignments_are_read_in_many_languages(repo):
    rng = random.Random(4)
    templates = [
        'password: str = "VALUE"',
        'const apiKey: string = "VALUE";',
        'authToken := "VALUE"',
        "'db_passwd' => 'VALUE',",
        '#define API_KEY "VALUE"',
        "<password>VALUE</password>",
        '<add key="ApiToken" value="VALUE"/>',
        'os.environ["APP_SECRET"] = "VALUE"',
        "run --api-key=VALUE --verbose",
        "spring.datasource.password=VALUE\r\n",
    ]
    check_cases(
        repo,
        {
            f"case-{number}": (template.replace("VALUE", password(rng)), "generic review")
            for number, template in enumerate(templates)
        },
    )


def test_a_private_key_is_found_however_its_lines_are_broken(repo):
    rng = random.Random(5)

    def lines():
        return private_key(rng).text.splitlines()

    found = "pem-private-key block"
    headers = f"Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,{draw(rng, 'HEX', 32)}\n\n"
    check_cases(
        repo,
        {
            "spaces.env": ("KEY=" + " ".join(lines()), found),
            "block.yml": ("key: |\n" + "".join(f"    {line}\n" for line in lines()), found),
            "Keys.java": (" +\n        ".join(f'"{line}\\n"' for line in lines()), found),
            "twice.json": (json.dumps(json.dumps("\n".join(lines()))), found),
            "small.pem": (armoured("PRIVATE KEY", b"\x30\x2e" + rng.randbytes(46)).text, found),
            "noise.pem": (armoured("PRIVATE KEY", b"x" + der(rng)).text, "pem-private-key note"),
            "cut.pem": (armoured("PRIVATE KEY", der(rng)[:600]).text, "pem-private-key note"),
            "old.pem": (
                armoured("RSA PRIVATE KEY", rng.randbytes(600), headers).text,
                "pem-encrypted-key review",
            ),
        },
    )


def test_tests_and_manuals_lower_made_up_keys_but_never_a_providers_token(repo):
    rng = random.Random(6)
    check_cases(
        repo,
        {
            "tests/server.key": (private_key(rng).text, "pem-private-key review"),
            "tests/login.py": (f"password = '{password(rng)}'", "generic note"),
            "tests/client.py": (token("github-pat"), "github-pat block"),
            "latest/server.key": (private_key(rng).text, "pem-private-key block"),
            "docs/server.key": (private_key(rng).text, "pem-private-key block"),
            "README.md": (f"{jwt(rng)} {token('npm-token')}", "jwt note", "npm-token block"),
        },
    )


def test_text_built_to_be_slow_does_not_hide_what_follows_it(repo):
    units = ["-eyJ", "token=", "://a:", "\\\\n", "%25", "QUFB", "kind: Secret\n", "AKIA ", "-us"]
    units += ["curl -u ", "key:{", "pass:\n a\n", "pass {" + "a" * 500, "key {" + "{}" * 500]
    units.append("-" * 5 + "BEGIN PRIVATE KEY" + "-" * 5)
    check_cases(
        repo,
        {
            f"slow-{number}": (
                (unit * (200_000 // len(unit)) + " " + token("npm-token", random.Random(number))),
                "npm-token block",
            )
            for number, unit in enumerate(units)
        },
    )


def test_gates_own_secret_tables_and_tests_raise_nothing(repo):
    for folder in ("checks/secrets", "tests/e2e/secrets", "tests/e2e/support/credentials"):
        target = repo.path / folder.replace("tests/", "")
        shutil.copytree(ROOT / folder, target, ignore=shutil.ignore_patterns("__pycache__"))
    repo.commit({"planted": token("github-pat")})
    result = repo.gate("scan", "--only", "secrets", "--format", "json")
    assert outcomes(result) == {"planted": ["github-pat block"]}
    assert result.code == BLOCK
