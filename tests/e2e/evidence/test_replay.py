from support.repo import BLOCK, PASS, REVIEW
from support.samples import BROKEN_CART, CART, RISKY, STATIC


def rules(findings):
    return sorted(finding["rule"] for finding in findings if finding["action"] != "note")


def test_a_replay_runs_the_same_commits_policy_and_seed(repo, tmp_path):
    repo.change(STATIC, {"a.py": RISKY})
    (tmp_path / "own.yml").write_text("lint: []\ntest: []\nrules: {risky/eval: block}\n")
    first = repo.run("--policy", tmp_path / "own.yml", "--out", tmp_path / "out").report
    (tmp_path / "own.yml").unlink()
    repo.commit({"a.py": ""})

    again = repo.gate("replay", tmp_path / "out", "--format", "json")
    assert again.code == BLOCK
    assert all(again.report[key] == first[key] for key in ("change", "seed", "findings"))
    assert "The findings are the same" in repo.gate("replay", tmp_path / "out").out


def test_a_replay_on_a_new_head_says_what_is_fixed_still_there_and_new(repo, tmp_path):
    repo.change(CART, BROKEN_CART | {"a.py": RISKY})
    repo.run("--out", tmp_path / "out")
    shell = "import os\n\n\ndef run(name):\n    os.system('ls ' + name)\n"
    repo.commit({"cart.py": CART["cart.py"], "a.py": "import json\n" + RISKY, "b.py": shell})

    result = repo.gate("replay", tmp_path / "out", "--head", "HEAD", "--format", "json")
    replay = result.report["replay"]
    assert result.code == REVIEW
    assert [rules(replay[group]) for group in ("fixed", "remaining", "new")] == [
        ["test/broken"],
        ["risky/eval"],
        ["risky/shell"],
    ]


def test_a_finding_whose_stage_did_not_run_is_not_called_fixed(repo, tmp_path):
    repo.change(STATIC, {"a.py": RISKY})
    repo.run("--out", tmp_path / "out")
    replay = repo.gate("replay", tmp_path / "out", "--only", "secrets", "--format", "json")
    assert rules(replay.report["replay"]["unchecked"]) == ["risky/eval"]
    assert replay.report["replay"]["fixed"] == []


def test_a_stored_policy_gets_no_variable_until_the_user_grants_it(repo, tmp_path):
    policy = (
        "lint: []\ntest: {run: 'test -n \"$PLANET\"', format: exit}\nsandbox: {env: [PLANET]}\n"
    )
    repo.change({".gate.yml": policy}, {"a.py": "a = 1\n"})
    env = {"PLANET": "Mars"}
    assert repo.run("--out", tmp_path / "out", env=env).code == PASS

    cautious = repo.gate("replay", tmp_path / "out", env=env)
    assert cautious.code != PASS and 'sandbox.env: "PLANET"' in cautious.out
    assert repo.gate("replay", tmp_path / "out", "--grant", env=env).code == PASS
