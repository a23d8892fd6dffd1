"""Which tests run first, and on which shard."""

import pytest
from support.repo import NO_VERDICT, PASS, REVIEW
from support.suites import BROKEN_CART, CART, CART_TESTS, judge, merge, shards, shop, unit_test

FILLERS = {f"test_filler{n}": unit_test("self.assertTrue(1)") for n in range(18)}
HARMLESS = {"cart.py": CART + "\n"}


def test_each_chosen_file_has_its_reason_and_the_broad_stage_drops_none(repo):
    files = shop(
        test_direct="from cart import total\n",
        test_through="import till\n",
        test_habit="",
        test_hinted="",
        **FILLERS,
    )
    policy = "test: {run: python3 -m unittest, first: {cart.py: [tests/test_hinted.py]}}\n"
    repo.commit(files | {"till.py": "import cart\n", ".gate.yml": policy})
    repo.change(
        {"cart.py": "# Sums.\n" + CART, "tests/test_habit.py": "# Nothing yet.\n"},
        HARMLESS | {"tests/test_other.py": unit_test("self.assertTrue(2 < 3)")},
    )
    result = judge(repo)
    chosen = result.stage("focused")["details"]["suites"][0]["chosen"]
    assert [(choice["file"], choice["reason"]) for choice in chosen] == [
        ("tests/test_other.py", "edited in this change"),
        ("tests/test_hinted.py", "named by `first` for `cart.py`"),
        ("tests/test_cart.py", "named after `cart.py`"),
        ("tests/test_direct.py", "imports `cart.py`"),
        ("tests/test_habit.py", "changed together with this code before"),
        ("tests/test_through.py", "indirectly imports `cart.py`"),
    ]
    assert result.stage("focused")["details"]["tests"] == 4
    assert (result.code, result.stage("broad")["details"]["tests"]) == (PASS, 22)


def test_imports_are_followed_through_a_component_and_not_through_a_comment(repo):
    files = shop(test_view="import view\n", test_quoted='"""\nimport cart\n"""\n', **FILLERS)
    view = '<template><p/></template>\n<script lang="ts">\nimport {a} from "./cart"\n</script>\n'
    files |= {"view.vue": view, "view.py": "", ".gate.yml": "test: python3 -m unittest\n"}
    repo.change(files, HARMLESS)
    chosen = judge(repo).stage("focused")["details"]["suites"][0]["chosen"]
    assert [choice["file"] for choice in chosen] == ["tests/test_cart.py", "tests/test_view.py"]


def test_suites_are_detected_in_subfolders_but_not_in_examples(repo):
    def under(folder):
        files = shop() | {"pyproject.toml": ""}
        return {f"{folder}/{path}": text for path, text in files.items()}

    files = under("examples/demo") | {"tools/go.mod": "module m\n", "tools/a_test.go": ""}
    repo.commit(files | {"web/package.json": '{"scripts": {"test": "npm run u", "u": "jest"}}'})
    repo.commit(under("api"))
    assert repo.gate("init").code == PASS
    policy = (repo.path / ".gate.yml").read_text()
    assert "go test ./..." in policy and "npm test" in policy and "-m unittest" in policy
    assert "dir: api" in policy.replace('"', "") and "examples" not in policy


@pytest.mark.parametrize(
    "change",
    [
        HARMLESS,
        {"cart.py": BROKEN_CART},
        {"cart.py": BROKEN_CART, "tests/test_cart.py": CART_TESTS.replace("2]), 3", "2]), 1")},
    ],
    ids=["harmless", "broken", "weakened"],
)
def test_merged_shards_give_the_verdict_of_one_machine(repo, change):
    repo.change(
        shop(test_a=unit_test("self.fail()"), test_b=unit_test("self.assertTrue(1)")), change
    )
    whole = judge(repo)
    merged = merge(repo, *reversed(shards(repo, 2)))
    assert (merged.code, merged.blocking_or_review()) == (whole.code, whole.blocking_or_review()), (
        merged
    )
    if not whole.findings("test/broken"):
        assert merged.findings() == whole.findings()
        assert merged.stage("broad")["reason"] == whole.stage("broad")["reason"]
    logs = [command["log"] for command in merged.report["commands"]]
    assert all((repo.home / "merged" / log).exists() for log in logs)


def test_suites_of_one_runner_stay_apart_when_shards_are_merged(repo):
    policy = "test: [python3 -m unittest tests.test_cart, python3 -m unittest tests.test_other]\n"
    repo.change(shop() | {".gate.yml": policy}, HARMLESS)
    suites = merge(repo, *shards(repo, 2)).stage("broad")["details"]["suites"]
    assert [(suite["name"], suite["tests"]) for suite in suites] == [
        ("unittest", 3),
        ("unittest (2)", 1),
    ]


def test_a_missing_shard_is_incomplete_and_a_stranger_is_refused(repo):
    repo.change(shop(), HARMLESS)
    first, second, third = shards(repo, 3)
    assert merge(repo, first, second, third).code == PASS
    short = merge(repo, first, third)
    assert short.code == REVIEW
    assert short.finding("gate/incomplete")["message"] == "Shard 2/3 is missing"
    assert "both are shard 1/3" in merge(repo, first, first).err

    repo.commit({"cart.py": CART + "\n\n"})
    judge(repo, "--shard", "2/3", "--out", second)
    mixed = merge(repo, first, second, third)
    assert mixed.code == NO_VERDICT and "different changes" in mixed.err


def test_a_line_is_uncovered_only_if_no_shard_ran_it(repo):
    run = """
        #!/bin/sh
        case $1 in *_a.sh) a=1 b=0;; *) a=0 b=1;; esac
        printf 'SF:lib.c\\nDA:1,%d\\nDA:2,%d\\nDA:3,0\\nend_of_record\\n' $a $b > cover
    """
    policy = "test: {run: './run {tests}', files: [tests/*], coverage: cover}\n"
    files = {"run": run, ".gate.yml": policy, "tests/test_a.sh": "", "tests/test_b.sh": ""}
    repo.change(files, {"lib.c": "a\nb\nc\n"})
    merged = merge(repo, *shards(repo, 2))
    assert merged.finding("test/uncovered")["message"] == "Changed line 3 never ran"


def test_shards_drop_no_file_that_gate_does_not_know_as_a_test(repo):
    run = '#!/bin/sh\n[ $# -gt 0 ] || set -- tests/*\nfor f; do cmp "$f" value || exit 1; done\n'
    tests = dict.fromkeys(["tests/test_a.sh", "tests/test_b.sh", "tests/test_utils.sh"], "1")
    base = tests | {"run": run, "value": "1", ".gate.yml": "test: ./run {tests}\n"}
    repo.change(base, {"tests/test_utils.sh": "2"})
    assert merge(repo, *shards(repo, 2)).blocking_or_review() == ["test/broken"]


def test_shards_that_all_find_no_tests_are_incomplete(repo):
    policy = {".gate.yml": "test: python3 -m unittest\n"}
    repo.change(shop(test_cart="", test_other="") | policy, HARMLESS)
    merged = merge(repo, *shards(repo, 2))
    assert merged.code == REVIEW and "in any shard" in merged.finding("gate/")["message"]
