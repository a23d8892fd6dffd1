"""GitLab, as its documentation has it."""

import itertools

from support.mock_server import MockServer, route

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
        self.reviewers, self.reviewer_limit = [], 100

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

    def revoke(self, name):
        self.approvers.remove(name)
        self.note(name, "unapproved this merge request", system=True)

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
        request["reviewers"] = [user(name) for name in self.reviewers]
        return 200, request | {"source_branch": "topic", "target_branch": "main", "state": "opened"}

    @route("PUT", REQUEST)
    def set_reviewers(self, request):
        names = [list(LEVELS)[number] for number in request.body["reviewer_ids"]]
        self.reviewers = names[: self.reviewer_limit]
        return self.get_request(request)

    @route("GET", "/api/v4/users")
    def find_users(self, request):
        return 200, [user(name) for name in LEVELS if name == request.query["username"]]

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
