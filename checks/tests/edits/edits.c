#include "checks/tests/edits/edits.h"

#include "checks/project/path_kind.h"
#include "checks/project/tree.h"
#include "checks/secrets/scrub.h"
#include "checks/tests/edits/declarations.h"
#include "gate/base/regex.h"
#include "gate/git/hunks.h"

/* In percent of a test's words: how many a renamed test keeps, and one that took in several. */
enum { LIKENESS_RENAMED = 60, LIKENESS_MERGED = 95, LIKENESS_FULL = 100 };
enum { DIFF_LINES = 4, DIFF_HUNKS = 16, COMPARISON_LIMIT = 250000, NOTES_LIMIT = 20 };

/* A test that is new, edited or gone. */
typedef struct {
    char *path, *name;
    GTree *words;
    bool is_new, inherited;
    bool lingers; /* it is gone, but its words are still in its file */
} Edit;

typedef struct {
    const CheckInput *input;
    FindingList *findings;
    unsigned notes;
    Scrubber *scrubber; /* made on first use */
    json_t *present;
    GPtrArray *touched, *gone; /* Edit */
} Survey;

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

static Edit *add_edit(GPtrArray *edits, const char *path, const Declaration *test, const char *text)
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

static char *scrubbed(Survey *survey, const char *text)
{
    if (survey->scrubber == NULL)
        survey->scrubber = scrubber_new(survey->input->policy, NULL);
    GString *clean = g_string_new(NULL);
    scrubber_append(survey->scrubber, text, strlen(text), clean);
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
static char *describe_difference(Survey *survey, const Declaration *old, const Declaration *new)
{
    g_autofree char *before = scrubbed(survey, old->text);
    g_autofree char *after = scrubbed(survey, new->text);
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

static void add_note(Survey *survey, const char *rule, const char *path, const Declaration *test,
                     const char *what)
{
    survey->notes++;
    Finding *note = finding_add(survey->findings, rule, SEVERITY_LOW, "`%s` %s", test->name, what);
    finding_place(note, path, test->line);
    text_setf(&note->test, "%s::%s", path, test->name);
}

static void add_notes(Survey *survey, const char *path, const char *file, const Declaration *old,
                      const Declaration *new)
{
    if (survey->notes >= NOTES_LIMIT)
        return;
    if (old == NULL && declaration_checks_nothing(new, file))
        add_note(survey, "test/no-assertion", path, new, "is new and checks nothing");
    if (old != NULL && !text_equal(old->text, new->text) && declaration_checks_nothing(new, file) &&
        !declaration_checks_nothing(old, file))
        add_note(survey, "test/no-assertion", path, new, "no longer checks anything");
    if (old != NULL && declaration_count_waits(new) > declaration_count_waits(old))
        add_note(survey, "test/timing", path, new, "now sleeps or is retried");
}

/* The tests by name. Those that share one, as in several classes, queue up in order. */
static GTree *index_by_name(const GPtrArray *tests)
{
    GTree *index = string_map_new((GDestroyNotify)g_queue_free);
    FOR_EACH(Declaration, test, tests) {
        if (!string_map_has(index, test->name))
            string_map_put(index, test->name, g_queue_new());
        g_queue_push_tail(g_tree_lookup(index, test->name), test);
    }
    return index;
}

static void add_present(Survey *survey, const char *path, const Declaration *old,
                        const Declaration *new)
{
    bool touched = old == NULL || !text_equal(old->text, new->text);
    json_t *entry = json_object();
    json_put_text(entry, "path", path);
    json_put_text(entry, "name", new->name);
    json_put_int(entry, "line", new->line);
    json_put_bool(entry, "touched", touched);
    json_array_append_new(survey->present, entry);
    if (touched)
        add_edit(survey->touched, path, new, new->text)->is_new = old == NULL;
    g_autofree char *diff = touched && old != NULL ? describe_difference(survey, old, new) : NULL;
    json_put_text(entry, "diff", diff);
}

static void read_file(Survey *survey, const ChangedFile *file)
{
    g_autofree char *before = project_text(survey->input->view, &file->before);
    g_autofree char *after = project_text(survey->input->view, &file->after);
    g_autoptr(GPtrArray) old_tests = declarations_find(file->path, before);
    g_autoptr(GPtrArray) new_tests = declarations_find(file->path, after);
    g_autoptr(GTree) unmatched = index_by_name(old_tests);
    FOR_EACH(const Declaration, new, new_tests) {
        GQueue *namesakes = g_tree_lookup(unmatched, new->name);
        const Declaration *old = namesakes != NULL ? g_queue_pop_head(namesakes) : NULL;
        add_present(survey, file->path, old, new);
        add_notes(survey, file->path, after, old, new);
    }
    g_autoptr(GTree) remaining = NULL;
    FOR_EACH(const Declaration, test, old_tests) {
        const Declaration *old = g_queue_pop_head(g_tree_lookup(unmatched, test->name));
        if (old == NULL)
            continue;
        /* What is gone is known by its body; its data may now be in the decorators of its heir. */
        Edit *gone = add_edit(survey->gone, file->path, old, old->body);
        remaining = remaining ?: list_uncommented_words(after ?: "");
        gone->lingers = likeness(gone, remaining) >= LIKENESS_MERGED;
    }
}

static const char *find_heir(const Edit *gone, const GPtrArray *touched)
{
    Edit *heir = NULL;
    unsigned best = 0;
    FOR_EACH(Edit, edit, touched) {
        unsigned needed = edit->is_new && !edit->inherited ? LIKENESS_RENAMED : LIKENESS_MERGED;
        unsigned found = likeness(gone, edit->words);
        if (found >= needed && found > best) {
            heir = edit;
            best = found;
        }
    }
    if (heir == NULL)
        return NULL;
    heir->inherited = true;
    return heir->name;
}

static json_t *describe_gone(const Survey *survey)
{
    bool comparable = (size_t)survey->gone->len * survey->touched->len <= COMPARISON_LIMIT;
    json_t *gone = json_array();
    FOR_EACH(const Edit, edit, survey->gone) {
        json_t *entry = json_object();
        json_put_text(entry, "path", edit->path);
        json_put_text(entry, "name", edit->name);
        json_put_text(entry, "heir", comparable ? find_heir(edit, survey->touched) : NULL);
        json_put_bool(entry, "lingers", edit->lingers);
        json_array_append_new(gone, entry);
    }
    return gone;
}

json_t *edits_describe(const CheckInput *input, FindingList *findings)
{
    g_autoptr(GPtrArray) touched = g_ptr_array_new_with_free_func(edit_free);
    g_autoptr(GPtrArray) gone = g_ptr_array_new_with_free_func(edit_free);
    Survey survey = {input, findings, .present = json_array(), .touched = touched, .gone = gone};
    FOR_EACH(const ChangedFile, file, input->change->files) {
        if (path_is_test(input->policy, file->path) || g_str_has_suffix(file->path, ".rs"))
            read_file(&survey, file);
    }
    g_clear_pointer(&survey.scrubber, scrubber_free);
    return json_pack("{soso}", "present", survey.present, "gone", describe_gone(&survey));
}
