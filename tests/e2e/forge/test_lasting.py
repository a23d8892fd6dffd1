"""An approval lasts while the change's diff does, and an override while its file does."""

import pytest
from support.changes import BASE, BLOCKED, DOUBTFUL, HARMLESS, base_with
from support.comments import hidden_state, override_lines, seal_of, with_hidden_state
from support.github import user
from support.osv import Api
from support.project import Project
from support.repo import BLOCK, PASS, REVIEW
from support.samples import BROKEN_CART, CART
from support.waiting import wait_for

LATER = "2030-01-01T11:00:00Z"


def function(name, line="return text"):
    return f"def {name}(text):\n    if not text:\n        log()\n    log()\n    {line}\n\n\n"


def guarded(name):
    return function(name).replace("    log()\n    log()", "    log()\n    eval(text)\n    log()")


LIBRARY = {"lib.py": function("one") + function("two") + function("three")}
EDITED = {"lib.py": function("one") + guarded("two") + function("three")}


def judge(repo, github, *arguments):
    return repo.gate("run", "--post", "--format", "json", *arguments, env=github.job())


def update(repo, how="merge", files=HARMLESS):
    repo.advance(files)
    repo.git(how, "-q", "main", *(["-m", "Update"] if how == "merge" else []))


@pytest.mark.parametrize("seen", [True, False], ids=["seen", "unseen"])
@pytest.mark.parametrize("how", ["merge", "rebase"])
def test_an_approval_survives_the_target_editing_the_same_file(repo, github, how, seen):
    repo.change(BASE | LIBRARY, EDITED | {"added.txt": "x\n", "app.py": None})
    assert judge(repo, github).code == REVIEW
    github.review("reviewer")
    if seen:
        assert judge(repo, github).code == PASS
    for header in ("import os\n", "import os\nimport re\n"):
        update(repo, how, {"lib.py": header + LIBRARY["lib.py"] + "# The end\n"})
        result = judge(repo, github)
        assert result.code == PASS and result.finding("risky/eval")["allowed"]["by"] == "reviewer"
    github.reviews[0]["state"] = "DISMISSED"
    assert judge(repo, github).code == REVIEW


def merge_with(files):
    def push(repo):
        update(repo)
        repo.write(files)
        repo.git("add", "-A")
        repo.git("commit", "-q", "--amend", "--no-edit")

    return push


def merge_and_make_executable(repo):
    (repo.path / "lib.py").chmod(0o755)
    repo.commit({})
    update(repo)


OTHER_PUSHES = {
    "another file": lambda repo: repo.commit({"more.txt": "x\n"}),
    "an empty commit": lambda repo: repo.commit({}),
    "a merge that adds a file": merge_with({"more.txt": "x\n"}),
    "a merge that edits a line": merge_with({"lib.py": EDITED["lib.py"].replace("not ", "", 1)}),
    "a merge that moves the line": merge_with(
        {"lib.py": guarded("one") + function("two") + function("three")}
    ),
    "a merge that changes spacing": merge_with(
        {"lib.py": EDITED["lib.py"].replace("    eval", "        eval")}
    ),
    "a new mode": merge_and_make_executable,
}


@pytest.mark.parametrize("push", OTHER_PUSHES)
def test_any_other_push_voids_an_approval_for_good(repo, github, push):
    approved = repo.change(BASE | LIBRARY, EDITED)
    judge(repo, github)
    github.review("reviewer")
    OTHER_PUSHES[push](repo)
    assert judge(repo, github).code == REVIEW
    assert "reviewer's approval does not count" in github.comments[0]["body"]
    repo.git("reset", "-q", "--hard", approved)
    update(repo, files={"later.txt": "x\n"})
    assert judge(repo, github).code == REVIEW


def test_a_finding_that_the_merge_brings_needs_another_approval(repo, github):
    tls = {"get.py": "import requests\n\nrequests.get(url, verify=False)\n"}
    repo.change(base_with("  risky/tls: off\n"), DOUBTFUL | tls)
    judge(repo, github)
    github.review("reviewer")
    update(repo, files=BASE)
    assert judge(repo, github).blocking_or_review() == ["risky/tls"]
    assert "approve this commit again" in github.comments[0]["body"]


def test_an_approval_that_came_before_the_findings_gains_nothing_by_a_merge(repo, github):
    repo.change(BASE, DOUBTFUL)
    github.review("reviewer")
    judge(repo, github)
    update(repo)
    assert judge(repo, github).code == REVIEW


def test_the_reviewer_may_press_update_branch_but_not_write_the_change(repo, github):
    def note_merge_by(login):
        head = repo.git("rev-parse", "topic")
        github.commits.append({"sha": head, "author": user(login), "committer": user("web-flow")})
        github.activity.append({"after": head, "timestamp": LATER, "actor": user(login)})
        github.reviews[-1]["commit_id"] = head

    repo.change(BASE, DOUBTFUL)
    judge(repo, github)
    github.review("reviewer")
    update(repo)
    note_merge_by("reviewer")
    assert [judge(repo, github).code for _ in range(2)] == [PASS, PASS]

    repo.commit({"more.txt": "x\n"})
    note_merge_by("reviewer")
    judge(repo, github)
    github.review("reviewer", at=LATER)
    update(repo, files={"later.txt": "x\n"})
    result = judge(repo, github)
    assert result.code == REVIEW and "names them as an author" in result.err, result


def test_an_override_lasts_while_its_file_does_and_need_not_be_repeated(repo, github):
    repo.change(BASE, BLOCKED)
    judge(repo, github)
    github.review("reviewer", body=override_lines(github.comments[0]["body"]))
    repo.commit(DOUBTFUL)
    assert judge(repo, github).blocking_or_review() == ["risky/eval"]
    github.review("reviewer")
    assert judge(repo, github).code == PASS

    repo.commit({"run.py": BLOCKED["run.py"] + "run(input())\n"})
    assert judge(repo, github).code == BLOCK
    assert "what it was about has changed" in github.comments[0]["body"]
    repo.commit(BLOCKED)
    assert judge(repo, github).code == BLOCK


def test_a_request_for_changes_withdraws_earlier_overrides(repo, github):
    repo.change(BASE, BLOCKED)
    judge(repo, github)
    github.review("reviewer", body=override_lines(github.comments[0]["body"]))
    github.review("reviewer", "CHANGES_REQUESTED")
    github.review("reviewer")
    assert judge(repo, github).code == BLOCK


def test_an_overridden_broken_test_stops_no_stage_after_a_push(repo, github):
    repo.change(CART, BROKEN_CART)
    judge(repo, github)
    github.review("reviewer", body=override_lines(github.comments[0]["body"]))
    repo.commit(HARMLESS)
    result = judge(repo, github)
    assert result.code == PASS and "not_run" not in result.stage("broad"), result


@pytest.mark.parametrize(("change", "held"), [(DOUBTFUL, REVIEW), (BLOCKED, BLOCK)])
def test_dismiss_stale_voids_every_decision_at_a_push(repo, github, change, held):
    repo.change(base_with("review: {dismiss_stale: true}\n"), change)
    judge(repo, github)
    github.review("reviewer", body=override_lines(github.comments[0]["body"]))
    assert judge(repo, github).code == PASS
    update(repo)
    assert judge(repo, github).code == held


def test_a_sole_maintainers_acceptance_survives_a_rebase(repo, github):
    head = repo.change(base_with("review: {self: true}\n"), DOUBTFUL)
    github.permissions["author"] = "admin"
    judge(repo, github)
    github.comment("author", f"gate: accept {head}")
    update(repo, "rebase")
    assert judge(repo, github).code == PASS
    repo.commit({"more.txt": "x\n"})
    assert judge(repo, github).code == REVIEW


def test_a_stored_result_carries_what_decisions_rest_on(repo, github, tmp_path):
    def post():
        repo.gate("run", "--out", tmp_path / "out", env=github.job(token="fork-token"))
        return repo.gate("post", tmp_path / "out", env=github.job(), cwd=repo.home).code

    repo.change(BASE, DOUBTFUL)
    assert post() == REVIEW
    github.review("reviewer")
    update(repo)
    assert post() == PASS


def test_on_gitlab_both_last(repo, gitlab):
    def run():
        return repo.gate("run", "--post", "--format", "json", env=gitlab.pipeline())

    repo.change(BASE, BLOCKED | DOUBTFUL)
    run()
    gitlab.note("reviewer", override_lines(gitlab.notes[0]["body"]))
    gitlab.approve("reviewer")
    update(repo, "rebase")
    assert run().code == PASS
    repo.commit({"more.txt": "x\n"})
    assert run().blocking_or_review() == ["risky/eval"]


@pytest.mark.outside_tools
@pytest.mark.parametrize("style", ["merge", "rebase"])
def test_on_gitea_the_reviewer_updates_the_branch_and_both_last(gitea, repo, style):
    project = Project(gitea, repo, BASE)
    before = project.propose(BLOCKED | DOUBTFUL)
    project.judge()
    override = project.review(project.reviewer, override_lines(project.comments()[0]["body"]))
    project.review(project.reviewer, "Still fine.")
    repo.advance(HARMLESS)
    project.push("main")
    path = f"{project.api}/pulls/{project.number}/update?style={style}"
    wait_for(lambda: project.reviewer.request("POST", path).status == 200, "the target to move")
    project.head = wait_for(lambda: (new := project.pull_ref()) != before and new, "the update")
    result = project.judge()
    assert result.code == PASS and project.statuses() == {"gate": "success"}, result
    project.dismiss(override)
    assert project.judge().blocking_or_review() == ["risky/shell"]


def test_joined_shards_are_reused_and_their_approval_lasts(repo, github, tmp_path):
    def post():
        parts = [tmp_path / name for name in "12"]
        for part in parts:
            repo.gate("run", "--shard", f"{part.name}/2", "--out", part, env=github.job())
        repo.gate("merge", *parts, "--out", tmp_path / "whole")
        return repo.gate("post", tmp_path / "whole", env=github.job()).code

    repo.change(CART, DOUBTFUL)
    assert post() == REVIEW
    github.review("reviewer")
    assert judge(repo, github).report["reused"] and github.statuses() == {"gate": "success"}
    update(repo)
    assert post() == PASS


def test_an_override_outlasts_a_run_that_could_not_look_for_its_finding(repo, github):
    with Api({("stealer", "1.0"): ["MAL-1"]}) as api:
        base = base_with(f"dependencies: {{api: '{api.url}'}}\n")
        repo.change(base, {"requirements.txt": "stealer==1.0\n"})
        judge(repo, github)
        github.review("reviewer", body=override_lines(github.comments[0]["body"]))
        repo.commit(HARMLESS)
        api.fail("POST", "", (503, {}, {"Retry-After": 0}), times=99)
        assert judge(repo, github).blocking_or_review() == ["gate/incomplete"]
        api.faults.clear()
        assert judge(repo, github).code == PASS


@pytest.mark.parametrize("older_comment", [False, True])
def test_an_override_is_not_for_the_file_of_an_earlier_head(repo, github, older_comment):
    def shell(name):
        return {"run.py": BLOCKED["run.py"].replace("    os.", f"    name = {name}\n    os.")}

    repo.change(
        CART | {".gate.yml": CART[".gate.yml"] + "rules: {risky/shell: block}\n"}, shell("input()")
    )
    judge(repo, github)
    first = github.comments[0]["body"]
    repo.commit(shell("'fixed'") | BROKEN_CART)
    if older_comment:
        judge(repo, github)
        github.comments[0]["body"] = first
    github.review("reviewer", body=override_lines(first), at=LATER)
    assert judge(repo, github).blocking_or_review() == ["test/broken"]
    repo.commit(shell("input()") | {"cart.py": CART["cart.py"]})
    assert judge(repo, github).blocking_or_review() == ["risky/shell"]


def test_an_override_of_a_broken_test_is_not_for_another_failure(repo, github):
    repo.change(CART, BROKEN_CART)
    judge(repo, github)
    github.review("reviewer", body=override_lines(github.comments[0]["body"]))
    repo.commit({"cart.py": "def total(prices):\n    return prices.nothing()\n"})
    assert judge(repo, github).blocking_or_review() == ["test/broken"]


@pytest.mark.parametrize(("creator", "code"), [("author", REVIEW), ("github-actions[bot]", PASS)])
def test_only_gates_status_seals_the_record(repo, github, creator, code):
    repo.change(BASE, DOUBTFUL)
    judge(repo, github)
    github.review("reviewer")
    repo.commit({"new.py": "eval(input())\n"})
    judge(repo, github)
    state = hidden_state(github.comments[0]["body"])
    for earlier in state["shown"][:-1]:
        keys = earlier.pop("voided", []) + earlier.pop("approvals", [])
        state["shown"][-1].setdefault("approvals", []).extend(keys)
    github.comments[0]["body"] = with_hidden_state(github.comments[0]["body"], state)
    forged = {
        "id": 99,
        "creator": user(creator),
        "description": f"x [#7 s{seal_of(state['shown'])}]",
    }
    github.posted.append(github.posted[-1] | forged)
    assert judge(repo, github).code == code


@pytest.mark.parametrize("path", ["/reviews", "/statuses$", "/comments"])
def test_a_fault_of_the_forge_after_a_merge_costs_no_approval(repo, github, path):
    repo.change(BASE, DOUBTFUL)
    judge(repo, github)
    github.review("reviewer")
    update(repo)
    github.fail("GET", path, (502, {}, {"Retry-After": 0}), times=99)
    assert judge(repo, github).code == REVIEW
    github.faults.clear()
    assert judge(repo, github).code == PASS


def test_approving_again_costs_no_approval(repo, github):
    repo.change(BASE, DOUBTFUL)
    judge(repo, github)
    github.review("reviewer")
    update(repo)
    github.review("reviewer", at=LATER)
    update(repo, files={"later.txt": "x\n"})
    assert judge(repo, github).code == PASS


def test_going_back_to_the_approved_commit_says_that_a_push_voided_it(repo, github):
    approved = repo.change(BASE, DOUBTFUL)
    judge(repo, github)
    github.review("reviewer")
    repo.commit(HARMLESS)
    judge(repo, github)
    repo.git("reset", "-q", "--hard", approved)
    assert "a push has voided it" in judge(repo, github).err


def test_the_queue_takes_an_override_that_lasted_on_the_pull_request(repo, github):
    repo.change(BASE | LIBRARY, {"lib.py": LIBRARY["lib.py"] + BLOCKED["run.py"]})
    judge(repo, github)
    github.review("reviewer", body=override_lines(github.comments[0]["body"]))
    update(repo)
    assert judge(repo, github).code == PASS
    base = repo.advance({"lib.py": "# The top\n" + LIBRARY["lib.py"]})
    repo.git("checkout", "-q", "-b", "queue", "main")
    repo.git("merge", "-q", "topic", "-m", "Queued")
    group = {"head_sha": repo.git("rev-parse", "queue"), "base_sha": base}
    group |= {"head_ref": f"refs/heads/gh-readonly-queue/main/pr-7-{base}"}
    queued = repo.gate("run", "--post", env=github.job("merge_group", {"merge_group": group}))
    assert queued.code == PASS, queued


def test_on_gitlab_revoking_the_approval_withdraws_its_override(repo, gitlab):
    repo.change(BASE, BLOCKED)
    repo.gate("run", "--post", env=gitlab.pipeline())
    gitlab.note("reviewer", override_lines(gitlab.notes[0]["body"]))
    gitlab.approve("reviewer")
    gitlab.revoke("reviewer")
    gitlab.approve("reviewer")
    assert repo.gate("run", "--post", env=gitlab.pipeline()).code == BLOCK


@pytest.mark.outside_tools
def test_on_gitea_a_record_of_a_commit_that_is_gone_holds_up_no_approval(gitea, repo):
    project = Project(gitea, repo, BASE)
    project.propose(DOUBTFUL)
    project.judge()
    [comment] = project.comments()
    state = hidden_state(comment["body"])
    state["shown"][-1]["head"] = "1a" * 20
    edited = {"body": with_hidden_state(comment["body"], state)}
    project.owner.call("PATCH", f"{project.api}/issues/comments/{comment['id']}", edited)
    project.judge()
    project.review(project.reviewer)
    assert project.judge().code == PASS
