"""Makes the calls that gate asks for. checks/tests/behavior/search/driver.h has the protocol."""

from __future__ import annotations

import dis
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
from pathlib import Path
from typing import Any

from gate_calls import START, Unfit, load, take_steps
from gate_values import is_project_file

RESTART, HUNG = 90, 91
LOAD_SECONDS, WAIT_FACTOR, STRIKES = 20, 3, 3
MISTAKES = (
    LookupError,
    ArithmeticError,
    AttributeError,
    TypeError,
    NameError,
    RecursionError,
    MemoryError,
    StopIteration,
)
MISTAKEN_VALUE = (
    r"empty (sequence|range)|argument is empty|values to unpack|StopIteration|math domain|"
    r"not in (list|tuple)|substring not found|must not be zero|negative shift"
)
CODE_FIELDS, CODE = ("status_code", "status", "code"), r"[\w .-]{,60}"
MARKER = "gate-marker"
HOME = Path.home()

# Probes add their numbers here.
hits: dict[int, bool] = vars(sys).setdefault("gate_hits", {})


class Hung(BaseException):
    pass


def find_codes(error: BaseException) -> dict[str, str]:
    """Callers tell errors of one class apart by these."""
    fields = {name: inspect.getattr_static(error, name, None) for name in CODE_FIELDS}
    codes = {name: str(code) for name, code in fields.items() if isinstance(code, (int, str))}
    return {name: code for name, code in codes.items() if re.fullmatch(CODE, code, re.ASCII)}


def describe(error: BaseException) -> dict:
    place: Any = error.__traceback__
    while place.tb_next:
        place = place.tb_next
    frame = place.tb_frame
    module = frame.f_globals.get("__name__")
    is_lazy = frame.f_code.co_name == "encode_items"
    if module == "gate_values" and not is_lazy and not isinstance(error, MemoryError):
        return {"is": "unfit", "message": "its result cannot be read"}
    if module == "gate_calls" and isinstance(error, TypeError) and not hits:
        return {"is": "unfit", "message": "it does not take these arguments"}
    is_raised = dis.opname[frame.f_code.co_code[place.tb_lasti]] == "RAISE_VARARGS"
    message = str(error)[:4000].encode(errors="replace").decode().replace("\0", "")
    is_mistake = isinstance(error, MISTAKES) or re.search(MISTAKEN_VALUE, message)
    is_own = is_raised and is_project_file(frame.f_code.co_filename)
    return {
        "is": "crashed" if is_mistake and not is_raised else "raised",
        "is_own": is_own,
        "codes": find_codes(error) if is_own else {},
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
            hits.clear()
            start = time.process_time()
            set_timers(request["ms"] / 1000)
            take_steps(steps, request["unread"], answer)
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
    answer.update({"is": "hung"} if strikes else {}, hits=list(hits))
    return {**answer, "is_marked": take_marker()} if request.get("watches") else answer


def answer_requests(ended: str) -> None:
    memory = int(os.environ["GATE_MEMORY"])
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    for descriptor in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    pid, pipes = os.getpid(), Path(os.environ["GATE_PIPES"])
    with open(pipes / "requests", "rb") as requests, open(pipes / "answers", "w", 1) as answers:
        (pipes / "ready").touch()
        Path(tempfile.mkdtemp(), "start").touch()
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
