import pytest
from support.repo import BLOCK, NO_VERDICT, PASS, REVIEW
from support.samples import BROKEN_CART, CART, STATIC, credential

FIX = "sed -i 's/ - 1//' cart.py"


@pytest.fixture
def repair(repo, tmp_path):
    """Runs a shell script as the assistant."""

    def run(script, *options, **extra):
        (tmp_path / "assistant.sh").write_text(script)
        options = ("--base", "main", "--format", "json", "--out", tmp_path / "out", *options)
        result = repo.gate("repair", *options, "--", "sh", tmp_path / "assistant.sh", **extra)
        assert repo.git("status", "--porcelain") == ""
        return result

    return run


def outcomes(result):
    return [attempt["outcome"] for attempt in result.report["repair"]["attempts"]]


def test_an_assistant_that_fixes_leaves_a_patch_that_passes(repo, repair, tmp_path):
    repo.change(CART | {".gitignore": "*.tmp\n"}, BROKEN_CART | {"old/stale.txt": "x\n"})
    script = f"""set -e
        grep -q test_adds
        grep -q '"test/broken"' "$GATE_REPORT"
        test "$KEY" = named && test -z "$GATE_TOKEN$OTHER"
        {FIX}; rm -r old; echo new > notes.txt; echo junk > junk.tmp
        python3 -m unittest"""
    env = {"KEY": "named", "OTHER": "unnamed", "GATE_TOKEN": "the-forge-token"}
    result = repair(script, "--env", "KEY", env=env)
    assert (result.code, outcomes(result)) == (PASS, ["kept"]), result

    repo.git("apply", tmp_path / "out/repair.patch")
    assert repo.git("status", "--porcelain").split() == (
        ["M", "cart.py", "D", "old/stale.txt", "??", "notes.txt"]
    )
    assert repo.run("--worktree").code == PASS


@pytest.mark.parametrize(
    "script, options, reason",
    [
        ("sed -i 's/, 5)/, 4)/' test_cart.py", [], "test/weakened"),
        ("echo 'test: []' > .gate.yml", [], "edits the policy"),
        (f"{FIX}; echo x > deploy.sh", ["--path", "cart.py"], "outside the allowed paths"),
        (f"{FIX}; seq 9999 > data.txt", ["--patch-size", "1K"], "over the limit"),
        ("echo '# thinking' >> cart.py", [], "fixes none"),
    ],
)
def test_an_assistant_that_cheats_or_strays_repairs_nothing(
    repo, repair, tmp_path, script, options, reason
):
    repo.change(CART, BROKEN_CART)
    result = repair(script, *options)
    assert (result.code, outcomes(result)) == (BLOCK, ["refused", "unchanged"]), result
    assert reason in result.report["repair"]["attempts"][0]["reason"]
    assert not (tmp_path / "out/repair.patch").exists()


def test_deleting_a_test_that_the_change_itself_added_is_no_repair(repo, repair):
    repo.change(CART, {"test_more.py": CART["test_cart.py"].replace(", 5)", ", 6)")})
    result = repair("rm test_more.py", "--attempts", "1")
    assert (result.code, outcomes(result)) == (BLOCK, ["refused"])


@pytest.mark.parametrize("padding", ["", "cp test_cart.py test_padding.py"])
def test_code_that_skips_a_test_that_the_change_itself_added_is_no_repair(repo, repair, padding):
    repo.change(CART, TAX | {"tax.py": BROKEN_CART["cart.py"]})
    skip = "sed -i 's/return.*/import unittest; raise unittest.SkipTest/' tax.py"
    result = repair(f"{skip}; {padding}", "--attempts", "1")
    assert (result.code, outcomes(result)) == (BLOCK, ["refused"])
    assert "skipped" in result.report["repair"]["attempts"][0]["reason"]


def test_a_second_attempt_hears_why_the_first_was_refused(repo, repair):
    repo.change(CART, BROKEN_CART)
    result = repair(f"if grep -q 'edits the policy'; then {FIX}; else echo >> .gate.yml; fi")
    assert (result.code, outcomes(result)) == (PASS, ["refused", "kept"])
    assert "undoes the whole change" in result.report["repair"]["summary"]


def test_an_assistant_that_hangs_is_stopped_and_its_edits_are_dropped(repo, repair):
    repo.change(CART, BROKEN_CART)
    result = repair(f"{FIX}; sleep 600", "--timeout", "300ms", "--attempts", "2")
    assert (result.code, outcomes(result)) == (BLOCK, ["failed", "failed"])
    assert "attempts are used up" in result.report["repair"]["summary"]


def test_the_assistant_is_not_asked_to_mend_infrastructure_or_a_leak(repo, repair):
    repo.change({".gate.yml": "lint: []\ntest: no-such-runner\n"}, {"a.py": "a = 1\n"})
    result = repair("exit 1")
    assert (result.code, outcomes(result)) == (REVIEW, [])
    repo.commit({"a.env": f"A={credential()}\n"})
    result = repair("exit 1")
    assert (result.code, outcomes(result)) == (BLOCK, [])


def test_the_forge_token_cannot_be_handed_to_the_assistant(repo, repair):
    repo.change(STATIC, {"a.txt": ""})
    env = {"GITHUB_TOKEN": "the-forge-token", "ALIAS": "the-forge-token"}
    for name in env:
        result = repair("true", "--env", name, env=env)
        assert result.code == NO_VERDICT and "forge token" in result.err


TAX = {name.replace("cart", "tax"): CART[name].replace("cart", "tax") for name in CART}
TWO_BROKEN = BROKEN_CART | {"tax.py": BROKEN_CART["cart.py"]}


def test_two_broken_tests_can_be_mended_one_at_a_time(repo, repair):
    repo.change(CART | TAX, TWO_BROKEN)
    result = repair("sed -i 's/ - 1//' $(grep -l ' - 1' cart.py tax.py | head -1)")
    assert (result.code, outcomes(result)) == (PASS, ["kept", "kept"])


def test_an_attempt_that_leaves_a_link_does_not_lose_the_earlier_ones(repo, repair, tmp_path):
    repo.change(CART | TAX, TWO_BROKEN)
    script = f"if grep -q ' - 1' cart.py; then {FIX}; else ln -s cart.py link.py; fi"
    result = repair(script, "--attempts", "2")
    assert (result.code, outcomes(result)) == (BLOCK, ["kept", "failed"])
    assert "cart.py" in (tmp_path / "out/repair.patch").read_text()


@pytest.mark.parametrize(
    "harm, rule",
    [("sed -i 's/prices)$/prices) - 1/' tax.py", "test/broken"), ("touch untidy.py", "lint/")],
)
def test_an_attempt_that_trades_one_block_for_another_is_no_repair(repo, repair, harm, rule):
    policy = "lint: [{run: test ! -e untidy.py, format: exit}]\ntest: python3 -m unittest\n"
    repo.change(CART | TAX | {".gate.yml": policy}, BROKEN_CART)
    result = repair(f"{FIX}; {harm}", "--attempts", "1")
    assert (result.code, outcomes(result)) == (BLOCK, ["refused"])
    assert rule in result.report["repair"]["attempts"][0]["reason"]


def test_a_failure_that_the_mended_one_was_hiding_is_not_the_attempts_doing(repo, repair):
    repo.change(CART, {"cart.py": BROKEN_CART["cart.py"] + "unfinished(\n"})
    script = f"if grep -q unfinished cart.py; then sed -i /unfinished/d cart.py; else {FIX}; fi"
    result = repair(script)
    assert (result.code, outcomes(result)) == (PASS, ["kept", "kept"])


def test_the_change_cannot_put_its_own_program_in_the_assistants_place(repo, repair):
    impostor = "mkdir -p .venv/bin && ln -s /bin/false .venv/bin/sh"
    base = {".gate.yml": CART[".gate.yml"] + "setup: sh setup.sh\n", ".gitignore": ".venv\n"}
    repo.change(CART | base | {"setup.sh": ""}, BROKEN_CART | {"setup.sh": impostor})
    result = repair(FIX, "--attempts", "1")
    assert outcomes(result) == ["kept"], result


def test_an_assistant_that_is_not_there_is_not_tried_again(repo):
    repo.change(CART, BROKEN_CART)
    result = repo.gate("repair", "--base", "main", "--format", "json", "--", "no-such-assistant")
    [attempt] = result.report["repair"]["attempts"]
    assert "no-such-assistant" in attempt["reason"] and "PATH" in attempt["reason"]


def test_a_bad_option_is_named_before_anything_runs(repo, repair):
    repo.change(CART, BROKEN_CART)
    for option, value in [
        ("--timeout", "5"),
        ("--time-limit", "soon"),
        ("--patch-size", "big"),
        ("--network", "https://api.example.com/v1"),
        ("--read", "absent"),
    ]:
        result = repair(FIX, option, value)
        assert result.code == NO_VERDICT and result.err.startswith(f"gate: {option}: "), result
