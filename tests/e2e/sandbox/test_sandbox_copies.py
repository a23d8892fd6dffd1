"""Each side's tests run that side's code, whatever the checkout has installed or built."""

import shutil
import subprocess

import pytest
from support.machine import tool
from support.repo import BLOCK, PASS, REVIEW
from support.sandbox_host import at

GOOD, BAD = (f"def double(number):\n    return number {sign} 2\n" for sign in "*+")
IGNORED = {".gitignore": ".venv\nnode_modules\nbuild\n_version.py\n"}
CHECK = "python3 -c 'from {} import double; assert double(3) == 6'"


def make_environment(host, folder):
    venv = ["/usr/bin/python3", "-m", "venv", "--without-pip", folder]
    subprocess.run(venv, env=host.env, check=True)
    return next(folder.glob("lib/*/site-packages"))


def commit_sides(host, test, base, head, sandbox=None, **keys):
    policy = host.policy(sandbox, lint=[], test=test, **keys)
    host.change(IGNORED | {".gate.yml": policy} | base, head)


def judge(host, **options):
    return host.run("--only", "focused,broad", **options)


@pytest.mark.parametrize("module", ["calc", "shop/calc", "acme/shop/calc"])
@pytest.mark.parametrize("installed", [GOOD, BAD, GOOD + "# Earlier\n"])
def test_a_copy_of_any_age_gives_way_to_each_sides_code(host, module, installed):
    source = f"src/{module}.py"
    host.commit({source: GOOD + "# Earlier\n"})
    base = {source: GOOD} | ({source.replace("calc", "__init__"): ""} if "/" in module else {})
    commit_sides(host, CHECK.format(module.replace("/", ".")), base, {source: BAD})
    host.write({make_environment(host, host.path / ".venv") / f"{module}.py": installed})
    assert judge(host).blocking_or_review() == ["test/broken"]


@at("userns", "landlock")
def test_a_module_that_the_change_adds_beside_a_copy_is_found(host):
    head = {"src/calc.py": "from sums import double\n", "src/sums.py": GOOD + "# Moved\n"}
    commit_sides(host, CHECK.format("calc"), {"src/calc.py": GOOD}, head)
    host.write({make_environment(host, host.path / ".venv") / "calc.py": GOOD})
    assert judge(host).code == PASS
    host.commit({"src/sums.py": BAD})
    assert judge(host).code == BLOCK


def test_another_package_of_the_same_name_is_left_alone(host):
    commit_sides(host, CHECK.format("calc"), {"src/calc.py": BAD}, {"src/calc.py": BAD + "#\n"})
    host.write({make_environment(host, host.path / ".venv") / "calc.py": GOOD})
    result = judge(host)
    assert result.code == PASS and result.findings("test/") == result.findings("test/un"), result


@pytest.mark.parametrize("place", ["machine", "user"])
@at("root", "landlock")
def test_a_copy_outside_the_checkout_gives_way_or_is_named(host, place):
    commit_sides(host, CHECK.format("calc"), {"src/calc.py": GOOD}, {"src/calc.py": BAD})
    site = make_environment(host, host.root / "python")
    if place == "user":
        site = host.home / ".local" / site.relative_to(host.root / "python")
    else:
        host.env["PATH"] = f"{host.root}/python/bin:{host.env['PATH']}"
    host.write({site / "calc.py": GOOD})
    expected = "gate/incomplete" if host.level == "landlock" else "test/broken"
    assert judge(host).blocking_or_review() == [expected]


def test_a_node_package_that_was_copied_in_gives_way(host):
    tool("node")
    base = {"lib/package.json": '{"name": "@shop/calc"}', "lib/index.js": "exports.two = 2\n"}
    test = "node -e 'process.exit(require(\"@shop/calc\").two - 2)'"
    commit_sides(host, test, base, {"lib/index.js": "exports.two = 3\n"})
    host.write({name.replace("lib", "node_modules/@shop/calc"): base[name] for name in base})
    assert judge(host).blocking_or_review() == ["test/broken"]


def test_an_extension_module_that_nothing_builds_again_is_named(host):
    base = {"src/calc/__init__.py": GOOD, "src/fast.c": "int a;\n"}
    commit_sides(host, CHECK.format("calc"), base, {"src/fast.c": "int b;\n"})
    site = make_environment(host, host.path / ".venv")
    host.write({site / "calc/__init__.py": GOOD, site / "calc/fast.so": ""})
    message = judge(host).finding("gate/incomplete")["message"]
    assert "site-packages/calc`" in message and "`src/fast.c`" in message


@pytest.mark.parametrize(
    "test, code",
    [("build/bin/app", REVIEW), ("cc -o build/bin/app app.c && build/bin/app", BLOCK), (":", PASS)],
)
def test_a_kept_build_that_is_used_and_not_built_again_is_named(host, test, code):
    base, head = ({"app.c": f"int main(void) {{ return {n}; }}\n"} for n in (0, 1))
    commit_sides(host, test, base, head, {"keep": ["build"]})
    (host.path / "build/bin").mkdir(parents=True)
    shutil.copy("/bin/true", host.path / "build/bin/app")
    result = judge(host)
    assert result.code == code and ("the same build of `app.c`" in result.out) == (code == REVIEW)


@pytest.mark.parametrize("tracked_before", [False, True])
def test_an_ignored_version_file_is_there_and_a_forgotten_one_is_not(host, tracked_before):
    test = CHECK.format("shop.calc")
    if tracked_before:
        host.commit({"shop/_version.py": ""})
    head = {"shop/calc.py": "from . import _version\n" + GOOD}
    commit_sides(host, test, {"shop/calc.py": GOOD}, head)
    host.git("rm", "-q", "--cached", "--ignore-unmatch", "shop/_version.py")
    host.commit({"shop/_version.py": ""})
    assert judge(host).code == PASS
    host.commit({"shop/calc.py": "from . import version\n" + GOOD})
    host.write({"shop/version.py": ""})
    assert judge(host).code == BLOCK
