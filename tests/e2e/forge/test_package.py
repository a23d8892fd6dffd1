"""The archive and the .deb, packed from the build under test."""

import subprocess

import support.repo
from support.changes import BASE, BLOCKED
from support.machine import GATE, PATH, ROOT, tool
from support.repo import BLOCK


def output_of(*command):
    return subprocess.check_output(command, text=True, stderr=subprocess.STDOUT, env={"PATH": PATH})


def test_the_unpacked_archive_gates_a_repository_on_its_own(repo, github, tmp_path, monkeypatch):
    tool("patchelf")
    output_of(ROOT / "scripts/package", GATE.parents[1], tmp_path / "packages")
    [archive] = (tmp_path / "packages").glob("gate-*-linux-*.tar.gz")
    tree = tmp_path / "some where"
    tree.mkdir()
    output_of("tar", "-xzf", archive, "-C", tree, "--strip-components=1")
    binary = tree / "bin/gate"

    monkeypatch.setattr(support.repo, "GATE", binary)
    repo.change(BASE, BLOCKED)
    result = repo.run("--post", env=github.job() | {"LD_DEBUG": "libs"})
    assert (result.code, result.blocking_or_review()) == (BLOCK, ["risky/shell"]), result
    assert github.statuses() == {"gate": "failure"}
    lines = [line for line in result.err.splitlines() if "calling init: " in line]
    foreign = {line.split("/")[-1].split(".so")[0] for line in lines if str(tree) not in line}
    assert any("libcurl" in line for line in lines)
    assert {name for name in foreign if not name.startswith("ld-")} <= {"libc", "libm", "libresolv"}

    page = output_of(
        tool("groff"), "-man", "-ww", "-Tascii", "-P-cbou", tree / "share/man/man1/gate.1"
    )
    assert "gate post" in page and "--api-url" in page and "warning" not in page, page

    def complete(*words):
        script = 'source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))\n'
        script += '_gate "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"'
        completion = tree / "share/bash-completion/completions/gate"
        return output_of("bash", "-c", script, "bash", completion, binary, *words).split()

    assert complete("po") == ["post", "policy"]
    assert complete("run", "--wo") == ["--worktree"]
    assert complete("run", "--forge", "gitl") == ["gitlab"]
    assert complete("explain", "risky/ev") == ["risky/eval"]

    [deb] = (tmp_path / "packages").glob("gate_*.deb")
    output_of("dpkg-deb", "--extract", deb, tmp_path / "root")
    assert output_of(tmp_path / "root/usr/bin/gate", "--version") == output_of(GATE, "--version")
