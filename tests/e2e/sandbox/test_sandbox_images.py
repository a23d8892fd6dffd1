"""Commands run in an OCI image that the test builds."""

import json
import shutil
import subprocess

import pytest
from support.machine import tool
from support.repo import NO_VERDICT, PASS
from support.sandbox_host import NAMESPACES, at


@pytest.fixture
def image(host):
    tool("skopeo")
    tree, layout = host.root / "tree", host.root / "layout"
    for folder in ("bin", "etc"):
        (tree / folder).mkdir(parents=True)
    shutil.copy(tool("busybox"), tree / "bin/sh")
    (tree / "etc/name").write_text("image\n")
    (tree / "etc/hosts").symlink_to(host.home / "escaped")
    for step in (
        ["init", "--layout", layout],
        ["new", "--image", f"{layout}:test"],
        ["insert", "--image", f"{layout}:test", tree, "/"],
        ["config", "--image", f"{layout}:test", "--config.env", "FROM=config"],
    ):
        subprocess.run([tool("umoci"), *step], check=True)
    digest = json.loads((layout / "index.json").read_text())["manifests"][0]["digest"]
    return f"oci:{layout}:test@{digest}"


@at(*NAMESPACES)
def test_commands_run_in_the_image_which_is_cached_by_its_digest(host, image):
    script = "cat /etc/name; echo $FROM; test ! -e /usr/bin/git; touch /bin/x || echo read-only"
    assert host.output(script, image=image) == ["image", "config", "read-only"]
    shutil.rmtree(host.root / "layout")
    result = host.judge({}, {"a": ""}, {"image": image}, setup="cat a /etc/name")
    assert result.code == PASS and host.logs(result) == [("setup", "image")]
    assert result.report["environment"]["image"] == image.split("@")[1]
    assert not (host.home / "escaped").exists()


def test_a_wrong_digest_or_a_refused_signature_is_an_error(host, image):
    wrong = host.exec("echo ran", image=image[:-64] + "0" * 64)
    assert (wrong.code, wrong.out) == (NO_VERDICT, "") and "not the one that is pinned" in wrong.err

    host.write({"../home/.config/containers/policy.json": '{"default": [{"type": "reject"}]}'})
    refused = host.exec("echo ran", image=image)
    assert (refused.code, refused.out) == (NO_VERDICT, "") and "rejected" in refused.err
    assert list((host.home / ".cache/gate/images").iterdir()) == []
