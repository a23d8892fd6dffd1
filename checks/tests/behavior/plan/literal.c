#include "checks/tests/behavior/plan/literal.h"

#include <math.h>

#include "gate/base/regex.h"

enum { DEPTH_LIMIT = 8, EXAMPLES_LIMIT = 12, EXPRESSION_LIMIT = 500 };
enum {
    CONSTANTS_LIMIT = 600,
    ROWS_LIMIT = 150,
    CONSTANT_LIMIT = 60,
    PATTERN_LIMIT = 2000,
    CHANGED_WEIGHT = 5
};

typedef struct {
    const Module *module;
    const Syntax *syntax;
} Reader;

static Value *read_value(const Reader *reader, TSNode node, unsigned depth);

static Value *read_number(const char *text)
{
    g_autofree char *digits = regex_remove(REGEX("[_\\s]"), text);
    char *end = NULL;
    double number = g_ascii_strtod(digits, &end);
    if (*end != '\0' || !(fabs(number) < 1e18))
        return NULL;
    return regex_finds(REGEX("^-?\\d*[.eE]"), digits) ? json_real(number)
                                                      : json_integer((json_int_t)number);
}

/* GLib knows the escapes of C, which lack these. */
static char *unescape(const char *text)
{
    g_auto(GStrv) parts = regex_groups(
        REGEX("(?s)^((?:[^\\\\]|\\\\[^xu])*+)\\\\(?|x(\\w{2})|u(\\w{4})|u\\{(\\w{1,6})\\})(.*)"),
        text);
    if (parts == NULL)
        return g_str_has_suffix(text, "\\") && !g_str_has_suffix(text, "\\\\")
                   ? g_strdup(text)
                   : g_strcompress(text);
    g_autofree char *before = g_strcompress(parts[1]);
    g_autofree char *after = unescape(parts[3]);
    char letter[8] = "";
    g_unichar_to_utf8(MIN(g_ascii_strtoull(parts[2], NULL, 16), 0x10ffff), letter);
    return g_strconcat(before, letter, after, NULL);
}

/* `holes` takes the place of what is pasted into it; with NULL, such a string is no literal. */
static char *read_string(const Reader *reader, TSNode node, const char *holes)
{
    Blob source = node_source(node, reader->syntax->text);
    g_autofree char *whole =
        source.size <= PATTERN_LIMIT ? g_strndup(source.bytes, source.size) : NULL;
    g_auto(GStrv) parts = regex_groups(REGEX("(?s)^(\\w*)('{3}|\"{3}|['\"`])(.*)\\2$"), whole);
    if (whole == NULL || parts == NULL ||
        (reader->module->has_secrets && strstr(reader->module->scrubbed, whole) == NULL))
        return NULL;
    bool has_holes =
        strpbrk(parts[1], "fF") != NULL || (*parts[2] == '`' && strstr(parts[3], "${"));
    if (has_holes && holes == NULL)
        return NULL;
    g_autofree char *text = has_holes
                                ? regex_replace(REGEX("\\$?\\{[A-Za-z_][^{}]*\\}"), parts[3], holes)
                                : g_strdup(parts[3]);
    return strpbrk(parts[1], "rR") != NULL ? g_steal_pointer(&text) : unescape(text);
}

static Value *read_items(const Reader *reader, TSNode node, const char *tag, unsigned depth)
{
    g_autoptr(Value) value = value_new(tag);
    g_autoptr(Nodes) children = node_children(node);
    FOR_EACH_TS_NODE(child, children) {
        Value *item = read_value(reader, child, depth + 1);
        if (item == NULL)
            return NULL;
        value_append(value, item);
    }
    return g_steal_pointer(&value);
}

static Value *read_value(const Reader *reader, TSNode node, unsigned depth)
{
    static const char *const collections[][2] = {
        {"list", "list"},      {"array", "list"},    {"tuple", "tuple"}, {"set", "set"},
        {"dictionary", "map"}, {"object", "record"}, {"pair", "pair"}};
    node = syntax_unwrap(reader->syntax, node);
    if (!node_exists(node) || depth > DEPTH_LIMIT)
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(collections); i++) {
        if (node_is(node, collections[i][0]))
            return read_items(reader, node, collections[i][1], depth);
    }
    g_autofree char *text = node_text(node, reader->syntax->text);
    if (syntax_role(reader->syntax, node) == ROLE_STRING) {
        g_autofree char *content = read_string(reader, node, NULL);
        return content == NULL ? NULL
               : *text == 'b'  ? value_holding("bytes", json_text(content))
                               : json_text(content);
    }
    if (node_is(node, "property_identifier"))
        return json_text(text);
    if (node_is(node, "true") || node_is(node, "false"))
        return json_boolean(node_is(node, "true"));
    if (node_is(node, "none") || node_is(node, "null"))
        return json_null();
    return regex_finds(REGEX("^-?\\.?\\d"), text) ? read_number(text) : NULL;
}

static Syntax *parse(const Module *module, const Blob *text)
{
    return text->size <= EXPRESSION_LIMIT
               ? syntax_parse(module->source->syntax->language, text, parser_deadline(), NULL)
               : NULL;
}

Value *literal_parse(const Module *module, const char *expression)
{
    g_autofree char *enclosed = g_strdup_printf("(%s)", expression);
    const Blob text = blob_of_string(module->path, enclosed);
    g_autoptr(Syntax) syntax = parse(module, &text);
    if (syntax == NULL || ts_node_has_error(syntax_root(syntax)))
        return NULL;
    return read_value(&(Reader){module, syntax},
                      node_first_child(node_first_child(syntax_root(syntax))), 0);
}

static Value *read_call(const Module *module, const char *code)
{
    const Blob text = blob_of_string(module->path, code);
    g_autoptr(Syntax) syntax = parse(module, &text);
    TSNode node =
        syntax != NULL ? node_first_child(node_first_child(syntax_root(syntax))) : NO_NODE;
    if (!node_exists(node) || syntax_role(syntax, node) != ROLE_CALL)
        return NULL;
    Value *call = value_new("call");
    g_autoptr(Nodes) arguments = syntax_arguments(syntax, node);
    FOR_EACH_TS_NODE(given, arguments) {
        bool is_named = node_is(given, "keyword_argument");
        Value *value = read_value(&(Reader){module, syntax},
                                  is_named ? syntax_second(syntax, given) : given, 0);
        Value *argument = value_holding("argument", value ?: value_new("opaque"));
        g_autofree char *name = is_named ? node_text(syntax_first(syntax, given), &text) : NULL;
        json_put_text(argument, "name", name);
        if (!is_named)
            json_put_int(argument, "at", (json_int_t)value_size(call));
        value_append(call, argument);
    }
    return call;
}

void literal_find_examples(const Module *module, const char *name, json_t *calls)
{
    const GRegex *example = REGEX("(?m)^[ \\t]*+(?:>>>|\\*|//)(.{1,400})");
    const GRegex *call = REGEX("([\\w$]++)(?=(\\((?:[^()'\"]++|'[^']*+'|\"[^\"]*+\"|(?2))*+\\)))");
    size_t limit = json_array_size(calls) + EXAMPLES_LIMIT;
    FOR_EACH_MATCH(line_match, example, module->scrubbed) {
        g_autofree char *line = g_match_info_fetch(line_match, 1);
        FOR_EACH_MATCH(match, call, strstr(line, name) != NULL ? line : "") {
            g_autofree char *callee = g_match_info_fetch(match, 1);
            g_autofree char *code = g_match_info_expand_references(match, "f\\2", NULL);
            if (text_equal(callee, name) && json_array_size(calls) < limit)
                json_array_append_new(calls, read_call(module, code));
        }
    }
}

static void add_constant(json_t *constants, const char *kind, const Value *value, bool is_changed)
{
    json_t *list = json_object_get(constants, kind);
    size_t limit = is_changed ? 2 * CONSTANTS_LIMIT : CONSTANTS_LIMIT;
    for (int i = 0; i < (is_changed ? CHANGED_WEIGHT : 1) && json_array_size(list) < limit; i++)
        json_array_append(list, (Value *)value);
}

static void collect_text(const char *text, bool is_pattern, bool is_changed, json_t *constants)
{
    g_autoptr(Value) value = json_text(text);
    if (is_pattern || regex_finds(REGEX("\\\\[dwsb.]|\\[.+\\]|\\(\\?|^\\^|\\w\\|\\w"), text))
        add_constant(constants, "patterns", value, is_changed);
    else if (*text != '\0' && strlen(text) <= CONSTANT_LIMIT)
        add_constant(constants, "texts", value, is_changed);
}

/* Messages and documentation are no material for inputs. */
static bool is_prose(const Syntax *syntax, TSNode node)
{
    return node_is(node, "raise_statement") || node_is(node, "throw_statement") ||
           (node_is(node, "expression_statement") &&
            syntax_role(syntax, node_first_child(node)) == ROLE_STRING);
}

void literal_collect(const Module *module, bool is_base, const Hunks *hunks, TSNode node,
                     json_t *constants)
{
    const Reader reader = {module, module->source->syntax};
    bool is_changed = hunks != NULL && hunks_find(hunks, node_first_line(node), is_base) > 0;
    g_autofree char *text = node_is(node, "regex_pattern") ? node_text(node, reader.syntax->text)
                            : node_is(node, "string") || node_is(node, "template_string")
                                ? read_string(&reader, node, "")
                                : NULL;
    if (text != NULL)
        collect_text(text, node_is(node, "regex_pattern"), is_changed, constants);
    g_autoptr(Value) number =
        syntax_role(reader.syntax, node) == ROLE_LITERAL ? read_value(&reader, node, 0) : NULL;
    if (json_is_number(number))
        add_constant(constants, "numbers", number, is_changed);
    g_autoptr(Nodes) children = node_children(is_prose(reader.syntax, node) ? NO_NODE : node);
    /* Of a long table, the start and the changed rows will do. */
    for (size_t i = 0; i < children->len; i++) {
        TSNode child = nodes_at(children, i);
        if (i < ROWS_LIMIT ||
            (hunks != NULL && hunks_find(hunks, node_first_line(child), is_base) > 0))
            literal_collect(module, is_base, hunks, child, constants);
    }
}
