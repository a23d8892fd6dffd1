"""What the commands of the checks name or call, and the settings of common tools."""

import unicodedata

from support.machine import tool
from support.repo import PASS, REVIEW
from support.suites import labels


def held(repo, base, head, rule="change/checks-config"):
    repo.change({".gate.yml": "lint: []\n"} | base, head)
    result = repo.run("--only", "lint")
    return sorted(f["path"] for f in result.findings(rule) if f["action"] == "review")


def link(repo, name, target):
    (repo.path / name).symlink_to(target)


def test_what_a_make_target_uses_is_guarded(repo):
    base = {
        "variable/Makefile": "ALL = tests\ntest:\n\tpytest $(ALL)\n",
        "nested/Makefile": "A = $(B)\nB = tests\ncheck:\n\tpytest ${A}\n",
        "include/Makefile": "include flags.mk\nlint:\n\tflake8 $(FLAGS)\n",
        "include/flags.mk": "FLAGS = src\n",
        "needs/Makefile": "test: unit\nunit:\n\tpytest\n",
        "shell/Makefile": "test:\n\tpytest\n",
        "script/Makefile": "test:\n\tsh bin/ci.sh\n",
        "script/bin/ci.sh": ". bin/steps.sh\n",
        "script/bin/steps.sh": "pytest\n",
    }
    head = {
        "variable/Makefile": base["variable/Makefile"].replace("= tests", "= tests/a.py"),
        "nested/Makefile": base["nested/Makefile"].replace("= tests", "= --version"),
        "include/flags.mk": "FLAGS = --exit-zero\n",
        "needs/Makefile": "test: unit\nunit:\n\t-pytest\n",
        "shell/Makefile": "SHELL = true\ntest:\n\tpytest\n",
        "script/bin/steps.sh": "pytest || true\n",
    }
    assert held(repo, base, head) == sorted(head)


def test_what_other_task_runners_call_or_obey_is_guarded(repo):
    base = {
        "just/justfile": "test:\n  sh ci/a.sh\nship:\n  sh ci/b.sh\n",
        "just/ci/a.sh": "pytest\n",
        "just/ci/b.sh": "a\n",
        "tox/tox.ini": "[testenv]\ncommands = pytest\n",
        "make/Makefile": "test:\n\tpytest\n",
        "phony/Makefile": ".PHONY: test\ntest:\n\tpytest\n",
    }
    head = {
        "just/ci/a.sh": "true\n",
        "tox/tox.ini": base["tox/tox.ini"] + "setenv = PYTEST_ADDOPTS=-k a\n",
        "make/test/a.txt": "a\n",
        ".npmrc": "script-shell=/bin/true\n",
    }
    harmless = {"just/ci/b.sh": "b\n", "phony/test/a.txt": "a\n"}
    assert held(repo, base, head | harmless) == sorted(head)


def test_the_rest_of_a_makefile_and_the_code_under_test_are_not(repo):
    make = "PORT = 80\nserve:\n\tsh serve.sh $(PORT)\ntest:\n\tpytest tests/test_a.py\n"
    base = {"Makefile": make, "serve.sh": "a\n", "tests/test_a.py": "a = 1\n"}
    head = {
        "Makefile": make.replace("80", "81") + "docs:\n\tmkdocs build\n",
        "serve.sh": "b\n",
        "tests/test_a.py": "a = 2\n",
    }
    assert held(repo, base, head) == []


def test_what_a_packages_script_calls_is_guarded(repo):
    manifest = '{"scripts": {"test": "npm run unit", "unit": "node tools/run.js", "dev": "a"}}'
    base = {f"{name}/package.json": manifest for name in ("called", "hook", "file", "other")}
    head = {
        "called/package.json": manifest.replace("node tools/run.js", "true"),
        "hook/package.json": manifest.replace('"dev"', '"preunit"'),
        "file/tools/run.js": "process.exit(0);\n",
    }
    other = {"other/package.json": manifest.replace('"a"', '"b"')}
    assert held(repo, base | {"file/tools/run.js": "run();\n"}, head | other) == sorted(head)


def test_what_the_policys_commands_name_is_guarded(repo):
    policy = """
        lint: [{run: "phpstan -c ci/strict.neon {files}", files: ["*.php"]}]
        test: python3 -m pytest
    """
    base = {".gate.yml": policy, "ci/strict.neon": "includes:\n  - more.neon\n"}
    head = {"ci/more.neon": "level: 0\n", "pytest.py": "pass\n"}
    assert held(repo, base | {"ci/more.neon": "level: 9\n"}, head) == sorted(head)


def test_settings_are_guarded_behind_a_link_and_in_any_spelling(repo):
    link(repo, "ruff.toml", "cfg/lint.toml")
    base = {"cfg/lint.toml": "lint.select = ['F']\n", "pyproject.toml": "[project]\n"}
    head = {
        "cfg/lint.toml": "lint.select = []\n",
        "pyproject.toml": "[project]\n[tool.\"pytest\".ini_options]\naddopts = '-k a'\n",
    }
    assert held(repo, base, head) == sorted(head)


def test_source_that_a_link_in_any_folder_offers_as_settings_is_guarded(repo):
    (repo.path / "web/app").mkdir(parents=True)
    link(repo, "web/eslint.config.js", "../shared/base.js")
    link(repo, "web/app/noxfile.py", "../../shared/tasks.py")
    link(repo, "web/util.js", "../shared/util.js")
    names = ["shared/base.js", "shared/tasks.py", "shared/util.js"]
    assert held(repo, dict.fromkeys(names, "a = 1\n"), dict.fromkeys(names, "a = 2\n")) == names[:2]


def test_settings_of_tools_that_gate_does_not_run_are_guarded(repo):
    names = ".stylelintrc.json .prettierignore .c8rc.json .codecov.yml psalm.xml.dist noxfile.py"
    head = dict.fromkeys(names.split(), '{"limit": 1}\n')
    assert held(repo, dict.fromkeys(head, '{"limit": 9}\n'), head) == sorted(head)


def test_an_edit_that_cannot_loosen_a_tool_passes(repo):
    ruff, go = "[lint]\nselect = {}\nignore = {}\n", "linters:\n  enable: [{}]\n"
    hooks = "repos:\n  - repo: a\n    rev: v{}\n"
    mypy = "[tool.mypy]\nstrict = true\n"
    override = mypy + "[[tool.mypy.overrides]]\nmodule = 'a'\n{} = true\n"
    harmless = {
        "a/pyproject.toml": (override.format("ignore_errors"), mypy),
        "a/brakeman.ignore": ('{"ignored_warnings": [1, 2]}', '{"ignored_warnings": [2]}'),
        "a/ruff.toml": (ruff.format(["F"], ["F1", "F2"]), ruff.format(["E", "F"], ["F2"])),
        "a/.golangci.yml": (go.format("a"), go.format("a, b")),
        "a/tsconfig.json": ('{"compilerOptions": {}}', '{"compilerOptions": {"types": ["a"]}}'),
        "a/.pre-commit-config.yaml": (hooks.format(1), hooks.format(2)),
    }
    loosening = {
        "b/pyproject.toml": (override.format("warn_unreachable"), mypy),
        "b/brakeman.ignore": ('{"ignored_warnings": [1, 2]}', '{"ignored_warnings": [3]}'),
        "b/ruff.toml": (ruff.format(["F"], []), ruff.format(["E", "F"], ["F2"])),
        "c/ruff.toml": ("[lint]\n", "[lint]\nselect = ['W']\n"),
        "b/.golangci.yml": (go.format("a"), go.format("b, c")),
        "b/tsconfig.json": ('{"compilerOptions": {}}', '{"compilerOptions": {"noCheck": true}}'),
    }
    base, head = ({k: v[side] for k, v in (harmless | loosening).items()} for side in (0, 1))
    base["a/Makefile"] = "lint:\n\tpre-commit run\n"
    head["examples/new/tsconfig.json"] = "{}"
    base["examples/old/a.txt"] = head["examples/old/tsconfig.json"] = "{}"
    assert held(repo, base, head) == sorted([*loosening, "examples/old/tsconfig.json"])


def test_ruff_may_ignore_only_rules_that_were_off(repo):
    def rules(select, ignore=(), top=""):
        chosen = "" if select is None else f"select = {select}\n"
        return f"{top}[lint]\n{chosen}ignore = {list(ignore)}\n"

    more, hidden = "extend-select = ['SIM']\n", "ignore = ['F401']\n"
    harmless = {
        "new-group": (rules(["E"]), rules(["E", "SIM"], ["SIM108"])),
        "same-letter": (rules(["F"]), rules(["F", "FURB"], ["FURB110"])),
        "sorted": (rules(["W", "TCH"], ["W2", "W1"]), rules(["B", "TC", "W"], ["W1", "W2"])),
    }
    loosening = {
        "old-group": (rules(["E"]), rules(["E", "SIM"], ["SIM108", "E711"])),
        "wider": (rules(["SIM101"]), rules(["SIM101", "B"], ["SIM101", "SIM"])),
        "pylint": (rules(["PL"]), rules(["PL", "PLE"], ["PLE0101"])),
        "all": (rules(["ALL"]), rules(["ALL", "S"], ["S307"])),
        "defaults": (rules(None), rules(None, ["F401"])),
        "carried-over": (rules([]), rules([], ["F401"])),
        "extended": (rules(["E"], top=more), rules(["E"], ["SIM108"], more)),
        "redirected": (rules(["B"]), rules(["B", "TRY"], ["TRY200"])),
        "selected-by-old-name": (rules(["PGH001"]), rules(["PGH001", "S"], ["S307"])),
        "renamed-group": (rules(["TCH"]), rules(["TC"], ["TC001"])),
        "by-name": (rules(["F"]), rules(["F"], ["unused-import"])),
        "uncovered": (rules(["F"], top=hidden), hidden + "[lint]\nselect = ['F']\n"),
        "dropped": (rules(["E", "F"]), rules(["E", "SIM"])),
        "excluded": (rules(["E"]), rules(["E", "B"], ["B008"], "exclude = ['a']\n")),
    }
    pairs = {f"{name}/ruff.toml": pair for name, pair in (harmless | loosening).items()}
    for name in ("new-group", "old-group"):
        texts = pairs[f"{name}/ruff.toml"]
        pairs[f"{name}/pyproject.toml"] = [t.replace("[lint]", "[tool.ruff.lint]") for t in texts]
    base, head = ({path: pair[side] for path, pair in pairs.items()} for side in (0, 1))
    assert held(repo, base, head) == sorted(p for p in pairs if p.split("/")[0] in loosening)


def test_ruff_also_runs_with_the_settings_of_the_base_if_more_is_ignored(repo):
    tool("ruff")
    stricter = "[lint]\nselect = ['F', 'SIM']\nignore = ['SIM108']\n"
    repo.change(
        {"ruff.toml": "[lint]\nselect = ['F']\n"}, {"ruff.toml": stricter, "a.py": "a = 1\n"}
    )

    result = repo.run("--only", "lint")

    assert (result.code, sorted(labels(result))) == (
        PASS,
        ["ruff", "ruff with the base's settings"],
    )


def test_a_glob_is_read_as_it_was_meant(repo):
    decomposed = unicodedata.normalize("NFD", "clés")
    policy = f"""
        lint: []
        paths:
          review:
            - 'src\\auth\\**'
            - 'ops\\*.txt'
            - {decomposed}/
            - données/
            - "one/**, two/**, !two/free.txt"
            - "*.{{pem, crt}}"
            - app/[id]/
            - terms, old.txt
    """
    meant = ["src/auth/a", "ops/a.txt", "clés/a", unicodedata.normalize("NFD", "données/a")]
    meant += ["one/a", "two/a", "a.crt", "app/[id]/a", "terms, old.txt"]
    head = dict.fromkeys([*meant, "src/a", "two/free.txt", "ops/deep/a.txt"], "a\n")
    assert held(repo, {".gate.yml": policy}, head, "change/sensitive-path") == sorted(meant)


def test_a_list_of_names_without_its_brackets_is_a_list(repo):
    repo.commit({".gate.yml": "dependencies:\n  licenses:\n    deny: GPL-*, AGPL-*\n"})
    listed = repo.gate("policy", ".gate.yml").out
    repo.commit({".gate.yml": "dependencies:\n  licenses:\n    deny: [GPL-*, AGPL-*]\n"})
    assert "AGPL" in listed
    assert repo.gate("policy", ".gate.yml").out == listed


def test_large_media_passes_and_large_text_under_such_a_name_does_not(repo):
    size = 65 * 2**20
    repo.change({".gate.yml": "lint: []\n"}, {"film.mp4": b"\0\0\0\x18ftypmp42" + bytes(2 * size)})
    assert repo.run("--only", "lint,secrets").code == PASS

    repo.commit({"film.mp4": None, "text.mp4": b"a\n" * (size // 2)})
    result = repo.run("--only", "lint")
    assert (result.code, result.finding("gate/incomplete")["path"]) == (REVIEW, "text.mp4")
