"""Toolchains, laid out as GitHub's runner and its setup actions leave them."""

import json
import subprocess
import sys

import pytest
from support.machine import conda_programs, node_modules, tool
from support.registries import Pypi
from support.sandbox_host import at


def with_program(host, name, path):
    (host.root / "bin").mkdir()
    (host.root / "bin" / name).symlink_to(node_modules("managers") / path)
    return {"PATH": f"{host.root}/bin:/usr/bin"}


@at("root", "sudo")
def test_a_link_from_the_system_into_the_tool_cache_is_followed(host):
    go = "#!/bin/sh\ncat $(dirname $(realpath $0))/../pkg/tool/name\n"
    host.write({"../cache/go/x64/bin/go": go, "../cache/go/x64/pkg/tool/name": "cached go\n"})
    (host.etc / "usr-bin").mkdir()
    (host.etc / "usr-bin/go").symlink_to(host.root / "cache/go/x64/bin/go")
    assert host.output("go", {"PATH": "/usr/bin:/bin"}) == ["cached go"]


@at("root", "landlock")
def test_a_gem_that_root_installed_is_found_and_the_rest_of_var_is_not(host):
    default = subprocess.check_output([tool("ruby"), "-e", "print Gem.default_dir"], text=True)
    gems = default.replace("/var/lib", "../etc/var-lib")
    assert gems != default, "this is not Debian's Ruby"
    specification = "Gem::Specification.new('greet', '1') { |s| s.files = ['lib/greet.rb'] }"
    host.write(
        {
            f"{gems}/specifications/greet-1.gemspec": specification,
            f"{gems}/gems/greet-1/lib/greet.rb": "puts 'hello'",
            "../etc/var-lib/service/data": "private",
        }
    )
    script = "ruby -e 'require \"greet\"'; cat /var/lib/service/data || echo hidden"
    assert host.output(script) == ["hello", "hidden"]


@pytest.mark.outside_tools
def test_the_systems_pip_installs_without_the_runners_settings(host):
    with Pypi(host.root / "index") as index:
        host.write(
            {"greet-1.0.0-py3-none-any.whl": index.files["/files/greet-1.0.0-py3-none-any.whl"]}
        )
    script = "pip install -q --no-index ./*.whl; python3 -c 'import greet; print(greet.hello())'"
    assert host.output(script) == ["1.0.0"]


@pytest.mark.outside_tools
def test_yarn_berry_takes_the_proxy(host, serve):
    registry = serve()
    settings = f"npmRegistryServer: http://open.example:{registry.port}\n"
    host.write({"package.json": "{}", "yarn.lock": ""})
    host.write({".yarnrc.yml": settings + "unsafeHttpWhitelist: [open.example]\n"})
    caller = with_program(host, "yarn", "@yarnpkg/cli-dist/bin/yarn.js")
    host.exec("yarn npm info greet", caller, network=["open.example"])
    assert [line for line, _ in registry.requests] == ["GET /greet HTTP/1.1"]


@pytest.mark.outside_tools
def test_a_recent_maven_takes_the_proxy(host, serve):
    registry = serve()
    parent = "<parent><groupId>a</groupId><artifactId>b</artifactId><version>1</version></parent>"
    central = f"<id>central</id><url>http://open.example:{registry.port}</url>"
    pom = f"<modelVersion>4.0.0</modelVersion><artifactId>c</artifactId>{parent}"
    pom += f"<repositories><repository>{central}</repository></repositories>"
    host.write({"pom.xml": f"<project>{pom}</project>", "settings.xml": "<settings/>"})
    caller = {"PATH": f"{conda_programs('maven')}:/usr/bin"}
    result = host.exec("mvn -V -gs settings.xml validate", caller, network=["open.example"])
    assert "Maven 3.9" in result.out, result
    assert registry.requests[0][0] == "GET /a/b/1/b-1.pom HTTP/1.1"


def test_uv_finds_the_python_that_its_action_chose(host):
    tool("uv")
    version = ".".join(map(str, sys.version_info[:3]))
    folder = host.root / f"temp/uv-python-dir/cpython-{version}-linux-x86_64-gnu/bin"
    folder.mkdir(parents=True)
    (folder / f"python{version.rsplit('.', 1)[0]}").symlink_to(sys.executable)
    caller = {"UV_PYTHON": version, "UV_PYTHON_INSTALL_DIR": str(folder.parents[1])}
    chosen, found = host.output("echo $UV_PYTHON; uv python find", caller)
    assert chosen == version and f"/cpython-{version}-" in found


@pytest.mark.outside_tools
def test_the_pnpm_that_the_project_pins_is_shown(host):
    pinned = "../home/.local/share/pnpm/.tools/pnpm/10.0.0/bin/pnpm"
    host.write({pinned: "#!/bin/sh\necho pinned\n"})
    host.write({"package.json": json.dumps({"packageManager": "pnpm@10.0.0"})})
    caller = with_program(host, "pnpm", "pnpm/bin/pnpm.cjs")
    assert host.output("pnpm --version", caller) == ["pinned"]


def test_go_may_follow_its_proxy_to_where_large_modules_lie(host):
    result = host.judge({"go.mod": "module a\n"}, {"a": ""}, setup="ls")
    assert "storage.googleapis.com" in result.report["commands"][0]["network"]
