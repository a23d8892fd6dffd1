#include "checks/ci/files/expression.h"

#include "checks/ci/files/document.h"
#include "checks/ci/files/job.h"
#include "gate/base/regex.h"

enum { DEPTH_LIMIT = 32 };

typedef struct {
    const char *at;
    const json_t *context;
    unsigned depth;
    bool failed;
} Parser;

static json_t *parse_either(Parser *parser);

static bool take(Parser *parser, const char *token)
{
    parser->at += strspn(parser->at, " \t\r\n");
    bool found = !parser->failed && g_str_has_prefix(parser->at, token);
    parser->at += found ? strlen(token) : 0;
    return found;
}

static char *take_name(Parser *parser, const char *signs)
{
    const char *start = parser->at;
    while (g_ascii_isalnum(*parser->at) || (*parser->at != '\0' && strchr(signs, *parser->at)))
        parser->at++;
    parser->failed |= parser->at == start;
    return g_strndup(start, parser->at - start);
}

/* Up to the closing sign, which stands for itself when doubled or, in a pattern, escaped. */
static json_t *take_quoted(Parser *parser, char sign)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (; *parser->at != '\0'; parser->at++) {
        if (*parser->at == sign && *++parser->at != sign)
            return json_text(text->str);
        if (sign == '/' && parser->at[0] == '\\' && parser->at[1] != '\0')
            g_string_append_c(text, *parser->at++);
        g_string_append_c(text, *parser->at);
    }
    parser->failed = true;
    return NULL;
}

static bool is_truthy(const json_t *value)
{
    return json_is_string(value) ? json_string_length(value) > 0
                                 : !json_is_null(value) && !json_is_false(value);
}

static bool is_equal(const json_t *left, const json_t *right)
{
    if (json_is_null(left) || json_is_null(right))
        return is_truthy(left) == is_truthy(right);
    return g_ascii_strcasecmp(ci_text(left) ?: "left", ci_text(right) ?: "right") == 0;
}

static json_t *member_of(const json_t *owner, const char *key)
{
    if (owner == NULL || key == NULL)
        return NULL;
    if (json_is_array(owner))
        return json_array_size(owner) == 0 ? json_array() : NULL;
    json_t *member = json_object_get(owner, key);
    if (member == NULL)
        return json_object_get(owner, CI_OPEN) != NULL ? NULL : json_null();
    return ci_is_unknown(json_string_value(member)) ? NULL : json_incref(member);
}

static json_t *call_format(const json_t *arguments)
{
    g_autoptr(GString) text = g_string_new(ci_text(json_array_get(arguments, 0)));
    for (size_t i = 1; i < json_array_size(arguments); i++) {
        g_autofree char *place = g_strdup_printf("{%zu}", i - 1);
        const char *value = ci_text(json_array_get(arguments, i)) ?: "";
        if (text->len * strlen(value) > CI_TEXT_LIMIT)
            return NULL;
        g_string_replace(text, place, value, 0);
    }
    return json_text(text->str);
}

static json_t *call(const char *name, const json_t *arguments)
{
    const json_t *first = json_array_get(arguments, 0);
    const json_t *second = json_array_get(arguments, 1);
    g_autofree char *whole = g_ascii_strdown(ci_text(first) ?: "", -1);
    g_autofree char *part = g_ascii_strdown(ci_text(second) ?: "", -1);
    if (strings_contain(STRINGS("always", "success", "failure", "cancelled"), name))
        return json_boolean(name[0] == 'a' || name[0] == 's');
    if (text_equal(name, "contains"))
        return json_boolean(json_is_array(first) ? ci_list_has(first, ci_text(second))
                                                 : strstr(whole, part) != NULL);
    if (text_equal(name, "startswith"))
        return json_boolean(g_str_has_prefix(whole, part));
    if (text_equal(name, "endswith"))
        return json_boolean(g_str_has_suffix(whole, part));
    if (text_equal(name, "format"))
        return call_format(arguments);
    if (!text_equal(name, "fromjson") || ci_text(first) == NULL)
        return NULL;
    g_autofree char *wrapped = g_strconcat("value: ", ci_text(first), NULL);
    const Blob blob = blob_of_string("", wrapped);
    g_autoptr(json_t) document = ci_document_parse(&blob, NULL);
    return json_incref(json_object_get(document, "value"));
}

static json_t *parse_call(Parser *parser, const char *name)
{
    g_autoptr(json_t) arguments = json_array();
    bool is_known = true;
    if (!take(parser, ")")) {
        do
            is_known &= json_array_append_new(arguments, parse_either(parser)) == 0;
        while (take(parser, ","));
        parser->failed |= !take(parser, ")");
    }
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return is_known ? call(lower, arguments) : NULL;
}

static json_t *parse_name(Parser *parser)
{
    bool is_number = g_ascii_isdigit(*parser->at);
    g_autofree char *name = take_name(parser, is_number ? "." : "_-");
    if (is_number)
        return json_text(name);
    if (strings_contain(STRINGS("true", "false", "null"), name))
        return json_loads(name, JSON_DECODE_ANY, NULL);
    return take(parser, "(") ? parse_call(parser, name)
                             : json_incref(json_object_get(parser->context, name));
}

static json_t *parse_atom(Parser *parser)
{
    if (take(parser, "(")) {
        json_t *inner = parse_either(parser);
        parser->failed |= !take(parser, ")");
        return inner;
    }
    if (take(parser, "'") || take(parser, "\""))
        return take_quoted(parser, parser->at[-1]);
    if (take(parser, "/")) {
        json_t *pattern = take_quoted(parser, '/');
        take(parser, "i");
        return pattern;
    }
    if (!take(parser, "$"))
        return parse_name(parser);
    g_autofree char *name = take_name(parser, "_");
    return member_of(json_object_get(parser->context, "env"), name);
}

static json_t *parse_operand(Parser *parser)
{
    bool negates = false, is_boolean = false;
    while (take(parser, "!")) {
        negates = !negates;
        is_boolean = true;
    }
    g_autoptr(json_t) value = parse_atom(parser);
    while (take(parser, ".") || take(parser, "[")) {
        bool is_index = parser->at[-1] == '[';
        g_autofree char *name = is_index ? NULL : take_name(parser, "_-*");
        g_autoptr(json_t) index = is_index ? parse_either(parser) : NULL;
        parser->failed |= is_index && !take(parser, "]");
        g_autoptr(json_t) owner = value;
        value = member_of(owner, name ?: ci_text(index));
    }
    return is_boolean && value != NULL ? json_boolean(is_truthy(value) != negates)
                                       : g_steal_pointer(&value);
}

static json_t *match(const json_t *text, const json_t *pattern, bool wanted)
{
    g_auto(RegexScope) scope = regex_scope_enter();
    g_autoptr(GRegex) regex = g_regex_new(ci_text(pattern) ?: "(", G_REGEX_RAW, 0, NULL);
    bool found = regex != NULL && regex_finds(regex, ci_text(text));
    return regex_check(NULL) && regex != NULL ? json_boolean(found == wanted) : NULL;
}

static json_t *parse_comparison(Parser *parser)
{
    g_autoptr(json_t) left = parse_operand(parser);
    FOR_EACH_STRING(sign, STRINGS("==", "!=", "=~", "!~", "<=", ">=", "<", ">")) {
        if (!take(parser, sign))
            continue;
        g_autoptr(json_t) right = parse_operand(parser);
        if (left == NULL || right == NULL)
            return NULL;
        if (sign[1] == '~')
            return match(left, right, sign[0] == '=');
        if (sign[0] == '=' || sign[0] == '!')
            return json_boolean(is_equal(left, right) == (sign[0] == '='));
        double gap =
            g_ascii_strtod(ci_text(left) ?: "", NULL) - g_ascii_strtod(ci_text(right) ?: "", NULL);
        return json_boolean(gap == 0 ? sign[1] == '=' : (gap < 0) == (sign[0] == '<'));
    }
    return g_steal_pointer(&left);
}

/* An operand that is `decisive` is the result. After an unknown one, only its truth is known. */
static json_t *parse_chain(Parser *parser, const char *sign, bool decisive,
                           json_t *(*parse)(Parser *))
{
    json_t *result = parse(parser);
    while (take(parser, sign)) {
        g_autoptr(json_t) next = parse(parser);
        if (result == NULL && next != NULL && is_truthy(next) == decisive) {
            result = json_is_string(next) && decisive ? NULL : json_boolean(decisive);
        } else if (result != NULL && is_truthy(result) != decisive) {
            json_decref(result);
            result = g_steal_pointer(&next);
        }
    }
    return result;
}

static json_t *parse_both(Parser *parser)
{
    return parse_chain(parser, "&&", false, parse_comparison);
}

static json_t *parse_either(Parser *parser)
{
    parser->failed |= ++parser->depth > DEPTH_LIMIT;
    json_t *value = parser->failed ? NULL : parse_chain(parser, "||", true, parse_both);
    parser->depth--;
    return value;
}

json_t *ci_evaluate(const char *expression, const json_t *context)
{
    Parser parser = {expression, context};
    g_autoptr(json_t) value = parse_either(&parser);
    return take(&parser, "") && *parser.at == '\0' ? g_steal_pointer(&value) : NULL;
}

static char *sole_expression(const char *text)
{
    return regex_capture(REGEX("(?s)^\\s*+\\$\\{\\{((?:[^}]++|}(?!}))*+)}}\\s*+\\z"), text);
}

static bool is_known_as(const json_t *condition, const json_t *context, bool truth)
{
    g_autofree char *inner = sole_expression(ci_text(condition));
    g_autoptr(json_t) value = ci_evaluate(inner ?: ci_text(condition) ?: "", context);
    return value != NULL && is_truthy(value) == truth;
}

bool ci_is_false(const json_t *condition, const json_t *context)
{
    return is_known_as(condition, context, false);
}

bool ci_is_true(const json_t *condition, const json_t *context)
{
    return is_known_as(condition, context, true);
}

char *ci_fill_text(const json_t *value, const json_t *context)
{
    const char *text = ci_text(value);
    if (text == NULL)
        return NULL;
    g_autoptr(GString) out = g_string_new(NULL);
    for (const char *start, *end; out->len < CI_TEXT_LIMIT && (start = strstr(text, "${{")) &&
                                  (end = strstr(start, "}}")) != NULL;
         text = end + strlen("}}")) {
        g_autofree char *expression = g_strndup(start + 3, end - start - 3);
        g_autoptr(json_t) result = ci_evaluate(expression, context);
        g_string_append_len(out, text, start - text);
        g_string_append(out, json_is_null(result) ? "" : ci_text(result) ?: CI_UNKNOWN);
    }
    return g_strdup(g_string_append(out, text)->len < CI_TEXT_LIMIT ? out->str : CI_UNKNOWN);
}

json_t *ci_fill(const json_t *value, const json_t *context)
{
    if (json_is_string(value)) {
        g_autofree char *sole = sole_expression(json_string_value(value));
        g_autofree char *text = sole == NULL ? ci_fill_text(value, context) : NULL;
        return (sole != NULL ? ci_evaluate(sole, context) : NULL) ?: json_text(text ?: CI_UNKNOWN);
    }
    if (!json_is_array(value) && !json_is_object(value))
        return json_incref((json_t *)value);
    json_t *copy = json_is_array(value) ? json_array() : json_object();
    FOR_EACH_ITEM(item, value)
        json_array_append_new(copy, ci_fill(item, context));
    FOR_EACH_MEMBER(key, member, value)
        json_object_set_new(copy, key, ci_fill(member, context));
    return copy;
}

bool ci_is_unknown(const char *text)
{
    return text != NULL && (strstr(text, CI_UNKNOWN) != NULL || strstr(text, "${{") != NULL);
}
