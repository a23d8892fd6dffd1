#include "checks/project/settings.h"

#include "gate/base/formats/ini.h"
#include "gate/base/formats/toml.h"
#include "gate/base/formats/yaml.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"

bool settings_name_matches(const char *glob, const char *name)
{
    /* Only the slower of the two knows alternatives. */
    return strchr(glob, '{') != NULL ? glob_match_path(glob, name) : glob_match_name(glob, name);
}

bool settings_file_matches(const SettingsFile *settings, const char *path)
{
    if (!settings_name_matches(path_name(settings->file), path_name(path)))
        return false;
    g_autofree char *anywhere = g_strconcat("**/", settings->file, NULL);
    return glob_match_path(anywhere, path);
}

/* tsc and eslint allow comments and trailing commas. */
static json_t *parse_commented_json(const Blob *blob)
{
    g_autoptr(Blob) strict = json_blank_comments(blob);
    return json_parse(strict, NULL);
}

json_t *settings_parse(const Blob *blob)
{
    const char *name = path_name(blob->path);
    if (g_str_has_suffix(name, ".toml") || text_equal(name, "Pipfile"))
        return toml_parse(blob, NULL);
    if (glob_match_path("{*.json,*.jsonc,brakeman.ignore}", name))
        return parse_commented_json(blob);
    if (glob_match_path("{*.ini,*.cfg,.flake8,.bandit,.coveragerc}", name))
        return ini_parse(blob);
    return NULL;
}

static json_t *from_yaml(const YamlNode *node)
{
    if (node->kind == YAML_SCALAR)
        return json_text(node->text);
    json_t *value = node->kind == YAML_MAP ? json_object() : json_array();
    for (size_t i = 0; i < list_length(node->items); i++) {
        json_t *item = from_yaml(node->items->pdata[i]);
        if (node->kind == YAML_MAP)
            json_object_set_new(value, yaml_text(node->keys->pdata[i]), item);
        else
            json_array_append_new(value, item);
    }
    return value;
}

json_t *settings_parse_yaml(const Blob *blob)
{
    g_autoptr(YamlFile) file =
        glob_match_name("*.y*ml", path_name(blob->path)) ? yaml_file_parse(blob, NULL) : NULL;
    return file != NULL && file->documents->len == 1 ? from_yaml(file->documents->pdata[0]) : NULL;
}

static void select_below(json_t *selected, const json_t *value, const char *path, Strings keys)
{
    if (strings_empty(keys)) {
        json_object_set(selected, path, (json_t *)value);
        return;
    }
    const char *key = NULL;
    const json_t *member = NULL;
    json_object_foreach((json_t *)value, key, member) {
        if (!glob_match_name(keys[0], key))
            continue;
        g_autofree char *below = g_strconcat(path, text_empty(path) ? "" : "/", key, NULL);
        select_below(selected, member, below, keys + 1);
    }
}

json_t *settings_select(const json_t *document, Strings parts)
{
    json_t *selected = json_object();
    FOR_EACH_STRING(part, parts) {
        g_auto(GStrv) keys = g_strsplit(part, "/", -1);
        select_below(selected, document, "", (Strings)keys);
    }
    return selected;
}
