"""Tells gate about each test as it ends, so that a crash loses nothing."""

from __future__ import annotations

import json
import os


class Events:
    def __init__(self) -> None:
        with open(os.path.join(os.environ["GATE_IN"], "selection.json"), "rb") as file:
            selection = json.load(file)
        self.excludes = selection["excludes"]
        self.units = {unit: set(names) for unit, names in selection["units"].items()}
        self.path = os.path.join(os.environ["GATE_OUT"], "report")
        self.top = os.getcwd()
        # Tests replace these with mocks.
        self.open, self.write, self.close, self.dumps = os.open, os.write, os.close, json.dumps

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
