"""The secrets stage beside trivy's secret scanner and `git grep`.

Found: one credential of each format is planted in each of ten contexts (plain, CRLF, binary, a long
line, UTF-16, base64 on one line and wrapped, a JSON string, a URL, a notebook), a file each. A file
counts as found if anything is reported in it. Look-alikes are placeholders, references, wrong
checksums, public values and code; one is flagged if gate blocks or asks for review, or if trivy
reports it above LOW. The generator shares no code with the scanner, but both were written from one
list of formats by one author, so these figures say nothing of formats that are not on that list.

Clean source is the system's Python and Perl libraries and C headers. trivy reads a checkout of
every third file, and gate the same files from their commit; `git grep` and gate both read all of
them from one packed commit. Times are for the whole process.
"""

import json
import random
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import ENV, GATE, ROOT, Command, Figure, commit, git, measure, repository

sys.path.append(str(ROOT / "tests/e2e"))
from support.credentials.lookalikes import lookalikes
from support.credentials.plants import ATTRIBUTES, planted_files

SCAN = [GATE, "scan", "--only", "secrets", "--format", "json"]
VERDICTS = (0, 1, 3)
SEED = 20260101  # not one that the tests use
SOURCE_FOLDERS = ("usr/lib/python3*", "usr/share/perl*", "usr/include")
SOURCE_SUFFIXES = {".py", ".pl", ".pm", ".pod", ".h", ".hpp", ".tcc"}
TRIVY_SHARE = 3
SLOW_UNITS = ("-eyJ", "token=", "http://a:b@c ", "AKIA ", "\\\\n", "QUFB", "key:{", "curl -u ")


def trivy(repo: Path) -> Command:
    quiet = ["--quiet", "--skip-version-check", "--disable-telemetry", "--offline-scan"]
    cache = ["--cache-dir", repo.parent / "cache", "--cache-backend", "memory"]
    return ["trivy", "fs", "--scanners", "secret", "--format", "json", *quiet, *cache, "."]


def output_of(command: Command, repo: Path) -> dict:
    return json.loads(subprocess.run(command, cwd=repo, env=ENV, stdout=subprocess.PIPE).stdout)


def gate_reports(repo: Path) -> dict[str, bool]:
    """Each path with a finding, and whether one of them blocks or needs review."""
    paths: dict[str, bool] = {}
    for finding in output_of(SCAN, repo)["findings"]:
        if finding["rule"].startswith("secret/"):
            paths[finding["path"]] = paths.get(finding["path"]) or finding["action"] != "note"
    return paths


def trivy_reports(repo: Path) -> dict[str, bool]:
    return {
        result["Target"]: any(secret["Severity"] != "LOW" for secret in result["Secrets"])
        for result in output_of(trivy(repo), repo).get("Results", [])
        if result.get("Secrets")
    }


def accuracy() -> Iterator[Figure]:
    rng = random.Random(SEED)
    planted = {path: content for path, (_, content) in planted_files(rng).items()}
    alike = {f"alike/{name}.txt": text for name, text in lookalikes(rng).items()}
    with repository() as repo:
        commit(repo, planted | alike | {".gitattributes": ATTRIBUTES})
        ours, theirs = gate_reports(repo), trivy_reports(repo)

    def found(reports: dict[str, bool], folder: str = "") -> float:
        paths = [path for path in planted if path.startswith(folder)]
        return 100 * sum(path in reports for path in paths) / len(paths)

    def flagged(reports: dict[str, bool]) -> float:
        return 100 * sum(reports.get(path, False) for path in alike) / len(alike)

    peer = f"trivy {found(theirs):.1f}% ({found(theirs, 'plain/'):.1f}% in plain text)"
    detail = f"of {len(planted)}; {peer}"
    yield Figure("Planted credentials found", found(ours), "%", at_least=97, detail=detail)
    detail = f"of {len(alike)}; trivy {flagged(theirs):.1f}%"
    yield Figure("Look-alikes that are flagged", flagged(ours), "%", at_most=3, detail=detail)


def system_source() -> list[Path]:
    return sorted(
        path
        for pattern in SOURCE_FOLDERS
        for folder in Path("/").glob(pattern)
        for path in folder.rglob("*")
        if path.suffix in SOURCE_SUFFIXES and path.is_file() and not path.is_symlink()
    )


def commit_source(repo: Path, files: list[Path]) -> str:
    """Returns the size, for a figure's detail."""
    for source in files:
        # trivy skips what is under usr/.
        target = repo / "source" / "-".join(source.parts[2:4]) / Path(*source.parts[4:], "")
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    git(repo, "-c", "core.bigFileThreshold=1", "add", "-A")  # straight into one pack
    commit(repo, {})
    return f"{sum(path.stat().st_size for path in files) / 1e6:.0f} MB"


def beside_trivy(files: list[Path]) -> Iterator[Figure]:
    with repository() as repo:
        size = commit_source(repo, files[::TRIVY_SHARE])
        ours, theirs = measure(SCAN, trivy(repo), cwd=repo, runs=3, codes=VERDICTS)
    detail = f"{size}: gate {ours.seconds:.2f} s, trivy {theirs.seconds:.1f} s"
    ratio = theirs.seconds / ours.seconds
    yield Figure("Secret scan, times faster than trivy", ratio, "x", at_least=20, detail=detail)


def beside_git_grep(files: list[Path]) -> Iterator[Figure]:
    grep = ["git", "grep", "-c", "-F", "password", "HEAD"]
    with repository() as repo:
        size = commit_source(repo, files)
        actions = [finding["action"] for finding in output_of(SCAN, repo)["findings"]]
        ours, theirs = measure(SCAN, grep, cwd=repo, codes=VERDICTS)
    detail = f"{size}, {len(files)} files; {actions.count('review')} for review"
    yield Figure("Blocks on clean source", actions.count("block"), "", at_most=0, detail=detail)
    detail = f"{size}: gate {ours.seconds:.2f} s, git grep {theirs.seconds:.2f} s"
    ratio = ours.seconds / theirs.seconds
    yield Figure("Secret scan over `git grep` for one word", ratio, "x", at_most=2, detail=detail)


def seconds_on_hostile(size: int) -> float:
    with repository() as repo:
        commit(repo, {f"{n}": unit * (size // len(unit)) for n, unit in enumerate(SLOW_UNITS)})
        return measure(SCAN, cwd=repo, runs=3, codes=VERDICTS)[0].cpu_seconds


def hostile() -> Iterator[Figure]:
    small, large = seconds_on_hostile(200_000), seconds_on_hostile(2_000_000)
    detail = f"{small:.2f} s and {large:.2f} s of CPU for {len(SLOW_UNITS)} files of 0.2 and 2 MB"
    name = "Secret scan of ten times the hostile input"
    yield Figure(name, large / small, "x", at_most=13, detail=detail)


def run() -> Iterator[Figure]:
    yield from accuracy()
    files = system_source()
    yield from beside_trivy(files)
    yield from beside_git_grep(files)
    yield from hostile()
