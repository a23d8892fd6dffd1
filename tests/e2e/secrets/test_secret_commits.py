"""Which commits are searched, and what counts as new."""

import random
import subprocess

from support.credentials.plants import password
from support.credentials.tokens import token
from support.repo import BLOCK, PASS, REVIEW

GITHUB, NPM, STRIPE = token("github-pat"), token("npm-token"), token("stripe-live")
MIB = 1 << 20


def secrets(repo, *arguments):
    return repo.run("--only", "secrets", *arguments)


def scan(repo, *arguments):
    return repo.gate("scan", "--only", "secrets", "--format", "json", *arguments)


def places(result):
    return sorted((f["rule"], f.get("path", ""), f.get("commit")) for f in result.findings())


def test_a_finding_gives_the_heads_line_and_the_commit_that_added_it(repo):
    added = repo.change({"app.py": "pass\n"}, {"app.py": f"key = '{GITHUB}'\n"})
    repo.commit({"app.py": f"import os\n\nkey = '{GITHUB}'\nagain = '{GITHUB}'\n"})
    result = secrets(repo)
    finding = result.finding("secret/")
    assert result.code == BLOCK
    assert (finding["path"], finding["line"], finding["commit"]) == ("app.py", 3, added)
    assert result.stage("secrets")["reason"] == "1 in 2 commits"


def test_a_secret_that_a_later_commit_removes_must_still_be_revoked(repo):
    added = repo.change({}, {"app.py": GITHUB})
    repo.commit({"app.py": None})
    for _ in range(40):
        repo.git("commit", "-q", "--allow-empty", "-m", "More")
    finding = secrets(repo).finding("secret/github-pat")
    assert (finding["action"], finding["commit"]) == ("block", added)
    assert "later commit removes it" in finding["remedy"] and "Revoke" in finding["remedy"]


def test_a_secret_that_moves_within_the_change_is_reported_where_it_ends(repo):
    added = repo.change({}, {"old.py": GITHUB})
    repo.commit({"old.py": None, "new.py": f"# moved\n{GITHUB}"})
    finding = secrets(repo).finding("secret/")
    assert (finding["path"], finding["line"], finding["commit"]) == ("new.py", 2, added)


def test_a_password_that_is_later_made_to_look_harmless_must_still_be_revoked(repo):
    edited, moved = (f"mysql://app:{password(random.Random(seed))}@" for seed in (1, 2))
    added = repo.change({}, {"edited": edited + "db.shop.internal", "old": moved + "db.shop.io"})
    repo.commit({"edited": edited + "localhost", "old": None, "new": moved + "localhost"})
    blocking = [f for f in secrets(repo).findings() if f["action"] == "block"]
    assert sorted((f["path"], f["commit"]) for f in blocking) == [("edited", added), ("old", added)]
    assert all("still in the history" in finding["remedy"] for finding in blocking)


def test_second_parents_resolutions_messages_and_links_are_searched(repo):
    repo.change({"shared": "base\n"}, {"shared": "topic\n"})
    repo.git("checkout", "-q", "-b", "side", "main")
    behind = repo.commit({"shared": "side\n", "hidden": GITHUB})
    message = repo.commit({"hidden": None}, f"Deploy\n\nwith {STRIPE}")
    repo.git("checkout", "-q", "topic")
    repo.git("merge", "-q", "--no-commit", "-s", "ours", "side")
    merge = repo.commit({"shared": NPM}, "Merge")
    (repo.path / "link").symlink_to(token("pypi-token"))
    link = repo.commit({"shared": "clean\n"})
    assert places(secrets(repo)) == [
        ("secret/github-pat", "hidden", behind),
        ("secret/npm-token", "shared", merge),
        ("secret/pypi-token", "link", link),
        ("secret/stripe-live", "", message),
    ]


def test_what_the_base_already_has_is_not_new_wherever_it_goes(repo):
    repo.change(
        {"edited": f"{GITHUB}\n", "moved": NPM, "untouched": STRIPE},
        {
            "edited": f"first\n{GITHUB}\n",
            "moved": None,
            "there": f"key={NPM}",
            "copy": f"{STRIPE}\n",
        },
    )
    assert secrets(repo).findings() == []
    repo.commit({"edited": f"{GITHUB}\n{token('github-pat', random.Random(1))}\n"})
    assert secrets(repo).finding("secret/github-pat")["line"] == 2


def test_merging_the_base_brings_nothing_new(repo):
    filler = "line\n" * 9
    repo.change({"app": f"{GITHUB}\n{filler}"}, {"app": f"{GITHUB}\n{filler}topic\n"})
    repo.git("checkout", "-q", "main")
    repo.commit({"app": f"removed\n{filler}", "theirs": NPM})
    repo.git("checkout", "-q", "topic")
    repo.git("merge", "-q", "--no-edit", "main")
    result = secrets(repo)
    assert (result.code, result.findings()) == (PASS, [])
    assert result.stage("secrets")["status"] == "passed"


def test_uncommitted_work_names_no_commit(repo):
    repo.change({}, {"app": "clean"})
    repo.write({".env": f"TOKEN={GITHUB}\n"})
    assert places(secrets(repo, "--worktree")) == [("secret/github-pat", ".env", None)]


def test_scan_covers_one_commit_and_history_covers_each_blob_once(repo):
    first = repo.commit({"gone": GITHUB, "a": "same", "b": "same"})
    second = repo.commit({"gone": None, "kept": NPM, "marked": f"{STRIPE} # gate:allow revoked"})
    repo.commit({"c": "same"})
    assert places(scan(repo)) == [("secret/npm-token", "kept", None)]
    history = scan(repo, "--history")
    assert places(history) == [
        ("secret/github-pat", "gone", first),
        ("secret/npm-token", "kept", second),
    ]
    assert history.stage("secrets")["details"]["blobs"] == 4


def test_a_blob_that_cannot_be_read_is_never_a_pass(repo):
    repo.change({}, {"lost": GITHUB})
    blob = repo.git("rev-parse", "HEAD:lost")
    repo.commit({"lost": None, "odd.txt": b"\xff\xfea\0\x00\xd8b\0"})
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    result = secrets(repo)
    assert result.code == REVIEW
    assert sorted(f["path"] for f in result.findings("gate/incomplete")) == ["lost", "odd.txt"]


def test_a_large_blob_is_searched_to_its_end_and_one_over_the_limit_is_named(repo):
    repo.change({}, {"large.sql": b"0,1,2,3," * MIB + GITHUB.encode()})
    blob = subprocess.run(
        ["git", "-c", "core.compression=1", "hash-object", "-w", "--stdin"],
        input=bytes(128 * MIB + 1),
        cwd=repo.path,
        env=repo.env,
        capture_output=True,
        check=True,
    )
    repo.git("update-index", "--add", "--cacheinfo", f"100644,{blob.stdout.decode().strip()},huge")
    repo.git("commit", "-q", "-m", "Huge")
    result = secrets(repo)
    assert result.finding("secret/github-pat")["path"] == "large.sql"
    skipped = result.finding("gate/incomplete")
    assert skipped["path"] == "huge" and "128.0" in skipped["message"]
