"""What a small change and a mechanical one cost, in wall time and in processor time.

The small change adds ten source files and a package-lock.json of 700 packages, as in `sca`,
whose advisories it uses. The peer is `git diff` over the same two commits.

The rename moves a package of modules, each of which imports three others, so every file is both
renamed and edited. It is done in Python and in TypeScript, and again at ten times the size.
"""

from collections.abc import Callable, Iterator

from harness import GATE, Cost, Figure, commit, git, measure, repository
from sca import VERDICTS, add_lockfile_change, judge

RENAMED = 1600
Package = Callable[[str, int], dict[str, str]]


def neighbours(number: int, count: int) -> list[int]:
    return [(number + step) % count for step in (1, 7, 31)]


def python_package(name: str, count: int) -> dict[str, str]:
    def text(number: int) -> str:
        imports = (f"from {name}.module{n} import step_{n}_0\n" for n in neighbours(number, count))
        steps = (
            f"\n\ndef step_{number}_{n}(value):\n    if value > {n}:\n        return value * {n}\n"
            f"    return [item + {number} for item in range(value)]\n"
            for n in range(10)
        )
        return "".join([*imports, *steps])

    return {f"{name}/module{n}.py": text(n) for n in range(count)}


def typescript_package(name: str, count: int) -> dict[str, str]:
    def text(number: int) -> str:
        imports = (
            f"import {{ step_{n}_0 }} from '../{name}/module{n}';\n"
            for n in neighbours(number, count)
        )
        steps = (
            f"\nexport function step_{number}_{n}(value: number): number {{\n"
            f"  if (value > {n}) return value * {n};\n"
            f"  return [value].map((item) => item + {number})[0];\n}}\n"
            for n in range(10)
        )
        return "".join([*imports, *steps])

    return {f"{name}/module{n}.ts": text(n) for n in range(count)}


def judge_rename(package: Package, count: int) -> Cost:
    with repository() as repo:
        commit(repo, package("shop", count) | {".gate.yml": "lint: []\ntest: []\n"})
        git(repo, "checkout", "-q", "-b", "topic")
        git(repo, "rm", "-rq", "shop")
        commit(repo, package("store", count))
        git(repo, "repack", "-adq")
        return measure([GATE, "run", "--base", "main"], cwd=repo, runs=1, codes=(0, 3))[0]


def renames(language: str, package: Package) -> Iterator[Figure]:
    small, large = (judge_rename(package, count) for count in (RENAMED, RENAMED * 10))
    subject = f"Processor time of a rename across {RENAMED:,} files of {language}"
    yield Figure(
        subject, small.cpu_seconds, "s", at_most=5, detail=f"{small.seconds:.1f} s of wall"
    )
    yield Figure("At ten times the size", large.cpu_seconds / small.cpu_seconds, "x", at_most=11)


def run() -> Iterator[Figure]:
    with repository() as repo:
        index = add_lockfile_change(repo)
        commands = judge("lint,secrets,sca", index), ["git", "diff", "main", "topic"]
        ours, diff = measure(*commands, cwd=repo, runs=31, codes=VERDICTS)
    yield Figure(
        "The static verdict on a change with a lockfile, over `git diff`",
        ours.seconds / diff.seconds,
        "x",
        at_most=8,
        detail=f"{ours.seconds * 1000:.0f} ms ({ours.cpu_seconds * 1000:.0f} ms of CPU) against "
        f"{diff.seconds * 1000:.1f} ms",
    )
    yield from renames("Python", python_package)
    yield from renames("TypeScript", typescript_package)
