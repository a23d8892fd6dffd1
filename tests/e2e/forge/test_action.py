"""The Action's scripts, the Action under act, and the workflows that the manual offers."""

import hashlib
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import textwrap
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
import yaml
from support.changes import BASE, BLOCKED, DOUBTFUL, HARMLESS, base_with
from support.machine import GATE, OFFLINE, ROOT, tool

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def run_script(script, repo, env):
    """Returns the finished process and the step's outputs."""
    outputs = repo.home / "output"
    outputs.write_text("")
    env = repo.env | {"RUNNER_TEMP": str(repo.home)} | env | {"GITHUB_OUTPUT": str(outputs)}
    done = subprocess.run([script], cwd=repo.path, env=env, capture_output=True, text=True)
    return done, dict(line.split("=", 1) for line in outputs.read_text().splitlines())


def judge(repo, job, **inputs):
    env = job | {"GATE_BINARY": str(GATE)}
    for name in ACTION["inputs"]:
        name_in_python = name.replace("-", "_")
        value = inputs.get(name_in_python, ACTION["inputs"][name].get("default", ""))
        env[f"GATE_INPUT_{name_in_python.upper()}"] = str(value)
    done, outputs = run_script(ROOT / "scripts/action/judge", repo, env)
    return done.returncode != 0, outputs


def test_a_review_is_green_only_behind_a_pending_status(repo, github):
    repo.change(BASE, DOUBTFUL)
    failed, outputs = judge(repo, github.job())
    assert (failed, outputs["verdict"], github.statuses()) == (False, "review", {"gate": "pending"})
    assert (Path(outputs["evidence"]) / "report.json").exists()
    assert judge(repo, github.job(), fail_on="review")[0]
    assert judge(repo, github.job(), post="false")[0]
    assert judge(repo, github.job(token="fork-token"))[0]
    assert judge(repo, github.job(), fail_on="never") == (True, {})


def test_the_policy_input_is_a_path_at_the_base(repo, github):
    lenient = base_with("mode: report\n")[".gate.yml"]
    repo.change(BASE | {"ci/a b.yml": lenient}, BLOCKED | {"new.yml": lenient})
    assert judge(repo, github.job())[0]
    assert judge(repo, github.job(), policy="new.yml") == (True, {})
    failed, outputs = judge(repo, github.job(), policy="ci/a b.yml")
    assert (failed, outputs["verdict"]) == (False, "block")


def test_shards_are_joined_and_posted_as_one_verdict(repo, github, tmp_path):
    repo.change(BASE, HARMLESS)
    for part in (1, 2):
        _, outputs = judge(repo, github.job(), shard=f"{part}/2", post="false")
        shutil.copytree(outputs["evidence"], tmp_path / f"shards/{part}")
        failed, _ = judge(repo, github.job(), results=tmp_path / "shards")
        assert (github.statuses().get("gate") == "success") == (part == 2)
        assert part == 1 or not failed

    assert judge(repo, github.job(token="fork-token"), results=tmp_path / "shards")[0]
    github.source = "stranger/shop"
    failed, outputs = judge(repo, github.job(token="fork-token"), results=tmp_path / "shards")
    assert (failed, outputs["verdict"]) == (False, "pass"), "a fork's token is not meant to post"


def in_matrix(github, values, jobs=2, **job):
    matrix = {"GATE_MATRIX": json.dumps(values, indent=2), "GATE_MATRIX_JOBS": str(jobs)}
    return github.job(**job) | matrix


def test_the_jobs_of_a_matrix_name_themselves(repo, github):
    repo.change(BASE, HARMLESS)
    jobs = [
        {"os": "ubuntu-24.04", "tool": {"python": 3.12, "flags": []}},
        {"name": "a `b` \U0001f600"},
        {"name": "a 'b' \U0001f600"},
        {"name": "x" * 80},
        {"name": "push"},
    ]
    for values in jobs:
        assert github.statuses().get("gate", "pending") == "pending"
        assert not judge(repo, in_matrix(github, values, len(jobs)))[0]
    statuses = github.statuses()
    assert list(statuses.values()) == ["success"] * 6 and "gate/ubuntu-24.04,3.12" in statuses


@pytest.mark.parametrize(
    "values, jobs, inputs, names",
    [
        (None, 1, {}, {"gate"}),
        (None, "", {}, {"gate"}),
        ({"py": "3.9"}, 3, {"variants": 1}, {"gate"}),
        ({"py": "3.9"}, "", {"variants": 2}, {"gate", "gate/3.9"}),
        (None, 1, {"variant": "arm", "variants": 2}, {"gate", "gate/arm"}),
        ({"part": 1}, 2, {"shard": "1/2"}, {"gate/shard-1-of-2"}),
        ({"stage": "lint"}, 2, {"only": "lint"}, {"gate/only-lint"}),
        ({"py": "3.9"}, 2, {"only": "lint"}, {"gate/only-lint", "gate/only-lint/3.9"}),
        ({"py": "3.9", "stage": "lint"}, 4, {"only": "lint"}, set()),
        ({"py": "3.9"}, "", {}, set()),
    ],
)
def test_which_jobs_are_variants(repo, github, values, jobs, inputs, names):
    repo.change(BASE, HARMLESS)
    failed, _ = judge(repo, in_matrix(github, values, jobs), **inputs)
    assert (github.statuses().keys(), failed) == (names, not names)


def test_the_stored_variants_of_a_fork_are_posted_one_by_one(repo, github, tmp_path):
    repo.change(BASE | {"lenient.yml": "lint: []\ntest: []\nrules: {risky/shell: off}\n"}, BLOCKED)
    for name, policy in (("a", ""), ("b", "lenient.yml")):
        _, outputs = judge(repo, in_matrix(github, {"n": name}, token="fork-token"), policy=policy)
        shutil.copytree(outputs["evidence"], tmp_path / "results" / name)
    failed, outputs = judge(repo, github.job(), results=tmp_path / "results")
    assert (failed, outputs["verdict"]) == (True, "block")
    assert github.statuses() == {"gate": "failure", "gate/a": "failure", "gate/b": "success"}


@pytest.mark.parametrize("event", ["schedule", "workflow_dispatch"])
def test_a_job_that_names_no_change_scans(repo, github, event):
    repo.commit(BASE | BLOCKED)
    repo.commit(HARMLESS)
    assert judge(repo, github.job(event, {}))[1]["verdict"] == "block"


@pytest.fixture
def release(tmp_path):
    """A copy of the Action whose table names an archive on a loopback server."""
    action, served = tmp_path / "action", tmp_path / "served"
    shutil.copytree(ROOT / "scripts", action / "scripts")
    archive = served / f"acme/gate/releases/download/v1.2.3/gate-1.2.3-linux-{platform.machine()}"
    archive = Path(f"{archive}.tar.gz")
    archive.parent.mkdir(parents=True)
    with tarfile.open(archive, "w:gz") as packed:
        packed.add(os.path.realpath(tool("true")), "gate-1.2.3/bin/gate")
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/acme/gate"
    tag = subprocess.check_output([action / "scripts/release/record", url, archive], text=True)
    assert tag == "v1.2.3\n"
    yield action, archive
    server.shutdown()
    server.server_close()


def test_the_archive_is_used_only_if_its_checksum_is_the_recorded_one(repo, release):
    action, archive = release
    prepare = action / "scripts/action/prepare"
    table = (action / "scripts/action/archives.txt").read_text()
    assert hashlib.sha256(archive.read_bytes()).hexdigest() in table
    done, outputs = run_script(prepare, repo, {})
    assert done.returncode == 0 and outputs["binary"].endswith("/bin/gate"), done

    archive.write_bytes(archive.read_bytes() + b"\0")
    done, outputs = run_script(prepare, repo, {})
    assert (done.returncode, outputs) == (2, {}) and "SHA-256" in done.stdout, done

    done, outputs = run_script(prepare, repo, {"GATE_INPUT_BINARY": str(GATE)})
    assert outputs == {"binary": os.path.realpath(GATE)}, done
    assert run_script(prepare, repo, {"GATE_INPUT_BINARY": "absent"})[0].returncode == 2


def test_a_login_page_on_the_jobs_own_server_is_not_taken_for_the_archive(repo, release):
    action, archive = release
    served = archive.parents[5]
    page = served / "copy/gate" / archive.relative_to(served / "acme/gate")
    page.parent.mkdir(parents=True)
    page.write_text("<html>Sign in</html>")
    url = (action / "scripts/action/archives.txt").read_text().split()[-1]
    env = {"GITHUB_SERVER_URL": url.split("/acme/")[0], "GATE_ACTION_REPOSITORY": "copy/gate"}
    done, outputs = run_script(action / "scripts/action/prepare", repo, env)
    assert done.returncode == 0 and outputs["binary"].endswith("/bin/gate"), done


def test_without_an_archive_the_action_builds_its_own_tree(repo, release):
    action, archive = release
    archive.unlink()
    (action / "scripts/packages/build.txt").write_text("apt cmake\n")
    (action / "CMakeLists.txt").write_text(
        f"project(gate NONE)\nconfigure_file({tool('true')} bin/gate COPYONLY)\n"
    )
    done, outputs = run_script(action / "scripts/action/prepare", repo, {})
    assert done.returncode == 0 and os.access(outputs["binary"], os.X_OK), done


WORKFLOW = """
    on: pull_request
    jobs:
      judge:
        runs-on: ubuntu-latest
        strategy: {matrix: {python: ["3.12"]}}
        steps:
          - uses: actions/checkout@v6
          - uses: ./gate
            id: gate
            with: {binary: "%s", variants: 2} # act does not give the number of jobs
          - if: always()
            run: |
              echo "verdict is ${{ steps.gate.outputs.verdict }}"
              ls "${{ steps.gate.outputs.evidence }}"
"""


def test_the_action_runs_under_act(repo, request):
    # act opens a socket outward at every start, so this test runs itself again with only loopback.
    if "GATE_TEST_OFFLINE" not in os.environ:
        tool("act")
        inner = [sys.executable, "-m", "pytest", f"--basetemp={repo.home}/t", request.node.nodeid]
        done = subprocess.run(
            [*OFFLINE, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", *inner],
            cwd=ROOT,
            env=os.environ | {"GATE_TEST_OFFLINE": "1", "PATH": repo.env["PATH"]},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0 and "1 passed" in done.stdout, done.stdout + done.stderr
        return

    github = request.getfixturevalue("github")
    files = ["action.yml", *(f"scripts/action/{name}" for name in ("prepare", "judge"))]
    action = {f"gate/{name}": (ROOT / name).read_bytes() for name in files}
    repo.change(BASE | action | {".github/workflows/gate.yml": WORKFLOW % GATE}, BLOCKED)
    job = github.job()
    options = "-P ubuntu-latest=-self-hosted --no-cache-server --action-offline-mode"
    options += " --container-daemon-socket - -s GITHUB_TOKEN=job-token"
    for name in ("GITHUB_API_URL", "GITHUB_SERVER_URL", "GITHUB_REPOSITORY"):
        options += f" --env {name}={job[name]}"
    done = subprocess.run(
        [tool("act"), "pull_request", "-e", job["GITHUB_EVENT_PATH"], *options.split()],
        cwd=repo.path,
        env=repo.env | {"ACT_DISABLE_VERSION_CHECK": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and "verdict is block" in done.stdout, done.stdout + done.stderr
    assert "report.sarif" in done.stdout and "::error file=run.py,line=5" in done.stdout
    assert github.statuses() == {"gate": "pending", "gate/3.12": "failure"}
    assert len(github.comments) == 1


def documented_files():
    pages = "".join((ROOT / "docs" / name).read_text() for name in ("ci.md", "review.md"))
    return dict(re.findall(r"```yaml\n# (\S+)\n(.*?)```", pages, re.DOTALL))


def test_the_workflows_and_the_action_pass_actionlint_and_zizmor(repo):
    # As a local action, its inputs and outputs are checked too.
    workflows = {
        ".github/workflows/" + path.replace("/", "-").lstrip("."): text.replace(
            "OWNER/gate@v0.1.0", "./"
        )
        for path, text in documented_files().items()
        if "/workflows/" in path
    }
    assert len(workflows) == 8
    repo.write(workflows | {"action.yml": (ROOT / "action.yml").read_bytes()})
    # Users pin by commit if they wish; a manual cannot keep such ids current.
    pinning = """
        rules:
          unpinned-uses: {config: {policies: {"*": ref-pin}}}
          unpinned-images: {disable: true}
          # Gitea has no environments.
          secrets-outside-env:
            ignore: [gitea-workflows-gate.yml, gitea-workflows-gate-recheck.yml]
    """
    repo.write({".github/zizmor.yml": textwrap.dedent(pinning)})
    for command in ([tool("actionlint")], [tool("zizmor"), "--offline", "."]):
        done = subprocess.run(
            [*OFFLINE, *command], cwd=repo.path, env=repo.env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr


def test_our_own_workflows_pin_every_action_to_a_commit(repo):
    own = [ROOT / "action.yml", *(ROOT / ".github/workflows").iterdir()]
    repo.write({path.relative_to(ROOT): path.read_bytes() for path in own})
    for command in ([tool("actionlint")], [tool("zizmor"), "--offline", "."]):
        done = subprocess.run(
            [*OFFLINE, *command], cwd=repo.path, env=repo.env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr


def test_the_manual_uses_no_retired_action():
    least = {"upload-artifact": 7, "download-artifact": 8, "upload-sarif": 4}
    files = documented_files()
    used = re.findall(rf"({'|'.join(least)})@v(\d+)", "".join(files.values()))
    assert {name for name, _ in used} == least.keys()
    assert all(int(version) >= least[name] for name, version in used)
    # A private repository refuses the upload without it.
    nightly = yaml.safe_load(files[".github/workflows/gate-nightly.yml"])
    assert nightly["permissions"]["actions"] == "read"


def test_the_job_of_a_required_workflow_fails_until_a_review_is_approved(repo, github):
    workflow = yaml.safe_load(documented_files()[".github/workflows/gate-required.yml"])
    assert workflow[True] == ["pull_request", "merge_group"]
    step = workflow["jobs"]["judge"]["steps"][-1]
    inputs = {name.replace("-", "_"): value for name, value in step["with"].items()}
    repo.change(BASE, DOUBTFUL)
    failed, outputs = judge(repo, github.job(), **inputs)
    assert (failed, outputs["verdict"]) == (True, "review")
    github.review("reviewer")
    failed, outputs = judge(repo, github.job(), **inputs)
    assert (failed, outputs["verdict"]) == (False, "pass")


def test_the_gitlab_job_makes_the_report_that_it_declares(repo):
    job = yaml.safe_load(documented_files()[".gitlab-ci.yml"])["judge"]
    repo.change(BASE, HARMLESS)
    [command] = job["script"]
    result = repo.gate(*command.replace("--post", "").split()[1:])
    assert result.code == 0, result
    assert (repo.path / job["artifacts"]["reports"]["codequality"]).read_text() == "[]\n"


def test_the_input_recheck_judges_nothing(repo, github):
    repo.change(BASE, HARMLESS)
    env = github.job() | {"GATE_BINARY": str(GATE), "GATE_INPUT_RECHECK": "True"}
    env |= {"GATE_INPUT_POST": "true", "GATE_INPUT_FAIL_ON": "block"}
    done, _ = run_script(ROOT / "scripts/action/judge", repo, env)
    assert "`gate recheck` is for Gitea" in done.stderr and github.statuses() == {}, done
