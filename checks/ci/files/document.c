#include "checks/ci/files/document.h"

#include "checks/project/settings.h"
#include "checks/project/symlinks.h"
#include "gate/base/formats/json_loop.h"
#include "gate/base/formats/yaml.h"

/* Aliases repeat a text, and each copy takes memory here. */
#define EXPANDED_LIMIT (8 * MIB)

static json_t *convert_scalar(const YamlNode *node)
{
    if (yaml_is_null(node))
        return json_null();
    if (node->plain && g_ascii_strcasecmp(node->text, "true") == 0)
        return json_true();
    if (node->plain && g_ascii_strcasecmp(node->text, "false") == 0)
        return json_false();
    return json_text(node->text);
}

static json_t *convert(const YamlNode *node, size_t *size)
{
    if (*size > EXPANDED_LIMIT)
        return json_null();
    *size += strlen(node->text);
    if (node->kind == YAML_SCALAR)
        return convert_scalar(node);
    json_t *json = node->kind == YAML_MAP ? json_object() : json_array();
    for (size_t i = 0; i < node->items->len; i++) {
        json_t *item = convert(node->items->pdata[i], size);
        const char *key = node->kind == YAML_MAP ? yaml_text(node->keys->pdata[i]) : NULL;
        *size += strlen(key ?: "");
        if (key != NULL)
            json_object_set_new(json, key, item);
        else
            json_array_append_new(json, item);
    }
    return text_equal(node->tag, CI_REFERENCE) ? json_pack("{so}", CI_REFERENCE, json) : json;
}

json_t *ci_document_parse(const Blob *blob, GError **error)
{
    g_autoptr(YamlFile) file = yaml_file_parse(blob, error);
    if (file == NULL)
        return NULL;
    /* In GitLab's files a header may come first. */
    const YamlNode *top = list_at(file->documents, file->documents->len - 1);
    if (top == NULL || top->kind != YAML_MAP)
        return fail_null(error, GATE_ERROR_INPUT, "%s: expected a map", blob->path);
    size_t size = 0;
    g_autoptr(json_t) json = convert(top, &size);
    if (size > EXPANDED_LIMIT)
        return fail_null(error, GATE_ERROR_LIMIT, "%s: its aliases make it too large", blob->path);
    return g_steal_pointer(&json);
}

json_t *ci_document_read(const Project *project, const char *path, GError **error)
{
    g_autoptr(Blob) blob =
        symlinks_read(project->view, &project->commit, path, SETTINGS_SIZE_LIMIT, error);
    return blob != NULL ? ci_document_parse(blob, error) : NULL;
}

json_t *ci_get_path(const json_t *json, Strings keys)
{
    FOR_EACH_STRING(key, keys)
        json = json_object_get(json, key);
    return (json_t *)json;
}

const char *ci_text(const json_t *value)
{
    if (json_is_boolean(value))
        return json_is_true(value) ? "true" : "false";
    return json_string_value(value);
}

json_t *ci_list(const json_t *value)
{
    if (json_is_array(value))
        return json_incref((json_t *)value);
    return value == NULL || json_is_null(value) ? json_array() : json_pack("[O]", value);
}

bool ci_list_has(const json_t *list, const char *text)
{
    FOR_EACH_ITEM(item, list) {
        if (text != NULL && text_equal(json_string_value(item), text))
            return true;
    }
    return false;
}

void ci_list_add(json_t *list, const char *text)
{
    if (!ci_list_has(list, text))
        json_array_append_new(list, json_text(text));
}

static void collect(const json_t *value, GPtrArray *texts)
{
    if (!text_empty(ci_text(value)))
        g_ptr_array_add(texts, (char *)ci_text(value));
    FOR_EACH_ITEM(item, value)
        collect(item, texts);
    FOR_EACH_MEMBER(key, member, value)
        collect(member, texts);
}

char *ci_join(const json_t *values, const char *separator)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    collect(values, texts);
    return list_join(texts, separator);
}
