import json

import pytest
from support.machine import node_modules, tool
from support.registries import Npm, files_in
from support.repo import PASS

pytestmark = pytest.mark.outside_tools

TEST = """const { test } = require('node:test');
test('greets', () => require('node:assert').equal(require('greet').hello(), '1.0.0'));
"""
BERRY = "unsafeHttpWhitelist: [127.0.0.1]\nenableTelemetry: false\n"


def program(package, path):
    return [tool("node"), str(node_modules("managers") / package / path)]


def manifest(version, **more):
    members = {"name": "app", "scripts": {"test": "node --test"}}
    return json.dumps(members | {"dependencies": {"greet": version}} | more)


@pytest.fixture
def registry(repo, serve):
    made = serve(Npm)
    repo.env |= {"npm_config_registry": made.url, "YARN_NPM_REGISTRY_SERVER": made.url}
    return made


def publish(registry, package):
    files = files_in(node_modules("managers") / package)
    registry.add(files)
    return json.loads(files["package.json"])["version"]


def sides(lock, command, lockfile, more=None, **members):
    files = {"greet.test.js": TEST} | (more or {})
    return [
        lock(files | {"package.json": manifest(version, **members)}, command, lockfile)
        for version in ("1.0.0", "2.0.0")
    ]


def test_npm(registry, lock, upgrade_breaks):
    upgrade_breaks(*sides(lock, ["npm", "install"], "package-lock.json"), "`npm ci`")


def test_npm_without_a_lockfile_in_a_subfolder(registry, upgrade_breaks):
    base = {"web/package.json": manifest("1.0.0"), "web/greet.test.js": TEST}
    upgrade_breaks(base, {"web/package.json": manifest("2.0.0")}, "`npm install` in `web`")


def test_the_pinned_pnpm_is_fetched(registry, lock, upgrade_breaks):
    pinned = f"pnpm@{publish(registry, 'pnpm')}+sha512.0"
    install = [*program("pnpm", "bin/pnpm.cjs"), "install"]
    both = sides(lock, install, "pnpm-lock.yaml", packageManager=pinned)
    upgrade_breaks(*both, "`pnpm install --frozen-lockfile`")
    assert registry.sent("GET", "/pnpm-.*tgz")


def test_a_workspace_is_installed_once_at_its_root(registry, lock, upgrade_breaks):
    publish(registry, "pnpm")
    policy = "test: [{run: node --test, dir: packages/a}, {run: node --test, dir: packages/b}]"
    files = {
        "package.json": "{}",
        "pnpm-workspace.yaml": "packages: ['packages/*']\n",
        "packages/b/package.json": manifest("1.0.0", name="b"),
        "packages/b/greet.test.js": TEST,
        "packages/a/greet.test.js": TEST,
        ".gate.yml": policy,
    }
    install = [*program("pnpm", "bin/pnpm.cjs"), "install"]
    both = [
        lock(files | {"packages/a/package.json": manifest(version)}, install, "pnpm-lock.yaml")
        for version in ("1.0.0", "2.0.0")
    ]
    upgrade_breaks(*both, "`pnpm install --frozen-lockfile`")


def test_yarn_classic(registry, lock, upgrade_breaks):
    publish(registry, "yarn-classic")
    both = sides(lock, [*program("yarn-classic", "bin/yarn.js"), "install"], "yarn.lock")
    upgrade_breaks(*both, "`yarn install --frozen-lockfile`")


@pytest.mark.parametrize("linker", ["node-modules", "pnp"])
def test_yarn_berry(registry, lock, upgrade_breaks, linker):
    pinned = f"yarn@{publish(registry, '@yarnpkg/cli-dist')}"
    install = [*program("@yarnpkg/cli-dist", "bin/yarn.js"), "install"]
    settings = {".yarnrc.yml": f"{BERRY}nodeLinker: {linker}\n"}
    both = sides(lock, install, "yarn.lock", settings, packageManager=pinned)
    upgrade_breaks(*both, "`yarn install --immutable`")


def test_bun(registry, lock, upgrade_breaks):
    both = sides(lock, [tool("bun"), "install"], "bun.lock")
    upgrade_breaks(*both, "`bun install --frozen-lockfile`")


def test_the_bases_own_registry_is_used_and_not_the_changes(repo, serve, tmp_path):
    own = serve(Npm)
    with Npm(tmp_path / "other") as other:
        base = {"package.json": manifest("1.0.0"), "greet.test.js": TEST}
        repo.change(base | {".npmrc": f"registry={own.url}\n"}, {"a.js": "exports.a = 1;\n"})
        result = repo.run("--only", "broad")
        assert (result.code, result.stage("setup")["reason"]) == (PASS, "ran `npm install`"), result

        repo.commit({".npmrc": f"registry={other.url}\n"})
        result = repo.run("--only", "broad")
        assert result.code != PASS and "so this change is the cause" in result.out, result
        assert other.requests == []
