"""The commands that `gate init` takes from a CI, and what a run says of the others."""

import json

import pytest
from support.init import PYTHON, Initialised, workflow
from support.machine import tool
from support.repo import PASS
from support.samples import BROKEN_CART, STATIC

SLOW = {
    "tests/test_slow.py": """
        import pytest


        @pytest.mark.slow
        def test_needs_more():
            raise SystemError
        """
}


def package(scripts, *tools):
    listed = dict.fromkeys(tools, "^1.0.0")
    return {"package.json": json.dumps({"scripts": scripts, "devDependencies": listed})}


@pytest.mark.parametrize(
    "files",
    [
        {},
        workflow("pip install -e .", "pytest"),
        workflow("uv run --group test pytest -vv --cov cart --cov-report=xml -n auto tests/"),
        workflow("coverage run -m pytest --junitxml out.xml", "coverage xml"),
    ],
)
def test_detection_is_left_alone_where_it_does_the_same(repo, files):
    made = Initialised(repo, PYTHON | files)
    assert made.policy == {"version": 1, "mode": "enforce"}
    assert "no stricter than no policy" in made.out and "not covered" not in made.out


def test_the_policy_has_the_flags_variables_and_files_that_the_tests_need(repo):
    needs = """
        import os


        def test_is_prepared():
            assert (os.environ["REGION"], open("local.ini").read()) == ("eu west", "a")
        """
    steps = [
        "cp example.ini local.ini",
        'echo "REGION=eu west" >> "$GITHUB_ENV"',
        "poetry run pytest -m 'not slow' --cov",
    ]
    files = PYTHON | SLOW | workflow(*steps) | {"tests/test_needs.py": needs, "example.ini": "a"}
    made = Initialised(repo, files)
    assert "stricter than no policy:" in made.out and "not covered" not in made.out
    repo.change({}, {"cart.py": "def total(prices):\n    return sum(list(prices))\n"})
    result = repo.run()
    assert result.code == PASS and not result.findings("test/preexisting"), result
    assert "2 " in result.stage("broad")["reason"]
    repo.commit(BROKEN_CART)
    assert repo.run().blocking_or_review() == ["test/broken"]


TASKS = {
    "tox": {
        "tox.ini": """
            [tox]
            envlist = py{311,312}, docs
            [testenv]
            commands =
                py311: pytest --basetemp={envtmpdir} \\
                    -m "not slow" {posargs}
                other: pytest -k never
            [testenv:docs]
            commands = sphinx-build docs out
            """
    },
    "tox run -e unit": {
        "tox.toml": """
            [env.unit]
            commands = [["pytest", "-m", "not slow", {replace = "posargs", extend = true}]]
            """
    },
    "nox -s tests-3.12": {
        "noxfile.py": """
            import nox


            @nox.session(python=["3.12"])
            def tests(session):
                session.install("-e", ".")
                session.run(
                    "pytest",  # the quick ones
                    "-m", "not slow", *session.posargs,
                )


            @nox.session
            def other(session):
                session.run("pytest", "-k", "never")
            """
    },
    "make ci": {"Makefile": 'ci: unit\nunit:\n\t@pytest -m "not slow"\n'},
}


@pytest.mark.parametrize("saved", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize("command", TASKS)
def test_the_command_behind_a_task_is_found(repo, command, saved):
    repo.write(PYTHON | TASKS[command] | workflow(command))
    for name in [*TASKS[command], *workflow()]:
        path = repo.path / name
        mark = "\ufeff" if saved == "\r\n" else ""
        path.write_bytes((mark + path.read_text().replace("\n", saved)).encode())
    made = Initialised(repo, {})
    [run] = made.commands("test")
    assert run.replace('"', "'").endswith("pytest -m 'not slow'")
    assert made.coverage("not slow") == "covered"


@pytest.mark.parametrize(
    "files",
    [
        workflow("pytest -k ${{ inputs.x || github.run_id }}"),
        workflow("pytest -k $(cat names)"),
        workflow("if [ -f x ]; then pytest -k one; fi"),
        workflow("for name in a b; do pytest -k one; done"),
        workflow("make unit") | {"Makefile": "A = -k one\nA += -x\nunit:\n\tpytest $(A)\n"},
        workflow("ci/unit") | {"ci/unit": "#!/bin/sh\n. ./settings\npytest -k one\n"},
    ],
)
def test_a_command_that_is_put_together_as_it_runs_is_not_guessed(repo, files):
    made = Initialised(repo, PYTHON | files)
    assert "test" not in made.policy and made.coverage("pytest -k") == "partly covered"


def test_a_package_script_is_named_only_if_it_runs_other_tests_than_npm_test(repo):
    scripts = {"test": "mocha", "ci": "nyc npm test", "more": "mocha --recursive", "build": "tsc"}
    scripts |= {"test:browser": "vitest --browser"}
    steps = ["npm ci", "npm run build --if-present", "npm run ci", "yarn more"]
    made = Initialised(repo, package(scripts) | workflow(*steps, "pnpm test:browser"))
    assert made.commands("test") == ["npm test", "npm run more"]
    assert made.policy["setup"] == {"install": "on", "run": "npm run build --if-present"}
    assert made.coverage("test:browser") == "not covered"


def test_a_workspaces_command_is_covered_by_its_members_suites(repo):
    files = package({"test": "pnpm -r test"}) | {"pnpm-workspace.yaml": "packages: [libs/*]\n"}
    for name in ("a", "b"):
        files[f"libs/{name}/package.json"] = json.dumps({"name": name, "scripts": {"test": "jest"}})
    made = Initialised(repo, files | workflow("pnpm install", "pnpm test"))
    assert "test" not in made.policy and "not covered" not in made.out
    assert made.coverage("(in libs/b)") == "covered"


RUBY = {
    "Gemfile": "",
    "Rakefile": "RSpec::Core::RakeTask.new(:spec)\ntask default: %i[spec]\n",
    "spec/a_spec.rb": "RSpec.describe 'a'\n",
}
PHP = {
    "composer.json": '{"scripts": {"test": "phpunit"}, "require-dev": {"phpunit/phpunit": "^9"}}',
    "phpunit.xml": "<phpunit/>",
    "tests/ATest.php": "<?php\n",
}
DJANGO = {"manage.py": "import django\n", "shop/tests.py": "class A:\n    def test_a(self): ...\n"}
MAVEN = {"pom.xml": "<project/>", "src/test/java/ATest.java": ""}
GO = {"go.mod": "module a\n", "a_test.go": "package a\n"}
BATS = {"test/a.bats": "@test a {\n  true\n}\n"}


@pytest.mark.parametrize(
    "files, command, coverage, suites",
    [
        (RUBY, "bundle exec rake", "covered", []),
        (PHP, "composer test", "covered", []),
        (PHP, "composer exec phpunit -- --group a", "covered", ["vendor/bin/phpunit --group a"]),
        (DJANGO, "coverage run manage.py test -v 2 --parallel", "covered", []),
        (DJANGO, "./manage.py test --tag a", "covered", ["python3 manage.py test --tag a"]),
        (GO, "go test -race -v ./...", "partly covered", []),
        (GO, "go test -tags a -cover ./...", "covered", ["go test -tags a ./..."]),
        (PYTHON, "pytest --cov-fail-under=90", "partly covered", []),
        (MAVEN, "mvn -B verify --file pom.xml", "partly covered", []),
        (BATS, "bats-core/bin/bats --tap test", "covered", []),
    ],
)
def test_a_runner_is_known_from_gates_own_table(repo, files, command, coverage, suites):
    made = Initialised(repo, files | workflow(command))
    assert (made.coverage("gate runs"), made.commands("test")) == (coverage, suites)


@pytest.mark.outside_tools
def test_a_build_that_the_tests_need_runs_in_setup(repo):
    scripts = {"build": "mkdir out && cp src/sum.js out/", "test": "node --test"}
    check = """
        const sum = require("../out/sum");
        require("node:test")("adds", () => require("assert").equal(sum(2), 4));
        """
    files = {"src/sum.js": "module.exports = (a) => a + a;\n", "test/sum.js": check}
    Initialised(repo, package(scripts) | files | workflow("npm run build", "npm test"))
    repo.change({}, {"src/sum.js": "module.exports = (a) => a + 1;\n"})
    assert repo.run().blocking_or_review() == ["test/broken"]


def test_a_test_script_without_a_known_runner_gets_its_toolchain_and_build(repo):
    node = {"uses": "actions/setup-node@v6", "with": {"node-version": "20"}}
    [(path, text)] = workflow(node, "npm run build", "npm test").items()
    files = package({"build": "node make.js", "test": "node check.js"})
    made = Initialised(repo, files | {path: text.replace(b"  test:", b"  main:")})
    assert made.coverage("setup-node") == "covered"
    assert made.policy["setup"]["run"] == "npm run build"


def test_a_build_that_comes_as_an_artifact_runs_in_setup(repo):
    ci = """
        on: pull_request
        jobs:
          build:
            runs-on: ubuntu-latest
            steps: [{run: npm run build}, {uses: actions/upload-artifact@v7}]
          test:
            runs-on: ubuntu-latest
            steps: [{uses: $/.github/prepare}, {run: npm test}]
        """
    action = "runs: {using: composite, steps: [{uses: actions/download-artifact@v8}]}"
    files = {".github/workflows/ci.yml": ci, ".github/prepare/action.yml": action}
    made = Initialised(repo, package({"build": "node make.js", "test": "node --test"}) | files)
    assert made.policy["setup"]["run"] == "npm run build"


def test_packages_that_no_manifest_lists_are_installed(repo):
    steps = ["pip install -U pip pytest-cov 'freezegun>=1' requests -r more.txt", "pytest"]
    made = Initialised(repo, PYTHON | {"requirements.txt": "requests\n"} | workflow(*steps))
    assert made.policy["setup"]["run"] == "python3 -m pip install 'freezegun>=1'"


def test_each_set_of_features_is_a_suite_but_a_nightly_one_is_not(repo):
    files = {"Cargo.toml": "[package]\nname = 'a'\n", "src/lib.rs": ""}
    nightly = {"uses": "dtolnay/rust-toolchain@nightly"}
    files |= workflow("cargo test --verbose", "cargo test --all-features", "cargo test --no-run")
    made = Initialised(repo, files | workflow(nightly, "cargo test --features simd", name="next"))
    assert made.commands("test") == ["cargo test", "cargo test --all-features"]
    assert made.coverage("simd") == "partly covered"


def test_ctest_gets_the_option_that_builds_the_tests(repo):
    files = {"CMakeLists.txt": "project(a C)\nenable_testing()\n"}
    steps = ["cmake -B out -DA_BUILD_TESTS=ON -DA_WERROR=ON", "cd out && make && ctest -V"]
    [run] = Initialised(repo, files | workflow(*steps)).commands("test")
    assert "-DA_BUILD_TESTS=ON" in run and "WERROR" not in run


def test_a_linters_options_are_carried_and_the_detected_linters_stay(repo):
    tool("ruff"), tool("shellcheck")
    files = PYTHON | {"ruff.toml": "", "requirements-dev.txt": "ruff\n", ".shellcheckrc": ""}
    steps = ["uvx ruff check --select T20 --output-format=github", "isort --check cart.py"]
    made = Initialised(repo, files | workflow(*steps))
    assert made.commands("lint") == ["auto", "ruff check --select T20"]
    assert "`ruff check --select T20` can block" in made.out
    assert made.coverage("isort") == "not covered", "nothing would install it"
    repo.change({}, {"say.py": "import os\n\nprint(1)\n", "a.sh": "#!/bin/sh\nlocal a\necho $@\n"})
    result = repo.run("--only", "lint")
    assert "T201" in result.finding("lint/ruff")["message"] and result.findings("lint/shellcheck")


def test_a_linter_that_the_ci_runs_in_two_ways_is_run_in_both(repo):
    files = PYTHON | {"ruff.toml": "", "requirements-dev.txt": "ruff\n"}
    made = Initialised(repo, files | workflow("ruff check", "ruff check --select T20"))
    assert made.commands("lint") == ["auto", "ruff check --select T20", "ruff check"]
    repo.change({}, {"say.py": "import os\n\nprint(1)\n"})
    messages = [each["message"] for each in repo.run("--only", "lint").findings("lint/ruff")]
    assert sorted(message[:4] for message in messages) == ["F401", "T201"]


def test_a_linter_that_only_the_ci_names_holds_nothing_where_it_is_missing(repo):
    python = {"uses": "actions/setup-python@v6"}
    steps = [python, "pip install black==24.1", "black --check -l 100"]
    files = PYTHON | workflow(*steps, "tools/hadolint --no-color -t error")
    made = Initialised(
        repo, files | {"Dockerfile": "FROM a:1\n", "tools/hadolint": "not a program"}
    )
    assert made.policy["lint"][1] == {"run": "black --check -l 100", "optional": True}
    assert "pip install black==24.1" in made.text.replace("'", "")
    assert (made.coverage("black --check"), made.coverage("hadolint")) == (
        "covered",
        "partly covered",
    )
    repo.change({}, {"Dockerfile": "FROM a:2\n"})
    result = repo.run("--only", "lint")
    assert result.code == PASS and "not run: `hadolint`" in result.stage("lint")["reason"], result


@pytest.mark.parametrize(
    "files",
    [
        workflow("pip install flake8 Flake8-pyproject", "flake8"),
        workflow("tox -e a")
        | {"tox.ini": "[tox]\n[testenv:a]\ndeps = flake8-pyproject\ncommands = flake8\n"},
    ],
)
def test_a_linter_is_not_run_without_the_plugins_that_its_ci_installs(repo, files):
    made = Initialised(repo, PYTHON | files)
    assert made.policy == {"version": 1, "mode": "enforce"}
    assert made.coverage("plugins") == "not covered"


def test_the_action_of_golangci_lint_only_installs_it(repo):
    step = {"uses": "golangci/golangci-lint-action@v8", "with": {"version": "v2.1"}}
    files = {"go.mod": "module a\n", "a.go": "package a\n", ".golangci.yml": ""}
    made = Initialised(repo, files | workflow(step))
    assert made.step("golangci/")["with"] == {"version": "v2.1", "install-only": True}
    assert made.coverage("golangci") == "covered" and "lint" not in made.policy


def test_the_hooks_of_pre_commit_are_listed_one_by_one(repo):
    hooks = "repos:\n- repo: a\n  hooks: [{id: ruff-check}, {id: house-style}]\n"
    files = PYTHON | {
        "ruff.toml": "",
        "requirements.txt": "ruff\n",
        ".pre-commit-config.yaml": hooks,
    }
    made = Initialised(repo, files | workflow({"uses": "pre-commit/action@v3"}))
    assert (made.coverage("ruff check"), made.coverage("house-style")) == ("covered", "not covered")


def test_a_policy_that_is_there_is_kept_and_compared(repo):
    mine = STATIC | {".gitea/workflows/gate.yml": "# mine\n"}
    repo.commit(PYTHON | mine | workflow("pytest"))
    out = repo.gate("init").out
    assert out.count("Kept") == 2 and "not covered     pytest" in out
    assert repo.git("status", "--porcelain") == ""


def test_a_run_names_the_checks_of_the_base_that_it_does_not_run(repo):
    base = PYTHON | workflow("pip install pylint", "pylint cart.py", "pytest -q", "echo done")
    base |= workflow("pytest", name="windows", **{"runs-on": "windows-latest"})
    base |= workflow({"uses": "acme/gate@v1"}, "prepare-something", name="gate")
    repo.change(base, {"notes.txt": "a\n"})
    result = repo.run()
    assert result.code == PASS, result
    assert result.stage("lint")["details"]["ci_not_run"] == ["pylint", "Windows"]
    markdown = repo.gate("run", "--base", "main", "--format", "markdown").out
    assert "gate does not run: `pylint`, `Windows`." in markdown

    repo.commit(workflow("pytest", "sphinx-build a b"))
    assert repo.run().stage("lint")["details"]["ci_not_run"] == ["pylint", "Windows"]


def test_a_run_says_nothing_of_a_ci_that_it_covers(repo):
    repo.change(PYTHON | workflow("pytest"), {"notes.txt": "a\n"})
    assert "remark" not in repo.run().stage("lint")
