"""Whatever goes wrong, the result is the right verdict or a named error, and nothing is left."""

import itertools
import json
import os
import re
import signal

import pytest
from support.behavior import MEAN, python_tests
from support.behavior import policy as analysed
from support.disks import on_a_small_disk
from support.processes import (
    FORK_SERVER,
    WORKER,
    command_of,
    descendants,
    expect_nothing_left,
    interrupt,
    new_workers,
    start,
    start_and_catch,
)
from support.repo import BLOCK, NO_VERDICT, REVIEW
from support.samples import BROKEN_CART, CART, RISKY, STATIC, advisory_index, credential
from support.waiting import wait_for

MANY = {f"src/m{n}.py": RISKY * 40 + f"n = {n}\n" for n in range(150)}
PINS = {"requirements.txt": "".join(f"package-number-{n}==1.0\n" for n in range(3000))}

RATE = """
def rate(total, is_member):
    if total > 100 and is_member:
        return total * 2 + 1
    return total - 1
"""
MEAN_TEST = "assert shop.mean([1, 2]) == 1.5"
# Each has green tests, and is held by one analysis alone.
FLAWS = {
    "test/behavior": (
        analysed(200) | {"shop.py": MEAN} | python_tests(MEAN_TEST),
        {"shop.py": MEAN.replace("not prices", "prices is None")},
    ),
    "test/hollow": (
        analysed(0, strength={"time": "10m"}) | {"shop.py": MEAN} | python_tests(MEAN_TEST),
        {"shop.py": MEAN + "\n" + RATE}
        | python_tests(MEAN_TEST, "shop.rate(200, True)", "shop.rate(1, False)"),
    ),
}
ANALYSTS = [("test/hollow", "test-logic"), ("test/behavior", "behavior-search")]


@pytest.mark.parametrize(
    "worker, stage",
    [
        ("secrets", "secrets"),
        *((worker, "lint") for worker in ("risky", "change", "shortcuts")),
        *((worker, "sca") for worker in ("dependencies", "advisories")),
    ],
)
def test_a_killed_worker_makes_its_stage_an_error(repo, tmp_path, worker, stage):
    policy = {".gate.yml": "lint: []\ntest: []\nrules: {risky/*: off, dependency/*: note}\n"}
    repo.change(policy, {"a.py": RISKY, "requirements.txt": "flawed==1.0\n"})
    index = advisory_index(repo, tmp_path)
    gate, victim = start_and_catch(repo, WORKER + worker, "--advisories", index)
    os.kill(victim, signal.SIGKILL)
    report = json.loads(gate.communicate()[0])
    assert gate.returncode == REVIEW
    assert [s["name"] for s in report["stages"] if s["status"] == "error"] == [stage]
    assert "ended before it was done (Killed)" in report["findings"][0]["message"]


def kill_each_worker(repo, rule):
    """Kills one in each run, and gives their names. The first may start before the test looks."""
    killed = []
    for position in itertools.count():
        gate = start(repo, "--only", "broad")
        for number, worker in enumerate(new_workers(gate)):
            if number == position:
                killed.append(command_of(worker).removeprefix(WORKER))
                os.kill(worker, signal.SIGKILL)
        findings = json.loads(gate.communicate()[0])["findings"]
        assert gate.returncode == REVIEW, (killed, findings)
        assert any(f["rule"] == rule or "ended before it was" in f["message"] for f in findings)
        expect_nothing_left(repo)
        if len(killed) == position:
            return killed


@pytest.mark.parametrize("rule, worker", ANALYSTS)
def test_no_killed_worker_of_the_test_stages_turns_a_hold_into_a_pass(repo, rule, worker):
    repo.change(*FLAWS[rule])
    assert repo.run("--only", "broad").blocking_or_review() == [rule]
    wait_for(lambda: worker in kill_each_worker(repo, rule), f"{worker} to be among the killed")


def test_a_killed_fork_server_is_no_pass(repo):
    repo.change(CART, {"cart.py": CART["cart.py"] + "# tidy\n"})
    gate, worker = start_and_catch(repo, WORKER + "test-plan")
    (server,) = (pid for pid, words in descendants(gate.pid).items() if FORK_SERVER in words)
    os.kill(server, signal.SIGKILL)
    os.kill(worker, signal.SIGCONT)
    assert re.search(r"Cannot start the \S+ worker|ended before", gate.communicate()[0])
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
    interrupt(repo, words, number, *options)
    assert not list(tmp_path.glob("out*"))


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("rule, worker", ANALYSTS)
def test_a_signal_in_an_analysis_leaves_nothing(repo, rule, worker, number):
    repo.change(*FLAWS[rule])
    interrupt(repo, WORKER + worker, number, "--only", "broad")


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


@pytest.mark.parametrize("rule", FLAWS)
def test_a_disk_that_fills_during_an_analysis_is_never_a_pass(repo, rule):
    repo.change(*FLAWS[rule])
    for kilobytes in itertools.count(32, 32):
        done = on_a_small_disk(repo, repo.tmp, kilobytes, "--only", "broad")
        assert done.returncode in (NO_VERDICT, REVIEW) and done.stdout == "", done.stderr
        if "No space left" not in done.stderr:
            break
    assert rule in done.stderr and kilobytes > 32, done.stderr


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


@pytest.mark.parametrize("rule", FLAWS)
def test_eight_gates_at_once_agree_on_an_analysis(repo, rule):
    repo.change(*FLAWS[rule])
    gates = [start(repo, "--only", "broad") for _ in range(8)]
    reports = [json.loads(gate.communicate()[0]) for gate in gates]
    held = {
        tuple((f["rule"], f["fingerprint"]) for f in report["findings"] if f["action"] != "note")
        for report in reports
    }
    assert [[found for found, _ in each] for each in held] == [[rule]]
    expect_nothing_left(repo)
