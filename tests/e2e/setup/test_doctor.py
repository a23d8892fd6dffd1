import json

import pytest
from support.osv import Api
from support.registries import Npm

TESTS = """import os, socket

def test_one():
    pass

def test_two():
    {}
"""


def lines_about(result, subject):
    """Each with the lines of its remedy."""
    entries = result.out.replace("\n ", "\t").splitlines()
    return [entry for entry in entries if entry.split()[1] == subject]


def doctor(repo, *arguments):
    return repo.gate("doctor", "--advisories", repo.tmp / "absent", *arguments)


def test_a_missing_program_is_never_ok(repo):
    repo.commit({".gate.yml": "setup: ls\ntest: no-such-runner\n"})
    [line] = lines_about(doctor(repo), "tests")
    assert line.startswith("gap") and "gate doctor --run" in line


def test_a_missing_package_manager_is_a_gap(repo):
    repo.commit({"build.gradle": "", ".gate.yml": "test: ls"})
    repo.env["PATH"] = "/usr/bin:/bin"
    [line] = lines_about(doctor(repo), "setup")
    assert line.startswith("gap") and "gradle is not installed" in line


@pytest.mark.outside_tools
def test_setup_linters_and_tests_run_once(repo, serve):
    repo.env["npm_config_registry"] = serve(Npm).url
    manifest = {"scripts": {"test": "node --test"}, "dependencies": {"greet": "1.0.0"}}
    test = "require('greet');\nrequire('node:test').test('a', () => {});\n"
    python = {"py/ruff.toml": "", "py/a.py": "import os\n", "py/b.py": ""}
    repo.commit({"package.json": json.dumps(manifest), "a.test.js": test} | python)
    result = doctor(repo, "--run")
    assert [
        line.split(None, 2) for s in ("setup", "lint", "tests") for line in lines_about(result, s)
    ] == [
        ["ok", "setup", "ran `npm install`"],
        ["ok", "lint", "ruff ran on 2 files"],
        ["ok", "tests", "node: 1 passed, 0 failed, 0 skipped; the bare `npm test` counts 1"],
    ], result
    assert repo.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize(
    ("statement", "advice"),
    [
        ("os.environ['DATABASE_URL']", "sandbox: {env: [DATABASE_URL]}"),
        ("socket.getaddrinfo('api.example.com', 443)", "sandbox: {network: [api.example.com]}"),
        ("raise OSError('connect to 127.0.0.1:5432: refused')", "sandbox: {ports: [5432]}"),
        ("import absent", "setup: {install: on, run: python3 -m pip install absent}"),
    ],
)
def test_a_failure_gets_a_line_that_the_policy_takes(repo, statement, advice):
    repo.commit({"test_a.py": TESTS.format(statement)})
    result = doctor(repo, "--run")
    [line] = lines_about(result, "tests")
    assert line.startswith("gap") and "1 passed, 1 failed" in line and "counts 2" in line, result
    assert line.endswith(advice)
    repo.write({".gate.yml": advice})
    assert repo.gate("policy", ".gate.yml").code == 0


def test_the_line_makes_the_tests_pass(repo):
    repo.env["DATABASE_URL"] = "none"
    repo.commit({"test_a.py": TESTS.format("os.environ['DATABASE_URL']")})
    [line] = lines_about(doctor(repo, "--run"), "tests")
    repo.write({".gate.yml": line.split("\t")[-1].strip()})
    [line] = lines_about(doctor(repo, "--run"), "tests")
    assert line.startswith("ok") and "2 passed" in line


def test_tests_that_only_the_bare_command_runs_are_a_gap(repo):
    choosy = (
        "import os\ncollect_ignore = ['test_b.py'] if os.listdir(os.environ['GATE_IN']) else []\n"
    )
    tests = TESTS.format("pass")
    repo.commit({"conftest.py": choosy, "test_a.py": tests, "test_b.py": tests})
    [line] = lines_about(doctor(repo, "--run"), "tests")
    assert line.startswith("gap") and "2 passed" in line and "counts 4" in line
    repo.write({".gate.yml": line.split("\t")[-1].strip()})
    [line] = lines_about(doctor(repo, "--run"), "tests")
    assert line.startswith("ok") and "counts 4" in line


def test_the_advisory_api_is_ok_only_if_it_answers(repo):
    with Api({}) as api:
        repo.commit({".gate.yml": f"dependencies: {{api: '{api.url}'}}"})
        [line] = lines_about(repo.gate("doctor"), "advisories")
        assert line.startswith("ok")
        assert [query["package"]["name"] for query in api.queries()] == ["gate-doctor"]
    [line] = lines_about(repo.gate("doctor"), "advisories")
    assert line.startswith("gap") and "dependencies.api" in line
