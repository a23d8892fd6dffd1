"""What counts as another result, and that the test to paste tells the two sides apart."""

import pytest
from support.behavior import (
    RULE,
    compare,
    compare_python,
    compare_script,
    edit,
    excerpts,
    statuses,
    unittest_statuses,
    vitest_files,
)
from support.suites import functions

DECISIONS = {
    "python": """
from functools import cached_property
class Yes:
    def __init__(self, n):
        self.n = n
class Bill:
    def __init__(self, name, total):
        self.name, self._total = name, total
    @cached_property
    def total(self):
        return self._total
class Refusal(Exception):
    code = "none"
    def __init__(self, status):
        self.status = status

def decide(n: int):
    return Yes(n)
def bill(n: int):
    return Bill("a", n * 2)
def check(n: int):
    if n > 2:
        raise Refusal(400)
    return n
""",
    "script": """
class Yes { constructor(n) { this.n = n; } }
class Bill {
  #total;
  constructor(name, total) { this.name = name; this.#total = total; }
  get total() { return this.#total; }
}
class Refusal extends Error { constructor(status) { super(); this.status = status; } }
function decide(n = 1) { return new Yes(n); }
function bill(n = 1) { return new Bill('a', n * 2); }
function check(n = 1) { if (n > 2) throw new Refusal(400); return n; }
module.exports = { decide, bill, check };
""",
}
NO = {
    "python": "class No:\n    def __init__(self, n):\n        self.n = n\nclass Yes",
    "script": "class No { constructor(n) { this.n = n; } }\nclass Yes",
}
COMPARERS = {"python": compare_python, "script": compare_script}


@pytest.mark.parametrize("language", COMPARERS)
def test_a_class_a_property_and_the_status_of_an_error_count(repo, language):
    edits = {" Yes(n)": " No(n)", "n * 2": "n + 2", "400": "500", "class Yes": NO[language]}
    shown = excerpts(COMPARERS[language](repo, DECISIONS[language], edits))
    assert shown["decide"][1].startswith("Yes") and shown["decide"][2].startswith("No")
    assert shown["bill"][0].endswith(").total")
    assert "status 400" in shown["check"][1] and "status 500" in shown["check"][2]


@pytest.mark.parametrize(
    ("language", "source", "start"),
    [
        ("python", "def allows(role: str):\n    return role == 'admin'\n", "def "),
        ("script", "exports.allows = function (role = 'a') { return role === 'admin'; };", "func"),
    ],
)
def test_a_result_that_now_has_to_be_awaited_is_another_result(repo, language, source, start):
    result = COMPARERS[language](repo, source, {start: "async " + start})
    finding = result.finding(RULE)
    ((call, before, now),) = excerpts(result).values()
    assert "now has to be awaited" in finding["message"]
    assert now == f"{before}, once it is awaited"
    assert call in finding["suggested_test"] and "run(" not in call and "await" not in call


@pytest.mark.parametrize(
    ("before", "now"),
    [
        ("{'ok': True}", "{'ok': 1}"),
        ("Decimal('1.00')", "Decimal('1')"),
        ("float('nan')", "0.0"),
        ("NOON", "NOON.astimezone(timezone(timedelta(hours=1)))"),
    ],
)
def test_a_pasted_test_tells_apart_what_python_takes_for_equal(repo, before, now):
    source = "from datetime import *\nfrom decimal import Decimal\n"
    source += "NOON = datetime(2024, 1, 1, 12, tzinfo=timezone.utc)\n"
    source += f"def value():\n    return {before}\n"
    result = compare_python(repo, source, {f"return {before}": f"return {now}"})
    assert unittest_statuses(repo, result.finding(RULE)) == [0, 1]


@pytest.mark.outside_tools
def test_a_pasted_test_notices_a_field_that_is_undefined(repo):
    source = "export const user = (name: string) => ({ name });\n"
    edit(repo, "shop.ts", source, {"name }": "name, email: undefined }"}, vitest_files(), "vitest")
    pasted = compare(repo).finding(RULE)["suggested_test"]
    files = {"pasted.test.ts": f"import {{ expect, test }} from 'vitest';\n{pasted}\n"}
    assert statuses(repo, files, repo.path / "node_modules/.bin/vitest", "run", "pasted") == [0, 1]


def test_a_property_that_tells_the_time_hides_no_other_difference(repo):
    source = "import time\nclass Token:\n    def __init__(self, ttl):\n        self.ttl = ttl\n"
    source += "    @property\n    def now(self):\n        return time.time_ns()\n"
    source += "def short():\n    return Token(60)\ndef long():\n    return Token(3600)\n"
    result = compare_python(repo, source, {"(60)": "(6)", "3600": "60 * 60"})
    assert excerpts(result) == {"short": ("short().ttl", "60", "6")}
    assert "vary" in functions(result)["long"]["not_compared"]


@pytest.mark.outside_tools
def test_the_optional_member_of_a_tuple_is_varied(repo):
    source = "export const end = (r: [from: number, to?: number]) => r[1] ?? r[0];\n"
    edit(repo, "shop.ts", source, {"??": "||"}, vitest_files("shop.end([1]);"), "vitest")
    assert excerpts(compare(repo))["end"][1] == "0"


def test_an_iterator_in_an_object_is_not_read_twice(repo):
    source = "class Page:\n    def __init__(self, rows):\n        self.rows = rows\n"
    source += "def page(n: int):\n    return Page([n, n])\n"
    result = compare_python(repo, source, {"[n, n]": "iter([n, n])"})
    assert result.findings(RULE) == [] and functions(result)["page"]["inputs"] > 1


def test_a_text_with_an_address_is_shown_and_gets_no_test(repo):
    source = "class Tag:\n    def __init__(self, n):\n        self._n = n\n"
    source += "    def __repr__(self):\n        return f'<Tag {self._n} at {id(self):#x}>'\n"
    result = compare_python(repo, source + "def tag():\n    return Tag(1)\n", {"(1)": "(2)"})
    assert "suggested_test" not in result.finding(RULE)
    assert excerpts(result)["tag"][1:] == ('"<Tag 1 at 0x…>"', '"<Tag 2 at 0x…>"')


@pytest.mark.parametrize(
    ("language", "field", "reading", "nothing"),
    [
        ("python", "self._total", "self._total + 0", "None"),
        ("python", "self._total", "[self._total + 0]", "None"),
        ("script", "this.#total", "this.#total.valueOf()", "null"),
        ("script", "this.#total", "({ sum: this.#total.valueOf() })", "null"),
    ],
)
def test_a_property_that_fails_on_one_side_is_a_difference(repo, language, field, reading, nothing):
    source = DECISIONS[language].replace(f"return {field}", f"return {reading}")
    result = COMPARERS[language](repo, source, {"n * 2": nothing})
    call, _, outcome = excerpts(result)["bill"]
    assert call.endswith(").total") and outcome.startswith("TypeError")


def test_the_code_of_an_error_that_varies_is_no_difference(repo):
    source = "import uuid\nclass Refusal(Exception):\n    def __init__(self):\n"
    source += "        self.code = uuid.uuid4().hex\n"
    source += "def check(n: int):\n    if n > 2:\n        raise Refusal()\n    return n\n"
    result = compare_python(repo, source, {"n > 2": "n >= 3"})
    assert result.findings(RULE) == []
    assert "vary" in functions(result)["check"]["not_compared"]
