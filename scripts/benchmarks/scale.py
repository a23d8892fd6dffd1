"""The static verdict: how soon it comes, and how it grows.

Repositories are generated and packed. Their files are 40 lines of Python, 100 to a folder. The
policy names no linter and no tests, so only the built-in checks run. The peer for a small change is
`git diff` over the same two commits. Growth is the cost at ten times the size over the cost at one.
"""

import json
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import GATE, Command, Cost, Figure, git, measure, repository

Files = dict[str, str]
POLICY = {".gate.yml": "lint: []\ntest: []\n"}
VERDICTS = (0, 1, 3)


def modules(count: int, edition: int = 0, extra: str = "") -> Files:
    def text(number: int) -> str:
        steps = (
            f"def step_{n}(value):\n    return value * {n} + {number}\n\n\n" for n in range(10)
        )
        return "".join(steps) + f"EDITION = {edition}\n{extra}"

    return {f"src/part{n // 100}/module{n}.py": text(n) for n in range(count)}


def lockfile(count: int) -> Files:
    packages = {f"node_modules/package-number-{n}": {"version": "1.0.0"} for n in range(count)}
    return {"package-lock.json": json.dumps({"lockfileVersion": 3, "packages": packages}, indent=2)}


def make_history(repo: Path, base: Files, commits: list[Files]) -> None:
    def commit(branch: str, files: Files, start: str = "") -> str:
        head = f"commit refs/heads/{branch}\ncommitter A <a@example.invalid> 1 +0000\ndata 1\n.\n"
        return (head + start) + "".join(
            f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items()
        )

    stream = [commit("main", POLICY | base), commit("topic", commits[0], "from refs/heads/main\n")]
    stream += [commit("topic", files) for files in commits[1:]]
    git(repo, "fast-import", "--quiet", stdin="".join(stream).encode())
    git(repo, "repack", "-adfq", "--window=2")


def make_index(folder: Path) -> Path:
    affected = {"package": {"ecosystem": "npm", "name": "unused"}, "versions": ["1.0.0"]}
    record = {"id": "TEST-1", "modified": "2026-01-01T00:00:00Z", "affected": [affected]}
    (folder / "exports/npm").mkdir(parents=True)
    with zipfile.ZipFile(folder / "exports/npm/all.zip", "w") as archive:
        archive.writestr("TEST-1.json", json.dumps(record))
    update = [GATE, "db", "update", "--from", folder / "exports", "--advisories", folder / "index"]
    measure(update, runs=1)
    return folder / "index"


def judge(base: Files, commits: list[Files], *peers: Command, runs: int = 3) -> list[Cost]:
    with repository() as repo:
        make_history(repo, base, commits)
        gate = [GATE, "run", "--base", "main", "--head", "topic", "--format", "json"]
        gate += ["--advisories", make_index(repo.parent)]
        return measure(gate, *peers, cwd=repo, runs=runs, codes=VERDICTS)


def growth(
    name: str, size: int, make: Callable[[int], tuple[Files, list[Files]]]
) -> Iterator[Figure]:
    (small,), (large,) = judge(*make(size)), judge(*make(size * 10))
    subject = f"{size * 10:,} {name} against {size:,}"
    times = f"{large.seconds:.2f} s, {small.seconds:.2f} s"
    memories = f"{large.megabytes:.0f} MB, {small.megabytes:.0f} MB"
    yield Figure(f"Time, {subject}", large.seconds / small.seconds, "x", at_most=11, detail=times)
    yield Figure(
        f"Memory, {subject}", large.megabytes / small.megabytes, "x", at_most=11, detail=memories
    )
    if name == "changed files":
        yield Figure(f"{size * 10:,} changed files", large.seconds, "s", at_most=10)


def run() -> Iterator[Figure]:
    change = [modules(10, edition=1, extra="RESULT = eval('1')\n")]
    small, diff = judge(modules(100), change, ["git", "diff", "main", "topic"], runs=21)
    (large,) = judge(modules(100_000), change, runs=21)
    peer = f"{small.seconds / diff.seconds:.0f} times `git diff`"
    yield Figure("A 10-file change", small.seconds * 1000, "ms", at_most=100, detail=peer)
    yield Figure(
        "The same among 100,000 files",
        large.seconds / small.seconds,
        "x",
        at_most=2,
        detail=f"{large.seconds * 1000:.0f} ms",
    )
    yield from growth("changed files", 2000, lambda n: (modules(n), [modules(n, edition=1)]))
    yield from growth("commits", 500, lambda n: ({}, [modules(1, edition=i) for i in range(n)]))
    yield from growth("packages", 5000, lambda n: (lockfile(1), [lockfile(n)]))
    yield from growth("findings", 2000, lambda n: ({}, [modules(n // 10, extra=risky_lines(10))]))


def risky_lines(count: int) -> str:
    return "".join(f"eval(input_{n})\n" for n in range(count))
