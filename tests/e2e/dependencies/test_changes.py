"""The list of changed packages, and the table that is made of it."""

import json

import pytest
from support.osv import CRITICAL, npm_lock, record
from support.repo import BLOCK, PASS

HOSTILE_ID = "X-1) [click](https://evil.example) | <img src=x>"


def between(id, name, start, end=None):
    events = [{"introduced": start}] + ([{"fixed": end}] if end else [])
    made = record(id, "PyPI", name, severity=CRITICAL)
    made["affected"][0]["ranges"][0]["events"] = events
    return made


MORE = [
    between("GHSA-a", "layered", "0", "1.2"),
    between("GHSA-b", "layered", "0", "1.4"),
    between("GHSA-c", "layered", "1.3", "1.6"),
    between("GHSA-d", "layered", "0"),
    between("GHSA-e", "layered", "2.0", "2.1"),
    between("GHSA-f", "cornered", "0", "2.0"),
    between("GHSA-g", "cornered", "1.5"),
    between(HOSTILE_ID, "odd", "0", "2"),
]


@pytest.fixture(scope="module")
def index(build_index):
    return build_index(MORE)


def changes(result):
    return {each["name"]: each for each in result.report["packages"]["changes"]}


def moves(result):
    listed = result.report["packages"]["changes"]
    return [(c["name"], c["change"], c.get("from"), c.get("to"), c["direct"]) for c in listed]


def shown(repo, index, form="markdown"):
    options = ("--only", "sca", "--advisories", index, "--format", form)
    return repo.gate("run", "--base", "main", *options).out


def manifest(**tables):
    return json.dumps(tables)


COMPOSER = (
    '{"packages": [{"name": "a/lib", "version": "@V", '
    '"autoload": {"psr-4": {"A\\\\Lib\\\\": ""}}}]}'
)
CRATES = 'source = "registry+https://github.com/rust-lang/crates.io-index"'
# The package's name, the project's files with @V for its version, and a file that imports it.
PROJECTS = {
    "npm": (
        "lib",
        {
            "package.json": manifest(dependencies={"lib": "*"}),
            "package-lock.json": npm_lock({"lib@1.0.0": {}}).replace("1.0.0", "@V"),
        },
        {"src/a.ts": "import { x } from 'lib/part';\n"},
    ),
    "yarn": (
        "lib",
        {
            "package.json": manifest(dependencies={"lib": "*"}),
            "yarn.lock": 'lib@*:\n  version "@V"\n',
        },
        {"a.js": "const x = require('lib');\n"},
    ),
    "pnpm": (
        "lib",
        {
            "pnpm-lock.yaml": "lockfileVersion: '9.0'\nimporters:\n  .:\n    dependencies:\n"
            "      lib: {version: @V}\npackages:\n  lib@@V: {}\n"
        },
        {"a.mjs": "export * from 'lib';\n"},
    ),
    "alias": (
        "lib",
        {"package.json": manifest(dependencies={"other": "npm:lib@@V"})},
        {"a.js": "import 'other';\n"},
    ),
    "pip": ("pyyaml", {"requirements/base.txt": "PyYAML==@V\n"}, {"app/a.py": "import yaml\n"}),
    "poetry": (
        "requests",
        {
            "pyproject.toml": '[tool.poetry.dependencies]\nrequests = "*"\n',
            "poetry.lock": '[[package]]\nname = "requests"\nversion = "@V"\n',
        },
        {"a.py": "def f():\n    from requests.auth import x\n"},
    ),
    "cargo": (
        "serde_json",
        {
            "Cargo.lock": '[[package]]\nname = "app"\nversion = "1.0.0"\n'
            'dependencies = ["serde_json"]\n'
            f'[[package]]\nname = "serde_json"\nversion = "@V"\n{CRATES}\n'
        },
        {"src/a.rs": "fn f() { serde_json::to_string(1); }\n"},
    ),
    "go": (
        "a.example/lib",
        {"go.mod": "module app\ngo 1.21\nrequire a.example/lib v@V\n"},
        {"a.go": 'package a\nimport "a.example/lib/part"\n'},
    ),
    "bundler": (
        "lib",
        {"Gemfile.lock": "GEM\n  specs:\n    lib (@V)\n\nDEPENDENCIES\n  lib\n"},
        {"a.rb": "require 'lib'\n"},
    ),
    "composer": (
        "a/lib",
        {"composer.json": manifest(require={"a/lib": "*"}), "composer.lock": COMPOSER},
        {"a.php": "<?php\nuse A\\Lib\\Thing;\n"},
    ),
    "maven": (
        "org.a:lib",
        {
            "pom.xml": "<project><dependencies><dependency><groupId>org.a</groupId>"
            "<artifactId>lib</artifactId><version>@V</version></dependency></dependencies></project>"
        },
        {"src/A.java": "import org.a.lib.Thing;\nclass A {}\n"},
    ),
    "gradle": (
        "org.a:lib",
        {
            "build.gradle": "dependencies {\n  api 'org.a:lib:+'\n}\n",
            "gradle.lockfile": "org.a:lib:@V=runtimeClasspath\n",
        },
        {"src/A.kt": "import org.a.lib.Thing\n"},
    ),
    "nuget": (
        "A.Lib",
        {
            "A.csproj": "<Project><ItemGroup>"
            '<PackageReference Include="A.Lib" Version="@V"/></ItemGroup></Project>'
        },
        {"A.cs": "using A.Lib;\n"},
    ),
    "actions": (
        "a/tool",
        {".github/workflows/a.yml": "jobs:\n  a:\n    steps:\n      - uses: a/tool@v@V\n"},
        {},
    ),
}


def at(files, version):
    return {path: text.replace("@V", version) for path, text in files.items()}


@pytest.mark.parametrize("kind", PROJECTS)
def test_a_downgrade_and_its_import_are_seen_in_every_ecosystem(judge, kind):
    name, files, code = PROJECTS[kind]
    result = judge(at(files, "1.10.0") | code, at(files, "1.9.0"))
    (change,) = result.report["packages"]["changes"]
    assert (change["name"], change["change"], change["direct"]) == (name, "downgraded", True)
    assert (change["from"].lstrip("v"), change["to"].lstrip("v")) == ("1.10.0", "1.9.0")
    assert change.get("imported_in") == next(iter(code), None)


@pytest.mark.parametrize(
    ("kind", "code", "imported"),
    [
        ("npm", {"a.js": "// lib is gone\nimport x from 'lib-other';\n"}, False),
        ("npm", {"a.js": "const x = load('lib');\n"}, None),
        ("npm", {"a.js": "", "a.scss": "@use '~lib/a';\n"}, None),
        ("npm", {"a.js": "", "node_modules/b/a.js": "require('lib');\n"}, False),
        ("npm", {}, None),
        ("pip", {"a.py": "# import yaml\nfrom . import yaml\n"}, False),
        ("pip", {"a.py": "importlib.import_module('yaml')\n"}, None),
        ("pip", {"a.py": "", "big.py": "#" * (5 << 20)}, None),
        ("pip", {"a.py": "", "bin/a": "#!/usr/bin/env python3\nimport yaml\n"}, True),
        ("pip", {"a.py": "", "bin/a": "#!/bin/sh\npython3 -c 'import yaml'\n"}, None),
        ("pip", {"a.py": "", "NOTES": "import yaml\n"}, False),
        ("npm", {"a.js": "", "bin/a": "#!/usr/bin/env node\nrequire('lib');\n"}, True),
        ("go", {"a.go": 'package a\nimport "fmt"\n'}, False),
        ("go", {"a.go": 'package a\nimport "a.example/lib/v2"\n'}, None),
        ("cargo", {"a.rs": "fn f() {}\n"}, False),
        ("cargo", {"a.rs": "// serde_json::to_string\n"}, None),
        ("composer", {"a.php": "<?php\necho 1;\n"}, False),
        ("composer", {"a.php": "<?php\nnew \\A\\Lib\\Thing();\n"}, True),
        ("bundler", {"a.rb": "Bundler.require\n"}, None),
        ("maven", {"A.java": "class A {}\n"}, None),
    ],
)
def test_not_imported_is_said_only_where_gate_can_tell(judge, kind, code, imported):
    name, files, _ = PROJECTS[kind]
    result = judge(at(files, "1.0.0") | code, at(files, "1.1.0"))
    assert changes(result)[name].get("imported") is imported


def test_a_distribution_whose_modules_are_unknown_can_only_be_seen_imported(judge):
    base = {"a.py": "import some_lib\n", "requirements.txt": "some-lib==1\n"}
    found = changes(judge(base, {"requirements.txt": "other-lib==1\n"}))
    assert (found["some-lib"]["change"], found["some-lib"]["imported"]) == ("removed", True)
    assert found["other-lib"]["change"] == "added" and "imported" not in found["other-lib"]


def test_ranges_and_revisions_have_a_direction_only_where_it_is_sure(judge):
    git = "git+https://user:pass@git.example/a#"
    base = {"capped": "^4.1.0", "floor": ">=2", "newer": "^1", "source": git + "a" * 40}
    head = {"capped": "^3.0.0", "floor": ">=1", "newer": "^2", "source": git + "b" * 40}
    result = judge(*({"package.json": manifest(dependencies=each)} for each in (base, head)))
    assert moves(result) == [
        ("capped", "downgraded", "^4.1.0", "^3.0.0", True),
        ("floor", "changed", ">=2", ">=1", True),
        ("newer", "upgraded", "^1", "^2", True),
        ("source", "changed", "Git aaaaaaa", "Git bbbbbbb", True),
    ]


@pytest.mark.parametrize(
    ("before", "after", "move"),
    [
        (">=2", "<2", "downgraded"),
        ("<3,>=2", "<2,>=1", "downgraded"),
        ("==2.1", "<=2.0", "downgraded"),
        (">=2", "<3", "changed"),
    ],
)
def test_a_range_that_ends_below_the_old_one_is_a_downgrade(judge, before, after, move):
    result = judge(*({"requirements.txt": f"a{each}\n"} for each in (before, after)))
    assert changes(result)["a"]["change"] == move


@pytest.mark.parametrize(
    ("head", "news"),
    [
        ("a==1\nb==2\n", "1 package downgraded"),
        ("b==2\n", "1 removed package still imported"),
        ("a==2\nb==2\nunrated==1\n", "1 package with new advisories"),
        ("a==3\n", "nothing new in dependencies"),
    ],
)
def test_the_heading_of_a_pass_agrees_with_the_table(judge, head, news):
    base = {"requirements.txt": "a==2\nb==2\n", "main.py": "import a\n"}
    policy = {".gate.yml": "rules: {dependency/vulnerable: note}\n"}
    result = judge(base | policy, {"requirements.txt": head})
    assert (result.code, result.report["headline"]) == (PASS, news)


def test_a_downgrade_is_advised_to_go_back(judge):
    result = judge({"requirements.txt": "holey-pkg==3.1\n"}, {"requirements.txt": "holey-pkg==1\n"})
    assert result.finding("dependency/vulnerable")["remedy"] == "Move `holey-pkg` to 3.1."
    assert changes(result)["holey-pkg"]["move_to"] == "3.1"


def test_files_with_one_fault_are_one_item(repo, judge, index):
    result = judge({}, {f"p{n}/package-lock.json": "\n" * n + "{" for n in range(3)})
    assert len({each["fingerprint"] for each in result.findings("gate/incomplete")}) == 3
    assert not any("package-lock" in each["message"] for each in result.findings("gate/incomplete"))
    assert "\n2. " not in shown(repo, index)


def test_a_members_range_tells_its_release_from_the_others_of_that_name(judge):
    def project(version):
        lock = f'lib@^1:\n  version "{version}"\n\nlib@^2:\n  version "2.{version[2:]}"\n'
        member = manifest(dependencies={"lib": "^1"})
        root = manifest(workspaces=["a"])
        return {"package.json": root, "a/package.json": member, "yarn.lock": lock}

    assert moves(judge(project("1.0.0"), project("1.1.0"))) == [
        ("lib", "upgraded", "1.0.0", "1.1.0", True),
        ("lib", "upgraded", "2.0.0", "2.1.0", False),
    ]


def test_a_file_that_cannot_be_read_removes_no_package(judge):
    result = judge({"requirements.txt": "a==1\n"}, {"requirements.txt": "<<<<<<< x\n"})
    assert "packages" not in result.report and result.findings("gate/incomplete")


def test_the_table_has_direct_packages_and_indirect_ones_with_advisories(repo, judge, index):
    def lock(tool, leaky, small):
        needs = {"dependencies": {"leaky": "*", "small": "*"}}
        packages = {f"tool@{tool}": needs, f"leaky@{leaky}": {}, f"small@{small}": {}}
        return {"package-lock.json": npm_lock(packages, direct=["tool"])}

    result = judge(lock("1.0.0", "2.0.0", "1.0.0"), lock("1.1.0", "1.0.0", "1.0.1"))
    message = result.finding("dependency/vulnerable")["message"]
    assert message.startswith("`leaky` 1.0.0 (downgraded from 2.0.0, through `tool`) has")
    assert (
        "| `leaky` | `2.0.0` | `1.0.0` | **downgrade** · **adds** "
        "[`GHSA-js`](https://osv.dev/vulnerability/GHSA-js) · move to `2.0.0` · through `tool` |\n"
        "| `tool` | `1.0.0` | `1.1.0` |  |\n\nOther indirect packages: 1 upgraded.\n"
    ) in shown(repo, index)
    assert "  - leaky 2.0.0 → 1.0.0 · downgrade · adds GHSA-js" in shown(repo, index, "text")


def test_of_two_copies_only_the_one_that_went_down_is_a_downgrade(judge):
    def lock(*versions):
        return {"yarn.lock": "".join(f'leaky@{each}:\n  version "{each}"\n' for each in versions)}

    result = judge(lock("2.1.0", "3.0.0"), lock("1.0.0", "1.5.0"))
    found = [f["package"] for f in result.findings("dependency/vulnerable")]
    assert {each["version"]: each.get("downgraded_from") for each in found} == {
        "1.0.0": None,
        "1.5.0": "3.0.0",
    }


def test_a_fix_is_said_once(repo, judge, index):
    result = judge({"requirements.txt": "holey-pkg==1\n"}, {"requirements.txt": "holey-pkg==2\n"})
    assert result.code == PASS and changes(result)["holey-pkg"]["advisories_fixed"] == ["GHSA-py"]
    assert shown(repo, index).count("fixes") == 1


def test_one_version_fixes_all_that_has_a_fix_and_brings_no_other(judge):
    result = judge({}, {"requirements.txt": "layered==1.0\ncornered==1.0\n"})
    remedies = {f["advisories"][0]: f["remedy"] for f in result.findings("dependency/vulnerable")}
    assert changes(result)["layered"]["move_to"] == "1.6"
    assert remedies["GHSA-a"] == remedies["GHSA-b"] == "Move `layered` to 1.6."
    assert remedies["GHSA-d"].startswith("No later version")
    assert "move_to" not in changes(result)["cornered"] and "has another" in remedies["GHSA-f"]


def test_a_packages_advisories_are_one_item_whatever_each_does(repo, judge, index):
    base = {".gate.yml": "dependencies: {no-fix: review}"}
    judge(base, {"requirements.txt": "layered==1.0\n"})
    text = shown(repo, index)
    assert (
        "\n1. **`layered` 1.0 adds 3 advisories of critical severity**" in text
        and "\n2. " not in text
    )
    assert "Move `layered` to 1.6. No version fixes 1 of them" in text
    assert "(https://osv.dev/vulnerability/GHSA-d)" in text


def test_names_and_ids_stay_text(repo, judge, index):
    name = "a`|<img>@b"
    head = {
        "requirements.txt": "odd==1\n",
        "composer.json": manifest(require={f"x/{name}": "`|[a](b)"}),
    }
    judge({}, head)
    rows = [line for line in shown(repo, index).splitlines() if line.startswith("| `")]
    assert [row.count("|") for row in rows] == [5, 5]
    assert "osv.dev" not in rows[0] and "`X-1) [click](https://evil.example) ¦" in rows[0]
    assert "`` x/a`¦<img>@b ``" in rows[1] and "`` `¦[a](b) ``" in rows[1]


def test_many_packages_fold_after_those_that_matter(repo, judge, index):
    def pins(version, last):
        return {"requirements.txt": "".join(f"a{n}=={version}\n" for n in range(700)) + last}

    result = judge(pins(1, "zebra==2\n"), pins(2, "zebra==1\nunrated==1\n"))
    assert result.report["packages"]["direct"] == 702 and len(moves(result)) == 500
    assert [name for name, *_ in moves(result)[:2]] == ["unrated", "zebra"]
    text = shown(repo, index)
    assert text.split("<details><summary>698 more packages")[0].count("\n| `") == 4
    assert len(text) < 16000


def test_shards_keep_the_packages_when_only_a_later_one_compared_them(repo, index, tmp_path):
    repo.change({"requirements.txt": "a==1\n"}, {"requirements.txt": "holey-pkg==1\n"})
    repo.run("--only", "secrets", "--shard", "1/2", "--out", tmp_path / "1")
    part = repo.run(
        "--only", "sca", "--advisories", index, "--shard", "2/2", "--out", tmp_path / "2"
    )
    whole = repo.gate("merge", tmp_path / "1", tmp_path / "2", "--format", "json")
    assert whole.code == BLOCK and whole.report["packages"] == part.report["packages"]
