"""Whose failure it is, with real runs. The classifier's own cases are in tests/unit/stages."""

import pytest
from support.repo import BLOCK, PASS, REVIEW
from support.suites import (
    BROKEN_CART,
    CART,
    CART_TESTS,
    ENDLESS_CART,
    HARMLESS,
    OUTPUT_LIMIT,
    branch,
    count_run,
    judge,
    labels,
    shop,
    unit_test,
)


def test_a_broken_focused_test_skips_the_broad_stage_unless_told_to_keep_going(repo):
    repo.change(shop(), {"cart.py": BROKEN_CART})
    result = judge(repo)
    broken = result.finding("test/")
    assert (result.code, broken["stage"]) == (BLOCK, "focused")
    assert broken["message"] == "`Cart.test_total` passes on `main` and fails here (3 of 3 runs)"
    assert (broken["path"], broken["line"]) == ("tests/test_cart.py", 8)
    assert broken["excerpt"].endswith("AssertionError: 1 != 3")
    assert result.stage("broad")["status"] == "skipped"

    further = judge(repo, "--keep-going")
    assert further.blocking_or_review() == ["test/broken"]
    assert count_run(further) == 4
    for stage in ("focused", "broad"):
        assert judge(repo, only=stage).finding("test/broken")["stage"] == stage


def test_an_ordinary_change_never_runs_the_base(repo):
    repo.change(shop(), HARMLESS)
    result = judge(repo)
    assert result.code == PASS
    assert [finding["rule"] for finding in result.findings()] == ["test/unproven"]
    assert labels(result) == ["unittest", "unittest"]
    assert "remark" not in result.stage("broad")


def test_a_failure_of_the_base_is_a_note_even_in_a_renamed_file(repo):
    failing = unit_test("self.assertEqual(1, 2)")
    renamed = {"tests/test_old.py": None, "tests/test_renamed.py": failing}
    repo.change(shop(test_old=failing), HARMLESS | renamed)
    result = judge(repo)
    assert result.code == PASS, result
    assert result.finding("test/preexisting")["test"] == "tests/test_renamed.py::Other.test_other"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"test_a": "import trio_absent\n"}, "cannot import `trio_absent`, on `main` too"),
        (
            {"test_a": unit_test("import socket\nsocket.create_connection(('127.0.0.1', 5432))")},
            "sandbox",
        ),
    ],
)
def test_failing_on_the_base_too_is_no_hiding_place(repo, files, cause):
    repo.change(shop(**files), HARMLESS)
    result = judge(repo)
    assert (result.code, result.blocking_or_review()) == (REVIEW, ["gate/incomplete"]), result
    assert cause in result.finding("gate/incomplete")["message"]


def test_a_missing_runner_is_named(repo):
    repo.change(shop() | {".gate.yml": "test: absent-runner --all\n"}, HARMLESS)
    result = judge(repo)
    assert (result.code, result.stage("broad")["status"]) == (REVIEW, "error")
    assert "`absent-runner`, which is not installed" in result.finding("gate/")["message"]


def test_an_import_error_of_the_change_is_broken(repo):
    repo.change(shop(), {"cart.py": "import absent_module\n" + CART})
    broken = judge(repo).finding("test/broken")
    assert "absent_module" in broken["excerpt"] and broken["test"] == "tests/test_cart.py"


def test_a_test_that_only_fails_in_the_suite_is_not_called_flaky(repo):
    uses = unit_test(
        "import cart\nself.assertEqual(cart.total([]), 0)\nself.assertFalse(cart.SEEN)"
    )
    base = shop(test_zlast=uses) | {"cart.py": "SEEN = []\n" + CART}
    leaky = "SEEN = []\ndef total(prices):\n    SEEN.extend(prices)\n    return sum(prices)\n"
    repo.change(base, {"cart.py": leaky})
    broken = judge(repo).finding("test/")
    assert broken["rule"] == "test/broken" and "though not when run alone" in broken["message"]


def test_a_crash_is_the_failure_of_the_running_test(repo):
    crash = "import os\n" + CART.replace("return", "return os.abort() if prices[1:] else")
    repo.change(shop(), {"cart.py": crash})
    result = judge(repo, only="broad")
    assert result.finding("test/broken")["test"] == "tests/test_cart.py::Cart.test_total"
    assert count_run(result) == 3


def test_a_hang_is_named_and_the_results_so_far_are_kept(repo):
    policy = {".gate.yml": "test: python3 -m unittest\n" + OUTPUT_LIMIT}
    repo.change(shop() | policy, {"cart.py": ENDLESS_CART})
    result = judge(repo)
    assert result.blocking_or_review() == ["gate/incomplete", "sandbox/limit"], result
    message = result.finding("gate/incomplete")["message"]
    assert "`Cart.test_total`" in message and "2 results so far" in message


def test_a_run_that_is_out_of_time_is_incomplete(repo):
    policy = {".gate.yml": "test: {run: python3 -m unittest, timeout: 500ms}\n"}
    # The base hangs too, so it does not matter how far either side gets.
    repo.change(shop(test_slow="import time\ntime.sleep(600)\n") | policy, HARMLESS)
    result = judge(repo, only="broad")
    assert result.code == REVIEW, result
    assert "stopped by its `timeout`" in result.finding("gate/incomplete")["message"]


def test_code_without_a_runner_is_incomplete_and_prose_is_not(repo):
    repo.change({"main.c": "int main;\n", "Makefile": "test:\n\ttrue\n"}, {"README.md": "Hello\n"})
    quiet = judge(repo)
    assert (quiet.code, quiet.findings()) == (PASS, [])

    branch(repo, {"main.c": "int main = 1;\n"})
    assert "`test: make test`" in judge(repo).finding("gate/incomplete")["remedy"]

    (repo.home / "none.yml").write_text("test: []\n")
    assert judge(repo, "--policy", repo.home / "none.yml").code == PASS


def test_a_failure_is_reported_at_the_heads_line_when_the_base_has_moved_it(repo):
    repo.change(shop(), {"cart.py": BROKEN_CART})
    repo.git("checkout", "-q", "main")
    repo.commit({"tests/test_cart.py": "# One.\n# Two.\n" + CART_TESTS})
    repo.git("checkout", "-q", "topic")
    assert judge(repo).finding("test/broken")["line"] == 8


def test_a_base_that_ran_with_the_heads_dependencies_excuses_nothing(repo):
    base = shop(test_old=unit_test("self.fail()")) | {".gitignore": ".venv\n", ".venv/lib/a": ""}
    repo.change(base | {"requirements.txt": "a==1\n"}, {"requirements.txt": "a==2\n"})
    result = judge(repo)
    assert "this change's dependencies" in result.finding("gate/incomplete")["message"]


def test_after_a_conflict_the_bases_later_tests_and_fixes_are_not_the_changes_doing(repo):
    repo.change(shop(test_old=unit_test("self.fail()")), HARMLESS)
    repo.git("checkout", "-q", "main")
    fixed = unit_test("self.assertTrue(1)")
    repo.commit({"cart.py": CART + "X = 1\n"} | {f"tests/test_{n}.py": fixed for n in ("old", "b")})
    repo.git("checkout", "-q", "topic")
    result = judge(repo)
    assert result.report["change"]["conflict"] and result.blocking_or_review() == [], result
    assert count_run(result) == 5


def test_a_new_test_file_is_not_blamed_for_a_module_that_the_base_lacks_too(repo):
    command = "python3 -c 'import trio_absent' && python3 -m unittest"
    base = shop() | {".gate.yml": f"test: {command}\n"}
    repo.change(base, {"tests/test_new.py": "import trio_absent\n"})
    result = judge(repo)
    assert result.blocking_or_review() == ["gate/incomplete"], result
    assert "cannot import `trio_absent`, on `main` too" in result.finding("gate/")["message"]


def test_a_suite_that_skips_every_test_vouches_for_nothing(repo):
    skipped = unit_test("self.skipTest('no database')")
    repo.change(shop(test_cart=skipped, test_other=skipped), HARMLESS)
    result = judge(repo)
    assert result.code == REVIEW and "skips every test" in result.finding("gate/")["message"]


def test_an_old_failure_does_not_hide_the_rest_of_the_command(repo):
    policy = {".gate.yml": "test: python3 -m unittest && test ! -e bug\n"}
    repo.change(shop(test_old=unit_test("self.fail()")) | policy, {"bug": ""})
    result = judge(repo)
    assert result.code == REVIEW and "what follows" in result.finding("gate/")["message"]


def api():
    return {f"api/{path}": text for path, text in (shop() | {"pyproject.toml": ""}).items()}


def test_deleting_a_project_removes_its_tests_and_breaks_none(repo):
    repo.change(api() | {"README.md": ""}, dict.fromkeys(api()))
    result = judge(repo)
    assert result.blocking_or_review() == ["test/removed"], result


@pytest.mark.parametrize(
    ("base", "untested"),
    [(api(), "web/app.js"), (shop() | {"src/test/java/CartTest.java": ""}, "src/Cart.java")],
    ids=["another folder", "another language with tests"],
)
def test_one_suite_does_not_vouch_for_code_that_it_cannot_reach(repo, base, untested):
    source = next(path for path in base if path.removeprefix("api/") == "cart.py")
    repo.change(base, {source: CART + "\n", untested: "x\n"})
    result = judge(repo)
    assert f"`{untested}`" in result.finding("gate/incomplete")["message"]
    assert count_run(result) == 4


def test_a_suite_may_test_code_in_a_language_that_has_no_tests_of_its_own(repo):
    repo.change(shop(), {"speedups.c": "int fast;\n"})
    result = judge(repo)
    assert (result.code, count_run(result)) == (PASS, 4), result


def test_a_failing_setup_is_one_finding_however_many_stages_it_stops(repo):
    policy = "setup: exit 1\nlint: [{run: 'true', format: exit}]\ntest: python3 -m unittest\n"
    repo.change(shop() | {".gate.yml": policy}, {"cart.py": CART + "\n"})
    result = judge(repo, only="lint,focused,broad")
    assert (result.code, result.finding("gate/incomplete")["stage"]) == (REVIEW, "setup")
    assert [result.stage(name)["status"] for name in ("lint", "focused")] == ["error", "error"]


def test_an_old_failure_under_a_new_name_is_still_the_bases(repo):
    failing = unit_test("self.assertEqual(len('old'), 2)")
    repo.change(shop(test_old=failing), {"tests/test_old.py": failing.replace("_other", "_bug")})
    result = judge(repo)
    assert [finding["rule"] for finding in result.findings()] == ["test/preexisting"], result
