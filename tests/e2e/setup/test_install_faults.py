"""An install that is cut short gives no pass, blames no test and leaves nothing behind."""

import itertools
import json
import os
import signal

import pytest
from support.disks import on_a_small_disk
from support.processes import (
    WORKER,
    expect_nothing_left,
    interrupt,
    start,
    start_and_catch,
)
from support.registries import GREETS, Npm
from support.repo import BLOCK, NO_VERDICT, PASS, REVIEW

pytestmark = pytest.mark.outside_tools

INSTALLER = "npm install"


def manifest(version):
    return {
        "package.json": json.dumps(
            {"scripts": {"test": "node --test"}, "dependencies": {"greet": version}}
        )
    }


@pytest.fixture(autouse=True)
def registry(repo, serve):
    repo.env["npm_config_registry"] = serve(Npm).url


@pytest.fixture
def harmless(repo):
    repo.change(manifest("1.0.0") | {"a.test.js": GREETS}, manifest("~1.0.0"))


@pytest.mark.parametrize("words", [WORKER + "setup-plan", WORKER + "package-hosts", INSTALLER])
def test_a_killed_process_needs_review(repo, harmless, words):
    gate, victim = start_and_catch(repo, words, "--only", "broad")
    os.kill(victim, signal.SIGKILL)
    findings = json.loads(gate.communicate()[0])["findings"]
    assert gate.returncode == REVIEW, findings
    assert {f["rule"] for f in findings if f["action"] != "note"} == {"gate/incomplete"}
    expect_nothing_left(repo)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_signal_spoils_no_later_install(repo, harmless, number):
    interrupt(repo, INSTALLER, number, "--only", "broad")
    result = repo.run("--only", "broad")
    assert (result.code, result.stage("broad")["status"]) == (PASS, "passed"), result


def test_a_full_disk_is_named(repo, harmless):
    for kilobytes in itertools.count(32, 48):
        done = on_a_small_disk(repo, repo.tmp, kilobytes, "--only", "broad")
        if done.returncode == PASS:
            break
        assert done.returncode in (NO_VERDICT, REVIEW) and done.stdout == "", done.stderr
        assert "no space left" in done.stderr.lower(), done.stderr
    assert "1 passed" in done.stderr and kilobytes > 32, done.stderr


def test_eight_gates_at_once_each_install_their_own(repo):
    repo.change(manifest("1.0.0") | {"a.test.js": GREETS}, manifest("2.0.0"))
    for gate in [start(repo, "--only", "broad") for _ in range(8)]:
        findings = json.loads(gate.communicate()[0])["findings"]
        assert gate.returncode == BLOCK, findings
        assert [f["rule"] for f in findings if f["action"] != "note"] == ["test/broken"]
