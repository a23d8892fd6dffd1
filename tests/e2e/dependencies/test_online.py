"""The OSV API and the registries, played by loopback servers."""

from datetime import UTC, datetime, timedelta

import pytest
from support.github import GitHub
from support.osv import CRITICAL, Api, Registry, npm_lock, record
from support.repo import BLOCK, PASS, REVIEW

HITS = {("holey-pkg", "1.0"): ["GHSA-py", "PYSEC-1"], ("stealer", None): ["PYSEC-2", "MAL-1"]}
NOW = {"Retry-After": "0"}


def policy(api, more=""):
    return {".gate.yml": f"dependencies: {{api: '{api.url}', {more}}}"}


def gap(result):
    """The message of the one thing unchecked that holds the change."""
    [finding] = [f for f in result.findings("gate/incomplete") if f["action"] == "review"]
    return finding["message"]


def days_ago(days):
    return (datetime.now(UTC) - timedelta(days=days)).isoformat()


def test_the_api_is_asked_about_new_packages_with_pages_retries_and_a_cache(repo):
    with Api(HITS) as api:
        many = "".join(f"package-{i}==1\n" for i in range(1100))
        base = policy(api, "private: [Acme-*]") | {"requirements.txt": "old==1\n"}
        head = f"old==1\nHoley_Pkg==1.0\nstealer\nacme-core==1\n{many}"
        repo.change(base, {"requirements.txt": head})
        api.fail("POST", "querybatch", (503, {}, NOW))
        result = repo.run("--only", "sca")
        assert result.blocking_or_review() == ["dependency/malicious", "dependency/vulnerable"]
        assert "PYSEC-1" in result.finding("dependency/vulnerable")["advisories"]
        assert "OSV API at 127.0.0.1" in result.stage("sca")["reason"]
        assert not {"old", "acme-core"} & {query["package"]["name"] for query in api.queries()}
        assert len(api.sent("GET", "vulns")) == 3

        api.records["MAL-1"] |= {"modified": days_ago(1), "withdrawn": days_ago(1)}
        assert repo.run("--only", "sca").blocking_or_review() == ["dependency/vulnerable"]
        assert len(api.sent("GET", "vulns")) == 4


def test_through_the_api_the_version_to_move_to_avoids_advisories_of_other_versions(repo):
    with Api({("unrated", "1"): ["PYSEC-2"], ("unrated", None): ["PYSEC-2", "PYSEC-9"]}) as api:
        api.records["PYSEC-9"] = record("PYSEC-9", "PyPI", "unrated", "3.2")
        api.records["PYSEC-9"]["affected"][0]["ranges"][0]["events"][0] = {"introduced": "2.5"}
        repo.change(policy(api), {"requirements.txt": "unrated==1\n"})
        finding = repo.run("--only", "sca").finding("dependency/vulnerable")
    assert finding["remedy"] == "Move `unrated` to 3.2."


def test_through_the_api_old_flaws_are_quiet_and_fixes_are_credited(repo):
    hits = HITS | {("holey-pkg", "1.1"): ["GHSA-py"], ("unrated", "1"): ["PYSEC-2"]}
    with Api(hits) as api:
        base = policy(api) | {"requirements.txt": "holey-pkg==1.0\nunrated==1\n"}
        repo.change(base, {"requirements.txt": "holey-pkg==1.1\nunrated==3.0\n"})
        result = repo.run("--only", "sca")
    assert result.code == PASS and "PYSEC-2" in result.stage("sca")["remark"]


@pytest.mark.parametrize(
    "method, answer",
    [
        ("POST", (503, {}, NOW)),
        ("POST", (200, {"results": []})),
        ("POST", (200, {"results": [{"next_page_token": "again"}]})),
        ("POST", (200, {"results": [{"error": {"code": 13}}]})),
        ("POST", (200, {"results": [{"message": "Try later"}]})),
        ("POST", (200, {"results": [{}], "error": "partial"})),
        ("GET", (404, {})),
        ("GET", (200, {"id": "another"})),
    ],
)
def test_a_failing_api_is_never_a_pass(repo, method, answer):
    with Api(HITS) as api:
        repo.change(policy(api), {"requirements.txt": "holey-pkg==1.0\n"})
        api.fail(method, "", answer, times=200)
        result = repo.run("--only", "sca")
    assert (result.code, result.stage("sca")["status"]) == (REVIEW, "error")
    assert "OSV API" in gap(result)


def test_a_record_that_does_not_say_what_it_affects_is_neither_clean_nor_kept(repo):
    with Api({("stealer", "1.0"): ["MAL-1"]}) as api:
        repo.change(policy(api), {"requirements.txt": "stealer==1.0\n"})
        elsewhere = api.records["MAL-2"]["affected"]
        for fields in ({}, {"affected": []}, {"affected": [{}]}, {"affected": elsewhere}):
            api.fail("GET", "vulns", (200, {"id": "MAL-1"} | fields))
            assert "`affected`" in gap(repo.run("--only", "sca"))
        assert list(repo.home.glob(".cache/gate/osv/*")) == []
        assert repo.run("--only", "sca").code == BLOCK

        [kept] = repo.home.glob(".cache/gate/osv/*")
        kept.write_text(kept.read_text().replace('"affected"', '"lost"'))
        assert repo.run("--only", "sca").code == BLOCK


def csproj(*names):
    references = "".join(f'<PackageReference Include="{n}" Version="[1.0.0]" />' for n in names)
    return {"a.csproj": f"<Project>{references}</Project>"}


def know(api, ecosystem, name, version):
    api.records[name] = record(name, ecosystem, name, "2.0.0", severity=CRITICAL)
    api.hits[name, version] = [name]


def test_a_nuget_name_in_the_wrong_case_is_matched_or_held(repo):
    with Api({}) as api:
        know(api, "NuGet", "Acme.Json", "1.0.0")
        know(api, "NuGet", "Acme.SqlClient", "1.0.0")
        repo.change(policy(api), csproj("acme.json", "acme.sqlclient", "xunit.core", "Acme.Fine"))
        result = repo.run("--only", "sca")
    assert result.finding("dependency/vulnerable")["package"]["name"] == "acme.json"
    assert "`acme.sqlclient`" in gap(result)


def test_the_registry_and_the_forge_say_how_a_name_is_spelled(repo):
    pages = {
        "acme.sqlclient/index.json": {"versions": ["1.0.0"]},
        "acme.sqlclient/1.0.0/acme.sqlclient.nuspec": b"<package><id>Acme.SqlClient</id></package>",
    }
    with Registry(pages) as api, GitHub(repo) as github:
        know(api, "NuGet", "Acme.SqlClient", "1.0.0")
        know(api, "GitHub Actions", "AcmeLabs/Scan", None)
        github.actions["AcmeLabs/Scan"] = {}
        action = {"action.yml": "runs: {steps: [{uses: acmelabs/scan@v1.0.0}]}"}
        base = policy(api, f"registries: {{nuget: '{api.url}/registry'}}")
        repo.change(base, csproj("ACME.sqlclient") | action)
        result = repo.run("--only", "sca", env=github.job())
    assert result.blocking_or_review() == ["dependency/vulnerable"] * 2, result


def test_actions_are_matched_here_and_a_failing_api_is_only_a_note_for_them(repo):
    with Api({("owner/tool", None): ["GHSA-ci"]}) as api:
        steps = "[{uses: owner/tool@v1.0.0}, {uses: owner/tool@v2.0.0}]"
        repo.change(policy(api), {"action.yml": f"runs: {{steps: {steps}}}"})
        found = repo.run("--only", "sca").finding("dependency/vulnerable")
        assert found["package"]["version"] == "1.0.0"
        api.fail("POST", "", (400, {}))
        result = repo.run("--only", "sca")
    assert result.code == PASS and result.finding("gate/incomplete")["action"] == "note"


def test_the_base_s_registry_is_asked_and_never_the_head_s(repo, index):
    pages = {
        "first": {},
        "@old/name": {"time": {"created": days_ago(400)}},
        "young": {"time": {"created": days_ago(2)}},
    }
    with Registry(pages) as server, Registry({}) as other:
        url = f"{server.url}/registry"
        packages = {f"{name}@1.0.0": {} for name in [*pages, "invented"]}
        packages["stray@1.0.0"] = {"resolved": f"{other.url}/registry/stray/-/stray-1.0.0.tgz"}
        base = policy(server) | {"package-lock.json": npm_lock({"first@1.0.0": {}}, registry=url)}
        head = {
            "package-lock.json": npm_lock(packages, registry=url),
            "package.json": '{"dependencies": {"../v1/x": "1", "typed": "1"}}',
        }
        repo.change(base, head)
        repo.run("--only", "sca", "--advisories", index)
        assert server.requests == []

        found = repo.run("--only", "sca").findings("dependency/unknown")
        messages = {f["package"]["name"]: f["message"] for f in found}
        assert sorted(messages) == ["../v1/x", "invented", "stray", "typed", "young"]
        assert "only the change names" in messages["stray"]
        assert "2 days old" in messages["young"]
        assert other.requests == [] and server.sent("GET", "v1") == []

        server.pages = {}
        closed = repo.run("--only", "sca")
        assert closed.findings("dependency/unknown") == []
        assert closed.finding("gate/incomplete")["action"] == "note"


def test_each_kind_of_registry_that_the_policy_names_is_asked_in_its_own_way(repo):
    young = days_ago(1)
    pages = {
        "real-one/": {"files": [{"upload-time": young}, {"upload-time": days_ago(30)}]},
        "young-one/": {"files": [{"upload-time": young}]},
        "re/al/real": {},
        "m.example/!real/@v/list": {},
        "org/real/core/maven-metadata.xml": {},
        "api/v1/versions/young-gem.json": [{"created_at": young}],
        "p2/v/young.json": {"packages": {"v/young": [{"time": young}]}},
        "real.one/index.json": {},
    }
    head = {
        "requirements.txt": "Real_One\nyoung-one\n",
        "Cargo.toml": '[dependencies]\nreal = "1"\nno = "1"\n',
        "go.mod": "require m.example/Real v1.0.0\n",
        "gradle.lockfile": "org.real:core:1=a\n",
        "Gemfile": "gem 'young-gem'\n",
        "composer.json": '{"require": {"v/young": "*"}}',
        "a.csproj": '<Project><PackageReference Include="Real.One" /></Project>',
    }
    with Registry(pages) as server:
        kinds = ["pypi", "cargo", "go", "maven", "rubygems", "packagist", "nuget"]
        registries = ", ".join(f"{kind}: '{server.url}/registry'" for kind in kinds)
        repo.change(policy(server, f"registries: {{{registries}}}"), head)
        result = repo.run("--only", "sca")
        unknown = sorted(f["package"]["name"] for f in result.findings("dependency/unknown"))
        assert unknown == ["no", "v/young", "young-gem", "young-one"]

        server.fail("GET", "registry", (403, {}), times=20)
        assert repo.run("--only", "sca").blocking_or_review() == ["gate/incomplete"]


def test_an_index_in_the_cache_keeps_names_from_the_api(repo, index):
    with Api({}) as api:
        repo.change(policy(api), {"requirements.txt": "holey-pkg==1\n"})
        assert repo.gate("db", "update", "--from", index.parent / "exports").code == 0
        assert repo.run("--only", "sca").code == BLOCK
        assert api.requests == []
