"""Whoever had a hand in a change cannot approve it."""

import pytest
from support.changes import BASE, BLOCKED, DOUBTFUL
from support.github import user
from support.repo import BLOCK, PASS, REVIEW

HER = user("reviewer")
TRAILER = {"message": "Fix\n\nCo-authored-by: A Name <8+reviewer@users.noreply.example>"}


@pytest.fixture
def judge_after_approval(repo, github):
    def judge(facts, approver="reviewer"):
        repo.change(BASE, DOUBTFUL)
        vars(github).update(facts(repo.git("rev-parse", "topic")) if callable(facts) else facts)
        repo.run("--post", env=github.job())
        github.review(approver)
        return repo.run("--post", env=github.job())

    return judge


@pytest.mark.parametrize(
    "facts",
    [
        {"author": "copilot-swe-agent[bot]", "assignees": ["Reviewer"]},
        {"author": "coding-bot", "description": "Done.\r\n\r\n**Requested by:** @reviewer."},
        {"author": "agent[bot]", "commits": [{"author": user("agent[bot]"), "commit": TRAILER}]},
        {"author": "agent[bot]", "timeline": [{"event": "copilot_work_started", "actor": HER}]},
        {"commits": [{"author": user("author"), "committer": HER}]},
        {"timeline": [{"event": "head_ref_force_pushed", "actor": HER}]},
        lambda head: {"activity": [{"after": head, "actor": HER}]},
    ],
)
def test_whoever_asked_a_bot_or_pushed_is_an_author(judge_after_approval, facts):
    result = judge_after_approval(facts)
    assert result.code == REVIEW and "an author" in result.err, result


@pytest.mark.parametrize(
    "facts",
    [
        {"assignees": ["reviewer"], "description": "Requested by @reviewer"},
        {"author": "dependabot[bot]", "assignees": ["reviewer"]},
        {"commits": [{"author": user("author"), "committer": user("web-flow"), "commit": TRAILER}]},
        {"activity": [{"after": "1" * 40, "actor": HER}]},
    ],
    ids=["assigned", "routine", "suggested", "an older branch of that name"],
)
def test_a_reviewer_is_not(judge_after_approval, facts):
    assert judge_after_approval(facts).code == PASS


def test_an_account_with_a_bots_name_approves_nothing(judge_after_approval):
    result = judge_after_approval({"permissions": {"ci-bot": "write"}}, "ci-bot")
    assert result.code == REVIEW and "it is a bot" in result.err, result


def arrivals(head, at):
    merge = {"sha": head, "committer": user("web-flow"), "commit": {"committer": {"date": at}}}
    return {
        "commits": [merge],
        "activity": [{"after": head, "timestamp": at}],
        "timeline": [{"event": "head_ref_force_pushed", "commit_id": head, "created_at": at}],
    }


@pytest.mark.parametrize("source", ["commits", "activity", "timeline"])
def test_an_approval_that_github_moved_to_a_later_head_lifts_nothing(repo, github, source):
    repo.change(BASE, BLOCKED)
    fingerprint = repo.run("--post", env=github.job()).finding("risky/shell")["fingerprint"]
    head = repo.commit(
        {"run.py": BLOCKED["run.py"] + "run(input())\n"}, "Merge branch 'main' into topic"
    )
    setattr(github, source, arrivals(head, "2030-01-01T11:00:00Z")[source])
    override = f"gate: override {fingerprint} ours"

    github.review("reviewer", body=override, at="2030-01-01T10:59:59Z")
    moved = repo.run("--post", env=github.job())
    assert moved.code == BLOCK and "of an earlier commit" in moved.err, moved

    github.review("reviewer", body=override, at="2030-01-01T11:00:00Z")
    assert repo.run("--post", env=github.job()).code == PASS
