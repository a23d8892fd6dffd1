"""The built-in scanners: how often they hold a real commit, and what the lint stage costs.

GATE_BENCH_REPOS names clones of public projects, separated by colons. The last 100 commits on the
first-parent line of each are judged against their parents, with no linter, and count as held
for a finding of risky code or a secret, or a file that could not be read. The time is the lint
stage's own, so it includes the start of its workers and the `change/*` checks; it is taken on those
commits that change 8 to 12 files. Without the variable only the generated repositories are used.
The peer is bandit, on generated Python in which every file has to be parsed.
"""

import json
import os
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import ENV, GATE, Figure, commit, git, measure, repository

COMMITS = 100
VERDICTS = (0, 1, 3)
FUNCTION = """
def list_{n}(folder, pattern="*"):
    names = [name for name in os.listdir(folder) if not name.startswith("{n}")]
    if len(names) > {n}:
        raise ValueError(f"{{folder}} holds too many files")
    os.system("sync")
    return sorted(names, key=len)
"""


def module(number: int, functions: int) -> str:
    return f"import os  # {number}\n" + "".join(FUNCTION.format(n=n) for n in range(functions))


def lint(repo: Path, policy: Path, base: str, head: str, stages: str = "lint") -> list[str | Path]:
    sides = ["--repo", repo, "--base", base, "--head", head]
    return [GATE, "run", *sides, "--policy", policy, "--only", stages, "--format", "json"]


def report(command: list[str | Path]) -> dict[str, Any]:
    done = subprocess.run(command, env=ENV, capture_output=True, text=True)
    if done.returncode not in VERDICTS:
        raise RuntimeError(done.stderr)
    return json.loads(done.stdout)


def stage_milliseconds(command: list[str | Path]) -> float:
    stages = [stage for _ in range(5) for stage in report(command)["stages"]]
    return statistics.median(stage["duration_ms"] for stage in stages if stage["name"] == "lint")


def held_by(command: list[str | Path]) -> dict[str, str]:
    """The rules of the scanners that hold a commit, each with its action."""
    return {
        finding["rule"]: finding["action"]
        for finding in report(command)["findings"]
        if finding["rule"].startswith(("risky/", "secret/", "gate/"))
        and finding["action"] in ("review", "block")
    }


def replay(repos: list[Path], policy: Path) -> Iterator[Figure]:
    times = []
    everything: list[dict[str, str]] = []
    for repo in repos:
        heads = git(repo, "rev-list", "--first-parent", "--min-parents=1", f"-{COMMITS}", "HEAD")
        held = {}
        for head in heads.split():
            held[head[:7]] = held_by(lint(repo, policy, f"{head}^", head, "lint,secrets"))
            if 8 <= len(git(repo, "diff", "--name-only", f"{head}^", head).splitlines()) <= 12:
                times.append(stage_milliseconds(lint(repo, policy, f"{head}^", head)))
        everything += held.values()
        named = [f"{head} ({', '.join(rules)})" for head, rules in held.items() if rules]
        name = f"Commits of {repo.name} that the scanners hold"
        yield Figure(name, 100 * len(named) / len(held), "%", detail=" ".join(named))
    if everything:
        for action, target in (("review", 3), ("block", 0)):
            count = sum(action in rules.values() for rules in everything)
            detail = f"{count} of {len(everything)}"
            share = 100 * count / len(everything)
            yield Figure(f"All commits: {action}", share, "%", at_most=target, detail=detail)
    if times:
        detail = f"{len(times)} commits; the slowest took {max(times):g} ms"
        name = "Built-in checks on a real change of about 10 files, median"
        yield Figure(name, statistics.median(times), "ms", at_most=30, detail=detail)


def generated(repo: Path, policy: Path) -> Iterator[Figure]:
    base = commit(repo, {f"small/m{n}.py": module(n, 20) for n in range(10)})
    head = commit(repo, {f"small/m{n}.py": module(n, 21) for n in range(10)})
    took = stage_milliseconds(lint(repo, policy, base, head))
    yield Figure("Built-in checks on 10 files of 150 lines, all parsed", took, "ms", at_most=30)

    base, head = head, commit(repo, {f"many/m{n}.py": module(n, 20) for n in range(200)})
    peer = ["bandit", "-q", "-r", "many"]
    ours, theirs = measure(lint(repo, policy, base, head), peer, cwd=repo, runs=3, codes=VERDICTS)
    detail = f"{ours.seconds:.2f} s and {theirs.seconds:.2f} s"
    yield Figure(
        "Faster than bandit on 200 files", theirs.seconds / ours.seconds, "x", detail=detail
    )

    files = {f"huge/{n // 200}/m{n}.py": module(n, 2) for n in range(20_000)}
    base, head = head, commit(repo, files)
    (cost,) = measure(lint(repo, policy, base, head), runs=1, codes=VERDICTS)
    detail = f"{cost.cpu_seconds:.1f} s of processor time, {cost.megabytes:.0f} MB"
    yield Figure("20,000 added files, all parsed", cost.seconds, "s", at_most=10, detail=detail)


def run() -> Iterator[Figure]:
    repos = [Path(path) for path in os.environ.get("GATE_BENCH_REPOS", "").split(":") if path]
    with repository() as repo:
        policy = repo.parent / "policy.yml"
        policy.write_text("lint: []\ntest: []\n")
        yield from replay(repos, policy)
        yield from generated(repo, policy)
