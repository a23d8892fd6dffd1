#include "checks/syntax/bindings/values.h"

#include "checks/syntax/bindings/scopes.h"
#include "gate/base/regex.h"

enum { STEP_LIMIT = 1000, PIECE_LIMIT = 4096, GLANCE_LIMIT = 200 };

/* Stands for a part that is unknown but cannot carry code: a number, or something quoted. */
#define HARMLESS "0"
#define FROM_OUTSIDE "^\\?|\\b(env|environ|request|req|args)\\b"
#define PLACEHOLDERS "(?i)placeholders$"
#define MAKES_HARMLESS                                                                             \
    "(?i)^(?!un)\\w*(quote|escape)|^sanitize_sql|^(int|float|len|Number|parseInt|Itoa|FormatInt|"  \
    "list2cmdline|Identifier|Literal|Placeholder|(str_)?repeat|array_fill|to_[if]|Integer|"        \
    "shelljoin|intval|floatval|absint|count|addslashes|esc_sql|ToInt\\d+|nameof)$"
/* A list of `?`, or of numbers. */
#define JOINS_HARMLESS                                                                             \
    "join\\(.*[\"'](\\?|%s)[\"']|[\"']\\?[\"'].*join\\(|\\.map\\(&:(to_i|id)\\)|^array_map\\(."    \
    "intval"

typedef struct {
    const Syntax *syntax;
    Value value;
    unsigned steps;
    bool in_item; /* it reads what a list makes of each item, where any name may be that item */
} Reader;

static void read_value(Reader *reader, TSNode node);

static bool starts_like(const Reader *reader, TSNode node, const char *regex)
{
    Blob source = node_source(node, reader->syntax->text);
    return pattern_finds_in(regex, source.bytes, MIN(source.size, GLANCE_LIMIT));
}

static void add_source(Reader *reader, TSNode node)
{
    Blob source = node_source(node, reader->syntax->text);
    g_string_append_len(reader->value.text, source.bytes, MIN(source.size, PIECE_LIMIT));
}

/* C#'s `@"text"` is a single token. */
static void add_verbatim(Reader *reader, TSNode node)
{
    Blob source = node_source(node, reader->syntax->text);
    size_t size = source.size - MIN(source.size, strlen("@\"\""));
    g_string_append_len(reader->value.text, source.bytes + strlen("@\""), MIN(size, PIECE_LIMIT));
}

static void add_hole(Reader *reader, TSNode node)
{
    g_string_append(reader->value.text, HOLE);
    g_array_append_val(reader->value.holes, node);
}

/* Constants from elsewhere are known by their capitals, and lists of `?` by their usual name. */
static void add_unknown(Reader *reader, TSNode name, TSNode whole)
{
    if (starts_like(
            reader, name,
            "^_*[A-Z][A-Z0-9_]+$|^(__dirname|__file__|__dir__|executable)$|" PLACEHOLDERS) &&
        !starts_like(reader, whole, FROM_OUTSIDE))
        g_string_append(reader->value.text, HARMLESS);
    else
        add_hole(reader, whole);
}

static void read_each(Reader *reader, const Nodes *nodes, const char *separator)
{
    for (size_t i = 0; i < nodes->len; i++) {
        g_string_append(reader->value.text, i > 0 ? separator : "");
        read_value(reader, nodes_at(nodes, i));
    }
}

static void read_children(Reader *reader, TSNode node, const char *separator)
{
    g_autoptr(Nodes) children = node_children(node);
    read_each(reader, children, separator);
}

/* `name` is the node that a hole is blamed on. */
static void read_bindings(Reader *reader, Bindings bindings, TSNode name)
{
    if (bindings.is_cut)
        add_hole(reader, name);
    for (size_t i = 0; i < bindings.count; i++) {
        const Binding *binding = &bindings.items[i];
        g_string_append(reader->value.text, i > 0 && !binding->appends ? "\n" : "");
        if (node_exists(binding->value))
            read_value(reader, binding->value);
        else if (binding->is_number)
            g_string_append(reader->value.text, HARMLESS);
        else if (binding->import != NULL && !pattern_finds(FROM_OUTSIDE, binding->import))
            add_unknown(reader, name, name);
        else
            add_hole(reader, name);
    }
}

static void read_variable(Reader *reader, TSNode name)
{
    Bindings bindings = scopes_lookup(reader->syntax, name);
    if (reader->in_item)
        add_hole(reader, name);
    else if (bindings.count == 0 || starts_like(reader, name, PLACEHOLDERS))
        add_unknown(reader, name, name);
    else
        read_bindings(reader, bindings, name);
}

/* The variables that Rust's `format!("{name}")` takes without their being passed. */
static void read_captures(Reader *reader, TSNode format, const Nodes *values)
{
    const Syntax *syntax = reader->syntax;
    Blob source = node_source(format, syntax->text);
    g_autofree char *text = g_strndup(source.bytes, MIN(source.size, PIECE_LIMIT));
    FOR_EACH_MATCH(match, REGEX("(?<!\\{)\\{([a-z_]\\w*+)[:}]"), text) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        Bindings bindings = scopes_lookup_at(syntax, name, ts_node_start_byte(format));
        g_string_append_c(reader->value.text, ' ');
        if (pattern_finds(PLACEHOLDERS, name) || reader->steps++ >= STEP_LIMIT)
            continue;
        if (bindings.count > 0)
            read_bindings(reader, bindings, format);
        else if (values->len == 1)
            add_hole(reader, format);
    }
}

/* Reads a format and the values for it, which count only if it takes text. */
static void read_format(Reader *reader, TSNode format, const Nodes *values, size_t first)
{
    GString *text = reader->value.text;
    size_t start = text->len;
    read_value(reader, format);
    if (!pattern_finds(HOLE "|\\{|%(\\(\\w+\\)|\\[\\d\\]|[-+#*.$\\d])*[srva@]", text->str + start))
        return;
    for (size_t i = first; i < values->len; i++) {
        g_string_append_c(text, ' ');
        read_value(reader, nodes_at(values, i));
    }
}

static void read_operation(Reader *reader, TSNode node)
{
    const Syntax *syntax = reader->syntax;
    TSNode sign = node_field(node, "operator");
    TSNode right = syntax_second(syntax, node);
    if (syntax_spells(syntax, sign, STRINGS("%"))) {
        g_autoptr(Nodes) values = g_array_new(FALSE, FALSE, sizeof(TSNode));
        read_format(reader, syntax_first(syntax, node), g_array_append_val(values, right), 0);
    } else if (syntax_spells(syntax, sign, STRINGS("*", "-"))) {
        bool repeats_right = syntax_role(syntax, right) == ROLE_STRING;
        read_value(reader, repeats_right ? right : syntax_first(syntax, node));
    } else {
        bool chooses = syntax_spells(syntax, sign, STRINGS("||", "?\?", "or"));
        read_value(reader, syntax_first(syntax, node));
        g_string_append(reader->value.text, chooses ? "\n" : "");
        read_value(reader, right);
    }
}

/* Which argument is the format of a function such as `Sprintf`; -1 for any other function. */
static int format_position(const Syntax *syntax, TSNode call)
{
    TSNode method = syntax_method(syntax, call);
    TSNode receiver = syntax_receiver(syntax, call);
    if (syntax_spells(syntax, method, STRINGS("Sprintf", "sqlite3_mprintf", "g_strdup_printf")) ||
        (syntax_spells(syntax, method, STRINGS("format", "Format")) &&
         syntax_spells(syntax, receiver, STRINGS("", "String", "string", "MessageFormat", "util"))))
        return 0;
    if (syntax_spells(syntax, method, STRINGS("sprintf", "vsprintf", "asprintf")))
        return syntax->language == &language_c ? 1 : 0;
    return syntax_spells(syntax, method, STRINGS("snprintf")) ? 2 : -1;
}

static bool is_made_of_arguments(const Syntax *syntax, TSNode call, const Nodes *arguments)
{
    TSNode method = syntax_method(syntax, call);
    TSNode receiver = syntax_receiver(syntax, call);
    if (syntax_spells(syntax, method, STRINGS("from", "new")))
        return syntax_spells(syntax, receiver, STRINGS("String"));
    return syntax_spells(syntax, method,
                         STRINGS("text", "SQL", "str", "dedent", "StringBuilder", "StringBuffer",
                                 "asList", "of", "Join", "Concat", "implode", "vec")) &&
           (arguments->len > 0 || !node_exists(receiver));
}

/* What a comprehension, or `map` with a function in place, makes of each item. */
static TSNode item_of(const Syntax *syntax, TSNode node)
{
    if (node_is(node, "generator_expression") || node_is(node, "list_comprehension"))
        return node_field(node, "body");
    if (syntax_role(syntax, node) != ROLE_CALL ||
        !syntax_spells(syntax, syntax_method(syntax, node), STRINGS("map")))
        return NO_NODE;
    TSNode function = node_first_child(syntax_second(syntax, node));
    return node_is(function, "arrow_function") ? node_field(function, "body") : NO_NODE;
}

/* Reads a list that is made item by item. Anything else is unknown. */
static void read_items(Reader *reader, TSNode node)
{
    TSNode item = reader->steps < STEP_LIMIT ? item_of(reader->syntax, node) : NO_NODE;
    if (!node_exists(item)) {
        add_hole(reader, node);
        return;
    }
    bool was_in_item = reader->in_item;
    reader->in_item = true;
    read_value(reader, item);
    reader->in_item = was_in_item;
}

/* Go's `make([]T, 0)`, or the type of a local `var x []T`. */
static bool is_empty_slice(const Reader *reader, TSNode node)
{
    return node_is(node, "slice_type") || (node_is(node, "call_expression") &&
                                           starts_like(reader, node, "^make\\(\\[\\]\\w+, *0[,)]"));
}

static void read_call(Reader *reader, TSNode call)
{
    const Syntax *syntax = reader->syntax;
    TSNode method = syntax_method(syntax, call);
    TSNode receiver = syntax_receiver(syntax, call);
    g_autoptr(Nodes) arguments = syntax_arguments(syntax, call);
    /* In `f(x for x in y)`, the generator stands in the place of the list. */
    TSNode list = syntax_second(syntax, call);
    if (node_is(list, "generator_expression"))
        g_array_append_val(g_array_set_size(arguments, 0), list);
    int position = format_position(syntax, call);
    if (position >= 0) {
        read_format(reader, nodes_at(arguments, position), arguments, position + 1);
        if (node_is(call, "macro_invocation") && arguments->len > 0)
            read_captures(reader, nodes_at(arguments, 0), arguments);
    } else if (starts_like(reader, method, MAKES_HARMLESS) ||
               syntax_spells(syntax, receiver, STRINGS("shlex", "Shellwords", "int", "long")) ||
               starts_like(reader, call, JOINS_HARMLESS)) {
        g_string_append(reader->value.text, HARMLESS);
    } else if (syntax_spells(syntax, method, STRINGS("gettempdir", "tmpdir", "sys_get_temp_dir"))) {
        g_string_append(reader->value.text, "/tmp");
    } else if (syntax_spells(syntax, method, STRINGS("format", "formatted"))) {
        read_format(reader, receiver, arguments, 0);
    } else if (syntax_spells(syntax, method,
                             STRINGS("join", "concat", "append", "replace", "strip", "trim",
                                     "toString", "String", "encode", "to_s", "squish", "freeze",
                                     "strip_heredoc", "chomp", "ToString", "Append", "Trim",
                                     "Replace", "to_string", "to_owned", "as_str", "into",
                                     "clone"))) {
        if (node_exists(receiver) &&
            !syntax_spells(syntax, receiver, STRINGS("String", "path", "os.path")))
            read_value(reader, receiver);
        read_each(reader, arguments, " ");
    } else if (is_made_of_arguments(syntax, call, arguments)) {
        read_each(reader, arguments, " ");
    } else {
        read_items(reader, call);
    }
}

static void read_value(Reader *reader, TSNode node)
{
    const Syntax *syntax = reader->syntax;
    node = syntax_unwrap(syntax, node);
    if (is_empty_slice(reader, node))
        return;
    Role role = syntax_role(syntax, node);
    bool is_leaf = role == ROLE_STRING_TEXT || role == ROLE_LITERAL;
    switch (is_leaf || reader->steps++ < STEP_LIMIT ? role : ROLE_OTHER) {
    case ROLE_STRING_TEXT:
    case ROLE_LITERAL:
        add_source(reader, node);
        break;
    case ROLE_QUOTE:
        break;
    case ROLE_STRING:
    case ROLE_LIST:
        if (node_is(node, "verbatim_string_literal"))
            add_verbatim(reader, node);
        read_children(reader, node, role == ROLE_LIST ? " " : "");
        break;
    case ROLE_NAME:
        read_variable(reader, node);
        break;
    case ROLE_MEMBER:
        add_unknown(reader, syntax_second(syntax, node), node);
        break;
    case ROLE_PAIR:
        read_value(reader, syntax_second(syntax, node));
        break;
    case ROLE_CHOICE:
        read_value(reader, syntax_first(syntax, node));
        g_string_append_c(reader->value.text, '\n');
        read_value(reader, syntax_second(syntax, node));
        break;
    case ROLE_OPERATION:
        read_operation(reader, node);
        break;
    case ROLE_CALL:
        read_call(reader, node);
        break;
    default:
        read_items(reader, node);
    }
}

Value value_of(const Syntax *syntax, TSNode expression)
{
    Reader reader = {syntax, {g_string_new(""), g_array_new(FALSE, FALSE, sizeof(TSNode))}};
    read_value(&reader, expression);
    return reader.value;
}

void value_clear(Value *value)
{
    g_string_free(value->text, TRUE);
    g_array_unref(value->holes);
}
