"""Notebooks as Jupyter saves them."""

import json


def notebook(*sources, prose="Some words"):
    cells = [{"cell_type": "markdown", "metadata": {}, "source": [prose]}]
    cells += [
        {
            "cell_type": "code",
            "execution_count": None,
            "metadata": {},
            "outputs": [],
            "source": source.splitlines(keepends=True),
        }
        for source in sources
    ]
    document = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1
