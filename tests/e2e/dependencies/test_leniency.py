"""The policy keys that go easier on development packages and on advisories with no fix."""

import json

import pytest
from support.osv import CRITICAL, npm_lock, record
from support.repo import BLOCK, PASS, REVIEW

EASY = {".gate.yml": "dependencies:\n  development-only: note\n  no-fix: review\n"}
MORE = [
    record("GHSA-open", "PyPI", "unfixed", severity=CRITICAL),
    record("GHSA-rb", "RubyGems", "holey", "2.0", severity=CRITICAL),
    record("GHSA-rs", "crates.io", "holey", "2.0.0", severity=CRITICAL),
    record("GHSA-once", "PyPI", "once", versions=["1.0"], severity=CRITICAL),
    record("GHSA-old", "PyPI", "traded", versions=["0.9"], severity=CRITICAL),
    record("GHSA-new", "PyPI", "traded", versions=["1.0"], severity=CRITICAL),
]
DEV = {"dev": True}
NEEDS = {"dependencies": {"leaky": "*"}}


@pytest.fixture(scope="module")
def index(build_index):
    return build_index(MORE)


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


PIP = FOR_DEVELOPMENT["pip"]
USE = "require('tool');\n"


@pytest.mark.parametrize(
    ("files", "path", "text", "name"),
    [
        (TOOL, "src/server.js", USE, "tool"),
        (TOOL, "src/server.js", "import 'leaky/part';\n", "leaky"),
        (TOOL, "src/tools/db.config.js", USE, "tool"),
        (TOOL, "src/long.js", "f();\n" * 8000 + USE, "tool"),
        (TOOL, "bin/serve", "#!/usr/bin/env node\n" + USE, "tool"),
        (PIP, "shop/vendor/views.py", "import holey_pkg\n", "holey-pkg"),
        (PIP, "app.py", "import holey_pkg\n", "holey-pkg"),
        (FOR_DEVELOPMENT["gems"], "lib/a.rb", "require 'holey'\n", "holey"),
    ],
    ids=["brought", "indirect", "named-like-a-tool", "late", "script", "vendor", "pip", "gems"],
)
def test_a_development_package_that_the_program_imports_is_not(judge, files, path, text, name):
    finding = judge(EASY, files | {path: text}).finding("dependency/vulnerable")
    assert finding["action"] == "block" and f"`{path}` imports `{name}`" in finding["remedy"]


def test_nor_is_one_that_an_unread_file_may_import(judge):
    finding = judge(EASY, PIP | {"big.py": "#" * (5 << 20)}).finding("dependency/vulnerable")
    assert finding["action"] == "block" and "`big.py` could not be searched" in finding["remedy"]


def test_imports_by_tests_and_tools_leave_it_lowered(judge):
    paths = ["test/a.js", "src/a.test.js", "docs/a.js", "scripts/a.js", "vite.config.js"]
    paths += [".eslintrc.js", "gulpfile.js", "src/a.stories.js"]
    code = dict.fromkeys(paths, USE) | {"src/a.js": "// import the tool\n"}
    inline = {"src/lib.rs": "#[cfg(test)]\nmod tests { use holey::x; }\n"}
    result = judge(EASY, TOOL | CRATE | code | inline)
    assert result.code == PASS
    assert result.report["headline"].startswith("2 advisories lowered to notes")


@pytest.mark.parametrize(("before", "code"), [("", BLOCK), ("import holey_pkg\n", PASS)])
def test_only_a_new_import_ends_what_was_let_in_for_development(judge, before, code):
    head = {"requirements-dev.txt": "holey-pkg==1\nsafe==1\n", "app.py": "import holey_pkg\n"}
    assert judge(EASY | PIP | {"app.py": before}, head).code == code


@pytest.mark.parametrize("earlier", ["2.0", "0.9"])
def test_the_unaffected_version_of_the_base_is_a_fix(judge, earlier):
    base = EASY | {"requirements.txt": f"once=={earlier}\n"}
    finding = judge(base, {"requirements.txt": "once==1.0\n"}).finding("dependency/vulnerable")
    assert (finding["action"], finding["remedy"]) == ("block", f"Move `once` to {earlier}.")


def test_a_lower_version_with_an_advisory_of_its_own_is_no_fix(judge):
    base = EASY | {"requirements.txt": "traded==0.9\n"}
    assert judge(base, {"requirements.txt": "traded==1.0\n"}).code == REVIEW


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
