"""The sandbox's start-up, and what observing a test suite costs.

Start-up is `gate exec -- true` in a small repository, beside `bwrap --unshare-all` with the system
bound read-only. Each sample is 50 starts in a shell loop. bubblewrap is given no overlay, system
call filter or observer, so it does less.

The large repository has 20,000 files, 20,000 commits and 1,000 tags, packed as in a fresh clone.
`git log -1` there shows what a command pays, once in a run, if it does look at the history.

The suite is 1,500 generated pytest tests in 50 files, each of which works on data and one in ten
of which writes a temporary file. It runs bare and under `gate exec` with observation on, and the
sandbox's start-up is part of its time. Neither keeps bytecode between runs.
"""

import shlex
from collections.abc import Iterator
from pathlib import Path

from harness import GATE, Command, Figure, commit, git, measure, repository

STARTS = 50
FILES, TESTS_PER_FILE = 50, 30
LARGE, COMMITS_PER_TAG = 20_000, 20
BWRAP = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev"]


def repeated(command: Command) -> Command:
    line = shlex.join(map(str, command))
    return ["sh", "-ec", f"for n in $(seq {STARTS}); do {line} </dev/null; done"]


def write_test(number: int) -> str:
    body = f"    text = json.dumps(list(range({1000 + number})))\n"
    if number % 10 == 0:
        body += "    (tmp_path / 'data').write_text(text)\n"
    fixture = "tmp_path" if number % 10 == 0 else ""
    return f"def test_{number}({fixture}):\n{body}    assert json.loads(text)[5] == 5\n"


def fill_large(repo: Path) -> None:
    stream = []
    for number in range(LARGE):
        text = "".join(f"value_{number}_{line} = {line * number}\n" for line in range(100))
        stream.append("commit refs/heads/main\ncommitter A <a@example.invalid> 1 +0000\ndata 0\n")
        stream.append(f"M 644 inline {number % 200}/{number}.py\ndata {len(text)}\n{text}\n")
        if number % COMMITS_PER_TAG == 0:
            stream.append(f"reset refs/tags/v{number}\nfrom refs/heads/main\n\n")
    git(repo, "fast-import", "--quiet", stdin="".join(stream).encode())
    git(repo, "pack-refs", "--all")
    git(repo, "reset", "-q", "--hard")


def compare_with_large(small: Path) -> Iterator[Figure]:
    with repository() as large:
        fill_large(large)
        starts = (
            repeated(["env", "-C", repo, GATE, "exec", "--", "true"]) for repo in (large, small)
        )
        costs = measure(*starts, runs=7)
        yield Figure(
            "`gate exec -- true` in a large repository against a small one",
            costs[0].seconds / costs[1].seconds,
            "x",
            at_most=1.2,
            detail=" against ".join(f"{cost.seconds / STARTS * 1000:.1f} ms" for cost in costs),
        )
        (history,) = measure([GATE, "exec", "--", "git", "log", "-1"], cwd=large, runs=3)
        yield Figure("`gate exec -- git log -1` in the large repository", history.seconds, "s")


def run() -> Iterator[Figure]:
    with repository() as repo:
        module = "import json\n" + "".join(map(write_test, range(TESTS_PER_FILE)))
        commit(repo, {f"test_{number}.py": module for number in range(FILES)})

        ours, peer = measure(
            repeated([GATE, "exec", "--", "true"]), repeated([*BWRAP, "true"]), cwd=repo, runs=7
        )
        each = [f"{cost.seconds / STARTS * 1000:.1f} ms" for cost in (ours, peer)]
        yield Figure(
            "`gate exec -- true` against bubblewrap",
            ours.seconds / peer.seconds,
            "x",
            at_most=2.5,
            detail=" against ".join(each),
        )

        yield from compare_with_large(repo)

        suite = ["/usr/bin/python3", "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"]
        observed, bare = measure([GATE, "exec", "--", *suite], suite, cwd=repo, runs=7)
        yield Figure(
            "Time that the sandbox and observation add to a test suite",
            (observed.seconds / bare.seconds - 1) * 100,
            "%",
            at_most=5,
            detail=f"{observed.seconds:.2f} s against {bare.seconds:.2f} s",
        )
