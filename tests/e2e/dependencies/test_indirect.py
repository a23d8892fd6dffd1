"""Packages that a change chooses without editing the file that names them."""

import pytest
from support.osv import CRITICAL, record
from support.repo import PASS

MORE = [
    record("GHSA-jvm", "Maven", "org.holey:core", "2.0", severity=CRITICAL),
    record("GHSA-net", "NuGet", "Holey.Core", "2.0", severity=CRITICAL),
    record("GHSA-map", "npm", "@holey/core", "2.0.0", severity=CRITICAL),
    record("GHSA-rb", "RubyGems", "holey", "2.0", severity=CRITICAL),
]
PIP = "holey-pkg==@V\n"
USE = (
    "<dependencies><dependency><groupId>org.holey</groupId><artifactId>core</artifactId>"
    "<version>${core}</version></dependency></dependencies>"
)
SET = "<properties><core>@V</core></properties>"
REFERENCE = (
    '<Project><ItemGroup><PackageReference Include="Holey.Core" Version="$(core)"/>'
    "</ItemGroup></Project>"
)
PROPERTY = "<Project><PropertyGroup><Core>@V</Core></PropertyGroup></Project>"


def pom(name, body, parent=None, place=""):
    fields = "<groupId>shop</groupId><artifactId>{}</artifactId><version>1</version>"
    above = f"<parent>{fields.format(parent)}{place}</parent>" if parent else ""
    return f"<project>{above}{fields.format(name)}{body}</project>"


# Each is a project in which @V is a version of a package with a flaw before 2.0. "->" makes a link.
PROJECTS = {
    "link": {"requirements.txt": "->cfg/one", "cfg/one": "->two.md", "cfg/two.md": PIP},
    "import-map": {
        "importmap.php": "<?php\nreturn [\n'@holey/core/a.css' => [\n'version' => '@V.0',\n],\n];",
        "package-lock.json": '{"lockfileVersion": 3, "packages": {"": {}}}',
    },
    "link-to-folder": {"requirements": "->lists", "lists/prod.txt": PIP},
    "include": {"app/requirements.txt": "-r ../cfg/a.list\n", "cfg/a.list": PIP},
    "include-link": {"requirements.txt": "-r cfg/a\n", "cfg": "->real", "real/a": PIP},
    "dynamic": {
        "pyproject.toml": '[tool.setuptools.dynamic]\ndependencies = {file = ["needs"]}\n',
        "needs": PIP,
    },
    "setup-cfg": {"setup.cfg": "[options]\ninstall_requires = file: a.in\n", "a.in": PIP},
    "setup-file": {"setup.py": 'setup(install_requires=read("deps.txt"))\n', "deps.txt": PIP},
    "setup-variable": {"setup.py": 'base = [\n"holey-pkg==@V"]\nsetup(install_requires=base)\n'},
    "grandparent": {
        "pom.xml": pom("top", SET),
        "a/pom.xml": pom("a", "", "top"),
        "a/b/pom.xml": pom("b", USE, "a"),
    },
    "parent-beside": {
        "base/pom.xml": pom("top", SET),
        "a/pom.xml": pom("a", USE, "top", "<relativePath>../base</relativePath>"),
    },
    "module-overrides": {
        "pom.xml": pom("top", SET.replace("@V", "3.0") + USE),
        "a/pom.xml": pom("a", SET, "top"),
    },
    "gradle-properties": {
        "gradle.properties": "coreVersion = @V\n",
        "a/build.gradle.kts": 'dependencies { api("org.holey:core:${property("coreVersion")}") }\n',
    },
    "gradle-ext": {
        "build.gradle": "apply from: 'gradle/all.gradle'\n",
        "gradle/all.gradle": "ext.versions = [core: '@V']\n",
        "a/build.gradle": "dependencies {\n  api 'org.holey:core:' + versions.core\n}\n",
    },
    "gradle-list": {"build.gradle": "dependencies {\n  custom(\n    'org.holey:core:@V')\n}\n"},
    "catalog": {
        "libs.versions.toml": '[versions]\nc = {strictly = "@V"}\n[libraries]\n'
        'c = {module = "org.holey:core", version.ref = "c"}\n'
    },
    "msbuild": {
        "Directory.Build.props": r'<Project><Import Project="eng\Versions.props"/></Project>',
        "eng/Versions.props": PROPERTY,
        "a/A.csproj": REFERENCE,
    },
    "gemspec": {"a.gemspec": 'spec.add_dependency "holey", "@V"\n'},
    "eval-gemfile": {"Gemfile": 'eval_gemfile "more.rb"\n', "more.rb": 'gem "holey", "@V"\n'},
    "pnpm-catalog": {"pnpm-workspace.yaml": "catalog:\n  leaky: @V.0\n"},
}


@pytest.fixture(scope="module")
def index(build_index):
    return build_index(MORE)


def move(repo, judge, files, version):
    for path, text in files.items():
        if text.startswith("->"):
            (repo.path / path).parent.mkdir(parents=True, exist_ok=True)
            (repo.path / path).symlink_to(text[2:])
    plain = {path: text for path, text in files.items() if not text.startswith("->")}
    base = {path: text.replace("@V", "2.1") for path, text in plain.items()}
    return judge(base, {path: text.replace("@V", version) for path, text in plain.items()})


@pytest.mark.parametrize("name", PROJECTS)
def test_a_flawed_version_is_found_wherever_it_is_set(repo, judge, name):
    result = move(repo, judge, PROJECTS[name], "1.5")
    assert result.blocking_or_review() == ["dependency/vulnerable"]
    assert [file["checks"] for file in result.report["files"]] == [["dependencies"]]


def test_a_sound_version_passes_wherever_it_is_set(repo, judge):
    files = {f"{name}/{p}": text for name, each in PROJECTS.items() for p, text in each.items()}
    assert move(repo, judge, files, "2.2").code == PASS


def test_a_version_of_no_known_package_needs_review_and_the_projects_own_does_not(repo, judge):
    others = {
        "a/pom.xml": pom("a", "<properties><yaml.version>@V</yaml.version></properties>", "far"),
        "b/gradle.properties": "kotlin=@V\n",
        "c/buildSrc/src/main/kotlin/Versions.kt": 'const val yaml = "@V"\n',
        "d/Versions.props": PROPERTY,
    }
    own = {
        "e/pom.xml": pom("e", "<properties><revision>@V</revision></properties>"),
        "f/gradle.properties": "VERSION_NAME=@V\norg.gradle.jvmargs=-Xmx@Vg\n",
        "g/build.gradle": "version = '@V'\nsourceCompatibility = '@V'\n",
        "h/A.csproj": PROPERTY.replace("Core", "VersionPrefix"),
    }
    found = move(repo, judge, others | own, "1.5").findings("gate/incomplete")
    assert sorted((f["path"], f["line"]) for f in found) == [(path, 1) for path in others]


def test_gradle_installs_from_its_repositories_and_not_from_where_it_publishes(judge):
    block = "repositories {\n  maven { url 'https://other.example/m' }\n}\n"
    head = {"a/settings.gradle": block, "b/build.gradle": f"publishing {{\n{block}}}\n"}
    finding = judge({}, head).finding("dependency/source")
    assert (finding["path"], finding["line"]) == ("a/settings.gradle", 2)


def test_a_link_that_a_later_change_could_hide_behind_needs_review(repo, judge):
    repo.commit({"notes.md": "six==1\n"})
    repo.git("checkout", "-q", "-b", "linked")
    (repo.path / "a").mkdir()
    (repo.path / "a/requirements.txt").symlink_to("../notes.md")
    assert "`notes.md`" in judge({}, {}).finding("gate/incomplete")["message"]


def test_newer_lockfiles_and_declared_encodings_are_read(judge):
    declared = '<?xml version="1.0" encoding="windows-1252"?><!-- é € -->'
    head = {
        "a/package-lock.json": '{"lockfileVersion": 4, "packages": '
        '{"node_modules/leaky": {"version": "1.0.0"}}}',
        "b/bun.lock": '{"lockfileVersion": 2, "packages": {"leaky": ["leaky@1.0.0", "", {}, ""]}}',
        "c/pnpm-lock.yaml": "lockfileVersion: '10.0'\npackages:\n  leaky@1.0.0: {}\n",
        "e/bun.lock": '{"lockfileVersion": 3, "overrides": {"a@1": {"leaky": "1.0.0"}}, '
        '"packages": {"leaky": ["leaky@1.0.0", "", {}, ""]}}',
        "f/yarn.lock": '__metadata:\n  version: 11\n"leaky@npm:1":\n  version: 1.0.0\n'
        '  resolution: "leaky@npm:1.0.0"\n',
        "d/pom.xml": (declared + pom("d", SET.replace("@V", "1.5") + USE)).encode("cp1252"),
    }
    found = [(f["path"], f["rule"]) for f in judge({}, head).findings() if f["action"] != "note"]
    assert sorted(found) == [(path, "dependency/vulnerable") for path in sorted(head)]


def test_a_bun_lockfile_of_version_3_may_list_no_package(judge):
    empty = '{"lockfileVersion": %d, "workspaces": {}, "packages": {}}'
    result = judge({}, {"bun.lock": empty % 3, "future/bun.lock": empty % 4})
    assert result.finding("gate/incomplete")["path"] == "future/bun.lock", result
