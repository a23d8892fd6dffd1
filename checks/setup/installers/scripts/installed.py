"""Exits with 0 if this Python has every requirement: each argument is one, or -rFILE.

What cannot be checked, such as a URL or --locked, is believed unless the change alters packages.
"""

import os
import re
import sys
from importlib import metadata
from pathlib import Path

try:
    from packaging.requirements import Requirement
except ImportError:
    from pip._vendor.packaging.requirements import Requirement


BELIEVED = "GATE_ALTERED" not in os.environ


def is_met(text: str, folder: Path) -> bool:
    included = re.fullmatch(r"(?:-r|--requirement)[ =]*(.+)", text)
    if included:
        path = folder / included[1]
        lines = path.read_text("utf-8-sig").splitlines()
        wanted = (re.sub(r"(^|\s)#.*|\s--.*|\\$", "", line).strip() for line in lines)
        return all(is_met(line, path.parent) for line in wanted)
    if text == "--locked" or re.match(r"(-e\s*)?[\w+]+://", text):
        return BELIEVED
    if not text[:1].isalnum():
        return True
    requirement = Requirement(text)
    if requirement.marker and not requirement.marker.evaluate({"extra": ""}):
        return True
    fits = requirement.specifier.contains(metadata.version(requirement.name), prereleases=True)
    return fits and (BELIEVED or not (requirement.url or requirement.extras))


try:
    sys.exit(not all(is_met(argument, Path()) for argument in sys.argv[1:]))
except metadata.PackageNotFoundError as absent:
    sys.exit(str(absent))
