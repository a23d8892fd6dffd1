#include "gate/policy/writer.h"

#include <stdlib.h>

#include "gate/base/digest.h"
#include "gate/base/regex.h"
#include "gate/policy/quantity.h"

static json_t *section_to_json(const Policy *policy, const Section *section, const void *value);

static json_t *setting_to_json(const RuleSetting *setting)
{
    json_t *map = json_object();
    bool uniform = true;
    for (Severity severity = 0; severity < SEVERITY_COUNT; severity++) {
        Action action = setting->actions.of[severity];
        uniform &= setting->given[severity] && action == setting->actions.of[0];
        if (setting->given[severity])
            json_put_text(map, severity_names[severity], action_names[action]);
    }
    if (!uniform)
        return map;
    json_decref(map);
    return json_text(action_names[setting->actions.of[0]]);
}

static json_t *list_to_json(const Policy *policy, const Field *field, const GPtrArray *list)
{
    if (list == NULL)
        return NULL;
    json_t *json = field->type == FIELD_SECTIONS ? json_array() : json_object();
    FOR_EACH(const void, item, list) {
        const Hint *hint = item;
        const RuleSetting *setting = item;
        if (field->type == FIELD_SECTIONS)
            json_array_append_new(json, section_to_json(policy, field->section, item));
        else if (field->type == FIELD_HINTS)
            json_put_strings(json, hint->key, hint->values);
        else
            json_object_set_new(json, setting->pattern, setting_to_json(setting));
    }
    return json;
}

static json_t *quantity_to_json(const Field *field, guint64 value)
{
    if (value == 0)
        return NULL;
    g_autofree char *text =
        field->type == FIELD_SIZE ? quantity_format_size(value) : quantity_format_duration(value);
    return json_text(text);
}

/* A command's sandbox shows only where it differs from the top-level one. */
static json_t *own_sandbox_to_json(const Policy *policy, const SandboxSettings *sandbox)
{
    json_t *own = section_to_json(policy, &sandbox_section, sandbox);
    g_autoptr(json_t) shared = section_to_json(policy, &sandbox_section, &policy->sandbox);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(shared, key, value) {
        if (json_equal(value, json_object_get(own, key)))
            json_object_del(own, key);
    }
    return own;
}

/* NULL for what was not given and has no default. */
static json_t *field_to_json(const Policy *policy, const Field *field, const void *value)
{
    switch (field->type) {
    case FIELD_TEXT:
    case FIELD_RULE:
        return json_text(*(const char *const *)value);
    case FIELD_TEXTS:
    case FIELD_ENV:
        return *(const Strings *)value != NULL ? json_strings(*(const Strings *)value) : NULL;
    case FIELD_FLAG:
        return json_boolean(*(const bool *)value);
    case FIELD_CHOICE:
        return json_text(field->choices[*(const int *)value]);
    case FIELD_COUNT:
        return json_integer(*(const json_int_t *)value);
    case FIELD_SIZE:
    case FIELD_DURATION:
        return quantity_to_json(field, *(const guint64 *)value);
    case FIELD_HINTS:
    case FIELD_RULES:
    case FIELD_STRICTER_RULES:
    case FIELD_SECTIONS:
        return list_to_json(policy, field, *(const GPtrArray *const *)value);
    case FIELD_SECTION:
        return section_to_json(policy, field->section, value);
    case FIELD_SANDBOX:
        return own_sandbox_to_json(policy, value);
    }
    g_assert_not_reached();
}

static json_t *section_to_json(const Policy *policy, const Section *section, const void *value)
{
    json_t *json = json_object();
    for (const Field *field = section->fields; field->key != NULL; field++) {
        g_autoptr(json_t) member =
            field_to_json(policy, field, (const char *)value + field->offset);
        if (member == NULL && field->required) {
            json_object_clear(json);
            break;
        }
        /* An empty `agents.rules` says something: that the defaults are dropped. */
        if (member != NULL && (!json_is_object(member) || json_object_size(member) > 0 ||
                               field->type == FIELD_STRICTER_RULES))
            json_object_set(json, field->key, member);
    }
    return json;
}

json_t *policy_to_json(const Policy *policy)
{
    return section_to_json(policy, &policy_section, policy);
}

static void append_json(GString *out, const json_t *value)
{
    char *text = json_dumps(value, JSON_ENCODE_ANY);
    g_string_append(out, text);
    free(text);
}

void yaml_append_text(GString *out, const char *text)
{
    const GRegex *plain = REGEX("^(?!(?i:null|true|false|on|off|yes|no|y|n)\\z)"
                                "(?:[A-Za-z_./]|\\d+[A-Za-z])[\\w ./*=+@-]*(?<! )\\z");
    g_autoptr(json_t) value = json_text(text);
    if (regex_finds(plain, text))
        g_string_append(out, text);
    else
        append_json(out, value);
}

/* The map's first key continues the current line; the others are indented by `depth`. */
static void append_map(GString *out, json_t *map, int depth);

static void append_value(GString *out, json_t *value, int depth)
{
    if (json_is_object(value) && json_object_size(value) > 0) {
        g_string_append_printf(out, "\n%*s", depth + 2, "");
        append_map(out, value, depth + 2);
    } else if (json_object_size(json_array_get(value, 0)) > 0) {
        g_string_append_c(out, '\n');
        for (size_t i = 0; i < json_array_size(value); i++) {
            g_string_append_printf(out, "%*s- ", depth + 2, "");
            append_map(out, json_array_get(value, i), depth + 4);
        }
    } else {
        g_string_append_c(out, ' ');
        if (json_is_string(value))
            yaml_append_text(out, json_string_value(value));
        else
            append_json(out, value);
        g_string_append_c(out, '\n');
    }
}

static void append_map(GString *out, json_t *map, int depth)
{
    const char *key = NULL;
    json_t *value = NULL;
    int indent = 0;
    json_object_foreach(map, key, value) {
        g_string_append_printf(out, "%*s", indent, "");
        yaml_append_text(out, key);
        g_string_append_c(out, ':');
        append_value(out, value, depth);
        indent = depth;
    }
}

void yaml_append_member(GString *out, const char *key, const json_t *value, int depth)
{
    g_autoptr(json_t) map = json_pack("{sO}", key, value);
    g_string_append_printf(out, "%*s", depth, "");
    append_map(out, map, depth);
}

char *policy_to_yaml(const Policy *policy)
{
    g_autoptr(json_t) json = policy_to_json(policy);
    GString *out = g_string_new(NULL);
    append_map(out, json, 0);
    if (policy->lint == NULL)
        g_string_append(out, "# lint: detected from the linters' settings in the base\n");
    if (policy->test == NULL)
        g_string_append(out, "# test: detected from the runners' settings and tests in the base\n");
    return g_string_free(out, FALSE);
}

char *policy_digest(const Policy *policy)
{
    g_autoptr(json_t) json = policy_to_json(policy);
    return json_digest(json, DIGEST_STRONG);
}
