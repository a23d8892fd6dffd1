"""Local runs: uncommitted work, and the manual's pre-push hook."""

import re
import subprocess
from pathlib import Path

import pytest
from support.machine import GATE
from support.repo import BLOCK, NO_VERDICT, PASS, Repo
from support.samples import RISKY, STATIC, credential

LEFT_OUT = "uncommitted work was left out"


def add_submodule(repo, path, source):
    repo.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", source.path, path)
    repo.commit({})


@pytest.mark.parametrize("form", ["--split-index", "--index-version=4"])
def test_an_ignored_file_that_was_added_is_judged_in_any_form_of_index(repo, form):
    repo.commit(STATIC | {".gitignore": "local.py\n"})
    repo.write({"local.py": RISKY})
    repo.git("add", "-f", "local.py")
    repo.git("update-index", *form.split("="))
    before = sorted(path.name for path in (repo.path / ".git").iterdir())
    assert repo.run("--worktree").finding("risky/eval")["path"] == "local.py"
    assert sorted(path.name for path in (repo.path / ".git").iterdir()) == before


@pytest.mark.parametrize("form", ["--sparse-index", "--no-sparse-index"])
def test_what_a_sparse_checkout_hides_is_not_deleted(repo, form):
    repo.commit(STATIC | {"a/x.py": "", "b/deep/x.py": ""})
    repo.git("sparse-checkout", "set", form, "a")
    assert LEFT_OUT not in repo.gate("run").out
    repo.write({"a/x.py": RISKY})
    result = repo.run("--worktree")
    assert (result.report["change"]["files"], result.finding("risky/")["path"]) == (1, "a/x.py")


def test_an_index_that_cannot_be_read_gives_no_verdict(repo):
    repo.commit(STATIC)
    (repo.path / ".git/index").write_text("damaged" * 20)
    result = repo.run("--worktree")
    assert result.code == NO_VERDICT and "cannot read the index" in result.err
    assert "uncommitted work is left out" in repo.run().err


def test_edits_inside_submodules_reach_the_tests(repo, tmp_path):
    inner, library = Repo(tmp_path, "inner"), Repo(tmp_path, "library")
    inner.commit({"state": "fine"})
    add_submodule(library, "inner", inner)
    repo.commit({".gate.yml": "lint: []\ntest: grep fine lib/inner/state\n", "a.py": ""})
    add_submodule(repo, "lib", library)
    repo.git("-c", "protocol.file.allow=always", "submodule", "update", "--init", "--recursive")
    assert repo.run("--worktree").report["change"]["files"] == 0
    assert LEFT_OUT not in repo.gate("run").out

    repo.write({"lib/inner/state": "broken"})
    assert LEFT_OUT in repo.gate("run").out
    repo.write({"a.py": "a = 1\n"})
    assert repo.run("--worktree").code == BLOCK


@pytest.mark.parametrize("work", [{"a.py": "a = 2\n"}, {"a.py": None}, {"new/b.py": ""}])
def test_a_run_says_when_it_leaves_uncommitted_work_out(repo, work):
    repo.change(STATIC | {".gitignore": "*.log\n"}, {"a.py": "a = 1\n"})
    repo.write({"logs/ignored.log": ""})
    assert LEFT_OUT not in repo.gate("run").out
    repo.write(work)
    result = repo.gate("run")
    assert result.code == PASS and LEFT_OUT in result.out and "--worktree" in result.out
    repo.git("add", "-A")
    assert repo.run().report["change"]["uncommitted_left_out"]
    assert LEFT_OUT not in repo.gate("run", "--worktree").out
    assert LEFT_OUT not in repo.gate("run", "--head", "main").out


@pytest.mark.parametrize("remote", ["origin", "other"])
def test_the_pre_push_hook_of_the_manual_judges_what_is_pushed(repo, tmp_path, remote):
    page = (Path(__file__).parents[3] / "docs/commands.md").read_text()
    hook = re.search(r"#!/bin/sh\n# \.git/hooks/pre-push\n.*?(?=```)", page, re.S)[0]
    env = repo.env | {"PATH": f"{GATE.parent}:{repo.env['PATH']}"}

    def pushes(*refs):
        command = ["git", "push", remote, *refs]
        done = subprocess.run(command, cwd=repo.path, env=env, capture_output=True, text=True)
        assert done.returncode == 0 or "secret/" in done.stdout, done
        return done.returncode == 0

    repo.git("init", "-q", "--bare", tmp_path / "remote.git")
    repo.git("remote", "add", remote, tmp_path / "remote.git")
    repo.commit(STATIC)
    repo.write({".git/hooks/pre-push": hook})
    assert pushes("main")
    leak = {"a.env": f"A={credential()}\n"}
    for name, files in {"leaky": leak, "risky": {"a.py": RISKY}}.items():
        repo.git("checkout", "-qb", name, "main")
        repo.commit(files)
        repo.git("tag", "-am", "A tag", f"{name}-tag")
    repo.git("checkout", "-q", "main")
    assert not pushes("leaky", "risky") and not pushes("leaky-tag")
    repo.write(leak)
    assert pushes("risky", "risky-tag") and pushes(":risky")
    repo.commit({})
    repo.write({"a.env": None})
    assert not pushes("main")
