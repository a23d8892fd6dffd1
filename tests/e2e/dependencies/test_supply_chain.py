import json

from support.osv import REGISTRY, npm_lock
from support.repo import PASS

LOCK = "package-lock.json"
FIRST = {"first@1.0.0": {}}
LOGIN = "user:word"


def names(result, rule):
    return sorted(f["package"]["name"] for f in result.findings(f"dependency/{rule}"))


def test_a_slip_of_a_used_or_well_known_name_needs_review(judge):
    base = {"requirements.txt": "our-client==1\n", LOCK: npm_lock(FIRST)}
    brought = FIRST | {"tool@1.0.0": {"dependencies": {"lodahs": "*"}}, "lodahs@1.0.0": {}}
    head = {
        "requirements.txt": "our-client==1\nour-cleint==1\nreqeusts\nscipy==1\nscapy==1\n",
        LOCK: npm_lock(brought, direct=["first", "tool"]),
    }
    assert names(judge(base, head), "lookalike") == ["our-cleint", "reqeusts"]


def test_new_hosts_repositories_and_plain_http_need_review_once_each(judge):
    packages = {
        "usual@1.0.0": {},
        "a@1.0.0": {"resolved": f"https://{LOGIN}@other.example/a/-/a-1.0.0.tgz"},
        "a2@1.0.0": {"resolved": "https://other.example/a2/-/a2-1.0.0.tgz"},
        "b@1.0.0": {"resolved": "http://registry.example/b/-/b-1.0.0.tgz"},
        "c@1.0.0": {"resolved": "git+ssh://git@forge.example/o/c.git#1"},
        "d@1.0.0": {"resolved": "git+https://forge.example/o/fork.git#1"},
        "e@1.0.0": {"resolved": "https://listed.example/e.tgz"},
    }
    old = {"c@0.9.0": {"resolved": "git+https://forge.example/o/c#1"}}
    base = {".gate.yml": "dependencies: {hosts: [listed.*]}", LOCK: npm_lock(FIRST | old)}
    result = judge(base, {LOCK: npm_lock(FIRST | packages)})
    assert names(result, "source") == ["a", "b", "d"]
    assert "word" not in json.dumps(result.findings())


def test_other_ways_to_redirect_a_package_need_review(judge):
    swapped = {"first@1.0.0": {"resolved": f"{REGISTRY}/stealer/-/stealer-1.0.0.tgz"}}
    head = {
        LOCK: npm_lock(swapped),
        ".npmrc": "registry=https://other.example/\n",
        "requirements.txt": "--extra-index-url https://other.example/simple\n",
        "go.mod": "require m.example/a v1.0.0\nreplace m.example/a => m.example/fork v1.0.0\n",
    }
    result = judge({LOCK: npm_lock(FIRST), "go.mod": "require m.example/a v1.0.0\n"}, head)
    assert sorted(f["path"] for f in result.findings("dependency/source")) == sorted(head)
    assert names(result, "malicious") == ["stealer"]


def test_a_first_lockfile_may_name_one_registry(judge):
    stray = {"b@1.0.0": {"resolved": "https://other.example/b/-/b-1.0.0.tgz"}}
    result = judge({}, {f"a/{LOCK}": npm_lock(FIRST), f"b/{LOCK}": npm_lock(FIRST | stray)})
    assert result.blocking_or_review() == ["dependency/source"]
    assert "other.example" in result.findings("dependency/source")[0]["message"]


def test_another_hash_for_the_same_version_needs_review(judge):
    base = {
        LOCK: npm_lock(FIRST | {"weaker@1.0.0": {"integrity": "sha1-AAAA"}}),
        "requirements.txt": "grew==1 --hash=sha256:aa\nswapped==1 --hash=sha256:aa\n",
        "go.sum": "m.example/a v1.0.0 h1:AA\nm.example/a v1.0.0/go.mod h1:BB\n",
    }
    head = {
        LOCK: npm_lock({"first@1.0.0": {"integrity": "sha512-AAAA"}, "weaker@1.0.0": {}}),
        "requirements.txt": "grew==1 --hash=sha256:aa --hash=sha256:bb\nswapped==1 --hash=sha256:b",
        "go.sum": "m.example/a v1.0.0 h1:CC\nm.example/a v1.0.0/go.mod h1:BB\n",
    }
    assert names(judge(base, head), "integrity") == ["first", "m.example/a", "swapped"]


def test_only_a_new_install_script_needs_review(judge):
    script = {"hasInstallScript": True}
    base = npm_lock({"native@1.0.0": script, "turned@1.0.0": {}})
    head = npm_lock({"native@1.1.0": script, "turned@1.0.1": script, "fresh@1.0.0": script})
    assert names(judge({LOCK: base}, {LOCK: head}), "install-script") == ["fresh", "turned"]


def test_licences_are_held_against_the_policy(judge):
    old = {"kept@1.0.0": {"license": "GPL-3.0"}}
    new = {
        "kept@1.1.0": {"license": "GPL-3.0"},
        "dual@1.0.0": {"license": "(MIT OR GPL-3.0)"},
        "viral@1.0.0": {"license": "AGPL-3.0-only"},
        "silent@1.0.0": {},
    }
    base = {".gate.yml": "dependencies: {licenses: {allow: [MIT]}}", LOCK: npm_lock(old)}
    result = judge(base, {LOCK: npm_lock(new)})
    assert names(result, "license") == ["viral"]
    assert "`silent`" in result.finding("gate/incomplete")["message"]


def test_manifests_tell_what_is_added_and_what_is_unlocked(judge):
    def manifest(*names):
        return json.dumps({"dependencies": dict.fromkeys(names, "^1")})

    base = {"package.json": manifest("first"), LOCK: npm_lock(FIRST)}
    head = {
        "package.json": manifest("first", "locked", "forgotten"),
        "member/package.json": manifest("first"),
        LOCK: npm_lock(FIRST | {"locked@1.0.0": {}}),
    }
    result = judge(base, head)
    assert result.code == PASS
    assert names(result, "added") == ["forgotten", "locked"]
    assert result.finding("dependency/unlocked")["message"].endswith(": `forgotten`")


def test_a_registry_host_does_not_vouch_for_an_archive_of_no_known_package(judge):
    hidden = {"b@1.0.0": {"resolved": f"{REGISTRY}/stealer/%2d/stealer-1.0.0.tgz"}}
    result = judge({LOCK: npm_lock(FIRST)}, {LOCK: npm_lock(FIRST | hidden)})
    assert names(result, "source") == ["b"]


def test_a_composer_archive_from_another_repository_or_commit_needs_review(judge):
    def lock(**releases):
        packages = [
            {
                "name": f"v/{name}",
                "version": version,
                "source": {"reference": "a" * 40},
                "dist": {"url": f"https://api.github.com/repos/{owner}/zipball/{digit * 40}"},
            }
            for name, (version, owner, digit) in releases.items()
        ]
        return {"composer.lock": json.dumps({"packages": packages})}

    base = lock(a=("1.0", "v/a", "a"), b=("1.0", "v/b", "a"), c=("1.0", "v/c", "a"))
    head = lock(a=("1.1", "V/a", "b"), b=("1.1", "other/b", "b"), c=("1.0", "v/c", "b"))
    result = judge(base, head)
    assert (names(result, "source"), names(result, "integrity")) == (["v/b"], ["v/c"])


def test_a_git_address_without_a_user_names_a_host(judge):
    result = judge({}, {"Gemfile": "gem 'a', git: 'other.example:o/a'\n"})
    assert names(result, "source") == ["a"]


def test_a_locked_package_without_a_version_is_said_to_be_unmatched(judge):
    lock = {"_meta": {"pipfile-spec": 6}, "default": {"holey-pkg": {"version": "<2"}}}
    result = judge({}, {"Pipfile.lock": json.dumps(lock)})
    assert "Not pinned" in result.finding("dependency/unlocked")["message"]


def test_a_local_namesake_does_not_vouch_for_a_registry_package(judge):
    local = "[[package]]\nname = 'stealer'\nversion = '1'\npath = 'stealer'\n"
    base = {"a/package.json": '{"dependencies": {"stealer": "file:../stealer"}}'}
    head = {
        "a/package.json": '{"dependencies": {"stealer": "^1"}}',
        "b/requirements.txt": "stealer\n",
        "b/pdm.lock": local,
    }
    assert names(judge(base, head), "malicious") == ["stealer", "stealer"]


def test_an_override_is_checked_but_is_no_dependency_of_its_own(judge, repo):
    result = judge({}, {"package.json": '{"overrides": {"leaky": "1.0.0"}}'})
    assert (names(result, "vulnerable"), names(result, "added")) == (["leaky"], [])
    assert json.loads(repo.gate("sbom").out)["components"] == []


def test_a_git_dependency_that_moves_to_another_revision_needs_review(judge):
    def files(revision):
        url = "https://forge.example/o/c"
        return {
            LOCK: npm_lock({"c@1.0.0": {"resolved": f"git+{url}#{revision}"}}),
            "requirements.txt": f"c @ git+{url}@{revision}\n",
            "Cargo.toml": f'[dependencies]\nc = {{git = "{url}", rev = "{revision}"}}\n',
            "Gemfile.lock": f"GIT\n  remote: {url}\n  revision: {revision}\n  specs:\n    c (1)\n",
            "a/poetry.lock": f'[[package]]\nname = "c"\nversion = "1"\n[package.source]\n'
            f'type = "git"\nurl = "{url}"\nresolved_reference = "{revision}"\n',
        }

    result = judge(files("aaa"), files("bbb"))
    assert sorted(f["path"] for f in result.findings("dependency/source")) == sorted(files(""))


def test_a_range_that_the_lockfile_does_not_meet_needs_review(judge):
    def manifest(wanted, **more):
        return json.dumps({"dependencies": {"first": wanted}} | more)

    members = {"workspaces": ["parts/*"]}
    base = {f"{folder}/{LOCK}": npm_lock(FIRST) for folder in "abcd"}
    base |= {f"{folder}/package.json": manifest("^1.0.0", **members) for folder in "abcd"}
    head = {
        "a/package.json": manifest("^0.3.0"),
        "b/package.json": manifest(">=0.3 <2"),
        "c/package.json": manifest("^0.3.0", overrides={"first": "1.0.0"}),
        "d/parts/x/package.json": manifest("2.x"),
        "d/examples/x/package.json": manifest("3.x"),
    }
    held = [f["path"] for f in judge(base, head).findings() if f["action"] != "note"]
    assert held == ["a/package.json", "d/parts/x/package.json"]


def test_only_a_listed_member_of_a_fitting_version_stands_for_a_package(judge):
    def workspace(folder, pattern, wanted):
        root = {"workspaces": [pattern], "dependencies": {"stealer": wanted}}
        return {
            f"{folder}/package.json": json.dumps(root),
            f"{folder}/parts/x/package.json": '{"name": "stealer", "version": "1.0.0"}',
        }

    head = workspace("a", "./parts/*", "^1") | workspace("b", "apps/*", "^1")
    result = judge({}, head | workspace("c", "parts/*", "^2"))
    found = sorted(f["path"] for f in result.findings("dependency/malicious"))
    assert found == ["b/package.json", "c/package.json"]
