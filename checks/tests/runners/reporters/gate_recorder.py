"""Notes the calls by which tests reach a changed function."""

from __future__ import annotations

import inspect
import os
import sys
import time
from collections import Counter
from contextlib import suppress
from json import dumps
from threading import Lock
from types import FrameType
from typing import Any

from gate_values import OPAQUE, Encoder, name_of, node

# Calls of one function in one test, before and after that test has reached a changed function.
IDLE_CALLS, BUSY_CALLS = 5, 200
# So many calls of each function are kept even if they reach no change: they make its objects.
FIRST_CALLS = 3
STEPS_LIMIT, LINE_LIMIT, FILE_LIMIT = 12, 8000, 12_000_000
# After the first of these, every test counts as idle. After the second, nothing is noted. Changed
# tests say what is intended, and so have a clock of their own.
THRIFTY_SECONDS, SECONDS_LIMIT = 0.25, 0.5

# Tests replace these with mocks.
open_file, write, close, status = os.open, os.write, os.close, os.fstat
clock = time.thread_time
PATH = os.path.join(os.environ["GATE_OUT"], "calls")
CHANGED_TESTS = os.environ.get("GATE_RECORDS", "").split("\n")[1:]
SECRETS = [os.environ.get(name, "") for name in os.environ.get("GATE_SECRETS", "").split()]
SECRET_PARTS = {secret[at : at + 5] for secret in SECRETS for at in range(len(secret) - 4)}


class Arguments(Encoder):
    def encode_text(self, text: str) -> object:
        """Varied, a part of a secret would get past gate's scrubber."""
        is_secret = len(text) <= LINE_LIMIT and any(part in text for part in SECRET_PARTS)
        return "a" if is_secret else super().encode_text(text)


class Recorder:
    def __init__(self) -> None:
        self.lock = Lock()
        self.seconds = {False: 0.0, True: 0.0}
        self.totals: Counter[int] = Counter()
        self.start_test("")

    def start_test(self, test: str) -> None:
        self.test = test
        self.is_changed = any(name in test for name in CHANGED_TESTS)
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
        seconds = self.seconds[self.is_changed]
        is_busy = self.has_reached_change and seconds < THRIFTY_SECONDS
        has_room = self.counts[entry] <= (BUSY_CALLS if is_busy else IDLE_CALLS)
        if has_room and seconds < SECONDS_LIMIT and self.lock.acquire(blocking=False):
            start = clock()
            with suppress(Exception):
                self.note(entry, kind, sys._getframe(2))
            self.seconds[self.is_changed] += clock() - start
            self.lock.release()

    def history_of(self, value: object) -> dict | None:
        steps = self.histories.get(id(value), (None, None))[1]
        return node("steps", steps) if steps else None

    def note(self, entry: int, kind: str, frame: FrameType) -> None:
        names, rest, keywords, values = inspect.getargvalues(frame)
        names += filter(None, (rest, keywords))
        receiver: Any = None if kind == "function" else values[names.pop(0)]
        encode = Arguments(self.history_of).encode
        arguments = [node("argument", [encode(values[name])], name=name) for name in names]
        call = node("call", arguments, entry=entry)
        is_inner = (frame.f_back or frame).f_code.co_filename == frame.f_code.co_filename
        if kind == "constructor" and id(receiver) not in self.histories:
            is_own = (
                inspect.unwrap(inspect.getattr_static(receiver, "__init__")).__code__
                is frame.f_code
            )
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
        self.totals[entry] += 1
        line = f'{{"input": {dumps(node("steps", steps), ensure_ascii=False)}{self.test}}}\n'
        self.send(line, self.has_reached_change or self.totals[entry] <= FIRST_CALLS)

    def send(self, line: str, is_kept: bool) -> None:
        if len(line) <= LINE_LIMIT and line not in self.written:
            self.written.add(line)
            self.pending.append(line)
        if is_kept and self.pending:
            descriptor = open_file(PATH, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o644)
            if status(descriptor).st_size < FILE_LIMIT:
                write(descriptor, "".join(self.pending).encode(errors="replace"))
            close(descriptor)
            self.pending = []
