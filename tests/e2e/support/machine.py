"""What the tests need from the machine, and what happens when it is missing."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
GATE = Path(os.environ.get("GATE_BINARY", ROOT / "build/bin/gate"))
TOOLS = Path(os.environ.get("GATE_TOOLS", "/opt/gate-tools"))
SANITIZED = "G_SLICE" in os.environ

# The system's programs come before a developer's own Python, which may have no pytest.
PATH = os.pathsep.join([str(TOOLS / "bin"), "/usr/bin", "/bin", "/usr/sbin", os.environ["PATH"]])

# Runs the command that follows it without a network.
OFFLINE = ["unshare", "--net"] + ([] if os.geteuid() == 0 else ["--map-root-user"])


def unavailable(reason):
    """Skips the test, except in CI, where all that the scripts install must be there."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def tool(name):
    """The path of a program that the test needs."""
    return shutil.which(name, path=PATH) or unavailable(f"{name} is not installed")


def node_modules(package_list):
    """The folder that scripts/packages/test/<package_list>.txt installs its npm packages in."""
    folder = TOOLS / "npm" / package_list / "node_modules"
    return folder if folder.is_dir() else unavailable(f"{folder} is not installed")


def conda_programs(package):
    """The folder of programs of a package from conda-forge that is not on the PATH."""
    folder = TOOLS / "conda" / package / "bin"
    return folder if folder.is_dir() else unavailable(f"{folder} is not installed")


def shared_data(path):
    """Public test data, which is optional everywhere."""
    folder = Path(os.environ.get("GATE_TEST_DATA", ROOT.parent / "shared/data")) / path
    return folder if folder.exists() else pytest.skip(f"no public test data at {folder}")
