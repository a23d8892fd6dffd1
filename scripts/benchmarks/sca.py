"""The dependency stage beside osv-scanner and trivy, all offline.

The change adds a package-lock.json of 700 packages and ten source files. gate runs its three static
stages on it; the peers are trivy's secret scan of the checkout plus osv-scanner on the lockfile.
Both tools use the same 22,000 npm advisories, gate through its index and osv-scanner from the
export. The public test data is used where it is present, and otherwise lockfile and advisories are
generated. Building the index is not in that time, as it is done once for many runs; osv-scanner has
no such step.

The large lockfile has 5,000 packages on both sides, and every one changes its version. The large
export has 250,000 generated records of about the size of real ones, which makes it a ZIP64 archive.
"""

import json
import random
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

from harness import DATA, GATE, ROOT, Command, Figure, commit, git, measure, repository
from secret_scan import trivy

sys.path.append(str(ROOT / "tests/e2e"))
from support.osv import npm_lock, record

VERDICTS = (0, 1, 3)
REAL_LOCK = DATA / "lockfiles/package-lock/real-dependency-review-action-2026/package-lock.json"


def generated_lock(count: int, version: str) -> str:
    rng = random.Random(count)
    names = [f"package-{number}" for number in range(count)]
    packages = {
        f"{name}@{version}": {
            "license": "MIT",
            "dependencies": dict.fromkeys(rng.sample(names, 2), "^1.0.0"),
        }
        for name in names
    }
    return npm_lock(packages, direct=names[:50])


def generate_export(folder: Path, count: int) -> Path:
    """One package in a hundred of a generated lockfile has an advisory."""
    rng = random.Random(count)
    (folder / "npm").mkdir(parents=True)
    with zipfile.ZipFile(
        folder / "npm/all.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        for number in range(count):
            name = f"package-{number}" if number % 100 == 0 else rng.randbytes(8).hex()
            each = record(
                f"TEST-{number}", "npm", name, "1.0.1", details=rng.randbytes(150).hex() * 4
            )
            archive.writestr(f"TEST-{number}.json", json.dumps(each, indent=2))
    return folder


def update(exports: Path, index: Path) -> Command:
    return [GATE, "db", "update", "--from", exports, "--ecosystem", "npm", "--advisories", index]


def judge(stages: str, index: Path) -> Command:
    return [GATE, "run", "--base", "main", "--only", stages, "--advisories", index]


def add_lockfile_change(repo: Path) -> Path:
    """Returns the index. Its exports are in the folder `peer`, beside the repository."""
    exports, index = repo.parent / "peer/osv-scanner", repo.parent / "index"
    exports.parent.mkdir()
    if REAL_LOCK.exists():
        exports.symlink_to(DATA / "osv")
    else:
        generate_export(exports, 22000)
    measure(update(exports, index), runs=1)
    commit(repo, {".gate.yml": "lint: []\n"})
    git(repo, "checkout", "-q", "-b", "topic")
    lock = REAL_LOCK.read_text() if REAL_LOCK.exists() else generated_lock(700, "1.0.0")
    sources = {f"src/{n}.js": f"export const value{n} = {n};\n" * 50 for n in range(10)}
    commit(repo, sources | {"package-lock.json": lock})
    return index


def beside_peers() -> Iterator[Figure]:
    with repository() as repo:
        cache, index = repo.parent / "peer", add_lockfile_change(repo)
        (ours,) = measure(judge("lint,secrets,sca", index), cwd=repo, codes=VERDICTS)
        scanner = [
            "osv-scanner",
            "scan",
            "source",
            "--offline",
            "--no-resolve",
            "-L",
            "package-lock.json",
        ]
        env = {"OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY": str(cache)}
        secrets, osv = measure(trivy(repo), scanner, cwd=repo, env=env, runs=1, codes=(0, 1))
    yield Figure(
        "trivy's secret scan plus osv-scanner, over the three static stages",
        (secrets.seconds + osv.seconds) / ours.seconds,
        "x",
        at_least=20,
        detail=f"{secrets.seconds:.2f} s + {osv.seconds:.2f} s against {ours.seconds:.3f} s",
    )


def at_scale() -> Iterator[Figure]:
    with repository() as repo:
        exports, index = generate_export(repo.parent / "exports", 250000), repo.parent / "index"
        (built,) = measure(update(exports, index), runs=1)
        commit(repo, {"package-lock.json": generated_lock(5000, "1.0.1")})
        git(repo, "checkout", "-q", "-b", "topic")
        commit(repo, {"package-lock.json": generated_lock(5000, "1.0.0")})
        (judged,) = measure(judge("sca", index), cwd=repo, codes=(3,))
    cpu = f"{built.cpu_seconds:.1f} s of CPU"
    yield Figure("Indexing 250,000 advisories", built.seconds, "s", at_most=60, detail=cpu)
    yield Figure("Memory for indexing them", built.megabytes, "MB", at_most=500)
    cpu = f"{judged.cpu_seconds * 1000:.0f} ms of CPU"
    yield Figure("A 5,000-package lockfile", judged.seconds * 1000, "ms", at_most=300, detail=cpu)
    yield Figure("Memory for that lockfile", judged.megabytes, "MB", at_most=100)


def run() -> Iterator[Figure]:
    yield from beside_peers()
    yield from at_scale()
