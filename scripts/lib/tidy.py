"""Runs clang-tidy on those of the files that it has not already found clean.

    tidy.py BUILD_FOLDER FILE...

A clean result is kept with a digest of every file that clang-tidy read for it, under a key of the
program, its settings and the compile command. Paths are relative, so that clones share results.
"""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

ROOT = f"{Path.cwd()}/"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gate/clang-tidy"


@cache
def digest(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest() if os.path.isfile(path) else ""


def record_for(source: str, commands: list[str]) -> Path:
    settings = [str(folder / ".clang-tidy") for folder in Path(source).parents]
    tools = [__file__, shutil.which("clang-tidy"), *settings]
    key = json.dumps([source, commands, [digest(path) for path in tools]]).replace(ROOT[:-1], "")
    return CACHE / hashlib.sha256(key.encode()).hexdigest()


def is_current(record: Path) -> bool:
    try:
        return all(digest(path) == known for path, known in json.loads(record.read_text()).items())
    except (OSError, ValueError):
        return False


def keep(record: Path, makefile_rule: str, started: float) -> None:
    paths = [path.removeprefix(ROOT) for path in shlex.split(makefile_rule.replace("\\\n", ""))[1:]]
    digests = {path: digest(path) for path in paths}
    # A file that was edited meanwhile may not be the one that was linted.
    if paths and all(digests[path] and os.stat(path).st_ctime < started for path in paths):
        record.write_text(json.dumps(digests))


def lint(build: str, commands: dict[str, list[str]], started: float, source: str) -> bool:
    own_commands = commands.get(ROOT + source, [])
    record = record_for(source, own_commands)
    if is_current(record):
        return True
    with tempfile.NamedTemporaryFile("r") as rule:
        command = ["clang-tidy", "--quiet", "-p", build, f"--extra-arg=-Wp,-MD,{rule.name}", source]
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        said = re.sub(r"(?m)^\d+ .* generated\.\n", "", done.stdout.decode(errors="replace"))
        print(said, end="", flush=True)
        # With no command clang-tidy guesses one, and with several the rule is only the last one's.
        if done.returncode == 0 and not said and len(own_commands) == 1:
            keep(record, Path(rule.name).read_text(), started)
    return done.returncode == 0


def main(build: str, *sources: str) -> int:
    commands: dict[str, list[str]] = {}
    for entry in json.loads(Path(build, "compile_commands.json").read_text()):
        commands.setdefault(os.path.realpath(entry["file"]), []).append(entry["command"])
    CACHE.mkdir(parents=True, exist_ok=True)
    # By the clock that dates files, which lags the system's.
    with tempfile.TemporaryFile(dir=build) as now:
        started = os.fstat(now.fileno()).st_ctime
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        clean = list(pool.map(partial(lint, build, commands, started), sources))
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
