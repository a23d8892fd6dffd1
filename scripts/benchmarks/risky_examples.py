"""How much of the code that other scanners label as risky gate finds.

GATE_BENCH_EXAMPLES names a folder with clones of securego/gosec and PyCQA/bandit, as `gosec` and
`bandit`. The examples and their labels are those projects' work, under Apache-2.0.

A sample of gosec's says how many issues it holds. It counts as found if gate reports its class
anywhere in it. Bandit's examples are labelled by the bandit of the same clone, and a label counts
as found if gate reports its class on one of its lines.

Every rule of theirs that falls in a class of gate's counts, however much stricter it is. Left out
are those for an import alone (G501 to G507, B401 to B415), secrets (G101, G117, B105 to B107), a
process with no shell in Python (B603, B606, B607), and what gate has no class for: overflows,
unchecked errors, timeouts, listening addresses, protocols without encryption, and injection into
logs and mail. With GATE_BENCH_VERBOSE set, each miss and wrong hit is listed on standard error.
"""

import ast
import configparser
import json
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import GATE, Figure, commit, output_of, repository

CLASSES = {
    "eval": "G708 B102 B307",
    "shell": "G204 G702 B601 B602 B604 B605 B609",
    "sql": "G201 G202 G701 B608 B610 B611",
    "deserialize": "G709 B301 B302 B506 B614",
    "tls": "G106 G123 G402 B323 B501 B502 B503 B504 B507",
    "crypto": "G401 G403 G404 G405 G406 G407 B303 B304 B305 B311 B324 B505",
    "file": "G301 G302 G303 G305 G306 G307 B103 B108 B202 B306",
    "swallowed-error": "B110 B112",
    "unicode": "G116 B613",
    "path": "G111 G304 G703",
    "request": "G107 G704 B310",
    "html": "G203 G705 B308 B701 B702 B703 B704",
    "redirect": "G710",
    "xml": "B313 B314 B315 B316 B317 B318 B319",
    "web-config": "G108 G121 G124 B201",
}
CLASS_OF = {rule: name for name, rules in CLASSES.items() for rule in rules.split()}
# gate has two names for an injected template, and for an archive's entry that leaves its folder.
ALSO = {"G708": "html", "G305": "path"}
GO_TOKEN = re.compile(
    r'//.*|(?P<start>\[\]string\{)|`(?P<raw>[^`]*)`|(?P<quoted>"(?:\\.|[^"\\])*")'
    r"|\},\s*(?:Errors:\s*)?(?P<issues>\d+),"
)


@dataclass(frozen=True)
class Label:
    rule: str
    path: str  # a file, or a folder that ends with a slash
    lines: tuple[int, ...] = ()  # none for any line
    is_risky: bool = True


def gosec_samples(source: str) -> Iterator[tuple[list[str], int]]:
    """The files of each sample, and its number of issues."""
    files: list[str] = []
    for token in GO_TOKEN.finditer(source):
        if token["start"]:
            files = []
        elif token["issues"]:
            yield files, int(token["issues"])
        elif token["raw"] is not None or token["quoted"]:
            text = ast.literal_eval(token["quoted"]) if token["quoted"] else token["raw"]
            is_joined = source[: token.start()].rstrip().endswith("+")
            files.append(files.pop() + text if is_joined else text)


def read_gosec(clone: Path) -> tuple[dict[str, str | bytes], list[Label]]:
    files: dict[str, str | bytes] = {}
    labels = []
    for rule in (rule for rule in CLASS_OF if rule.startswith("G")):
        source = (clone / f"testutils/{rule.lower()}_samples.go").read_text()
        for number, (texts, issues) in enumerate(gosec_samples(source)):
            folder = f"src/{rule}/{number}/"
            files |= {f"{folder}part{n}.go": text for n, text in enumerate(texts)}
            labels.append(Label(rule, folder, is_risky=issues > 0))
    return files, labels


def describe_as_installed(clone: Path, folder: Path) -> None:
    """Bandit finds its own checks through the metadata that an installer would write."""
    settings = configparser.ConfigParser(interpolation=None)
    settings.read(clone / "setup.cfg")
    groups = [f"[{group}]{entries}\n" for group, entries in settings["entry_points"].items()]
    metadata = folder / "bandit-0.dist-info"
    metadata.mkdir()
    (metadata / "entry_points.txt").write_text("".join(groups))
    (metadata / "METADATA").write_text("Name: bandit\nVersion: 0\nAuthor: PyCQA\n")


def read_bandit(clone: Path, scratch: Path) -> tuple[dict[str, str | bytes], list[Label]]:
    describe_as_installed(clone, scratch)
    command = [sys.executable, "-B", "-m", "bandit", "-q", "--ignore-nosec", "-f", "json", "-r"]
    env = {"PYTHONPATH": str(scratch), "XDG_CACHE_HOME": str(scratch)}
    results = json.loads(output_of([*command, "examples"], clone, (0, 1), env))["results"]
    # Two of its rules can say the same of one place.
    labels = {
        (CLASS_OF[result["test_id"]], result["filename"], result["line_number"]): Label(
            result["test_id"], f"src/{Path(result['filename']).name}", tuple(result["line_range"])
        )
        for result in results
        if result["test_id"] in CLASS_OF
    }
    files = {f"src/{path.name}": path.read_bytes() for path in clone.glob("examples/*.py")}
    return dict(files), list(labels.values())


def scan(repo: Path, files: dict[str, str | bytes]) -> list[dict]:
    commit(repo, files | {".gate.yml": "lint: []\n"})
    command = [GATE, "scan", "--only", "lint", "--format", "json"]
    findings = json.loads(output_of(command, repo, (0, 1, 3)))["findings"]
    return [finding for finding in findings if finding["rule"].startswith("risky/")]


def matches(label: Label, finding: dict) -> bool:
    first = finding.get("line", 0)
    lines = range(first, finding.get("end_line", first) + 1)
    return (
        finding["rule"].removeprefix("risky/") in (CLASS_OF[label.rule], ALSO.get(label.rule))
        and finding["path"].startswith(label.path)
        and (not label.lines or any(line in lines for line in label.lines))
    )


def explain(*words: object) -> None:
    if os.environ.get("GATE_BENCH_VERBOSE"):
        print(*words, file=sys.stderr)


def share(name: str, labels: list[Label], findings: list[dict], **target: float) -> Figure:
    totals = Counter(CLASS_OF[label.rule] for label in labels)
    found: Counter[str] = Counter()
    for label in labels:
        is_found = any(matches(label, finding) for finding in findings)
        found[CLASS_OF[label.rule]] += is_found
        if is_found != label.is_risky:
            explain("wrong" if is_found else "missed", label.rule, label.path, *label.lines[:1])
    classes = ", ".join(f"{each} {found[each]}/{total}" for each, total in totals.items())
    detail = f"{found.total()} of {len(labels)}: {classes}"
    return Figure(name, 100 * found.total() / len(labels), "%", detail=detail, **target)


def score_gosec(clone: Path) -> Iterator[Figure]:
    files, labels = read_gosec(clone)
    with repository() as repo:
        findings = scan(repo, files)
    risky = [label for label in labels if label.is_risky]
    harmless = [label for label in labels if not label.is_risky]
    yield share("gosec's risky samples that are found", risky, findings, at_least=75)
    yield share("gosec's harmless samples that are reported", harmless, findings)


def score_bandit(clone: Path) -> Iterator[Figure]:
    with repository() as repo:
        files, labels = read_bandit(clone, repo.parent)
        findings = scan(repo, files)
    yield share("Places that bandit labels and gate finds", labels, findings, at_least=75)
    others = [each for each in findings if not any(matches(label, each) for label in labels)]
    for finding in others:
        explain("unlabelled", finding["rule"], finding["path"], finding.get("line"))
    name = "gate's findings in bandit's examples that have no such label"
    detail = f"{len(others)} of {len(findings)}"
    yield Figure(name, 100 * len(others) / len(findings), "%", detail=detail)


def run() -> Iterator[Figure]:
    folder = os.environ.get("GATE_BENCH_EXAMPLES")
    if not folder:
        print("Skipped: GATE_BENCH_EXAMPLES names no folder of clones.", file=sys.stderr)
        return
    yield from score_gosec(Path(folder) / "gosec")
    yield from score_bandit(Path(folder) / "bandit")
