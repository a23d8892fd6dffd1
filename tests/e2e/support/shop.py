"""A small Python project, and changes to it whose comments are worth a look."""

import json

from support.osv import npm_lock, record

POLICY = """\
lint: ruff check
test: python3 -m pytest
"""
CART = """\
def total(prices, discount=0):
    amount = sum(prices)
    return amount - discount
"""
PRICING = """\
def shipping(weight):
    if weight > 10:
        return 900
    return 500
"""
PRICING_TEST = """\
from shop import pricing


def test_shipping():
    assert pricing.shipping(10) == 500
    assert pricing.shipping(11) == 900
"""
CART_TEST = """\
import pytest

from shop.cart import total


def test_plain():
    assert total([10, 5]) == 15


def test_empty():
    assert total([]) == 0


def test_discount():
    assert total([10, 5], discount=3) == 12


@pytest.mark.parametrize("count", range(6))
def test_many(count):
    assert total([2] * count) == 2 * count
"""
BASE = {
    ".gate.yml": POLICY,
    "shop/__init__.py": "",
    "shop/cart.py": CART,
    "shop/pricing.py": PRICING,
    "tests/test_cart.py": CART_TEST,
    "tests/test_pricing.py": PRICING_TEST,
}

ONE_BUG = {"shop/cart.py": CART.replace("sum(prices)", "prices.sum()")}

MANY_TESTS = {"tests/test_cart.py": CART_TEST.replace("range(6)", "range(117)")}

PROVEN = {
    "shop/cart.py": CART.replace("amount - discount", "max(amount - discount, 0)"),
    "tests/test_cart.py": CART_TEST
    + "\n\ndef test_never_negative():\n    assert total([1], discount=3) == 0\n",
}

HOLLOW = {
    "shop/pricing.py": PRICING
    + """

def loyalty_points(amount, tier):
    points = amount // 100
    if tier == "gold":
        points = points * 2
    return points + 1


def refund(amount, days):
    if days > 30:
        return 0
    return amount
""",
    "tests/test_pricing.py": PRICING_TEST
    + "\n\ndef test_loyalty_points():\n"
    + '    assert isinstance(pricing.loyalty_points(500, "gold"), int)\n',
}


def reports(folder, count=40):
    """A package of modules, and one that imports them all."""
    files = {
        f"shop/{folder}/report{n}.py": f'def title{n}():\n    return "Report {n}"\n'
        for n in range(count)
    }
    imports = "".join(f"from shop.{folder}.report{n} import title{n}\n" for n in range(count))
    calls = "".join(f"    title{n}(),\n" for n in range(count))
    return files | {
        f"shop/{folder}/__init__.py": "",
        "shop/menu.py": f"{imports}\nMENU = [\n{calls}]\n",
    }


def rename(old, new):
    return dict.fromkeys(reports(old)) | reports(new)


def web_app(versions):
    lock = json.loads(npm_lock({f"{name}@{version}": {} for name, version in versions.items()}))
    lock["packages"][""]["dependencies"] = versions
    return {
        "package.json": json.dumps({"dependencies": versions}, indent=2),
        "package-lock.json": json.dumps(lock, indent=2),
        "app.js": 'module.exports = [require("router"), require("templates")];\n',
    }


OLD_PACKAGES = {"router": "4.17.1", "templates": "4.7.7", "dates": "2.29.1", "colours": "1.4.0"}
NEW_PACKAGES = {"router": "4.19.2", "templates": "4.0.5", "dates": "2.29.4", "colours": "1.4.2"}
ADVISORIES = [
    record(f"TEST-2026-{n}", "npm", name, fixed, database_specific={"severity": severity})
    for n, (name, fixed, severity) in enumerate(
        [
            ("router", "4.19.2", "MODERATE"),
            ("dates", "2.29.2", "HIGH"),
            ("templates", "4.0.14", "CRITICAL"),
            ("templates", "4.3.0", "HIGH"),
            ("templates", "4.5.3", "HIGH"),
            ("templates", "4.7.7", "MODERATE"),
        ],
        start=1,
    )
]


def many_bugs(count, broken):
    """As many different errors, each with a long message."""
    fault = 'raise ValueError("\\n".join(f"row {{n}} of step {0} is wrong" for n in range(20)))'
    steps = (
        f"def step{n}():\n    {fault.format(n) if broken else f'return {n}'}\n"
        for n in range(count)
    )
    tests = (f"def test_step{n}():\n    assert steps.step{n}() == {n}\n" for n in range(count))
    return {
        "shop/steps.py": "\n\n".join(steps),
        "tests/test_steps.py": "from shop import steps\n\n\n" + "\n\n".join(tests),
    }
