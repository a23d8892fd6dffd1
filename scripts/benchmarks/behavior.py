"""How often `test/behavior` shows a real regression, how often it is wrong, and what it costs.

behavior.tsv lists commits of public libraries since 2019, newest first, in three sets. Whether one
is really a fix or a refactor is model-labelled, from its diff. None was chosen by gate's results.

- `fix`: the subject says "fix" or "bug", its tests fail without its source and pass with it, and
  the parent's tests pass either way; at most 8 for a library. The base is the parent with the fix's
  source, and the head is the parent: the fix is undone, and no test knows. Every third one of a
  library is `held-out`, and is not for tuning.
- `refactor`: the subject says refactor, simplify, clean up, faster or the like, and the commit
  changes a function's logic; at most 8 for a library. Some do change behaviour, by accident, so
  each finding is listed to be read.
- `merged`: the last 12 commits on the first-parent line that change source, for ten libraries.

Commits whose tests are not green offline are left out. The suites of node-semver, es-toolkit,
more-itertools and path-to-regexp are slow, so their commands name only the tests near the change.
A head keeps its subject at most, so that none declares an AI author.

GATE_BENCH_REPOS names clones, separated by colons, in folders called OWNER+NAME or NAME. They are
only read. What their tests need is on the machine or among their untracked files: `node_modules`,
and humanize's `_version.py` and package metadata. A library without a clone is skipped.

GATE_BENCH_CASES picks cases by globs of their set, language, library, name or commit, or by
`held-out` or `tuning`. A comma means "or" and a space "and": `fix tuning python,ufo`. Each case's
outcome goes to standard error as it comes. If GATE_BENCH_KEEP names a folder, each case leaves
there its repository, its `report.json`, and a script `run` that judges it again.
"""

import csv
import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from harness import ENV, GATE, Figure, git

RULE = "test/behavior"
SEED = 1
VERDICTS = (0, 1, 3)
FOUND_TARGET = 60
HELD_TARGET = 3
SECONDS_TARGET = 5
LANGUAGES = {"python": "Python", "javascript": "JavaScript and TypeScript"}


@dataclass(frozen=True)
class Case:
    repository: str  # OWNER/NAME
    language: str
    kind: str
    commit: str
    split: str  # of a fix: "held-out" or "tuning"
    source: str  # of a fix: the files to undo, separated by spaces
    command: str

    @property
    def library(self) -> str:
        return self.repository.partition("/")[2]

    @property
    def name(self) -> str:
        return f"{self.kind}-{self.library}-{self.commit[:8]}"

    def matches(self, glob: str) -> bool:
        words = (self.kind, self.language, self.library, self.name, self.split)
        return fnmatch(self.commit, glob + "*" * (len(glob) >= 7)) or any(
            fnmatch(word, glob) for word in words
        )


@dataclass(frozen=True)
class Outcome:
    case: Case
    report: dict[str, Any]

    @property
    def findings(self) -> list[dict[str, Any]]:
        return [finding for finding in self.report["findings"] if finding["rule"] == RULE]

    @property
    def functions(self) -> list[dict[str, Any]]:
        return self.report.get("functions", [])

    @property
    def inputs(self) -> int:
        return sum(function.get("inputs", 0) for function in self.functions)

    @property
    def details(self) -> dict[str, Any]:
        broad = next(stage for stage in self.report["stages"] if stage["name"] == "broad")
        return broad.get("details", {})

    @property
    def added_seconds(self) -> float:
        return self.details.get("behavior_ms", 0) / 1000

    @property
    def test_seconds(self) -> float:
        """The head's plain run of the suite."""
        suite = self.details["suites"][0]["name"]
        runs = (each for each in self.report["commands"] if each["label"] == suite)
        return next(runs)["duration_ms"] / 1000

    @property
    def is_green(self) -> bool:
        failed = self.details.get("failed", 0) + self.details.get("already_failing", 0)
        return self.details.get("tests", 0) > 0 and failed == 0

    @property
    def cause(self) -> str:
        """Why there is no finding."""
        if not self.functions:
            return "no changed function"
        if any(function.get("differing") for function in self.functions):
            return "a difference was not reported"
        if self.inputs:
            return "all inputs agreed"
        reasons = Counter(each["not_compared"] for each in self.functions if "not_compared" in each)
        return reasons.most_common(1)[0][0] if reasons else "nothing was compared"


def choose_cases() -> list[Case]:
    with Path(__file__).with_suffix(".tsv").open(newline="") as table:
        cases = [Case(**row) for row in csv.DictReader(table, delimiter="\t")]
    choices = [choice.split() for choice in os.environ.get("GATE_BENCH_CASES", "*").split(",")]
    return [case for case in cases if any(all(map(case.matches, globs)) for globs in choices)]


def find_clone(case: Case) -> Path | None:
    clones = [Path(path) for path in os.environ.get("GATE_BENCH_REPOS", "").split(":") if path]
    names = (case.repository.replace("/", "+"), case.library)
    return next((clone.resolve() for clone in clones if clone.name in names), None)


@contextmanager
def folder_for(case: Case) -> Iterator[Path]:
    if keep := os.environ.get("GATE_BENCH_KEEP"):
        folder = Path(keep).resolve() / case.name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        yield folder
    else:
        with tempfile.TemporaryDirectory(prefix="bench-") as temporary:
            yield Path(temporary)


def share_untracked(clone: Path, repo: Path) -> None:
    listed = git(clone, "ls-files", "-z", "--others", "--directory")
    for name in filter(None, listed.split("\0")):
        if (repo / name).parent.is_dir() and not (repo / name).exists():
            copy = ["cp", "-aT", "--remove-destination", clone / name, repo / name]
            if subprocess.run([*copy, "--link"], stderr=subprocess.DEVNULL).returncode != 0:
                subprocess.run(copy, check=True)


def make_repository(case: Case, clone: Path, repo: Path) -> None:
    """Leaves the case's base on the branch `base`, and its head checked out."""
    git(repo.parent, "clone", "-q", "--no-checkout", str(clone), str(repo))
    base, head = f"{case.commit}^", case.commit
    subject = git(repo, "show", "-s", "--format=%s", case.commit)
    if case.kind == "fix":
        head, subject = base, "A change"
        git(repo, "read-tree", base)
        git(repo, "restore", "--staged", "--source", case.commit, "--", *case.source.split())
        base = git(repo, "commit-tree", git(repo, "write-tree"), "-p", base, "-m", "The base")
    head = git(repo, "commit-tree", f"{head}^{{tree}}", "-p", base, "-m", subject)
    git(repo, "branch", "base", base)
    git(repo, "checkout", "-qf", "-b", "topic", head)
    share_untracked(clone, repo)


def write_script(case: Case, folder: Path) -> Path:
    test = {"run": case.command, "timeout": "90s"}
    policy = {"test": [test], "strength": {"mutants": 0}, "setup": {"install": False}}
    (folder / "policy.yml").write_text(json.dumps(policy) + "\n")
    script = folder / "run"
    script.write_text(
        "#!/bin/sh\n"
        f'[ -n "$GATE_BINARY" ] || GATE_BINARY={shlex.quote(str(GATE.resolve()))}\n'
        f"export PATH={shlex.quote(ENV['PATH'])}\n"
        'here=$(dirname "$0")\n'
        'exec "$GATE_BINARY" run --repo "$here/repo" --base base --policy "$here/policy.yml" \\\n'
        f'    --only broad --seed {SEED} "$@"\n'
    )
    script.chmod(0o755)
    return script


def describe(outcome: Outcome) -> str:
    if not outcome.is_green:
        return f"left out, as its tests are not green: {outcome.report['headline']}"
    found = ", ".join(f"{each['severity']} {each['action']}" for each in outcome.findings)
    return (
        f"{'found ' + found if found else outcome.cause}; {outcome.inputs} inputs; "
        f"{outcome.added_seconds:.1f} s of {outcome.report['duration_ms'] / 1000:.1f} s"
    )


def judge(case: Case, clone: Path) -> Outcome | None:
    """None if gate gives no verdict."""
    with folder_for(case) as folder:
        make_repository(case, clone, folder / "repo")
        command = [write_script(case, folder), "--format", "json"]
        done = subprocess.run(command, env=ENV, capture_output=True, text=True)
        (folder / "report.json").write_text(done.stdout)
    outcome = Outcome(case, json.loads(done.stdout)) if done.returncode in VERDICTS else None
    said = describe(outcome) if outcome else f"exit {done.returncode}: {done.stderr[-300:]!r}"
    print(f"{case.name} {case.split}".rstrip() + f": {said}", file=sys.stderr, flush=True)
    return outcome


def names_of(outcomes: Sequence[Outcome]) -> str:
    return ", ".join(outcome.case.name.partition("-")[2] for outcome in outcomes)


def fix_figures(fixes: Sequence[Outcome]) -> Iterator[Figure]:
    groups = {"": fixes, ", held out": [each for each in fixes if each.case.split == "held-out"]}
    for language, title in LANGUAGES.items():
        groups[f", {title}"] = [each for each in fixes if each.case.language == language]
    for title, group in groups.items():
        if group:
            found = sum(bool(each.findings) for each in group)
            yield Figure(
                f"Undone fixes with a differing input{title}",
                100 * found / len(group),
                "%",
                at_least=FOUND_TARGET,
                detail=f"{found} of {len(group)}",
            )
    missed = [each for each in fixes if not each.findings]
    for cause, count in Counter(each.cause for each in missed).most_common():
        names = names_of([each for each in missed if each.cause == cause])
        yield Figure(f"Missed: {cause}", count, "fixes", detail=names)


def refactor_figures(refactors: Sequence[Outcome]) -> Iterator[Figure]:
    found = [each for each in refactors if each.findings]
    detail = f"of {len(refactors)}; each must be real: {names_of(found) or 'none'}"
    yield Figure("Refactors with a difference", len(found), "refactors", detail=detail)
    inputs = [each.inputs for each in refactors]
    detail = f"none for {inputs.count(0)} of {len(inputs)}"
    yield Figure(
        "Compared for a refactor, median", statistics.median(inputs), "inputs", detail=detail
    )


def merged_figures(merged: Sequence[Outcome]) -> Iterator[Figure]:
    for author, key, holding, target in (
        ("any author", "action", ("review", "block"), HELD_TARGET),
        ("an AI author", "severity", ("high", "medium"), None),
    ):
        held = [each for each in merged if any(found[key] in holding for found in each.findings)]
        detail = f"{len(held)} of {len(merged)}: {names_of(held) or 'none'}"
        share = 100 * len(held) / len(merged)
        yield Figure(f"Merged commits held, for {author}", share, "%", target, detail=detail)


def time_figures(timed: Sequence[Outcome]) -> Iterator[Figure]:
    median = statistics.median(each.added_seconds for each in timed)
    yield Figure("Time added, median", median, "s", SECONDS_TARGET, detail=f"{len(timed)} cases")
    slowest = max(timed, key=lambda each: each.added_seconds)
    yield Figure(
        "Time added, greatest", slowest.added_seconds, "s", SECONDS_TARGET, detail=slowest.case.name
    )
    ratios = [each.added_seconds / each.test_seconds for each in timed]
    detail = f"at most {max(ratios):.1f}"
    yield Figure(
        "Time added over the suite's, median", statistics.median(ratios), "x", detail=detail
    )


def run() -> Iterator[Figure]:
    cases = choose_cases()
    if not cases:
        sys.exit("GATE_BENCH_CASES matches no case")
    clones = {case: find_clone(case) for case in cases}
    if absent := sorted({case.repository for case in cases if not clones[case]}):
        print(f"Skipped, with no clone in GATE_BENCH_REPOS: {', '.join(absent)}", file=sys.stderr)
    judged = {case: judge(case, clone) for case, clone in clones.items() if clone}
    outcomes = [each for each in judged.values() if each and each.is_green]
    if lost := [case.name for case, each in judged.items() if not (each and each.is_green)]:
        yield Figure(
            "No verdict, or tests not green", len(lost), "cases", 0, detail=", ".join(lost)
        )
    sets = {"fix": fix_figures, "refactor": refactor_figures, "merged": merged_figures}
    for kind, figures in sets.items():
        if chosen := [each for each in outcomes if each.case.kind == kind]:
            yield from figures(chosen)
    if timed := [each for each in outcomes if each.added_seconds]:
        yield from time_figures(timed)
