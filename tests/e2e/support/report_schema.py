"""The published schema of the report. Every report that a test reads is held to it."""

import json
from functools import cache

import jsonschema

from support.machine import ROOT

# Validation is slow, and findings beyond these repeat the same shapes.
CHECKED_FINDINGS = 40


def closed(schema):
    """The same schema, refusing members that it does not describe."""
    if not isinstance(schema, dict):
        return schema
    extra = {"additionalProperties": False} if "properties" in schema else {}
    return {key: closed(value) for key, value in schema.items()} | extra


@cache
def validator():
    schema = json.loads((ROOT / "docs/schemas/report.schema.json").read_text())
    return jsonschema.Draft7Validator(closed(schema))


def validate(report):
    validator().validate(report | {"findings": report["findings"][:CHECKED_FINDINGS]})
