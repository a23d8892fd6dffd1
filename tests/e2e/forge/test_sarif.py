import json
from urllib.parse import unquote

import jsonschema
from support.changes import BLOCKED, DOUBTFUL, HARMLESS, base_with
from support.machine import node_modules

ODD_NAME = "a b/é#%?.py"


def test_sarif_passes_its_schema_with_every_shape_of_finding_and_with_none(repo):
    schemas = node_modules("forge") / "@microsoft/jest-sarif/lib/schemas"
    schema = json.loads((schemas / "sarif-2.1.0-rtm.5.json").read_text())
    policy = "change: {files: 1}\nallow:\n  - {rule: risky/eval, path: calc.py, reason: ours}\n"
    repo.change(base_with(policy), HARMLESS)
    empty = json.loads(repo.gate("run", "--base", "main", "--format", "sarif").out)
    repo.commit(BLOCKED | DOUBTFUL | {ODD_NAME: "eval(x)\n"})
    full = json.loads(repo.gate("run", "--base", "main", "--format", "sarif").out)

    jsonschema.validate(empty, schema)
    jsonschema.validate(full, schema)
    results = full["runs"][0]["results"]
    assert {result["ruleId"] for result in results} == {"risky/shell", "risky/eval", "change/large"}
    places = [place["physicalLocation"] for r in results for place in r.get("locations", [])]
    uris = [place["artifactLocation"]["uri"] for place in places]
    assert ODD_NAME in map(unquote, uris) and ODD_NAME not in uris
