"""Real and public lockfiles, against what osv-scanner lists and matches for them."""

import json
import re
from collections import defaultdict
from pathlib import PurePath

from support.machine import shared_data

# Where gate differs on purpose. It takes a `go` line for a minimum and not a version, leaves out
# the project's own packages, and takes a Composer branch for no version.
NOT_LISTED = {"stdlib", "fd-find", "local-rust-pkg"}
NOT_LISTED_RELEASES = {("flask", "3.2.0.dev0"), ("symfony/webpack-encore-bundle", "dev-master")}
# Their version ranges include the case's version, but stand behind a range of commits.
MISSED_BY_PEER = {"PYSEC-2012-16", "PYSEC-2013-29", "PYSEC-2017-94", "PYSEC-2018-28"}


def release(package):
    return re.sub("[-_.]+", "-", package["name"]).lower(), package["version"]


def comparable(releases):
    return {each for each in releases if each[0] not in NOT_LISTED} - NOT_LISTED_RELEASES


def cases(repo, name):
    return [
        (path.parent.relative_to(repo.path), json.loads(path.read_text()))
        for path in repo.path.glob(f"*/*/{name}")
    ]


def test_packages_and_advisories_agree_with_the_public_cases(repo, tmp_path):
    folder = shared_data("lockfiles")
    repo.commit({path.relative_to(folder): path.read_bytes() for path in folder.glob("*/*/*")})
    listed = defaultdict(set)
    for component in json.loads(repo.gate("sbom").out)["components"]:
        for place in component["evidence"]["occurrences"] if "version" in component else []:
            listed[PurePath(place["location"]).parent].add(release(component))
    assert len(cases(repo, "expected.json")) > 90
    for case, expected in cases(repo, "expected.json"):
        assert comparable(listed[case]) == comparable(map(release, expected)), case

    index = tmp_path / "index"
    repo.gate("db", "update", "--from", shared_data("osv"), "--advisories", index)
    scan = repo.gate("scan", "--only", "sca", "--advisories", index, "--format", "json")
    groups = defaultdict(lambda: defaultdict(list))
    for finding in scan.findings():
        if "advisories" in finding:
            case = PurePath(finding["path"]).parent
            groups[case][release(finding["package"])].append(set(finding["advisories"]))
    for case, expected in cases(repo, "expected-vulns.json"):
        ids = {release(package): set(package["ids"]) for package in expected}
        assert comparable(groups[case]) == comparable(ids), case
        for each in comparable(ids):
            assert ids[each] <= set().union(*groups[case][each]), (case, each)
            extra = [group for group in groups[case][each] if not group & ids[each]]
            assert all(group & MISSED_BY_PEER for group in extra), (case, each)
