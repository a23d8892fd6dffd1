"""What the test stages cost, beside the bare suite.

The project has 24 modules with a pytest file each, and its tests compute rather than sleep, so
runs that share the cores slow each other down. The long suite takes over 20 seconds and the short
one a few. The fix edits a module and its tests, so gate also runs the new tests on the base and the
old tests on the new code, and measures the coverage and the mutants of the changed lines. The break
edits a module alone. The JUnit figures are for a whole `gate run` whose command copies a ready
report.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from harness import GATE, Figure, commit, count_mutants, git, measure, repository

MODULES = 24
TESTS_PER_MODULE = 5
JUNIT_TESTS = 200_000
GATE_RUN = [GATE, "run", "--base", "main", "--only", "focused,broad", "--jobs", "2"]
BARE = ["pytest", "-q", "-p", "no:cacheprovider"]

TEST = """
def test_{n}():
    burn({seconds})
    assert double(2) == 4
"""
BURN = """import time

def burn(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass
"""
FIXED = """def double(n):
    if n > 1000:
        return 2000
    result = n + n
    if result < 0:
        result = 0
    return result
"""
PROOF = """
def test_doubles_within_bounds():
    assert [double(n) for n in (-1, 3, 1000, 1001)] == [0, 6, 2000, 2000]
"""


@dataclass(frozen=True)
class Times:
    bare: float
    fix: float
    broken: float
    mutants: int


def module(operator: str) -> str:
    return f"def double(n):\n    return n {operator} n\n"


def tests(index: int, seconds: float) -> str:
    each = seconds / MODULES / TESTS_PER_MODULE
    body = "".join(TEST.format(n=n, seconds=each) for n in range(TESTS_PER_MODULE))
    return f"from burner import burn\nfrom part{index} import double\n{body}"


def time_suite(seconds: float, runs: int) -> Times:
    with repository() as repo:
        files = {"burner.py": BURN, "pytest.ini": "[pytest]\n", "tests/__init__.py": ""}
        for index in range(MODULES):
            files[f"part{index}.py"] = module("*")
            files[f"tests/test_part{index}.py"] = tests(index, seconds)
        commit(repo, files)
        [bare] = measure(BARE, cwd=repo, runs=runs, env={"PYTHONDONTWRITEBYTECODE": "1"})

        git(repo, "checkout", "-q", "-b", "fix")
        commit(repo, {"part0.py": FIXED, "tests/test_part0.py": tests(0, seconds) + PROOF})
        report = repo.parent / "report.json"
        keeping = ["sh", "-c", '"$@" --format json >"$0"', report, *GATE_RUN]
        [fix] = measure(keeping, cwd=repo, runs=runs)
        mutants, _ = count_mutants(json.loads(report.read_text()))

        git(repo, "checkout", "-q", "-b", "break", "main")
        commit(repo, {"part0.py": module("-")})
        [broken] = measure(GATE_RUN, cwd=repo, runs=runs, codes=[1])
    return Times(bare.seconds, fix.seconds, broken.seconds, mutants)


def describe_fix(times: Times) -> str:
    return f"{times.fix:.1f} s with {times.mutants} mutants, against {times.bare:.1f} s"


def cost_of_break(name: str, times: Times, at_most: float) -> Figure:
    detail = f"{times.broken:.1f} s against {times.bare:.1f} s"
    title = f"a broken test, beside the bare {name} suite"
    return Figure(title, times.broken / times.bare, "x", at_most=at_most, detail=detail)


def large_report() -> Iterator[Figure]:
    cases = "".join(
        f'<testcase classname="tests.test_part{n // 100}" name="test_case[{n}]" time="0.001"/>\n'
        for n in range(JUNIT_TESTS)
    )
    with repository() as repo:
        report = f"<testsuite>\n{cases}</testsuite>\n"
        commit(repo, {"ready.xml": report, ".gate.yml": "test: cp ready.xml {report}\n"})
        git(repo, "checkout", "-q", "-b", "topic")
        commit(repo, {"part.py": module("+")})
        [cost] = measure(GATE_RUN, cwd=repo, runs=3)
    yield Figure("a JUnit file of 200,000 tests, time", cost.seconds, "s", at_most=2)
    yield Figure("a JUnit file of 200,000 tests, memory", cost.megabytes, "MB", at_most=300)


def run() -> Iterator[Figure]:
    yield from large_report()
    short = time_suite(3, runs=3)
    title = "a proven fix, added to the bare short suite"
    yield Figure(title, short.fix - short.bare, "s", at_most=10, detail=describe_fix(short))
    yield cost_of_break("short", short, at_most=1.5)
    long = time_suite(20, runs=1)
    title = "a proven fix, beside the bare long suite"
    yield Figure(title, long.fix / long.bare, "x", at_most=1.4, detail=describe_fix(long))
    yield cost_of_break("long", long, at_most=0.5)
