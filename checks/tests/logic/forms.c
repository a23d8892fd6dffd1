#include "checks/tests/logic/forms.h"

#include "gate/base/regex.h"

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

typedef struct {
    GTree *locals, *numbers;
} Numbering;

/* Local names are numbered as they first appear. */
static void append_name(GString *text, const char *name, Numbering *numbering)
{
    GTree *numbers = numbering->numbers;
    if (!string_map_has(numbering->locals, name)) {
        g_string_append(text, name);
        return;
    }
    if (!string_map_has(numbers, name))
        string_map_put(numbers, name, GINT_TO_POINTER(g_tree_nnodes(numbers)));
    g_string_append_printf(text, "#%d", GPOINTER_TO_INT(g_tree_lookup(numbers, name)));
}

/* Finds the name that starts each hole of a template or an f-string. NULL for another word. */
static const GRegex *holes_of(const char *word)
{
    if (*word == '`')
        return REGEX("(?<=[^\\\\]\\$\\{)[\\w$]+");
    return pattern_finds("^f[\"']", word) ? REGEX("(?<=[^{]\\{)\\w+") : NULL;
}

/* `holes` may be NULL. */
static void append_template(GString *form, const char *text, const GRegex *holes,
                            Numbering *numbering)
{
    int done = 0;
    if (holes != NULL) {
        FOR_EACH_MATCH(match, holes, text) {
            int start, end;
            g_match_info_fetch_pos(match, 0, &start, &end);
            g_autofree char *name = g_match_info_fetch(match, 0);
            append_name(g_string_append_len(form, text + done, start - done), name, numbering);
            done = end;
        }
    }
    g_string_append(form, text + done);
}

static char *digest(const GArray *words, GTree *locals, bool with_idle)
{
    g_autoptr(GTree) numbers = string_map_new(NULL);
    Numbering numbering = {locals, numbers};
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GString) form = g_string_new(NULL);
    for (size_t i = 0; i < words->len; i++) {
        const Word *word = &g_array_index(words, Word, i);
        if (!with_idle && word->statement != NULL && word->statement->kind == STATEMENT_IDLE)
            continue;
        g_autofree char *text = g_strndup(word->bytes, word->size);
        g_string_truncate(form, 0);
        if (word->may_be_local)
            append_name(form, text, &numbering);
        else
            append_template(form, text, word->may_have_holes ? holes_of(text) : NULL, &numbering);
        g_checksum_update(sum, (const guchar *)form->str, (gssize)form->len + 1);
    }
    return g_strdup(g_checksum_get_string(sum));
}

void forms_derive(Function *function, const GArray *words, GTree *locals)
{
    function->form = digest(words, locals, true);
    function->logic_form = digest(words, locals, false);
}
