"""A Go package that has just run with the same files does not run again, and no test is lost."""

import json
import re

import pytest
from support.repo import BLOCK, PASS
from support.runners import install
from support.suites import count_run, judge

pytestmark = pytest.mark.outside_tools


def go_test(package, *bodies, imports="", first=""):
    tests = "".join(f"func Test{n}(t *testing.T) {{ {body} }}\n" for n, body in enumerate(bodies))
    text = f'{first}package {package}\n\nimport ("testing"; {imports})\n\n{tests}'
    return {f"{package}/{package}_test.go": text}


def source(body):
    return {"calc/calc.go": f"package calc\n\nfunc Twice(n int) int {{ return {body} }}\n"}


def check(n, doubled):
    return f"if Twice({n}) != {doubled} {{ t.Fail() }}"


MODULE = {
    "go.mod": "module shop.example/m\n\ngo 1.19\n",
    **source("n * n"),
    **go_test("calc", check(2, 4)),
    **go_test("apart", "", "t.Skip()"),
}
FIX = source("n + n") | go_test("calc", check(2, 4), check(3, 6))


def prepare(repo, **keys):
    install(repo, "go")
    policy = json.loads((repo.path / ".gate.yml").read_text())
    policy["sandbox"]["env"]["GOCACHE"] = "/home/sandbox/.cache/go-build"
    repo.env["GOCACHE"] = str(repo.path / ".cache")
    repo.write({".gate.yml": json.dumps(policy | {"strength": {"coverage": False}} | keys)})


def packages_run(repo, result):
    """For each command on the head's code: its label, and the packages whose tests it ran."""
    return [
        (command["label"], sorted(set(re.findall(r'"run","Package":"[^"]*/(\w+)"', log))))
        for command in result.report["commands"]
        if command["side"] == "head" and command["stage"] != "setup"
        for log in [(repo.home / "out" / command["log"]).read_text()]
    ]


def test_each_package_runs_once_and_all_are_counted(repo):
    prepare(repo, test="go test -tags slow ./...")
    repo.change(MODULE | go_test("tagged", "", first="//go:build slow\n\n"), FIX)
    result = judge(repo, "--out", repo.home / "out")
    assert result.code == PASS, result
    assert result.finding("test/")["rule"] == "test/proven"
    assert packages_run(repo, result) == [
        ("go", ["calc"]),
        ("go", ["apart", "tagged"]),
        ("go with the old tests", ["calc"]),
    ]
    assert count_run(result) == 4
    assert result.stage("broad")["details"]["skipped"] == 1


def test_a_temporary_file_with_a_random_name_costs_no_second_run(repo):
    prepare(repo)
    litter = go_test("apart", 'os.WriteFile("/tmp/x4027561893", nil, 0o600)', imports='"os"')
    repo.change(MODULE | litter, FIX)
    result = judge(repo, "--out", repo.home / "out")
    assert packages_run(repo, result)[:2] == [("go", ["calc"]), ("go", ["apart"])]
    assert len(packages_run(repo, result)) == 3


def test_a_link_that_a_failing_test_leaves_is_not_blamed_on_the_sandbox(repo):
    prepare(repo)
    fails = go_test("calc", check(2, 4), 'os.Symlink("a", "/tmp/b"); t.Fail()', imports='"os"')
    repo.change(MODULE, fails)
    result = judge(repo)
    assert result.blocking_or_review() == ["test/broken"], result
    assert "did not come out" not in json.dumps(result.report)


def test_lost_and_weakened_tests_are_still_found(repo):
    prepare(repo)
    base = MODULE | go_test("gone", 't.Log("a test of its own")')
    repo.change(
        base, source("n*n + 1") | go_test("calc", check(2, 5)) | {"gone/gone_test.go": None}
    )
    result = judge(repo)
    assert result.finding("test/removed")["test"] == "gone::Test0"
    assert result.finding("test/weakened")["test"] == "calc::Test0"


@pytest.mark.parametrize(("writer", "path"), [("calc", "../lock"), ("apart", "/tmp/lock")])
def test_a_file_that_one_package_leaves_for_another_still_breaks_it(repo, writer, path):
    """Packages run in the order given, and `calc` is the focused one."""
    order = "./calc ./apart" if writer == "calc" else "./apart ./calc"
    prepare(repo, test=f"go test -p 1 {order}")
    writes = f'os.WriteFile("{path}", nil, 0o600)'
    reads = f'if _, err := os.Stat("{path}"); err == nil {{ t.Fail() }}'
    on_apart, on_calc = (reads, writes) if writer == "calc" else (writes, reads)
    repo.change(
        MODULE | go_test("apart", on_apart, imports='"os"'),
        go_test("calc", check(2, 4), on_calc, imports='"os"'),
    )
    result = judge(repo)
    assert result.code == BLOCK, result
    assert "not when run alone" in result.finding("test/broken")["message"]
