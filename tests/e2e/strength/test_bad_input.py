"""Mutants and probes that misbehave are contained, and never count against the author."""

import itertools
import json

import pytest
from support.repo import BLOCK, PASS
from support.runners import install
from support.suites import BROKEN_CART, CART, CART_TESTS, functions, judge, luck, shop, unit_test

AI = "A change\n\nCo-authored-by: Claude <noreply@anthropic.com>"
PATIENT = "strength: {time: 1h}\n"


def guarded(mischief):
    """Only a mutant does the mischief."""
    call = f"__import__('mischief').{mischief}()"
    return CART + f"\n\ndef fee(weight):\n    if weight < 0: {call}\n    return 400\n"


MISCHIEF = """
    import os, signal, socket

    def hang():
        while True:
            pass

    def crash():
        os.killpg(0, signal.SIGKILL)

    def kill_runner():
        os.kill(os.getppid(), signal.SIGKILL)
        os._exit(1)

    def fill_disk():
        with open("junk", "wb") as file:
            while True:
                file.write(b"x" * 1_000_000)

    def spoil_tests():
        os.remove("price.txt")
    """
FEE_TEST = unit_test("import cart\nself.assertEqual(cart.fee(1), int(open('price.txt').read()))")


@pytest.mark.parametrize("mischief", ["hang", "crash", "kill_runner", "fill_disk", "spoil_tests"])
def test_a_mutant_that_runs_wild_is_killed_and_harms_no_other(repo, mischief):
    base = {"mischief.py": MISCHIEF, "price.txt": "400"}
    base[".gate.yml"] = PATIENT + "sandbox: {disk: 32M}\n"
    repo.change(shop() | base, {"cart.py": guarded(mischief), "tests/test_fee.py": FEE_TEST})
    result = judge(repo, only="broad")
    assert result.code == PASS and not result.findings("sandbox/") + result.findings("gate/"), (
        result
    )
    assert result.finding("test/survivor")["excerpt"].startswith("- if weight < 0:"), result
    account = functions(result)["fee"]
    assert (account["mutants"], account["killed"]) == (3, 2), result


def test_a_mutant_reaches_no_port_that_the_tests_may_use(repo):
    with luck() as server:
        asked = []
        server.answers = (asked.append(1) or True for _ in itertools.count())
        base = {"mischief.py": f"def call():\n    {server.ask}\n", "price.txt": "400"}
        head = {"cart.py": guarded("call"), "tests/test_fee.py": FEE_TEST}
        repo.change(shop() | base | server.policy, head)
        result = judge(repo, only="broad")
    assert (result.code, asked, result.findings("sandbox/")) == (PASS, [], []), result
    assert functions(result)["fee"]["killed"] == 2


FEE = CART + "\n\ndef fee(weight):\n    extra = weight * 15\n    return 400 + extra\n"


def test_a_flaky_test_kills_nothing(repo):
    # As if by chance, it fails the first time with each mutant. A second try has two controls.
    flaky = """
        import cart, json, os
        cart.fee(1)
        trials = json.load(open(os.environ["GATE_IN"] + "/selection.json")).get("trials")
        self.assertTrue(not trials or os.environ["GATE_MUTANT"] == "0" or not trials[-1]["mutant"])
        """
    repo.change(shop(), {"cart.py": FEE, "tests/test_fee.py": unit_test(flaky)})
    account = functions(judge(repo, only="broad"))["fee"]
    assert account.get("killed", 0) == 0 and account["lines_run"] == 2


def test_tests_that_need_a_service_leave_the_mutants_undecided(repo):
    with luck() as server:
        test = unit_test(f"import cart\n{server.ask}\nself.assertTrue(cart.fee(1))")
        repo.change(shop() | server.policy, {"cart.py": FEE, "tests/test_fee.py": test})
        result = judge(repo, only="broad")
    account = functions(result)["fee"]
    assert (result.code, account["lines_run"], "killed" in account) == (PASS, 2, False), result
    assert "without network" in account["reason"]


def test_a_test_that_the_probes_break_leaves_code_unmeasured_and_the_verdict_alone(repo):
    test = "import cart\nself.assertLess(len(open(cart.__file__).read()), 200)\n"
    test += "self.assertEqual(cart.fee(2), 430)"
    repo.change(shop(), {"cart.py": FEE, "tests/test_fee.py": unit_test(test)})
    repo.commit({}, AI)
    result = judge(repo, only="broad")
    assert (result.code, result.report["headline"]) == (PASS, "5 tests"), result
    account = functions(result)["fee"]
    assert not {"tests", "lines_run", "mutants", "killed"} & account.keys()
    text = repo.gate("run", "--base", "main", "--only", "broad", "--format", "markdown").out
    assert "Coverage not measured: `fee` (`Other.test_other` does not pass with gate" in text


def test_a_test_that_only_the_probes_mend_still_blocks(repo):
    test = "import cart\nself.assertGreater(len(open(cart.__file__).read()), 200)"
    repo.change(shop(), {"cart.py": BROKEN_CART, "tests/test_size.py": unit_test(test)})
    result = judge(repo, only="broad")
    assert result.code == BLOCK and len(result.findings("test/broken")) == 2
    assert not result.findings("test/uncovered") + result.findings("test/survivor")


def test_code_in_another_process_counts(repo):
    test = "import subprocess, sys\ncode = 'import cart; print(cart.fee(2))'\n"
    test += "self.assertEqual(subprocess.check_output([sys.executable, '-c', code]), b'430\\n')"
    repo.change(shop(), {"cart.py": FEE, "tests/test_fee.py": unit_test(test)})
    account = functions(judge(repo, only="broad"))["fee"]
    assert account["tests"] == 1 and account["killed"] == account["mutants"] > 0


def test_code_that_runs_on_import_is_judged_by_all_that_may_depend_on_it(repo):
    test = unit_test("import cart\nself.assertEqual(cart.FLAT, 430)")
    repo.change(shop(), {"cart.py": FEE + "\n\nFLAT = fee(2)\n", "tests/test_fee.py": test})
    result = judge(repo, only="broad")
    account = functions(result)["fee"]
    assert account["killed"] == account["mutants"] > 0 and result.findings("test/proven")


def test_a_language_without_probes_is_unmeasured(repo):
    repo.change({".gate.yml": "test: 'true'\n"}, {"fee.rb": "def fee(weight)\n  weight * 2\nend\n"})
    repo.commit({}, AI)
    result = judge(repo, only="broad")
    [account] = result.report["functions"]
    assert result.code == PASS and account["reason"] and "lines_run" not in account


def node_project(command):
    test = "require('node:test')('fee', () => require('assert').equal(require('%s')(2), 30));\n"
    return {"package.json": json.dumps({"scripts": {"test": command}})}, test


SCRIPT = "module.exports = function fee(weight) {\n  return weight * 15;\n};\n"


def test_a_build_that_setup_made_has_no_probes(repo):
    base, test = node_project("node --test")
    base[".gate.yml"] = "setup: mkdir dist && cat src/*.js | tr -s ' ' > dist/fee.js\n"
    base["src/other.js"] = ""
    repo.change(base, {"src/fee.js": SCRIPT, "test/fee.test.js": test % "../dist/fee"})
    result = judge(repo, only="broad")
    assert functions(result)["fee"]["reason"] == "the test command may not build it"
    assert not result.findings("test/uncovered")


def test_a_formatter_in_the_test_script_does_not_see_the_probes(repo):
    base, test = node_project("./prettier && node --test")
    base["prettier"] = "#!/bin/sh\n! grep -qs gate fee.js\n"
    repo.change(base, {"fee.js": SCRIPT, "test/fee.test.js": test % "../fee"})
    assert functions(judge(repo, only="broad"))["fee"]["killed"] == 2


@pytest.mark.outside_tools
@pytest.mark.parametrize("runner", ["jest", "mocha", "vitest"])
def test_a_mutant_that_never_yields_ends_only_its_own_trial(repo, runner):
    install(repo, runner)
    source = "module.exports = function fee(n) {\n  if (n < 0) spin();\n  return n * 15;\n};\n"
    spin = "function spin() {\n  for (;;);\n}\n"
    command = "vitest --globals" if runner == "vitest" else runner
    base, _ = node_project(command)
    test = "it('fee', () => require('assert').equal(require('../fee')(2), 30));\n"
    repo.change(
        base | {"fee.js": spin, ".gate.yml": PATIENT},
        {"fee.js": spin + source, "test/fee.test.js": test},
    )
    result = judge(repo, only="broad")
    account = functions(result)["fee"]
    assert (result.code, account["mutants"], account["killed"]) == (PASS, 3, 2), result


def test_tests_in_a_changing_order_still_kill(repo):
    rotate = """
        import time
        def pytest_collection_modifyitems(items):
            turn = time.time_ns() // 1000 % len(items)
            items[:] = items[turn:] + items[:turn]
        """
    test = "import cart, pytest\n@pytest.mark.parametrize('n', range(1, 200))\n"
    test += "def test_fee(n):\n    assert cart.fee(n) == 400 + 15 * n\n"
    base = {"cart.py": CART, "pytest.ini": "", "conftest.py": rotate, ".gate.yml": PATIENT}
    base["test_cart.py"] = "def test_nothing():\n    assert 1 < 2\n"
    repo.change(base, {"cart.py": FEE, "test_fee.py": test})
    account = functions(judge(repo, only="broad"))["fee"]
    assert (account["mutants"], account["killed"]) == (4, 4)


@pytest.mark.outside_tools
def test_a_cache_that_an_earlier_trial_filled_hides_no_mutant(repo):
    install(repo, "mocha")
    source = "let rate;\nmodule.exports = function fee(n) {\n  if (rate === undefined) rate = 15;\n"
    source += "  return n * rate;\n};\n"
    base, _ = node_project("mocha")
    test = "it('fee', () => require('assert').equal(require('../fee')(2), 30));\n"
    repo.change(base | {".gate.yml": PATIENT}, {"fee.js": source, "test/fee.test.js": test})
    account = functions(judge(repo, only="broad"))["fee"]
    assert account["killed"] == account["mutants"] > 1


def test_slow_probes_are_cut_off_where_one_run_with_an_old_failure_serves_both_stages(repo):
    tests = CART_TESTS + (
        "\n    def test_old_failure(self):\n        self.fail()\n"
        "\n    def test_slow_with_probes(self):\n"
        "        if 'gate' in open('cart.py').read():\n"
        "            __import__('time').sleep(3600)\n"
    )
    base = {"cart.py": CART, "tests/__init__.py": "", "tests/test_cart.py": tests}
    base[".gate.yml"] = "sandbox: {timeout: 9h}\nbehavior: {inputs: 0}\n"
    repo.change(base, {"cart.py": CART.replace("sum(prices)", "sum(prices, 0)")})
    result = judge(repo)
    assert result.code == PASS and len(result.findings("test/preexisting")) == 1, result
    probed = [each for each in result.report["commands"] if each["label"].endswith("with probes")]
    assert [each["limit"] for each in probed] == ["timeout"]
