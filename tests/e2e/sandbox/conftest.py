import ctypes
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from support.machine import tool, unavailable
from support.sandbox_host import PUBLIC, Host, Server

CLONE_NEWNET = 0x40000000


@pytest.fixture
def private_network():
    """Moves the test into a network namespace where nothing but its own servers can answer."""
    libc = ctypes.CDLL(None)
    with open("/proc/thread-self/ns/net") as original:
        if os.geteuid() != 0 or libc.unshare(CLONE_NEWNET) != 0:
            unavailable("the sandbox's tests need root, to set up each kind of machine")
        steps = f"link set lo up\naddress add {PUBLIC}/32 dev lo\n"
        subprocess.run([tool("ip"), "-batch", "-"], input=steps, text=True, check=True)
        yield
        assert libc.setns(original.fileno(), CLONE_NEWNET) == 0


def allows_user_namespaces():
    probe = ["unshare", "--map-root-user", "--mount", "true"]
    return subprocess.run(probe, user=65534, cwd="/", capture_output=True).returncode == 0


@pytest.fixture
def host(request, private_network):
    level = getattr(request, "param", "root")
    tool("sudo")
    if level == "userns" and not allows_user_namespaces():
        pytest.skip("this kernel is set to refuse user namespaces")
    # pytest's own temporary folder is closed to other users.
    root = Path(tempfile.mkdtemp(prefix="sandbox-test-"))
    root.chmod(0o755)
    made = Host(root, level)
    yield made
    left = list(made.tmp.iterdir())
    shutil.rmtree(root)
    assert [path for path in left if path.name.startswith("gate-")] == []


@pytest.fixture
def serve(private_network):
    servers = []

    def start(address=PUBLIC):
        servers.append(Server(address))
        return servers[-1]

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
