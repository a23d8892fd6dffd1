"""Tests that live in source files: examples in documentation, and Rust's test modules."""

import pytest
from support.machine import tool
from support.suites import count_run, judge

pytestmark = pytest.mark.outside_tools

EXAMPLE = '    """\n    >>> half(6)\n    3\n    """\n'
HALF = f"def half(n):\n{EXAMPLE}    return n // 2\n"
DOCTESTS = {
    ".gate.yml": "test: {run: pytest --doctest-modules, retries: 0}\n",
    "test_other.py": "def test_other():\n    assert 1 < 2\n",
}
MANIFEST = '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n'
CRATE = {".gate.yml": "test: {run: cargo test, retries: 0}\n"}
NO_DOCTESTS = {"Cargo.toml": MANIFEST + "[lib]\ndoctest = false\n"}


def module(name, value=1):
    """A function, and a test that expects what it returns."""
    return (
        f"pub fn {name}() -> i32 {{\n    {value}\n}}\n\n#[cfg(test)]\nmod tests {{\n"
        f"    use super::*;\n\n    #[test]\n    fn {name}_works() {{\n"
        f"        assert_eq!({name}(), {value});\n    }}\n}}\n"
    )


def reported_tests(result):
    return sorted((f["rule"], f["test"]) for f in result.findings() if f["action"] != "note")


@pytest.mark.parametrize(
    ("example", "rule"), [(EXAMPLE.replace("3", "2"), "test/weakened"), ("", "test/removed")]
)
def test_a_docstrings_example_hides_no_bug(repo, example, rule):
    hidden = HALF.replace("// 2", "// 3").replace(EXAMPLE, example)
    repo.change(DOCTESTS | {"calc.py": HALF}, {"calc.py": hidden})
    assert reported_tests(judge(repo, only="broad")) == [(rule, "calc.py::calc.half")]


def padding(kib):
    return "#" * 1024 * kib + "\n"


WRONG = HALF.replace("// 2", "// 3").replace("    3\n", "    2\n")
ASSIGNED = f"def half(n):\n    return n // 3\nhalf.__doc__ = {EXAMPLE.replace('3', '2').lstrip()}"
HELP = 'HELP = """\n>>> type here\n"""\n'


@pytest.mark.parametrize(
    ("before", "after", "rules"),
    [
        (HALF, WRONG.replace('    """\n    return', '    """ ""\n    return'), ["test/weakened"]),
        (HALF + padding(2100), WRONG + padding(2100), ["test/weakened"]),
        (HALF, ASSIGNED, ["test/unread"]),
        (HALF, WRONG + padding(4200), ["test/unread"]),
        (HALF, HALF + padding(2100), []),
        (HALF + padding(4200), HALF + padding(4201), []),
        (HALF, HALF + HELP, []),
    ],
    ids=["joined", "large", "assigned", "padded", "grown", "huge already", "a prompt in a text"],
)
def test_an_example_cannot_be_edited_out_of_the_parsers_sight(repo, before, after, rules):
    repo.change(DOCTESTS | {"calc.py": before}, {"calc.py": after})
    result = judge(repo, only="broad")
    assert (result.blocking_or_review(), count_run(result)) == (rules, 2), result


def test_rust_tests_hide_no_bug_in_an_inner_module_or_a_renamed_file(repo):
    def crate(value, file):
        inner = "".join(f"    {line}\n" for line in module("inner", value).splitlines())
        return {
            "src/lib.rs": f"pub mod {file};\npub mod nest {{\n{inner}}}\n",
            f"src/{file}.rs": module("moved", value),
        }

    tool("cargo")
    base = CRATE | NO_DOCTESTS | crate(1, "old")
    repo.change(base, crate(2, "new") | {"src/old.rs": None})
    assert reported_tests(judge(repo, only="broad")) == [
        ("test/weakened", "src/lib.rs::nest::tests::inner_works"),
        ("test/weakened", "src/lib.rs::new::tests::moved_works"),
    ]


@pytest.mark.parametrize(
    "change",
    [
        {"Cargo.toml": NO_DOCTESTS["Cargo.toml"] + "[features]\nextra = []\n"},
        {"src/lib.rs": "pub mod core;\n"},
    ],
    ids=["feature", "module"],
)
def test_rust_tests_that_leave_the_build_are_removed(repo, change):
    tool("cargo")
    base = CRATE | {
        "Cargo.toml": NO_DOCTESTS["Cargo.toml"] + '[features]\nextra = []\ndefault = ["extra"]\n',
        "src/lib.rs": 'pub mod core;\n#[cfg(feature = "extra")]\npub mod extra;\n',
        "src/core.rs": module("core"),
        "src/extra.rs": module("extra"),
    }
    repo.change(base, change)
    assert reported_tests(judge(repo, only="broad")) == [
        ("test/removed", "src/lib.rs::extra::tests::extra_works")
    ]


def test_rust_modules_may_be_split_and_have_their_tests_in_a_file(repo):
    tool("cargo")
    base = CRATE | NO_DOCTESTS | {"src/lib.rs": "pub mod a;\n", "src/a.rs": module("one")}
    split = {
        "src/lib.rs": "pub mod a;\npub mod b;\npub mod c;\n",
        "src/a.rs": "pub fn other() {}\n",
        "src/b.rs": module("one"),
        "src/c.rs": "pub fn two() {}\n#[cfg(test)]\nmod tests;\n",
        "src/c/tests.rs": "#[test]\nfn two() {\n    assert_eq!(super::two(), ());\n}\n",
    }
    repo.change(base, split)
    result = judge(repo, only="broad")
    assert (result.blocking_or_review(), count_run(result)) == ([], 2), result
