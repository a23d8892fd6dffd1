# The tests that start sandboxes or servers cannot run inside a sandbox. They are in the plain CI job.

# Configuring fetches tree-sitter with npm, and naming npm opens its registry to this command.
# The build is left to the tests.
setup: npm --version && cmake -S . -B build-gate -G Ninja -DGATE_TESTS=ON -DCMAKE_BUILD_TYPE=Debug

lint:
  - ruff check
  - shellcheck -x

test:
  - name: unit
    run: cmake --build build-gate --target unit-tests && build-gate/bin/unit-tests --xml={report}
    format: junit
    files: ["tests/unit/**"]
    when: ["*.c", "*.h", "*.cpp", CMakeLists.txt, "cmake/**"]

paths:
  review: ["gate/sandbox/**", "gate/forge/review/approvals.c", action.yml, "scripts/action/**"]
