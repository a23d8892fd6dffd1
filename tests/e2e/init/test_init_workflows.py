"""The jobs that `gate init` writes."""

import json
import re
import subprocess

import pytest
import yaml
from support.init import PYTHON, Initialised, workflow
from support.machine import OFFLINE, ROOT, tool

COMMIT = "b" * 40

CI = f"""
    on: [push, pull_request]
    env: {{TZ: Europe/Oslo, FORCE_COLOR: 1}}
    jobs:
      test:
        runs-on: ${{{{ matrix.os }}}}
        strategy:
          matrix:
            os: [ubuntu-latest, windows-latest]
            python: [3.9, "3.10", 3.12, 3.15-dev]
            exclude: [{{python: 3.9}}]
        services:
          db:
            image: postgres:17
            env: {{POSTGRES_PASSWORD: postgres}}
            ports: [5432]
            options: --privileged --health-cmd "pg_isready -q"
        steps:
          - uses: actions/checkout@{COMMIT}
            with: {{submodules: recursive}}
          - uses: ./.github/actions/prepare
            with: {{version: "${{{{ matrix.python }}}}"}}
          - uses: actions/cache@{COMMIT}
            with:
              path: ~/.cache/uv
              key: ${{{{ runner.os }}}}-uv-${{{{ hashFiles('uv.lock') }}}}
          - run: sudo apt-get update && sudo apt-get install -y gettext libpq-dev
          - run: pytest
            env:
              DATABASE_URL: postgres://localhost:${{{{ job.services.db.ports[5432] }}}}/shop
      docs:
        uses: ./.github/workflows/docs.yml
      deploy:
        runs-on: ubuntu-latest
        steps: [{{run: ./ship}}]
    """
PROJECT = PYTHON | {
    ".github/workflows/ci.yml": CI,
    ".github/workflows/docs.yml": """
        on: workflow_call
        jobs: {build: {runs-on: ubuntu-latest, steps: [{run: mkdocs build --strict}]}}
        """,
    ".github/actions/prepare/action.yml": f"""
        inputs: {{version: {{default: "3"}}}}
        runs:
          using: composite
          steps:
            - uses: actions/setup-python@{COMMIT}
              with: {{python-version: "${{{{ inputs.version }}}}", cache: pip}}
        """,
}


def test_the_job_has_the_toolchain_matrix_services_and_caches_of_the_ci(repo):
    made = Initialised(repo, PROJECT)
    matrix = {"python-version": ["3.10", "3.12"]}
    assert made.job["strategy"] == {"fail-fast": False, "matrix": matrix}
    inputs = {"python-version": "${{ matrix.python-version }}", "cache": "pip"}
    assert made.step("actions/setup-python")["with"] == inputs
    assert made.step("actions/checkout")["with"]["submodules"] == "recursive"
    key = "Linux-uv-${{ hashFiles('uv.lock') }}"
    assert made.step("actions/cache/restore")["with"] == {"path": "~/.cache/uv", "key": key}
    assert "apt-get install -y gettext libpq-dev" in made.text
    assert made.job["services"]["db"] == {
        "image": "postgres:17",
        "env": {"POSTGRES_PASSWORD": "postgres"},
        "options": '--health-cmd "pg_isready -q"',
        "ports": ["5432:5432"],
    }
    variables = {"TZ": "Europe/Oslo", "DATABASE_URL": "postgres://localhost:5432/shop"}
    assert made.policy["sandbox"] == {"env": variables, "ports": [5432]}
    said = [
        made.coverage(words)
        for words in ("pytest", "windows", "3.15-dev: it has", "mkdocs", "ships")
    ]
    assert said == ["covered", "not covered", "not covered", "not covered", "no check"]


@pytest.mark.parametrize("files", [PROJECT, {"go.mod": "module a\n"}], ids=["ci", "no-ci"])
def test_what_is_written_passes_actionlint_and_zizmor(repo, files):
    made = Initialised(repo, files)
    assert made.job["permissions"].keys() == {"contents", "pull-requests", "statuses"}
    written = [".github/workflows/gate.yml", ".github/workflows/gate-post.yml"]
    for command in ([tool("actionlint")], [tool("zizmor"), "--offline"]):
        done = subprocess.run(
            [*OFFLINE, *command, *written], cwd=repo.path, env=repo.env, capture_output=True
        )
        assert done.returncode == 0, done.stdout + done.stderr


def test_inputs_that_would_run_the_change_outside_the_sandbox_are_left(repo):
    ruby = {"ruby-version": "3.3", "bundler-cache": True}
    node = {"node-version": 22, "cache": "yarn", "registry-url": "https://a.example"}
    steps = [
        {"uses": "ruby/setup-ruby@v1", "with": ruby},
        {"uses": "actions/setup-node@v6", "with": node},
        {"uses": "./.github/actions/setup-tools"},
        "yarn install && bundle install",
    ]
    made = Initialised(repo, workflow(*steps))
    assert made.step("ruby/")["with"] == {"ruby-version": "3.3"}
    assert made.step("actions/setup-node")["with"] == {"node-version": "22"}
    assert "setup-tools" not in made.text and "yarn" not in made.text


def test_a_job_in_a_container_gives_its_version_and_reaches_its_service_on_loopback(repo):
    job = {"container": "python:3.11-slim", "services": {"cache": {"image": "redis:7"}}}
    env = {"REDIS_URL": "redis://cache:6379/0", "REDIS_HOST": "cache", "KIND": "cache"}
    env |= {"AS_USER": "redis://cache:word@localhost/0"}
    made = Initialised(repo, PYTHON | workflow("pytest", env=env, **job))
    assert made.step("actions/setup-python")["with"] == {"python-version": "3.11"}
    env |= {"REDIS_URL": "redis://127.0.0.1:6379/0", "REDIS_HOST": "127.0.0.1"}
    assert made.policy["sandbox"] == {"env": env, "ports": [6379]}


def test_gitea_gets_the_number_of_variants(repo):
    steps = [{"uses": "actions/setup-python@v5", "with": {"python-version": "${{ matrix.v }}"}}]
    [text] = workflow(*steps, "pytest", strategy={"matrix": {"v": ["3.11", "3.12"]}}).values()
    made = Initialised(repo, PYTHON | {".gitea/workflows/ci.yaml": text}, ".gitea")
    assert made.step("acme/gate")["with"] == {"variants": 2}
    assert not (repo.path / ".github").exists()


GITLAB = {
    ".gitlab-ci.yml": """
        include: [{local: /ci/base.yml}, {template: Security/SAST.gitlab-ci.yml}]
        stages: [verify, deploy]
        variables: {GIT_SUBMODULE_STRATEGY: recursive, POSTGRES_DB: shop}
        unit:
          extends: .python
          stage: verify
          parallel: {matrix: [{PYTHON_VERSION: ["3.11", "3.12"]}]}
          services: [postgres:17]
          variables: {DB_HOST: postgres, API_KEY: $VAULT_KEY}
          script: [!reference [.python, prepare], pytest -m "not slow"]
        nightly:
          rules: [{if: $CI_PIPELINE_SOURCE == "schedule"}]
          script: [pytest -k never]
        """,
    "ci/base.yml": ".python: {image: 'python:$PYTHON_VERSION', prepare: [pip install -e .]}\n",
}


def test_a_gitlab_pipeline_gives_a_job_to_include(repo):
    made = Initialised(repo, PYTHON | GITLAB, ".gitlab")
    assert (made.job["stage"], made.job["image"]) == ("verify", "$IMAGE")
    assert made.job["parallel"]["matrix"] == [{"IMAGE": "python:3.11"}, {"IMAGE": "python:3.12"}]
    assert made.job["variables"]["GIT_SUBMODULE_STRATEGY"] == "recursive"
    service = {"name": "postgres:17", "alias": "postgres", "variables": {"POSTGRES_DB": "shop"}}
    assert made.job["services"] == [service]
    assert made.policy["sandbox"]["env"] == {"POSTGRES_DB": "shop", "DB_HOST": "127.0.0.1"}
    assert made.commands("test") == ['PYTHONPATH=. pytest -m "not slow"']
    assert (made.coverage("elsewhere"), made.coverage("API_KEY")) == (
        "not covered",
        "partly covered",
    )


def evaluate(repo, event, payload, expressions):
    """What act makes of each expression. It has only a loopback network."""
    script = "\n".join(f"echo 'value={text}='" for text in expressions)
    probe = workflow(script, name="probe")
    repo.write(
        {path: text.replace(b"pull_request", event.encode(), 1) for path, text in probe.items()}
    )
    (repo.home / "event").write_text(json.dumps(payload))
    options = "-P ubuntu-latest=-self-hosted --no-cache-server --action-offline-mode"
    options += (
        f" --container-daemon-socket - -W {next(iter(probe))} --env GITHUB_REPOSITORY=acme/shop"
    )
    done = subprocess.run(
        [*OFFLINE, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", tool("act"), event]
        + ["-e", repo.home / "event", *options.split()],
        cwd=repo.path,
        env=repo.env | {"ACT_DISABLE_VERSION_CHECK": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return re.findall(r"\| value=(.*)=", done.stdout)


OPEN = {"pull_request": {"number": 7, "state": "open"}}
MERGED = {"pull_request": {"number": 7, "state": "closed"}}
TITLE, TARGET = {"title": {"from": "a"}}, {"base": {"ref": {"from": "a"}}}


def review(state, action="submitted", body="Hm."):
    return OPEN | {"action": action, "review": {"state": state, "body": body}}


@pytest.mark.parametrize(
    "event, payload, effect",
    [
        ("pull_request", OPEN | {"action": "synchronize"}, "cancels"),
        ("pull_request", OPEN | {"action": "edited", "changes": TARGET}, "cancels"),
        ("pull_request", OPEN | {"action": "edited", "changes": TITLE}, "skipped"),
        ("pull_request", MERGED | {"action": "edited", "changes": TITLE}, "skipped"),
        ("pull_request_review", review("commented"), "skipped"),
        ("pull_request_review", review("commented", body="gate: override 3f ours"), "waits"),
        ("pull_request", OPEN | {"action": "ready_for_review"}, "waits"),
        ("pull_request_review", review("approved") | MERGED, "skipped"),
        ("pull_request_review", review("approved"), "waits"),
        ("pull_request_review", review("approved", "edited"), "waits"),
        ("pull_request_review", review("dismissed", "dismissed"), "waits"),
        ("merge_group", {"action": "checks_requested"}, "alone"),
    ],
)
def test_only_an_event_that_can_change_the_verdict_runs_or_cancels(repo, event, payload, effect):
    made = Initialised(repo, PYTHON)
    concurrency = made.workflow["concurrency"]
    expressions = [f"${{{{ !!({made.job['if']}) }}}}", *concurrency.values()]
    runs, group, cancels = evaluate(repo, event, payload, expressions)
    assert (runs == "true") == (effect != "skipped")
    assert (group == "gate-7") == (effect in ("cancels", "waits"))
    assert group != "gate-7" or (cancels == "true") == (effect == "cancels")


@pytest.mark.parametrize(
    "source, conclusion, posts",
    [
        ("stranger/shop", "success", "true"),
        ("stranger/shop", "failure", "true"),
        ("stranger/shop", "skipped", "false"),
        ("stranger/shop", "cancelled", "false"),
        ("acme/shop", "success", "false"),
    ],
)
def test_the_second_workflow_posts_what_the_first_uploads_for_a_fork(
    repo, source, conclusion, posts
):
    made = Initialised(repo, PROJECT)
    post = yaml.safe_load((repo.path / ".github/workflows/gate-post.yml").read_text())
    assert post[True]["workflow_run"]["workflows"] == [made.workflow["name"]]
    download, deliver = post["jobs"]["post"]["steps"]
    uploaded = made.step("actions/upload-artifact")["with"]["name"]
    assert uploaded.startswith(download["with"]["pattern"].rstrip("*")) and "job-index" in uploaded
    assert deliver["with"]["results"] == download["with"]["path"]
    run = {"conclusion": conclusion, "event": "pull_request", "head_branch": "topic"}
    payload = {"workflow_run": run | {"head_repository": {"full_name": source}}}
    condition = f"${{{{ {post['jobs']['post']['if']} }}}}"
    assert evaluate(repo, "workflow_run", payload, [condition]) == [posts]


def test_our_own_workflow_treats_events_in_the_same_way(repo):
    made = Initialised(repo, PYTHON)
    own = yaml.safe_load((ROOT / ".github/workflows/gate.yml").read_text())
    assert own["concurrency"] == made.workflow["concurrency"]
    assert own["jobs"]["judge"]["if"] == made.job["if"]
