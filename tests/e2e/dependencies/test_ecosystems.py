"""Swift, Dart, Elixir, CocoaPods, Conan and Deno."""

import json

import pytest
from support.osv import CRITICAL, Api, record
from support.repo import BLOCK, PASS, REVIEW


def swift(version, url="https://git.example/Owner/Holey.git", commit="aa"):
    pin = {"identity": "holey", "location": url, "state": {"revision": commit, "version": version}}
    return {
        "Package.swift": f'let a = 1\n.package(url: "{url}", from: "{version}"),\n',
        "Package.resolved": json.dumps({"pins": [pin], "version": 2}),
    }


def pub(version):
    entry = f"{{dependency: direct main, source: hosted, version: '{version}'}}"
    return {
        "pubspec.yaml": f"dependencies:\n  holey: ^{version}\n",
        "pubspec.lock": f"packages:\n  holey: {entry}\n",
    }


def mix(version):
    return {
        "mix.exs": f'[\n{{:holey, "~> 0.1 or ~> {version}"}}\n]\n',
        "mix.lock": f'%{{"holey": {{:hex, :holey, "{version}", "aa", [:mix], [], "hexpm"}}}}\n',
    }


def pods(version):
    return {
        "Podfile": f"platform :ios, '{version[0]}.0'\npod 'Holey/Core', '~> {version}'\n",
        "Podfile.lock": f"PODS:\n  - Holey/Core ({version})\nDEPENDENCIES:\n  - Holey/Core\n",
    }


def conan(version):
    return {
        "conanfile.py": f'def requirements(self):\n    self.requires("holey/{version}")\n',
        "conan.lock": json.dumps({"version": "0.5", "requires": [f"holey/{version}#aa%1"]}),
    }


def deno(version, scheme="npm", name="leaky"):
    specifier = f"{scheme}:{name}@^{version}"
    lock = {"version": "5", "specifiers": {specifier: version}, scheme: {f"{name}@{version}": {}}}
    return {"deno.json": json.dumps({"imports": {"a": specifier}}), "deno.lock": json.dumps(lock)}


def jsr(version):
    return deno(version, "jsr", "@std/path")


RECORDS = [
    record("GHSA-swift", "SwiftURL", "git.example/owner/holey", "2.0.0", severity=CRITICAL),
    record("GHSA-pub", "Pub", "holey", "1.0.0+10", severity=CRITICAL),
    record("GHSA-hex", "Hex", "holey", "2.0.0", severity=CRITICAL),
    record("OURS-conan", "ConanCenter", "holey", "1.1.1w", severity=CRITICAL),
]
# The files, a version that is affected, and the one that fixes it.
COVERED = [
    (swift, "1.9.0", "2.0.0"),
    (pub, "1.0.0+9", "1.0.0+10"),
    (mix, "2.0.0-rc.1", "2.0.0"),
    (deno, "1.9.0", "2.0.0"),
]


@pytest.fixture(scope="module")
def wider_index(build_index):
    return build_index(RECORDS)


@pytest.mark.parametrize("files, affected, fixed", [*COVERED, (conan, "1.1.1k", "1.1.1w")])
def test_a_vulnerable_version_blocks_and_its_fix_passes(repo, wider_index, files, affected, fixed):
    repo.change(files("3.0.0"), files(affected))
    result = repo.run("--only", "sca", "--advisories", wider_index)
    assert result.blocking_or_review() == ["dependency/vulnerable"] and result.code == BLOCK
    assert result.finding("dependency/vulnerable")["package"]["version"] == affected
    repo.commit(files(fixed))
    result = repo.run("--only", "sca", "--advisories", wider_index)
    assert result.code == PASS, result


@pytest.mark.parametrize("files", [swift, pub, mix])
def test_an_index_without_the_ecosystem_is_not_a_pass(judge, files):
    result = judge(files("1.0.0"), files("1.1.0"))
    assert result.code == REVIEW
    assert "the index has none for them" in result.finding("gate/incomplete")["message"]


@pytest.mark.parametrize("files, name", [(pods, "CocoaPods"), (conan, "ConanCenter"), (jsr, "JSR")])
def test_where_osv_has_no_advisories_a_note_says_so(judge, files, name):
    result = judge(files("1.0.0"), files("1.1.0"))
    assert result.code == PASS
    assert f"no advisories for {name}" in result.finding("gate/incomplete")["message"]


def test_the_api_hears_only_of_ecosystems_that_it_knows(repo):
    hits = {("git.example/owner/holey", "1.0.0"): ["GHSA-swift"], ("holey", None): ["OURS-conan"]}
    with Api(hits) as api:
        api.records |= {each["id"]: each for each in RECORDS}
        head = swift("1.0.0") | pods("1.0.0") | conan("1.0.0")
        repo.change({".gate.yml": f"dependencies: {{api: '{api.url}'}}"}, head)
        result = repo.run("--only", "sca")
    assert result.blocking_or_review() == ["dependency/vulnerable"] * 2
    assert {q["package"]["ecosystem"] for q in api.queries()} == {"SwiftURL", "ConanCenter"}


@pytest.mark.parametrize("files", [swift, pub, mix, pods, deno])
def test_a_manifest_that_rules_out_the_locked_version_needs_review(repo, wider_index, files):
    manifest = next(iter(files("2.0.0").items()))
    repo.change(files("3.0.0"), dict([manifest]))
    result = repo.run("--only", "sca", "--advisories", wider_index)
    assert result.code == REVIEW and "rules out the locked 3.0.0" in result.out


@pytest.mark.parametrize(
    "head, rule",
    [
        (swift("3.0.0", commit="bb"), "dependency/integrity"),
        (swift("3.0.0", url="https://git.example/stranger/holey"), "dependency/source"),
    ],
)
def test_a_moved_tag_or_a_fork_needs_review(repo, wider_index, head, rule):
    repo.change(swift("3.0.0"), head)
    assert repo.run("--only", "sca", "--advisories", wider_index).blocking_or_review() == [rule]


def test_only_a_dart_name_that_was_typed_can_be_a_lookalike(repo, wider_index):
    base = pub("3.0.0")
    entry = "  holy: {dependency: transitive, source: hosted, version: 1.0.0}\n"
    repo.change(base, {"pubspec.lock": base["pubspec.lock"] + entry})
    assert repo.run("--only", "sca", "--advisories", wider_index).code == PASS
    repo.commit({"pubspec.yaml": base["pubspec.yaml"] + "  holy: any\n"})
    result = repo.run("--only", "sca", "--advisories", wider_index)
    assert result.blocking_or_review() == ["dependency/lookalike"]


def test_a_remote_module_whose_content_changes_needs_review(judge):
    def lock(hash):
        remote = {"https://mods.example/m@1/a.ts": hash, "https://mods.example/m@1/b.ts": "bb"}
        return {"deno.lock": json.dumps({"version": "4", "remote": remote})}

    assert judge(lock("aa"), lock("cc")).blocking_or_review() == ["dependency/source"]


def test_the_bill_of_materials_has_their_purls(repo):
    files = [swift, pub, mix, pods, conan, jsr]
    repo.commit({path: text for each in files for path, text in each("1.0.0").items()})
    result = repo.gate("sbom")
    assert result.code == PASS, result
    assert {each["purl"] for each in json.loads(result.out)["components"]} == {
        "pkg:swift/git.example/Owner/Holey@1.0.0",
        "pkg:pub/holey@1.0.0",
        "pkg:hex/holey@1.0.0",
        "pkg:cocoapods/Holey@1.0.0",
        "pkg:conan/holey@1.0.0",
        "pkg:npm/%40jsr/std__path@1.0.0",
    }
    repo.commit({"Podfile": "pod 'A', :git => 'https://git.example/a'\n"})
    assert repo.gate("sbom").code == PASS
    repo.commit({"Podfile.lock": None})
    assert repo.gate("sbom").code == REVIEW
