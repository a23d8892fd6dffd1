"""Small projects that several tests judge."""

import secrets
import string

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
