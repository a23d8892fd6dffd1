#include "checks/tests/overlay/overlay.h"

#include "checks/project/path_kind.h"
#include "checks/syntax/cache.h"
#include "checks/tests/overlay/inline_tests.h"
#include "checks/tests/overlay/moved_tests.h"
#include "checks/tests/overlay/rust_modules.h"
#include "checks/tests/overlay/splice.h"
#include "checks/tests/overlay/workspace_members.h"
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

typedef char *Splicer(const char *path, const char *code, const char *tests);

/* A file that only one side has is left alone: its tests come and go with its code. */
static void add_splice(json_t *overlay, const TreeFile *file, const char *code, const char *tests,
                       Splicer *splice)
{
    bool applies = file->mode != FILE_ABSENT && code != NULL && tests != NULL;
    g_autofree char *mixed = applies ? splice(file->path, code, tests) : NULL;
    if (mixed != NULL)
        json_put_text(add_entry(overlay, file->path, file->mode), "text", mixed);
}

static bool is_source(const FoundSuite *suite, const char *path)
{
    Strings sources = suite->base->runner->sources;
    bool is_code = sources != NULL ? glob_match_paths(sources, path) : path_is_code(path);
    return is_code && path_below(suite->dir, path) != NULL && !path_is_prose(path) &&
           !path_is_test_by_convention(path);
}

/* Whether anything but tests differs between two versions of a file that holds both. */
static bool code_differs(const char *path, const char *before, const char *after)
{
    if (before == NULL || after == NULL || !language_has_test_items(path))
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

typedef struct {
    const FoundSuite *suite;
    View *view;
    const RustSources *rust;
    const Renamed *renamed;
    GTree *moves; /* each path of a renamed file, to its ChangedFile */
    json_t *old_tests, *new_tests;
    size_t followers; /* entries of `old_tests` for files that move, and only follow a rename */
    bool other_changes, source_changed, tests_dropped;
} Overlays;

/* `text` as the other side would have it after nothing but the renames; NULL if that is the same.
 */
static char *follow(const Overlays *overlays, RenameDirection direction, const char *text,
                    const char *other)
{
    if (text == NULL || renamed_is_empty(overlays->renamed) || !g_utf8_validate(text, -1, NULL))
        return NULL;
    g_autofree char *followed = renamed_follow(overlays->renamed, direction, text, other ?: "");
    return text_equal(followed, text) ? NULL : g_steal_pointer(&followed);
}

static void add_followed(json_t *overlay, const char *path, const TreeFile *version,
                         const char *followed)
{
    if (followed != NULL && version->mode != FILE_ABSENT)
        json_put_text(add_entry(overlay, path, version->mode), "text", followed);
    else
        add_version(overlay, path, version);
}

static void add_test_file(Overlays *overlays, const ChangedFile *file)
{
    const ChangedFile *move = g_tree_lookup(overlays->moves, file->path);
    const ChangedFile *pair = move ?: file;
    bool may_follow = !renamed_is_empty(overlays->renamed) && path_is_code(file->path);
    g_autofree char *before = may_follow ? project_text(overlays->view, &pair->before) : NULL;
    g_autofree char *after = may_follow ? project_text(overlays->view, &pair->after) : NULL;
    g_autofree char *old = follow(overlays, RENAMED_FORWARDS, before, after);
    g_autofree char *new = follow(overlays, RENAMED_BACKWARDS, after, before);
    bool only_follows =
        old != NULL && text_equal(old, after) && pair->before.mode == pair->after.mode;
    if (only_follows && move == NULL)
        return;
    overlays->followers += only_follows;
    add_followed(overlays->old_tests, file->path, &file->before, old);
    add_followed(overlays->new_tests, file->path, &file->after, new);
}

static GTree *list_moves(const Change *change)
{
    GTree *moves = string_map_new(NULL);
    FOR_EACH(ChangedFile, file, change->files) {
        if (file->before.path == NULL || text_equal(file->before.path, file->path))
            continue;
        string_map_put(moves, file->before.path, file);
        string_map_put(moves, file->path, file);
    }
    return moves;
}

static char *shared_text(const Overlays *overlays, const ChangedFile *file, const TreeFile *version)
{
    if (path_below(overlays->suite->dir, file->path) == NULL || !splice_applies(file->path))
        return NULL;
    if (version->mode == FILE_ABSENT)
        version = rust_module_renamed(overlays->rust, file);
    return version != NULL ? project_text(overlays->view, version) : NULL;
}

static void add_code_file(Overlays *overlays, const ChangedFile *file)
{
    g_autofree char *before = shared_text(overlays, file, &file->before);
    g_autofree char *after = shared_text(overlays, file, &file->after);
    /* Put back in their old place, tests that moved with their code would not build. */
    bool moved = rust_tests_only_moved(overlays->rust, file->path, before, after);
    Splicer *splice = moved ? inline_tests_swap_paired : splice_tests;
    bool may_follow = inline_tests_apply(file->path) && before != NULL && after != NULL &&
                      outline_may_have_tests(file->path, before);
    g_autofree char *old = may_follow ? follow(overlays, RENAMED_FORWARDS, before, after) : NULL;
    g_autofree char *new = may_follow ? follow(overlays, RENAMED_BACKWARDS, after, before) : NULL;
    add_splice(overlays->old_tests, &file->after, after, old ?: before, splice);
    add_splice(overlays->new_tests, &file->before, before, new ?: after, splice);
    bool source = is_source(overlays->suite, file->path);
    overlays->other_changes = true;
    overlays->tests_dropped |= moved || workspace_may_drop_tests(overlays->view, file, source);
    overlays->source_changed |= source && code_differs(file->path, before, after);
}

void overlay_describe(const FoundSuite *suite, const CheckInput *input, const GPtrArray *files,
                      const Renamed *renamed, json_t *plan)
{
    g_autoptr(RustSources) rust = rust_sources_new(suite, input, files);
    g_autoptr(GTree) moves = list_moves(input->change);
    Overlays overlays = {suite, input->view, rust, renamed, moves, json_array(), json_array()};
    FOR_EACH(const ChangedFile, file, files) {
        if (suite_owns(suite, file->path) && !rust_module_takes_along(rust, file))
            add_test_file(&overlays, file);
        else
            add_code_file(&overlays, file);
    }
    if (json_array_size(overlays.old_tests) == 0 &&
        !invocations_run_alike(suite->base, suite->head))
        keep_manifest(overlays.old_tests, suite, files);
    /* Left behind by their code, the old tests could only fail. A move has an entry for each path.
     */
    bool only_follow = json_array_size(overlays.old_tests) ==
                       overlays.followers + 2 * moved_tests_count(suite, input->change);
    json_object_set_new(plan, "old_tests", overlays.old_tests);
    json_object_set_new(plan, "new_tests", overlays.new_tests);
    json_put_bool(plan, "mixes", overlays.other_changes && !only_follow);
    json_put_bool(plan, "source_changed", overlays.source_changed);
    json_put_bool(plan, "tests_dropped", overlays.tests_dropped);
}
