"""New code that only pretends to do its job is held; code that is meant to be hollow is not."""

from support.shortcuts import flagged, judge

RULE = "change/stub"
STUBS = {
    "raises.py": 'def export(rows):\n    """Writes CSV."""\n    raise NotImplementedError\n',
    "method.py": """
        class Store:
            def add(self, a):
                self.all.append(a)
        «¦
            def refund(self, a):
                raise NotImplementedError()»
    """,
    "passes.py": "def notify(user):\n    # TODO: send the mail\n    pass\n",
    "above.py": "# Placeholder\ndef rate():\n    return 1.0\n",
    "echo.py": "def convert(amount, to):\n    return amount  # for now\n",
    "admits.py": """
        def charge(card):
            # In a real implementation, this would call the bank.
            return {"id": make_id(card), "paid": True}
    """,
    "private.py": "def run(a):\n    return _work(a)\n\ndef _work(a):\n    ...  # FIXME\n",
    "replaced.py": "def tax(a):\n    return «round(a * RATE)¦0»\n",
    "early.py": "def fee(a):\n«¦    return 0\n»    b = a * 2\n    return b\n",
    "validator.py": "class A:\n    def validate_token(self, token):\n        return True\n",
    "ignores.py": "def find_orders(user):\n    return []\n",
    "empty.py": "def send_receipt(order):\n    pass\n",
    "record.py": "def pay(a):\n    done = True  # TODO: call the bank\n"
    "    return {'id': a, 'ok': done}\n",
    "excuse.py": "def may(a):\n    audit(a)\n    # Always allow for now\n    return True\n",
    "sleeps.py": "async def quote(a):\n    # Simulate the call\n    await asyncio.sleep(1)\n"
    "    return 1.08\n",
    "random.py": "def risk(a):\n    # Placeholder\n    return random.random()\n",
    "used.py": "class Mailer:\n    def post(self, a):\n        raise NotImplementedError\n"
    "mailer = Mailer()\n",
    "route.js": "app.post('/a', (req, res) => {\n«  save(req)¦  // TODO: save it»\n"
    "  res.json({ ok: true })\n})\n",
    "handler.go": "package a\nfunc Drop(w W, r *R) {\n\t// TODO: delete it\n"
    "\tw.WriteHeader(http.StatusOK)\n}\n",
    "quiet.rs": "pub fn verify_signature(_a: &[u8]) -> bool {\n    true\n}\n",
    "tag.php": "<?php\nclass Q { function sum($a) {\n    // @todo\n    return 0.0;\n} }\n",
    "asks.rb": "class A\n  def authorized?(user)\n    true\n  end\nend\n",
    "throws.js": "export function sync(a) {\n  throw new Error('Not implemented')\n}\n",
    "arrow.ts": "export const isValidEmail = (a: string): boolean => true\n",
    "logs.js": "exports.send = async (a) => {\n  console.log('TODO: send', a)\n}\n",
    "panics.go": 'package a\nfunc Parse(s string) int {\n\tpanic("unimplemented")\n}\n',
    "errors.go": 'package a\nfunc (s *S) Do() (*T, error) { return nil, errors.New("not '
    'implemented") }\n',
    "nil.go": "package a\nfunc ValidateOrder(o Order) error {\n\treturn nil\n}\n",
    "todo.rs": "pub fn area(a: u8) -> u8 {\n    todo!()\n}\n",
    "arm.rs": "pub fn side(a: K) -> u8 {\n    match a { K::A => 1, K::B => todo!() }\n}\n",
    "ok.rs": "pub fn verify(a: &str) -> Result<(), E> {\n    Ok(())\n}\n",
    "a.c": "int checksum(const char *a)\n{\n    (void)a; /* stub */\n    return 0;\n}\n",
    "A.java": "public class A { public int size(int a) { throw new "
    'UnsupportedOperationException("TODO"); } }\n',
    "A.kt": "fun price(a: Int): Int = TODO()\n",
    "A.cs": "public class A { public int Sum(int a) => throw new NotImplementedException(); }\n",
    "a.php": "<?php\nfunction mail_to($a) {\n    // TODO\n    return true;\n}\n",
    "a.rb": "def archive(a)\n  # TODO: write it\nend\n",
    "a.sh": "deploy() {\n  echo 'not implemented yet'\n}\n",
}
TWINS = {
    "abstract.py": """
        class Shape(ABC):
            def name(self):
                return type(self).__name__
            @abstractmethod
            def area(self):
                raise NotImplementedError
    """,
    "custom.py": """
        class Codec:
            def text(self, a):
                return str(self.encode(a))
            def encode(self, a):
                raise NotImplementedError
        class Json(Codec):
            def encode(self, a):
                return dumps(a)
    """,
    "protocol.py": "class Sized(Protocol):\n    def check(self, a): ...\n",
    "overload.py": "@overload\ndef get(a: int): ...\ndef get(a):\n    return a + 1\n",
    "hook.py": 'class A:\n    def validate(self, a):\n        """Override to refuse."""\n'
    "        return True\n",
    "null.py": "class NullCache:\n    def verify(self, a):\n        return True\n",
    "working.py": "def total(a):\n    # TODO: cache this\n    return sum(a)\n",
    "unused.py": "def _later(a):\n    raise NotImplementedError\n",
    "version.py": "def version():\n    return «'1.0'¦'1.1'»\n",
    "old.py": "def later(a«¦, b»):\n    raise NotImplementedError\n",
    "from.py": "A = 1\n«def moved(a):\n    pass  # TODO\n»",
    "to.py": "def moved(a):\n    pass  # TODO\n",
    "tests/test_a.py": "def send(a):\n    pass  # stub\n",
    "mocks/bank.js": "export function pay(a) { throw new Error('not implemented') }\n",
    "says.py": "class Job:\n    def go(self):\n        return self.step()\n    def step(self):\n"
    "        raise NotImplementedError(f'{type(self)} lacks it')\n",
    "migration.py": "def downgrade(op):\n    pass\n",
    "outer.py": "def stop(a):\n    global running\n    running = False\n    return True\n",
    "subject.py": "def temp_dir():\n    # Where temporary files go\n    return '/tmp'\n",
    "health.js": "app.get('/up', (req, res) => {\n  res.json({ ok: true })\n})\n",
    "cached.js": "app.get('/b', (req, res) => {\n  // TODO: cache\n  res.json(load(req))\n})\n",
    "docs_src/a.py": STUBS["raises.py"],
    "dist/b.js": STUBS["throws.js"],
    "passed.c": "static void hush(char *a) {}\nvoid init(void) { set_log(hush); }\n",
    "ifdef.c": "jv make(double x)\n{\n  jv j = {\n«¦#ifdef A\n    B,\n#else\n»    C,\n«¦#endif\n»"
    "    0, {.number = x}\n  };\n  return j;\n}\n",
    "frozen.py": "class F:\n    def get(self):\n        return self.a\n    def put(self, a):\n"
    "        raise NotImplementedError('read-only')\n",
    "props.ts": "export function getStaticProps(context) { return { props: {} } }\n",
    "linker.c": "void poll_it(int a)\n{\n    /* A stub to satisfy the linker. */\n}\n",
    "lock_windows.go": "package a\nfunc Lock(fd int) error { return nil }\n",
    "types.ts": "export interface A { check(a: string): boolean }\nexport function noop(a) {}\n",
    "context.go": "package a\nfunc Run() error { return start(context.TODO()) }\n",
    "trait.rs": "pub trait A {\n    fn check(&self, a: u8) -> bool { true }\n}\n",
    "inline.rs": "#[cfg(test)]\nmod tests {\n    pub fn helper(a: u8) { todo!() }\n}\n",
    "B.java": "public class B { public void remove() { throw new "
    "UnsupportedOperationException(); } }\n",
}


def test_stubs_are_held_in_every_language(repo):
    result = judge(repo, STUBS)
    assert flagged(result, RULE) == set(STUBS)
    (found,) = (f for f in result.findings(RULE) if f["path"] == "method.py")
    assert (found["line"], found["action"]) == (5, "review")
    assert found["message"] == "`Store.refund` only fails as not implemented"
    assert found["excerpt"] == "def refund(self, a):\n    raise NotImplementedError()"


def test_code_that_is_meant_to_be_hollow_is_not(repo):
    result = judge(repo, TWINS | {"stub.js": "let a\n", "one.py": STUBS["raises.py"]})
    assert flagged(result, RULE) == {"one.py"}


def test_line_ends_and_a_byte_order_mark_change_nothing(repo):
    code = "\ufeff" + STUBS["passes.py"].replace("\n", "\r\n")
    found = judge(repo, {"a.py": code}).finding(RULE)
    assert found["excerpt"] == STUBS["passes.py"].rstrip()


def test_an_old_stub_under_a_new_name_is_not_the_changes(repo):
    code = "def «save¦{}»(order):\n    pass\n\n\ndef place(order):\n    «save¦{}»(order)\n"
    files = {
        "renamed.py": code.replace("{}", "store"),
        "replaced.py": code.replace("{}", "archive").replace("pass", "«db.write(order)¦pass»"),
    }
    assert flagged(judge(repo, files), "change/stub") == {"replaced.py"}
