"""Optional linters, the hooks of pre-commit, and the linters of a test script."""

import json
import shutil

import pytest
from support.machine import PATH, TOOLS, node_modules, tool, unavailable
from support.repo import BLOCK, PASS, REVIEW

pytestmark = pytest.mark.outside_tools

GO = {"go.mod": "module example.invalid/a\n\ngo 1.19\n"}
GO_FAULTS = (
    "a.go",
    "package a\n\nfunc A() int {\n\tx := 1\n\tx = 2\n\treturn x\n}\n",
    "\nfunc B() int { y := 1; y = 2; return y }\n",
    "ineffassign",
)
RUBY_FAULTS = ("a.rb", "def a\n  x = 1\nend\n", "def b; y = 1; end\n", "Lint/UselessAssignment")
RUBOCOP = {
    ".rubocop.yml": "AllCops: {DisabledByDefault: true}\nLint/UselessAssignment: {Enabled: true}\n"
}
SCRIPT_FAULTS = ("a.js", "debugger;\n", "debugger;\n", "ebugger")
CASES = {
    "biome": ("node", {"biome.json": "{}\n"}, *SCRIPT_FAULTS),
    "oxlint": ("node", {".oxlintrc.json": '{"rules": {"no-debugger": "error"}}'}, *SCRIPT_FAULTS),
    "pyright": (
        "node",
        {"pyrightconfig.json": "{}\n"},
        "a.py",
        "a: int = ''\n",
        "b: str = 1\n",
        "reportAssignmentType",
    ),
    "golangci-lint": (
        "golangci-lint",
        GO | {".golangci.yml": 'version: "2"\nlinters: {default: none, enable: [ineffassign]}\n'},
        *GO_FAULTS,
    ),
    "rubocop": ("rubocop", RUBOCOP, *RUBY_FAULTS),
}


def lint(repo, *folders):
    return repo.run("--only", "lint", env={"PATH": ":".join([*map(str, folders), PATH])})


def from_npm(name="formatters"):
    return node_modules(name) / ".bin"


def assert_only_the_new_fault_blocks(repo, name, settings, path, old, new, says, *folders):
    repo.change(settings | {path: old}, {path: old + new})
    result = lint(repo, *folders)
    finding = result.finding(f"lint/{name}")
    assert (result.code, finding["action"]) == (BLOCK, "block"), result
    assert (finding["path"], finding["line"]) == (path, (old + new).count("\n"))
    assert says in finding["message"]
    assert f"{name}: 1 new, 1 already on `main`" in result.stage("lint")["reason"]
    return finding


@pytest.mark.parametrize("name", CASES)
def test_a_detected_linter_blocks_on_the_new_fault_alone(repo, name):
    program, *case = CASES[name]
    tool(program)
    assert_only_the_new_fault_blocks(repo, name, *case, from_npm())


def test_golangci_lint_1_gets_its_own_options(repo):
    folder = TOOLS / "conda/golangci-lint-1/bin"
    if not folder.is_dir():
        unavailable("golangci-lint 1 is not installed")
    settings = GO | {".golangci.yml": "linters: {disable-all: true, enable: [ineffassign]}\n"}
    assert_only_the_new_fault_blocks(repo, "golangci-lint", settings, *GO_FAULTS, folder)


def test_a_bundled_rubocop_runs_under_bundler(repo):
    tool("bundle"), tool("rubocop")
    settings = RUBOCOP | {"Gemfile": "gem 'rubocop'\n"}
    finding = assert_only_the_new_fault_blocks(repo, "rubocop", settings, *RUBY_FAULTS)
    assert finding["reproduce"] == "bundle exec rubocop a.rb"


# Neither Debian nor conda-forge has these two. The mocks print what their sources say they print.
PHPSTAN = """#!/usr/bin/python3
import json, os, sys
assert sys.argv[1:] == ["analyse", "--error-format=json", "--no-progress"], sys.argv
found = [{"message": "Undefined variable", "line": n, "identifier": "variable.undefined"}
         for n, line in enumerate(open("src/a.php"), 1) if "$" in line]
files = {os.path.abspath("src/a.php"): {"errors": len(found), "messages": found}}
print(json.dumps({"totals": {}, "files": files if found else [], "errors": []}))
sys.exit(bool(found))
"""
HADOLINT = """#!/usr/bin/python3
import json, sys
assert sys.argv[1:3] == ["--format", "json"], sys.argv
found = [{"file": name, "line": n, "level": "warning", "code": "DL3003", "message": "cd"}
         for name in sys.argv[3:] for n, line in enumerate(open(name), 1) if "cd " in line]
print(json.dumps(found))
sys.exit(bool(found))
"""


def test_a_mock_phpstan_is_found_in_composer_s_folder(repo):
    settings = {
        "vendor/bin/phpstan": PHPSTAN,
        "composer.json": '{"require-dev": {"phpstan/phpstan": "^2"}}',
        "phpstan.neon.dist": "parameters:\n\tpaths:\n\t\t- src\n",
    }
    faults = ("src/a.php", "<?php\necho $a;\n", "echo $b;\n", "variable.undefined")
    finding = assert_only_the_new_fault_blocks(repo, "phpstan", settings, *faults)
    assert finding["reproduce"] == "vendor/bin/phpstan analyse"


def test_a_mock_hadolint_s_warnings_block_as_they_fail_it(repo):
    settings = {"vendor/bin/hadolint": HADOLINT, ".hadolint.yaml": "ignored: []\n"}
    faults = ("Dockerfile", "FROM a:1\nRUN cd a\n", "RUN cd b\n", "DL3003")
    assert_only_the_new_fault_blocks(repo, "hadolint", settings, *faults)


@pytest.mark.parametrize("old", [{}, {"a.php": "<?php\n"}], ids=["new file", "edited file"])
def test_a_missing_tool_is_named_and_holds_nothing(repo, old):
    if shutil.which("phpstan", path=PATH):
        pytest.skip("phpstan is installed")
    repo.change({"phpstan.neon": ""} | old, {"a.php": "<?php\necho 1;\n"})

    result = lint(repo)

    assert (result.code, result.findings()) == (PASS, []), result
    assert "not run: `phpstan` (not installed)" in result.stage("lint")["reason"]
    comment = repo.gate("run", "--base", "main", "--only", "lint", "--format", "markdown").out
    assert "Lint (1 not run) ✓" in comment and "Lint ✓" not in comment, comment
    assert "Linters not run: `phpstan` (not installed)." in comment


def test_a_tool_that_the_change_takes_away_is_not_excused(repo):
    base = {"vendor/bin/hadolint": HADOLINT, ".hadolint.yaml": "ignored: []\n"}
    repo.change(base, {"vendor/bin/hadolint": None, "Dockerfile": "RUN cd a\n"})
    result = lint(repo)
    assert "`hadolint` is not installed" in result.finding("gate/incomplete")["message"], result


def test_a_missing_tool_that_the_policy_names_holds_the_change(repo):
    repo.change({".gate.yml": "lint: [no/such/phpstan analyse]\n"}, {"a.php": "<?php\n"})
    assert lint(repo).blocking_or_review() == ["gate/incomplete"]


HOOKS = """
exclude: ^made/
repos:
  - repo: https://example.invalid/black
    rev: stable
    hooks:
      - id: black
        args: [--line-length, "20"]
        exclude: |
          (?x)^(
            old/.*  # not yet
          )$
  - repo: https://example.invalid/ruff
    rev: stable
    hooks:
      - {id: ruff, args: [--fix, --select, F]}
      - {id: ruff-format, stages: [manual]}
  - repo: https://example.invalid/others
    rev: stable
    hooks:
      - id: trailing-whitespace
      - {id: only-docs, files: '^docs/'}
      - {id: only-go, types: [text, go]}
      - id: codespell
      - id: isort
      - id: yamllint
  - repo: local
    hooks:
      - {id: style, name: style, entry: flake8 --select E711, language: system, types: [python]}
"""


def test_the_hooks_of_pre_commit_are_run_or_named(repo):
    for program in ("black", "ruff", "flake8", "codespell", "isort", "yamllint"):
        tool(program)
    long = "a = [1111, 2222, 3333, 4444]\n"
    repo.change(
        {".pre-commit-config.yaml": HOOKS, "c.py": "", "c.yml": "---\na: 1\n"},
        {
            "a.py": long,
            "old/a.py": long,
            "made/a.py": long + "print(gone)\n",
            "b.py": "import sys\nimport os\n\nsys.exit(os == None)\n",
            "c.py": "import os\n",
            "c.yml": "---\na: 1\nb:    2\n",
            "d.txt": "We rec" + "ieve it.\n",
        },
    )

    result = lint(repo)

    assert {(f["rule"], f.get("path")) for f in result.findings("lint/")} == {
        ("lint/black", "a.py"),
        ("lint/flake8", "b.py"),
        ("lint/ruff", "c.py"),
        ("lint/yamllint", "c.yml"),
        ("lint/codespell", "d.txt"),
        ("lint/isort", None),
    }, result
    assert result.stage("lint")["reason"].endswith(
        "not run: `trailing-whitespace` (a pre-commit hook that gate does not know)"
    )


def test_a_pre_commit_file_that_cannot_be_read_is_named(repo):
    repo.change({".pre-commit-config.yaml": "repos: [\n"}, {"a.txt": "a\n"})
    result = lint(repo)
    assert result.code == PASS, result
    assert "not run: `pre-commit` (its file cannot be read)" in result.stage("lint")["reason"]


def package(test, **scripts):
    return {
        "package.json": json.dumps({"scripts": {"test": test} | scripts}),
        "a.test.js": "require('node:test')('a', () => {});\n",
    }


@pytest.mark.parametrize("policy", [{}, {".gate.yml": "lint: []\n"}], ids=["detected", "no list"])
def test_the_linter_of_a_test_script_runs_once_as_a_linter(repo, policy):
    settings = {"eslint.config.mjs": "export default [{rules: {'no-debugger': 'warn'}}];\n"}
    scripts = package("npm run lint && node --test", lint="eslint --max-warnings 0 .")
    base = policy | settings | scripts
    assert_only_the_new_fault_blocks(repo, "eslint", base, *SCRIPT_FAULTS, from_npm("linters"))
    assert len(lint(repo, from_npm("linters")).stage("lint")["details"]["linters"]) == 1


def test_an_unknown_linter_of_a_test_script_is_read_by_its_listing(repo):
    base = package("jshint --reporter=unix a.js && node --test")
    faults = ("a.js", "debugger;\n", "debugger;\n", "debugger")
    assert_only_the_new_fault_blocks(repo, "jshint", base, *faults, from_npm())


def test_an_unknown_linter_with_no_listing_answers_by_its_status(repo):
    base = package("xo && node --test") | {"vendor/bin/xo": "#!/bin/sh\n! test -e b.js\n"}
    repo.change(base, {"b.js": "f();\n"})
    result = lint(repo)
    assert (result.code, result.blocking_or_review()) == (BLOCK, ["lint/xo"]), result


def test_the_linter_of_a_test_script_must_be_installed(repo):
    repo.change(package("xo && node --test"), {"b.js": "f();\n"})
    result = lint(repo)
    assert result.code == REVIEW, result
    assert "`xo` is not installed" in result.finding("gate/incomplete")["message"]
