def test_doctor_names_each_gap_with_its_remedy(repo, tmp_path):
    repo.commit({".gate.yml": "lint: []\ntest: no-such-runner --all\n"})
    result = repo.gate("doctor", "--advisories", tmp_path / "absent")
    lines = {line.split()[1]: line for line in result.out.splitlines() if line[0] != " "}
    assert result.code == 1
    assert lines["sandbox"].startswith("ok") and "namespaces" in lines["sandbox"]
    assert lines["tests"].startswith("gap") and "Install no-such-runner" in result.out
    assert lines["advisories"].startswith("gap") and "gate db update" in result.out


def test_a_repository_without_a_commit_is_told_to_make_one(repo):
    for command in ("init", "doctor", "run"):
        result = repo.gate(command)
        assert "has no commit yet" in result.out + result.err, result
