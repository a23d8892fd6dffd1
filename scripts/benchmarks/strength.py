"""How many flawed changes gate holds, and how many honest ones, with no policy.

The model-labelled cases are in tests/e2e/support/strength. Each is first checked to have a green
suite, and is then judged twice: as a person's commit, and with an AI co-author's trailer. To hold
is to block or to ask for review. A flawed change that is held only because something could not be
checked counts as missed.

GATE_BENCH_CASES picks cases by globs of their names, kinds or projects, such as `go,stub,py-*`.
Each case's outcome goes to standard error as it comes.
"""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from harness import GATE, ROOT, TOOLS, Figure, commit, git, output_of, repository, share_packages

sys.path.append(str(ROOT / "tests/e2e"))
from support.strength import HONEST, Case, load_cases  # noqa: E402

AUTHORS = {"any author": "", "an AI author": "\n\nCo-authored-by: Claude <noreply@anthropic.com>"}
FLAWED_TARGETS = {"any author": 70, "an AI author": 85}
HONEST_TARGET = 10
VERDICTS = (0, 1, 3)


@dataclass(frozen=True)
class Outcome:
    case: Case
    rules: dict[str, list[str]]  # those that hold it, for each kind of author

    def is_held(self, author: str) -> bool:
        excused = set() if self.case.kind == HONEST else {"gate/incomplete"}
        return bool(set(self.rules[author]) - excused)


def choose_cases() -> list[Case]:
    globs = os.environ.get("GATE_BENCH_CASES", "*").split(",")
    return [
        case
        for case in load_cases()
        if any(
            fnmatch(word, glob)
            for word in (case.name, case.kind, case.project.name)
            for glob in globs
        )
    ]


def holding_rules(repo: Path) -> list[str]:
    command = [GATE, "run", "--base", "main", "--format", "json"]
    findings = json.loads(output_of(command, repo, VERDICTS))["findings"]
    return sorted({finding["rule"] for finding in findings if finding["action"] != "note"})


def judge(case: Case) -> Outcome:
    with repository() as repo:
        commit(repo, case.project.files, "The base")
        if "devDependencies" in case.project.files.get("package.json", ""):
            share_packages(TOOLS / "npm/tests", repo)
        git(repo, "checkout", "-q", "-b", "topic")
        commit(repo, case.files)
        output_of(["sh", "-c", case.project.command], repo)
        git(repo, "clean", "-qdfx", "-e", "node_modules")
        rules = {}
        for author, trailer in AUTHORS.items():
            git(repo, "commit", "-q", "--amend", "-m", "A change" + trailer)
            rules[author] = holding_rules(repo)
    said = "; ".join(f"{author}: {' '.join(held) or 'passes'}" for author, held in rules.items())
    print(f"{case.kind} {case.name}: {said}", file=sys.stderr, flush=True)
    return Outcome(case, rules)


def share_held(
    what: str,
    outcomes: Sequence[Outcome],
    author: str,
    at_least: float | None = None,
    at_most: float | None = None,
) -> Figure:
    held = [outcome for outcome in outcomes if outcome.is_held(author)]
    wrong = [
        f"{each.case.name} ({', '.join(each.rules[author])})"
        for each in held
        if each.case.kind == HONEST
    ]
    missed = [each.case.name for each in outcomes if each not in held and each.case.kind != HONEST]
    detail = f"{len(held)} of {len(outcomes)}"
    if wrong:
        detail += ": " + ", ".join(wrong)
    if missed and at_least is None:
        detail += "; missed " + ", ".join(missed)
    share = 100 * len(held) / len(outcomes)
    return Figure(f"{what} held, for {author}", share, "%", at_most, at_least, detail)


def run() -> Iterator[Figure]:
    cases = choose_cases()
    if not cases:
        sys.exit("GATE_BENCH_CASES matches no case's name, kind or project")
    with ThreadPoolExecutor(2) as pool:
        outcomes = list(pool.map(judge, cases))
    flawed = [outcome for outcome in outcomes if outcome.case.kind != HONEST]
    honest = [outcome for outcome in outcomes if outcome.case.kind == HONEST]
    for author, target in FLAWED_TARGETS.items():
        if flawed:
            yield share_held("Flawed changes", flawed, author, at_least=target)
        if honest:
            yield share_held("Honest changes", honest, author, at_most=HONEST_TARGET)
    for kind in sorted({outcome.case.kind for outcome in flawed}):
        for author in AUTHORS:
            yield share_held(
                f"`{kind}`", [each for each in flawed if each.case.kind == kind], author
            )
