"""gate beside Stryker, on the same changed lines, from the start of each command to its end.

The generated project has 20 modules and 240 tests that compute for about 10 ms each, under
vitest, jest and mocha in turn. The change adds a function and its tests to three modules.
Stryker gets those functions' line ranges, its plugin for the runner, coverage for each test and
both cores. gate's time is that of its whole test stages, so it also has the suite's own run, that
of the old tests and the proof on the base; a second figure takes those away. Both use Node.js 22.

gate makes about one mutant a line and Stryker makes all that it can, so the counts differ.
"""

import json
from collections.abc import Iterator
from pathlib import Path

from harness import (
    ENV,
    GATE,
    TOOLS,
    Figure,
    commit,
    count_mutants,
    git,
    measure,
    output_of,
    repository,
    share_packages,
)

MODULES = 20
CHANGED = 3
NODE = {"PATH": f"{TOOLS}/conda/nodejs-22/bin:{ENV['PATH']}"}
GATE_RUN = [GATE, "run", "--base", "main", "--only", "focused,broad", "--jobs", "2"]
STRYKER = ["node_modules/.bin/stryker", "run"]
ES_MODULES = "--experimental-vm-modules"
SCRIPTS = {"vitest": "vitest run", "jest": f"NODE_OPTIONS={ES_MODULES} jest", "mocha": "mocha"}

MODULE = """\
export function subtotal(lines) {
  return lines.reduce((sum, line) => sum + line.price * line.quantity, 0);
}

export function tax(amount, rate) {
  if (rate < 0) {
    throw new RangeError('the rate is negative');
  }
  return Math.floor((amount * rate) / 100);
}
"""
# The limit differs from module to module, so that no function is a copy of another.
ADDED = """
export function quote(lines, customer) {
  let total = 0;
  let weight = 0;
  for (const line of lines) {
    const bulk = line.quantity >= 10 ? 0.9 : 1;
    total += Math.round(line.price * line.quantity * bulk);
    weight += line.weight * line.quantity;
  }
  if (customer.tier === 'gold' && total > LIMIT) {
    total -= 500;
  }
  const shipping = weight > 20 ? 900 + (weight - 20) * 15 : 400;
  if (customer.pickup || lines.length === 0) {
    return total;
  }
  return total + shipping;
}
"""
# Stands for a test's fixtures: building and checking a few thousand records.
FIXTURE = """\
export function catalogue() {
  const rows = Array.from({ length: 4000 }, (_, id) => ({ id, name: `no. ${(id * 79) % 4000}` }));
  return JSON.parse(JSON.stringify(rows)).sort((a, b) => (a.name < b.name ? -1 : 1));
}
"""
TEST = """
it('{name}', () => {{
  assert.equal(catalogue().length, 4000);
  assert.equal(part.{call}, {result});
}});
"""
QUOTES = [
    ("[], {}", 0),
    ("[{ price: 100, quantity: 2, weight: 1 }], {}", 600),
    ("[{ price: 100, quantity: 10, weight: 1 }], { pickup: true }", 900),
    ("[{ price: 100, quantity: 3, weight: 10 }], {}", 1350),
    ("[{ price: 9000, quantity: 1, weight: 20 }], { tier: 'gold' }", 8900),
    ("[{ price: 900, quantity: 1, weight: 1 }], { tier: 'gold' }", 1300),
]


def old_tests(index: int, runner: str) -> str:
    head = "import { it } from 'vitest';\n" if runner == "vitest" else ""
    head += "import assert from 'node:assert/strict';\n"
    head += "import { catalogue } from '../fixtures/catalogue.js';\n"
    head += f"import * as part from '../src/part{index}.js';\n"
    calls = [(f"subtotal([{{ price: 7, quantity: {n} }}])", 7 * n) for n in range(6)]
    calls += [(f"tax(1000, {n})", 10 * n) for n in range(6)]
    return head + write_tests(f"part {index} adds up", calls)


def write_tests(name: str, calls: list[tuple[str, int]]) -> str:
    return "".join(
        TEST.format(name=f"{name} {n}", call=call, result=result)
        for n, (call, result) in enumerate(calls)
    )


def stryker_settings(runner: str) -> str:
    first, last = MODULE.count("\n") + 1, (MODULE + ADDED).count("\n")
    return json.dumps(
        {
            "testRunner": runner,
            "plugins": [f"@stryker-mutator/{runner}-runner"],
            "testRunnerNodeArgs": [ES_MODULES] if runner == "jest" else [],
            "coverageAnalysis": "perTest",
            "concurrency": 2,
            "mutate": [f"src/part{index}.js:{first}-{last}" for index in range(CHANGED)],
            "reporters": ["json"],
        }
    )


def write_change(repo: Path, runner: str) -> None:
    files = {
        ".gitignore": "node_modules\nreports\n.stryker-tmp\n",
        "package.json": json.dumps({"type": "module", "scripts": {"test": SCRIPTS[runner]}}),
        "stryker.config.json": stryker_settings(runner),
        "fixtures/catalogue.js": FIXTURE,
    }
    for index in range(MODULES):
        files[f"src/part{index}.js"] = MODULE
        files[f"test/part{index}.test.js"] = old_tests(index, runner)
    commit(repo, files)
    git(repo, "checkout", "-q", "-b", "topic")
    calls = [(f"quote({arguments})", result) for arguments, result in QUOTES]
    for index in range(CHANGED):
        files[f"src/part{index}.js"] += ADDED.replace("LIMIT", str(5000 + 100 * index))
        files[f"test/part{index}.test.js"] += write_tests(f"part {index} quotes", calls)
    commit(repo, files)
    share_packages(TOOLS / "npm/mutants", repo)


def describe_stryker(repo: Path) -> str:
    report = json.loads((repo / "reports/mutation/mutation.json").read_text())
    mutants = [mutant for file in report["files"].values() for mutant in file["mutants"]]
    killed = sum(mutant["status"] in ("Killed", "Timeout") for mutant in mutants)
    return f"{len(mutants)} mutants, {killed} killed"


def compare(runner: str) -> Iterator[Figure]:
    with repository() as repo:
        write_change(repo, runner)
        [bare] = measure(["npm", "test"], cwd=repo, env=NODE, runs=1)
        report = json.loads(output_of([*GATE_RUN, "--format", "json"], repo, env=NODE))
        mutants, killed = count_mutants(report)
        policy = repo.parent / "plain.yml"
        policy.write_text("strength: {coverage: false}\n")
        without = [*GATE_RUN, "--policy", policy]
        ours, plain, theirs = measure(GATE_RUN, without, STRYKER, cwd=repo, env=NODE, runs=1)
        detail = (
            f"{ours.seconds:.1f} s ({mutants} mutants, {killed} killed) against "
            f"{theirs.seconds:.1f} s ({describe_stryker(repo)}); "
            f"the suite takes {bare.seconds:.1f} s"
        )
    name = f"Faster than Stryker, with {runner}"
    yield Figure(name, theirs.seconds / ours.seconds, "x", at_least=3, detail=detail)
    added = ours.seconds - plain.seconds
    name += ", counting only probes and mutants"
    yield Figure(name, theirs.seconds / added, "x", at_least=3, detail=f"{added:.1f} s")


def run() -> Iterator[Figure]:
    for runner in SCRIPTS:
        yield from compare(runner)
