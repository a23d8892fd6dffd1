import hashlib
import json

import jsonschema
from support.machine import ROOT, node_modules
from support.osv import npm_lock
from support.repo import PASS, REVIEW


def validate(text):
    folder = node_modules("sca") / "@cyclonedx/cyclonedx-library/res/schema"
    schema = json.loads((folder / "bom-1.6.SNAPSHOT.schema.json").read_text())
    store = {
        f"{schema['$id'].rsplit('/', 1)[0]}/{name}": json.loads((folder / name).read_text())
        for name in ("spdx.SNAPSHOT.schema.json", "jsf-0.82.SNAPSHOT.schema.json")
    }
    bom = json.loads(text)
    resolver = jsonschema.RefResolver.from_schema(schema, store=store)
    jsonschema.Draft7Validator(schema, resolver=resolver).validate(bom)
    return bom


def test_every_format_gives_valid_cyclonedx_with_purls(repo):
    files = {}
    for seed in (ROOT / "tests/fuzz/seeds/lockfile").iterdir():
        path, content = seed.read_bytes().split(b"\n", 1)
        files[f"{seed.name.removesuffix('-manifest')}/{path.decode()}"] = content
    repo.commit(files | {"requirements/base.txt": ""})
    result = repo.gate("sbom")
    assert result.code == PASS, result
    purls = {component["purl"] for component in validate(result.out)["components"]}
    assert purls >= {
        "pkg:npm/%40s/a@1.2.0",
        "pkg:pypi/my-pkg@1.0",
        "pkg:cargo/a@1.0.0",
        "pkg:golang/m.example/b@v2.0.0%2Bincompatible",
        "pkg:maven/g/a@1.2",
        "pkg:gem/b@2.0",
        "pkg:composer/v/a@v1.0.0",
        "pkg:nuget/Some.A@1.0.0",
        "pkg:github/o/a@1.2.3",
        "pkg:gem/c@3.0?vcs_url=git%2Bhttps:%2F%2Fg.example%2Fc",
    }
    assert not any("/mine" in purl for purl in purls)


def test_components_carry_hash_licence_and_what_they_need(repo):
    packages = {"a@1.0.0": {"license": "MIT", "dependencies": {"b": "*"}}, "b@2.0.0": {}}
    repo.commit({"package-lock.json": npm_lock(packages, direct=["a"])})
    bom = validate(repo.gate("sbom").out)
    first = bom["components"][0]
    digest = hashlib.sha512(b"a@1.0.0").hexdigest()
    assert first["hashes"] == [{"alg": "SHA-512", "content": digest}]
    assert first["licenses"] == [{"expression": "MIT"}]
    assert {entry["ref"]: entry["dependsOn"] for entry in bom["dependencies"]} == {
        "project": ["pkg:npm/a@1.0.0"],
        "pkg:npm/a@1.0.0": ["pkg:npm/b@2.0.0"],
        "pkg:npm/b@2.0.0": [],
    }


def test_an_unreadable_lockfile_makes_the_bill_incomplete(repo):
    repo.commit({"requirements.txt": "a==1\n", "yarn.lock": "<<<<<<< HEAD\n"})
    result = repo.gate("sbom")
    assert result.code == REVIEW and "yarn.lock:1" in result.err
    assert validate(result.out)["compositions"][0]["aggregate"] == "incomplete"
