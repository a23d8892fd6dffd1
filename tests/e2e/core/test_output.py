import json
import os
import pty
import re
import subprocess

import pytest
from support.machine import GATE
from support.repo import BLOCK, NO_VERDICT, PASS
from support.samples import RISKY, STATIC, credential


def on_a_terminal(repo, until=None, **env):
    """What gate shows. It is stopped once that matches `until`."""
    ours, theirs = pty.openpty()
    command = [GATE, "run", "--base", "main"]
    env = repo.env | {"TERM": "xterm"} | env
    with subprocess.Popen(command, cwd=repo.path, env=env, stdout=theirs, stderr=theirs) as gate:
        os.close(theirs)
        shown = b""
        try:
            while piece := os.read(ours, 4096):
                shown += piece
                if until and re.search(until, shown.decode(errors="replace")):
                    gate.terminate()
        except OSError:
            os.close(ours)
    return shown.decode()


def test_colour_is_for_terminals_that_want_it(repo):
    repo.change(STATIC, {"a.py": RISKY})
    colour = re.compile(r"\x1b\[\d+m")
    assert colour.search(on_a_terminal(repo))
    assert not colour.search(on_a_terminal(repo, NO_COLOR="1"))
    assert "\x1b" not in repo.gate("run", "--base", "main").out


def test_a_terminal_gets_a_live_line_for_a_running_stage(repo):
    repo.change({".gate.yml": "lint: []\ntest: {run: sleep 300, format: exit}\n"}, {"a.py": ""})
    live = r"[⠋-⠿] (focused|broad) +\d+ s"
    assert re.search(live, on_a_terminal(repo, until=live))


def test_every_format_gives_the_verdict_and_place_but_no_secret(repo):
    value = credential()
    repo.change(STATIC, {"deploy.sh": f"set -e\nTOKEN={value}\n"})
    shown = {
        name: repo.gate("run", "--base", "main", "--format", name)
        for name in ("text", "json", "markdown", "sarif")
    }
    assert all(each.code == BLOCK and value not in repr(each) for each in shown.values())
    assert shown["text"].out.startswith("Blocked: 1 secret added\n")
    assert shown["markdown"].out.startswith("### ⛔ Blocked: 1 secret added\n")
    assert "`deploy.sh:2`" in shown["markdown"].out
    result = json.loads(shown["sarif"].out)["runs"][0]["results"][0]
    assert result["locations"][0]["physicalLocation"]["region"]["startLine"] == 2


def test_a_hostile_name_stays_text_in_every_format(repo):
    repo.change(STATIC, {"\n::error::x ##[group] \x1b[2J `@all`.py": RISKY})
    for name in ("text", "json", "markdown", "sarif"):
        result = repo.gate("run", "--base", "main", "--format", name)
        assert "risky/eval" in result.out
        assert not re.search(r"(?m)^\s*::|##\[|\x1b", result.out + result.err)


def test_a_partial_run_says_what_it_left_out(repo):
    repo.change(STATIC, {"a.py": RISKY})
    result = repo.gate("run", "--base", "main", "--only", "secrets")
    assert result.code == PASS
    assert "Not run: lint," in result.out and "partial run" in result.out


def test_a_verdict_that_cannot_be_printed_is_no_verdict(repo):
    repo.change(STATIC, {"a.txt": ""})
    with open("/dev/full", "w") as full:
        done = subprocess.run([GATE, "run"], cwd=repo.path, env=repo.env, stdout=full)
    assert done.returncode == NO_VERDICT


@pytest.mark.parametrize(
    "arguments, said",
    [
        (["rnu"], "did you mean `run`"),
        (["run", "--bsae", "main"], "gate run --help"),
        (["run", "main"], "unexpected argument"),
        (["run", "--only", "secret"], "did you mean `secrets`"),
        (["run", "--only", ""], "names no stage"),
        (["run", "--format", "xml"], "unknown format"),
        (["run", "--shard", "3/2"], "I/N"),
        (["run", "--jobs", "0"], "--jobs"),
        (["run", "--worktree", "--head", "main"], "--worktree"),
        ([], "Usage:"),
    ],
)
def test_bad_arguments_give_no_verdict_and_say_why(repo, arguments, said):
    result = repo.gate(*arguments)
    assert result.code == NO_VERDICT and said in result.err


def test_every_command_has_help_with_examples(repo):
    commands = re.findall(r"(?m)^  ([\w-]+) +[A-Z]", repo.gate("--help").out)
    assert len(commands) == 16
    for command in commands:
        assert re.search(rf"(?s)Examples:\n.*gate {command}", repo.gate(command, "--help").out)
    assert re.fullmatch(r"gate \d+\.\d+\.\d+\n", repo.gate("--version").out)
