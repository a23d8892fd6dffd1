"""GitHub Enterprise, as its documentation and its OpenAPI description have it."""

import base64
import json
import re
from functools import cache

import jsonschema

from support.machine import node_modules
from support.mock_server import MockServer, route

API = "/api/v3"
GRAPHQL = "/api/graphql"
PROJECT = API + "/repos/acme/shop"
NOW = "2030-01-01T10:00:00Z"
TOKENS = {"job-token": "github-actions[bot]", "fork-token": None, "personal-token": "release"}
FORBIDDEN = 403, {"message": "Resource not accessible by integration"}


@cache
def description():
    path = node_modules("forge") / "@octokit/openapi/generated/api.github.com.json"
    return json.loads(path.read_text())


@cache
def find_operation(method, path):
    """A template's last parameter may hold slashes. The one with the fewest parameters wins."""
    found = []
    for template, operations in description()["paths"].items():
        if method in operations and path.startswith(template.split("{")[0]):
            pattern = re.sub(r"{[^}]+}", "[^/]+", re.sub(r"{(path|branch)}$", ".+", template))
            if re.fullmatch(pattern, path):
                found.append((template.count("{"), template))
    return description()["paths"][min(found)[1]][method]


def check_against_description(request):
    operation = find_operation(request.method.lower(), request.path.removeprefix(API))
    shared = description()["components"]["parameters"]
    parameters = [
        shared[parameter["$ref"].split("/")[-1]] if "$ref" in parameter else parameter
        for parameter in operation.get("parameters", [])
    ]
    assert set(request.query) <= {p["name"] for p in parameters if p["in"] == "query"}
    assert (request.body is not None) == ("requestBody" in operation)
    if request.body is not None:
        schema = operation["requestBody"]["content"]["application/json"]["schema"]
        jsonschema.Draft4Validator(schema | {"additionalProperties": False}).validate(request.body)


def user(login):
    return {"login": login, "id": len(login), "type": "Bot" if login.endswith("[bot]") else "User"}


class GitHub(MockServer):
    """acme/shop, whose pull request 7 merges the branch topic of `repo` into main."""

    def __init__(self, repo, **options):
        super().__init__(**options)
        description()
        self.repo, self.api_url = repo, self.url + API
        self.author, self.source, self.labels = "author", "acme/shop", []
        self.permissions = {"author": "write", "reviewer": "write", "reader": "read"}
        self.teams, self.comments, self.reviews, self.posted = {}, [], [], []
        self.target, self.bases, self.editors = "main", {}, {}
        self.assignees, self.description = [], ""
        self.commits, self.timeline, self.activity = [], [], []
        self.requested, self.draft = [], False
        self.actions = {}  # the tags of other repositories, each with its commit

    def pull(self):
        def side(branch, project):
            commit = self.repo.git("rev-parse", branch)
            return {"ref": branch, "sha": commit, "repo": {"full_name": project}}

        head, base = side("topic", self.source), side(self.target, "acme/shop")
        # GitHub notes the target's commit at each push, and does not follow the branch after that.
        base["sha"] = self.bases.setdefault((head["sha"], self.target), base["sha"])
        return {
            "number": 7,
            "state": "open",
            "draft": self.draft,
            "user": user(self.author),
            "labels": [{"name": name} for name in self.labels],
            "assignees": [user(login) for login in self.assignees],
            "body": self.description,
            "head": head,
            "base": base,
        }

    def job(self, event="pull_request", payload=None, token="job-token", sha=None):
        """The environment of a step."""
        payload = {"pull_request": self.pull()} if payload is None else payload
        files = {name: self.repo.home / name for name in ("event", "output", "summary")}
        files["event"].write_text(json.dumps(payload | {"repository": {"default_branch": "main"}}))
        files["output"].write_text("")
        files["summary"].write_text("")
        return {
            "GITHUB_ACTIONS": "true",
            "GITHUB_API_URL": self.api_url,
            "GITHUB_SERVER_URL": self.url,
            "GITHUB_REPOSITORY": "acme/shop",
            "GITHUB_RUN_ID": "42",
            "GITHUB_SHA": sha or self.repo.git("rev-parse", "HEAD"),
            "GITHUB_EVENT_NAME": event,
            "GITHUB_EVENT_PATH": str(files["event"]),
            "GITHUB_OUTPUT": str(files["output"]),
            "GITHUB_STEP_SUMMARY": str(files["summary"]),
            "GITHUB_TOKEN": token,
        }

    def review(self, login, state="APPROVED", body="", editors=(), at=NOW):
        review = {"user": user(login), "state": state, "body": body, "submitted_at": at}
        review["node_id"] = f"PRR_{len(self.reviews)}"
        self.editors[review["node_id"]] = editors
        self.reviews.append(review | {"commit_id": self.repo.git("rev-parse", "topic")})

    def comment(self, login, body):
        comment = {"id": 5_000_000_000 + len(self.comments), "user": user(login), "body": body}
        self.comments.append(comment | {"created_at": NOW, "updated_at": NOW})
        return self.comments[-1]

    def statuses(self, revision="topic"):
        commit = self.repo.git("rev-parse", revision)
        return {s["context"]: s["state"] for s in self.posted if s["sha"] == commit}

    def caller(self, request):
        return TOKENS[request.headers["Authorization"].removeprefix("Bearer ")]

    def admit(self, request):
        if request.path == GRAPHQL:
            return None
        check_against_description(request)
        assert request.headers["User-Agent"] and request.headers["X-GitHub-Api-Version"]
        return FORBIDDEN if request.method != "GET" and self.caller(request) is None else None

    @route("GET", API + "/user")
    def get_user(self, request):
        return (200, user("release")) if self.caller(request) == "release" else FORBIDDEN

    @route("GET", PROJECT)
    def get_project(self, request):
        return 200, {"permissions": {"pull": True, "push": self.caller(request) is not None}}

    @route("GET", PROJECT + "/pulls")
    def list_pulls(self, request):
        return self.page(request, [self.pull()])

    @route("GET", PROJECT + "/pulls/7")
    def get_pull(self, _):
        return 200, self.pull()

    @route("GET", PROJECT + "/pulls/7/reviews")
    def list_reviews(self, request):
        return self.page(request, self.reviews)

    @route("POST", PROJECT + "/pulls/7/requested_reviewers")
    def request_review(self, request):
        users, teams = (request.body.get(key, []) for key in ("reviewers", "team_reviewers"))
        if (
            self.author in users
            or set(users) - set(self.permissions)
            or set(teams) - set(self.teams)
        ):
            return 422, {"message": "Reviews may only be requested from collaborators."}
        self.requested += users + teams
        return 201, self.pull()

    @route("POST", GRAPHQL)
    def get_last_edit(self, request):
        assert "on PullRequestReview { lastEditedAt editor { login } }" in request.body["query"]
        edits = [{"editor": {"login": by}} for by in self.editors[request.body["variables"]["id"]]]
        last = {"lastEditedAt": NOW} | edits[-1] if edits else {"lastEditedAt": None}
        return 200, {"data": {"node": last | {"userContentEdits": {"nodes": edits}}}}

    @route("GET", PROJECT + "/pulls/7/commits")
    def list_commits(self, request):
        return self.page(request, self.commits)

    @route("GET", PROJECT + "/issues/7/timeline")
    def list_timeline(self, request):
        return self.page(request, self.timeline)

    @route("GET", API + "/repos/[^/]+/shop/activity")
    def list_activity(self, request):
        return self.page(request, self.activity)

    @route("GET", API + "/repos/(?!acme/shop)([^/]+/[^/]+)(/tags)?")
    def get_action(self, request, wanted, tags):
        name = next((name for name in self.actions if name.lower() == wanted.lower()), None)
        if name is None:
            return 404, {"message": "Not Found"}
        listed = [{"name": tag, "commit": {"sha": at}} for tag, at in self.actions[name].items()]
        return self.page(request, listed) if tags else (200, {"full_name": name})

    @route("GET", PROJECT + "/collaborators/([^/]+)/permission")
    def get_permission(self, _, login):
        return 200, {
            "permission": self.permissions.get(login, "write" if "%5B" in login else "none")
        }

    @route("GET", API + "/orgs/acme/teams/([^/]+)/memberships/([^/]+)")
    def get_membership(self, _, team, login):
        state = self.teams.get(team, {}).get(login)
        return (200, {"state": state}) if state else (404, {"message": "Not Found"})

    @route("GET", PROJECT + "/branches/(.+)")
    def get_branch(self, _, name):
        return 200, {"name": name, "commit": {"sha": self.repo.git("rev-parse", name)}}

    @route("GET", PROJECT + "/contents/(.+)")
    def get_content(self, request, path):
        if not self.repo.git("ls-tree", request.query["ref"], path):
            return 404, {"message": "Not Found"}
        text = self.repo.git("show", f"{request.query['ref']}:{path}")
        return 200, {"encoding": "base64", "content": base64.encodebytes(text.encode()).decode()}

    @route("GET", PROJECT + "/issues/7/comments")
    def list_comments(self, request):
        return self.page(request, self.comments)

    @route("POST", PROJECT + "/issues/7/comments")
    def add_comment(self, request):
        assert len(request.body["body"]) <= 65536
        return 201, self.comment(self.caller(request), request.body["body"])

    @route("PATCH", PROJECT + r"/issues/comments/(\d+)")
    def edit_comment(self, request, number):
        assert len(request.body["body"]) <= 65536
        [comment] = [comment for comment in self.comments if comment["id"] == int(number)]
        comment.update(body=request.body["body"], updated_at="2030-01-01T11:00:00Z")
        return 200, comment

    @route("POST", PROJECT + "/statuses/([0-9a-f]{40})")
    def add_status(self, request, commit):
        text = request.body["description"]
        assert len(text) <= 140 and max(text) <= "\uffff"
        status = {"id": len(self.posted) + 1, "sha": commit, "created_at": NOW}
        self.posted.append(request.body | status | {"creator": user(self.caller(request))})
        return 201, self.posted[-1]

    @route("GET", PROJECT + "/commits/([0-9a-f]{40})/statuses")
    def list_statuses(self, request, commit):
        return self.page(request, [s for s in reversed(self.posted) if s["sha"] == commit])
