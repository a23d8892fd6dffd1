"""What gate finds by calling a changed function on both sides, and what it says of that."""

import pytest
from support.behavior import (
    AI,
    MEAN,
    RULE,
    compare,
    compare_python,
    compare_script,
    edit,
    excerpts,
    policy,
    python_tests,
    unittest_statuses,
)
from support.repo import PASS, REVIEW
from support.suites import branch, functions, labels, merge

NO_GUARD = {"    if not prices:\n        return 0\n": ""}
FEE = """
def fee(weight, zone):
    if weight >= 20:
        return 15
    if zone == "eu":
        return 5
    return 8
"""
FEE_CALLS = "assert shop.fee(1, 'eu') == 5", "assert shop.fee(30, 'us') == 15"


def test_a_new_crash_needs_review_and_comes_with_a_test_that_shows_it(repo):
    result = compare_python(repo, MEAN, NO_GUARD, "assert shop.mean([1, 2]) == 1.5")
    finding = result.finding(RULE)
    assert result.code == REVIEW and (finding["severity"], finding["path"]) == ("high", "shop.py")
    assert excerpts(result) == {"mean": ("mean([])", "0", "ZeroDivisionError: division by zero")}
    assert unittest_statuses(repo, finding) == [0, 1]


def test_another_result_is_a_note_unless_an_ai_changed_no_test(repo):
    result = compare_python(repo, FEE, {">= 20": "> 20"}, *FEE_CALLS)
    assert result.code == PASS and result.finding(RULE)["line"] == 2
    assert excerpts(result)["fee"][0].startswith("fee(20, ")
    comment = repo.gate("run", "--base", "main", "--only", "broad", "--format", "markdown").out
    assert "fee(20, " in comment and "<summary>A test to paste</summary>" in comment

    repo.git("commit", "-q", "--amend", "-m", AI)
    assert compare(repo).finding(RULE)["action"] == "review"
    repo.commit(python_tests(*FEE_CALLS, "assert shop.fee(1, 'us') == 8"), AI)
    assert compare(repo).finding(RULE)["action"] == "note"


def test_a_deliberate_refusal_is_no_crash(repo):
    result = compare_python(repo, MEAN, {"return 0": "raise KeyError('none')"}, "shop.mean([1])")
    assert result.code == PASS and "raises KeyError" in result.finding(RULE)["message"]


def test_what_a_changed_test_asks_for_is_left_out_and_the_rest_is_shown(repo):
    edit(repo, "shop.py", FEE, {"return 15": "return 18"}, python_tests(*FEE_CALLS))
    repo.commit(python_tests(FEE_CALLS[0], "assert shop.fee(30, 'us') == 18"))
    result = compare(repo)
    account = functions(result)["fee"]
    assert result.findings(RULE) == [] and account["intended"] == account["differing"] > 0

    repo.commit({"shop.py": FEE.replace("return 15", "return 18").replace("return 8", "return 9")})
    assert excerpts(compare(repo))["fee"][1:] == ("8", "9")


def test_a_refactor_gets_the_count_of_inputs_that_agree(repo):
    edits = {'if zone == "eu":\n        return 5\n    return 8': 'return 5 if zone == "eu" else 8'}
    result = compare_python(repo, FEE, edits, *FEE_CALLS)
    account = functions(result)["fee"]
    assert result.findings(RULE) == [] and account["differing"] == 0 and account["inputs"] > 100
    shown = repo.gate("run", "--base", "main", "--only", "broad").out
    assert f"the same results as on `main` for {account['inputs']} generated inputs." in shown


CART = """
class Cart:
    def __init__(self, limit):
        self._limit, self._items = limit, {}

    def add(self, name, count=1):
        self._items[name] = self._items.get(name, 0) + count

    def size(self):
        return min(sum(self._items.values()), self._limit)


def top(scores):
    return sorted(scores)[-1:]


def _pad(code):
    return code.strip().upper()


def label(code):
    return "#" + _pad(code)
"""


def test_sequences_of_methods_changed_arguments_and_public_entries(repo):
    edits = {
        "self._items.get(name, 0) + count": "count",
        "return sorted(scores)[-1:]": "scores.sort()\n    return scores[-1:]",
        "code.strip().upper()": "code.upper()",
    }
    calls = (
        "cart = shop.Cart(5); cart.add('tea'); assert cart.size() == 1",
        "assert shop.top([1, 2]) == [2]",
        "assert shop.label('a') == '#A' and shop._pad('b') == 'B'",
    )
    shown = excerpts(compare_python(repo, CART, edits, *calls, inputs=3000))
    steps = shown["Cart.add"][0].split("\n")
    assert (
        steps[0].startswith("cart = Cart(") and steps[1] == steps[2] and steps[3] == "cart.size()"
    )
    assert shown["top"][0].endswith("top(scores)\nscores")
    assert shown["_pad"][0].startswith("label(")


DECLARED = '''
from dataclasses import dataclass
from datetime import date
from typing import Literal, Optional


@dataclass
class Line:
    price: float
    note: Optional[str] = None


def describe(line: Line, unit: Literal["kg", "lb"]) -> str:
    return (line.note or "").title() + unit


def renew(day: date) -> date:
    return day.replace(year=day.year + 1, day=min(day.day, 28))


def initials(name):
    """
    >>> initials("Ada Lovelace")
    'AL'
    """
    return "".join(word[0] for word in name.split())


def opaque(thing):
    return thing.go(1)
'''


def test_without_a_test_it_starts_from_annotations_and_examples(repo):
    edits = {
        '(line.note or "")': "line.note",
        "min(day.day, 28)": "min(day.day, 27)",
        "name.split()": 'name.split(" ")',
        "go(1)": "go(2)",
    }
    result = compare_python(repo, DECLARED, edits, inputs=3000)
    shown = excerpts(result)
    assert (
        shown["describe"][0].startswith("describe(Line(price=") and "Attrib" in shown["describe"][2]
    )
    assert shown["renew"][0].startswith("renew(date(")
    assert "IndexError" in shown["initials"][2]
    assert "no test calls it with plain data" in functions(result)["opaque"]["not_compared"]
    assert "inputs" not in functions(result)["opaque"]


def test_an_edited_constant_is_followed_to_its_users(repo):
    source = """
import re
CODE = re.compile(r"^[a-z]{2,4}$")
def ok(code):
    return bool(CODE.match(code))
"""
    result = compare_python(repo, source, {"{2,4}": "{2,3}"}, "assert shop.ok('ab')")
    assert excerpts(result)["ok"][1:] == ("True", "False")


def test_at_most_three_are_shown_and_the_seed_decides_which(repo):
    source = "".join(f"def f{n}(x: int):\n    return x > {n}\n" for n in range(5))
    result = compare_python(repo, source, {" > ": " >= "})
    assert len(result.findings(RULE)) == 3
    again = compare(repo)
    assert again.findings(RULE) == result.findings(RULE) and functions(again) == functions(result)


SCRIPT = """
class Stack {
  constructor(limit) { this._limit = limit; this._items = []; }
  push(item) { if (this._items.length < this._limit) this._items.push(item); }
  get size() { return this._items.length; }
}
const slug = (title, { separator = '-' } = {}) => title.trim().split(/\\s+/).join(separator);
/** @param {number[]} prices */
async function first(prices) {
  await null;
  return prices.length ? prices[0].toFixed(1) : '';
}
module.exports = { Stack, slug, first };
"""


def test_classes_arrows_and_promises_in_javascript(repo):
    edits = {"length < this": "length <= this", ".trim()": "", "prices.length ?": "prices ?"}
    calls = (
        "const stack = new shop.Stack(3); stack.push('a'); assert.equal(stack.size, 1);",
        "assert.equal(shop.slug('a b'), 'a-b');",
    )
    shown = excerpts(compare_script(repo, SCRIPT, edits, *calls, inputs=3000))
    assert shown["Stack.push"][0].endswith("stack.size")
    assert shown["slug"][0].startswith('slug("')
    assert shown["first"][:2] == ("await first([])", '""')


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: b"\xef\xbb\xbf" + text.encode(),
    ],
    ids=["crlf", "bom"],
)
def test_a_file_as_windows_saves_it_and_one_that_has_moved(repo, save):
    base = {"shop.py": "from old import mean\n", "old.py": save(MEAN * 1 + "\n# Padding.\n" * 9)}
    head = {
        "shop.py": "from new import mean\n",
        "old.py": None,
        "new.py": save(MEAN.replace("return 0", "return prices[0]") + "\n# Padding.\n" * 9),
    }
    repo.change(policy() | python_tests("shop.mean([1])") | base, head)
    assert excerpts(compare(repo))["mean"][:2] == ("mean([])", "0")


def test_the_policy_turns_it_off_or_leaves_it_no_time(repo):
    result = compare_python(repo, MEAN, NO_GUARD, "shop.mean([1])", inputs=0)
    assert not [label for label in labels(result) if "generated" in label]
    assert "not_compared" not in functions(result)["mean"]

    repo.advance(policy(behavior={"time": "1ms"}))
    result = compare(repo)
    assert "`behavior.time` ran out" in functions(result)["mean"]["not_compared"]
    assert result.findings(RULE) == []


def test_shards_add_up_to_the_same(repo):
    edit(repo, "shop.py", MEAN, NO_GUARD, python_tests("shop.mean([1])"))
    folders = [repo.home / f"shard{index}" for index in (1, 2)]
    for index, folder in enumerate(folders, 1):
        compare(repo, "--shard", f"{index}/2", "--out", folder)
    merged = merge(repo, *folders)
    assert list(excerpts(merged)) == ["mean"] and functions(merged)["mean"]["differing"] > 0


def test_replay_tries_the_kept_inputs_on_the_fix(repo):
    edit(repo, "shop.py", MEAN, NO_GUARD, python_tests("shop.mean([1])"))
    evidence = repo.home / "evidence"
    compare(repo, "--out", evidence)
    # With one input to generate, only the kept ones can show it.
    scant = repo.home / "scant.yml"
    scant.write_text(policy(inputs=1)[".gate.yml"])

    def replay(source, *more):
        branch(repo, {"shop.py": source})
        return repo.gate("replay", evidence, "--head", "HEAD", "--policy", scant, *more)

    still = replay(MEAN.replace("not prices", "prices is None"), "--format", "json")
    assert RULE in [finding["rule"] for finding in still.report["replay"]["remaining"]]
    fixed = replay(MEAN.replace("not prices", "len(prices) == 0"))
    assert fixed.code == PASS and "Kept inputs that still differ from the base: 0 of" in fixed.out

    scant.write_text(policy(behavior={"time": "1ms"})[".gate.yml"])
    unknown = replay(MEAN.replace("not prices", "prices is None"), "--format", "json")
    assert RULE in [finding["rule"] for finding in unknown.report["replay"]["unchecked"]]


def test_repair_passes_the_call_on_and_takes_no_test_that_expects_the_crash(repo):
    source = MEAN.replace("not prices", "len(prices) < 1")
    edit(
        repo,
        "shop.py",
        source,
        {"< 1": "< 0"},
        python_tests("assert shop.mean([1]) == 1", "shop.mean"),
    )
    expects = python_tests("shop.mean([1])", "self.assertRaises(ZeroDivisionError, shop.mean, [])")
    repo.write({"expects.txt": expects["tests/test_shop.py"]})
    repo.commit({})
    assistant = (
        "cat >/tmp/told; grep -q 'mean(\\[\\])' /tmp/told || exit 9; "
        "if grep -q 'thrown away' /tmp/told; then sed -i 's/< 0/== 0/' shop.py; "
        "else cp expects.txt tests/test_shop.py; fi"
    )
    options = "--base", "main", "--only", "broad", "--format", "json", "--attempts", "2"
    result = repo.gate("repair", *options, "--out", repo.home / "out", "--", "sh", "-c", assistant)
    attempts = result.report["repair"]["attempts"]
    assert [attempt["outcome"] for attempt in attempts] == ["refused", "kept"], result
    assert "expect the crash" in attempts[0]["reason"] and result.findings(RULE) == []


def test_both_drivers_run_with_one_job(repo):
    edit(repo, "shop.py", MEAN, NO_GUARD, python_tests("shop.mean([1])"))
    assert list(excerpts(compare(repo, "--jobs", "1"))) == ["mean"]


TOLERANT = """
import os

def title(name):
    if name is None:
        return ""
    return name.title()

def size(data):
    if isinstance(data, (bytes, bytearray)):
        data = data.decode()
    return len(data.split(" "))

def backup(path):
    return os.fspath(path) + ".bak"
"""


def test_a_type_that_the_base_asks_about_is_tried(repo):
    edits = {
        '    if name is None:\n        return ""\n': "",
        "    if isinstance(data, (bytes, bytearray)):\n        data = data.decode()\n": "",
        "os.fspath(path)": "path",
    }
    calls = "shop.title('a')", "shop.size('a b')", "shop.backup('a')"
    shown = excerpts(compare_python(repo, TOLERANT, edits, *calls))
    assert shown["title"][0] == "title(None)"
    assert shown["size"][0].startswith('size(b"') and shown["backup"][0].startswith("backup(Path(")


OPTIONS = """
function label(value) {
  if (typeof value === 'number') return '#' + value;
  return value.trim();
}
function join(words, options = {}) {
  switch (options.style) {
    case 'kebab':
      return words.join('-');
    default:
      return words.join(' ');
  }
}
module.exports = { label, join };
"""


def test_a_script_gets_the_types_and_the_options_that_it_asks_about(repo):
    edits = {"  if (typeof value === 'number') return '#' + value;\n": "", "'-'": "'_'"}
    calls = "shop.label('a');", "shop.join(['a', 'b']);"
    shown = excerpts(compare_script(repo, OPTIONS, edits, *calls))
    assert shown["label"][0] == "label(1)" and 'style: "kebab"' in shown["join"][0]


SPAN = """
class Span:
    def __init__(self, start, end):
        self.start, self.end = start, end

    def size(self):
        return self.end - self.start

    def covers(self, other):
        return self.start <= other.start and other.end <= self.end
"""


def test_a_method_that_no_test_calls_gets_the_objects_that_tests_make(repo):
    edits = {"end <= self": "end < self"}
    shown = excerpts(compare_python(repo, SPAN, edits, "assert shop.Span(1, 3).size() == 2"))
    assert ".covers(Span(" in shown["Span.covers"][0]
    assert shown["Span.covers"][1:] == ("True", "False")
