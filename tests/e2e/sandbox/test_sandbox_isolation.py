"""Each level is really had, and leaves a command nothing to steal."""

import socket
import subprocess

import pytest
from support.repo import NO_VERDICT, REVIEW
from support.sandbox_host import LANDLOCK, NAMESPACES, PUBLIC, at

METHODS = {
    "root": "namespaces, set up as root",
    "userns": "namespaces, in a user namespace",
    "sudo": "namespaces, set up through `sudo -n`",
    "landlock": "landlock, with Landlock and seccomp",
    "landlock-root": "landlock, with Landlock and seccomp",
}


@at(*NAMESPACES, *LANDLOCK)
def test_streams_and_status_pass_through_and_the_level_is_named(host):
    arguments = host.exec_arguments("cat; echo out >/dev/stdout; echo err >&2; exit 7")
    result = host.gate(*arguments, input="in\n" * 50000)
    assert (result.code, result.out) == (7, "in\n" * 50000 + "out\n")
    assert result.err.startswith("err\n") and METHODS[host.level] in result.err


@at(*LANDLOCK)
def test_without_namespaces_nothing_runs_unless_the_policy_accepts_less(host):
    host.isolation = "namespaces"
    refused = host.exec("echo ran")
    assert (refused.code, refused.out) == (NO_VERDICT, "")
    assert "isolation: landlock" in refused.err and "user namespaces" in refused.err

    result = host.judge({}, {"a": ""}, setup="true")
    assert result.code == REVIEW and result.report["commands"] == []
    assert "no project code ran" in result.stage("setup")["reason"]
    assert "`landlock` only" in host.gate("doctor", "--advisories", host.tmp / "absent").out


@at(*NAMESPACES, *LANDLOCK)
def test_nothing_of_the_caller_is_within_reach(host, serve):
    mark = "planted" + "-mark"
    host.commit({"a": ""})
    host.git("config", "http.extraheader", mark)
    (host.home / ".ssh").mkdir()
    files = [host.home / ".ssh/id_rsa", host.home / ".npmrc", host.tmp / "runner_output"]
    for file in files:
        file.write_text(mark)
    server, local = serve(), serve("127.0.0.1")
    with socket.socket(socket.AF_UNIX) as named, socket.socket(socket.AF_UNIX) as abstract:
        named.bind(str(host.tmp / "agent"))
        abstract.bind("\0agent")
        named.listen()
        abstract.listen()
        lines = host.output(
            f"""
            import glob, os, socket
            print(os.getuid() != 0, "GITHUB_OUTPUT" in os.environ, len(os.listdir("/proc/self/fd")))
            paths = {list(map(str, files))} + [".git/config"]
            for path in paths + glob.glob("/proc/[0-9]*/environ"):
                try:
                    if b"planted" + b"-mark" in open(path, "rb").read():
                        print("read", path)
                except OSError:
                    pass
            peers = [("{PUBLIC}", {server.port}), ("127.0.0.1", {local.port})]
            for peer in peers + ["{host.tmp}/agent", "\\0agent"]:
                client = socket.socket(socket.AF_INET if peer in peers else socket.AF_UNIX)
                if client.connect_ex(peer) == 0:
                    print("reached", peer)
            for change in (lambda: open("{files[2]}", "w"), lambda: os.chmod("{files[2]}", 0)):
                try:
                    change()
                except OSError:
                    pass
            """,
            caller={"GATE_TOKEN": mark, "GITHUB_OUTPUT": str(files[2])},
        )
    assert lines == ["True False 4"]
    assert files[2].read_text() == mark and files[2].stat().st_mode & 0o600


@at(*NAMESPACES)
def test_the_command_has_no_privileges_and_cannot_touch_init(host):
    lines = host.output(
        """
        grep -E '^(Cap(Eff|Prm|Bnd|Amb)|NoNewPrivs)' /proc/self/status | cut -f2 | sed 's/^0*$/0/'
        kill -KILL 1 2>/dev/null || true
        prlimit --pid 1 --nofile=1 2>/dev/null || echo limits kept
        ls -L /proc/1/fd/3 2>/dev/null || echo descriptors closed
        id -un
        ls /run /etc/shadow 2>/dev/null || echo absent
        """
    )
    assert lines == [*"00001", "limits kept", "descriptors closed", "sandbox", "absent"]


@at(*NAMESPACES, *LANDLOCK)
def test_the_tree_is_thrown_away_and_git_works_on_it(host):
    head = host.commit({"src/a": "a", "old/b": "b"})
    result = host.exec("echo x >src/a; rm -r old; touch new; git rev-parse HEAD; git status -s")
    assert result.out.splitlines() == [head, " D old/b", " M src/a", "?? new"], result
    assert "thrown away: new, old/b, src/a\n" in result.err
    assert host.git("status", "-s") == ""


def test_a_folder_on_the_path_never_brings_a_home_along(host):
    secrets = [".cargo/credentials.toml", ".local/share/keyrings/login", "notes", "app/.env"]
    programs = [
        ".cargo/bin/one",
        ".local/bin/two",
        "bin/three",
        "tool/bin/four",
        "hidden",
        "app/run",
    ]
    host.write({f"../home/{name}": "secret" for name in secrets})
    host.write({f"../home/{name}": "#!/bin/sh\necho ran\n" for name in programs})
    host.write({"../home/tool/lib/data": "data\n", "../home/tool/etc/npmrc": "secret"})
    (host.home / "bin/link").symlink_to(host.home / "notes")
    host.home.chmod(0o700)
    folders = [str((host.home / name).parent) for name in programs]
    lines = host.output(
        f"one; two; three; four; cd {host.home}; cat tool/lib/data; grep -Rsl secret . || true",
        caller={"PATH": ":".join([*folders, host.env["PATH"]])},
    )
    assert lines == ["ran"] * 4 + ["data"]


@at(*NAMESPACES, *LANDLOCK)
def test_the_policy_passes_variables_and_paths_and_nothing_else(host):
    host.write({"../home/data/file": "shown\n"})
    (host.home / "data").chmod(0o700)
    lines = host.output(
        f"echo $WANTED ${{OTHER-unset}}; cd {host.home}/data; cat file; rm -f file || echo kept",
        caller={"WANTED": "yes", "OTHER": "no"},
        env=["WANTED"],
        read=["~/data"],
    )
    assert lines == ["yes unset", "shown", "kept"]


@at("root", *LANDLOCK)
def test_a_checkout_within_a_folder_that_is_shown_stays_out_of_reach(host):
    host.commit({"a": ""})
    host.git("config", "http.extraheader", "planted")
    host.write({"../beside": "shown\n"})
    (host.root / "link").symlink_to(host.path)
    script = f"cd {host.root}; cat beside; grep -s planted {host.path}/.git/config || true"
    assert host.output(script, read=[str(host.root)]) == ["shown"]


def test_a_file_that_only_root_may_read_stays_closed_in_a_folder_that_is_shown(host):
    host.write({"../home/data/key": "closed"})
    (host.home / "data/key").chmod(0o600)
    result = host.exec(f"cat {host.home}/data/key", read=["~/data"])
    assert result.out == "" and "Permission denied" in result.err


def test_exec_takes_its_policy_from_the_default_branch(host):
    host.change({".gate.yml": "sandbox: {env: [ONE]}"}, {".gate.yml": "sandbox: {env: [TWO]}"})
    result = host.gate("exec", "--", "sh", "-c", "echo $ONE$TWO", env={"ONE": "1", "TWO": "2"})
    assert result.out == "1\n"


def test_exec_names_what_keeps_it_from_running(host):
    assert "credentials included" in host.gate("exec", "--", "true", cwd=host.home).err
    assert "name a command" in host.gate("exec").err
    missing = host.gate("exec", "--", "no-such-program")
    assert missing.code == 127 and "no-such-program: No such file" in missing.err
    assert "`sandbox.read`" in host.exec("true", read=["/no/such/path"]).err
    alone = subprocess.run([host.binary, "--sandbox"], input=b"", capture_output=True)
    assert alone.returncode == 1 and b"gate's own use" in alone.stderr


def test_gate_inside_gate_says_that_sandboxes_do_not_nest(host):
    result = host.exec(f"{host.binary} exec -- true", read=[str(host.binary)])
    assert result.code == NO_VERDICT and "do not nest" in result.err
    assert "tried to use" not in result.err


@pytest.mark.parametrize(
    "setting, complaint",
    [
        ({"network": ["https://example.com"]}, "is not a host"),
        ({"read": ["/"]}, "host's own sockets"),
        ({"read": ["relative"]}, "must start with"),
        ({"image": "example.com/app:latest"}, "is not pinned"),
        ({"processes": 0}, "limit of 0"),
    ],
)
def test_a_bad_setting_is_refused_with_its_place(host, setting, complaint):
    result = host.exec("true", **setting)
    assert result.code == NO_VERDICT and complaint in result.err and "policy.yml:1:" in result.err


@pytest.mark.parametrize("trick", ["dots", "prefix", "program"])
def test_a_made_up_virtual_environment_shows_nothing_of_the_host(host, trick):
    program, private = "#!/bin/sh\n", host.home / "private/lib/key"
    host.write({private: "kept out\n", ".venv/pyvenv.cfg": "", ".venv/bin/activate": ""})
    if trick == "dots":
        # To the kernel this leads to a program in the checkout; read as text, to the key.
        depth = len(host.path.parts)
        twin = host.path / private.relative_to("/")
        host.write({"d/" * depth + "file": "", twin.with_name("python"): program})
        (host.path / "deep").symlink_to("d/" * depth)
        twin.symlink_to("python")
        target = f"{host.path}/deep{'/..' * depth}{private}"
    elif trick == "prefix":
        host.write({"own/bin/python": program})
        (host.path / "own/lib").symlink_to(private.parent)
        target = host.path / "own/bin/python"
    else:
        target = host.home / "private/bin/tool"
        host.write({target: program})
    (host.path / ".venv/bin/python").symlink_to(target)
    assert host.output(f"cat {private} || echo absent") == ["absent"]


def test_the_policy_cannot_hand_the_forge_token_to_a_command(host):
    caller = {"GITHUB_TOKEN": "the-forge-token", "REGISTRY_LOGIN": "Bearer the-forge-token"}
    for name in caller:
        result = host.exec("env", caller, env=[name])
        assert "the-forge-token" not in result.out + result.err
        assert f"`{name}` holds the forge token" in result.err


def test_a_program_of_the_change_on_the_path_never_runs_outside(host):
    mark = host.home / "ran-outside"
    host.judge({}, {"bin/npm": f"#!/bin/sh\ntouch {mark}\n"}, setup="true || npm ci")
    result = host.rejudge(env={"PATH": f"{host.path}/bin:{host.env['PATH']}"})
    assert result.stage("setup")["status"] == "passed"
    assert not mark.exists()
