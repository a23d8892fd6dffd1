"""The evidence's patch: it fixes what it claims to, applies to the head, and holds nothing else."""

import json
import os
import subprocess

import pytest
from lint.test_formatters import each_formatter, install
from support.machine import PATH, node_modules, tool
from support.repo import BLOCK, PASS
from support.samples import credential

pytestmark = pytest.mark.outside_tools

RUFF = {"ruff.toml": "lint.select = ['F', 'I', 'UP']\n[format]\n"}
REMEDY = "`git apply fixes.patch`; the patch is in the evidence."


def lint(repo, *arguments):
    return repo.run("--only", "lint", "--out", "../evidence", *arguments)


def patch_of(repo, folder="evidence"):
    return repo.path.parent / folder / "fixes.patch"


def claimed(result):
    found = result.findings("lint/")
    assert all(f["remedy"].endswith(REMEDY) == f.get("in_patch", False) for f in found)
    return sorted({f["path"] for f in found if f.get("in_patch")})


def apply(repo):
    """Returns the verdict afterwards."""
    command = ["git", "apply", "--whitespace=nowarn", patch_of(repo)]
    done = subprocess.run(command, cwd=repo.path, env=repo.env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    repo.commit({}, "The fixes")
    return repo.run("--only", "lint")


def read(repo, path):
    return (repo.path / path).read_bytes().decode()


@each_formatter
def test_each_formatter_fixes_the_changed_lines_and_leaves_the_old_ones(repo, case):
    tool(case.program or case.name)
    install(repo)
    repo.change(case.settings | {case.path: case.old}, {case.path: case.old + case.new})
    assert claimed(lint(repo)) == [case.path]
    after = apply(repo)
    assert (after.code, after.findings("lint/")) == (PASS, []), after
    assert read(repo, case.path) == case.old + case.tidy


ESLINT = "export default [{rules: {'no-var': 2, 'prefer-const': 2}}];\n"
CLIPPY = {"clippy.toml": "", "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\n'}
LINTERS = {
    "ruff": (
        {"ruff.toml": "lint.select = ['F']\n"},
        ("a.py", "import os\n", 'x = "é😀", f"a"\n', 'x = "é😀", "a"\n'),
    ),
    "node": (
        {"eslint.config.mjs": ESLINT},
        ("a.js", "var a = '😀';\n", "var b = 1;\n", "const b = 1;\n"),
    ),
    "shellcheck": (
        {".shellcheckrc": ""},
        ("a.sh", "#!/bin/sh\necho $1\n", "\tcd é/$2\n", '\tcd é/"$2" || exit\n'),
    ),
    "cargo-clippy": (
        CLIPPY,
        (
            "src/lib.rs",
            "pub fn a() -> char { return 'é'; }\n",
            "pub fn b() -> u8 { return 1; }\n",
            "pub fn b() -> u8 { 1}\n",
        ),
    ),
}


def with_linter(repo, program):
    tool(program)
    if program == "node":
        repo.env["PATH"] = f"{node_modules('linters') / '.bin'}:{PATH}"
    return LINTERS[program]


@pytest.mark.parametrize("program", LINTERS)
def test_a_linter_fixes_the_new_findings_and_leaves_the_old_ones(repo, program):
    settings, (path, old, new, fixed) = with_linter(repo, program)
    repo.change(settings | {path: old}, {path: old + new})
    assert claimed(lint(repo)) == [path]
    assert apply(repo).findings("lint/") == []
    assert read(repo, path).replace(" }", "}") == (old + fixed).replace(" }", "}")


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "no last newline": lambda text: text.removesuffix("\n"),
}


@pytest.mark.parametrize("program", ["ruff", "node"])
@pytest.mark.parametrize("saved", [*SAVED, "crlf by git"])
def test_a_file_stays_as_it_was_saved(repo, program, saved):
    settings, (path, old, new, fixed) = with_linter(repo, program)
    save = SAVED.get(saved, SAVED["crlf"])
    settings = settings | ({} if saved in SAVED else {".gitattributes": f"{path} eol=crlf\n"})
    repo.change(settings | {path: save(old).encode()}, {path: save(old + new).encode()})
    assert claimed(lint(repo)) == [path]
    assert apply(repo).findings("lint/") == []
    assert read(repo, path) == save(old + fixed)


@pytest.mark.parametrize("attributes", ["", "*.py eol=crlf\n"])
def test_a_formatter_leaves_the_old_lines_of_a_crlf_file(repo, attributes):
    old = b"a  = 1\r\nb = 2\r\n"
    repo.change(RUFF | {".gitattributes": attributes, "a.py": old}, {"a.py": old + b"c  = 3"})
    assert lint(repo).finding("lint/")["line"] == 3
    assert apply(repo).code == PASS and read(repo, "a.py") == old.decode() + "c = 3\r\n"


def test_fixes_that_overlap_or_call_for_more_are_all_made(repo):
    imports = "import sys\nimport os, re\nimport json\nfrom typing import List\n"
    repo.change(RUFF, {"a.py": imports + "\n\ndef f(a: List[int]):\n    return  f'a', sys\n"})
    result = lint(repo)
    assert result.code == BLOCK and all(f["in_patch"] for f in result.findings("lint/")), result
    assert apply(repo).findings("lint/") == []
    assert read(repo, "a.py") == 'import sys\n\n\ndef f(a: list[int]):\n    return "a", sys\n'


def test_many_neighbouring_lines_are_all_fixed(repo):
    repo.change(RUFF, {"a.py": "".join(f"import m{n:02}\n" for n in range(40)) + "\nx = 1\n"})
    assert all(f["in_patch"] for f in lint(repo).findings("lint/"))
    assert apply(repo).findings("lint/") == [] and "import" not in read(repo, "a.py")


def test_an_unsafe_fix_is_not_made_and_not_claimed(repo):
    kept = "def f():\n    unused = print()\n"
    repo.change(RUFF, {"a.py": "import os\n\n\n" + kept})
    found = {f["code"]: "in_patch" in f for f in lint(repo).findings("lint/")}
    assert found == {"F401": True, "F841": False}
    assert len(apply(repo).findings("lint/")) == 1 and read(repo, "a.py") == kept


@pytest.mark.parametrize(
    ("old", "new", "fixed"),
    [
        (
            "def f(a):\n  if a:\n    abs(1)\n\n  abs(3)\n\n\nb  = 1\n",
            "def f(a):\n  if a:\n    abs(1)\n    abs(2)\n\n  abs(3)\n\n\nb  = 1\n",
            "def f(a):\n    if a:\n        abs(1)\n        abs(2)\n\n    abs(3)\n\n\nb  = 1\n",
        ),
        (
            "a = (1 +\n    # Two.\n    2)\nb = 1\nc  = 1\n",
            "a = (3 +\n    # Two.\n    2)\nb = 1\nc  = 1\n",
            "a = (\n    3\n    +\n    # Two.\n    2\n)\nb = 1\nc  = 1\n",
        ),
    ],
    ids=["a block", "brackets"],
)
def test_a_rewrite_comes_with_those_that_the_code_would_break_without(repo, old, new, fixed):
    repo.change({"ruff.toml": "lint.select = []\n[format]\n", "a.py": old}, {"a.py": new})
    assert claimed(lint(repo)) == ["a.py"]
    assert apply(repo).code == PASS and read(repo, "a.py") == fixed


def test_a_line_that_is_moved_is_not_lost_or_doubled(repo):
    tool("gofmt")
    text = 'package a\n\nimport (\n{}\t_ "fmt"\n\t_ "io"\n{})\n\nvar A  = 1\n'
    base = {".gate.yml": "lint: ['gofmt -l {files}']\n", "a.go": text.format("", "")}
    repo.change(base, {"a.go": text.format('\t_ "os"\n', "")})
    assert claimed(lint(repo)) == ["a.go"]
    assert apply(repo).code == PASS and read(repo, "a.go") == text.format("", '\t_ "os"\n')


def test_odd_names_and_modes_survive(repo):
    names = ["a b.py", "-é😀.py", 'q"\\$(x)`.py', "d /b/ e.py", "run.py"]
    files = dict.fromkeys(names, "a  = 1\n") | {"run.py": "#!/usr/bin/env python3\na  = 1\n"}
    repo.change(RUFF, files)
    assert claimed(lint(repo)) == sorted(names)
    assert apply(repo).findings("lint/") == [] and os.access(repo.path / "run.py", os.X_OK)


def test_it_applies_to_the_head_though_the_base_has_moved_on(repo):
    old = "".join(f"a{n} = {n}\n" for n in range(3))
    repo.change(RUFF | {"a.py": old}, {"a.py": old + "b  = 1\n"})
    repo.git("checkout", "-q", "main")
    repo.commit({"a.py": "first = 0\nsecond = 0\n" + old.replace("a0 = 0", "a0 = 9")})
    repo.git("checkout", "-q", "topic")
    assert claimed(lint(repo)) == ["a.py"]
    assert apply(repo).code == PASS and read(repo, "a.py") == old + "b = 1\n"


def test_a_file_with_a_secret_or_past_the_limit_is_left_out(repo):
    large = 'a  = """\n' + "A line of text that is there for its size.\n" * 50000 + '"""\n'
    files = {"a.py": "a  = 1\n", "leak.py": f'a  = "{credential()}"\n', "large.py": large}
    repo.change(RUFF, files)
    result = lint(repo)
    assert claimed(result) == ["a.py"] and len(result.findings("lint/")) == 3
    assert patch_of(repo).read_text().count("diff --git") == 1


@pytest.mark.parametrize(
    "policy",
    ["allow: [{rule: lint/ruff, path: a.py, reason: x}]", "rules: {lint/ruff: 'off'}"],
)
def test_what_the_policy_allows_is_not_fixed(repo, policy):
    repo.change(RUFF | {".gate.yml": policy}, {"a.py": "import os\n"})
    assert claimed(lint(repo)) == [] and not patch_of(repo).exists()


def test_without_evidence_no_patch_is_made_or_named(repo):
    repo.change(RUFF, {"a.py": "a  = 1\n"})
    result = repo.run("--only", "lint")
    assert result.code == BLOCK and "patch" not in result.out and "the fixes" not in result.out


def test_the_patch_is_in_the_manifest_and_outlasts_a_merge_of_shards(repo):
    repo.change(RUFF, {"a.py": "a  = 1\n"})
    for index in (1, 2):
        lint(repo, "--shard", f"{index}/2", "--out", f"../part-{index}")
    merged = repo.gate("merge", "../part-1", "../part-2", "--out", "../evidence", "--format=json")
    assert claimed(merged) == ["a.py"]
    assert "git apply ../evidence/fixes.patch" in merged.err
    assert "`git apply fixes.patch`" in read(repo, "../evidence/summary.md")
    assert '"fixes.patch"' in read(repo, "../evidence/manifest.json")
    assert apply(repo).code == PASS


def custom(repo, fixes, uri="a.txt"):
    """A linter that reports `bad` in a.txt, with these SARIF replacements."""
    place = {"artifactLocation": {"uri": "a.txt"}, "region": {"startLine": 2}}
    changes = [[{"artifactLocation": {"uri": uri}, "replacements": [fix]}] for fix in fixes]
    result = {
        "level": "error",
        "message": {"text": "Bad"},
        "locations": [{"physicalLocation": place}],
    }
    result["fixes"] = [{"artifactChanges": each} for each in changes]
    files = {
        ".gate.yml": "lint: [{name: mine, run: sh mine.sh, format: sarif}]\n",
        "mine.sh": "if grep -q bad a.txt; then cat found.json; else cat none.json; fi\n",
        "found.json": json.dumps({"runs": [{"results": [result]}]}),
        "none.json": json.dumps({"runs": [{"results": []}]}),
        "other.txt": "ok\n😀 bad\n",
    }
    repo.change(files, {"a.txt": "ok\n😀 bad\n"})


def replacement(text="good", **region):
    return {"deletedRegion": region, "insertedContent": {"text": text}}


@pytest.mark.parametrize(
    "fix",
    [
        replacement(startLine=2, startColumn=4, endColumn=7),
        replacement("😀 good", startLine=2),
        replacement(charOffset=6, charLength=3),
        replacement(byteOffset=8, byteLength=3),
    ],
)
def test_the_fix_of_any_tool_comes_through_sarif(repo, fix):
    custom(repo, [fix])
    assert claimed(lint(repo)) == ["a.txt"]
    assert apply(repo).code == PASS and read(repo, "a.txt") == "ok\n😀 good\n"


@pytest.mark.parametrize(
    ("fixes", "uri"),
    [
        ([replacement(startLine=2)], "other.txt"),
        ([replacement(startLine=2)], "../a.txt"),
        ([replacement(startLine=2), replacement("fine", startLine=2)], "a.txt"),
        ([replacement(startLine=9)], "a.txt"),
        ([replacement(startLine=2, startColumn=2)], "a.txt"),
        ([replacement(byteOffset=8, byteLength=2**62)], "a.txt"),
        ([replacement(byteOffset=-8, byteLength=20)], "a.txt"),
        ([replacement("still bad", startLine=2)], "a.txt"),
        ([replacement(credential(), startLine=2)], "a.txt"),
    ],
)
def test_a_fix_that_strays_or_does_not_work_gives_no_patch(repo, fixes, uri):
    custom(repo, fixes, uri)
    result = lint(repo)
    assert result.code == BLOCK and claimed(result) == [] and not patch_of(repo).exists()


def test_a_formatter_cannot_put_links_modes_or_other_files_in_the_patch(repo):
    script = """
        #!/bin/sh
        [ -e a.py ] || exit 0
        echo 'a = 1' >a.py; chmod +x a.py
        echo 'b = 2' | tee old.py >new.py
        rm link.py; ln -s old.py link.py
    """
    repo.write({"../bin/black": script})
    repo.env["PATH"] = f"{repo.path.parent}/bin:{PATH}"
    base = {"pyproject.toml": "[tool.black]\n", "old.py": "b = 1\n"}
    repo.change(base, {"a.py": "a  = 1\n", "link.py": "a  = 1\n"})
    assert claimed(lint(repo)) == ["a.py"]
    header = "diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n"
    assert patch_of(repo).read_text() == header + "@@ -1 +1 @@\n-a  = 1\n+a = 1\n"


@pytest.mark.parametrize("level", ["block", "note"])
def test_the_comment_says_for_how_many_of_an_item_the_patch_holds(repo, level):
    files = {"a.py": f'import os\n\nA = "{credential()}"\n', "b.py": "import os\n"}
    repo.change(RUFF | {".gate.yml": f"rules: {{lint/ruff: {level}}}"}, files)
    assert claimed(lint(repo)) == ["b.py"]
    assert f"For 1 of them, run {REMEDY}" in read(repo, "../evidence/summary.md")


def test_a_file_that_the_fixes_empty_is_kept(repo):
    repo.change(RUFF, {"a.py": "import os\n"})
    assert claimed(lint(repo)) == ["a.py"]
    assert apply(repo).code == PASS and read(repo, "a.py") == ""
