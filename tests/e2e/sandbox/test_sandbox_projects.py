"""Ordinary programs run inside, and nothing that they normally do is held against them."""

import subprocess

from support.machine import tool
from support.sandbox_host import LANDLOCK, NAMESPACES, at


def quietly(result):
    assert result.code == 0 and "gate: it " not in result.err, result
    return result.out.splitlines()


@at(*NAMESPACES)
def test_servers_pools_and_terminals_work(host):
    result = host.exec(
        """
        import asyncio, getpass, multiprocessing, os, socket, sqlite3
        with socket.create_server(("localhost", 0)) as server:
            socket.create_connection(server.getsockname())
        socket.gethostbyname(socket.gethostname())
        with multiprocessing.Pool(2) as pool:
            print(pool.map(abs, [-1, -2]))
        print(os.isatty(os.openpty()[1]), getpass.getuser(), asyncio.run(asyncio.sleep(0, "woke")))
        print(*sqlite3.connect("db").execute("pragma journal_mode=wal").fetchone())
        os.makedirs(os.path.expanduser("~/.cache/tool"))
        """
    )
    assert quietly(result) == ["[1, 2]", "True sandbox woke", "wal"]


@at(*LANDLOCK)
def test_pools_work_under_landlock_and_a_server_is_explained(host):
    pool = (
        "import multiprocessing as m, tempfile; tempfile.mkstemp(); print(m.Pool(2).map(abs, [-1]))"
    )
    assert quietly(host.exec(pool)) == ["[1]"]
    server = host.exec("import socket; socket.create_server(('127.0.0.1', 0))")
    assert server.code == 1 and "no loopback servers" in server.err


@at("sudo")
def test_compilers_and_runtimes_run_under_a_memory_limit(host):
    for name in ("gcc", "node", "npm", "java", "go"):
        tool(name)
    host.write(
        {
            "leak.c": '#include <stdio.h>\nint main(void) { puts("asan"); }',
            "Hello.java": "class Hello { public static void main(String[] a) {"
            'System.out.println("java"); } }',
            "hello.go": "package   main",
        }
    )
    result = host.exec(
        """
        gcc -fsanitize=address leak.c && ./a.out
        node -p 'new WebAssembly.Memory({initial: 1}) && os.userInfo().username'
        npm --version >/dev/null
        java -Xshare:auto -XX:TieredStopAtLevel=1 Hello.java
        gofmt hello.go; go list fmt
        """,
        memory="1G",
    )
    assert quietly(result) == ["asan", "sandbox", "java", "package main", "fmt"]
    assert "settings opened: ~/.npmrc" in result.err


@at(*NAMESPACES)
def test_a_checked_out_folder_can_be_renamed(host):
    host.write({"old/file": "here\n"})
    script = "import os; os.rename('old', 'new'); print(open('new/file').read().strip())"
    result = host.exec(script, copy=host.level == "userns")
    assert quietly(result) == ["here"] and "thrown away: new/file, old/file" in result.err


def test_a_virtual_environment_and_node_programs_of_the_checkout_are_found(host):
    host.write({"../home/python/bin/python3": "#!/bin/sh\necho own python\n"})
    host.write({"node_modules/.bin/linter": "#!/bin/sh\necho linter\n", ".venv/pyvenv.cfg": ""})
    (host.path / ".venv/bin").mkdir()
    (host.path / ".venv/bin/python").symlink_to(host.home / "python/bin/python3")
    assert host.output("python; linter") == ["own python", "linter"]


def test_virtual_environments_that_lead_to_each_other_are_followed_once(host):
    host.write({"../home/python/bin/python3": "#!/bin/sh\necho own python\n"})
    for name, other in (("one", "two"), ("two", "one")):
        host.write({f"../home/{name}/pyvenv.cfg": "", f"../home/{name}/bin/activate": ""})
        (host.home / name / "bin/python3").symlink_to(host.home / "python/bin/python3")
        (host.home / name / "bin/python").symlink_to(host.home / other / "bin/python3")
    caller = {"PATH": f"{host.home}/one/bin:{host.env['PATH']}"}
    assert host.output("python", caller) == ["own python"]


def test_a_version_manager_and_a_module_cache_in_the_home_work(host):
    host.write(
        {
            "../home/.pyenv/shims/tool": '#!/bin/sh\ncat "$PYENV_ROOT/versions/1/name"\n',
            "../home/.pyenv/versions/1/name": "managed\n",
            "../home/go/pkg/mod/module": "cached\n",
        }
    )
    lines = host.output(
        "tool; cd ~/go/pkg/mod; cat module; echo changed >module",
        caller={"PATH": f"{host.home}/.pyenv/shims:{host.env['PATH']}"},
    )
    assert lines == ["managed", "cached"]
    assert (host.home / "go/pkg/mod/module").read_text() == "cached\n"


def test_a_program_of_another_architecture_is_explained(host):
    host.write({"old.s": ".globl _start\n_start: mov $1, %eax\nxor %ebx, %ebx\nint $0x80\n"})
    built = subprocess.run(["gcc", "-nostdlib", "-static", "old.s"], cwd=host.path)
    if built.returncode == 0 and subprocess.run(host.path / "a.out").returncode == 0:
        assert "32-bit" in host.exec("exec ./a.out").err
    else:
        assert "32-bit" in host.exec("kill -SYS $$").err
