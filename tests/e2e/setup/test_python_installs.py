import shutil

import pytest
from support.machine import TOOLS, tool
from support.registries import Pypi
from support.repo import PASS

pytestmark = pytest.mark.outside_tools

TEST = """import unittest
import for_tests, greet

class Greeting(unittest.TestCase):
    def test_version(self):
        self.assertEqual(greet.hello(), "1.0.0")
"""
BUILT = '[build-system]\nrequires = ["backend"]\nbuild-backend = "backend"\n'
VERSIONS = ("1.0.0", "2.0.0")
CLEAN = """import sys
def main():
    with open(sys.argv[sys.argv.index("--output-file") + 1], "w") as report:
        report.write('{"version": "2.1.0", "runs": [{"results": []}]}')
"""


def project(version, rest):
    return (
        '[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.9"\n'
        f'dependencies = ["greet=={version}"]\n{rest}'
    )


@pytest.fixture
def index(repo, serve):
    made = serve(Pypi)
    made.add_pytest()
    repo.env |= dict.fromkeys(["PIP_INDEX_URL", "UV_DEFAULT_INDEX"], f"{made.url}/simple")
    repo.env |= {"PDM_PYPI_URL": f"{made.url}/simple", "PATH": f"{TOOLS}/bin:/usr/bin:/bin"}
    return made


def test_requirements_files(index, upgrade_breaks):
    base = {
        "requirements.txt": "greet==1.0.0\n",
        "requirements/test.txt": "for_tests\n",
        "requirements/docs.txt": "for_docs\n",
        "test_greet.py": TEST,
    }
    command = "`pip install -r requirements.txt -r requirements/test.txt`"
    upgrade_breaks(base, {"requirements.txt": "greet==2.0.0\n"}, command)
    assert not index.sent("GET", "for.docs")


@pytest.mark.parametrize(
    ("lists", "command"),
    [
        (
            '[project.optional-dependencies]\ntest = ["for_tests"]\ndocs = ["for_docs"]\n',
            "pip install -e '.[test]'",
        ),
        (
            '[dependency-groups]\ntests = [{include-group = "a"}]\na = ["for_tests"]\n',
            "pip install -e . --group tests",
        ),
        ('[tool.hatch.envs.default]\ndependencies = ["for_tests"]\n', "pip install -e ."),
    ],
    ids=["extra", "group", "hatch"],
)
def test_a_package_is_editable_and_gets_what_its_tests_need(index, tests_pass, lists, command):
    base = {"pyproject.toml": project("1.0.0", lists + BUILT)}
    # Only the editable install puts `code` on the path.
    base |= {"code/app.py": "", "tests/test_greet.py": "import app\n" + TEST}
    tests_pass(base | {".gate.yml": "test: pytest"}, f"`{command}`")
    assert not index.sent("GET", "for.docs")


@pytest.mark.parametrize(
    ("program", "lockfile", "command"),
    [
        ("uv", "uv.lock", "uv sync --group dev --locked"),
        ("poetry", "poetry.lock", "poetry install --with dev"),
        ("pdm", "pdm.lock", "pdm install -G dev --check"),
    ],
)
def test_a_manager_with_a_lockfile(index, lock, tests_pass, program, lockfile, command):
    rest = (
        '[dependency-groups]\ndev = ["for_tests"]\n[tool.pdm]\ndistribution = false\n'
        if program != "poetry"
        else "[tool.poetry]\npackage-mode = false\n[tool.poetry.group.dev.dependencies]\n"
        f'for_tests = "*"\n[[tool.poetry.source]]\nname = "own"\nurl = "{index.url}/simple"\n'
    )
    files = {"test_greet.py": TEST, ".gate.yml": f"test: {program} run pytest"}
    files["pyproject.toml"] = project("1.0.0", rest)
    tests_pass(lock(files, [tool(program), "lock"], lockfile), f"`{command}`")


def test_pipenv(index, tests_pass):
    tool("pipenv")
    source = f'[[source]]\nname = "own"\nurl = "{index.url}/simple"\nverify_ssl = false\n'
    pipfile = f'{source}[packages]\ngreet = "==1.0.0"\n[dev-packages]\nfor_tests = "*"\n'
    tests_pass({"Pipfile": pipfile, "test_greet.py": TEST}, "`pipenv install --dev`")


def test_a_missing_manager_is_fetched(repo, index, lock, upgrade_breaks, tmp_path):
    files = {"test_greet.py": TEST}
    rest = '[dependency-groups]\ntest = ["for_tests"]\n'
    locking = [tool("uv"), "lock"]
    both = [
        lock(files | {"pyproject.toml": project(v, rest)}, locking, "uv.lock") for v in VERSIONS
    ]
    # Only the program: the libraries beside it are the system's too.
    start = f"import os, sys\ndef main():\n    os.execv({str(tmp_path / 'bin/real')!r}, sys.argv)\n"
    (tmp_path / "bin").mkdir()
    shutil.copy(tool("uv"), tmp_path / "bin/real")
    index.add("uv", "1.0.0", {"start_uv.py": start}, programs="uv = start_uv:main")
    repo.env["PATH"] = f"{tmp_path / 'bin'}:/usr/bin:/bin"
    upgrade_breaks(*both, "`uv sync --group test --locked`")


def test_a_linter_that_nothing_declares_is_installed(repo, index):
    index.add("ruff", "1.0.0", {"lint.py": CLEAN}, programs="ruff=lint:main")
    repo.env["PATH"] = "/usr/bin:/bin"
    repo.change({"ruff.toml": "", "a.py": "A = 1\n"}, {"a.py": "A = 2\n"})
    result = repo.run("--only", "lint")
    assert (result.code, result.stage("setup")["reason"]) == (PASS, "ran `pip install ruff`"), (
        result.findings()
    )
    assert "ruff: 0 new" in result.stage("lint")["reason"]


def test_what_the_job_installed_by_hand_stays_in_view(index, tests_pass):
    base = {"requirements.txt": "greet==1.0.0\nfor_tests\n", "test_a.py": "import yaml\n" + TEST}
    tests_pass(base, "`pip install -r requirements.txt`")
