#include "checks/syntax/outliner.h"

#define OUTLINE_SIZE_LIMIT (4 * MIB)
enum { NESTING_LIMIT = 64, PARTS_DEPTH_LIMIT = 4, QUALIFIED_LIMIT = 1024 };

Range outliner_range(const Outliner *outliner, TSNode node)
{
    if (!node_exists(node))
        return (Range){0};
    return (Range){outliner->offset + ts_node_start_byte(node),
                   outliner->offset + ts_node_end_byte(node)};
}

static void set_unread(Outliner *outliner, Range range, bool unread)
{
    outliner->outline->is_partial |= unread;
    memset(outliner->unread + range.start, unread, range.end - range.start);
}

bool outliner_is_local(const Outliner *outliner)
{
    const Item *item = outliner->enclosing;
    while (item != NULL && !item->is_function && !item->is_test)
        item = item->parent;
    return item != NULL;
}

static char *qualify(const Item *parent, const char *name)
{
    const char *outer = parent != NULL ? parent->qualified : "";
    return g_strdup_printf("%.*s%s%s", QUALIFIED_LIMIT, outer, *outer && *name ? "." : "", name);
}

/* The parser makes up a closing bracket where it finds none, so the real end is unknown. */
static bool is_unclosed(TSNode node)
{
    while (ts_node_has_error(node) && ts_node_child_count(node) > 0)
        node = ts_node_child(node, ts_node_child_count(node) - 1);
    return ts_node_is_missing(node);
}

Item *outliner_add(Outliner *outliner, GPtrArray *list, TSNode first, TSNode last, TSNode name)
{
    Item *item = g_new(Item, 1);
    *item = (Item){
        .node_type = ts_node_type(last),
        .name = node_unquoted(name, outliner->syntax->text),
        .parent = outliner->enclosing,
        .line = outliner->lines_before + node_first_line(node_exists(name) ? name : last),
        .first_line = outliner->lines_before + node_first_line(first),
        .last_line = outliner->lines_before + node_last_line(last),
        .whole = {outliner_range(outliner, first).start, outliner_range(outliner, last).end},
        .name_range = outliner_range(outliner, name),
        .attributes = g_ptr_array_new_with_free_func(g_free),
        .parameters = g_ptr_array_new(),
        .modifiers = g_strdup(""),
        .is_nested = outliner->enclosing != NULL || outliner->depth > 1,
    };
    item->qualified = qualify(item->parent, item->name);
    g_ptr_array_add(outliner->outline->items, item);
    if (list != NULL) {
        set_unread(outliner, item->whole, is_unclosed(last));
        if (!is_unclosed(last))
            g_ptr_array_add(list, item);
    }
    return item;
}

void outliner_list_export(Outliner *outliner, TSNode name)
{
    if (node_exists(name))
        g_ptr_array_add(outliner->listed, outliner_add(outliner, NULL, name, name, name));
}

/* Reads what stands before `name`, but not the earlier declarations of `int a, b`. */
static void read_modifiers(const Syntax *syntax, TSNode node, TSNode name, Item *item)
{
    g_auto(TSTreeCursor) cursor = ts_tree_cursor_new(node);
    size_t known = item->attributes->len;
    FOR_EACH_CHILD(child, &cursor) {
        Role role = syntax_role(syntax, child);
        if (ts_node_start_byte(child) >= ts_node_start_byte(name) || role == ROLE_ASSIGNMENT ||
            role == ROLE_DECLARATION || (node_is(child, ",") && item->attributes->len == known))
            break;
        g_autofree char *text = node_text(child, syntax->text);
        if (role == ROLE_ATTRIBUTE)
            g_ptr_array_add(item->attributes, g_steal_pointer(&text));
        else if (role == ROLE_MODIFIERS || (ts_node_end_byte(child) > ts_node_start_byte(name) &&
                                            (role_is_function(role) || role == ROLE_TYPE)))
            read_modifiers(syntax, child, name, item);
        else if (!ts_node_is_extra(child) && ts_node_end_byte(child) <= ts_node_start_byte(name) &&
                 strlen(item->modifiers) < QUALIFIED_LIMIT)
            text_setf(&item->modifiers, "%s%s ", item->modifiers, text);
    }
}

Item *outliner_declare(Outliner *outliner, Trail trail, TSNode name)
{
    const Syntax *syntax = outliner->syntax;
    TSNode node = trail_up(trail, 0);
    TSNode first = outliner->attributes->len > 0 ? nodes_at(outliner->attributes, 0) : node;
    Item *item = outliner_add(outliner, NULL, first, node, name);
    FOR_EACH_TS_NODE(attribute, outliner->attributes)
        g_ptr_array_add(item->attributes, node_text(attribute, syntax->text));
    size_t steps = 0;
    while (steps < NESTING_LIMIT &&
           syntax_role(syntax, trail_up(trail, steps + 1)) == ROLE_MODIFIERS)
        steps++;
    /* Those of an `export` are found again from above. */
    if (steps > 0)
        g_ptr_array_set_size(item->attributes, 0);
    if (node_exists(name))
        read_modifiers(syntax, trail_up(trail, steps), name, item);
    return item;
}

static void read_signature(Outliner *outliner, TSNode function, Item *item)
{
    item->body = outliner_range(outliner, node_field(function, "body"));
    parameters_read(outliner->syntax, function, item->parameters);
}

void outliner_add_test_call(Outliner *outliner, Trail trail, TSNode title, TSNode function)
{
    if (syntax_role(outliner->syntax, title) != ROLE_STRING)
        return;
    TSNode call = trail_up(trail, node_is(trail_up(trail, 1), "expression_statement") ? 1 : 0);
    Item *test = outliner_add(outliner, NULL, call, call, title);
    test->line = test->first_line;
    test->is_test = true;
    if (role_is_function(syntax_role(outliner->syntax, function)))
        read_signature(outliner, function, test);
    set_unread(outliner, test->whole, false);
    outliner->enclosing = test;
}

/* A variable counts if it holds a function, or if it stands outside of any. */
static Item *declare_variable(Outliner *outliner, Trail trail)
{
    const Syntax *syntax = outliner->syntax;
    TSNode node = trail_up(trail, 0);
    TSNode name = syntax_unwrap(syntax, syntax_first(syntax, node));
    TSNode value = syntax_unwrap(syntax, syntax_second(syntax, node));
    bool is_pair = syntax_role(syntax, node) == ROLE_PAIR;
    if (!role_is_function(syntax_role(syntax, value))) {
        bool counts =
            !is_pair && syntax_role(syntax, name) == ROLE_NAME && !outliner_is_local(outliner);
        return counts ? outliner_declare(outliner, trail, name) : NULL;
    }
    if (is_pair && syntax_role(syntax, trail_up(trail, 2)) == ROLE_CALL)
        return NULL;
    Item *item = outliner_declare(outliner, trail, name);
    if (syntax_role(syntax, name) == ROLE_MEMBER) {
        g_free(item->name);
        item->name = node_text(syntax_second(syntax, name), syntax->text);
    }
    item->is_function = true;
    read_signature(outliner, value, item);
    outliner->named_value = value;
    return item;
}

static Item *declare(Outliner *outliner, Trail trail)
{
    const Syntax *syntax = outliner->syntax;
    TSNode node = trail_up(trail, 0);
    Role role = syntax_role(syntax, node);
    if (role == ROLE_ASSIGNMENT || role == ROLE_PAIR || role == ROLE_FIELD)
        return declare_variable(outliner, trail);
    bool declares = role_is_function(role) || role == ROLE_CLASS || role == ROLE_TYPE ||
                    role == ROLE_DECLARATION;
    if (!declares || ts_node_eq(node, outliner->named_value))
        return NULL;
    Item *item =
        outliner_declare(outliner, trail, syntax_unwrap(syntax, syntax_first(syntax, node)));
    item->is_function = role_is_function(role);
    read_signature(outliner, node, item);
    return item;
}

/* Leaves the items that end before the node. False if too many are left. */
static bool find_enclosing(Outliner *outliner, TSNode node)
{
    size_t start = outliner_range(outliner, node).start;
    while (outliner->enclosing != NULL && outliner->enclosing->whole.end <= start)
        outliner->enclosing = (Item *)outliner->enclosing->parent;
    unsigned depth = 0;
    for (const Item *item = outliner->enclosing; item != NULL; item = item->parent)
        depth++;
    return depth < NESTING_LIMIT;
}

static bool visit(Trail trail, void *data)
{
    Outliner *outliner = data;
    const Syntax *syntax = outliner->syntax;
    TSNode node = trail_up(trail, 0);
    Role role = syntax_role(syntax, node);
    bool has_room = find_enclosing(outliner, node);
    if (!has_room || (ts_node_is_error(node) && outliner->depth == 1))
        set_unread(outliner, outliner_range(outliner, node), true);
    if (role == ROLE_ATTRIBUTE)
        g_array_append_val(outliner->attributes, node);
    if (!has_room || role == ROLE_ATTRIBUTE || (ts_node_is_extra(node) && !ts_node_is_error(node)))
        return false;
    GPtrArray *imports = outliner->outline->imports;
    size_t known = imports->len;
    if (role == ROLE_IMPORT)
        syntax->language->read_import(syntax, node, imports);
    Item *item = declare(outliner, trail);
    syntax->language->read_node(outliner, trail, item);
    for (size_t i = known; i < imports->len; i++) {
        /* Those that `read_node` got from a part of the node have their place already. */
        Import *import = imports->pdata[i];
        if (import->statement.end == 0) {
            import->line += outliner->lines_before;
            import->statement = outliner_range(outliner, node);
        }
    }
    if (item != NULL && item->is_function && *item->name != '\0')
        set_unread(outliner, item->whole, false);
    outliner->enclosing = item ?: outliner->enclosing;
    g_array_set_size(outliner->attributes, 0);
    return role != ROLE_IMPORT;
}

/* `syntax` is NULL if the part could not be parsed. */
static void read_tree(Outliner *outliner, const Syntax *syntax, Range part, size_t offset,
                      unsigned line)
{
    g_autoptr(Nodes) attributes = g_array_new(FALSE, FALSE, sizeof(TSNode));
    Outliner inner = *outliner;
    inner.syntax = syntax;
    inner.offset = offset;
    inner.lines_before = line - 1;
    inner.depth++;
    inner.attributes = attributes;
    inner.named_value = NO_NODE;
    if (syntax == NULL || !syntax_walk(syntax, visit, &inner, NULL))
        set_unread(outliner, part, true);
    else if (inner.depth == 1)
        outliner->outline->is_partial |= ts_node_has_error(syntax_root(syntax));
    outliner->exports_only_listed = inner.exports_only_listed;
}

void outliner_read(Outliner *outliner, const Language *language, Range part, unsigned line)
{
    /* The preamble takes the place of the bytes before the part, so that offsets stay the same. */
    const char *preamble = language->preamble != NULL && part.start >= strlen(language->preamble)
                               ? language->preamble
                               : "";
    g_autoptr(GString) copy = g_string_new(preamble);
    g_string_append_len(copy, outliner->file->bytes + part.start, (gssize)(part.end - part.start));
    const Blob text = {outliner->file->path, copy->str, copy->len};
    g_autoptr(Syntax) syntax =
        outliner->depth < PARTS_DEPTH_LIMIT && text.size <= OUTLINE_SIZE_LIMIT
            ? syntax_parse(language, &text, outliner->deadline, NULL)
            : NULL;
    read_tree(outliner, syntax, part, part.start - strlen(preamble), line);
}

void outliner_read_parsed(Outliner *outliner, const Syntax *syntax)
{
    read_tree(outliner, syntax, (Range){0, syntax->text->size}, 0, 1);
}
