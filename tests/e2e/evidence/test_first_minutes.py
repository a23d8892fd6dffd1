import json
import subprocess

import yaml
from support.machine import tool
from support.repo import PASS
from support.samples import BROKEN_CART, CART, STATIC

PROJECT = {
    "cart.py": CART["cart.py"],
    "tests/test_cart.py": "import cart\n\n\ndef test_adds():\n    assert cart.total([2, 3]) == 5\n",
    "pyproject.toml": "[tool.ruff]\n\n[tool.pytest.ini_options]\npythonpath = ['.']\n",
}


def test_init_writes_a_policy_that_works_and_a_workflow_that_passes_actionlint(repo):
    tool("ruff")
    repo.commit(PROJECT)
    assert repo.gate("init").code == PASS
    policy = yaml.safe_load((repo.path / ".gate.yml").read_text())
    assert "ruff" in policy["lint"][0] and "pytest" in policy["test"][0]

    workflow = repo.path / ".github/workflows/gate.yml"
    subprocess.run([tool("actionlint"), workflow], check=True, cwd=repo.path)
    assert yaml.safe_load(workflow.read_text())["jobs"]["judge"]["permissions"] == {
        "contents": "read",
        "pull-requests": "write",
        "statuses": "write",
    }
    assert "edited" in yaml.safe_load(workflow.read_text())[True]["pull_request"]["types"]
    repo.change({}, BROKEN_CART)
    assert repo.run().blocking_or_review() == ["test/broken"]


def test_init_writes_out_the_hosts_that_setup_may_reach(repo):
    package = {"version": "1.0.0", "resolved": "https://packages.example/a/-/a-1.0.0.tgz"}
    lock = {"lockfileVersion": 3, "packages": {"": {}, "node_modules/a": package}}
    repo.commit({"package.json": "{}", "package-lock.json": json.dumps(lock)})
    repo.gate("init")
    setup = json.loads(repo.gate("policy", "--format", "json").out)["setup"]
    assert setup["run"] == "npm ci" and "packages.example" in setup["network"]


def test_init_overwrites_nothing(repo):
    mine = STATIC | {".gitea/workflows/gate.yml": "# mine\n"}
    repo.commit(mine)
    assert repo.gate("init").out.count("Kept") == 2
    assert repo.git("status", "--porcelain") == ""


def test_doctor_names_each_gap_with_its_remedy(repo, tmp_path):
    repo.commit({".gate.yml": "lint: []\ntest: no-such-runner --all\n"})
    result = repo.gate("doctor", "--advisories", tmp_path / "absent")
    lines = {line.split()[1]: line for line in result.out.splitlines() if line[0] != " "}
    assert result.code == 1
    assert lines["sandbox"].startswith("ok") and "namespaces" in lines["sandbox"]
    assert lines["tests"].startswith("gap") and "Install no-such-runner" in result.out
    assert lines["advisories"].startswith("gap") and "gate db update" in result.out


def test_a_repository_without_a_commit_is_told_to_make_one(repo):
    for command in ("init", "doctor", "run"):
        result = repo.gate(command)
        assert "has no commit yet" in result.out + result.err, result
