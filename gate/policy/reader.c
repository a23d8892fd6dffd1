#include "gate/policy/reader.h"

#include "gate/base/glob.h"
#include "gate/policy/quantity.h"

bool refuse(const Policy *policy, const YamlNode *node, GError **error, const char *format, ...)
{
    g_autofree char *problem = FORMATTED(format);
    return fail(error, GATE_ERROR_INPUT, "%s:%u:%u: %s", policy->source->path, node->line,
                node->column, problem);
}

/* Puts the node's place before an error that a check has set. */
static bool place(const Policy *policy, const YamlNode *node, GError **error)
{
    g_prefix_error(error, "%s:%u:%u: ", policy->source->path, node->line, node->column);
    return false;
}

int read_choice(const Policy *policy, const YamlNode *node, const char *what, Strings choices,
                GError **error)
{
    int index = vocabulary_find(choices, yaml_text(node));
    if (index >= 0)
        return index;
    g_autofree char *all = g_strjoinv(", ", (char **)choices);
    if (node->kind != YAML_SCALAR)
        refuse(policy, node, error, "expected one word here: %s", all);
    else
        refuse(policy, node, error, "unknown %s `%s`; did you mean `%s`? (known: %s)", what,
               node->text, text_nearest(node->text, choices), all);
    return -1;
}

static const char *read_text(Policy *policy, const Field *field, const YamlNode *node,
                             GError **error)
{
    if (node->kind != YAML_SCALAR || node->tag != NULL) {
        refuse(policy, node, error,
               "`%s` takes text here; quote it if it holds `: ` or starts with `[`, `{` or `!`",
               field->key);
        return NULL;
    }
    const char *text = policy_keep(policy, g_strstrip(g_strdup(node->text)));
    bool valid = text_empty(text) ? refuse(policy, node, error, "`%s` is empty", field->key)
                                  : field->check == NULL || field->check(text, error) ||
                                        place(policy, node, error);
    return valid ? text : NULL;
}

/* A list's items; anything else is a list of itself. */
static size_t item_count(const YamlNode *node)
{
    return node->kind == YAML_LIST ? node->items->len : 1;
}

static const YamlNode *item_at(const YamlNode *node, size_t index)
{
    return node->kind == YAML_LIST ? node->items->pdata[index] : node;
}

/* `a, b` without its brackets is one text to YAML, and would match nothing. */
static bool read_split(Policy *policy, const Field *field, const YamlNode *node, GPtrArray *texts,
                       GError **error)
{
    bool splits = !field->keeps_commas && node->kind == YAML_SCALAR;
    g_auto(GStrv) items = splits ? glob_split(node->text) : NULL;
    YamlNode item = *node;
    size_t count = items != NULL ? g_strv_length(items) : 0;
    for (size_t i = 0; i < MAX(count, 1); i++) {
        item.text = count > 0 ? items[i] : node->text;
        const char *text = read_text(policy, field, &item, error);
        if (text == NULL)
            return false;
        g_ptr_array_add(texts, (char *)text);
    }
    return true;
}

static bool read_texts(Policy *policy, const Field *field, const YamlNode *node, Strings *out,
                       GError **error)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    for (size_t i = 0; i < item_count(node); i++) {
        if (!read_split(policy, field, item_at(node, i), texts, error))
            return false;
    }
    g_ptr_array_add(texts, NULL);
    *out = policy_keep(policy, g_ptr_array_steal(texts, NULL));
    return true;
}

static bool read_environment(Policy *policy, const YamlNode *node, Strings *out, GError **error)
{
    bool is_map = node->kind == YAML_MAP;
    size_t count = is_map ? node->keys->len : item_count(node);
    const char **settings = policy_keep(policy, g_new0(const char *, count + 1));
    *out = settings;
    for (size_t i = 0; i < count; i++) {
        const YamlNode *name = is_map ? node->keys->pdata[i] : item_at(node, i);
        const YamlNode *value = is_map ? node->items->pdata[i] : NULL;
        size_t length = strspn(name->text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
        if (length == 0 || (name->text[length] != '\0' && (is_map || name->text[length] != '=')))
            return refuse(policy, name, error, "expected the name of a variable, such as TZ");
        if (value != NULL && value->kind != YAML_SCALAR)
            return refuse(policy, value, error, "the value of %s must be text", name->text);
        settings[i] = policy_keep(policy, value == NULL || yaml_is_null(value)
                                              ? g_strdup(name->text)
                                              : g_strconcat(name->text, "=", value->text, NULL));
    }
    return true;
}

static bool read_hints(Policy *policy, const Field *field, const YamlNode *node, GPtrArray **out,
                       GError **error)
{
    if (node->kind != YAML_MAP)
        return refuse(policy, node, error, "`%s` takes a map, such as {a: [b, c]}", field->key);
    *out = policy_new_list(policy);
    for (size_t i = 0; i < node->keys->len; i++) {
        Hint *hint = policy_keep(policy, g_new0(Hint, 1));
        hint->key = policy_keep(policy, g_strdup(yaml_text(node->keys->pdata[i])));
        g_ptr_array_add(*out, hint);
        if (!read_texts(policy, field, node->items->pdata[i], &hint->values, error))
            return false;
    }
    return true;
}

static bool read_sections(Policy *policy, const Field *field, const YamlNode *node, GPtrArray **out,
                          GError **error)
{
    *out = policy_new_list(policy);
    for (size_t i = 0; i < item_count(node); i++) {
        const YamlNode *item = item_at(node, i);
        if (yaml_is_null(item))
            return refuse(policy, item, error, "this item of `%s` is empty; remove it", field->key);
        void *value = policy_keep(policy, g_malloc0(field->section->size));
        g_ptr_array_add(*out, value);
        if (!read_section(policy, field->section, item, value, error))
            return false;
    }
    return true;
}

static bool read_number(Policy *policy, const Field *field, const YamlNode *node, guint64 *out,
                        GError **error)
{
    const char *text = read_text(policy, field, node, error);
    if (text == NULL)
        return false;
    if (field->type == FIELD_SIZE)
        return quantity_parse_size(text, out, error) || place(policy, node, error);
    if (field->type == FIELD_DURATION)
        return quantity_parse_duration(text, out, error) || place(policy, node, error);
    return g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, out, NULL) ||
           refuse(policy, node, error, "`%s` takes a whole number, not `%s`", field->key, text);
}

static bool read_word(const Policy *policy, const Field *field, const YamlNode *node, void *out,
                      GError **error)
{
    static const char *const flags[] = {"false", "true", "off", "on", "no", "yes", NULL};
    bool is_flag = field->type == FIELD_FLAG;
    YamlNode word = *node;
    int as_flag = vocabulary_find(flags, yaml_text(node));
    if (as_flag >= 0 && strings_contain(field->choices, "on"))
        word.text = as_flag % 2 == 1 ? "on" : "off";
    int index = read_choice(policy, &word, "value", is_flag ? flags : field->choices, error);
    if (is_flag)
        *(bool *)out = index % 2 == 1;
    else
        *(int *)out = index;
    return index >= 0;
}

static bool read_entries(Policy *policy, const Section *section, const YamlNode *node, void *value,
                         bool inherited, GError **error);

static bool read_field(Policy *policy, const Field *field, const YamlNode *node, void *out,
                       GError **error)
{
    switch (field->type) {
    case FIELD_TEXT:
    case FIELD_RULE:
        *(const char **)out = read_text(policy, field, node, error);
        return *(const char **)out != NULL &&
               (field->type == FIELD_TEXT || check_rule_pattern(policy, node, error));
    case FIELD_TEXTS:
        return read_texts(policy, field, node, out, error);
    case FIELD_FLAG:
    case FIELD_CHOICE:
        return read_word(policy, field, node, out, error);
    case FIELD_COUNT:
    case FIELD_SIZE:
    case FIELD_DURATION:
        return read_number(policy, field, node, out, error);
    case FIELD_ENV:
        return read_environment(policy, node, out, error);
    case FIELD_HINTS:
        return read_hints(policy, field, node, out, error);
    case FIELD_RULES:
    case FIELD_STRICTER_RULES:
        return read_rules(policy, node, field->type == FIELD_STRICTER_RULES, out, error);
    case FIELD_SECTION:
        return read_section(policy, field->section, node, out, error);
    case FIELD_SECTIONS:
        return read_sections(policy, field, node, out, error);
    case FIELD_SANDBOX:
        return read_entries(policy, &sandbox_section, node, out, true, error);
    }
    g_assert_not_reached();
}

static bool fill_default(Policy *policy, const Field *field, void *out, GError **error)
{
    if (field->type == FIELD_SECTION)
        return read_section(policy, field->section, NULL, out, error);
    const YamlNode fallback = {.kind = YAML_SCALAR, .text = field->fallback};
    return field->fallback == NULL || read_field(policy, field, &fallback, out, error);
}

/* For each field of the section, the node that gives it, or NULL. The caller frees the array. */
static const YamlNode **match_keys(const Policy *policy, const Section *section,
                                   const YamlNode *node, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const Field *field = section->fields; field->key != NULL; field++)
        g_strv_builder_add(builder, field->key);
    g_auto(GStrv) keys = g_strv_builder_end(builder);
    g_autofree const YamlNode **given = g_new0(const YamlNode *, g_strv_length(keys) + 1);
    if (node == NULL || yaml_is_null(node))
        return g_steal_pointer(&given);
    if (node->kind == YAML_SCALAR && section->shorthand != NULL) {
        given[vocabulary_find((Strings)keys, section->shorthand)] = node;
        return g_steal_pointer(&given);
    }
    if (node->kind != YAML_MAP) {
        g_autofree char *all = g_strjoinv(", ", keys);
        refuse(policy, node, error, "expected %s`key: value` pairs here (keys: %s)",
               section->shorthand != NULL ? "one command, or " : "", all);
        return NULL;
    }
    for (size_t i = 0; i < node->keys->len; i++) {
        const YamlNode *key = node->keys->pdata[i];
        int index = read_choice(policy, key, "key", (Strings)keys, error);
        if (index < 0 || (given[index] != NULL &&
                          !refuse(policy, key, error, "`%s` is repeated; keep one", keys[index])))
            return NULL;
        given[index] = node->items->pdata[i];
    }
    return g_steal_pointer(&given);
}

static bool read_entries(Policy *policy, const Section *section, const YamlNode *node, void *value,
                         bool inherited, GError **error)
{
    g_autofree const YamlNode **given = match_keys(policy, section, node, error);
    if (given == NULL)
        return false;
    for (const Field *field = section->fields; field->key != NULL; field++) {
        const YamlNode *member = given[field - section->fields];
        void *out = (char *)value + field->offset;
        if (field->type == FIELD_SANDBOX)
            *(SandboxSettings *)out = policy->sandbox;
        if (yaml_is_null(member) && field->required && !yaml_is_null(node))
            return refuse(policy, node, error, "`%s` is missing here. %s", field->key, field->help);
        bool read = !yaml_is_null(member) ? read_field(policy, field, member, out, error)
                                          : inherited || fill_default(policy, field, out, error);
        if (!read)
            return false;
    }
    if (yaml_is_null(node) && section->when_absent != NULL)
        section->when_absent(value);
    return yaml_is_null(node) || section->check == NULL || section->check(value, error) ||
           place(policy, node, error);
}

static bool says_off(const YamlNode *node)
{
    return node != NULL &&
           (node->kind == YAML_LIST
                ? node->items->len == 0
                : node->plain &&
                      vocabulary_find(STRINGS("off", "false", "no", "none"), node->text) >= 0);
}

bool read_section(Policy *policy, const Section *section, const YamlNode *node, void *value,
                  GError **error)
{
    bool is_off = section->turn_off != NULL && says_off(node);
    if (!read_entries(policy, section, is_off ? NULL : node, value, false, error))
        return false;
    if (is_off)
        section->turn_off(value);
    return true;
}
