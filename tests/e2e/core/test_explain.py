"""`gate explain` alone is an overview, from which every rule can be reached."""

import json


def test_the_overview_fits_a_screen_and_names_every_rule_but_the_credential_formats(repo):
    lines = repo.gate("explain").out.splitlines()
    assert len(lines) <= 40 and max(map(len, lines)) <= 80
    ids = [rule["id"] for rule in json.loads(repo.gate("explain", "--format", "json").out)]
    named = [each for each in ids if not each.endswith("*")]
    formats = {each for each in named if each.startswith("secret/")}
    assert set(named) - set(" ".join(lines).split()) == formats
    (folded,) = (line for line in lines if "secret/*" in line)
    assert f"{len(formats)} credential formats" in folded and "`gate explain secret`" in folded
    assert formats <= set(repo.gate("explain", "secret").out.split())
