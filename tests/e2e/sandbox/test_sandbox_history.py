"""A command's repository has its commit, that commit's history and the tags, and nothing else."""

import pytest
from support.sandbox_host import LANDLOCK, NAMESPACES, at

EVERY_OBJECT = "git cat-file --batch-all-objects --batch | grep -ao 'mark-[a-z][a-z]*' | sort -u"


def leave_private_work(host):
    """A branch, a stash, a commit that was amended away and a file that was only ever staged."""
    branch = host.git("branch", "--show-current")
    host.git("checkout", "-qb", "private")
    host.commit({"notes": "mark-amended"})
    host.write({"notes": "mark-branch"})
    host.git("commit", "-qa", "--amend", "-m", "mark-message")
    host.git("checkout", "-q", branch)
    host.git("repack", "-adq", "--keep-unreachable")
    for content in ("mark-unstaged", "mark-stash"):
        host.write({"draft": content})
        host.git("add", "draft")
    host.git("stash", "-q")


@at(*NAMESPACES, *LANDLOCK)
def test_each_side_gets_the_objects_that_its_commit_and_the_tags_reach(host):
    host.commit({"code": "mark-old"})
    host.git("tag", "-am", "mark-tag", "v1")
    script = f"{EVERY_OBJECT}; git describe --abbrev=0"
    script += "; git fsck --no-dangling 2>&1 | grep -v ^notice"
    linter = {"name": "show", "run": f"{script}; exit 1", "format": "exit"}
    policy = host.policy(lint=linter, test=[])
    host.change({".gate.yml": policy, "code": "mark-base"}, {"code": "mark-head"})
    leave_private_work(host)
    logs = [log.split() for _, log in host.logs(host.rejudge(umask=0o077))]
    assert logs == [
        ["mark-base", "mark-head", "mark-old", "mark-tag", "v1"],
        ["mark-base", "mark-old", "mark-tag", "v1"],
    ]


@pytest.mark.parametrize("form", ["plain", "split", "linked"])
@at("root", "landlock")
def test_exec_gives_the_current_branch_and_what_is_staged(host, form):
    host.commit({"code": "mark-head"})
    leave_private_work(host)
    host.git("branch", "-m", "current")
    if form == "linked":
        host.git("checkout", "-q", "--detach")
        host.git("worktree", "add", "-q", "../linked", "current")
        host.path = host.root / "linked"
    host.write({"new": "mark-staged"})
    host.git("add", "new")
    if form == "split":
        host.git("update-index", "--split-index")
    lines = host.output(f"{EVERY_OBJECT}; git for-each-ref --format='%(refname)'; git status -s")
    assert lines == ["mark-head", "mark-staged", "refs/heads/current", "A  new"]


def test_history_is_packed_only_for_a_command_that_looks_at_it(host):
    host.commit({"a": ""})
    calls = host.root / "calls"
    host.write({"../spy/bin/git": f'#!/bin/sh\necho >>{calls}\nexec /usr/bin/git "$@"\n'})
    caller = {"PATH": f"{host.root}/spy/bin:{host.env['PATH']}"}
    assert host.output("ls -A", caller) == [".git", "a"] and not calls.exists()
    assert host.output("/usr/bin/git log --format=%s", caller) == ["A change"] and calls.exists()

    host.write({"../spy/bin/git": "#!/bin/sh\necho out of order >&2; exit 1\n"})
    result = host.exec("/usr/bin/git log", caller)
    assert "none of the repository's history" in result.err and "out of order" in result.err


@pytest.mark.parametrize("clone", ["--depth=1", "--filter=blob:none", "--shared"])
def test_git_works_in_the_clones_that_ci_makes(host, clone):
    host.commit({"a": "old"})
    head = host.commit({"a": "new"})
    host.git("tag", "v2")
    host.git("config", "uploadpack.allowFilter", "true")
    source = host.path if clone == "--shared" else f"file://{host.path}"
    host.git("clone", "-q", clone, source, "../clone")
    host.path = host.root / "clone"
    (host.path / ".git/refs/tags/broken").write_text("1" * 40 + "\n")
    script = "git rev-parse HEAD; git describe --tags 2>/dev/null; git show HEAD:a"
    assert host.output(script) == [head, "v2", "new"]


def test_a_command_can_commit_and_clone_and_other_readers_than_git_work(host):
    head = host.commit({"a": ""})
    source = """
        #include <git2.h>
        #include <stdio.h>
        int main(void) {
            git_repository *repository;
            git_object *tree;
            git_libgit2_init();
            git_repository_open(&repository, ".");
            return git_revparse_single(&tree, repository, "HEAD^{tree}") || puts("read") < 0;
        }"""
    host.write({"reader.c": source})
    script = """
        gcc reader.c -lgit2 && ./a.out
        git -c user.name=A -c user.email=a@example.invalid commit -q --allow-empty -m Inside
        git clone -q . /tmp/copy; git -C /tmp/copy rev-parse HEAD~"""
    assert host.output(script) == ["read", head]
