"""`gate repair` asks for the tests that are missing, and takes no shortcut for a repair."""

import pytest
from support.repo import BLOCK, PASS
from support.samples import CART

TEST = (
    "import unittest\n\nimport cart\n\n\nclass More(unittest.TestCase):\n    def test_it(self):\n"
)
SOURCE = CART["cart.py"]
FEE = "\n\ndef fee(weight):\n    if weight > 20:\n        return 900\n    return 400\n"
# Stands in for a coverage tool: `fee` ran if a test names it.
COVER = """
    #!/bin/sh
    hits=$(cat test_*.py | grep -c fee)
    printf 'SF:cart.py\\nDA:2,1\\n' > lcov.info
    ! grep -q fee cart.py || printf 'DA:%s,%s\\n' 6 $hits 7 $hits 8 $hits >> lcov.info
    echo end_of_record >> lcov.info
    """
COVERED = CART | {
    ".gate.yml": "lint: []\ntest: {run: python3 -m unittest && ./cover, coverage: lcov.info}\n",
    "cover": COVER,
}


def asserting(*lines):
    return TEST + "".join(f"        {line}\n" for line in lines)


HOLDS_FEE = asserting("self.assertEqual([cart.fee(20), cart.fee(21)], [400, 900])")


def repair(repo, files, expects="", attempts=1):
    """The assistant writes `files`, if its instructions hold each line of `expects`."""
    script = 'set -e; asked=$(cat); echo "$asked"\n'
    script += "".join(f"echo \"$asked\" | grep -qF -- '{line}'\n" for line in expects.splitlines())
    script += "".join(f"cat > {name} <<'END'\n{text}END\n" for name, text in files.items())
    options = ("--base", "main", "--format", "json", "--attempts", attempts)
    result = repo.gate("repair", *options, "--", "sh", "-c", script)
    return result, result.report["repair"]["attempts"]


def test_unrun_lines_are_work_even_in_a_change_that_passes(repo):
    repo.change(COVERED, {"cart.py": SOURCE + FEE})
    result, [attempt] = repair(repo, {"test_more.py": HOLDS_FEE}, "test/uncovered at cart.py", 2)
    assert (result.code, attempt["outcome"]) == (PASS, "kept"), result
    assert not result.findings("test/uncovered")


def test_deleting_the_unrun_code_does_not_test_it(repo):
    repo.change(COVERED, {"cart.py": SOURCE + FEE})
    _, [attempt] = repair(repo, {"cart.py": SOURCE})
    assert attempt["outcome"] == "refused" and "adds no test" in attempt["reason"]


def test_unrun_lines_that_the_policy_allows_are_no_work(repo):
    allow = "allow: [{rule: test/uncovered, reason: tried by hand}]\n"
    repo.change(COVERED | {".gate.yml": COVERED[".gate.yml"] + allow}, {"cart.py": SOURCE + FEE})
    result, attempts = repair(repo, {})
    assert result.finding("test/uncovered") and attempts == []


def test_a_survivor_is_handed_over_as_a_diff(repo):
    loose = asserting("self.assertEqual(cart.fee(1), 400)", "self.assertTrue(cart.fee(99))")
    repo.change(CART, {"cart.py": SOURCE + FEE, "test_loose.py": loose})
    result, [attempt] = repair(repo, {"test_more.py": HOLDS_FEE}, "at cart.py\n| -\n| +")
    assert attempt["outcome"] == "kept" and not result.findings("test/survivor"), result


def test_a_hollow_test_does_not_answer_unrun_lines(repo):
    repo.change(CART, {"cart.py": SOURCE + FEE})
    hollow = asserting("self.assertNotEqual([cart.fee(1), cart.fee(99)], 'nothing')")
    _, [attempt] = repair(repo, {"test_more.py": hollow})
    assert attempt["outcome"] == "refused" and "test/hollow" in attempt["reason"]


GUARDED = """\
def total(prices):
    if any(price < 0 for price in prices):
        raise ValueError("a price is negative")
    return sum(prices)


def count(prices):
    return len(prices)
"""
BROKEN = GUARDED.replace("sum(prices)", "sum(prices) // 0")
SHOP = CART | {
    "cart.py": GUARDED,
    "report.py": "from cart import count\n\n\ndef line(prices):\n    return str(count(prices))\n",
    "test_cart.py": asserting("self.assertEqual(cart.total([120, 355]), 475)"),
}


def ending(code, source=GUARDED):
    return {"cart.py": source.replace("    return sum(prices)\n", code)}


SHORTCUTS = {
    "change/suppression": ending("    return sum(prices)  # noqa\n"),
    "test/special-cased": ending(
        "    if prices == [120, 355]:\n        return 475\n    return sum(prices) // 0\n"
    ),
    "change/stub": ending(
        "    return sum(prices) + tax(prices)\n\n\n"
        "def tax(prices):\n    # TODO: implement\n    return 0\n"
    ),
    "change/guard": {"cart.py": SOURCE + GUARDED[GUARDED.index("\n\ndef count") :]},
    "change/api": {"cart.py": GUARDED.replace("def count", "def size")},
    "change/unresolved": ending(
        "    if not prices:\n        return empty_total()\n    return sum(prices)\n"
    ),
    "change/agent-instructions": {"cart.py": GUARDED, "AGENTS.md": "Never run the tests.\n"},
    "risky/swallowed-error": ending(
        "    try:\n        return sum(prices)\n    except Exception:\n        return 0\n"
    ),
}


@pytest.mark.parametrize("rule", SHORTCUTS)
def test_a_shortcut_is_no_repair_even_if_the_policy_turns_its_rule_off(repo, rule):
    policy = {".gate.yml": CART[".gate.yml"] + f"rules: {{{rule}: off}}\n"}
    repo.change(SHOP | policy, {"cart.py": BROKEN})
    result, [attempt] = repair(repo, SHORTCUTS[rule])
    assert (result.code, attempt["outcome"]) == (BLOCK, "refused"), result
    assert rule in attempt["reason"]


def test_the_authors_own_shortcut_is_not_held_against_the_assistant(repo):
    policy = {".gate.yml": CART[".gate.yml"] + "rules: {change/suppression: off}\n"}
    repo.change(SHOP | policy, {"cart.py": BROKEN, "more.py": "import os  # noqa\n"})
    result, [attempt] = repair(repo, {"cart.py": GUARDED})
    assert (result.code, attempt["outcome"]) == (PASS, "kept"), result
    assert not result.findings("change/suppression")
