"""New code that uses a module or a name that exists nowhere needs review."""

from support.repo import PASS, REVIEW

BASE = {
    ".gate.yml": "lint: []\n",
    ".gitignore": "/shop/built.py\njs/bundle/\n",
    "pyproject.toml": "[project]\ndependencies = ['PyYAML', 'Pillow', 'alembic']\n",
    "alembic/env.py": "",
    "shop/__init__.py": "",
    "shop/rates.py": (
        "import oldlib\n\n\ndef vat(rounded):\n    pass\n\n\nclass Base:\n"
        "    def known(self):\n        pass\n"
    ),
    "shop/lazy.py": "def __getattr__(name):\n    pass\n",
    "shop/stars.py": "from .rates import *\n",
    "shop/old.py": "from .lost import a\n",
    "shop/split.py": "def _f():\n    injected()\n",
    "package.json": '{"dependencies": {"left-pad": "1"}}',
    "tsconfig.json": '{"compilerOptions": {"paths": {"@app/*": ["js/*"], "@/*": ["./js/*"]}}}',
    "js/common.js": "function slug() {}\nfunction kept() {}\nmodule.exports = { slug };\n",
    "vite.config.js": "export default { define: { appVersion: '1' } };\n",
    "js/open.js": "module.exports = require('left-pad');\n",
    "js/typed.ts": "export const { one, two } = Object();\nexport type Id = string;\n",
    "js/globals.js": "globalThis.track = () => {};\n",
    "go.mod": "module example.com/m\n\nrequire example.com/dep v1.0.0\n",
    "ga/a.go": "package ga\n\ntype T struct{}\n\nconst A, B = 1, 2\n\nfunc Sum() {}\n",
    "Cargo.toml": "[package]\nname = 'm'\n[dependencies]\nserde-json = '1'\n",
    "src/rates.rs": "pub fn vat() {}\n",
    "src/again.rs": "pub use std::mem::swap as trade;\n#[derive(Builder)]\npub struct Conf;\n",
    "src/all/mod.rs": "pub use serde_json::*;\n",
    "src/made.rs": 'include!(concat!(env!("OUT_DIR"), "/made.rs"));\n',
    "js/shapes.d.ts": "interface Shape {}\nexport type Size = number;\n",
    "shop/state.py": "import enum\n\n\nclass State(str, enum.Enum):\n    OPEN = 'o'\n",
    "c/a.h": "",
    "c/old.c": '#include "sqlite3.h"\n',
    "j/com/shop/Cart.java": "package com.shop;\npublic class Cart { void known() {} }\n",
    "composer.json": '{"autoload": {"psr-4": {"App\\\\": "php/"}}}',
    "php/Mail.php": "<?php namespace App; class Mail {}\n",
    "rb/bill.rb": "",
}
METHOD = "class A{}:\n    def f(self):\n        self.{}()\n"

# Each file, with the name that is not there.
UNRESOLVED = {
    "shop/a.py": ("from shop.coupons import a\n", "shop.coupons"),
    "shop/b.py": ("def f():\n    from .ledger import a\n", ".ledger"),
    "shop/c.py": ("from shop.rates import (\n    vat,\n    rounded,\n)\n", "rounded"),
    "shop/d.py": ("from shop import rates\n\nrates.gst(1)\n", "gst"),
    "shop/e.py": ("import fastmoneyx\n", "fastmoneyx"),
    "shop/f.py": ("def f(a):\n    return tidy(a)\n", "tidy"),
    "shop/g.py": (METHOD.format("", "audit"), "audit"),
    "shop/h.py": (
        "from .rates import Base\n" + METHOD.format("(Base)", "notify_all"),
        "notify_all",
    ),
    "shop/i.py": ("def f(a):\n    return json.dumps(a)\n", "json"),
    "shop/j.py": ("from .stars import duty\n", "duty"),
    "shop/k.py": ("def f(a):\n    raise NoSuchError\n", "NoSuchError"),
    "shop/l.py": ("from .rates import Base\n\nbase = Base()\nbase.rebuild()\n", "rebuild"),
    "shop/m.py": ("from .rates import Base\n\n\ndef f(a: Base):\n    a.reprice()\n", "reprice"),
    "shop/n.py": ("from .state import State\n\na = State.LAPSED\n", "LAPSED"),
    "shop/o.py": ("class A(BaseModel):\n    pass\n", "BaseModel"),
    "shop/p.py": ("@dataclass\nclass A:\n    pass\n", "dataclass"),
    "shop/q.py": ("try:\n    from .till import a\nfinally:\n    pass\n", ".till"),
    "js/j.ts": ("import { a } from '@/lib/unmade';\n", "@/lib/unmade"),
    "js/k.ts": ("import { four } from '@app/typed';\n", "four"),
    "js/l.ts": ("class A {}\nexport function f(a: A) { a.repaint(); }\n", "repaint"),
    "js/m.js": ("exports.f = (amount) => amout * 2;\n", "amout"),
    "js/i.js": ("exports.f = () => { throw new QuotaError(); };\n", "QuotaError"),
    "js/a.js": ("const a = require('./absent');\n", "./absent"),
    "js/b.js": ("const { kept } = require('./common');\n", "kept"),
    "js/c.js": ("require('./common').title('a');\n", "title"),
    "js/d.js": ("const text = require('./common');\ntext.shout('a');\n", "shout"),
    "js/e.ts": ("import { three } from './typed.js';\n", "three"),
    "js/f.mjs": ("import pad from 'right-padx/sub';\n", "right-padx"),
    "js/g.js": ("exports.f = (a) => sanitize(a);\n", "sanitize"),
    "js/h.js": ("export class A {\n  f() {\n    [].map(() => this.redraw());\n  }\n}\n", "redraw"),
    "gb/a.go": ('package gb\n\nimport "example.com/m/nowhere"\n', "example.com/m/nowhere"),
    "gb/b.go": ('package gb\n\nimport "example.com/m/ga"\n\nfunc f() { ga.Mean() }\n', "Mean"),
    "gb/c.go": ('package gb\n\nimport "example.org/made/up"\n', "example.org/made/up"),
    "gb/d.go": ("package gb\n\nfunc g() { helper() }\n", "helper"),
    "src/a.rs": ("use crate::rates::excise;\n", "crate::rates::excise"),
    "src/b.rs": ("use madeup::A;\n", "madeup"),
    "src/c.rs": ("mod unwritten;\n", "unwritten"),
    "src/d.rs": ("fn f() { crate::rates::toll(); }\n", "toll"),
    "c/a.c": ('#include "ring.h"\n', "ring.h"),
    "j/A.java": ("import com.shop.Basket;\nclass A {}\n", "com.shop.Basket"),
    "j/B.java": ("class B { void f() { recount(); } }\n", "recount"),
    "j/C.kt": ("import com.shop.Crate\n", "com.shop.Crate"),
    "cs/A.cs": ("class A { void F() { this.Flush(); } }\n", "Flush"),
    "php/A.php": ("<?php\nuse App\\Letter;\n", "App\\Letter"),
    "php/B.php": ("<?php class B { function f() { $this->stamp(); } }\n", "stamp"),
    "rb/a.rb": ("require_relative 'receipt'\n", "receipt"),
}

RESOLVED = {
    "shop/a.py": """
        import os.path, yaml, oldlib, pytest
        from typing import TYPE_CHECKING
        from PIL import Image
        from alembic.config import Config
        from . import built, rates
        from ._version import version
        from .lazy import anything
        from .stars import vat
        try:
            import speedups
        except ImportError:
            speedups = None
        if TYPE_CHECKING:
            from stubs_only import A

        def f(call, *rest):
            global late
            late = [b(a) for a, b in rest if (c := a) and c()]
            with open(__file__) as file:
                print(call(), file.read(), f"{late!r:>{len(rest)}}", os.path.sep, rates.vat(1))
            return lambda rates: rates.other()
    """,
    "shop/b.py": "from os.path import *\n\njoin('a')\n",
    "shop/c.py": "from .rates import Base\n" + METHOD.format("(Base)", "known"),
    "shop/d.py": "import unittest\n" + METHOD.format("(unittest.TestCase)", "assertTrue"),
    "shop/e.py": METHOD.format("", "hook") + "\n    def g(self, a):\n        self.hook = a\n",
    "shop/f.py": METHOD.format("Mixin", "supplied"),
    "shop/g.py": "from .state import State\n\na = State.OPEN, State('o').upper()\n",
    "shop/h.py": """
        import io
        from .rates import Base
        log = io.StringIO()
        class Sizes:
            SMALL, LARGE = 1, 2
        class Settings:
            pass
        setattr(Settings, input(), Sizes.SMALL)
        def f(a: Base):
            return a.getvalue() if isinstance(a, io.StringIO) else Settings.DEBUG
        def g(log: Base, rest):
            return [log.casefold() for log in rest]
        def h():
            return log.readline()
    """,
    "js/e.ts": """
        interface Hooks { [name: string]: () => void }
        class A {}
        export const f = (hooks: Hooks) => hooks.anything(appVersion);
        export function g(a: string) { f({ b: 1, a: A, c: 2 }); a.padEnd(1); }
    """,
    "tests/test_a.py": """
        import pytest
        from shop import rates
        pytest.importorskip("polars")
        import polars
        with pytest.raises(AttributeError):
            rates.absent
    """,
    "js/c.ts": """
        import type { Shape } from './shapes.js';
        export class A {
          constructor(private readonly report: () => void) {}
          f() { this.report(); }
        }
    """,
    "js/d.js": "class A { f() { this.lent(); } }\nObject.assign(A.prototype, require('fs'));\n",
    "src/b.rs": (
        "use crate::again::{trade, ConfBuilder};\nuse crate::all::Map;\nuse crate::made::Table;\n"
    ),
    "src/c.rs": "wrap! { pub struct Lines; }\nmod tests { use super::Lines; }\n",
    "c/b.c": '#include "sqlite3.h"\n',
    "j/B.java": "class B { void f() { new Thread() { public void run() { getId(); } }; } }\n",
    "php/B.php": "<?php\nuse App\\Promise as P;\nP\\all();\n",
    "shop/old.py": "from .lost import a, b\n",
    "shop/split.py": "",
    "shop/part.py": "def g():\n    injected()\n",
    "js/a.js": """
        const fs = require('node:fs'), pad = require('left-pad'), open = require('./open');
        const { slug } = require('./common.js'), { name } = require('../package.json');
        require('./bundle/main');
        try { require('fsevents'); } catch {}
        import('./later.js');
        exports.f = ({ done, a: each }, ...rest) => {
          setTimeout(done(), each(), rest.length, open.any(), track(), hoisted());
          if (typeof maybe === 'function') maybe();
          function hoisted() {}
        };
        exports.A = class extends fs.ReadStream { f() { this.emit('a'); } };
    """,
    "js/b.ts": (
        "import { one, type Id } from './typed';\nimport a from '@app/x';\nimport b from '~/b';\n"
    ),
    "ga/b.go": (
        'package ga\n\nimport "example.com/dep/sub"\n\n'
        "func f(g func()) { g(); Sum(); _ = len(sub.A) }\n"
    ),
    "gb/a.go": 'package gb\n\nimport "example.com/m/ga"\n\nvar a ga.T\nvar b = ga.B\n',
    "src/a.rs": (
        "use crate::rates::vat;\nuse serde_json::Value;\nuse std::fs;\n"
        "use fs::File;\nfn f(g: fn()) { g(); drop(vat()); }\n"
    ),
    "c/a.c": (
        '#include <ring.h>\n#include "a.h"\n#include "config.h"\n#ifdef A\n'
        '#include "only_a.h"\n#endif\n'
    ),
    "j/A.java": (
        "import com.shop.Cart;\nimport com.shop.R;\nimport org.other.B;\n"
        "class A extends B { void f() { inherited(); } }\n"
    ),
    "php/A.php": (
        "<?php\nuse App\\Mail;\nuse Other\\B;\n"
        "class A { use B; function f() { $this->mixed(); } }\n"
    ),
    "rb/a.rb": "require_relative 'bill'\nrequire 'anything'\n",
    "js/packed.js": "exports.a = 1;" + "unknown();" * 200 + "\n",
    "tests/fixtures/a.py": "import anything\n",
}


def judge(repo, head, base=BASE):
    repo.change(base, head)
    return repo.run("--only", "lint")


def test_each_module_or_name_that_is_nowhere_is_named(repo):
    result = judge(repo, {path: text for path, (text, _) in UNRESOLVED.items()})

    found = result.findings("change/unresolved")
    assert sorted((f["path"], f["message"].split("`")[1]) for f in found) == sorted(
        (path, name) for path, (_, name) in UNRESOLVED.items()
    )
    assert result.code == REVIEW
    assert [f["line"] for f in found if f["path"] == "shop/c.py"] == [3]


def test_what_may_well_exist_passes(repo):
    result = judge(repo, RESOLVED)
    assert [(f["path"], f["message"]) for f in result.findings("change/")] == []
    assert (result.code, result.stage("lint")["status"]) == (PASS, "passed")


def test_what_the_change_removes_and_an_old_line_still_uses_is_named(repo):
    # The line that goes, the rest of the file, and the name that it leaves behind.
    files = {
        "a.py": ("import os\n", "def f():\n    return os.sep, injected()\n", "os"),
        "b.js": ("function tidy() {}\n", "exports.f = () => tidy();\n", "tidy"),
        "c.py": ("    def _log(self): pass\n", "    def f(self):\n        self._log()\n", "_log"),
        "a.js": ("const { pad } = require('util');\n", "exports.f = () => pad(1);\n", "pad"),
        "unused.py": ("import sys\n", "def f(sys):\n    return sys.a\n", None),
        "unbound.py": ("print(given())\n", "def f():\n    return given()\n", None),
    }
    top = {"c.py": "class A:\n"}
    base = {path: top.get(path, "") + gone + rest for path, (gone, rest, _) in files.items()}
    head = {path: top.get(path, "") + rest for path, (_, rest, _) in files.items()}

    found = judge(repo, head, base | {".gate.yml": "lint: []\n"}).findings("change/unresolved")
    assert {f["path"]: f["message"].split("`")[1] for f in found} == {
        path: name for path, (_, _, name) in files.items() if name
    }


def test_a_framework_that_imports_by_itself_may_supply_any_name(repo):
    base = {".gate.yml": "lint: []\n", "nuxt.config.ts": "export default {};\n"}
    head = {"a.ts": "import './absent';\nexport const f = () => navigateTo('/');\n"}
    assert judge(repo, head, base).finding("change/unresolved")["line"] == 1


def test_a_package_that_the_change_declares_may_have_any_import_name(repo):
    head = {"requirements.txt": "some-distribution\n", "a.py": "import other_name\n\nmissing()\n"}
    finding = judge(repo, head, {".gate.yml": "lint: []\n"}).finding("change/unresolved")
    assert finding["message"] == "`missing` is called, but this file neither defines nor imports it"


def test_without_a_manifest_only_a_package_that_nobody_knows_needs_review(repo):
    head = {"a.py": "import requests, yaml\nimport fastmoneyx\n", "a.js": "require('express');\n"}
    finding = judge(repo, head, {".gate.yml": "lint: []\n"}).finding("change/unresolved")
    assert (finding["path"], finding["line"]) == ("a.py", 2)
