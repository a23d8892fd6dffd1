#include "checks/shortcuts/model/reader.h"

#include "gate/base/regex.h"

typedef struct {
    Version *version;
    const Syntax *syntax;
    GHashTable *by_start; /* Function, by where its body starts, or else its name */
    GArray *open;         /* Open: the functions around the node, outermost first */
    GTree *constants;
    guint next_test; /* the first test-only item that does not end before the node */
} Reader;

typedef struct {
    Function *function;
    size_t end;
} Open;

static void function_free(void *data)
{
    Function *function = data;
    g_free(function->key);
    g_free(function->result);
    g_string_free(function->remarks, TRUE);
    g_ptr_array_unref(function->conditions);
    g_ptr_array_unref(function->answers);
    g_free(function);
}

static Function *add_function(Version *version, const char *key, unsigned first, unsigned last)
{
    Function *function = g_new(Function, 1);
    *function = (Function){
        .key = g_strdup(key),
        .line = first,
        .first_line = first,
        .last_line = last,
        .remarks = g_string_new(NULL),
        .conditions = g_ptr_array_new_with_free_func(condition_free),
        .answers = g_ptr_array_new_with_free_func(answer_free),
    };
    g_ptr_array_add(version->functions, function);
    list_map_add(version->by_key, key, function);
    return function;
}

static void add_outlined(Reader *reader)
{
    FOR_EACH(const Item, item, reader->version->outline->functions) {
        Function *function =
            add_function(reader->version, item->qualified, item->first_line, item->last_line);
        function->item = item;
        function->line = item->line;
        size_t start = item->body.end > 0 ? item->body.start : item->name_range.start;
        g_hash_table_insert(reader->by_start, GSIZE_TO_POINTER(start), function);
    }
}

/* The handler of `app.get("/orders", ...)` goes by its route. */
static Function *add_route(Reader *reader, TSNode call)
{
    const Syntax *syntax = reader->syntax;
    if (!syntax_spells(syntax, syntax_method(syntax, call),
                       STRINGS("get", "post", "put", "patch", "delete", "all", "GET", "POST", "PUT",
                               "PATCH", "DELETE", "Get", "Post", "Put", "Patch", "Delete", "Handle",
                               "HandleFunc")))
        return NULL;
    g_autofree char *route = syntax_code(syntax, node_first_child(syntax_second(syntax, call)));
    g_autofree char *method = node_text(syntax_method(syntax, call), syntax->text);
    g_autofree char *key = g_strdup_printf("%s(%s)", method, route);
    return pattern_finds("^\"([A-Z]+ )?/.{0,80}\"$", route)
               ? add_function(reader->version, key, node_first_line(call), node_last_line(call))
               : NULL;
}

static Function *function_at(Reader *reader, TSNode node)
{
    Role role = syntax_role(reader->syntax, node);
    if (role == ROLE_CALL && reader->open->len == 1)
        return add_route(reader, node);
    if (role != ROLE_FUNCTION && role != ROLE_METHOD)
        return NULL;
    TSNode part = node_exists(node_body(node)) ? node_body(node) : node_field(node, "name");
    return node_exists(part)
               ? g_hash_table_lookup(reader->by_start, GSIZE_TO_POINTER(ts_node_start_byte(part)))
               : NULL;
}

static bool is_test_only(Reader *reader, TSNode node)
{
    const GPtrArray *items = reader->version->outline->test_only;
    const Item *item = NULL;
    while ((item = list_at(items, reader->next_test)) != NULL &&
           item->whole.end <= ts_node_start_byte(node))
        reader->next_test++;
    return item != NULL && item->whole.start <= ts_node_start_byte(node) &&
           ts_node_end_byte(node) <= item->whole.end;
}

static bool enter_function(Reader *reader, Place *place, Function *function)
{
    if (!version_touches(reader->version, function->first_line, function->last_line))
        return false;
    Open open = {function, ts_node_end_byte(trail_up(place->trail, 0))};
    g_array_append_val(reader->open, open);
    place->function = function;
    function->is_read = true;
    if (function->item != NULL) {
        body_read(place);
        conditions_read_attributes(place);
    }
    return true;
}

static bool visit(Trail trail, void *data)
{
    Reader *reader = data;
    TSNode node = trail_up(trail, 0);
    while (g_array_index(reader->open, Open, reader->open->len - 1).end <= ts_node_start_byte(node))
        g_array_set_size(reader->open, reader->open->len - 1);
    Place place = {reader->version, reader->syntax,
                   g_array_index(reader->open, Open, reader->open->len - 1).function, trail,
                   reader->constants};
    if (is_test_only(reader, node) || syntax_role(reader->syntax, node) == ROLE_ATTRIBUTE)
        return false;
    Function *function = function_at(reader, node);
    if (function != NULL && !enter_function(reader, &place, function))
        return false;
    /* The decorators of a function are outside its node. */
    if (reader->open->len == 1 &&
        !version_touches(reader->version, node_first_line(trail_up(trail, 1)),
                         node_last_line(trail_up(trail, 1))) &&
        trail.length > 1)
        return false;
    g_auto(Branch) branch = {0};
    if (branch_read(&branch, reader->syntax, trail)) {
        conditions_read_branch(&place, &branch);
        answers_read_branch(&place, &branch);
        return !branch_is_dead(&branch) || node_exists(branch.otherwise);
    }
    body_read_node(&place);
    conditions_read_node(&place);
    answers_read_constant(&place);
    answers_read_table(&place);
    return true;
}

static void note_siblings(const Version *version)
{
    g_autoptr(GHashTable) working = g_hash_table_new(NULL, NULL);
    FOR_EACH(const Function, function, version->functions) {
        if (function->item != NULL && function->body <= BODY_WORKS &&
            !pattern_finds("^(__\\w+|constructor|initialize)$", function->item->name))
            g_hash_table_add(working, (Item *)function->item->parent);
    }
    FOR_EACH(Function, function, version->functions)
        function->has_working_sibling =
            function->item != NULL && g_hash_table_contains(working, function->item->parent);
}

bool version_read(Version *version, GError **error)
{
    g_auto(RegexScope) scope = regex_scope_enter();
    g_autoptr(Syntax) syntax =
        parser_check_size(version->text, error)
            ? syntax_parse(version->language, version->text, parser_deadline(), error)
            : NULL;
    if (syntax == NULL)
        return false;
    version->outline = outline_of_syntax(syntax);
    version->functions = g_ptr_array_new_with_free_func(function_free);
    version->by_key = list_map_new();
    g_autoptr(GHashTable) by_start = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(Open));
    Open top = {add_function(version, "", 1, version->lines->len), G_MAXSIZE};
    top.function->is_read = true;
    g_array_append_val(open, top);
    g_autoptr(GTree) constants = string_map_new(g_free);
    Reader reader = {version, syntax, by_start, open, constants};
    add_outlined(&reader);
    syntax->deadline = parser_deadline();
    if (!syntax_walk(syntax, visit, &reader, error))
        return false;
    note_siblings(version);
    return regex_check(error);
}
