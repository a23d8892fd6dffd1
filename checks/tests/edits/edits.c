#include "checks/tests/edits/edits.h"

#include "checks/project/path_kind.h"
#include "checks/project/tree.h"
#include "checks/secrets/scrub.h"
#include "checks/syntax/cache.h"
#include "checks/tests/edits/declarations.h"
#include "checks/tests/edits/unread.h"
#include "checks/tests/overlay/inline_tests.h"
#include "gate/base/pairing.h"
#include "gate/base/regex.h"
#include "gate/git/hunks.h"

/* In percent of a test's words: how many a renamed test keeps, and one that took in several. */
enum { LIKENESS_RENAMED = 60, LIKENESS_MERGED = 95, LIKENESS_FULL = 100 };
enum { DIFF_LINES = 4, DIFF_HUNKS = 16, COMPARISON_LIMIT = 250000, NOTES_LIMIT = 20 };

/* A test that is new, edited or gone. */
typedef struct {
    char *path, *name;
    GTree *words;
    bool is_new, is_successor;
    bool words_remain; /* it is gone, but its words are still in its file */
} Edit;

typedef struct {
    const CheckInput *input;
    FindingList *findings;
    unsigned notes;
    Scrubber *scrubber; /* made on first use */
    json_t *present;
    GPtrArray *touched, *gone; /* Edit */
} Edits;

static void edit_free(void *data)
{
    Edit *edit = data;
    g_free(edit->path);
    g_free(edit->name);
    g_tree_unref(edit->words);
    g_free(edit);
}

static GTree *list_words(const char *text)
{
    const GRegex *word = REGEX("\\b(?!(?:assert\\w*|expect|to[A-Z]\\w*|self|def|async|await|const|"
                               "let|var|func|function|fn|it|t|T|testing|if|strictEqual|equal|"
                               "(?i:test)\\w*)\\b)(\\w++)");
    GTree *words = string_map_new(NULL);
    regex_collect(word, text, words);
    return words;
}

static GTree *list_uncommented_words(const char *text)
{
    g_autofree char *code = regex_remove(REGEX("(?m)^[ \\t]*+(#|//|/?\\*).*"), text);
    return list_words(code);
}

static Edit *add_edit(GPtrArray *edits, const char *path, const Item *test, const char *text)
{
    Edit *edit = g_new(Edit, 1);
    *edit = (Edit){g_strdup(path), g_strdup(test->name), list_words(text)};
    g_ptr_array_add(edits, edit);
    return edit;
}

static unsigned likeness(const Edit *gone, GTree *words)
{
    unsigned shared = 0;
    FOR_EACH_NODE(word, gone->words)
        shared += string_map_has(words, g_tree_node_key(word));
    unsigned count = g_tree_nnodes(gone->words);
    return count > 0 ? shared * LIKENESS_FULL / count : LIKENESS_FULL;
}

static void add_diff_lines(GString *diff, char sign, const char *text, unsigned start,
                           unsigned count)
{
    const Blob blob = blob_of_string("", text);
    for (Line line = {0}; text_next_line(&blob, &line);) {
        g_autofree char *copy = g_strndup(line.start, line.length);
        if (line.number >= start && line.number < start + MIN(count, DIFF_LINES))
            g_string_append_printf(diff, "%c %s\n", sign, g_strstrip(copy));
    }
}

static char *scrubbed(Edits *edits, const char *text)
{
    if (edits->scrubber == NULL)
        edits->scrubber = scrubber_new(edits->input->policy, NULL);
    GString *clean = g_string_new(NULL);
    scrubber_append(edits->scrubber, text, strlen(text), clean);
    return g_string_free(clean, false);
}

static char *describe_hunk(const Hunk *hunk, const char *before, const char *after)
{
    GString *diff = g_string_new(NULL);
    add_diff_lines(diff, '-', before, hunk->old_start, hunk->old_count);
    add_diff_lines(diff, '+', after, hunk->new_start, hunk->new_count);
    return g_strchomp(g_string_free(diff, false));
}

/* The first edit that takes a check away, or else the first of all. */
static char *describe_difference(Edits *edits, const char *old, const char *new)
{
    g_autofree char *before = scrubbed(edits, old);
    g_autofree char *after = scrubbed(edits, new);
    const Blob blobs[] = {blob_of_string("", before), blob_of_string("", after)};
    g_autoptr(Hunks) hunks = hunks_between(&blobs[0], &blobs[1], NULL);
    if (hunks == NULL || hunks->len == 0)
        return NULL;
    for (size_t i = 0; i < MIN(hunks->len, DIFF_HUNKS); i++) {
        g_autofree char *diff = describe_hunk(&g_array_index(hunks, Hunk, i), before, after);
        if (regex_finds(REGEX("(?mi)^- (?!// |# ).*(assert|expect|raises|want)"), diff))
            return g_steal_pointer(&diff);
    }
    return describe_hunk(&g_array_index(hunks, Hunk, 0), before, after);
}

static void add_note(Edits *edits, const char *rule, const char *path, const Item *test,
                     const char *what)
{
    edits->notes++;
    Finding *note = finding_add(edits->findings, rule, SEVERITY_LOW, "`%s` %s", test->name, what);
    finding_place(note, path, test->line);
    text_setf(&note->test, "%s::%s", path, test->name);
}

static bool checks_nothing(const Item *test, const Version *version)
{
    return declaration_checks_nothing(test, version->outline, version->text);
}

static void add_present(Edits *edits, const Version *before, const Item *old, const Version *after,
                        const Item *new)
{
    g_autofree char *old_text = old != NULL ? declaration_text(old, before->text) : NULL;
    g_autofree char *new_text = declaration_text(new, after->text);
    bool touched = !text_equal(old_text, new_text);
    g_autofree char *diff =
        touched && old != NULL ? describe_difference(edits, old_text, new_text) : NULL;
    json_t *entry = json_object();
    json_put_text(entry, "path", after->path);
    json_put_text(entry, "name", new->name);
    json_put_int(entry, "line", new->line);
    json_put_bool(entry, "touched", touched);
    json_put_text(entry, "diff", diff);
    json_array_append_new(edits->present, entry);
    if (touched)
        add_edit(edits->touched, after->path, new, new_text)->is_new = old == NULL;
    if (!touched || edits->notes >= NOTES_LIMIT)
        return;
    if (checks_nothing(new, after) && (old == NULL || !checks_nothing(old, before)))
        add_note(edits, "test/no-assertion", after->path, new,
                 old == NULL ? "is new and checks nothing" : "no longer checks anything");
    if (old != NULL && declaration_count_waits(new_text) > declaration_count_waits(old_text))
        add_note(edits, "test/timing", after->path, new, "now sleeps or is retried");
}

static void compare_tests(Edits *edits, const Version *before, const Version *after)
{
    g_autoptr(Unpaired) unpaired = unpaired_new();
    FOR_EACH(Item, old, before->outline->tests)
        unpaired_add(unpaired, old->name, old);
    FOR_EACH(const Item, new, after->outline->tests)
        add_present(edits, before, unpaired_take(unpaired, new->name), after, new);
    g_autoptr(GTree) remaining = NULL;
    FOR_EACH(const Item, test, before->outline->tests) {
        const Item *old = unpaired_take(unpaired, test->name);
        if (old == NULL)
            continue;
        /* What is gone is known by its body; its data may now be in its successor's decorators. */
        g_autofree char *body = declaration_body(old, before->text);
        Edit *gone = add_edit(edits->gone, after->path, old, body);
        remaining = remaining ?: list_uncommented_words(after->text ?: "");
        gone->words_remain = likeness(gone, remaining) >= LIKENESS_MERGED;
    }
}

static void read_file(Edits *edits, const ChangedFile *file)
{
    bool is_test = path_is_test(edits->input->policy, file->path);
    if (is_test ? language_of_path(file->path) == NULL : !inline_tests_apply(file->path))
        return;
    g_autofree char *old_text = project_text(edits->input->view, &file->before);
    g_autofree char *new_text = project_text(edits->input->view, &file->after);
    bool old_is_huge = old_text == NULL && tree_file_is_regular(&file->before);
    bool new_is_huge = new_text == NULL && tree_file_is_regular(&file->after);
    if (!is_test && !old_is_huge && !outline_may_have_tests(file->path, old_text) &&
        !outline_may_have_tests(file->path, new_text))
        return;
    g_autoptr(Outline) old = outline_cached(file->path, old_text);
    g_autoptr(Outline) new = outline_cached(file->path, new_text);
    const Version before = {file->path, old_text, old, old_is_huge};
    const Version after = {file->path, new_text, new, new_is_huge};
    if (is_test || language_has_test_items(file->path))
        compare_tests(edits, &before, &after);
    unread_tests_report(&before, &after, is_test, edits->findings);
}

static const char *find_successor(const Edit *gone, const GPtrArray *touched)
{
    Edit *successor = NULL;
    unsigned best = 0;
    FOR_EACH(Edit, edit, touched) {
        unsigned needed = edit->is_new && !edit->is_successor ? LIKENESS_RENAMED : LIKENESS_MERGED;
        unsigned found = likeness(gone, edit->words);
        if (found >= needed && found > best) {
            successor = edit;
            best = found;
        }
    }
    if (successor == NULL)
        return NULL;
    successor->is_successor = true;
    return successor->name;
}

static json_t *describe_gone(const Edits *edits)
{
    bool comparable = (size_t)edits->gone->len * edits->touched->len <= COMPARISON_LIMIT;
    json_t *gone = json_array();
    FOR_EACH(const Edit, edit, edits->gone) {
        json_t *entry = json_object();
        json_put_text(entry, "path", edit->path);
        json_put_text(entry, "name", edit->name);
        json_put_text(entry, "successor", comparable ? find_successor(edit, edits->touched) : NULL);
        json_put_bool(entry, "words_remain", edit->words_remain);
        json_array_append_new(gone, entry);
    }
    return gone;
}

json_t *edits_describe(const CheckInput *input, FindingList *findings)
{
    g_autoptr(GPtrArray) touched = g_ptr_array_new_with_free_func(edit_free);
    g_autoptr(GPtrArray) gone = g_ptr_array_new_with_free_func(edit_free);
    Edits edits = {input, findings, .present = json_array(), .touched = touched, .gone = gone};
    FOR_EACH(const ChangedFile, file, input->change->files)
        read_file(&edits, file);
    g_clear_pointer(&edits.scrubber, scrubber_free);
    return json_pack("{soso}", "present", edits.present, "gone", describe_gone(&edits));
}
