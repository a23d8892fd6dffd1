"""A repository on a real Gitea, with the people who work on it."""

import itertools

from support.waiting import wait_for

SERIAL = itertools.count(1)


class Project:
    """`owner` owns it; `author`, `reviewer` and `bot` can write; `reader` can read."""

    def __init__(self, gitea, repo, base, private=True):
        self.gitea, self.repo = gitea, repo
        self.owner, self.author = gitea.user("owner"), gitea.user("author")
        self.reviewer, self.reader = gitea.user("reviewer"), gitea.user("reader")
        # The least that the manual asks for. It may not even ask who it is.
        self.bot = gitea.user("bot", scopes="write:repository,write:issue")

        name = f"app{next(SERIAL)}"
        self.name = f"owner/{name}"
        self.api = f"/repos/{self.name}"
        self.url = f"{gitea.url}/{self.name}.git"
        self.login_url = self.url.replace("://", f"://owner:{self.owner.token}@")
        self.owner.call("POST", "/user/repos", {"name": name, "private": private})
        for user in (self.author, self.reviewer, self.bot, self.reader):
            permission = "read" if user is self.reader else "write"
            self.owner.call(
                "PUT", f"{self.api}/collaborators/{user.name}", {"permission": permission}
            )
        self.base = repo.commit(base, "The base")
        self.push("main")
        repo.git("checkout", "-q", "-b", "topic")
        self.number = None

    def push(self, *refspecs):
        self.repo.git("push", "-q", "-f", self.login_url, *refspecs)

    def protect(self):
        rule = {"rule_name": "main", "block_admin_merge_override": True}
        rule |= {"enable_status_check": True, "status_check_contexts": ["gate"]}
        self.owner.call("POST", f"{self.api}/branch_protections", rule)

    def propose(self, files, by=None):
        """Pushes a commit, and opens the pull request if it is the first."""
        self.repo.commit(files)
        return self.publish(by)

    def publish(self, by=None):
        self.head = self.repo.git("rev-parse", "topic")
        self.push("topic")
        if self.number is None:
            pull = {"head": "topic", "base": "main", "title": "A change"}

            def open_pull():
                return (by or self.author).request("POST", f"{self.api}/pulls", pull)

            reply = wait_for(lambda: (r := open_pull()).status == 201 and r, "the branch")
            self.number = reply.body["number"]
        wait_for(lambda: self.pull_ref() == self.head, "the pull request to follow the push")
        return self.head

    def pull_ref(self):
        return self.repo.git("ls-remote", self.login_url, f"refs/pull/{self.number}/head")[:40]

    def gate(self, *arguments, user=None, env=None):
        """Runs gate away from any clone."""
        env = {"GATE_TOKEN": (user or self.bot).token} | (env or {})
        return self.repo.gate(*arguments, "--repo", self.url, env=env, cwd=self.repo.home)

    def judge(self, *arguments, **options):
        arguments = ("--pr", self.number, "--post", "--format", "json", *arguments)
        return self.gate("run", *arguments, **options)

    def review(self, user, body="", event="APPROVED"):
        review = {"event": event, "body": body, "commit_id": self.head}
        return user.call("POST", f"{self.api}/pulls/{self.number}/reviews", review)

    def dismiss(self, review):
        path = f"{self.api}/pulls/{self.number}/reviews/{review['id']}/dismissals"
        self.owner.call("POST", path, {"message": "On second thought"})

    def comment(self, user, body):
        return user.call("POST", f"{self.api}/issues/{self.number}/comments", {"body": body})

    def comments(self):
        return self.owner.call("GET", f"{self.api}/issues/{self.number}/comments")

    def statuses(self, commit=None):
        """The latest state under each name."""
        combined = self.owner.call("GET", f"{self.api}/commits/{commit or self.head}/status")
        return {status["context"]: status["status"] for status in combined["statuses"] or []}

    def merges(self):
        """Tries to merge, waiting out Gitea's check for conflicts."""

        def attempt():
            path = f"{self.api}/pulls/{self.number}/merge"
            reply = self.owner.request("POST", path, {"Do": "merge"})
            return "try again later" not in str(reply.body) and reply

        reply = wait_for(attempt, "the check for conflicts")
        assert reply.status in (200, 405), reply
        return reply.status == 200
