"""Reads the true and false positives in the Go source of gitleaks' rules.

They are string expressions, some of which draw a value from a pattern. Go's expressions of this
kind are nearly Python's, so each is respelt, parsed by `ast`, and worked out here. Nothing is run.
The few lists that need more of Go are counted and left out.
"""

import ast
import itertools
import random
import re
import string
from collections.abc import Iterable, Iterator
from pathlib import Path
from re import _parser as regex_parser

Value = str | list[str]

GO_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|`[^`]*`|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|"""
    r"\[\]string\{|map\[string\]string\{|\.\.\.|:=|\w+|\S|\n",
    re.S,
)
CATEGORIES = {
    "CATEGORY_DIGIT": string.digits,
    "CATEGORY_WORD": string.ascii_letters + string.digits + "_",
    "CATEGORY_SPACE": " ",
}
OPEN_REPEAT = 8  # how much is added to a repeat that has no upper bound


class UnreadableError(Exception):
    """An expression that needs more of Go than this knows."""


def alphabet_of(members: list) -> str:
    letters = ""
    for kind, member in members:
        if kind.name == "LITERAL":
            letters += chr(member)
        elif kind.name == "RANGE":
            letters += "".join(map(chr, range(member[0], member[1] + 1)))
        elif kind.name == "CATEGORY":
            letters += CATEGORIES[member.name]
        else:
            raise UnreadableError(kind.name)
    return letters


def draw(rng: random.Random, parsed: Iterable) -> Iterator[str]:
    """The pieces of a random text that a parsed pattern matches."""
    for kind, part in parsed:
        if kind.name == "LITERAL":
            yield chr(part)
        elif kind.name in ("IN", "ANY"):
            yield rng.choice(alphabet_of(part) if part else string.ascii_letters)
        elif kind.name == "MAX_REPEAT":
            least, most, repeated = part
            for _ in range(rng.randint(least, min(most, least + OPEN_REPEAT))):
                yield from draw(rng, repeated)
        elif kind.name == "SUBPATTERN":
            yield from draw(rng, part[-1])
        elif kind.name == "BRANCH":
            yield from draw(rng, rng.choice(part[1]))
        elif kind.name != "AT":
            raise UnreadableError(kind.name)


def tokens_of(source: str) -> list[str]:
    return [token for token in GO_TOKEN.findall(source) if not token.startswith(("//", "/*"))]


def respelt(tokens: list[str], start: int) -> str:
    """The Go expression that starts at this token, as Python."""
    words: list[str] = []
    closers: list[str] = []
    for token in tokens[start:]:
        if token == "\n" and not closers and words[-1] != "+":
            break
        if token.endswith("{") or token == "(":
            opener = {"[]string{": "[", "(": "("}.get(token, "{")
            closers.append({"[": "]", "(": ")", "{": "}"}[opener])
            words.append(opener)
        elif token in ("}", ")") and closers:
            words.append(closers.pop())
        elif token not in ("\n", "..."):
            words.append(repr(token[1:-1]) if token[0] == "`" else token)
    return " ".join(words)


def flattened(values: Iterable[Value]) -> list[str]:
    return [text for value in values for text in ([value] if isinstance(value, str) else value)]


class Reader:
    def __init__(self, clone: Path, rng: random.Random) -> None:
        self.rng = rng
        self.unread = 0
        self.variables: dict[str, Value] = {}
        helpers = clone / "cmd/generate/config/utils"
        self.patterns = dict(
            re.findall(r"func (\w+)\(.*\n.*?`(.*)`", (helpers / "patterns.go").read_text())
        )
        tokens = tokens_of((helpers / "generate.go").read_text())
        syntaxes = ast.literal_eval(respelt(tokens, tokens.index("map[string]string{")))
        self.syntaxes = itertools.cycle(syntaxes.values())

    def call(self, name: str, arguments: list) -> Value:
        if name in self.patterns:
            return self.patterns[name] % tuple(arguments)
        if name in ("NewSecret", "newPlausibleSecret"):
            return "".join(draw(self.rng, regex_parser.parse(arguments[0].replace("(?i)", ""))))
        if name in ("GenerateSampleSecret", "GenerateSampleSecrets"):
            # gitleaks repeats the value in every syntax. It counts once here, in the next of them.
            vendor, value = arguments
            text = next(self.syntaxes).replace("{i}", vendor).replace("{I}", vendor.upper())
            return text.replace("{s}", value)
        if name == "Sprintf":
            return arguments[0] % tuple(arguments[1:])
        if name == "append":
            return flattened(arguments)
        raise UnreadableError(name)

    def value_of(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name) if name in self.variables:
                return self.variables[name]
            case ast.BinOp(left, ast.Add(), right):
                return self.value_of(left) + self.value_of(right)
            case ast.List(items) | ast.Dict(_, items):
                return flattened(map(self.value_of, items))
            case ast.Call(ast.Name(name) | ast.Attribute(_, name), arguments):
                return self.call(name, [self.value_of(each) for each in arguments])
        raise UnreadableError(ast.dump(node))

    def assign(self, name: str, expression: str) -> None:
        try:
            self.variables[name] = self.value_of(ast.parse(expression, mode="eval").body)
        except (UnreadableError, SyntaxError):
            self.unread += name in ("tps", "fps")

    def examples(self, file: Path) -> Iterator[tuple[bool, str]]:
        """Each example of a file of rules, after whether it is a true positive."""
        tokens = tokens_of(file.read_text(errors="replace"))
        for at, token in enumerate(tokens):
            if token in (":=", "="):
                self.assign(tokens[at - 1], respelt(tokens, at + 1))
            elif token in ("Validate", "ValidateWithPaths"):
                for name in ("tps", "fps"):
                    # A rule that goes by a file's name has examples without any text.
                    for text in filter(None, flattened([self.variables.pop(name, [])])):
                        yield name == "tps", text
