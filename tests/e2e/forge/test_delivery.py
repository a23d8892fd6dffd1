"""Posting to a forge that is large, slow, throttled, moved or down."""

import json
import subprocess
import time

import pytest
from support.changes import BASE, BLOCKED, DOUBTFUL, HARMLESS
from support.github import GitHub
from support.machine import tool
from support.mock_server import HANG_UP, MockServer
from support.repo import BLOCK, NO_VERDICT, PASS, REVIEW


def judge(repo, github, *arguments, env=None, **job):
    return repo.run("--post", *arguments, env=github.job(**job) | (env or {}))


def test_the_comment_is_found_past_the_first_page_under_any_token(repo, github):
    repo.change(BASE, DOUBTFUL)
    judge(repo, github)
    marked = github.comments.pop()["body"]
    for login in ["reader", "other[bot]"] + ["chatter"] * 150:
        github.comment(login, "Hello" if login == "chatter" else marked)
    before = json.dumps(github.comments)

    for token in ("job-token", "job-token", "personal-token", "personal-token", "job-token"):
        repo.commit({})
        assert judge(repo, github, token=token).code == REVIEW
    assert len(github.comments) == 153
    assert json.dumps(github.comments[:152]) == before
    assert repo.git("rev-parse", "--short=7", "HEAD") in github.comments[-1]["body"]


def test_a_slow_old_run_leaves_the_newer_comment_alone(repo, github):
    repo.change(BASE, HARMLESS)
    old = {"pull_request": github.pull()}
    repo.commit(BLOCKED)
    judge(repo, github)
    result = judge(repo, github, payload=old)
    assert result.code == PASS and "newer head" in result.err, result
    [comment] = github.comments
    assert "Blocked" in comment["body"]
    assert github.statuses() == {"gate": "failure"}


def test_a_comment_whose_answer_was_lost_is_not_doubled(repo, github):
    repo.change(BASE, HARMLESS)
    for answer, landed in ((HANG_UP, True), ((502, {}), True), ((502, {}), False)):
        github.comments.clear()
        github.fail("POST", "/comments", answer, after_acting=landed)
        result = judge(repo, github)
        assert len(github.comments) == 1 and "could not" not in result.err, result


def test_rate_limits_and_passing_faults_are_waited_out(repo, github):
    repo.change(BASE, HARMLESS)
    times = []

    def exhausted(_):
        times.append(time.time())
        return 403, {}, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": int(times[0]) + 2}

    def throttled(_):
        times.append(time.time())
        return 429, {}, {"Retry-After": 0}

    github.fail("POST", "/statuses/", (503, {}), times=2)
    github.fail("POST", "/comments", exhausted)
    github.fail("POST", "/comments", throttled)
    assert judge(repo, github).code == PASS
    assert times[1] >= int(times[0]) + 2
    assert (github.statuses(), len(github.comments)) == ({"gate": "success"}, 1)


def test_a_missing_permission_is_named_and_not_retried(repo, github):
    repo.change(BASE, HARMLESS)
    result = judge(repo, github, token="fork-token")
    assert result.code == PASS and "statuses: write" in result.err, result
    assert len(github.sent("POST", "/statuses/")) == 1


def test_a_forge_that_is_down_loses_nothing(repo, github, tmp_path):
    repo.change(BASE, BLOCKED)
    github.fail("*", "", (429, {"message": "job-token must wait"}, {"Retry-After": 3600}), times=99)
    result = judge(repo, github, "--out", tmp_path / "out")
    assert result.code == BLOCK and f"gate post {tmp_path}/out" in result.err, result
    assert "job-token" not in result.err

    later = ["post", tmp_path / "out", "--api-url", github.api_url, "--project", "acme/shop"]
    assert repo.gate(*later, env={"GATE_TOKEN": "personal-token"}).code == NO_VERDICT
    github.faults.clear()
    assert repo.gate(*later, env={"GATE_TOKEN": "personal-token\n"}).code == BLOCK
    assert (github.statuses(), len(github.comments)) == ({"gate": "failure"}, 1)


def test_the_token_stays_with_its_host(repo, github):
    repo.change(BASE, HARMLESS)
    with MockServer() as elsewhere:
        github.fail("GET", "/reviews", (302, {}, {"Location": elsewhere.url + "/reviews"}))
        github.fail("POST", "/statuses/", lambda r: (301, {}, {"Location": r.path + "?"}))
        link = {"Link": f'<{elsewhere.url}/more?page=2>; rel="next"'}
        github.fail("GET", "/comments", (200, [{"id": 1}], link))
        github.fail("POST", "/comments", (307, {}, {"Location": elsewhere.url + "/comments"}))
        result = judge(repo, github)
    assert github.statuses() == {"gate": "success"}
    assert "where the token is not sent" in result.err, result
    [followed] = elsewhere.requests
    assert followed.path == "/reviews" and "Authorization" not in followed.headers


def test_a_proxy_is_used(repo, github):
    repo.change(BASE, HARMLESS)
    hidden = "http://forge.example"
    env = {"GITHUB_API_URL": hidden + "/api/v3", "http_proxy": github.url}
    assert judge(repo, github, env=env).code == PASS
    assert github.statuses() == {"gate": "success"}
    assert all(request.target.startswith(hidden) for request in github.requests)


def test_a_private_authority_is_trusted_only_when_named(repo, tmp_path):
    repo.change(BASE, HARMLESS)
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=127.0.0.1"
    # The TLS library of Debian's libgit2 compares only names.
    names = "subjectAltName=IP:127.0.0.1,DNS:127.0.0.1"
    options = ["-addext", names, "-keyout", key, "-out", certificate]
    subprocess.run([tool("openssl"), *request.split(), *options], check=True, capture_output=True)
    with GitHub(repo, certificate=(certificate, key)) as github:
        assert "SSL_CERT_FILE" in judge(repo, github).err
        assert github.requests == []
        trusting = {"SSL_CERT_FILE": str(certificate)}
        judge(repo, github, env=trusting)
        assert github.statuses() == {"gate": "success"}

        clone = ["run", "--repo", f"{github.url}/acme/shop.git"]
        assert "certificate" in repo.gate(*clone).err
        assert "404" in repo.gate(*clone, env=trusting).err


def test_ten_thousand_findings_fit_with_the_worst_first(repo, github):
    many = {f"é{n}.py": "".join(f"eval(x{i})\n" for i in range(25)) for n in range(400)}
    repo.change(BASE, many | {"zzz.py": BLOCKED["run.py"]})
    result = judge(repo, github)
    assert len(result.findings("risky/")) > 10_000
    body = github.comments[0]["body"]
    assert len(body.encode()) <= 65536 and "more did not fit" in body
    assert body.index("zzz.py") < body.index("é")
    assert (repo.home / "summary").stat().st_size <= 1 << 20
    assert result.err.count("::warning") == 10
    # GitHub refuses the diff of so many files, and misfiles the check runs that a job makes.
    assert github.sent("GET", "/files|/compare") + github.sent("POST", "/check-runs") == []


def test_posting_without_a_token_or_a_forge_is_refused_at_once(repo):
    repo.change(BASE, HARMLESS)
    token = {"GATE_TOKEN": "some-token"}
    cases = [
        ([], {}, "GATE_TOKEN"),
        ([], token, "--api-url"),
        (["--forge", "gogs"], token, "gitea"),
        (["--forge", "gitea"], token, "https://HOST/api/v1"),
        (["--api-url", "http://127.0.0.1:9/api/v1"], token, "--project"),
        (["--api-url", "forge.example", "--project", "a/b"], token, "https"),
        (["--api-url", "http://127.0.0.1:9", "--project", "a/b?c"], token, "not a project"),
    ]
    for arguments, env, remedy in cases:
        result = repo.run("--post", *arguments, env=env)
        assert result.code == NO_VERDICT and remedy in result.err, result


def test_the_doctor_says_what_the_token_can_do(repo, github):
    repo.commit(BASE)
    repo.git("remote", "add", "origin", f"{github.url}/acme/shop.git")
    stray = repo.gate("doctor", env={"GITHUB_TOKEN": "personal-token"})
    assert "no token" in stray.out and github.requests == [], stray

    doctor = ["doctor", "--api-url", github.api_url, "--project", "acme/shop"]
    assert "Set GATE_TOKEN" in repo.gate(*doctor).out
    able = repo.gate(*doctor, env={"GATE_TOKEN": "personal-token"})
    assert "acme/shop on GitHub, as release" in able.out and "statuses: write" not in able.out, able
    unable = repo.gate(*doctor, env={"GATE_TOKEN": "fork-token"})
    assert "read-only" in unable.out and "statuses: write" in unable.out, unable


@pytest.mark.outside_tools
def test_a_stored_result_is_posted_with_its_patch(repo, github, tmp_path):
    repo.change({"ruff.toml": "[format]\n"}, {"a.py": "a  = 1\n"})
    repo.run("--only", "lint", "--out", tmp_path / "out", env=github.job())
    posted = repo.gate("post", tmp_path / "out", "--out", tmp_path / "again", env=github.job())
    assert "`git apply fixes.patch`" in github.comments[0]["body"], posted
    repo.git("apply", str(tmp_path / "again/fixes.patch"))
    assert (repo.path / "a.py").read_text() == "a = 1\n"


def test_a_count_of_fixed_findings_that_was_cut_is_not_given_as_exact(repo, github):
    repo.change(BASE, {"many.py": "".join(f"eval(x{i})\n" for i in range(60))})
    judge(repo, github)
    repo.commit({"many.py": None})
    judge(repo, github)
    assert "; and at least " in github.comments[0]["body"]
