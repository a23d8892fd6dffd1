"""Package registries on loopback. Each has the package `greet`, whose `hello` gives its version."""

import base64
import hashlib
import io
import json
import subprocess
import tarfile
import zipfile
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote

from support.mock_server import MockServer

VERSIONS = ["1.0.0", "2.0.0"]
DEBIAN_MAVEN = Path("/usr/share/maven-repo")

GREETS = """const { test } = require('node:test');
test('greets', () => require('node:assert').equal(require('greet').hello(), '1.0.0'));
"""
# A build backend that installs a project as a path, and needs nothing itself.
BACKEND = """
import os, tomllib, zipfile

def build_editable(folder, config_settings=None, metadata_directory=None):
    project = tomllib.load(open("pyproject.toml", "rb"))["project"]
    name = project["name"] + "-" + project["version"]
    lines = ["Metadata-Version: 2.1", "Name: " + project["name"], "Version: " + project["version"]]
    lines += ["Requires-Dist: " + each for each in project.get("dependencies", [])]
    for extra, wanted in project.get("optional-dependencies", {}).items():
        lines += ["Provides-Extra: " + extra]
        lines += [f"Requires-Dist: {each}; extra == '{extra}'" for each in wanted]
    with zipfile.ZipFile(f"{folder}/{name}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(project["name"] + ".pth", os.path.abspath("code"))
        wheel.writestr(name + ".dist-info/METADATA", "\\n".join(lines))
        wheel.writestr(name + ".dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true")
        wheel.writestr(name + ".dist-info/RECORD", "")
    return name + "-py3-none-any.whl"
"""


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def tarred(files):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w:gz", compresslevel=1) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(as_bytes(content)), 0o755
            archive.addfile(entry, io.BytesIO(as_bytes(content)))
    return out.getvalue()


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {str(path.relative_to(folder)): path.read_bytes() for path in found}


class Registry(MockServer):
    def __init__(self, scratch):
        super().__init__()
        self.scratch, self.files = scratch, {}
        scratch.mkdir()
        for version in VERSIONS:
            self.add_greet(version)

    def act(self, request):
        content = self.files.get(unquote(request.path))
        if content is None:
            return 404, {"error": "Not found"}
        is_page = request.path.startswith("/simple/")
        return 200, content, {"Content-Type": "text/html"} if is_page else {}


class Npm(Registry):
    def add_greet(self, version):
        manifest = {"name": "greet", "version": version}
        code = f"exports.hello = () => '{version}';\n"
        self.add({"package.json": json.dumps(manifest), "index.js": code})

    def add(self, files):
        manifest = json.loads(files["package.json"])
        name, version = manifest["name"], manifest["version"]
        path = f"/{name}/-/{name.split('/')[-1]}-{version}.tgz"
        self.files[path] = tarred({f"package/{file}": text for file, text in files.items()})
        digest = base64.b64encode(hashlib.sha512(self.files[path]).digest()).decode()
        manifest["dist"] = {"tarball": self.url + path, "integrity": f"sha512-{digest}"}
        manifest["dist"]["shasum"] = hashlib.sha1(self.files[path]).hexdigest()
        page = self.files.setdefault(f"/{name}", {"name": name, "versions": {}, "time": {}})
        page["versions"][version], page["dist-tags"] = manifest, {"latest": version}
        page["time"][version] = "2020-01-01T00:00:00.000Z"


class Pypi(Registry):
    def add_greet(self, version):
        self.add("greet", version, {"greet.py": f"def hello():\n    return '{version}'\n"})
        for name in ("for_tests", "for_docs"):
            self.add(name, version, {f"{name}.py": ""})
        self.add("backend", version, {"backend.py": BACKEND})

    def add(self, name, version, files, requires=(), programs=""):
        info = f"{name}-{version}.dist-info"
        lines = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {r}" for r in requires)]
        files = files | {
            f"{info}/METADATA": "\n".join(["Metadata-Version: 2.1", *lines, ""]),
            f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            f"{info}/entry_points.txt": f"[console_scripts]\n{programs}\n",
        }
        files[f"{info}/RECORD"] = "".join(f"{file},,\n" for file in [*files, f"{info}/RECORD"])
        wheel = f"{name}-{version}-py3-none-any.whl"
        self.files[f"/files/{wheel}"] = zipped(files)
        digest = hashlib.sha256(self.files[f"/files/{wheel}"]).hexdigest()
        page = f"/simple/{name.replace('_', '-')}/"
        link = f'<a href="{self.url}/files/{wheel}#sha256={digest}">{wheel}</a>'
        self.files[page] = self.files.get(page, b"<!DOCTYPE html>") + link.encode()

    def add_pytest(self):
        """The one that runs this test, with all that it imports."""
        site, files = Path(metadata.distribution("pytest").locate_file("")), {}
        for package in (
            "pytest",
            "_pytest",
            "pluggy",
            "iniconfig",
            "packaging",
            "attr",
            "pygments",
        ):
            files |= {f"{package}/{n}": text for n, text in files_in(site / package).items()}
        files |= {path.name: path.read_bytes() for path in site.glob("py.py")}
        self.add("pytest", "7.0.0", files, programs="pytest = pytest:console_main")


class GoProxy(Registry):
    def add_greet(self, version):
        name, version = "example.com/greet", "v1." + version[:-2]
        module = f"module {name}\n"
        code = f'package greet\n\nfunc Hello() string {{ return "{version}" }}\n'
        files = {f"{name}@{version}/go.mod": module, f"{name}@{version}/greet.go": code}
        self.files[f"/{name}/@v/{version}.zip"] = zipped(files)
        self.files[f"/{name}/@v/{version}.mod"] = module.encode()
        self.files[f"/{name}/@v/{version}.info"] = {"Version": version}


class Crates(Registry):
    def add_greet(self, version):
        files = {
            "Cargo.toml": f'[package]\nname = "greet"\nversion = "{version}"\n',
            "src/lib.rs": f'pub fn hello() -> &\'static str {{ "{version}" }}\n',
        }
        crate = tarred({f"greet-{version}/{name}": text for name, text in files.items()})
        entry = {"name": "greet", "vers": version, "deps": [], "features": {}, "yanked": False}
        line = json.dumps(entry | {"cksum": hashlib.sha256(crate).hexdigest()}) + "\n"
        self.files["/config.json"] = {"dl": f"{self.url}/crates"}
        self.files[f"/crates/greet/{version}/download"] = crate
        self.files["/gr/ee/greet"] = self.files.get("/gr/ee/greet", b"") + line.encode()


class Gems(Registry):
    def add_greet(self, version):
        (self.scratch / "lib").mkdir(exist_ok=True)
        (self.scratch / "lib/greet.rb").write_text(f"def hello = '{version}'\n")
        members = "s.summary = 'x'; s.author = 'x'; s.files = ['lib/greet.rb']"
        specification = f"Gem::Specification.new('greet', '{version}') {{ |s| {members} }}"
        (self.scratch / "greet.gemspec").write_text(specification)
        subprocess.run(["gem", "build"], cwd=self.scratch, check=True, capture_output=True)
        name = f"greet-{version}.gem"
        gem = self.files[f"/gems/{name}"] = (self.scratch / name).read_bytes()
        line = f"{version} |checksum:{hashlib.sha256(gem).hexdigest()}\n".encode()
        info = self.files["/info/greet"] = self.files.get("/info/greet", b"---\n") + line
        versions = f"---\ngreet {','.join(VERSIONS)} {hashlib.md5(info).hexdigest()}\n"
        self.files["/versions"] = versions.encode()

    def act(self, request):
        status, content, *_ = super().act(request)
        is_index = status == 200 and not request.path.endswith(".gem")
        return (
            status,
            content,
            {"ETag": f'"{hashlib.md5(content).hexdigest()}"'} if is_index else {},
        )


class Packagist(Registry):
    def add_greet(self, version):
        path = f"/greet-{version}.zip"
        self.files[path] = zipped(
            {"greet.php": f"<?php function hello() {{ return '{version}'; }}"}
        )
        index = self.files.setdefault("/packages.json", {"packages": {"acme/greet": {}}})
        index["packages"]["acme/greet"][version] = {
            "name": "acme/greet",
            "version": version,
            "dist": {"type": "zip", "url": self.url + path},
            "autoload": {"files": ["greet.php"]},
        }


class Maven(Registry):
    """It has Debian's plugins and JUnit too."""

    def add_greet(self, version):
        method = f'public static String hello() {{ return "{version}"; }}'
        (self.scratch / "Greet.java").write_text(f"public class Greet {{ {method} }}")
        subprocess.run(["javac", "Greet.java"], cwd=self.scratch, check=True)
        stem = f"/acme/greet/{version}/greet-{version}"
        compiled = (self.scratch / "Greet.class").read_bytes()
        self.files[f"{stem}.jar"] = zipped({"Greet.class": compiled})
        self.files[f"{stem}.pom"] = (
            "<project><modelVersion>4.0.0</modelVersion><groupId>acme</groupId>"
            f"<artifactId>greet</artifactId><version>{version}</version></project>"
        ).encode()

    def act(self, request):
        path = DEBIAN_MAVEN / request.path.lstrip("/")
        return (200, path.read_bytes()) if path.is_file() else super().act(request)
