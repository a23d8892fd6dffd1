"""The comment tells who can decide and how, asks them, and says why a decision did not count."""

import pytest
from support.changes import BASE, BLOCKED, DOUBTFUL, HARMLESS, base_with
from support.comments import override_lines, visible
from support.project import Project
from support.repo import BLOCK, NO_VERDICT, PASS, REVIEW

LATER = "2030-01-01T11:00:00Z"


def judge(repo, github, *arguments):
    return repo.gate("run", "--post", "--format", "json", *arguments, env=github.job())


def said(github):
    [comment] = [c for c in github.comments if c["user"]["type"] == "Bot"]
    return visible(comment["body"])


def test_owners_are_asked_once_and_again_when_a_push_voids_their_approval(repo, github):
    owners = '["@author", "@reviewer", "@acme/security", "@other/team", "@gone"]'
    repo.change(base_with(f"review: {{owners: {owners}}}\n"), BLOCKED)
    github.teams["security"] = {}
    judge(repo, github)
    assert github.requested == [], "a block is for the author to fix"

    repo.commit(DOUBTFUL | {"run.py": None})
    result = judge(repo, github)
    assert github.requested == ["reviewer", "security"]
    assert "requested from `@reviewer` and `@acme/security`." in said(github)
    assert "no review was requested from @gone" in result.err and "@author" not in said(github)
    repo.commit(HARMLESS)
    judge(repo, github)
    assert github.requested == ["reviewer", "security"]

    github.review("reviewer")
    repo.commit({"more.txt": "x\n"})
    judge(repo, github)
    judge(repo, github)
    assert github.requested == ["reviewer", "security", "reviewer"]


@pytest.mark.parametrize(("policy", "draft"), [("review: {request: false}\n", False), ("", True)])
def test_nobody_is_asked_about_a_draft_or_against_the_policy(repo, github, policy, draft):
    repo.change(base_with(policy) | {"CODEOWNERS": "* @reviewer\n"}, DOUBTFUL)
    github.draft = draft
    judge(repo, github)
    assert github.requested == [] and "requested" not in said(github)
    assert "anyone with write access" in said(github) and "Owner: `@reviewer`" in said(github)


@pytest.mark.outside_tools
def test_on_gitea_the_owner_gets_the_request(gitea, repo):
    project = Project(gitea, repo, base_with('review: {owners: ["@reviewer"]}\n'))
    project.propose(DOUBTFUL)
    project.judge()
    pull = project.owner.call("GET", f"{project.api}/pulls/{project.number}")
    assert [person["login"] for person in pull["requested_reviewers"]] == ["reviewer"]
    project.review(project.reviewer)
    assert project.judge().code == PASS


@pytest.mark.parametrize(("limit", "reviewers"), [(9, ["reporter", "reviewer"]), (1, ["reporter"])])
def test_on_gitlab_the_owner_joins_the_reviewers(repo, gitlab, limit, reviewers):
    repo.change(base_with("review: {owners: ['@reviewer']}\n"), DOUBTFUL)
    gitlab.reviewers, gitlab.reviewer_limit = ["reporter"], limit
    repo.gate("run", "--post", env=gitlab.pipeline())
    assert gitlab.reviewers == reviewers
    assert ("was requested" in gitlab.notes[0]["body"]) == ("reviewer" in reviewers)


def test_the_offered_lines_lift_every_block_once_they_have_a_reason(repo, github):
    many = {f"run{n}.py": BLOCKED["run.py"] for n in range(7)}
    repo.change(
        base_with("  risky/eval: block\nreview: {owners: ['@reviewer']}\n"), many | DOUBTFUL
    )
    judge(repo, github)
    assert "`@reviewer` (with write access, and not an author) can approve" in said(github)
    assert len(override_lines(said(github)).splitlines()) == 2

    github.review("reviewer", body=override_lines(said(github), "<reason>"))
    assert judge(repo, github).code == BLOCK
    assert said(github).count("reviewer's override does not count: it gives no reason") == 1
    github.review("reviewer", body=override_lines(said(github)))
    assert judge(repo, github).code == PASS


def approves(who, form="{}", state="APPROVED"):
    return lambda github, line: github.review(who, state, body=form.format(line))


MISTAKES = {
    "they are not known to have write access": approves("reader"),
    "they are the author": lambda github, line: github.comment("author", line),
    "it is in a comment; put it in an approval": lambda github, line: github.comment(
        "reviewer", line
    ),
    "its review only comments": approves("reviewer", state="COMMENTED"),
    "outside any quote or code block": approves("reviewer", "```\n{}\n```"),
    "does not lift a block": approves("reviewer", "Fine."),
    "no finding has the fingerprint abc": approves("reviewer", "gate: override abc ours"),
}


@pytest.mark.parametrize("why", MISTAKES)
def test_the_comment_says_why_an_override_does_not_count(repo, github, why):
    repo.change(BASE, BLOCKED)
    judge(repo, github)
    MISTAKES[why](github, override_lines(said(github)))
    result = judge(repo, github)
    assert result.code == BLOCK and result.report["reused"] and why in said(github), said(github)


def test_on_gitlab_an_override_without_an_approval_is_explained(repo, gitlab):
    repo.change(BASE, BLOCKED)
    repo.gate("run", "--post", env=gitlab.pipeline())
    assert "can approve, and comment with this line" in gitlab.notes[0]["body"]
    gitlab.note("reviewer", override_lines(gitlab.notes[0]["body"]))
    assert repo.gate("run", "--post", env=gitlab.pipeline()).code == BLOCK
    assert "they have to approve as well" in gitlab.notes[0]["body"]


def test_strangers_cannot_fill_the_comment_or_write_markup_into_it(repo, github):
    repo.change(BASE, BLOCKED)
    judge(repo, github)
    for number in range(200):
        github.comment(f"<img src=x>@all{number}", override_lines(said(github)))
    judge(repo, github)
    assert said(github).count("does not count") == 3 and "more such" in said(github)
    assert "⚠️ `<img" in said(github)


def test_a_change_that_only_its_authors_own_says_that_nobody_can_accept(repo, github):
    repo.change(base_with("review: {owners: ['@author']}\n"), DOUBTFUL)
    judge(repo, github)
    assert "Nobody can accept this" in said(github) and "To accept" not in said(github)


def test_held_adds_no_comment_to_a_pass_and_keeps_one_up_to_date(repo, github):
    repo.change(base_with("review: {comment: held}\n"), HARMLESS)
    headline = judge(repo, github).report["headline"]
    github.review("reviewer")
    approved = judge(repo, github)
    assert approved.report["reused"] and approved.report["headline"] == headline, approved
    assert github.comments == [] and github.statuses() == {"gate": "success"}
    assert "reused" not in judge(repo, github).report

    repo.commit(BLOCKED)
    judge(repo, github)
    assert "Blocked" in said(github)
    repo.commit({"run.py": None})
    judge(repo, github)
    assert "Passed" in said(github)


def test_held_in_a_matrix_that_passes_adds_no_comment(repo, github):
    repo.change(base_with("review: {comment: held}\n"), HARMLESS)
    for name in "ab":
        judge(repo, github, "--variant", name, "--variants", 2)
    assert github.comments == [] and github.statuses()["gate"] == "success"


def test_never_adds_no_comment_and_an_approval_after_the_status_still_counts(repo, github):
    repo.change(base_with("review: {comment: never}\n"), DOUBTFUL)
    github.review("reviewer")
    assert [judge(repo, github).code for _ in range(2)] == [REVIEW, REVIEW]
    github.review("reviewer", at=LATER)
    assert [judge(repo, github).code for _ in range(2)] == [PASS, PASS]
    repo.advance(base_with("  risky/eval: block\nreview: {comment: never}\n"))
    assert judge(repo, github).code == BLOCK and github.comments == []


def test_a_restated_pass_is_posted_only_while_its_status_stands(repo, github, tmp_path):
    repo.change(base_with("review: {comment: held}\n"), HARMLESS)
    judge(repo, github)
    github.review("reviewer")
    assert judge(repo, github, "--out", tmp_path / "out").report["stages"] == []
    assert repo.gate("post", tmp_path / "out", env=github.job()).code == PASS
    github.posted.append(github.posted[-1] | {"id": 99, "description": "No verdict [#7]"})
    refused = repo.gate("post", tmp_path / "out", env=github.job())
    assert refused.code == NO_VERDICT and "not the last status" in refused.err, refused


def test_an_owner_whom_the_forge_refuses_is_still_named(repo, github):
    repo.change(BASE | {"CODEOWNERS": "* @reviewer @acme/web\n"}, DOUBTFUL)
    judge(repo, github)
    assert "requested from `@reviewer`. Owners: `@reviewer`, `@acme/web`." in said(github)


def test_an_owner_whose_override_lasts_is_asked_about_new_findings(repo, github):
    repo.change(base_with("review: {owners: ['@reviewer']}\n"), BLOCKED)
    judge(repo, github)
    github.review("reviewer", body=override_lines(said(github)))
    repo.commit(DOUBTFUL)
    assert judge(repo, github).code == REVIEW and github.requested == ["reviewer"]
