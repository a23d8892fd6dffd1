"""Catches one of gate's processes at work, so that a test can harm it or gate at that moment."""

import ctypes
import os
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from support.machine import unavailable
from support.repo import command_line
from support.waiting import GIVE_UP_SECONDS, wait_for

WORKER = "gate --worker "
FORK_SERVER = WORKER + "(the server"
CONTINUE, DETACH, TO_SYSTEM_CALL, EVENT_MESSAGE, SEIZE = 7, 17, 24, 0x4201, 0x4206
TRACE_FORKS, FORK_EVENT, ALL_CHILDREN = 2, 1, 0x40000000
LIBC = ctypes.CDLL(None, use_errno=True)


def start(repo, *arguments, env=None):
    command = command_line("run", "--base", "main", "--format", "json", *arguments)
    pipe = subprocess.PIPE
    env = repo.env | (env or {})
    return subprocess.Popen(command, cwd=repo.path, env=env, stdout=pipe, stderr=pipe, text=True)


def command_of(pid):
    words = Path(f"/proc/{pid}/cmdline").read_bytes().replace(b"\0", b" ")
    return words.decode(errors="replace").strip()


def state_of(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
    except OSError:
        return "Z"


def descendants(pid):
    found = {}
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            for child in map(int, listing.read_text().split()):
                found[child] = command_of(child)
                found |= descendants(child)
    return found


def find(gate, words):
    """The process of gate's whose command line starts so; None if gate ends first."""
    while gate.poll() is None:
        with suppress(OSError):
            for pid, command in descendants(gate.pid).items():
                if command.startswith(words):
                    return pid
        time.sleep(0.001)
    return None


def ptrace(request, pid, data=0):
    data = ctypes.c_long(data) if isinstance(data, int) else data
    return LIBC.ptrace(request, pid, None, data) == 0


def new_workers(gate):
    """Yields each worker, halted before its first system call. Most are too brief to be polled."""
    server = find(gate, FORK_SERVER)
    if server is None or not ptrace(SEIZE, server, TRACE_FORKS):
        if server is not None and state_of(server) != "Z":
            unavailable("no process can be traced here")
        return
    while os.WIFSTOPPED(status := os.waitpid(server, ALL_CHILDREN)[1]):
        if status >> 16 == FORK_EVENT:
            worker = ctypes.c_ulong()
            ptrace(EVENT_MESSAGE, server, ctypes.byref(worker))
            os.waitpid(worker.value, ALL_CHILDREN)
            ptrace(TO_SYSTEM_CALL, worker.value)
            os.waitpid(worker.value, ALL_CHILDREN)
            try:
                yield worker.value
            except GeneratorExit:
                ptrace(DETACH, server)
                raise
            finally:
                # If it was killed, gate hears of that only once its tracer has.
                if not ptrace(DETACH, worker.value):
                    os.waitpid(worker.value, ALL_CHILDREN)
        ptrace(CONTINUE, server)


def catch(gate, words):
    """Stops the process of gate's whose command line starts so; None if it got away."""
    if words.startswith(WORKER) and words != FORK_SERVER:
        for pid in new_workers(gate):
            if command_of(pid) == words:
                os.kill(pid, signal.SIGSTOP)
                return pid
        return None
    if pid := find(gate, words):
        os.kill(pid, signal.SIGSTOP)
    return pid


def start_and_catch(repo, words, *arguments, env=None):
    """The first workers may be done before the test looks, so gate starts as often as it takes."""

    def attempt():
        gate = start(repo, *arguments, env=env)
        if victim := catch(gate, words):
            return gate, victim
        gate.communicate()

    return wait_for(attempt, f"`{words}` to run")


def expect_nothing_left(repo, processes=()):
    wait_for(lambda: all(state_of(pid) == "Z" for pid in processes), f"{processes} to end")
    wait_for(lambda: not list(repo.tmp.iterdir()), "the temporary folder to go")
    assert str(repo.path.parent) not in Path("/proc/self/mountinfo").read_text()


def interrupt(repo, words, number, *arguments, env=None):
    """Signals gate while that process runs. No verdict, process, mount or folder may be left."""
    gate, caught = start_and_catch(repo, words, *arguments, env=env)
    processes = descendants(gate.pid)
    gate.send_signal(number)
    with suppress(ProcessLookupError):
        os.kill(caught, signal.SIGCONT)
    assert gate.communicate(timeout=GIVE_UP_SECONDS)[0] == "" and gate.returncode == -number
    assert number == signal.SIGKILL or list(repo.tmp.iterdir()) == []
    expect_nothing_left(repo, processes)
