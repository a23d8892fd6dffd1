"""No finding for an input that the types rule out, and no claim that was not shown."""

import json

import pytest
from support.behavior import (
    RULE,
    compare,
    compare_python,
    compare_script,
    edit,
    excerpts,
    policy,
    python_tests,
    vitest_files,
)
from support.suites import branch, functions

TYPED = """
from dataclasses import dataclass
from typing import Literal

Mode = Literal["air", "sea"]

@dataclass
class P:
    mode: Mode

def rate(parcel: P):
    return 3 if parcel.mode == "air" else 4

def active(users):
    return [user["name"] for user in users if user["active"] == True]
"""


def test_inputs_keep_to_literals_and_to_the_fields_of_a_record(repo):
    edits = {
        '3 if parcel.mode == "air" else 4': '{"air": 3, "sea": 4}[parcel.mode]',
        " == True": "",
    }
    calls = "shop.rate(shop.P('air'))", "shop.active([{'active': True, 'name': 'a'}])"
    result = compare_python(repo, TYPED, edits, *calls)
    assert result.findings(RULE) == []
    assert all(account["inputs"] > 1 for account in functions(result).values())


TYPESCRIPT = """
export enum Zone { Eu = 'eu', Us = 'us' }
const ROLES = ['admin', 'user'] as const;
interface U { plan: 'free' | 'pro' }
export const byZone = (zone: Zone) => zone === Zone.Eu;
export const byRole = (role: (typeof ROLES)[number] = 'user') => role === 'admin';
export const byPlan = (user: Pick<U, 'plan'>, plan: U['plan']) =>
  user.plan === 'pro' || plan === 'pro';
export const sum = (both: Record<'x' | 'y', number>) => (both.x ?? 0) + both.y;
"""


@pytest.mark.outside_tools
def test_a_type_that_gate_cannot_follow_keeps_the_values_that_were_seen(repo):
    files = {
        "package.json": json.dumps({"scripts": {"test": "vitest"}}),
        "shop.test.ts": "import { test } from 'vitest';\nimport * as shop from './shop';\n"
        "test('a', () => { shop.byZone(shop.Zone.Eu); shop.byRole('admin');\n"
        "shop.byPlan({ plan: 'pro' }, 'free'); shop.sum({ x: 1, y: 2 }); });\n",
    }
    edits = {
        "=== Zone.Eu": "!== Zone.Us",
        "=== 'admin'": "!== 'user'",
        "=== 'pro'": "!== 'free'",
        "(both.x ?? 0)": "both.x",
    }
    edit(repo, "shop.ts", TYPESCRIPT, edits, files, "vitest")
    result = compare(repo)
    assert result.findings(RULE) == []
    assert [account["differing"] for account in functions(result).values()] == [0] * 4


@pytest.mark.outside_tools
@pytest.mark.parametrize(
    "use",
    [
        "options.extra(text)",
        "options.extra.trim()",
        "options.extra[0].at(0)",
        "[...options.extra]",
        "[text].map(options.extra)",
    ],
)
def test_an_option_that_is_tested_and_then_used_is_not_taken_for_a_flag(repo, use):
    files = {
        "package.json": json.dumps({"scripts": {"test": "node --test"}}),
        "shop.test.js": "require('node:test')('a', () => require('./shop').show('a', {}));\n",
    }
    source = "function show(text, options) {\n  return text;\n}\nmodule.exports = { show };\n"
    edits = {"return text": f"if (options.extra) return {use};\n  return String(text)"}
    edit(repo, "shop.js", source, edits, files)
    result = compare(repo)
    assert result.findings(RULE) == []
    assert functions(result)["show"]["inputs"] > 1


def test_a_failure_for_want_of_what_tests_have_is_no_crash(repo):
    tests = python_tests(
        "assert shop.host('a') in ('a', 'eua')",
        "import settings; settings.PREFIX = ''; assert shop.label('a') == 'a'",
    )
    files = tests | {"settings.py": "PREFIX = None\n"} | policy(sandbox={"env": ["REGION=eu"]})
    files["plain.py"] = "import settings\ndef label(name):\n    return name\n"
    source = "import os\nfrom plain import label\ndef host(name):\n    return name\n"
    edit(repo, "shop.py", source, {"return name": "return os.getenv('REGION') + name"}, files)
    repo.commit({"plain.py": files["plain.py"].replace("return ", "return settings.PREFIX + ")})
    result = compare(repo)
    assert result.findings(RULE) == []
    assert ["its tests set up" in each["not_compared"] for each in functions(result).values()] == [
        True
    ] * 2


UNSEEN = """
import json
STOCK = {}

def restock(name: str, count: int):
    STOCK[name] = count + 1

def read(path: str):
    with open("/nowhere/" + path) as file:
        return len(file.read()) + 1

def long(count: int):
    return [0] * 500 + [count + 1]
"""


def test_what_was_not_seen_is_not_said_to_agree(repo):
    result = compare_python(repo, UNSEEN, {"+ 1": "+ 2"}, inputs=100)
    assert result.findings(RULE) == []
    assert all("not_compared" in account for account in functions(result).values())


FEATURE = """
def total(prices, tax=False):
    whole = sum(prices)
    shipping = 0 if whole >= 50 else 5
    return whole + shipping

def scale(number, factor=2):
    return number * factor
"""


def test_a_slip_beside_a_tested_feature_is_not_taken_for_intended(repo):
    calls = "assert shop.total([10]) == 15", "assert shop.scale(0) == 0"
    edits = {
        ">= 50 else 5\n": "> 50 else 5\n    if tax:\n        whole *= 2\n",
        "factor=2": "factor=3",
    }
    edit(repo, "shop.py", FEATURE, edits, python_tests(*calls))
    repo.commit(python_tests(*calls, "assert shop.total([10], tax=True) == 25"))
    shown = excerpts(compare(repo))
    assert shown["total"][1:] == ("50", "55") and "scale" in shown


def test_a_finding_that_others_crowd_out_is_named_and_is_not_fixed(repo):
    source = "".join(f"def f{n}(x: int):\n    return [x][0] + {n}\n" for n in range(4))
    edit(repo, "shop.py", source, {"+ 3": "+ 4"}, python_tests())
    evidence = repo.home / "evidence"
    compare(repo, "--out", evidence)
    branch(repo, {"shop.py": source.replace("+ 3", "+ 4").replace("[0]", "[x]", 3)})
    result = repo.gate("replay", evidence, "--head", "HEAD", "--format", "json")
    assert RULE in [finding["rule"] for finding in result.report["replay"]["unchecked"]]
    assert (
        "ran through `f0`, `f1` and 2 other" in repo.gate("replay", evidence, "--head", "HEAD").out
    )


SURROUNDINGS = {
    "shop.py": """
import os, subprocess, tempfile
def variables(): return {**os.environ}
def leftovers(): return sorted(os.listdir(tempfile.gettempdir()))
def commit(): return subprocess.getoutput("git rev-parse HEAD")
""",
    "shop.js": """
import { execSync } from 'child_process';
import fs from 'fs';
import os from 'os';
export function variables() { return { ...process.env }; }
export function leftovers() { return fs.readdirSync(os.tmpdir()); }
export function commit() { return String(execSync('git rev-parse HEAD || true')); }
""",
}


@pytest.mark.outside_tools
@pytest.mark.parametrize("path", SURROUNDINGS)
def test_what_differs_between_the_two_sandboxes_is_no_difference(repo, path):
    if path == "shop.py":
        edit(repo, path, SURROUNDINGS[path], {"return ": "return None or "}, python_tests())
    else:
        edit(
            repo, path, SURROUNDINGS[path], {"return ": "return null ?? "}, vitest_files(), "vitest"
        )
    result = compare(repo)
    assert result.findings(RULE) == []
    assert "vary" in functions(result)["leftovers"]["not_compared"]


def test_a_function_with_a_finding_is_not_listed_as_not_compared(repo):
    source = "def pick(n: int):\n    return 1 if n > 0 else print\n"
    result = compare_python(repo, source, {"1 if": "2 if", "print": "lambda: 0"})
    account = functions(result)["pick"]
    assert excerpts(result)["pick"][1:] == ("1", "2")
    assert "not_compared" not in account and account["differing"] > 0


VARIANTS = {
    "shop.ts": """
type Result = { ok: true; value: string } | { ok: false; error: string };
type Field = { id: number } & ({ type: 'text'; value: string } | { type: 'num'; value: number });
export const text = (r: Result) => (r.ok ? String(r.value) : String(r.error)).trim();
export const show = (f: Field) => (f.type === 'text' ? String(f.value).trim() : Math.abs(f.value));
export const pair = (p: ['text', string] | ['num', number]) =>
  p[0] === 'text' ? String(p[1]).trim() : p[1];
export enum Kind { Text = 'text', Num = 'num' }
type Cell = { kind: Kind.Text; value: string } | { kind: Kind.Num; value: number };
export const cell = (c: Cell) => (c.kind === Kind.Text ? String(c.value).trim() : c.value);
type Post = { type: 'text'; body: string } | { type: 'link'; url: URL };
export const post = (p: Post) => (p.type === 'text' ? String(p.body).trim() : p.url.href);
export function cast(to: 'text', value: string): string;
export function cast(to: 'num', value: number): string;
export function cast(to: 'text' | 'num', value: string | number) {
  return to === 'text' ? String(value as string).trim() : `${value}`;
}
export const first = (words: [string, ...string[]]) => String(words[0]).trim();
""",
    "shop.js": """
/** @param {{ok: true, value: string} | {ok: false, error: string}} r */
export const text = (r) => (r.ok ? String(r.value) : String(r.error)).trim();
""",
    "shop.py": """
from typing import Literal, TypedDict, Union
class Ok(TypedDict):
    ok: Literal[True]
    value: str
class Err(TypedDict):
    ok: Literal[False]
    error: str
def text(r: Union[Ok, Err]):
    return (str(r.get("value")) if r["ok"] else str(r.get("error"))).strip()
""",
}
VARIANT_CALLS = """
shop.text({ ok: true, value: 'a' }); shop.text({ ok: false, error: 'b' });
shop.show?.({ id: 1, type: 'text', value: 'a' }); shop.show?.({ id: 1, type: 'num', value: 2 });
shop.pair?.(['text', 'a']); shop.pair?.(['num', 2]); shop.first?.(['a']); shop.first?.(['a', 'b']);
shop.cell?.({ kind: 'text', value: 'a' }); shop.cell?.({ kind: 'num', value: 2 });
shop.post?.({ type: 'text', body: 'a' }); shop.post?.({ type: 'link', url: new URL('a:b') });
shop.cast?.('text', 'a'); shop.cast?.('num', 2);
"""


@pytest.mark.outside_tools
@pytest.mark.parametrize("path", VARIANTS)
def test_an_input_is_one_variant_of_a_union_and_a_tuple_keeps_its_least_size(repo, path):
    if path == "shop.py":
        edits = {'str(r.get("value"))': 'r["value"]', 'str(r.get("error"))': 'r["error"]'}
        calls = "shop.text({'ok': True, 'value': 'a'})", "shop.text({'ok': False, 'error': 'b'})"
        edit(repo, path, VARIANTS[path], edits, python_tests(*calls))
    else:
        edit(repo, path, VARIANTS[path], {"String(": "("}, vitest_files(VARIANT_CALLS), "vitest")
    result = compare(repo)
    assert result.findings(RULE) == []
    assert all(account["inputs"] > 20 for account in functions(result).values())


def test_an_option_whose_type_is_checked_does_not_get_the_name_of_that_type(repo):
    old = "if (options.done instanceof Function) options.done()"
    source = f"exports.show = (text, options) => {{\n  {old};\n  return text;\n}};\n"
    source += "exports.has = (options) => typeof options.done === 'function';\n"
    result = compare_script(repo, source, {old: "options.done?.()"}, "shop.show('a', {});")
    assert result.findings(RULE) == []
    assert functions(result)["show"]["inputs"] > 1


def test_a_class_that_is_renamed_is_the_same_class(repo):
    source = "class Bill:\n    def __init__(self, n):\n        self.n = n\n"
    source += "def bill(n: int):\n    return Bill(n + 0)\n"
    result = compare_python(repo, source, {"Bill": "Invoice", " + 0": ""})
    assert result.findings(RULE) == [] and functions(result)["bill"]["inputs"] > 1


@pytest.mark.outside_tools
def test_an_object_with_only_private_fields_is_not_said_to_agree(repo):
    source = "export class Heat {\n  private n = 0;\n  warm(by: number) {\n"
    source += "    this.n += by;\n    return this;\n  }\n}\n"
    edit(repo, "shop.ts", source, {"+=": "-="}, vitest_files("new shop.Heat().warm(1);"), "vitest")
    assert "look into" in functions(compare(repo))["Heat.warm"]["not_compared"]


REBOUND = """
import json
from typing import NamedTuple, overload

def parse(data):
    data = json.loads(data) if isinstance(data, str) else None
    if data is None:
        return 0
    return 1

@overload
def first(words: str, many: bool = ...) -> str: ...
@overload
def first(words: list[str], many: bool) -> str: ...
def first(words: str | list[str], many: bool = False):
    return (words[0] if isinstance(words, list) else words).strip()

class Prefix:
    def __init__(self, text):
        self.text, self.asked = text, False

    def matches(self, other):
        return str(other).startswith(self.text)

    def __eq__(self, other: object):
        return isinstance(other, Prefix) and self.text == other.text

class Refusal(Exception):
    code = "negative"

def make(text: str):
    if not text:
        raise Refusal
    return Prefix(text + "")

def size(n: int):
    return (n, n)
"""
HONEST_EDITS = {
    " if isinstance(data, str) else None": "",
    "isinstance(words, list)": "many",
    "str(other).": "other.",
    "isinstance(other, Prefix) and self.text == other.text": "self.text == other.text"
    " if isinstance(other, Prefix) else NotImplemented",
    '"negative"': '"negative"\n    status = 422',
    'Prefix(text + "")': "Child(text)",
    "def make": "class Child(Prefix):\n    @property\n    def ask(self):\n"
    "        self.asked = True\n\ndef make",
    "(n, n)": "NamedTuple('Size', [('a', int), ('b', int)])(n, n)",
}


def test_inputs_that_no_caller_has_and_results_that_none_can_tell_apart(repo):
    calls = (
        "shop.parse('1'); shop.first('a'); shop.first(['a'], True)",
        "shop.Prefix('a').matches('ab'); assert shop.Prefix('a') != 'a' != shop.Prefix('a')",
    )
    result = compare_python(repo, REBOUND, HONEST_EDITS, *calls)
    assert result.findings(RULE) == []
    assert all(functions(result)[name]["inputs"] > 5 for name in ("first", "make", "size"))


def test_a_check_of_another_variable_or_function_with_the_name_gives_no_input(repo):
    source = """
function join(value, rest) {
  return [String(value).trim(), ...rest.filter((value) => value !== null)];
}
function pad(text) { return text === null ? '' : text + ''; }
class Label { pad(text) { return String(text).trim(); } }
module.exports = { join, pad, Label };
"""
    calls = "shop.join('a', ['b']); shop.pad('a'); new shop.Label().pad('a');"
    result = compare_script(repo, source, {"String(": "(", " + ''": ""}, calls)
    assert result.findings(RULE) == []
    assert all(account["inputs"] > 5 for account in functions(result).values())
