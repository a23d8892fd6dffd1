import contextlib
import shutil
import subprocess

import pytest
from support.repo import BLOCK, PASS


@pytest.fixture
def serve(tmp_path):
    with contextlib.ExitStack() as stack:
        yield lambda kind: stack.enter_context(kind(tmp_path / kind.__name__))


@pytest.fixture
def lock(repo, tmp_path):
    """Has a manager write its lockfile, as a developer would, and leaves nothing else behind."""

    def run(files, command, name, env=None):
        folder = tmp_path / "elsewhere"
        shutil.rmtree(folder, ignore_errors=True)
        for path, text in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text)
        env = repo.env | {"HOME": str(tmp_path / "developer")} | (env or {})
        (tmp_path / "developer").mkdir(exist_ok=True)
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return files | {name: (folder / name).read_text()}

    return run


@pytest.fixture
def upgrade_breaks(repo):
    """A test passes with the base's version of a package and fails with the head's. That is
    confirmed only if each side has installed its own."""

    def check(base, head, command):
        repo.change(base, head)
        result = repo.run("--only", "broad")
        assert result.stage("setup")["reason"] == f"ran {command}", result
        assert (result.code, result.blocking_or_review()) == (BLOCK, ["test/broken"]), result
        assert repo.git("status", "--porcelain", "--ignored") == ""
        return result

    return check


@pytest.fixture
def tests_pass(repo):
    """With one install and one run, for managers that are slow to start."""

    def check(base, command):
        repo.change(base, {"notes.txt": "edited\n"})
        result = repo.run("--only", "broad")
        assert result.stage("setup")["reason"] == f"ran {command}", result
        assert (result.code, result.stage("broad")["status"]) == (PASS, "passed"), result

    return check
