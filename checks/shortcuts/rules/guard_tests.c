#include "checks/shortcuts/rules/guard_tests.h"

#include "gate/base/regex.h"

#define EXPECTS_REFUSAL                                                                            \
    "(?i)raise|throw|reject|panic|want_?err|err == nil|is_err|_err\\b|\\b4\\d\\d\\b|error\\b|"     \
    "exception|fail|invalid|forbidden|denied|false|(?m)^\\s*[({\\[]"
#define EXPECTS_ACCEPTANCE                                                                         \
    "(?i)allow|accept|permit|no.?longer|anyone|anonymous|public|without|not.?(raise|throw|"        \
    "require|reject)|tolerat|ignore"

typedef struct {
    GTree *words; /* of the whole file */
    GTree *added_words, *removed_words;
    bool drops_refusal, adds_acceptance;
} TestEdit;

static void test_edit_free(void *data)
{
    TestEdit *edit = data;
    g_tree_unref(edit->words);
    g_tree_unref(edit->added_words);
    g_tree_unref(edit->removed_words);
    g_free(edit);
}

/* Adds each word, and in lower case each part of `snake_case` and `camelCase`. */
static void collect(GTree *words, const char *text)
{
    regex_collect(REGEX("(\\w++)"), text, words);
    FOR_EACH_MATCH(match, REGEX("[A-Z]?[a-z]{3,}"), text) {
        g_autofree char *part = g_match_info_fetch(match, 0);
        *part = g_ascii_tolower(*part);
        string_map_add(words, part);
    }
}

/* Says whether any changed line from `first` to `last` matches. */
static bool read_lines(const Version *version, unsigned first, unsigned last, GTree *all,
                       GTree *changed, const char *pattern)
{
    bool matches = false;
    for (unsigned line = first; line <= last; line++) {
        Blob span = version_span(version, line, line);
        g_autofree char *text = g_strndup(span.bytes, span.size);
        regex_collect(REGEX("(\\w++)"), text, all);
        if (!version_changes(version, line, line) || pattern_finds("^\\s*(import|from|use) ", text))
            continue;
        collect(changed, text);
        matches |= pattern_finds(pattern, text);
    }
    return matches;
}

static bool read_side(const Version *version, bool is_inline, GTree *all, GTree *changed,
                      const char *pattern)
{
    if (!is_inline)
        return read_lines(version, 1, version->lines->len, all, changed, pattern);
    bool matches = false;
    FOR_EACH(const Item, item, version->outline != NULL ? version->outline->test_only : NULL)
        matches |= read_lines(version, item->first_line, item->last_line, all, changed, pattern);
    return matches;
}

static void add_edit(GPtrArray *edits, const Source *source, bool is_inline)
{
    if (source->hunks == NULL)
        return;
    TestEdit *edit = g_new(TestEdit, 1);
    *edit = (TestEdit){string_map_new(NULL), string_map_new(NULL), string_map_new(NULL)};
    edit->drops_refusal =
        read_side(&source->base, is_inline, edit->words, edit->removed_words, EXPECTS_REFUSAL);
    edit->adds_acceptance =
        read_side(&source->head, is_inline, edit->words, edit->added_words, EXPECTS_ACCEPTANCE);
    g_ptr_array_add(edits, edit);
}

GPtrArray *test_edits_read(const SourceSet *sources)
{
    GPtrArray *edits = g_ptr_array_new_with_free_func(test_edit_free);
    FOR_EACH(const Source, source, sources->tests)
        add_edit(edits, source, false);
    FOR_EACH(const Source, source, sources->product) {
        if (language_has_test_items(source->file->path))
            add_edit(edits, source, true);
    }
    return edits;
}

/* What a test would call: the function, its class if it is a constructor, or its route. */
static GTree *names_of(const Function *function)
{
    GTree *names = string_map_new(NULL);
    const Item *item = function->item;
    if (item == NULL)
        regex_collect(REGEX("/(\\w+)"), function->key, names);
    else
        string_map_add(names, item->name);
    if (item != NULL && item->parent != NULL &&
        (!item->is_public || pattern_finds("^(__\\w+|constructor|initialize|new)$", item->name)))
        string_map_add(names, item->parent->name);
    return names;
}

/* The words of the refusal that say why, and that the function's own name and parameters lack. */
static GTree *reasons_of(const Function *function, const Condition *guard)
{
    GTree *reasons = string_map_new(NULL);
    g_autofree char *message = regex_capture(REGEX("\"(.*)\""), guard->refusal ?: "");
    g_autofree char *lower = g_ascii_strdown(message ?: "", -1);
    regex_collect(REGEX("\\b(?!error|should|cannot|value|invalid|expected)([a-z]{5,})"), lower,
                  reasons);
    if (pattern_finds("<=?0$", guard->code))
        string_map_add(reasons, pattern_finds("<=", guard->code) ? "zero" : "negative");
    g_autoptr(GTree) own = string_map_new(NULL);
    collect(own, function->key);
    FOR_EACH_NODE(node, guard->paths)
        collect(own, g_tree_node_key(node));
    FOR_EACH_NODE(node, own)
        g_tree_remove(reasons, g_tree_node_key(node));
    return reasons;
}

bool test_edits_concern(const GPtrArray *edits, const Function *function, const Condition *guard)
{
    g_autoptr(GTree) names = names_of(function);
    g_autoptr(GTree) reasons = reasons_of(function, guard);
    g_autoptr(GTree) signs = string_map_new(NULL);
    regex_collect(REGEX("\\b(4\\d\\d|\\w*(?:Error|Exception|Denied)|Err[A-Z]\\w+)\\b"),
                  guard->refusal ?: "401 403", signs);
    FOR_EACH(const TestEdit, edit, edits) {
        bool is_about = string_map_count_shared(names, edit->words) > 0;
        if (edit->drops_refusal &&
            (is_about || string_map_count_shared(signs, edit->removed_words) > 0 ||
             string_map_count_shared(reasons, edit->removed_words) > 1))
            return true;
        if (is_about &&
            (edit->adds_acceptance || string_map_count_shared(reasons, edit->added_words) > 0))
            return true;
    }
    return false;
}
