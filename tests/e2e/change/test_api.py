"""A public name or parameter that is gone: review if the repository still uses it, else a note."""

import re

import pytest
from support.repo import PASS, REVIEW

NOTES = 5

# A file's text is a string if the change leaves it alone, or else (before, after).
GO = "package {}\n\n{}\n"
GO_USER = 'package user\n\nimport "example.com/m/{}"\n\nfunc use() {{ {} }}\n'

# The file that breaks comes first, and the file that still uses it last.
STALE = [
    {
        "shop/gone.py": ("def levy(a):\n    return a\n", "def duty(a):\n    return a\n"),
        "shop/a.py": "from shop.gone import levy\n",
    },
    {
        "shop/through.py": ("LIMIT = 1\nOTHER = 2\n", "OTHER = 2\n"),
        "shop/b.py": "from . import through\n\nprint(through.LIMIT)\n",
    },
    {
        "shop/needs.py": (
            "def cost(\n    a,\n):\n    pass\n",
            "def cost(\n    a,\n    b,\n):\n    pass\n",
        ),
        "shop/c.py": "from .needs import cost as price\n\nprice(1)\n",
    },
    {
        "shop/keyword.py": (
            "def ship(a, fast=0):\n    pass\n",
            "def ship(a, quick=0):\n    pass\n",
        ),
        "shop/d.py": "import shop.keyword\n\nshop.keyword.ship(1, fast=True)\n",
    },
    {
        "shop/order.py": ("def move(src, dst):\n    pass\n", "def move(dst, src):\n    pass\n"),
        "shop/e.py": "from shop.order import *\n\nmove(1, 2)\n",
    },
    {
        "shop/method.py": (
            "class Till:\n    def add(self):\n        pass\n",
            "class Till:\n    pass\n",
        ),
        "shop/f.py": "from shop.method import Till\n\ntill = Till()\ntill.add()\n",
    },
    {
        "shop/init.py": (
            "class Bag:\n    def __init__(self):\n        pass\n",
            "class Bag:\n    def __init__(self, size):\n        pass\n",
        ),
        "shop/g.py": "from shop.init import Bag\n\n\ndef f(a: Bag):\n    Bag()\n",
    },
    {
        "shop/untyped.py": (
            "class Card:\n    def charge_now(self, a):\n        pass\n",
            "class Card:\n    def charge_now(self, a, *, key):\n        pass\n",
        ),
        "shop/h.py": "def pay(card):\n    card.charge_now(1)\n",
    },
    {
        "shop/deleted.py": ("def one():\n    pass\n", None),
        "shop/i.py": "from shop import deleted\n",
    },
    {
        "lib2/__init__.py": ("from .core import weigh\n", ""),
        "lib2/core.py": "def weigh():\n    pass\n",
        "shop/j.py": "from lib2 import weigh\n",
    },
    {
        "shop/inner.py": ("def _cents(a):\n    pass\n", "def _pence(a):\n    pass\n"),
        "shop/k.py": "from .inner import _cents\n",
    },
    {
        "shop/parent.py": (
            "class Van:\n    def __init__(self):\n        pass\n",
            "class Van:\n    def __init__(self, load):\n        pass\n",
        ),
        "shop/l.py": (
            "from .parent import Van\n\n\nclass Bus(Van):\n    def __init__(self):\n"
            "        super().__init__()\n"
        ),
    },
    {
        "js/parent.ts": (
            "export class Van {\n  constructor() {}\n}\n",
            "export class Van {\n  constructor(load: number) {}\n}\n",
        ),
        "js/g.ts": (
            "import { Van } from './parent';\n"
            "class Bus extends Van {\n  constructor() { super(); }\n}\n"
        ),
    },
    {
        "js/named.js": ("export default function boot() {}\n", "export function boot() {}\n"),
        "js/h.js": "import boot from './named.js';\n",
    },
    {
        "web/src/money.ts": ("export const toEuro = 1;\n", "export const toCent = 1;\n"),
        "web/tsconfig.json": '{"compilerOptions": {/* a */ "paths": {"@/*": ["./src/*"]}}}',
        "web/src/pages/a.tsx": "import { toEuro } from '@/money';\n",
    },
    {
        "shop/told.py": ("def export_csv(a):\n    pass\n", ""),
        "README.md": "Run it:\n\n```python\nexport_csv(rows)\n```\n",
    },
    {
        "shop/shown.py": ("def quote(a):\n    pass\n", "def quote(a, b):\n    pass\n"),
        "docs/use.rst": "Call ``quote(cart)`` first.\n",
    },
    {
        "js/common.js": (
            "function slug() {}\nmodule.exports = { slug };\n",
            "function slug() {}\nmodule.exports = {};\n",
        ),
        "js/a.js": "const { slug } = require('./common');\n",
    },
    {
        "js/member.js": ("exports.pad = (a) => a;\n", "exports.pad = (a, width) => a + width;\n"),
        "js/b.js": "const text = require('./member.js');\ntext.pad('a');\n",
    },
    {
        "js/whole.js": (
            "module.exports = function (a, b) {};\n",
            "module.exports = function (b, a) {};\n",
        ),
        "js/c.js": "const run = require('./whole');\nrun(1, 2);\n",
    },
    {
        "js/typed.ts": (
            "export function clamp(a: number) {}\n",
            "export function clamp(a: number, b: number) {}\n",
        ),
        "js/index.ts": "export * from './typed';\n",
        "js/d.ts": "import { clamp } from '.';\nclamp(1);\n",
    },
    {
        "js/hidden.mjs": (
            "export const tau = 6;\nexport const pi = 3;\n",
            "const tau = 6;\nexport const pi = 3;\n",
        ),
        "js/e.mjs": "export { tau } from './hidden.mjs';\n",
    },
    {
        "js/queue.js": (
            "export class Queue {\n  drain() {}\n}\n",
            "export class Queue {\n  empty() {}\n}\n",
        ),
        "js/f.js": "import { Queue } from './queue.js';\nnew Queue().drain();\n",
    },
    {
        "ga/a.go": (GO.format("ga", "func Sum() {}"), GO.format("ga", "func Add() {}")),
        "user/a.go": GO_USER.format("ga", "ga.Sum()"),
    },
    {
        "gb/a.go": (
            GO.format("gb", "func Cut(a int) {}"),
            GO.format("gb", "func Cut(a, b int) {}"),
        ),
        "gb/b.go": GO.format("gb", "func use() { Cut(1) }"),
    },
    {
        "gc/a.go": (
            GO.format("gc", "type Box struct{}\n\nfunc (b *Box) Seal() {}"),
            GO.format("gc", "type Box struct{}"),
        ),
        "user/c.go": GO_USER.format("gc", "b := &gc.Box{}; b.Seal()"),
    },
    {
        "src/rates.rs": ("pub fn vat() {}\n", "pub fn tax() {}\n"),
        "src/a.rs": "use crate::rates::vat;\n",
    },
    {
        "src/fees.rs": ("pub fn fee(a: u8) {}\n", "pub fn fee(a: u8, b: u8) {}\n"),
        "src/b.rs": "fn f() { crate::fees::fee(1); }\n",
    },
    {
        "one/src/lib.rs": ("pub fn toll() {}\n", ""),
        "one/Cargo.toml": "[package]\nname = 'one-lib'\n",
        "two/Cargo.toml": "[package]\nname = 'two'\n",
        "two/src/main.rs": "use one_lib::toll;\n",
    },
    {
        "c/a.c": ("int twice(int a) { return a; }\n", ""),
        "c/b.cpp": "int f() { return twice(1); }\n",
    },
    {
        "c/c.c": ("int half(int a) { return a; }\n", "int half(int a, int b) { return a; }\n"),
        "c/d.c": "int half(int a);\nint g(int *p) { return half(*p); }\n",
    },
    {
        "j/Cart.java": ("public class Cart { public void wipe() {} }\n", "public class Cart {}\n"),
        "j/A.java": "class A { void f(Cart cart) { cart.wipe(); } }\n",
    },
    {
        "k/Greet.kt": ("fun greet(name: String) {}\n", "fun greet(who: String) {}\n"),
        "k/A.kt": 'fun f() {\n    greet(name = "a")\n}\n',
    },
    {
        "cs/Tax.cs": (
            "public class Tax { public static int Of(int a) => a; }\n",
            "public class Tax { public static int Of(int a, int b) => a; }\n",
        ),
        "cs/A.cs": "class A { int F() => Tax.Of(1); }\n",
    },
    {
        "php/Mail.php": ("<?php class Mail { function post() {} }\n", "<?php class Mail {}\n"),
        "php/a.php": "<?php $mail = new Mail(); $mail->post();\n",
    },
    {
        "rb/bill.rb": (
            "class Bill\n  def initialize(a)\n  end\nend\n",
            "class Bill\n  def initialize(a, due:)\n  end\nend\n",
        ),
        "rb/a.rb": "Bill.new(1)\n",
    },
]

# Nothing uses the old form of the first file.
UNUSED = [
    {
        "shop/updated.py": ("def old_sum(a):\n    return a\n", "def new_sum(a):\n    return a\n"),
        "shop/a.py": ("from .updated import old_sum\n", "from .updated import new_sum\n"),
        "CHANGELOG.md": "- Add `old_sum()`\n",
        "docs/a.md": "`old_sum()` was renamed.\n",
    },
    {
        "shop/swapped.py": ("def copy_to(a, b):\n    pass\n", "def copy_to(b, a):\n    pass\n"),
        "shop/b.py": (
            "from .swapped import copy_to\n\ncopy_to(1, 2)\ncopy_to(a=1, b=2)\n",
            "from .swapped import copy_to\n\ncopy_to(2, 1)\ncopy_to(a=1, b=2)\n",
        ),
    },
    {
        "shop/twin.py": ("def load_all():\n    pass\n\n\ndef save_all():\n    pass\n", ""),
        "shop/other.py": "def load_all():\n    pass\n",
        "shop/c.py": "from .other import load_all\n\nload_all()  # save_all()\nprint('save_all')\n",
    },
    {
        "shop/common.py": (
            "class Shelf:\n    def items(self):\n        pass\n",
            "class Shelf:\n    pass\n",
        ),
        "shop/d.py": "from .common import Shelf\n\n{}.items()\n",
    },
    {
        "ga/a.go": (GO.format("ga", "func Join() {}"), GO.format("ga", "")),
        "user/a.go": 'package user\n\nimport "strings"\n\nvar a = strings.Join(nil, "")\n',
    },
    {
        "shop/hidden.py": (
            "def rate(a, b):\n    pass\n\n\ndef _f(rate):\n    rate(1, 2)\n",
            "def rate(a):\n    pass\n\n\ndef _f(rate):\n    rate(1, 2)\n",
        ),
        "tests/test_refused.py": (
            "from shop import hidden\n\nwith raises(TypeError):\n    hidden.rate(1, 2)\n"
        ),
    },
    {
        "gc/a.go": (
            GO.format("gc", "func Span(a int) {}"),
            GO.format("gc", "func Span(a, b int) {}"),
        ),
        "gc/b.go": GO.format("gc", "func use() { Span(both()) }"),
    },
    {
        "js/strict.ts": ("export function sign(a?: A) {}\n", "export function sign(a: A) {}\n"),
        "js/strict.test.ts": (
            "import { sign } from './strict';\n// @ts-expect-error\nsign();\n"
            "expect(() => sign()).toThrow();\n"
        ),
    },
    {
        "c/compat.h": ("#define TCP_KEEPALIVE 3\ntypedef long HRESULT;\n", ""),
        "c/a.c": "HRESULT f(void) { return TCP_KEEPALIVE; }\n",
    },
    {
        "gd/a.go": (
            GO.format("gd", "type Options struct{ Client int }"),
            GO.format("gd", "type Options struct{}"),
        ),
        "user/d.go": GO_USER.format("gd", "o := Options{}; _ = o.Client")
        + "type Options struct{ Client int }\n",
        "user/e.go": GO.format("user", "func f(o *Options) int { return o.Client }"),
    },
    {
        "shop/first.py": (
            "class Job:\n    def go(self):\n        pass\n",
            "class Job:\n    pass\n",
        ),
        "shop/second.py": "class Job:\n    def go(self):\n        pass\n\n\nJob().go()\n",
        "shop/third.py": "from .second import Job\n\nJob().go()\n",
    },
    {
        "one/src/take.rs": ("pub struct Host;\n", ""),
        "one/Cargo.toml": "[package]\nname = 'one'\n",
        "two/Cargo.toml": "[package]\nname = 'two'\n",
        "two/src/take.rs": (None, "pub use std::net::*;\n"),
        "two/src/a.rs": "use crate::take::Host;\n",
        "two/src/b.rs": "use one::Other;\nuse other::take::Host;\n",
    },
    {
        "rb/cgi.rb": ("module Handler\n  class CGI\n  end\nend\n", None),
        "rb/cookie.rb": "require 'cgi'\nCGI.escape('a')\n",
    },
    {"src/disk.rs": ("pub fn read() {}\n", ""), "src/a.rs": "fn f() { std::fs::read(1); }\n"},
]

HARMLESS = {
    "shop/moved.py": ("def net():\n    pass\n", "from .home import net\n"),
    "shop/home.py": (None, "def net():\n    pass\n"),
    "shop/alias.py": ("def gross():\n    pass\n", "def full():\n    pass\n\n\ngross = full\n"),
    "shop/optional.py": ("def tip(a):\n    pass\n", "def tip(a, b=1, *c, d=2, **e):\n    pass\n"),
    "shop/private.py": ("def _round(a):\n    pass\n", ""),
    "shop/lazy.py": ("def late():\n    pass\n", "def __getattr__(name):\n    pass\n"),
    "shop/child.py": (
        (
            "class A:\n    def undo(self):\n        pass\n\n\nclass B(A):\n"
            "    def undo(self):\n        pass\n"
        ),
        "class A:\n    def undo(self):\n        pass\n\n\nclass B(A):\n    pass\n",
    ),
    "shop/e.py": "from .moved import net\nfrom .alias import gross\nfrom .lazy import late\n",
    "tests/helpers.py": ("def make():\n    pass\n", ""),
    "js/options.js": ("exports.go = (a) => a;\n", "exports.go = (a, b) => (b || {}).c;\n"),
    "shop/stored.py": (
        "class Bill:\n    @property\n    def is_due(self):\n        pass\n",
        "class Bill:\n    def __init__(self):\n        self.is_due = True\n",
    ),
    "js/handed.js": ("exports.go = (a) => fetch(a);\n", "exports.go = (a, b) => fetch(a, b);\n"),
    "js/idle.js": ("exports.go = (a, b) => a.c;\n", "exports.go = (a) => a.c;\n"),
    "rb/alias.rb": (
        "class Tab\n  def owed\n  end\nend\n",
        "class Tab\n  def due\n  end\n  alias owed due\nend\n",
    ),
    "shop/hook.py": (
        "class Lock:\n    def __eq__(self, a):\n        pass\n",
        "class Lock:\n    def __eq__(self, other):\n        pass\n",
    ),
    "c/state.c": ("int pending;\n", ""),
    "c/other.c": "int g(struct s *a) { return a->pending; }\n",
    "js/body.ts": (
        "export interface Body { rows: { filter: string }[] }\n",
        "export interface Body { rows: { type: string }[] }\n",
    ),
    "js/rows.ts": "export const f = (rows) => rows.filter(Boolean);\n",
    "gf/a.go": (
        GO.format("gf", "type Mock struct {\n\tName int\n}\n\nfunc (m *Mock) Ask() {}"),
        GO.format("gf", "type Mock struct {\n\t*other.Mock\n}"),
    ),
    "js/mark.ts": ("export function at(a: A) {}\n", "export function at(first: A, b?: B) {}\n"),
    "js/main.js": ("export default function a() {}\n", "export default function b() {}\n"),
    "js/again.js": ("export function zip() {}\n", "export * from './zip.js';\n"),
    "js/zip.js": (None, "export function zip() {}\n"),
    "gb/a.go": (GO.format("gb", "func Fold(a int) {}"), GO.format("gb", "")),
    "gb/b.go": (GO.format("gb", ""), GO.format("gb", "func Fold(a int) {}")),
    "j/Util.java": ("public class Util { public static void tidy() {} }\n", None),
    "j/Util.kt": (None, '@file:JvmName("Util")\n\nfun tidy() {}\n'),
    "j/B.java": "class B { void f() { Util.tidy(); } }\n",
    "j/Pot.java": (
        "public class Pot { public void fill(int a) {} }\n",
        "public class Pot { public void fill(int a) {} public void fill(int a, int b) {} }\n",
    ),
}


def judge(repo, *cases, save=lambda text: text):
    files = {path: text for case in cases for path, text in case.items()}
    base = {".gate.yml": "lint: []\n", "go.mod": "module example.com/m\n", "shop/__init__.py": ""}
    head = {}
    for path, text in files.items():
        before, after = (text, text) if isinstance(text, str) else text
        if before is not None:
            base[path] = before
        if after != before:
            head[path] = after and save(after)
    repo.change(base, head)
    return repo.run("--only", "lint")


def users(result):
    return {
        f["path"]: re.search("but `(.*?):", f["message"])[1]
        for f in result.findings("change/api")
        if f["action"] == "review"
    }


def test_a_break_that_is_still_used_needs_review_and_names_the_use(repo):
    result = judge(repo, *STALE)

    assert users(result) == {next(iter(case)): list(case)[-1] for case in STALE}
    assert (result.code, result.findings("change/unresolved")) == (REVIEW, [])
    found = {f["path"]: (f.get("line"), f["message"]) for f in result.findings("change/api")}
    assert found["shop/needs.py"] == (
        1,
        "`cost` has a new required parameter `b`, but `shop/c.py:3` still calls it the old way",
    )


def test_a_break_is_found_however_the_file_is_saved(repo):
    cases = STALE[:4]
    result = judge(repo, *cases, save=lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode())
    assert users(result) == {next(iter(case)): list(case)[-1] for case in cases}


@pytest.mark.parametrize("cases", [UNUSED[i : i + NOTES] for i in range(0, len(UNUSED), NOTES)])
def test_an_unused_break_is_one_note_for_its_file(repo, cases):
    result = judge(repo, *cases)

    found = sorted((f["path"], f["action"]) for f in result.findings("change/api"))
    assert found == sorted((next(iter(case)), "note") for case in cases)
    assert result.code == PASS


def test_a_kept_name_is_no_break(repo):
    result = judge(repo, HARMLESS)
    assert (result.findings("change/"), result.stage("lint")["status"]) == ([], "passed")


def test_further_unused_breaks_are_counted_and_hide_no_used_one(repo):
    unused = {f"a/m{i}.py": ("def f():\n    pass\n", "") for i in range(NOTES + 3)}
    result = judge(repo, unused, STALE[0])

    notes = [f["message"] for f in result.findings("change/api") if f["action"] == "note"]
    assert len(notes) == NOTES + 1
    assert "Public names or parameters are gone or changed in 3 more files" in notes
    assert users(result) == {"shop/gone.py": "shop/a.py"}


def test_a_parameter_without_a_name_is_told_by_its_place(repo):
    edit = (GO.format("a", "func Wait(int) {}"), GO.format("a", "func Wait(int, bool) {}"))
    finding = judge(repo, {"a/a.go": edit}).finding("change/api")
    assert finding["message"] == "`Wait` has a new required parameter at position 2"


def test_the_fingerprint_survives_a_shift_of_lines(repo):
    first = judge(repo, STALE[0]).finding("change/api")
    repo.commit({"shop/a.py": "import os\nfrom shop.gone import levy\n"})
    assert repo.run("--only", "lint").finding("change/api")["fingerprint"] == first["fingerprint"]


def test_a_method_of_an_interface_is_no_call_of_its_namesake(repo):
    code = GO.format("pay", "func Charge({}) {{}}")
    interface = "func use() {\n\ttype Till interface {\n\t\tCharge(cents int, name string)\n\t}\n}"
    base = {
        "pay/pay.go": code.format("cents int, name string"),
        "pay/till.go": GO.format("pay", interface),
    }
    repo.change(
        base | {".gate.yml": "lint: []\n"}, {"pay/pay.go": code.format("name string, cents int")}
    )
    assert repo.run("--only", "lint").finding("change/api")["action"] == "note"
