"""The manual says what the binary does."""

import json
import os
import re
import shlex
import subprocess

import jsonschema
import pytest
import yaml
from support.machine import GATE, ROOT, tool
from support.manual_examples import ADVISORIES, EXAMPLES
from support.osv import write_exports
from support.repo import BLOCK, NO_VERDICT, PASS, Repo
from support.samples import BROKEN_CART, CART, STATIC, credential

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(*languages, pages=PAGES):
    for page in pages:
        for language, text in re.findall(r"(?ms)^```(\w*)\n(.*?)^```$", page.read_text()):
            if language in languages:
                yield text


def gate_commands(text):
    for line in text.replace("\\\n", " ").splitlines():
        if found := re.match(r"\s*(?:\w+=\S+ )*gate ([a-z].*?)(?: {3,}[^-\s].*| [|>].*)?$", line):
            yield shlex.split(found[1], comments=True)


def schema_accepts(text):
    schema = json.loads((ROOT / "docs/schemas/policy.schema.json").read_text())
    as_json = json.loads(json.dumps(yaml.safe_load(text), default=str))
    return jsonschema.Draft7Validator(schema).is_valid(as_json)


def test_the_generated_pages_and_the_policy_schema_are_current():
    check = [ROOT / "scripts/generate-docs", "--check"]
    done = subprocess.run(check, env=os.environ | {"GATE_BINARY": str(GATE)}, capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_policy_example_is_valid_for_gate_and_for_the_schema(repo):
    examples = [text for text in blocks("yaml") if text.startswith("# .gate.yml")]
    assert len(examples) > 10
    for text in examples:
        repo.write({".gate.yml": text})
        printed = repo.gate("policy")
        assert printed.code == PASS, text + printed.err
        assert schema_accepts(text) and schema_accepts(printed.out), text


@pytest.mark.parametrize(
    "text",
    [
        "tets: pytest",
        "mode: strict",
        "test: [{name: no-command}]",
        "test: {run: x, sandbox: {memroy: 1G}}",
        "sandbox: {memory: 512}",
        "rules: {risky/eval: {hihg: block}}",
        "allow: [{rule: risky/eval}]",
    ],
)
def test_gate_and_the_schema_refuse_the_same_mistakes(repo, text):
    repo.write({".gate.yml": text})
    assert repo.gate("policy").code == NO_VERDICT and not schema_accepts(text)


def test_every_command_example_has_real_options(repo):
    examples = {tuple(each) for text in blocks("sh", "text") for each in gate_commands(text)}
    assert len(examples) > 30
    for name, *arguments in examples:
        result = repo.gate(name, "--help", *arguments)
        assert result.code == PASS, (name, arguments, result.err)


def test_the_examples_of_the_evidence_page_run_in_their_order(repo, tmp_path):
    repo.change(CART, BROKEN_CART)
    repo.write({"../bin/my-assistant": "#!/bin/sh\nsed -i 's/ - 1//' cart.py\n"})
    env = {"PATH": f"{tmp_path}/bin:{repo.env['PATH']}"}
    page = "".join(blocks("sh", pages=[ROOT / "docs/evidence.md"]))
    codes = [repo.gate(*command, env=env).code for command in gate_commands(page)]
    assert codes == [BLOCK, BLOCK, BLOCK, PASS, PASS]


def without_times_and_commits(text):
    text = re.sub(r" +[\d.]+ m?s  ", " TIME ", text)
    return re.sub(r"\b[0-9a-f]{7}\b", "COMMIT", text)


def assert_prints(repo, example):
    """`example` is a command and its output, in which a line of `...` stands for any lines."""
    command, shown = example.split("\n", 1)
    result = repo.gate(*shlex.split(command.removeprefix("$ gate ")))
    parts = re.split(r"(?m)^\.\.\.\n", without_times_and_commits(shown))
    pattern = r"(?:.*\n)*?".join(map(re.escape, parts))
    printed = without_times_and_commits(result.err if result.out.isspace() else result.out)
    assert re.fullmatch(pattern, printed), f"{example}\nbut gate says:\n{result}"


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(blocks("console", pages=[page]))], ids=lambda p: p.name
)
def test_the_worked_examples_show_what_gate_prints(page, tmp_path):
    tool("ruff")
    examples, diffs = blocks("console", pages=[page]), ""
    for number, (example, change) in enumerate(zip(examples, EXAMPLES[page.name], strict=True)):
        repo = Repo(tmp_path / str(number))
        repo.change(*change)
        if "--only sca" in example:
            exports = write_exports(tmp_path / "exports", ADVISORIES)
            assert repo.gate("db", "update", "--from", exports).code == PASS
        assert_prints(repo, example)
        diffs += repo.git("diff", "main") + "\n"
    shown = "".join(blocks("diff", pages=[page]))
    assert set(shown.splitlines()) <= set(diffs.splitlines())


def test_the_messages_that_troubleshooting_quotes_are_in_the_source():
    files = [path for top in ("gate", "checks", "stages") for path in (ROOT / top).rglob("*.c")]
    source = re.sub(r'"[\s\\]+"', "", "".join(path.read_text() for path in files))
    quoted = re.findall(r'(?m)^\| "(.*?)" \|', (ROOT / "docs/troubleshooting.md").read_text())
    assert len(quoted) > 10
    assert [message for message in quoted if message not in source] == []


def test_every_path_of_the_source_that_a_page_names_exists():
    for page in PAGES:
        pattern = r"`((?:checks|stages|scripts|tests|cmake|gate(?=/\w+/))/[\w./-]*)`"
        for path in re.findall(pattern, page.read_text()):
            assert (ROOT / path).exists(), (page.name, path)


def test_the_stop_check_of_the_manual_stops_a_leak_and_nothing_else(repo):
    (hook,) = (text for text in blocks("sh") if text.startswith("#!") and "stop check" in text)
    env = repo.env | {"PATH": f"{GATE.parent}:{repo.env['PATH']}"}
    repo.commit(STATIC)

    def run_hook():
        return subprocess.run(["sh", "-c", hook], cwd=repo.path, env=env, capture_output=True)

    assert run_hook().returncode == 0
    repo.write({"a.env": f"A={credential()}\n"})
    assert run_hook().returncode == 2


def test_every_link_between_pages_leads_somewhere():
    for page in PAGES:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
                slugs = [
                    re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
                ]
                assert anchor in slugs, (page.name, path, anchor)
