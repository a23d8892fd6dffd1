"""The comment as a reader meets it."""

import re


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
