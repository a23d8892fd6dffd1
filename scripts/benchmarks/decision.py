"""How long a reviewer waits after approving, beside the run that made the verdict.

A change that needs review is judged and posted on a real Gitea; its suite takes 60 seconds. The
time runs from sending the approval, through `gate run --post`, until Gitea reports the status as
green. It leaves out what a CI service takes to start the job. Each approval is then dismissed.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import ROOT, Figure

sys.path.insert(0, str(ROOT / "tests/e2e"))

from support.changes import DOUBTFUL  # noqa: E402
from support.gitea import Gitea  # noqa: E402
from support.project import Project  # noqa: E402
from support.repo import Repo  # noqa: E402

ROUNDS = 7
BASE = {
    ".gate.yml": "lint: []\ntest: python3 -m pytest\n",
    "test_slow.py": "import time\n\nimport pytest\n\n\n"
    "@pytest.mark.parametrize('n', range(60))\ndef test_waits(n):\n    time.sleep(1)\n",
}


def seconds_until(project: Project, state: str, act: Callable[[], object]) -> float:
    start = time.monotonic()
    act()
    result = project.judge()
    if project.statuses() != {"gate": state}:
        raise RuntimeError(f"the status is not {state}: {result}")
    return time.monotonic() - start


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as temporary, Gitea() as gitea:
        project = Project(gitea, Repo(Path(temporary)), BASE)
        project.propose(DOUBTFUL)
        whole = seconds_until(project, "pending", lambda: None)
        reviews: list[dict[str, object]] = []
        times: dict[str, list[float]] = {"approval to green": [], "dismissal to pending": []}
        for _ in range(ROUNDS):
            times["approval to green"].append(
                seconds_until(
                    project, "success", lambda: reviews.append(project.review(project.reviewer))
                )
            )
            times["dismissal to pending"].append(
                seconds_until(project, "pending", lambda: project.dismiss(reviews[-1]))
            )
    for name, each in times.items():
        median = statistics.median(each)
        detail = (
            f"{median / whole:.3f} times the full run of {whole:.0f} s; at most {max(each):.2f} s"
        )
        yield Figure(f"From {name}", median, "s", at_most=3, detail=detail)
