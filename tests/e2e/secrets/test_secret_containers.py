"""Credentials inside notebooks, archives and other encodings."""

import gzip
import io
import json
import random
import zipfile

from support.credentials.plants import password
from support.credentials.tokens import b64, token
from support.notebooks import line_of, notebook


def found(repo, head):
    repo.change({"README.md": "A project\n"}, head)
    findings = repo.run("--only", "secrets").findings()
    return sorted((f["path"], f.get("line"), f["action"]) for f in findings)


def zipped(content):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        writer.writestr("settings", content)
    return archive.getvalue()


def test_a_cell_is_searched_as_the_code_that_it_is(repo):
    rng = random.Random(1)
    text = notebook(f'password = "{password(rng)}"', f'api_key = (\n    "{password(rng)}"\n)')
    lines = [line_of(text, "password ="), line_of(text, "api_key") + 1]
    assert found(repo, {"a.ipynb": text}) == [("a.ipynb", line, "review") for line in lines]


def test_archives_and_unmarked_utf16_are_searched(repo):
    rng = random.Random(2)

    def leak():
        return f"{'# padding ' * 50}\nuse {token('github-pat', rng)}\n"

    head = {
        "a.zip": zipped(leak()),
        "b.gz": gzip.compress(b"first") + gzip.compress(zipped("") + leak().encode()),
        "c.zip": zipped(gzip.compress(leak().encode())),
        "d.txt": leak().encode("utf-16-le"),
        "e.txt": leak().encode("utf-16-be"),
    }
    damaged = {"cut.zip": zipped("a" * 99)[:40], "cut.gz": gzip.compress(b"a" * 99)[:14]}
    blocked = [path for path, _, action in found(repo, head | damaged) if action == "block"]
    assert blocked == sorted(head)


def test_an_archive_that_unpacks_to_too_much_is_named(repo):
    assert found(repo, {"a.gz": gzip.compress(bytes(2**20)) * 257}) == [("a.gz", None, "review")]


def test_a_kubernetes_secret_is_read_as_json_and_with_block_scalars(repo):
    rng = random.Random(3)
    items = [
        {"data": {"signing": b64(password(rng).encode())}, "kind": "ConfigMap"},
        {"data": {"signing": b64(password(rng).encode())}, "kind": "Secret", "metadata": {}},
    ]
    head = {
        "a.json": json.dumps({"items": items}, indent=1),
        "b.yml": f"kind: Secret\nstringData:\n  signing: |-\n    {password(rng)}\n",
    }
    assert found(repo, head) == [("a.json", 11, "review"), ("b.yml", 4, "review")]
