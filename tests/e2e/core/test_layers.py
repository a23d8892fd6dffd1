import subprocess

import pytest
from support.machine import ROOT


def refusal(root, files):
    """What the build's check says of these sources, on one line; empty if it accepts them."""
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    layers = "-DLAYERS=gate/base:gate/core,gate/base"
    check = ["cmake", layers, "-P", ROOT / "cmake/CheckLayers.cmake"]
    done = subprocess.run(check, cwd=root, capture_output=True, text=True)
    assert (done.returncode != 0) == bool(done.stderr)
    return " ".join(done.stderr.split())


def includes(*headers):
    return "".join(f'#include "{header}"\n' for header in headers)


@pytest.mark.parametrize("header", ["stages/engine/run.h", "gate/base/../cli/options.h"])
def test_the_build_refuses_an_include_that_points_upward(tmp_path, header):
    files = {"gate/core/a.c": includes("gate/base/text.h", header)}
    assert f"gate/core/a.c: {header}: gate/core may include only" in refusal(tmp_path, files)


def test_the_build_refuses_folders_that_include_each_other(tmp_path):
    files = {
        "gate/core/top.c": includes("gate/core/top.h", "gate/core/a/a.h", "gate/core/b/b.h"),
        "gate/core/a/a.c": includes("gate/core/b/b.h"),
        "gate/core/b/b.c": includes("gate/core/c/c.h", "gate/base/text.h"),
    }
    assert refusal(tmp_path, files) == ""
    said = refusal(tmp_path, {"gate/core/c/c.h": includes("gate/core/a/a.h")})
    assert "include each other" in said and "top.c" not in said
    for step in ["a/a.c includes gate/core/b", "b/b.c includes gate/core/c", "c/c.h includes"]:
        assert step in said


@pytest.mark.parametrize(
    "call", ["g_regex_match_full", "g_regex_replace", "g_regex_split_simple", "g_match_info_next"]
)
def test_the_build_keeps_glibs_matching_to_one_file(tmp_path, call):
    assert refusal(tmp_path, {"gate/base/regex.c": f"{call}(x);\n"}) == ""
    said = refusal(tmp_path, {"gate/core/a.c": f"{call}(x);\n"})
    assert f"gate/core/a.c: use gate/base/regex.h in place of {call}" in said
