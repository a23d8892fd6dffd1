"""What a proven fix of a compiled project costs, beside one plain build and test.

Each project has 12 parts of generated code with a test file each. The tests compute rather than
sleep, and take about a seventh of a plain run's processor time. The fix edits one function and adds
a test to an existing file, so gate also runs the new tests on the base and the old tests on the new
code. Mutants are off. Go starts with the standard library in its cache. The Cargo workspace has a
crate for each part, and a last one that uses them all. Processor time includes every process in the
sandbox. $GATE_BEFORE may name a second binary to measure, $GATE_BUILDS the tools, and $GATE_PARTS
another number of parts.
"""

import json
import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import ENV, GATE, Cost, Figure, commit, git, measure, repository

PARTS = range(int(os.environ.get("GATE_PARTS", "12")))
TARGET = 1.4
MAVEN_REPOSITORY = Path("/usr/share/maven-repo")

Files = dict[str, str]


def steps(seed: int, end: str = ";") -> str:
    """Statements on `x` that read the same in all four languages."""
    return "".join(
        f"    if (x % {3 + n} == {seed % 3}) {{ x = (x * {seed % 89 + n + 2} + {n}) % 65521{end} }}"
        f" else {{ x = x / 2 + {seed + n}{end} }}\n"
        for n in range(12)
    )


def operator(part: int, is_fixed: bool) -> str:
    return "*" if part == 0 and not is_fixed else "+"


def cases(part: int, is_fixed: bool) -> list[int]:
    return [2, 3] if part == 0 and is_fixed else [2]


def cmake(is_fixed: bool) -> Files:
    files = {
        "CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(parts C)\n"
        "set(CMAKE_BUILD_TYPE RelWithDebInfo)\nenable_testing()\nfile(GLOB sources src/*.c)\n"
        "add_library(parts ${sources})\n"
        + "".join(
            f"add_executable(test_part{p} tests/test_part{p}.c)\n"
            f"target_link_libraries(test_part{p} parts)\nadd_test(part{p} test_part{p})\n"
            for p in PARTS
        )
    }
    for p in PARTS:
        for unit in range(4):
            files[f"src/part{p}_{unit}.c"] = "".join(
                f"long mix{p}_{unit}_{n}(long x)\n{{\n{steps(n)}    return x;\n}}\n"
                for n in range(6)
            )
        files[f"src/part{p}_0.c"] += (
            f"long twice{p}(long n)\n{{\n    return n {operator(p, is_fixed)} n;\n}}\n"
        )
        checks = "".join(
            f"    if (twice{p}({n}) != {2 * n}) return 1;\n" for n in cases(p, is_fixed)
        )
        files[f"tests/test_part{p}.c"] = (
            f"long twice{p}(long), mix{p}_0_0(long);\nint main(void)\n{{\n{checks}"
            f"    for (long n = 0; n < 3000000; n++) if (mix{p}_0_0(n) < 0) return 1;\n"
            "    return 0;\n}\n"
        )
    return files


def cargo(is_fixed: bool) -> Files:
    package = '[package]\nname = "{}"\nversion = "0.1.0"\nedition = "2021"\n'
    files = {
        "Cargo.toml": package.format("whole")
        + '[workspace]\nmembers = ["part*"]\n[dependencies]\n'
        + "".join(f'part{p} = {{ path = "part{p}" }}\n' for p in PARTS),
        "src/lib.rs": "".join(f"pub use part{p};\n" for p in PARTS),
    }
    for p in PARTS:
        files[f"part{p}/Cargo.toml"] = package.format(f"part{p}")
        files[f"part{p}/src/lib.rs"] = (
            "#![allow(unused_parens)]\n"
            + "".join(
                f"pub fn mix{n}(mut x: i64) -> i64 {{\n{steps(n)}    x\n}}\n" for n in range(60)
            )
            + f"pub fn twice(n: i64) -> i64 {{\n    n {operator(p, is_fixed)} n\n}}\n"
        )
        files[f"part{p}/tests/part.rs"] = (
            "#[test]\nfn mixes() {\n"
            f"    assert!((0..1200000).all(|n| part{p}::mix0(n) >= 0));\n}}\n"
        ) + "".join(
            f"#[test]\nfn twice_{n}() {{\n    assert_eq!(part{p}::twice({n}), {2 * n});\n}}\n"
            for n in cases(p, is_fixed)
        )
    return files


def go(is_fixed: bool) -> Files:
    files = {"go.mod": "module parts\n\ngo 1.21\n"}
    for p in PARTS:
        files[f"part{p}/mix.go"] = f"package part{p}\n" + "".join(
            f"func Mix{n}(x int) int {{\n{steps(n, '')}    return x\n}}\n" for n in range(150)
        )
        files[f"part{p}/part.go"] = (
            f"package part{p}\nfunc Twice(n int) int {{\n\treturn n {operator(p, is_fixed)} n\n}}\n"
        )
        files[f"part{p}/part_test.go"] = (
            f'package part{p}\nimport "testing"\nfunc TestMixes(t *testing.T) {{\n'
            "\tfor n := 0; n < 3000000; n++ { if Mix0(n) < 0 { t.Fatal(n) } }\n}\n"
        ) + "".join(
            f"func TestTwice{n}(t *testing.T) {{\n\tif Twice({n}) != {2 * n} {{ t.Fatal() }}\n}}\n"
            for n in cases(p, is_fixed)
        )
    return files


def maven(is_fixed: bool) -> Files:
    installed = MAVEN_REPOSITORY / "org/apache/maven/plugins"
    plugins = "".join(
        f"<plugin><artifactId>maven-{name}-plugin</artifactId><version>{found.name}</version></plugin>"
        for name in ("resources", "compiler", "surefire")
        for found in sorted(installed.glob(f"maven-{name}-plugin/*.*.*"))[-1:]
    )
    files = {
        ".mvn/maven.config": f"-Dmaven.repo.local={MAVEN_REPOSITORY}\n",
        "pom.xml": "<project><modelVersion>4.0.0</modelVersion><groupId>bench</groupId>"
        "<artifactId>parts</artifactId><version>1</version><properties>"
        "<maven.compiler.source>8</maven.compiler.source>"
        "<maven.compiler.target>8</maven.compiler.target></properties><dependencies><dependency>"
        "<groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency>"
        f"</dependencies><build><plugins>{plugins}</plugins></build></project>\n",
    }
    for p in PARTS:
        for unit in range(20):
            methods = "".join(
                f"  static long mix{n}(long x) {{\n{steps(n)}    return x;\n  }}\n"
                for n in range(24)
            )
            files[f"src/main/java/parts/Mix{p}x{unit}.java"] = (
                f"package parts;\nclass Mix{p}x{unit} {{\n{methods}}}\n"
            )
        files[f"src/main/java/parts/Part{p}.java"] = (
            f"package parts;\nclass Part{p} {{\n  static long twice(long n) {{\n"
            f"    return n {operator(p, is_fixed)} n;\n  }}\n}}\n"
        )
        tests = "".join(
            f"  @Test public void twice{n}() {{ assertEquals({2 * n}, Part{p}.twice({n})); }}\n"
            for n in cases(p, is_fixed)
        )
        files[f"src/test/java/parts/Part{p}Test.java"] = (
            "package parts;\nimport static org.junit.Assert.*;\nimport org.junit.Test;\n"
            f"public class Part{p}Test {{\n  @Test public void mixes() {{\n"
            f"    for (long n = 0; n < 3000000; n++) assertTrue(Mix{p}x0.mix0(n) >= 0);\n  }}\n"
            f"{tests}}}\n"
        )
    return files


@dataclass(frozen=True)
class Tool:
    name: str
    files: Callable[[bool], Files]
    plain: str
    has_probes: bool = True


TOOLS = [
    Tool("CMake", cmake, 'cmake -B out && cmake --build out -j "$(nproc)" && ctest --test-dir out'),
    Tool("Cargo", cargo, "cargo test --workspace"),
    Tool("Go", go, "go test ./..."),
    Tool("Maven", maven, "mvn -o --batch-mode test", has_probes=False),
]


def time_plain(tool: Tool, repo: Path, go_cache: Path) -> Cost:
    clone, cache = repo.parent / "plain", repo.parent / "plain-cache"
    git(repo, "clone", "-q", ".", str(clone))
    shutil.copytree(go_cache, cache)
    return measure(["sh", "-c", tool.plain], cwd=clone, env={"GOCACHE": str(cache)}, runs=1)[0]


def time_gate(binary: Path, repo: Path, go_cache: Path, has_coverage: bool) -> Cost:
    policy, report = repo.parent / "policy.yml", repo.parent / "report.json"
    policy.write_text(json.dumps({"strength": {"mutants": 0, "coverage": has_coverage}}))
    gate = [binary, "run", "--base", "main", "--only", "focused,broad", "--policy", policy]
    keeping = ["sh", "-c", '"$@" --format json >"$0"', report, *gate]
    [cost] = measure(keeping, cwd=repo, env={"GOCACHE": str(go_cache)}, runs=1)
    rules = {finding["rule"] for finding in json.loads(report.read_text())["findings"]}
    if rules != {"test/proven"}:
        raise RuntimeError(f"gate did not find just a proven fix: {rules}")
    return cost


def compare(title: str, cost: Cost, plain: Cost, at_most: float | None) -> Iterator[Figure]:
    for kind, own, bare in (
        ("processor", cost.cpu_seconds, plain.cpu_seconds),
        ("wall", cost.seconds, plain.seconds),
    ):
        detail = f"{own:.1f} s against {bare:.1f} s"
        yield Figure(f"{title}, {kind} time", own / bare, "x", at_most=at_most, detail=detail)


def measure_tool(tool: Tool) -> Iterator[Figure]:
    with repository() as repo:
        commit(repo, tool.files(False))
        git(repo, "checkout", "-q", "-b", "fix")
        commit(repo, tool.files(True))
        go_cache = repo.parent / "go-cache"
        go_cache.mkdir()
        if tool.name == "Go":
            warm = ["go", "test", "container/ring"]
            subprocess.run(
                warm, env=ENV | {"GOCACHE": str(go_cache)}, check=True, capture_output=True
            )
        plain = time_plain(tool, repo, go_cache)
        if "GATE_BEFORE" in os.environ:
            before = time_gate(Path(os.environ["GATE_BEFORE"]), repo, go_cache, True)
            yield from compare(f"{tool.name}, the other binary", before, plain, None)
        yield from compare(tool.name, time_gate(GATE, repo, go_cache, True), plain, TARGET)
        if tool.has_probes:
            cost = time_gate(GATE, repo, go_cache, False)
            yield from compare(f"{tool.name} without coverage", cost, plain, TARGET)


def run() -> Iterator[Figure]:
    for tool in TOOLS:
        if tool.name in os.environ.get("GATE_BUILDS", tool.name):
            yield from measure_tool(tool)
