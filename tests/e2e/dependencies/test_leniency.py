"""The policy keys that go easier on development packages and on advisories with no fix."""

import json

import pytest
from support.osv import CRITICAL, RECORDS, npm_lock, record, write_exports
from support.repo import BLOCK, PASS, REVIEW, Repo

EASY = {".gate.yml": "dependencies:\n  development-only: note\n  no-fix: review\n"}
MORE = [
    record("GHSA-open", "PyPI", "unfixed", severity=CRITICAL),
    record("GHSA-rb", "RubyGems", "holey", "2.0", severity=CRITICAL),
    record("GHSA-rs", "crates.io", "holey", "2.0.0", severity=CRITICAL),
]
DEV = {"dev": True}
NEEDS = {"dependencies": {"leaky": "*"}}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    root = tmp_path_factory.mktemp("advisories")
    exports = write_exports(root / "exports", RECORDS + MORE)
    built = Repo(root).gate("db", "update", "--from", exports, "--advisories", root / "index")
    assert built.code == 0, built
    return root / "index"


def node(packages, run_time=(), development=(), **more):
    tables = {
        "dependencies": dict.fromkeys(run_time, "*"),
        "devDependencies": dict.fromkeys(development, "*"),
    }
    lock = json.loads(npm_lock({f"{name}@1.0.0": each for name, each in packages.items()}))
    lock["packages"][""] = tables
    return {"package.json": json.dumps(tables | more), "package-lock.json": json.dumps(lock)}


def gems(group):
    return {
        "Gemfile": f"group {group} do\n  gem 'holey'\nend\n",
        "Gemfile.lock": "GEM\n  specs:\n    holey (1.0)\n\nDEPENDENCIES\n  holey\n",
    }


CRATE = {
    "Cargo.toml": '[dev-dependencies]\nholey = "1"\n',
    "Cargo.lock": '[[package]]\nname = "app"\nversion = "1.0.0"\ndependencies = ["holey"]\n'
    '[[package]]\nname = "holey"\nversion = "1.0.0"\n'
    'source = "registry+https://github.com/rust-lang/crates.io-index"\n',
}
TOOL = node({"tool": NEEDS | DEV, "leaky": DEV}, development=["tool"])
FOR_DEVELOPMENT = {
    "indirect": TOOL,
    "pip": {"requirements-dev.txt": "holey-pkg==1\n"},
    "gems": gems(":development, :test"),
    "crate": CRATE,
}
FOR_RUN_TIME = {
    "flag-alone": node({"leaky": DEV}),
    "flag-against-manifest": TOOL | {"package.json": '{"dependencies": {"tool": "*"}}'},
    "no-flag": node({"leaky": {}}, development=["leaky"]),
    "both": node({"app": NEEDS | DEV, "leaky": DEV}, ["app"], ["leaky"]),
    "member": node({"leaky": DEV}, development=["leaky"], workspaces=["a"])
    | {"a/package.json": '{"dependencies": {"leaky": "*"}}'},
    "included": {
        "requirements.txt": "-r requirements/dev.txt\n",
        "requirements/dev.txt": "holey-pkg==1\n",
    },
    "gems": gems(":development, :worker"),
    "crate-at-a-path": CRATE | {"a/Cargo.toml": '[dependencies]\nholey = "1"\n'},
}


@pytest.mark.parametrize("name", FOR_DEVELOPMENT)
def test_a_development_package_is_lowered(judge, name):
    finding = judge(EASY, FOR_DEVELOPMENT[name]).finding("dependency/vulnerable")
    assert finding["action"] == "note"
    assert finding["lowered"] == {"by": "dependencies.development-only", "from": "block"}


@pytest.mark.parametrize("name", FOR_RUN_TIME)
def test_a_package_that_run_time_may_need_is_not(judge, name):
    assert judge(EASY, FOR_RUN_TIME[name]).finding("dependency/vulnerable")["action"] == "block"


def test_neither_key_applies_by_default_or_from_the_change_itself(judge):
    result = judge({}, EASY | TOOL | {"requirements.txt": "unfixed==1\n"})
    assert [f["action"] for f in result.findings("dependency/vulnerable")] == ["block", "block"]


def test_malware_is_never_lowered(judge):
    assert judge(EASY, {"requirements-dev.txt": "stealer==1\n"}).code == BLOCK


def test_the_comment_says_which_key_lowered_what(repo, judge, index):
    assert judge(EASY, TOOL | {"requirements.txt": "unfixed==1\n"}).code == REVIEW
    options = ("--only", "sca", "--advisories", index, "--format", "markdown")
    text = repo.gate("run", "--base", "main", *options).out
    assert "`dependencies.development-only` lowered 1 advisory to a note." in text
    assert "`dependencies.no-fix` lowered 1 advisory to review." in text


@pytest.mark.parametrize(("policy", "code"), [(EASY, BLOCK), ({}, PASS)])
def test_what_was_let_in_for_development_is_raised_when_it_leaves_it(judge, policy, code):
    result = judge(policy | TOOL, node({"tool": NEEDS, "leaky": {}}, ["tool"]))
    assert result.code == code
    assert code == PASS or "no longer only for development" in result.out


def test_the_rules_for_agents_still_tighten(repo, index):
    strict = "agents:\n  match: {branches: [topic]}\n  rules: {dependency/vulnerable: block}\n"
    repo.change({".gate.yml": EASY[".gate.yml"] + strict}, TOOL)
    finding = repo.run("--only", "sca", "--advisories", index).finding("dependency/vulnerable")
    assert finding["action"] == "block" and "lowered" not in finding
