#include "checks/tests/overlay/splice.h"

#include "checks/project/path_kind.h"
#include "checks/tests/overlay/inline_tests.h"
#include "checks/tests/runners/npm.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"
#include "gate/git/hunks.h"

static const SettingsFile *row_of(const char *path)
{
    for (const SettingsFile *row = test_settings(); row->file != NULL; row++) {
        if (row->test_lines != NULL && settings_file_matches(row, path))
            return row;
    }
    return NULL;
}

bool splice_applies(const char *path)
{
    return text_equal(path_name(path), "package.json") || row_of(path) != NULL ||
           inline_tests_apply(path);
}

typedef struct {
    char *text;
    bool is_test;
} SharedLine;

static void shared_line_free(void *data)
{
    g_free(((SharedLine *)data)->text);
    g_free(data);
}

static bool names_test_file(const char *line)
{
    g_autofree char *path = regex_capture(REGEX("^\\s*+\"?([^\\s\"()#]++)\"?\\s*+$"), line);
    return path != NULL && path_is_code(path) && path_is_test_by_convention(path);
}

/* The bracket that ends a list must stay, whichever entry it follows. */
static char *free_closing_brackets(const TestLines *kind, const char *text)
{
    const GRegex *last_entry = REGEX("(?m)^([ \\t]*+[^\\s()#]++)[ \\t]*+\\)[ \\t\\r]*+$");
    return kind->lists_files ? regex_replace(last_entry, text, "\\1\n)") : g_strdup(text);
}

static GPtrArray *classify_lines(const TestLines *kind, const Blob *file)
{
    const GRegex *opens = regex_constant(kind->opens);
    const GRegex *ends = regex_constant(kind->last ?: kind->next);
    GPtrArray *lines = g_ptr_array_new_with_free_func(shared_line_free);
    bool inside = false;
    for (Line line = {0}; text_next_line(file, &line);) {
        SharedLine *shared = g_new(SharedLine, 1);
        shared->text = g_strndup(line.start, line.length);
        bool at_end = regex_finds(ends, shared->text);
        shared->is_test =
            regex_finds(opens, shared->text) || (inside && !(at_end && kind->next != NULL));
        inside = shared->is_test && !(at_end && kind->last != NULL);
        shared->is_test |= kind->lists_files && names_test_file(shared->text);
        g_ptr_array_add(lines, shared);
    }
    return lines;
}

typedef enum { TAKE_CODE = 1 << 0, TAKE_TESTS = 1 << 1 } Take;

/* Appends some of the lines from `first` up to `end`, which count from 1. */
static void take_lines(GString *out, const GPtrArray *lines, unsigned first, unsigned end,
                       unsigned take)
{
    for (unsigned number = first; number < end && number <= lines->len; number++) {
        const SharedLine *line = lines->pdata[number - 1];
        if (take & (line->is_test ? TAKE_TESTS : TAKE_CODE))
            g_string_append_printf(out, "%s\n", line->text);
    }
}

static char *join_test_lines(const GPtrArray *lines)
{
    GString *text = g_string_new(NULL);
    take_lines(text, lines, 1, G_MAXUINT, TAKE_TESTS);
    return g_strstrip(g_string_free(text, false));
}

static char *splice_in_place(const Hunks *hunks, const GPtrArray *code, const GPtrArray *tests)
{
    GString *out = g_string_new(NULL);
    unsigned next = 1;
    for (size_t i = 0; i < hunks->len; i++) {
        const Hunk *hunk = &g_array_index(hunks, Hunk, i);
        take_lines(out, code, next, hunk->old_start, TAKE_CODE | TAKE_TESTS);
        next = hunk->old_start + hunk->old_count;
        take_lines(out, code, hunk->old_start, next, TAKE_CODE);
        take_lines(out, tests, hunk->new_start, hunk->new_start + hunk->new_count, TAKE_TESTS);
    }
    take_lines(out, code, next, G_MAXUINT, TAKE_CODE | TAKE_TESTS);
    return g_string_free(out, false);
}

static char *splice_lines(const TestLines *kind, const char *path, const char *code,
                          const char *tests)
{
    g_autofree char *code_text = free_closing_brackets(kind, code);
    g_autofree char *tests_text = free_closing_brackets(kind, tests);
    const Blob code_blob = blob_of_string(path, code_text);
    const Blob tests_blob = blob_of_string(path, tests_text);
    g_autoptr(GPtrArray) code_lines = classify_lines(kind, &code_blob);
    g_autoptr(GPtrArray) tests_lines = classify_lines(kind, &tests_blob);
    g_autofree char *present = join_test_lines(code_lines);
    g_autofree char *wanted = join_test_lines(tests_lines);
    if (text_equal(present, wanted))
        return NULL;
    g_autoptr(Hunks) hunks = hunks_between(&code_blob, &tests_blob, NULL);
    return hunks != NULL ? splice_in_place(hunks, code_lines, tests_lines) : g_strdup(tests);
}

static json_t *test_part(const SettingsFile *row, const char *path, const char *text)
{
    const Blob blob = blob_of_string(path, text);
    g_autoptr(json_t) document = settings_parse(&blob);
    return settings_select(document, row->parts);
}

static bool parses(const char *path, const char *text)
{
    const Blob blob = blob_of_string(path, text);
    g_autoptr(json_t) document = settings_parse(&blob);
    return document != NULL;
}

/* Settings can be spelled in ways that no line shows, such as quoted or dotted keys. So the parser
 * has the last word, and where it disagrees the whole file changes sides. */
static char *splice_settings(const SettingsFile *row, const char *path, const char *code,
                             const char *tests)
{
    g_autofree char *spliced = splice_lines(row->test_lines, path, code, tests);
    g_autoptr(json_t) present = test_part(row, path, spliced ?: code);
    g_autoptr(json_t) wanted = test_part(row, path, tests);
    bool is_broken = spliced != NULL && parses(path, code) && !parses(path, spliced);
    return json_equal(present, wanted) && !is_broken ? g_steal_pointer(&spliced) : g_strdup(tests);
}

char *splice_tests(const char *path, const char *code, const char *tests)
{
    if (text_equal(path_name(path), "package.json"))
        return npm_mix_manifests(code, tests);
    const SettingsFile *row = row_of(path);
    if (row != NULL)
        return splice_settings(row, path, code, tests);
    return inline_tests_swap(path, code, tests);
}
