"""Tests that fail only at times, and whose doing that is."""

import itertools

from support.repo import BLOCK, PASS, REVIEW
from support.suites import CART, HARMLESS, branch, judge, luck, shop, unit_test


def test_an_old_flaky_test_is_a_note_and_a_new_one_needs_review(repo):
    with luck() as server:
        repo.change(shop(test_luck=unit_test(server.ask)) | server.policy, HARMLESS)
        server.answers = iter([False])
        old = judge(repo)
        branch(repo, {"tests/test_new_luck.py": unit_test(server.ask, "test_new")})
        server.answers = iter([False])
        new = judge(repo)
    assert (old.code, old.finding("test/flaky")["action"]) == (PASS, "note"), old
    assert (new.code, new.blocking_or_review()) == (REVIEW, ["test/flaky"]), new


def test_a_flaky_command_that_passes_on_a_retry_is_said_to(repo):
    with luck() as server:
        policy = server.policy[".gate.yml"] + "test: sh check\n"
        base = {"check": "python3 luck.py\n", "luck.py": server.ask, ".gate.yml": policy}
        repo.change(base | {"cart.py": CART}, HARMLESS)
        server.answers = iter([False])
        result = judge(repo)
    assert (result.code, result.finding("test/flaky")["action"]) == (PASS, "note"), result
    assert result.report["headline"] == "tests passed on a retry"
    assert "failed, then passed on a retry" in result.stage("broad")["reason"]


def test_a_flaky_test_is_not_counted_as_failed_in_the_headline(repo):
    with luck() as server:
        repo.change(shop(test_luck=unit_test(server.ask)) | server.policy, HARMLESS)
        server.answers = iter([False])
        result = judge(repo, only="broad")
    assert result.code == PASS and result.report["headline"].endswith("passed, 1 flaky"), result


def test_a_race_that_the_change_brings_needs_review(repo):
    with luck() as server:
        racy = CART.replace("    return", f"    if prices[1:]:\n        {server.ask}\n    return")
        repo.change(shop() | server.policy, {"cart.py": racy})
        server.answers = itertools.cycle([False, True, False])
        result = judge(repo, "--jobs", "1", only="focused")
    assert (result.code, result.blocking_or_review()) == (REVIEW, ["test/flaky"]), result
    assert "and none of" in result.finding("test/flaky")["message"]


def test_a_test_that_was_flaky_in_the_focused_stage_is_judged_again(repo):
    with luck() as server:
        shy = f"""
            import os
            def total(prices):
                if prices[1:]:
                    assert "LEFT" not in os.environ
                    {server.ask}
                return sum(prices)
            """
        leaves = unit_test("import os\nos.environ['LEFT'] = '1'")
        repo.change(shop(test_a=leaves) | server.policy, {"cart.py": shy})
        server.answers = iter([False])
        result = judge(repo)
    assert (result.code, result.finding("test/broken")["stage"]) == (BLOCK, "broad"), result


def test_a_pass_that_took_the_runner_a_second_try_is_flaky(repo):
    def report(*cases):
        return {"made.xml": f"<testsuite name='shop'>{''.join(cases)}</testsuite>"}

    steady = "<testcase classname='Cart' name='adds'/>"
    retried = "<testcase classname='Cart' name='waits'><flakyError type='Late'/></testcase>"
    policy = {".gate.yml": "test: cp made.xml {report}\n"}
    repo.change(report(steady) | policy, report(steady, retried))
    flaky = judge(repo).finding("test/flaky")
    assert "waits" in flaky["message"] and "tried it again" in flaky["message"]
