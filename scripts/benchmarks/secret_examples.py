"""The secrets stage on the labelled examples that two other scanners publish with their rules:
gitleaks (github.com/gitleaks/gitleaks, MIT) and Nosey Parker
(github.com/praetorian-inc/noseyparker, Apache-2.0). The labels are their authors'.

GATE_BENCH_EXAMPLES names a folder with a clone of each, as `gitleaks` and `noseyparker`.

Each example is a file. A secret is found if gate reports anything in it, and held if that blocks or
needs review. Nosey Parker's rules that it does not put in its category `secret` are left out.

An example is visibly fake if its text, less host names such as example.com, holds:
- `example`, `sample`, `fake`, `dummy`, `placeholder`, `changeme`, `redacted` or `your_`; or
- one letter or digit six times in a row, other than `A`, which is zero in base64; or
- six letters or digits that count up, such as `abcdef` or `123456`; or
- the word `password` or `secret`, with or without `my`, as a whole value after `=` or `:`.

A negative example is one that a single rule must not match. Some are secrets of another kind.
"""

import os
import random
import re
import string
import sys
from collections.abc import Iterator
from pathlib import Path

import yaml
from gitleaks_examples import Reader
from harness import Figure, commit, repository
from secret_scan import SEED, gate_reports

Examples = list[tuple[bool, str]]  # whether it is a secret, and its text
Outcomes = list[bool | None]  # True if it is held, False if only noted, None if not reported

EXAMPLE_HOST = re.compile(r"(?i)example\.(?:com|net|org)")
COUNTING = [
    alphabet[start : start + 6]
    for alphabet in (string.digits, string.ascii_lowercase)
    for start in range(len(alphabet) - 5)
]
FAKE = re.compile(
    r"(?i:example|sample|fake|dummy|placeholder|changeme|redacted|your_|"
    r"[:=] ?[\"']?(?:my)?(?:password|secret)(?:[@;]|[\"'](?! ?[:=])|$)|"
    + "|".join(COUNTING)
    + r")|([B-Za-z0-9])\1{5}"
)


def is_visibly_fake(text: str) -> bool:
    return FAKE.search(EXAMPLE_HOST.sub("", text)) is not None


def read_gitleaks(clone: Path) -> Examples:
    reader = Reader(clone, random.Random(SEED))
    files = sorted((clone / "cmd/generate/config/rules").glob("*.go"))
    examples = [example for file in files for example in reader.examples(file)]
    if reader.unread:
        print(f"{reader.unread} lists of gitleaks' examples could not be read.", file=sys.stderr)
    return examples


def read_noseyparker(clone: Path) -> Examples:
    return [
        (key == "examples", text)
        for file in sorted((clone / "crates/noseyparker/data/default/builtin/rules").glob("*.yml"))
        for rule in yaml.safe_load(file.read_text())["rules"]
        if "secret" in (rule.get("categories") or [])
        for key in ("examples", "negative_examples")
        for text in rule.get(key) or []
    ]


def judge(texts: list[str]) -> Outcomes:
    with repository() as repo:
        commit(repo, {f"{number}.txt": text + "\n" for number, text in enumerate(texts)})
        reports = gate_reports(repo)
    return [reports.get(f"{number}.txt") for number in range(len(texts))]


def percent_found(outcomes: Outcomes) -> float:
    return 100 * sum(outcome is not None for outcome in outcomes) / len(outcomes)


def percent_held(outcomes: Outcomes) -> float:
    return 100 * outcomes.count(True) / len(outcomes)


def judge_secrets(examples: Examples) -> tuple[Outcomes, Outcomes]:
    """The outcomes of the secrets that are not visibly fake, and of all of them."""
    secrets = [text for is_secret, text in examples if is_secret]
    every = judge(secrets)
    pairs = zip(every, secrets, strict=True)
    return [outcome for outcome, text in pairs if not is_visibly_fake(text)], every


def found(name: str, real: Outcomes, every: Outcomes, target: float | None = None) -> Figure:
    detail = (
        f"of {len(real)}; {percent_held(real):.1f}% held; "
        f"{percent_found(every):.1f}% found of all {len(every)}"
    )
    return Figure(name, percent_found(real), "%", at_least=target, detail=detail)


def score(sets: dict[str, Examples]) -> Iterator[Figure]:
    judged = {owner: judge_secrets(examples) for owner, examples in sets.items()}
    real = [outcome for outcomes, _ in judged.values() for outcome in outcomes]
    every = [outcome for _, outcomes in judged.values() for outcome in outcomes]
    yield found("Secrets found, of those not visibly fake", real, every, target=85)
    for owner, examples in sets.items():
        yield found(f"Of {owner}", *judged[owner])
        negatives = judge([text for is_secret, text in examples if not is_secret])
        detail = f"{negatives.count(True)} of {len(negatives)}"
        yield Figure(f"{owner} negatives, held", percent_held(negatives), "%", detail=detail)


def run() -> Iterator[Figure]:
    folder = os.environ.get("GATE_BENCH_EXAMPLES")
    if not folder:
        print("Skipped: set GATE_BENCH_EXAMPLES to a folder with gitleaks/ and noseyparker/.")
        return
    gitleaks = read_gitleaks(Path(folder) / "gitleaks")
    noseyparker = read_noseyparker(Path(folder) / "noseyparker")
    yield from score({"gitleaks'": gitleaks, "Nosey Parker's": noseyparker})
