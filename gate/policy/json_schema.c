#include "gate/policy/json_schema.h"

#include "gate/policy/policy.h"

static json_t *section_schema(const Section *section);

static json_t *scalar_schema(void)
{
    return json_pack("{s:[sss]}", "type", "string", "number", "boolean");
}

static json_t *either(json_t *left, json_t *right)
{
    return json_pack("{s:[oo]}", "anyOf", left, right);
}

static json_t *one_or_list(json_t *item)
{
    return either(json_deep_copy(item), json_pack("{s:s,s:o}", "type", "array", "items", item));
}

static json_t *map_of(json_t *value)
{
    return json_pack("{s:s,s:o}", "type", "object", "additionalProperties", value);
}

static json_t *enum_of(Strings choices)
{
    return json_pack("{s:o}", "enum", json_strings(choices));
}

static json_t *action_schema(void)
{
    /* Editors that follow YAML 1.1 read a bare `off` as false. */
    return either(enum_of(action_names), json_pack("{s:b}", "const", false));
}

static json_t *rules_schema(void)
{
    json_t *severities = json_strings(severity_names);
    json_array_append_new(severities, json_text("other"));
    json_t *by_severity = map_of(action_schema());
    json_object_set_new(by_severity, "propertyNames", json_pack("{s:o}", "enum", severities));
    return map_of(either(action_schema(), by_severity));
}

static json_t *type_schema(const Field *field)
{
    switch (field->type) {
    case FIELD_TEXT:
    case FIELD_RULE:
        return scalar_schema();
    case FIELD_TEXTS:
        return one_or_list(scalar_schema());
    case FIELD_FLAG:
        return either(json_pack("{s:s}", "type", "boolean"),
                      enum_of(STRINGS("on", "off", "yes", "no")));
    case FIELD_CHOICE:
        return strings_contain(field->choices, "on")
                   ? either(json_pack("{s:s}", "type", "boolean"), enum_of(field->choices))
                   : enum_of(field->choices);
    case FIELD_COUNT:
        return json_pack("{s:s,s:i}", "type", "integer", "minimum", 0);
    case FIELD_SIZE:
    case FIELD_DURATION:
        return json_pack("{s:s,s:s}", "type", "string", "pattern", "^([0-9.]+ *[A-Za-z]+ *)+$");
    case FIELD_ENV:
        return either(one_or_list(scalar_schema()),
                      map_of(either(scalar_schema(), json_pack("{s:s}", "type", "null"))));
    case FIELD_HINTS:
        return map_of(one_or_list(scalar_schema()));
    case FIELD_RULES:
    case FIELD_STRICTER_RULES:
        return rules_schema();
    case FIELD_SECTION:
        return section_schema(field->section);
    case FIELD_SECTIONS:
        return one_or_list(section_schema(field->section));
    case FIELD_SANDBOX:
        return json_pack("{s:[{s:s}]}", "allOf", "$ref", "#/properties/sandbox");
    }
    g_assert_not_reached();
}

static json_t *section_schema(const Section *section)
{
    json_t *properties = json_object();
    g_autoptr(json_t) required = json_array();
    for (const Field *field = section->fields; field->key != NULL; field++) {
        json_t *property = json_pack("{s:s}", "description", field->help);
        json_object_update_new(property, type_schema(field));
        if (field->fallback != NULL && field->type == FIELD_COUNT)
            json_put_int(property, "default", g_ascii_strtoll(field->fallback, NULL, 10));
        else if (field->fallback != NULL && field->type == FIELD_FLAG)
            json_put_bool(property, "default",
                          strings_contain(STRINGS("true", "on", "yes"), field->fallback));
        else
            json_put_text(property, "default", field->fallback);
        json_object_set_new(properties, field->key, property);
        if (field->required)
            json_array_append_new(required, json_text(field->key));
    }
    json_t *schema = json_pack("{s:s,s:b,s:o}", "type", "object", "additionalProperties", false,
                               "properties", properties);
    if (json_array_size(required) > 0)
        json_object_set(schema, "required", required);
    if (section->turn_off != NULL)
        schema = either(json_pack("{s:[]}", "const"), schema);
    return section->shorthand != NULL ? either(scalar_schema(), schema) : schema;
}

json_t *policy_json_schema(void)
{
    json_t *schema = json_pack("{s:s,s:s}", "$schema", "http://json-schema.org/draft-07/schema#",
                               "title", "gate policy (.gate.yml)");
    json_object_update_new(schema, section_schema(&policy_section));
    return schema;
}
