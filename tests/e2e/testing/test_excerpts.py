"""What real runners and builds print is cut down to the assertion or the compiler's line."""

import pytest
from support.calculators import PROJECTS, TWO, files
from support.machine import tool
from support.repo import PASS
from support.runners import install
from support.suites import judge

pytestmark = pytest.mark.outside_tools

BIG = "const big = (v) => ({a: 1, b: 2, c: 3, d: 4, e: 5, f: 6, g: 7, h: 8, i: {deep: v}});\n"
EXPECT = "it('big', () => { expect(big(9)).toEqual(big(6)); });\n"
# An error as Chai throws it.
ABRIDGED = """it('big', () => {
  const fields = {showDiff: true, actual: big(9), expected: big(6)};
  throw Object.assign(new Error('expected { a: 1, …(8) } to equal { a: 1, …(8) }'), fields);
});
"""
LONG_VALUES = {
    "pytest": ("def test_big():\n    assert [0] * 40 + [9] == [0] * 40 + [6]\n", "9 != 6"),
    "jest": (BIG + EXPECT, '"deep": 9'),
    "vitest": ("import { expect } from 'vitest';\n" + BIG + EXPECT, '"deep": 9'),
    "mocha": (BIG + ABRIDGED, "deep: 9"),
}


@pytest.mark.parametrize("runner", LONG_VALUES)
def test_long_values_are_shown_where_they_differ(repo, runner):
    project, (test, difference) = PROJECTS[runner], LONG_VALUES[runner]
    install(repo, runner)
    base = files(project, "+", TWO)
    repo.change(base, {project["file"]: base[project["file"]] + test})
    excerpt = judge(repo).finding("test/broken")["excerpt"]
    assert difference in excerpt and len(excerpt.splitlines()) <= 6, excerpt
    assert "node_modules" not in excerpt


@pytest.mark.parametrize("key", ["test", "setup"])
def test_a_build_that_fails_shows_the_compilers_line_alone(repo, key):
    makefile = f"all:\n\t{tool('gcc')} -fdiagnostics-color=always -Wall -c a.c\n".encode()
    policy = "test: make\n" if key == "test" else "setup: make\ntest: 'true'\n"
    source = "int f(int n) {\n  int unused;\n  return n;\n}\n"
    base = {".gate.yml": policy, "Makefile": makefile, "a.c": source}
    repo.change(base, {"a.c": source.replace("return n", "return m")})
    result = judge(repo)
    (excerpt,) = {finding["excerpt"] for finding in result.findings() if "excerpt" in finding}
    error, quoted = excerpt.splitlines()
    assert result.code != PASS and error.startswith("a.c:3:10: error:") and "return m" in quoted


def test_a_runner_that_reports_nothing_is_quoted(repo):
    project = PROJECTS["phpunit"]
    install(repo, "phpunit")
    repo.change(files(project, "+", TWO), files(project, "* *", TWO))
    excerpt = judge(repo).finding("test/no-report")["excerpt"]
    assert "syntax error" in excerpt and "#0" not in excerpt, excerpt
