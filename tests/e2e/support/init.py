"""Runs `gate init` on a project, and reads what it wrote and printed."""

import re
import textwrap

import yaml

from support.repo import PASS
from support.samples import CART

PINNED = "acme/gate@" + "a" * 40
PYTHON = {
    "cart.py": CART["cart.py"],
    "tests/test_cart.py": "import cart\n\n\ndef test_adds():\n    assert cart.total([2, 3]) == 5\n",
    "pyproject.toml": "[tool.pytest.ini_options]\npythonpath = ['.']\n",
}


def workflow(*commands, name="ci", **job):
    """A workflow with one job. A command is a script, or a whole step."""
    steps = [{"run": textwrap.dedent(step)} if isinstance(step, str) else step for step in commands]
    jobs = {"test": {"runs-on": "ubuntu-latest", **job, "steps": steps}}
    text = yaml.safe_dump({"on": "pull_request", "jobs": jobs}, sort_keys=False)
    return {f".github/workflows/{name}.yml": text.encode()}


class Initialised:
    def __init__(self, repo, files, folder=".github"):
        repo.commit(files)
        self.result = repo.gate("init", "--action", PINNED)
        assert self.result.code == PASS, self.result
        self.out = self.result.out
        self.policy_text = (repo.path / ".gate.yml").read_text()
        self.policy = yaml.safe_load(self.policy_text)
        assert repo.gate("policy").code == PASS
        path = ".gitlab/gate.yml" if folder == ".gitlab" else f"{folder}/workflows/gate.yml"
        self.text = (repo.path / path).read_text()
        self.workflow = yaml.safe_load(self.text)
        self.job = self.workflow.get("jobs", self.workflow)["judge"]

    def commands(self, key):
        return [entry["run"] for entry in self.policy.get(key, [])]

    def coverage(self, words):
        """What is said of the first step that has these words."""
        rows = re.findall(r"(?m)^  ((?:not |partly )?covered|no check) +(.*)", self.out)
        found = [coverage for coverage, text in rows if words in text]
        assert found, self.out
        return found[0]

    def step(self, action):
        return next(step for step in self.job["steps"] if step.get("uses", "").startswith(action))
