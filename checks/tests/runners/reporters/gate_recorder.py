"""Notes the calls by which tests reach a changed function."""

from __future__ import annotations

import inspect
import os
import sys
from collections import Counter
from contextlib import suppress
from json import dumps
from threading import Lock
from types import FrameType

from gate_values import OPAQUE, Encoder, name_of, node

# Calls of one function in one test, before and after that test has reached a changed function.
IDLE_CALLS, BUSY_CALLS = 5, 200
STEPS_LIMIT, LINE_LIMIT, ALL_CALLS = 12, 8000, 20000

# Tests replace these with mocks.
open_file, write, close = os.open, os.write, os.close
PATH = os.path.join(os.environ["GATE_OUT"], "calls")


class Recorder:
    def __init__(self) -> None:
        self.lock = Lock()
        self.left = ALL_CALLS
        self.start_test("")

    def start_test(self, test: str) -> None:
        self.test = test
        self.has_reached_change = False
        self.counts: Counter[int] = Counter()
        self.pending: list[str] = []
        self.written: set[str] = set()
        self.histories: dict[int, tuple[object, list[dict]]] = {}

    def __call__(self, entry: int, kind: str, is_changed: bool) -> None:
        test = getattr(sys, "gate_test", "")
        if test is not self.test:
            self.start_test(test)
        self.has_reached_change |= is_changed
        self.counts[entry] += 1
        limit = BUSY_CALLS if self.has_reached_change else IDLE_CALLS
        if self.counts[entry] <= limit and self.left > 0 and self.lock.acquire(blocking=False):
            with suppress(Exception):
                self.note(entry, kind, sys._getframe(2))
            self.lock.release()

    def history_of(self, value: object) -> dict | None:
        steps = self.histories.get(id(value), (None, None))[1]
        return node("steps", steps) if steps else None

    def note(self, entry: int, kind: str, frame: FrameType) -> None:
        names, rest, keywords, values = inspect.getargvalues(frame)
        names += filter(None, (rest, keywords))
        receiver = None if kind == "function" else values[names.pop(0)]
        encode = Encoder(self.history_of).encode
        arguments = [node("argument", [encode(values[name])], name=name) for name in names]
        call = node("call", arguments, entry=entry)
        is_inner = frame.f_back.f_code.co_filename == frame.f_code.co_filename
        if kind == "constructor" and id(receiver) not in self.histories:
            is_own = inspect.unwrap(type(receiver).__init__).__code__ is frame.f_code
            made_by = name_of(type(receiver)) if is_own else None
            self.histories[id(receiver)] = (receiver, [{**call, **made_by} if made_by else OPAQUE])
            steps = self.histories[id(receiver)][1]
        elif kind == "method":
            history = self.histories.get(id(receiver), (None, None))[1] or [encode(receiver)]
            self.histories[id(receiver)] = (receiver, history)
            steps = [*history, call]
            if not is_inner and len(history) < STEPS_LIMIT:
                history.append(call)
        else:
            steps = [call]
        self.send(f'{{"input": {dumps(node("steps", steps))}{self.test}}}\n')

    def send(self, line: str) -> None:
        if len(line) <= LINE_LIMIT and line not in self.written:
            self.written.add(line)
            self.pending.append(line)
        self.left -= self.has_reached_change
        if self.has_reached_change and self.pending:
            descriptor = open_file(PATH, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o644)
            write(descriptor, "".join(self.pending).encode(errors="replace"))
            close(descriptor)
            self.pending = []
