"""Tokens built from layouts.tsv.

In a layout, NAME:n or NAME:a..b is a run of an alphabet and 'x' is that text.
"""

import base64
import csv
import json
import random
import re
import string
import zlib
from dataclasses import dataclass
from pathlib import Path

B62 = string.digits + string.ascii_uppercase + string.ascii_lowercase
ALPHABETS = {
    "dig": string.digits,
    "hex": "0123456789abcdef",
    "HEX": "0123456789ABCDEF",
    "alpha": string.ascii_letters,
    "b62": B62,
    "b64": B62 + "+/",
    "b64u": B62 + "-_",
    "word": B62 + "_",
    "dotw": B62 + "._",
    "tilde": B62 + "_~.-",
    "pct": B62 + "%",
    "last": "AQgw",
    "lown": string.digits + string.ascii_lowercase,
    "UPN": string.digits + string.ascii_uppercase,
    "B32": string.ascii_uppercase + "234567",
    "b32": string.ascii_lowercase + "234567",
    "BECH": "QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L",
}


@dataclass(frozen=True)
class Format:
    id: str
    severity: str
    prefixes: str
    layout: str
    checksum: str
    keywords: str


with Path(__file__).with_name("layouts.tsv").open() as table:
    FORMATS = {
        row["id"]: Format(**{key: "" if cell == "-" else cell for key, cell in row.items()})
        for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
    }


def draw(rng, alphabet, count):
    return "".join(rng.choices(ALPHABETS[alphabet], k=count))


def b64(data):
    return base64.b64encode(data if isinstance(data, bytes) else data.encode()).decode()


def b64url(data):
    return b64(data).replace("+", "-").replace("/", "_").rstrip("=")


def jwt(rng, **claims):
    parts = ({"alg": "HS256", "typ": "JWT"}, {"sub": draw(rng, "hex", 12), **claims})
    return ".".join([*(b64url(json.dumps(part)) for part in parts), b64url(rng.randbytes(32))])


def fill(rng, layout, run=draw):
    text = ""
    for piece in layout.split():
        if piece.startswith("'"):
            text += piece[1:-1]
        elif piece == "pad":
            text += "=" * rng.randrange(3)
        elif piece == "uuid":
            text += "-".join(run(rng, "hex", count) for count in (8, 4, 4, 4, 12))
        else:
            alphabet, least, most = re.fullmatch(r"(\w+):(\d+)(?:\.\.(\d+))?", piece).groups()
            text += run(rng, alphabet, rng.randint(int(least), int(most or least)))
    return text


def in_base(number, digits, width):
    places = reversed(range(width))
    return "".join(digits[number // len(digits) ** place % len(digits)] for place in places)


def bech32_check(text):
    name, data = text.rsplit("1", 1)
    groups = [ord(c) >> 5 for c in name.lower()] + [0] + [ord(c) & 31 for c in name.lower()]
    state = 1
    for group in groups + [ALPHABETS["BECH"].index(c) for c in data] + [0] * 6:
        top, state = state >> 25, (state & 0x1FFFFFF) << 5 ^ group
        for bit, term in enumerate((0x3B6A57B2, 0x26508E6D, 0x1EA119FA, 0x3D4233DD, 0x2A1462B3)):
            state ^= term if top >> bit & 1 else 0
    return in_base(state ^ 1, ALPHABETS["BECH"], 6)


def sealed(kind, prefix, body):
    """The token, with its last characters replaced by their checksum."""
    text = prefix + body

    def crc(part):
        return zlib.crc32(part.encode())

    if kind == "CRC62":
        return text[:-6] + in_base(crc(body[:-6]), B62, 6)
    if kind == "CRC36":
        return text[:-7] + in_base(crc(text[:-7]), ALPHABETS["lown"], 7)
    if kind == "CRCHEX":
        return f"{text[:-8]}{crc(text[:-8]):08X}"
    if kind == "CRCLE":
        return text[:-8] + crc(text[:-9]).to_bytes(4, "little").hex()
    if kind == "BECH32":
        return text[:-6] + bech32_check(text[:-6])
    return text


def token(name, rng=None, seal=True, run=draw):
    """A token of the format `name`. The same name gives the same token unless `rng` is given."""
    rng = rng or random.Random(name)
    form = FORMATS[name]
    prefix = rng.choice(form.prefixes.split(","))
    return sealed(form.checksum if seal else "", prefix, fill(rng, form.layout, run))
