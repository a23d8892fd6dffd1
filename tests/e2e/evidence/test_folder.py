import hashlib
import json
import os
import stat

import pytest
from support.repo import BLOCK, NO_VERDICT, REVIEW
from support.samples import BROKEN_CART, CART, RISKY, STATIC, credential


def files_of(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def reseal(folder, name, content):
    """Changes a file as a forger would: with the manifest to match."""
    (folder / name).write_text(content)
    manifest = json.loads((folder / "manifest.json").read_text())
    for subject in manifest["subject"]:
        if subject["name"] == name:
            subject["digest"]["sha256"] = hashlib.sha256(content.encode()).hexdigest()
    (folder / "manifest.json").write_text(json.dumps(manifest))


def test_the_folder_holds_what_an_auditor_needs_under_a_manifest(repo, tmp_path):
    value, out = credential(), tmp_path / "new/evidence"
    repo.change(CART, BROKEN_CART)
    (tmp_path / "prompt.txt").write_text(f"Add a discount. Use {value} to push.\n")
    result = repo.run("--out", out, "--prompt", tmp_path / "prompt.txt", "--seed", "42")
    files = files_of(out)

    assert result.code == BLOCK and json.loads(files["report.json"]) == result.report
    assert {"summary.md", "report.sarif", "policy.yml", "sbom.cdx.json"} <= set(files)
    assert b"Add a discount" in files["prompt.txt"]
    assert any(b"AssertionError" in text for name, text in files.items() if name.endswith(".log"))
    assert not any(value.encode() in text for text in files.values())

    report = result.report
    assert report["seed"] == "42" and report["commands"]
    assert report["change"]["tree"] == repo.git("rev-parse", "HEAD^{tree}")
    assert os.uname().release in report["environment"]["kernel"]

    manifest = json.loads(files.pop("manifest.json"))
    assert manifest["_type"] == "https://in-toto.io/Statement/v1"
    assert {s["name"]: s["digest"]["sha256"] for s in manifest["subject"]} == {
        name: hashlib.sha256(text).hexdigest() for name, text in files.items()
    }
    assert all(stat.S_IMODE(p.stat().st_mode) & 0o077 == 0 for p in [out, *out.rglob("*")])


def test_a_prompt_trailer_is_kept(repo, tmp_path):
    repo.change(STATIC, {})
    repo.commit({"a.txt": ""}, "Add a file\n\nPrompt: make it empty")
    repo.run("--out", tmp_path / "out")
    assert "make it empty" in (tmp_path / "out/prompt.txt").read_text()


def test_earlier_evidence_is_replaced_and_other_files_never_are(repo, tmp_path):
    out = tmp_path / "out"
    repo.change(STATIC, {"a.py": RISKY})
    assert repo.run("--out", out, "--prompt", repo.path / "a.py").code == REVIEW
    assert repo.run("--out", out).code == REVIEW
    assert not (out / "prompt.txt").exists() and not list(tmp_path.glob("out.*"))

    (out / "mine.txt").write_text("precious")
    result = repo.run("--out", out)
    assert result.code == NO_VERDICT and "did not write" in result.err
    assert (out / "mine.txt").exists()


def with_member(folder, key, value):
    report = json.loads((folder / "report.json").read_text())
    reseal(folder, "report.json", json.dumps(report | {key: value}))


def link_elsewhere(folder):
    (folder / "summary.md").rename(folder.parent / "summary.md")
    (folder / "summary.md").symlink_to(folder.parent / "summary.md")


@pytest.mark.parametrize(
    "spoil, cause",
    [
        (lambda out: (out / "policy.yml").write_text("mode: report"), "policy.yml was changed"),
        (lambda out: (out / "report.sarif").unlink(), "report.sarif"),
        (lambda out: (out / "extra.txt").write_text(""), "extra.txt is not in its manifest"),
        (lambda out: (out / "manifest.json").write_text("{"), "not valid JSON"),
        (lambda out: with_member(out, "schema", 2), "newer gate"),
        (lambda out: with_member(out, "verdict", "pass"), "does not follow"),
        (link_elsewhere, "not a regular file"),
    ],
)
def test_a_spoiled_folder_is_refused_with_the_cause(repo, tmp_path, spoil, cause):
    repo.change(STATIC, {"a.py": RISKY})
    repo.run("--out", tmp_path / "out")
    spoil(tmp_path / "out")
    result = repo.gate("replay", tmp_path / "out")
    assert result.code == NO_VERDICT and cause in result.err


def test_stats_counts_the_results_and_names_what_it_left_out(repo, tmp_path):
    results = tmp_path / "results"
    repo.change({".gate.yml": "lint: []\ntest: []\nrules: {risky/*: block}\n"}, {"a.py": RISKY})
    repo.run("--out", results / "1")
    repo.run("--out", results / "2")
    repo.run("--out", results / "spoiled")
    (results / "spoiled/report.json").write_text("{}")
    repo.commit({"a.py": ""})
    repo.run("--out", results / "3")

    stats = repo.gate(
        "stats", results, results / "1", tmp_path / "absent", "--format", "json"
    ).report
    assert stats["verdicts"] == {"block": 2, "review": 0, "pass": 1}
    assert (stats["block_to_pass"]["count"], stats["block_to_pass"]["open"]) == (1, 0)
    assert stats["repeat_findings"] == [{"rule": "risky/eval", "count": 1}]
    assert [os.path.basename(each["folder"]) for each in stats["left_out"]] == ["spoiled", "absent"]
    table = repo.gate("stats", results)
    assert "3 runs of 1 change" in table.out and "spoiled" in table.err
    assert repo.gate("stats", repo.home).code == NO_VERDICT


def test_stats_takes_no_trial_for_the_end_of_a_block(repo, tmp_path):
    results = tmp_path / "results"
    repo.change({".gate.yml": "lint: []\ntest: []\nrules: {risky/*: block}\n"}, {"a.py": RISKY})
    repo.run("--out", results / "1")
    repo.run("--out", results / "partial", "--only", "secrets")
    repo.gate("replay", results / "1", "--out", results / "replay")
    repo.gate("repair", "--base", "main", "--out", results / "repair", "--", "rm", "a.py")
    stats = repo.gate("stats", results, "--format", "json").report
    assert (stats["block_to_pass"]["count"], stats["block_to_pass"]["open"]) == (0, 1)
    assert [os.path.basename(each["folder"]) for each in stats["left_out"]] == ["repair", "replay"]
