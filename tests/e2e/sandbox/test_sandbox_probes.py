"""Probes and mutants work at each level, and wherever the tests find the code."""

import pytest
from support.sandbox_host import at
from support.suites import functions

OLD, NEW = (f"def double(number):\n    return number {sign} 2\n" for sign in "+*")
CHECK = "python3 -c 'from calc import double; assert double(3) == 6'"


@at("userns", "landlock")
def test_a_compiled_project_is_measured(host):
    build = "cc -o check calc.c check.c && ./check"
    base = {"calc.c": "", "check.c": "int twice(int);\nint main(void) { return twice(3) != 6; }\n"}
    base[".gate.yml"] = host.policy(test=build, strength={"time": "1h"})
    host.change(base, {"calc.c": "int twice(int number) { return number * 2; }\n"})
    account = functions(host.run("--only", "broad"))["twice"]
    assert (account["lines_run"], account["mutants"], account["killed"]) == (1, 2, 2)


@pytest.mark.parametrize("place", [".venv/lib/python3/site-packages", "build/lib", "~/packages"])
def test_a_copy_that_setup_installs_gets_the_probes_too(host, place):
    policy = host.policy(
        setup=f"mkdir -p {place} && cp src/calc.py {place}",
        test=f"PYTHONPATH={place} {CHECK}",
        strength={"time": "1h"},
    )
    host.change({".gate.yml": policy, "src/calc.py": OLD}, {"src/calc.py": NEW})
    result = host.run("--only", "broad")
    assert functions(result)["double"]["killed"] == 2, result
