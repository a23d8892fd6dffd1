"""The whole flow on a real Gitea."""

import json
import re
import time

import pytest
from support.changes import BASE, BLOCKED, DOUBTFUL, HARMLESS, base_with
from support.project import Project
from support.repo import BLOCK, NO_VERDICT, PASS, REVIEW
from support.waiting import wait_for

pytestmark = pytest.mark.outside_tools

CART = "def total(prices):\n    return sum(prices)\n"
CART_TEST = "from cart import total\n\n\ndef test_total():\n    assert total([1, 2]) == 3\n"


def test_a_broken_test_holds_the_merge_until_a_push_fixes_it(gitea, repo):
    policy = "lint: ruff check\ntest: python3 -m pytest\n"
    base = {".gate.yml": policy, "cart.py": CART, "test_cart.py": CART_TEST}
    project = Project(gitea, repo, base)
    project.protect()
    project.propose({"cart.py": CART.replace("sum", "max")})

    blocked = project.judge()
    assert (blocked.code, blocked.blocking_or_review()) == (BLOCK, ["test/broken"]), blocked
    names = [stage["name"] for stage in blocked.report["stages"]]
    assert names == ["lint", "secrets", "sca", "focused", "broad"]
    assert blocked.stage("focused")["isolation"] == "namespaces"
    [comment] = project.comments()
    assert "Blocked: 1 test broken" in comment["body"] and "test_total" in comment["body"]
    assert project.statuses() == {"gate": "failure"}
    assert not project.merges()

    local = repo.gate("run", "--base", "main")
    assert local.code == BLOCK and "test_total" in local.out, local

    project.propose({"cart.py": CART.replace("sum(prices)", "sum(prices, 0)")})
    passed = project.judge()
    assert passed.code == PASS, passed
    [edited] = project.comments()
    assert edited["id"] == comment["id"]
    assert "Passed" in edited["body"]
    assert re.search("Fixed since the last push: .*test_total", edited["body"])
    assert project.statuses() == {"gate": "success"}
    assert project.merges()


def in_three_days():
    return time.strftime("%F", time.gmtime(time.time() + 3 * 86400))


def test_review_holds_the_merge_until_a_writer_approves_this_very_commit(gitea, repo):
    owners = {"CODEOWNERS": ".*\\\\.py @reviewer\ndocs/.* @writers\n"}
    project = Project(gitea, repo, base_with("review:\n  deadline: 3d\n") | owners)
    project.protect()
    project.propose(DOUBTFUL)
    project.review(project.reader)

    earliest = in_three_days()
    waiting = project.judge()
    assert waiting.code == REVIEW and "reader's approval does not count" in waiting.err, waiting
    assert waiting.report["review"]["owners"] == ["@reviewer"]
    assert earliest <= waiting.report["review"]["deadline"] <= in_three_days()
    assert "@reviewer" in project.comments()[0]["body"]
    assert project.statuses() == {"gate": "pending"}
    assert not project.merges()

    project.review(project.reviewer)
    approved = project.judge()
    assert approved.code == PASS, approved
    assert approved.finding("risky/eval")["allowed"]["by"] == "reviewer"
    assert project.statuses() == {"gate": "success"}

    project.propose(HARMLESS)
    voided = project.judge()
    assert voided.code == REVIEW and "earlier commit" in voided.err, voided
    assert not project.merges()

    project.review(project.reviewer)
    assert project.judge().code == PASS
    assert project.merges()


def test_an_owner_overrides_a_block_and_a_stored_result_is_posted_later(gitea, repo, tmp_path):
    project = Project(gitea, repo, base_with('review:\n  owners: ["@owner"]\n'))
    project.propose(BLOCKED)
    evidence = tmp_path / "evidence"
    stored = project.gate("run", "--pr", project.number, "--format", "json", "--out", evidence)
    assert stored.code == BLOCK and project.statuses() == {}, stored
    line = f"gate: override {stored.finding('risky/shell')['fingerprint']} the name is ours"

    project.review(project.reviewer, line)
    refused = project.gate("post", evidence)
    assert refused.code == BLOCK and "review.owners" in refused.err, refused

    review = project.review(project.owner, f"Looked at it.\r\n\r\n{line}\r\n")
    lifted = project.gate("post", evidence, "--out", tmp_path / "after")
    assert lifted.code == PASS, lifted
    [finding] = json.loads((tmp_path / "after/report.json").read_text())["findings"]
    assert finding["allowed"]["by"] == "owner"
    assert finding["allowed"]["reason"] == "the name is ours"
    assert finding["allowed"]["at"] == review["submitted_at"]
    assert "the name is ours" in project.comments()[0]["body"]
    assert project.statuses() == {"gate": "success"}

    project.dismiss(review)
    assert project.gate("post", tmp_path / "after").code == BLOCK

    project.propose(HARMLESS)
    stale = project.gate("post", evidence)
    assert stale.code == NO_VERDICT and "nothing was posted" in stale.err, stale
    assert project.statuses() == {}


def test_whoever_pushed_to_the_change_cannot_approve_it(gitea, repo):
    project = Project(gitea, repo, BASE)
    project.propose(HARMLESS)
    project.login_url = project.url.replace("://", f"://reviewer:{project.reviewer.token}@")
    project.propose(DOUBTFUL)
    timeline = f"{project.api}/issues/{project.number}/timeline"

    def actors():
        return [event["user"]["login"] for event in project.owner.call("GET", timeline)]

    wait_for(lambda: "reviewer" in actors(), "the push to be noted")
    project.judge()
    project.review(project.reviewer)
    result = project.judge()
    assert result.code == REVIEW and "they pushed to the change" in result.err, result
    project.review(project.owner)
    assert project.judge().code == PASS


def test_a_team_owns_the_review(gitea, repo):
    project = Project(gitea, repo, base_with('review:\n  owners: ["@acme/Security"]\n'))
    project.propose(DOUBTFUL)
    project.judge()
    project.review(project.reviewer)
    project.owner.call("POST", "/orgs", {"username": "acme"})
    team = {"name": "security", "permission": "read", "units": ["repo.code"]}
    members = f"/teams/{project.owner.call('POST', '/orgs/acme/teams', team)['id']}/members"
    assert project.judge(user=project.owner).code == REVIEW

    project.owner.call("PUT", f"{members}/reviewer")
    assert project.judge(user=project.owner).code == PASS
    blind = project.judge()
    assert blind.code == REVIEW and "a token that can read teams" in blind.err, blind


def test_a_sole_maintainer_accepts_in_an_unedited_comment(gitea, repo):
    project = Project(gitea, repo, base_with("review:\n  self: true\n"))
    head = project.propose(DOUBTFUL, by=project.owner)
    # gate's own comment is now the author's, and spells out the line.
    assert project.judge(user=project.owner).code == REVIEW
    assert f"gate: accept {head}" in project.comments()[0]["body"]

    project.comment(project.owner, f"gate: accept {head[:7]}")
    project.comment(project.reviewer, f"gate: accept {head}")
    innocent = project.comment(project.owner, "Thanks!")

    def edit():
        path = f"{project.api}/issues/comments/{innocent['id']}"
        body = f"gate: accept {head} {time.time()}"
        edited = project.reviewer.call("PATCH", path, {"body": body})
        return edited["updated_at"] != edited["created_at"]

    wait_for(edit, "the clock to move on")
    refused = project.judge(user=project.owner)
    assert refused.code == REVIEW, refused
    assert "in full" in refused.err and "was edited" in refused.err

    project.comment(project.owner, f"gate: accept {head}")
    accepted = project.judge()
    assert accepted.code == PASS, accepted
    assert accepted.finding("risky/eval")["allowed"]["by"] == "owner"


def test_there_is_one_comment_whatever_the_token_and_a_copy_is_left_alone(gitea, repo):
    project = Project(gitea, repo, BASE)
    project.propose(DOUBTFUL)
    project.judge()
    [first] = project.comments()
    copy = project.comment(project.reader, first["body"])
    project.owner.call("DELETE", f"{project.api}/issues/comments/{first['id']}")

    project.judge()
    project.propose(BLOCKED)
    project.judge(user=project.reviewer)
    theirs, ours = project.comments()
    assert (theirs["id"], theirs["body"]) == (copy["id"], copy["body"])
    assert ours["user"]["login"] == "bot" and "Blocked" in ours["body"]


def test_an_approval_beyond_the_first_page_counts(gitea, repo):
    project = Project(gitea, repo, BASE)
    project.propose(DOUBTFUL)
    project.judge()
    for _ in range(51):
        project.review(project.reader, "Hm.", event="COMMENT")
    project.review(project.reviewer)
    result = project.judge()
    assert result.code == PASS and "1 finding accepted" in result.report["headline"], result


def test_hostile_names_stay_text_in_giteas_renderer(gitea, repo):
    names = [
        "@owner #1.py",
        "<img src=x>.py",
        "<!--.py",
        "a`b``c|d.py",
        "![x](y) [z](w).py",
        "x\n/merge\n# big.py",
        "](:smile:)$a$.py",
        "www.example.com <details>.py",
    ]
    project = Project(gitea, repo, BASE)
    project.propose(dict.fromkeys(names, "eval(a)  # @owner <img src=x> ``` <!--\n"))
    result = project.judge()
    assert len(result.findings("risky/eval")) == len(names), result

    request = {"Text": project.comments()[0]["body"], "Mode": "comment", "Context": project.name}
    page = project.owner.call("POST", "/markdown", request)
    links = re.findall(r'href="([^"]*)"', page)
    files = f"{gitea.url}/{project.name}/src/commit/{project.head}/"
    assert len([link for link in links if link.startswith(files)]) == len(names), page
    commits = f"/{project.name}/commit/"
    assert [link for link in links if not link.startswith(files) and commits not in link] == []
    assert "<img" not in page and "<h1" not in page and "gate:comment" not in page
    assert page.count("<details") == page.count("<summary") == 2
    assert "gate run --base main" in page, "the end of the comment is hidden"


def test_a_wrong_token_or_number_is_named(gitea, repo):
    project = Project(gitea, repo, BASE)
    wrong = "0123" * 10
    refused = project.gate("run", "--base", "main", env={"GATE_TOKEN": wrong})
    assert refused.code == NO_VERDICT and "refused the token" in refused.err, refused
    assert wrong not in refused.err
    absent = project.gate("run", "--pr", 99)
    assert absent.code == NO_VERDICT and "pull request 99" in absent.err, absent


@pytest.mark.parametrize("jobs", [[()], [("--variant", n, "--variants", 2) for n in "ab"]])
def test_recheck_withdraws_a_pass_whose_approval_was_dismissed(gitea, repo, jobs):
    project = Project(gitea, repo, BASE)
    project.protect()

    def judge_all():
        return {project.judge(*job).code for job in jobs}

    project.propose(DOUBTFUL)
    assert judge_all() == {REVIEW}
    approval = project.review(project.reviewer)
    assert judge_all() == {PASS}
    assert project.gate("recheck").out == "No pass had to be withdrawn.\n"

    project.dismiss(approval)
    result = project.gate("recheck")
    assert result.code == 0 and "Pull request 1 is pending again" in result.out, result
    assert set(project.statuses().values()) == {"pending"} and not project.merges()
    assert "Needs review" in project.comments()[0]["body"]
    assert "Passed" not in project.comments()[0]["body"]
    project.review(project.reviewer)
    assert judge_all() == {PASS} and project.statuses()["gate"] == "success"

    project.propose({"calc.py": None})
    assert judge_all() == {PASS}
    project.dismiss(project.review(project.reviewer))
    assert project.gate("recheck").out == "No pass had to be withdrawn.\n"


def test_recheck_says_so_if_another_approval_still_stands(gitea, repo):
    project = Project(gitea, repo, BASE)
    project.propose(DOUBTFUL)
    project.judge()
    project.review(project.owner)
    second = project.review(project.reviewer)
    assert project.judge().code == PASS
    project.dismiss(second)
    assert project.gate("recheck").out == "Pull request 1 still passes: a review was dismissed.\n"
    assert project.statuses() == {"gate": "success"}
