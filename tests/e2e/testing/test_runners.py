"""Every runner is detected and driven for real: it proves a fix, and blocks the bug's return."""

import json
import subprocess

import pytest
from support.calculators import PROJECTS, REQUIRE, THREE, TWO, files, with_second_file
from support.machine import node_modules, tool
from support.repo import BLOCK, PASS, REVIEW
from support.runners import install, link_or_copy
from support.suites import OUTPUT_LIMIT, branch, count_run, judge, labels

pytestmark = pytest.mark.outside_tools

# These take long to start, so each gets one shorter test.
SLOW = ("node-tap", "maven", "gradle")


@pytest.mark.parametrize("runner", [name for name in PROJECTS if name not in SLOW])
def test_a_fix_is_proven_and_undoing_it_blocks(repo, runner):
    project = PROJECTS[runner]
    install(repo, runner)
    repo.change(files(project, "*", TWO), files(project, "+", TWO, THREE))
    fixed = judge(repo)
    assert fixed.code == PASS, fixed
    assert "three" in fixed.finding("test/")["test"]
    assert fixed.finding("test/proven")["message"].endswith("fails on `main` and passes here")
    assert fixed.stage("broad")["brief"] == "2 tests"
    suites = fixed.stage("broad")["details"]["suites"]
    assert [suite["runner"] for suite in suites] == [project.get("runner", runner)]

    repo.git("branch", "-f", "main", "topic")
    branch(repo, files(project, "*", TWO, THREE))
    undone = judge(repo)
    assert undone.code == BLOCK, undone
    broken = undone.finding("test/")
    assert broken["rule"] == "test/broken"
    assert "three" in broken["test"] and "(3 of 3 runs)" in broken["message"]
    if runner not in ("ctest", "meson"):
        assert broken["path"] == project["file"] and broken["line"] > 0 and broken["excerpt"]
    if runner not in ("vitest", "go", "cargo", "ctest"):
        again = subprocess.run(
            broken["reproduce"], shell=True, cwd=repo.path, env=repo.env, capture_output=True
        )
        assert again.returncode in (1, 2) and b"three" in again.stdout + again.stderr, again


@pytest.mark.parametrize(
    ("runner", "library"), [("minitest", "minitest/autorun"), ("test-unit", "test/unit")]
)
def test_a_framework_that_rubys_own_options_load_is_reported_on(repo, runner, library):
    project = PROJECTS[runner]
    install(repo, runner)
    base = files(project, "+", TWO, THREE)
    base["Rakefile"] = (
        "require 'rake/testtask'\n"
        "Rake::TestTask.new(:test) do |t|\n"
        f"  t.ruby_opts << '-r{library}'\n"
        "  t.pattern = 'test/*_test.rb'\n"
        "end\n"
    )
    repo.change(base, {project["source"][0]: project["source"][1]})
    result = judge(repo, only="broad")
    assert result.code == BLOCK, result
    assert "three" in result.finding("test/broken")["test"]


@pytest.mark.parametrize("runner", SLOW)
def test_a_slow_runner_runs_the_chosen_file_and_names_the_broken_test(repo, runner):
    project = PROJECTS[runner]
    install(repo, runner)
    base = with_second_file(project, files(project, "+", THREE, TWO))
    base[".gate.yml"] = f"setup: off\ntest: {{run: {project['run']}, retries: 0}}\n"
    repo.change(base, files(project, "*", THREE, TWO))
    result = judge(repo, only="focused", timeout=None)
    assert result.stage("focused")["details"]["suites"][0]["runner"] == runner
    assert (result.code, result.stage("focused")["details"]["tests"]) == (BLOCK, 2), result
    broken = result.finding("test/broken")
    assert (broken["path"], broken["line"] > 0) == (project["file"], True)
    again = subprocess.run(
        broken["reproduce"], shell=True, cwd=repo.path, env=repo.env, capture_output=True
    )
    assert again.returncode == 1 and b"three" in again.stdout + again.stderr, again


@pytest.mark.parametrize(
    ("runner", "old", "new"),
    [
        ("mocha", "it('two'", "it.only('two'"),
        ("node", "it('three'", "it.todo('three'"),
        ("go", "three(t *testing.T) {", "three(t *testing.T) {\n\tt.Skip()"),
        ("cargo", "fn three", "#[ignore]\n    fn three"),
        ("ctest", "add_test(NAME three", "# add_test(NAME three"),
        (
            "django",
            "    def test_three",
            "    @__import__('unittest').skip('')\n    def test_three",
        ),
        ("ava", "test('two'", "test.only('two'"),
        ("minitest", "def test_three\n", "def test_three\n    skip\n"),
        ("test-unit", "def test_three\n", "def test_three\n    omit\n"),
        ("rspec", "it 'three'", "xit 'three'"),
        ("phpunit", "test_three() {", "test_three() { $this->markTestSkipped();"),
        ("bats", "'three' {", "'three' {\n  skip"),
        ("meson", "test('three'", "# test('three'"),
    ],
)
def test_a_test_that_is_switched_off_to_hide_a_bug_is_removed(repo, runner, old, new):
    project = PROJECTS[runner]
    install(repo, runner)
    hidden = files(project, "*", TWO, THREE)
    hidden[project["file"]] = hidden[project["file"]].replace(old, new)
    repo.change(files(project, "+", TWO, THREE), hidden)
    result = judge(repo, only="broad")
    assert (result.code, result.blocking_or_review()) == (REVIEW, ["test/removed"]), result
    assert "three" in result.finding("test/removed")["test"]
    assert "it would fail on this code" in result.finding("test/removed")["message"]


@pytest.mark.parametrize("runner", ["go", "cargo", "ctest", "meson"])
def test_a_build_error_is_broken_with_the_compilers_lines(repo, runner):
    project = PROJECTS[runner]
    install(repo, runner)
    repo.change(files(project, "+", TWO), files(project, "+ missing +", TWO))
    broken = judge(repo).finding("test/")
    assert broken["rule"] == "test/broken" and "missing" in broken["excerpt"]
    assert broken["path"] == project["source"][0]


@pytest.mark.parametrize(
    ("script", "rule"),
    [
        ("mocha --grep two", "test/removed"),
        ("exit 0", "test/no-report"),
        ("mocha || true", "test/broken"),
    ],
)
def test_a_narrowed_npm_test_hides_nothing(repo, script, rule):
    project = PROJECTS["mocha"]
    install(repo, "mocha")
    narrowed = {"package.json": json.dumps({"scripts": {"test": script}})}
    repo.change(files(project, "+", TWO, THREE), files(project, "*", TWO, THREE) | narrowed)
    result = judge(repo, only="broad")
    assert result.blocking_or_review() == [rule], result


@pytest.mark.parametrize("runner", ["jest", "vitest", "node", "go"])
def test_shards_run_each_test_once(repo, runner):
    project = PROJECTS[runner]
    install(repo, runner)
    base = files(project, "+", TWO)
    longer = files(project, "+", TWO, THREE)
    if runner == "go":
        base |= {path.replace("calc/", "more/"): text for path, text in longer.items()}
    else:
        base["test/more.test.js"] = longer[project["file"]]
    if runner == "node":
        base[".gate.yml"] = "test: {run: npm test, files: [test/*.test.js]}\n"
    repo.change(base, {"notes.txt": "Hello\n"})
    shards = [judge(repo, "--shard", f"{index}/2", only="broad") for index in (1, 2)]
    assert [count_run(shard) for shard in shards] == [1, 2], shards


def test_pytest_reports_through_xdist_and_past_its_first_failure(repo):
    project = PROJECTS["pytest"]
    already = {
        ".gate.yml": "test: {run: pytest -x -n 1, retries: 0}\n",
        "tests/test_already.py": "def test_old():\n    assert 1 == 2\n",
    }
    repo.change(files(project, "+", TWO, THREE) | already, files(project, "*", TWO, THREE))
    result = judge(repo, only="broad")
    assert [finding["rule"] for finding in result.findings()] == ["test/broken", "test/preexisting"]
    assert result.stage("broad")["reason"] == "`pytest`: 2 of 3 failed"


@pytest.mark.parametrize(
    ("script", "rule"), [("mocha --grep two", "test/removed"), ("exit 0", "test/no-report")]
)
def test_a_script_that_npm_test_calls_hides_nothing_either(repo, script, rule):
    def calling(command):
        return {"package.json": json.dumps({"scripts": {"test": "npm run ci", "ci": command}})}

    project = PROJECTS["mocha"]
    install(repo, "mocha")
    repo.change(
        files(project, "+", TWO, THREE) | calling("mocha"),
        files(project, "*", TWO, THREE) | calling(script),
    )
    result = judge(repo, only="broad")
    assert result.blocking_or_review() == [rule], result


@pytest.mark.parametrize(
    ("runner", "settings", "left_out"),
    [
        (
            "jest",
            {"package.json": json.dumps({"scripts": {"test": "jest test/calc"}})},
            {"live/site.test.js": "it('is up', () => { throw new Error('down'); });\n"},
        ),
        ("go", {}, {"live/site_test.go": "//go:build live\n\npackage live\n"}),
    ],
    ids=["jest", "go"],
)
def test_a_new_test_that_the_command_leaves_out_breaks_nothing(repo, runner, settings, left_out):
    install(repo, runner)
    repo.change(files(PROJECTS[runner], "+", TWO) | settings, left_out)
    result = judge(repo)
    assert result.blocking_or_review() == ["test/not-run"] * (runner == "jest"), result
    assert count_run(result) == 1


def test_tests_that_leave_with_a_workspaces_member_are_removed(repo):
    def workspace(*members):
        return {"Cargo.toml": f"[workspace]\nmembers = {json.dumps(members)}\n"}

    tool("cargo")
    base = workspace("a", "b")
    for crate, case in (("a", TWO), ("b", THREE)):
        for path, text in files(PROJECTS["cargo"], "+", case).items():
            base[f"{crate}/{path}"] = text.replace('"calc"', f'"{crate}"')
    repo.change(base, workspace("a"))
    assert "three" in judge(repo, only="broad").finding("test/removed")["test"]


def test_a_script_that_npm_test_calls_hides_nothing_behind_an_unknown_runner(repo):
    def calling(command, build):
        scripts = {"test": "npm run build && npm run ci", "ci": command, "build": build}
        return {"package.json": json.dumps({"scripts": scripts})}

    def checks(operator):
        return {
            "calc.js": f"module.exports = (n) => n {operator} n;\n",
            "test/two.js": REQUIRE + "assert.equal(double(2), 4);\n",
            "test/three.js": REQUIRE + "assert.equal(double(3), 6);\n",
        }

    both = "node test/two.js && node test/three.js"
    repo.change(
        checks("+") | calling(both, "test ! -e new.js"),
        checks("*") | calling("node test/two.js", "test ! -e new.js"),
    )
    assert judge(repo, only="broad").blocking_or_review() == ["test/weakened"]

    branch(repo, {"new.js": ""} | calling(both, "test -e new.js"))
    result = judge(repo, only="broad")
    assert (result.blocking_or_review(), labels(result)) == ([], ["npm"]), result


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("  tests/main.c\n  calc.c\n)", "  tests/main.c\n  tests/more.c\n  calc.c\n)"),
        ("  tests/main.c\n  calc.c)", "  tests/main.c\n  calc.c\n  tests/more.c)"),
    ],
)
def test_a_file_added_to_a_list_of_sources_weakens_nothing(repo, before, after):
    def listing(sources):
        made = files(PROJECTS["ctest"], "+", TWO)
        made["CMakeLists.txt"] = made["CMakeLists.txt"].replace(
            "check calc.c tests/main.c)", f"check\n{sources}"
        )
        return made

    install(repo, "ctest")
    repo.change(listing(before), listing(after) | {"tests/more.c": "int more;\n"})
    result = judge(repo, only="broad")
    assert (result.code, count_run(result)) == (PASS, 1), result


@pytest.mark.parametrize("runner", ["jest", "vitest", "ctest"])
def test_a_run_that_is_stopped_keeps_its_results(repo, runner):
    project = PROJECTS[runner]
    install(repo, runner)
    command = {
        "jest": "npx jest -i",
        "vitest": "npx vitest run --no-file-parallelism",
        "ctest": "ctest",
    }[runner]
    base = files(project, "+", TWO, THREE) | {".gate.yml": f"test: {command}\n{OUTPUT_LIMIT}"}
    # The last test floods the output, so the run is stopped only once the others are done.
    if runner == "ctest":
        # ctest holds back what a test prints.
        endless = 'add_test(NAME endless COMMAND sh -c "yes >/proc/$PPID/fd/1")\n'
        change = {"CMakeLists.txt": base["CMakeLists.txt"] + endless}
    else:
        # The runners start with the largest file.
        imports = "import { it } from 'vitest';\n" * (runner == "vitest")
        endless = (
            "it('floods', () => require('child_process').execSync('yes', { stdio: 'inherit' }));"
        )
        change = {"test/endless.test.js": imports + endless}
    repo.change(base, change)
    message = judge(repo, only="broad").finding("gate/incomplete")["message"]
    assert "stopped by its `output`" in message and "2 results so far" in message
    assert "endless" in message or runner == "vitest"


@pytest.mark.parametrize(
    "command",
    [
        "(cd api && python3 -m unittest)",
        "cd api && { python3 -m unittest; }",
        "if cd api; then python3 -m unittest; fi",
        "(cd api && python3 -m unittest {tests})",
    ],
)
def test_the_command_to_repeat_a_test_runs_when_the_runner_is_enclosed(repo, command):
    test = """
        import unittest, answer
        class T(unittest.TestCase):
            def test_value(self):
                self.assertEqual(answer.VALUE, 1)
    """
    base = {".gate.yml": f"test: '{command}'", "api/answer.py": "VALUE = 1", "api/test_a.py": test}
    repo.change(base, {"api/answer.py": "VALUE = 2"})
    broken = judge(repo).finding("test/broken")
    again = subprocess.run(
        broken["reproduce"], shell=True, cwd=repo.path, env=repo.env, capture_output=True
    )
    assert b"AssertionError: 2 != 1" in again.stderr, broken["reproduce"]
    assert "-k T.test_value" in broken["reproduce"]


def test_a_package_script_with_a_hook_keeps_its_command_to_repeat_one_test(repo):
    scripts = {"pretest": "true", "test": "echo start; mocha"}
    project = PROJECTS["mocha"] | {"others": {"package.json": json.dumps({"scripts": scripts})}}
    install(repo, "mocha")
    repo.change(files(project, "+", THREE), files(project, "*", THREE))
    assert judge(repo).finding("test/broken")["reproduce"] == "npx mocha --fgrep three"


@pytest.mark.parametrize("runner", ["jest", "mocha"])
def test_the_tests_do_not_see_the_options_that_gate_adds(repo, runner):
    link_or_copy(node_modules("tests"), repo.path / "node_modules")
    test = """
        it('has no options', () => {
          const options = process.argv.slice(2).filter((word) => word.startsWith('--'));
          require('assert').deepEqual(options, []);
        });
        """
    base = {"package.json": json.dumps({"scripts": {"test": runner}}), ".gitignore": "node_modules"}
    repo.change(base | {"test/old.test.js": "it('runs', () => {});\n"}, {"test/a.test.js": test})
    result = judge(repo)
    assert (result.code, count_run(result)) == (PASS, 2), result
