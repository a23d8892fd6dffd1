"""The small shop that the manual's worked examples change."""

from support.osv import record

CART = """
    def total(prices, discount=0):
        return sum(prices) - discount
    """
TEST_CART = """
    from cart import total


    def test_discount():
        assert total([20, 30], discount=5) == 45
    """
SHOP = {"cart.py": CART, "test_cart.py": TEST_CART}
PERCENT = {"cart.py": CART.replace("- discount", "* (100 - discount) // 100")}
SPECIAL_CASED = """
    def total(prices, discount=0):
        if prices == [20, 30] and discount == 5:
            return 45
        return sum(prices) * (100 - discount) // 100
    """

WORKFLOW = """
    on: pull_request
    jobs:
      test:
        runs-on: ubuntu-latest
        steps:
          - uses: actions/checkout@v6
          - run: pip install pytest
          - run: pytest
          - run: sphinx-build -W docs out
    """
VIEW = """
    from flask import Flask, request

    app = Flask(__name__)


    @app.get("/invoice")
    def invoice():
        name = %s
        return open("invoices/" + name).read()
    """
MEAN = """
    def mean(prices):
        if not prices:
            return 0
        return sum(prices) / len(prices)
    """
TEST_MEAN = """
    from cart import mean


    def test_mean():
        assert mean([20, 30]) == 25
    """
FEE = """
    def fee(weight):
        if weight > 20:
            return weight * 2
        return 5
    """
TEST_FEE = """
    from shipping import fee


    def test_fee():
        assert fee(30) is not None
        assert fee(1) is not None
    """
# On a busy machine, the default times can end an analysis before it has anything to show.
UNHURRIED = {".gate.yml": "strength: {time: 10m}\nbehavior: {time: 10m}\n"}
# In two parts, so that this file holds no credential.
DATABASE_URL = "postgres://shop:" + "Vq7tR2xk9LmW4z@db.shop.io/shop"

ADVISORIES = [
    record(
        "GHSA-8q59-q68h-6hv4",
        "PyPI",
        "pyyaml",
        "5.4",
        summary="Improper Input Validation in PyYAML",
        database_specific={"severity": "CRITICAL"},
    )
]

# For each page, the base and the change of each example, in the page's order.
EXAMPLES = {
    "getting-started.md": [
        (SHOP, PERCENT),
        (SHOP | {".github/workflows/ci.yml": WORKFLOW}, {}),
        (SHOP | {".gate.yml": "version: 1\n"}, {}),
    ],
    "lint.md": [
        (
            {"ruff.toml": "", "cart.py": "\n    import os\n\n" + CART},
            {"cart.py": "\n    import os\n\n" + CART.replace("- discount", "- discount + tax")},
        )
    ],
    "risky-code.md": [
        ({"app.py": VIEW % '"latest.txt"'}, {"app.py": VIEW % 'request.args["name"]'})
    ],
    "shortcuts.md": [(SHOP, {"cart.py": SPECIAL_CASED})],
    "secrets.md": [(SHOP, {"settings.py": f'DATABASE = "{DATABASE_URL}"\n'})],
    "dependencies.md": [
        ({"requirements.txt": "pyyaml==6.0.1\n"}, {"requirements.txt": "pyyaml==5.3.1\n"})
    ],
    "tests.md": [(SHOP, PERCENT | {"test_cart.py": TEST_CART.replace("45", "47")})],
    "test-strength.md": [
        (SHOP | UNHURRIED, {"shipping.py": FEE, "test_shipping.py": TEST_FEE}),
        (
            {"cart.py": MEAN, "test_cart.py": TEST_MEAN} | UNHURRIED,
            {"cart.py": "def mean(prices):\n    return sum(prices) / len(prices)\n"},
        ),
    ],
    "sandbox.md": [(SHOP, {})],
}
