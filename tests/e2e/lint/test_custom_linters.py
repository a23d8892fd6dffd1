"""Tools that join by SARIF, GNU lines or exit status, and what happens when they fail."""

import json

import pytest
from support.machine import tool
from support.repo import BLOCK, NO_VERDICT, PASS, REVIEW

GREP = "grep -Hn BAD {files} | sed 's/:\\([0-9]*\\):/:\\1:1: error: /'"
SARIF_TOOL = """
    import json, pathlib, sys
    results = [
        {
            "ruleId": "bad", "level": "error", "message": {"text": line},
            "locations": [{"physicalLocation": {
                "artifactLocation": {"uri": pathlib.Path(name).absolute().as_uri()},
                "region": {"startLine": number},
            }}],
        }
        for name in sys.argv[2:]
        for number, line in enumerate(open(name), 1) if "BAD" in line
    ]
    json.dump({"version": "2.1.0", "runs": [{"results": results}]}, open(sys.argv[1], "w"))
"""


def judge(repo, command, base="BAD old\n", head="fine\nBAD old\nBAD new\n", files=None):
    policy = {".gate.yml": json.dumps({"lint": [command]})}
    repo.change(policy | {"a.txt": base} | (files or {}), {"a.txt": head})
    return repo.run("--only", "lint")


@pytest.mark.parametrize(
    "command",
    [
        {"name": "mine", "run": GREP, "format": "gnu", "files": ["*.txt"]},
        {"name": "mine", "run": GREP.replace("{files}", "*.txt") + " >&2; exit 1"},
        {"run": "python3 mine.py {report} {files}", "format": "sarif"},
        'python3 mine.py /dev/stdout "{files}"',
    ],
)
def test_a_custom_linter_blocks_on_its_new_finding_alone(repo, command):
    result = judge(repo, command, files={"mine.py": SARIF_TOOL})

    finding = result.finding("lint/")
    assert (result.code, finding["rule"], finding["line"]) == (BLOCK, "lint/mine", 3), result


def test_a_linter_runs_in_its_folder_and_only_for_its_files(repo):
    commands = [{"run": GREP, "dir": "./web/"}, {"run": "exit 9", "files": ["*.c"]}]
    repo.change(
        {".gate.yml": json.dumps({"lint": commands}), "web/a.txt": ""},
        {"web/a.txt": "BAD\n", "b.txt": "BAD\n"},
    )

    assert [finding["path"] for finding in repo.run("--only", "lint").findings()] == ["web/a.txt"]


@pytest.mark.parametrize(
    ("base", "head", "code", "rules"),
    [
        ("fine", "BAD", BLOCK, ["lint/mine"]),
        ("BAD", "fine", PASS, []),
        ("BAD", "BAD too", REVIEW, ["gate/incomplete"]),
    ],
)
def test_an_exit_status_counts_only_where_the_base_passes(repo, base, head, code, rules):
    command = {"name": "mine", "run": "! grep BAD a.txt", "format": "exit"}

    result = judge(repo, command, base, head)

    assert (result.code, result.blocking_or_review()) == (code, rules), result


@pytest.mark.parametrize(
    ("command", "says"),
    [
        ("no-such-linter {files}", "is not installed"),
        ({"run": "no-such-linter", "format": "exit"}, "is not installed"),
        ("echo 12:30:01: starting; exit 1", "no finding that gate can read"),
        ("echo a.txt:1: warning: x; sh -c 'kill -SEGV $$'", "crashed"),
        ("python3 -c 'print(\"a.txt:1: warning: x\"); 1/0'", "crashed"),
        ({"run": "true {report}", "format": "sarif"}, "wrote no report"),
        ({"run": "echo '{\"runs\": [' > {report}", "format": "sarif"}, "not valid JSON"),
        ({"run": "ln -s /etc/passwd {report}", "format": "sarif"}, "wrote no report"),
        ({"run": "sleep 600", "timeout": "1s"}, "`timeout` limit"),
        ("echo (", "did not finish"),
    ],
)
def test_a_linter_that_fails_is_incomplete(repo, command, says):
    result = judge(repo, command)

    assert result.code == REVIEW, result
    assert says in result.finding("gate/incomplete")["message"]


def test_where_the_base_cannot_be_linted_nothing_blocks_and_nothing_passes(repo):
    result = judge(repo, {"name": "mine", "run": f"grep -q fine a.txt && {GREP}"})

    assert (result.code, result.blocking_or_review()) == (
        REVIEW,
        ["gate/incomplete", "lint/mine"],
    ), result
    assert result.finding("lint/")["line"] == 3


def test_files_inside_a_quoted_command_are_refused(repo):
    result = judge(repo, "sh -c 'mine {files}'")

    assert result.code == NO_VERDICT
    assert "`{files}`" in result.err


def test_old_findings_of_one_linter_do_not_hide_the_next_in_a_chain(repo):
    tool("flake8")
    result = judge(repo, f"flake8 old.py && {GREP}", files={"old.py": "import os\n"})

    assert result.code == REVIEW and "may not have run" in result.finding("gate/")["message"]


def test_what_a_failing_linter_printed_is_shown_without_its_colours(repo):
    script = r"test ! -e a.txt || { printf '\033[1;31mtoo bad\033[0m\n'; exit 1; }"
    policy = "lint: [{name: mine, run: sh mine.sh, format: exit}]\n"
    repo.change({".gate.yml": policy, "mine.sh": script}, {"a.txt": ""})
    assert repo.run("--only", "lint").finding("lint/mine")["excerpt"] == "too bad"
