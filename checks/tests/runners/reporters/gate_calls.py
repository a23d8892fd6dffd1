"""Loads the project's modules, makes values from their JSON, and takes the steps of an input."""

from __future__ import annotations

import importlib
import inspect
import re
import sys
import tempfile
from collections.abc import Callable
from datetime import date, datetime, timedelta, timezone
from functools import lru_cache, reduce
from pathlib import Path
from typing import Any

from gate_values import COLLECTIONS, ROOT, Snapshot

START = Path.cwd()
# What the operator gives where the method declines.
UNEQUAL = {"__eq__": False, "__ne__": True}


class Unfit(BaseException):
    """The call cannot be made."""


@lru_cache(None)
def load(path: str) -> Any:
    """By the name that the tests would use, or the error that this raises."""
    file = ROOT / path
    top = next(folder for folder in file.parents if not (folder / "__init__.py").exists())
    roots = {Path(entry).resolve() for entry in sys.path}
    root = next((folder for folder in (top, *top.parents) if folder in roots), None)
    if root is None or ROOT not in (root, *root.parents):
        root = top if top != file.parent or START not in file.parents else START
        sys.path.append(str(root))
    name = ".".join(file.relative_to(root).with_suffix("").parts)
    try:
        return importlib.import_module(re.sub(r"\.__init__$", "", name))
    except BaseException as error:
        return error


def find(reference: dict) -> Any:
    module = load(reference["path"]) if "path" in reference else None
    if isinstance(module, BaseException):
        raise Unfit(f"its module does not load: {type(module).__name__}: {module}")
    try:
        module = module or importlib.import_module(reference["module"])
        return reduce(getattr, reference["name"].split("."), module)
    except Exception:
        raise Unfit("its module does not have it by that name") from None


def build(value: object) -> Any:
    if not isinstance(value, dict):
        return value
    tag = value["t"]
    if tag in ("call", "steps"):
        steps = value["v"] if tag == "steps" else [value]
        subject = settle(take_step(None, steps[0], []))
        for step in steps[1:]:
            settle(take_step(subject, step, []))
        return subject
    return BUILDERS[tag](value, [build(item) for item in value["v"]])


def build_date(value: dict, parts: list) -> date:
    zone = timezone(timedelta(minutes=value["offset"])) if "offset" in value else None
    return date(*parts) if len(parts) == 3 else datetime(*parts).replace(tzinfo=zone)


def build_database() -> object:
    """Other databases' cursors can stand in a `with`."""
    sqlite = importlib.import_module("sqlite3")
    entered = {"__enter__": lambda self: self, "__exit__": lambda *_: None}
    cursor = type("Cursor", (sqlite.Cursor,), entered)
    methods = {"cursor": lambda self, *_, **__: cursor(self)}
    return sqlite.connect(":memory:", factory=type("Connection", (sqlite.Connection,), methods))


def build_file(_: dict, content: list[bytes]) -> str:
    with tempfile.NamedTemporaryFile(suffix=".tar", delete=False) as file:
        file.write(content[0])
    return file.name


BUILDERS: dict[str, Callable] = {
    **{tag: lambda _, items, kind=kind: kind(items) for kind, tag in COLLECTIONS.items()},
    "stream": lambda _, items: iter(items),
    "pair": lambda _, items: items,
    "choice": lambda _, items: items[0],
    "map": lambda _, pairs: dict(pairs),
    "bytes": lambda _, items: bytes(ord(letter) & 255 for letter in items[0]),
    "big": lambda value, _: int(value["name"], 0),
    "special": lambda value, _: float(value["name"]),
    "name": lambda value, _: find(value),
    "date": build_date,
    "file": build_file,
    "folder": lambda *_: tempfile.mkdtemp(),
    "database": lambda *_: build_database(),
}


def has_stream(value: object) -> bool:
    """How far a call reads ahead in one is its own business."""
    return isinstance(value, dict) and (value["t"] == "stream" or any(map(has_stream, value["v"])))


def take_step(subject: Any, step: dict, arguments: list[object]) -> object:
    """Adds what it passes to `arguments`."""
    if step["t"] != "call":
        return build(step)
    positional: list = []
    named: dict = {}
    for argument in step["v"]:
        try:
            value = build(argument["v"][0])
        except Exception as error:
            raise Unfit(f"an argument cannot be made: {type(error).__name__}") from None
        arguments.append(None if has_stream(argument) else value)
        if argument.get("spreads") and argument.get("by_name"):
            named.update(value)
        elif argument.get("spreads"):
            positional.extend(value)
        elif argument.get("by_name"):
            named[argument["name"]] = value
        else:
            positional.append(value)
    if step.get("kind") not in ("method", "getter"):
        target = find(step)
    elif hasattr(type(subject), step["name"]):
        target = getattr(subject, step["name"])
    else:
        raise Unfit("its class does not have it by that name")
    result = target if step.get("kind") == "getter" else target(*positional, **named)
    return UNEQUAL.get(step["name"], result) if result is NotImplemented else result


def settle(result: object) -> object:
    return importlib.import_module("asyncio").run(result) if inspect.iscoroutine(result) else result


def take_steps(steps: list[dict], unread: list[str], answer: dict) -> None:
    subject, results = None, answer["results"]
    for step in steps:
        arguments: list[object] = []
        result = take_step(subject, step, arguments)
        answer["is_awaited"] = inspect.iscoroutine(result)
        result = settle(result)
        subject = subject if results else result
        snapshot = Snapshot()
        results.append(snapshot.encode(result))
    answer["arguments"] = [Snapshot().encode(argument) for argument in arguments]
    if len(steps) > 1:
        answer["state"] = Snapshot().encode(subject)
    if snapshot.has_objects:
        answer["details"] = Snapshot(unread).encode(result)
