"""Whose approval counts, and what `gate post` believes of a stored result."""

import pytest
from support.changes import BASE, BLOCKED, DOUBTFUL, HARMLESS, base_with
from support.repo import BLOCK, NO_VERDICT, PASS, REVIEW
from support.samples import BROKEN_CART, CART


@pytest.fixture
def stored(repo, github, tmp_path):
    """Runs the first workflow on a fork's change, and returns a function that runs the second."""

    def store(base, head, *arguments):
        commit = repo.change(base, head)
        github.source = "stranger/shop"
        first = repo.run("--out", tmp_path / "out", *arguments, env=github.job(token="fork-token"))

        def post(*arguments, head=commit):
            run = {"id": 41, "event": "pull_request", "head_sha": head, "pull_requests": []}
            run["head_repository"] = {"full_name": github.source}
            job = github.job("workflow_run", {"workflow_run": run})
            return repo.gate("post", tmp_path / "out", *arguments, env=job, cwd=repo.home)

        post.first = first
        return post

    return store


def test_only_the_last_word_of_another_writer_counts(stored, github):
    post = stored(BASE, DOUBTFUL)
    cases = [
        ([], REVIEW),
        ([("author", "APPROVED")], REVIEW),
        ([("reader", "APPROVED"), ("stranger", "APPROVED")], REVIEW),
        ([("github-actions[bot]", "APPROVED")], REVIEW),
        ([("reviewer", "COMMENTED"), ("reviewer", "PENDING")], REVIEW),
        ([("reviewer", "APPROVED"), ("reviewer", "CHANGES_REQUESTED")], REVIEW),
        ([("reviewer", "APPROVED"), ("reviewer", "DISMISSED")], REVIEW),
        ([("reviewer", "APPROVED"), ("reviewer", "COMMENTED")], PASS),
        ([("reviewer", "CHANGES_REQUESTED"), ("reviewer", "APPROVED")], PASS),
    ]
    for reviews, expected in cases:
        github.reviews.clear()
        for review in reviews:
            github.review(*review)
        assert post().code == expected, reviews
        assert github.statuses() == {"gate": "success" if expected == PASS else "pending"}
    assert len(github.comments) == 1
    assert github.posted[-1]["target_url"].endswith("/actions/runs/41")


def test_an_override_lifts_one_finding_and_needs_a_reason(stored, github):
    post = stored(BASE, BLOCKED | {"other.py": BLOCKED["run.py"]})
    one, two = (finding["fingerprint"] for finding in post.first.findings("risky/shell"))
    github.review("reviewer", body=f"gate: override {one} ours\ngate: override {two}")
    github.review("reviewer", "COMMENTED", body=f"gate: override {two} not in an approval")
    result = post("--format", "json")
    assert (result.code, result.blocking_or_review()) == (BLOCK, ["risky/shell"]), result
    assert "gives no reason" in result.err

    github.review("reviewer", body=f"gate: override {one} ours\ngate: override {two} this too")
    assert post().code == PASS


def test_an_override_that_someone_else_wrote_into_an_approval_does_not_count(stored, github):
    post = stored(BASE, BLOCKED)
    line = f"gate: override {post.first.finding('risky/shell')['fingerprint']} ours"
    github.review("reviewer", body=line, editors=["author"])
    result = post()
    assert result.code == BLOCK and "someone else edited" in result.err, result
    github.review("reviewer", body=line, editors=["author", "reviewer"])
    assert post().code == BLOCK

    github.review("reviewer", body=line, editors=["reviewer"])
    github.fail("POST", "/graphql", (200, {"data": {"node": None}, "errors": [{"message": "No"}]}))
    assert post().code == BLOCK
    assert post().code == PASS


def test_who_may_approve_comes_from_the_base_and_not_from_the_result(stored, github, tmp_path):
    lenient = tmp_path / "lenient.yml"
    lenient.write_text("lint: []\ntest: []\nmode: report\nreview: {owners: ['@reviewer']}\n")
    post = stored(
        base_with("review: {owners: ['@acme/security']}\n"), DOUBTFUL, "--policy", lenient
    )
    post()
    github.review("reviewer")
    github.teams["security"] = {"reviewer": "pending"}
    assert post().code == REVIEW
    assert "@acme/security" in github.comments[0]["body"]
    github.teams["security"] = {"reviewer": "active"}
    assert post().code == PASS


def test_a_policy_that_the_token_cannot_see_is_not_the_default_one(stored, github):
    post = stored(base_with("review: {owners: ['@lead']}\n"), DOUBTFUL)
    github.review("reviewer")
    github.fail("GET", "/contents/|/branches/", (404, {"message": "Not Found"}), times=3)
    result = post()
    assert result.code == NO_VERDICT and "cannot read the policy" in result.err, result
    assert github.posted == []


def test_an_approval_that_was_stored_is_not_believed(github, repo, tmp_path):
    repo.change(BASE, DOUBTFUL)
    repo.run("--post", env=github.job())
    github.review("reviewer")
    assert repo.run("--out", tmp_path / "out", env=github.job()).code == PASS
    github.reviews.clear()
    assert repo.gate("post", tmp_path / "out", env=github.job()).code == REVIEW


def test_a_result_about_anything_else_is_not_posted(stored, github, repo):
    post = stored(BASE, HARMLESS)
    assert post("--project", "acme/other").code == NO_VERDICT
    newer = repo.commit(BLOCKED)
    for result in (post(), post(head=newer), post("--pr", 7), post("--pr", 8)):
        assert result.code == NO_VERDICT, result
    assert (github.posted, github.comments) == ([], [])


def test_a_stored_partial_result_stays_partial(stored, github):
    stored(BASE, BLOCKED, "--only", "secrets")()
    assert github.statuses() == {"gate/only-secrets": "success"}


def test_an_author_accepts_only_as_an_admin_under_review_self(stored, github, repo):
    post = stored(BASE, DOUBTFUL)
    post()
    github.comment("author", f"gate: accept {repo.git('rev-parse', 'topic')}")
    github.permissions["author"] = "admin"
    assert post().code == REVIEW
    repo.git("checkout", "-q", "main")
    repo.commit(base_with("review: {self: true}\n"))
    assert post().code == PASS
    github.permissions["author"] = "write"
    assert post().code == REVIEW


def test_codeowners_of_the_base_are_named(stored, github):
    owners = {".github/CODEOWNERS": "* @everyone\n*.py @acme/python\n"}
    post = stored(BASE | owners, DOUBTFUL | {"CODEOWNERS": "* @author\n"})
    assert "@acme/python" in post("--format", "json").report["review"]["owners"]
    assert "@author" not in github.comments[0]["body"]


def test_no_approval_stands_in_for_the_tests_that_an_overridden_block_stopped(
    stored, github, tmp_path
):
    post = stored(CART, BROKEN_CART)
    fingerprint = post.first.finding("test/broken")["fingerprint"]
    github.review("reviewer", body=f"gate: override {fingerprint} known")
    for _ in range(2):
        result = post("--out", tmp_path / "out", "--format", "json")
        assert (result.blocking_or_review(), github.statuses()) == (
            ["gate/incomplete"],
            {"gate": "pending"},
        )
    github.reviews.clear()
    assert post("--format", "json").blocking_or_review() == ["test/broken"]
