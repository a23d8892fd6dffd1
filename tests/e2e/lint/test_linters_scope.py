"""Which files a linter is given, and which of its findings are old."""

import pytest
from support.machine import tool
from support.notebooks import line_of, notebook
from support.repo import BLOCK, PASS

pytestmark = pytest.mark.outside_tools

SHELL = "import subprocess\n\nsubprocess.call(input(), shell=True)\n"


def judge(repo, linter, base, head):
    tool(linter)
    repo.change(base, head)
    return repo.run("--only", "lint")


def paths(result):
    return sorted({finding["path"] for finding in result.findings("lint/")})


@pytest.mark.parametrize(
    ("linter", "settings"),
    [
        ("bandit", {".bandit": "[bandit]\nexclude = ./old,/other\n"}),
        ("bandit", {"bandit.yaml": "exclude_dirs: [./old]\n"}),
        ("flake8", {".gate.yml": "lint: flake8 --extend-exclude=old\n"}),
    ],
)
def test_a_linters_own_excludes_hold(repo, linter, settings):
    head = {"old/deep/a.py": SHELL + "gone\n", "new/a.py": SHELL + "gone\n"}
    assert paths(judge(repo, linter, settings, head)) == ["new/a.py"]


def test_a_rename_leaves_an_old_finding_old_and_a_second_one_new(repo):
    old = "def size(a: int) -> int:\n    return a\n\n\nsize('a')\n"
    new = old.replace("size", "length")
    assert judge(repo, "mypy", {"mypy.ini": "[mypy]\n", "a.py": old}, {"a.py": new}).code == PASS

    repo.commit({"a.py": new + "length('b')\n"})
    assert repo.run("--only", "lint").finding("lint/mypy")["line"] == 6


def test_mypy_sees_what_a_change_breaks_in_the_files_that_import_it(repo):
    base = {
        "mypy.ini": "[mypy]\n",
        "shop/__init__.py": "from .price import total as total\n",
        "shop/price.py": "def total(a: int) -> int:\n    return a\n",
        "main.py": "import shop\n\nold: str = 1\nshop.total(1)\n",
    }
    head = {"shop/price.py": base["shop/price.py"].replace("int", "str")}

    result = judge(repo, "mypy", base, head)

    finding = result.finding("lint/mypy")
    assert (result.code, finding["path"], finding["line"]) == (BLOCK, "main.py", 4)


def test_ruff_lints_a_notebooks_cells(repo):
    base = {"ruff.toml": "lint.select = ['F']\n", "a.ipynb": notebook("print(old)")}
    text = notebook("a = 1\nb = 2\n", "", "%%bash\nls", "print(old)", "c = 3\nprint(gone)")

    finding = judge(repo, "ruff", base, {"a.ipynb": text}).finding("lint/ruff")

    assert "gone" in finding["message"]
    assert finding["line"] == line_of(text, "gone")
