"""A throw-away Gitea on loopback, and its API as one user sees it."""

import json
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import urllib.error
import urllib.request
from collections import namedtuple
from pathlib import Path

from support.machine import PATH, tool
from support.waiting import GIVE_UP_SECONDS, wait_for

CONFIG = """\
RUN_MODE = prod
RUN_USER = {user}
WORK_PATH = {root}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
DOMAIN = 127.0.0.1
ROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
PATH = {root}/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 300000
[security]
INSTALL_LOCK = true
DISABLE_WEBHOOKS = true
PASSWORD_HASH_ALGO = pbkdf2$1000$50
[service]
DISABLE_REGISTRATION = true
[openid]
ENABLE_OPENID_SIGNIN = false
[oauth2]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[cron.update_checker]
ENABLED = false
[mirror]
ENABLED = false
[repository]
DEFAULT_BRANCH = main
DISABLE_MIGRATIONS = true
[actions]
ENABLED = false
[packages]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[log]
MODE = console
LEVEL = Warn
"""

# A run of the tests that is killed has no time to stop its server.
DIES_WITH_US = ["setpriv", "--pdeathsig", "KILL"]

Reply = namedtuple("Reply", "status body")

# With no proxies, so that http_proxy cannot divert a request to loopback.
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class User:
    def __init__(self, api_url, name, token):
        self.api_url, self.name, self.token = api_url, name, token

    def request(self, method, path, body=None):
        request = urllib.request.Request(
            self.api_url + path,
            method=method,
            data=None if body is None else json.dumps(body).encode(),
            headers={"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"},
        )
        try:
            response = OPENER.open(request, timeout=GIVE_UP_SECONDS)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            text = response.read().decode(errors="replace")
        is_json = text and "json" in response.headers.get("Content-Type", "")
        return Reply(response.status, json.loads(text) if is_json else text)

    def call(self, method, path, body=None):
        """The answer to a request that must succeed."""
        reply = self.request(method, path, body)
        assert reply.status < 300, f"{method} {path}: {reply}"
        return reply.body


class Gitea:
    """Gitea will not run as root, so root starts it as nobody."""

    def __init__(self):
        self.binary = os.path.realpath(tool("gitea"))
        self.root = Path(tempfile.mkdtemp(prefix="gitea-"))
        # Held without listening, so that Gitea can bind the port and no other test is given it.
        self.reservation = socket.socket()
        self.reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self.reservation.bind(("127.0.0.1", 0))
        self.port = self.reservation.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.api_url = self.url + "/api/v1"
        self.process = None
        self.users = {}

        is_root = os.geteuid() == 0
        account = pwd.getpwnam("nobody") if is_root else pwd.getpwuid(os.geteuid())
        config = self.root / "app.ini"
        config.write_text(CONFIG.format(user=account.pw_name, root=self.root, port=self.port))
        self.command = [self.binary, "--config", config]
        self.spawn = {
            "cwd": self.root,
            "stdin": subprocess.DEVNULL,
            "stderr": subprocess.STDOUT,
            "env": {"PATH": PATH, "HOME": str(self.root), "USER": account.pw_name},
        }
        if is_root:
            for path in (self.root, config):
                os.chown(path, account.pw_uid, account.pw_gid)
            self.spawn.update(user=account.pw_uid, group=account.pw_gid, extra_groups=[])

    def __enter__(self):
        try:
            with open(self.root / "server.log", "w") as log:
                self.process = subprocess.Popen(
                    [*DIES_WITH_US, *self.command, "web"],
                    stdout=log,
                    start_new_session=True,
                    **self.spawn,
                )
            wait_for(self.is_ready, "Gitea to start")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self.process and self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        self.reservation.close()
        shutil.rmtree(self.root, ignore_errors=True)

    def is_ready(self):
        assert self.process.poll() is None, (self.root / "server.log").read_text()
        try:
            with OPENER.open(self.url + "/api/healthz", timeout=5):
                return True
        except OSError:
            return False

    def user(self, name, scopes="all"):
        """Made on first use."""
        if name not in self.users:
            options = ["--username", name, "--email", f"{name}@example.invalid"]
            options += ["--random-password", "--must-change-password=false"]
            options += ["--access-token", "--access-token-scopes", scopes]
            output = subprocess.check_output(
                [*self.command, "admin", "user", "create", *options], text=True, **self.spawn
            )
            line = next(line for line in output.splitlines() if line.startswith("Access token"))
            self.users[name] = User(self.api_url, name, line.split()[-1])
        return self.users[name]
