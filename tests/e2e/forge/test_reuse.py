"""A decision on an unchanged verdict is applied to it, and nothing runs."""

import json
import random

import pytest
from support.changes import BASE, BLOCKED, DOUBTFUL, HARMLESS, base_with
from support.comments import HIDDEN, kept_report, override_lines, visible, with_kept_report
from support.github import user
from support.project import Project
from support.repo import BLOCK, PASS, REVIEW
from support.samples import BROKEN_CART, CART

FIRST = {"GITHUB_RUN_ATTEMPT": "1"}


def judge(repo, github, *arguments, event="pull_request", news=None, env=None, **job):
    payload = {"pull_request": github.pull()} | (news or {})
    env = github.job(event, payload, **job) | (env or {})
    return repo.gate("run", "--post", "--format", "json", *arguments, env=env)


def outcome(result):
    return result.code, result.report.get("reused", False)


@pytest.mark.outside_tools
def test_on_gitea_an_approval_and_its_dismissal_run_no_test(gitea, repo, tmp_path):
    project = Project(gitea, repo, CART)
    project.protect()
    project.propose(DOUBTFUL)
    first = project.judge("--out", tmp_path / "out")
    assert outcome(first) == (REVIEW, False) and first.report["commands"], first
    logs = sorted((tmp_path / "out/logs").iterdir())

    approval = project.review(project.reviewer)
    approved = project.judge()
    assert outcome(approved) == (PASS, True) and approved.report["commands"] == [], approved
    assert approved.stage("broad")["reason"] == first.stage("broad")["reason"]
    assert project.statuses() == {"gate": "success"}
    assert "accepted in review" in project.comments()[0]["body"]

    project.dismiss(approval)
    dismissed = project.judge("--out", tmp_path / "out")
    assert outcome(dismissed) == (REVIEW, True), dismissed
    assert not project.merges() and "Needs review" in project.comments()[0]["body"]
    assert sorted((tmp_path / "out/logs").iterdir()) == logs
    assert outcome(project.judge()) == (REVIEW, False), "a rerun with no new decision"


@pytest.mark.outside_tools
def test_on_gitea_a_status_and_a_comment_of_the_authors_are_not_repeated(gitea, repo):
    project = Project(gitea, repo, BASE)
    project.propose(DOUBTFUL)
    project.judge(user=project.author)
    project.review(project.reviewer)
    assert outcome(project.judge()) == (PASS, False)


def test_an_override_runs_nothing_and_links_to_the_run_that_has_the_logs(repo, github, tmp_path):
    repo.change(BASE, BLOCKED)
    assert judge(repo, github).code == BLOCK
    github.review("reviewer", body=override_lines(github.comments[0]["body"]))
    result = judge(repo, github, "--out", tmp_path / "out", env={"GITHUB_RUN_ID": "43"})
    assert outcome(result) == (PASS, True), result
    assert github.statuses() == {"gate": "success"}
    assert "/actions/runs/42)" in github.comments[0]["body"]
    assert repo.gate("replay", tmp_path / "out").code == BLOCK, "the evidence has the policy"


def test_an_override_of_what_stopped_a_stage_runs_that_stage(repo, github):
    repo.change(CART, BROKEN_CART)
    assert judge(repo, github).stage("broad")["not_run"]
    github.review("reviewer", body=override_lines(github.comments[0]["body"]))
    result = judge(repo, github)
    assert outcome(result) == (PASS, False) and "not_run" not in result.stage("broad"), result


def forge_a_pass(repo, github):
    report = kept_report(github.comments[0]["body"]) | {"verdict": "pass", "findings": []}
    github.comments[0]["body"] = with_kept_report(github.comments[0]["body"], report)


def cut_the_report(repo, github):
    body = github.comments[0]["body"]
    github.comments[0]["body"] = body.replace(HIDDEN.match(body)[2], HIDDEN.match(body)[2][:-40])


def repost_as_the_author(repo, github):
    github.posted.append(github.posted[-1] | {"id": 99, "creator": user("author")})


def fail_later(repo, github):
    github.posted.append(github.posted[-1] | {"id": 99, "description": "No verdict [#7]"})


SPOILERS = {
    "a forged report": forge_a_pass,
    "a damaged report": cut_the_report,
    "no comment": lambda repo, github: github.comments.clear(),
    "another's status": repost_as_the_author,
    "a later status": fail_later,
    "a new base": lambda repo, github: repo.advance(HARMLESS),
    "a new head": lambda repo, github: repo.commit(HARMLESS),
    "an AI label": lambda repo, github: github.labels.append("ai"),
}


@pytest.mark.parametrize("spoiler", SPOILERS)
def test_anything_that_does_not_match_runs_in_full(repo, github, spoiler):
    repo.change(base_with("agents: {match: {labels: [ai]}}\n"), BLOCKED)
    judge(repo, github)
    github.review("reader")
    assert outcome(judge(repo, github)) == (BLOCK, True)
    SPOILERS[spoiler](repo, github)
    github.review("reviewer")
    assert outcome(judge(repo, github)) == (BLOCK, False)


def test_another_policy_runs_in_full(repo, github, tmp_path):
    repo.change(BASE, DOUBTFUL)
    strict = tmp_path / "strict.yml"
    strict.write_text(BASE[".gate.yml"] + "  risky/eval: block\n")
    judge(repo, github)
    github.review("reviewer")
    assert outcome(judge(repo, github, "--policy", strict)) == (BLOCK, False)


def test_an_older_comment_does_not_bring_back_an_older_verdict(repo, github, tmp_path):
    repo.change(BASE, DOUBTFUL)
    judge(repo, github)
    older = github.comments[0]["body"]
    judge(repo, github, "--policy", write_policy(tmp_path, "  risky/eval: block\n"))
    github.comments[0]["body"] = older
    github.review("reviewer")
    assert not outcome(judge(repo, github))[1]


def write_policy(folder, more):
    (folder / "policy.yml").write_text(BASE[".gate.yml"] + more)
    return folder / "policy.yml"


REVIEW_EVENT = "pull_request_review"
EVENTS = [
    ("pull_request", {"action": "edited", "changes": {"title": {"from": "x"}}}, {}, True),
    ("pull_request", {"action": "labeled"}, FIRST, True),
    (REVIEW_EVENT, {"action": "submitted", "review": {"state": "commented"}}, {}, True),
    (REVIEW_EVENT, {"review": {"type": "pull_request_review_comment"}}, {}, True),
    (REVIEW_EVENT, {"action": "submitted", "review": {"state": "approved"}}, FIRST, True),
    (REVIEW_EVENT, {"review": {"state": "approved"}}, {"GITHUB_RUN_ATTEMPT": "2"}, False),
    ("pull_request", {"action": "edited"}, {"GITHUB_RUN_ATTEMPT": "2"}, False),
    ("pull_request", {"action": "edited", "changes": {"base": {}}}, FIRST, False),
    ("pull_request", {"action": "reopened"}, FIRST, False),
]


def test_events_that_change_nothing_run_nothing_unless_they_are_run_again(repo, github):
    repo.change(BASE, DOUBTFUL)
    judge(repo, github)
    for event, news, env, reused in EVENTS:
        result = judge(repo, github, event=event, news=news, env=env)
        assert outcome(result) == (REVIEW, reused), news


@pytest.mark.parametrize("token", ["job-token", "personal-token"])
def test_a_forks_job_reuses_what_the_second_workflow_posted(repo, github, tmp_path, token):
    head = repo.change(BASE, DOUBTFUL)
    github.source = "stranger/shop"

    def run_both(number):
        out = tmp_path / f"out{number}"
        first = judge(repo, github, "--out", out, token="fork-token")
        run = {"id": number, "event": "pull_request", "head_sha": head, "pull_requests": []}
        run["head_repository"] = {"full_name": github.source}
        job = github.job("workflow_run", {"workflow_run": run}, token=token)
        assert repo.gate("post", out, env=job, cwd=repo.home).code == first.code
        return outcome(first), github.statuses()["gate"]

    assert run_both(1) == ((REVIEW, False), "pending")
    github.review("reviewer")
    assert run_both(2) == ((PASS, True), "success")
    github.reviews[0]["state"] = "DISMISSED"
    assert run_both(3) == ((REVIEW, True), "pending")
    assert "/actions/runs/1)" in github.comments[0]["body"]


def test_each_variant_applies_the_decision_to_its_own_verdict(repo, github):
    repo.change(BASE, DOUBTFUL)
    names = [f"v{n}" for n in range(12)]

    def judge_all(**event):
        jobs = [("--variant", name, "--variants", len(names)) for name in names]
        return {outcome(judge(repo, github, *job, **event)) for job in jobs}

    assert judge_all() == {(REVIEW, False)}
    github.review("reviewer")
    assert judge_all() == {(PASS, True)} and github.statuses()["gate"] == "success"
    github.reviews[0]["state"] = "DISMISSED"
    assert judge_all(event=REVIEW_EVENT, news={"action": "dismissed"}) == {(REVIEW, True)}
    assert github.statuses()["gate"] == "pending"
    other_matrix = judge(
        repo, github, "--variant", "v0", "--variants", 2, news={"action": "edited"}
    )
    assert outcome(other_matrix) == (REVIEW, False)


def test_on_gitlab_a_retry_after_an_approval_runs_nothing(repo, gitlab):
    def retry():
        return outcome(repo.gate("run", "--post", "--format", "json", env=gitlab.pipeline()))

    repo.change(BASE, DOUBTFUL)
    assert [retry(), retry()] == [(REVIEW, False)] * 2
    repo.advance(HARMLESS)
    assert retry() == (REVIEW, False)
    gitlab.approve("reviewer")
    assert retry() == (PASS, True) and gitlab.posted[-1]["state"] == "success"
    gitlab.revoke("reviewer")
    assert retry() == (REVIEW, True) and gitlab.posted[-1]["state"] == "pending"


def test_a_report_too_large_to_keep_runs_again_unless_it_is_a_plain_pass(repo, github):
    noise = random.Random(1)
    files = {f"notes/{noise.randbytes(20).hex()}.txt": "x\n" for _ in range(1500)}
    repo.change(base_with("change: {files: 9999}\n"), files)
    assert outcome(judge(repo, github)) == (PASS, False)
    body = github.comments[0]["body"]
    assert HIDDEN.match(body)[2] is None
    github.review("reader")
    assert outcome(judge(repo, github)) == (PASS, True)
    assert github.comments[0]["body"] == body

    repo.commit(DOUBTFUL)
    judge(repo, github)
    github.review("reviewer")
    assert outcome(judge(repo, github)) == (PASS, False)


def test_the_kept_report_has_no_secret_and_no_command(repo, github):
    token = "ghp_" + "".join(random.Random(2).choices("abcdefghijklmnopqrstuvwxyzABCDEF0123", k=36))
    repo.change(CART, {"settings.py": f'TOKEN = "{token}"\n'})
    assert judge(repo, github).findings("secret/")
    body = github.comments[0]["body"]
    assert token not in json.dumps(kept_report(body)) + visible(body)
    assert "commands" not in kept_report(body)


def test_a_verdict_under_a_label_that_is_gone_is_not_reused(repo, github):
    policy = "agents: {match: {labels: [ai]}, rules: {risky/eval: block}}\n"
    repo.change(base_with(policy), DOUBTFUL)
    github.labels.append("ai")
    assert judge(repo, github).code == BLOCK
    github.labels.clear()
    github.review("reviewer")
    assert outcome(judge(repo, github)) == (REVIEW, False)
