#include "checks/tests/logic/forms.h"

static void add_local(const Syntax *syntax, TSNode name, GTree *locals)
{
    if (syntax_role(syntax, name) == ROLE_NAME)
        g_tree_insert(locals, node_text(name, syntax->text), NULL);
}

void forms_collect_locals(const Syntax *syntax, TSNode node, GTree *locals)
{
    const Shape *shape = syntax_shape(syntax, node);
    if (shape->role == ROLE_PARAMETERS) {
        g_autoptr(Nodes) parameters = node_children(node);
        FOR_EACH_TS_NODE(parameter, parameters)
            add_local(syntax, syntax_declared_name(syntax, parameter), locals);
    } else if ((shape->role == ROLE_ASSIGNMENT || shape->role == ROLE_LOOP) &&
               !shape->writes_outwards && !g_str_has_prefix(shape->type, "augmented")) {
        TSNode target = syntax_first(syntax, node);
        Role role = syntax_role(syntax, target);
        g_autoptr(Nodes) names =
            node_children(role == ROLE_LIST || role == ROLE_WRAPPER ? target : NO_NODE);
        add_local(syntax, target, locals);
        FOR_EACH_TS_NODE(name, names)
            add_local(syntax, name, locals);
    }
}

/* Local names are numbered as they first appear. */
static char *digest(const GArray *words, GTree *locals, bool with_idle)
{
    g_autoptr(GTree) numbers = string_map_new(NULL);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (size_t i = 0; i < words->len; i++) {
        const Word *word = &g_array_index(words, Word, i);
        if (!with_idle && word->statement != NULL && word->statement->kind == STATEMENT_IDLE)
            continue;
        g_autofree char *text = g_strndup(word->bytes, word->size);
        if (word->may_be_local && string_map_has(locals, text)) {
            if (!string_map_has(numbers, text))
                string_map_put(numbers, text, GINT_TO_POINTER(g_tree_nnodes(numbers)));
            text_setf(&text, "#%d", GPOINTER_TO_INT(g_tree_lookup(numbers, text)));
        }
        g_checksum_update(sum, (const guchar *)text, (gssize)strlen(text) + 1);
    }
    return g_strdup(g_checksum_get_string(sum));
}

void forms_derive(Function *function, const GArray *words, GTree *locals)
{
    function->form = digest(words, locals, true);
    function->logic_form = digest(words, locals, false);
}
