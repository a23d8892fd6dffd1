"""Tests that move, or become rows of a table, are neither removed nor weakened."""

import pytest
from support.suites import CART, count_run, judge

NODE = "const { it } = require('node:test');\nconst assert = require('assert');\n"
SINGLE = NODE + "it('rounds down', () => {\n  assert.equal(Math.floor(7.5), 7);\n});\n"
TABLE = """
for (const [n, want] of [[{}]]) {{
  it(`rounds ${{n}}`, () => {{
    assert.equal(Math.floor(n), want);
  }});
}}
"""


def test_a_test_may_join_the_parameters_of_another(repo):
    table = (
        "import pytest\nfrom cart import total\n@pytest.mark.parametrize('prices, want', [{}])\n"
        "def test_table(prices, want):\n    assert total(prices) == want\n"
    )
    single = "def test_single():\n    assert total([5]) == 5\n"
    repo.change(
        {"cart.py": CART, "test_cart.py": table.format("([], 0)") + single},
        {"test_cart.py": table.format("([], 0), ([5], 5)")},
    )
    result = judge(repo, only="broad")
    assert (result.blocking_or_review(), count_run(result)) == ([], 2), result


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        (TABLE.format("7.5, 7"), []),
        (TABLE.format("1, 1") + "// assert.equal(Math.floor(7.5), 7);\n", ["test/removed"]),
    ],
    ids=["with its values", "without"],
)
def test_a_test_may_get_a_generated_name(repo, text, rules):
    repo.change({"round.test.js": SINGLE}, {"round.test.js": NODE + text})
    result = judge(repo, only="broad")
    assert (result.blocking_or_review(), count_run(result)) == (rules, 1), result


def test_a_test_may_move_with_the_code_beside_it(repo):
    files = {
        "six.js": "module.exports = 6;\n",
        "six.test.js": NODE + "it('is six', () => assert.equal(require('./six'), 6));\n",
    }
    repo.change(files, dict.fromkeys(files) | {f"lib/{name}": files[name] for name in files})
    result = judge(repo, only="broad")
    assert result.blocking_or_review() == [] and not result.findings("test/proven"), result
    assert count_run(result) == 1
