"""A machine for each way in which gate can get a sandbox, on a network of the test's own."""

import http.server
import json
import os
import shutil
import subprocess
import sys
import textwrap
import threading
from pathlib import Path

import pytest

from support.machine import GATE, TOOLS
from support.repo import Repo, Result
from support.waiting import GIVE_UP_SECONDS

NAMESPACES = ["root", "userns", "sudo"]
LANDLOCK = ["landlock", "landlock-root"]
# A documentation address, which the test's own loopback device answers.
PUBLIC = "203.0.113.7"
HOSTS = f"127.0.0.1 localhost inner.example\n{PUBLIC} open.example cdn.open.example shut.example\n"
SUDOERS = "Defaults !pam_acct_mgmt, !pam_session, !fqdn, !syslog, use_pty, env_reset\n"


def at(*levels):
    return pytest.mark.parametrize("host", levels, indirect=True)


class Host(Repo):
    def __init__(self, root, level):
        super().__init__(root)
        self.root, self.level = root, level
        self.isolation = "landlock" if level in LANDLOCK else "namespaces"
        self.uid = 0 if level.endswith("root") else 65534
        self.env["PATH"] = f"{TOOLS}/bin:/usr/bin:/bin"
        self.env |= {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "safe.directory"}
        self.env["GIT_CONFIG_VALUE_0"] = "*"
        del self.env["https_proxy"], self.env["http_proxy"]
        (self.home / ".gitconfig").write_text("[safe]\ndirectory = *\n")
        self.etc = root / "etc"
        self.etc.mkdir()
        (self.etc / "hosts").write_text(f"{HOSTS}127.0.1.1 {os.uname().nodename}\n")
        grant = "nobody ALL=(ALL) NOPASSWD: ALL\n" if level == "sudo" else ""
        (self.etc / "sudoers").write_text(SUDOERS + grant)
        (self.etc / "sudoers").chmod(0o440)
        # The build may lie where only root can go.
        self.binary = GATE if self.uid == 0 else shutil.copy(GATE, self.etc)

    def command(self, *arguments):
        if self.uid != 0:
            owned = [path for path in self.root.iterdir() if path != self.etc]
            subprocess.run(["chown", "-hR", f"{self.uid}:{self.uid}", *owned], check=True)
        enter = Path(__file__).with_name("enter_level.py")
        return [
            sys.executable,
            "-S",
            enter,
            self.level,
            self.etc,
            self.binary,
            *map(str, arguments),
        ]

    def gate(self, *arguments, env=None, **options):
        defaults = {"cwd": self.path, "timeout": GIVE_UP_SECONDS, "input": ""}
        done = subprocess.run(
            self.command(*arguments),
            env=self.env | (env or {}),
            capture_output=True,
            text=True,
            errors="replace",
            **defaults | options,
        )
        assert "Sanitizer" not in done.stderr, done.stderr
        return Result(done)

    def policy(self, sandbox=None, **keys):
        return json.dumps({"sandbox": {"isolation": self.isolation} | (sandbox or {})} | keys)

    def exec_arguments(self, script, **sandbox):
        """The script is for the shell, or for Python if it starts with an import."""
        (self.root / "policy.yml").write_text(self.policy(sandbox))
        script = textwrap.dedent(script).strip()
        program = ["python3", "-c"] if script.startswith("import") else ["sh", "-ec"]
        return ["exec", "--policy", self.root / "policy.yml", "--", *program, script]

    def exec(self, script, caller=None, **sandbox):
        return self.gate(*self.exec_arguments(script, **sandbox), env=caller)

    def output(self, script, caller=None, **sandbox):
        result = self.exec(script, caller, **sandbox)
        assert result.code == 0, result
        return result.out.splitlines()

    def judge(self, base, head, sandbox=None, **keys):
        """Commits both sides under a policy with these keys, and runs the gate."""
        policy = self.policy(sandbox, **{"lint": [], "test": []} | keys)
        self.change(base | {".gate.yml": policy}, head)
        return self.rejudge()

    def rejudge(self, *arguments, **options):
        (self.root / "results").mkdir(exist_ok=True)
        return self.run("--only", "lint", "--out", self.root / "results/out", *arguments, **options)

    def logs(self, result):
        """The label and the output of each command, in the order of the labels."""
        folder = self.root / "results/out"
        commands = result.report["commands"]
        return sorted((c["label"], (folder / c["log"]).read_text().strip()) for c in commands)


class Server(http.server.ThreadingHTTPServer):
    """Serves `files`, and remembers each request's line and headers."""

    def __init__(self, address):
        super().__init__((address, 0), Handler)
        self.port, self.requests, self.files = self.server_address[1], [], {"/": b"served\n"}
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.requestline, self.headers))
        body = self.server.files.get(self.path, b"unknown\n")
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_CONNECT(self):
        self.server.requests.append((self.requestline, self.headers))
        self.send_response(200)
        self.end_headers()
        self.close_connection = False

    def log_message(self, *arguments):
        pass
