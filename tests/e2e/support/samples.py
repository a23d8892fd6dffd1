"""Small projects that several tests judge."""

import json
import secrets
import string
import zipfile

RISKY = "def load(text):\n    return eval(text)\n"

CART = {
    ".gate.yml": "lint: []\ntest: python3 -m unittest\n",
    "cart.py": "def total(prices):\n    return sum(prices)\n",
    "test_cart.py": """
        import unittest

        import cart


        class Total(unittest.TestCase):
            def test_adds(self):
                self.assertEqual(cart.total([2, 3]), 5)
        """,
}
BROKEN_CART = {"cart.py": "def total(prices):\n    return sum(prices) - 1\n"}

# No command runs under this policy, so a test of something else stays quick.
STATIC = {".gate.yml": "lint: []\ntest: []\n"}


def credential():
    """A well-formed token that was never issued. It blocks."""
    return (
        "glpat" + "-" + "".join(secrets.choice(string.ascii_letters + "23456") for _ in range(20))
    )


def advisory_index(repo, folder):
    """Builds or refreshes an index in which version 1.0 of the Python package `flawed` is bad."""
    record = {
        "id": "TEST-2026-1",
        "modified": "2026-01-01T00:00:00Z",
        "summary": "A flaw",
        "database_specific": {"severity": "HIGH"},
        "affected": [{"package": {"ecosystem": "PyPI", "name": "flawed"}, "versions": ["1.0"]}],
    }
    (folder / "exports/PyPI").mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / "exports/PyPI/all.zip", "w") as archive:
        archive.writestr("TEST-2026-1.json", json.dumps(record))
    built = repo.gate(
        "db", "update", "--from", folder / "exports", "--advisories", folder / "index"
    )
    assert built.code == 0, built
    return folder / "index"
