#include "checks/lint/linters/adapt.h"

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

void adapt_flake8(LintJob *job, const json_t *settings)
{
    FOR_EACH_STRING(key, STRINGS("exclude", "extend-exclude", "extend_exclude")) {
        const char *list = json_get_text(tool_section(settings, "flake8"), key);
        g_auto(GStrv) patterns = g_strsplit_set(list != NULL ? list : "", ", \t\n", -1);
        FOR_EACH_STRING(pattern, patterns) {
            /* flake8's star spans folders. */
            const char *more = g_str_has_prefix(pattern, "*/") ? "*" : "";
            if (!text_empty(pattern))
                g_ptr_array_add(job->excluded, g_strconcat(more, pattern, NULL));
        }
    }
}

void adapt_mypy(LintJob *job, const json_t *settings)
{
    const json_t *section = tool_section(settings, "mypy");
    FOR_EACH_STRING(key, STRINGS("files", "packages", "modules")) {
        if (json_object_get(section, key) != NULL)
            check_instead(job, "");
    }
    if (json_object_get(section, "exclude") != NULL)
        check_instead(job, ".");
}

/* Without `--build`, a project that only refers to others checks nothing and passes. */
void adapt_tsc(LintJob *job, const json_t *settings)
{
    if (job->configured == NULL && json_array_size(json_object_get(settings, "references")) > 0)
        text_set(&job->command, "tsc --build");
}
