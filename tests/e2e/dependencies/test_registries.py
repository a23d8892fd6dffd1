"""New names are looked up where the caller's package managers would look, with no policy."""

import base64
import json
import os
import subprocess
import time
from urllib.parse import urlsplit

import pytest
from support.osv import Registry, npm_lock
from support.repo import PASS, REVIEW


def default_npm_host():
    command = ["npm", "config", "get", "registry", "--userconfig=/none", "--globalconfig=/dev/null"]
    url = subprocess.check_output(command, cwd="/", env={"PATH": os.environ["PATH"]}, text=True)
    return urlsplit(url.strip()).hostname


NPM_HOST = default_npm_host()
FILES = {"files": [{"url": "real-1.0.tar.gz"}]}
POM = "<project><dependencies>{}</dependencies></project>"
CSPROJ = (
    '<Project><PackageReference Include="Real" /><PackageReference Include="Made.Up" /></Project>'
)


def pom(*names):
    fields = "<groupId>g</groupId><artifactId>{}</artifactId><version>1.0</version>"
    entry = f"<dependency>{fields}</dependency>"
    return POM.format("".join(map(entry.format, names)))


def package_json(*names):
    return {"package.json": json.dumps({"dependencies": dict.fromkeys(names, "^1")})}


def unknown(result):
    return {f["package"]["name"]: f["action"] for f in result.findings("dependency/unknown")}


@pytest.fixture
def server():
    with Registry({}) as made:
        made.registry = f"{made.url}/registry"
        yield made


@pytest.fixture
def other():
    with Registry({}) as made:
        made.registry = f"{made.url}/registry"
        yield made


@pytest.fixture
def look_up(repo, server):
    """Judges a change. `settings` are the caller's variables and, with `~/`, files."""

    def run(base, head, settings, policy=""):
        env = {}
        for name, text in settings.items():
            value = text.replace("@URL", server.registry)
            if name.startswith("~/"):
                (repo.home / name[2:]).parent.mkdir(parents=True, exist_ok=True)
                (repo.home / name[2:]).write_text(value)
            else:
                env[name] = value.replace("@HOME", str(repo.home))
        repo.change(base | {".gate.yml": f"dependencies: {{api: '{server.url}', {policy}}}"}, head)
        return repo.run("--only", "sca", env=env)

    return run


PIP = {"PIP_INDEX_URL": "@URL"}
NPM = {"npm_config_registry": "@URL"}
CARGO = {
    "~/.cargo/config.toml": '[source.other]\nregistry = "sparse+https://other.example/"\n'
    '[source.crates-io]\nreplace-with = "ours"\n[source.ours]\nregistry = "sparse+@URL/"\n'
}
MAVEN = {
    "~/.m2/settings.xml": "<settings><!-- <mirror><mirrorOf>*</mirrorOf><url>https://old.example"
    "</url></mirror> --><mirror><mirrorOf>external:http:*</mirrorOf><url>https://no.example</url>"
    "</mirror><mirror><url>@URL</url><mirrorOf>*,!ours</mirrorOf></mirror></settings>"
}
COMPOSER = {
    "~/.config/composer/config.json": '{"repositories": {"packagist.org": '
    '{"url": "@URL", "type": "composer"}}}'
}
NUGET = {
    "~/.nuget/NuGet/NuGet.Config": '<configuration><packageSources><add key="a" '
    'value="@URL/v3/index.json" /></packageSources><config><add key="http_proxy" '
    'value="http://proxy.example" /></config></configuration>'
}
REQUIREMENTS = {"requirements.txt": "real==1.0\nmade-up\n"}
POETRY_LOCK = "".join(f'[[package]]\nname = "{n}"\nversion = "1.0"\n' for n in ("real", "made-up"))
CASES = {
    "pip's variable": (PIP, REQUIREMENTS, {"real/": FILES}),
    "pip's file, and a page of links": (
        {"PIP_CONFIG_FILE": "@HOME/pip.conf", "~/pip.conf": "[global]\nindex-url = @URL\n"},
        {"pyproject.toml": '[project]\ndependencies = ["real", "made-up"]\n'},
        {"real/": b'<html><a href="../x/real-1.0.tar.gz#sha256=0">a</a>', "made-up/": b"<html>"},
    ),
    "uv's file": (
        {"~/.config/uv/uv.toml": '[[index]]\nurl = "@URL"\ndefault = true\n'},
        {"poetry.lock": POETRY_LOCK + '[metadata]\nlock-version = "2.0"\n'},
        {"real/": FILES},
    ),
    "npm's file": (
        {"~/.npmrc": "registry=@URL\n"},
        package_json("real", "made-up"),
        {"real": {}, "made-up": {"time": {"unpublished": {}}}},
    ),
    "a mirror of the lockfile's public registry": (
        NPM,
        {
            "package-lock.json": npm_lock(
                {"real@1.0.0": {}, "made-up@1.0.0": {}}, registry=f"https://{NPM_HOST}"
            )
        },
        {"real": {}},
    ),
    "Cargo": (
        CARGO,
        {"Cargo.toml": '[dependencies]\nreal = "1"\nmade-up = "1"\nmine = {path = "mine"}\n'},
        {"re/al/real": {}},
    ),
    "Go": (
        {"GOPROXY": "@URL,direct", "GOPRIVATE": "*.corp.example,m.example/ours"},
        {
            "go.mod": "require (\nm.example/Real v1.0.0\nm.example/made-up v1.0.0\n"
            "git.corp.example/a/b v1.0.0\nm.example/ours/c v1.0.0\n)\n"
        },
        {"m.example/!real/@v/list": b""},
    ),
    "Maven": (
        MAVEN,
        {"pom.xml": pom("real", "by-hand", "made-up")},
        {
            "g/real/maven-metadata.xml": b"<metadata/>",
            "g/by-hand/1.0/by-hand-1.0.pom": b"<project/>",
        },
    ),
    "Bundler, and only a compact index": (
        {"~/.bundle/config": 'BUNDLE_MIRROR__HTTPS://RUBYGEMS__ORG/: "@URL"\n'},
        {"Gemfile": "source 'https://rubygems.org'\ngem 'real'\ngem 'made-up'\n"},
        {"info/real": b"---\n1.0 |checksum:0\n"},
    ),
    "Composer, with a layout of its own": (
        COMPOSER,
        {"composer.json": '{"require": {"v/real": "*", "v/made-up": "*"}}'},
        {"packages.json": {"metadata-url": "/registry/m/%package%.json"}, "m/v/real.json": {}},
    ),
    "pub": (
        {"PUB_HOSTED_URL": "@URL"},
        {"pubspec.yaml": "dependencies:\n  real: any\n  made_up: any\n  mine: {sdk: flutter}\n"},
        {"api/packages/real": {}},
    ),
    "Hex": (
        {"HEX_MIRROR": "@URL"},
        {"mix.exs": '{:real, "~> 1.0"},\n{:made_up, "~> 1.0"}\n'},
        {"packages/real": b"\x1f\x8b"},
    ),
    "NuGet": (NUGET, {"a.csproj": CSPROJ}, {"flat/real/index.json": {}}),
}


def serve_nuget(server):
    address = {"@type": "PackageBaseAddress/3.0.0", "@id": f"{server.registry}/flat/"}
    server.pages["v3/index.json"] = {"resources": [address]}


@pytest.mark.parametrize("case", CASES)
def test_an_invented_name_is_found_through_the_caller_s_settings(server, look_up, case):
    settings, head, pages = CASES[case]
    server.pages |= pages
    serve_nuget(server)
    result = look_up({}, head, settings)
    finding = result.finding("dependency/unknown")
    assert "made" in finding["package"]["name"].lower()
    assert f"is not in the registry at {server.url.removeprefix('http://')}" in finding["message"]
    assert finding["action"] == "review" and result.findings("gate/incomplete") == []
    assert server.sent("GET", "corp|ours|mine") == []


def test_without_settings_the_public_registry_is_asked_and_its_silence_is_a_note(look_up):
    result = look_up({}, REQUIREMENTS | package_json("real"), {})
    hosts = sorted(f["message"].split()[3] for f in result.findings("gate/incomplete"))
    assert result.code == PASS and hosts == sorted(["pypi.org", NPM_HOST])
    assert "no registry answered for 3 of 3 new names" in result.stage("sca")["reason"]


@pytest.mark.parametrize(
    "answer",
    [(429, {}), (503, {}, {"Retry-After": "100"}), (401, {}), (200, b"<html><form>Sign in")],
)
def test_a_registry_that_will_not_say_is_neither_waited_for_nor_believed(server, look_up, answer):
    server.fail("GET", "registry", answer, times=100)
    started = time.monotonic()
    result = look_up({}, REQUIREMENTS, PIP)
    assert time.monotonic() - started < 30
    assert result.code == PASS and "could not say" in result.finding("gate/incomplete")["message"]


def test_a_token_in_a_registry_s_path_is_not_shown(look_up):
    result = look_up({}, REQUIREMENTS, {"PIP_INDEX_URL": "http://127.0.0.1:9/open-sesame/simple"})
    assert "127.0.0.1:9" in result.finding("gate/incomplete")["message"]
    assert "sesame" not in result.out + result.err


def test_a_folder_of_wheels_that_the_change_adds_excuses_no_name(look_up):
    result = look_up({}, {"requirements.txt": "--find-links wheels\nmade-up\n"}, PIP)
    assert unknown(result) == {"made-up": "review"}


def test_a_refusal_of_some_names_does_not_hide_an_invented_one(server, look_up):
    server.fail("GET", "registry/a", (400, {}), times=20)
    names = "".join(f"a{i}\n" for i in range(20))
    result = look_up({}, {"requirements.txt": names + "made-up\n"}, PIP)
    assert unknown(result) == {"made-up": "review"}


def test_many_typed_names_are_all_asked_about(server, look_up):
    server.pages = {f"a{i}/": FILES for i in range(250)}
    names = "".join(f"a{i}\n" for i in range(250))
    result = look_up({}, {"requirements.txt": names + "made-up\n"}, PIP)
    assert result.blocking_or_review() == ["dependency/unknown"]


def test_a_proxy_that_is_turned_off_is_said(look_up):
    result = look_up({}, {"go.mod": "require m.example/a v1.0.0\n"}, {"GOPROXY": "direct"})
    assert result.code == PASS
    assert "No registry was asked" in result.finding("gate/incomplete")["message"]


@pytest.mark.parametrize("named_by", ["variable", "pip.conf", "requirements", "pyproject"])
def test_a_package_of_a_further_index_is_not_held(other, look_up, named_by):
    other.pages["real/"] = FILES
    base = {
        "requirements": {"requirements-a.txt": f"--extra-index-url {other.registry}\n"},
        "pyproject": {"pyproject.toml": f'[[tool.uv.index]]\nurl = "{other.registry}"\n'},
    }.get(named_by, {})
    settings = PIP | {
        "variable": {"PIP_EXTRA_INDEX_URL": other.registry},
        "pip.conf": {
            "PIP_CONFIG_FILE": "@HOME/pip.conf",
            "~/pip.conf": f"[global]\nextra-index-url =\n  @URL/none\n  {other.registry}\n",
        },
    }.get(named_by, {})
    assert unknown(look_up(base, REQUIREMENTS, settings)) == {"made-up": "review"}


def test_a_name_that_a_closed_index_may_have_is_a_note(other, look_up):
    other.fail("GET", "", (401, {}), times=9)
    settings = PIP | {"PIP_EXTRA_INDEX_URL": other.registry}
    result = look_up({}, {"requirements.txt": "ours==1\n"}, settings)
    message = result.finding("gate/incomplete")["message"]
    assert result.code == PASS and message.startswith("`ours` 1 is not in the registry at")


@pytest.mark.parametrize(
    "name, text",
    [
        (".npmrc", "@acme:registry={}\n"),
        (
            ".yarnrc.yml",
            "npmScopes:\n  acme:\n    npmAlwaysAuth: true\n    npmRegistryServer: {}\n",
        ),
    ],
)
def test_a_scope_and_its_login_go_only_to_its_registry(server, other, look_up, name, text):
    other.pages["@acme/real"] = {}
    logins = f"{other.registry[5:]}/:_authToken=${{OURS}}\n{server.url[5:]}/else/:_authToken=no\n"
    settings = NPM | {"~/.npmrc": logins, "OURS": "open-sesame"}
    head = package_json("@acme/real", "@acme/made-up", "made-up")
    result = look_up(
        {name: text.format(other.registry)}, {"web/" + k: v for k, v in head.items()}, settings
    )
    assert unknown(result) == {"@acme/made-up": "review", "made-up": "review"}
    assert {r.headers["Authorization"] for r in other.requests} == {"Bearer open-sesame"}
    assert [(r.path, r.headers["Authorization"]) for r in server.sent("GET", "")] == [
        ("/registry/made-up", None)
    ]
    assert "sesame" not in result.out + result.err


@pytest.mark.parametrize("in_url", [True, False])
def test_a_password_does_not_follow_a_redirect(server, other, look_up, in_url):
    server.fail("GET", "real", (302, {}, {"Location": f"{other.registry}/real/"}))
    other.pages["real/"] = FILES
    with_login = server.registry.replace("//", "//me:open%2Fsesame@")
    netrc = {"~/.netrc": "machine 127.0.0.1\n login me\n password open/sesame\n"}
    result = look_up({}, REQUIREMENTS, {"PIP_INDEX_URL": with_login} if in_url else PIP | netrc)
    basic = "Basic " + base64.b64encode(b"me:open/sesame").decode()
    assert {r.headers["Authorization"] for r in server.sent("GET", "")} == {basic}
    assert [r.headers["Authorization"] for r in other.requests] == [None]
    assert unknown(result) == {"made-up": "review"} and "sesame" not in result.out


def test_a_scope_that_the_registry_does_not_know_is_taken_for_a_private_one(server, look_up):
    server.pages["@open/a"] = {}
    old = ["@acme/a", "@open/a"]
    result = look_up(package_json(*old), package_json(*old, "@acme/b", "@open/b"), NPM)
    assert unknown(result) == {"@open/b": "review"}
    assert "`@acme/b`" in result.finding("gate/incomplete")["message"]


def test_a_package_that_the_base_itself_describes_is_only_a_note(look_up):
    base = {"lib/pyproject.toml": '[project]\nname = "Our_Lib"\n'}
    excuse = {"stub/pyproject.toml": '[project]\nname = "made-up"\n'}
    result = look_up(base, {"app/requirements.txt": "our-lib\nmade-up\n"} | excuse, PIP)
    assert unknown(result) == {"our-lib": "note", "made-up": "review"}
    assert "`lib/pyproject.toml` describes" in result.out


def test_a_new_member_of_a_workspace_is_not_looked_up(server, look_up):
    head = {
        "package.json": '{"workspaces": ["a"], "dependencies": {"ours": "^1"}}',
        "a/package.json": '{"name": "ours", "version": "1.0.0"}',
        "deno.json": '{"workspace": ["./b"], "imports": {"b": "jsr:@ours/b@1"}}',
        "b/deno.json": '{"name": "@ours/b", "version": "1.0.0"}',
    }
    assert look_up({}, head, NPM).findings("dependency/unknown") == []
    assert server.sent("GET", "") == []


def test_a_registry_that_the_change_names_is_never_asked(repo, other, look_up):
    other.pages["made-up/"] = FILES
    head = {
        "requirements.txt": f"-i {other.registry}\nmade-up\n",
        "pip.conf": f"[global]\nextra-index-url = {other.registry}\n",
        ".npmrc": f"registry={other.registry}\n",
        ".cargo/config.toml": CARGO["~/.cargo/config.toml"].replace("@URL", other.registry),
        "Cargo.toml": '[dependencies]\nmade-up = "1"\n',
    } | package_json("made-up")
    in_checkout = {
        "PIP_CONFIG_FILE": str(repo.path / "pip.conf"),
        "NPM_CONFIG_USERCONFIG": str(repo.path / ".npmrc"),
        "CARGO_HOME": str(repo.path / ".cargo"),
    }
    result = look_up({}, head, PIP | in_checkout)
    assert other.requests == [] and result.code == REVIEW
    assert "only the change names" in result.finding("dependency/unknown")["message"]


def test_a_project_s_nuget_sources_can_replace_the_caller_s(server, other, look_up):
    serve_nuget(other)
    other.pages["flat/real/index.json"] = {}
    sources = f'<packageSources><clear/><add key="a" value="{other.registry}/v3/index.json"/>'
    base = {"NuGet.Config": f"<configuration>{sources}</packageSources></configuration>"}
    assert unknown(look_up(base, {"src/a.csproj": CSPROJ}, NUGET)) == {"Made.Up": "review"}
    assert server.sent("GET", "") == []


def test_licences_come_from_the_registries(server, look_up):
    def release(license):
        return {"license": "MIT", "versions": {"1.0.0": {"license": license}}}

    wheel = b'<a href="../files/by_wheel-1.0-py3-none-any.whl#sha256=0">a</a>'
    classifier = "License :: OSI Approved :: "
    serve_nuget(server)
    server.pages |= {
        "js-fine": release("(MIT OR GPL-3.0)"),
        "js-viral": release({"type": "GPL-3.0"}),
        "simple/by-wheel/": wheel,
        "simple/files/by_wheel-1.0-py3-none-any.whl.metadata": (
            f"License: Some text\n  that goes on\nClassifier: {classifier}GNU General Public "
            "License v3 (GPLv3)\n\nLicense-Expression: MIT\n"
        ).encode(),
        "simple/by-api/": FILES,
        "pypi/by-api/1.0/json": {"info": {"license_expression": "AGPL-3.0-only"}},
        "simple/py-fine/": FILES,
        "pypi/py-fine/json": {"info": {"license": "", "classifiers": [classifier + "MIT License"]}},
        "simple/vague/": FILES,
        "pypi/vague/json": {"info": {"classifiers": [classifier + "BSD License"]}},
        "config.json": {"api": server.registry},
        "cr/at/crate": b'{"vers":"1.0.0"}\n{"vers":"2.0.0"}\n',
        "api/v1/crates/crate/2.0.0": {"version": {"license": "GPL-2.0/GPL-3.0"}},
        "api/v1/versions/gem.json": [
            {"number": "2.0", "licenses": ["MIT"]},
            {"number": "1.0", "licenses": ["GPL-2.0"]},
        ],
        "p2/v/php.json": {
            "packages": {
                "v/php": [
                    {"version": "v3.0", "license": ["MIT"]},
                    {"version": "v2.0", "license": ["GPL-2.0"]},
                    {"version": "v1.0"},
                ]
            }
        },
        "g/jar/maven-metadata.xml": b"<metadata/>",
        "g/jar/1.0/jar-1.0.pom": b"<license>\n<url>x</url><name>GPL v2</name></license>",
        "flat/real/index.json": {"versions": ["1.0.0"]},
        "flat/real/1.0.0/real.nuspec": b'<license type="expression">GPL-3.0-only</license>',
    }
    head = {
        "package.json": '{"dependencies": {"js-fine": "1.0.0", "js-viral": "1.0.0"}}',
        "requirements.txt": "by-wheel==1.0\nby-api==1.0\npy-fine\nvague\n",
        "Cargo.toml": '[dependencies]\ncrate = "2"\n',
        "Gemfile": "gem 'gem', '1.0'\n",
        "composer.json": '{"require": {"v/php": "1.0"}}',
        "pom.xml": pom("jar"),
        "a.csproj": '<Project><PackageReference Include="Real" /></Project>',
    }
    settings = NPM | CARGO | MAVEN | COMPOSER | NUGET
    settings |= {"PIP_INDEX_URL": "@URL/simple", "BUNDLE_MIRROR__ALL": "@URL"}
    result = look_up({}, head, settings, "licenses: {allow: [MIT, BSD-3-Clause]}")
    refused = {f["package"]["name"] for f in result.findings("dependency/license")}
    assert refused == {"js-viral", "by-wheel", "by-api", "crate", "gem", "v/php", "g:jar", "Real"}
    assert "1 new package, such as `vague`" in result.finding("gate/incomplete")["message"]
