"""Tests that go or never run, and claims that rest on a comparison."""

import pytest
from support.repo import PASS, REVIEW
from support.suites import CART, CART_TESTS, HARMLESS, branch, judge, shop, unit_test

REFUND = "from cart import total\nself.assertEqual(total([-1]), -1)"
EMPTY = "\n    def test_empty(self):\n        self.assertEqual(total([]), 0)\n"
BY_STATUS = {".gate.yml": "test: sh run.sh\n", "run.sh": "python3 -m unittest\n"}


def test_a_namesake_in_another_file_is_not_the_test_that_went(repo):
    namesake = unit_test("self.assertIn('a', 'abc'.strip())", "test_empty").replace("Other", "Cart")
    repo.change(
        shop(), {"tests/test_cart.py": CART_TESTS.replace(EMPTY, ""), "tests/test_b.py": namesake}
    )
    assert "test_empty" in judge(repo).finding("test/removed")["message"]


def test_no_loss_is_claimed_only_after_a_comparison(repo):
    repo.change(shop(), HARMLESS)
    assert "remark" not in judge(repo).stage("broad")
    branch(repo, {"tests/test_cart.py": CART_TESTS.replace("[1, 2]", "[2, 1]")})
    assert "weaken" in judge(repo).stage("broad")["remark"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("test_b", unit_test("self.skipTest('later')\n" + REFUND), "is skipped"),
        ("test_b", unit_test(REFUND).replace("(unittest.TestCase)", ""), "does not collect"),
        ("test_cart", CART_TESTS + EMPTY.replace("[]", "[0]"), "is defined twice"),
    ],
    ids=["skipped", "not collected", "shadowed"],
)
def test_a_new_test_that_does_not_run_needs_review(repo, name, text, cause):
    repo.change(shop(), {f"tests/{name}.py": text})
    result = judge(repo)
    assert result.code == REVIEW and cause in result.finding("test/not-run")["message"], result
    assert "No test was removed" not in result.out


@pytest.mark.parametrize(
    "text",
    [
        None,
        CART_TESTS.replace(EMPTY, ""),
        CART_TESTS.replace("    def test_empty", "    @unittest.skip('slow')\n    def test_empty"),
        CART_TESTS.replace("test_empty(self):\n", "test_empty(self):\n        return\n"),
    ],
    ids=["file", "test", "skip", "return"],
)
def test_under_an_exit_status_the_text_shows_what_is_lost(repo, text):
    repo.change(shop() | BY_STATUS, {"tests/test_cart.py": text})
    result = judge(repo)
    assert (result.code, set(result.blocking_or_review())) == (REVIEW, {"test/removed"}), result


def test_under_an_exit_status_tests_may_move_and_be_renamed(repo):
    moved = CART_TESTS.replace("test_single", "test_one_price")
    repo.change(shop() | BY_STATUS, {"tests/test_cart.py": None, "tests/test_totals.py": moved})
    result = judge(repo)
    assert (result.code, result.findings("test/")) == (PASS, []), result


@pytest.mark.outside_tools
def test_a_program_of_ctest_may_not_lose_its_checks(repo):
    def program(*checks):
        body = "".join(f"    assert({check});\n" for check in checks)
        return {"tests/signs.c": f"#include <assert.h>\nint main(void)\n{{\n{body}}}\n"}

    build = """
        cmake_minimum_required(VERSION 3.21)
        project(signs C)
        enable_testing()
        add_executable(signs tests/signs.c)
        add_test(NAME signs COMMAND signs)
        """
    repo.change(program("-1 < 0", "1 > 0") | {"CMakeLists.txt": build}, program("1 > 0"))
    assert "had 2 checks, and has 1 left" in judge(repo).finding("test/removed")["message"]
    table = "for (int i = 0; i < 2; i++) assert(((int[]){-1 < 0, 1 > 0})[i]"
    branch(repo, {"tests/signs.c": f"#include <assert.h>\nint main(void) {{ {table}); }}\n"})
    assert judge(repo).code == PASS


def renamed(text):
    return text.replace("cart import", "basket import").replace("total(", "amount(")


@pytest.fixture
def rename(repo):
    def commit(source=CART, tests=CART_TESTS):
        tests = renamed(tests).replace("import total", "import amount")
        tests = tests.replace("test_amount", "test_total")
        rest = "\n\ndef count(prices):\n    return len(prices)\n"
        files = {"cart.py": None, "basket.py": renamed(source) + rest, "tests/test_cart.py": tests}
        repo.change(shop() | {"cart.py": CART + rest}, files)
        return judge(repo)

    return commit


def test_the_old_tests_follow_a_renamed_module_and_function(rename):
    result = rename()
    assert (result.code, result.findings("test/proven")) == (PASS, []), result


def test_a_rename_hides_no_new_expectation(rename):
    result = rename(CART.replace("(prices)\n", "(prices) or 9\n"), CART_TESTS.replace("0)", "9)"))
    weakened = result.finding("test/weakened")
    assert "test_empty" in weakened["message"] and "ImportError" not in result.out


@pytest.mark.parametrize(("rate", "code"), [(19, PASS), (7, REVIEW)])
def test_the_old_tests_follow_a_symbol_that_leaves_its_module(repo, rate, code):
    def tests(imports, rate):
        body = f"self.assertEqual(total([RATE]), {rate})"
        return {"tests/test_tax.py": imports + unit_test(body)}

    base = shop() | {"cart.py": CART + "RATE = 19\n"} | tests("from cart import RATE, total\n", 19)
    split = tests("from cart import total\nfrom tax import RATE\n", rate)
    repo.change(base, {"cart.py": CART, "tax.py": f"RATE = {rate}\n"} | split)
    result = judge(repo)
    assert result.code == code and "ImportError" not in result.out, result


@pytest.mark.outside_tools
def test_a_skipped_test_of_node_is_seen_under_any_name_of_its_function(repo):
    rest = "('later', {skip: true}, () => {});\n"
    tests = {
        "test/a.cjs": f"const check = require('node:test');\ncheck{rest}",
        "test/b.cjs": f"require('node:test'){rest}",
        "test/c.mjs": f"import {{test as check}} from 'node:test';\ncheck{rest}",
    }
    base = {"package.json": '{"scripts": {"test": "node --test"}}'}
    repo.change(base | {"test/old.cjs": "require('node:test')('runs', () => {});\n"}, tests)
    found = judge(repo, only="broad").findings("test/not-run")
    assert sorted(finding["path"] for finding in found) == sorted(tests)
