"""Merge request pipelines, against a mock server that follows GitLab's documentation."""

import itertools
import json

import pytest
from support.changes import BASE, BLOCKED, DOUBTFUL, HARMLESS, POLICY, base_with
from support.mock_server import MockServer, route
from support.repo import BLOCK, PASS, REVIEW

PROJECT = "/api/v4/projects/acme%2Fweb%2Fshop"
REQUEST = PROJECT + "/merge_requests/3"
BOTS = ["project_12_bot_4ffca233d8298ea1", "group_5_bot", "service_account_group_5_6018816a"]
LEVELS = {"bot": 30, "author": 30, "reviewer": 30, "reporter": 20} | dict.fromkeys(BOTS, 30)


def user(name):
    return {"username": name, "id": list(LEVELS).index(name)}


class GitLab(MockServer):
    def __init__(self, repo):
        super().__init__()
        self.repo = repo
        self.clock = (f"2030-01-01T10:00:00.{tick:03}Z" for tick in itertools.count())
        self.notes, self.versions, self.approvers, self.posted = [], [], [], []

    def pipeline(self):
        """Notes a push, and gives the environment of its job."""
        head = self.repo.git("rev-parse", "topic")
        if not self.versions or self.versions[0]["head_commit_sha"] != head:
            self.versions.insert(0, {"head_commit_sha": head, "created_at": next(self.clock)})
        return {
            "GITLAB_CI": "true",
            "GATE_TOKEN": "access-token",
            "CI_API_V4_URL": self.url + "/api/v4",
            "CI_SERVER_URL": self.url,
            "CI_PIPELINE_ID": "900",
            "CI_PIPELINE_SOURCE": "merge_request_event",
            "CI_JOB_URL": self.url + "/acme/web/shop/-/jobs/1",
            "CI_COMMIT_SHA": head,
            "CI_PROJECT_ID": "12",
            "CI_MERGE_REQUEST_ID": "5000",
            "CI_MERGE_REQUEST_IID": "3",
            "CI_MERGE_REQUEST_PROJECT_ID": "12",
            "CI_MERGE_REQUEST_PROJECT_PATH": "acme/web/shop",
            "CI_MERGE_REQUEST_SOURCE_PROJECT_ID": "12",
            "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": "",
            "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
            "CI_MERGE_REQUEST_DIFF_BASE_SHA": self.repo.git("merge-base", "main", "topic"),
        }

    def note(self, name, body, system=False):
        now = next(self.clock)
        note = {"id": len(self.notes) + 1, "author": user(name), "body": body, "system": system}
        self.notes.append(note | {"created_at": now, "updated_at": now})
        return self.notes[-1]

    def approve(self, name):
        self.approvers.append(name)
        self.note(name, "approved this merge request", system=True)

    def admit(self, request):
        assert request.headers["PRIVATE-TOKEN"] == "access-token"
        lines = (request.body or {}).get("body", "").splitlines()
        assert not any(line.startswith("/") for line in lines), "a quick action"

    @route("GET", "/api/v4/user")
    def get_user(self, _):
        return 200, user("bot")

    @route("GET", REQUEST)
    def get_request(self, _):
        request = {"sha": self.repo.git("rev-parse", "topic"), "author": user("author")}
        request["diff_refs"] = {"start_sha": self.repo.git("rev-parse", "main")}
        return 200, request | {"source_branch": "topic", "target_branch": "main", "state": "opened"}

    @route("GET", PROJECT + "/repository/branches/main")
    def get_branch(self, _):
        return 200, {"commit": {"id": self.repo.git("rev-parse", "main")}}

    @route("GET", REQUEST + "/approvals")
    def get_approvals(self, _):
        return 200, {"approved_by": [{"user": user(name)} for name in self.approvers]}

    @route("GET", REQUEST + "/versions")
    def list_versions(self, request):
        return self.page(request, self.versions)

    @route("GET", REQUEST + "/notes")
    def list_notes(self, request):
        return self.page(request, self.notes[::-1])

    @route("POST", REQUEST + "/notes")
    def add_note(self, request):
        return 201, self.note("bot", request.body["body"])

    @route("PUT", REQUEST + r"/notes/(\d+)")
    def edit_note(self, request, number):
        note = self.notes[int(number) - 1]
        assert note["author"] == user("bot")
        note.update(body=request.body["body"], updated_at=next(self.clock))
        return 200, note

    @route("POST", "/api/graphql")
    def find_note(self, request):
        note = self.notes[int(request.body["variables"]["id"].split("gid://gitlab/Note/")[1]) - 1]
        return 200, {"data": {"note": {"body": note["body"], "lastEditedBy": note.get("editor")}}}

    @route("GET", PROJECT + r"/members/all/(\d+)")
    def get_member(self, _, number):
        return 200, {"access_level": list(LEVELS.values())[int(number)]}

    @route("GET", r"/api/v4/groups/acme%2Fsecurity/members/(\d+)")
    def get_group_member(self, _, number):
        return (200, {}) if int(number) == user("reviewer")["id"] else (404, {})

    @route("POST", PROJECT + "/statuses/([0-9a-f]{40})")
    def add_status(self, request, commit):
        status = request.body | {"sha": commit, "author": user("bot"), "id": len(self.posted)}
        assert status["state"] in ("pending", "running", "success", "failed", "canceled")
        assert len(status["description"]) <= 255 and len(status["target_url"]) <= 255
        last = next((s for s in reversed(self.posted) if s["name"] == status["name"]), {})
        if last.get("sha") == commit and last["state"] == status["state"] == "pending":
            return 400, {"message": "Cannot transition status via :enqueue from :pending"}
        self.posted.append(status)
        return 201, status

    @route("GET", PROJECT + "/repository/commits/([0-9a-f]{40})/statuses")
    def list_statuses(self, request, commit):
        return self.page(request, [status for status in self.posted if status["sha"] == commit])


@pytest.fixture
def gitlab(repo):
    with GitLab(repo) as server:
        yield server


def judge(repo, gitlab, *arguments, env=None):
    env = gitlab.pipeline() | (env or {})
    return repo.gate("run", "--post", "--format", "json", *arguments, env=env)


def test_a_pipeline_leaves_one_note_a_status_and_a_code_quality_report(repo, gitlab, tmp_path):
    head = repo.change(BASE, BLOCKED | {"x\n/merge\n.py": "eval(x)\n"})
    result = judge(repo, gitlab, "--out", tmp_path / "out")
    assert result.code == BLOCK, result
    [status] = gitlab.posted
    assert (status["sha"], status["name"], status["state"]) == (head, "gate", "failed")
    assert status["pipeline_id"] == 900
    assert f"{gitlab.url}/acme/web/shop/-/blob/{head}/run.py#L5" in gitlab.notes[0]["body"]

    worst, lesser = json.loads((tmp_path / "out/code-quality.json").read_text())
    assert worst["location"] == {"path": "run.py", "lines": {"begin": 5}}
    assert worst["fingerprint"] == result.finding("risky/shell")["fingerprint"]
    assert (worst["check_name"], worst["severity"]) == ("risky/shell", "critical")
    assert lesser["severity"] == "major" and lesser["description"]

    repo.commit({"run.py": None})
    judge(repo, gitlab)
    [note] = gitlab.notes
    assert "Needs review" in note["body"] and "Fixed since" in note["body"]


def test_an_approval_counts_only_if_it_came_after_the_push(repo, gitlab):
    repo.change(base_with("review: {owners: ['@acme/security']}\n"), DOUBTFUL)
    gitlab.pipeline()
    gitlab.approve("reporter")
    gitlab.approve("author")
    assert judge(repo, gitlab).code == REVIEW
    again = judge(repo, gitlab)
    assert again.code == REVIEW and "could not" not in again.err, again
    gitlab.approve("reviewer")
    assert judge(repo, gitlab).code == PASS
    repo.commit(HARMLESS)
    assert judge(repo, gitlab).code == REVIEW
    assert [status["state"] for status in gitlab.posted] == ["pending", "success", "pending"]


def test_whoever_pushed_approves_nothing(repo, gitlab):
    repo.change(BASE, DOUBTFUL)
    gitlab.note("reviewer", "added 1 commit\n\n<ul></ul>", system=True)
    judge(repo, gitlab)
    gitlab.approve("reviewer")
    result = judge(repo, gitlab)
    assert result.code == REVIEW and "they pushed" in result.err, result


def test_variants_share_a_note_and_pass_together(repo, gitlab):
    repo.change(BASE, DOUBTFUL)

    def judge_all():
        for name in "aab":
            judge(repo, gitlab, "--variant", name, "--variants", 2)
        return [status["state"] for status in gitlab.posted if status["name"] == "gate"]

    assert judge_all() == ["pending"]
    [note] = gitlab.notes
    assert "Needs review in 2 of 2 variants" in note["body"]
    gitlab.approve("reviewer")
    assert judge_all() == ["pending", "success"]


def test_a_tokens_own_user_approves_nothing(repo, gitlab):
    repo.change(BASE, DOUBTFUL)
    gitlab.pipeline()
    for name in BOTS:
        gitlab.approve(name)
    result = judge(repo, gitlab)
    assert result.code == REVIEW and result.err.count("it is a bot") == len(BOTS), result


def test_an_approvers_note_overrides(repo, gitlab, tmp_path):
    repo.change(BASE, BLOCKED)
    fingerprint = judge(repo, gitlab, "--out", tmp_path / "out").finding("risky/shell")[
        "fingerprint"
    ]
    gitlab.note("reviewer", f"gate: override {fingerprint} the name is ours")
    assert judge(repo, gitlab).code == BLOCK
    gitlab.approve("reviewer")
    assert judge(repo, gitlab).code == PASS
    assert repo.gate("post", tmp_path / "out", env=gitlab.pipeline()).code == PASS


def test_the_policy_is_the_target_branchs_and_not_the_old_one_that_was_branched_from(repo, gitlab):
    head = repo.change(BASE, DOUBTFUL)
    repo.git("checkout", "-q", "main")
    base = repo.commit({".gate.yml": POLICY + "  risky/eval: block\n"})
    assert judge(repo, gitlab).code == BLOCK

    repo.git("checkout", "-q", "--detach")
    repo.git("merge", "-q", "-m", "Trial", "topic")
    merged_result = {
        "CI_COMMIT_SHA": repo.git("rev-parse", "HEAD"),
        "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": head,
        "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": base,
    }
    assert judge(repo, gitlab, env=merged_result).code == BLOCK
    status = gitlab.posted[-1]
    assert (status["sha"], status["pipeline_id"]) == (merged_result["CI_COMMIT_SHA"], 900)
    assert judge(repo, gitlab, "--pr", 3, env=merged_result).code == BLOCK
    assert gitlab.posted[-1] | {"id": 0} == status | {"id": 0}


def test_gates_own_note_overrides_nothing_when_the_token_is_an_approvers(repo, gitlab):
    repo.change(BASE, BLOCKED)
    fingerprint = judge(repo, gitlab).finding("risky/shell")["fingerprint"]
    gitlab.note("reviewer", f"{gitlab.notes[0]['body']}\ngate: override {fingerprint} quoted")
    gitlab.approve("reviewer")
    assert judge(repo, gitlab).code == BLOCK


@pytest.mark.parametrize(("editor", "code"), [(None, PASS), ({"id": "1"}, BLOCK)])
def test_a_reaction_to_an_override_is_no_edit(repo, gitlab, editor, code):
    repo.change(BASE, BLOCKED)
    fingerprint = judge(repo, gitlab).finding("risky/shell")["fingerprint"]
    note = gitlab.note("reviewer", f"gate: override {fingerprint} the name is ours")
    note.update(updated_at=next(gitlab.clock), editor=editor)
    gitlab.approve("reviewer")
    assert judge(repo, gitlab).code == code


def test_a_job_without_the_token_is_told_of_protected_variables(repo, gitlab):
    repo.change(BASE, BLOCKED)
    gitlab.admit = lambda request: None
    result = judge(repo, gitlab, env={"GATE_TOKEN": ""})
    assert result.code == BLOCK and 'clear "Protect variable"' in result.err, result
