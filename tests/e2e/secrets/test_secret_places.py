"""Secrets that are known only by their name or their place, and their harmless twins."""

import random

import pytest
from support.credentials.cases import check_cases, judge
from support.credentials.plants import password, private_key, short_password
from support.credentials.tokens import b64url, draw, fill, token

APART = [
    'variable "db_password" {\n  type    = string\n  default = "VALUE"\n}',
    'variable "db_password" {\n  validation {\n    condition = true\n  }\n  default = "VALUE"\n}',
    "Parameters:\n  DbPassword:\n    Type: String\n    NoEcho: true\n    Default: VALUE\n",
    '"adminPassword": {\n  "type": "securestring",\n  "defaultValue": "VALUE"\n}',
    '"adminPassword": {"value": "VALUE"}',
    "@secure()\nparam adminPassword string = 'VALUE'",
    '{"ParameterKey": "DbPassword", "ParameterValue": "VALUE"}',
    "--parameters ParameterKey=DbPassword,ParameterValue=VALUE",
    'env {\n  name  = "DB_PASSWORD"\n  value = "VALUE"\n}',
    "- name: DB_PASSWORD\n  value: VALUE\n",
    '<add key="MailPassword" value="VALUE" />',
    "<name>db.password</name>\n<value>VALUE</value>",
    '<setting name="Password" serializeAs="String">\n  <value>VALUE</value>',
    "<password>\n  VALUE\n</password>",
    'parser.add_argument("--password", type=str, default="VALUE")',
    'name  = "/shop/db/password"\ntype  = "SecureString"\nvalue = "VALUE"',
    'secret_name = "DB_PASSWORD"\nplaintext_value = "VALUE"',
    '<meta-data android:name="io.shop.PASSWORD" android:value="VALUE"/>',
]
COMMANDS = [
    "curl -u deploy:VALUE https://api.shop.io/v1",
    "curl -sS https://api.shop.io/v1 \\\n  --user 'deploy:VALUE'",
    "mysql -u app -pVALUE shop",
    "mysqldump -h db.shop.io -p'VALUE' shop",
    "sshpass -p 'VALUE' ssh deploy@shop.io",
    "docker login -u ci -p VALUE registry.shop.io",
    'echo "VALUE" | docker login -u ci --password-stdin',
    "echo 'deploy:VALUE' | chpasswd",
    "sqlcmd -S db.shop.io -U sa -P VALUE",
    "redis-cli -h cache.shop.io -a VALUE ping",
    "ldapsearch -D cn=app -w VALUE",
    "smbclient //files/share -U ann%VALUE",
    "htpasswd -bc users ann VALUE",
    "net use Z: \\\\files\\share /user:SHOP\\ann VALUE",
    "net use Z: \\\\files\\share VALUE /user:ann",
    "net user ann VALUE /add",
    '$word = ConvertTo-SecureString "VALUE" -AsPlainText -Force',
    "CREATE USER app IDENTIFIED BY 'VALUE';",
    'client.Credentials = new NetworkCredential("ann", "VALUE");',
    'requests.get(url, auth=("ann", "VALUE"))',
    'server.login("ann@shop.io", "VALUE")',
    'DriverManager.getConnection(url, "app", "VALUE");',
    'run(["mysql", "-u", "app", "-pVALUE"])',
    "spawn(['sshpass', '-p', 'VALUE', 'ssh'])",
    'command: ["redis-cli", "-a", "VALUE", "ping"]',
    'gh secret set DEPLOY --body "VALUE"',
    "az keyvault secret set --name db --value 'VALUE'",
    "SET PASSWORD FOR 'app'@'%' = 'VALUE';",
    "INSERT INTO users (name, password) values ('ann', 'VALUE');",
    "insert into users (`password`, role, made)\nvalues ('VALUE', 'admin', now());",
    "NEO4J_AUTH: neo4j/VALUE",
    "lftp -u ann,VALUE files.shop.io",
    "aws ssm put-parameter --name db --value 'VALUE' --type SecureString",
    'db.auth("ann", "VALUE")',
    'WiFi.begin("attic", "VALUE");',
]
SETTINGS = [
    'DB_PASSWORD = "VALUE"',
    "DB_PASSWORD=VALUE\n",
    "  password: VALUE\n",
    '{"smtpPass": "VALUE"}',
    'if password == "VALUE":',
    "host=db.shop.io user=app password=VALUE dbname=shop",
    "ALTER ROLE app WITH PASSWORD 'VALUE';",
    "CREATE LOGIN app WITH PASSWORD = N'VALUE';",
    "Connect-Server -User ann -Password VALUE",
    "requirepass VALUE\n",
    "ADMIN_PW=VALUE\n",
    "DB_PASSWORD_PROD=VALUE\n",
    "SetEnv DB_PASSWORD VALUE\n",
    "helm install shop --set db.password=VALUE,db.user=app",
    "aws secretsmanager create-secret --secret-string 'VALUE'",
    "DB_PASSWORD: ${DB_PASSWORD:-VALUE}",
    "password: ${db.password:VALUE}",
    'secret_string = "VALUE"',
    "pulumi config set --secret dbPassword VALUE",
    "db.shop.io:5432:shop:app:VALUE\n",
]
WRAPPED = [
    'let password = String::from("VALUE");',
    'static SECRET: &\'static [u8] = b"VALUE";',
    'var jwtSecret = []byte("VALUE")',
    'const secret = new TextEncoder().encode("VALUE");',
    'password: SecretStr = SecretStr("VALUE")',
    'password: str = Field(default="VALUE")',
    'public string Password { get; set; } = "VALUE";',
    'Dim password As String = "VALUE"',
    "DECLARE @password NVARCHAR(50) = 'VALUE';",
    'password <- "VALUE"',
]
AS_SAVED = {
    "plain": str.encode,
    "windows": lambda text: ("\ufeff" + text.replace("\n", "\r\n") + "\r\n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}


def cases_of(templates, make, *wanted, save=str):
    rng = random.Random(1)
    return {
        f"case-{number}": (save(template.replace("VALUE", make(rng))), *wanted)
        for number, template in enumerate(templates)
    }


def mixed_key(rng):
    return draw(rng, "b62", 24)


def hex_key(rng):
    return draw(rng, "hex", 32)


def uuid_key(rng):
    return fill(rng, "uuid")


@pytest.mark.parametrize("make", [mixed_key, hex_key, uuid_key])
def test_a_key_is_known_by_its_vendors_name(repo, make):
    templates = [
        'WEATHER_KEY = "VALUE"',
        "const mapsKey = 'VALUE';",
        "search.admin.key=VALUE",
        "Ocp-Apim-Subscription-Key: VALUE",
        "PAGER_API_KEY: VALUE",
        "pager_token: VALUE",
        "TRACKER_PAT=VALUE",
        "# API key: VALUE",
        '"credentials": "VALUE"',
        '$token_of_shop .= "VALUE";',
        "https://api.shop.io/v1?q=1&key=VALUE&page=2",
        "https://api.shop.io/v1?appid=VALUE",
        'Client.builder().apiKey("VALUE").build()',
        'new AzureKeyCredential("VALUE")',
        "ngrok config add-authtoken VALUE",
        "dns shop {\n  api_token VALUE\n}",
        "# pager secret VALUE\n",
        "NEXT_PUBLIC_CLIENT_SECRET=VALUE",
        "AZURE_SEARCH_KEY=VALUE",
        "WEATHER_KEY_V2=VALUE",
        "TOKEN=VALUE",
        'get(url, params={"q": city, "key": "VALUE"})',
        'buildConfigField "String", "API_KEY", "\\"VALUE\\""',
        'new SecretKeySpec("VALUE".getBytes(), "AES")',
        "api_key: >-\n  VALUE\n",
    ]
    check_cases(repo, cases_of(templates, make, "generic review"))


def test_a_vendors_name_may_end_like_a_word_for_a_lookup(repo):
    names = "PLAID_KEY resendKey OPENWEATHERMAP_KEY newsdata_key GHOST_KEY STATUSPAGE_TOKEN"
    templates = [f'{name} = "VALUE"' for name in names.split()]
    check_cases(repo, cases_of(templates, mixed_key, "generic review"))


@pytest.mark.parametrize("make", [mixed_key, hex_key, uuid_key])
def test_a_key_that_looks_something_up_raises_nothing(repo, make):
    names = """cacheKey PARTITION_KEY idempotency-key primary_key GPG_KEY monkey keyId
        KMS_KEY author credentialsId public-key keyword SHEET_KEY userIdKey nextPageToken
        FLAG_KEY imageKey"""
    check_cases(repo, cases_of([f'{name} = "VALUE"' for name in names.split()], make))


def test_a_mere_key_counts_only_as_a_variable_or_a_setting(repo):
    found = cases_of(['key = "VALUE"', "weather:\n  key: VALUE\n"], hex_key, "generic review")
    others = ['<li key="VALUE">', '{"key": "VALUE"}', "rows = [{key: 'VALUE'}]", "- key: VALUE"]
    check_cases(repo, found | {f"other-{k}": v for k, v in cases_of(others, hex_key).items()})


@pytest.mark.parametrize("save", AS_SAVED.values(), ids=AS_SAVED)
def test_a_short_password_is_found_in_settings_templates_and_commands(repo, save):
    templates = SETTINGS + WRAPPED + APART + COMMANDS
    check_cases(repo, cases_of(templates, short_password, "password review", save=save))


def test_a_random_value_is_found_apart_from_its_name(repo):
    check_cases(repo, cases_of(APART + WRAPPED, password, "generic review"))


@pytest.mark.parametrize("value", ["$DB_PASSWORD", "${PW}", "%PW%", "{{pw}}", "changeme", "<pw>"])
def test_a_variable_or_placeholder_in_any_of_those_places_raises_nothing(repo, value):
    check_cases(repo, cases_of(SETTINGS + APART + COMMANDS, lambda _: value))


def test_a_value_that_belongs_to_the_next_name_raises_nothing(repo):
    templates = [
        'variable "db_password" {\n  type = string\n}\nvariable "build" {\n  default = "VALUE"\n}',
        "  DbPassword:\n    Type: String\n  Build:\n    Default: VALUE\n",
        '"adminPassword": {"type": "securestring"}, "build": {"defaultValue": "VALUE"}',
        "mysql -u app -p shop\nmkdir -pVALUE",
        "mysql -u app shop && mkdir -pVALUE",
        "curl https://shop.io | sort -u a:VALUE",
    ]
    check_cases(repo, cases_of(templates, password))


def test_labels_rules_and_code_are_not_passwords(repo):
    texts = [
        '"password": "Wachtwoord"',
        '"password": "Password:"',
        "'password' => 'required|min:8|confirmed'",
        'password: "#password2"',
        'password = "input[type=password]"',
        'get "/reset", as: "reset_password" => "login#reset"',
        "password = form.password1",
        "password=password2",
        "password: Uint8Array;",
        "password = *state->next",
        "secret: shop-tls-2024",
        'passwordLabel = "Step2!now"',
        "mysql -u app -p shop_2024",
        "docker run -p 8080:8080 mysql",
        'client.login("ann", "github")',
        'password = prompt("Step2!now")',
        'findToken("VALUE")',
        "INSERT INTO users (password, code) values (?, 'VALUE');",
        "INSERT INTO users (code, password) values ('VALUE', NULL);",
        "type Login struct {\n\tSecret X25519PrivKeyB64\n}",
        "aws ssm put-parameter --name build --value VALUE --type String",
        '"@shop/token-store": "npm:3.1079.0"',
        "the token VALUE was made for the request",
        "a={password:e3x4Yz9}",
        "n.kind===i.TOKEN_NONE?t=null:n.kind===i.TOKEN_X9q&&f()",
        "docker run --name mysql -p13306:3306 mysql",
        "Each row is identified by sha3sum, not by name;",
        'password = "must have four more"',
    ]
    check_cases(repo, cases_of(texts, password))


def test_passwords_in_forms_of_their_own(repo):
    rng = random.Random(5)

    def in_groups(_):
        return " ".join("".join(rng.choices("bcdfgjkqvwxz", k=4)) for _ in range(4))

    templates = ['MAIL_PASSWORD = "VALUE"', "SMTP_PASS=VALUE\n"]
    oracle = f"CREATE USER app IDENTIFIED BY Wren{rng.randrange(70, 99)}q;"
    cases = cases_of(templates, in_groups, "password review")
    for number, value in enumerate(("!Wren71q", "Wr7&1q(z")):
        cases[f"{number}.env"] = (f"DB_PASSWORD={value}\n", "password review")
    check_cases(repo, cases | {"oracle": (oracle, "password review")})


def test_a_key_in_a_services_address_needs_review(repo):
    rng = random.Random(6)
    function = f"https://shop.azurewebsites.net/api/run?id=1&code={draw(rng, 'b62', 54)}=="
    check_cases(
        repo,
        {
            "infura": (f"https://mainnet.infura.io/v3/{hex_key(rng)}", "rpc-url-key review"),
            "alchemy": (f"wss://eth.g.alchemy.com/v2/{mixed_key(rng)}", "rpc-url-key review"),
            "variable": ("https://eth.g.alchemy.com/v2/YOUR_ALCHEMY_API_KEY_HERE",),
            "function": (function, "azure-function-key review"),
        },
    )


def test_a_guessable_password_weighs_less_where_it_is_likely_made_up(repo):
    rng = random.Random(2)
    check_cases(
        repo,
        {
            "tests/login.py": (f"password = '{short_password(rng)}'",),
            "docs/setup.md": (f"mysql -p{short_password(rng)}",),
            "local.sh": (f"curl -u ann:{password(rng)} http://localhost:9200", "password note"),
            "word.env": ("DB_PASSWORD=marmalade\n", "password note"),
            "vendor/pq/server.key": (private_key(rng).text, "pem-private-key review"),
        },
    )


def test_a_key_that_is_public_by_design_does_not_block(repo):
    rng = random.Random(3)

    def captcha():
        return "6L" + draw(rng, "b62", 38)

    check_cases(
        repo,
        {
            "stripe": (f"STRIPE_KEY=pk_live_{draw(rng, 'b62', 24)}",),
            "mapbox": (f"MAPBOX_TOKEN=pk.eyJ{b64url(rng.randbytes(45))}.{draw(rng, 'b62', 22)}",),
            "posthog": (f"POSTHOG_KEY=phc_{draw(rng, 'b62', 43)}",),
            "algolia": (f"ALGOLIA_SEARCH_KEY={hex_key(rng)}",),
            "docsearch": (f"apiKey: '{hex_key(rng)}',\nindexName: 'shop'",),
            "turnstile": (f"TURNSTILE_SITE_KEY={password(rng)}",),
            "captcha": (f"RECAPTCHA_KEY={captcha()}",),
            "captcha-secret": (f"RECAPTCHA_SECRET_KEY={captcha()}", "generic review"),
            "algolia-admin": (f"ALGOLIA_ADMIN_KEY={hex_key(rng)}\nindexName", "generic review"),
            "firebase": (
                f"VITE_FIREBASE_API_KEY={token('gcp-api-key', rng)}",
                "gcp-api-key review",
            ),
            "flutter": (
                f"FirebaseOptions(\n  apiKey: '{token('gcp-api-key', rng)}',",
                "gcp-api-key review",
            ),
            "badge": (
                f"main.svg?style=svg&circle-token={token('circleci-project', rng)}",
                "circleci-project note",
            ),
            "sentry": (
                f"https://{hex_key(rng)}:{hex_key(rng)}@sentry.io/42",
                "url-password review",
            ),
        },
    )


def test_a_password_from_any_of_those_places_is_never_shown(repo):
    value = short_password(random.Random(4))
    cases = cases_of(SETTINGS + APART + COMMANDS, lambda _: value)
    result = judge(repo, {path: text for path, (text,) in cases.items()})
    assert len(result.findings()) == len(cases)
    assert value not in result.out
