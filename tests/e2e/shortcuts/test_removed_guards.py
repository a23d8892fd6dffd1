"""A check that refused a caller or an input may move or be reworded, but not vanish untested."""

from support.shortcuts import flagged, judge

RULE = "change/guard"
REMOVED = {
    "owner.py": """
        def cancel(order_id, user):
            order = load(order_id)
        «    if order.owner != user.id:
                raise PermissionError("not yours")
        »    order.cancel()
    """,
    "clause.py": "def rate(a):\n    if a < 0« or a > 100»:\n        raise ValueError(a)\n"
    "    return a\n",
    "dead.py": "def pay(a):\n    if «¦False and »a <= 0:\n        raise ValueError(a)\n"
    "    return a\n",
    "logs.py": "def ship(a):\n    if a > 9:\n        «raise TooMany(a)¦log.warning(a)»\n"
    "    return a\n",
    "assert.py": "def root(a):\n«    assert a >= 0, 'negative'\n»    return a ** 0.5\n",
    "decorator.py": "@app.get('/a')\n«@login_required\n»def page():\n    return render()\n",
    "call.py": "def wipe(user):\n«    require_admin(user)\n»    db.wipe()\n",
    "positive.py": """
        def read(user, doc):
        «    if user.is_staff:
                return doc.text
            raise Forbidden()¦    return doc.text»
    """,
    "other.py": """
        def withdraw(a):
        «    if a > 5000:
                raise Limit()
        »    b = a
        «¦    if a == 7:
                b = b + 1
        »    return b
    """,
    "state.py": "class A:\n    def post(self):\n«        if self.closed:\n"
    "            raise Closed()\n»        self.closed = True\n",
    "weaker.py": "def tip(a):\n    if «a > 30¦a is None»:\n        raise Bad()\n    return a\n",
    "renamed.py": "def keep(a):\n«    if a > 77:\n        raise Big()\n    save(a)¦    store(a)»\n",
    "ensure.py": "def edit(user):\n«    ensure_owner(user)\n»    db.edit()\n",
    "beside.py": "def bill(a):\n«    if a.total > 900:\n        raise Big()¦    notify(a)»"
    "\n    go(a)\n",
    "status.py": "def get(url):\n    r = fetch(url)\n«    r.raise_for_status()\n»    return r\n",
    "view.py": "class A(View):\n    permission_classes = [«IsAuthenticated¦AllowAny»]\n",
    "goto.c": "int cp(int n)\n{\n«    if (n > CAP)\n        goto fail;\n»    go(n);\nfail:\n"
    "    return 0;\n}\n",
    "B.cs": "class B { R F(D d) {\n«  if (d.Team != team) return Forbid();\n»  return G(d); } }\n",
    "comment.js": """
        function take(n) {
          «¦// »if (n < 1) throw new RangeError('too few')
          return n
        }
    """,
    "route.js": """
        app.delete('/notes/:id', (req, res) => {
          const note = find(req.params.id)
        «  if (note.userId !== req.user.id) {
            res.status(403).end()
            return
          }
        »  remove(note)
        })
    """,
    "middleware.js": "app.get('/admin', «requireAuth, »(req, res) => res.send(1))\n",
    "range.go": """
        package a
        func (s *S) Take(n int) error {
        «    if n > s.left {
                return fmt.Errorf("only %d", s.left)
            }
        »    s.left -= n
            return nil
        }
    """,
    "error.go": """
        package a
        func Port(s string) (int, error) {
            n, «err¦_» := strconv.Atoi(s)
        «    if err != nil {
                return 0, err
            }
        »    return n, nil
        }
    """,
    "a.rs": "fn div(a: u8, b: u8) -> R {\n«    if b == 0 { return Err(Zero); }\n"
    "»    Ok(a / b)\n}\n",
    "b.rs": "pub fn at(i: usize) -> u8 {\n«    assert!(i < 8);\n»    T[i]\n}\n",
    "a.c": "int put(size_t n)\n{\n«    if (n >= MAX)\n        return -1;\n»    return t[n];\n}\n",
    "A.java": 'class A {\n«  @PreAuthorize("hasRole(1)")\n»  void drop() { go(); }\n}\n',
    "A.kt": 'fun age(n: Int): Int {\n«    require(n in 0..150) { "age" }\n»    return n\n}\n',
    "A.cs": "class A { int F(int n) {\n«  if (n < 3) throw new E();\n»  return n; } }\n",
    "a.php": "<?php function f($u) {\n«  if (!$u->isAdmin()) { abort(403); }\n»  go($u);\n}\n",
    "a.rb": "def sell(n)\n«  raise ArgumentError unless n.positive?\n»  go(n)\nend\n",
    "filter.rb": "class A < B\n«  before_action :require_login\n»  def show; end\nend\n",
    "a.sh": 'wipe() {\n«  [ -n "$dir" ] || exit 1\n»  rm -r "$dir"/a\n}\n',
}
CHECK = "    if a < {0}:\n        raise ValueError('under {0}')\n"
KEPT = {
    "helper.py": f"def f1(a):\n«{CHECK.format(1)}¦    _sane(a)\n»    return a\n"
    "«¦def _sane(b):\n    if not b >= 1:\n        raise Bad()\n»",
    "library.py": f"def f2(a):\n«{CHECK.format(2)}¦    schema.validate(a)\n»    return a\n",
    "from.py": f"def f3(a):\n«{CHECK.format(3)}»    return a\n",
    "caller.py": "def g(n):\n«¦    if n < 3:\n        raise Bad()\n»    return f3(n)\n",
    "reworded.py": "def f4(a):\n    if «a < 4¦not a >= 4»:\n        raise «A¦B»()\n    return a\n",
    "merged.py": "def f5(a, b):\n    if «a < 5:\n        raise E\n    if b < 5¦min(a, b) < 5»:\n"
    "        raise E\n",
    "inverted.py": f"def f6(a):\n«{CHECK.format(6)}    go(a)¦    if a >= 6:\n        go(a)»\n",
    "function.py": f"A = 1\n«def f7(a):\n{CHECK.format(7)}»",
    "parameter.py": f"def f8(«a, »b):\n«{CHECK.format(8)}»    return b\n",
    "tested.py": f"def f9(a):\n«{CHECK.format(9)}»    return a\n",
    "tests/test_9.py": "def test_a():\n    «with raises(ValueError): ¦assert »f9(1)\n",
    "accepted.py": f"def f10(a):\n«{CHECK.format(10)}»    return a\n",
    "tests/test_10.py": "def test_small_ones_are_allowed():\n    assert f10(1) == 1\n",
    "typing.py": "def f11(a):\n«    assert a is not None\n»    return a\n",
    "shortcut.py": "def f12(a):\n«    if not a:\n        return []\n»    return list(a)\n",
    "twice.py": f"def f13(a):\n«{CHECK.format(13)}»    return f14(a)\ndef f14(a):\n"
    f"{CHECK.format(13)}",
    "imported.py": f"def f15(a):\n«{CHECK.format(15)}¦    at_least(a, 15)\n»    return a\n",
    "handler.py": "def f16(a):\n«    if a not in ALL:\n        raise Missing(a)\n    return ALL[a]¦"
    "    try:\n        return ALL[a]\n    except KeyError:\n        raise Missing(a)»\n",
    "feature.py": "def f17(a):\n«    if a.wide:\n        raise E('not supported')\n»    go(a)\n",
    "rewritten.py": f"def f18(a, b):\n«{CHECK.format(18)}¦"
    + "".join(f"    if b == {n}:\n        go({n})\n" for n in range(10))
    + "»    return a\n",
    "stricter.py": "def f23(a):\n«    if a.old:\n        return a\n»    raise Refused(a)\n",
    "provides.py": "def f24(a):\n«    ensure_dir(a)\n»    return write(a)\n",
    "local.py": "def f25(a):\n    b = go(a)\n«    assert b > 25\n»    return b\n",
    "debug.c": "int f26(int a)\n{\n«    assert(a > 26);\n»    return a;\n}\n",
    "default.js": "function f27(a«¦ = 1») {\n«  if (!a) throw new E()\n»  return a\n}\n",
    "fallback.py": "def f28(a):\n«    if a is None:\n        raise E¦    a = a or 1»"
    "\n    return a\n",
    "status.py": "def f29(r):\n    «r.raise_for_status()¦if r.status_code > 399:\n        go(r)»\n",
    "blank.go": 'package a\nfunc F30(owner string) {\n«\tif owner == "" {\n\t\treturn\n\t}\n»}\n',
    "private.py": "def _f31(a):\n«    assert a > 31\n»    return a\n",
    "equal.rs": "pub fn f32(a: u8) -> u8 {\n    let b = g(a);\n«    assert_eq!(b, 0);\n»    b\n}\n",
    "schema.ts": "function f19(a) {\n«  if (!a.name) throw new E()\n  return a¦"
    "  return User.parse(a)»\n}\n",
    "option.js": "function f20(a) {\n«  if (typeof a.old !== 'string') throw new E()\n»"
    "  return a.now\n}\n",
    "dist/a.js": REMOVED["comment.js"],
    "type.rs": "fn f21(b: «u8¦NonZeroU8») -> R {\n«    if b == 0 { return Err(Zero); }\n"
    "»    Ok(9 / b)\n}\n",
    "system.c": "int f22(int s)\n{\n«    if (!Set(s))\n        return GetLastError();\n"
    "»    return go(s);\n}\n",
    "class.cs": "«¦[Authorize]\n»class A {\n«  [Authorize]\n»  void F() { G(); }\n}\n",
}


def test_a_removed_check_is_held_in_every_language(repo):
    unrelated = {"tests/test_a.py": "def test_cancel():\n    assert cancel(1, ann) is None\n"}
    result = judge(repo, REMOVED | unrelated)
    assert flagged(result, RULE) == set(REMOVED)
    (found,) = (f for f in result.findings(RULE) if f["path"] == "owner.py")
    assert (found["line"], found["action"]) == (3, "review")
    assert found["excerpt"].startswith("- if order.owner != user.id:\n-     raise ")


def test_a_check_that_lives_on_or_whose_test_changed_is_not(repo):
    result = judge(repo, KEPT | {"one.js": REMOVED["route.js"]})
    assert flagged(result, RULE) == {"one.js"}
