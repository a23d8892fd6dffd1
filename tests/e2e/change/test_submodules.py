"""Submodules that are added, or that come from somewhere else."""

from support.repo import PASS, REVIEW

COMMIT = "1234567890" * 4


def section(name, url):
    return f'[submodule "{name}"]\n\tpath = {name}\n\turl = {url}\n'


def commit(repo, modules, paths):
    repo.write({".gate.yml": "lint: []\n", ".gitmodules": modules.encode()})
    repo.git("read-tree", "--empty")
    repo.git("add", ".gate.yml", ".gitmodules")
    for path in paths:
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{COMMIT},{path}")
    repo.git("commit", "-q", "-m", "Submodules")


def judge(repo, modules, paths):
    commit(repo, section("a", "https://git.example/a.git") + section("b", "../b"), ["a", "b"])
    repo.git("checkout", "-q", "-b", "topic")
    commit(repo, modules, paths)
    return repo.run("--only", "lint")


def test_a_submodule_that_is_added_or_moves_to_another_url_needs_review(repo):
    second_url = section("b", "../b") + '[submodule "b"] URL = ../other\n'
    modules = section("a", "https://other.example/a.git") + second_url + section("c", "../c")

    result = judge(repo, modules, ["a", "b", "c", "undeclared"])

    found = {f["path"]: f["message"] for f in result.findings("change/submodule")}
    assert (result.code, sorted(found)) == (REVIEW, ["a", "b", "c", "undeclared"]), result
    assert "from `https://git.example/a` to `https://other.example/a`" in found["a"]


def test_a_submodule_that_keeps_its_url_passes_in_another_folder_or_spelling(repo):
    modules = section("a", '"https://git.example/a/" # Ours') + section("lib/b", "../b")

    result = judge(repo, modules.replace("\n", "\r\n"), ["a", "lib/b"])

    assert (result.code, result.stage("lint")["status"]) == (PASS, "passed"), result


def test_a_list_of_submodules_that_cannot_be_read_needs_review(repo):
    result = judge(repo, section("a", "https://git.example\\\n.other.example/a"), ["a", "b"])

    finding = result.finding("change/submodule")
    assert (finding["path"], finding["line"], finding["action"]) == (".gitmodules", 3, "review")
