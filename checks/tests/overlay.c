#include "checks/tests/overlay.h"

#include "checks/tests/layout.h"
#include "checks/tests/splice.h"
#include "checks/tests/test_files.h"
#include "gate/base/glob.h"

static json_t *add_entry(json_t *overlay, const char *path, FileMode mode)
{
    json_t *entry = json_object();
    /* A name that is not UTF-8 must arrive as it is, or the file would stay in the tree. */
    g_autofree char *escaped = g_strescape(path, NULL);
    json_put_text(entry, "path", escaped);
    json_put_int(entry, "mode", mode);
    json_array_append_new(overlay, entry);
    return entry;
}

static void add_version(json_t *overlay, const char *path, const TreeFile *version)
{
    json_put_text(add_entry(overlay, path, version->mode), "id", object_id_text(&version->id));
}

/* A file that only one side has is left alone: its tests come and go with its code. */
static void add_splice(json_t *overlay, const TreeFile *file, const char *code, const char *tests)
{
    g_autofree char *mixed =
        code != NULL && tests != NULL ? splice_tests(file->path, code, tests) : NULL;
    if (mixed != NULL)
        json_put_text(add_entry(overlay, file->path, file->mode), "text", mixed);
}

static bool is_source(const FoundSuite *suite, const char *path)
{
    Strings sources = suite->base->runner->sources;
    bool is_code = sources != NULL ? glob_match_paths(sources, path) : test_files_is_code(path);
    return is_code && path_below(suite->dir, path) != NULL && !test_files_is_prose(path) &&
           !test_files_by_convention(path);
}

/* Whether anything but tests differs between two versions of a file that holds both. */
static bool code_differs(const char *path, const char *before, const char *after)
{
    if (before == NULL || after == NULL || !g_str_has_suffix(path, ".rs"))
        return true;
    g_autofree char *old_code = splice_tests(path, before, "");
    g_autofree char *new_code = splice_tests(path, after, "");
    return !text_equal(old_code != NULL ? g_strstrip(old_code) : before,
                       new_code != NULL ? g_strstrip(new_code) : after);
}

/* Whatever the script that holds the runner is called, the base's command has to run too. That
 * command is already spelt out, so the manifest may stay as it is. */
static void keep_manifest(json_t *overlay, const FoundSuite *suite, const GPtrArray *files)
{
    g_autofree char *manifest = path_join(suite->dir, "package.json");
    FOR_EACH(const ChangedFile, file, files) {
        if (text_equal(file->path, manifest))
            add_version(overlay, file->path, &file->after);
    }
}

void overlay_describe(const FoundSuite *suite, View *view, const GPtrArray *files, json_t *plan)
{
    json_t *old_tests = json_array();
    json_t *new_tests = json_array();
    bool other_changes = false;
    bool source_changed = false;
    FOR_EACH(const ChangedFile, file, files) {
        if (suite_owns(suite, file->path)) {
            add_version(old_tests, file->path, &file->before);
            add_version(new_tests, file->path, &file->after);
            continue;
        }
        bool shared = path_below(suite->dir, file->path) != NULL && splice_applies(file->path);
        g_autofree char *before = shared ? project_text(view, &file->before) : NULL;
        g_autofree char *after = shared ? project_text(view, &file->after) : NULL;
        add_splice(old_tests, &file->after, after, before);
        add_splice(new_tests, &file->before, before, after);
        other_changes = true;
        if (layout_may_drop_tests(view, file, is_source(suite, file->path)))
            json_put_bool(plan, "tests_dropped", true);
        source_changed |= is_source(suite, file->path) && code_differs(file->path, before, after);
    }
    if (json_array_size(old_tests) == 0 && !invocations_run_alike(suite->base, suite->head))
        keep_manifest(old_tests, suite, files);
    json_object_set_new(plan, "old_tests", old_tests);
    json_object_set_new(plan, "new_tests", new_tests);
    json_put_bool(plan, "other_changes", other_changes);
    json_put_bool(plan, "source_changed", source_changed);
}
