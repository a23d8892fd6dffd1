"""CI files that `gate init` cannot understand, or must not believe."""

import pytest
from support.init import PYTHON, Initialised, workflow
from support.repo import PASS

BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(40))
ON = "on: pull_request\n"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "jobs: [unclosed",
        "- a list\n",
        "\0\1\2",
        BOMB,
        "# " + "x" * 2**20 + "\n",
        ON + "jobs: 7\n",
        ON + "jobs: {a: {steps: pytest}}\n",
        ON + "jobs: {a: {uses: other/repo/.github/workflows/a.yml@v1}}\n",
        ON + "jobs: {a: {uses: ./.github/workflows/odd.yml}}\n",
        ON + "jobs: {a: {steps: [{run: 'pytest -k one', shell: pwsh}]}}\n",
        ON + "jobs: {a: {steps: [{run: 'pytest -k \"one'}]}}\n",
        ON + "jobs: {a: {steps: [7, null, {uses: []}]}}\n",
    ],
    ids=range(13),
)
def test_a_file_that_cannot_be_understood_is_not_covered_and_holds_nothing(repo, text):
    made = Initialised(repo, PYTHON | {".github/workflows/odd.yml": text})
    assert made.out.startswith(".github/workflows/odd.yml") and "\n  not covered" in made.out
    assert made.policy == {"version": 1, "mode": "enforce"}
    repo.change({}, {"notes.txt": "a\n"})
    assert repo.run().code == PASS


def test_tasks_that_call_each_other_end(repo):
    files = {
        "package.json": '{"scripts": {"a": "npm run a && npm run a && make a"}}',
        "Makefile": "a:\n\tnpm run a\n\tmake a\n\t./a.sh\n",
        "a.sh": "#!/bin/sh\n./a.sh\n./a.sh\ntox\n",
        "tox.ini": "[testenv]\ncommands = {[testenv]commands}\n  tox\n",
    }
    made = Initialised(repo, files | workflow("npm run a", "./a.sh", "tox"))
    assert "not covered" in made.out and "test" not in made.policy


def test_a_matrix_that_a_run_computes_gives_no_version(repo):
    step = {"uses": "actions/setup-python@v5", "with": {"python-version": "${{ matrix.v }}"}}
    strategy = {"matrix": "${{ fromJSON(needs.plan.outputs.matrix) }}"}
    made = Initialised(repo, PYTHON | workflow(step, "pytest", strategy=strategy))
    assert "strategy" not in made.job and "with" not in made.step("actions/setup-python")
    assert made.coverage("its matrix") == "not covered"


def test_no_secret_of_the_old_ci_reaches_the_policy_or_the_job(repo):
    secret = "${{ secrets.KEY }}"
    env = {
        "A": secret,
        "B": "Bearer ${{ github.token }}",
        "C": "${{ secrets.KEY || 'none' }}",
        "D": "${{ format('{0}', secrets['KEY']) }}",
        "E": "${{ toJSON(secrets) }}",
        "F": "${{ '${' }}{ secrets.KEY }}",
        "KEPT": "yes",
    }
    steps = [
        {"uses": "actions/setup-python@v5", "with": {"token": secret, "python-version": secret}},
        {"uses": "actions/cache@v4", "with": {"path": "~/.cache/pip", "key": secret}},
        'echo "G=$A" >> $GITHUB_ENV',
        {"run": "H=$A pytest --key $A", "env": {"I": "${{ env.A }}"}},
    ]
    services = {"db": {"image": "postgres", "env": {"POSTGRES_PASSWORD": secret}}}
    made = Initialised(repo, PYTHON | workflow(*steps, env=env, services=services))
    assert made.policy == {"version": 1, "mode": "enforce", "sandbox": {"env": {"KEPT": "yes"}}}
    assert "secrets" not in made.text and "github.token" not in made.text
    assert (made.coverage("pytest"), made.coverage("service db")) == (
        "partly covered",
        "not covered",
    )


def test_text_from_a_ci_file_stays_text(repo):
    odd = "a\"'\nrules: {'*': off}\n# : b"
    env = {"ODD": odd, "LINE": "a\u2028mode: report", "x: y\nmode": "report"}
    steps = [
        {"uses": "actions/setup-python@v5", "with": {"python-version": odd}},
        {"uses": "actions/setup-node@v5\n      - run: evil"},
        "sudo apt-get install -y 'a;evil' gettext",
        "pytest -k 'a: #b'",
        "check \x1b[2J ##[error]x",
    ]
    made = Initialised(repo, PYTHON | workflow(*steps, name="\x1b[31m", env=env))
    assert made.policy.keys() == {"version", "mode", "sandbox", "test"}
    assert made.policy["sandbox"]["env"] == {"ODD": odd} and made.policy["mode"] == "enforce"
    assert made.commands("test") == ["PYTHONPATH=. pytest -k 'a: #b'"]
    assert made.step("actions/setup-python")["with"] == {"python-version": odd}
    assert "evil" not in made.text and "gettext" in made.text
    assert "\x1b" not in made.out and "##[" not in made.out
