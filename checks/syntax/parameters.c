/* Grammars group the parts of a parameter differently, but the commas, colons and equals signs
 * between those parts are the same. */
#include "checks/syntax/outliner.h"

typedef struct {
    const Syntax *syntax;
    GPtrArray *parameters;
    struct {
        TSNode group, name, type, value, sign;
        TSNode previous;
    } next;
} Reader;

static char *text_or_null(const Reader *reader, TSNode node)
{
    return node_exists(node) ? node_text(node, reader->syntax->text) : NULL;
}

/* C writes a type around the name, as in `char *name[]`. */
static char *type_around(const Reader *reader, TSNode name)
{
    Blob all = node_source(reader->next.group, reader->syntax->text);
    Blob own = node_source(name, reader->syntax->text);
    const char *rest = own.bytes + own.size;
    return g_strstrip(g_strdup_printf("%.*s%.*s", (int)(own.bytes - all.bytes), all.bytes,
                                      (int)(all.bytes + all.size - rest), rest));
}

static void finish(Reader *reader)
{
    const Syntax *syntax = reader->syntax;
    TSNode type =
        node_exists(reader->next.type) ? reader->next.type : node_field(reader->next.group, "type");
    TSNode name = reader->next.name;
    TSNode inner = syntax_declared_name(syntax, name);
    bool is_declarator =
        node_exists(inner) && node_exists(node_field(reader->next.group, "declarator"));
    g_autofree char *sign = node_text(reader->next.sign, syntax->text);
    g_autofree char *own = node_text(
        is_declarator || node_is(name, "variable_declarator") ? inner : name, syntax->text);
    if (node_exists(name) || *sign != '\0' ||
        (node_exists(type) && !syntax_spells(syntax, type, STRINGS("void")))) {
        Parameter parameter = {
            g_strconcat(g_ascii_isalpha(*sign) ? "..." : sign, own, NULL),
            is_declarator ? type_around(reader, inner)
                          : text_or_null(reader, syntax_unwrap(syntax, type)),
            text_or_null(reader, reader->next.value),
        };
        g_ptr_array_add(reader->parameters, g_memdup2(&parameter, sizeof parameter));
    }
    reader->next = (typeof(reader->next)){.group = reader->next.group};
}

static void read_parts(Reader *reader, TSNode node, bool is_list)
{
    const Syntax *syntax = reader->syntax;
    g_auto(TSTreeCursor) cursor = ts_tree_cursor_new(node);
    FOR_EACH_CHILD(part, &cursor) {
        const char *field = ts_tree_cursor_current_field_name(&cursor);
        Role role = syntax_role(syntax, part);
        bool is_named = ts_node_is_named(part);
        if (ts_node_is_extra(part))
            continue;
        if (node_is(part, ",")) {
            finish(reader);
            reader->next.group = is_list ? NO_NODE : node;
        } else if (node_is(reader->next.previous, "=") || text_equal(field, "value")) {
            reader->next.value = part;
        } else if (node_is(reader->next.previous, ":") || text_equal(field, "type")) {
            reader->next.type = part;
        } else if (field == NULL && (!is_named || role == ROLE_MODIFIERS) &&
                   syntax_spells(syntax, part,
                                 STRINGS("*", "**", "/", "...", "params", "vararg"))) {
            reader->next.sign = part;
        } else if (is_list && is_named && role == ROLE_OTHER && ts_node_child_count(part) > 0) {
            reader->next.group = part;
            read_parts(reader, part, false);
        } else if (is_named && role != ROLE_MODIFIERS && role != ROLE_ATTRIBUTE) {
            /* What was taken for the name is the type, as in `String... rest`. */
            if (!node_exists(reader->next.type))
                reader->next.type = reader->next.name;
            reader->next.name = part;
        }
        reader->next.previous = part;
    }
}

static TSNode find_list(const Syntax *syntax, TSNode function)
{
    for (; node_exists(function); function = node_field(function, "declarator")) {
        if (node_exists(node_field(function, "parameters")))
            return node_field(function, "parameters");
        TSNode list = syntax_child(syntax, function, ROLE_PARAMETERS);
        if (node_exists(list))
            return list;
    }
    return NO_NODE;
}

void parameters_read(const Syntax *syntax, TSNode function, GPtrArray *parameters)
{
    TSNode list = find_list(syntax, function);
    Reader reader = {syntax, parameters, {.name = node_field(function, "parameter")}};
    if (syntax_role(syntax, list) == ROLE_PARAMETERS)
        read_parts(&reader, list, true);
    else if (node_exists(list))
        reader.next.name = list;
    finish(&reader);
}
