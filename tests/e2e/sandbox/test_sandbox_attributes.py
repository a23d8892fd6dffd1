"""A command's files are, byte for byte, those that Git checks out."""

import subprocess

from support.repo import REVIEW, Repo

SUMS = "find . -type f ! -path '*/.git/*' ! -name .git | LC_ALL=C sort | xargs -d '\\n' cksum"
ATTRIBUTES = b"""[attr]dos text eol=crlf
*.csv dos
*.auto text=auto eol=crlf
*.bare eol=crlf
*.raw -text eol=crlf
*.old -crlf eol=crlf
*.id ident eol=crlf
*.wide working-tree-encoding=UTF-16LE-BOM eol=crlf
*.utf16 working-tree-encoding=UTF-16
*.latin working-tree-encoding=ISO-8859-1
"with space.txt" eol=crlf
/top/*.txt eol=crlf\r
**/deep/** eol=crlf
*.bin binary eol=crlf
"""
CONTENTS = {
    "plain": "\xe9\nb\n".encode(),
    "mixed": b"a\r\nb\nc\rd",
    "zero": b"a\0\n",
    "control": b"\1\2\n",
    "empty": b"",
    "marks": b"$Id$ $Id: old $ $Id: two words $ $Id:\n$ $Id",
}


def on_both_sides(host, script=SUMS):
    linter = {"name": "show", "run": f"{script}; exit 1", "format": "exit"}
    return {".gate.yml": host.policy(lint=linter, test=[])}


def as_git_has_it(host, branch):
    clone = host.root / branch
    allow = ["-c", "protocol.file.allow=always"]
    host.git(*allow, "clone", "-q", "--recurse-submodules", "-b", branch, ".", clone)
    return subprocess.check_output(SUMS, shell=True, cwd=clone, text=True).strip()


def test_both_sides_are_checked_out_as_git_does_it(host):
    library = Repo(host.root, "library")
    library.commit({".gitattributes": "*.txt eol=crlf\n", "a.txt": "a\n", "a.csv": "a\n"})
    host.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", library.path, "lib")
    kinds = ["csv", "auto", "bare", "raw", "old", "id", "wide", "utf16", "latin", "bin"]
    files = {f"{name}.{kind}": text for name, text in CONTENTS.items() for kind in kinds}
    names = ["with space.txt", "top/a.txt", "top/b/a.txt", "a/deep/b/c", "sub/a.csv", "sub/b.md"]
    host.commit(on_both_sides(host) | files | dict.fromkeys(names, b"a\n"))
    # Staged without `add -A`, so that the files stay stored as they are.
    for name, text in {".gitattributes": ATTRIBUTES, "sub/.gitattributes": b"* eol=lf\n"}.items():
        host.write({name: text})
        host.git("add", name)
        host.git("commit", "-qm", "Attributes")
        host.git("checkout", "-qB", "topic")
    for (_, log), branch in zip(host.logs(host.rejudge()), ["topic", "main"], strict=True):
        assert set(log.splitlines()) ^ set(as_git_has_it(host, branch).splitlines()) == set()


def test_a_file_of_one_side_only_is_converted_and_git_sees_no_edit(host):
    base = {".gitattributes": "*.csv text eol=crlf\n", "old.csv": b"a\n"}
    script = "cat *.csv | wc -c; git status -s"
    host.change(on_both_sides(host, script) | base, {"old.csv": None, "new.csv": b"a\nb\n"})
    assert [log for _, log in host.logs(host.rejudge())] == ["6", "3"]


def test_an_unusual_encoding_is_refused_by_name(host):
    host.change(on_both_sides(host), {"a.txt": "a\n"})
    host.write({".gitattributes": "a.txt working-tree-encoding=ISO-2022-CN-EXT\n"})
    host.git("add", ".gitattributes")
    host.git("commit", "-qm", "Attributes")
    result = host.rejudge()
    assert result.code == REVIEW and "check out a.txt" in result.stage("lint")["reason"]
