/* The changed lines that a suite's coverage file says never ran. */
#include "checks/project/path_kind.h"
#include "checks/project/tree.h"
#include "checks/syntax/cache.h"
#include "checks/tests/checks.h"
#include "checks/tests/coverage/formats.h"
#include "checks/tests/logic/changes.h"
#include "checks/tests/results/output_files.h"
#include "gate/base/formats/json_loop.h"
#include "gate/base/regex.h"
#include "gate/git/hunks.h"

enum { LINES_LIMIT = 1000000, BLOCK_LIMIT = 10000 };
enum { LINE_UNKNOWN, LINE_MISSED, LINE_RAN };

typedef struct {
    const CheckInput *input;
    const char *dir, *workspace, *module;
    GTree *lines;         /* a changed file's path to a GArray with a byte for each line */
    GTree *resolved;      /* a file as the report names it, to that array or NULL */
    GPtrArray *languages; /* of the files that it names, by their Shape, which dialects share */
} Tally;

/* The changed source file of the suite that ends so, or NULL. */
static char *find_by_ending(const Tally *tally, const char *ending)
{
    FOR_EACH(const ChangedFile, file, tally->input->change->files) {
        g_autofree char *rooted = g_strconcat("/", file->path, NULL);
        if (g_str_has_suffix(rooted, ending) && path_below(tally->dir, file->path) != NULL &&
            file->after.mode != FILE_ABSENT && !path_is_test(tally->input->policy, file->path))
            return g_strdup(file->path);
    }
    return NULL;
}

static char *find_path(const Tally *tally, const char *file)
{
    if (g_str_has_prefix(file, COVERAGE_ANY_FOLDER "/"))
        return find_by_ending(tally, file + strlen(COVERAGE_ANY_FOLDER));
    const char *from_top = path_below(tally->workspace, file);
    const char *in_module = tally->module != NULL ? path_below(tally->module, file) : NULL;
    return from_top != NULL ? path_join(".", from_top) : path_join(tally->dir, in_module ?: file);
}

static GArray *resolve(Tally *tally, const char *file)
{
    const Language *language = language_for_imports(file);
    if (language != NULL && !g_ptr_array_find(tally->languages, language->shapes, NULL))
        g_ptr_array_add(tally->languages, (void *)language->shapes);
    g_autofree char *path = find_path(tally, file);
    if (path == NULL || change_find_file(tally->input->change, path) == NULL)
        return NULL;
    if (!string_map_has(tally->lines, path))
        string_map_put(tally->lines, path, g_array_new(false, true, 1));
    return g_tree_lookup(tally->lines, path);
}

static void visit(void *data, const char *file, unsigned first, unsigned last, bool ran)
{
    Tally *tally = data;
    if (!string_map_has(tally->resolved, file))
        string_map_put(tally->resolved, file, resolve(tally, file));
    GArray *lines = g_tree_lookup(tally->resolved, file);
    if (lines == NULL || last > LINES_LIMIT || last - first > BLOCK_LIMIT)
        return;
    if (lines->len <= last)
        g_array_set_size(lines, last + 1);
    for (unsigned line = first; line <= last; line++)
        lines->data[line] = MAX(lines->data[line], ran ? LINE_RAN : LINE_MISSED);
}

static Hunks *compare(const char *before, const char *after)
{
    const Blob old = blob_of_string("", before != NULL ? before : "");
    const Blob new = blob_of_string("", after != NULL ? after : "");
    return hunks_between(&old, &new, NULL);
}

/* The tests ran on the head merged into the base, where a line may have another number. */
static json_t *added_lines(const Project *tested, const ChangedFile *file, const GArray *states,
                           int state)
{
    g_autofree char *before = project_text(tested->view, &file->before);
    g_autofree char *after = project_text(tested->view, &file->after);
    g_autofree char *merged = project_read(tested, ".", file->path);
    g_autoptr(Hunks) added = compare(before, after);
    g_autoptr(Hunks) shifts = compare(after, merged);
    json_t *lines = json_array();
    for (size_t i = 0; added != NULL && shifts != NULL && i < added->len; i++) {
        const Hunk *hunk = &g_array_index(added, Hunk, i);
        for (unsigned line = hunk->new_start; line < hunk->new_start + hunk->new_count; line++) {
            unsigned there = hunks_follow_line(shifts, line);
            if (there > 0 && there < states->len && states->data[there] == state)
                json_array_append_new(lines, json_integer(line));
        }
    }
    return lines;
}

/* Whether the report would have the file if a test had run it. */
static bool is_measured(const Tally *tally, const char *path)
{
    const Language *language = language_for_imports(path);
    const char *inside = path_below(tally->dir, path);
    return language != NULL && g_ptr_array_find(tally->languages, language->shapes, NULL) &&
           inside != NULL && logic_is_for_tests(inside);
}

/* The added lines that could run. Without a function or a call, a file only declares things. */
static json_t *added_logic(View *view, const ChangedFile *file)
{
    g_autofree char *before = project_text(view, &file->before);
    g_autofree char *after = project_text(view, &file->after);
    g_autoptr(Hunks) added = compare(before, after);
    g_autoptr(Outline) outline = outline_cached(file->path, after);
    const Language *language = language_of_path(file->path);
    bool has_logic = language == NULL ? !regex_finds(REGEX("\\.h\\w*$"), file->path)
                                      : language->interpreter != NULL &&
                                            regex_finds(REGEX("\\w\\("), after ?: "");
    FOR_EACH(const Item, function, outline->functions)
        has_logic |= function->body.end > function->body.start;
    json_t *lines = json_array();
    const Blob text = blob_of_string(file->path, has_logic && added != NULL ? after ?: "" : "");
    for (Line line = {0}; text_next_line(&text, &line);) {
        if (hunks_add_lines(added, line.number, line.number) &&
            pattern_finds_in("^\\s*+(?!#|//|/?\\*).*\\w", line.start, line.length))
            json_array_append_new(lines, json_integer(line.number));
    }
    return lines;
}

/* Logging, types and moved code need no test. */
static json_t *without_idle_lines(const LogicChange *logic, const ChangedFile *file,
                                  const json_t *lines)
{
    g_autoptr(GHashTable) idle = NULL;
    FOR_EACH(const SourceChange, source, logic->files) {
        if (source->file == file)
            idle = source_change_idle_lines(source);
    }
    json_t *kept = json_array();
    FOR_EACH_ITEM(line, lines) {
        if (idle == NULL || !g_hash_table_contains(idle, GINT_TO_POINTER(json_integer_value(line))))
            json_array_append(kept, line);
    }
    return kept;
}

static void report_missed(const Tally *tally, const Project *tested, CheckOutput *output)
{
    json_t *uncovered = json_object();
    json_t *covered = json_object();
    json_object_set_new(output->facts, "uncovered", uncovered);
    json_object_set_new(output->facts, "covered", covered);
    g_auto(GStrv) paths = json_dup_strings(tally->input->arguments, "paths");
    g_autoptr(LogicChange) logic = logic_change_read(tally->input, &tested->commit, (Strings)paths);
    FOR_EACH(const ChangedFile, file, tally->input->change->files) {
        const GArray *states = g_tree_lookup(tally->lines, file->path);
        if (path_is_test(tally->input->policy, file->path) ||
            (states == NULL && !is_measured(tally, file->path)))
            continue;
        if (states != NULL)
            json_object_set_new(covered, file->path, added_lines(tested, file, states, LINE_RAN));
        g_autoptr(json_t) unrun = states != NULL ? added_lines(tested, file, states, LINE_MISSED)
                                                 : added_logic(tested->view, file);
        g_autoptr(json_t) missed = without_idle_lines(logic, file, unrun);
        if (json_array_size(missed) == 0)
            continue;
        g_autofree char *message =
            states != NULL ? coverage_describe(missed)
                           : g_strdup("The coverage report lacks this file, so nothing shows that "
                                      "its changed lines ran");
        Finding *finding =
            finding_add(output->findings, "test/uncovered", SEVERITY_LOW, "%s", message);
        finding_place(finding, file->path, json_integer_value(json_array_get(missed, 0)));
        finding_identify(finding, STRINGS(file->path));
        finding_set_cause(finding, STRINGS("not run"),
                          "files have changed logic that no test runs");
        json_object_set(uncovered, file->path, missed);
    }
}

static bool find_uncovered(const CheckInput *input, CheckOutput *output, GError **error)
{
    const char *file = json_get_text(input->arguments, "file");
    const char *dir = json_get_text(input->arguments, "dir");
    g_autofree char *path = path_join("tree", file);
    g_autoptr(Blob) report =
        output_file_read(json_get_text(input->arguments, "folder"), path, NULL);
    if (report == NULL)
        return fail(error, GATE_ERROR_NOT_FOUND, "the tests wrote no readable `%s`", file);

    Project tested = {input->view};
    object_id_parse(&tested.commit, json_get_text(input->arguments, "commit"));
    g_autofree char *go_mod = project_read(&tested, dir, "go.mod");
    g_autofree char *module = go_module_path(go_mod);
    g_autoptr(GTree) lines = string_map_new((GDestroyNotify)g_array_unref);
    g_autoptr(GTree) resolved = string_map_new(NULL);
    g_autoptr(GPtrArray) languages = g_ptr_array_new();
    Tally tally = {input,    dir,      json_get_text(input->arguments, "workspace"), module, lines,
                   resolved, languages};
    if (!coverage_read(report, visit, &tally, error))
        return false;
    report_missed(&tally, &tested, output);
    return true;
}

const Check check_test_coverage = {"test-coverage", find_uncovered};
