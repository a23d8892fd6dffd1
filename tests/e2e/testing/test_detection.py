"""Which runner is found, which files are its tests, and what its absence holds."""

import json
import subprocess

import pytest
from support.calculators import (
    MANAGE,
    MAVEN_CONFIG,
    POM,
    PROJECTS,
    SETTINGS,
    THREE,
    TWO,
    files,
    with_second_file,
)
from support.machine import tool
from support.repo import BLOCK, PASS, REVIEW
from support.runners import install
from support.suites import BROKEN_CART, HARMLESS, branch, count_run, judge, shop

pytestmark = pytest.mark.outside_tools

MAKEFILE = "test:\n\t{}\n"
RUNTESTS = """
    import sys, django
    from django.conf import settings
    from django.test.utils import get_runner
    settings.configure(
        INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes"],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3"}},
    )
    django.setup()
    sys.exit(bool(get_runner(settings)().run_tests(sys.argv[1:] or ["shop"])))
"""


def runners(result):
    return [(suite["runner"], suite["dir"]) for suite in result.stage("broad")["details"]["suites"]]


def repeat(repo, finding):
    done = subprocess.run(
        finding["reproduce"],
        shell=True,
        cwd=repo.path,
        env=repo.env,
        capture_output=True,
        text=True,
    )
    return done.stdout + done.stderr


@pytest.mark.parametrize(
    ("folder", "others"),
    [
        ("src/", {"src/manage.py": MANAGE, "src/settings.py": SETTINGS, "pyproject.toml": ""}),
        ("", {"tests/__init__.py": "", "tests/settings.py": SETTINGS}),
        ("", {"runtests.py": RUNTESTS}),
        (
            "",
            {
                "manage.py": MANAGE,
                "settings.py": SETTINGS,
                ".gate.yml": "test: python3 manage.py test --parallel 2 --failfast"
                " --testrunner own.Runner\n",
                "own.py": "from django.test.runner import DiscoverRunner as Runner\n",
            },
        ),
    ],
    ids=["inner site", "app", "script", "policy"],
)
def test_django_is_driven_however_it_is_started(repo, folder, others):
    def project(operator):
        made = files(PROJECTS["django"], operator, TWO, THREE)
        return {folder + path: text for path, text in made.items() if path.startswith("shop/")}

    install(repo, "django")
    repo.change(project("+") | others, project("*"))
    result = judge(repo, only="broad")
    assert runners(result) == [("django", folder.strip("/") or ".")], result
    assert (result.code, count_run(result)) == (BLOCK, 2), result
    again = repeat(repo, result.finding("test/broken"))
    assert "Ran 1 test" in again and "9 != 6" in again


@pytest.mark.parametrize(
    ("runner", "more", "command"),
    [
        ("gradle", {}, "gradle --offline test"),
        ("gradle", {"gradlew": "#!/bin/sh\n"}, "./gradlew --offline test"),
        ("node-tap", {"package.json": '{"devDependencies": {"tap": "*"}}'}, "npx tap"),
    ],
)
def test_a_slow_runner_is_detected(repo, runner, more, command):
    repo.commit(files(PROJECTS[runner], "+", TWO) | more)
    assert f"`{command}`" in repo.gate("doctor").out


def test_a_django_site_that_hashes_its_static_files_gets_them(repo):
    settings = """
        SECRET_KEY, STATIC_URL, STATIC_ROOT, STATICFILES_DIRS = "a", "/s/", "collected", ["assets"]
        INSTALLED_APPS = ["django.contrib.staticfiles"]
        STATICFILES_STORAGE = "django.contrib.staticfiles.storage.ManifestStaticFilesStorage"
    """
    test = """
        import unittest
        from django.templatetags.static import static

        class Page(unittest.TestCase):
            def test_style(self):
                self.assertRegex(static("a.css"), r"/s/a\\.\\w+\\.css")
    """
    install(repo, "django")
    site = {"manage.py": MANAGE, "settings.py": settings}
    repo.change(site | {"assets/a.css": "", "test_page.py": test}, {"assets/a.css": "a {}"})
    result = judge(repo, only="broad")
    assert (result.findings(), count_run(result)) == ([], 1), result


def test_a_django_site_that_asks_for_pytest_keeps_it(repo):
    site = {"manage.py": MANAGE, "requirements/dev.txt": "pytest-django\n", "conftest.py": ""}
    repo.change(shop() | site, HARMLESS)
    assert runners(judge(repo, only="broad")) == [("pytest", ".")]


def test_specs_of_minitest_keep_their_names_when_one_is_put_before_them(repo):
    def specs(*titles):
        body = "".join(
            f"  it '{title}' do\n    _(twice(2)).must_equal 4\n  end\n" for title in titles
        )
        head = "require 'minitest/autorun'\nrequire 'calc'\ndescribe 'twice' do\n"
        return {"test/calc_test.rb": f"{head}{body}end\n"}

    install(repo, "minitest")
    repo.change(files(PROJECTS["minitest"], "+") | specs("adds up"), specs("is even", "adds up"))
    result = judge(repo)
    assert (result.findings(), count_run(result)) == ([], 2), result


def test_rspec_and_minitest_run_side_by_side(repo):
    install(repo, "rspec")
    base = files(PROJECTS["rspec"], "+", TWO) | files(PROJECTS["minitest"], "+", TWO)
    base["Gemfile"] += "gem 'rake'\ngem 'minitest'\n"
    base["spec/short_spec.rb"] = "RSpec.describe(2) { it { expect(rand(9)).to be < 9 + rand } }\n"
    repo.change(base, {"spec/spec_helper.rb": "", "lib/more.rb": ""})
    result = judge(repo, only="broad")
    assert runners(result) == [("rspec", "."), ("rake", ".")]
    assert (result.findings(), count_run(result)) == ([], 3), result


def test_make_is_the_runner_where_there_is_no_other(repo):
    tool("make")
    base = {"answer.pl": "print 42;\n", "Makefile": "check:\n\ttest `perl answer.pl` = 42\n"}
    repo.change(base, {"answer.pl": "print 41;\n"})
    result = judge(repo)
    assert (result.code, result.finding("test/broken")["reproduce"]) == (BLOCK, "make check")


@pytest.mark.parametrize(
    ("folder", "recipe"),
    [
        ("", "python3 -m unittest"),
        ("api/", "cd api && python3 -m unittest"),
        ("api/", "ruff check"),
    ],
)
def test_make_runs_no_test_twice(repo, folder, recipe):
    base = {folder + path: text for path, text in (shop() | {"pyproject.toml": ""}).items()}
    repo.change(base | {"Makefile": MAKEFILE.format(recipe)}, {"data.json": "{}"})
    result = judge(repo, only="broad")
    assert (runners(result), count_run(result)) == ([("unittest", folder.strip("/") or ".")], 4)


def test_a_detected_runner_that_is_missing_holds_only_its_own_code(repo):
    php = files(PROJECTS["phpunit"], "+", TWO) | {"composer.json": '{"phpunit/phpunit": "*"}'}
    repo.change(shop() | php, HARMLESS)
    result = judge(repo)
    assert (result.code, count_run(result)) == (PASS, 4), result
    assert "`vendor/bin/phpunit`, which is not" in result.finding("test/unavailable")["message"]

    branch(repo, {"cart.py": BROKEN_CART})
    assert judge(repo).code == BLOCK

    branch(repo, files(PROJECTS["phpunit"], "*", TWO))
    result = judge(repo)
    assert result.code != PASS and result.blocking_or_review() == ["gate/incomplete"], result


def test_a_target_that_cannot_run_holds_no_change_to_data(repo):
    repo.change({"Makefile": MAKEFILE.format("absent-tool")}, {"values.yml": "a: 1\n"})
    result = judge(repo)
    assert (result.code, result.stage("broad")["nothing_passed"]) == (PASS, True), result
    assert result.report["headline"].startswith("no test passed")
    assert "`absent-tool`" in result.finding("test/unavailable")["message"]


def manifest(script, **members):
    return {"package.json": json.dumps({"scripts": {"test": script}} | members)}


VITEST = """
    // include: ['old/*.js']
    export default { test: { coverage: { include: ['*.js'] }, include: ['checks/**/*.{js,ts}'] } };
"""
OWN_NAMES = {
    "vitest": ("checks/twice.js", {"vitest.config.mjs": VITEST}),
    "jest": ("checks/twice.js", manifest("jest", jest={"testMatch": ["**/checks/*.[jt]s?(x)"]})),
    "mocha": ("checks/twice.js", {".mocharc.yml": "spec: checks/*.js\n"}),
    "ava": ("checks/twice.js", manifest("ava", ava={"files": ["checks/*", "!checks/skip"]})),
    "pytest": ("check_twice.py", {"tox.ini": "[pytest]\r\npython_files = check_*.py\r\n"}),
    "rspec": ("checks/twice.rb", {".rspec": "--pattern checks/*.rb --default-path checks\n"}),
    "phpunit": (
        "checks/CalcTest.inc",
        {
            "phpunit.xml": '<phpunit bootstrap="src/calc.php"><testsuites><testsuite name="a">'
            '<directory suffix=".inc">checks</directory></testsuite></testsuites></phpunit>'
        },
    ),
}


@pytest.mark.parametrize("runner", OWN_NAMES)
def test_a_test_that_only_the_runners_settings_name_cannot_be_weakened(repo, runner):
    path, settings = OWN_NAMES[runner]
    project = PROJECTS[runner] | {"file": path}
    install(repo, runner)
    repo.change(
        files(project, "+", TWO, THREE) | settings,
        files(project, "*", TWO, ("three", 3, 9)) | settings,
    )
    result = judge(repo)
    assert (result.code, result.blocking_or_review()) == (REVIEW, ["test/weakened"]), result
    assert result.stage("focused")["details"]["suites"][0]["chosen"][0]["file"] == path


@pytest.mark.parametrize("runner", ["ava", "rspec", "minitest", "phpunit", "bats", "django"])
def test_the_focused_stage_runs_only_the_edited_file(repo, runner):
    project = PROJECTS[runner]
    install(repo, runner)
    repo.change(
        with_second_file(project, files(project, "+", TWO)), files(project, "+", TWO, THREE)
    )
    result = judge(repo, only="focused")
    assert (result.code, result.stage("focused")["details"]["tests"]) == (PASS, 2), result


@pytest.mark.parametrize(
    ("runner", "path", "text"),
    [
        ("maven", "src/test/java/shop/BaseTest.java", "abstract class BaseTest {}\n"),
        ("phpunit", "tests/BaseTest.php", "<?php\nabstract class BaseTest {}\n"),
    ],
    ids=["maven", "phpunit"],
)
def test_a_chosen_file_without_tests_holds_nothing(repo, runner, path, text):
    install(repo, runner)
    repo.change(files(PROJECTS[runner], "+", TWO) | {path: text}, {path: text + "// Shared.\n"})
    result = judge(repo, only="focused", timeout=None)
    assert result.stage("focused")["details"]["suites"][0]["chosen"][0]["file"] == path
    assert result.blocking_or_review() == [], result


def test_an_old_failure_does_not_hide_the_maven_modules_after_it(repo):
    def module(name, operator, needs=""):
        made = files(PROJECTS["maven"], operator, TWO, ("zero", 0, 0), THREE)
        pom = POM.replace(">calc<", f">{name}<").replace("<dependencies>", f"<dependencies>{needs}")
        java = {f"{name}/{path}": text for path, text in made.items() if path.endswith(".java")}
        return {f"{name}/pom.xml": pom} | {
            path.replace("/shop/", f"/{name}/"): text.replace("shop;", f"{name};")
            for path, text in java.items()
        }

    core = "<groupId>shop</groupId><artifactId>core</artifactId><version>1</version>"
    needs = f"<dependency>{core}</dependency>"
    modules = (
        "<packaging>pom</packaging><modules><module>core</module><module>web</module></modules>"
    )
    top = {
        "pom.xml": POM.replace("<properties>", f"{modules}<properties>"),
        ".mvn/maven.config": MAVEN_CONFIG,
        ".gate.yml": "setup: off\ntest: {run: mvn -o test, retries: 0}\n",
    }
    install(repo, "maven")
    repo.change(top | module("core", "*") | module("web", "+", needs), module("web", "*", needs))
    result = judge(repo, only="broad")
    assert "three" in result.finding("test/preexisting")["test"]
    assert "may have stopped there" in result.finding("gate/incomplete")["message"]


def test_ava_reports_from_processes_as_from_threads(repo):
    install(repo, "ava")
    project = PROJECTS["ava"] | {
        "others": manifest("NODE_OPTIONS=--no-warnings ava --no-worker-threads")
    }
    repo.change(files(project, "+", TWO), files(project, "+", TWO, THREE))
    result = judge(repo, only="broad")
    assert (result.code, count_run(result)) == (PASS, 2), result


def test_a_linter_in_the_test_script_does_not_hide_the_runner(repo):
    install(repo, "mocha")
    project = PROJECTS["mocha"] | {"others": manifest("eslint --no-such-flag && mocha")}
    repo.change(files(project, "+", TWO, THREE), files(project, "*", TWO, THREE))
    result = judge(repo, only="broad")
    assert (runners(result), count_run(result)) == ([("mocha", ".")], 2), result
    assert "three" in result.finding("test/broken")["test"]


def test_the_coverage_file_of_nodes_own_reporter_is_read(repo):
    command = (
        "node --test --experimental-test-coverage"
        " --test-reporter=lcov --test-reporter-destination=lcov.info"
    )
    policy = {"test": {"run": command, "coverage": "lcov.info"}, "strength": {"coverage": False}}
    base = files(PROJECTS["node"], "+", TWO) | {".gate.yml": json.dumps(policy)}
    untested = "module.exports.half = (n) => {\n  const half = n / 2;\n  return half;\n};\n"
    repo.change(base, {"calc.js": base["calc.js"] + untested})
    result = judge(repo, only="broad")
    assert (result.code, count_run(result)) == (PASS, 1), result
    assert result.finding("test/uncovered")["path"] == "calc.js"
