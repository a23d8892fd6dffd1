/* What a function's signature, its documentation and its body say of its parameters. */
#include "checks/tests/behavior/plan/declared.h"

#include "checks/tests/behavior/plan/implied.h"
#include "checks/tests/behavior/plan/literal.h"
#include "gate/base/regex.h"

enum { DOCUMENTATION_LIMIT = 8 * KIB, PARAMETERS_LIMIT = 40 };

/* The comment that ends on the line before it, or "". */
static char *find_comment(const Callable *callable)
{
    const char *text = callable->source->text->bytes;
    size_t end = callable->item->whole.start;
    size_t start = end - MIN(end, DOCUMENTATION_LIMIT);
    const char *comment = g_strrstr_len(text + start, (gssize)(end - start), "/**");
    g_autofree char *before = comment != NULL ? g_strndup(comment, text + end - comment) : NULL;
    bool is_its_own = regex_finds(REGEX("(?s)^(?:(?!\\*/).)*+\\*/\\s*+[^\\n]*+$"), before);
    return g_strdup(is_its_own ? before : "");
}

/* As JSDoc, Sphinx, Google and NumPy write it. */
static char *find_documented_type(const char *documentation, const char *name, bool *is_optional)
{
    const GRegex *line =
        REGEX("(?mJ)@param +\\{(?<type>.+?)(?<optional>=)?\\} +(?<optional>\\[)?(?<name>[\\w$.]+)|"
              ":type (?<name>\\w+): *(?<type>.+)|:param (?<type>[\\w[\\]]+) (?<name>\\w+):|"
              "^ +(?<name>\\w+) (?|\\((?<type>[^,)]+).*\\):|: (?<type>[^,\\n]+))");
    g_autoptr(GString) fields = g_string_new(NULL);
    g_autofree char *type = NULL;
    FOR_EACH_MATCH(match, line, documentation) {
        g_autofree char *own = g_match_info_fetch_named(match, "name");
        g_autofree char *own_type = g_match_info_fetch_named(match, "type");
        g_autofree char *optional = g_match_info_fetch_named(match, "optional");
        const char *rest = g_str_has_prefix(own, name) ? own + strlen(name) : "other";
        if (*rest == '.')
            g_string_append_printf(fields, "%s%s: %s;", rest + 1, text_empty(optional) ? "" : "?",
                                   own_type);
        if (*rest != '\0')
            continue;
        text_set(&type, own_type);
        *is_optional |= !text_empty(optional);
    }
    return fields->len > 0 ? g_strdup_printf("{%s}", fields->str) : g_steal_pointer(&type);
}

static json_t *describe(TypeScope scope, const Parameter *parameter, const char *documentation,
                        const char *body, bool is_optional)
{
    const char *name = parameter->name + strspn(parameter->name, "*.");
    g_autofree char *documented = find_documented_type(documentation, name, &is_optional);
    g_autofree char *by_name = parameter->type == NULL
                                   ? implied_by_name(scope.module, scope.modules->language, name)
                                   : NULL;
    g_autofree char *type = g_strdup(parameter->type ?: (*name == '{' ? name : by_name ?: documented));
    if (*parameter->name == '*' && type != NULL)
        text_setf(&type, "list[%s]", type);
    g_autoptr(json_t) samples =
        declared_samples(scope, g_str_has_prefix(parameter->name, "**") ? NULL : type);
    Value *usual = parameter->default_value != NULL
                       ? literal_parse(scope.module, parameter->default_value)
                       : NULL;
    declared_add_default(scope, samples, json_incref(usual), parameter->type);
    if (parameter->type == NULL && name == parameter->name) {
        g_autofree char *checked = implied_by_checks(body, name);
        g_autoptr(json_t) more = declared_samples(scope, checked);
        json_array_extend(samples, more);
    }
    return json_pack(
        "{ss sb so sO so* sb sb}", "t", "argument", "is_typed",
        declared_is_strict(scope, parameter->type) && !g_str_has_prefix(parameter->name, "**"),
        "name", json_text(name), "v", samples, "default", usual, "spreads", name != parameter->name,
        "is_optional", is_optional || parameter->default_value != NULL || name != parameter->name);
}

static bool has_question_mark(const Callable *callable, const Parameter *parameter)
{
    g_autofree char *head =
        range_text((Range){callable->item->whole.start, callable->item->body.start},
                   callable->source->text->bytes);
    g_autofree char *marked = g_strconcat(parameter->name, "?", NULL);
    const char *found = strstr(head, marked);
    return found != NULL && found > head && !g_ascii_isalnum(found[-1]);
}

/* Those before a "/" or a "*args" go by position, and so none of them can be left out. */
static void require_positions(json_t *parameters)
{
    FOR_EACH_ITEM(parameter, parameters) {
        if (json_get_bool(parameter, "by_name") && value_size(parameter) > 0)
            json_object_update_new(parameter,
                                   json_pack("{sb sb}", "by_name", false, "is_optional", false));
    }
}

json_t *declared_parameters(TypeScope scope, const Callable *callable)
{
    Range range = callable->item->body;
    range.end = MIN(range.end, range.start + DOCUMENTATION_LIMIT);
    g_autofree char *body = range_text(range, callable->source->text->bytes);
    g_autofree char *comment = find_comment(callable);
    g_autofree char *documentation = g_strconcat(comment, body, NULL);
    const GPtrArray *declared = callable->item->parameters;
    json_t *parameters = json_array();
    bool follows_star = false;
    for (size_t i = callable->has_receiver; i < MIN(declared->len, PARAMETERS_LIMIT); i++) {
        const Parameter *parameter = declared->pdata[i];
        bool is_star = parameter->name[0] == '*' && parameter->name[1] != '*';
        if (text_equal(parameter->name, "/") || (is_star && parameter->name[1] != '\0'))
            require_positions(parameters);
        if (!text_equal(parameter->name, "/") && !text_equal(parameter->name, "*")) {
            json_t *entry = describe(scope, parameter, documentation, body,
                                     has_question_mark(callable, parameter));
            json_put_int(entry, "at", (json_int_t)json_array_size(parameters));
            json_put_bool(entry, "by_name",
                          scope.modules->language->has_named_arguments && !is_star &&
                              (follows_star || json_get_bool(entry, "is_optional")));
            json_array_append_new(parameters, entry);
        }
        follows_star |= is_star;
    }
    return parameters;
}
