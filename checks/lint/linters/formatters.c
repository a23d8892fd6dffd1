/* A formatter rewrites the sandbox's copy of the files, which shows the lines that it objects to
 * even if it could only list their names. `own_options` are those that choose its mode. */
#include "checks/lint/linters/adapt.h"
#include "checks/lint/linters/table.h"

#define FORMATTER(tool)                                                                            \
    .name = tool, .rule = FORMAT_RULE(tool), .optional = true, .failure_status = 1

#define HCL_FORMATTER(program)                                                                     \
    FORMATTER(program "-fmt"), .command = program " fmt -check", .settings = SETTINGS({NULL}),     \
                               .in_tasks = "\\b" program " fmt\\b",                                \
                               .invocation = WORDS(program " fmt"),                                \
                               .own_options = "--?(check|diff|write|list)(=\\S+)?"
#define HCL_FILES "*.{tf,tfvars,tftest.hcl}"

const Linter formatters[] = {
    {
        FORMATTER("prettier"),
        .command = "prettier --check",
        .settings = SETTINGS({".prettierrc*"}, {"prettier.config.*"},
                             {"package.json", STRINGS("prettier")}, AUXILIARY(".prettierignore")),
        .dependency = SETTINGS(NPM_DEPENDENCY("prettier")),
        .launch = LAUNCH_NPM,
        .files = STRINGS(SCRIPT_FILES, "*.{css,scss,less,html,json,json5,jsonc,graphql,gql}",
                         "*.{md,mdx,yml,yaml}"),
        .heeds_exclusions = true,
        .path_options = STRINGS("--config", "--ignore-path", "--plugin", "--cache-location"),
        .invocation = WORDS("prettier(@\\S+)?"),
        .writes = "--write",
        .options = "--ignore-unknown",
        .own_options = "--(check|list-different|write|ignore-unknown)|-[clwu]+",
    },
    {
        FORMATTER("black"),
        .command = "black --check",
        .settings = SETTINGS({"pyproject.toml", STRINGS("tool/black")}),
        .dependency = SETTINGS(PYTHON_DEPENDENCY("black")),
        .in_tasks = "psf/black@|\\bblack .*--check",
        .adapt = adapt_black,
        .files = PYTHON_FILES,
        .path_options =
            STRINGS("--config", "--include", "--exclude", "--extend-exclude", "--force-exclude"),
        .invocation = WORDS("black"),
        .own_options = "--(check|diff|color)",
    },
    {
        FORMATTER("ruff-format"),
        .command = "ruff format --check",
        /* To use ruff as a linter is not to use its formatter. */
        .settings = SETTINGS({NULL}),
        .signs = SETTINGS({"{,.}ruff.toml", STRINGS("format")},
                          {"pyproject.toml", STRINGS("tool/ruff/format")}),
        .settings_of = "ruff",
        .in_tasks = "\\bruff[\"', ]++format\\b",
        .adapt = adapt_ruff,
        .files = STRINGS("*.{py,pyi,ipynb}"),
        .heeds_exclusions = true,
        .path_options = STRINGS("--config", "--exclude"),
        .invocation = WORDS("ruff(@\\S+)? format"),
        .options = "--force-exclude",
        .own_options = "--(check|diff|force-exclude|exit-non-zero-on-\\w+)",
    },
    {
        FORMATTER("gofmt"),
        .command = "gofmt -l",
        .settings = SETTINGS({NULL}),
        .signs = SETTINGS({"go.mod"}),
        .callers = "(?i)fmt|fumpt|goimports|enable-all|pre-commit|\\.ya?ml@",
        .files = STRINGS("*.go", "!testdata/", "!vendor/"),
        .invocation = WORDS("gofmt"),
        .writes = "-w",
        .own_options = "-[ldw]",
    },
    {
        FORMATTER("rustfmt"),
        .command = "cargo fmt --check",
        .settings = SETTINGS({"rustfmt.toml"}, {".rustfmt.toml"}),
        .signs = SETTINGS({"rust-toolchain{,.toml}", .passages = "(?m)^[^#\\n]*?\"rustfmt\""}),
        .in_tasks = "\\bcargo( \\+\\S++)? fmt\\b|command: fmt\\b",
        .manifest = SETTINGS({"Cargo.toml"}),
        .adapt = adapt_rustfmt,
        .files = STRINGS("*.rs"),
        .path_options = STRINGS("--config-path", "--manifest-path"),
        .invocation = WORDS("cargo( \\+\\S+)? fmt|rustfmt"),
        .own_options = "--check|--(emit|message-format)[= ]+\\S+",
    },
    {
        FORMATTER("clang-format"),
        .command = "clang-format --dry-run --Werror",
        .settings = SETTINGS({"[._]clang-format"}, AUXILIARY("[._]clang-format?*")),
        .files = STRINGS(C_SOURCES, C_HEADERS, "*.{cu,cuh}"),
        .invocation = WORDS("clang-format(-\\d+)?"),
        .writes = "-i",
        .own_options = "--?(dry-run|Werror|output-replacements-xml)|-[ni]",
    },
    {
        HCL_FORMATTER("tofu"),
        .signs = SETTINGS({".opentofu-version"}, {"*.tofu"},
                          {".terraform.lock.hcl", .passages = "\"tofu init\"|\\.opentofu\\.org/"}),
        .files = STRINGS(HCL_FILES, "*.tofu"),
    },
    {
        HCL_FORMATTER("terraform"),
        .signs = SETTINGS(
            {".terraform-version"},
            {".terraform.lock.hcl", .passages = "\"terraform init\"|\"registry\\.terraform\\.io/"}),
        .files = STRINGS(HCL_FILES),
    },
    {.name = NULL},
};
