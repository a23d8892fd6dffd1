"""Turns values into the JSON of checks/tests/behavior/values/value.h."""

from __future__ import annotations

import datetime
import enum
import inspect
import math
import os
import re
import types
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from contextlib import suppress
from copy import copy
from itertools import islice
from json import dumps
from pathlib import Path
from typing import Any
from zlib import crc32

ITEMS_LIMIT, TEXT_LIMIT, NODES_LIMIT, DEPTH_LIMIT = 200, 4000, 1000, 8
# Further in, an object that has a text of its own is known by that.
FIELDS_DEPTH = 3
# Reading a property runs code, which may well make more objects with more properties.
PROPERTIES_DEPTH = 2
ROOT = Path(os.environ["GATE_ROOT"])
OPAQUE = {"t": "opaque", "v": []}
USED_UP = {"t": "cut", "v": [], "name": "used up"}
COLLECTIONS: dict[type, str] = {kind: kind.__name__ for kind in (list, tuple, set, frozenset)}
# These can be copied, and so be read without using them up.
ITERATORS = {type(iter(sample)) for sample in ([], (), "", "é")}
# Their text is all that it takes to make them again.
FROM_TEXT = re.compile(r"(decimal\.Decimal|fractions\.Fraction|uuid\.UUID|pathlib\.\w*Path)$")
CALLABLES = (type, types.FunctionType, types.BuiltinFunctionType, types.MethodDescriptorType)


def node(tag: str, items: Iterable[object] = (), **members: object) -> dict:
    return {"t": tag, "v": list(items), **members}


def is_project_file(path: str) -> bool:
    return path.startswith(str(ROOT)) and "site-packages" not in path


def name_of(thing: Any) -> dict | None:
    """Where both sides can import it from. The tests' own things may differ between them."""
    module = getattr(getattr(thing, "__objclass__", thing), "__module__", None) or ""
    module = re.sub(r"^_(?=operator|decimal)|(?<=^pathlib)\..*", "", module)
    name = thing.__qualname__
    is_local = "<" in name or re.search(r"^$|^__main__$|(^|[._])(conf)?tests?([._]|$)", module)
    return None if is_local else {"module": module, "name": name}


class Encoder:
    """Writes plain data so that it can be made again, and touches nothing else."""

    def __init__(self, history_of: Callable[[object], dict | None] = lambda _: None) -> None:
        self.history_of = history_of
        self.nodes = 0
        self.outer: list[int] = []

    def encode(self, value: Any) -> Any:
        self.nodes += 1
        if id(value) in self.outer:
            return node("cut", name="itself")
        if self.nodes > NODES_LIMIT or len(self.outer) > DEPTH_LIMIT:
            return node("cut")
        self.outer.append(id(value))
        try:
            return self.encode_by_type(value)
        finally:
            self.outer.pop()

    def encode_by_type(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind is bool:
            return value
        if kind is int:
            return value if abs(value) < 2**63 else self.encode_big(value)
        if kind is float:
            return value if math.isfinite(value) else node("special", name=str(value))
        if kind is str:
            return self.encode_text(value)
        if kind is bytes:
            return node(
                "bytes", [self.encode_text(value.decode("latin-1").replace("\0", "\u0100"))]
            )
        if kind is dict:
            return self.encode_items("map", value.items(), self.encode_pair)
        if kind in COLLECTIONS:
            return self.encode_items(COLLECTIONS[kind], value, self.encode)
        if kind in (datetime.date, datetime.datetime):
            return self.encode_date(value)
        return self.encode_object(value)

    def encode_big(self, number: int) -> dict:
        if number.bit_length() > TEXT_LIMIT:
            return node("cut", name=f"{number.bit_length()} bits", digest=hash(number))
        return node("big", name=str(number))

    def encode_text(self, text: str) -> Any:
        if len(text) <= TEXT_LIMIT and not re.search("[\0\ud800-\udfff]", text):
            return text
        escaped = ascii(text)
        return node("cut", name=escaped[:TEXT_LIMIT], digest=crc32(escaped.encode()))

    def encode_pair(self, pair: tuple) -> dict:
        return node("pair", map(self.encode, pair))

    def encode_items(self, tag: str, items: Iterable, encode: Callable) -> dict:
        taken = list(islice(items, ITEMS_LIMIT + 1))
        rest = [node("cut", digest=len(items) if isinstance(items, Sized) else 0)]
        if len(taken) > ITEMS_LIMIT and "set" in tag:
            return node(tag, rest)
        encoded = [encode(item) for item in taken[:ITEMS_LIMIT]]
        if "set" in tag:
            encoded.sort(key=dumps)
        return node(tag, encoded + (rest if len(taken) > ITEMS_LIMIT else []))

    def encode_date(self, value: Any) -> dict:
        parts = [value.year, value.month, value.day]
        if type(value) is datetime.date:
            return node("date", parts)
        parts += [value.hour, value.minute, value.second, value.microsecond]
        offset = value.utcoffset()
        zone = {} if offset is None else {"offset": int(offset.total_seconds() / 60)}
        return node("date", parts, **zone)

    def encode_call(self, kind: type, *values: object, **named: object) -> dict:
        arguments = [node("argument", [self.encode(v)], at=at) for at, v in enumerate(values)]
        for name, value in named.items():
            at = len(arguments)
            arguments.append(node("argument", [self.encode(value)], at=at, name=name, by_name=True))
        made_by = name_of(kind)
        return node("call", arguments, **made_by) if made_by else OPAQUE

    def encode_standard(self, value: Any) -> dict | None:
        kind = type(value)
        if issubclass(kind, enum.Enum) and name_of(kind) and value.name:
            return node("name", module=kind.__module__, name=f"{kind.__qualname__}.{value.name}")
        if kind is datetime.timedelta:
            parts = {part: getattr(value, part) for part in ("days", "seconds", "microseconds")}
            return self.encode_call(
                kind, **{k: v for k, v in parts.items() if v or k != "microseconds"}
            )
        if kind is range:
            return self.encode_call(kind, value.start, value.stop, *{value.step} - {1})
        if kind is slice:
            return self.encode_call(kind, value.start, value.stop, value.step)
        if FROM_TEXT.match(f"{kind.__module__.partition('.')[0]}.{kind.__name__}"):
            return self.encode_call(kind, str(value))
        if issubclass(kind, CALLABLES):
            is_bound = not isinstance(getattr(value, "__self__", None) or types, types.ModuleType)
            name = None if is_bound else name_of(value)
            return node("name", **name) if name else OPAQUE
        return None

    def encode_object(self, value: Any) -> dict:
        if type(value) in ITERATORS:
            return node("stream", self.encode(list(copy(value)))["v"])
        return self.history_of(value) or self.encode_standard(value) or self.encode_record(value)

    def encode_record(self, value: Any) -> dict:
        """An object that keeps each argument of its constructor in a field, and nothing else."""
        kind = type(value)
        if issubclass(kind, tuple) and hasattr(kind, "_fields"):
            return self.encode_call(kind, **value._asdict())
        if not name_of(kind) or kind.__getattribute__ is not object.__getattribute__:
            return (
                self.encode_call(kind, **vars(value)) if kind is types.SimpleNamespace else OPAQUE
            )
        try:
            fields, names = fields_of(value), inspect.signature(kind).parameters
        except (TypeError, ValueError):
            return OPAQUE
        return self.encode_call(kind, **fields) if fields and set(fields) == set(names) else OPAQUE


def fields_of(value: Any) -> dict:
    kind = type(value)
    slots = {
        name: getattr(value, name)
        for owner in kind.__mro__
        for name, member in vars(owner).items()
        if isinstance(member, types.MemberDescriptorType) and "__slots__" in vars(owner)
        if hasattr(value, name)
    }
    return {**slots, **(vars(value) if kind.__dictoffset__ else {})}


def is_collection(value: Any) -> bool:
    """Some have the methods of one only to refuse them."""
    with suppress(NotImplementedError):
        return isinstance(value, Sized) and isinstance(value, Iterable) and iter(value) is not None
    return False


class Failure(str):
    """The class of the error that a property raised."""


def read_property(value: Any, name: str) -> object:
    try:
        return getattr(value, name)
    except Exception as error:
        return Failure(type(error).__name__)


def properties_of(value: Any, unread: list[str]) -> dict:
    """The public ones that the project has written."""
    found = {}
    for owner in type(value).__mro__:
        for name, member in list(vars(owner).items()):
            if name[0] == "_" or name in unread or not type(member).__name__.endswith("property"):
                continue
            with suppress(Exception):
                getter = member.fget if isinstance(member, property) else member.func
                if is_project_file(getter.__code__.co_filename):
                    found[name] = read_property(value, name)
    return found


class Snapshot(Encoder):
    """Writes what a caller can see of a result. It uses iterators up."""

    def __init__(self, unread: list[str] | None = None) -> None:
        """With a list, it is a second look that reads all other properties."""
        super().__init__()
        self.unread = unread
        self.has_objects = False

    def encode_object(self, value: Any) -> dict:
        if type(value) is Failure:
            return node("cut", name=str(value), digest=0)
        return self.encode_standard(value) or self.encode_instance(value)

    def encode_instance(self, value: Any) -> dict:
        kind = type(value)
        if isinstance(value, Iterator):
            is_first = self.unread is None
            return self.encode_items("iterator", value, self.encode) if is_first else USED_UP
        # These equal the plain ones.
        if isinstance(value, tuple) and hasattr(kind, "_fields"):
            return self.encode_by_type(tuple(value))
        if isinstance(value, dict) and kind.__module__ == "collections":
            return self.encode_by_type(dict(value))
        parts = {name: v for name, v in fields_of(value).items() if not name.startswith("_")}
        if len(self.outer) <= PROPERTIES_DEPTH:
            self.has_objects = True
            parts.update({} if self.unread is None else properties_of(value, self.unread))
        names: dict[str, object] = {"name": kind.__name__}
        if not isinstance(value, Sized) and not kind.__name__.startswith("_"):
            names["classes"] = [each.__name__ for each in kind.__mro__]
        if isinstance(value, Mapping):
            parts["(pairs)"] = dict(islice(value.items(), ITEMS_LIMIT))
        elif isinstance(value, (str, bytes, set, frozenset)):
            parts["(items)"] = next(c for c in kind.__mro__ if c.__module__ == "builtins")(value)
        elif is_collection(value):
            parts["(items)"] = list(islice(value, ITEMS_LIMIT))
        elif kind.__repr__ is not object.__repr__ and not hasattr(kind, "__dataclass_fields__"):
            own = re.sub(r"(?i)(?<= )0x[0-9a-f]{8,}", "0x…", repr(value))
            text = node("pair", ["(text)", self.encode_text(own)])
            pairs = map(self.encode_pair, parts.items() if len(self.outer) <= FIELDS_DEPTH else ())
            return node("instance", [*pairs, text], **names)
        pairs = map(self.encode_pair, parts.items())
        return node("instance", pairs, **names) if parts else OPAQUE
