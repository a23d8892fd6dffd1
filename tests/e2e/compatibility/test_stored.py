"""What users stored with a release still opens. A release's folder is never rewritten."""

import json
from pathlib import Path

import pytest
import yaml
from support.repo import BLOCK, PASS, REVIEW
from support.samples import RISKY, STATIC

RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"))
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def keys_in(value, prefix=""):
    if isinstance(value, list):
        return set().union(*(keys_in(item, prefix) for item in value))
    if not isinstance(value, dict):
        return set()
    return {prefix + key for key in value}.union(
        *(keys_in(item, f"{prefix}{key}.") for key, item in value.items() if key != "env")
    )


def test_a_policy_keeps_every_key(repo, release):
    read = json.loads(repo.gate("policy", release / "policy.yml", "--format", "json").out)
    written = keys_in(yaml.safe_load((release / "policy.yml").read_text()))
    assert written - keys_in(read) == {"rules.dependency/vulnerable.other"}


def test_evidence_replays_against_the_index_with_the_same_fingerprints(repo, release):
    repo.env |= dict.fromkeys(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"], "2026-01-01T00:00:00Z")
    repo.change(STATIC, {"a.py": RISKY, "requirements.txt": "flawed==1.0\n"})
    options = ["--advisories", release / "advisories", "--format", "json"]
    result = repo.gate("replay", release / "evidence", *options)
    replay = result.report["replay"]
    assert (result.code, replay["fixed"], replay["unchecked"]) == (BLOCK, [], [])
    assert {"dependency/vulnerable", "risky/eval"} <= {f["rule"] for f in replay["remaining"]}


def test_an_ecosystem_that_the_stored_index_lacks_is_not_a_pass(repo, release):
    repo.change({}, {"mix.lock": '%{"a": {:hex, :a, "1.0.0"}}\n'})
    result = repo.run("--only", "sca", "--advisories", release / "advisories")
    assert result.blocking_or_review() == ["gate/incomplete"]
    assert "New Hex packages were not matched" in result.finding("gate/incomplete")["message"]


def test_stored_shards_merge_though_they_say_some_things_only_in_sentences(repo, release):
    proof = "The test `T.test_two` fails on `main` and passes here."
    whole = repo.gate("merge", release / "shard-1", release / "shard-2", "--format", "json")
    assert (whole.code, whole.report["partial"]) == (PASS, True), whole
    assert whole.stage("lint")["not_run_reason"] == "left_out"
    assert whole.stage("broad")["details"]["tests"] == 4
    assert whole.stage("broad")["remark"] == f"{proof} No test was removed, skipped or weakened."

    half = repo.gate("merge", release / "shard-1", "--format", "json")
    assert (half.code, half.stage("broad")["remark"]) == (REVIEW, proof), half
