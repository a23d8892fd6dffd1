#include "checks/tests/overlay/inline_tests.h"

#include "gate/base/list.h"
#include "gate/base/regex.h"

typedef struct Passage {
    char *item;
    char *tests;    /* the passage without the prose around its examples */
    int start, end; /* offsets in the file */
    const struct Passage *twin;
} Passage;

static void passage_free(void *data)
{
    Passage *passage = data;
    g_free(passage->item);
    g_free(passage->tests);
    g_free(passage);
}

/* Adds a group of the match, if `tests` finds any in it. */
static void add_passage(GPtrArray *passages, const GMatchInfo *match, int group, const char *item,
                        const GRegex *tests)
{
    g_autofree char *text = g_match_info_fetch(match, group);
    char *found = regex_capture(tests, text);
    if (found == NULL)
        return;
    Passage *passage = g_new(Passage, 1);
    *passage = (Passage){g_strdup(item), found};
    g_match_info_fetch_pos(match, group, &passage->start, &passage->end);
    g_ptr_array_add(passages, passage);
}

/* Comments and other strings are matched only to keep their quotes out of the way. */
static void find_in_python(const char *text, GPtrArray *passages)
{
    enum { NAME = 1, OPENING, STRING };
    const GRegex *token = REGEX(
        "(?s)\\b(?:def|class) ++(\\w++)|((?:\\A|:)(?:\\s++|#[^\\n]*+)*+)?([rRuU]?+"
        "(?:\"\"\"(?:[^\"\\\\]++|\\\\.|\"(?!\"\"))*+\"\"\"|'''(?:[^'\\\\]++|\\\\.|'(?!''))*+'''))|"
        "#[^\\n]*+|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]++|\\\\.)*+'");
    g_autofree char *item = g_strdup("");
    FOR_EACH_MATCH(match, token, text) {
        g_autofree char *name = g_match_info_fetch(match, NAME);
        int opening = -1;
        if (!text_empty(name))
            text_set(&item, name);
        else if (g_match_info_fetch_pos(match, OPENING, &opening, NULL) && opening >= 0)
            add_passage(passages, match, STRING, item, REGEX("(?ms)^[ \\t]*+(>>> .*)"));
    }
}

static void find_in_rust(const char *text, GPtrArray *passages)
{
    enum { COMMENT = 1, ITEM, BLOCK, INDENT, BLOCK_NAME };
    const GRegex *token =
        REGEX("(?m)((?:^[ \\t]*+//!.*+\\n)++|(?:^[ \\t]*+///.*+\\n)++)"
              "(?=(?:(?:[ \\t]*+#\\[.*+\\n)*+[\\w() \\t]*?"
              "\\b((?:fn|struct|enum|trait|mod|type|macro_rules!) \\w++))?)|"
              "(^([ \\t]++)#\\[(?:cfg\\(test\\)|test)]\\r?\\n(?:\\4#\\[.*+\\n)*+"
              "\\4((?:mod|fn) \\w++).*\\{\\r?\\n(?:\\4[ \\t].*+\\n|[ \\t\\r]*+\\n)*+\\4})");
    FOR_EACH_MATCH(match, token, text) {
        g_autofree char *comment = g_match_info_fetch(match, COMMENT);
        g_autofree char *item = g_match_info_fetch(match, text_empty(comment) ? BLOCK_NAME : ITEM);
        if (text_empty(comment))
            add_passage(passages, match, BLOCK, item, REGEX("(?s)(.+)"));
        else
            add_passage(passages, match, COMMENT,
                        regex_finds(REGEX("^\\s*+//!"), comment) ? "//!"
                        : item != NULL                           ? item
                                                                 : "",
                        REGEX("(?s)(```.*```)"));
    }
}

bool inline_tests_apply(const char *path)
{
    return g_str_has_suffix(path, ".py") || g_str_has_suffix(path, ".rs");
}

static GPtrArray *find_passages(const char *path, const char *text)
{
    GPtrArray *passages = g_ptr_array_new_with_free_func(passage_free);
    if (text != NULL && g_str_has_suffix(path, ".py"))
        find_in_python(text, passages);
    else if (text != NULL && g_str_has_suffix(path, ".rs"))
        find_in_rust(text, passages);
    return passages;
}

size_t inline_tests_count(const char *path, const char *text)
{
    g_autoptr(GPtrArray) passages = find_passages(path, text);
    return passages->len;
}

static char *key_of(const Passage *passage, bool with_tests)
{
    return g_strconcat(passage->item, "\n", with_tests ? passage->tests : "", NULL);
}

/* Items that share a name, as in several classes, pair up in order. */
static void pair_up(GPtrArray *present, GPtrArray *wanted, bool with_tests)
{
    g_autoptr(GTree) waiting = string_map_new((GDestroyNotify)g_queue_free);
    FOR_EACH(Passage, passage, wanted) {
        g_autofree char *key = key_of(passage, with_tests);
        if (!string_map_has(waiting, key))
            string_map_put(waiting, key, g_queue_new());
        if (passage->twin == NULL)
            g_queue_push_tail(g_tree_lookup(waiting, key), passage);
    }
    FOR_EACH(Passage, passage, present) {
        g_autofree char *key = key_of(passage, with_tests);
        GQueue *alike = passage->twin == NULL ? g_tree_lookup(waiting, key) : NULL;
        Passage *twin = alike != NULL ? g_queue_pop_head(alike) : NULL;
        if (twin != NULL) {
            passage->twin = twin;
            twin->twin = passage;
        }
    }
}

char *inline_tests_swap(const char *path, const char *code, const char *tests)
{
    g_autoptr(GPtrArray) present = find_passages(path, code);
    g_autoptr(GPtrArray) wanted = find_passages(path, tests);
    pair_up(present, wanted, true);
    pair_up(present, wanted, false);
    g_autoptr(GString) out = g_string_new(NULL);
    int copied = 0;
    FOR_EACH(const Passage, passage, present) {
        const Passage *twin = passage->twin;
        if (twin == NULL || text_equal(twin->tests, passage->tests))
            continue;
        g_string_append_len(out, code + copied, passage->start - copied);
        g_string_append_len(out, tests + twin->start, twin->end - twin->start);
        copied = passage->end;
    }
    return copied > 0 ? g_strconcat(out->str, code + copied, NULL) : NULL;
}
