"""Packages, caches and programs come without the settings that lie among them."""

import shutil
import subprocess

import pytest
from support.repo import BLOCK, PASS
from support.sandbox_host import at

URL = "https://user:planted@registry.example/a"
LAUNCHER = """#!/usr/bin/python3
import sys
from platform import system
if __name__ == '__main__':
    sys.argv[0] = sys.argv[0].removesuffix('.exe')
    sys.exit(print(system()))
"""


def search(*places):
    return f"grep -Rsl planted {' '.join(map(str, places))} || true"


@pytest.mark.parametrize("keep", [None, [".venv", "node_modules", "vendor"]])
@at("root", "userns", "landlock")
def test_installed_packages_come_without_their_settings(host, keep):
    host.commit({".gitignore": ".venv\nnode_modules\nvendor\n"})
    record = ".venv/lib/python3/site-packages/a-1.dist-info/direct_url.json"
    settings = [".venv/pip.conf", ".venv/bin/activate", ".venv/bin/postactivate", record]
    settings += [".venv/src/a/.git/config", "vendor/a/b/.git/config", "node_modules/.npmrc"]
    settings += ["node_modules/.package-lock.json", "node_modules/.cache/webpack/0.pack"]
    host.write(dict.fromkeys(settings, URL) | {".venv/pyvenv.cfg": "", "vendor/a/b/c": "code\n"})
    script = search(".venv node_modules vendor")
    script += f"; . .venv/bin/activate; cat vendor/a/b/c {record}"
    expected = ["code", "https://registry.example/a"]
    assert host.output(script) == expected
    result = host.judge({}, {"a": ""}, {"keep": keep} if keep else {}, setup=script)
    assert host.logs(result)[0][1].splitlines() == expected


def test_a_settings_file_that_the_policy_names_is_kept(host):
    host.commit({".gitignore": ".venv\n"})
    host.write({".venv/pip.conf": "wanted"})
    keep = {"keep": [".venv", ".venv/pip.conf"]}
    result = host.judge({}, {"a": ""}, keep, setup="cat .venv/pip.conf")
    assert host.logs(result) == [("setup", "wanted")]


@at("root", "userns", "sudo", "landlock")
def test_caches_come_without_their_settings(host):
    settings = ["go/pkg/mod/cache/vcs/1/config", ".cache/ms-playwright/mcp-chrome/Cookies"]
    settings += [".gradle/wrapper/dists/g/1/g/init.d/a.gradle"]
    host.write({f"../home/{name}": URL for name in settings})
    host.write({"../home/go/pkg/mod/cache/download/a": "module\n"})
    script = f"{search('~/', host.home / 'go')}; cat ~/go/pkg/mod/cache/download/a"
    assert host.output(script) == ["module"]


@at("root", "landlock")
def test_toolchains_come_without_their_settings(host):
    settings = ["maven/conf/settings.xml", "env/bin/postactivate", "env/bin/activate"]
    settings += [".pyenv/versions/3/pip.conf", "env/lib/node_modules/npm/npmrc"]
    host.write({f"../home/{name}": "export WORD=planted\n" for name in settings})
    shown = ["maven/bin/m2.conf", "maven/conf/logging/a", "env/pyvenv.cfg", ".pyenv/shims/a"]
    host.write({f"../home/{name}": "shown\n" for name in shown})
    folders = [str(host.home / name) for name in ("maven/bin", "env/bin", ".pyenv/shims")]
    script = f"cd {host.home}; {search(*settings)}; cat {' '.join(shown)}"
    assert host.output(script, {"PATH": ":".join([*folders, host.env["PATH"]])}) == ["shown"] * 4


@pytest.mark.parametrize("folder", ["bin", ".local/bin", "scripts", "dotfiles/bin"])
@at("root", "landlock")
def test_of_a_persons_scripts_only_those_that_the_command_calls_are_shown(host, folder):
    own, script = host.home / folder, "#!/bin/sh\nlogin planted\n"
    host.write({own / "deploy": script, own / "notes": "planted", own / "old/deploy": script})
    host.write({own / "called": "#!/bin/sh\necho called\n", own / "launcher": LAUNCHER})
    host.write({host.home / "work/backup": script, host.home / "tool/lib/a": ""})
    host.write({host.home / "tool/bin/linked": "#!/bin/sh\necho linked\n"})
    shutil.copy("/bin/echo", own / "compiled")
    (own / "backup").symlink_to(host.home / "work/backup")
    (own / "linked").symlink_to(host.home / "tool/bin/linked")
    host.write({"run": "launcher; compiled compiled; linked\n"})
    script = f"{search(own, host.home / 'work')}; A=1 called; sh run deploy 'a; deploy'"
    lines = host.output(script, {"PATH": f"{own}:{host.env['PATH']}"})
    assert lines == ["called", "Linux", "compiled", "linked"]


@at("root", "landlock-root")
def test_a_home_within_usr_is_not_shown_with_it(host):
    host.write({"../src/me/notes": "planted", "../src/beside": "shown\n"})
    host.write({"../src/me/bin/called": "#!/bin/sh\necho called\n"})
    gate = host.command(*host.exec_arguments(f"{search('/usr/src')}; cat /usr/src/beside; called"))
    mount = ["unshare", "--mount", "sh", "-ec", 'mount --bind "$0" /usr/src; exec "$@"']
    env = host.env | {"HOME": "/usr/src/me", "PATH": f"/usr/src/me/bin:{host.env['PATH']}"}
    output = subprocess.check_output([*mount, host.root / "src", *gate], cwd=host.path, env=env)
    assert output.split() == [b"shown", b"called"]


CLIENT = """
    import os, boto3
    os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
    print(getattr(boto3.Session().get_credentials(), "access_key", None))
    for name in ("$KUBECONFIG", "$DOCKER_CONFIG/config.json", "$GH_CONFIG_DIR/hosts.yml"):
        open(os.path.expandvars(name)).close()
    """


@at("root", "userns", "landlock")
def test_an_sdk_may_look_at_its_settings_and_other_code_may_not(host):
    result = host.judge({"run.py": ""}, {"run.py": CLIENT}, setup="python3 run.py")
    assert (result.code, host.logs(result)) == (PASS, [("setup", "None")]), result
    host.commit({"run.py": CLIENT + "open(os.path.expanduser('~/.aws/credentials'))\n"})
    result = host.rejudge()
    assert result.code == BLOCK
    assert "~/.aws/credentials" in result.finding("sandbox/credentials")["message"]


def test_an_sdk_finds_the_settings_that_setup_wrote(host):
    text = "[default]\\naws_access_key_id=made\\naws_secret_access_key=up\\n"
    linter = {"name": "show", "run": "python3 run.py", "format": "exit"}
    setup = f"printf '{text}' >~/.aws/credentials"
    result = host.judge({"run.py": CLIENT}, {"a": ""}, setup=setup, lint=linter)
    assert "made" in [log for _, log in host.logs(result)]
