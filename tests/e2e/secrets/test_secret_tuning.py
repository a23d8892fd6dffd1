"""Patterns, marks and allow entries, and that no output gives a value away."""

import random

from support.credentials.plants import TEXT_FORMATS, plant, private_key
from support.credentials.tokens import draw, token
from support.repo import BLOCK, PASS, REVIEW

GITHUB = token("github-pat")
PATTERNS = r"""
secrets:
  patterns:
    - {name: shop, pattern: 'shop_[0-9]{12}'}
    - {name: pin, pattern: '^PIN=\K[0-9]{6}$', severity: medium}
"""


def secrets(repo, *arguments):
    return repo.run("--only", "secrets", *arguments)


def actions(result, rule="secret/"):
    return {f["path"]: f["action"] for f in result.findings(rule)}


def tokens(count):
    return [token("github-pat", random.Random(seed)) for seed in range(count)]


def test_the_policy_adds_patterns_of_its_own(repo):
    far = " " * (8 * 1024 - 6)
    files = {"a": f"x{far}shop_839201746552", "b": "\ufeffPIN=839201\r\n"}
    repo.change({".gate.yml": PATTERNS}, files)
    result = secrets(repo)
    assert actions(result, "secret/shop") == {"a": "block"}
    assert actions(result, "secret/pin") == {"b": "review"}
    assert "839201" not in result.out


def test_a_pattern_that_gives_up_is_not_a_pass(repo):
    policy = "secrets: {patterns: [{name: slow, pattern: '(a+)+\\d'}]}"
    repo.change({".gate.yml": policy}, {"file": "a" * 80 + "!1"})
    finding = secrets(repo).finding("gate/incomplete")
    assert finding["path"] == "file" and "secret/slow" in finding["message"]


def test_a_new_mark_lowers_to_review_and_is_silent_once_on_the_base(repo):
    templates = {
        "ours": "'VALUE'  # gate:allow revoked in March",
        "above": "// gate:allow revoked in March\r\nkey = 'VALUE'",
        "gitleaks": "'VALUE'  #gitleaks:allow",
        "pragma": "'VALUE'  # pragma: allowlist secret",
        "nextline": "# pragma: allowlist nextline secret\n'VALUE'",
    }
    files = {
        path: template.replace("VALUE", value)
        for (path, template), value in zip(templates.items(), tokens(5), strict=True)
    }
    files["key"] = "# gate:allow a development key\n" + private_key(random.Random(1)).text
    repo.change({}, files)
    result = secrets(repo)
    assert result.code == REVIEW
    assert actions(result) == dict.fromkeys(files, "review")
    assert actions(result, "change/suppression") == dict.fromkeys(files, "review")

    repo.git("branch", "-f", "main")
    repo.commit({path: f"edited\n{text}" for path, text in files.items()})
    assert secrets(repo).findings() == []


def test_a_mark_added_after_the_block_lowers_it_too(repo):
    repo.change({}, {"app.py": GITHUB})
    repo.commit({"app.py": f"{GITHUB} # gate:allow revoked"})
    assert actions(secrets(repo)) == {"app.py": "review"}


def test_a_new_value_under_an_old_mark_needs_review_and_the_mark_is_not_called_new(repo):
    old, new = (f"'{value}'  # gate:allow revoked" for value in tokens(2))
    repo.change({"app.py": old}, {"app.py": new})
    result = secrets(repo)
    assert actions(result) == {"app.py": "review"}
    message = result.finding("change/suppression")["message"]
    assert message == "A `gate:allow` comment hides a new `secret/github-pat`"


def test_a_pattern_that_only_notes_does_not_hide_a_token(repo):
    policy = "secrets: {patterns: [{name: word, pattern: 'gh\\w+', severity: low}]}"
    repo.change({".gate.yml": policy}, {"app.py": GITHUB})
    assert actions(secrets(repo), "secret/github-pat") == {"app.py": "block"}


def test_a_mark_needs_a_reason_and_covers_only_its_own_line(repo):
    bare, below, twice, removed = tokens(4)
    repo.change(
        {},
        {
            "bare": f"/* {bare} gate:allow */",
            "below": f"other = 1  # gate:allow harmless\n{below}",
            "twice": f"{twice} # gate:allow revoked\n\n{twice}",
            "removed": f"{removed} # gate:allow revoked",
        },
    )
    repo.commit({"removed": removed})
    assert set(actions(secrets(repo)).values()) == {"block"}


def test_allow_entries_count_from_the_base_and_survive_a_squash(repo):
    other = token("npm-token")
    repo.change({}, {"app.py": GITHUB, "fixtures/a": other})
    fingerprint = secrets(repo).finding("secret/github-pat")["fingerprint"]
    policy = f"""
        allow:
          - {{fingerprint: '{fingerprint}', reason: revoked}}
          - {{rule: secret/*, path: fixtures/**, reason: made up}}
        """
    repo.commit({".gate.yml": policy})
    assert secrets(repo).code == BLOCK

    repo.git("checkout", "-q", "main")
    repo.commit({".gate.yml": policy})
    repo.git("checkout", "-q", "-b", "squashed")
    repo.commit({"app.py": f"\n\nkey = '{GITHUB}'", "fixtures/a": other}, "Squashed")
    result = secrets(repo)
    assert result.code == PASS
    assert all(finding["allowed"] for finding in result.findings("secret/"))

    repo.commit({"app.py": tokens(1)[0]})
    assert secrets(repo).code == BLOCK


def test_a_fingerprint_says_nothing_about_a_short_password(repo):
    repo.commit({})
    fingerprints = set()
    for seed in range(2):
        password = draw(random.Random(seed), "b62", 12)
        repo.git("checkout", "-q", "-B", "topic", "main")
        repo.commit({"app.py": f"password = '{password}'\nmysql://a:x{password}@db.shop.internal"})
        fingerprints.add(tuple(f["fingerprint"] for f in secrets(repo).findings("secret/")))
    assert len(fingerprints) == 1 and len(set(*fingerprints)) == 2


def test_no_output_holds_a_value(repo, tmp_path):
    rng = random.Random(1)
    plants = [plant(name, rng) for name in TEXT_FORMATS]
    files = {f"file-{number}": planted.text for number, planted in enumerate(plants)}
    neighbours = tokens(4)
    files["neighbours"] = f"{neighbours[0]} {neighbours[1]}"
    files[f"keys/{neighbours[2]}.txt"] = neighbours[2]
    repo.change({}, files)
    repo.commit({}, f"Use {neighbours[3]}")
    out = tmp_path / "out"
    result = repo.gate("run", "--base", "main", "--only", "secrets", "--out", out)
    assert result.code == BLOCK
    kept = [path.read_text() for path in out.rglob("*") if path.is_file()]
    shown = "".join([result.out, result.err, *kept])
    assert "report.json" in [path.name for path in out.iterdir()]
    values = [planted.secret for planted in plants] + neighbours
    assert [value for value in values if value[-14:] in shown] == []


def test_what_a_command_prints_is_scrubbed_everywhere(repo, tmp_path):
    policy = r"""
        setup: {run: sh print.sh, network: []}
        test: {run: "true", format: exit}
        lint: []
        sandbox: {env: [DB_PASSWORD]}
        redact: ['\b\d{12}\b']
        """
    values = [GITHUB[4:], "purple-tulips", "839201746552", "forge-word"]
    script = f"""
        printf 'split {GITHUB[:20]}'; sleep 0.05; echo '{GITHUB[20:]}'
        echo "passed $DB_PASSWORD" >&2
        echo 'personal {values[2]}, forge {values[3]}'
        exit 1
        """
    repo.change({".gate.yml": policy}, {"print.sh": script})
    out = tmp_path / "out"
    result = repo.run("--out", out, env={"DB_PASSWORD": values[1], "GATE_TOKEN": values[3]})
    kept = [path.read_text() for path in out.rglob("*") if path.is_file()]
    shown = "".join([result.out, result.err, *kept])
    for label in ("split", "passed", "personal", "forge"):
        assert f"{label} [redacted]" in shown
    assert [value for value in values if value[-10:] in shown] == []


def test_a_whole_run_raises_one_suppression_for_a_marked_secret(repo):
    repo.change({}, {"app.py": f"key = '{GITHUB}'  # gate:allow revoked\n"})
    result = repo.run()
    assert result.finding("change/suppression")["action"] == "review"
    assert GITHUB[-10:] not in result.out
