#include "checks/risky/code/program.h"

#include "checks/risky/code/scopes.h"
#include "checks/risky/code/variables.h"

static const Shape no_shape = {"", ROLE_OTHER};

Program *program_parse(const Scan *scan, const Language *language, GError **error)
{
    const TSLanguage *grammar = language->grammar();
    TSTree *tree = syntax_parse(scan, grammar, scan->file, error);
    if (tree == NULL)
        return NULL;
    g_autoptr(Program) program = g_new(Program, 1);
    *program = (Program){
        .language = language,
        .text = scan->file,
        .tree = tree,
        .shapes = g_new0(const Shape *, ts_language_symbol_count(grammar)),
        .scopes = scopes_new(),
        .wildcard_imports = g_ptr_array_new_with_free_func(g_free),
    };
    return variables_read(program, scan, error) ? g_steal_pointer(&program) : NULL;
}

void program_free(Program *program)
{
    ts_tree_delete(program->tree);
    g_free(program->shapes);
    g_array_unref(program->scopes);
    g_ptr_array_unref(program->wildcard_imports);
    g_free(program);
}

static const Shape *find_shape(const Language *language, const char *type)
{
    for (const Shape *shape = language->shapes; shape->type != NULL; shape++) {
        if (strcmp(shape->type, type) == 0)
            return shape;
    }
    return &no_shape;
}

const Shape *program_shape(const Program *program, TSNode node)
{
    if (!node_exists(node) || ts_node_is_error(node))
        return &no_shape;
    const Shape **known = &program->shapes[ts_node_symbol(node)];
    if (*known == NULL)
        *known = find_shape(program->language, ts_node_type(node));
    return *known;
}

Role program_role(const Program *program, TSNode node)
{
    return program_shape(program, node)->role;
}

TSNode program_first(const Program *program, TSNode node)
{
    const char *field = program_shape(program, node)->first;
    return field != NULL ? node_field(node, field) : node_first_child(node);
}

TSNode program_second(const Program *program, TSNode node)
{
    const char *field = program_shape(program, node)->second;
    if (field != NULL)
        return node_field(node, field);
    g_autoptr(Nodes) children = node_children(node);
    if (children->len < 2)
        return NO_NODE;
    TSNode last = nodes_at(children, children->len - 1);
    return ts_node_eq(last, program_first(program, node)) ? nodes_at(children, 0) : last;
}

TSNode program_unwrap(const Program *program, TSNode node)
{
    for (;;) {
        Role role = program_role(program, node);
        if (role != ROLE_WRAPPER && role != ROLE_SEQUENCE)
            return node;
        node = role == ROLE_WRAPPER ? program_first(program, node) : program_second(program, node);
    }
}

Nodes *program_arguments(const Program *program, TSNode call)
{
    /* What follows a template's tag is no list of arguments: the tag escapes it. */
    TSNode list = program_second(program, call);
    return node_children(program_role(program, list) == ROLE_STRING ? NO_NODE : list);
}

TSNode program_receiver(const Program *program, TSNode call)
{
    const char *field = program_shape(program, call)->receiver;
    if (field != NULL)
        return node_field(call, field);
    TSNode callee = program_first(program, call);
    return program_role(program, callee) == ROLE_MEMBER ? program_first(program, callee) : NO_NODE;
}

TSNode program_method(const Program *program, TSNode call)
{
    TSNode callee = program_unwrap(program, program_first(program, call));
    return program_role(program, callee) == ROLE_MEMBER ? program_second(program, callee) : callee;
}

bool program_spells(const Program *program, TSNode node, Strings words)
{
    Blob source = node_source(node, program->text);
    FOR_EACH_STRING(word, words) {
        if (strlen(word) == source.size && memcmp(word, source.bytes, source.size) == 0)
            return true;
    }
    return false;
}
