"""Small projects for comparing behaviour with the base."""

import json
import subprocess

from support.machine import tool
from support.runners import install
from support.suites import judge, unit_test

RULE = "test/behavior"
AI = "A change\n\nCo-authored-by: Claude <noreply@anthropic.com>"
MEAN = """
def mean(prices, digits=2):
    if not prices:
        return 0
    return round(sum(prices) / len(prices), digits)
"""


def policy(inputs=800, **more):
    """The count of inputs ends the search, and never the clock."""
    settings = {"strength": {"mutants": 0}, "behavior": {"inputs": inputs, "time": "10m"}}
    return {".gate.yml": json.dumps(settings | more)}


def python_tests(*lines):
    body = "\n".join(["import shop", *lines])
    return {"tests/__init__.py": "", "tests/test_shop.py": unit_test(body)}


def script_tests(*lines):
    body = "\n".join(lines)
    return {
        "package.json": json.dumps({"scripts": {"test": "node --test"}}),
        "test/shop.test.js": "const assert = require('assert');\nconst shop = require('../shop');\n"
        f"require('node:test')('shop', async () => {{\n{body}\n}});\n",
    }


def vitest_files(body=""):
    return {
        "package.json": json.dumps({"type": "module", "scripts": {"test": "vitest"}}),
        "shop.test.ts": "import { expect, test } from 'vitest';\nimport * as shop from './shop';\n"
        f"test('shop', () => {{\n{body}\nexpect(shop).toBeDefined();\n}});\n",
    }


def compare(repo, *arguments, only="broad", **options):
    return judge(repo, *arguments, only=only, **options)


def edit(repo, path, source, edits, others, runner=None):
    """The change makes each of `edits`, a map from old text to new, in `source`."""
    if runner:
        install(repo, runner)
    edited = source
    for old, new in edits.items():
        assert old in edited
        edited = edited.replace(old, new)
    repo.change(policy() | others | {path: source}, {path: edited})


def compare_python(repo, source, edits, *calls, **settings):
    edit(repo, "shop.py", source, edits, python_tests(*calls) | policy(**settings))
    return compare(repo)


def compare_script(repo, source, edits, *calls, **settings):
    edit(repo, "shop.js", source, edits, script_tests(*calls) | policy(**settings))
    return compare(repo)


def excerpts(result):
    """For each function with a finding: the lines of the call, what was, and what is."""
    shown = {}
    for finding in result.findings(RULE):
        *call, before, now = finding["excerpt"].split("\n")
        outcomes = [line.partition(":")[2].strip() for line in (before, now)]
        shown[finding["message"].split("`")[1]] = ("\n".join(call), *outcomes)
    return shown


def statuses(repo, files, *command):
    """Of the command on the base and on the head."""
    found = []
    for name in ("main", "topic"):
        repo.git("checkout", "-q", name)
        repo.write(files)
        found.append(subprocess.run(command, cwd=repo.path, capture_output=True).returncode)
    return found


def unittest_statuses(repo, finding):
    """The same for a finding's test to paste."""
    pasted = finding["suggested_test"].replace("\n", "\n    ")
    files = {"test_pasted.py": f"import unittest\nclass T(unittest.TestCase):\n    {pasted}\n"}
    return statuses(repo, files, tool("python3"), "-B", "-m", "unittest", "test_pasted")
