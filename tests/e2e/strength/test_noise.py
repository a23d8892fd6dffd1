"""What would be true to say of a change, and would help nobody."""

import pytest
from support.suites import CART, functions, judge, shop, unit_test


def called(repo, source, *calls):
    """Judges new functions, with a test that runs them and checks nothing of their results."""
    test = unit_test(f"import cart\nself.assertTrue([{', '.join(calls)}])", "test_new")
    repo.change(shop(), {"cart.py": CART + source, "tests/test_new.py": test})
    return judge(repo)


def mutant_counts(result):
    return {name: account.get("mutants", 0) for name, account in functions(result).items()}


def test_a_negated_equality_is_one_mutant(repo):
    source = """
def is_free(price):
    return price == None

def skip(item):
    if item == "gift":
        return
"""
    result = called(repo, source, "cart.is_free(1)", "cart.skip('gift')")
    assert mutant_counts(result) == {"is_free": 1, "skip": 1}


def test_platforms_aliases_and_the_end_of_a_walk_have_no_mutants(repo):
    source = """
def is_windows():
    import sys
    return sys.platform == "win32"

def keep(price):
    original = price

def walk(start, items):
    while start < len(items):
        break

def count(limit):
    while 0 < limit:
        break
"""
    calls = "cart.is_windows()", "cart.keep(1)", "cart.walk(0, [1])", "cart.count(1)"
    counts = mutant_counts(called(repo, source, *calls))
    assert counts == {"is_windows": 0, "keep": 0, "walk": 1, "count": 2}


def test_a_name_that_only_starts_like_logging_has_mutants(repo):
    source = "\ndef logistic(x):\n    return x\n\ndef log_line(x):\n    return x\n"
    result = called(repo, source, "cart.logistic(1)", "cart.log_line(1)")
    assert mutant_counts(result) == {"logistic": 1, "log_line": 0}


def test_a_line_that_ran_in_part_is_not_said_never_to_have_run(repo):
    result = called(repo, "\ndef fee(weight):\n    if weight: return 900\n", "cart.fee(0)")
    assert result.finding("test/uncovered")["message"].startswith("Code on changed line 5 never")


@pytest.mark.parametrize(
    ("body", "is_uncovered"), [("...", False), ("return level", True)], ids=["empty", "logic"]
)
def test_a_new_signature_needs_a_test_only_if_there_is_a_body(repo, body, is_uncovered):
    old = f"class Sink:\n    def put(self, level):\n        {body}\n"
    repo.change(shop() | {"sink.py": old}, {"sink.py": old.replace("level)", "level, *more)")})
    result = judge(repo, only="broad")
    assert bool(result.findings("test/uncovered")) == is_uncovered
    assert ("Sink.put" in functions(result)) == is_uncovered


def test_benchmarks_and_the_projects_own_scripts_need_no_test(repo):
    paths = "cart_bench.py", "benchmark.py", "scripts/release.py", "workbench.py"
    repo.change(shop(), {path: f"def main():\n    return open('{path}')\n" for path in paths})
    uncovered = judge(repo, only="broad").findings("test/uncovered")
    assert [finding["path"] for finding in uncovered] == ["workbench.py"]


@pytest.mark.parametrize(
    ("path", "source", "is_rename"),
    [
        ("label.py", "def label(item):\n    return f'{item.name}!'\n", True),
        ("label.py", "def label(item):\n    return f'{{item}}!'\n", False),
        ("label.py", "def label(item):\n    return '{item}!'\n", False),
        ("label.js", "function label(item) {\n  return `${item.name}!`\n}\n", True),
        ("label.js", "function label(item) {\n  return `{item}!`\n}\n", False),
    ],
)
def test_a_local_name_is_renamed_in_the_holes_of_strings_too(repo, path, source, is_rename):
    policy = {".gate.yml": f"test: cat {path}\n"}
    other = source.replace("label", "other")
    repo.change(
        shop() | policy | {path: source + other}, {path: source.replace("item", "thing") + other}
    )
    assert ("label" not in functions(judge(repo, only="broad"))) == is_rename


def test_a_value_that_is_text_in_one_test_and_bytes_in_another_changes_in_both(repo):
    source = "\ndef read(stream):\n    data = stream.read()\n    return data\n"
    checks = "import cart, io\nself.assertTrue(cart.read(io.StringIO('a')))\n"
    checks += "self.assertEqual(cart.read(io.BytesIO(b'a')), b'a')"
    repo.change(shop(), {"cart.py": CART + source, "tests/test_new.py": unit_test(checks)})
    account = functions(judge(repo))["read"]
    assert (account["mutants"], account["killed"]) == (2, 2)


def test_printing_a_message_in_go_is_no_logic(repo):
    bodies = {
        "warn": "fmt.Fprintln(out(), err)",
        "note": '_, _ = fmt.Fprintf(os.Stderr, "%v", err)',
        "reply": 'fmt.Fprintf(out(), "%d", 200)',
    }
    source = "".join(
        f"\nfunc {name}(err error) {{\n\t{body}\n}}\n" for name, body in bodies.items()
    )
    repo.change({".gate.yml": "test: cat shop.go\n"}, {"shop.go": "package shop\n" + source})
    assert list(functions(judge(repo, only="broad"))) == ["reply"]


def test_a_constant_and_a_description_are_not_hollow(repo):
    source = """
class Fee:
    def kind(self):
        return "flat"

    def __str__(self):
        return str(id(self))

    def label(self):
        return f"{id(self)}"
"""
    result = called(repo, source, "cart.Fee().kind()", "str(cart.Fee())", "cart.Fee().label()")
    assert "`Fee.label`" in result.finding("test/hollow")["message"]
    assert len(result.findings("test/survivor")) == 2


def test_what_only_prepares_an_error_has_no_mutants(repo):
    source = """
def pick(name, names):
    if name in names:
        return
    known = ""
    for other in names:
        known += other
    raise ValueError(known)
"""
    checks = "import cart\ncart.pick('a', ['a'])\n"
    checks += "self.assertRaises(ValueError, cart.pick, 'b', ['a'])"
    repo.change(shop(), {"cart.py": CART + source, "tests/test_new.py": unit_test(checks)})
    account = functions(judge(repo))["pick"]
    assert (account["lines_run"], account["mutants"], account["killed"]) == (6, 1, 1)
