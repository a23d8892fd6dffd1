"""When gate installs and when it does not, and what it says if that fails."""

import json

import pytest
from support.registries import GREETS, Npm, Pypi
from support.repo import PASS, REVIEW

pytestmark = pytest.mark.outside_tools

ALONE = "require('node:test').test('adds', () => require('node:assert').equal(1 + 1, 2));\n"
EDIT = {"notes.txt": "edited\n"}


def manifest(**dependencies):
    return json.dumps({"scripts": {"test": "node --test"}, "dependencies": dependencies})


def app(test=GREETS):
    return {"package.json": manifest(greet="1.0.0"), "a.test.js": test}


def stages(result):
    return [stage["name"] for stage in result.report["stages"]]


@pytest.fixture
def registry(repo, serve):
    made = serve(Npm)
    repo.env["npm_config_registry"] = made.url
    return made


@pytest.mark.parametrize("setting", ["off", "false", "[]", "{install: off}", "{install: no}", "ls"])
def test_the_policy_turns_it_off(repo, registry, setting):
    repo.change(app() | {".gate.yml": f"setup: {setting}"}, EDIT)
    assert "cannot import `greet`" in repo.run("--only", "broad").out
    assert registry.requests == []


def test_a_command_can_follow_the_install(repo, registry):
    policy = "setup: {install: on, run: test -d node_modules/greet}"
    repo.change(app() | {".gate.yml": policy}, EDIT)
    result = repo.run("--only", "broad")
    assert result.code == PASS, result
    assert result.stage("setup")["reason"] == "ran `npm install`; ran `test -d node_modules/greet`"


def test_packages_in_the_checkout_are_used_unless_the_change_brings_them(repo, registry):
    repo.change(app(), EDIT)
    repo.write({"node_modules/greet/index.js": "exports.hello = () => '1.0.0';\n"})
    result = repo.run("--only", "broad")
    assert (result.code, registry.requests) == (PASS, []), result
    assert "setup" not in stages(result) and result.stage("broad")["status"] == "passed"

    repo.commit({})
    assert "setup" in stages(repo.run("--only", "broad"))


def test_packages_of_the_machine_are_used_if_their_versions_fit(repo, serve):
    index = serve(Pypi)
    repo.env["PIP_INDEX_URL"] = f"{index.url}/simple"
    needs = "\ufeff# ours\r\npytest>=1 \\\r\n --hash=sha256:00\r\nabsent; os_name == 'nt'\r\n"
    repo.change({"requirements.txt": needs, "test_a.py": "def test_a():\n    pass\n"}, EDIT)
    result = repo.run("--only", "broad")
    assert (result.code, index.requests) == (PASS, []), result
    assert "setup" not in stages(result)

    repo.commit({"requirements.txt": "pytest<1\n"})
    assert "it could not install `pytest`" in repo.run("--only", "broad").stage("setup")["reason"]


def test_only_what_the_checks_need_is_installed(repo, registry):
    other = {f"{dir}/{name}": text for dir in ("a", "b") for name, text in app().items()}
    policy = "test: [{run: npm test, dir: a, when: [a/]}, {run: npm test, dir: b, when: [b/]}]"
    repo.change(other | {".gate.yml": policy}, {"b/notes.txt": "edited\n"})
    assert repo.run("--only", "broad").stage("setup")["reason"] == "ran `npm install` in `b`"
    assert "setup" not in stages(repo.run("--only", "lint,secrets"))


def test_the_change_does_not_choose_the_manager(repo, registry):
    pinned = json.loads(manifest(greet="1.0.0")) | {"packageManager": "yarn@1.0.0'; exit '"}
    repo.change(app(), {"package.json": json.dumps(pinned), "yarn.lock": ""})
    assert repo.run("--only", "broad").stage("setup")["reason"] == "ran `npm install`"


def test_a_package_that_the_change_cannot_have_is_named(repo, registry):
    repo.change(app(), {"package.json": manifest(greet="1.0.0", absent="1.0.0")})
    result = repo.run("--only", "broad")
    finding = result.finding("gate/incomplete")
    assert result.code != PASS and "404" in finding["excerpt"]
    assert finding["message"] == (
        "`npm install` fails, though the packages install on `main`, so this change is the cause: "
        "it could not install `absent`"
    )
    assert result.findings("test/") == []


def test_a_lockfile_that_the_change_leaves_behind_is_named(repo, registry, lock):
    base = lock(app(ALONE), ["npm", "install"], "package-lock.json")
    repo.change(base, {"package.json": manifest(greet="2.0.0")})
    result = repo.run("--only", "broad")
    assert result.code == REVIEW and result.stage("broad")["status"] == "passed"
    assert (
        "is the cause: it could not install `greet`" in result.finding("gate/incomplete")["message"]
    )


def test_a_lockfile_that_was_stale_before_holds_nothing(repo, registry, lock):
    base = lock(app() | {"package.json": manifest()}, ["npm", "install"], "package-lock.json")
    repo.change(base | app(), EDIT)
    result = repo.run("--only", "broad")
    assert result.code == PASS and result.stage("broad")["status"] == "passed", result
    assert "on `main` too, so this change is not the cause" in result.stage("setup")["remark"]


@pytest.fixture
def host_is_down(repo):
    repo.env["npm_config_registry"] = "https://packages.example.com"


def test_a_host_that_is_down_holds_nothing_that_needs_no_packages(repo, host_is_down):
    repo.change(app(ALONE), EDIT)
    result = repo.run("--only", "broad")
    assert (result.code, result.stage("setup")["status"]) == (PASS, "passed"), result
    assert result.stage("setup")["nothing_passed"]
    assert result.stage("setup")["reason"] == (
        "`npm install` fails, on `main` too, so this change is not the cause: "
        "`packages.example.com:443` could not be reached"
    )


def locked_app(host, count):
    versions = {f"part{n}": "1.0.0" for n in range(count)}
    packages = {
        f"node_modules/{name}": {"version": version, "resolved": f"https://{host}/{name}.tgz"}
        for name, version in versions.items()
    }
    lockfile = {"lockfileVersion": 3, "packages": {"": {"dependencies": versions}} | packages}
    files = {"package.json": manifest(**versions), "package-lock.json": json.dumps(lockfile)}
    return app(ALONE) | files


@pytest.mark.parametrize(
    "host, cause",
    [
        ("packages.example.com", "`packages.example.com:443` could not be reached"),
        ("other.example.com", "the sandbox kept it from reaching `other.example.com:443`"),
    ],
)
def test_an_install_with_a_queue_of_refused_downloads_ends(repo, host_is_down, host, cause):
    repo.change(app(ALONE), locked_app(host, 60) | {"notes.txt": "edited\n"})
    assert cause in repo.run("--only", "broad").stage("setup")["reason"]


def test_changed_dependencies_do_not_pass_uninstalled(repo, host_is_down):
    repo.change(app(ALONE), {"package.json": manifest(greet="2.0.0")})
    result = repo.run("--only", "broad")
    assert result.code == REVIEW, result
    assert "dependencies were not tested" in result.finding("gate/incomplete")["message"]


def test_a_first_use_of_a_package_that_could_not_be_installed_is_no_break(repo, host_is_down):
    repo.change(app(ALONE), {"a.test.js": "require('greet');\n" + ALONE})
    result = repo.run("--only", "broad")
    assert (result.code, result.blocking_or_review()) == (REVIEW, ["gate/incomplete"]), result


def test_the_policys_own_command_names_the_package_too(repo, registry):
    repo.change(app() | {".gate.yml": "setup: npm install"}, {"package.json": manifest(absent="1")})
    message = repo.run("--only", "broad").finding("gate/incomplete")["message"]
    assert "though it works on the base: it could not install `absent`" in message


def test_a_replay_reaches_no_registry_unless_granted(repo, registry, tmp_path):
    repo.change(app(), EDIT)
    assert repo.run("--only", "broad", "--out", tmp_path / "out").code == PASS
    registry.requests.clear()
    result = repo.gate("replay", tmp_path / "out")
    assert "setup.network" in result.out and registry.requests == [], result
    assert repo.gate("replay", tmp_path / "out", "--grant").code == PASS
