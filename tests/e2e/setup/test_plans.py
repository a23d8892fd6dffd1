"""Which install a layout gets. `gate doctor` names it without running it."""

import json
import re

import pytest

UNITTEST = {"test_a.py": "import unittest\nclass T(unittest.TestCase):\n    def test(self): pass\n"}
NEEDS = json.dumps({"dependencies": {"absent": "1"}, "scripts": {"test": "mocha"}})
POETRY = '[tool.poetry.dependencies]\nabsent = {version = "^1", extras = ["a"]}\n'


def script(command):
    return json.dumps({"scripts": {"test": command}})


@pytest.mark.parametrize(
    ("files", "installs"),
    [
        (
            {"package.json": script("cd web && npm test"), "web/package.json": NEEDS},
            ["`npm install` in `web`"],
        ),
        (
            {"package.json": script("npm test --prefix web"), "web/package.json": NEEDS},
            ["`npm install` in `web`"],
        ),
        (
            {"package.json": NEEDS, "package-lock.json": "{}", "yarn.lock": ""},
            ["`yarn install --frozen-lockfile`"],
        ),
        ({"package.json": NEEDS, "examples/a/package.json": NEEDS}, ["`npm install`"]),
        ({"package.json": "\ufeff" + NEEDS.replace(",", ",\r\n")}, ["`npm install`"]),
        (
            UNITTEST | {"pyproject.toml": "[tool.black]\n", "api/requirements.txt": "absent\n"},
            ["`pip install -r requirements.txt` in `api`"],
        ),
        (UNITTEST | {"setup.py": "setup(install_requires=LIST)\n"}, ["`pip install -e .`"]),
        (UNITTEST | {"pyproject.toml": POETRY}, ["`poetry install`"]),
        (
            UNITTEST | {"setup.py": "", "requirements/prod.txt": "absent\n"},
            ["`pip install -r requirements/prod.txt -e .`"],
        ),
        (
            UNITTEST | {"pyproject.toml": "[tool.uv]\ndev-dependencies = ['absent']\n"},
            ["`uv sync`"],
        ),
        (
            UNITTEST | {"pyproject.toml": "[tool.pdm.dev-dependencies]\ntest = ['absent']\n"},
            ["`pdm install -G test`"],
        ),
        (
            {"Cargo.toml": "[workspace]\nmembers = ['a']\n", "a/src/lib.rs": ""}
            | {"a/Cargo.toml": "[package]\nname = 'a'\nversion = '1.0.0'\n[dependencies]\nb = '1'"},
            ["`cargo fetch`"],
        ),
        (UNITTEST | {"setup.py": "setup(name='a')\n"}, []),
        (
            {"composer.json": '{"require": {"a/b": "1"}}', "vendor/.gitkeep": ""}
            | {".gate.yml": "test: vendor/bin/phpunit"},
            ["`composer install`"],
        ),
    ],
)
def test_a_layout_gets_its_install(repo, files, installs):
    repo.commit(files)
    result = repo.gate("doctor", "--advisories", repo.tmp / "absent")
    assert re.findall(r"setup +will run (.*`):", result.out) == installs, result


@pytest.mark.parametrize(
    ("base", "head"),
    [
        (
            {"pyproject.toml": '[tool.poetry.dependencies]\npytest = ">=1"\n'},
            {"pyproject.toml": '[tool.poetry.dependencies]\npytest = "^999"\n'},
        ),
        (
            {"requirements.txt": "-r requirements/a.txt\n", "requirements/a.txt": "pytest\n"},
            {"requirements/a.txt": "pytest @ https://example.com/pytest.zip\n"},
        ),
    ],
    ids=["poetry", "url"],
)
@pytest.mark.outside_tools
def test_the_machines_package_does_not_stand_in_for_a_changed_one(repo, base, head):
    repo.change(UNITTEST | base | {".gate.yml": "test: pytest"}, head)
    result = repo.run("--only", "broad")
    assert "dependencies were not tested" in result.finding("gate/incomplete")["message"]


def test_a_project_that_the_change_removes_is_not_installed(repo):
    base = {"Gemfile": "gem 'absent'\n", ".gate.yml": "test: ls"}
    repo.change(base, {"Gemfile": None})
    assert [c["label"] for c in repo.run("--only", "broad").report["commands"]] == ["ls"]
