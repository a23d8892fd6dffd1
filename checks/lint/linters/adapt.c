#include "checks/lint/linters/adapt.h"

#include "gate/base/formats/json_loop.h"
#include "gate/base/regex.h"

static const json_t *tool_section(const json_t *settings, const char *tool)
{
    const json_t *section = json_object_get(json_object_get(settings, "tool"), tool);
    return section != NULL ? section : json_object_get(settings, tool);
}

static void check_instead(LintJob *job, const char *operands)
{
    char *command = lint_command_with_files(job->command, operands);
    g_free(job->command);
    job->command = command;
}

void adapt_ruff(LintJob *job, const json_t *settings)
{
    const json_t *section = tool_section(settings, "ruff");
    if (json_object_get(section != NULL ? section : settings, "include") != NULL)
        check_instead(job, "");
}

static void exclude_listed(LintJob *job, const char *list)
{
    g_auto(GStrv) patterns = g_strsplit_set(list ?: "", ", \t\r\n[]\"'", -1);
    FOR_EACH_STRING(pattern, patterns) {
        /* The star of these tools spans folders, and a first slash only starts a name. */
        const char *more = g_str_has_prefix(pattern, "*/") ? "*" : pattern[0] == '/' ? "**" : "";
        if (!text_empty(pattern))
            g_ptr_array_add(job->excluded, g_strconcat(more, pattern, NULL));
    }
}

/* Excludes what the settings list under `keys`, and the command after an `option`. */
static void exclude(LintJob *job, const json_t *section, Strings keys, const GRegex *option)
{
    FOR_EACH_STRING(key, keys) {
        exclude_listed(job, json_get_text(section, key));
        FOR_EACH_ITEM(item, json_object_get(section, key))
            exclude_listed(job, json_string_value(item));
    }
    FOR_EACH_MATCH(match, option, job->command) {
        g_autofree char *list = g_match_info_fetch(match, 1);
        exclude_listed(job, list);
    }
}

#define OPTION(names) REGEX("\\s(?:" names ")[= ]++('[^']*+'|\"[^\"]*+\"|\\S++)")

void adapt_flake8(LintJob *job, const json_t *settings)
{
    exclude(job, tool_section(settings, "flake8"),
            STRINGS("exclude", "extend-exclude", "extend_exclude"),
            OPTION("--(?:extend-)?exclude"));
}

void adapt_bandit(LintJob *job, const json_t *settings)
{
    exclude(job, tool_section(settings, "bandit") ?: settings, STRINGS("exclude", "exclude_dirs"),
            OPTION("-x|--exclude"));
}

void adapt_mypy(LintJob *job, const json_t *settings)
{
    const json_t *section = tool_section(settings, "mypy");
    FOR_EACH_STRING(key, STRINGS("files", "packages", "modules")) {
        if (json_object_get(section, key) != NULL)
            check_instead(job, "");
    }
    if (json_object_get(section, "exclude") != NULL ||
        regex_finds(OPTION("--exclude"), job->command))
        check_instead(job, ".");
}

/* Without `--build`, a project that only refers to others checks nothing and passes. */
void adapt_tsc(LintJob *job, const json_t *settings)
{
    if (job->configured == NULL && json_array_size(json_object_get(settings, "references")) > 0)
        text_set(&job->command, "tsc --build");
}

/* black leaves out only what it finds itself. A pattern of several lines is in verbose form. */
void adapt_black(LintJob *job, const json_t *settings)
{
    const json_t *section = tool_section(settings, "black");
    g_autoptr(GString) all = g_string_new(
        json_get_text(section, "exclude") != NULL
            ? "(?!)"
            : "/(\\.(direnv|eggs|nox|tox|venv)|__pypackages__|_?build|buck-out|dist|venv)/");
    FOR_EACH_STRING(key, STRINGS("exclude", "extend-exclude", "extend_exclude")) {
        const char *pattern = json_get_text(section, key);
        if (!text_empty(pattern))
            g_string_append_printf(all, strchr(pattern, '\n') ? "|(?x:%s\n)" : "|(?:%s)", pattern);
    }
    job->excluded_pattern = g_regex_new(all->str, G_REGEX_RAW, 0, NULL);
    if (job->excluded_pattern == NULL || json_get_text(section, "include") != NULL ||
        regex_finds(OPTION("--(?:extend-)?exclude"), job->command))
        check_instead(job, ".");
}

/* cargo knows the edition, and which files are modules. */
void adapt_rustfmt(LintJob *job, G_GNUC_UNUSED const json_t *settings)
{
    if (regex_finds(REGEX("\\bcargo\\s"), job->command))
        check_instead(job, "");
}

/* Given files, it would miss what they break elsewhere, and check what `paths` leaves out. */
void adapt_phpstan(LintJob *job, const json_t *settings)
{
    if (regex_finds(REGEX("(?m)^\\s++paths\\s*+:"), json_string_value(settings)))
        check_instead(job, "");
}

void prepare_biome(LintJob *job, G_GNUC_UNUSED const json_t *settings)
{
    g_autofree char *program =
        regex_capture(REGEX("(?s)^(.*?biome\\S*+)\\s++(?:check|ci|format)\\b"), job->command);
    g_autofree char *config = regex_capture(REGEX("(\\s--config-path[= ]++\\S++)"), job->command);
    if (program != NULL)
        text_setf(&job->fix, "%s format --write%s {files}", program, config ?: "");
}

/* Each major version refuses the other's settings and options. Both print lines by default. */
void prepare_golangci(LintJob *job, const json_t *settings)
{
    if (settings == NULL)
        return;
    job->options = json_object_get(settings, "version") != NULL
                       ? GOLANGCI_OPTIONS " --output.text.path=stdout"
                                          " --output.text.print-issued-lines=false"
                       : GOLANGCI_OPTIONS " --out-format=line-number --print-issued-lines=false";
}

/* Unless it is told otherwise, hadolint fails on its warnings, which most of its rules are. */
void prepare_hadolint(LintJob *job, const json_t *settings)
{
    g_autofree char *option = regex_capture(OPTION("-t|--failure-threshold"), job->command);
    const char *threshold = option ?: json_get_text(settings, "failure-threshold");
    job->warnings_fail = !strings_contain(STRINGS("error", "none", "ignore"), threshold);
}
