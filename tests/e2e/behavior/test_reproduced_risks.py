"""A risky finding says "reproduced" only if a marker has shown."""

from support.behavior import compare, policy, python_tests, script_tests

PYTHON = """
import os
import subprocess
import tarfile


def count_lines(name):
    return subprocess.run(f"wc -l {name}", shell=True, capture_output=True).stdout


def count_checked(name):
    if not name.isalnum():
        raise ValueError(name)
    return os.system("wc -l " + name)


def calculate(formula):
    return eval(formula)


def find_user(conn, name):
    return conn.execute(f"SELECT * FROM users WHERE name = '{name}'").fetchall()


def find_escaped(conn, name):
    name = name.replace("'", "''")
    return conn.execute(f"SELECT * FROM users WHERE name = '{name}'").fetchall()


def unpack(archive, folder):
    with tarfile.open(archive) as tar:
        tar.extractall(folder)
"""
SCRIPT = """
const { exec } = require('child_process');

function list(folder) {
  exec(`ls ${folder}`);
}
function calculate(formula) {
  return eval(formula);
}
async function findUser(db, name) {
  return db.query(`SELECT * FROM users WHERE name = '${name}'`);
}
function listChecked(folder) {
  exec(`ls ${folder.replace(/\\W/g, '')}`);
}
module.exports = { list, calculate, findUser, listChecked };
"""


def judge_risks(repo, base, path, source):
    repo.change(policy(lint=[]) | base | {path: ""}, {path: source})
    result = compare(repo, only="lint,broad")
    risks = result.findings("risky/")
    assert all(risk["action"] == "review" for risk in risks)
    assert all(risk["message"].endswith("(reproduced)") == ("reproduced" in risk) for risk in risks)
    shown = [risk for risk in risks if "reproduced" in risk]
    calls = {risk["excerpt"].split("\n")[-1].partition("(")[0]: risk["rule"] for risk in shown}
    return calls, len(risks) - len(shown)


def test_python(repo):
    assert judge_risks(repo, python_tests(), "shop.py", PYTHON) == (
        {
            "count_lines": "risky/shell",
            "calculate": "risky/eval",
            "find_user": "risky/sql",
            "unpack": "risky/file",
        },
        2,
    )


def test_javascript(repo):
    assert judge_risks(repo, script_tests(), "shop.js", SCRIPT) == (
        {"list": "risky/shell", "calculate": "risky/eval", "await findUser": "risky/sql"},
        1,
    )
