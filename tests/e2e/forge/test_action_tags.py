"""A new commit id of an action is a bump only if the forge says that it is the action's tag."""

import pytest
from support.changes import BASE
from support.project import Project
from support.repo import PASS, REVIEW

OLD, NEW = "1a" * 20, "2b" * 20


def workflow(use):
    steps = f"    steps:\n      - uses: {use}\n"
    return {".github/workflows/ci.yml": f"on: push\njobs:\n  test:\n    runs-on: x\n{steps}"}


def test_only_the_tag_that_the_comment_names_confirms_a_commit(repo, github):
    repo.change(BASE | workflow(f"org/tool/sub@{OLD} # v1"), workflow(f"org/tool/sub@{NEW} # v2"))
    others = {f"v0.{n}": OLD for n in range(100)}
    for actions, expected in (
        ({"org/tool": others | {"v2.1.0": NEW}}, PASS),
        ({"org/tool": {"v2": OLD}, "fork/tool": {"v2": NEW}}, REVIEW),
        ({"org/tool": {"v20.0.0": NEW}}, REVIEW),
        ({}, REVIEW),
    ):
        github.actions = actions
        result = repo.run("--only", "lint", env=github.job())
        rule = "change/action-version" if expected == PASS else "change/checks-config"
        assert (result.code, result.finding("change/")["rule"]) == (expected, rule), actions
    assert repo.run("--only", "lint").code == REVIEW, "there is no forge to ask"


@pytest.mark.outside_tools
def test_on_gitea_an_annotated_tag_confirms_and_a_branch_does_not(gitea, repo):
    project = Project(gitea, repo, BASE)
    tagged = repo.commit({"action.yml": ""})
    repo.git("tag", "-a", "-m", "Release", "v2")
    untagged = repo.commit({"action.yml": None})
    repo.commit(workflow(f"{project.name}@{OLD}"))
    project.push("v2", "topic:main", f"{untagged}:refs/heads/v3")
    for commit, expected in ((tagged, PASS), (untagged, REVIEW)):
        project.propose(workflow(f"{project.name}@{commit}"))
        assert project.judge("--only", "lint").code == expected
