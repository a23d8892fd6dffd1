"""Many small changes in one repository, so that one run of gate judges them all."""

import re
from textwrap import dedent

EDIT = re.compile(r"«(.*?)(?:¦(.*?))?»", re.S)


def sides(text):
    """`«old¦new»` is an edit and `«old»` a removal. A text without either is a new file."""
    text = dedent(text).lstrip("\n")
    if "«" not in text:
        return None, text
    return EDIT.sub(lambda edit: edit[1], text), EDIT.sub(lambda edit: edit[2] or "", text)


def judge(repo, files, *options):
    both = {path: sides(text) for path, text in files.items()}
    base = {path: old for path, (old, _) in both.items() if old is not None}
    head = {path: new for path, (old, new) in both.items() if new != old}
    repo.change({".gate.yml": "lint: []\n"} | base, head)
    result = repo.run("--only", "lint", *options)
    assert result.findings("change/syntax") + result.findings("gate/") == []
    return result


def flagged(result, rule):
    return {finding["path"] for finding in result.findings(rule)}
