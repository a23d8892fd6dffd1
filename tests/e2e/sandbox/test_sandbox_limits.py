"""Each limit stops a command and is named, and nothing outlives the sandbox."""

import signal
import subprocess
import uuid
from pathlib import Path

import pytest
from support.sandbox_host import LANDLOCK, NAMESPACES, at
from support.waiting import GIVE_UP_SECONDS, wait_for

HOLD = "; import time; time.sleep(600)"
EXCESSES = {
    "timeout": ("timeout", "1s", "sleep 600"),
    "cpu of many processes": ("cpu", "1s", "while :; do /bin/true; done"),
    "memory": ("memory", "40M", "import os; held = os.urandom(1) * 80_000_000" + HOLD),
    "shared mapping": (
        "memory",
        "40M",
        "import mmap; m = mmap.mmap(-1, 80_000_000); m[::4096] = bytes(len(m[::4096]))" + HOLD,
    ),
    "memfd": (
        "memory",
        "40M",
        "import os; os.posix_fallocate(os.memfd_create('m'), 0, 80_000_000)" + HOLD,
    ),
    "processes": ("processes", 10, "for i in $(seq 40); do sleep 600 & done; wait"),
    "disk": ("disk", "4M", "head -c 3M /dev/zero >a; head -c 3M /dev/zero >$TMPDIR/b"),
    "output": ("output", "64K", "yes"),
}


@pytest.mark.parametrize("excess", EXCESSES)
@at("sudo", "landlock")
def test_the_limit_that_was_hit_is_named(host, excess):
    key, amount, script = EXCESSES[excess]
    result = host.exec(script, **{key: amount})
    assert result.code != 0 and f"(`sandbox.{key}`" in result.err, result.err
    assert len(result.out) <= 64 * 1024


@at("root", "userns")
def test_shared_memory_files_and_forks_are_bounded_without_polling(host):
    shared = host.exec("head -c 80M /dev/zero >/dev/shm/held", memory="40M")
    assert "(`sandbox.memory`, polled)" in shared.err
    forks = host.exec("for i in $(seq 40); do sleep 600 & echo; done", processes=10)
    assert len(forks.out) <= 9 and "`sandbox.processes`" in forks.err


def test_pages_that_forks_share_count_once(host):
    script = """
        import os, time
        held = os.urandom(1) * 30_000_000
        os.fork(), os.fork(), time.sleep(0.3)
        """
    assert host.exec(script, memory="80M").code == 0


def alive(mark):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            found += [path] if path.read_bytes().startswith(mark.encode()) else []
        except OSError:
            continue
    return found


@pytest.mark.parametrize("ending", [None, signal.SIGTERM, signal.SIGKILL])
@at(*NAMESPACES, *LANDLOCK[:1])
def test_a_detached_process_ends_with_the_sandbox(host, ending):
    host.commit({})
    mark = uuid.uuid4().hex
    script = f"(setsid bash -c 'exec -a {mark} sleep 600' &); cat"
    command = host.command(*host.exec_arguments(script))
    with subprocess.Popen(command, cwd=host.path, env=host.env, stdin=subprocess.PIPE) as gate:
        wait_for(lambda: alive(mark), "the process to start")
        if ending:
            gate.send_signal(ending)
            gate.wait()
    if ending == signal.SIGKILL:
        wait_for(lambda: not alive(mark), "the process to end")
    assert not alive(mark)
    wait_for(lambda: not list(host.tmp.iterdir()), "the temporary folder to go")


@at("landlock")
def test_a_process_that_is_forked_while_the_sandbox_ends_is_ended_too(host):
    """It takes a race, so it is tried often. A process that was missed would hold gate for ever."""
    host.commit({})
    arguments = host.exec_arguments(
        "while :; do /bin/true; done & while :; do (:); done", cpu="1ms"
    )
    for _ in range(40):
        assert "(`sandbox.cpu`" in host.gate(*arguments).err


@at(*LANDLOCK)
def test_a_process_that_keeps_moving_to_a_new_id_ends_with_the_sandbox(host):
    script = f"""
        import os, time
        deadline = time.monotonic() + {GIVE_UP_SECONDS / 2}
        while time.monotonic() < deadline:
            os.fork() and os._exit(0)
            os.setsid()
        print("outlived")
        """
    result = host.exec(script)
    assert (result.code, result.out) == (0, "")
