"""A file that no longer parses needs review."""

from support.notebooks import notebook
from support.repo import PASS, REVIEW

# The well-formed text, and one that is not.
TEXTS = {
    "a.tf": ('variable "a" {\n  default = "${f("}")}"\n}\nb = <<E\n{\nE\n', 'variable "a" {\n'),
    "b.tf": ("a = [\n  1,\n]\n", "a =\n"),
    "c.tf": ("a {}\n", "some words\n"),
    "a.json": ('{"a": 1, "a": 1e999}', '{"a": 1,}'),
    "tsconfig.json": ("{/* a */}", "{"),
    "a.yml": ("a: !Ref b\n---\nc: d\n", "a: [\n"),
    "a.toml": ("a = 1\n", "a = \n"),
    "b.toml": ('a = {\n  b = "\\e\\x41", # TOML 1.1\n  c = 07:32,\n}\n', "a+b = 1\n"),
    "a.xml": ("<a/>", "<a>"),
    "a.py": ("def a():\n    pass\n", "def a()\n    pass\n"),
    "b.py": ("if a:\n    # Why\n    b; c\n  # Odd\n    d\n", "if a:\nb\n"),
    "c.py": ("a = 1\nb = 2\n", "a = 1\n  b = 2\n"),
    "a.go": ("package a\n", "package a\nfunc {\n"),
    "a.ts": ("let a: B<C> = 1;\n", "let a = (;\n"),
    "a.rb": ("def a\nend\n", "def a(\n"),
    "run": ("#!/bin/sh\nif a; then b; fi\n", "#!/bin/sh\nif a; then b\n"),
    "b.sh": ("for a do b <<E | c; d\nif\nE\ndone; exec 3<>e\n", "for a do b 'c\ndone\n"),
    "a.tsx": ('let a = <a href="?b&c">d & e</a>;\n', "let a = <a>b & c;\n"),
    "b.ts": ("export type * from 'a';\ninterface B<in out C> {}\n", "export * from;\n"),
    "d.py": ("class A[B = list[int]]:\n    pass\n", "class A[B = int]\n    pass\n"),
    "a.rs": ('unsafe extern "C" { pub safe fn a(); }\n', "fn a( {}\n"),
    "a.sql": ("select 1;\n", "<<<<<<< HEAD\nselect 1;\n=======\nselect 2;\n>>>>>>> main\n"),
    "a.c": ("#if A\nint a() {\n#else\nint b() {\n#endif\nEACH(a) b('{'); }\n", "int a() {\n"),
    "a.ipynb": (notebook("%cd a\n!ls\nb = !ls\nb?", "%%sql\nselect 1"), notebook("a = (")),
}
GOOD = {name: good for name, (good, _) in TEXTS.items()}
BAD = {name: bad for name, (_, bad) in TEXTS.items()}


def judge(repo, base, head):
    repo.change({".gate.yml": "lint: []\nrules: {change/checks-config: note}\n"} | base, head)
    return repo.run("--only", "lint")


def test_each_kind_of_file_that_the_change_breaks_is_named(repo):
    result = judge(repo, GOOD, BAD | {"new.tf": "a = 1\n}\n"})

    found = {finding["path"]: finding for finding in result.findings("change/syntax")}
    assert (result.code, sorted(found)) == (REVIEW, sorted([*BAD, "new.tf"]))
    assert found["a.json"]["message"] == "This file no longer parses: it is not valid JSON"
    assert found["new.tf"]["line"] == 2


def test_well_formed_files_pass_however_they_are_saved(repo):
    saved = {
        f"windows/{name}": ("\ufeff" + text.replace("\n", "\r\n")).encode()
        for name, text in GOOD.items()
    }
    assert [f["path"] for f in judge(repo, {}, GOOD | saved).findings("change/syntax")] == []


def test_what_was_broken_before_or_is_not_meant_to_parse_passes(repo):
    head = {
        "old.py": "def b(\n",
        "pointer.json": "version https://git-lfs.github.com/spec/v1\n",
        "lines.json": '{"a": 1}\n{"a": 2}\n',
        "keys.yml": "? [a, b]\n: c\n",
        "typed.js": "// @flow\nlet a: number = 1;\n",
        "{{name}}/a.py": "{% if a %}\n",
        "tests/cases/broken.json": "{",
        "chart/a.yaml": "{{- if .a }}\na: {{ .b }}\n{{- end }}\n",
    }
    assert judge(repo, {"old.py": "def a(\n"}, head).code == PASS


def test_only_a_flow_pragma_or_a_zsh_script_is_exempt_from_the_grammar(repo):
    typed = "let a: number = 1;\n"
    exempt = {
        "block.js": "#!/usr/bin/env node\n// A licence\n\n/**\n * @flow strict\n */\n" + typed,
        "run": "#!/bin/zsh\nif a; then b\n",
    }
    broken = {
        "job.py": "@flow\ndef a()\n    pass\n",
        "job.go": "// @flow\npackage a\nfunc {\n",
        "late.js": "let a = (;\n// @flow\n",
        "string.js": "// A comment\nlet a = '@flow' (;\n",
        "package.js": "// See @flow/core\nlet a = (;\n",
        "tool": "#!/usr/bin/python3 # not zsh\ndef a(\n",
    }
    found = judge(repo, {}, exempt | broken).findings("change/syntax")
    assert sorted(f["path"] for f in found) == sorted(broken)
