"""Tells gate about each test as it ends, so that a crash loses nothing."""

from __future__ import annotations

import json
import os
import select
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module

# A mutant's tests may take so many times as long as without it, and so many seconds more.
LIMIT_FACTOR, LIMIT_SECONDS = 3, 2


class Events:
    def __init__(self) -> None:
        with open(os.path.join(os.environ["GATE_IN"], "selection.json"), "rb") as file:
            selection = json.load(file)
        self.select(selection)
        self.is_traced = selection.get("probes", False)
        self.has_mutants = selection.get("mutants", False)
        self.trials = selection.get("trials", [])
        self.control_seconds = selection.get("control_ms", 0) / 1000
        self.drives = selection.get("drives", False)
        if selection.get("records"):
            sys.gate_record = import_module("gate_recorder").Recorder()
        self.path = os.path.join(os.environ["GATE_OUT"], "report")
        self.top = os.getcwd()
        # Tests replace these with mocks.
        self.open, self.write, self.close, self.dumps = os.open, os.write, os.close, json.dumps

    def select(self, selection: dict) -> None:
        self.excludes = selection["excludes"]
        self.units = {unit: set(names) for unit, names in selection["units"].items()}
        self.bails = selection.get("bail", False)

    def unit_of(self, path: str) -> str:
        return os.path.relpath(path, self.top)

    def wants(self, unit: str, name: str | None = None) -> bool:
        if unit not in self.units:
            return self.excludes
        names = self.units[unit]
        return not self.excludes and (name is None or not names or name in names)

    def send(self, event: str, **fields: object) -> None:
        line = self.dumps({"event": event, **fields}, ensure_ascii=False) + "\n"
        descriptor = self.open(self.path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o644)
        self.write(descriptor, line.encode(errors="replace"))
        self.close(descriptor)

    def enter(self, unit: str = "", name: str = "") -> None:
        """Tells the probes, of this process and of those that it starts, which test is running."""
        if self.is_traced:
            members = self.dumps({"unit": unit, "name": name})[1:-1]
            sys.gate_test = os.environ["GATE_TEST"] = ", " + members

    def start_driver(self) -> None:
        """If this run is for generated calls, and not for tests. It then never returns."""
        if self.drives:
            import_module("gate_driver").serve()

    def run_trials(self, run: Callable[[], object]) -> None:
        """Each trial is a fork of this process, which has loaded the tests and run none."""
        limit = None
        for trial in self.trials:
            self.send("trial")
            start = time.monotonic()
            ended, running = os.pipe()
            child = os.fork()
            if child == 0:
                self.run_trial(trial, run, running)
            os.close(running)
            has_ended = select.select([ended], [], [], limit or self.control_seconds)[0]
            with suppress(ProcessLookupError):
                os.killpg(child, signal.SIGKILL)
            os.waitpid(child, 0)
            os.close(ended)
            if not has_ended:
                self.send("hung")
                if limit is None:
                    return
            limit = limit or LIMIT_FACTOR * (time.monotonic() - start) + LIMIT_SECONDS

    def run_trial(self, trial: dict, run: Callable[[], object], running: int) -> None:
        leave = os._exit
        try:
            os.setpgid(0, 0)
            self.select(trial)
            sys.gate_mutant = trial["mutant"]
            os.environ["GATE_MUTANT"] = str(trial["mutant"])
            run()
            self.send("end")
            self.write(running, b".")
        finally:
            leave(0)
