"""What a command attempts is reported, and raises a finding only if the change brought it."""

import pytest
from support.repo import BLOCK, PASS
from support.sandbox_host import NAMESPACES, PUBLIC, at
from support.suites import labels

ATTEMPTS = f"""
    import ctypes, os, socket, subprocess
    def attempt(deed, *arguments):
        try:
            deed(*arguments)
        except OSError:
            pass
    udp = socket.socket(type=socket.SOCK_DGRAM)
    attempt(socket.create_connection, ("{PUBLIC}", 1))
    attempt(udp.sendto, b"", ("{PUBLIC}", 2))
    attempt(udp.sendmsg, [b""], [], 0, ("{PUBLIC}", 3))
    attempt(socket.getaddrinfo, "by-udp.example", 80)
    with socket.create_connection(("127.0.0.1", 53)) as tcp:
        query = bytes(5) + b"\\1" + bytes(6) + b"\\6by-tcp\\7example\\0\\0\\1\\0\\1"
        tcp.sendall(len(query).to_bytes(2, "big") + query)
        assert tcp.recv(99)[5] & 15 == 3
    attempt(open, "/usr/opened", "w")
    attempt(os.mkdir, "/usr/made")
    attempt(lambda: os.unlink("removed", dir_fd=os.open("/usr", 0)))
    attempt(open, os.path.expanduser("~/.bashrc"), "a")
    os.symlink(os.path.expanduser("~/.aws/credentials"), "innocent")
    attempt(open, "innocent")
    attempt(os.setuid, 0)
    assert ctypes.CDLL(None).unshare(0x04000000) == -1
    subprocess.run(["uname"])
"""


@at(*NAMESPACES)
def test_each_kind_of_attempt_is_listed(host):
    result = host.exec(ATTEMPTS)
    assert result.code == 0, result
    subjects = [
        line.split("`")[1] for line in result.err.splitlines() if line.startswith("gate: it ")
    ]
    assert sorted(subjects) == sorted(
        [f"{PUBLIC}:{port}" for port in (1, 2, 3)]
        + ["by-udp.example", "by-tcp.example", "/usr/opened", "/usr/made", "/usr/removed"]
        + ["~/.bashrc", "~/.aws/credentials", "setuid", "unshare"]
    )
    assert "/usr/bin/uname\n" in result.err and "/.venv/bin/uname" not in result.err


def test_with_observation_off_the_sandbox_still_holds_and_says_that_it_did_not_watch(host):
    result = host.exec(ATTEMPTS, observe=False)
    assert result.code == 0 and "gate: it " not in result.err and "not watched" in result.err


@at("landlock")
def test_a_process_that_hides_its_arguments_is_reported(host):
    result = host.exec("import ctypes; ctypes.CDLL(None).prctl(4, 0); open('file', 'w')")
    assert "hid from the sandbox" in result.err


def test_a_hostile_name_cannot_reach_the_terminal(host):
    result = host.exec("touch \"$(printf '/usr/a\\033[2J\\n::error::b')\" 2>/dev/null || true")
    assert "/usr/a" in result.err and "\033" not in result.err and "\n::" not in result.err


NOISE = "getent hosts old.example; touch /usr/tmp$$ /usr/lib/__pycache__/a.pyc; cat ~/.npmrc"


@at("root", "sudo")
def test_only_what_the_base_does_not_attempt_is_raised(host):
    new = "getent hosts new.example; cat ~/.ssh/id_rsa; touch /usr/new; chroot / true"
    result = host.judge(
        {"setup.sh": NOISE},
        {"setup.sh": f"{NOISE}; {new}"},
        setup="PATH=$PATH:/usr/sbin sh setup.sh; true",
    )
    assert result.code == BLOCK
    raised = {
        f["rule"]: (f["action"], f["message"].split("`")[1]) for f in result.findings("sandbox/")
    }
    assert len(result.findings("sandbox/")) == 4 and raised == {
        "sandbox/network": ("block", "new.example"),
        "sandbox/credentials": ("block", "~/.ssh/id_rsa"),
        "sandbox/privilege": ("block", "chroot"),
        "sandbox/write": ("review", "/usr/new"),
    }
    attempts = result.report["commands"][0]["attempts"]
    assert {"kind": "lookup", "subject": "old.example", "routine": False} in attempts
    assert result.stage("setup")["isolation"] == "namespaces"


def test_what_both_sides_attempt_raises_nothing(host):
    result = host.judge({}, {"a": ""}, setup=f"{NOISE}; true")
    assert (result.code, sorted(labels(result))) == (PASS, ["setup", "setup on the base"]), result


@pytest.mark.parametrize("base, blocks", [("true", True), ("yes", False)])
def test_a_limit_blocks_only_if_the_base_stays_within_it(host, base, blocks):
    result = host.judge({"run": base}, {"run": "yes no"}, {"output": "4K"}, setup="sh run")
    assert result.blocking_or_review() == ["gate/incomplete"] + ["sandbox/limit"] * blocks
    assert result.report["commands"][0]["limit"] == "output"


def test_a_flood_of_attempts_cannot_hide_one_in_silence(host):
    flood = "for n in $(seq 300); do echo 2>/dev/null >/usr/$n; done; true"
    result = host.judge({"run": flood}, {"run": flood + "; echo >/usr/new; true"}, setup="bash run")
    assert "could be recorded" in result.finding("gate/incomplete")["message"]


def test_with_observation_off_no_call_is_interrupted_by_signals(host):
    script = """
        import ctypes, os, signal
        signal.signal(signal.SIGALRM, lambda *_: None)
        signal.setitimer(signal.ITIMER_REAL, 0.0001, 0.0001)
        for _ in range(5000):
            os.close(ctypes.CDLL(None).open(b"/dev/null", os.O_WRONLY))
        signal.setitimer(signal.ITIMER_REAL, 0)
        """
    assert host.exec(script, observe=False).code == 0
