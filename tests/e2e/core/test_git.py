import hashlib
import os
import subprocess

import pytest
from support.repo import BLOCK, NO_VERDICT, PASS, REVIEW
from support.samples import RISKY, STATIC, credential


def state_of(folder):
    return {
        path: (hashlib.sha256(path.read_bytes()).digest(), path.stat().st_mtime_ns)
        for path in folder.rglob("*")
        if path.is_file()
    }


def test_the_users_repository_is_never_written_to(repo):
    repo.change(STATIC, {"a.py": RISKY})
    repo.write({"untracked.py": RISKY, "a.py": "edited = 1\n"})
    before = state_of(repo.path)
    assert repo.run().code == REVIEW
    assert repo.run("--worktree").code == REVIEW
    assert state_of(repo.path) == before


def test_the_change_starts_at_the_merge_base(repo):
    start = repo.commit(STATIC | {"old.py": RISKY})
    repo.git("checkout", "-q", "-b", "topic")
    head = repo.commit({"fine.py": "fine = 1\n"})
    repo.git("checkout", "-q", "main")
    base = repo.commit({"old.py": None})
    result = repo.run("--head", "topic")
    change = result.report["change"]
    assert (change["base"], change["head"], change["merge_base"]) == (base, head, start)
    assert (result.code, change["files"], change["commits"]) == (PASS, 1, 1)


def test_a_renamed_and_edited_file_is_not_new(repo):
    body = RISKY + "".join(f"value_{n} = {n}\n" for n in range(30))
    repo.change(STATIC | {"a/old.py": body}, {"a/old.py": None, "b/new.py": body + "more = 1\n"})
    result = repo.run()
    assert (result.code, result.report["change"]["files"]) == (PASS, 1)


def test_attributes_cannot_hide_added_lines(repo):
    repo.change(STATIC, {".gitattributes": "* -diff binary\n", "a.py": RISKY})
    assert repo.run().finding("risky/eval")["line"] == 2


def test_the_worktree_has_uncommitted_and_untracked_work_but_nothing_ignored(repo):
    repo.commit(STATIC | {".gitignore": "ignored.py\n", "edited.py": "", "gone.py": "x = 1\n"})
    (repo.path / ".git/info").mkdir(exist_ok=True)
    (repo.path / ".git/info/exclude").write_text("private.py\n")
    names = ["edited.py", "new/untracked.py", "ignored.py", "private.py"]
    repo.write(dict.fromkeys(names, RISKY) | {"gone.py": None})
    assert repo.run().code == PASS
    result = repo.run("--worktree", cwd=repo.path / "new")
    assert [f["path"] for f in result.findings("risky/")] == ["edited.py", "new/untracked.py"]
    assert result.report["change"]["files"] == 3


def test_a_linked_worktree_a_bare_clone_and_packed_refs_are_read(repo, tmp_path):
    repo.change(STATIC, {"a.py": RISKY})
    repo.git("pack-refs", "--all")
    repo.git("worktree", "add", "-q", "--detach", tmp_path / "linked", "topic")
    repo.git("clone", "-q", "--bare", ".", tmp_path / "bare.git")
    for place in ("linked", "bare.git"):
        assert repo.run("--repo", tmp_path / place).blocking_or_review() == ["risky/eval"]


def test_the_default_base_is_the_default_branch(repo):
    repo.change(STATIC, {"a.py": RISKY})
    assert repo.gate("run", "--format", "json").report["change"]["base_name"] == "main"


def test_a_base_that_cannot_be_found_gives_no_verdict_and_a_remedy(repo):
    repo.change(STATIC, {"a.py": RISKY})
    result = repo.gate("run", "--base", "develop")
    assert (result.code, result.out) == (NO_VERDICT, "")
    assert "develop" in result.err and "fetch" in result.err

    repo.git("checkout", "-q", "--orphan", "unrelated")
    repo.commit({})
    assert repo.run().code == NO_VERDICT


def test_a_folder_that_is_no_repository_gives_no_verdict(repo):
    result = repo.gate("run", "--repo", repo.home)
    assert result.code == NO_VERDICT and "not in a Git repository" in result.err


@pytest.mark.parametrize("damage", ["remove", "garble"])
@pytest.mark.parametrize("victim", ["topic:sub/a.py", "topic:sub", "topic"])
def test_a_damaged_object_is_never_a_pass(repo, victim, damage):
    repo.change(STATIC, {"sub/a.py": "fine = 1\n"})
    name = repo.git("rev-parse", victim)
    path = repo.path / ".git/objects" / name[:2] / name[2:]
    content = path.read_bytes()
    path.unlink()
    if damage == "garble":
        path.write_bytes(content[:8] + bytes(byte ^ 0x55 for byte in content[8:]))
    # libgit2 1.5 leaks a reference whose commit it cannot read.
    if victim == "topic":
        repo.env["ASAN_OPTIONS"] += ":detect_leaks=0"
    result = repo.run()
    assert result.code == NO_VERDICT or set(result.blocking_or_review()) == {"gate/incomplete"}, (
        result
    )


def test_a_tree_that_repeats_a_name_is_refused(repo):
    repo.commit(STATIC)
    blob = bytes.fromhex(repo.git("rev-parse", "main:.gate.yml"))
    tree = subprocess.check_output(
        ["git", "hash-object", "-t", "tree", "-w", "--literally", "--stdin"],
        input=(b"100644 a.py\0" + blob) * 2,
        cwd=repo.path,
    )
    head = repo.git("commit-tree", "-p", "main", "-m", "Twice", tree.decode().strip())
    result = repo.run("--head", head)
    assert result.code == NO_VERDICT and "malformed" in result.err


def test_a_name_that_is_not_utf8_is_still_checked(repo):
    repo.change(STATIC, {os.fsdecode(b"caf\xe9.env"): f"A={credential()}\n"})
    result = repo.run()
    assert (result.code, result.finding("secret/")["path"]) == (BLOCK, "caf\ufffd.env")


@pytest.mark.parametrize("undone", ["left.py", "right.py"])
def test_a_merge_cannot_undo_a_fix_unseen_where_there_are_two_merge_bases(repo, undone):
    start = repo.commit(STATIC | {"left.py": RISKY, "right.py": RISKY})
    left = repo.commit({"left.py": ""})
    repo.git("checkout", "-q", "-b", "topic", start)
    right = repo.commit({"right.py": ""})
    repo.git("merge", "-q", "--no-commit", left)
    repo.commit({undone: RISKY})
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-edit", right)
    result = repo.run("--head", "topic")
    assert (result.finding("risky/eval")["path"], result.report["change"]["files"]) == (undone, 1)


def test_a_repository_that_the_change_commits_is_not_taken_for_the_real_one(repo):
    repo.change(STATIC | {"api/a.py": ""}, {"api/a.py": RISKY})
    base = repo.git("rev-parse", "main")
    alternates = {"api/objects/info/alternates": f"{repo.path}/.git/objects\n"}
    repo.commit(alternates | {"api/HEAD": base + "\n", "api/refs/heads/main": base + "\n"})
    assert repo.run(cwd=repo.path / "api").blocking_or_review() == ["risky/eval"]


@pytest.mark.parametrize(
    "impostor, options",
    [("tags/main", ["--base", "main"]), ("tags/origin/main", []), ("heads/origin/main", [])],
)
def test_a_ref_named_like_the_base_does_not_become_the_base(repo, impostor, options):
    repo.change(STATIC, {"a.py": RISKY})
    repo.git("update-ref", "refs/remotes/origin/main", "main")
    repo.git("update-ref", "refs/remotes/origin/origin/main", "topic")
    repo.git("update-ref", f"refs/{impostor}", "topic")
    result = repo.gate("run", *options)
    assert result.code == NO_VERDICT and f"could be `refs/{impostor}`" in result.err, result
    assert repo.gate("run", "--base", "refs/heads/main").code == REVIEW


def test_refs_that_libgit2_cannot_read_are_listed_by_a_git_from_outside_the_checkout(repo):
    repo.change(STATIC, {"a.py": RISKY, "bin/git": "#!/bin/sh\nexit 1\n"})
    (repo.path / ".git/reftable").mkdir()
    assert repo.run(env={"PATH": f"{repo.path}/bin:{repo.env['PATH']}"}).blocking_or_review() == [
        "risky/eval"
    ]
