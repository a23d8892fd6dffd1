import json
import os
import sqlite3
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from support.osv import RECORDS, record, serve_folder, write_exports
from support.repo import BLOCK, NO_VERDICT, PASS, REVIEW


class Site:
    """A change that adds holey-pkg and newer, with exports and an index of its own."""

    def __init__(self, repo, root):
        self.repo, self.folder = repo, root / "index"
        self.exports = write_exports(root / "exports", RECORDS)
        self.file = self.folder / "advisories.sqlite"
        repo.change({}, {"requirements.txt": "holey-pkg==1\nnewer==1\n"})

    def update(self, *arguments, source=None):
        source = source or self.exports
        return self.repo.gate(
            "db", "update", "--from", source, "--advisories", self.folder, *arguments
        )

    def judge(self):
        return self.repo.run("--only", "sca", "--advisories", self.folder)

    def flagged(self):
        return sorted(f["package"]["name"] for f in self.judge().findings("dependency/vulnerable"))


@pytest.fixture
def site(repo, tmp_path):
    return Site(repo, tmp_path)


def test_an_absent_or_damaged_index_is_incomplete_until_it_is_updated(site):
    assert "gate db update" in site.judge().finding("gate/incomplete")["message"]
    site.update()
    whole = site.file.read_bytes()
    for damage in (b"", b"text", whole[:5000], whole[:4096] + bytes(len(whole) - 4096)):
        site.file.write_bytes(damage)
        result = site.judge()
        assert result.code == REVIEW and "damaged" in result.finding("gate/incomplete")["message"]
        assert site.update().code == PASS and site.judge().code == BLOCK


def test_an_index_of_a_later_schema_is_neither_read_nor_overwritten(site):
    site.update()
    with closing(sqlite3.connect(site.file)) as database:
        database.execute("PRAGMA user_version = 2")
    assert "schema 2" in site.judge().finding("gate/incomplete")["message"]
    assert site.update().code == NO_VERDICT


def test_a_stale_index_is_said(site):
    long_ago = time.time() - 30.5 * 86400
    os.utime(site.exports / "PyPI/all.zip", (long_ago, long_ago))
    site.update()
    result = site.judge()
    assert "stale (30 days old)" in result.finding("gate/incomplete")["message"]
    assert result.report["environment"]["advisories"]["stale"]


def test_a_failed_update_leaves_the_index_as_it_was(site, tmp_path):
    site.update()
    before, archive = site.file.read_bytes(), site.exports / "PyPI/all.zip"
    whole = archive.read_bytes()
    for damage in (whole[:-30], whole.replace(b"unrated", b"Unrated"), b"PK\5\6" + bytes(18)):
        archive.write_bytes(damage)
        result = site.update()
        assert result.code == NO_VERDICT and "PyPI" in result.err
    assert "no exports" in site.update(source=tmp_path / "home").err
    assert "choose from" in site.update("--ecosystem", "cpan").err
    assert site.file.read_bytes() == before and os.listdir(site.folder) == [site.file.name]


def test_a_folder_is_read_again_only_where_it_changed(site):
    site.update()
    (site.exports / "PyPI/OURS-1.json").write_text(json.dumps(record("OURS-1", "PyPI", "newer")))
    lines = [line.split() for line in site.update().out.splitlines()]
    assert ["npm", "3", "advisories", "(0", "read)"] in lines
    assert site.flagged() == ["holey-pkg", "newer"]


def test_an_address_is_followed_by_its_list_of_changes(site):
    folder = site.exports / "PyPI"
    with serve_folder(site.exports) as (url, asked):
        assert site.update(source=url).code == PASS
        later = {"modified": "2024-06-01T00:00:00Z"}
        changed = [record("NEW-1", "PyPI", "newer") | later, RECORDS[0] | {"withdrawn": "2024"}]
        for each in changed:
            (folder / f"{each['id']}.json").write_text(json.dumps(each))
        lines = [f"{later['modified']},{id}" for id in ("NEW-1", "GHSA-py", "PYSEC-1")]
        (folder / "modified_id.csv").write_text("\n".join([*lines, "2024-01-01T00:00:00Z,MAL-1"]))
        asked.clear()
        assert site.update("--ecosystem", "pypi", source=url).code == PASS
        assert len(asked) == 4 and "/PyPI/all.zip" not in asked
        assert site.flagged() == ["newer"]

        site.update("--full", source=url)
        assert site.flagged() == ["holey-pkg"]


def test_gates_and_updates_run_side_by_side(site):
    site.update()
    with ThreadPoolExecutor(4) as pool:
        updates, judged = [], []
        for _ in range(6):
            updates.append(pool.submit(site.update, "--full"))
            judged.append(pool.submit(site.judge))
    assert {each.result().code for each in updates} == {PASS}
    assert {each.result().code for each in judged} == {BLOCK}


def test_an_archive_of_more_than_65535_entries_is_read_to_its_end(site):
    with zipfile.ZipFile(site.exports / "PyPI/all.zip", "w") as archive:
        for number in range(65536):
            archive.writestr(str(number), "")
        archive.writestr("LAST.json", json.dumps(record("LAST", "PyPI", "newer")))
    site.update()
    assert site.flagged() == ["newer"]
