"""What every benchmark shares: figures, timing, and throw-away repositories."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
GATE = Path(os.environ.get("GATE_BINARY", ROOT / "build/bin/gate"))
TOOLS = Path(os.environ.get("GATE_TOOLS", "/opt/gate-tools"))
DATA = Path(os.environ.get("GATE_TEST_DATA", ROOT.parent / "shared/data"))
ENV = {
    "PATH": f"{TOOLS}/bin:/usr/bin:/bin:/usr/sbin:{os.environ['PATH']}",
    "HOME": os.environ.get("HOME", "/"),
    "LANG": "C.UTF-8",
    "GIT_CONFIG_GLOBAL": "/dev/null",
    "GIT_AUTHOR_NAME": "Author",
    "GIT_AUTHOR_EMAIL": "author@example.invalid",
    "GIT_COMMITTER_NAME": "Author",
    "GIT_COMMITTER_EMAIL": "author@example.invalid",
}

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str  # "x" for a ratio, or "%", "ms", "s", "MB"
    at_most: float | None = None
    at_least: float | None = None
    detail: str = ""  # such as the two times behind a ratio

    @property
    def met(self) -> bool:
        return (self.at_most is None or self.value <= self.at_most) and (
            self.at_least is None or self.value >= self.at_least
        )


@dataclass(frozen=True)
class Cost:
    seconds: float  # wall time
    cpu_seconds: float
    megabytes: float  # peak resident memory of the largest process


def measure_once(
    command: Command, cwd: Path | None, env: Mapping[str, str] | None, codes: Sequence[int]
) -> Cost:
    with tempfile.TemporaryFile() as output, tempfile.NamedTemporaryFile("r") as memory:
        # A child of this interpreter would inherit its peak memory, so GNU time stands between.
        timed = ["/usr/bin/time", "-q", "-f", "%M", "-o", memory.name, *command]
        start = time.perf_counter()
        child = subprocess.Popen(
            timed, cwd=cwd, env=ENV | dict(env or {}), stdout=output, stderr=output
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in codes:
            output.seek(0)
            said = output.read(3000).decode(errors="replace")
            raise RuntimeError(f"{command} exited with {child.returncode}:\n{said}")
        return Cost(seconds, usage.ru_utime + usage.ru_stime, int(memory.read()) / 1024)


def measure(
    *commands: Command,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    runs: int = 5,
    codes: Sequence[int] = (0,),
) -> list[Cost]:
    """The median cost of each command, over runs that take turns. Other exit codes are errors."""
    rounds = [[measure_once(each, cwd, env, codes) for each in commands] for _ in range(runs)]
    return [
        Cost(
            statistics.median(cost.seconds for cost in costs),
            statistics.median(cost.cpu_seconds for cost in costs),
            statistics.median(cost.megabytes for cost in costs),
        )
        for costs in zip(*rounds, strict=True)
    ]


def output_of(
    command: Command, cwd: Path, codes: Sequence[int] = (0,), env: Mapping[str, str] | None = None
) -> str:
    done = subprocess.run(
        command, cwd=cwd, env=ENV | dict(env or {}), capture_output=True, text=True
    )
    if done.returncode not in codes:
        said = (done.stdout + done.stderr)[-3000:]
        raise RuntimeError(f"{command} exited with {done.returncode}:\n{said}")
    return done.stdout


def count_mutants(report: Mapping[str, Any]) -> tuple[int, int]:
    """How many ran, and how many were killed. A time without any would flatter gate."""
    functions = report.get("functions", [])
    mutants = sum(function.get("mutants", 0) for function in functions)
    if mutants == 0 or any("mutants" not in function for function in functions):
        raise RuntimeError(f"gate did not run mutants of every changed function: {functions}")
    return mutants, sum(function["killed"] for function in functions)


def share_packages(prefix: Path, repo: Path) -> None:
    """Gives the checkout the node_modules that are installed under `prefix`."""
    copy = ["cp", "-aT", "--remove-destination", prefix / "node_modules", repo / "node_modules"]
    if subprocess.run([*copy, "--link"], stderr=subprocess.DEVNULL).returncode != 0:
        subprocess.run(copy, check=True)


def git(repo: Path, *arguments: str, stdin: bytes | None = None) -> str:
    done = subprocess.run(
        ["git", *arguments], cwd=repo, env=ENV, input=stdin, check=True, stdout=subprocess.PIPE
    )
    return done.stdout.decode(errors="replace").strip()


def commit(repo: Path, files: Mapping[str, str | bytes], message: str = "A change") -> str:
    for name, content in files.items():
        path = repo / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    git(repo, "add", "-A")
    git(repo, "-c", "gc.auto=0", "commit", "-q", "--allow-empty", "-m", message)
    return git(repo, "rev-parse", "HEAD")


@contextmanager
def repository() -> Iterator[Path]:
    """An empty repository on the branch main, with room for other files in its parent."""
    with tempfile.TemporaryDirectory(prefix="bench-") as folder:
        repo = Path(folder) / "repo"
        repo.mkdir()
        git(repo, "init", "-q", "-b", "main")
        yield repo
