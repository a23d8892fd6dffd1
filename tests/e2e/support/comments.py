"""gate's comment as a reader sees it, and as someone with write access can edit it."""

import base64
import json
import re
import zlib

HIDDEN = re.compile(r"<!-- gate:comment (\S+)(?: (\S+))? -->")


def visible(body):
    return HIDDEN.sub("", body)


def override_lines(body, reason="ours"):
    """The lines that the comment offers, with the reason filled in."""
    return "\n".join(re.findall("(?m)^gate: override .*", body)).replace("<reason>", reason)


def kept_report(body):
    return json.loads(zlib.decompress(base64.b64decode(HIDDEN.match(body)[2])))


def with_kept_report(body, report):
    packed = base64.b64encode(zlib.compress(json.dumps(report).encode())).decode()
    return body.replace(HIDDEN.match(body)[2], packed)
