/* When one of several imported names moves, its statement splits in two, or two are joined. */
#include "checks/syntax/renamed_internal.h"
#include "gate/base/regex.h"

#define IMPORT                                                                                     \
    "(?m)^((?:from \\S++ import (?:\\([^()]*+\\))?|import (?:[^{\\n]*+\\{[^{}]*+\\})?|"            \
    "use [^{\\n]*+(?:\\{[^;]*+)?|(?:const|let|var) (?:\\{[^{}]*+\\}|\\w++) = require\\().*+\\n)"

static void add_words(GTree *words, const char *text)
{
    regex_collect(REGEX("(\\w++)"), text, words);
}

static void add_all(GTree *set, GTree *more)
{
    FOR_EACH_NODE(node, more)
        string_map_put(set, g_tree_node_key(node), NULL);
}

/* The statements of `own` that `other` lacks and that name a part of `route`. */
static GTree *list_rewritten(GTree *own, GTree *other, GTree *route, GTree *all_words)
{
    GTree *rewritten = string_map_new(NULL);
    FOR_EACH_NODE(node, own) {
        const char *statement = g_tree_node_key(node);
        g_autoptr(GTree) words = string_map_new(NULL);
        add_words(words, statement);
        if (string_map_has(other, statement) || string_map_count_shared(words, route) == 0)
            continue;
        string_map_put(rewritten, statement, NULL);
        add_all(all_words, words);
    }
    return rewritten;
}

/* The parts of the old and new paths of all that `statements` import and that has moved. */
static GTree *find_route(const NameMaps *maps, GTree *statements)
{
    g_autoptr(GTree) words = string_map_new(NULL);
    FOR_EACH_NODE(statement, statements)
        add_words(words, g_tree_node_key(statement));
    GTree *route = string_map_new(NULL);
    FOR_EACH_NODE(word, words) {
        GTree *left = g_tree_lookup(maps->left, g_tree_node_key(word));
        GTree *taken = g_tree_lookup(maps->taken, g_tree_node_key(word));
        if (left != NULL && taken != NULL) {
            add_all(route, left);
            add_all(route, taken);
        }
    }
    return route;
}

char *renamed_regroup_imports(const NameMaps *maps, const char *from, const char *to)
{
    g_autoptr(GTree) before = string_map_new(NULL);
    g_autoptr(GTree) after = string_map_new(NULL);
    regex_collect(REGEX(IMPORT), from, before);
    regex_collect(REGEX(IMPORT), to, after);
    g_autoptr(GTree) route = find_route(maps, before);
    g_autoptr(GTree) old_words = string_map_new(NULL);
    g_autoptr(GTree) new_words = string_map_new(NULL);
    g_autoptr(GTree) old = list_rewritten(before, after, route, old_words);
    g_autoptr(GTree) new = list_rewritten(after, before, route, new_words);
    add_all(old_words, route);
    add_all(new_words, route);
    /* They must import the same names. With an alias, those could stand for other things. */
    bool are_same =
        g_tree_nnodes(old_words) == g_tree_nnodes(new_words) &&
        string_map_count_shared(old_words, new_words) == (unsigned)g_tree_nnodes(old_words);
    if (!are_same || string_map_has(new_words, "as"))
        return g_strdup(from);

    GString *text = g_string_new(NULL);
    int done = 0;
    FOR_EACH_MATCH(match, REGEX(IMPORT), from) {
        g_autofree char *statement = g_match_info_fetch(match, 0);
        int start = 0, end = 0;
        g_match_info_fetch_pos(match, 0, &start, &end);
        if (!string_map_has(old, statement))
            continue;
        g_string_append_len(text, from + done, start - done);
        FOR_EACH_NODE(node, new)
            g_string_append(text, g_tree_node_key(node));
        g_tree_remove_all(new);
        done = end;
    }
    return g_string_free(g_string_append(text, from + done), false);
}
