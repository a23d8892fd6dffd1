"""Whatever goes wrong, the result is the right verdict or a named error, and nothing is left."""

import json
import os
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest
from support.machine import GATE, tool, unavailable
from support.repo import BLOCK, NO_VERDICT, REVIEW
from support.samples import BROKEN_CART, CART, RISKY, STATIC, advisory_index, credential
from support.waiting import GIVE_UP_SECONDS, wait_for

MANY = {f"src/m{n}.py": RISKY * 40 + f"n = {n}\n" for n in range(150)}
PINS = {"requirements.txt": "".join(f"package-number-{n}==1.0\n" for n in range(3000))}


def start(repo, *arguments):
    command = [GATE, "run", "--base", "main", "--format", "json", *arguments]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, cwd=repo.path, env=repo.env, stdout=pipe, stderr=pipe)


def descendants(pid):
    found = {}
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            for child in map(int, listing.read_text().split()):
                found[child] = Path(f"/proc/{child}/cmdline").read_bytes().replace(b"\0", b" ")
                found |= descendants(child)
    return found


def catch(gate, words):
    """Stops the process of gate's whose command line starts so; None if it got away."""
    while gate.poll() is None:
        with suppress(OSError):
            for pid, command in descendants(gate.pid).items():
                if command.startswith(words.encode()):
                    os.kill(pid, signal.SIGSTOP)
                    while state_of(pid) not in "TZ":
                        pass
                    return pid if state_of(pid) == "T" else None
        time.sleep(0.001)
    return None


def start_and_catch(repo, words, *arguments):
    """A worker may be done before it is seen, so gate is started as often as it takes."""

    def attempt():
        gate = start(repo, *arguments)
        if victim := catch(gate, words):
            return gate, victim
        gate.communicate()

    return wait_for(attempt, f"`{words}` to run")


def state_of(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
    except OSError:
        return "Z"


def expect_nothing_left(repo, processes):
    wait_for(lambda: all(state_of(pid) == "Z" for pid in processes), f"{processes} to end")
    wait_for(lambda: not list(repo.tmp.iterdir()), "the temporary folder to go")
    assert str(repo.path.parent) not in Path("/proc/self/mountinfo").read_text()


@pytest.mark.parametrize(
    "worker, stage",
    [("secrets", "secrets"), ("risky", "lint"), ("change", "lint"), ("dependencies", "sca")],
)
def test_a_killed_worker_makes_its_stage_an_error(repo, tmp_path, worker, stage):
    policy = {".gate.yml": "lint: []\ntest: []\nrules: {risky/*: off}\n"}
    repo.change(policy, MANY | PINS)
    index = advisory_index(repo, tmp_path)
    gate, victim = start_and_catch(repo, f"gate --worker {worker}", "--advisories", index)
    os.kill(victim, signal.SIGKILL)
    report = json.loads(gate.communicate()[0])
    assert gate.returncode == REVIEW
    assert [s["name"] for s in report["stages"] if s["status"] == "error"] == [stage]
    assert "ended before it was done (Killed)" in report["findings"][0]["message"]


def test_a_killed_worker_of_the_test_stages_is_no_pass(repo):
    repo.change(CART, {"cart.py": CART["cart.py"] + "# tidy\n"})
    gate, victim = start_and_catch(repo, "gate --worker test", "--only", "broad")
    os.kill(victim, signal.SIGKILL)
    assert b"ended before it was done" in gate.communicate()[0]
    assert gate.returncode == REVIEW


WAIT = "{run: sleep 600, format: exit}"
BUSY = {
    "secrets": ("lint: []\ntest: []\n", "gate --worker secrets"),
    "sca": ("lint: []\ntest: []\n", "gate --worker dependencies"),
    "setup": (f"setup: sleep 600\nlint: []\ntest: {WAIT}\n", "sleep 600"),
    "lint": (f"lint: {WAIT}\ntest: []\n", "sleep 600"),
    "focused": ("lint: []\ntest: pytest\n", "sleep 600"),
    "broad": (f"lint: []\ntest: {WAIT}\n", "sleep 600"),
}


@pytest.mark.parametrize(
    "stage, number",
    [
        *((stage, signal.SIGTERM) for stage in BUSY),
        ("broad", signal.SIGINT),
        ("broad", signal.SIGKILL),
        ("secrets", signal.SIGKILL),
    ],
)
def test_a_signal_in_any_stage_leaves_no_verdict_process_mount_or_folder(
    repo, tmp_path, stage, number
):
    policy, words = BUSY[stage]
    slow = "import subprocess\n\n\ndef test_waits():\n    subprocess.run(['sleep', '600'])\n"
    tests = {f"test_{n}.py": "def test_it():\n    pass\n" for n in range(8)}
    repo.change({".gate.yml": policy} | tests, MANY | PINS | {"test_slow.py": slow})
    only = [] if stage == "setup" else ["--only", stage]
    options = ["--advisories", advisory_index(repo, tmp_path), "--out", tmp_path / "out", *only]
    gate, caught = start_and_catch(repo, words, *options)
    processes = descendants(gate.pid)
    gate.send_signal(number)
    with suppress(ProcessLookupError):
        os.kill(caught, signal.SIGCONT)
    assert gate.communicate(timeout=GIVE_UP_SECONDS)[0] == b"" and gate.returncode == -number
    assert number == signal.SIGKILL or list(repo.tmp.iterdir()) == []
    expect_nothing_left(repo, processes)
    assert not list(tmp_path.glob("out*"))


def on_a_small_disk(repo, folder, kilobytes, *arguments):
    """Runs gate with `folder` on a disk of that size, and lists what is left there."""
    folder.mkdir(exist_ok=True)
    private = [tool("unshare"), "--mount", *([] if os.geteuid() == 0 else ["--map-root-user"])]
    if subprocess.run([*private, "true"], capture_output=True).returncode != 0:
        unavailable("no mount namespace can be made here")
    script = f"""mount -t tmpfs -o size={kilobytes}k small "$0" && "$@" >&2
        code=$?; ls -A "$0"; exit $code"""
    command = [*private, "sh", "-c", script, folder, GATE, "run", "--base", "main", *arguments]
    return subprocess.run(command, cwd=repo.path, env=repo.env, capture_output=True, text=True)


def test_a_full_disk_leaves_no_half_written_evidence(repo, tmp_path):
    repo.change(STATIC, {"a.py": RISKY})
    done = on_a_small_disk(repo, tmp_path / "disk", 12, "--out", tmp_path / "disk/out")
    assert (done.returncode, done.stdout) == (NO_VERDICT, "")
    assert "no evidence was kept" in done.stderr and "No space left" in done.stderr


@pytest.mark.parametrize("kilobytes", [4, 32, 64, 128, 256])
def test_a_full_temporary_folder_is_never_a_pass(repo, kilobytes):
    repo.change(CART | {"data.txt": "0123456789\n" * 8000}, BROKEN_CART)
    done = on_a_small_disk(repo, repo.tmp, kilobytes)
    assert done.stdout == ""
    assert (done.returncode, "test/broken" in done.stderr) == (BLOCK, True) or (
        done.returncode in (NO_VERDICT, REVIEW) and "No space left" in done.stderr
    ), done.stderr


@pytest.mark.parametrize("keep", [0, 0.01, 0.5])
def test_a_damaged_advisory_index_is_no_pass(repo, tmp_path, keep):
    repo.change(STATIC, {"requirements.txt": "flawed==1.0\n"})
    index = advisory_index(repo, tmp_path)
    for path in index.iterdir():
        content = path.read_bytes()
        path.write_bytes(content[: int(len(content) * keep)].ljust(len(content), b"\xff"))
    result = repo.run("--advisories", index)
    assert result.blocking_or_review() == ["gate/incomplete"]
    assert "gate db update" in repr(result)


def test_eight_gates_at_once_on_one_repository_and_index_agree(repo, tmp_path):
    leak = {"a.env": f"A={credential()}\n", "requirements.txt": "flawed==1.0\n"}
    repo.change(CART, BROKEN_CART | leak)
    index = advisory_index(repo, tmp_path)
    gates = [start(repo, "--advisories", index, "--out", tmp_path / f"out{n}") for n in range(8)]
    advisory_index(repo, tmp_path)
    for gate in gates:
        findings = json.loads(gate.communicate()[0])["findings"]
        blocking = sorted(f["rule"] for f in findings if f["action"] != "note")
        assert blocking == ["dependency/vulnerable", "secret/gitlab-pat", "test/broken"]
