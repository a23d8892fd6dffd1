"""How tall the comment is before anything is unfolded.

Each change is judged and posted on a real Gitea, and its pull request is opened in Chromium, in a
window of 1,280 by 900 pixels. The height is that of the whole comment, with Gitea's frame. The
pictures and the Markdown go to $GATE_PICTURES, or else to build/pictures.
"""

import os
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from browser import WINDOW, chromium
from harness import ROOT, Figure

sys.path.insert(0, str(ROOT / "tests/e2e"))

from support import shop  # noqa: E402
from support.gitea import Gitea  # noqa: E402
from support.osv import write_exports  # noqa: E402
from support.project import Project  # noqa: E402
from support.repo import BLOCK, PASS, REVIEW, Repo  # noqa: E402

PICTURES = Path(os.environ.get("GATE_PICTURES", ROOT / "build/pictures"))
MEASURE = """(() => {{
    const box = document.querySelector("#issuecomment-{id} .content").getBoundingClientRect();
    return {{x: box.x + scrollX, y: box.y + scrollY, width: box.width, height: box.height}};
}})()"""
UNFOLD = 'document.querySelectorAll(".markup details").forEach(fold => fold.open = true)'


@dataclass(frozen=True)
class Case:
    title: str
    code: int
    head: dict[str, str | None]
    base: dict[str, str] = field(default_factory=dict)
    variants: int = 0


UNUSED_IMPORT = {"shop/pricing.py": "import os\n\n\n" + shop.PRICING}
NO_COMMANDS = {".gate.yml": "lint: []\ntest: []\nsetup: off\n"}
SENSITIVE = {".gate.yml": shop.POLICY + "paths:\n  review: [shop/reports/**]\n"}
CASES = {
    "pass": Case("A pass", PASS, shop.PROVEN),
    "block": Case("A block with one cause", BLOCK, shop.ONE_BUG),
    "bump": Case(
        "A dependency bump",
        BLOCK,
        shop.web_app(shop.NEW_PACKAGES),
        shop.web_app(shop.OLD_PACKAGES) | NO_COMMANDS,
    ),
    "rename": Case(
        "A 40-file rename",
        REVIEW,
        shop.rename("reports", "exports"),
        shop.reports("reports") | SENSITIVE,
    ),
    "hollow": Case("A hollow test", REVIEW, shop.HOLLOW),
    "matrix": Case("A matrix of 3", BLOCK, shop.ONE_BUG, variants=3),
    "many": Case("120 tests with one cause", BLOCK, shop.ONE_BUG, shop.MANY_TESTS),
    "mixed": Case("A broken test and a lint error", BLOCK, shop.ONE_BUG | UNUSED_IMPORT),
    "causes": Case("Seven long errors", BLOCK, shop.many_bugs(7, True), shop.many_bugs(7, False)),
    "crowd": Case(
        "Those in a matrix of 8", BLOCK, shop.many_bugs(7, True), shop.many_bugs(7, False), 8
    ),
}


def post(gitea: Gitea, folder: Path, case: Case, index: Path) -> Project:
    project = Project(gitea, Repo(folder), shop.BASE | case.base, private=False)
    project.propose(case.head)
    matrix = [
        ("--variant", f"py3.{9 + n}", "--variants", case.variants) for n in range(case.variants)
    ]
    for options in matrix or [()]:
        result = project.judge("--advisories", index, *options)
        if result.code != case.code:
            raise RuntimeError(
                f"{case.title}: exit {result.code}, {result.err} {result.findings()}"
            )
    return project


def run() -> Iterator[Figure]:
    PICTURES.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary, Gitea() as gitea, chromium() as browser:
        root = Path(temporary)
        exports, index = write_exports(root / "exports", shop.ADVISORIES), root / "index"
        Repo(root).gate("db", "update", "--from", exports, "--advisories", index)
        for name, case in CASES.items():
            project = post(gitea, root / name, case, index)
            [comment] = project.comments()
            (PICTURES / f"{name}.md").write_text(comment["body"])
            browser.open(comment["pull_request_url"])
            box = browser.evaluate(MEASURE.format(**comment))
            (PICTURES / f"{name}.png").write_bytes(browser.photograph(box, 1.5))
            browser.evaluate(UNFOLD)
            unfolded = browser.evaluate(MEASURE.format(**comment))
            (PICTURES / f"{name}-unfolded.png").write_bytes(browser.photograph(unfolded, 1))
            yield Figure(case.title, round(box["height"]), "px", at_most=WINDOW["height"])
