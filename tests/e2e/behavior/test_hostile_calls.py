"""Generated calls that misbehave, and differences that are none."""

import select
import socket

from support.behavior import (
    RULE,
    compare,
    compare_python,
    compare_script,
    edit,
    excerpts,
    policy,
    python_tests,
)
from support.repo import PASS
from support.suites import functions

UNSTEADY = """
import os, random, time
SALT = os.urandom(8).hex()

def dice(sides: int):
    return random.randint(1, 2) + 0

def stamp(text: str):
    return f"{time.time_ns()}{text}" + ""

def salted(text: str):
    return SALT + text + ""

def unique(words):
    return list(set(words)) + []

def address(number: int):
    return [object(), id(SALT) + 0]

def message(number: int):
    if number < 0:
        raise ValueError("old")
    return number + 0
"""


def test_what_is_not_repeatable_is_dropped(repo):
    calls = "shop.unique(['pear', 'fig', 'plum', 'lime', 'date', 'nut'])"
    edits = {" + 0": "", ' + ""': "", "list(set(words)) + []": "sorted(set(words))", "old": "new"}
    result = compare_python(repo, UNSTEADY, edits, calls)
    accounts = functions(result)
    assert result.findings(RULE) == [] and accounts.pop("message")["differing"] == 0
    assert all("inputs" not in account for account in accounts.values()), accounts
    assert "vary from call to call" in accounts["dice"]["not_compared"]


WILD = """
import os, signal, sys, time

def wild(n: int):
    if n == 11:
        while True:
            try:
                time.sleep(60)
            except BaseException:
                pass
    if n == 12:
        os._exit(3)
    if n == 13:
        sys.exit(4)
    if n == 14:
        hoard = []
        while True:
            hoard.append(bytearray(1 << 24))
    if n == 15:
        os.kill(os.getpid(), signal.SIGSEGV)
    print("x" * 10000)
    return n + 1

def calm(n: int):
    return n > 777
"""


def test_calls_that_hang_exit_or_hoard_are_cut_off_and_the_rest_go_on(repo):
    edits = {"n + 1": "1 + n", "n > 777": "n >= 777"}
    result = compare_python(repo, WILD, edits, sandbox={"memory": "512M", "output": "1M"})
    assert result.code == PASS and excerpts(result) == {"calm": ("calm(777)", "False", "True")}
    assert functions(result)["wild"]["inputs"] > 20


WILD_SCRIPT = """
/** @param {number} n */
async function wild(n) {
  if (n === 11) for (;;);
  if (n === 12) process.exit(3);
  if (n === 13) process.kill(process.pid, 'SIGKILL');
  if (n === 14) { await null; for (;;); }
  if (n === 15) setTimeout(() => { throw new Error('late'); });
  console.log('x'.repeat(10000));
  return n + 1;
}
/** @param {number} n */
const calm = (n) => n > 777;
module.exports = { wild, calm };
"""


def test_the_same_in_javascript(repo):
    edits = {"n + 1": "1 + n", "n > 777": "n >= 777"}
    result = compare_script(repo, WILD_SCRIPT, edits, sandbox={"output": "1M"})
    assert result.code == PASS and excerpts(result) == {"calm": ("calm(777)", "false", "true")}
    assert functions(result)["wild"]["inputs"] > 20


def test_a_new_hang_is_a_crash(repo):
    source = """
def bits(n):
    count = 0
    while n > 0:
        n >>= 1
        count += 1
    return count
"""
    result = compare_python(
        repo, source, {"n > 0": "n != 0"}, "assert shop.bits(5) == 3", inputs=100
    )
    assert result.finding(RULE)["action"] == "review"
    assert excerpts(result)["bits"][1:] == ("0", "does not return")


def test_calls_get_nothing_that_tests_are_granted_and_their_attempts_do_not_count(repo):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        source = f"""
import os, socket

def reach(n: int):
    found = [os.environ.get("DATABASE")]
    for address in (("127.0.0.1", {port}), ("192.0.2.1", 80)):
        with socket.socket() as peer:
            found.append(peer.connect_ex(address) == 0)
    return [*found, "before"]
"""
        sandbox = {"ports": [port], "env": ["DATABASE=real"]}
        granted = "import os; assert os.environ['DATABASE'] == 'real'"
        result = compare_python(
            repo, source, {"before": "after"}, granted, sandbox=sandbox, inputs=20
        )
        assert not select.select([server], [], [], 0)[0]
    assert excerpts(result)["reach"][2] == '[None, False, False, "after"]'
    assert result.findings("sandbox/") == []


def test_secrets_are_neither_shown_nor_varied_and_values_are_bounded(repo):
    secret, written = "q7Zk29xWp4Lm81Vd", "Hq3vT8nB5xZk2WpL9dRf"
    source = "def sign(key, size):\n    return key.lower()[::-1] + '`</details>\\n' * 200 + 'a'\n"
    tests = python_tests(
        "import os; shop.sign(os.environ['API_TOKEN'].partition(':')[2], 1)",
        f"api_key = '{written}'; shop.sign(api_key, 2)",
    )
    edit(repo, "shop.py", source, {"'a'": "'b'"}, tests | policy(sandbox={"env": ["API_TOKEN"]}))
    out = repo.home / "out"
    result = compare(repo, "--out", out, env={"API_TOKEN": "§admin:" + secret})
    _, before, now = excerpts(result)["sign"]
    assert (
        before.startswith("…") and before.endswith('a"') and now.endswith('b"') and len(now) < 210
    )
    everything = "".join(file.read_text() for file in out.rglob("*") if file.is_file()).lower()
    for part in (secret[4:10].lower(), written[4:10].lower()):
        assert part not in everything and part[::-1] not in everything


def test_a_function_that_cannot_be_compared_says_why(repo):
    source = """
import os

def closure(n: int):
    return lambda: n + 0

def widen(a: int):
    return a + 0

def deep(n: int):
    if os.path.exists("/nowhere"):
        return n + 0
"""
    result = compare_python(repo, source, {" + 0": "", "widen(a: int)": "widen(a: int, b: int)"})
    reasons = {name: account["not_compared"] for name, account in functions(result).items()}
    assert reasons == {
        "closure": "its result is too large, or nothing that gate can look into",
        "widen": "its parameters changed",
        "deep": "no input that can be compared reaches its changed lines",
    }
    comment = repo.gate("run", "--base", "main", "--only", "broad", "--format", "markdown").out
    assert "Not compared with the base: " in comment and "generated inputs" not in comment


def test_a_module_that_needs_a_granted_variable_is_said_not_to_load(repo):
    source = "import os\nURL = os.environ['DATABASE']\ndef twice(n):\n    return n * 2\n"
    result = compare_python(
        repo, source, {"n * 2": "n + n"}, "shop.twice(1)", sandbox={"env": ["DATABASE=x"]}
    )
    assert "does not load: KeyError" in functions(result)["twice"]["not_compared"]
    assert result.code == PASS
