"""Whether the analyses of code stay linear when one file, function or test class grows tenfold.

Each shape is a generated change that gives one analysis work in proportion to its size. The figure
is processor time at ten times the size over that at one. The last shape also runs its tests, with
probes, mutants and generated inputs.
"""

import json
from collections.abc import Callable, Iterator

from harness import Figure
from scale import Files, judge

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
CALLER = 'func f@(r *http.Request) string {\n\treturn f^(r) + r.FormValue("q")\n}\n'
GO_START = 'package a\n\nimport "net/http"\n\nvar f0 func(*http.Request) string\n'
SHAPES: dict[str, tuple[int, Shape]] = {
    "functions that lose a check": (
        400,
        edited("a.py", GUARDED, "def f_@(a):\n    return a + @\n"),
    ),
    "new swallowed errors": (
        400,
        edited("a.ts", "export function f@(a) {\n  return g(a + @);\n}\n", SWALLOWING),
    ),
    "injectable handlers": (400, edited("a.py", "", HANDLER, "from flask import request\n")),
    "functions in one chain of calls": (
        400,
        edited("a.go", "", CALLER, GO_START),
    ),
    "statements that pass a request's value on": (400, one_long_function),
    "renamed functions that are still used": (400, renamed_in_use),
    "edited functions with a test each": (100, tested),
}


def run() -> Iterator[Figure]:
    for name, (size, shape) in SHAPES.items():
        small, large = (
            judge(base, [head], runs=1)[0].cpu_seconds
            for base, head in map(shape, (size, size * 10))
        )
        subject = f"Processor time, {size * 10:,} {name} against {size:,}"
        yield Figure(
            subject, large / small, "x", at_most=11, detail=f"{large:.2f} s, {small:.2f} s"
        )
