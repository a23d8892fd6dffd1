"""The proxy and forwarded ports, against servers in the test's own network namespace."""

import hashlib
import io
import json
import os
import tarfile

from support.machine import tool
from support.repo import PASS
from support.sandbox_host import LANDLOCK, NAMESPACES, PUBLIC, at

STATUS = "curl -s -o /dev/null -w '%{http_code}\\n'"


@at(*NAMESPACES, *LANDLOCK)
def test_only_listed_hosts_and_ports_can_be_reached(host, serve):
    tool("curl")
    public, service, other = serve(), serve("127.0.0.1"), serve("127.0.0.1")
    result = host.exec(
        f"""
        curl -s -H 'Host: shut.example' http://OPEN.example:{public.port}/
        curl -s --proxytunnel http://cdn.open.example:{public.port}/
        curl -s http://localhost:{service.port}/
        {STATUS} http://shut.example:{public.port}/
        {STATUS} http://inner.example:{other.port}/
        curl -s http://localhost:{other.port}/ || echo closed
        curl -s --noproxy '*' http://{PUBLIC}:{public.port}/ || echo closed
        """,
        network=["open.example", "*.open.example", "inner.example"],
        ports=[service.port],
    )
    assert result.out.split() == ["served"] * 3 + ["403", "403", "closed", "closed"], result
    hosts = [headers.get_all("Host") for _, headers in public.requests]
    assert hosts == [[f"open.example:{public.port}"], [f"cdn.open.example:{public.port}"]]
    assert other.requests == []
    assert f"tried to connect to `shut.example:{public.port}`" in result.err
    assert "`open.example" not in result.err


def test_a_private_address_is_reached_only_if_it_is_listed_itself(host, serve):
    listed, other = serve("127.0.0.1"), serve("127.0.0.1")
    listed.files["/large"] = large = os.urandom(5_000_000)
    lines = host.output(
        f"curl -s http://inner.example:{listed.port}/large | sha256sum;"
        f"curl -s http://127.0.0.1:{listed.port}/;"
        f"{STATUS} http://inner.example:{other.port}/",
        network=["inner.example", f"127.0.0.1:{listed.port}"],
    )
    assert lines == [hashlib.sha256(large).hexdigest() + "  -", "served", "403"]


def test_an_upstream_proxy_carries_only_listed_requests_and_its_password_stays_outside(host, serve):
    upstream = serve("127.0.0.1")
    url = f"http://user:word@127.0.0.1:{upstream.port}"
    lines = host.output(
        f"""
        curl -s http://open.example/plain
        curl -s --proxytunnel http://open.example:443/
        {STATUS} http://shut.example/
        env | grep -c word || true
        """,
        caller={"http_proxy": url, "https_proxy": url},
        network=["open.example"],
    )
    assert lines == ["unknown", "served", "403", "0"]
    assert [line for line, _ in upstream.requests] == [
        "GET http://open.example/plain HTTP/1.1",
        "CONNECT open.example:443 HTTP/1.1",
        "GET / HTTP/1.1",
    ]
    assert upstream.requests[1][1]["Proxy-Authorization"].startswith("Basic ")


def package(name):
    archive = io.BytesIO()
    files = {
        "package.json": json.dumps({"name": name, "version": "1.0.0"}),
        "index.js": "exports.n = 7",
    }
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        for path, text in files.items():
            entry = tarfile.TarInfo(f"package/{path}")
            entry.size = len(text)
            tar.addfile(entry, io.BytesIO(text.encode()))
    return archive.getvalue()


@at("sudo")
def test_npm_ci_works_as_written_and_later_commands_have_no_network(host, serve):
    tool("npm")
    mirror, vendor = serve(), serve()
    vendor.files["/seven.tgz"] = package("seven")
    (host.home / ".npmrc").write_text(f"registry=http://open.example:{mirror.port}/\n")
    url = f"http://cdn.open.example:{vendor.port}/seven.tgz"
    manifest = {"name": "app", "dependencies": {"seven": url}}
    packages = {"": manifest, "node_modules/seven": {"version": "1.0.0", "resolved": url}}
    result = host.judge(
        {
            "package.json": json.dumps(manifest),
            "package-lock.json": json.dumps({"lockfileVersion": 3, "packages": packages}),
        },
        {"a.js": ""},
        setup='npm ci && curl -sf "$npm_config_registry"',
        lint={"run": "node -p 'require(\"seven\").n' && test -z $http_proxy", "format": "exit"},
    )
    assert result.code == PASS, result
    setup, lint = result.report["commands"]
    assert setup["network"] == [f"cdn.open.example:{vendor.port}", "open.example"] and not lint.get(
        "network"
    )
    assert "7" in [log for _, log in host.logs(result)]


def test_setup_gets_the_callers_index_without_its_password_unless_the_policy_says_no(host, serve):
    index = serve("127.0.0.1")
    host.env["PIP_INDEX_URL"] = f"http://user:word@localhost:{index.port}/"
    script = 'echo $PIP_INDEX_URL; curl -s "$PIP_INDEX_URL" || echo closed'
    result = host.judge({"requirements.txt": ""}, {"a": ""}, setup=script)
    assert host.logs(result) == [("setup", f"http://localhost:{index.port}/\nserved")]

    closed = host.root / "closed.yml"
    closed.write_text(host.policy(setup={"run": script, "network": []}, lint=[], test=[]))
    assert host.logs(host.rejudge("--policy", closed))[0][1].endswith("closed")
