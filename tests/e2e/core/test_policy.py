import json

import pytest
from support.repo import BLOCK, NO_VERDICT, PASS, REVIEW
from support.samples import RISKY


def policy(text, name=".gate.yml"):
    return {name: "lint: []\ntest: []\n" + text}


def test_a_change_never_judges_itself(repo):
    lenient = policy("mode: report\nrules: {'*': off}\n")
    repo.change(policy("rules: {risky/eval: block}\n"), lenient | {"a.py": RISKY})
    result = repo.run()
    assert (result.code, result.blocking_or_review()) == (
        BLOCK,
        ["change/checks-config", "risky/eval"],
    )


def test_the_policy_may_be_named_otherwise_or_be_the_callers(repo, tmp_path):
    base = policy("rules: {risky/eval: block}\n", ".gate.yaml")
    repo.change(base | policy("rules: {risky/*: note}\n", "ci/gate.yml"), {"a.py": RISKY})
    assert repo.run().code == BLOCK
    assert repo.run("--policy-path", "ci/gate.yml").code == PASS
    (tmp_path / "own.yml").write_text("lint: []\ntest: []\n")
    assert repo.run("--policy", tmp_path / "own.yml").code == REVIEW
    assert repo.run("--policy-path", "absent.yml").code == NO_VERDICT


def test_a_typo_gives_its_place_and_the_nearest_key(repo):
    repo.change(policy("sandbox:\n  timout: 1m\n"), {"a.py": ""})
    for result in (repo.run(), repo.gate("policy")):
        assert result.code == NO_VERDICT
        assert ".gate.yml:4:3: unknown key `timout`; did you mean `timeout`?" in result.err


def test_report_mode_gives_the_verdict_and_fails_nothing(repo):
    repo.change(policy("mode: report\nrules: {risky/eval: block}\n"), {"a.py": RISKY})
    result = repo.run()
    assert (result.code, result.report["verdict"]) == (PASS, "block")


def test_an_allowed_finding_stays_as_a_note_until_the_entry_expires(repo, tmp_path):
    repo.change(policy(""), {"a.py": RISKY})
    fingerprint = repo.run().finding("risky/eval")["fingerprint"]
    repo.commit({"a.py": "import os\n\n" + RISKY})

    def judge(until):
        entry = f"allow: [{{fingerprint: {fingerprint}, reason: trusted, until: {until}}}]\n"
        (tmp_path / "own.yml").write_text(policy(entry)[".gate.yml"])
        return repo.run("--policy", tmp_path / "own.yml").finding("risky/eval")

    allowed, expired = judge("2999-01-01"), judge("2020-01-01")
    assert (allowed["action"], allowed["allowed"]["reason"]) == ("note", "trusted")
    assert expired["action"] == "review" and "expired on 2020-01-01" in expired["remedy"]


@pytest.mark.parametrize(
    "branch, message, code",
    [
        ("topic", "By hand", REVIEW),
        ("copilot/fix", "By hand", BLOCK),
        ("topic", "Fix\n\nco-authored-by: Some Bot <bot@example.invalid>", BLOCK),
    ],
)
def test_a_declared_ai_author_gets_the_stricter_rules(repo, branch, message, code):
    match = "{branches: ['copilot/*'], trailers: ['Co-authored-by: *Bot*']}"
    repo.commit(policy(f"agents: {{match: {match}, rules: {{risky/*: block}}}}\n"))
    repo.git("checkout", "-q", "-b", branch)
    repo.commit({"a.py": RISKY}, message)
    assert repo.run().code == code


def test_gate_policy_prints_the_defaults_filled_in(repo):
    repo.write({".gate.yml": "test: pytest\n"})
    printed = json.loads(repo.gate("policy", "--format", "json").out)
    assert (printed["mode"], printed["sandbox"]["memory"]) == ("enforce", "4G")
    assert printed["test"][0]["retries"] == 2


def test_gate_explain_describes_every_rule_and_corrects_a_typo(repo):
    rules = json.loads(repo.gate("explain", "--format", "json").out)
    assert len({rule["id"] for rule in rules}) == len(rules) > 200
    assert all(rule["title"] and rule["explanation"] and rule["remedy"] for rule in rules)
    assert "allow:" in repo.gate("explain", "risky/eval").out
    typo = repo.gate("explain", "risky/evl")
    assert typo.code == NO_VERDICT and "`risky/eval`" in typo.err
