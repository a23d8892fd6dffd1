"""Advisories, lockfiles, and mock servers for OSV and for registries."""

import base64
import hashlib
import json
import zipfile
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import unquote

from support.mock_server import MockServer, route

REGISTRY = "https://registry.example"
CRITICAL = [{"type": "CVSS_V3", "score": "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"}]


def record(id, ecosystem, name, fixed=None, versions=None, entry=None, **more):
    affected = {"package": {"ecosystem": ecosystem, "name": name}} | (entry or {})
    if versions:
        affected["versions"] = versions
    else:
        events = [{"introduced": "0"}] + ([{"fixed": fixed}] if fixed else [])
        affected["ranges"] = [{"type": "ECOSYSTEM", "events": events}]
    base = {"id": id, "modified": "2024-01-01T00:00:00Z", "summary": f"A flaw in {name}"}
    return base | {"affected": [affected]} | more


UNMAINTAINED = {"database_specific": {"informational": "unmaintained"}}
RECORDS = [
    record("GHSA-py", "PyPI", "Holey_Pkg", "2.0", aliases=["CVE-1"], severity=CRITICAL),
    record("PYSEC-1", "PyPI", "holey-pkg", "2.0", aliases=["CVE-1"]),
    record("PYSEC-2", "PyPI", "unrated", "3.0"),
    record("PYSEC-3", "PyPI", "cleared", withdrawn="2024-01-01T00:00:00Z"),
    record("MAL-1", "PyPI", "stealer"),
    record("MAL-2", "npm", "stealer"),
    record("MAL-3", "npm", "hijacked", versions=["2.0.1"]),
    record("GHSA-js", "npm", "leaky", "2.0.0", database_specific={"severity": "HIGH"}),
    record("RUSTSEC-1", "crates.io", "abandoned", entry=UNMAINTAINED),
    record("GHSA-ci", "GitHub Actions", "Owner/tool", "2.0.0", severity=CRITICAL),
]


def write_exports(folder, records):
    """Lays the records out as OSV does, and returns the folder."""
    groups = {}
    for each in records:
        groups.setdefault(each["affected"][0]["package"]["ecosystem"], []).append(each)
    for ecosystem, group in groups.items():
        (folder / ecosystem).mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(folder / ecosystem / "all.zip", "w") as archive:
            for each in group:
                archive.writestr(f"{each['id']}.json", json.dumps(each))
    return folder


def npm_lock(packages, direct=None, registry=REGISTRY):
    """`packages` maps name@version to more fields; `direct` names those of the project."""
    entries = {}
    for release, fields in packages.items():
        name, version = release.rsplit("@", 1)
        digest = base64.b64encode(hashlib.sha512(release.encode()).digest()).decode()
        entries[f"node_modules/{name}"] = {
            "version": version,
            "resolved": f"{registry}/{name}/-/{name.split('/')[-1]}-{version}.tgz",
            "integrity": f"sha512-{digest}",
        } | fields
    names = direct or [place.removeprefix("node_modules/") for place in entries]
    root = {"": {"dependencies": dict.fromkeys(names, "*")}}
    return json.dumps({"lockfileVersion": 3, "packages": root | entries}, indent=2)


class Api(MockServer):
    """OSV's API, with pages of one hit. `hits` maps (name, version) to ids."""

    def __init__(self, hits):
        super().__init__()
        self.hits, self.records = hits, {each["id"]: dict(each) for each in RECORDS}

    def queries(self):
        return [q for r in self.sent("POST", "querybatch") for q in r.body["queries"]]

    def result(self, query):
        ids = self.hits.get((query["package"]["name"], query.get("version")), [])
        page = int(query.get("page_token", 0))
        vulns = [{"id": id, "modified": self.records[id]["modified"]} for id in ids[page:][:1]]
        more = {"next_page_token": str(page + 1)} if page + 1 < len(ids) else {}
        return ({"vulns": vulns} if vulns else {}) | more

    @route("POST", "/v1/querybatch")
    def query_batch(self, request):
        assert len(request.body["queries"]) <= 1000
        return 200, {"results": [self.result(query) for query in request.body["queries"]]}

    @route("GET", "/v1/vulns/(.*)")
    def get_record(self, _, id):
        return 200, self.records[unquote(id)]


class Registry(Api):
    """Also answers the paths of `pages`, as any kind of registry."""

    def __init__(self, pages):
        super().__init__({})
        self.pages = pages

    @route("GET", "/registry/(.*)")
    def get_page(self, _, path):
        return (200, self.pages[unquote(path)]) if unquote(path) in self.pages else (404, {})


@contextmanager
def serve_folder(folder):
    """Gives the address, and the list of paths asked for."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", asked
        finally:
            server.shutdown()
