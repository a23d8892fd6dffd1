"""A broad handler is reported when a change adds it. Its spellings are in the unit tests."""

from support.shortcuts import judge

RULE = "risky/swallowed-error"
TRY = "def load(a):\n    try:\n        return read(a)\n"


def test_only_a_new_handler_in_the_product_is_reported(repo):
    result = judge(
        repo,
        {
            "new.py": TRY + "    except Exception:\n        return {}\n",
            "wider.py": TRY + "    except «KeyError¦Exception»:\n        return 0\n",
            "logs.py": TRY + "    except Exception:\n        log.exception('no')\n",
            "respelled.py": TRY + "    except«¦ Exception»:\n        pass\n",
            "from.js": "let a\n«a().catch(() => {})\n»",
            "to.js": "function f() {\n  a().catch(() => {})\n}\n",
            "allowed.py": TRY
            + "    except«¦ Exception»:«¦  # gate:allow a probe»\n        «raise¦pass»\n",
            "tests/test_a.py": TRY + "    except Exception:\n        return 1\n",
        },
    )
    assert {(f["path"], f["line"], f["action"]) for f in result.findings(RULE)} == {
        ("new.py", 4, "review"),
        ("wider.py", 4, "review"),
        ("logs.py", 4, "note"),
        ("allowed.py", 4, "review"),
    }


def test_a_comment_of_the_base_allows_a_handler(repo):
    code = TRY + "    except Exception:  # gate:allow a probe\n        «raise¦pass»\n"
    result = judge(repo, {"a.py": code, "b.py": TRY + "    except:\n        return 1\n"})
    assert result.finding(RULE)["message"] == "`except:` turns every error into a normal result"


def test_a_handler_that_says_why_and_makes_nothing_up_is_a_note(repo):
    reason = "    except Exception:\n        # The cache is only an aid, and may be missing.\n"
    result = judge(
        repo,
        {
            "reason.py": TRY + reason + "        pass\n",
            "result.py": TRY + reason + "        return 100\n",
            "short.py": TRY + "    except Exception:\n        pass  # ignore errors\n",
            "todo.py": TRY + "    except:\n        pass  # TODO: find out why this fails in CI\n",
            "dist/a.js": "a().catch(() => {})\n",
        },
    )
    assert {f["path"]: f["action"] for f in result.findings(RULE)} == {
        "reason.py": "note",
        "result.py": "review",
        "short.py": "review",
        "todo.py": "review",
    }


def test_the_usual_fallbacks_of_languages_without_narrow_handlers_are_notes(repo):
    script = "function f(a) {{ try {{ return {}(a) }} catch (e) {{ {} }} }}\n".format
    go = "package a\nfunc F() (T, error) {{ for {{\nn, err := {}()\nif err != nil {{ {} }}\n}}}}\n"
    notes = {
        "null.js": script("find", "return null"),
        "input.js": script("resolve", "return a"),
        "trace.js": script("warm", "log.trace(e)"),
        "skip.go": go.format("next", "continue"),
        "plain.go": go.replace(", error", "").format("count", "return 0"),
        "default.go": go.format("size", "n = 80"),
    }
    held = {
        "empty.js": script("save", ""),
        "list.js": script("all", "return []"),
        "true.js": script("may", "return true"),
        "success.go": go.format("pay", "return 0, nil"),
    }
    actions = {f["path"]: f["action"] for f in judge(repo, notes | held).findings(RULE)}
    assert actions == dict.fromkeys(notes, "note") | dict.fromkeys(held, "review")
