"""Commands that gate does not know, which join by their report."""

import pytest
from support.repo import BLOCK, PASS, REVIEW
from support.suites import branch, judge

# Each file of tests/ is one test, and passes if it holds what value.txt holds.
JUNIT = """
    #!/bin/sh
    report=$1; shift
    [ $# -gt 0 ] || set -- tests/test_*
    { echo '<testsuite>'
      for file; do
        echo "<testcase classname='tests.$(basename "$file" .sh)' name='agrees'>"
        cmp -s "$file" value.txt || printf '<failure message="\\033[31mdiffers\\033[0m"/>'
        echo '</testcase>'
      done
      [ -e cut ] || echo '</testsuite>'
    } > "$report"
    [ ! -e empty ] || : > "$report"
    [ ! -e gone ] || rm "$report"
"""
TAP = """
    #!/bin/sh
    echo 1..2
    cmp -s tests/test_a.sh value.txt && echo ok 1 - a || printf 'not ok 1 - a\\n# differs\\n'
    [ -e cut ] || echo ok 2 - b
"""
FILES = {"value.txt": "1", "tests/test_a.sh": "1", "tests/test_b.sh": "1"}


def project(run, policy):
    return FILES | {"run": run, ".gate.yml": f"test: {policy}\n"}


def test_junit_names_the_test_its_file_and_its_cause(repo):
    repo.change(project(JUNIT, "./run {report} {tests}"), {"tests/test_b.sh": "2"})
    result = judge(repo, "--out", repo.home / "out")
    broken = result.finding("test/broken")
    assert (broken["stage"], broken["test"]) == ("focused", "tests/test_b.sh::agrees")
    assert broken["excerpt"] == "differs"
    assert broken["reproduce"] == "./run test-report tests/test_b.sh"
    assert any(
        "<testcase" in path.read_text() for path in (repo.home / "out/test-reports").iterdir()
    )


def test_junit_may_be_several_files_in_the_tree(repo):
    command = "mkdir out; ./run out/a.xml tests/test_a.sh; ./run out/b.xml tests/test_b.sh"
    repo.change(project(JUNIT, f"{{run: '{command}', report: 'out/*.xml'}}"), {"value.txt": "2"})
    assert judge(repo).blocking_or_review() == ["test/broken"] * 2


@pytest.mark.parametrize(
    ("run", "policy", "damage", "cause"),
    [
        (JUNIT, "./run {report}", "cut", "not valid XML"),
        (JUNIT, "./run {report}", "empty", "not valid XML"),
        (JUNIT, "./run {report}", "gone", "it wrote no report"),
        (TAP, "{run: ./run, format: tap}", "cut", "only 1 of 2 tests ran"),
    ],
    ids=["truncated", "empty", "absent", "short of its plan"],
)
def test_a_damaged_report_is_never_a_pass(repo, run, policy, damage, cause):
    repo.change(project(run, policy), {damage: ""})
    result = judge(repo)
    assert result.code == BLOCK and cause in result.finding("test/no-report")["message"]

    repo.git("branch", "-f", "main", "topic")
    branch(repo, {"notes.txt": "x"})
    result = judge(repo)
    assert result.code == REVIEW and cause in result.finding("gate/incomplete")["message"]


def test_tap_is_believed_over_the_exit_status(repo):
    repo.change(project(TAP, "{run: ./run, format: tap}"), {"value.txt": "2"})
    broken = judge(repo).finding("test/broken")
    assert (broken["test"], broken["excerpt"]) == ("a", "differs")


def test_an_exit_status_can_break_and_prove(repo):
    repo.change(project("", "cmp value.txt tests/test_a.sh"), {"value.txt": "2"})
    assert judge(repo).blocking_or_review() == ["test/broken"]
    repo.commit({"tests/test_a.sh": "2"})
    result = judge(repo)
    assert result.blocking_or_review() == ["test/weakened"] and result.findings("test/proven")


def test_a_monorepo_runs_each_suite_in_its_folder_when_it_is_touched(repo):
    policy = """
        test:
          - {name: api, run: './run {report}', dir: api, when: [api/**]}
          - {name: web, run: 'false', dir: web, when: [web/**]}
    """
    api = {f"api/{path}": text for path, text in (FILES | {"run": JUNIT}).items()}
    repo.change(api | {".gate.yml": policy, "web/a": ""}, {"api/tests/test_a.sh": "2"})
    result = judge(repo)
    assert result.blocking_or_review() == ["test/broken"]
    assert result.finding("test/")["test"] == "api/tests/test_a.sh::agrees"
    assert result.finding("test/")["reproduce"].startswith("cd api && ")
    assert "`web`: not run" in result.stage("broad")["reason"]


@pytest.mark.parametrize("row", ["not ok 2 - adds", "  \033[31m✖ adds", "--- FAIL: TestAdds"])
def test_a_failure_is_shown_however_much_passes_after_it(repo, row):
    run = f"""
        #!/bin/sh
        echo 'not ok 1 - subtracts # TODO'
        seq -f 'ok %g - reports errors' 3000
        grep -q 1 value.txt || printf '%s\\n' '{row}' '  Error: 2 is not 1'
        seq -f 'ok %g - reports errors' 3000
        grep -q 1 value.txt
    """
    repo.change(project(run, "{run: ./run, format: exit}"), {"value.txt": "2"})
    assert "Error: 2 is not 1" in judge(repo).finding("test/broken")["excerpt"]


def test_the_recorded_seed_reaches_the_tests(repo):
    repo.change(project("", "test $GATE_SEED = 42"), {"value.txt": "2"})
    result = judge(repo, "--seed", "42")
    assert (result.code, result.report["seed"]) == (PASS, "42")


def test_without_a_seed_each_run_draws_its_own(repo):
    repo.change(project("", "true"), {"value.txt": "2"})
    assert len({judge(repo, seeded=False).report["seed"] for _ in range(3)}) > 1


def test_junit_without_a_place_for_the_report_is_refused(repo):
    repo.change(project("", "{run: ./run, format: junit}"), {"value.txt": "2"})
    assert "needs `{report}`" in judge(repo).err


COVERAGE = {
    "lcov": "SF:$PWD/lib/a.go\nDA:1,0\nDA:2,1\nDA:3,0\nDA:4,0\nend_of_record\n",
    "go": "mode: set\nm.example/lib/a.go:1.1,1.9 1 0\nm.example/lib/a.go:3.1,4.2 2 0\n",
    "cobertura": "<coverage><sources><source>$PWD/lib</source></sources><class filename='a.go'>"
    "<line number='2' hits='1'/><line number='3' hits='0'/><line number='4' hits='0'/>"
    "</class></coverage>",
}


@pytest.mark.parametrize("kind", [*COVERAGE, "absent"])
def test_changed_lines_that_never_ran_are_noted(repo, kind):
    run = (
        f"#!/bin/sh\ncat > cover <<END\n{COVERAGE[kind]}\nEND\n"
        if kind in COVERAGE
        else "#!/bin/sh\n"
    )
    base = project(run, "{run: ./run, coverage: cover}") | {"go.mod": "module m.example\n"}
    repo.change(base | {"lib/a.go": "a\n"}, {"lib/a.go": "a\nb\nc\nd\n"})
    result = judge(repo)
    if kind == "absent":
        assert "wrote no readable `cover`" in result.finding("gate/incomplete")["message"]
        return
    uncovered = result.finding("test/uncovered")
    assert (uncovered["path"], uncovered["line"]) == ("lib/a.go", 3)
    assert (result.code, uncovered["message"]) == (PASS, "Changed lines 3-4 never ran")
