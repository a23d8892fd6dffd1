"""What gate says of changed functions: in the report, the comment and the findings."""

import pytest
from support.repo import PASS, REVIEW
from support.suites import (
    CART,
    CART_TESTS,
    NO_INPUTS,
    branch,
    functions,
    judge,
    labels,
    merge,
    shards,
    shop,
    unit_test,
)

FEE = """

def fee(weight):
    if weight > 20:
        extra = weight - 20
        return 900 + extra * 15
    return 400
"""
WITH_FEE = {"cart.py": CART + FEE}
AI = "A change\n\nCo-authored-by: Claude <noreply@anthropic.com>"


def checking(*lines, name="fee"):
    return {f"tests/test_{name}.py": unit_test("\n".join(["import cart", *lines]), f"test_{name}")}


HOLDS = checking("self.assertEqual([cart.fee(20), cart.fee(22)], [400, 930])")
HOLLOW = checking("self.assertNotIn(None, [cart.fee(1), cart.fee(22)])")


def comment(repo, *arguments):
    return repo.gate("run", "--base", "main", "--format", "markdown", *arguments).out


def test_tests_that_hold_a_function_are_said_to(repo):
    repo.change(shop(), WITH_FEE | HOLDS)
    result = judge(repo)
    assert result.report["functions"] == [
        {"name": "fee", "path": "cart.py", "line": 5, "change": "added", "tests": 1}
        | {"changed_tests": 1, "lines": 4, "lines_run": 4, "mutants": 5, "killed": 5}
    ]
    assert [finding["rule"] for finding in result.findings()] == ["test/proven"]
    text = comment(repo, "--only", "broad")
    assert "The tests run the changed lines of `fee` and notice all 5 mutants." in text
    assert text.index("<details>") < text.index("| `fee` (new) | 1 new or edited | 5 of 5 |")


def test_the_unrun_lines_of_nested_functions_are_listed_in_order(repo):
    nested = """
def fee(weight):
    def extra():
        if weight > 20:
            return weight * 15
        return 0
    if extra() > 0:
        return 900
    return 400
"""
    repo.change(shop(), {"cart.py": CART + nested} | checking("self.assertEqual(cart.fee(1), 400)"))
    message = judge(repo).finding("test/uncovered")["message"]
    assert message.startswith("Changed lines 7, 10 never ran")


def test_a_function_that_no_test_runs_is_in_the_headline_and_holds_only_an_ai(repo):
    repo.change(shop(), WITH_FEE)
    result = judge(repo)
    assert (result.code, result.report["headline"]) == (PASS, "4 tests, but none runs `fee`")
    account = functions(result)["fee"]
    assert (account["tests"], account["lines_run"], account["reason"]) == (0, 0, "no test runs it")
    assert "mutants" not in account and "killed" not in account
    text = comment(repo, "--only", "broad")
    assert text.index("| `fee` (new) | **none** | |") < text.index("<details>")
    repo.commit({}, AI)
    assert judge(repo).blocking_or_review() == ["test/uncovered"]


def test_unrun_lines_are_annotated(repo):
    repo.change(shop(), WITH_FEE | checking("self.assertEqual(cart.fee(20), 400)"))
    done = repo.gate("run", "--base", "main", "--only", "broad", env={"GITHUB_ACTIONS": "true"})
    assert "but none runs 2 changed lines of `fee`" in done.out
    annotation = "::notice file=cart.py,line=7,title=test/uncovered::Changed lines 7-8 never ran"
    assert annotation in done.out + done.err


def test_a_new_test_that_checks_nothing_much_is_hollow(repo):
    repo.change(shop(), WITH_FEE | HOLLOW)
    result = judge(repo)
    assert (result.code, result.blocking_or_review()) == (REVIEW, ["test/hollow"])
    hollow = result.finding("test/hollow")
    assert hollow["message"].startswith("`Other.test_fee` runs `fee`, but still passes with 5 of 5")
    assert hollow["excerpt"] == "- if weight > 20:\n+ if not (weight > 20):"
    text = comment(repo, "--only", "broad")
    assert text.count("```diff") == 3 and "| **0 of 5** |" in text

    repo.commit({"cart.py": "import os\n\n" + CART + FEE})
    again = judge(repo)
    for rule in ("test/hollow", "test/survivor"):
        assert {f["fingerprint"] for f in again.findings(rule)} == {
            f["fingerprint"] for f in result.findings(rule)
        }


def test_old_hollow_tests_are_not_the_changes_fault(repo):
    repo.change(
        shop() | HOLLOW | {"cart.py": CART + "\n\ndef fee(weight):\n    return 1\n"}, WITH_FEE
    )
    result = judge(repo)
    assert (result.code, result.finding("test/hollow")["action"]) == (PASS, "note")


def test_a_survivor_at_a_boundary_is_only_a_note(repo):
    repo.change(
        shop(), WITH_FEE | checking("self.assertEqual([cart.fee(1), cart.fee(22)], [400, 930])")
    )
    repo.commit({}, AI)
    result = judge(repo)
    assert result.code == PASS, result
    assert result.finding("test/survivor")["excerpt"] == "- if weight > 20:\n+ if weight >= 20:"


def test_a_test_that_the_focus_misses_still_counts(repo):
    far = "import importlib\nfee = importlib.import_module('ca' + 'rt').fee\n"
    far += "self.assertEqual([fee(20), fee(22)], [400, 930])"
    old = {"cart.py": CART + FEE.replace("weight > 20", "20 < weight").replace("400", "200 * 2")}
    repo.change(shop(test_far=unit_test(far)) | old, WITH_FEE | HOLLOW)
    account = functions(judge(repo))["fee"]
    assert account["tests"] == 2 and account["killed"] == account["mutants"] > 0


UNTESTED = "import logging\n\n\n" + FEE.lstrip()


@pytest.mark.parametrize(
    "files",
    [
        {"fees.py": UNTESTED.replace("    if", "    # Heavy parcels cost more.\n    if")},
        {"fees.py": UNTESTED.replace("(weight):", '(weight: int) -> int:\n    """In cents."""')},
        {"fees.py": UNTESTED.replace("    if", "    logging.debug('%s', weight + 1)\n    if")},
        {"fees.py": UNTESTED.replace("extra", "surplus").replace("900 + ", "900  +  ")},
        {"fees.py": UNTESTED.replace("fee(", "charge(")},
        {"fees.py": "import logging\n"} | WITH_FEE,
    ],
    ids=["comment", "types", "logging", "local name", "renamed", "moved"],
)
def test_what_is_no_new_logic_is_not_uncovered(repo, files):
    repo.change(shop() | {"fees.py": UNTESTED}, files)
    result = judge(repo, only="broad")
    assert not result.findings("test/uncovered") and result.report["headline"] == "4 tests", result


def test_a_mock_a_rename_and_a_comment_prove_nothing(repo):
    mocked = checking(
        "from unittest import mock",
        "with mock.patch('cart.fee', return_value=400):",
        "    self.assertEqual(cart.fee(1), 400)",
    )
    repo.change(shop(), WITH_FEE | mocked)
    result = judge(repo)
    assert result.findings("test/unproven") and not result.findings("test/proven"), result

    renamed = {"cart.py": CART, "tests/test_cart.py": CART_TESTS}
    branch(repo, {path: text.replace("total", "amount") for path, text in renamed.items()})
    assert not judge(repo).findings("test/proven")

    reads = checking("self.assertIn('cents', open(cart.__file__).read())")
    branch(repo, {"cart.py": "# In cents.\n" + CART} | reads)
    assert not judge(repo).findings("test/proven")


def test_what_the_budget_cuts_is_said(repo):
    repo.change(shop() | {".gate.yml": "strength: {mutants: 2}\n"}, WITH_FEE | HOLLOW)
    result = judge(repo)
    account = functions(result)["fee"]
    assert (account["mutants"], account["mutants_cut"], result.code) == (2, 3, PASS), result
    assert "3 mutants did not fit the budget" in comment(repo, "--only", "broad")


def test_the_policy_can_turn_it_off(repo):
    repo.change(shop() | {".gate.yml": "strength: {coverage: off}\n"}, WITH_FEE | HOLLOW)
    result = judge(repo)
    assert (result.code, result.report["functions"]) == (PASS, [])
    assert not any("probes" in label or "mutant" in label for label in labels(result))


def test_shards_join_into_the_account_of_one_machine(repo):
    light = checking("self.assertEqual(cart.fee(20), 400)", name="light")
    heavy = checking("self.assertGreater(cart.fee(22), 900)", name="heavy")
    old = {"cart.py": CART + "\n\ndef fee(weight):\n    return 930 if weight > 20 else 400\n"}
    unused = "\n\ndef refund(amount):\n    return -amount\n"
    repo.change(shop() | light | heavy | old | NO_INPUTS, {"cart.py": CART + FEE + unused})
    whole = judge(repo)
    parts = shards(repo, 4)
    merged = merge(repo, *parts)
    assert functions(whole)["fee"]["tests"] == 2 and whole.findings("test/survivor")
    for member in ("functions", "findings", "headline"):
        assert merged.report[member] == whole.report[member]
    short = merge(repo, *parts[:3])
    assert not short.findings("test/uncovered") + short.findings("test/survivor")


def test_two_suites_share_the_work(repo):
    policy = "test: [python3 -m unittest tests.test_cart, python3 -m unittest tests.test_fee]\n"
    old = {"cart.py": CART + "\n\ndef fee(weight):\n    return 930 if weight > 20 else 400\n"}
    repo.change(shop() | HOLDS | old | {".gate.yml": policy}, WITH_FEE)
    result = judge(repo)
    assert functions(result)["fee"]["killed"] == 5 and not result.findings("test/uncovered")


JAVA = """\
package shop;

class Fees {
    int fee(int weight) {
        if (weight > 20) {
            log.debug("heavy");
            return 900;
        }
        return 400;
    }
}
"""
JACOCO = """\
<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd">
<report name="shop"><package name="shop"><class name="shop/Fees" sourcefilename="Fees.java"/>
<sourcefile name="Fees.java"><line nr="5" mi="0" ci="3" mb="1" cb="1"/><line nr="6" mi="3" ci="0"/>
<line nr="7" mi="2" ci="0"/><line nr="9" mi="0" ci="2"/></sourcefile></package></report>
"""


def test_jacoco_measures_a_language_without_probes(repo):
    policy = "test: {run: cp made.xml jacoco.xml, coverage: jacoco.xml}\n"
    repo.change({".gate.yml": policy, "made.xml": JACOCO}, {"src/main/java/shop/Fees.java": JAVA})
    result = judge(repo)
    assert result.finding("test/uncovered")["message"] == "Changed line 7 never ran"
    account = functions(result)["Fees.fee"]
    assert (account["lines"], account["lines_run"], account["lines_not_run"]) == (3, 2, [7])
    assert "tests" not in account and account["reason"] == "gate has no probes for Java"


def test_a_mutants_diff_is_scrubbed(repo):
    key = "tok_" + "q7Zr" * 6
    fee = FEE.replace("weight > 20", f"weight > 20 or weight == '{key}'")
    repo.change(shop() | {".gate.yml": "redact: ['tok_\\w+']\n"}, {"cart.py": CART + fee} | HOLLOW)
    result = judge(repo)
    assert result.finding("test/hollow")["excerpt"] and key not in result.out
