"""Whatever the runner, an error from one place is one item, and another error is another."""

import pytest
from support import runners
from support.calculators import PROJECTS
from support.comments import comment_on

pytestmark = pytest.mark.outside_tools

# Each doubles 0 to 9, but with the bugs it raises one error below 5 and another from there on.
PYTHON = "def double(n):\n    if n < 5:\n        return n.twice\n    return [][n]\n"
JAVASCRIPT = "(n) => {\n  if (n < 5) return n.a.b;\n  throw new RangeError(`${n} is large`);\n};\n"
RUBY = 'def twice(n)\n  return n.twice if n < 5\n  raise ArgumentError, "#{n} is large"\nend\n'
RUST = 'if n < 5 {\n panic!("{} is small", n)\n} else {\n None::<i32>.unwrap()\n}'
BUGS = {
    "pytest": lambda source: PYTHON,
    "unittest": lambda source: PYTHON,
    "jest": lambda source: source.replace("(n) => n + n;\n", JAVASCRIPT),
    "vitest": lambda source: source.replace("(n) => n + n;\n", JAVASCRIPT),
    "mocha": lambda source: source.replace("(n) => n + n;\n", JAVASCRIPT),
    "node": lambda source: source.replace("(n) => n + n;\n", JAVASCRIPT),
    "minitest": lambda source: RUBY,
    "rspec": lambda source: RUBY,
    "cargo": lambda source: source.replace("n + n", RUST),
}
CASES = [("one", 1, 2), ("two", 2, 4), ("three", 3, 6), ("seven", 7, 14), ("eight", 8, 16)]


@pytest.mark.parametrize("runner", BUGS)
def test_two_errors_in_five_tests_are_two_items(repo, runner):
    project = PROJECTS[runner]
    runners.install(repo, runner)
    path, source = project["source"]
    base = {path: source.replace("n * n", "n + n")} | project["others"]
    base[project["file"]] = base.get(project["file"], "") + project["test"](CASES)
    repo.change(base, {path: BUGS[runner](base[path])})
    comment = comment_on(repo, "--only", "broad")
    assert comment.heading.endswith("Blocked: 5 tests broken"), comment
    assert sorted(title[5:12] for title in comment.titles) == ["2 tests", "3 tests"], comment
    assert all(f"`{path}:" in title for title in comment.titles), comment
