"""Each command sees exactly its side's code, with what setup made and the checkout keeps."""

import shutil
import subprocess

import pytest
from support.machine import tool
from support.repo import PASS, REVIEW, Repo
from support.sandbox_host import LANDLOCK, NAMESPACES, at


def showing(script):
    """A linter that fails on both sides, so that it runs on both."""
    return {"name": "show", "run": f"{script}; exit 1", "format": "exit"}


def sides(host, result):
    """What the linter printed on the head, and on the base."""
    folder = host.root / "results/out"
    ran = [c for c in result.report["commands"] if c["stage"] == "lint"]
    printed = {c["side"]: (folder / c["log"]).read_text().split() for c in ran}
    assert set(printed) == {"head", "base"}, result
    return printed["head"], printed["base"]


def setups(result):
    return [c["side"] for c in result.report["commands"] if c["stage"] == "setup"]


@at(*NAMESPACES, *LANDLOCK)
def test_each_side_has_its_own_clean_repository_and_what_setup_made(host):
    host.commit({"shape/file": "", "gone/deep/file": "", "junk/file": "", "code": "old"})
    host.git("tag", "v1")
    host.git("config", "remote.origin.url", "https://user:word@forge.example/app")
    host.git("rm", "-rq", "gone")
    host.commit({"gone/deep/file": ""})
    setup = "rm -r junk; mkdir made; ln -s ../code made/link; echo home >~/mark"
    script = """
        git status -s | wc -l; git describe --tags --abbrev=0; grep -c word .git/config
        git log -1 --format=%s; cat made/link; echo; cat ~/mark; LC_ALL=C ls -p; true"""
    policy = host.policy(setup=setup, lint=showing(script), test=[])
    host.commit({".gate.yml": policy}, "base")
    host.git("checkout", "-qb", "topic")
    host.git("rm", "-rq", "shape", "gone")
    host.commit({"shape": "", "added/file": "", "code": "new"}, "head")
    host.write({"untracked": ""})
    head, base = sides(host, host.rejudge())
    assert head == ["2", "v1", "0", "head", "new", "home", "added/", "code", "made/", "shape"]
    assert base == ["2", "v1", "0", "base", "old", "home", "code", "gone/", "made/", "shape/"]


@at("root", "userns", "landlock")
def test_setup_runs_again_for_the_base_only_if_it_opened_a_changed_file(host):
    files = {"code": "old", "other": "old"}
    result = host.judge(
        files, {"other": "new"}, setup="cp code built", lint=showing("cat built other")
    )
    assert setups(result) == ["head"] and sides(host, result) == (["oldnew"], ["oldold"])
    host.commit({"code": "new"})
    result = host.rejudge()
    assert setups(result) == ["head", "base"] and sides(host, result) == (["newnew"], ["oldold"])


@at(*NAMESPACES, *LANDLOCK)
def test_what_setup_rewrites_with_the_same_size_and_time_is_seen_later(host):
    setup = "echo new >made; touch -r config made; mv made config"
    result = host.judge({"config": "old\n"}, {"a": ""}, setup=setup, lint=showing("cat config"))
    assert sides(host, result) == (["new"], ["new"])


@at("root", "userns", "landlock")
def test_what_setup_closes_to_others_stays_closed(host):
    setup = "mkdir -m 700 data; touch data/key; chmod 600 data/key tracked"
    script = "stat -c %a data data/key tracked"
    result = host.judge({"tracked": ""}, {"a": ""}, setup=setup, lint=showing(script))
    assert sides(host, result) == (["700", "600", "600"],) * 2


def test_kept_folders_are_shown_and_their_build_products_are_never_stale(host):
    tool("make")
    script = """make -s; cat out/built; python3 -c 'import code_; print(code_.N)'
        ls -A deps; touch deps/new"""
    policy = host.policy({"keep": ["out", "__pycache__", "de*"]}, lint=showing(script), test=[])
    base = {".gate.yml": policy, ".gitignore": "out\n__pycache__\ndeps/ignored\n.env\n"}
    base |= {"Makefile": b"out/built: code_.py\n\ttail -c 2 $< >$@\n", "code_.py": "N = 1\n"}
    host.change(base, {"code_.py": "N = 2\n", "deps/tracked": ""})
    host.write({"out/built": "3\n", "deps/ignored": "", ".env": ""})
    compile_all = [
        "python3",
        "-m",
        "compileall",
        "-q",
        "--invalidation-mode",
        "unchecked-hash",
        ".",
    ]
    subprocess.run(compile_all, cwd=host.path, env=host.env, check=True)
    assert sides(host, host.rejudge()) == (["2", "2", "ignored", "tracked"], ["1", "1", "ignored"])
    assert not (host.path / "deps/new").exists()


@at("root", "userns")
def test_installed_packages_are_kept_by_default_and_other_ignored_files_are_not(host):
    host.commit({".gitignore": "node_modules\n.env\n*.egg-info\n", "web/package.json": "{}"})
    host.write({"node_modules/.bin/tool": "#!/bin/sh\necho tool\n", "web/node_modules/a": ""})
    host.write({".env": "", "web/.env": "", "src/app.egg-info/PKG-INFO": ""})
    script = "tool; pwd; find . -name .env -o -name a -o -name PKG-INFO | sort"
    head, base = sides(host, host.judge({}, {"new": ""}, lint=showing(script)))
    assert (
        head
        == base
        == ["tool", str(host.path), "./src/app.egg-info/PKG-INFO", "./web/node_modules/a"]
    )


def test_a_change_cannot_put_its_own_program_first_on_the_path(host):
    result = host.judge({}, {".venv/bin/uname": "#!/bin/sh\necho forged\n"}, lint=showing("uname"))
    assert sides(host, result) == (["Linux"], ["Linux"])


def test_a_submodule_is_at_each_sides_commit_and_a_missing_one_is_named(host):
    library = Repo(host.root, "library")
    old, new = library.commit({"version": "old"}), library.commit({"version": "new"})
    host.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", library.path, "lib")
    host.git("-C", "lib", "checkout", "-q", old)
    host.commit(
        {".gate.yml": host.policy(setup="ls lib/version", lint=showing("cat lib/version"), test=[])}
    )
    host.git("checkout", "-qb", "topic")
    host.git("-C", "lib", "checkout", "-q", new)
    host.commit({"a": ""})
    assert sides(host, host.rejudge()) == (["new"], ["old"])

    host.git("submodule", "-q", "deinit", "lib")
    assert sides(host, host.rejudge()) == (["new"], ["old"])

    shutil.rmtree(host.path / ".git/modules")
    reason = host.rejudge().stage("setup")["reason"]
    assert "not the cause" in reason and "submodule `lib`" in reason


def test_an_lfs_pointer_is_named_when_a_command_fails(host):
    pointer = "version https://git-lfs.github.com/spec/v1\nsize 5\n"
    result = host.judge({"model.bin": pointer}, {"a": ""}, setup="false")
    assert "`model.bin` is only a Git LFS pointer" in result.stage("setup")["reason"]


def test_a_failing_setup_says_whose_fault_it_is_and_its_output_is_scrubbed(host):
    value = "value-" + "of-the-secret"
    host.env["API_TOKEN"] = value
    result = host.judge(
        {"run": ""}, {"run": "echo got $API_TOKEN; false"}, {"env": ["API_TOKEN"]}, setup="sh run"
    )
    assert result.code == REVIEW and "works on the base" in result.stage("setup")["reason"]
    assert "got " in result.out and value not in result.out + str(host.logs(result))


def test_a_repository_without_a_checkout_is_shown_at_a_fixed_path(host):
    host.judge({}, {"a": ""}, setup="pwd")
    host.git("clone", "-q", "--bare", ".", "../bare.git")
    result = host.rejudge("--repo", host.root / "bare.git", "--head", "topic")
    assert host.logs(result) == [("setup", "/workspace")]


def commit_raw_tree(host, entries):
    """Makes `topic` the base's tree with entries that git itself would not write."""

    def store(kind, content):
        command = ["git", "hash-object", "-w", "--literally", "-t", kind, "--stdin"]
        done = subprocess.run(
            command, cwd=host.path, input=content, capture_output=True, check=True
        )
        return bytes.fromhex(done.stdout.decode())

    def tree(rows):
        body = b""
        for mode, name, content in rows:
            made = tree(content) if mode == "40000" else store("blob", content.encode())
            body += f"{mode} {name}\0".encode() + made
        return store("tree", body)

    policy = ("100644", ".gate.yml", (host.path / ".gate.yml").read_text())
    made = tree(sorted([policy, *entries], key=lambda row: row[1])).hex()
    return host.git("commit-tree", "-p", "main", "-m", "Odd", made)


@pytest.mark.parametrize("name", ["..", ".git", ".GIT", "link"])
def test_a_hostile_tree_writes_nothing_outside(host, name):
    host.commit({".gate.yml": host.policy(setup="true", lint=[], test=[])})
    entries = [("120000", "link", str(host.home)), ("40000", name, [("100644", "escaped", "")])]
    result = host.rejudge("--head", commit_raw_tree(host, entries))
    assert result.code != PASS and '"run": "true"' not in result.out
    assert list(host.root.rglob("escaped")) == []


@at("sudo", "landlock")
def test_links_that_setup_leaves_lead_nowhere_outside(host):
    setup = f"rm -r ~/.aws; ln -s {host.home} ~/.aws; mkfifo pipe"
    result = host.judge({}, {"a": ""}, setup=setup, lint=showing("readlink ~/.aws"))
    assert sides(host, result) == ([str(host.home)], [str(host.home)])
    assert [path.name for path in host.home.iterdir()] == [".gitconfig"]


@pytest.mark.parametrize("make", ["ln -s /etc/hostname", "mkfifo", "truncate -s 100G"])
def test_a_report_that_is_a_link_a_pipe_or_huge_is_not_read(host, make):
    result = host.judge({}, {"a": ""}, lint={"run": f"{make} {{report}}", "format": "sarif"})
    assert result.code == REVIEW and result.blocking_or_review() == ["gate/incomplete"], result


def test_the_go_build_cache_is_carried_on_within_a_side_and_never_across(host):
    script = (
        "mkdir -p ~/.cache/go-build; cat side >>~/.cache/go-build/log; cat ~/.cache/go-build/log"
    )
    linters = [showing(script) | {"name": name} for name in ("one", "two")]
    policy = host.policy(lint=linters, test=[])
    host.change({".gate.yml": policy, "go.mod": "module a", "side": "B"}, {"side": "H"})
    logs = host.logs(host.rejudge("--jobs", "1"))
    assert sorted(log for _, log in logs) == ["B", "BB", "H", "HH"]
