import os
import subprocess

from support.machine import tool, unavailable
from support.repo import command_line


def on_a_small_disk(repo, folder, kilobytes, *arguments):
    """Runs gate with `folder` on a disk of that size, and lists what is left there."""
    folder.mkdir(exist_ok=True)
    private = [tool("unshare"), "--mount", *([] if os.geteuid() == 0 else ["--map-root-user"])]
    if subprocess.run([*private, "true"], capture_output=True).returncode != 0:
        unavailable("no mount namespace can be made here")
    script = f"""mount -t tmpfs -o size={kilobytes}k small "$0" && "$@" >&2
        code=$?; ls -A "$0"; exit $code"""
    gate = command_line("run", "--base", "main", *arguments)
    command = [*private, "sh", "-c", script, folder, *gate]
    return subprocess.run(command, cwd=repo.path, env=repo.env, capture_output=True, text=True)
