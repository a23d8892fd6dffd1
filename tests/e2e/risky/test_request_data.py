"""Request data that reaches a sink is reported with its way there, when a change opens that way."""

import textwrap

import pytest
from support.repo import PASS, REVIEW

IMPORTS = "from flask import Flask, request\n\napp = Flask(__name__)\n"
READER = """
def read(name):
    with open("files/" + name) as file:
        return file.read()
"""
PAGE = """
@app.get("/report")
def report():
    name = request.args["name"]
    return read(name)
"""
GUARDED = """\
router.get('/orders', requireAuth, orders.list)
router.post('/orders', requireAuth, orders.create)
"""


def judge(repo, base, head):
    repo.change({"README.md": "A project\n"} | base, head)
    return repo.run("--only", "lint")


def places(result):
    return [(f["rule"], f["line"]) for f in result.findings("risky/")]


def test_a_finding_shows_the_way_from_source_to_sink(repo):
    result = judge(repo, {}, {"app.py": IMPORTS + PAGE + READER})
    finding = result.finding("risky/path")
    assert result.code == REVIEW
    assert finding["line"] == 11
    assert finding["message"] == (
        'Request data from `request.args["name"]` reaches `open` as a file\'s path'
    )
    assert textwrap.dedent(finding["excerpt"]).splitlines() == [
        ' 7 | name = request.args["name"]',
        " 8 | return read(name)",
        "10 | def read(name):",
        '11 | with open("files/" + name) as file:',
    ]
    comment = repo.run("--only", "lint", "--format", "markdown").out
    assert '7 | name = request.args["name"]' in comment


def test_a_new_caller_of_an_old_sink_is_shown_where_it_is_new(repo):
    result = judge(repo, {"app.py": IMPORTS + READER}, {"app.py": IMPORTS + READER + PAGE})
    assert places(result) == [("risky/path", 11)]


def test_removing_a_sanitiser_or_a_check_opens_the_way(repo):
    risky = IMPORTS + PAGE + READER
    base = {
        "sanitised.py": risky.replace("return read(name)", "return read(secure_filename(name))"),
        "checked.py": risky.replace("    return read", "    assert name in KNOWN\n    return read"),
    }
    result = judge(repo, base, dict.fromkeys(base, risky))
    assert sorted(f["path"] for f in result.findings("risky/path")) == sorted(base)


def test_an_old_way_is_not_new_when_it_is_renamed_or_moves_into_a_function(repo):
    inline = PAGE.replace("read(name)", 'open("files/" + name).read()')
    renamed = PAGE.replace("name =", "wanted =").replace("(name)", "(wanted)")
    result = judge(repo, {"app.py": IMPORTS + inline}, {"app.py": IMPORTS + renamed + READER})
    assert (places(result), result.code) == ([], PASS)


def test_a_pattern_and_the_flow_make_one_finding(repo):
    code = IMPORTS + "import os\nname = request.args['a']\nos.system('ls ' + name)\n"
    (finding,) = judge(repo, {}, {"app.py": code}).findings("risky/")
    assert finding["message"].startswith("`os.system` gives a shell")
    assert "request.args['a']" in finding["excerpt"]


def test_sql_through_a_helper_is_one_finding_whatever_the_helper_is_called(repo):
    code = "def {0}(sql):\n    db.execute(sql)\n\n\n{0}('DELETE FROM a WHERE b = ' + name)\n"
    result = judge(repo, {}, {f"{name}.py": code.format(name) for name in ("send", "run_query")})
    assert sorted(f["path"] for f in result.findings("risky/sql")) == ["run_query.py", "send.py"]


def test_a_secret_on_the_way_is_not_shown(repo):
    token = "ghp_" + "Zx81kQ0vLm2Ty7Rb4Nc9Hd3Wf6Pj5Sg8Ua1E"
    code = IMPORTS + f"name = request.args.get('a', '{token}')\nopen(name)\n"
    result = judge(repo, {}, {"app.py": code})
    assert result.findings("risky/path")
    assert token[8:] not in result.out


def test_a_secret_is_not_shown_in_part_where_its_line_is_cut(repo):
    token = "ghp_" + "Zx81kQ0vLm2Ty7Rb4Nc9Hd3Wf6Pj5Sg8Ua1E"
    code = IMPORTS + f"name = request.args['a']\nopen(name, {' ' * 80}'{token}')\n"
    result = judge(repo, {}, {"app.py": code})
    assert result.findings("risky/path")
    assert token[8:20] not in result.out


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("    ", "\t").replace('"', "'").encode(),
    ],
    ids=["crlf", "mark", "tabs"],
)
def test_the_way_a_file_is_saved_changes_nothing(repo, save):
    result = judge(repo, {}, {"app.py": save(IMPORTS + PAGE + READER)})
    assert places(result) == [("risky/path", 11)]


def test_an_extension_in_capitals_is_read_too(repo):
    result = judge(repo, {}, {"INDEX.PHP": "<?php\necho $_GET['name'];\n"})
    assert places(result) == [("risky/html", 2)]


def test_scripts_in_pages_are_followed(repo):
    page = "<p id=a></p>\n<script>\nconst q = location.hash\na.innerHTML = q\n</script>\n"
    result = judge(repo, {}, {"a.html": page, "B.vue": page, "C.svelte": page})
    assert places(result) == [("risky/html", 4)] * 3


def test_an_old_setting_is_not_new_when_the_options_beside_it_change(repo):
    code = """
        app.use(cors({origin: true, credentials: true, maxAge: 1}))
        jwt.sign({id: 1}, process.env.KEY || 'change-me')
    """
    added = code.replace("true, credentials", "'*', credentials").replace("KEY", "SECRET")
    result = judge(repo, {"old.js": code}, {"old.js": code.replace("1}", "2}"), "new.js": added})
    assert [f["path"] for f in result.findings("risky/")] == ["new.js"] * 2


def test_a_new_route_needs_the_guard_of_its_neighbours(repo):
    added = GUARDED + "router.delete('/orders/:id', orders.remove)\n"
    finding = judge(repo, {"a.js": GUARDED}, {"a.js": added}).finding("risky/web-config")
    assert finding["line"] == 3
    assert finding["message"].startswith("`DELETE /orders/:id` lacks the authorisation check")


def test_a_route_that_loses_its_guard_is_reported(repo):
    base = GUARDED + "router.delete('/orders/:id', requireAuth, orders.remove)\n"
    head = GUARDED + "router.delete('/orders/:id', orders.remove)\n"
    assert places(judge(repo, {"a.js": base}, {"a.js": head})) == [("risky/web-config", 3)]


def test_guarding_other_routes_does_not_blame_an_old_open_one(repo):
    old = "router.post('/feedback', feedback.create)\n"
    assert judge(repo, {"a.js": old}, {"a.js": old + GUARDED}).code == PASS
