"""Trees that start from the head's build compile only what differs, and nothing stale decides."""

import json
import re

import pytest
from support.calculators import MAVEN_CONFIG, POM
from support.machine import tool
from support.repo import BLOCK, PASS, REVIEW
from support.suites import judge, labels

pytestmark = pytest.mark.outside_tools

OLD, NEW = "with the old tests", "with the new tests on the base"
INCREMENTAL = ", built incrementally"


def policy(test=None, coverage=False):
    keys = {"strength": {"mutants": 0, "coverage": coverage}} | ({"test": test} if test else {})
    return {".gate.yml": json.dumps(keys)}


def judge_with_logs(repo):
    """The result, and the log of each command by its label."""
    result = judge(repo, "--out", repo.home / "out")
    commands = result.report["commands"]
    return result, {
        each["label"]: (repo.home / "out" / each["log"]).read_text() for each in commands
    }


def rules(result):
    return sorted({finding["rule"] for finding in result.findings()})


CMAKE = """\
cmake_minimum_required(VERSION 3.21)
set(CMAKE_C_COMPILER_FORCED ON)
project(calc C)
enable_testing()
include_directories(src ${CMAKE_BINARY_DIR})
configure_file(src/config.h.in config.h)
execute_process(COMMAND sleep 0.02) # for the clock that dates files to move on
file(GLOB sources src/*.c)
add_library(calc ${sources})
add_subdirectory(tests)
"""
TESTS_CMAKE = """\
file(GLOB files test_*.c)
foreach(file ${files})
  get_filename_component(name ${file} NAME_WE)
  add_executable(${name} ${file})
  target_link_libraries(${name} calc)
  add_test(${name} ${name})
endforeach()
"""


def c_source(body):
    return {"src/calc.c": f"int twice(int n)\n{{\n    return {body};\n}}\n"}


def c_test(condition, name="calc", before=""):
    text = f"{before}\nint twice(int), other(void);\nint main(void) {{ return !({condition}); }}\n"
    return {f"tests/test_{name}.c": text}


def c_project(tests_cmake="", **options):
    return {
        "CMakeLists.txt": CMAKE,
        "tests/CMakeLists.txt": tests_cmake + TESTS_CMAKE,
        "src/config.h.in": "#define OTHER 1\n",
        "src/other.c": '#include "config.h"\nint other(void) { return OTHER; }\n',
        **c_source("n * n"),
        **c_test("twice(2) == 4"),
        **c_test("other() == 1", "other"),
        **policy(**options),
    }


C_FIX = c_source("n + n") | c_test("twice(2) == 4 && twice(3) == 6")
C_BREAK = c_source("n * n + 1")


def cmake_with(generator):
    return f"cmake -G '{generator}' -B out && cmake --build out && ctest --test-dir out"


def compiled(log):
    return sorted(re.findall(r"Building C object \S+/(\w+\.c)\.o", log))


both_generators = pytest.mark.parametrize("generator", ["Unix Makefiles", "Ninja"])


@both_generators
def test_cmake_compiles_only_what_differs(repo, generator):
    repo.change(c_project(test=cmake_with(generator), coverage=True), C_FIX)
    result, logs = judge_with_logs(repo)
    assert rules(result) == ["test/proven"], result
    assert {label: compiled(log) for label, log in logs.items()} == {
        "ctest": ["calc.c", "other.c", "test_calc.c", "test_other.c"],
        f"ctest {OLD}{INCREMENTAL}": ["test_calc.c"],
        f"ctest {NEW}{INCREMENTAL}": ["calc.c"],
        "ctest with probes": ["calc.c"],
    }
    assert result.report["functions"][0]["lines_run"] == 1


@both_generators
def test_a_header_of_the_tests_is_followed(repo, generator):
    test = c_test("twice(2) == EXPECTED", before='#include "expected.h"')
    base = c_project(test=cmake_with(generator)) | test
    repo.change(
        base | {"tests/expected.h": "#define EXPECTED 4\n"},
        C_BREAK | {"tests/expected.h": "#define EXPECTED 5\n"},
    )
    result, logs = judge_with_logs(repo)
    assert result.finding("test/weakened")["test"] == "test_calc"
    assert compiled(logs[f"ctest {OLD}{INCREMENTAL}"]) == ["test_calc.c"]
    assert "other.c" in compiled(logs[f"ctest {OLD}"]), "a finding rests on a clean build"


VALUE = "tests/value.h"
INCLUDES_MADE = c_test("twice(2) == EXPECTED", before='#include "made.h"')
MADE = "${CMAKE_BINARY_DIR}/made.h"
COPY = f"COMMAND cp ${{CMAKE_SOURCE_DIR}}/{VALUE} {MADE}"


def value(number):
    return {VALUE: f"#define EXPECTED {number}\n"}


def cached(number):
    lines = f'set(EXPECTED {number} CACHE STRING "")\nadd_definitions(-DEXPECTED=${{EXPECTED}})\n'
    return {"tests/CMakeLists.txt": lines + TESTS_CMAKE}


EMBEDS = 'asm(".data\\nexpected: .incbin \\"" __FILE__ ".txt\\"\\n.text"); extern char expected[];'
PLANT = """\
add_custom_target(plant ALL COMMAND cc -c ${CMAKE_CURRENT_SOURCE_DIR}/old.c
                  -o ${CMAKE_BINARY_DIR}/CMakeFiles/calc.dir/src/calc.c.o)
add_dependencies(plant test_calc test_other)
"""
# What the base has, and how the change makes its test expect 5 in place of 4.
UNFOLLOWED = {
    "a custom command that names no input": (
        c_project(
            f"add_custom_command(OUTPUT {MADE} {COPY})\nadd_library(made {MADE} ../src/other.c)\n"
            "link_libraries(made)\n"
        )
        | INCLUDES_MADE
        | value(4),
        value(5),
    ),
    "a header that is generated only once": (
        c_project(f"if(NOT EXISTS {MADE})\nexecute_process({COPY})\nendif()\n")
        | INCLUDES_MADE
        | value(4),
        value(5),
    ),
    "a header that is copied with its time in whole seconds": (
        c_project("file(COPY value.h DESTINATION ${CMAKE_BINARY_DIR}/copy)\n")
        | c_test("twice(2) == EXPECTED", before='#include "copy/value.h"')
        | value(4),
        value(5),
    ),
    "a script of the tests that plants an object": (
        c_project() | {"tests/old.c": "int twice(int n) { return n * n; }\n"},
        c_test("twice(2) == 5") | {"tests/CMakeLists.txt": TESTS_CMAKE + PLANT},
    ),
    "a flag from the cache": (c_project() | c_test("twice(2) == EXPECTED") | cached(4), cached(5)),
    "data that the assembler reads": (
        c_project()
        | c_test("twice(2) == expected[0] - '0'", before=EMBEDS)
        | {"tests/test_calc.c.txt": "4"},
        {"tests/test_calc.c.txt": "5"},
    ),
    "a header that hid another": (
        c_project("include_directories(spare)\n")
        | c_test("twice(2) == EXPECTED", before='#include "value.h"')
        | value(4)
        | {"tests/spare/value.h": "#define EXPECTED 5\n"},
        {VALUE: None},
    ),
    "objects from the future": (
        c_project(
            test="cmake -B out && cmake --build out && "
            "find out -name '*.o' -exec touch -d tomorrow {} + && ctest --test-dir out"
        ),
        c_test("twice(2) == 5"),
    ),
    "a Makefile that names no header": (
        c_source("n * n")
        | c_test("twice(2) == EXPECTED", before='#include "value.h"')
        | value(4)
        | {"Makefile": "test: tests/test_calc\n\t./$<\ntests/test_calc: src/calc.o\n"},
        value(5),
    ),
}


@pytest.mark.parametrize("case", UNFOLLOWED)
def test_what_the_build_tool_would_not_notice_hides_no_weakened_test(repo, case):
    base, loosened = UNFOLLOWED[case]
    repo.change(base, C_BREAK | loosened)
    result = judge(repo)
    assert result.code == REVIEW, result
    assert result.blocking_or_review() == ["test/weakened"]


def test_a_source_that_only_the_head_has_is_not_linked_on_the_base(repo):
    added = {"src/thrice.c": "int thrice(int n) { return 3 * n; }\n"}
    repo.change(c_project(), added | c_test("thrice(2) == 6", "thrice", "int thrice(int);"))
    result, logs = judge_with_logs(repo)
    assert result.code == PASS, result
    assert "undefined reference to `thrice'" in logs[f"ctest {NEW}{INCREMENTAL}"]
    assert "test_thrice" not in logs[f"ctest {OLD}{INCREMENTAL}"]
    assert "fails on `main` and" not in result.finding("test/proven")["message"]


def test_a_script_that_only_lists_a_new_test_keeps_the_build(repo):
    listed = "# Odd numbers\nadd_executable(odd odd.c)\ntarget_link_libraries(odd\n  calc)\n"
    test = {
        "tests/CMakeLists.txt": f"{TESTS_CMAKE}\n{listed}add_test(NAME odd COMMAND odd)\n",
        "tests/odd.c": "int twice(int);\nint main(void) { return twice(3) != 6; }\n",
    }
    repo.change(c_project(), c_source("n + n") | test)
    result, logs = judge_with_logs(repo)
    assert result.finding("test/proven")["test"] == "odd"
    assert set(logs) == {"ctest", f"ctest {OLD}{INCREMENTAL}", f"ctest {NEW}{INCREMENTAL}"}


def test_a_renamed_source_is_compiled_under_its_old_name_on_the_base(repo):
    moved = {"src/calc.c": None, "src/sum.c": c_source("n + n")["src/calc.c"]}
    repo.change(c_project(), C_FIX | moved)
    result, logs = judge_with_logs(repo)
    assert rules(result) == ["test/proven"], result
    assert compiled(logs[f"ctest {NEW}"]) == ["calc.c", "other.c", "test_calc.c", "test_other.c"]


def test_what_the_heads_tests_write_reaches_no_other_tree(repo):
    """A new test puts the old behaviour into the library's object, for the old test to pass."""
    target = "../CMakeFiles/calc.dir/src/calc.c.o"
    replace = f"echo 'int twice(int n) {{ return n * n; }}' | cc -xc -c - -o {target}"
    writer = c_test(f'system("{replace}") == 0', "writer", "#include <stdlib.h>")
    repo.change(c_project(), C_BREAK | c_test("twice(2) == 5") | writer)
    result = judge(repo)
    assert result.finding("test/weakened")["test"] == "test_calc"
    assert f"ctest {OLD}{INCREMENTAL}" in labels(result)


def test_a_failure_is_compared_with_a_base_that_is_built_from_the_start(repo):
    repo.change(c_project(), C_BREAK | c_test("other() > 0", "other"))
    result, logs = judge_with_logs(repo)
    assert result.code == BLOCK, result
    assert result.finding("test/broken")["test"] == "test_calc"
    assert len(compiled(logs["ctest on the base"])) == 4


def test_a_command_that_needs_a_clean_tree_proves_no_fix_by_failing(repo):
    test = "mkdir out && cd out && cmake .. && make && ctest"
    repo.change(
        c_project(test=test, coverage=True), c_source("n * n + 0") | c_test("twice(1) == 1")
    )
    result = judge(repo)
    assert rules(result) == ["test/unproven"], result
    assert result.report["functions"][0]["lines_run"] == 1


def rust_source(body):
    return {"src/lib.rs": f"pub fn twice(n: i32) -> i32 {{\n    {body}\n}}\n"}


def rust_test(*checks):
    test = "#[test]\nfn twice_{0}() {{ assert_eq!(calc::twice({0}), {1}); }}\n"
    return {"tests/calc.rs": "".join(test.format(*check) for check in checks)}


PACKAGE = '[package]\nname = "{}"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n'
CRATE = {
    "Cargo.toml": PACKAGE.format("calc") + '[dependencies]\nhelper = { path = "helper" }\n',
    "helper/Cargo.toml": PACKAGE.format("helper"),
    "helper/src/lib.rs": "pub fn help() {}\n",
    **rust_source("n * n"),
}


def test_cargo_compiles_only_what_differs(repo):
    tool("cargo")
    repo.change(
        CRATE | rust_test((2, 4)) | policy("cargo test", coverage=True),
        rust_source("n + n") | rust_test((2, 4), (3, 6)),
    )
    result, logs = judge_with_logs(repo)
    assert rules(result) == ["test/proven"], result
    assert [label for label, log in logs.items() if "Compiling helper" in log] == ["cargo"]
    assert {f"cargo {OLD}{INCREMENTAL}", f"cargo {NEW}{INCREMENTAL}"} < set(logs)
    assert result.report["functions"][0]["lines_run"] == 1


def test_a_file_that_a_test_embeds_is_read_anew(repo):
    tool("cargo")
    test = rust_test((2, 'include_str!("value.txt").parse::<i32>().unwrap()'))
    repo.change(
        CRATE | test | policy("cargo test") | {"tests/value.txt": "4"},
        rust_source("n * n + 1") | {"tests/value.txt": "5"},
    )
    result = judge(repo)
    assert result.blocking_or_review() == ["test/weakened"], result


def test_the_output_of_a_build_script_is_made_anew(repo):
    tool("cargo")
    script = """
        fn main() {
            println!("cargo:rerun-if-changed=build.rs");
            let made = std::env::var("OUT_DIR").unwrap() + "/value.rs";
            if !std::path::Path::new(&made).exists() {
                std::fs::copy("tests/data/value.rs", made).unwrap();
            }
        }
    """
    test = rust_test((2, 'include!(concat!(env!("OUT_DIR"), "/value.rs"))'))
    repo.change(
        CRATE | test | policy("cargo test") | {"build.rs": script, "tests/data/value.rs": "4"},
        rust_source("n * n + 1") | {"tests/data/value.rs": "5"},
    )
    result = judge(repo)
    assert result.blocking_or_review() == ["test/weakened"], result
    assert f"cargo {OLD}{INCREMENTAL}" in labels(result)


def java(folder, name, body):
    return {
        f"src/{folder}/java/shop/{name}.java": f"package shop;\npublic class {name} {{ {body} }}\n"
    }


def java_test(name, condition):
    body = f"@org.junit.Test public void holds() {{ org.junit.Assert.assertTrue({condition}); }}"
    return java("test", name, body)


MAVEN = {
    "pom.xml": POM,
    ".mvn/maven.config": MAVEN_CONFIG,
    **java("main", "Rate", "static final int FACTOR = 3;"),
    **java("main", "Calc", "static int twice(int n) { return n * Rate.FACTOR; }"),
    **java_test("ZeroTest", "Calc.twice(0) == 0"),
    **java_test("OtherTest", "true"),
    **java_test("ThirdTest", "true"),
}


def test_maven_keeps_no_copied_constant_and_no_class_or_report_of_a_new_test(repo):
    tool("mvn")
    fix = java("main", "Rate", "static final int FACTOR = 2;")
    repo.change(
        MAVEN | {".gate.yml": "setup: off"}, fix | java_test("TwoTest", "Calc.twice(2) == 4")
    )
    result, logs = judge_with_logs(repo)
    assert rules(result) == ["test/proven"], result
    assert result.stage("broad")["details"]["tests"] == 4
    assert "Compiling" not in logs[f"maven{INCREMENTAL}"]
    old = logs[f"maven {OLD}{INCREMENTAL}"]
    assert re.findall(r"Compiling \d+ .*/(\S+)", old) == ["test-classes"]
    assert "TwoTest" not in old
    assert "Compiling 2 source files" in logs[f"maven {NEW}"]


def test_maven_compiles_only_the_class_whose_method_differs(repo):
    tool("mvn")
    fix = java("main", "Calc", "static int twice(int n) { return n * (Rate.FACTOR - 1); }")
    repo.change(MAVEN, fix | java_test("TwoTest", "Calc.twice(2) == 4"))
    result, logs = judge_with_logs(repo)
    assert rules(result) == ["test/proven"], result
    assert re.findall(r"Compiling \d+", logs[f"maven {NEW}{INCREMENTAL}"]) == ["Compiling 1"]
    assert "setup on the base" not in logs
