"""The job runner, the installers' lock and the lint cache: a fault in one could fake a green CI."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support.machine import PATH, ROOT, tool
from support.waiting import GIVE_UP_SECONDS, wait_for


def start_jobs(folder, *commands):
    script = f'set -euo pipefail; source "{ROOT}/scripts/lib/jobs.sh"; run_jobs "$@"'
    command = ["env", "--default-signal=INT", "bash", "-c", script, "jobs", *commands]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen(command, cwd=folder, **output)


@pytest.mark.parametrize(("first", "second"), [(0, 0), (3, 0), (0, 3)])
def test_jobs_run_side_by_side_and_any_failure_fails_the_run(tmp_path, first, second):
    os.mkfifo(tmp_path / "meet")
    commands = {
        f"echo a1; echo >meet; echo a2 >&2; exit {first}": first,
        f"echo b1; read <meet; echo b2; exit {second}": second,
    }
    jobs = start_jobs(tmp_path, *commands)
    shown = jobs.communicate(timeout=GIVE_UP_SECONDS)[0]
    assert jobs.returncode == (1 if first or second else 0)
    assert "\na1\na2\n" in shown and "\nb1\nb2\n" in shown
    for command, status in commands.items():
        assert (f"Failed: {command}" in shown) == (status != 0)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_ends_every_job_and_shows_its_output(tmp_path, number):
    files = [tmp_path / "a", tmp_path / "b"]
    commands = [f"echo began; sh -c 'echo $$ >{file}; exec sleep 600'" for file in files]
    jobs = start_jobs(tmp_path, *commands)
    wait_for(lambda: all(file.exists() and file.read_text() for file in files), "the jobs")
    jobs.send_signal(number)
    shown = jobs.communicate(timeout=GIVE_UP_SECONDS)[0]
    assert jobs.returncode != 0 and shown.count("\nbegan\n") == 2
    assert not any(is_running(int(file.read_text())) for file in files)


def test_an_installer_holds_the_lock_and_its_failure_ends_the_script(tmp_path):
    script = f"""set -e; source "{ROOT}/scripts/lib/packages.sh"
        installer() {{ flock --nonblock tools true || echo locked; false; echo ignored; }}
        in_turn tools installer; echo ignored"""
    done = subprocess.run(["bash", "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "locked\n")


SOURCE = (
    '#include "a.h"\nint f(int x)\n{\n#ifdef FAULT\n    x = x - x;\n#endif\n    return G(x);\n}\n'
)
SETTINGS = 'Checks: "-*,misc-redundant-expression"\nWarningsAsErrors: "*"\nHeaderFilterRegex: .\n'
HEADER = "static int G(int x) { return x + x; }\nstatic int h(int x) { return x - x; } // NOLINT\n"


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.c", "G(x)", "x - x"),
        ("a.h", "// NOLINT", ""),
        ("compile_commands.json", " -c ", " -DFAULT -c "),
        (".clang-tidy", "-*,", "-*,readability-identifier-length,"),
    ],
)
def test_a_clean_file_is_linted_again_only_when_an_input_changes(repo, path, old, new):
    source, calls = repo.path / "a.c", repo.home / "calls"
    database = [{"directory": str(repo.path), "file": str(source), "command": f"cc -c {source}"}]
    repo.write({"a.c": SOURCE, "a.h": HEADER, ".clang-tidy": SETTINGS})
    repo.write({"compile_commands.json": json.dumps(database)})
    repo.write({"bin/clang-tidy": f'#!/bin/sh\necho >>{calls}\nexec {tool("clang-tidy")} "$@"\n'})

    def lint():
        """The exit status, and whether clang-tidy ran."""
        calls.unlink(missing_ok=True)
        command = [sys.executable, ROOT / "scripts/lib/tidy.py", ".", "a.c"]
        env = repo.env | {"PATH": f"{repo.path}/bin:{PATH}"}
        return subprocess.run(command, cwd=repo.path, env=env).returncode, calls.exists()

    assert lint() == (0, True)
    # A file as new as the run itself is not trusted at once.
    assert (0, False) in (lint(), lint())
    repo.write({path: (repo.path / path).read_text().replace(old, new)})
    assert [lint(), lint()] == [(1, True), (1, True)]
