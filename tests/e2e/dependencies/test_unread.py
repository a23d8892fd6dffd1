"""Files that decide what is installed, and that gate can only compare."""

import json

from support.repo import PASS

HOST = "https://user:word@@D.example/all"

# An edit at @D changes what is installed. One at @H is harmless.
FILES = {
    ".npmrc": f"fund=@H\nhttps-proxy={HOST}\n",
    ".yarnrc.yml": f"nodeLinker: a@H\nplugins:\n  - spec: {HOST}\n",
    "bunfig.toml": f'[test]\nroot = "@H"\n[install]\nregistry = "{HOST}"\n',
    "pnpm-workspace.yaml": f"packages: [a@H]\nregistry: {HOST}\n",
    "package.json": f'{{"version": "@H", "packageManager": "yarn@{HOST}"}}',
    "pip.conf": f"[global]\ntimeout = @H\nindex-url = {HOST}\n",
    "uv.toml": f'cache-dir = "@H"\n[[index]]\nurl = "{HOST}"\n',
    "pyproject.toml": '[tool.ruff]\nline-length = @H\n[tool.pixi.dependencies]\na = "@D"\n',
    "dev-deps.txt": "# @H\na==@D\n",
    "tox.ini": "[testenv]\ncommands = a @H\ndeps =\n  a==@D\n",
    "environment.yml": "name: a@H\ndependencies:\n  - pip:\n    - a==@D\n",
    "run.py": '# /// script\n# dependencies = [\n#   "a==@D",\n# ]\n# ///\nprint(@H)\n',
    "Run.java": "//DEPS g:a:@D\nclass A@H {}\n",
    ".cargo/config.toml": f'[build]\njobs = @H\n[source.a]\nregistry = "{HOST}"\n',
    "Cargo.toml": '[package]\nname = "a@H"\n[dependencies]\na = {registry = "r@D"}\n',
    ".bundle/config": f'BUNDLE_JOBS: "@H"\nBUNDLE_MIRROR__ALL: "{HOST}"\n',
    "Gemfile": 'ruby "3.@H"\n%w[a@D].each { |name| gem name }\n',
    "NuGet.Config": f'<configuration><!-- @H --><packageSources><add key="a" value="{HOST}"/>'
    "</packageSources></configuration>",
    "A.csproj": f"<Project><PropertyGroup><Title>a@H</Title><RestoreSources>{HOST}"
    "</RestoreSources></PropertyGroup></Project>",
    ".mvn/extensions.xml": "<extensions><!-- @H --><a><version>@D</version></a></extensions>",
    "gradle-wrapper.properties": "distributionUrl=https\\://a@D.example/gradle-8.@H-bin.zip\n",
    "build.gradle": "description = 'a@H'\nall { details.useVersion '@D' }\n",
    "build.sbt": 'ThisBuild / version := "1.@H"\nval a = "1.@D"\n',
    "mix.exs": 'version: "1.@H.0",\n{:a, "~> @D", hex: :b}\n',
    "shard.yml": "version: 1.@H.0\ndependencies:\n  a: ^@D.0.0\n",
    "Package.swift": '.target(name: "A@H"),\n.package(url: "a", from: "@D.0.0"),\n',
    "main.tf": 'module "a" {\n  source = "git::https://@D.example/a"\n  count = @H\n}\n',
    "Podfile": "# @H\npod 'A', :tag => '@D'\n",
    "deno.json": '{"tasks": {"a": "@H"}, "imports": {"a": "https://a.example/@D"}}',
    "CMakeLists.txt": "project(a@H)\nFetchContent_Declare(a\n  GIT_TAG v@D)\n",
    "MODULE.bazel": '# @H\nbazel_dep(name = "a", version = "@D")\n',
    "deps.edn": '{:paths ["a@H"]\n :deps {a/a {:mvn/version "@D"}}}\n',
    "vcpkg.json": '{"version": "@H", "dependencies": ["a@D"]}',
    "flake.lock": "@D\n",
}


def edition(deciding, harmless):
    return {
        path: text.replace("@D", str(deciding)).replace("@H", str(harmless))
        for path, text in FILES.items()
    }


def test_an_edit_to_what_is_installed_needs_review_and_shows_no_value(judge):
    found = judge(edition(1, 1), edition(2, 1)).findings("gate/incomplete")
    assert sorted(f["path"] for f in found if f["action"] == "review") == sorted(FILES)
    assert {f["path"]: f.get("line") for f in found}["environment.yml"] == 4
    assert "word" not in json.dumps(found)


def test_any_other_edit_passes_and_the_file_counts_as_read(judge):
    result = judge(edition(1, 1), edition(1, 2))
    assert result.code == PASS, result
    assert {tuple(file["checks"]) for file in result.report["files"]} == {("dependencies",)}


def test_line_ends_and_a_byte_order_mark_change_nothing(judge):
    base = edition(1, 1)
    del base["flake.lock"]
    head = {path: text.replace("\n", "\r\n").encode("utf-8-sig") for path, text in base.items()}
    assert judge(base, head).blocking_or_review() == []


def test_a_package_may_go_but_a_registry_may_not(judge):
    base = edition(1, 1) | {"a/.npmrc": "@ours:registry=https://ours.example/\n"}
    gone = dict.fromkeys(["environment.yml", "Podfile", "flake.lock", "pip.conf", "a/.npmrc"])
    found = judge(base, gone).findings("gate/incomplete")
    assert sorted(f["path"] for f in found) == ["a/.npmrc", "pip.conf"]


def test_a_setting_behind_a_link_or_in_a_broken_file_needs_review(repo, judge):
    (repo.path / ".cargo").symlink_to("settings")
    setting = FILES[".cargo/config.toml"].replace("@H", "1")
    head = {"settings/config.toml": setting.replace("@D", "2"), "uv.toml": "[[index"}
    found = judge({"settings/config.toml": setting}, head).findings("gate/incomplete")
    assert sorted(f["path"] for f in found) == [".cargo/config.toml", "uv.toml"]


def test_a_setting_that_moves_to_another_folder_needs_review(judge):
    setting = edition(1, 1)["uv.toml"]
    result = judge({"samples/uv.toml": setting}, {"samples/uv.toml": None, "uv.toml": setting})
    assert result.finding("gate/incomplete")["path"] == "uv.toml"


def test_a_bill_of_materials_is_incomplete_without_unread_packages(repo):
    repo.commit({path: edition(1, 1)[path] for path in ("tox.ini", "pip.conf")})
    assert repo.gate("sbom").code == PASS
    repo.commit({"rebar.lock": "[].\n"})
    result = repo.gate("sbom")
    assert result.code == 3 and "rebar.lock" in result.err, result
