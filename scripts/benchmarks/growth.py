"""Whether the analyses of code stay linear when one file, function or test class grows tenfold.

Each shape is a generated change that gives one analysis work in proportion to its size. The figure
is processor time at ten times the size over that at one. The last shape also runs its tests, with
probes, mutants and generated inputs. Each run must give the finding that its shape is made for.
"""

import json
from collections.abc import Callable, Iterator

from harness import GATE, Figure, measure, repository
from scale import VERDICTS, Files, make_history

Shape = Callable[[int], tuple[Files, Files]]
ANALYSED = {
    "lint": [],
    "test": "python3 -m unittest",
    "strength": {"time": "10m"},
    "behavior": {"inputs": 200, "time": "10m"},
}


def repeat(template: str, count: int) -> str:
    """`@` stands for the number of the copy, and `^` for that of the one before."""
    return "".join(
        template.replace("@", str(n)).replace("^", str(n - 1)) for n in range(1, count + 1)
    )


def edited(path: str, before: str, after: str, start: str = "") -> Shape:
    return lambda n: ({path: start + repeat(before, n)}, {path: start + repeat(after, n)})


def one_long_function(count: int) -> tuple[Files, Files]:
    start = "from flask import request\n\n\ndef search(db):\n    v0 = request.args['q']\n"
    steps = repeat("    v@ = v^ + 'x' if db.has(@) else v^\n", count)
    return {}, {"app.py": f"{start}{steps}    db.execute('SELECT ' + v{count})\n"}


def chain_of_calls(count: int) -> tuple[Files, Files]:
    start = 'package a\n\nimport (\n\t"net/http"\n\t"os"\n)\n\nvar f0 func(*http.Request) string\n'
    calls = repeat(
        'func f@(r *http.Request) string {\n\treturn f^(r) + r.FormValue("q")\n}\n', count
    )
    use = f"func serve(r *http.Request) {{\n\tos.Open(f{count}(r))\n}}\n"
    return {}, {"a.go": start + calls + use}


def renamed_in_use(count: int) -> tuple[Files, Files]:
    user = {"user.py": "import shop\n\n" + repeat("shop.old_@(1)\n", count)}
    before, after = edited(
        "shop.py", "def old_@(a):\n    return a\n", "def new_@(a):\n    return a\n"
    )(count)
    return before | user, after


def tested(count: int) -> tuple[Files, Files]:
    def side(step: int) -> Files:
        function = f"def fee_@(a):\n    if a > @:\n        return a + {step}\n    return 0\n"
        test = (
            f"    def test_@(self):\n        self.assertEqual(shop.fee_@(@ + 1), @ + {step + 1})\n"
        )
        start = "import unittest\nimport shop\n\n\nclass Fees(unittest.TestCase):\n"
        return {"shop.py": repeat(function, count), "test_shop.py": start + repeat(test, count)}

    return side(1) | {".gate.yml": json.dumps(ANALYSED)}, side(2)


GUARDED = "def f_@(a):\n    if a < 0:\n        raise ValueError(a)\n    return a + @\n"
SWALLOWING = "export function f@(a) {\n  try { return g(a + @); } catch (e) {}\n}\n"
HANDLER = "def view_@(db):\n    db.execute('SELECT ' + request.args['q@'])\n"
SHAPES: dict[str, tuple[int, Shape, str]] = {
    "functions that lose a check": (
        400,
        edited("a.py", GUARDED, "def f_@(a):\n    return a + @\n"),
        "change/guard",
    ),
    "new swallowed errors": (
        400,
        edited("a.ts", "export function f@(a) {\n  return g(a + @);\n}\n", SWALLOWING),
        "risky/swallowed-error",
    ),
    "injectable handlers": (
        400,
        edited("a.py", "", HANDLER, "from flask import request\n"),
        "risky/sql",
    ),
    "functions in one chain of calls": (400, chain_of_calls, "risky/path"),
    "statements that pass a request's value on": (400, one_long_function, "risky/sql"),
    "renamed functions that are still used": (400, renamed_in_use, "change/api"),
    "edited functions with a test each": (100, tested, "test/proven"),
}


def processor_seconds(base: Files, head: Files, rule: str) -> float:
    with repository() as repo:
        make_history(repo, base, [head])
        evidence = repo.parent / "evidence"
        gate = [GATE, "run", "--base", "main", "--head", "topic", "--out", evidence]
        [cost] = measure(gate, cwd=repo, runs=1, codes=VERDICTS)
        findings = json.loads((evidence / "report.json").read_text())["findings"]
    rules = {finding["rule"] for finding in findings}
    if rule not in rules or "gate/incomplete" in rules:
        raise RuntimeError(f"gate should finish and find {rule}, but gives {rules}")
    return cost.cpu_seconds


def run() -> Iterator[Figure]:
    for name, (size, shape, rule) in SHAPES.items():
        small, large = (processor_seconds(*shape(count), rule) for count in (size, size * 10))
        subject = f"Processor time, {size * 10:,} {name} against {size:,}"
        yield Figure(
            subject, large / small, "x", at_most=11, detail=f"{large:.2f} s, {small:.2f} s"
        )
