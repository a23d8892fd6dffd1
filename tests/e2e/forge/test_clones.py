"""The clones that CI makes, served by a real Gitea. gate must see every commit of the change."""

import json
import os
import subprocess

import pytest
import support.repo
from support.changes import BASE, BLOCKED, HARMLESS
from support.machine import SANITIZED
from support.project import Project
from support.relink import with_newest_libgit2
from support.repo import BLOCK, NO_VERDICT, Repo

# Longer than the first, shallow fetch of a libgit2 that can deepen.
LONG = 120
KEY = "ghp_" + "".join("aZ3kQ9xW7mB2"[i * 5 % 12] + "Lp0Rt"[i % 5] for i in range(18))


@pytest.fixture(scope="module")
def project(gitea, tmp_path_factory):
    """A secret is added and removed within the change. The branch trial is its trial merge."""
    repo = Repo(tmp_path_factory.mktemp("source"))
    made = Project(gitea, repo, BASE | {"lib/deep.py": "x = 1\n"})
    made.leak = repo.commit({"settings.py": f'TOKEN = "{KEY}"\n'})
    repo.commit({"settings.py": None, "lib/deep.py": "x = 2\n"})
    made.propose(BLOCKED)
    repo.git("checkout", "-q", "-b", "long")
    for _ in range(LONG):
        repo.git("commit", "-q", "--allow-empty", "-m", "More")
    repo.git("checkout", "-q", "main")
    made.base = repo.commit(HARMLESS)
    repo.git("checkout", "-q", "-b", "trial")
    repo.git("merge", "-q", "-m", "Trial", "topic")
    made.push("main", "trial", "long")
    return made


@pytest.fixture(scope="module")
def newest_gate(tmp_path_factory):
    return with_newest_libgit2(tmp_path_factory.mktemp("newest"))


@pytest.fixture(autouse=True, params=["system"] if SANITIZED else ["system", "newest"])
def libgit2(request, monkeypatch):
    if request.param == "newest":
        monkeypatch.setattr(support.repo, "GATE", request.getfixturevalue("newest_gate"))


def check_out(project, repo, branch, *options, sparse=False):
    """Does what the checkout action does, with `persist-credentials: false`."""
    repo.git("remote", "add", "origin", project.login_url)
    if sparse:
        repo.git("sparse-checkout", "set", "--sparse-index", "docs")
    repo.git("fetch", "-q", *options, "origin", f"+{branch}:refs/remotes/pull/head")
    repo.git("checkout", "-q", "--detach", "refs/remotes/pull/head")
    repo.git("remote", "set-url", "origin", project.url)


def job(project, repo):
    pull = project.owner.call("GET", f"{project.api}/pulls/{project.number}")
    pull["base"]["sha"] = project.base
    (repo.home / "event").write_text(json.dumps({"pull_request": pull}))
    return {
        "GITHUB_EVENT_NAME": "pull_request",
        "GITHUB_EVENT_PATH": str(repo.home / "event"),
        "GITHUB_API_URL": project.gitea.api_url,
        "GITHUB_SERVER_URL": project.gitea.url,
        "GITHUB_REPOSITORY": project.name,
        "GITHUB_SHA": repo.git("rev-parse", "HEAD"),
        "GITHUB_TOKEN": project.bot.token,
    }


def fingerprint(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def assert_all_was_seen(result, project, commits=3):
    assert result.code == BLOCK and not result.findings("gate/"), result
    assert result.finding("secret/")["commit"] == project.leak
    assert result.finding("risky/shell")["path"] == "run.py"
    assert result.report["change"]["base"] == project.base
    assert result.report["change"]["commits"] == commits


@pytest.mark.parametrize(
    ("branch", "options", "sparse"),
    [
        ("trial", ["--depth=1"], False),
        ("trial", ["--depth=2"], False),
        ("topic", ["--depth=1"], False),
        ("topic", [], False),
        ("main", ["--depth=1"], False),
        ("trial", ["--filter=blob:none"], False),
        ("trial", ["--filter=tree:0"], False),
        ("trial", ["--filter=blob:none", "--depth=1"], True),
    ],
)
def test_what_the_clone_lacks_is_fetched_without_touching_it(
    project, repo, branch, options, sparse
):
    check_out(project, repo, branch, *options, sparse=sparse)
    env = job(project, repo)
    if "--depth=2" in options:
        env["LSAN_OPTIONS"] = "detect_leaks=0"  # libgit2 1.5 leaks when a merge base is not found
    before = fingerprint(repo.path)
    result = repo.gate("run", "--format", "json", env=env)
    assert_all_was_seen(result, project)
    assert result.report["change"]["head"] == project.head
    assert fingerprint(repo.path) == before


def test_a_clone_of_another_owner_is_read(project, repo):
    if os.geteuid() != 0:
        pytest.skip("only root can give a clone away")
    check_out(project, repo, "trial", "--depth=1")
    env = job(project, repo)
    subprocess.run(["chown", "-R", "nobody", repo.path], check=True)
    assert_all_was_seen(repo.gate("run", "--format", "json", env=env), project)


def test_a_base_that_is_only_named_is_fetched_however_long_the_change(project, repo):
    check_out(project, repo, "long", "--depth=1")
    result = repo.run(env={"GATE_TOKEN": project.bot.token})
    assert_all_was_seen(result, project, commits=3 + LONG)


def test_with_no_base_named_it_is_the_servers_default_branch(project, repo):
    check_out(project, repo, "topic", "--depth=1")
    arguments = ["run", "--repo", repo.path.as_uri(), "--format", "json"]
    assert_all_was_seen(repo.gate(*arguments, env={"GATE_TOKEN": project.bot.token}), project)


def test_a_url_is_cloned_and_compared_with_its_default_branch(project):
    assert_all_was_seen(project.gate("run", "--head", "topic", "--format", "json"), project)


def test_a_clone_that_cannot_be_completed_is_no_verdict(project, repo):
    check_out(project, repo, "trial", "--depth=1")
    env = job(project, repo) | {"GITHUB_TOKEN": ""}
    result = repo.gate("run", env=env)
    assert result.code == NO_VERDICT and "GATE_TOKEN" in result.err, result

    unknown = repo.gate("run", "--base", "mian", env={"GATE_TOKEN": project.bot.token})
    assert unknown.code == NO_VERDICT and "`mian`" in unknown.err, unknown


def test_the_jobs_token_is_not_given_to_another_server(project, repo, github):
    check_out(project, repo, "topic", "--depth=1")
    repo.git("remote", "set-url", "origin", f"{github.url}/{project.name}.git")
    github.fail("GET", "", (401, {}, {"WWW-Authenticate": 'Basic realm="x"'}), times=9)
    assert repo.gate("run", env=job(project, repo)).code == NO_VERDICT
    assert github.requests and not any("Authorization" in r.headers for r in github.requests)


def test_a_partial_clone_that_has_all_it_needs_asks_no_server(project, repo, github):
    check_out(project, repo, "trial", "--filter=blob:none")
    repo.git("remote", "set-url", "origin", f"{github.url}/{project.name}.git")
    repo.write(BLOCKED | {"new.py": "eval(x)\n"})
    result = repo.gate("run", "--base", "HEAD", "--worktree", "--format", "json")
    assert (result.blocking_or_review(), github.requests) == (["risky/eval"], []), result
