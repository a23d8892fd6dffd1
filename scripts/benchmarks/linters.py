"""The lint stage with ruff, beside ruff alone.

Each changed Python file has ten old findings, and the change shifts them all. The peer is ruff,
run twice over the same files, which is the least that any comparison of base and head costs. The
scaling figure is the stage's time for 2,000 such files over its time for 200.
"""

from collections.abc import Iterator

from harness import GATE, Cost, Figure, commit, git, measure, repository

FAULTS = "".join(f"print(undefined_{number})\n" for number in range(10))
RUFF = "ruff check --no-cache --exit-zero --output-format sarif ."


def costs(files: int) -> list[Cost]:
    with repository() as repo:
        base = {f"src/m{number}.py": f"# {number}\n{FAULTS}" for number in range(files)}
        commit(repo, base | {"ruff.toml": ""})
        git(repo, "checkout", "-q", "-b", "topic")
        commit(repo, {path: "shifted = True\n" + text for path, text in base.items()})
        gate = [GATE, "run", "--base", "main", "--only", "lint"]
        return measure(gate, ["sh", "-c", f"{RUFF}; {RUFF}"], cwd=repo, runs=3)


def ratio(name: str, left: Cost, right: Cost, at_most: float | None = None) -> Figure:
    detail = f"{left.seconds * 1000:.0f} ms and {right.seconds * 1000:.0f} ms"
    return Figure(name, left.seconds / right.seconds, "x", at_most=at_most, detail=detail)


def run() -> Iterator[Figure]:
    small, peer = costs(200)
    large, _ = costs(2000)
    yield ratio("Lint stage on 200 files, over ruff run twice", small, peer)
    yield ratio("Lint stage, ten times the files and findings", large, small, at_most=12)
