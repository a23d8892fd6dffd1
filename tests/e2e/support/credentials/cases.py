"""Files in, and what the secrets stage makes of each out."""

from support.credentials.plants import ATTRIBUTES


def judge(repo, files):
    repo.change({".gitattributes": ATTRIBUTES}, files)
    return repo.run("--only", "secrets")


def outcomes(result):
    """{path: ["format action", ...]}"""
    found = {}
    for finding in result.findings():
        name = finding["rule"].removeprefix("secret/")
        found.setdefault(finding["path"], []).append(f"{name} {finding['action']}")
    return {path: sorted(entries) for path, entries in found.items()}


def check_cases(repo, cases):
    """Each case is the text of a file, followed by what it must raise."""
    found = outcomes(judge(repo, {path: text for path, (text, *_) in cases.items()}))
    wrong = {
        path: (text[:120], found.get(path, []))
        for path, (text, *wanted) in cases.items()
        if found.get(path, []) != wanted
    }
    assert wrong == {}, wrong
