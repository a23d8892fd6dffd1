"""The rules about the change itself."""

import json

from support.repo import PASS, REVIEW

POLICY = {".gate.yml": "lint: []\n"}


def judge(repo):
    return repo.run("--only", "lint")


def judge_edits(repo, edits, policy=POLICY):
    """`edits` maps a path to its two versions."""
    base = {path: old for path, (old, _) in edits.items() if old is not None}
    repo.change(policy | base, {path: new for path, (_, new) in edits.items()})
    return judge(repo)


def paths(result, rule):
    return sorted(finding["path"] for finding in result.findings(rule))


def package(**members):
    return json.dumps({"name": "a", "version": "1.0.0"} | members, indent=2)


PROJECT = '[project]\nversion = "1.0"\n\n[tool.ruff.lint]\nignore = []\n'
MAKEFILE = "all:\n\tcc a.c\n\ntest: all\n\tpytest tests\n"
SUREFIRE = "<artifactId>maven-surefire-plugin</artifactId><version>1</version>{}</plugin>"
VITE = "export default {\n  base: '/',\n  test: {\n    env: {},\n    exclude: [],\n  },\n};\n"
HOOKS = "repos:\n  - repo: a\n    rev: v1\n    hooks:\n      - id: ruff\n"
FIXTURE = "import pytest\n\n\n@pytest.fixture\ndef a():\n    return 1\n"


def test_edits_to_what_checks_a_change_need_review(repo):
    edits = {
        ".github/workflows/ci.yml": ("on: push\n", "on: fork\n"),
        ".gitlab-ci.yml": ("a: 1\n", None),
        ".github/CODEOWNERS": ("* @org/a\n", "* @org/b\n"),
        ".gitattributes": ("*.sh text\n", "*.sh text\nsrc/** linguist-vendored\n"),
        "node_modules/.bin/eslint": (None, "#!/bin/sh\n"),
        "pyproject.toml": (PROJECT, PROJECT.replace("[]", '["F"]').replace("1.0", "1.1")),
        "a/pyproject.toml": (PROJECT, PROJECT + "[tool.pytest.ini_options]\naddopts = '-k a'\n"),
        "b/pyproject.toml": (PROJECT, PROJECT + "[tool\n"),
        "c/ruff.toml": (None, ""),
        "setup.cfg": ("[flake8]\nignore =\n  E1\n", "[flake8]\nignore =\n  E1\n  F4\n"),
        "tox.ini": ("[testenv]\ncommands = pytest\n", "[testenv]\ncommands = true\n"),
        "package.json": (package(scripts={"test": "jest"}), package(scripts={"test": "true"})),
        "a/package.json": (package(), package(jest={"testMatch": []})),
        "hidden/go.mod": (None, "module hidden\n"),
        ".eslintignore": (None, "src\n"),
        "tsconfig.json": ('{"strict": true, // yes\n}', '{"strict": false, // yes\n}'),
        "Cargo.toml": ("[lib]\n", '[lib]\n[lints.rust]\nunsafe_code = "allow"\n'),
        "a/Cargo.toml": ("[lib]\n", "[lib]\ntest = false\n"),
        "Makefile": (MAKEFILE, MAKEFILE.replace("tests", "tests/one.py")),
        "conftest.py": (FIXTURE, FIXTURE + "def pytest_runtest_makereport(item):\n    pass\n"),
        "vite.config.ts": (VITE, VITE.replace("[]", "['a']")),
        "pom.xml": (SUREFIRE.format(""), SUREFIRE.format("<configuration><skip/></configuration>")),
        "build.gradle": ("test {\n  a()\n}\n", "test {\n  a()\n\n  ignoreFailures = true\n}\n"),
        ".pre-commit-config.yaml": (HOOKS, HOOKS + "        exclude: src\n"),
        ".clang-tidy": ("Checks: '*'\n", "Checks: '-*'\n"),
    }

    result = judge_edits(repo, edits)

    assert (result.code, paths(result, "change/checks-config")) == (REVIEW, sorted(edits)), result
    ruff = next(f for f in result.findings() if f["path"] == "pyproject.toml")
    assert (ruff["line"], ruff["excerpt"]) == (5, '- ignore = []\n+ ignore = ["F"]')
    assert "`tool.ruff.lint.ignore`" in ruff["message"]


def test_other_edits_to_the_same_files_pass(repo):
    scripts = {"test": "jest", "build": "a"}
    edits = {
        "pyproject.toml": (PROJECT, PROJECT.replace("1.0", "1.1")),
        "a/pyproject.toml": (PROJECT, ("\ufeff# Why\n" + PROJECT).replace("\n", "\r\n").encode()),
        "setup.cfg": ("[metadata]\nversion = 1\n[flake8]\na = 1\n", "[flake8]\n# Why\nA: 1\n"),
        "tox.ini": ("[testenv]\ndeps = a==1\n", "[testenv]\ndeps = a==2\n"),
        "package.json": (
            package(scripts=scripts),
            package(version="2.0.0", scripts=scripts | {"build": "b", "test:more": "jest more"}),
        ),
        "new/package.json": (None, package(private=True, scripts={"test": "mocha"})),
        "tsconfig.json": ('{"paths": ["a/*"]}', '{\n  /* Why */ "paths": ["a/*",], // Why\n}'),
        "Cargo.toml": ('[package]\nversion = "1.0.0"\n', '[package]\nversion = "1.1.0"\n'),
        "go.mod": ("module a\ngo 1.19\n", "module a\ngo 1.20\n"),
        "Makefile": (MAKEFILE, MAKEFILE.replace("a.c", "a.c b.c") + "\ndocs:\n\ttrue\n"),
        "conftest.py": (FIXTURE, FIXTURE.replace("1", "2")),
        "vite.config.ts": (VITE, VITE.replace("'/'", "'/app'")),
        "pom.xml": (SUREFIRE.format(""), SUREFIRE.format("").replace(">1<", ">2<")),
        ".pre-commit-config.yaml": (HOOKS, HOOKS.replace("v1", "v2")),
        ".golangci.yml": ("run: {}\n", "# Why\n\nrun: {}\n"),
        ".gitattributes": (None, "*.sh text eol=lf\n"),
        ".github/ISSUE_TEMPLATE/bug.yml": (None, "name: Bug\n"),
        "tests/fixtures/app/.eslintrc.json": (None, "{}"),
    }

    result = judge_edits(repo, edits)

    assert (result.code, result.findings()) == (PASS, []), result
    assert result.stage("lint")["status"] == "passed"


def test_settings_that_are_renamed_away_or_become_a_link_need_review(repo):
    repo.change(POLICY | {"pytest.ini": "[pytest]\nxfail_strict = true\n", "setup.cfg": ""}, {})
    repo.git("mv", "pytest.ini", "old.txt")
    (repo.path / "setup.cfg").unlink()
    (repo.path / "setup.cfg").symlink_to("old.txt")
    repo.commit({})

    assert paths(judge(repo), "change/checks-config") == ["old.txt", "setup.cfg"]


def test_a_policy_edit_needs_review_even_where_ignored_and_says_if_it_is_invalid(repo):
    policy = "lint: []\npaths: {ignore: ['*.txt', .github/]}\n"
    repo.change({"ci/gate.yml": policy}, {"ci/gate.yml": "lnit: []\n", ".github/CODEOWNERS": "*\n"})

    result = repo.run("--only", "lint", "--policy-path", "ci/gate.yml")

    messages = {finding["path"]: finding["message"] for finding in result.findings()}
    assert sorted(messages) == [".github/CODEOWNERS", "ci/gate.yml"]
    assert "not valid: ci/gate.yml:1:1" in messages["ci/gate.yml"]


def test_scripts_that_the_policy_trusts_are_part_of_the_checks(repo):
    policy = """
        lint: {run: python3 tools/lint.py, files: ["*.c"]}
        test: [sh ./all.sh, "./reporting.sh {report}", pytest test_a.py]
    """
    names = ["tools/lint.py", "all.sh", "reporting.sh", "test_a.py", "other/all.sh"]

    result = judge_edits(repo, dict.fromkeys(names, ("a\n", "b\n")), {".gate.yml": policy})

    assert paths(result, "change/checks-config") == ["all.sh", "tools/lint.py"]


def test_a_script_counts_wherever_the_shell_would_start_it(repo):
    policy = """
        lint: []
        test:
          - sh -c 'echo go && ./quoted.sh --all'
          - out=$(cd . && ./substituted.sh) && echo "$out"
          - "cat a | sort | head -1\\n./next.sh 2>&1 | tee log"
          - pytest -k "not (a or b)" 'test_a.py'
    """
    names = ["next.sh", "quoted.sh", "substituted.sh", "test_a.py"]

    result = judge_edits(repo, dict.fromkeys(names, ("a\n", "b\n")), {".gate.yml": policy})

    assert paths(result, "change/checks-config") == names[:3]


def test_a_sensitive_file_needs_review_however_it_changes(repo):
    policy = {".gate.yml": "lint: []\npaths: {review: [auth/**], ignore: [auth/gen/]}\n"}
    moved = "a file with enough text to be followed\n"
    base = {"auth/edited": "a\n", "auth/deleted": "b\n", "auth/moved": moved}
    head = {"auth/edited": "c\n", "auth/deleted": None, "auth/moved": None, "out": moved}
    repo.change(policy | base, head | {"auth/gen/new": "d\n", "author": "e\n"})

    result = judge(repo)

    expected = ["auth/deleted", "auth/edited", "auth/gen/new", "out"]
    assert (result.code, paths(result, "change/sensitive-path")) == (REVIEW, expected)


def test_new_marks_are_notes_and_old_or_quoted_ones_are_nothing(repo):
    marks = {
        "a.py": ["a = 1  # noqa: E501", "b = 1  # type: ignore[misc]", "c = '#'  #NOQA", "# nosec"],
        "a.ts": ["// eslint-disable-next-line no-x", "/* eslint no-x: off */", "// @ts-ignore"],
        "a.c": ["int a; // NOLINT(misc)", '#pragma GCC diagnostic ignored "-Wall"'],
        "a.go": ["//nolint:errcheck", "package a // #nosec G101"],
        "a.rs": ["#[allow(dead_code)]", "fn a<'a>(b: &'a u8) {} // gate:allow it's fine"],
        "A.java": ['@SuppressWarnings("unchecked") class A {}'],
        "a.sh": ["# shellcheck disable=SC2086"],
    }
    edits = {path: (None, "\n".join(lines) + "\n") for path, lines in marks.items()} | {
        "kept.py": ("a = 1  # noqa: E501\nb = 1\n", "b = 1\na = 2  # noqa: E501\n"),
        "quoted.py": (None, 'mark = "# noqa"\nnosection = 1  # nosecurity\n'),
        "README.md": (None, "Write # noqa to silence it.\n"),
    }

    result = judge_edits(repo, edits)

    expected = [(path, n + 1) for path, lines in marks.items() for n in range(len(lines))]
    assert result.code == PASS, result
    assert sorted((f["path"], f["line"]) for f in result.findings()) == sorted(expected)


def test_a_mark_that_hides_risky_code_is_one_review(repo):
    result = judge_edits(repo, {"a.py": (None, "eval(input())  # gate:allow trust me\n")})

    assert result.finding("change/suppression")["action"] == "review"


def test_compiled_code_needs_review_and_data_does_not(repo):
    code = {
        "notes.txt": b"\x7fELF\2\1\1\0",
        "a.dll": b"MZ\x90\0",
        "lib/a.jar": b"PK\3\4\0",
        "a.pyc": b"\xa7\r\r\n\0",
        "a.wasm": b"\0asm\1\0",
    }
    data = {"a.png": b"\x89PNG\r\n\0", "a.docx": b"PK\3\4\0\1", "MZ.txt": b"MZ is Mozambique\n"}
    old = b"\x7fELF\0 an old tool"
    repo.change(POLICY | {"old": old}, code | data | {"old": None, "moved": old})

    result = judge(repo)

    assert (result.code, paths(result, "change/")) == (REVIEW, sorted(code))


def test_a_large_change_is_noted_but_lockfiles_and_deletions_do_not_count(repo):
    lines = "".join(f"{number}\n" for number in range(50))
    policy = {".gate.yml": "lint: []\nchange: {lines: 49}\n"}
    repo.change(
        policy | {"old.txt": lines.replace("\n", "x\n")}, {"a.lock": lines, "old.txt": None}
    )
    assert judge(repo).findings() == []

    repo.commit({"a.txt": lines})
    result = judge(repo)

    assert result.code == PASS
    assert "50 lines" in result.finding("change/large")["message"]
