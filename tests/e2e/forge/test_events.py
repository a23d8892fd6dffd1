"""Which commits each event of GitHub Actions is about, and where its verdict goes."""

import json
from pathlib import Path

import pytest
from support.changes import BASE, BLOCKED, DOUBTFUL, HARMLESS, POLICY, base_with
from support.repo import BLOCK, NO_VERDICT, PASS, REVIEW


def judge(repo, env, *arguments):
    return repo.gate("run", "--post", "--format", "json", *arguments, env=env)


def test_the_status_goes_on_the_head_and_the_base_is_the_trial_merges(repo, github):
    head = repo.change(BASE, DOUBTFUL)
    stale = {"pull_request": github.pull()}
    repo.git("checkout", "-q", "main")
    base = repo.commit({".gate.yml": POLICY + "  risky/eval: block\n"})
    repo.git("checkout", "-q", "--detach")
    repo.git("merge", "-q", "--no-ff", "-m", "Trial", "topic")

    for arguments in ([], ["--head", "HEAD"]):
        result = judge(repo, github.job(payload=stale), *arguments)
        assert result.code == BLOCK, result
        assert (result.report["change"]["base"], result.report["change"]["head"]) == (base, head)
    assert {(s["sha"], s["context"], s["state"]) for s in github.posted} == {
        (head, "gate", "failure")
    }
    assert github.posted[0]["target_url"] == f"{github.url}/acme/shop/actions/runs/42"
    [comment] = github.comments
    assert f"{github.url}/acme/shop/blob/{head}/calc.py#L2" in comment["body"]


def test_another_base_does_not_speak_for_the_pull_request(repo, github):
    repo.change(BASE, BLOCKED)
    repo.commit(HARMLESS)
    assert "is not `main`" in judge(repo, github.job(), "--base", "topic~1").err
    assert (github.statuses(), github.comments) == ({"gate/push": "success"}, [])
    judge(repo, github.job(), "--base", repo.git("rev-parse", "main"))
    assert github.statuses()["gate"] == "failure"


def test_another_head_does_not_speak_for_the_pull_request(repo, github):
    repo.change(BASE, HARMLESS)
    repo.commit(BLOCKED)
    assert judge(repo, github.job(), "--head", "topic~1").code == PASS
    assert github.statuses("topic~1") == {"gate/push": "success"}
    assert (github.statuses(), github.comments) == ({}, [])


def test_a_push_and_a_schedule_post_under_their_own_name(repo, github):
    head = repo.change(BASE, BLOCKED)
    base = repo.git("rev-parse", "main")
    for before in (base, "0" * 40):
        push = {"ref": "refs/heads/topic", "before": before, "after": head}
        result = judge(repo, github.job("push", push))
        assert (result.code, result.report["change"]["base"]) == (BLOCK, base), result

    repo.git("branch", "-f", "main", "topic")
    nightly = github.job("schedule", {}) | {"GITHUB_REF": "refs/heads/main"}
    assert judge(repo, nightly).code == BLOCK, "the last commit stands in for an empty change"
    assert judge(repo, github.job("workflow_dispatch", {})).code == BLOCK
    assert repo.gate("scan", "--post", "--only", "lint", env=nightly).code == BLOCK
    assert github.statuses() == {"gate/push": "failure", "gate/push/only-lint": "failure"}
    assert github.comments == []


def test_the_queue_honours_the_pull_requests_approval_and_never_waits(repo, github):
    repo.change(BASE, DOUBTFUL)
    judge(repo, github.job())
    base = repo.git("rev-parse", "main")
    repo.git("checkout", "-q", "-b", "queue", "main")
    squashed = repo.commit(DOUBTFUL, "Squashed")
    group = {"head_sha": squashed, "head_ref": f"refs/heads/gh-readonly-queue/main/pr-7-{base}"}
    job = github.job(
        "merge_group", {"merge_group": group | {"base_sha": base, "base_ref": "refs/heads/main"}}
    )
    assert judge(repo, job).code == REVIEW
    assert github.statuses("queue") == {"gate": "failure"}
    github.review("reviewer")
    assert judge(repo, job).code == PASS
    assert github.statuses("queue") == {"gate": "success"}
    assert (github.statuses("topic"), len(github.comments)) == ({"gate": "pending"}, 1)

    group["head_sha"] = repo.commit({"unseen.py": "eval(x)\n"})
    payload = {"merge_group": group | {"base_sha": base, "base_ref": "refs/heads/main"}}
    assert judge(repo, github.job("merge_group", payload)).blocking_or_review() == ["risky/eval"]


@pytest.mark.parametrize("event", ["pull_request_target", "workflow_run", "issue_comment"])
def test_a_forks_code_runs_beside_secrets_only_if_the_policy_asks(repo, github, event):
    policy = "lint: []\ntest:\n  - {run: sh check.sh, format: exit}\n"
    head = repo.change(
        {".gate.yml": policy, "check.sh": "test -e data\n", "data": ""}, {"data": None}
    )
    github.source = "stranger/shop"
    run = {"event": "pull_request", "head_sha": head, "head_repository": {"full_name": "a/b"}}
    payload = {
        "workflow_run": {"workflow_run": run},
        "issue_comment": {"issue": {"number": 7, "pull_request": {}}},
    }.get(event)
    repo.git("checkout", "-q", "main")

    refused = judge(repo, github.job(event, payload))
    assert (refused.code, refused.report["commands"]) == (REVIEW, []), refused
    assert "review.run_forks" in refused.out
    assert github.statuses() == {"gate": "pending"}

    repo.commit({".gate.yml": policy + "review: {run_forks: true}\n"})
    assert judge(repo, github.job(event, payload)).blocking_or_review() == ["test/broken"]


@pytest.mark.parametrize("who", [{"source": "stranger/shop"}, {"author": "dependabot[bot]"}])
def test_a_read_only_token_still_delivers_the_verdict(repo, github, who):
    repo.change(BASE, BLOCKED | {"a,b:%.py": "eval(x)\n", "x\n::error::##[group].py": "eval(x)\n"})
    vars(github).update(who)
    job = github.job(token="fork-token")
    result = judge(repo, job)
    assert result.code == BLOCK and "could not" not in result.err, result
    commands = [line for line in result.err.splitlines() if line.lstrip().startswith("::")]
    assert len(commands) == 3 and "##[" not in result.err, result
    assert commands[0].startswith("::error file=run.py,line=5,title=risky/shell::")
    assert commands[1].startswith("::warning file=a%2Cb%3A%25.py,line=1,")
    assert "Blocked" in Path(job["GITHUB_STEP_SUMMARY"]).read_text()
    assert Path(job["GITHUB_OUTPUT"]).read_text() == "verdict=block\n"
    assert (github.posted, github.comments) == ([], [])


def test_a_partial_run_never_posts_the_full_status(repo, github):
    repo.change(BASE, BLOCKED)
    judge(repo, github.job(), "--only", "secrets,sca")
    judge(repo, github.job(), "--only", "lint")
    judge(repo, github.job(), "--shard", "2/3")
    assert github.statuses().keys() == {
        "gate/only-secrets-sca",
        "gate/only-lint",
        "gate/shard-2-of-3",
    }


def test_report_mode_fails_nothing(repo, github):
    repo.change(base_with("mode: report\n"), BLOCKED)
    result = judge(repo, github.job())
    assert (result.code, result.report["verdict"]) == (PASS, "block"), result
    assert "::error" not in result.err
    assert github.statuses() == {"gate": "success"}


def test_no_verdict_is_an_error_status(repo, github):
    repo.change(base_with("colour: \U0001f600" + "x" * 200 + "\n"), HARMLESS)
    assert judge(repo, github.job()).code == NO_VERDICT
    assert github.statuses() == {"gate": "error"}


def test_a_label_declares_an_agent(repo, github):
    agents = "agents:\n  match: {labels: [ai]}\n  rules: {risky/eval: block}\n"
    repo.change(base_with(agents), DOUBTFUL)
    opened = {"pull_request": github.pull()}
    github.labels = ["ai"]
    assert judge(repo, github.job()).code == BLOCK
    assert judge(repo, github.job(payload=opened)).code == BLOCK, "labels come after the opening"


@pytest.mark.parametrize("event", ["pull_request_review", "pull_request_target", "issue_comment"])
def test_without_a_trial_merge_the_base_is_the_target_branch_as_it_is_now(repo, github, event):
    repo.change(BASE, DOUBTFUL)
    payload = {"pull_request": github.pull(), "issue": {"number": 7, "pull_request": {}}}
    repo.git("checkout", "-q", "main")
    base = repo.commit({".gate.yml": POLICY + "  risky/eval: block\n"})
    result = judge(repo, github.job(event, payload))
    assert (result.code, result.report["change"]["base"]) == (BLOCK, base), result


def stack(repo, github):
    """A harmless change on top of a blocked one. Returns the payload from while it is."""
    repo.change(BASE, BLOCKED)
    repo.git("branch", "below")
    repo.commit(HARMLESS)
    github.target = "below"
    return {"pull_request": github.pull()}


def test_a_job_that_is_run_again_follows_a_change_of_the_target(repo, github):
    old = stack(repo, github)
    repo.git("checkout", "-q", "--detach", "below")
    repo.git("merge", "-q", "--no-ff", "-m", "Trial", "topic")
    assert judge(repo, github.job(payload=old)).code == PASS
    github.target = "main"
    assert judge(repo, github.job(payload=old)).code == BLOCK
    assert github.statuses() == {"gate": "failure"}


def test_a_verdict_against_the_former_target_is_not_posted(repo, github):
    job = github.job(payload=stack(repo, github))

    def retarget(_):
        github.target = "main"
        return 200, []

    github.fail("GET", "/reviews", retarget)
    assert "now meant for `main`" in judge(repo, job).err
    assert (github.posted, github.comments) == ([], [])


@pytest.mark.parametrize(
    "news, withdraws",
    [
        ({"action": "dismissed", "review": {"state": "dismissed"}}, True),
        ({"action": "submitted", "review": {"state": "changes_requested"}}, True),
        ({"action": "edited", "changes": {"base": {"ref": {"from": "below"}}}}, True),
        ({"action": "edited", "changes": {"ref": {"from": "below"}}}, True),  # as Gitea says it
        ({"action": "labeled"}, True),
        ({"action": "submitted", "review": {"state": "commented"}}, False),
        ({"action": "edited", "changes": {"title": {"from": "Draft"}}}, False),
    ],
)
def test_a_pass_that_may_no_longer_hold_is_withdrawn_before_the_run(repo, github, news, withdraws):
    repo.change(BASE, HARMLESS)
    event = "pull_request_review" if "review" in news else "pull_request"
    judge(repo, github.job(event, {"pull_request": github.pull()} | news))
    assert [s["state"] for s in github.posted] == ["pending"] * withdraws + ["success"]


def test_an_event_about_another_repository_is_ignored(repo, github, tmp_path):
    head = repo.change(BASE, HARMLESS)
    pull = github.pull()
    pull["head"]["sha"] = "1" * 40
    job = github.job(payload={"pull_request": pull}, sha="2" * 40)
    result = repo.run(env=job | {"GITHUB_WORKSPACE": str(repo.home)})
    assert (result.code, result.report["change"]["head"]) == (PASS, head), result


def test_on_giteas_runner_only_gitea_is_asked(repo, github):
    repo.change(BASE, HARMLESS)
    job = github.job() | {"GITEA_ACTIONS": "true"}
    del job["GITHUB_API_URL"]
    judge(repo, job)
    assert github.requests and all(r.path.startswith("/api/v1/") for r in github.requests)


def test_a_damaged_payload_is_no_verdict(repo, github):
    repo.change(BASE, HARMLESS)
    job = github.job()
    Path(job["GITHUB_EVENT_PATH"]).write_text(json.dumps(github.pull())[:40])
    result = judge(repo, job)
    assert result.code == NO_VERDICT and "GITHUB_EVENT_PATH" in result.err, result


def test_a_comment_on_a_fork_cannot_turn_broken_tests_into_a_pass(repo, github):
    policy = "lint: []\ntest:\n  - {run: test -e data, format: exit}\n"
    repo.change({".gate.yml": policy, "data": ""}, {"data": None})
    github.source = "stranger/shop"
    github.review("reviewer", "APPROVED")
    assert judge(repo, github.job()).code == BLOCK
    result = judge(repo, github.job("issue_comment", {"issue": {"number": 7, "pull_request": {}}}))
    assert github.statuses() == {"gate": "failure"}
    assert "nothing was posted" in result.err, result


def test_a_result_against_another_base_is_not_posted_as_the_pull_requests(repo, github, tmp_path):
    repo.change(BASE, BLOCKED)
    repo.commit(HARMLESS)
    post = ["post", tmp_path / "out", "--pr", "7"]
    repo.gate("run", "--base", "HEAD~1", "--out", tmp_path / "out")
    result = repo.gate(*post, env=github.job())
    assert (result.code, github.statuses()) == (NO_VERDICT, {}) and "HEAD~1" in result.err
    repo.run("--out", tmp_path / "out")
    assert repo.gate(*post, env=github.job()).code == BLOCK


def test_a_stored_policy_cannot_ask_for_a_forks_code_to_be_replayed(repo, github, tmp_path):
    policy = "lint: []\ntest: {run: 'true', format: exit}\nreview: {run_forks: true}\n"
    repo.change({".gate.yml": policy}, DOUBTFUL)
    repo.run("--out", tmp_path / "out")
    github.source = "stranger/shop"
    job = github.job("pull_request_target")
    report = repo.gate("replay", tmp_path / "out", "--format", "json", env=job).report
    assert (report["commands"], report["replay"]["withheld"]) == ([], ["review.run_forks: true"])
