"""A build is used again with its times intact, however the sandbox shows the tree."""

import pytest
from support.sandbox_host import at
from support.suites import judge, labels

pytestmark = pytest.mark.outside_tools

PROJECT = {
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.21)\nset(CMAKE_C_COMPILER_FORCED ON)\n"
    "project(calc C)\nenable_testing()\nadd_executable(calc tests/test_calc.c src/calc.c)\n"
    "add_test(calc calc)\n",
    "tests/test_calc.c": '#include "value.h"\nint get(void);\nint main() { return get() != N; }\n',
}


def both_say(number):
    return {
        "src/calc.c": f"int get(void) {{ return {number}; }}\n",
        "tests/value.h": f"#define N {number}\n",
    }


@at("userns", "landlock")
def test_a_header_of_the_same_size_is_compiled_again(host):
    policy = host.policy(strength={"mutants": 0, "coverage": False})
    host.change(PROJECT | both_say(4) | {".gate.yml": policy}, both_say(5))
    result = judge(host)
    assert result.blocking_or_review() == ["test/weakened"], result
    assert "ctest with the old tests, built incrementally" in labels(result)
