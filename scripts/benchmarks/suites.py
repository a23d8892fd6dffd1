"""What the test stages cost, beside the bare suite.

The project has 24 modules with a pytest file each, and its tests compute rather than sleep, so
runs that share the cores slow each other down. The long suite takes over 20 seconds and the short
one a few. The fix edits a module and its tests, so gate also runs the new tests on the base and the
old tests on the new code. The break edits a module alone. The JUnit figures are for a whole
`gate run` whose command copies a ready report.
"""

from collections.abc import Iterator

from harness import GATE, Figure, commit, git, measure, repository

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


def module(operator: str) -> str:
    return f"def double(n):\n    return n {operator} n\n"


def tests(index: int, seconds: float) -> str:
    each = seconds / MODULES / TESTS_PER_MODULE
    body = "".join(TEST.format(n=n, seconds=each) for n in range(TESTS_PER_MODULE))
    return f"from burner import burn\nfrom part{index} import double\n{body}"


def suite(name: str, seconds: float, targets: tuple[float, float], runs: int) -> Iterator[Figure]:
    with repository() as repo:
        files = {"burner.py": BURN, "pytest.ini": "[pytest]\n", "tests/__init__.py": ""}
        for index in range(MODULES):
            files[f"part{index}.py"] = module("*")
            files[f"tests/test_part{index}.py"] = tests(index, seconds)
        commit(repo, files)
        [bare] = measure(BARE, cwd=repo, runs=runs, env={"PYTHONDONTWRITEBYTECODE": "1"})

        proof = tests(0, seconds) + "\ndef test_three():\n    assert double(3) == 6\n"
        changes = [
            ("a proven fix", {"part0.py": module("+"), "tests/test_part0.py": proof}, 0),
            ("a broken test", {"part0.py": module("-")}, 1),
        ]
        for (what, change, code), at_most in zip(changes, targets, strict=True):
            git(repo, "checkout", "-q", "-B", "topic", "main")
            commit(repo, change)
            [gated] = measure(GATE_RUN, cwd=repo, runs=runs, codes=[code])
            yield Figure(
                f"{what}, beside the bare {name} suite",
                gated.seconds / bare.seconds,
                "x",
                at_most=at_most,
                detail=f"{gated.seconds:.1f} s against {bare.seconds:.1f} s",
            )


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
    yield from suite("short", 3, (1.8, 1.5), runs=3)
    yield from suite("long", 20, (1.3, 0.5), runs=1)
