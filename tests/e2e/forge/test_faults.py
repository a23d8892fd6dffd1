"""A forge that fails at any one request never turns a hold into a pass."""

import copy
import itertools
from concurrent.futures import Future

import pytest
from support.changes import BASE, BLOCKED, DOUBTFUL, HARMLESS, POLICY, base_with
from support.github import user
from support.mock_server import HANG_UP
from support.processes import start
from support.repo import NO_VERDICT, PASS, REVIEW

REFUSED, ABSENT, EMPTY = (403, {"message": "No"}), (404, {"message": "Not Found"}), (200, {})


def stricter_tip(repo, github):
    repo.change(base_with("mode: report\n"), DOUBTFUL)
    job = github.job()
    repo.git("checkout", "-q", "main")
    repo.commit({".gate.yml": POLICY + "  risky/eval: block\n"})
    return ["run", "--post"], job


def new_label(repo, github):
    agents = "  risky/eval: off\nagents: {match: {labels: [ai]}, rules: {risky/eval: block}}\n"
    repo.change(base_with(agents), DOUBTFUL)
    job = github.job()
    github.labels = ["ai"]
    return ["run", "--post"], job


def new_target(repo, github):
    repo.change(BASE, BLOCKED)
    repo.git("branch", "below")
    repo.commit(HARMLESS)
    github.target = "below"
    job = github.job()
    github.target = "main"
    return ["run", "--post"], job


def stored_and_approved_by_no_owner(repo, github):
    repo.change(base_with("review: {owners: ['@lead']}\n"), DOUBTFUL)
    repo.run("--post", "--out", repo.home / "out", env=github.job())
    github.review("reviewer")
    return ["post", repo.home / "out", "--repo", f"{github.url}/acme/shop.git"], github.job()


def approved_too_early(repo, github):
    repo.change(BASE, DOUBTFUL)
    github.review("reviewer")
    repo.run("--post", env=github.job())
    return ["run", "--post"], github.job()


def approved_by_who_pushed(repo, github):
    head = repo.change(BASE, DOUBTFUL)
    github.activity = [{"after": head, "actor": user("reviewer")}]
    repo.run("--post", env=github.job())
    github.review("reviewer")
    return ["run", "--post"], github.job()


def stored_block_and_an_approval(repo, github):
    repo.change(BASE, BLOCKED)
    repo.run("--post", env=github.job())
    github.review("reviewer")
    return ["run", "--post"], github.job()


def each_fault(repo, github, arguments, job, faults):
    """Runs gate from the same start with each fault at each request, and yields the results."""
    before, act = (github.posted, github.comments), github.act
    for fault in faults:
        for position in itertools.count(1):
            github.posted, github.comments = copy.deepcopy(before)
            github.requests.clear()
            github.act = lambda r, f=fault, p=position: f if len(github.requests) == p else act(r)
            result = repo.gate(*arguments, env=job)
            github.act = act
            if len(github.requests) < position:
                break
            yield result, (fault, github.requests[position - 1].path)
        assert position > 3


@pytest.mark.parametrize(
    "situation, faults",
    [
        (stricter_tip, [REFUSED, ABSENT]),
        (new_label, [EMPTY]),
        (new_target, [REFUSED]),
        (stored_and_approved_by_no_owner, [ABSENT]),
        (approved_too_early, [REFUSED]),
        (approved_by_who_pushed, [REFUSED]),
        (stored_block_and_an_approval, [REFUSED, EMPTY]),
    ],
)
def test_no_fault_at_any_request_ends_in_a_pass(repo, github, situation, faults):
    arguments, job = situation(repo, github)
    for result, where in each_fault(repo, github, arguments, job, faults):
        assert result.code != PASS, (where, result)
        assert "success" not in [status["state"] for status in github.posted], where


def test_no_fault_lets_one_variant_pass_for_the_whole(repo, github):
    repo.change(BASE, HARMLESS)
    repo.run("--post", "--variant=a", "--variants=2", "--policy=absent.yml", env=github.job())
    arguments = ["run", "--post", "--variant=b", "--variants=2"]
    for _, where in each_fault(repo, github, arguments, github.job(), [REFUSED]):
        assert github.statuses()["gate"] != "success", where


def test_a_passing_fault_costs_no_approval(repo, github):
    repo.change(BASE, DOUBTFUL)
    repo.run("--post", env=github.job())
    github.review("reviewer")
    for _, where in each_fault(repo, github, ["run", "--post"], github.job(), [REFUSED]):
        assert repo.run("--post", env=github.job()).code == PASS, where


def test_no_fault_keeps_a_stored_pass_once_its_approval_is_gone(repo, github):
    repo.change(BASE, DOUBTFUL)
    repo.run("--post", env=github.job())
    github.review("reviewer")
    assert repo.run("--post", env=github.job()).code == PASS
    github.reviews[0]["state"] = "DISMISSED"
    for result, where in each_fault(repo, github, ["run", "--post"], github.job(), [REFUSED]):
        assert result.code != PASS, (where, result)
        assert repo.run("--post", env=github.job()).code == REVIEW, where
        assert github.statuses() == {"gate": "pending"}, where


def test_a_gate_that_is_killed_at_any_request_stores_nothing_wrong(repo, github):
    repo.change(BASE, DOUBTFUL)
    repo.run("--post", env=github.job())
    github.review("reviewer")
    before, act = (github.posted, github.comments), github.act
    for position in itertools.count(1):
        github.posted, github.comments = copy.deepcopy(before)
        github.requests.clear()
        started = Future()

        def act_then_kill(request, position=position, started=started):
            answer = act(request)
            if len(github.requests) != position:
                return answer
            started.result().kill()
            return HANG_UP

        github.act = act_then_kill
        started.set_result(start(repo, "--post", env=github.job()))
        started.result().communicate()
        github.act = act
        if started.result().returncode == PASS:
            break
        assert repo.run("--post", env=github.job()).code == PASS, position
        assert (github.statuses(), len(github.comments)) == ({"gate": "success"}, 1), position
    assert position > 3


def test_eight_gates_that_apply_one_approval_at_once_agree(repo, github):
    repo.change(BASE, DOUBTFUL)
    repo.run("--post", env=github.job())
    github.review("reviewer")
    job = github.job()
    for gate in [start(repo, "--post", env=job) for _ in range(8)]:
        said = gate.communicate()
        assert gate.returncode == PASS, said
    assert (github.statuses(), len(github.comments)) == ({"gate": "success"}, 1)


def test_no_approval_lifts_a_doubt_about_the_target(repo, github):
    repo.change(BASE, HARMLESS)
    github.fail("GET", "/branches/", REFUSED, times=2)
    doubt = repo.gate("run", "--post", "--format", "json", env=github.job()).finding("gate/")
    github.review("reviewer", body=f"gate: override {doubt['fingerprint']} fine")
    assert repo.gate("run", "--post", env=github.job()).code == REVIEW
    assert repo.gate("run", "--post", env=github.job()).code == PASS


def test_a_pass_is_confirmed_once_more_before_it_is_posted(repo, github):
    repo.change(BASE, HARMLESS)
    github.fail("GET", "/pulls/7$", (200, github.pull()))
    github.fail("GET", "/pulls/7$", REFUSED)
    assert repo.gate("run", "--post", env=github.job()).code == NO_VERDICT
    assert github.statuses() == {"gate": "error"}


def test_a_pass_does_not_cover_another_pull_request_with_the_same_head(repo, github):
    head = repo.change(BASE, HARMLESS)
    other = {"context": "gate", "state": "failure", "description": "Blocked [#8]", "sha": head}
    github.posted.append(other)
    for state, expected in (("open", "pending"), ("closed", "success")):
        github.fail("GET", "/pulls/8$", (200, github.pull() | {"state": state}))
        repo.run("--post", env=github.job())
        assert github.statuses() == {"gate": expected}
