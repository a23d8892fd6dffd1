"""`gate replay-history`: what a policy would have held among the merged changes."""

import json
import signal
import subprocess

import pytest
from support.machine import GATE
from support.repo import NO_VERDICT, PASS
from support.samples import STATIC, credential
from support.waiting import GIVE_UP_SECONDS

EVAL = "def run(text):\n    return eval(text)\n"
DRAFT = "lint: []\ntest: []\nrules: {risky/eval: block, 'secret/*': note}\n"


def replay(repo, *arguments, **options):
    return repo.gate("replay-history", "--only", "lint,secrets", *arguments, **options)


def verdicts(result):
    return [(change["subject"], change["verdict"]) for change in result.report["changes"]]


@pytest.fixture
def project(repo):
    repo.commit(STATIC, "First")
    repo.commit({"a.txt": ""}, "Harmless")
    repo.commit({"a.env": f"A={credential()}\n"}, "Leaky")
    repo.git("checkout", "-q", "-b", "topic")
    repo.commit({"a.py": EVAL}, "Part one")
    repo.commit({"b.py": EVAL}, "Part two")
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "Merged", "topic")
    repo.write({"../draft.yml": DRAFT})
    return repo


def test_it_lists_what_was_held_and_counts_changes_by_rule(project):
    result = replay(project)
    assert result.code == PASS, result
    assert "block  Leaky" in result.out and "review Merged" in result.out
    assert "Left out by --only: sca, focused, broad" in result.out
    assert "Harmless" not in result.out and "Part" not in result.out
    assert " 33.3%  block" in result.out and "is a first commit" in result.out
    assert ["1", "33.3%", "0", "1", "risky/eval"] in map(str.split, result.out.splitlines())
    assert [line.split()[1] for line in result.err.splitlines()[1:]] == ["1/3", "2/3", "3/3"]
    assert credential() not in result.out + result.err


def test_a_draft_is_compared_with_the_policy_of_today(project):
    arguments = ("--policy", "../draft.yml", "--compare", "--jobs", "2")
    report = replay(project, *arguments, "--format", "json").report
    assert [(c["verdict"], c["current"]["verdict"]) for c in report["changes"]] == [
        ("block", "review"),
        ("pass", "block"),
        ("pass", "pass"),
    ]
    risky, secret = report["rules"]
    assert risky == {"rule": "risky/eval", "held": 1, "blocked": 1, "alone": 1, "current": 1}
    assert (secret["held"], secret["current"]) == (0, 1)
    assert "pass   (block today) Leaky" in replay(project, *arguments).out


def test_branch_count_and_repositories_choose_the_changes(project):
    chosen = ("--branch", "topic", "--count", "1", "--format", "json")
    result = replay(project, *chosen, "--repo", project.path, "repo", cwd=project.path.parent)
    assert verdicts(result) == [("Part two", "review")] * 2


def test_the_evidence_that_it_keeps_is_read_by_stats(project):
    assert replay(project, "--out", "../kept").code == PASS
    assert (project.path / "../kept" / project.git("rev-parse", "HEAD") / "report.json").exists()
    assert project.gate("stats", "../kept", "--format", "json").report["runs"] == 3


def test_a_change_with_no_verdict_is_named_and_the_rest_are_judged(repo):
    repo.commit(STATIC)
    repo.commit({".gate.yml": "lnit: []\n"}, "Typo")
    repo.commit(STATIC, "Mended")
    result = replay(repo, "--format", "json")
    assert result.code == NO_VERDICT
    assert verdicts(result) == [("Mended", "none"), ("Typo", "review")]
    assert "lnit" in result.report["changes"][0]["problem"]
    assert "no verdict Mended\n    .gate.yml:1" in replay(repo).out


def test_a_shallow_clone_is_judged_as_far_as_it_goes(project):
    project.commit({"c.txt": ""}, "Later")
    project.commit({"c.py": EVAL}, "Last")
    project.git("clone", "-q", "--depth", "5", f"file://{project.path}", "../shallow")
    project.git("-C", "../shallow", "remote", "remove", "origin")
    result = replay(project, "--repo", "../shallow", "--format", "json")
    assert [verdict for _, verdict in verdicts(result)] == ["review", "pass", "review", "block"]
    assert "git fetch --unshallow" in result.report["remarks"][0]


def test_subjects_and_paths_stay_text(repo):
    repo.commit(STATIC)
    repo.commit({"\x1b[2J\n::error::a.py": EVAL}, f"\x1b[31m##[error] {credential()} " + "x" * 9000)
    result = replay(repo)
    shown = result.out + result.err
    assert "risky/eval" in shown and len(shown) < 2000
    assert not any(bad in shown for bad in ("\x1b", "##[", "\n::", credential()))


@pytest.mark.parametrize("system", ["GITHUB_ACTIONS", "GITLAB_CI"])
def test_the_job_around_it_is_neither_read_nor_written(project, tmp_path, system):
    written = {name: str(tmp_path / name) for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
    event = {"GITHUB_EVENT_NAME": "pull_request", "GITHUB_EVENT_PATH": "absent.json"}
    env = {system: "true", "CI_MERGE_REQUEST_IID": "1"} | event | written
    assert replay(project, env=env).out == replay(project).out
    assert list(tmp_path.glob("GITHUB_*")) == []


def test_an_action_moved_to_another_commit_can_be_taken_for_a_tag(repo):
    workflow = "on: push\njobs:\n  a:\n    runs-on: x\n    steps:\n      - uses: a/b@{} # v{}\n"
    repo.commit(STATIC | {".github/workflows/a.yml": workflow.format("1" * 40, 1)})
    repo.commit({".github/workflows/a.yml": workflow.format("2" * 40, 2)}, "Bump")
    assert verdicts(replay(repo, "--format", "json")) == [("Bump", "review")]
    assert verdicts(replay(repo, "--format", "json", "--assume-tags")) == [("Bump", "pass")]


def test_an_interruption_stops_the_run_in_hand_and_gives_the_totals_so_far(repo):
    linter = "{name: slow, run: 'test ! -e wait || sleep 9999', format: exit}"
    repo.commit({".gate.yml": f"lint: [{linter}]\ntest: []\n"})
    repo.commit({"wait": ""}, "Endless")
    repo.commit({"wait": None, "a.txt": ""}, "Quick")
    command = [GATE, "replay-history", "--only", "lint", "--format", "json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=repo.path, env=repo.env, **pipes) as process:
        next(line for line in process.stderr if "1/2" in line)
        process.send_signal(signal.SIGINT)
        report = json.loads(process.communicate(timeout=GIVE_UP_SECONDS)[0])
    assert process.returncode == -signal.SIGINT
    assert (report["judged"], report["listed"]) == (1, 2)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["--policy", "a.txt.yml"], "a.txt.yml"),
        (["--policy", "a.py"], "a.py:"),
        (["--branch", "mian"], "--branch"),
        (["--branch", "main~3"], "first commit"),
        (["--count", "0"], "--count"),
        (["--compare"], "--policy"),
        (["--post"], "--post"),
        (["--", "--policy", "x"], "without the `--`"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_judged(project, arguments, says):
    result = replay(project, *arguments)
    assert result.code == NO_VERDICT and says in result.err and "judging" not in result.err
