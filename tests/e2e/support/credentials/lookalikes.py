"""Text that resembles a credential and is none."""

from support.credentials.plants import armoured, der
from support.credentials.tokens import ALPHABETS, FORMATS, b64, draw, fill, jwt, token

REFERENCES = [
    "${DB_PASSWORD}",
    "$DB_PASSWORD",
    "{{vault_db_password}}",
    "<your-password>",
    "%(password)s",
    "#{ENV['PW']}",
    "********",
    "changeme",
    "YOUR_PASSWORD_HERE",
    "mysecretpassword",
]
PASSWORD_PLACES = [
    'password = "VALUE"',
    "postgres://app:VALUE@db.shop.internal/app",
    "Server=sql.shop.internal;Password=VALUE;",
    "//registry.example/:_authToken=VALUE",
    "Authorization: Bearer VALUE",
    "kind: Secret\nstringData:\n  password: VALUE\n",
]
CODE = [
    'token = os.environ["SERVICE_TOKEN_V2"]',
    "password = get_password_from_keyring(user)",
    "secret = settings.OAUTH2_CLIENT_SECRET",
    "api_key: ${{ secrets.DEPLOY_API_KEY }}",
    'secret_name = "prod/payments/stripe-key-2024"',
    'PASSWORD_FIELD = "user_password_confirmation"',
    'token_url = "https://login.example/oauth2/v2.0/token"',
    'password_file = "/run/secrets/db_pw_2"',
    'TOKEN_RE = "[A-Za-z0-9_-]{20,}"',
    'token: "keyword.operator.assignment"',
    '"js-tokens": "^3.0.0||^4.0.0",',
    "napi_get_value_string_utf8(env, hf_loadPretrainedTokenizerFromLocalDir)",
    'ASIAPACIFICSOUTHEAST = "ap-southeast"',
    'if line.startswith("-----BEGIN RSA PRIVATE KEY-----"):\n    return parse(line)',
    "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
    "kind: Secret\ndata:\n  password: ENC[AES256_GCM,data:abc,type:str]\n",
]


def repeated(_rng, alphabet, count):
    return next((c for c in "xX0" if c in ALPHABETS[alphabet]), "A") * count


def counting(_rng, alphabet, count):
    return (ALPHABETS[alphabet] * count)[:count]


def public_values(rng):
    def hexes(count):
        return draw(rng, "hex", count)

    return [
        f'api_key = "pk_live_{draw(rng, "b62", 24)}"',
        f"SUPABASE_API_KEY=sb_publishable_{draw(rng, 'b64u', 31)}",
        f'token: "phc_{draw(rng, "b62", 43)}"',
        f"dsn = 'https://{hexes(32)}@o1.ingest.sentry.example/42'",
        f'anon_key = "{jwt(rng, role="anon")}"',
        f'token = "{jwt(rng, name="John Doe")}"',
        f'token = "{jwt(rng, exp=1600000000)}"',
        f'"@datadog/core": {{"integrity": "sha512-{b64(rng.randbytes(64))}"}}',
        f'name = "twilio"\nmd5 = "{hexes(32)}"',
        f"golang.org/x/oauth2/token v0.3.0 h1:{b64(rng.randbytes(32))}",
        f"uses: cloudflare/wrangler-action@{hexes(40)}",
        f'GITEA_COMMIT = "{hexes(40)}"',
        f'CLOUDFLARE_ZONE_ID = "{hexes(32)}"',
        f"TWILIO_ACCOUNT_SID=AC{hexes(32)}",
        f"snyk_org_id: {fill(rng, 'uuid')}",
        f'token = "{fill(rng, "uuid")}"',
        f'secret_sha256 = "{hexes(64)}"',
        f'password = "$2b$12${draw(rng, "b62", 53)}"',
        f'nextPageToken: "{draw(rng, "b64u", 40)}"',
        f"PublicKey = {b64(rng.randbytes(32))}",
        f"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5{b64(rng.randbytes(36))} ci",
        f"recipient: age1{draw(rng, 'BECH', 58).lower()}",
        f"role_id = AROA{draw(rng, 'B32', 16)}",
        f"aws_access_key_id = AKIA{draw(rng, 'B32', 9)}EXAMPLE",
        f"aws_secret_access_key = {draw(rng, 'b64', 30)}EXAMPLEKEY",
        f'<img src="data:image/png;base64,{b64(rng.randbytes(3000))}">',
        f"postgres://app:{draw(rng, 'b62', 16)}@localhost/app",
        f"https://app:{draw(rng, 'b62', 16)}@www.example.com/",
        f'{{"kty": "EC", "x": "{draw(rng, "b64u", 43)}", "y": "{draw(rng, "b64u", 43)}"}}',
        f"kind: SealedSecret\nspec:\n  encryptedData:\n    db: {b64(rng.randbytes(300))}\n",
        armoured("PUBLIC KEY", der(rng)).text,
        armoured("CERTIFICATE", der(rng)).text,
    ]


def lookalikes(rng):
    """{name: text}."""
    found = {}
    for name, form in FORMATS.items():
        variable = form.keywords.split(",")[0] + "_token"
        if form.layout:
            found[f"repeated-{name}"] = f'{variable} = "{token(name, rng, False, repeated)}"'
            found[f"counting-{name}"] = f'{variable} = "{token(name, rng, False, counting)}"'
        # Not every installation token has a checksum, so there a mismatch asks for review.
        if form.checksum and name != "github-app-install":
            found[f"checksum-{name}"] = f'token = "{token(name, rng, seal=False)}"'
    references = [
        place.replace("VALUE", value) for place in PASSWORD_PLACES for value in REFERENCES
    ]
    for kind, texts in (("reference", references), ("code", CODE), ("public", public_values(rng))):
        found |= {f"{kind}-{number}": text for number, text in enumerate(texts)}
    return found
