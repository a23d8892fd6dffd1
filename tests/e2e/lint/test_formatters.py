"""Formatters, for real: they object only to what the change touched, and say how to fix it."""

import json
import re
import shutil
import subprocess
from dataclasses import dataclass

import pytest
from support.init import workflow
from support.machine import PATH, node_modules, tool
from support.repo import BLOCK, PASS, REVIEW

pytestmark = pytest.mark.outside_tools


@dataclass
class Case:
    name: str
    settings: dict
    path: str
    old: str  # the file on the base, whose first lines are not formatted
    new: str  # what the change appends, with a last line that is not formatted
    tidy: str  # the same, formatted
    fix: str
    program: str = ""


PYTHON = ("a.py", "a  = 1\nb = 2\nc = 3\n", "d  = 4\n", "d = 4\n")
SCRIPT = ("a.js", "f( 1 );\nf(2);\nf(3);\n", "f( 4 );\n", "f(4);\n")
CARGO = {"Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n'}
CASES = [
    Case("prettier", {".prettierrc": "{}\n"}, *SCRIPT, "npx prettier --write a.js", "node"),
    Case("biome", {"biome.json": "{}\n"}, *SCRIPT, "npx biome format --write a.js", "node"),
    Case("black", {"pyproject.toml": "[tool.black]\n"}, *PYTHON, "black a.py"),
    Case("ruff-format", {"ruff.toml": "[format]\n"}, *PYTHON, "ruff format a.py", "ruff"),
    Case(
        "gofmt",
        {"go.mod": "module example.invalid/a\n\ngo 1.19\n"},
        "a.go",
        "package a\n\nvar A  = 1\n\nvar B = 2\n",
        "\nvar C  = 3\n",
        "\nvar C = 3\n",
        "gofmt -w a.go",
    ),
    Case(
        "rustfmt",
        CARGO | {"rustfmt.toml": ""},
        "src/lib.rs",
        "pub fn a( ) {}\npub async fn b() {}\n",
        "pub fn c( ) {}\n",
        "pub fn c() {}\n",
        "cargo fmt",
        "cargo-fmt",
    ),
    Case(
        "clang-format",
        {".clang-format": "BasedOnStyle: LLVM\n"},
        "a.c",
        "int  a;\nint b;\n",
        "int  c;\n",
        "int c;\n",
        "clang-format -i a.c",
    ),
    Case(
        "tofu-fmt",
        {".opentofu-version": "1.9.0\n"},
        "a.tf",
        'variable  "a" {}\nvariable "b" {}\n',
        'variable  "c" {}\n',
        'variable "c" {}\n',
        "tofu fmt a.tf",
        "tofu",
    ),
]
each_formatter = pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)


def install(repo):
    """As `npm ci` would leave the checkout."""
    repo.env["PATH"] = f"{node_modules('formatters') / '.bin'}:{PATH}"


def lint(repo, *arguments):
    return repo.run("--only", "lint", *arguments)


def places(result):
    return [(f["rule"], f["path"], f["line"], f["action"]) for f in result.findings("lint/")]


@each_formatter
def test_a_new_unformatted_line_blocks_and_the_given_command_fixes_it(repo, case):
    tool(case.program or case.name)
    install(repo)
    repo.change(case.settings | {case.path: case.old}, {case.path: case.old + case.new})

    result = lint(repo)

    last = (case.old + case.new).count("\n")
    assert places(result) == [(f"lint/{case.name}", case.path, last, "block")], result
    finding = result.finding("lint/")
    assert finding["message"] == f"`{case.name}` would reformat this line"
    assert (result.code, finding["remedy"]) == (BLOCK, f"Run `{case.fix}`.")
    assert finding["fix_command"] == case.fix
    assert repo.git("status", "--porcelain") == ""

    fix = case.fix.removeprefix("npx ")
    subprocess.run(fix, shell=True, cwd=repo.path, env=repo.env, check=True, capture_output=True)
    repo.commit({})
    result = lint(repo)
    assert (result.code, places(result)) == (PASS, []), result
    assert f"{case.name}: 0 new" in result.stage("lint")["reason"]


@each_formatter
def test_old_unformatted_lines_hold_nothing(repo, case):
    tool(case.program or case.name)
    install(repo)
    repo.change(case.settings | {case.path: case.old}, {case.path: case.old + case.tidy})

    result = lint(repo)

    assert (result.code, places(result)) == (PASS, []), result
    assert f"{case.name}: 0 new, 1 already on `main`" in result.stage("lint")["reason"]


def test_what_a_deletion_leaves_in_a_formatted_file_is_the_change_s_doing(repo):
    tool("gofmt")
    before = "package a\n\ntype T struct {\n\tA      int\n\tLonger int\n}\n"
    after = before.replace("\tLonger int\n", "")
    repo.change({"go.mod": "module a\n", "a.go": before}, {"a.go": after})
    assert places(lint(repo)) == [("lint/gofmt", "a.go", 4, "block")]


@pytest.mark.parametrize(
    ("step", "action"), [("go test ./...", "note"), ('test -z "$(gofmt -l .)"', "block")]
)
def test_gofmt_holds_nothing_where_the_ci_does_not_run_it(repo, step, action):
    tool("gofmt")
    base = workflow(step) | {"go.mod": "module a\n", "a.go": "package a\n"}
    repo.change(base, {"a.go": "package a\n\nvar A  = 1\n"})
    assert places(lint(repo)) == [("lint/gofmt", "a.go", 3, action)]


@pytest.mark.parametrize(("enabled", "action"), [("govet", "note"), ("gofmt", "block")])
def test_golangci_lint_calls_gofmt_only_if_its_settings_do(repo, enabled, action):
    tool("gofmt")
    base = workflow("golangci-lint run") | {
        ".golangci.yml": f"linters:\n  enable: [{enabled}]\n",
        "go.mod": "module a\n",
        "a.go": "package a\n",
    }
    repo.change(base, {"a.go": "package a\n\nvar A  = 1\n"})
    assert lint(repo).finding("lint/gofmt")["action"] == action


def test_init_lists_gofmt_so_that_its_job_can_be_dropped(repo):
    repo.commit(workflow("gofmt -l .") | {"go.mod": "module a\n", "a.go": "package a\n"})
    repo.gate("init")
    assert "run: gofmt -l" in (repo.path / ".gate.yml").read_text()


def test_a_package_s_script_says_which_files_and_options(repo):
    install(repo)
    scripts = {
        "format": "prettier --write .",
        "format:check": "prettier --single-quote --check src",
    }
    repo.change(
        {"web/package.json": json.dumps({"scripts": scripts}), "web/src/deep/a.js": "f('a');\n"},
        {"web/src/deep/a.js": "f('a');\nf(\"b\");\n", "web/other.js": "f( 1 )\n"},
    )

    result = lint(repo)

    assert places(result) == [("lint/prettier", "web/src/deep/a.js", 2, "block")], result
    fix = "cd web/ && npx prettier --write --single-quote src/deep/a.js"
    assert result.finding("lint/")["remedy"] == f"Run `{fix}`."


def test_files_that_the_project_may_not_format_are_notes(repo):
    install(repo)
    neglected = "f( 1 )\n" * 30
    repo.change(
        {".prettierrc": "{}\n", ".prettierignore": "made.js\n", "old.js": neglected},
        {"old.js": neglected + "f( 2 )\n", "a.md": "* a\n", "made.js": "f( 1 )\n"},
    )

    result = lint(repo)

    assert result.code == PASS, result
    assert sorted(places(result)) == [
        ("lint/prettier", "a.md", 1, "note"),
        ("lint/prettier", "old.js", 31, "note"),
    ]


def test_black_leaves_out_what_its_settings_exclude(repo):
    tool("black")
    settings = "[tool.black]\r\nextend-exclude = '''\r\n(\r\n  /migrations/ # made\r\n)\r\n'''\r\n"
    repo.change(
        {"pyproject.toml": settings.encode()},
        {"app/migrations/a.py": "a  = 1\n", "app/b.py": "b  = 1\n"},
    )
    assert places(lint(repo)) == [("lint/black", "app/b.py", 1, "block")]


@pytest.mark.parametrize(
    ("base", "names"),
    [
        ({"ruff.toml": ""}, ["ruff"]),
        ({"Makefile": "lint:\n\truff format --check .\n"}, ["ruff-format"]),
        ({"scripts/check": "${PREFIX}ruff format $FILES --diff\n"}, ["ruff-format"]),
        ({"Makefile": "# ruff format\n"}, []),
        ({"requirements-dev.txt": b"\xef\xbb\xbfBlack==24.1\r\n"}, ["black"]),
        (
            {
                "requirements.txt": "blackjack\n",
                "pyproject.toml": "[tool.isort]\nprofile = 'black'",
            },
            [],
        ),
        ({"requirements.txt": "black\n", "ruff.toml": "[format]\n"}, ["ruff", "ruff-format"]),
    ],
)
def test_a_formatter_is_detected_only_where_the_base_uses_it(repo, base, names):
    tool("black"), tool("ruff")
    repo.change(base, {"a.py": "a = 1\n", "pyproject.toml": "[tool.black]\n"})
    ran = lint(repo).stage("lint").get("details", {}).get("linters", [])
    assert sorted(linter["name"] for linter in ran) == names


@pytest.mark.parametrize("command", ["black --check .", "python3 -m black --diff --check {files}"])
def test_a_formatter_in_the_policy_needs_no_format(repo, command):
    tool("black")
    _, old, new, _ = PYTHON
    repo.change({".gate.yml": f"lint: ['{command}']\n", "a.py": old}, {"a.py": old + new})

    result = lint(repo)

    assert places(result) == [("lint/black", "a.py", 4, "block")], result
    assert re.fullmatch(r"Run `(python3 -m )?black a\.py`\.", result.finding("lint/")["remedy"])


def test_a_change_cannot_hide_its_layout_with_settings_of_its_own(repo):
    install(repo)
    repo.change({".prettierrc": "{}\n"}, {".prettierignore": "a.js\n", "a.js": "f( 1 )\n"})

    result = lint(repo)

    assert result.code == REVIEW, result
    assert "hidden by this change's own settings" in result.finding("lint/prettier")["message"]


def test_a_formatter_that_only_the_change_makes_fail_is_not_excused(repo):
    tool("black")
    repo.change({"pyproject.toml": "[tool.black]\n", "a.py": "a = 1\n"}, {"b.py": "def (:\n"})
    assert "`black` failed" in lint(repo).finding("gate/incomplete")["message"]


def test_auto_adds_the_detected_tools_that_the_policy_does_not_name(repo):
    tool("black"), tool("ruff")
    base = {
        ".gate.yml": "lint: [auto, ruff check --select E711]\n",
        "pyproject.toml": "[tool.black]\n[tool.ruff]\n",
    }
    repo.change(base, {"a.py": "import os\n\nprint(os  == None)\n"})
    assert sorted(places(lint(repo))) == [
        ("lint/black", "a.py", 3, "block"),
        ("lint/ruff", "a.py", 3, "block"),
    ]


def test_a_formatter_is_found_under_plug_and_play(repo):
    packages = node_modules("formatters")
    manifest = {"name": "a", "devDependencies": {"prettier": f"file:{packages / 'prettier'}"}}
    repo.write(
        {
            "package.json": json.dumps(manifest),
            ".yarnrc.yml": "enableGlobalCache: false\nenableTelemetry: false\n",
            "yarn.lock": "",
            ".prettierrc": "{}\n",
        }
    )
    yarn = repo.home.parent / "yarn/bin/yarn"
    yarn.parent.mkdir(parents=True)
    shutil.copy(packages / ".bin/yarn", yarn)
    repo.env["PATH"] = f"{yarn.parent}:{PATH}"
    subprocess.run(["yarn"], cwd=repo.path, env=repo.env, check=True, capture_output=True)
    repo.change({}, {"a.js": "f( 1 );\n"})

    result = lint(repo)

    assert not (repo.path / "node_modules").exists()
    assert result.finding("lint/prettier")["remedy"] == "Run `yarn prettier --write a.js`.", result


def test_a_formatter_that_refuses_the_base_s_settings_is_named_with_its_words(repo):
    tool("clang-format")
    repo.change({".clang-format": "NotYetKnown: true\n", "a.c": "int a;\n"}, {"b.c": "int  b;\n"})

    result = lint(repo)

    assert (result.code, result.findings()) == (PASS, []), result
    reason = result.stage("lint")["reason"]
    assert re.search(r"not run: `clang-format` \(failed .*the base too: `.*\.clang-format", reason)
