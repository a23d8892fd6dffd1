"""Which of a linter's findings are the change's."""

import pytest
from support.machine import tool
from support.repo import BLOCK, PASS, REVIEW
from support.suites import labels

SETTINGS = {"ruff.toml": 'line-length = 40\n[lint]\nselect = ["F", "E501", "E711"]\n'}
BODY = "".join(f"value_{number} = {number}\n" for number in range(20))
FAULTY = "def faulty(x):\n    return x == None\n"


@pytest.fixture(autouse=True)
def _ruff():
    tool("ruff")


def lint(repo):
    return repo.run("--only", "lint")


def places(result):
    return sorted((f["path"], f["line"]) for f in result.findings("lint/"))


def test_old_faults_survive_shifts_edits_moves_and_renames(repo):
    long = "text = 'a line that is a good deal too long to pass'\n"
    base = {
        "shifted.py": FAULTY,
        "edited.py": long,
        "reordered.py": FAULTY + BODY,
        "before.py": "import os\n" + BODY.replace("value", "renamed"),
        "split.py": BODY + "print(split_name)\n",
    }
    head = {
        "shifted.py": BODY + FAULTY,
        "edited.py": long.replace("good", "very great"),
        "reordered.py": BODY + FAULTY,
        "before.py": None,
        "pkg/after.py": '"""Moved."""\n' + base["before.py"],
        "split.py": BODY,
        "part.py": "print(split_name)\n",
    }
    repo.change(SETTINGS | base, head)

    result = lint(repo)

    assert (result.code, places(result)) == (PASS, []), result
    assert "ruff: 0 new, 5 already on `main`" in result.stage("lint")["reason"]


@pytest.mark.parametrize(
    ("old", "policy", "action"),
    [(4, "", "block"), (5, "", "review"), (5, "lint: [ruff check]\n", "block")],
)
def test_a_rule_that_a_file_already_breaks_often_may_not_be_the_project_s(
    repo, old, policy, action
):
    text = "print(len == None)\n" * old
    base = SETTINGS | {".gate.yml": policy or "version: 1\n", "a.py": text}
    repo.change(base, {"a.py": text + "print(min == None)\nprint(gone)\n"})
    found = {f["line"]: f["action"] for f in lint(repo).findings("lint/ruff")}
    assert found == {old + 1: action, old + 2: "block"}


def test_new_faults_are_seen_off_the_changed_lines_and_beside_their_twins(repo):
    base = {
        "unused.py": "import os\n" + BODY + "print(os.name)\n",
        "twin.py": "print(len == None)\n" + BODY,
        "traded.py": "print(min == None)\n" + BODY,
    }
    head = {
        "unused.py": "import os\n" + BODY,
        "twin.py": base["twin.py"] + "print(len == None)\n",
        "traded.py": BODY + "print(max == None)\n",
    }
    repo.change(SETTINGS | base, head)

    assert places(lint(repo)) == [("traded.py", 21), ("twin.py", 22), ("unused.py", 1)]


def test_lines_are_the_heads_and_the_bases_later_faults_are_not_the_changes(repo):
    repo.change(SETTINGS | {"a.py": BODY}, {"a.py": BODY + "print(gone)\n"})
    before = lint(repo).finding("lint/")
    repo.git("checkout", "-q", "main")
    repo.commit({"a.py": "import os\nimport sys\n" + BODY})
    repo.git("checkout", "-q", "topic")

    after = lint(repo).finding("lint/")

    assert (after["line"], after["fingerprint"]) == (21, before["fingerprint"])


def test_after_a_conflict_a_fault_that_the_base_has_since_mended_is_still_old(repo):
    repo.change(SETTINGS | {"a.py": "import os\nx = 1\n"}, {"a.py": "import os\nx = 2\n"})
    repo.git("checkout", "-q", "main")
    repo.commit({"a.py": "x = 3\n"})
    repo.git("checkout", "-q", "topic")

    result = lint(repo)

    assert (result.code, places(result)) == (PASS, []), result
    assert sorted(labels(result)) == ["ruff", "ruff on the base"]


@pytest.mark.parametrize(
    "hiding",
    [
        {"ruff.toml": '[lint]\nignore = ["F821"]\n'},
        {"ruff.toml": 'exclude = ["src"]\n'},
        {"src/.ruff.toml": "[lint]\nselect = []\n"},
    ],
)
def test_settings_that_the_change_brings_lower_a_finding_to_review_and_no_further(repo, hiding):
    repo.change(SETTINGS, hiding | {"src/a.py": "print(gone)\n"})

    result = lint(repo)

    assert (result.code, result.blocking_or_review()) == (
        REVIEW,
        ["change/checks-config", "lint/ruff"],
    ), result
    assert "hidden by this change's own settings" in result.finding("lint/")["message"]


def test_a_change_cannot_switch_its_linter_off_or_exempt_its_files(repo):
    head = {
        ".gate.yml": "lint: []\npaths: {ignore: [a.py]}\n",
        ".gitattributes": "a.py linguist-generated\n",
        ".gitignore": "",
        "a.py": "# Code generated. DO NOT EDIT.\nprint(gone)\n",
    }
    repo.change(SETTINGS, head)

    result = lint(repo)

    assert (result.code, places(result)) == (BLOCK, [("a.py", 2)]), result


def test_what_the_base_exempts_is_left_out_and_listed(repo):
    base = {
        ".gate.yml": "paths: {ignore: [vendor/**]}\n",
        ".gitattributes": "*_pb2.py linguist-generated\n",
        "own/.gitattributes": "*_pb2.py -linguist-generated\r\n",
        "vendor/taken.py": BODY + "print(taken)\n",
    }
    fault = "print(gone)\n"
    head = dict.fromkeys(["vendor/a.py", "x/a_pb2.py", "own/a_pb2.py"], fault)
    repo.change(
        SETTINGS | base, head | {"vendor/taken.py": None, "taken.py": base["vendor/taken.py"]}
    )

    result = lint(repo)

    assert places(result) == [("own/a_pb2.py", 1), ("taken.py", 21)]
    assert result.stage("lint")["details"]["exempt"] == ["vendor/a.py", "x/a_pb2.py"]
    assert "2 generated or vendored files left out" in result.stage("lint")["reason"]


def test_odd_names_stay_files(repo):
    names = ["--exit-zero.py", "@list.py", "it's $(here).py", "naïve 100%.py", "[id].py"]
    repo.change(SETTINGS, {name: "print(gone)\n" for name in names})

    assert places(lint(repo)) == sorted((name, 1) for name in names)


def test_a_name_that_would_split_a_linters_line_is_not_a_pass(repo):
    tool("shellcheck")
    repo.change({".shellcheckrc": "shell=sh\n", "a.sh": ""}, {"a.sh:1:1: note: .sh": "ls $@\n"})

    assert lint(repo).finding("gate/incomplete")["remedy"] == "Rename the file."


def test_thousands_of_files_do_not_overflow_a_command_line(repo):
    folder = "/".join(["a_long_name_for_a_folder" * 8] * 4)
    files = {f"{folder}/{number:04}.py": "" for number in range(3000)}
    last = max(files)
    repo.change(SETTINGS, files | {last: "print(gone)\n"})

    assert places(lint(repo)) == [(last, 1)]


def test_a_command_that_names_its_own_paths_is_run_as_written(repo):
    base = {".gate.yml": "lint: ruff check --output-format=concise src\n", "src/a.py": ""}
    repo.change(base, {"src/a.py": "print(gone)\n", "other.py": "print(gone)\n"})

    assert places(lint(repo)) == [("src/a.py", 1)]


def test_no_command_runs_for_files_that_no_linter_checks_or_under_scan(repo):
    repo.change(SETTINGS | {"a.py": "print(gone)  # noqa: E501\n"}, {"README.md": "Hello\n"})

    for result in lint(repo), repo.gate("scan", "--only", "lint", "--format", "json"):
        assert (result.code, result.findings()) == (PASS, []), result
        assert not result.report.get("commands")


def test_when_settings_are_dropped_only_what_both_versions_refuse_blocks(repo):
    lenient = {"ruff.toml": '[lint]\nselect = ["F821"]\n', "a.py": "import os\n"}
    repo.change(lenient, {"ruff.toml": None, "a.py": "import os\n\nprint(gone)\n"})

    actions = {f["message"][:4]: f["action"] for f in lint(repo).findings("lint/")}

    assert (actions["F401"], actions["F821"]) == ("review", "block")


def test_a_package_that_moves_with_its_settings_keeps_its_old_faults(repo):
    package = SETTINGS | {"a.py": "import os\n" + BODY}
    repo.change(SETTINGS | {f"old/{name}": text for name, text in package.items()}, {})
    repo.git("mv", "old", "new")
    repo.commit({})

    assert lint(repo).blocking_or_review() == ["change/checks-config"]


def test_two_linters_that_overlap_report_a_fault_once(repo):
    policy = {".gate.yml": "lint: [ruff check, {run: ruff check, dir: src}]\n", "src/a.py": ""}
    repo.change(SETTINGS | policy, {"src/a.py": "print(gone)\n"})

    assert places(lint(repo)) == [("src/a.py", 1)]


@pytest.mark.parametrize("policy, code", [({}, REVIEW), ({".gate.yml": "lint: ruff check"}, BLOCK)])
def test_only_a_named_linter_blocks_in_a_folder_that_projects_often_leave_out(repo, policy, code):
    repo.change(SETTINGS | policy, {"benchmarks/speed.py": FAULTY})
    assert lint(repo).code == code
