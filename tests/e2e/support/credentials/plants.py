"""Each format as a file would hold it, and the ways in which a file can hide it."""

import json
import textwrap
import urllib.parse
from dataclasses import dataclass

from support.credentials.tokens import FORMATS, b64, b64url, draw, jwt, token


@dataclass(frozen=True)
class Plant:
    text: str
    secret: str  # a part of the text that must never be shown


def armoured(label, body, headers=""):
    lines = "\n".join(textwrap.wrap(b64(body), 64))
    dashes = "-" * 5
    text = f"{dashes}BEGIN {label}{dashes}\n{headers}{lines}\n{dashes}END {label}{dashes}\n"
    return Plant(text, lines.splitlines()[0])


def der(rng, size=1190):
    return b"\x30\x82" + size.to_bytes(2, "big") + rng.randbytes(size)


def private_key(rng):
    return armoured(rng.choice(["", "RSA ", "EC "]) + "PRIVATE KEY", der(rng))


def service_account(rng):
    key = armoured("PRIVATE KEY", der(rng))
    account = {"type": "service_account", "project_id": "shop", "private_key": key.text}
    return Plant(json.dumps(account, indent=2), key.secret)


def around(template, secret):
    return Plant(template.replace("SECRET", secret), secret)


def password(rng):
    return draw(rng, "b62", rng.randint(14, 24))


def short_password(rng):
    """As a person would choose it: a word, with a number and a sign."""
    return f"{rng.choice(['Tulip', 'Otter', 'Maple'])}{rng.randint(130, 989)}{rng.choice('!#@')}"


def login(rng):
    return b64("deploy:" + password(rng))


DOCUMENTS = {
    "pem-private-key": private_key,
    "gcp-service-account": service_account,
    "pem-encrypted-key": lambda rng: armoured("ENCRYPTED PRIVATE KEY", der(rng)),
    "openssh-private-key": lambda rng: armoured(
        "OPENSSH PRIVATE KEY", b"openssh-key-v1\0\0\0\0\4none" + rng.randbytes(380)
    ),
    "pgp-private-key": lambda rng: armoured(
        "PGP PRIVATE KEY BLOCK", rng.randbytes(900), "Comment: release signing\n\n"
    ),
    "putty-key": lambda rng: around(
        "PuTTY-User-Key-File-3: ssh-ed25519\nEncryption: none\nPrivate-Lines: 1\nSECRET\n"
        f"Private-MAC: {draw(rng, 'hex', 64)}\n",
        b64(rng.randbytes(36)),
    ),
    "jwk-private": lambda rng: around(
        '{"crv": "P-256", "d": "SECRET", "kty": "EC"}', b64url(rng.randbytes(32))
    ),
    "azure-sas": lambda rng: around(
        "https://shop.blob.example/a?sv=2024-11-04&se=2099-01-01&sig=SECRET",
        urllib.parse.quote(b64(rng.randbytes(32)), safe=""),
    ),
    "docker-config-auth": lambda rng: around(
        '{"auths": {"registry.example": {"auth": "SECRET"}}}', login(rng)
    ),
    "jwt": lambda rng: around("session: SECRET", jwt(rng)),
    "db-url": lambda rng: around("postgres://app:SECRET@db.shop.internal:5432/app", password(rng)),
    "url-password": lambda rng: around("https://ci:SECRET@git.shop.internal/a.git", password(rng)),
    "connection-string": lambda rng: around(
        "Server=sql.shop.internal;Database=app;User Id=app;Password=SECRET;", password(rng)
    ),
    "http-auth-header": lambda rng: around(
        'curl -H "Authorization: SECRET"',
        rng.choice(["Basic " + login(rng), "Bearer " + draw(rng, "b62", 40)]),
    ),
    "k8s-secret": lambda rng: around(
        "apiVersion: v1\ndata:\n  signing: SECRET\nkind: Secret\nmetadata:\n  name: app\n",
        b64(password(rng)),
    ),
    "password": lambda rng: around('db_password = "SECRET" # of the shop', short_password(rng)),
    "password-hash": lambda rng: around("ann:$2b$12$SECRET", draw(rng, "b62", 53)),
    "generic": lambda rng: around(
        rng.choice(['db_password = "SECRET"', "API_KEY=SECRET", '"clientSecret": "SECRET",']),
        password(rng),
    ),
}

ASSIGNMENTS = ['NAME = "VALUE"', "export NAME=VALUE", "  NAME: VALUE", '{"NAME": "VALUE"}']
UNNAMED = ["connect('VALUE')", "Paste VALUE into the form."]

# A keystore is a whole binary file, which no text can hold.
TEXT_FORMATS = [name for name in FORMATS if name != "keystore-file"]


def plant(name, rng):
    if name in DOCUMENTS:
        return DOCUMENTS[name](rng)
    value, keywords = token(name, rng), FORMATS[name].keywords
    variable = "setting"
    if keywords:
        variable = rng.choice(keywords.split(","))
        if not any(word in variable.lower() for word in ("key", "token")):
            variable = rng.choice([variable.upper() + "_API_KEY", variable + "_token"])
    template = rng.choice(ASSIGNMENTS if keywords else ASSIGNMENTS + UNNAMED)
    return Plant(template.replace("NAME", variable).replace("VALUE", value), value)


def notebook(text):
    cell = {"cell_type": "code", "source": text.splitlines(keepends=True), "outputs": []}
    return json.dumps({"cells": [cell], "nbformat": 4}, indent=1).encode()


FILLER = "var a=1;" * 4000

# Each gives a file's suffix and a way to make its content. `.dat` is binary by its attributes.
ATTRIBUTES = "*.dat binary\n"
CONTEXTS = {
    "plain": (".txt", lambda text: f"# settings\n{text}\n".encode()),
    "crlf": (".txt", lambda text: f"\ufeff{text}\n".replace("\n", "\r\n").encode()),
    "binary": (".dat", lambda text: b"\0\1\xff\n" + text.encode() + b"\0\xfe"),
    "long-line": (".js", lambda text: f"{FILLER}\n{text} {FILLER}".encode()),
    "utf-16": (".txt", lambda text: f"{text}\r\n".encode("utf-16")),
    "base64": (".yml", lambda text: f"config: {b64(text)}\n".encode()),
    "wrapped-base64": (".txt", lambda text: "\n".join(textwrap.wrap(b64(text), 76)).encode()),
    "json": (".json", lambda text: json.dumps({"run": "\n" + text}).replace("/", "\\/").encode()),
    "url": (".txt", lambda text: f"/open?state={urllib.parse.quote(text, safe='')}\n".encode()),
    "notebook": (".ipynb", notebook),
}


def planted_files(rng, contexts=CONTEXTS):
    """Every format in every context, as {path: (format, content)}."""
    return {
        f"{context}/{name}{CONTEXTS[context][0]}": (
            name,
            CONTEXTS[context][1](plant(name, rng).text),
        )
        for context in contexts
        for name in TEXT_FORMATS
    }
