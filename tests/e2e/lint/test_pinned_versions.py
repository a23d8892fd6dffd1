"""A linter that is not the one that the project uses confirms nothing."""

import json
import subprocess

import pytest
from support.machine import PATH, tool
from support.repo import BLOCK, REVIEW

pytestmark = pytest.mark.outside_tools

RUFF = {"ruff.toml": "lint.select = ['F', 'E711']\n"}
FAULT = {"a.py": "print(len == None)\n"}
WORKFLOW = "on: push\njobs:\n  lint:\n    runs-on: ubuntu-latest\n    steps:\n      - {}\n"
HOOKS = "repos:\n  - repo: https://example.invalid/{}\n    rev: {}\n    hooks: [id: ruff]\n"
LOCK = (
    'version = 1\n[[package]]\nname = "ruff"\nversion = "{}"\n'
    'source = {{ registry = "https://pypi.org/simple" }}\n'
)
PINS = {
    "requirements-dev.txt": "ruff=={}\n",
    "requirements/lint.txt": "ruff>=0.0.1,<={}\n",
    "pyproject.toml": '[dependency-groups]\ndev = ["ruff=={}"]\n',
    "uv.lock": LOCK,
    ".pre-commit-config.yaml": HOOKS.format("astral-sh/ruff-pre-commit", "v{}"),
    ".github/workflows/a.yml": WORKFLOW.format(
        "uses: astral-sh/ruff-action@v3\n        with:\n          version: {}"
    ),
    ".github/workflows/b.yml": WORKFLOW.format("run: pip install ruff=={}"),
    ".tool-versions": "python 3.12.1\nruff {}\n",
}
OLD = {"requirements-dev.txt": "ruff==0.1.2\n"}


@pytest.fixture
def version():
    tool("ruff")
    return subprocess.check_output(["ruff", "--version"], env={"PATH": PATH}, text=True).split()[1]


def lint(repo):
    return repo.run("--only", "lint")


@pytest.mark.parametrize("path", PINS)
def test_another_version_than_the_base_pins_needs_review(repo, version, path):
    repo.change(RUFF | {path: PINS[path].format("0.1.2")}, FAULT)
    result = lint(repo)
    assert (result.code, result.blocking_or_review()) == (REVIEW, ["lint/ruff"]), result
    remedy = result.finding("lint/ruff")["remedy"]
    assert f"`ruff` {version} ran, but `{path}` asks for" in remedy and "0.1.2" in remedy


@pytest.mark.parametrize(
    "base, head",
    [
        ({"requirements-dev.txt": "ruff=={minor}.999\n"}, {}),
        ({"requirements-dev.txt": "ruff>=0.1\n"}, {}),
        (OLD | {".tool-versions": "ruff {version}\n"}, {}),
        ({".pre-commit-config.yaml": HOOKS.format("someone/hooks", "v0.1.2")}, {}),
        ({"Makefile": "# pip install ruff==0.1.2\n", "other/requirements.txt": "ruff==0.1.2"}, {}),
        ({}, OLD),
        (OLD, {"requirements-dev.txt": "ruff=={version}\n"}),
    ],
    ids=["patch", "range", "either", "wrapper", "elsewhere", "own pin", "moved pin"],
)
def test_the_project_s_version_blocks(repo, version, base, head):
    def fill(files):
        minor = version.rpartition(".")[0]
        return {path: text.format(version=version, minor=minor) for path, text in files.items()}

    repo.change(RUFF | fill(base), FAULT | fill(head))
    assert lint(repo).finding("lint/ruff")["action"] == "block"


def test_a_listed_linter_is_doubted_too_but_not_on_an_undefined_name(repo, version):
    policy = {".gate.yml": "lint: [ruff check]\n"}
    repo.change(RUFF | OLD | policy, {"a.py": FAULT["a.py"] + "print(gone)\n"})
    found = {f["line"]: f["action"] for f in lint(repo).findings("lint/ruff")}
    assert found == {1: "review", 2: "block"}


def test_a_formatter_s_item_says_why_it_is_doubted_and_names_the_patch(repo, version):
    repo.change({"ruff.toml": "[format]\n"} | OLD, {"a.py": "a  = 1\n", "b.py": "b  = 1\n"})
    result = repo.run("--only", "lint", "--out", "../evidence")
    comment = (repo.path.parent / "evidence/summary.md").read_text()
    assert result.code == REVIEW, result
    assert f"{version} ran, but" in comment and comment.count("Or run `git apply") == 1


def mock(answer, report):
    script = f'if [ "$1" = --version ]; then echo "{answer}"; exit; fi\n{report}'
    return "#!/bin/sh\n" + script


FLAKE8 = "grep -Hn long a.py | sed 's/:long.*/:80: E501 line too long/' | grep . && exit 1; exit 0"


@pytest.mark.parametrize(
    "answer, more, code",
    [
        ("7.3.0 (pyflakes: 3.4.0)", {}, REVIEW),
        ("7.3.0 (Flake8-pyproject: 1.2.3, pyflakes: 3.4.0)", {}, BLOCK),
        ("7.3.0 (pyflakes: 3.4.0)", {".flake8": "[flake8]\n"}, BLOCK),
        ("7.3.0", {".flake8": "[flake8]\n", "requirements.txt": "Flake8-pyproject\n"}, REVIEW),
    ],
)
def test_a_mock_flake8_needs_a_plugin_for_settings_in_pyproject(repo, answer, more, code):
    base = {
        "vendor/bin/flake8": mock(answer, FLAKE8),
        "pyproject.toml": "[tool.flake8]\nmax-line-length = 160\n",
        ".gate.yml": "lint: [flake8]\n",
        "a.py": "",
    }
    repo.change(base | more, {"a.py": "long = 1\n"})
    result = lint(repo)
    assert (result.code, result.blocking_or_review()) == (code, ["lint/flake8"]), result
    assert ("`flake8-pyproject`" in json.dumps(result.finding("lint/flake8"))) == (code == REVIEW)


def test_a_change_cannot_make_a_mock_linter_name_another_version(repo):
    base = {
        "vendor/bin/flake8": mock("$(cat version)", FLAKE8),
        "version": "7.3.0",
        "requirements.txt": "flake8==7.3.0\n",
        ".flake8": "[flake8]\n",
        "a.py": "",
    }
    repo.change(base, {"a.py": "long = 1\n", "version": "9.9.9"})
    assert lint(repo).finding("lint/flake8")["action"] == "block"


def test_a_mock_linter_that_names_only_its_compiler_s_version_confirms_nothing(repo):
    base = {
        "vendor/bin/flake8": mock("version (devel) built with go7.3.0", FLAKE8),
        "requirements.txt": "flake8==7.3.0\n",
        ".flake8": "[flake8]\n",
        "a.py": "",
    }
    repo.change(base, {"a.py": "long = 1\n"})
    finding = lint(repo).finding("lint/flake8")
    assert finding["action"] == "review" and "of an unknown version ran" in finding["remedy"]
