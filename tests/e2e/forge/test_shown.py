"""An approval accepts the findings that had been posted when it was given, and no others."""

import base64
import re

from support.changes import BASE, DOUBTFUL, base_with
from support.osv import Api
from support.repo import BLOCK, PASS, REVIEW

DOWN = 503, {}, {"Retry-After": 0}
TLS = "import requests\n\nrequests.get(url, verify=False)\n"


def judge(repo, github):
    return repo.run("--post", env=github.job())


def test_an_approval_of_a_block_does_not_cover_a_check_that_then_cannot_run(repo, github):
    with Api({("stealer", "1.0"): ["MAL-1"]}) as api:
        base = base_with(f"dependencies: {{api: '{api.url}'}}\n")
        repo.change(base, {"requirements.txt": "stealer==1.0\n"})
        assert judge(repo, github).code == BLOCK
        github.review("reviewer")
        api.fail("POST", "", DOWN, times=99)
        assert judge(repo, github).code == BLOCK
        for _ in range(2):
            assert judge(repo, github).blocking_or_review() == ["gate/incomplete"]
            assert github.statuses() == {"gate": "pending"}

        github.review("reviewer")
        assert judge(repo, github).code == PASS
        api.faults.clear()
        assert judge(repo, github).code == BLOCK
        api.fail("POST", "", DOWN, times=99)
        assert judge(repo, github).code == REVIEW, "the gap is now known to hide a block"


def test_an_approval_before_the_comment_accepts_nothing(repo, github):
    repo.change(BASE, DOUBTFUL)
    github.review("reviewer")
    for _ in range(2):
        result = judge(repo, github)
        assert result.code == REVIEW and "had not been posted" in result.err, result
    assert "approve this commit again" in github.comments[0]["body"]

    github.review("reviewer", at="2030-01-01T09:59:59Z")
    assert judge(repo, github).code == REVIEW, "given while the comment was on its way"
    github.review("reviewer")
    assert judge(repo, github).code == PASS


def test_what_was_accepted_stays_so_when_a_later_run_finds_more(repo, github):
    repo.change(base_with("  risky/tls: off\n"), DOUBTFUL | {"get.py": TLS})
    judge(repo, github)
    github.review("reviewer")
    assert judge(repo, github).code == PASS
    repo.git("checkout", "-q", "main")
    repo.commit(base_with("  risky/tls: review\n"))
    repo.git("checkout", "-q", "topic")
    assert judge(repo, github).blocking_or_review() == ["risky/tls"]


def test_an_edit_of_the_comment_accepts_nothing(repo, github):
    repo.change(BASE, DOUBTFUL)
    github.review("reviewer")
    judge(repo, github)
    [comment] = github.comments
    hidden = re.match(r"<!-- gate:comment (\S+)", comment["body"])[1]
    forgetful = base64.b64decode(hidden).replace(b'"approvals"', b'"forgotten"')
    comment["body"] = comment["body"].replace(hidden, base64.b64encode(forgetful).decode())
    result = judge(repo, github)
    assert result.code == REVIEW and "has been edited" in result.err, result


def test_more_findings_than_the_record_can_list_are_accepted_too(repo, github):
    repo.change(BASE, {"many.py": "".join(f"eval(x{i})\n" for i in range(2000))})
    assert judge(repo, github).code == REVIEW
    github.review("reviewer")
    assert judge(repo, github).code == PASS
