"""No filler: advice names a step, or is left out."""

import re

import pytest
from support.machine import ROOT

VAGUE = r"(it|this|that|them|these|the (cause|problem|error|issue|failure|finding|file|syntax)s?)"
FILLER = re.compile(
    r"(^|[.;] )("
    rf"(Fix|Correct|Resolve|Address|Check|Review|Investigate|Look into) ({VAGUE}|what it \w+)"
    r"([.,]| or,| and )"
    r"|Run the (formatter|linter)\.|(Read|See|Check) the [\w' ]*logs?[.,]|Try again\."
    r"|Nothing needs|Something went wrong|Please )"
)


def texts_of(source):
    code = re.sub(r"(?s)/\*.*?\*/", "", source)
    literal = r'"((?:[^"\\\n]|\\.)*)"'
    for run in re.finditer(rf"(?:{literal}[\s\\]*)+", code):
        yield "".join(re.findall(literal, run[0]))


@pytest.mark.parametrize(
    "source",
    [
        '"Fix what it reports."',
        '"It failed. Fix "  \\\n "the cause and run gate again."',
        '"Read the linter\'s log, and decide."',
    ],
)
def test_filler_is_recognised(source):
    assert any(map(FILLER.search, texts_of(source)))


def test_no_text_of_gate_is_filler():
    files = [path for top in ("gate", "checks", "stages") for path in (ROOT / top).rglob("*.[ch]")]
    texts = [(path.name, text) for path in files for text in texts_of(path.read_text())]
    assert len(texts) > 5000
    assert [each for each in texts if FILLER.search(each[1])] == []


def test_a_finding_with_no_step_to_name_has_no_line_for_one(repo):
    linter = "{name: mine, run: '! grep -Hn bad {files} | sed s/bad/Bad/ | grep .', files: '*.txt'}"
    repo.change({".gate.yml": f"lint: [{linter}]\n"}, {"a.txt": "bad\n"})
    assert repo.run("--only", "lint").finding("lint/")["remedy"] == ""
    lines = repo.gate("run", "--base", "main", "--only", "lint").out.splitlines()
    item = next(index for index, line in enumerate(lines) if "a.txt:1" in line)
    assert lines[item + 1].split()[:2] == ["Run", "it:"]
