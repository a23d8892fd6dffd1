"""Edits to workflows: which need review, and which cannot weaken a check."""

import pytest
from support.repo import PASS, REVIEW

OLD, NEW = "1a" * 20, "2b" * 20
CI = f"""\
on: pull_request
jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        node: [20, 22]
    steps:
      - uses: actions/checkout@v5
      - uses: github/codeql-action/init@{OLD} # v3.1.0
      - name: Test
        run: make test
  shared:
    uses: org/ci/.github/workflows/shared.yml@v1.2.0
"""


def judge(repo, heads, base=CI):
    """Each of `heads` is the new text of a workflow of that name."""
    files = {f".github/workflows/{name}.yml": text for name, text in heads.items()}
    repo.change({".gate.yml": "lint: []\n"} | dict.fromkeys(files, base), files)
    return repo.run("--only", "lint")


def names(result, rule, action):
    found = {f["path"] for f in result.findings(rule) if f["action"] == action}
    return sorted(path.removeprefix(".github/workflows/").removesuffix(".yml") for path in found)


def test_other_versions_of_the_same_actions_are_notes(repo):
    bumps = {
        "crlf": ("\ufeff" + CI.replace("@v5", "@v6.0.1")).replace("\n", "\r\n").encode(),
        "major": CI.replace("@v5", "@v6"),
        "reusable": CI.replace("@v1.2.0", "@2.0.0-rc.1"),
        "unpinned": CI.replace(OLD, "v4"),
    }

    result = judge(repo, bumps)

    assert (result.code, names(result, "change/action-version", "note")) == (PASS, sorted(bumps))


def test_a_new_commit_id_needs_review_and_carries_what_the_forge_has_to_confirm(repo):
    result = judge(repo, {"ci": CI.replace(f"{OLD} # v3.1.0", f"{NEW} # tag=v3.2.0")})

    finding = result.finding("change/")
    assert (result.code, finding["rule"], finding["line"]) == (REVIEW, "change/checks-config", 10)
    assert finding["package"] == {
        "ecosystem": "GitHub Actions",
        "name": "github/codeql-action",
        "version": "v3.2.0",
        "commit": NEW,
    }


def test_what_only_looks_like_a_bump_needs_review(repo):
    bumped = CI.replace("@v5", "@v6")
    edits = {
        "branch": CI.replace("@v5", "@main"),
        "branch-like-a-version": CI.replace("@v5", "@v6-mine"),
        "pull-ref": CI.replace("@v5", "@refs/pull/1/head"),
        "short-id": CI.replace("@v5", "@1234567"),
        "other-owner": CI.replace("actions/checkout@v5", "action/checkout@v6"),
        "other-folder": CI.replace(f"init@{OLD}", "autobuild@v4"),
        "with-a-command": bumped.replace("make test", "make test || true"),
        "with-an-input": CI.replace("@v5\n", "@v6\n        with: {ref: main}\n"),
        "with-a-step-less": bumped.replace("      - name: Test\n        run: make test\n", ""),
        "fewer-versions": CI.replace("20, 22", "22, 24"),
        "command-in-the-matrix": CI.replace("20, 22", "20, 22, '24; id'"),
        "line-in-a-comment": CI.replace("Test\n", "Test # \u2028"),
    }

    result = judge(repo, edits)

    assert names(result, "change/checks-config", "review") == sorted(edits)
    assert result.findings("change/action-version") == []


def test_another_daily_build_of_the_same_version_passes(repo):
    base = CI.replace("20, 22", "2.0.0-canary-1a2b-20250101")
    heads = {"later": base.replace("1a2b", "3c4d"), "other": base.replace("2.0.0", "3.0.0")}

    assert names(judge(repo, heads, base), "change/checks-config", "review") == ["other"]


def test_edits_that_cannot_weaken_a_check_pass(repo):
    edits = {
        "comment": "# Why\n" + CI.replace("make test", "'make test'"),
        "step-name": CI.replace("name: Test", "name: Run the tests"),
        "more-versions": CI.replace("20, 22", "20, 22, 24"),
    }

    result = judge(repo, edits)

    assert (result.code, names(result, "change/", "note")) == (PASS, ["more-versions"]), result


TRAVIS = "language: go\ngo: [tip]\nscript: make test\n"
ARCH = "arch: [amd64, ppc64le]\n"
EXCUSED = TRAVIS + "jobs:\n  allow_failures: [{arch: amd64}]\n"
TRAVIS_EDITS = {
    "architecture": (TRAVIS, TRAVIS + ARCH, PASS),
    "version": (TRAVIS, TRAVIS.replace("tip", "tip, 1.22.x"), PASS),
    "default-replaced": (TRAVIS, TRAVIS + "arch: [ppc64le]\n", REVIEW),
    "architecture-dropped": (TRAVIS + ARCH, TRAVIS + "arch: [amd64, arm64]\n", REVIEW),
    "default-version": (TRAVIS.replace("tip", ""), TRAVIS.replace("tip", "1.2"), REVIEW),
    "command-as-version": (TRAVIS, TRAVIS.replace("tip", "tip, '1; id'"), REVIEW),
    "with-a-command": (TRAVIS, TRAVIS.replace("make test", "exit 0") + ARCH, REVIEW),
    "key-twice": (TRAVIS, TRAVIS + ARCH + "arch: [s390x]\n", REVIEW),
    "excused": (EXCUSED, EXCUSED + ARCH, REVIEW),
}


@pytest.mark.parametrize("name", TRAVIS_EDITS)
def test_the_matrix_of_travis_may_only_grow(repo, name):
    base, head, code = TRAVIS_EDITS[name]
    repo.change({".gate.yml": "lint: []\n", ".travis.yml": base}, {".travis.yml": head})

    result = repo.run("--only", "lint")

    assert (result.code, result.finding("change/checks-config")["path"]) == (code, ".travis.yml")
