"""The Action fetches its archive from a private copy of gate, with a token."""

import hashlib
import io
import platform
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest
from support.changes import BASE
from support.machine import ROOT, tool
from support.mock_server import MockServer, route
from support.project import Project
from support.waiting import wait_for

NAME = f"gate-1.2.3-linux-{platform.machine()}.tar.gz"


@pytest.fixture(scope="module")
def archive():
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        tar.add(Path(tool("true")).resolve(), "gate-1.2.3/bin/gate")
    return packed.getvalue()


def prepare(repo, archive, server, api, name, token):
    """Gives what the script printed. The copy of the Action has no sources to build."""
    action = repo.home / "action"
    shutil.copytree(ROOT / "scripts/action", action / "scripts/action", dirs_exist_ok=True)
    url = f"{server}/{name}/releases/download/v1.2.3/{NAME}"
    line = f"{hashlib.sha256(archive).hexdigest()} {url}\n"
    (action / "scripts/action/archives.txt").write_text(line)
    env = repo.env | {"RUNNER_TEMP": str(repo.home), "GITHUB_OUTPUT": "/dev/stdout"}
    env |= {"GITHUB_SERVER_URL": server, "GITHUB_API_URL": api, "GATE_ACTION_REPOSITORY": name}
    env["GATE_DOWNLOAD_TOKEN"] = token
    script = action / "scripts/action/prepare"
    return subprocess.run([script], env=env, capture_output=True, text=True).stdout


class Releases(MockServer):
    """As on GitHub, only the API takes a token."""

    archive = b""

    @route("GET", "/acme/gate/releases/.*")
    def get_page(self, _):
        return 404, {}

    @route("GET", "/api/repos/acme/gate/releases/tags/v1.2.3")
    def get_release(self, request):
        if request.headers["Authorization"] != "Bearer reader":
            return 404, {}
        assets = [
            {"url": f"{self.url}/api/repos/acme/gate/releases/assets/{number}", "name": name}
            for number, name in enumerate(["gate.deb", NAME, "sums"], 7)
        ]
        return 200, {"name": "v1.2.3", "assets": assets}

    @route("GET", "/api/repos/acme/gate/releases/assets/8")
    def get_asset(self, request):
        assert request.headers["Authorization"] == "Bearer reader"
        assert request.headers["Accept"] == "application/octet-stream"
        return 200, self.archive


def test_on_github_it_comes_through_the_api(repo, archive):
    with Releases() as server:
        server.archive = archive
        place = (server.url, server.url + "/api", "acme/gate")
        assert prepare(repo, archive, *place, "reader").endswith("/bin/gate\n")
        assert "`download-token`" in prepare(repo, archive, *place, "another")


def test_on_gitea_it_comes_from_the_release_s_page(gitea, repo, archive):
    project = Project(gitea, repo, BASE)
    wait_for(lambda: not project.owner.call("GET", project.api)["empty"], "the first push")
    release = project.owner.call(
        "POST", f"{project.api}/releases", {"tag_name": "v1.2.3", "target_commitish": project.base}
    )
    upload = f"{gitea.url}/api/v1{project.api}/releases/{release['id']}/assets?name={NAME}"
    header = f"Authorization: token {project.owner.token}"
    command = [tool("curl"), "-fsS", "-H", header, "-F", f"attachment=@-;filename={NAME}", upload]
    subprocess.run(command, input=archive, env=repo.env, check=True, capture_output=True)
    place = (gitea.url, gitea.url + "/api/v1", project.name)
    assert prepare(repo, archive, *place, project.reader.token).endswith("/bin/gate\n")
    assert "built from source" in prepare(repo, archive, *place, "")
