"""Under every runner, probes and mutants fit awkward code and change nothing that it computes."""

import json
from pathlib import Path

import pytest
from support.repo import PASS
from support.runners import install
from support.suites import functions, judge

pytestmark = pytest.mark.outside_tools


def construct(language):
    return (Path(__file__).parent / "constructs" / f"{language}.txt").read_text()


def python(test):
    outcome = ["A", "B", "C", [0, 2, 4, 500], 5, 15, (["A", "B", "5", *"ééé"], 4), (["X"], -1)]
    expected = repr(repr([*outcome, 7, 27, "A docstring is no line."]))
    files = {"tests/__init__.py": "", "tests/test_calc.py": test.format(expected)}
    return "calc.py", construct("python"), files


def script(command, head, path="calc.js", language="javascript", end="module.exports = outcome;\n"):
    expected = {
        "javascript": '[4.5,{"n":1,"next":2},"A","C","B130",[0,2,4],96]',
        "typescript": "[[3,15],7,true]",
    }[language]
    test = f"""
        describe('calc', () => {{
          it('is idle', () => assert.ok(1 < 2));
          it('computes', () => assert.equal(outcome(), '{expected}'));
        }});
        """
    files = {
        "package.json": json.dumps({"scripts": {"test": command}}),
        f"test/calc.test{Path(path).suffix}": head + test,
    }
    return path, construct(language) + end, files


REQUIRE = "const assert = require('assert');\nconst outcome = require('../calc');\n"
IMPORT = "import assert from 'assert';\nimport { describe, it } from 'vitest';\n"
PROJECTS = {
    "pytest": python(
        "import calc\ndef test_idle():\n    assert 1 < 2\n"
        "def test_computes():\n    assert calc.outcome() == {}\n"
    ),
    "unittest": python(
        "import unittest, calc\nclass T(unittest.TestCase):\n"
        "    def test_idle(self):\n        self.assertTrue(1 < 2)\n"
        "    def test_computes(self):\n        self.assertEqual(calc.outcome(), {})\n"
    ),
    "jest": script("jest", REQUIRE),
    "mocha": script("NODE_OPTIONS=--no-warnings mocha", REQUIRE),
    "node": script("node --test", REQUIRE + "const { describe, it } = require('node:test');\n"),
    "vitest": script(
        "vitest",
        IMPORT + "import outcome from '../calc';\n",
        "calc.ts",
        "typescript",
        "export default outcome;\n",
    ),
    "go": (
        "calc/calc.go",
        construct("go"),
        {
            "go.mod": "module shop.example/m\n\ngo 1.19\n",
            "calc/calc_test.go": 'package calc\nimport "testing"\nfunc TestIdle(t *testing.T) {}\n'
            'func TestComputes(t *testing.T) {\nt.Run("all", func(t *testing.T) {\n'
            'if Outcome() != "{5}AB+C14 15" { t.Fatal(Outcome()) }\n})\n}\n',
        },
    ),
    "cargo": (
        "src/lib.rs",
        construct("rust"),
        {
            "Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n'
            "[lib]\ndoctest = false\n",
            "tests/calc.rs": "#[test]\nfn idle() { assert!(1 < 2); }\n#[test]\nfn computes() {\n"
            'assert_eq!(calc::outcome(), r#"7 [Ok("A"), Ok("B"), Ok("C")] ab Some(6)"#);\n}\n',
        },
    ),
    "ctest": (
        "calc.c",
        construct("c"),
        {
            "CMakeLists.txt": "cmake_minimum_required(VERSION 3.21)\n"
            "set(CMAKE_C_COMPILER_FORCED ON)\nproject(calc C)\nenable_testing()\n"
            "add_compile_options(-Wall -Wextra -Wunused-macros -Werror)\n"
            "add_executable(check calc.c tests/main.c)\n"
            "add_test(NAME idle COMMAND true)\nadd_test(NAME computes COMMAND check)\n",
            "tests/main.c": "#include <string.h>\nconst char *outcome(void);\n"
            'int main(void) { return strcmp(outcome(), "5 ABC 27") != 0; }\n',
        },
    ),
}
AT_COMPILE_TIME = "square"


def measure(repo, runner, save=str.encode, mutants=8):
    path, source, others = PROJECTS[runner]
    install(repo, runner)
    policy = repo.path / ".gate.yml"
    settings = json.loads(policy.read_text()) if policy.exists() else {}
    settings["strength"] = {"mutants": mutants, "time": "1h"}
    repo.change(others | {".gate.yml": json.dumps(settings)}, {path: save(source)})
    result = judge(repo, only="broad")
    assert result.code == PASS, result
    accounts = functions(result)
    accounts.pop(AT_COMPILE_TIME, None)
    marked = [number for number, line in enumerate(source.splitlines(), 1) if "not run" in line]
    missed = sorted(line for each in accounts.values() for line in each.get("lines_not_run", []))
    assert missed == marked, result
    assert all("lines_run" in each for each in accounts.values()), result
    return result, accounts


@pytest.mark.parametrize("runner", PROJECTS)
def test_lines_tests_and_mutants_are_counted(repo, runner):
    result, accounts = measure(repo, runner)
    assert {each["tests"] for name, each in accounts.items() if "ever" not in name} == {1}, result
    assert not any("more_tests" in each for each in accounts.values()), result
    assert sum(each.get("mutants", 0) for each in accounts.values()) == 8, result
    assert sum(each.get("killed", 0) for each in accounts.values()) >= 6, result
    assert "but none runs" in result.report["headline"]


@pytest.mark.parametrize("runner", ["unittest", "node"])
def test_line_ends_and_a_byte_order_mark_change_nothing(repo, runner):
    result, _ = measure(
        repo, runner, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"), 2
    )
    assert result.findings("test/uncovered")


def test_mutants_under_make_start_from_one_build(repo):
    makefile = b"test: check\n\t./check\ncheck: calc.c check.c\n\tcc -o check calc.c check.c\n"
    check = "int twice(int);\nint main(void) { return twice(3) != 6; }\n"
    policy = "test: make test\nstrength: {time: 1h}\n"
    repo.change(
        {"Makefile": makefile, "calc.c": "", "check.c": check, ".gate.yml": policy},
        {"calc.c": "int twice(int number) { return number * 2; }\n"},
    )
    result = judge(repo, "--out", repo.home / "out", only="broad")
    assert functions(result)["twice"]["killed"] == 2
    logs = [each["log"] for each in result.report["commands"] if "mutant" in each["label"]]
    assert logs and not any("cc -o" in (repo.home / "out" / log).read_text() for log in logs)
