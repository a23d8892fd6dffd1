"""A policy that was written while a newer format was still `secret/generic`."""

import hashlib

import pytest
from support.credentials.cases import check_cases, judge, outcomes
from support.credentials.tokens import token

VALUE = token("tavily-key")
PARTS = ("secret/generic", "a.env", "TAVILY_API_KEY", VALUE)
RELEASED = hashlib.sha256("".join(f"{part}\0" for part in PARTS).encode()).hexdigest()[:16]


def action_under(repo, policy, value):
    repo.change({".gate.yml": policy}, {"a.env": f"TAVILY_API_KEY={value}\n"})
    (finding,) = repo.run("--only", "secrets").findings()
    return finding["action"]


def test_a_newer_format_keeps_the_fingerprint_that_its_value_had_as_generic(repo):
    result = judge(repo, {"a.env": f"TAVILY_API_KEY={VALUE}\n"})
    assert outcomes(result) == {"a.env": ["tavily-key block"]}
    (finding,) = result.findings()
    assert (finding["fingerprint"], finding["refines"]) == (RELEASED, "secret/generic")


@pytest.mark.parametrize(
    ("scope", "value", "action"),
    [
        (f"fingerprint: '{RELEASED}'", VALUE, "note"),
        ("path: a.env", VALUE, "note"),
        ("path: b.env", VALUE, "block"),
        ("path: a.env", token("groq-key"), "block"),
    ],
    ids=["fingerprint", "path", "other-path", "never-generic"],
)
def test_an_allow_entry_covers_what_it_covered(repo, scope, value, action):
    policy = f"allow:\n  - {{rule: secret/generic, {scope}, reason: revoked}}\n"
    assert action_under(repo, policy, value) == action


@pytest.mark.parametrize(
    ("rules", "name", "action"),
    [
        ("secret/generic: block", "klaviyo-key", "block"),
        ("secret/generic: block, secret/*: note", "klaviyo-key", "block"),
        ("secret/generic: block, secret/klaviyo-key: note", "klaviyo-key", "note"),
        ("secret/generic: off", "tavily-key", "block"),
    ],
)
def test_a_setting_for_generic_carries_over_only_if_it_is_stricter(repo, rules, name, action):
    assert action_under(repo, f"rules: {{{rules}}}\n", token(name)) == action


def test_a_newer_format_does_not_lower_what_blocked(repo):
    url = f"postgres://app:{token('aiven-password')}@db.shop.io/shop"
    check_cases(repo, {"a.env": (url, "db-url block")})
