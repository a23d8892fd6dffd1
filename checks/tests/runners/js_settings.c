#include "checks/tests/runners/js_settings.h"

#include "checks/project/package_scripts.h"
#include "checks/project/settings.h"
#include "gate/base/regex.h"

enum { TEXT_LIMIT = 64 * 1024 };

#define STRING "(?:'(?:[^'\\\\\\n]|\\\\.)*+'|\"(?:[^\"\\\\\\n]|\\\\.)*+\"|`[^`$]*+`)"
#define OBJECT "(\\{(?:" STRING "|[^{}]|(?-1))*+\\})"
#define KEY "(?<![\\w$])['\"]?([\\w-]++)['\"]?\\s*+:\\s*+"

static char *as_javascript(const char *name, const char *text)
{
    if (!regex_finds(REGEX("(rc|\\.ya?ml)$"), name))
        return regex_remove(REGEX(STRING "(*SKIP)(*FAIL)|//.*+|/\\*(?s:.*?)\\*/"), text);
    const Blob blob = blob_of_string("settings.yml", text);
    g_autoptr(json_t) document = settings_parse_yaml(&blob);
    return json_is_object(document) ? json_format(document) : NULL;
}

char *js_settings_read(const Project *project, const char *dir, const char *stem,
                       const char *member)
{
    FOR_EACH_STRING(extension, STRINGS(".ts", ".mts", ".cts", ".js", ".mjs", ".cjs", ".yaml",
                                       ".yml", ".jsonc", ".json", "")) {
        g_autofree char *name = g_strconcat(stem, extension, NULL);
        g_autofree char *text = project_read(project, dir, name);
        if (text != NULL)
            return strlen(text) <= TEXT_LIMIT ? as_javascript(name, text) : NULL;
    }
    g_autoptr(json_t) manifest = member != NULL ? package_json_read(project, dir) : NULL;
    const json_t *settings = member != NULL ? json_object_get(manifest, member) : NULL;
    return json_is_object(settings) ? json_format(settings) : NULL;
}

/* What follows the key and its colon. NULL unless there is exactly one such. */
static const char *find_value(const char *text, const char *key)
{
    const char *value = NULL;
    FOR_EACH_MATCH(match, REGEX(KEY), text ?: "") {
        g_autofree char *name = g_match_info_fetch(match, 1);
        int end = 0;
        if (!text_equal(name, key) || !g_match_info_fetch_pos(match, 0, NULL, &end))
            continue;
        if (value != NULL)
            return NULL;
        value = text + end;
    }
    return value;
}

char *js_settings_section(const char *text, const char *key)
{
    g_autofree char *object = regex_capture(REGEX("^" OBJECT), find_value(text, key));
    return object != NULL ? regex_remove(REGEX(STRING "(*SKIP)(*FAIL)|" OBJECT), object + 1) : NULL;
}

GStrv js_settings_list(const char *text, const char *key)
{
    g_autofree char *value =
        regex_capture(REGEX("^(" STRING "|\\[(?:\\s*+" STRING "\\s*+,?)*+\\s*+])\\s*+[,}]"),
                      find_value(text, key));
    if (value == NULL)
        return NULL;
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    FOR_EACH_MATCH(match, REGEX(STRING), value) {
        g_autofree char *quoted = g_match_info_fetch(match, 0);
        g_autofree char *inside = g_strndup(quoted + 1, strlen(quoted) - 2);
        g_autofree char *plain = regex_replace(REGEX("\\\\(.)"), inside, "\\1");
        g_strv_builder_add(list, plain);
    }
    return g_strv_builder_end(list);
}
