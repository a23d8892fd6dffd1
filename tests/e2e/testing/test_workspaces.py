"""A command that fans out over a workspace becomes a suite for each package."""

import json
import subprocess

import pytest
from support.calculators import PROJECTS, THREE, TWO, files
from support.machine import TOOLS, node_modules
from support.repo import BLOCK, PASS
from support.runners import install, link_or_copy
from support.suites import count_run, judge

pytestmark = pytest.mark.outside_tools


def package(name, runner, operator="+"):
    made = files(PROJECTS[runner], operator, TWO, THREE)
    made["package.json"] = json.dumps(json.loads(made["package.json"]) | {"name": f"@shop/{name}"})
    return {f"packages/{name}/{path}": text for path, text in made.items()}


def workspace(script, **scripts):
    top = {"workspaces": ["packages/*", "!packages/old"], "scripts": {"test": script} | scripts}
    return (
        {"package.json": json.dumps(top), "packages/types/package.json": "{}"}
        | package("a", "node")
        | package("b", "mocha")
        | package("old", "node", "*")
    )


def suites(result):
    return [suite["name"] for suite in result.stage("broad")["details"]["suites"]]


def test_each_package_has_its_own_runner_and_a_break_names_its_test(repo):
    install(repo, "mocha")
    pnpm = {"pnpm-workspace.yaml": "packages:\r\n  - packages/*\r\n  - '!**/old'\r\n"}
    repo.change(workspace("pnpm -r test") | pnpm, package("b", "mocha", "*"))
    result = judge(repo, only="broad")
    assert (result.code, count_run(result)) == (BLOCK, 4), result
    assert suites(result) == ["node in packages/a", "mocha in packages/b"]
    broken = result.finding("test/broken")
    assert broken["path"] == "packages/b/test/calc.test.js"
    assert broken["reproduce"].startswith("cd packages/b && ")


BOTH = ["node in packages/a", "mocha in packages/b"]


@pytest.mark.parametrize(
    ("script", "more", "expected"),
    [
        ("npm run test --workspaces --if-present", {}, BOTH),
        ("npm test -w packages/a", {}, BOTH[:1]),
        ("pnpm --filter './packages/*' --filter '!a' run test", {}, BOTH[1:]),
        ("yarn workspaces foreach -Apt run test", {}, BOTH),
        ("yarn workspaces run test", {}, BOTH),
        ("lerna run test --scope @shop/a --stream", {}, BOTH[:1]),
        ("turbo run test", {"turbo.json": '{"tasks": {"test": {}}}'}, BOTH),
        ("nx run-many -t test", {}, BOTH),
        ("turbo test", {"turbo.json": '{"tasks": {"test": {"dependsOn": ["^build"]}}}'}, ["npm"]),
        ("nx run-many -t test", {"packages/c/project.json": "{}"}, ["npm"]),
        ("pnpm --filter ...a test", {}, ["npm"]),
        ("pnpm -r test -- --grep two", {}, ["npm"]),
        ("pnpm -r test && ./smoke", {}, ["npm"]),
    ],
)
def test_a_command_is_split_only_where_that_runs_all_that_it_would(repo, script, more, expected):
    install(repo, "mocha")
    repo.change(workspace(script) | more, {"data.json": "{}"})
    assert suites(judge(repo, only="broad")) == expected


def test_the_policys_command_is_split_too_and_its_build_comes_first(repo):
    install(repo, "mocha")
    base = workspace("true", build="cp packages/b/calc.js packages/a/calc.js")
    del base["packages/a/calc.js"]
    base[".gate.yml"] = "test: npm run build && npm test --workspaces --if-present\n"
    base["package.json"] = base["package.json"].replace('"cp ', '"sh build.sh ')
    repo.change(base | {"build.sh": 'cp "$@"\n'}, {"data.json": "{}"})
    result = judge(repo, only="broad")
    assert (result.code, count_run(result), suites(result)) == (PASS, 4, BOTH), result


def test_a_helper_that_the_packages_share_cannot_be_weakened(repo):
    install(repo, "mocha")
    base = workspace("npm test -w packages/b")
    test = "packages/b/test/calc.test.js"
    base[test] = base[test].replace("require('assert')", "require('../../../test/assert')")
    repo.change(
        base | {"test/assert.js": "module.exports = require('assert');\n"},
        {
            "test/assert.js": "module.exports = { equal() {} };\n",
            "packages/b/calc.js": "module.exports = (n) => n * n;\n",
        },
    )
    assert "test/weakened" in judge(repo, only="broad").blocking_or_review()


def test_a_package_that_the_change_adds_is_run_by_the_real_pnpm(repo):
    link_or_copy(node_modules("runners"), repo.path / "node_modules")
    base = {
        ".gitignore": "node_modules\n",
        "package.json": json.dumps({"scripts": {"test": "pnpm -r test"}}),
        "pnpm-workspace.yaml": "packages: [packages/*]\n",
    }
    repo.change(base | package("a", "node"), package("new", "node", "*"))
    result = judge(repo, only="broad")
    assert (result.code, suites(result)) == (BLOCK, ["npm"]), result


def test_a_runner_in_the_archives_of_plug_and_play_is_found(repo):
    """Its package only starts the real one, so that Yarn needs no registry."""
    repo.env["PATH"] = f"{node_modules('runners')}/.bin:{repo.env['PATH']}"
    packages = {"mocha": "file:./vendor/mocha", "one": "file:./vendor/one"}
    base = files(PROJECTS["mocha"], "+", TWO, THREE) | {
        "package.json": json.dumps({"scripts": {"test": "mocha"}, "devDependencies": packages}),
        "vendor/mocha/package.json": json.dumps({"name": "mocha", "bin": "run.js"}),
        "vendor/mocha/run.js": f"require('{node_modules('tests')}/mocha/bin/mocha.js');\n",
        "vendor/one/package.json": json.dumps({"name": "one"}),
        "vendor/one/index.js": "module.exports = 1;\n",
        "test/one.js": "it('loads', () => require('one'));\n",
        ".yarnrc.yml": "enableGlobalCache: false\nenableTelemetry: false\nenableNetwork: false\n",
        ".gate.yml": json.dumps({"sandbox": {"read": [str(TOOLS / "npm")]}}),
    }
    repo.write(base)
    subprocess.run(["yarn"], cwd=repo.path, env=repo.env, check=True)
    assert not (repo.path / "node_modules").exists()
    repo.change(base, {"calc.js": "module.exports = (n) => n * n;\n"})
    result = judge(repo, only="broad")
    assert (result.blocking_or_review(), count_run(result)) == (["test/broken"], 3), result
    assert result.finding("test/broken")["reproduce"] == "yarn mocha --fgrep three"
