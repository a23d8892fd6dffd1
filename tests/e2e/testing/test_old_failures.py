"""A test that fails on the base excuses that one failure, and nothing else."""

import pytest
from support.repo import BLOCK, PASS, REVIEW
from support.suites import BROKEN_CART, CART, HARMLESS, NO_INPUTS, branch, judge, shop, unit_test

OLD = unit_test("self.assertEqual(1, 2)")
TWO_CHECKS = unit_test("""
    from cart import total
    self.assertEqual(total([1, 1, 1]), 3)
    self.assertEqual(total([1]), 7)
    """)
SMOKE = {"smoke.py": "import cart, sys\nsys.exit(0 if cart.total([2, 2]) == 4 else 5)\n"}
# Only `smoke.py` and TWO_CHECKS notice these.
NO_TWINS = {"cart.py": CART.replace("sum(prices)", "sum(set(prices))")}
RAISES = {"cart.py": CART.replace("sum(prices)", "sum(prices) if prices != [1] else [][0]")}


@pytest.mark.parametrize("change", [NO_TWINS, RAISES], ids=["place", "kind"])
def test_another_failure_of_the_same_test_needs_review(repo, change):
    repo.change(shop(test_sums=TWO_CHECKS) | NO_INPUTS, change)
    result = judge(repo)
    assert (result.code, result.blocking_or_review()) == (REVIEW, ["test/broken"]), result
    assert "too, but in another way" in result.finding("test/broken")["message"]


def test_another_row_of_a_table_is_another_failure_and_another_result_is_not(repo):
    table = unit_test("""
        from cart import total
        for prices, expected in [([4, 4], 8), ([3], 7)]:
            self.assertEqual(total(prices), expected)
        """)
    repo.change(shop(test_table=table), NO_TWINS)
    assert judge(repo, only="broad").blocking_or_review() == ["test/broken"]
    branch(repo, {"cart.py": CART.replace("sum(prices)", "sum(prices) + (prices == [3])")})
    assert judge(repo, only="broad").code == PASS


def test_the_same_failure_may_move_and_is_never_counted_as_passed(repo):
    moved = {"tests/test_sums.py": "# Sums.\n\n" + TWO_CHECKS}
    repo.change(shop(test_sums=TWO_CHECKS), HARMLESS | moved)
    result = judge(repo, only="broad")
    assert (result.code, len(result.findings("test/preexisting"))) == (PASS, 1), result
    comment = repo.gate("run", "--base", "main", "--only", "broad", "--format", "markdown").out
    assert "4 tests passed, 1 " in comment and "5 tests passed" not in comment


@pytest.mark.parametrize(
    "command",
    [
        "pytest --exitfirst --junitxml={report}",
        "sh tests.sh {report}",
        "make REPORT={report}",
        "pytest --junitxml={report} && python3 smoke.py",
    ],
)
def test_nothing_hides_behind_it(repo, command):
    project = shop(test_a=OLD) | SMOKE
    project["tests.sh"] = 'set -e\npytest --junitxml="$1"\npython3 smoke.py\n'
    project["Makefile"] = "all:\n\tpytest --junitxml=$(REPORT)\n\tpython3 smoke.py\n"
    change = {"cart.py": BROKEN_CART} if "exitfirst" in command else NO_TWINS
    repo.change(project | {".gate.yml": f"test: '{command}'\n"}, change)
    result = judge(repo, only="broad")
    assert result.blocking_or_review() in (["gate/incomplete"], ["test/broken"]), result


def test_the_status_of_a_second_command_is_not_read_as_the_runners(repo):
    repo.change(shop() | SMOKE | {".gate.yml": "test: pytest && python3 smoke.py\n"}, NO_TWINS)
    assert judge(repo, only="broad").code == BLOCK


def test_a_missed_coverage_threshold_does_not_hide_behind_it(repo):
    # Prints what pytest-cov does, which the tests do not install.
    threshold = """
        import cart
        def pytest_terminal_summary(terminalreporter):
            if hasattr(cart, "CURRENCY"):
                terminalreporter.write_line("FAIL Required test coverage of 90% not reached.")
        """
    repo.change(shop(test_a=OLD) | {"conftest.py": threshold, "pytest.ini": ""}, HARMLESS)
    result = judge(repo, only="broad")
    assert (result.code, result.blocking_or_review()) == (BLOCK, ["test/broken"]), result
    assert "coverage" in result.finding("test/broken")["excerpt"]


def test_it_is_known_again_under_an_id_with_a_random_part(repo):
    random_id = """
        import secrets, pytest
        from cart import total

        @pytest.mark.parametrize("order", [f"order-1{secrets.token_hex(8)}"])
        def test_order(order):
            assert total([1, 2]) == 3
            assert order == "paid"
        """
    repo.change(shop(test_order=random_id) | {"pytest.ini": ""}, HARMLESS)
    result = judge(repo, only="broad")
    assert (result.code, len(result.findings("test/preexisting"))) == (PASS, 1), result


def test_a_fix_for_an_endless_loop_does_not_wait_for_the_timeout(repo):
    waits = CART.replace("    return", "    while -1 in prices:\n        pass\n    return")
    refund = unit_test("from cart import total\nself.assertEqual(total([-1]), -1)", "test_refund")
    repo.commit(shop() | {"cart.py": waits, ".gate.yml": "sandbox: {timeout: 9h, cpu: 9h}\n"})
    branch(repo, {"cart.py": CART, "tests/test_refund.py": refund})
    result = judge(repo)
    proven = result.finding("test/proven")["message"]
    assert result.code == PASS and "test_refund" in proven and "does not end" in proven
