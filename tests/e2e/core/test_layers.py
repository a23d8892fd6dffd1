import subprocess

import pytest
from support.machine import ROOT


@pytest.mark.parametrize(
    "include, accepted",
    [("gate/base/text.h", True), ("stages/engine/run.h", False), ("gate/base/../cli/options.h", False)],
)
def test_the_build_refuses_an_include_that_points_upward(tmp_path, include, accepted):
    (tmp_path / "gate/core").mkdir(parents=True)
    (tmp_path / "gate/core/a.c").write_text(f'#include "{include}"\n')
    check = ["cmake", "-DLAYERS=gate/core,gate/base", "-P", ROOT / "cmake/CheckLayers.cmake"]
    assert (subprocess.run(check, cwd=tmp_path, capture_output=True).returncode == 0) == accepted
