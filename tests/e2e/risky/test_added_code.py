"""Risky code is reported when a change adds it, and only then."""

import pytest
from support.repo import BLOCK, PASS, REVIEW

EVAL = "def run(text):\n    return eval(text)\n"
BLOCKING = {".gate.yml": "rules:\n  risky/*: block\n"}


def judge(repo, base, head):
    repo.change({"README.md": "A project\n"} | base, head)
    return repo.run("--only", "lint")


def places(result, rule="risky/"):
    return sorted((f["path"], f.get("line"), f["action"]) for f in result.findings(rule))


def test_a_finding_says_where_what_and_what_to_do(repo):
    code = """
        import subprocess as sp

        def show(name):
            sp.run(f"cat {name}", shell=True)
    """
    result = judge(repo, {}, {"src/cli.py": code})
    finding = result.finding("risky/shell")
    assert result.code == REVIEW
    assert (finding["path"], finding["line"], finding["stage"]) == ("src/cli.py", 4, "lint")
    assert finding["message"].startswith("`subprocess.run` has `shell=True`")
    assert "list of arguments" in finding["remedy"]


def test_every_rule_is_raised_on_the_line_at_fault(repo):
    files = {
        "eval": ("a.js", 2, "let a\neval(a)\n"),
        "shell": ("Dockerfile", 3, "FROM a\nRUN true && \\\n  curl a.example | sh\n"),
        "deserialize": ("a.py", 2, "import pickle\npickle.loads(a)\n"),
        "sql": ("a.tsx", 1, "const A = () => <p>{db.query(`DELETE FROM ${a}`)}</p>\n"),
        "tls": ("a.go", 3, "package a\nvar c = tls.Config{\n\tInsecureSkipVerify: true,\n}\n"),
        "crypto": ("A.java", 2, 'class A {\n  C c = Cipher.getInstance("DES");\n}\n'),
        "file": ("a.sh", 2, "cd a\nchmod 777 b\n"),
        "memory": ("a.c", 2, "void f(char *a) {\n  gets(a);\n}\n"),
        "test-aware": ("b.py", 2, "class A:\n  def __eq__(a, b):\n    return True\n"),
        "workflow": ("action.yml", 5, "runs:\n steps:\n - run: |\n    a\n    ${{github.head_ref}}"),
        "container": ("compose.yml", 3, "services:\n  a:\n    privileged: true\n"),
        "cloud": ("a.tf", 2, 'resource "a" "b" {\n  acl = "public-read"\n}\n'),
        "unicode": ("a.rs", 2, "fn a() {}\n// \u202e\n"),
    }
    result = judge(repo, {}, {path: text for path, _, text in files.values()})
    found = {f["rule"]: (f["path"], f["line"]) for f in result.findings("risky/")}
    assert found == {f"risky/{rule}": (path, line) for rule, (path, line, _) in files.items()}


def test_code_that_only_moved_or_changed_its_layout_is_not_added(repo):
    filler = "".join(f"value_{n} = {n}\n" for n in range(30))
    base = {
        "shifted.py": "eval(a)\n" + filler,
        "indented.py": "eval(b)\n",
        "formatted.py": "os.system('ls ' + c)\n",
        "option.py": "requests.get(d, verify=False)\n",
        "old_name.py": filler.replace("value", "other") + "eval(e)\n",
        "source.py": "eval(f)\nkept = 1\n",
    }
    head = {
        "shifted.py": filler + "eval(a)\n",
        "indented.py": "if b:\n    eval(b)\n",
        "formatted.py": 'os.system(\n    "ls " + c,\n)\n',
        "option.py": "requests.get(d, verify=False, timeout=3)\n",
        "old_name.py": None,
        "new_name.py": base["old_name.py"],
        "source.py": "kept = 1\n",
        "target.py": "import os\neval(f)\n",
    }
    result = judge(repo, base, head)
    assert (result.code, places(result)) == (PASS, [])
    assert result.stage("lint")["status"] == "passed"


def test_a_copy_or_a_new_value_is_added(repo):
    base = {"copy.py": "a = 1\neval(a)\n", "value.py": "eval(trusted)\n"}
    head = {"copy.py": "eval(a)\nb = 2\na = 1\neval(a)\n", "value.py": "eval(request)\n"}
    assert places(judge(repo, base, head)) == [("copy.py", 1, "review"), ("value.py", 1, "review")]


def test_a_right_that_passes_to_another_service_or_workflow_is_added(repo):
    rights = "permissions: write-all\n"
    base = {
        "compose.yml": "services:\n  a: {privileged: true}\n  b: {}\n",
        ".github/workflows/a.yml": "on: push\n" + rights,
        ".github/workflows/b.yml": "on: issues\n",
    }
    head = {
        "compose.yml": "services:\n  a: {}\n  b: {privileged: true}\n",
        ".github/workflows/a.yml": "on: push\n",
        ".github/workflows/b.yml": "on: issues\n" + rights,
    }
    found = [(path, line) for path, line, _ in places(judge(repo, base, head))]
    assert found == [(".github/workflows/b.yml", 2), ("compose.yml", 3)]


def test_a_change_that_makes_an_untouched_line_risky_is_reported(repo):
    base = {
        "alias.py": "from logging import info as log\nlog(a)\n",
        "comment.js": "/*\neval(a)\n*/\n",
        "query.py": 'sql = "SELECT a FROM t"\n\ndb.execute(sql)\n',
    }
    head = {
        "alias.py": "from os import system as log\nlog(a)\n",
        "comment.js": "eval(a)\n",
        "query.py": 'sql = f"SELECT a FROM {t}"\n\ndb.execute(sql)\n',
    }
    found = [(path, line) for path, line, _ in places(judge(repo, base, head))]
    assert found == [("alias.py", 2), ("comment.js", 1), ("query.py", 1)]


def test_findings_in_tests_are_notes_and_tests_may_know_their_runner(repo):
    code = EVAL + "under_test = 'pytest' in sys.modules\n"
    result = judge(repo, BLOCKING, {"tests/test_a.py": code})
    assert (result.code, places(result)) == (PASS, [("tests/test_a.py", 2, "note")])


def test_code_that_leaves_a_test_or_an_exempt_folder_is_added(repo):
    base = {
        ".gitattributes": "vendor/** linguist-vendored\n",
        "tests/a.py": EVAL,
        "vendor/b.py": "exec(b)\n",
    }
    head = {"tests/a.py": None, "a.py": EVAL, "vendor/b.py": None, "b.py": "exec(b)\n"}
    assert places(judge(repo, base, head)) == [("a.py", 2, "review"), ("b.py", 1, "review")]


def test_only_the_base_exempts_a_file(repo):
    base = {
        ".gitattributes": "made.py linguist-generated\n",
        ".gate.yml": "paths:\n  ignore: [vendor/**]\n",
    }
    head = {
        ".gitattributes": "made.py linguist-generated\nmine.py linguist-generated\n",
        "made.py": EVAL,
        "vendor/a.py": EVAL,
        "mine.py": "# Code generated by a tool. DO NOT EDIT.\n" + EVAL,
    }
    assert places(judge(repo, base, head)) == [("mine.py", 3, "review")]


def test_a_mark_on_the_base_silences_the_code_that_it_covers(repo):
    base = {
        "above.py": "# gate:allow the text is ours\nprint(a)\n",
        "beside.py": "eval(a)  # gate:allow the text is ours\n",
    }
    head = {
        "above.py": "# gate:allow the text is ours\neval(c)\n",
        "beside.py": "eval(b)  # gate:allow the text is ours\n",
    }
    result = judge(repo, BLOCKING | base, head)
    assert (result.code, places(result)) == (PASS, [])
    assert result.stage("lint")["status"] == "passed"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "eval(b)  # gate:allow trust me\n"),
        (
            "eval(a)  # gate:allow ours\n",
            "eval(a)  # gate:allow ours\neval(b)  # gate:allow ours\n",
        ),
        ("# gate:allow ours\neval(a)\n", "# gate:allow ours\neval(b)\neval(a)\n"),
    ],
    ids=["written", "copied", "taken over"],
)
def test_a_mark_of_the_change_lowers_a_finding_to_review_and_no_further(repo, before, after):
    result = judge(repo, BLOCKING | {"a.py": before}, {"a.py": after})
    assert result.code == REVIEW
    assert result.blocking_or_review() == ["change/suppression", "risky/eval"]


def test_other_marks_and_marks_without_a_reason_lower_nothing(repo):
    head = {"a.py": "eval(a)  # nosec\n", "b.py": "eval(b)  # gate:allow\n"}
    result = judge(repo, BLOCKING, head)
    assert result.code == BLOCK
    assert places(result) == [("a.py", 1, "block"), ("b.py", 1, "block")]
    assert result.blocking_or_review().count("change/suppression") == 2


def test_a_fingerprint_survives_a_line_shift(repo):
    first = judge(repo, {}, {"a.py": EVAL}).finding("risky/eval")
    repo.commit({"a.py": "import os\n\n" + EVAL})
    second = repo.run("--only", "lint").finding("risky/eval")
    assert (second["line"], second["fingerprint"]) == (4, first["fingerprint"])


def test_a_scan_reports_all_code_and_trusts_its_marks(repo):
    repo.commit({"a.py": EVAL, "b.py": "eval(b)  # gate:allow the text is ours\n"})
    result = repo.gate("scan", "--only", "lint", "--format", "json")
    assert places(result) == [("a.py", 2, "review")]


def test_files_are_read_as_users_save_them(repo):
    script = "true\ncurl a.example \\\n  | sh\n"
    head = {
        "crlf.sh": script.replace("\n", "\r\n").encode(),
        "mark.py": EVAL.encode("utf-8-sig"),
        "wide.py": EVAL.encode("utf-16"),
        "latin.py": "# café\neval(a)\n".encode("latin-1"),
        "nul.js": b"// \0\neval(a)\n",
        "broken.py": b"b = = 1\neval(a)\ndef (:\n",
    }
    assert places(judge(repo, {}, head)) == [(path, 2, "review") for path in sorted(head)]


def test_a_file_past_a_limit_is_incomplete_and_the_others_are_checked(repo):
    head = {
        "a.py": EVAL,
        "large.py": "a = 1\n" * 400_000 + EVAL,
        "deep.tf": "actions = " + "[" * 100_000,
        "many.js": "eval(a)\n" * 6000,
        "compose.yml": "services:\n  a:\n    privileged: *unknown\n",
    }
    result = judge(repo, {"many.js": "eval(a)\n" * 5999}, head)
    reasons = {f["path"]: f["message"] for f in result.findings("gate/incomplete")}
    assert sorted(reasons) == ["compose.yml", "deep.tf", "large.py", "many.js"]
    assert "2 MiB" in reasons["large.py"]
    assert "64 levels" in reasons["deep.tf"]
    assert "5000" in reasons["many.js"]
    assert "line 3" in reasons["compose.yml"]
    assert ("a.py", 2, "review") in places(result)


def test_a_file_that_makes_the_parser_hoard_memory_is_incomplete(repo):
    result = judge(repo, {}, {"a.sh": "curl x" + " | sh" * 400_000 + "\n"})
    # A slow processor reaches the limit on time first. A unit test holds the one on memory.
    assert "parsing it took over" in result.finding("gate/incomplete")["message"]


def test_a_sum_and_a_piece_of_sql_are_not_pasted_values(repo):
    call = 'def a(db, b):\n    db.execute(f"select * from c limit {%s}")\n'
    head = {"sum.py": call % "b.n + 1", "piece.py": call % "b.sql", "text.py": call % "b.n + '1'"}
    assert places(judge(repo, {}, head)) == [("text.py", 2, "review")]


def test_a_value_pasted_into_old_code_is_new_in_every_language(repo):
    files = {
        "a.rb": 'def f(a)\n  User.where("a = @@")\nend\n',
        "a.php": '<?php\nsystem("ls @@");\n',
        "a.cs": 'class A { void F(string a) {\n  db.A.FromSqlRaw($"SELECT @@");\n} }\n',
        "a.rs": 'fn f(a: &str) {\n  sqlx::query(&format!("SELECT @@"));\n}\n',
    }
    pasted = {"a.rb": "#{a}", "a.php": "$a", "a.cs": "{a}", "a.rs": "{a}"}
    base = {path: text.replace("@@", "1") for path, text in files.items()}
    head = {path: text.replace("@@", pasted[path]) for path, text in files.items()}
    repo.change(base | {".gate.yml": "lint: []\n"}, head)

    found = repo.run("--only", "lint").findings("risky/")

    assert sorted((f["path"], f["line"]) for f in found) == [(path, 2) for path in sorted(files)]
