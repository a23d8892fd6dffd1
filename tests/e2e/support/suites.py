"""Small projects with real test suites."""

import contextlib
import socketserver
import textwrap
import threading

CART = "def total(prices):\n    return sum(prices)\n"
BROKEN_CART = "def total(prices):\n    return sum(prices[:1])\n"
# With these two, `test_total` never ends, and itself causes the limit that stops the run. A time
# limit could strike before the earlier tests are done.
ENDLESS_CART = "import os\n" + CART.replace("return", "return os.system('yes') if prices[1:] else")
OUTPUT_LIMIT = "sandbox: {output: 64K}\n"
CART_TESTS = textwrap.dedent("""\
    import unittest

    from cart import total


    class Cart(unittest.TestCase):
        def test_total(self):
            self.assertEqual(total([1, 2]), 3)

        def test_single(self):
            self.assertEqual(total([5]), 5)

        def test_empty(self):
            self.assertEqual(total([]), 0)
    """)


# For a test of something else, whose change a generated input would show too.
NO_INPUTS = {".gate.yml": "behavior: {inputs: 0}\n"}
HARMLESS = {"cart.py": CART + "\n\nCURRENCY = 'EUR'\n"}


def unit_test(body, name="test_other"):
    """A file with one test."""
    lines = textwrap.indent(textwrap.dedent(body).strip(), " " * 8)
    return f"import unittest\n\n\nclass Other(unittest.TestCase):\n    def {name}(self):\n{lines}\n"


def shop(**more):
    """A project for unittest, the runner that starts fastest. Keywords add files under tests/."""
    return {
        "cart.py": CART,
        "tests/__init__.py": "",
        "tests/test_cart.py": CART_TESTS,
        "tests/test_other.py": unit_test("self.assertTrue(1 < 2)"),
    } | {f"tests/{name}.py": text for name, text in more.items()}


def judge(repo, *arguments, only="focused,broad", **options):
    return repo.run("--only", only, *arguments, **options)


def branch(repo, files, name="next"):
    """Starts another change from main."""
    repo.git("checkout", "-q", "-B", name, "main")
    repo.commit(files)


def count_run(result):
    """How many tests the broad stage ran. A pass alone does not show that any did."""
    return result.stage("broad")["details"]["tests"]


def labels(result):
    return [command["label"] for command in result.report["commands"]]


def shards(repo, count):
    folders = [repo.home / f"shard{index}" for index in range(1, count + 1)]
    for index, folder in enumerate(folders, 1):
        judge(repo, "--shard", f"{index}/{count}", "--out", folder)
    return folders


def merge(repo, *folders):
    return repo.gate("merge", *folders, "--format", "json", "--out", repo.home / "merged")


def functions(result):
    """The report's account of each changed function, by its name."""
    return {function["name"]: function for function in result.report["functions"]}


@contextlib.contextmanager
def luck():
    """A server that decides whether a test passes, as runs in a sandbox share nothing else.

    Its `ask` is code for a test's body. It fails where `answers`, an iterator, gives False.
    """

    class Answer(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.sendall(b"ok" if next(server.answers, True) else b"bad")

    with socketserver.TCPServer(("127.0.0.1", 0), Answer) as server:
        port = server.server_address[1]
        server.answers = iter([])
        server.policy = {".gate.yml": f"sandbox: {{ports: [{port}]}}\n"}
        server.ask = (
            f"with __import__('socket').create_connection(('127.0.0.1', {port})) as peer: "
            "assert peer.recv(9) == b'ok'"
        )
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
