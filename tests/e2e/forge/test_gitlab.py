"""Merge request pipelines, against a mock server that follows GitLab's documentation."""

import json

import pytest
from support.changes import BASE, BLOCKED, DOUBTFUL, HARMLESS, POLICY, base_with
from support.gitlab import BOTS
from support.repo import BLOCK, PASS, REVIEW


def judge(repo, gitlab, *arguments, env=None):
    env = gitlab.pipeline() | (env or {})
    return repo.gate("run", "--post", "--format", "json", *arguments, env=env)


def test_a_pipeline_leaves_one_note_a_status_and_a_code_quality_report(repo, gitlab, tmp_path):
    head = repo.change(BASE, BLOCKED | {"x\n/merge\n.py": "eval(x)\n"})
    result = judge(repo, gitlab, "--out", tmp_path / "out")
    assert result.code == BLOCK, result
    [status] = gitlab.posted
    assert (status["sha"], status["name"], status["state"]) == (head, "gate", "failed")
    assert status["pipeline_id"] == 900
    assert f"{gitlab.url}/acme/web/shop/-/blob/{head}/run.py#L5" in gitlab.notes[0]["body"]

    worst, lesser = json.loads((tmp_path / "out/code-quality.json").read_text())
    assert worst["location"] == {"path": "run.py", "lines": {"begin": 5}}
    assert worst["fingerprint"] == result.finding("risky/shell")["fingerprint"]
    assert (worst["check_name"], worst["severity"]) == ("risky/shell", "critical")
    assert lesser["severity"] == "major" and lesser["description"]

    repo.commit({"run.py": None})
    judge(repo, gitlab)
    [note] = gitlab.notes
    assert "Needs review" in note["body"] and "Fixed since" in note["body"]


def test_an_approval_counts_only_if_it_came_after_the_push(repo, gitlab):
    repo.change(base_with("review: {owners: ['@acme/security']}\n"), DOUBTFUL)
    gitlab.pipeline()
    gitlab.approve("reporter")
    gitlab.approve("author")
    assert judge(repo, gitlab).code == REVIEW
    again = judge(repo, gitlab)
    assert again.code == REVIEW and "could not" not in again.err, again
    gitlab.approve("reviewer")
    assert judge(repo, gitlab).code == PASS
    repo.commit(HARMLESS)
    assert judge(repo, gitlab).code == REVIEW
    assert [status["state"] for status in gitlab.posted] == ["pending", "success", "pending"]


def test_whoever_pushed_approves_nothing(repo, gitlab):
    repo.change(BASE, DOUBTFUL)
    gitlab.note("reviewer", "added 1 commit\n\n<ul></ul>", system=True)
    judge(repo, gitlab)
    gitlab.approve("reviewer")
    result = judge(repo, gitlab)
    assert result.code == REVIEW and "they pushed" in result.err, result


def test_variants_share_a_note_and_pass_together(repo, gitlab):
    repo.change(BASE, DOUBTFUL)

    def judge_all():
        for name in "aab":
            judge(repo, gitlab, "--variant", name, "--variants", 2)
        return [status["state"] for status in gitlab.posted if status["name"] == "gate"]

    assert judge_all() == ["pending"]
    [note] = gitlab.notes
    assert "Needs review in 2 of 2 variants" in note["body"]
    gitlab.approve("reviewer")
    assert judge_all() == ["pending", "success"]


def test_a_tokens_own_user_approves_nothing(repo, gitlab):
    repo.change(BASE, DOUBTFUL)
    gitlab.pipeline()
    for name in BOTS:
        gitlab.approve(name)
    result = judge(repo, gitlab)
    assert result.code == REVIEW and result.err.count("it is a bot") == len(BOTS), result


def test_an_approvers_note_overrides(repo, gitlab, tmp_path):
    repo.change(BASE, BLOCKED)
    fingerprint = judge(repo, gitlab, "--out", tmp_path / "out").finding("risky/shell")[
        "fingerprint"
    ]
    gitlab.note("reviewer", f"gate: override {fingerprint} the name is ours")
    assert judge(repo, gitlab).code == BLOCK
    gitlab.approve("reviewer")
    assert judge(repo, gitlab).code == PASS
    assert repo.gate("post", tmp_path / "out", env=gitlab.pipeline()).code == PASS


def test_the_policy_is_the_target_branchs_and_not_the_old_one_that_was_branched_from(repo, gitlab):
    head = repo.change(BASE, DOUBTFUL)
    repo.git("checkout", "-q", "main")
    base = repo.commit({".gate.yml": POLICY + "  risky/eval: block\n"})
    assert judge(repo, gitlab).code == BLOCK

    repo.git("checkout", "-q", "--detach")
    repo.git("merge", "-q", "-m", "Trial", "topic")
    merged_result = {
        "CI_COMMIT_SHA": repo.git("rev-parse", "HEAD"),
        "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": head,
        "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": base,
    }
    assert judge(repo, gitlab, env=merged_result).code == BLOCK
    status = gitlab.posted[-1]
    assert (status["sha"], status["pipeline_id"]) == (merged_result["CI_COMMIT_SHA"], 900)
    assert judge(repo, gitlab, "--pr", 3, env=merged_result).code == BLOCK
    assert gitlab.posted[-1] | {"id": 0} == status | {"id": 0}


def test_gates_own_note_overrides_nothing_when_the_token_is_an_approvers(repo, gitlab):
    repo.change(BASE, BLOCKED)
    fingerprint = judge(repo, gitlab).finding("risky/shell")["fingerprint"]
    gitlab.note("reviewer", f"{gitlab.notes[0]['body']}\ngate: override {fingerprint} quoted")
    gitlab.approve("reviewer")
    assert judge(repo, gitlab).code == BLOCK


@pytest.mark.parametrize(("editor", "code"), [(None, PASS), ({"id": "1"}, BLOCK)])
def test_a_reaction_to_an_override_is_no_edit(repo, gitlab, editor, code):
    repo.change(BASE, BLOCKED)
    fingerprint = judge(repo, gitlab).finding("risky/shell")["fingerprint"]
    note = gitlab.note("reviewer", f"gate: override {fingerprint} the name is ours")
    note.update(updated_at=next(gitlab.clock), editor=editor)
    gitlab.approve("reviewer")
    assert judge(repo, gitlab).code == code


def test_a_job_without_the_token_is_told_of_protected_variables(repo, gitlab):
    repo.change(BASE, BLOCKED)
    gitlab.admit = lambda request: None
    result = judge(repo, gitlab, env={"GATE_TOKEN": ""})
    assert result.code == BLOCK and 'clear "Protect variable"' in result.err, result
