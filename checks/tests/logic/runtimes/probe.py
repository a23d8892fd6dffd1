"""What probes call. gate's reporters name the test and the mutant in `sys`, and in the environment
for other processes."""

from __future__ import annotations

import os
import sys

# Tests replace these with mocks.
open_file, write, close = os.open, os.write, os.close
trace = os.environ.get("GATE_OUT", "@out") + "/trace"
state = sys.__dict__
state.setdefault("gate_test", os.environ.get("GATE_TEST", ""))
state.setdefault("gate_mutant", int(os.environ.get("GATE_MUTANT", "-1")))
last_seen_in: dict[int, str] = {}

ALTERATIONS = {
    "bool": ("truth", lambda value: not value),
    "str": ("text", lambda value: value + "x"),
    "bytes": ("bytes", lambda value: value + b"x"),
    "list": ("list", lambda value: value[:-1]),
    "dict": ("map", lambda value: {}),
    **dict.fromkeys(("int", "float", "Decimal", "Fraction"), ("number", lambda value: value + 1)),
}


def probe(number: int, kind: str = "") -> bool:
    mutant, test = state["gate_mutant"], state["gate_test"]
    if "gate_hits" in state:
        state["gate_hits"][number] = True
    is_on = number == mutant
    if (is_on or mutant < 0) and last_seen_in.get(number) is not test:
        last_seen_in[number] = test
        line = f'{{"{"mutant" if is_on else "probe"}": {number}, "kind": "{kind}"{test}}}\n'
        descriptor = open_file(trace, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o644)
        write(descriptor, line.encode())
        close(descriptor)
    return is_on


def alter(number: int, value: object, is_result: bool = False) -> object:
    kind, change = ALTERATIONS.get(type(value).__name__, ("object", lambda value: None))
    is_empty = value is None or (kind in ("list", "map") and not value)
    if is_empty or (kind == "object" and not is_result):
        return value
    return change(value) if probe(number, kind) else value


def call(entry: int, kind: str, is_changed: bool) -> None:
    if "gate_record" in state:
        state["gate_record"](entry, kind, is_changed)


probe.alter, probe.call = alter, call
