"""Under every runner, calls are recorded and made, and the test to paste is one of that runner."""

import json

import pytest
from support.behavior import RULE, compare, edit, excerpts
from support.suites import judge

pytestmark = pytest.mark.outside_tools

PYTHON = "def fee(weight):\n    return 15 if weight >= 20 else 5\n"
SCRIPT = "function fee(weight) {\n  return weight >= 20 ? 15 : 5;\n}\n"
COMMON_JS = SCRIPT + "module.exports = { fee };\n"
TYPED = """
import type { Parcel } from './types';
export const fee = ({ weight }: Parcel, unit: 'kg' | 'lb'): number => (weight >= 20 ? 15 : 5);
"""
CASE = "import {}\nfrom shop import fee\nclass T({}):\n    def test_fee(self):\n        fee(1)\n"
REQUIRE = "const assert = require('assert');\nconst { fee } = require('../shop');\n"


def script(command, test, source=COMMON_JS, ending="js", **package):
    files = {
        "package.json": json.dumps({"scripts": {"test": command}} | package),
        f"test/shop.test.{ending}": test,
    }
    return f"shop.{ending}", source, files


def python(test, **files):
    return "shop.py", PYTHON, {"tests/__init__.py": "", "tests/test_shop.py": test} | files


DJANGO = {
    "manage.py": "import os, sys\nfrom django.core.management import execute_from_command_line\n"
    "os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'settings')\nexecute_from_command_line()\n",
    "settings.py": "SECRET_KEY = 'x'\nINSTALLED_APPS = []\n",
}
VITEST = script(
    "vitest", "import { expect, test } from 'vitest';\ntest('a', () => {});\n", TYPED, "ts"
)
VITEST[2]["types.ts"] = "export interface Parcel {\n  weight: number;\n  note?: string;\n}\n"
PROJECTS = {
    "pytest": python("from shop import fee\ndef test_fee():\n    fee(1)\n"),
    "unittest": python(CASE.format("unittest", "unittest.TestCase")),
    "django": python(CASE.format("django.test", "django.test.SimpleTestCase"), **DJANGO),
    "jest": script("jest", REQUIRE + "test('a', () => void fee(1));\n"),
    "mocha": script("mocha", REQUIRE + "it('a', () => void fee(1));\n"),
    "node": script(
        "node --test",
        "import assert from 'assert';\nimport test from 'node:test';\n"
        "import fee from '../shop.js';\ntest('a', () => void fee(1));\n",
        "export default " + SCRIPT,
        type="module",
    ),
    "vitest": VITEST,
    "ava": script(
        "ava", REQUIRE + "const test = require('ava');\ntest('a', (t) => t.is(fee(1), 5));\n"
    ),
    "ava with options": script(
        "CI=1 ava", REQUIRE + "const test = require('ava');\ntest('a', (t) => t.is(fee(1), 5));\n"
    ),
    "node-tap": script(
        "tap --disable-coverage --allow-empty-coverage",
        REQUIRE + "const t = require('tap');\nt.test('a', async (t) => t.equal(fee(1), 5));\n",
    ),
}


@pytest.mark.parametrize("name", PROJECTS)
def test_a_boundary_is_found_and_its_test_passes_on_the_base_and_fails_here(repo, name):
    path, source, files = PROJECTS[name]
    edit(repo, path, source, {">= 20": "> 20"}, files, name.split()[0])
    result = compare(repo)
    call, *outcomes = excerpts(result)["fee"]
    assert "20" in call and outcomes == ["15", "5"]

    unit = next(path for path in files if path.endswith(("test_shop.py", ".test.js", ".test.ts")))
    pasted = result.finding(RULE)["suggested_test"]
    indent = "    " * ("(self)" in pasted)
    lines = "".join(f"{indent}{line}\n" for line in pasted.split("\n"))
    repo.advance({unit: files[unit] + lines, ".gate.yml": "strength: {coverage: false}\n"})
    assert "behaves" in judge(repo, only="broad").finding("test/broken")["test"]
