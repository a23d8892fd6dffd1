"""Every changed file is checked by something, or the report says why not."""

import json

import pytest
from support.repo import BLOCK, PASS, REVIEW
from support.suites import HARMLESS, branch, judge, shop, unit_test


def accounts(result):
    return {file.pop("path"): file for file in result.report["files"]}


def test_each_file_has_its_checks_or_a_reason(repo):
    repo.change(shop(), HARMLESS | {"README.md": "Hello\n", "logo.png": b"\x89PNG\r\n\x1a\n\0"})
    files = accounts(judge(repo))
    assert {path: file["kind"] for path, file in files.items()} == {
        "README.md": "prose",
        "cart.py": "code",
        "logo.png": "asset",
    }
    assert files["cart.py"]["checks"] == ["unittest"] and "reason" not in files["cart.py"]
    assert files["README.md"]["reason"] == "it is prose"


def test_a_linter_and_the_built_in_checks_are_listed(repo):
    policy = "test: []\nlint: [{run: 'sh -n {files}', name: sh, format: exit, files: ['*.sh']}]\n"
    repo.change({".gate.yml": policy}, {"a.sh": "true\n", "b.lua": "return 1\n"})
    files = accounts(repo.run())
    assert sorted(files["a.sh"]["checks"]) == ["risky", "secrets", "sh"]
    assert "sh" not in files["b.lua"]["checks"] and "`test: []`" in files["b.lua"]["reason"]


def test_unchecked_code_is_named_before_the_comment_folds(repo):
    repo.change({".gate.yml": "test: []\n"}, {"deploy.lua": "return 1\n"})
    result = repo.gate("run", "--base", "main", "--format", "markdown")
    assert result.code == PASS and "`deploy.lua`" in result.out.split("<details")[0], result


def test_code_whose_tests_nothing_runs_needs_review(repo):
    scripts = {
        "bin/greet.sh": "echo hello\n",
        "tests/greet_test.sh": "sh bin/greet.sh\n",
    }
    repo.change(shop() | scripts, {"bin/greet.sh": "echo bye\n"})
    result = judge(repo)
    assert result.code == REVIEW and "greet_test.sh" in result.finding("gate/")["message"], result


def test_data_anywhere_runs_a_detected_suite(repo):
    reads = unit_test("self.assertEqual(open('../tax.csv').read(), '19')")
    project = {f"server/{path}": text for path, text in shop(test_tax=reads).items()}
    repo.change(project | {"server/setup.py": "", "tax.csv": "19"}, {"tax.csv": "7"})
    assert judge(repo).code == BLOCK


def only_for_app(command):
    return {".gate.yml": json.dumps({"test": [{"dir": "app", "when": ["app/**"], "run": command}]})}


def test_a_lockfile_above_a_suite_reaches_it_and_a_neighbours_does_not(repo):
    project = {"app/Cargo.toml": "", "Cargo.lock": "# one\n", "tool/Cargo.lock": "# one\n"}
    repo.change(project | only_for_app("grep -q one ../Cargo.lock"), {"Cargo.lock": "# two\n"})
    assert judge(repo).code == BLOCK
    branch(repo, {"tool/Cargo.lock": "# two\n"})
    result = judge(repo)
    assert (result.code, result.report["commands"]) == (PASS, [])


def test_the_target_of_a_link_reaches_the_suite_that_has_the_link(repo):
    repo.write({"app/a": "", "common/limits.json": "1"})
    (repo.path / "app/common").symlink_to("../common")
    repo.change(only_for_app("grep -q 1 common/limits.json"), {"common/limits.json": "2"})
    assert judge(repo).code == BLOCK


@pytest.fixture
def submodule(repo, tmp_path):
    """Adds `app/vendor`, and moves it on the branch to a commit that says "two"."""

    def move(policy):
        origin = type(repo)(tmp_path, "origin")
        first, second = origin.commit({"says": "one"}), origin.commit({"says": "two"})
        repo.git("-c", "protocol.file.allow=always", "submodule", "add", origin.path, "app/vendor")
        repo.git("-C", "app/vendor", "checkout", "-q", first)
        repo.commit(policy)
        repo.git("checkout", "-qb", "topic")
        repo.git("-C", "app/vendor", "checkout", "-q", second)
        repo.commit({})

    return move


def test_a_submodule_reaches_a_suite_whose_glob_is_for_its_files(repo, submodule):
    submodule({".gate.yml": "test: [{when: ['app/vendor/*'], run: grep -q one app/vendor/says}]\n"})
    assert judge(repo).code == BLOCK


def test_a_submodules_commit_that_no_test_saw_needs_review(repo, submodule):
    submodule({".gate.yml": "test: 'true'\n"})
    assert judge(repo).code == PASS
    repo.git("update-index", "--cacheinfo", f"160000,{'5' * 40},app/vendor")
    repo.git("commit", "-qm", "Move on")
    result = judge(repo)
    assert result.code == REVIEW and "lacks" in result.finding("change/submodule")["message"]


def test_a_file_that_the_coverage_report_lacks_is_uncovered(repo):
    policy = "test: {run: cp made.info lcov.info, coverage: lcov.info}\n"
    base = shop() | {".gate.yml": policy, "made.info": "SF:cart.py\nDA:2,1\nend_of_record\n"}
    repo.change(base, {"tax.py": "def tax(price):\n    return price // 5\n"})
    uncovered = judge(repo).finding("test/uncovered")
    assert uncovered["path"] == "tax.py" and "lacks this file" in uncovered["message"]
