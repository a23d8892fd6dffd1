"""Credentials in the forms that people commit, and the ordinary text that is nearest to them."""

import json
import random

from support.credentials.cases import check_cases
from support.credentials.plants import armoured, der, password, private_key
from support.credentials.tokens import b64, draw, token


def filled(templates, rng, *wanted):
    return {
        f"case-{number}": (template.replace("VALUE", password(rng)), *wanted)
        for number, template in enumerate(templates)
    }


def test_a_secret_is_known_by_each_of_its_usual_names(repo):
    names = """DB_PASS smtp-pass dbPass MYSQL_PWD KEY_PASSPHRASE PRIVATE_KEY SIGNING_KEY
        encryptionKey RAILS_MASTER_KEY S3_ACCESS_KEY SharedAccessKey
        PASSWORD_SENDGRID API_KEY_ANDROID SECRET_AZURE password_keystore EXCHANGE_TOKEN"""
    templates = [f"{name}=VALUE\n" for name in names.split()]
    check_cases(repo, filled(templates, random.Random(1), "generic review"))


def test_a_name_that_only_resembles_a_secrets_raises_nothing(repo):
    names = """bypass COMPASS render_passes OLDPWD ACCESS_KEY_ID accessKeyId secretid passwordHash
        PASSWORDHASH nextPageToken pagetoken X_CSRF_TOKEN PRIVATE_KEY_FILE tokenRe secretARN"""
    check_cases(repo, filled([f"{name}=VALUE\n" for name in names.split()], random.Random(2)))


def test_a_value_is_found_in_each_usual_syntax(repo):
    rng = random.Random(3)
    templates = [
        "env:\n  - name: DB_PASSWORD\n    value: VALUE\n",
        'env:\r\n  - name: "DB_PASSWORD"\r\n    value: "VALUE"\r\n',
        '{\n  "name": "API_KEY",\n  "value": "VALUE"\n}',
        "db: {user: app, password: VALUE, port: 5432}",
        "db: {password: VALUE}",
        "cache.shop.internal:6380,password=VALUE,ssl=True",
        "DB_PASSWORD: ${DB_PASSWORD:-VALUE}",
        "const key = process.env.API_KEY || 'VALUE';",
        "CREATE USER app WITH PASSWORD 'VALUE';",
        'client.setPassword("VALUE");',
        "machine git.shop.internal login ci password VALUE\n",
        "ENV API_KEY VALUE\n",
        'const API_KEY =\n  "VALUE";',
        'API_KEY = (\r\n    "VALUE"\r\n)',
        'val apiKey: String? = "VALUE"',
        'password: Optional[str] = "VALUE"',
        'password: str | None = "VALUE"',
        'const char password[] = "VALUE";',
        "<key>API_KEY</key>\n\t<string>VALUE</string>",
        "DB_PASSWORD=k9&(VALUE\r\n",
        f"APP_KEY=base64:{b64(rng.randbytes(32))}\n",
        "deploy --token VALUE --yes",
        f"API_TOKEN={draw(rng, 'b62', 400)}\n",
        "SECRET_KEY = 'VALUE$(x%('",
        f"PRIVATE_KEY=0x{draw(rng, 'hex', 64)}",
        "PRIVATE_KEY=" + b64(b"\x30\x82\x04\xbd\x02\x01\x00" + rng.randbytes(1210)),
    ]
    check_cases(repo, filled(templates, rng, "generic review"))


def test_a_password_in_an_address_is_found_whatever_it_holds(repo):
    rng = random.Random(4)
    urls = [
        f"postgres://app:{password(rng)}/x7+Q@db.shop.internal/app",
        "postgres://app:VALUE@db.shop.internal/app".replace("VALUE", "12VALUE#?"),
        "postgis://app:VALUE@db.shop.internal/app",
        "neo4j+s://app:VALUE@db.shop.internal",
    ]
    cases = filled(urls, rng, "db-url block")
    cases[".npmrc"] = (f"_auth={b64('ci:' + password(rng))}\n", "http-auth-header review")
    cases["mail"] = (f"smtp+tls://app:{password(rng)}@mail.shop.internal", "url-password block")
    cases["go"] = (f'"app:{password(rng)}@tcp(db.shop.internal:3306)/app"', "db-url block")
    both = f"app:{password(rng)}@tcp(127.0.0.1)/app\napp:{password(rng)}@tcp(db.shop.io)/app"
    cases["go-twice"] = (both, "db-url block", "db-url note")
    cases["odbc"] = (
        f"Server=sql.shop.internal;Pwd={{{password(rng)}}};",
        "connection-string block",
    )
    check_cases(repo, cases)


def test_addresses_and_code_without_a_password_raise_nothing(repo):
    texts = [
        "jdbc:sqlserver://shop.database.internal:1433;user=admin@shop;password={your_password};",
        "https://shop.internal:8443?email=ann@shop.internal",
        "https://shop.internal?contact=mailto:ann2@shop.internal",
        "http://shop.internal:8080,ann2@shop.internal",
        "[http://shop.internal](mailto:ann2@shop.internal)",
        "postgres://db.shop.internal:5432/application?user=ann@shop",
        "Use `Server=db;Password=secret` to connect.",
        "connect(host=db,password=read_pw2());",
        'fmt.Sprintf("%s:%s@tcp(%s)/app", user, word, host)',
        "vault, err := s.GetK8sTLSCfgForVaultAuth(ctx)",
        "env:\n  - name: DB_PASSWORD\n    valueFrom: {secretKeyRef: {name: db2, key: pw}}\n",
        "def sign(private_key: ed25519.Ed25519PrivateKey, text):",
        'PasswordManhole("tcp:9999:interface=127.0.0.1")',
        "Fix the token VALUE in the parser",
    ]
    check_cases(repo, filled(texts, random.Random(5)))


def test_a_key_that_is_whole_once_decoded_or_unindented_blocks(repo):
    rng = random.Random(6)

    def lines():
        return private_key(rng).text.splitlines()

    found = "pem-private-key block"
    comments = "".join(f"Comment: line {n} about who owns this key and why\n" for n in range(8))
    check_cases(
        repo,
        {
            "dotnet.json": (json.dumps("\n".join(lines())).replace("+", "\\u002B"), found),
            "tabs.json": (json.dumps("\n\t".join(lines())), found),
            "Deep.java": (f" +\n{' ' * 48}".join(f'"{line}\\n"' for line in lines()), found),
            "key.patch": ("".join(f"+{line}\n" for line in lines()), found),
            "comment.go": ("".join(f"\t//{line}\n" for line in lines()), found),
            "commented.asc": (
                armoured("PGP PRIVATE KEY BLOCK", rng.randbytes(900), comments + "\n").text,
                "pgp-private-key block",
            ),
            "with-passphrase": (
                armoured(
                    "OPENSSH PRIVATE KEY", b"openssh-key-v1\0\0\0\0\x0aaes256-ctr" + der(rng, 400)
                ).text,
                "openssh-private-key review",
            ),
        },
    )


def test_a_placeholder_or_a_note_does_not_hide_what_surrounds_it(repo):
    rng = random.Random(7)

    def manifest(other):
        settings = f"mail={password(rng)}\nregion=eu-west\nbilling={other}\nmode=live\n"
        return f"kind: Secret\ndata:\n  settings: {b64(settings)}\n"

    check_cases(
        repo,
        {
            "placeholder.yml": (manifest("npm_" + "x" * 36), "k8s-secret review"),
            "note.yml": (manifest(token("stripe-test")[:32]), "k8s-secret review"),
        },
    )


def test_a_folder_is_for_tests_only_if_its_name_says_so(repo):
    rng = random.Random(8)
    actions = {"contests": "block", "my-latest": "block", "attest": "block"}
    actions |= {"unittests": "review", "smoke-test": "review", "e2e_tests": "review"}
    check_cases(
        repo,
        {
            f"{folder}/server.key": (private_key(rng).text, f"pem-private-key {action}")
            for folder, action in actions.items()
        },
    )
