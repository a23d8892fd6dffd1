"""One cause is one item, different causes stay apart, and what matters most comes first."""

import pytest
from support import shop
from support.comments import comment_on
from support.repo import BLOCK, PASS, REVIEW

NO_LINT = {".gate.yml": "lint: []\ntest: {run: python3 -m pytest, retries: 0}\n"}
ONLY_LINT = {".gate.yml": "lint: ruff check\ntest: []\n"}
STATIC = {".gate.yml": "lint: []\ntest: []\n"}


def test_one_error_in_nine_tests_is_one_item_with_nine_fingerprints(repo):
    repo.change(shop.BASE | NO_LINT, shop.ONE_BUG)
    comment = comment_on(repo)
    assert comment.heading == "### ⛔ Blocked: 9 tests broken, with one cause"
    assert comment.titles == [
        "1. **9 tests pass on `main` and fail here**, all in `total` at `shop/cart.py:2`"
    ]
    assert "Run one: `python3 -m pytest tests/test_cart.py::test_plain`" in comment.unfolded
    fingerprints = {finding["fingerprint"] for finding in repo.run().findings("test/broken")}
    assert len(fingerprints) == 9 and all(each in comment.items[0] for each in fingerprints)
    assert not any(each in comment.unfolded for each in fingerprints)

    terminal = repo.gate("run", "--base", "main").out
    assert " 1. 9 tests pass on `main` and fail here, all in `total` at shop/cart.py:2" in terminal
    assert terminal.count("AttributeError") == 1 and "and 4 more" in terminal


@pytest.mark.parametrize("style", ["short", "native", "line"])
def test_the_style_of_tracebacks_makes_no_difference(repo, style):
    repo.change(
        shop.BASE | NO_LINT | {"pytest.ini": f"[pytest]\naddopts = --tb={style}\n"}, shop.ONE_BUG
    )
    assert comment_on(repo).heading.endswith("9 tests broken, with one cause")


def test_one_message_from_two_places_is_two_items(repo):
    steps = shop.many_bugs(2, False)
    broken = "def step0():\n    return [].sum()\n\n\ndef step1():\n    return [].sum()\n"
    repo.change(shop.BASE | NO_LINT | steps, {"shop/steps.py": broken})
    comment = comment_on(repo)
    assert comment.heading.endswith("2 tests broken") and len(comment.items) == 2, comment


def test_assertions_are_one_cause_if_one_line_changed(repo):
    repo.change(shop.BASE | NO_LINT, {"shop/cart.py": shop.CART.replace("- discount", "+ 1")})
    [title] = comment_on(repo).titles
    assert "9 tests pass on `main` and fail here, where only `shop/cart.py:3` has changed" in title

    repo.commit({"shop/pricing.py": shop.PRICING.replace("900", "950")})
    comment = comment_on(repo, "--only", "broad")
    assert comment.heading.endswith("10 tests broken") and len(comment.items) == 5, comment
    assert sum("**6 tests pass" in title for title in comment.titles) == 1, comment


@pytest.mark.parametrize(
    ("head", "words"),
    [
        ({}, "only `total` has changed"),
        (
            {"tests/test_pricing.py": shop.PRICING_TEST + "\n\ndef test_new():\n    assert 1\n"},
            "only `total` and other tests have changed",
        ),
    ],
)
def test_assertions_are_one_cause_if_one_function_changed(repo, head, words):
    cart = shop.CART.replace("    amount =", "    fee = 1\n    amount =").replace(
        "t\n", "t + fee\n"
    )
    repo.change(shop.BASE | NO_LINT, head | {"shop/cart.py": cart})
    comment = comment_on(repo, "--only", "broad")
    assert comment.heading.endswith("9 tests broken, with one cause"), comment
    assert len(comment.titles) == 1 and words in comment.titles[0], comment


def test_an_edited_helper_of_the_tests_is_a_second_place(repo):
    tests = shop.CART_TEST + "\n\ndef helper():\n    return 1\n"
    head = {"shop/cart.py": shop.CART.replace("- discount", "+ 1")}
    head["tests/test_cart.py"] = tests.replace("return 1", "return 2")
    repo.change(shop.BASE | NO_LINT | {"tests/test_cart.py": tests}, head)
    assert "where only" not in comment_on(repo, "--only", "broad").text


TWO_FUNCTIONS = """\
def need(key):
    return {"a": 1}[key]


def tax():
    return 1


def ship():
    return +1
"""
TWO_TESTS = "".join(
    f"def test_{name}():\n    got = two.{name}()\n    assert got == 1\n" for name in ("tax", "ship")
)
PARAMETERS = "@pytest.mark.parametrize('f', [two.tax, two.ship])\ndef test_f(f):\n assert f() == 1"


@pytest.mark.parametrize(
    ("tests", "values", "words", "errors"),
    [
        (TWO_TESTS, ("0", "0"), "the same error", ["assert 0 == 1"]),
        (TWO_TESTS, ("None", "None"), "the same error", ["assert None == 1"]),
        (TWO_TESTS, ("need('aa')", "need('zone')"), "similar errors", ["r: 'aa'", "r: 'zone'"]),
        (PARAMETERS, ("7", "0"), "similar errors", ["assert 7 == 1", "assert 0 == 1"]),
    ],
    ids=["one assertion", "one excerpt", "one helper", "parameters"],
)
def test_two_bugs_that_fail_alike_are_not_one_cause(repo, tests, values, words, errors):
    base = {"two.py": TWO_FUNCTIONS, "test_two.py": f"import pytest\nimport two\n{tests}"}
    head = TWO_FUNCTIONS.replace("n 1", f"n {values[0]}").replace("+1", values[1])
    repo.change(NO_LINT | base, {"two.py": head})
    comment = comment_on(repo, "--only", "broad")
    assert comment.heading.endswith("2 tests broken"), comment
    assert len(comment.titles) == 1 and f"fail here, with {words}**" in comment.titles[0], comment
    terminal = repo.gate("run", "--base", "main", "--only", "broad").out
    assert all(error in comment.text and error in terminal for error in errors), comment


def test_another_error_among_those_that_are_only_counted_shows(repo):
    tests = "import pytest, two\n@pytest.mark.parametrize('n', range(60))\n"
    tests += "def test_f(n):\n    assert (two.ship if n == 59 else two.tax)() == 1\n"
    head = TWO_FUNCTIONS.replace("n 1", "n need('aa')").replace("+1", "need('zone')")
    repo.change(NO_LINT | {"two.py": TWO_FUNCTIONS, "test_two.py": tests}, {"two.py": head})
    comment = comment_on(repo, "--only", "broad")
    assert comment.heading.endswith("60 tests broken") and "'zone'" in comment.text, comment


@pytest.mark.parametrize(
    ("policy", "source", "rule"),
    [
        (ONLY_LINT, "def total(prices):\n    return nope\n", "change/unresolved"),
        (ONLY_LINT, "def total(:\n    return 1\n", "change/syntax"),
        (NO_LINT, "def total(:\n    return 1\n", "change/syntax"),
    ],
)
def test_gates_own_finding_is_inside_the_item_of_a_tool_at_that_line(repo, policy, source, rule):
    repo.change(shop.BASE | policy, {"shop/cart.py": source})
    result = repo.run()
    [own] = result.findings(rule)
    comment = comment_on(repo)
    [item] = [item for item in comment.items if own["fingerprint"] in item]
    assert own["message"] not in comment.unfolded and "If the syntax is valid" not in comment.text
    assert "lint/ruff" in item or "test/broken" in item, comment
    assert own["fingerprint"] in repo.gate("run", "--base", "main").out


def test_a_formatters_item_says_once_what_to_run(repo):
    repo.change({".gate.yml": "lint: ruff format --check\ntest: []\n"}, {"m.py": "x=1\n"})
    [item] = comment_on(repo, "--out", "../evidence").items
    assert "Run `ruff format m.py` or `git apply" in item and item.lower().count("run") == 1, item


def test_a_helpers_assertion_does_not_join_different_bugs(repo):
    tests = """
        from shop import cart, pricing

        def check(got, wanted):
            assert got == wanted

        def test_total():
            check(cart.total([1]), 1)

        def test_shipping():
            check(pricing.shipping(1), 500)
    """
    base = shop.BASE | NO_LINT | {"tests/test_cart.py": tests, "tests/test_pricing.py": ""}
    head = {"shop/cart.py": shop.CART.replace("- discount", "+ 1")}
    repo.change(base, head | {"shop/pricing.py": shop.PRICING.replace("500", "5")})
    assert len(comment_on(repo).items) == 2


def test_an_import_error_is_one_item_across_files_and_suites(repo):
    suites = "".join(f"  - {{name: {n}, run: python3 -m pytest {n}, retries: 0}}\n" for n in "ab")
    test = "from shop.cart import total\n\ndef test_it():\n    assert total([1]) == 1\n"
    base = {f"{folder}/test_{folder}{n}.py": test for folder in "ab" for n in range(2)}
    base |= {"shop/cart.py": shop.CART, ".gate.yml": f"lint: []\ntest:\n{suites}"}
    repo.change(base, {"shop/cart.py": "TAX = 1 / 0\n" + shop.CART})
    assert comment_on(repo, "--only", "broad").titles == [
        "1. **4 test files pass on `main` and fail to load or build here**, all at `shop/cart.py:1`"
    ]


def test_past_the_limit_tests_are_counted_and_another_cause_still_shows(repo):
    other = {"shop/pricing.py": shop.PRICING.replace("900", "weight.cost")}
    repo.change(shop.BASE | NO_LINT | shop.MANY_TESTS, shop.ONE_BUG | other)
    comment = comment_on(repo, "--only", "broad")
    assert comment.heading.endswith("121 tests broken"), comment
    assert "**120 tests pass" in comment.titles[0] and "`test_shipping`" in comment.titles[1]
    assert len(comment.titles) == 2, comment


def test_a_linters_rule_is_one_item_and_another_rule_is_another(repo):
    head = {f"m{n}.py": "import os\nimport sys\n" for n in range(6)} | {"z.py": "print(nope)\n"}
    repo.change(ONLY_LINT, head)
    comment = comment_on(repo)
    unused, undefined = (title for title in comment.titles if "**F" in title)
    assert "and 11 more like it** · `m0.py:1`, `m0.py:2`, `m1.py:1` and 9 more" in unused
    assert "F821" in undefined


def test_a_formatter_is_one_item(repo):
    policy = {".gate.yml": "lint: ruff format --check\ntest: []\n"}
    repo.change(policy, {f"m{n}.py": "x=1\n" for n in range(7)})
    [title] = comment_on(repo).titles
    assert title.startswith("1. **7 files that `ruff") and title.endswith("and 4 more")


def test_files_that_are_too_large_are_one_item(repo):
    repo.change(STATIC, {f"m{n}.py": "x = 1\n" * (400_000 + n) for n in range(3)})
    comment = comment_on(repo)
    assert comment.heading.endswith("checks could not finish, with one cause"), comment
    assert len(comment.items) == 1


def test_a_rename_of_forty_files_is_one_item(repo):
    moved = shop.rename("reports", "exports")
    del moved["shop/menu.py"]
    repo.change(STATIC | shop.reports("reports"), moved)
    comment = comment_on(repo)
    assert comment.code == REVIEW and len(comment.items) == 1, comment
    assert "modules have moved, but are still used by their old names" in comment.titles[0]


def test_the_notes_on_a_clean_rename_are_one(repo):
    repo.change(STATIC | shop.reports("reports"), shop.rename("reports", "exports"))
    [note] = [line for line in comment_on(repo).text.splitlines() if line.startswith("- ")]
    assert note.startswith("- 40 modules have moved") and note.endswith("and 37 more")


def test_an_edit_does_not_hide_among_renamed_sensitive_files(repo):
    policy = {".gate.yml": "lint: []\ntest: []\npaths: {review: [shop/**]}\n"}
    repo.change(policy | shop.reports("reports"), shop.rename("reports", "exports"))
    comment = comment_on(repo)
    renamed, edited = comment.titles
    assert "41 files under `paths.review` are renamed" in renamed and "shop/menu.py" in edited
    assert " · 1 note</summary>" in comment.text


def test_linters_that_fail_alike_are_one_item(repo):
    linters = "lint: [{name: a, run: absent a}, {name: b, run: absent b}]\ntest: []\n"
    repo.change({".gate.yml": linters}, {"cart.py": shop.CART})
    assert comment_on(repo).heading.endswith("2 checks could not finish, with one cause")


def test_shards_add_up_what_each_only_counted(repo, tmp_path):
    tests = dict.fromkeys(
        ["tests/test_a.py", "tests/test_b.py"], shop.CART_TEST.replace("(6)", "(57)")
    )
    repo.change(shop.BASE | NO_LINT | tests, shop.ONE_BUG)
    folders = [tmp_path / name for name in "12"]
    for folder in folders:
        repo.run("--only", "broad", "--shard", f"{folder.name}/2", "--out", folder)
    merged = repo.gate("merge", *folders, "--format", "json")
    assert merged.report["headline"] == "129 tests broken, with one cause", merged
    fingerprints = [finding["fingerprint"] for finding in merged.findings()]
    assert len(set(fingerprints)) == len(fingerprints)


def test_each_secret_is_an_item_and_comes_before_a_broken_test_and_lint(repo):
    keys = ["AKIA" + tail for tail in ("Q3EGRZ7XW2MPL5KD", "T6VBNH2YC4JRD7WS")]
    head = {
        f"{name}.txt": f"key = {key}\n" for name, key in zip("xyz", [*keys, keys[0]], strict=True)
    }
    head |= shop.ONE_BUG | {"a.py": "import os\n", "b.py": "print(eval(input()))\n"}
    repo.change(shop.BASE, head)
    comment = comment_on(repo)
    assert "Blocked: 3 secrets added, 9 tests broken (one cause), 1 " in comment.heading
    expected = ["`x.txt:1`, commit", "`y.txt:1`", "9 tests", "F401", "`eval`"]
    assert all(words in title for words, title in zip(expected, comment.titles, strict=True)), (
        comment
    )


def test_it_says_when_the_code_and_the_expectation_both_changed(repo):
    code = {"shop/pricing.py": shop.PRICING.replace("900", "950")}
    repo.change(
        shop.BASE | NO_LINT,
        code | {"tests/test_pricing.py": shop.PRICING_TEST.replace("900", "950")},
    )
    [title] = comment_on(repo).titles
    assert "the code and the expectation both changed" in title

    repo.commit({"tests/test_pricing.py": shop.PRICING_TEST.replace("900", "999")})
    comment = comment_on(repo)
    assert comment.code == BLOCK and "the code and the test both changed" in comment.titles[0]


def test_a_stage_that_ran_is_not_skipped_though_no_test_passed(repo):
    failing = {"tests/test_pricing.py": shop.PRICING_TEST.replace("500", "5")}
    repo.change(shop.BASE | NO_LINT | failing, {"shop/pricing.py": shop.PRICING + "\n\nTAX = 2\n"})
    result = repo.run()
    focused = result.stage("focused")
    assert (result.code, focused["status"], focused["nothing_passed"]) == (PASS, "passed", True)
    assert "Focused tests ran, none passed" in comment_on(repo).unfolded
    assert "focused  ran " in repo.gate("run", "--base", "main").out
