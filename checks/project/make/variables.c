#include "checks/project/make/variables.h"

enum { NESTING_LIMIT = 64, STEP_COST = 16 };

typedef struct {
    MakeVariables *variables;
    const MakeStatement *rule;
    bool marks;
    unsigned depth;
} Expansion;

void make_use(MakeVariables *variables, MakeStatement *statement)
{
    for (; statement != NULL && !statement->is_used; statement = statement->condition) {
        statement->is_used = true;
        g_ptr_array_add(variables->used, statement);
    }
}

GStrv make_split_words(const char *text)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_auto(GStrv) pieces = g_strsplit_set(text, " \t\n", -1);
    FOR_EACH_STRING(piece, pieces) {
        if (!text_empty(piece))
            g_strv_builder_add(words, piece);
    }
    return g_strv_builder_end(words);
}

static void expand_into(Expansion expansion, const char *text, GString *out);

static void append_variable(Expansion expansion, const char *name, GString *out)
{
    const GPtrArray *settings = g_tree_lookup(expansion.variables->by_name, name);
    if (settings == NULL && strings_contain(STRINGS("MAKE", "SHELL", "CURDIR", "PWD"), name))
        g_string_append(out, name[0] == 'M' ? "make" : name[0] == 'S' ? "sh" : ".");
    if (expansion.rule != NULL && strings_contain(STRINGS("@", "<", "^", "?"), name))
        expand_into((Expansion){expansion.variables, NULL, false, expansion.depth},
                    name[0] == '@' ? expansion.rule->names : expansion.rule->value, out);
    const char *gap = "";
    FOR_EACH(MakeStatement, setting, settings) {
        if ((expansion.variables->budget -= STEP_COST) < 0 || setting->is_expanding)
            break;
        if (expansion.marks)
            make_use(expansion.variables, setting);
        setting->is_expanding = true;
        expand_into(expansion, setting->value + strspn(setting->value, " \t"),
                    g_string_append(out, gap));
        setting->is_expanding = false;
        gap = " ";
    }
}

static void append_function(Expansion expansion, const char *name, char *arguments, GString *out)
{
    if (text_equal(name, "shell") && expansion.marks)
        g_ptr_array_add(expansion.variables->commands, g_strdup(arguments));
    g_string_append(out, g_strdelimit(arguments, ",", ' '));
    if (!strings_contain(STRINGS("call", "value", "origin", "flavor"), name))
        return;
    g_autofree char *called = g_strndup(g_strchug(arguments), strcspn(arguments, " \t"));
    append_variable(expansion, called, g_string_append_c(out, '\n'));
}

static void append_reference(Expansion expansion, const char *written, GString *out)
{
    g_autoptr(GString) inner = g_string_new(NULL);
    expand_into(expansion, written, inner);
    char *rest = inner->str + strcspn(inner->str, " \t:");
    bool is_function = g_ascii_isspace(*rest);
    *rest = '\0';
    if (is_function)
        append_function(expansion, inner->str, rest + 1, out);
    else
        append_variable(expansion, inner->str, out);
}

static void expand_into(Expansion expansion, const char *text, GString *out)
{
    gint64 *budget = &expansion.variables->budget;
    *budget -= ++expansion.depth > NESTING_LIMIT ? G_MAXINT : (gint64)strlen(text) + STEP_COST;
    while (*budget > 0 && *text != '\0') {
        if (*text != '$' || text[1] == '$') {
            g_string_append_c(out, *text);
            text += 1 + (*text == '$');
            continue;
        }
        const char *end = make_skip_reference(text);
        g_autofree char *written =
            end - text > 2 ? g_strndup(text + 2, end - text - 3) : g_strndup(text + 1, 1);
        append_reference(expansion, written, out);
        text = end;
    }
}

char *make_expand(MakeVariables *variables, const char *text, const MakeStatement *rule)
{
    GString *out = g_string_new(NULL);
    expand_into((Expansion){variables, rule, true}, text, out);
    return g_string_free(out, false);
}

GStrv make_peek_words(MakeVariables *variables, const char *text)
{
    g_autoptr(GString) out = g_string_new(NULL);
    expand_into((Expansion){variables}, text, out);
    return make_split_words(out->str);
}
