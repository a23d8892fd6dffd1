"""A driver's pipes and its marker work at every level."""

from support.behavior import excerpts, python_tests
from support.sandbox_host import LANDLOCK, NAMESPACES, at

SOURCE = "import os\n\n\ndef half(n: int):\n    return n // 2 if n else 0\n"
SOURCE += "\n\ndef where(name: str):\n    return os.getcwd() + '/' + name\n"
RISKY = "\n\ndef show(name):\n    os.system('ls ' + name)\n"


@at(*NAMESPACES, *LANDLOCK)
def test_generated_calls_are_made(host):
    settings = host.policy(
        lint=[], behavior={"inputs": 200, "time": "10m"}, strength={"mutants": 0}
    )
    base = python_tests() | {"shop.py": SOURCE, ".gate.yml": settings}
    host.change(
        base,
        {"shop.py": SOURCE.replace("else 0", "else 1").replace("+ '/' +", "+ os.sep +") + RISKY},
    )
    result = host.run("--only", "lint,broad")
    assert excerpts(result) == {"half": ("half(0)", "0", "1")}
    assert result.finding("risky/shell")["reproduced"]
