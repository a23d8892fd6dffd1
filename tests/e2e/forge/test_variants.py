"""The jobs of a matrix make one verdict and one comment."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.changes import BASE, BLOCKED, DOUBTFUL, HARMLESS
from support.project import Project
from support.repo import BLOCK, NO_VERDICT, PASS, REVIEW


@pytest.fixture
def lenient(tmp_path):
    """The options of a job in which the change passes."""
    policy = tmp_path / "lenient.yml"
    policy.write_text("lint: []\ntest: []\nrules: {risky/shell: off}\n")
    return "--policy", policy


def variant(name, count=2):
    return "--variant", name, "--variants", count


@pytest.mark.outside_tools
def test_on_gitea_a_block_stands_whichever_job_finishes_last(gitea, repo, lenient):
    project = Project(gitea, repo, BASE)
    project.protect()
    jobs = {"old": variant("old"), "new": variant("new") + lenient}
    for serial, (first, second) in enumerate(itertools.permutations(jobs)):
        project.propose(BLOCKED | {"serial.txt": str(serial)})
        project.judge(*jobs[first])
        assert project.statuses()["gate"] == "pending"
        project.judge(*jobs[second])
        states = {"gate": "failure", "gate/old": "failure", "gate/new": "success"}
        assert project.statuses() == states
        [comment] = project.comments()
        assert "Blocked in 1 of 2 variants: `old`" in comment["body"]
        assert "run.py" in comment["body"]
    assert not project.merges()

    assert project.judge(*jobs["old"], *lenient).code == PASS
    assert "Blocked" not in project.comments()[0]["body"]
    assert project.merges()


@pytest.mark.outside_tools
def test_on_gitea_jobs_that_finish_at_once_lose_nothing(gitea, repo, lenient, tmp_path):
    project = Project(gitea, repo, BASE)
    names = ["a", "b", "c", "d"]
    for failing in ("c", None):
        project.propose(BLOCKED | {"failing.txt": str(failing)})
        for folder, options in (("block", ()), ("pass", lenient)):
            project.gate("run", "--pr", project.number, "--out", tmp_path / folder, *options)
        folders = [tmp_path / ("block" if name == failing else "pass") for name in names]
        with ThreadPoolExecutor(len(names)) as pool:
            results = pool.map(lambda f, n: project.gate("post", f, *variant(n, 4)), folders, names)
            assert [r.code for r in results] == [BLOCK if n == failing else PASS for n in names]
        assert project.statuses()["gate"] == ("failure" if failing else "success")
        [comment] = project.comments()
        headline = "Blocked in 1 of 4 variants: `c`" if failing else "Passed in 4 of 4 variants"
        assert headline in comment["body"]
        assert all(f"<code>{name}</code>" in comment["body"] for name in names)


def judge(repo, github, *arguments):
    return repo.run("--post", *arguments, env=github.job())


def test_one_approval_accepts_what_each_variant_showed(repo, github):
    repo.change(BASE, DOUBTFUL)
    for name in "ab":
        assert judge(repo, github, *variant(name)).code == REVIEW
    github.review("reviewer")
    for name, whole in (("a", "pending"), ("b", "success")):
        assert judge(repo, github, *variant(name)).code == PASS
        assert github.statuses()["gate"] == whole


def test_a_job_that_runs_twice_counts_once_and_one_without_a_verdict_fails_the_whole(repo, github):
    repo.change(BASE, HARMLESS)
    for _ in range(2):
        judge(repo, github, *variant("a"))
    assert github.statuses() == {"gate": "pending", "gate/a": "success"}
    assert judge(repo, github, *variant("b"), "--policy", "absent.yml").code == NO_VERDICT
    assert github.statuses()["gate"] == "error"
    assert "No verdict in 1 of 2 variants: `b`" in github.comments[0]["body"]


def test_a_run_outside_the_matrix_does_not_pass_over_its_block(repo, github, lenient):
    repo.change(BASE, BLOCKED)
    judge(repo, github, *variant("a"))
    for outside in ((), variant("b", 1)):
        assert "`gate/a` has not passed" in judge(repo, github, *outside, *lenient).err
        assert github.statuses()["gate"] == "pending"


def test_passes_against_the_former_target_do_not_count(repo, github):
    repo.change(BASE, HARMLESS)
    repo.git("branch", "release", "main")
    for name in "ab":
        judge(repo, github, *variant(name))
    github.target = "release"
    repo.gate("run", "--post", *variant("a"), env=github.job())
    assert github.statuses()["gate"] == "pending"


@pytest.mark.parametrize(
    "arguments",
    [("--variant", "a"), ("--variants", 2), variant(""), variant("push"), variant("a", 999)],
)
def test_a_variant_needs_a_name_of_its_own_and_a_count(repo, arguments):
    result = repo.run(*arguments)
    assert result.code == NO_VERDICT and "--variant" in result.err, result
