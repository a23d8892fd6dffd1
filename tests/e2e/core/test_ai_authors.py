import json

import pytest
from support.repo import BLOCK, PASS, REVIEW
from support.samples import RISKY, STATIC

TRAILER = "Co-Authored-By: Claude <noreply@anthropic.com>"
STRICT = {".gate.yml": STATIC[".gate.yml"] + "agents: {rules: {risky/eval: block}}\n"}
COVERED = "lint: []\ntest: {run: cp made.info lcov.info, coverage: lcov.info}\n"


def propose(repo, branch, message="Add it", author="Dana <dana@example.invalid>", text=RISKY):
    repo.git("checkout", "-q", "-B", branch, "main")
    repo.write({"a.py": text})
    repo.git("add", "-A")
    repo.git("commit", "-q", "--cleanup=verbatim", "--author", author, "-m", message)
    repo.git("checkout", "-q", "main")
    return repo.run("--head", branch)


def test_the_common_assistants_are_recognised_in_a_local_run(repo):
    repo.commit(STRICT)
    bot = "copilot-swe-agent[bot] <198982749+Copilot@users.noreply.github.com>"
    for message in (
        f"Add it\n\n{TRAILER}",
        f"Add it\r\n\r\n{TRAILER} \r\n",
        f"Add it (#7)\n\n* First\n\n{TRAILER}\n\n* Second, by hand",
    ):
        result = propose(repo, "topic", message)
        assert (result.code, result.report["agent"]) == (BLOCK, f"trailer `{TRAILER}`")
    assert propose(repo, "topic", author=bot).report["agent"] == f"author `{bot}`"
    assert propose(repo, "codex/add-it").report["agent"] == "branch `codex/add-it`"
    for style in ("text", "markdown"):
        said = repo.gate("run", "--base", "main", "--head", "codex/add-it", "--format", style).out
        assert "An AI author is declared by the branch" in said and "stricter rules" in said


def test_a_person_with_an_assistants_name_or_who_writes_of_one_is_not(repo):
    repo.commit(STRICT)
    message = "Ignore Claude Code's files\n\nCo-authored-by: Claude Martin <cm@example.invalid>"
    result = propose(repo, "devin/ignore", message, "Devin Smith <devin@example.invalid>")
    assert result.code == REVIEW and "agent" not in result.report


@pytest.mark.parametrize(
    "policy, code",
    [
        ("", REVIEW),
        ("rules: {test/uncovered: note}", PASS),
        ("agents: {rules: {}}", PASS),
        ("agents: {match: {labels: [ai]}}", PASS),
    ],
)
def test_unrun_lines_hold_an_ai_authors_change_unless_the_policy_says_otherwise(repo, policy, code):
    repo.commit({".gate.yml": COVERED + policy, "made.info": "SF:a.py\nDA:2,0\nend_of_record\n"})
    text = "def tax(price):\n    return price // 5\n"
    result = propose(repo, "topic", f"Add it\n\n{TRAILER}", text=text)
    assert result.finding("test/uncovered") and result.code == code, result


def test_explain_and_policy_show_the_stricter_defaults(repo):
    assert "Default: note\nFor an AI author: review\n" in repo.gate("explain", "test/uncovered").out
    assert "AI author" not in repo.gate("explain", "risky/eval").out
    agents = json.loads(repo.gate("policy", "--format", "json").out)["agents"]
    assert agents["match"] == {"builtin": True} and agents["rules"]["test/uncovered"] == "review"
