"""Real repositories, and the real binary run on them."""

import json
import os
import subprocess
import textwrap
from functools import cached_property

from support import report_schema
from support.machine import GATE, PATH
from support.waiting import GIVE_UP_SECONDS

PASS, BLOCK, NO_VERDICT, REVIEW = 0, 1, 2, 3
SANITIZER_EXIT = 97


def command_line(*arguments, seeded=True):
    """Generated inputs follow the seed, so runs get a fixed one unless they name their own."""
    words = [str(argument) for argument in arguments]
    if seeded and words[:1] == ["run"]:
        words.insert(1, "--seed=1")
    return [GATE, *words]


class Result:
    def __init__(self, done):
        self.code, self.out, self.err = done.returncode, done.stdout, done.stderr

    def __repr__(self):
        return f"exit {self.code}\n{self.out}\n{self.err}"

    @cached_property
    def report(self):
        assert self.out.startswith("{"), self
        report = json.loads(self.out)
        if "findings" in report:
            report_schema.validate(report)
        return report

    def findings(self, rule=""):
        """The findings whose rule starts with `rule`."""
        return [f for f in self.report["findings"] if f["rule"].startswith(rule)]

    def finding(self, rule):
        """The one such finding."""
        found = self.findings(rule)
        assert len(found) == 1, self
        return found[0]

    def blocking_or_review(self):
        """The sorted rules of the findings that block or need review."""
        return sorted(f["rule"] for f in self.findings() if f["action"] != "note")

    def stage(self, name):
        return next(stage for stage in self.report["stages"] if stage["name"] == name)


class Repo:
    """A repository at `path`. It has a home and a temporary folder of its own under `root`."""

    def __init__(self, root, name="repo"):
        self.path, self.home, self.tmp = root / name, root / "home", root / "tmp"
        for folder in (self.path, self.home, self.tmp):
            folder.mkdir(parents=True, exist_ok=True)
        self.env = {
            "PATH": PATH,
            "HOME": str(self.home),
            "TMPDIR": str(self.tmp),
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_AUTHOR_NAME": "Author",
            "GIT_AUTHOR_EMAIL": "author@example.invalid",
            "GIT_COMMITTER_NAME": "Author",
            "GIT_COMMITTER_EMAIL": "author@example.invalid",
            # A closed loopback port, so that no test reaches an outside host by default.
            "https_proxy": "http://127.0.0.1:9",
            "http_proxy": "http://127.0.0.1:9",
            "no_proxy": "127.0.0.1,localhost",
            # Nor are the machine's own registries known.
            "NPM_CONFIG_GLOBALCONFIG": os.devnull,
            "PIP_CONFIG_FILE": os.devnull,
            "MAVEN_HOME": os.devnull,
            "ASAN_OPTIONS": f"exitcode={SANITIZER_EXIT}",
            "UBSAN_OPTIONS": f"exitcode={SANITIZER_EXIT}:print_stacktrace=1",
        }
        if "G_SLICE" in os.environ:
            self.env["G_SLICE"] = os.environ["G_SLICE"]
        self.git("init", "-q", "-b", "main")

    def git(self, *arguments):
        done = subprocess.run(
            ["git", *arguments], cwd=self.path, env=self.env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files):
        """Text is dedented, and executable if it starts with #!; bytes are exact; None deletes."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
                continue
            if isinstance(content, str):
                content = textwrap.dedent(content).removeprefix("\n").encode()
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            if content.startswith(b"#!"):
                path.chmod(0o755)

    def commit(self, files, message="A change"):
        self.write(files)
        self.git("add", "-A")
        self.git("-c", "maintenance.auto=false", "commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def change(self, base, head):
        """Commits `base` on main, then `head` on the branch topic."""
        self.commit(base, "The base")
        self.git("checkout", "-q", "-b", "topic")
        return self.commit(head)

    def advance(self, files):
        """Commits on main, and goes back to topic."""
        self.git("checkout", "-q", "main")
        commit = self.commit(files, "Meanwhile")
        self.git("checkout", "-q", "topic")
        return commit

    def gate(self, *arguments, env=None, seeded=True, **options):
        done = subprocess.run(
            command_line(*arguments, seeded=seeded),
            env=self.env | (env or {}),
            capture_output=True,
            text=True,
            errors="replace",
            **{"cwd": self.path, "timeout": GIVE_UP_SECONDS} | options,
        )
        result = Result(done)
        assert result.code != SANITIZER_EXIT and "Sanitizer" not in result.err, result
        return result

    def run(self, *arguments, **options):
        """Judges the branch against main, as JSON."""
        return self.gate("run", "--base", "main", "--format", "json", *arguments, **options)
