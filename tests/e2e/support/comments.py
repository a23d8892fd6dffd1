"""gate's comment as a reader sees it, and as someone with write access can edit it."""

import base64
import hashlib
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


class Comment:
    def __init__(self, result):
        self.code, self.text = result.code, result.out
        self.heading = self.text.partition("\n")[0]
        self.items = re.findall(r"(?ms)^\d+\. .*?(?=^\S|\Z)", self.text)
        self.titles = [item.partition("\n")[0].rstrip() for item in self.items]

    def __repr__(self):
        return self.text

    @property
    def unfolded(self):
        """What shows before a click."""
        lines, depth = [], 0
        for line in self.text.splitlines():
            if depth == 0:
                lines.append(line)
            depth += line.lstrip().startswith("<details>") - line.lstrip().startswith("</details>")
        return "\n".join(lines)


def comment_on(repo, *arguments):
    return Comment(repo.gate("run", "--base", "main", "--format", "markdown", *arguments))


def hidden_state(body):
    return json.loads(base64.b64decode(HIDDEN.match(body)[1]))


def with_hidden_state(body, state):
    return body.replace(
        HIDDEN.match(body)[1], base64.b64encode(json.dumps(state).encode()).decode()
    )


def seal_of(shown):
    text = json.dumps(shown, separators=(",", ":"), sort_keys=True)
    return hashlib.sha256(text.encode() + b"\0").hexdigest()[:16]
