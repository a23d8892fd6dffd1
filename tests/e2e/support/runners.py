"""Gets a project ready for a real test runner."""

import json
import subprocess

from support.machine import TOOLS, node_modules, tool

PROGRAMS = {
    "django": "django-admin",
    "minitest": "rake",
    "test-unit": "rake",
    "rails": "ruby",
    "maven": "mvn",
}


def link_or_copy(folder, target):
    if subprocess.run(["cp", "-alT", folder, target], stderr=subprocess.DEVNULL).returncode != 0:
        subprocess.run(["cp", "-aT", "--remove-destination", folder, target], check=True)


def warm_go_cache(repo):
    """Without one, every run would build the standard library. Workers take turns to fill it."""
    warm = [tool("flock"), TOOLS / "go-test-cache.lock", tool("go"), "test", "container/ring"]
    env = {"GOCACHE": str(TOOLS / "go-test-cache"), "CGO_ENABLED": "0"}
    subprocess.run(warm, env=repo.env | env, check=True)
    return env["GOCACHE"]


def install(repo, runner):
    """What the runner needs in the checkout, and the policy that shows it to the sandbox."""
    repo.write({".gitignore": "node_modules\n.cache\n"})
    if runner in ("jest", "mocha", "vitest"):
        link_or_copy(node_modules("tests"), repo.path / "node_modules")
    elif runner in ("ava", "node-tap"):
        link_or_copy(node_modules("runners"), repo.path / "node_modules")
    elif runner == "go":
        link_or_copy(warm_go_cache(repo), repo.path / ".cache")
        env = {"GOCACHE": str(repo.path / ".cache"), "CGO_ENABLED": "0"}
        repo.write({".gate.yml": json.dumps({"sandbox": {"keep": [".cache"], "env": env}})})
    elif runner != "unittest":
        tool(PROGRAMS.get(runner, runner))
