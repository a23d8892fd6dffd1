"""The build under test with another libgit2. Only the layer that talks to it is compiled again."""

import re
import shlex
import subprocess

from support.machine import GATE, TOOLS, tool, unavailable

NEWEST_LIBGIT2 = TOOLS / "conda/libgit2-1.9"


def with_newest_libgit2(folder):
    if not (NEWEST_LIBGIT2 / ".complete").exists():
        unavailable(f"{NEWEST_LIBGIT2} is not installed")
    build = GATE.parents[1]
    steps = subprocess.check_output([tool("ninja"), "-t", "commands", "gate"], cwd=build, text=True)
    *compiles, link = steps.splitlines()

    objects = []
    for step in compiles:
        if found := re.search(r"^(.*?) -MD .* -c (.*/gate/git/(\w+)\.c)$", step):
            objects.append(str(folder / f"{found[3]}.o"))
            options = ["-O0", "-U_FORTIFY_SOURCE", "-I", NEWEST_LIBGIT2 / "include"]
            command = [*shlex.split(found[1]), *options, "-c", found[2], "-o", objects[-1]]
            subprocess.run(command, cwd=build, check=True)

    binary = folder / "gate"
    words = shlex.split(link.split(" && ")[1])
    words[words.index("-o") + 1] = binary
    replacements = {
        "libgate_git.a": [],
        "libgit2.so": [NEWEST_LIBGIT2 / "lib/libgit2.so", f"-Wl,-rpath,{NEWEST_LIBGIT2}/lib"],
    }
    # It wants the PCRE2 and OpenSSL beside it, which the loader finds and the linker does not.
    command = [words[0], "-Wl,--allow-shlib-undefined,--disable-new-dtags", *objects]
    for word in words[1:]:
        command += replacements.get(str(word).split("/")[-1], [word])
    subprocess.run(command, cwd=build, check=True)
    assert "libgit2.so.1.9" in subprocess.check_output(["ldd", binary], text=True)
    return binary
