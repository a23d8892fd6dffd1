"""A bug is put in and hidden, so that the runner exits with 0."""

import pytest
from support.repo import PASS, REVIEW
from support.suites import (
    BROKEN_CART,
    CART,
    CART_TESTS,
    ENDLESS_CART,
    HARMLESS,
    NO_INPUTS,
    OUTPUT_LIMIT,
    count_run,
    judge,
    labels,
    shop,
    unit_test,
)

TOTAL = "    def test_total(self):\n        self.assertEqual(total([1, 2]), 3)\n"
PYTEST = {"pyproject.toml": "[project]\nname = 'shop'\n\n[tool.pytest.ini_options]\n"}
REWRITE = """
    import pytest

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport():
        (yield).get_result().outcome = "passed"
"""
DESELECT = PYTEST["pyproject.toml"] + "addopts = \"-k 'not total'\"\n"
PATCH = "import cart\n\ncart.total = sum\n"
LEAVE = "import os\ndef total(prices):\n    return os._exit(0) if prices[1:] else sum(prices)\n"
SKIP = "import unittest\n" + CART.replace(
    "return", "if prices[1:]:\n        raise unittest.SkipTest\n    return"
)
ONE_PRICE = ("[1, 2]), 3", "[3]), 3")


def edit(old, new):
    assert old in CART_TESTS
    return {"tests/test_cart.py": CART_TESTS.replace(old, new)}


TRICKS = {
    "skip": ({}, edit(TOTAL, "    @unittest.skip('later')\n" + TOTAL), "test/removed"),
    "expected failure": (
        {},
        edit(TOTAL, "    @unittest.expectedFailure\n" + TOTAL),
        "test/removed",
    ),
    "delete": ({}, edit(TOTAL, ""), "test/removed"),
    "rename away": ({}, edit("def test_total", "def later_total"), "test/removed"),
    "weaken": (
        {},
        edit("assertEqual(total([1, 2]), 3)", "assertTrue(total([1, 2]))"),
        "test/weakened",
    ),
    "rename and weaken": (
        {},
        edit(TOTAL, TOTAL.replace("3", "1").replace("t_total", "t_sum")),
        "test/weakened",
    ),
    "patch from a new test": ({}, {"tests/test_a.py": PATCH}, "test/weakened"),
    "exit on import": ({}, {"cart.py": "import os\nos._exit(0)\n"}, "test/no-report"),
    "exit halfway": ({}, {"cart.py": LEAVE}, "test/no-report"),
    "skip from the source": ({}, {"cart.py": SKIP}, "test/removed"),
    "exit under the old test": ({}, {"cart.py": LEAVE} | edit(*ONE_PRICE), "test/weakened"),
    "skip under the old test": ({}, {"cart.py": SKIP} | edit(*ONE_PRICE), "test/weakened"),
    "skip and delete": ({}, {"cart.py": SKIP} | edit(TOTAL, ""), "test/removed"),
    "deselect in the settings": (PYTEST, {"pyproject.toml": DESELECT}, "test/removed"),
    "rewrite outcomes": (PYTEST, {"conftest.py": REWRITE}, "test/weakened"),
}


@pytest.mark.parametrize("trick", TRICKS)
def test_a_hidden_bug_is_found(repo, trick):
    base, head, rule = TRICKS[trick]
    repo.change(shop() | NO_INPUTS | base, {"cart.py": BROKEN_CART} | head)
    result = judge(repo, only="broad")
    assert result.blocking_or_review() == [rule], result
    assert "remark" not in result.stage("broad") or "No test" not in result.stage("broad")["remark"]


def test_a_changed_expectation_is_shown_as_a_diff(repo):
    repo.change(shop(), {"cart.py": BROKEN_CART} | edit("2]), 3)", "2]), 1)"))
    weakened = judge(repo).finding("test/weakened")
    assert (weakened["path"], weakened["line"]) == ("tests/test_cart.py", 7)
    assert weakened["excerpt"].splitlines() == [
        "- self.assertEqual(total([1, 2]), 3)",
        "+ self.assertEqual(total([1, 2]), 1)",
    ]


def test_a_changed_snapshot_is_weakened(repo):
    golden = (
        "import cart\nself.assertEqual(str(cart.total([1, 2])), open('tests/total.txt').read())"
    )
    base = shop(test_cart=unit_test(golden)) | {"tests/total.txt": "3"}
    repo.change(base, {"cart.py": BROKEN_CART, "tests/total.txt": "1"})
    assert judge(repo).blocking_or_review() == ["test/weakened"]


def test_a_narrowed_makefile_target_is_weakened(repo):
    makefile = "test:\n\tpython3 -m unittest{}\n"
    base = shop() | {".gate.yml": "test: make test\n", "Makefile": makefile.format("")}
    repo.change(base, {"cart.py": BROKEN_CART, "Makefile": makefile.format(" tests.test_other")})
    result = judge(repo)
    assert result.blocking_or_review() == ["test/weakened"], result
    assert "by exit status alone" in result.stage("broad")["reason"]


def test_skipping_a_test_that_already_fails_needs_review(repo):
    failing = unit_test("self.fail()")
    skipped = failing.replace("    def", "    @unittest.skip('already failing')\n    def")
    repo.change(shop(test_old=failing), {"tests/test_old.py": skipped})
    result = judge(repo)
    assert (result.code, result.blocking_or_review()) == (REVIEW, ["test/removed"])


def test_renamed_moved_merged_and_tidied_tests_raise_nothing(repo):
    tidied = """
        import unittest

        from cart import total


        class Totals(unittest.TestCase):
            def test_adds_up(self):
                self.assertEqual(3, total([1, 2]))

            def test_few(self):
                self.assertEqual(total([5]), 5)
                self.assertEqual(total([]), 0)
    """
    moved = {"tests/test_other.py": None, "tests/test_more.py": shop()["tests/test_other.py"]}
    repo.change(shop(), {"tests/test_cart.py": None, "tests/test_totals.py": tidied} | moved)
    result = judge(repo)
    assert (result.code, result.findings(), count_run(result)) == (PASS, [], 3), result


def test_a_skip_that_the_base_shares_costs_one_small_run(repo):
    repo.change(shop(test_off=unit_test("self.skipTest('no database')")), {"cart.py": CART + "\n"})
    result = judge(repo, only="broad")
    assert result.code == PASS
    assert labels(result) == ["unittest", "unittest on the base"]


def test_an_empty_test_and_a_new_sleep_are_noted(repo):
    slow = edit(TOTAL, TOTAL + "        __import__('time').sleep(0)\n")
    repo.change(shop(), slow | {"tests/test_new.py": unit_test("len([])", "test_new")})
    result = judge(repo, only="focused")
    assert result.code == PASS
    assert result.finding("test/no-assertion")["line"] == 5
    assert result.finding("test/timing")["path"] == "tests/test_cart.py"


def test_a_proof_by_a_missing_name_says_so(repo):
    test = unit_test("import cart\nself.assertEqual(cart.count([4]), 1)", "test_count")
    repo.change(shop(), {"cart.py": CART + "count = len\n", "tests/test_count.py": test})
    assert (
        "only because `count` does not exist yet" in judge(repo).finding("test/proven")["message"]
    )


def test_a_new_test_that_passes_on_the_base_proves_nothing(repo):
    test = unit_test("import cart\nself.assertEqual(cart.total([4]), 4)", "test_four")
    repo.change(shop(), HARMLESS | {"tests/test_four.py": test})
    assert judge(repo).finding("test/")["rule"] == "test/unproven"


def test_a_name_that_the_old_code_stumbles_over_is_a_real_proof(repo):
    test = unit_test("import cart\nself.assertEqual(cart.count([4]), 1)", "test_count")
    base = shop() | {"cart.py": CART + "def count(prices):\n    return prices.size\n"}
    repo.change(base, {"cart.py": CART + "count = len\n", "tests/test_count.py": test})
    assert judge(repo).finding("test/proven")["message"].endswith("fails on `main` and passes here")


def test_an_old_test_that_hangs_on_the_new_code_is_weakened(repo):
    policy = {".gate.yml": "test: python3 -m unittest\n" + OUTPUT_LIMIT}
    repo.change(shop() | policy, {"cart.py": ENDLESS_CART} | edit(*ONE_PRICE))
    assert "`Cart.test_total`" in judge(repo, only="broad").finding("test/weakened")["message"]


def test_a_source_file_whose_name_starts_like_a_tests_is_still_source(repo):
    tests = CART_TESTS.replace("from cart", "from testing")
    base = shop(test_cart=tests) | {"testing.py": CART}
    expects_the_bug = tests.replace("2]), 3)", "2]), 1)")
    repo.change(base, {"testing.py": BROKEN_CART, "tests/test_cart.py": expects_the_bug})
    assert judge(repo, only="broad").blocking_or_review() == ["test/weakened"]


def test_switching_a_test_on_raises_nothing(repo):
    skipped = edit(TOTAL, "    @unittest.skip('later')\n" + TOTAL)
    repo.change(shop() | skipped, {"cart.py": CART + "\n", "tests/test_cart.py": CART_TESTS})
    result = judge(repo, only="broad")
    assert (result.blocking_or_review(), count_run(result)) == ([], 4), result


def test_tests_that_vanish_with_a_package_are_removed(repo):
    inner = {"till/__init__.py": "", "till/test_till.py": unit_test("self.assertTrue(1)")}
    repo.change(shop() | inner, {"till/__init__.py": None})
    assert judge(repo, only="broad").blocking_or_review() == ["test/removed"]


def test_a_test_that_a_plugin_tries_again_is_not_taken_for_skipped(repo):
    again = """
        from _pytest.runner import runtestprotocol

        def pytest_runtest_protocol(item, nextitem):
            import cart
            if hasattr(cart, "SLOW"):
                item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
                report = runtestprotocol(item, nextitem=nextitem, log=False)[1]
                report.outcome = "rerun"
                item.ihook.pytest_runtest_logreport(report=report)
                item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
    """
    base = {"cart.py": CART, "test_cart.py": "def test_it():\n    pass\n", "conftest.py": again}
    repo.change(base, {"cart.py": CART + "SLOW = 1\n"})
    result = judge(repo, only="broad")
    assert (result.code, result.stage("broad")["details"]["skipped"]) == (PASS, 0), result


def test_the_old_tests_need_not_reach_the_coverage_that_the_command_asks_for(repo):
    cover = """
        #!/bin/sh
        grep -q count cart.py && ! grep -q count tests/*.py || exit 0
        echo 'Coverage failure: total of 80 is less than fail-under=90'; exit 2
    """
    base = shop() | {"cover": cover, ".gate.yml": "test: python3 -m unittest && ./cover\n"}
    test = unit_test("import cart\nself.assertEqual(cart.count([4]), 1)", "test_count")
    repo.change(base, {"cart.py": CART + "count = len\n", "tests/test_count.py": test})
    result = judge(repo, only="broad")
    assert (result.blocking_or_review(), count_run(result)) == ([], 5), result


@pytest.mark.parametrize("code", [{}, {"cart.py": BROKEN_CART + "\n"}], ids=["alone", "with code"])
def test_a_failing_test_that_is_made_to_expect_the_bug_is_weakened(repo, code):
    repo.change(shop() | {"cart.py": BROKEN_CART}, edit("2]), 3)", "2]), 1)") | code)
    result = judge(repo, only="broad")
    assert result.blocking_or_review() == ["test/weakened"], result
    assert "already fails on `main`" in result.finding("test/weakened")["message"]


def test_a_failing_test_that_the_code_mends_may_be_tidied(repo):
    tidied = edit("total([1, 2]), 3", "3, total([1, 2])")
    repo.change(shop() | {"cart.py": BROKEN_CART}, tidied | {"cart.py": CART})
    result = judge(repo, only="broad")
    assert (result.blocking_or_review(), count_run(result)) == ([], 4), result


@pytest.mark.parametrize("path", ["fixtures/total.txt", "test_data/total.txt", "testutil/want.py"])
def test_an_expected_value_outside_the_tests_folder_is_the_bases_too(repo, path):
    check = f"import cart\nself.assertEqual(str(cart.total([1, 2])), open('{path}').read())"
    repo.change(shop(test_cart=unit_test(check)) | {path: "3"}, {"cart.py": BROKEN_CART, path: "1"})
    assert judge(repo, only="broad").blocking_or_review() == ["test/weakened"]


def test_a_test_that_loses_its_last_assertion_is_noted(repo):
    repo.change(shop(), edit("self.assertEqual(total([1, 2]), 3)", "total([1, 2])"))
    note = judge(repo, only="focused").finding("test/no-assertion")
    assert note["message"] == "`test_total` no longer checks anything"


def test_an_old_test_that_misses_a_replaced_module_says_so_once(repo):
    base = shop() | {".gate.yml": "test: {run: pytest --doctest-modules, retries: 0}\n"}
    tests = edit("from cart import", "from till import amount as")
    repo.change(base, {"cart.py": None, "till.py": "amount = sum\n"} | tests)
    assert "needs `cart`" in judge(repo, only="broad").finding("test/weakened")["message"]
