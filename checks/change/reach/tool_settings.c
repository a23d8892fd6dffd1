#include "checks/change/reach/tool_settings.h"

#include "checks/lint/linters/linter.h"
#include "checks/project/path_kind.h"
#include "checks/tests/runners/runner.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

#define WHOLE(name, ...)                                                                           \
    {                                                                                              \
        name, STRINGS(__VA_ARGS__)                                                                 \
    }
#define PART(name, in, ...)                                                                        \
    {                                                                                              \
        .tool = name, .file = in, STRINGS(__VA_ARGS__)                                             \
    }
#define TASKS(name, in, ...)                                                                       \
    {                                                                                              \
        .tool = name, .file = in, STRINGS(__VA_ARGS__), .role = SETTINGS_COMMANDS                  \
    }
#define CHECKS_IN(table) table "/test*", table "/lint*", table "/check*", table "/type*"

/* Files that hold nothing but one tool's settings. */
static const struct {
    const char *tool;
    Strings files;
} own_files[] = {
    /* Linters and type checkers */
    WHOLE("stylelint", ".stylelintrc*", "stylelint.config.*", ".stylelintignore"),
    WHOLE("markdownlint", ".markdownlint*"),
    WHOLE("jshint", ".jshintrc", ".jshintignore"),
    WHOLE("tslint", "tslint.json"),
    WHOLE("xo", "xo.config.*", ".xo-config*"),
    WHOLE("knip", "knip.json*", ".knip.json*", "knip.config.*", "knip.[jt]s"),
    WHOLE("flow", ".flowconfig"),
    WHOLE("pylint", "*pylintrc.toml"),
    WHOLE("pydocstyle", ".pydocstyle*"),
    WHOLE("pyre", ".pyre_configuration"),
    WHOLE("ty", "ty.toml"),
    WHOLE("pyrefly", "pyrefly.toml"),
    WHOLE("import-linter", ".importlinter"),
    WHOLE("staticcheck", "staticcheck.conf"),
    WHOLE("revive", "revive.toml", ".revive.toml"),
    WHOLE("cargo-deny", "deny.toml", ".deny.toml"),
    WHOLE("cargo-audit", ".cargo/audit.toml"),
    WHOLE("psalm", "psalm*.xml*"),
    WHOLE("phpcs", "phpcs.xml*", ".phpcs.xml*"),
    WHOLE("phpmd", "phpmd.xml*"),
    WHOLE("standard", ".standard.yml", ".standard_todo.yml"),
    WHOLE("brakeman", "brakeman.ignore", "brakeman.yml"),
    WHOLE("reek", ".reek.yml"),
    WHOLE("checkstyle", "checkstyle*.xml", "checkstyle/*.xml"),
    WHOLE("pmd", "pmd*.xml"),
    WHOLE("spotbugs", "spotbugs*.xml", "findbugs*.xml"),
    WHOLE("detekt", "detekt*.y*ml", "detekt-baseline.xml"),
    WHOLE("swiftlint", ".swiftlint.y*ml"),
    WHOLE("dart", "analysis_options.yaml"),
    WHOLE("credo", ".credo.exs"),
    WHOLE("dotnet", ".globalconfig", "*.ruleset", "stylecop.json", "*.runsettings"),
    WHOLE("cpplint", "CPPLINT.cfg"),
    WHOLE("luacheck", ".luacheckrc"),
    WHOLE("yamllint", ".yamllint*"),
    WHOLE("tflint", ".tflint.hcl"),
    WHOLE("ansible-lint", ".ansible-lint*"),
    WHOLE("sqlfluff", ".sqlfluff*"),
    WHOLE("checkov", ".checkov.y*ml"),
    WHOLE("trivy", ".trivyignore*", "trivy.yaml"),
    WHOLE("gitleaks", ".gitleaks.toml", ".gitleaksignore"),
    WHOLE("zizmor", "zizmor.y*ml"),
    WHOLE("codeql", "codeql-config.y*ml"),
    WHOLE("sonar", "sonar-project.properties", ".sonarcloud.properties"),
    WHOLE("megalinter", ".mega-linter.y*ml"),
    /* Formatters */
    WHOLE("dprint", "dprint.json*", ".dprint.json*"),
    WHOLE("oxfmt", ".oxfmtrc*"),
    WHOLE("isort", ".isort.cfg"),
    WHOLE("yapf", ".style.yapf", ".yapfignore"),
    WHOLE("php-cs-fixer", ".php-cs-fixer*.php", ".php_cs*"),
    WHOLE("pint", "pint.json"),
    WHOLE("scalafmt", ".scalafmt.conf"),
    WHOLE("mix format", ".formatter.exs"),
    /* Coverage */
    WHOLE("nyc", ".nycrc*", "nyc.config.*"),
    WHOLE("c8", ".c8rc*"),
    WHOLE("codecov", "codecov.y*ml", ".codecov.y*ml"),
    WHOLE("octocov", ".octocov*.y*ml"),
    WHOLE("simplecov", ".simplecov"),
    WHOLE("tarpaulin", "tarpaulin.toml", ".tarpaulin.toml"),
    WHOLE("gcovr", "gcovr.cfg", "gcovr.toml"),
    WHOLE("lcov", ".lcovrc"),
    WHOLE("go-test-coverage", ".testcoverage.y*ml"),
    /* Test and task runners */
    WHOLE("phpunit", "phpunit*.xml*"),
    WHOLE("rspec", ".rspec"),
    WHOLE("karma", "karma.conf.*"),
    WHOLE("cypress", "cypress.config.*"),
    WHOLE("jasmine", "jasmine.json"),
    WHOLE("nox", "noxfile.py"),
    WHOLE("tox", "tox.toml"),
    WHOLE("just", "[Jj]ustfile", ".justfile", "*.just"),
    WHOLE("task", "[Tt]askfile*.y*ml"),
    WHOLE("rake", "Rakefile"),
    WHOLE("mage", "magefile.go"),
    WHOLE("cargo-make", "Makefile.toml"),
    WHOLE("turbo", "turbo.json*"),
    WHOLE("nx", "nx.json"),
    WHOLE("lefthook", "lefthook.y*ml", ".lefthook.y*ml"),
    WHOLE("lint-staged", ".lintstagedrc*", "lint-staged.config.*"),
};

static const SettingsFile shared_files[] = {
    PART("isort", "pyproject.toml", "tool/isort"),
    PART("isort", "setup.cfg", "isort", "tool:isort"),
    PART("flake8", "pyproject.toml", "tool/flake8"),
    PART("pydocstyle", "pyproject.toml", "tool/pydocstyle"),
    PART("pycodestyle", "setup.cfg", "pycodestyle"),
    PART("pylint", "setup.cfg", "pylint*"),
    PART("basedpyright", "pyproject.toml", "tool/basedpyright"),
    PART("ty", "pyproject.toml", "tool/ty"),
    PART("pyrefly", "pyproject.toml", "tool/pyrefly"),
    PART("import-linter", "pyproject.toml", "tool/importlinter"),
    PART("stylelint", "package.json", "stylelint"),
    PART("xo", "package.json", "xo"),
    PART("standard", "package.json", "standard"),
    PART("nyc", "package.json", "nyc"),
    PART("c8", "package.json", "c8"),
    PART("deno", "deno.json*", "lint", "fmt", "test"),
    PART("bun", "bunfig.toml", "test"),
    PART("cargo", ".cargo/config.toml", "alias", "target/*/runner"),
    {.tool = "tox", .file = "tox.ini", .passages = "PYTEST_(?:ADDOPTS|PLUGINS).*+"},
    {.tool = "npm", .file = ".npmrc", .passages = "(?im)^[ \\t]*+(?:script.shell|node.options).*+"},
    TASKS("composer", "composer.json", CHECKS_IN("scripts")),
    TASKS("deno", "deno.json*", CHECKS_IN("tasks")),
    TASKS("poe", "pyproject.toml", CHECKS_IN("tool/poe/tasks")),
    TASKS("pdm", "pyproject.toml", CHECKS_IN("tool/pdm/scripts")),
    TASKS("taskipy", "pyproject.toml", CHECKS_IN("tool/taskipy/tasks")),
    TASKS("hatch", "pyproject.toml", CHECKS_IN("tool/hatch/envs/*/scripts")),
    TASKS("hatch", "hatch.toml", CHECKS_IN("envs/*/scripts")),
    TASKS("pixi", "pixi.toml", CHECKS_IN("tasks")),
    TASKS("mise", "*mise.toml", CHECKS_IN("tasks")),
    TASKS("pipenv", "Pipfile", CHECKS_IN("scripts")),
    {NULL},
};

static void add_rows(GArray *all, const SettingsFile *rows, const char *tool)
{
    for (const SettingsFile *row = rows; row->file != NULL; row++) {
        const ToolSettings found = {tool ?: row->tool, row};
        if (row->role != SETTINGS_TEST_DATA && row->role != SETTINGS_MEMBERS)
            g_array_append_val(all, found);
    }
}

const ToolSettings *tool_settings(void)
{
    static GArray *all, *own;
    if (g_once_init_enter(&all)) {
        own = g_array_new(true, true, sizeof(SettingsFile));
        for (size_t i = 0; i < G_N_ELEMENTS(own_files); i++) {
            FOR_EACH_STRING(file, own_files[i].files)
                g_array_append_vals(own, &(SettingsFile){file, .tool = own_files[i].tool}, 1);
        }
        GArray *rows = g_array_new(true, true, sizeof(ToolSettings));
        FOR_EACH_LINTER(linter)
        add_rows(rows, linter->settings, linter->name);
        add_rows(rows, test_settings(), NULL);
        add_rows(rows, shared_files, NULL);
        add_rows(rows, (const SettingsFile *)own->data, NULL);
        g_once_init_leave(&all, rows);
    }
    return (const ToolSettings *)all->data;
}

bool tool_settings_may_be_in(const char *path)
{
    const char *name = path_name(path);
    return regex_finds(REGEX("(?i)^\\.|conf|file\\.|baseline|workspace|knip|gradle|suppress"),
                       name) ||
           !(path_is_code(path) || regex_finds(REGEX("\\.(md|rst|html|css|png|svg|jpg)$"), name));
}
