#include "checks/tests/edits/edits.h"

#include "checks/project/path_kind.h"
#include "checks/project/tree.h"
#include "checks/secrets/scrub.h"
#include "checks/syntax/cache.h"
#include "checks/tests/edits/declarations.h"
#include "checks/tests/edits/unreported.h"
#include "checks/tests/overlay/inline_tests.h"
#include "gate/base/pairing.h"
#include "gate/base/regex.h"
#include "gate/git/hunks.h"

enum { DIFF_LINES = 4, DIFF_HUNKS = 16, NOTES_LIMIT = 20 };

typedef struct {
    const CheckInput *input;
    const Renamed *renamed;
    Unreported *unreported;
    FindingList *findings;
    unsigned notes;
    Scrubber *scrubber; /* made on first use */
    json_t *present;
    GPtrArray *touched, *gone; /* TestEdit */
} Edits;

static GTree *list_uncommented_words(const char *text)
{
    g_autofree char *code = regex_remove(REGEX("(?m)^[ \\t]*+(#|//|/?\\*).*"), text);
    return test_words(code);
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
    finding_set_cause(note, STRINGS(what), NULL);
    text_setf(&note->test, "%s::%s", path, test->name);
}

static bool checks_nothing(const Item *test, const Version *version)
{
    return declaration_checks_nothing(test, version->outline, version->text);
}

static bool is_in_function(const Item *item)
{
    return item->parent != NULL && (item->parent->is_function || is_in_function(item->parent));
}

static bool is_plain_name(const Item *test)
{
    bool is_generated = item_has_attribute(test, "(?i)param|data|display|case|given|each|theory");
    return !is_generated && strpbrk(test->name, "%$#\\{") == NULL;
}

static void add_present(Edits *edits, const Version *before, const Item *old, const Version *after,
                        const Item *new)
{
    g_autofree char *old_text = old != NULL ? declaration_text(old, before->text) : NULL;
    g_autofree char *new_text = declaration_text(new, after->text);
    bool touched = !text_equal(old_text, new_text);
    g_autofree char *diff =
        touched && old != NULL ? describe_difference(edits, old_text, new_text) : NULL;
    bool is_empty = touched && checks_nothing(new, after);
    json_t *entry = json_object();
    json_put_text(entry, "path", after->path);
    json_put_text(entry, "name", new->name);
    json_put_int(entry, "line", new->line);
    json_put_bool(entry, "touched", touched);
    json_put_bool(entry, "is_new", old == NULL && !is_in_function(new));
    json_put_bool(entry, "checks_nothing", is_empty);
    json_put_bool(entry, "name_may_vary", !is_plain_name(new));
    json_put_text(entry, "diff", diff);
    json_array_append_new(edits->present, entry);
    if (!touched)
        return;
    TestEdit *edit = test_edit_add(edits->touched, after->path, new, new_text);
    edit->is_new = old == NULL;
    edit->entry = entry;
    if (edits->notes >= NOTES_LIMIT)
        return;
    if (is_empty && (old == NULL || !checks_nothing(old, before)))
        add_note(edits, "test/no-assertion", after->path, new,
                 old == NULL ? "is new and checks nothing" : "no longer checks anything");
    if (old != NULL && declaration_count_waits(new_text) > declaration_count_waits(old_text))
        add_note(edits, "test/timing", after->path, new, "now sleeps or is retried");
}

/* The names of tests that a later one of the same name replaces, as Python and Ruby allow. */
static GTree *list_shadowed(const Outline *outline)
{
    g_autoptr(GTree) seen = string_map_new(NULL);
    GTree *shadowed = string_map_new(NULL);
    FOR_EACH(Item, test, outline->tests) {
        bool is_defined =
            strings_contain(STRINGS("function_definition", "method"), test->node_type);
        if (is_defined && !is_in_function(test) && !string_map_add(seen, test->qualified))
            string_map_put(shadowed, test->qualified, test);
    }
    return shadowed;
}

static void report_shadowed(Edits *edits, const Version *before, const Version *after)
{
    g_autoptr(GTree) old = list_shadowed(before->outline);
    g_autoptr(GTree) new = list_shadowed(after->outline);
    FOR_EACH_NODE(node, new) {
        const Item *test = g_tree_node_value(node);
        if (string_map_has(old, test->qualified) || path_is_fixture(after->path))
            continue;
        Finding *finding =
            finding_add(edits->findings, "test/not-run", SEVERITY_MEDIUM,
                        "`%s` is defined twice, so only the last one runs", test->name);
        finding_place(finding, after->path, test->line);
        text_set(&finding->remedy, "Give each test a name of its own.");
        return;
    }
}

static GTree *list_buried(const Outline *outline)
{
    GTree *names = string_map_new(NULL);
    FOR_EACH(const Item, item, outline->functions) {
        if (item->is_test && is_in_function(item))
            string_map_put(names, item->name, NULL);
    }
    return names;
}

static void compare_tests(Edits *edits, const Version *before, const Version *after)
{
    g_autoptr(Unpaired) unpaired = unpaired_new();
    FOR_EACH(Item, old, before->outline->tests)
        unpaired_add(unpaired, old->name, old);
    FOR_EACH(const Item, new, after->outline->tests)
        add_present(edits, before, unpaired_take(unpaired, new->name), after, new);
    report_shadowed(edits, before, after);
    g_autoptr(GTree) buried = list_buried(after->outline);
    g_autoptr(GTree) remaining = NULL;
    FOR_EACH(const Item, test, before->outline->tests) {
        const Item *old = unpaired_take(unpaired, test->name);
        if (old == NULL)
            continue;
        /* What is gone is known by its body; its data may now be in its successor's decorators. */
        g_autofree char *body = declaration_body(old, before->text);
        TestEdit *gone = test_edit_add(edits->gone, after->path, old, body);
        remaining = remaining ?: list_uncommented_words(after->text ?: "");
        gone->is_buried = string_map_has(buried, old->name);
        gone->words_remain = !gone->is_buried && test_words_remain(gone->words, remaining);
    }
}

static void read_file(Edits *edits, const ChangedFile *file)
{
    bool is_test = path_is_test(edits->input->policy, file->path);
    const TreeFile *version = file->after.mode != FILE_ABSENT ? &file->after : &file->before;
    bool is_unreported =
        file_kind_of(version) == KIND_CODE && unreported_applies(edits->unreported, file->path);
    bool has_grammar = language_of_path(file->path) != NULL;
    if (is_test ? !has_grammar && !is_unreported : !inline_tests_apply(file->path))
        return;
    g_autofree char *old_text = project_text(edits->input->view, &file->before);
    g_autofree char *new_text = project_text(edits->input->view, &file->after);
    bool old_is_huge = old_text == NULL && tree_file_is_regular(&file->before);
    bool new_is_huge = new_text == NULL && tree_file_is_regular(&file->after);
    if (!is_test && !old_is_huge && !outline_may_have_tests(file->path, old_text) &&
        !outline_may_have_tests(file->path, new_text))
        return;
    if (old_text != NULL && !renamed_is_empty(edits->renamed)) {
        g_autofree char *written = old_text;
        old_text = renamed_follow(edits->renamed, RENAMED_FORWARDS, written, new_text ?: "");
    }
    g_autoptr(Outline) old = outline_cached(file->path, old_text);
    g_autoptr(Outline) new = outline_cached(file->path, new_text);
    const Version before = {file->path, old_text, old, old_is_huge};
    const Version after = {file->path, new_text, new, new_is_huge};
    if (is_test || language_has_test_items(file->path))
        compare_tests(edits, &before, &after);
    if (is_test && is_unreported)
        unreported_add_file(edits->unreported, &before, &after);
    if (has_grammar)
        unread_tests_report(&before, &after, is_test, edits->findings);
}

static json_t *describe_gone(const Edits *edits)
{
    json_t *gone = json_array();
    FOR_EACH(const TestEdit, edit, edits->gone) {
        json_t *entry = json_object();
        json_put_text(entry, "path", edit->path);
        json_put_text(entry, "name", edit->name);
        json_put_text(entry, "successor", edit->successor ? edit->successor->name : NULL);
        json_put_bool(entry, "words_remain", edit->words_remain);
        json_array_append_new(gone, entry);
        if (edit->successor != NULL)
            json_put_bool(edit->successor->entry, "is_new", false);
    }
    return gone;
}

json_t *edits_describe(const CheckInput *input, const GPtrArray *suites, const Renamed *renamed,
                       FindingList *findings)
{
    g_autoptr(GPtrArray) touched = g_ptr_array_new_with_free_func(test_edit_free);
    g_autoptr(GPtrArray) gone = g_ptr_array_new_with_free_func(test_edit_free);
    g_autoptr(Unreported) unreported = unreported_new(suites, findings);
    Edits edits = {
        input,       renamed, unreported, findings, .present = json_array(), .touched = touched,
        .gone = gone};
    const GPtrArray *files = suites->len > 0 ? input->change->files : NULL;
    FOR_EACH(const ChangedFile, file, files)
        read_file(&edits, file);
    g_clear_pointer(&edits.scrubber, scrubber_free);
    successors_find(gone, touched);
    unreported_conclude(unreported, gone);
    return json_pack("{soso}", "present", edits.present, "gone", describe_gone(&edits));
}
