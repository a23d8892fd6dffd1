import json

from support.osv import npm_lock
from support.repo import BLOCK, PASS, REVIEW


def places(result, rule):
    return sorted((f["path"], f["package"]["name"], f["action"]) for f in result.findings(rule))


def test_an_alias_group_is_one_finding_with_line_severity_and_fix(judge):
    head = "safe==1\nHOLEY.pkg==1.5\nunrated==1\ncleared==1\n".replace("\n", "\r\n")
    result = judge({"requirements.txt": "safe==1\n"}, {"requirements.txt": head.encode("utf-16")})
    rated, unrated = result.findings("dependency/vulnerable")
    assert result.code == BLOCK
    assert (rated["line"], rated["severity"]) == (2, "critical")
    assert rated["package"] == {"ecosystem": "PyPI", "name": "holey-pkg", "version": "1.5"}
    assert rated["advisories"] == ["GHSA-py", "PYSEC-1", "CVE-1"]
    assert "9.8, fixed in 2.0" in rated["message"]
    assert (unrated["severity"], unrated["action"]) == ("unknown", "review")
    assert "index, under an hour old; no API or registry" in result.stage("sca")["reason"]
    assert result.report["environment"]["advisories"]["source"] == "index"


def test_a_finding_names_the_direct_dependency_that_brings_it_in(judge):
    chain = {
        "tool@1.0.0": {"dependencies": {"middle": "*"}},
        "middle@1.0.0": {"dependencies": {"leaky": "*"}},
        "leaky@1.0.0": {},
    }
    base, head = npm_lock({"first@1.0.0": {}}), npm_lock(chain, direct=["tool"])
    found = judge({"a/package-lock.json": base}, {"a/package-lock.json": head})
    finding = found.finding("dependency/vulnerable")
    assert "through `tool`" in finding["message"] and "2.0.0" in finding["remedy"]
    assert "node_modules/leaky" in head.splitlines()[finding["line"] - 1]


def test_risk_that_the_base_has_is_not_raised_however_it_moves(judge):
    yarn = 'leaky@^1:\n  version "1.0.0"\n'
    base = {
        "bump/requirements.txt": "holey-pkg==1.0\n",
        "old/requirements.txt": "unrated==1\n",
        "web/yarn.lock": yarn,
    }
    head = {
        "bump/requirements.txt": "holey-pkg==1.1\n",
        "old/requirements.txt": None,
        "new/requirements/all.txt": "# moved here\nunrated == 1.0\n",
        "web/yarn.lock": None,
        "web/package-lock.json": npm_lock({"leaky@1.0.0": {}}),
    }
    result = judge(base, head)
    assert result.blocking_or_review() == [] and "fixed" not in result.stage("sca")["reason"]


def test_a_fix_is_credited_but_dropping_a_pin_is_not(judge):
    base = {"requirements.txt": "holey-pkg==1.0\nunrated==1\n"}
    result = judge(base, {"requirements.txt": "holey-pkg==2.0\nunrated\n"})
    stage = result.stage("sca")
    assert result.code == PASS
    assert stage["remark"] == "It fixes 1 advisory: GHSA-py in `holey-pkg`."
    assert "`unrated`" in result.finding("dependency/unlocked")["message"]


def test_malware_blocks_however_it_is_named(judge):
    head = {
        "pinned/requirements.txt": "stealer==1\n",
        "loose/pyproject.toml": '[project]\ndependencies = ["Stealer>=1"]\n',
        "locked/package-lock.json": npm_lock({"stealer@1.0.0": {}, "hijacked@2.0.0": {}}),
        "stale/package.json": json.dumps({"dependencies": {"x": "npm:stealer@^1"}}),
        "range/package.json": json.dumps({"dependencies": {"hijacked": "^2"}}),
    }
    result = judge({"stale/package-lock.json": npm_lock({"first@1.0.0": {}})}, head)
    assert places(result, "dependency/malicious") == [
        ("locked/package-lock.json", "stealer", "block"),
        ("loose/pyproject.toml", "stealer", "block"),
        ("pinned/requirements.txt", "stealer", "block"),
        ("range/package.json", "hijacked", "review"),
        ("stale/package.json", "stealer", "block"),
    ]


def test_what_setuptools_would_install_is_checked(judge):
    script = """
        NOT_THIS = ["stealer"]
        setup(
            keywords=["stealer"],
            setup_requires=[line for line in open("stealer") if line != "stealer"],
            install_requires=["safe",  # "stealer",
                'holey-pkg==1.0; python_version > "3"',
            ],
            extras_require={"stealer": EXTRAS["stealer"], "more": ["stealer>=1"]},
        )
    """
    settings = """
        [metadata]
        keywords = stealer
        [options]
        packages = stealer
        install_requires =
            # stealer
            holey-pkg==1.0  # pinned
        [options.extras_require]
        more = stealer
    """
    result = judge({}, {"a/setup.py": script, "b/setup.cfg": settings})
    assert sorted(
        (f["path"], f["line"], f["rule"]) for f in result.findings() if "advisories" in f
    ) == [
        ("a/setup.py", 6, "dependency/vulnerable"),
        ("a/setup.py", 8, "dependency/malicious"),
        ("b/setup.cfg", 7, "dependency/vulnerable"),
        ("b/setup.cfg", 9, "dependency/malicious"),
    ]


def test_malware_stops_every_command(repo, index):
    repo.change({".gate.yml": "test: {run: 'true', format: exit}"}, {"requirements.txt": "stealer"})
    result = repo.run("--advisories", index)
    assert result.code == BLOCK and not result.report.get("commands")


def test_workspace_path_and_git_packages_are_not_matched_by_name(judge):
    head = {
        "link/package-lock.json": npm_lock({"stealer@1.0.0": {"link": True, "resolved": "s"}}),
        "git/package-lock.json": npm_lock({"leaky@1.0.0": {"resolved": "github:o/leaky#1"}}),
        "requirements.txt": "stealer @ file:///srv/stealer\n",
        "mono/package.json": json.dumps({"workspaces": ["*"]}),
        "mono/app/package.json": json.dumps({"dependencies": {"stealer": "*"}}),
        "mono/lib/package.json": json.dumps({"name": "stealer"}),
    }
    assert judge({}, head).blocking_or_review() == ["dependency/source"]


def test_included_requirements_are_followed_whatever_their_name(judge):
    base = {"requirements.txt": "-r deps/a.txt\n", "deps/a.txt": "-r b.txt\n", "deps/b.txt": "\n"}
    result = judge(base, {"deps/b.txt": "-r ../requirements.txt\nholey-pkg==1\n"})
    finding = result.finding("dependency/vulnerable")
    assert (finding["path"], finding["line"]) == ("deps/b.txt", 2)


def test_a_linked_lockfile_is_read_through_the_link(repo, index):
    repo.change({}, {"pins": "holey-pkg==1\n"})
    (repo.path / "requirements.txt").symlink_to("pins")
    repo.commit({})
    assert repo.run("--only", "sca", "--advisories", index).blocking_or_review() == [
        "dependency/vulnerable"
    ]


def test_notices_are_notes_and_actions_are_matched(judge):
    source = "registry+https://github.com/rust-lang/crates.io-index"
    head = {
        "Cargo.lock": f'[[package]]\nname = "abandoned"\nversion = "1.0.0"\nsource = "{source}"\n',
        ".github/workflows/a.yml": "jobs: {a: {steps: [{uses: owner/tool@v1.2.3}]}}",
        ".github/workflows/b.yml": "jobs: {a: {steps: [{uses: owner/tool@v1}]}}",
    }
    action, notice = judge({}, head).findings("dependency/vulnerable")
    assert (action["action"], action["path"]) == ("block", ".github/workflows/a.yml")
    assert (notice["action"], notice["advisories"]) == ("note", ["RUSTSEC-1"])


def test_an_allow_entry_may_name_any_alias(judge):
    policy = "allow: [{advisory: CVE-1, reason: never called}]"
    result = judge({".gate.yml": policy}, {"requirements.txt": "holey-pkg==1\n"})
    assert result.code == PASS and result.finding("dependency/vulnerable")["allowed"]


def test_scan_reports_what_is_already_there(repo, index):
    repo.commit({"requirements.txt": "holey-pkg==1\nunrated==1\n"})
    result = repo.gate("scan", "--only", "sca", "--advisories", index, "--format", "json")
    assert [f["rule"] for f in result.findings()] == ["dependency/vulnerable"] * 2


def test_what_cannot_be_checked_needs_review(judge):
    head = {
        "conflict/requirements.txt": "a==1\n<<<<<<< HEAD\n",
        "future/package-lock.json": '{\n\n"lockfileVersion": 99}',
        "gone/requirements.txt": "-r ../../outside.txt\n",
        "go.mod": "module m\n\n\nrequire m.example/a v1.0.0\n",
        "bun.lockb": b"\0",
    }
    result = judge({}, head)
    assert result.code == REVIEW
    assert sorted((f["path"], f.get("line")) for f in result.findings("gate/incomplete")) == [
        ("bun.lockb", None),
        ("conflict/requirements.txt", 2),
        ("future/package-lock.json", 3),
        ("go.mod", 4),
        ("gone/requirements.txt", 1),
    ]


def test_a_broken_include_is_reported_where_it_is_written(judge):
    base = {"requirements.txt": "-r a.txt\n", "a.txt": "\n"}
    assert judge(base, {"a.txt": "-r missing.txt\n"}).finding("gate/incomplete")["path"] == "a.txt"


def test_newly_including_an_old_unreadable_file_needs_review(judge):
    result = judge({"old.dat": "stealer\nnot a requirement\n"}, {"requirements.txt": "-r old.dat"})
    assert result.finding("gate/incomplete")["path"] == "old.dat"


def test_mending_an_unreadable_base_does_not_block(judge):
    result = judge({"requirements.txt": "<<<<<<< a\n"}, {"requirements.txt": "holey-pkg==1\n"})
    assert result.code == REVIEW and result.blocking_or_review() == ["dependency/vulnerable"]


def test_a_change_to_no_dependency_needs_no_source(repo, tmp_path):
    base = {"package.json": '{"version": "1", "dependencies": {"a": "1"}}'}
    repo.change(base, {"package.json": base["package.json"].replace("1", "2", 1), "a.txt": "a"})
    result = repo.run("--only", "sca", "--advisories", tmp_path / "absent")
    stage = result.stage("sca")
    assert (result.code, stage["status"]) == (PASS, "passed")
    assert stage["brief"] == "Dependencies unchanged"


def test_a_pattern_that_gives_up_is_blamed_on_its_file_and_never_passes(judge):
    endless = "quotes = " + '""' * 6_000_000 + "\n"
    head = {"Gemfile": endless, "requirements.txt": "holey-pkg==1.5\n"}
    result = judge({"README.md": "A shop\n"}, head)
    finding = result.finding("gate/incomplete")
    assert (finding["path"], finding["action"]) == ("Gemfile", "review")
    assert "match limit" in finding["message"]
    assert result.finding("dependency/vulnerable")["path"] == "requirements.txt"
