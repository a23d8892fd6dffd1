#include "checks/project/settings.h"

static const TestLines make_test_lines = {"^[^\\s#:=]*(?i:test|check)[^\\s:=]*\\s*[:+?]?[:=]",
                                          .next = "^[^\\s#]"};

const SettingsFile other_tool_settings[] = {
    {.tool = "tox",
     .file = "tox.ini",
     STRINGS("testenv*/commands", "testenv*/ignore_*"),
     .role = SETTINGS_COMMANDS},
    {.tool = "tox",
     .file = "pyproject.toml",
     STRINGS("tool/tox/env_run_base/commands", "tool/tox/env/*/commands"),
     .role = SETTINGS_COMMANDS},
    {.tool = "coverage", .file = ".coveragerc"},
    {.tool = "coverage", .file = "pyproject.toml", STRINGS("tool/coverage")},
    {.tool = "coverage", .file = "setup.cfg", STRINGS("coverage:*")},
    {.tool = "coverage", .file = "tox.ini", STRINGS("coverage:*")},
    {.tool = "pylint", .file = "*pylintrc"},
    {.tool = "pylint", .file = "pyproject.toml", STRINGS("tool/pylint")},
    {.tool = "npm",
     .file = "package.json",
     STRINGS("scripts/test", "scripts/test[:-]*", "scripts/p*test", "scripts/lint",
             "scripts/lint[:-]*", "scripts/check", "scripts/type*check"),
     .role = SETTINGS_COMMANDS},
    {.tool = "playwright", .file = "playwright.config.*"},
    {.tool = "nextest", .file = ".config/nextest.toml"},
    {.tool = "maven",
     .file = "pom.xml",
     .passages =
         "(?s)<(?:skipTests|testFailureIgnore|excludedGroups|maven\\.test\\.[\\w.]++)>[^<]*+|"
         "maven-(?:surefire|failsafe)-plugin<(?:(?!</plugin>|<configuration).)*+(*SKIP)"
         "\\K<configuration(?:(?!</configuration>).)*+"},
    {.tool = "maven", .file = "pom.xml", .passages = "(<module>[^<]*+)", .role = SETTINGS_MEMBERS},
    {.tool = "gradle",
     .file = "build.gradle*",
     .passages =
         SETTINGS_BLOCK("(?:tasks\\.)?test\\s*+\\{|tasks\\.(?:named|withType)\\W++[Tt]est\\b")},
    {.tool = "gradle",
     .file = "settings.gradle*",
     .passages = "(?m)^[ \\t]*+include(.*+)",
     .role = SETTINGS_MEMBERS},
    {.tool = "make", .file = "*[Mm]akefile", .role = SETTINGS_TEST_DATA, &make_test_lines},
    {.tool = "make", .file = "*.mk", .role = SETTINGS_TEST_DATA, &make_test_lines},
    {.tool = "pre-commit",
     .file = ".pre-commit-config.y*ml",
     .passages = SETTINGS_LINE_BUT("#|rev:|ci:(?=\\s*$)|autoupdate_")},
    {.tool = "semgrep", .file = ".semgrep*"},
    {.tool = "gate",
     .file = ".gitattributes",
     .passages = "(?m)^(?=.*?(?:linguist-(?:generated|vendored)|gitlab-generated)).++"},
    {NULL},
};
