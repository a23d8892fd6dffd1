"""Makes the calls that gate asks for. checks/tests/behavior/search/driver.h has the protocol."""

from __future__ import annotations

import dis
import importlib
import inspect
import json
import os
import re
import resource
import signal
import sys
import tempfile
import time
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone
from functools import lru_cache, reduce
from pathlib import Path

from gate_values import COLLECTIONS, Snapshot

RESTART, HUNG = 90, 91
LOAD_SECONDS, WAIT_FACTOR, STRIKES = 20, 3, 3
MISTAKES = (LookupError, ArithmeticError, AttributeError, TypeError, NameError)
MISTAKES += (RecursionError, MemoryError, StopIteration)
MISTAKEN_VALUE = (
    r"empty (sequence|range)|argument is empty|values to unpack|StopIteration|math domain|"
    r"not in (list|tuple)|substring not found|must not be zero|negative shift"
)
MARKER = "gate-marker"
ROOT, START, HOME = Path(os.environ["GATE_ROOT"]), Path.cwd(), Path.home()


class Unfit(BaseException):
    """The call cannot be made."""


class Hung(BaseException):
    pass


@lru_cache(None)
def load(path: str) -> object:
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


def find(reference: dict) -> object:
    module = load(reference["path"]) if "path" in reference else None
    if isinstance(module, BaseException):
        raise Unfit(f"its module does not load: {type(module).__name__}: {module}")
    try:
        module = module or importlib.import_module(reference["module"])
        return reduce(getattr, reference["name"].split("."), module)
    except Exception:
        raise Unfit("its module does not have it by that name") from None


def build(value: object) -> object:
    if not isinstance(value, dict):
        return value
    tag = value["t"]
    if tag in ("call", "steps"):
        steps = value["v"] if tag == "steps" else [value]
        subject = take_step(None, steps[0], []) if steps[0]["t"] == "call" else build(steps[0])
        for step in steps[1:]:
            take_step(subject, step, [])
        return subject
    return BUILDERS[tag](value, [build(item) for item in value["v"]])


def build_date(value: dict, parts: list[int]) -> date:
    zone = timezone(timedelta(minutes=value["offset"])) if "offset" in value else None
    return date(*parts) if len(parts) == 3 else datetime(*parts, tzinfo=zone)


def build_file(_: dict, content: list[bytes]) -> str:
    with tempfile.NamedTemporaryFile(suffix=".tar", delete=False) as file:
        file.write(content[0])
    return file.name


BUILDERS = {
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
    "database": lambda *_: importlib.import_module("sqlite3").connect(":memory:"),
}


def has_stream(value: object) -> bool:
    """How far a call reads ahead in one is its own business."""
    return isinstance(value, dict) and (value["t"] == "stream" or any(map(has_stream, value["v"])))


def take_step(subject: object, step: dict, arguments: list[object]) -> object:
    """Adds what it passes to `arguments`."""
    positional, named = [], {}
    for argument in step["v"]:
        try:
            value = build(argument["v"][0])
        except Exception as error:
            raise Unfit(f"an argument cannot be made: {type(error).__name__}") from None
        arguments.append(None if has_stream(argument) else value)
        if argument.get("spreads"):
            (named.update if argument.get("by_name") else positional.extend)(value)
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
    if inspect.iscoroutine(result):
        return importlib.import_module("asyncio").run(result)
    return result


def take_steps(steps: list[dict], answer: dict) -> None:
    subject, results = None, answer["results"]
    for step in steps:
        arguments: list[object] = []
        result = take_step(subject, step, arguments) if step["t"] == "call" else build(step)
        subject = subject if results else result
        results.append(Snapshot().encode(result))
    answer["arguments"] = [Snapshot().encode(argument) for argument in arguments]
    if len(steps) > 1:
        answer["state"] = Snapshot().encode(subject)


def describe(error: BaseException) -> dict:
    place = error.__traceback__
    while place.tb_next:
        place = place.tb_next
    frame = place.tb_frame
    if frame.f_globals.get("__name__") == "gate_values" and not isinstance(error, MemoryError):
        return {"is": "unfit", "message": "its result cannot be read"}
    if frame.f_globals is globals() and isinstance(error, TypeError) and not sys.gate_hits:
        return {"is": "unfit", "message": "it does not take these arguments"}
    is_raised = dis.opname[frame.f_code.co_code[place.tb_lasti]] == "RAISE_VARARGS"
    message = str(error)[:4000].encode(errors="replace").decode().replace("\0", "")
    is_mistake = isinstance(error, MISTAKES) or re.search(MISTAKEN_VALUE, message)
    return {
        "is": "crashed" if is_mistake and not is_raised else "raised",
        "types": [kind.__name__ for kind in type(error).__mro__],
        "module": type(error).__module__,
        "message": message,
    }


def set_timers(seconds: float) -> None:
    """The last one is fatal, for a loop that never gets back to the interpreter."""
    signal.setitimer(signal.ITIMER_PROF, seconds, seconds)
    signal.setitimer(signal.ITIMER_REAL, WAIT_FACTOR * seconds, WAIT_FACTOR * seconds)
    signal.setitimer(signal.ITIMER_VIRTUAL, (STRIKES + 1) * seconds)


def take_marker() -> bool:
    files = [*HOME.glob(MARKER + "*"), *START.glob(MARKER + "*")]
    for file in files:
        file.rename(file.with_name(f".taken-{time.monotonic_ns()}"))
    return bool(os.environ.pop("GATE_MARKER", None) or files)


def call(steps: list[dict], request: dict) -> dict:
    answer: dict = {"is": "returned", "results": []}
    strikes: list[int] = []

    def strike(number: int, _: object) -> None:
        strikes.append(number)
        if len(strikes) >= STRIKES:
            os._exit(HUNG)
        raise Hung

    signal.signal(signal.SIGPROF, strike)
    signal.signal(signal.SIGALRM, strike)
    try:
        try:
            set_timers(LOAD_SECONDS)
            origin = steps[0].get("module") or getattr(load(steps[0]["path"]), "__name__", "")
            sys.gate_hits, start = {}, time.process_time()
            set_timers(request["ms"] / 1000)
            take_steps(steps, answer)
            with suppress(ChildProcessError):
                while request.get("watches"):
                    os.wait()
        except Unfit as error:
            answer.update({"is": "unfit", "message": str(error)})
        except BaseException as error:
            answer.update(describe(error))
        finally:
            set_timers(0)
        answer.update(origin=origin, ms=int((time.process_time() - start) * 1000))
    except Hung:
        set_timers(0)
    answer.update({"is": "hung"} if strikes else {}, hits=list(sys.gate_hits))
    return {**answer, "is_marked": take_marker()} if request.get("watches") else answer


def answer_requests(ended: str) -> None:
    memory = int(os.environ["GATE_MEMORY"])
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    for descriptor in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    pid, pipes, sys.gate_hits = os.getpid(), Path(os.environ["GATE_PIPES"]), {}
    with open(pipes / "requests", "rb") as requests, open(pipes / "answers", "w", 1) as answers:
        (pipes / "ready").touch()
        print("\n" + json.dumps({"is": "ready", "after": ended, "home": str(HOME)}), file=answers)
        for request in map(json.loads, requests):
            if request.get("restart"):
                os._exit(RESTART)
            for number, steps in request["inputs"]:
                answer = call(steps["v"], request)
                if os.getpid() != pid:
                    os._exit(0)
                print(json.dumps({**answer, "number": number}), file=answers)
                if answer["is"] == "hung":
                    break


def serve() -> None:
    """Never returns. Calls are made in a fork, so that one which ends it costs no new start."""
    ended = "start"
    while True:
        child = os.fork()
        if child == 0:
            try:
                answer_requests(ended)
            finally:
                os._exit(1)
        status = os.waitpid(child, 0)[1]
        code = os.WEXITSTATUS(status) if os.WIFEXITED(status) else -os.WTERMSIG(status)
        if code == RESTART:
            os._exit(0)
        ended = "hung" if code in (HUNG, -signal.SIGVTALRM) else "exited"
