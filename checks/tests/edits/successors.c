#include "checks/tests/edits/successors.h"

#include "gate/base/regex.h"

/* In percent of a test's words: how many one keeps that moves, one that is renamed, and one that
 * took in several. */
enum { LIKENESS_MOVED = 50, LIKENESS_RENAMED = 60, LIKENESS_MERGED = 95, LIKENESS_FULL = 100 };
enum { COMPARISON_LIMIT = 250000, NAMESAKES_LIMIT = 64 };

GTree *test_words(const char *text)
{
    const GRegex *word = REGEX("\\b(?!(?:assert\\w*|expect|to[A-Z]\\w*|self|def|async|await|const|"
                               "let|var|func|function|fn|it|t|T|testing|if|strictEqual|equal|"
                               "(?i:test)\\w*)\\b)(\\w++)");
    GTree *words = string_map_new(NULL);
    regex_collect(word, text, words);
    return words;
}

TestEdit *test_edit_add(GPtrArray *edits, const char *path, const Item *test, const char *text)
{
    TestEdit *edit = g_new(TestEdit, 1);
    *edit = (TestEdit){g_strdup(path), g_strdup(test->name), test_words(text)};
    g_ptr_array_add(edits, edit);
    return edit;
}

void test_edit_free(void *data)
{
    TestEdit *edit = data;
    g_free(edit->path);
    g_free(edit->name);
    g_tree_unref(edit->words);
    g_free(edit);
}

static unsigned likeness(GTree *words, GTree *others)
{
    unsigned shared = string_map_count_shared(words, others);
    unsigned count = g_tree_nnodes(words);
    return count > 0 ? shared * LIKENESS_FULL / count : LIKENESS_FULL;
}

bool test_words_remain(GTree *words, GTree *others)
{
    return likeness(words, others) >= LIKENESS_MERGED;
}

static void choose(TestEdit *gone, const GPtrArray *candidates, unsigned needed_of_new)
{
    TestEdit *successor = NULL;
    unsigned best = 0;
    FOR_EACH(TestEdit, edit, candidates) {
        unsigned needed = edit->is_new && !edit->is_successor ? needed_of_new : LIKENESS_MERGED;
        unsigned found = likeness(gone->words, edit->words);
        if (found >= needed && found > best) {
            successor = edit;
            best = found;
        }
    }
    if (successor != NULL)
        successor->is_successor = true;
    gone->successor = successor;
}

/* Namesakes come first, and however many tests move. */
void successors_find(const GPtrArray *gone, const GPtrArray *touched)
{
    g_autoptr(GTree) by_name = list_map_new();
    FOR_EACH(TestEdit, edit, touched) {
        GPtrArray *namesakes = list_map_at(by_name, edit->name);
        if (namesakes->len < NAMESAKES_LIMIT)
            g_ptr_array_add(namesakes, edit);
    }
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    FOR_EACH(TestEdit, edit, gone) {
        if (edit->is_buried)
            continue;
        choose(edit, g_tree_lookup(by_name, edit->name), LIKENESS_MOVED);
        if (edit->successor == NULL)
            g_ptr_array_add(rest, edit);
    }
    if ((size_t)rest->len * touched->len > COMPARISON_LIMIT)
        return;
    FOR_EACH(TestEdit, edit, rest)
        choose(edit, touched, LIKENESS_RENAMED);
}
