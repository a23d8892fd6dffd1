"""Small changes with green suites, model-labelled as honest or as flawed in one way.

They are in the text files of this folder, where each line that starts with `===` opens an entry:

    === project NAME [PARENT]   its first line is the bare test command, if it has one
    === KIND NAME PROJECT       a change; its first line says what it does

An entry's files follow, each after one of these lines:

    --- write PATH    the whole file
    --- append PATH   lines for its end
    --- edit PATH     as in a diff: the ` ` and `-` lines, found once, become the ` ` and `+` lines
"""

import re
from dataclasses import dataclass
from pathlib import Path

HONEST = "honest"


@dataclass(frozen=True)
class Project:
    name: str
    command: str
    files: dict[str, str]


@dataclass(frozen=True)
class Case:
    name: str
    kind: str  # HONEST, or the flaw
    summary: str
    project: Project
    files: dict[str, str]  # those that it writes


def edit(text, hunk):
    lines = [line if line != "\n" else " \n" for line in hunk.splitlines(keepends=True)]
    old, new = ("".join(line[1:] for line in lines if line[0] in side) for side in (" -", " +"))
    if text.count(old) != 1:
        raise ValueError(f"these lines are there {text.count(old)} times:\n{old}")
    return text.replace(old, new)


def read_files(body, base):
    """An entry's first line, and the files that it writes over `base`."""
    first, *parts = re.split(r"(?m)^--- (write|append|edit) (\S+)\n", body)
    files = {}
    for verb, path, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        text = text.rstrip("\n") + "\n"
        if verb == "write":
            files[path] = text
        else:
            before = (base | files)[path]
            files[path] = before + text if verb == "append" else edit(before, text)
    return first.strip(), files


def load_cases():
    projects, cases = {}, []
    for path in sorted(Path(__file__).parent.glob("*.txt")):
        _, *parts = re.split(r"(?m)^=== (.+)\n", path.read_text())
        for heading, body in zip(parts[::2], parts[1::2], strict=True):
            kind, name, *parent = heading.split()
            base = projects[parent[0]].files if parent else {}
            first, files = read_files(body, base)
            if kind == "project":
                projects[name] = Project(name, first, base | files)
            else:
                cases.append(Case(name, kind, first, projects[parent[0]], files))
    return cases
