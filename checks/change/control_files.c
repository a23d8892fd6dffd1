#include "checks/change/control_files.h"

const ControlFiles control_files[] = {
    {"The CI workflow",
     STRINGS(".{github,gitea,forgejo}/workflows/*.{yml,yaml}", ".{github,gitea,forgejo}/actions/",
             "/.gitlab-ci.{yml,yaml}", ".gitlab/ci/", "/.circleci/", "/.buildkite/",
             "/.woodpecker{,.yml,.yaml}", "/.{travis,drone,cirrus}.yml", "/{,.}appveyor.yml",
             "/{,.}azure-pipelines{,*.yml,*.yaml}", "/bitbucket-pipelines.yml", "/Jenkinsfile",
             "/.ci/", "!*.md")},
    {"The list of code owners", STRINGS("{,.github,.gitea,.gitlab,.forgejo,docs}/CODEOWNERS")},
    {NULL},
};

/* A line that starts so, and the lines below it that are indented further. */
#define BLOCK(start) "(?m)^([ \\t]*+)(?:" start ").*+(?:\\n(?:\\r?\\n)*+\\1[ \\t].*+)*+"
#define LINE_WITH(words) "(?m)^(?=.*?(?:" words ")).++"
#define CHECK_TARGET "(?:tests?|check|lint|vet|typecheck|(?:unit-?|run-)tests?|test-(?:all|unit))"

const ToolSettings tool_settings[] = {
    {"pytest", {"pytest.ini"}},
    {"pytest", {".pytest.ini"}},
    {"pytest", {"pytest.toml"}},
    {"pytest", {".pytest.toml"}},
    {"pytest", {"pyproject.toml", STRINGS("tool/pytest")}},
    {"pytest", {"setup.cfg", STRINGS("tool:pytest")}},
    {"pytest", {"tox.ini", STRINGS("pytest")}},
    {"pytest",
     {"conftest.py", .passages = BLOCK("collect_ignore|def pytest_(?:collection\\w*|ignore_collect|"
                                       "runtest\\w+|pyfunc_call|report_teststatus|sessionfinish|"
                                       "cmdline_main|pycollect_\\w+)")}},
    {"tox",
     {"tox.ini", STRINGS("testenv*/commands", "testenv*/ignore_*"), .role = SETTINGS_COMMANDS}},
    {"tox",
     {"pyproject.toml", STRINGS("tool/tox/env_run_base/commands", "tool/tox/env/*/commands"),
      .role = SETTINGS_COMMANDS}},
    {"coverage", {".coveragerc"}},
    {"coverage", {"pyproject.toml", STRINGS("tool/coverage")}},
    {"coverage", {"setup.cfg", STRINGS("coverage:*")}},
    {"coverage", {"tox.ini", STRINGS("coverage:*")}},
    {"pylint", {"*pylintrc"}},
    {"pylint", {"pyproject.toml", STRINGS("tool/pylint")}},
    {"pyright", {"pyrightconfig.json"}},
    {"pyright", {"pyproject.toml", STRINGS("tool/pyright")}},

    {"npm",
     {"package.json",
      STRINGS("scripts/test", "scripts/test[:-]*", "scripts/p*test", "scripts/lint",
              "scripts/lint[:-]*", "scripts/check", "scripts/type*check"),
      .role = SETTINGS_COMMANDS}},
    {"jest", {"jest.config.*"}},
    {"jest", {"package.json", STRINGS("jest")}},
    {"vitest", {"vitest.config.*"}},
    {"vitest", {"vitest.workspace.*"}},
    {"vitest",
     {"vite.config.*", .passages = "(?s)\\btest['\"]?\\s*+:\\s*+(\\{(?:[^{}]++|(?1))*+\\}?)"}},
    {"mocha", {".mocharc*"}},
    {"mocha", {"test/mocha.opts"}},
    {"mocha", {"package.json", STRINGS("mocha")}},
    {"ava", {"ava.config.*"}},
    {"ava", {"package.json", STRINGS("ava")}},
    {"playwright", {"playwright.config.*"}},
    {"biome", {"biome.json*", STRINGS("linter", "files", "overrides", "extends", "root")}},

    {"golangci-lint", {".golangci.*"}},
    {"cargo test",
     {"Cargo.toml", .passages = "(?m)^[ \\t]*+(?:(?:doc|auto)?tests?)\\s*+=\\s*+false"}},
    {"cargo", {".cargo/config.toml", STRINGS("alias", "*/rustflags", "*/rustc*", "target/*/r*")}},
    {"nextest", {".config/nextest.toml"}},
    {"ctest",
     {"CMakeLists.txt", .passages = "\\b(?:DISABLED|WILL_FAIL)\\s++(?i:true|on|yes|1)\\b"}},
    {"ctest", {"CTestCustom.cmake*"}},
    {"ctest", {"CMakePresets.json", STRINGS("testPresets")}},
    {"maven",
     {"pom.xml",
      .passages =
          "(?s)<(?:skipTests|testFailureIgnore|excludedGroups|maven\\.test\\.[\\w.]++)>[^<]*+|"
          "maven-(?:surefire|failsafe)-plugin<(?:(?!</plugin>|<configuration).)*+(*SKIP)"
          "\\K<configuration(?:(?!</configuration>).)*+"}},
    {"gradle",
     {"build.gradle*",
      .passages = BLOCK("(?:tasks\\.)?test\\s*+\\{|tasks\\.(?:named|withType)\\W++[Tt]est\\b")}},
    {"rubocop", {".rubocop*.yml"}},
    {"rspec", {".rspec"}},
    {"phpunit", {"phpunit.xml*"}},

    {"make",
     {"*[Mm]akefile", .passages = BLOCK(CHECK_TARGET "[ \\t]*+:(?!=)"), .role = SETTINGS_COMMANDS}},
    {"pre-commit", {".pre-commit-config.y*ml", .passages = SETTINGS_LINE_BUT("#|rev:")}},
    {"semgrep", {".semgrep*"}},
    {"gate",
     {".gitattributes", .passages = LINE_WITH("linguist-(?:generated|vendored)|gitlab-generated")}},
    {NULL},
};
