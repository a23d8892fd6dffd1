"""Every known linter, for real: detected from the base, with an old fault and a new one."""

import json
from dataclasses import dataclass

import pytest
from support.init import workflow
from support.machine import PATH, node_modules, tool
from support.repo import BLOCK, PASS, REVIEW
from support.suites import labels

pytestmark = pytest.mark.outside_tools


@dataclass
class Case:
    name: str
    settings: dict
    path: str
    old: str  # the file on the base, with one fault
    new: str  # what the change appends, with another on its last line
    says: str
    comment: str = "#"
    program: str = ""


WORKFLOW = "on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n"
CASES = [
    Case(
        "ruff",
        {"ruff.toml": "fix = true\nlint.select = ['F']\n"},
        "a.py",
        "import os\n",
        "print(gone)\n",
        "F821",
    ),
    Case("flake8", {"setup.cfg": "[flake8]\n"}, "a.py", "import os\n", "print(gone)\n", "F821"),
    Case(
        "mypy",
        {"pyproject.toml": "[tool.mypy]\npretty = true\n"},
        "a.py",
        "a: int = ''\n",
        "b: str = 1\n",
        "assignment",
    ),
    Case(
        "bandit",
        {".bandit": "[bandit]\nskips = B402\n"},
        "a.py",
        "import ftplib\nassert ftplib\n",
        "ftplib.FTP()\n",
        "B321",
    ),
    Case(
        "eslint",
        {"eslint.config.mjs": "export default [{rules: {'no-undef': 'error'}}];\n"},
        "a.js",
        "old();\n",
        "gone();\n",
        "no-undef: 'gone'",
        "//",
        "node",
    ),
    Case(
        "tsc",
        {"tsconfig.json": '{"compilerOptions": {"lib": ["es5"], "pretty": true, /* x */ }}'},
        "a.ts",
        "let a: number = '';\n",
        "let b: string = 1;\n",
        "TS2322",
        "//",
        "node",
    ),
    Case(
        "go-vet",
        {"go.mod": "module example.invalid/a\n\ngo 1.19\n"},
        "a.go",
        "package a\n\nfunc A(x int) int { x = x; return x }\n",
        "\nfunc B(y bool) bool { return y || y }\n",
        "redundant or",
        "//",
        "go",
    ),
    Case(
        "clippy",
        {"clippy.toml": "", "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\n'},
        "src/lib.rs",
        "pub fn a() -> u8 { return 1; }\n",
        "pub fn b(x: u8) -> bool { x == x }\n",
        "clippy::eq_op",
        "//",
        "cargo-clippy",
    ),
    Case(
        "clang-tidy",
        {".clang-tidy": "Checks: '-*,misc-redundant-expression'\nWarningsAsErrors: '*'\n"},
        "a.c",
        "int a(int x) { return x - x; }\n",
        "int b(int y) { return y == y; }\n",
        "misc-redundant-expression",
        "//",
    ),
    Case(
        "cppcheck",
        {".cppcheck-suppressions": "missingInclude\n"},
        "a.c",
        "int a(void) { return 1 / 0; }\n",
        "int b(void) { int x[2] = {0}; return x[2]; }\n",
        "arrayIndexOutOfBounds",
        "//",
    ),
    Case(
        "shellcheck",
        {".shellcheckrc": "shell=bash\n"},
        "a.sh",
        "echo $1\n",
        "ls $@\n",
        "SC2068",
    ),
    Case(
        "actionlint",
        {".github/actionlint.yaml": "self-hosted-runner:\n  labels: []\n"},
        ".github/workflows/a.yml",
        WORKFLOW + "      - run: echo ${{ old.x }}\n",
        "      - run: echo ${{ gone.x }}\n",
        "gone",
    ),
]


def node_path():
    return {"PATH": f"{node_modules('linters') / '.bin'}:{PATH}"}


def lint(repo, **options):
    return repo.run("--only", "lint", **options)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_detected_linter_blocks_on_the_new_fault_alone(repo, case):
    tool(case.program or case.name)
    shifted = f"{case.comment} Every line moves down.\n{case.old}{case.new}"
    repo.change(case.settings | {case.path: case.old}, {case.path: shifted})

    result = lint(repo, env=node_path() if case.program == "node" else None)

    finding = result.finding("lint/")
    assert (result.code, finding["rule"]) == (BLOCK, f"lint/{case.name}"), result
    assert (finding["path"], finding["line"]) == (case.path, shifted.count("\n"))
    assert case.says in finding["message"]
    assert f"{case.name}: 1 new, 1 already on `main`" in result.stage("lint")["reason"]
    assert not result.findings("gate/"), result


def test_each_package_is_linted_with_its_own_settings_and_fixtures_are_not_projects(repo):
    tool("ruff")
    base = {"api/ruff.toml": "", "tests/fixtures/x/ruff.toml": "", "web/a.py": ""}
    fault = "import os\n"
    repo.change(base, {"api/a.py": fault, "web/a.py": fault, "tests/fixtures/x/a.py": fault})

    finding = lint(repo).finding("lint/")

    assert finding["path"] == "api/a.py"
    assert finding["reproduce"] == "cd api/ && ruff check a.py"


def test_what_a_linters_settings_leave_out_stays_out(repo):
    tool("ruff"), tool("flake8"), tool("mypy")
    base = {
        "ruff.toml": 'exclude = ["old"]\n',
        "setup.cfg": "[flake8]\nexclude =\n    .git,\n    old\n[mypy]\nfiles = src\n",
        "src/a.py": "",
    }
    repo.change(base, {"old/a.py": "x: int = gone\n", "src/a.py": "x = 1\n"})

    result = lint(repo)

    assert (result.code, result.findings()) == (PASS, []), result
    assert [it["name"] for it in result.stage("lint")["details"]["linters"]] == [
        "ruff",
        "flake8",
        "mypy",
    ]


def test_a_type_error_that_the_change_causes_in_another_file_is_new(repo):
    tsconfig = {"compilerOptions": {"lib": ["es5"], "composite": True}, "include": ["*.ts"]}
    base = {
        "tsconfig.json": json.dumps({"files": [], "references": [{"path": "tsconfig.app.json"}]}),
        "tsconfig.app.json": json.dumps(tsconfig),
        "a.ts": "export const a = 1;\n",
        "b.ts": "import {a} from './a';\nexport const b: number = a;\n",
    }
    repo.change(base, {"a.ts": "export const a = 'one';\n"})

    finding = lint(repo, env=node_path()).finding("lint/tsc")

    assert (finding["path"], finding["line"], finding["action"]) == ("b.ts", 2, "block")


def test_warnings_are_notes_and_a_file_that_eslint_ignores_is_no_finding(repo):
    config = "export default [{ignores: ['out.js']}, {rules: {'no-undef': 'warn'}}];\n"
    base = {"eslint.config.mjs": config, ".gate.yml": "lint: eslint -f stylish\n"}
    repo.change(base, {"a.js": "gone();\n", "out.js": "gone();\n"})

    result = lint(repo, env=node_path())

    assert (result.code, result.finding("lint/eslint")["action"]) == (PASS, "note"), result


def test_a_header_that_cannot_be_found_is_not_a_pass(repo):
    tool("clang-tidy")
    source = '#include "made_by_the_build.h"\n'
    base = {".clang-tidy": "Checks: '-*,misc-*'\n", "a.c": source}
    repo.change(base, {"a.c": source + "int a;\n"})

    result = lint(repo)

    assert result.code == REVIEW, result
    assert "made_by_the_build.h" in result.finding("gate/incomplete")["message"]


def test_a_shell_script_is_known_by_its_first_line(repo):
    tool("shellcheck")
    head = {"deploy": "#!/bin/sh\nls $@\n", "tool": "#!/usr/bin/python3\nprint($@)\n"}
    repo.change({".shellcheckrc": ""}, head)

    assert lint(repo).finding("lint/")["path"] == "deploy"


def test_a_linter_whose_settings_are_broken_is_incomplete(repo):
    tool("ruff")
    repo.change({"ruff.toml": "no-such-key = 1\n", "a.py": ""}, {"a.py": "x = 1\n"})

    result = lint(repo)

    finding = result.finding("gate/incomplete")
    assert result.code == REVIEW, result
    assert finding["message"] == "`ruff` failed (exit status 2), on the base too"
    assert "no-such-key" in finding["excerpt"]


def test_a_project_that_is_deleted_whole_is_not_linted(repo):
    project = {"old/go.mod": "module a\n", "old/a.go": "package a\n"}
    repo.change(project, dict.fromkeys(project))

    assert lint(repo).blocking_or_review() == ["change/checks-config"]


def test_errors_that_follow_from_a_missing_dependency_do_not_block(repo):
    tool("mypy")
    source = "import absent\n"
    base = {"mypy.ini": "[mypy]\nstrict = true\n", "a.py": source}
    repo.change(base, {"a.py": source + "@absent.mark\ndef a() -> None: ...\n"})

    assert lint(repo).finding("lint/mypy")["action"] == "review"


def test_a_module_that_changes_with_its_stub_does_not_stop_mypy(repo):
    tool("mypy")
    repo.change({"mypy.ini": "[mypy]\n"}, {"a.py": "x = 1\n", "a.pyi": "x: int\n"})
    result = lint(repo)
    assert (result.code, labels(result)) == (PASS, ["mypy"]), result


@pytest.mark.parametrize(
    ("script", "old", "action"),
    [
        ("node --test", "Math.abs('old');\n", "note"),
        ("node --test", "", "block"),
        ("tsc", "Math.abs('old');\n", "block"),
    ],
)
def test_tsc_holds_nothing_where_nothing_calls_it_and_the_base_fails_it(repo, script, old, action):
    options = {"lib": ["es5"], "allowJs": True, "checkJs": True}
    base = workflow("npm run verify") | {
        "package.json": json.dumps({"scripts": {"verify": script}}),
        "tsconfig.json": json.dumps({"compilerOptions": options}),
        "a.js": old,
    }
    repo.change(base, {"b.js": "Math.abs(1, 2);\n"})
    finding = lint(repo, env=node_path()).finding("lint/tsc")
    assert (finding["path"], finding["action"]) == ("b.js", action)


@pytest.mark.parametrize(
    ("options", "paths"), [("", ["a.js"]), (" --ext .js,.mjs", ["a.js", "b.mjs"])]
)
def test_with_an_eslintrc_the_script_says_which_kinds_of_file_count(repo, options, paths):
    base = {
        ".gate.yml": "sandbox: {env: {ESLINT_USE_FLAT_CONFIG: 'false'}}\n",
        ".eslintrc.json": json.dumps({"root": True, "rules": {"no-undef": "error"}}),
        "package.json": json.dumps({"scripts": {"lint": f"eslint .{options}"}}),
        "a.js": "",
    }
    repo.change(base, {"a.js": "gone();\n", "b.mjs": "export {};\n"})
    result = lint(repo, env=node_path())
    assert result.code == BLOCK, result
    assert sorted(finding["path"] for finding in result.findings("lint/eslint")) == paths
