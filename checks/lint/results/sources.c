#include "checks/lint/results/sources.h"

#include "checks/syntax/renamed.h"
#include "gate/base/path.h"
#include "gate/git/attributes.h"
#include "gate/git/merged_diff.h"
#include "gate/git/tree.h"

/* Lines that agree this far are the same line, for a minified file with many findings. */
enum { TEXT_LIMIT = 256 };

typedef struct {
    const ChangedFile *file;
    Blob *blobs[SOURCE_SIDES];
    GArray *lines[SOURCE_SIDES]; /* Line; NULL until the file is loaded */
    Hunks *hunks;
} SourceFile;

struct Sources {
    const CheckInput *input;
    ObjectId tested;
    GPtrArray *files; /* ChangedFile */
    GPtrArray *all;   /* SourceFile */
    GTree *by_path[SOURCE_SIDES];
    Renamed *renamed;      /* NULL until it is asked for */
    GTree *to_head;        /* a path, to the Hunks from its tested version to the head's */
    GPtrArray *attributes; /* TreeFile: those above the changed files; NULL until asked for */
};

static void source_free(void *data)
{
    SourceFile *source = data;
    for (SourceSide side = 0; side < SOURCE_SIDES; side++) {
        g_clear_pointer(&source->blobs[side], blob_free);
        g_clear_pointer(&source->lines[side], g_array_unref);
    }
    g_clear_pointer(&source->hunks, g_array_unref);
    g_free(source);
}

static const TreeFile *version_of(const ChangedFile *file, SourceSide side)
{
    return side == SOURCE_BEFORE ? &file->before : &file->after;
}

static GPtrArray *list_files(const CheckInput *input, const ObjectId *tested, const ObjectId *fixed,
                             GError **error)
{
    if (!object_id_is_set(fixed))
        return merged_diff_files(input->view, input->change, tested, error);
    GPtrArray *files = tree_diff(input->view, change_baseline(input->change, tested), fixed, error);
    if (files != NULL)
        tree_find_renames(input->view, files);
    return files;
}

Sources *sources_open(const CheckInput *input, const ObjectId *tested, const ObjectId *fixed,
                      GError **error)
{
    GPtrArray *files = list_files(input, tested, fixed, error);
    if (files == NULL)
        return NULL;
    Sources *sources = g_new(Sources, 1);
    *sources = (Sources){
        .input = input,
        .tested = *tested,
        .files = files,
        .all = g_ptr_array_new_with_free_func(source_free),
        .by_path = {string_map_new(NULL), string_map_new(NULL)},
        .to_head = string_map_new((GDestroyNotify)g_array_unref),
    };
    FOR_EACH(const ChangedFile, file, files) {
        SourceFile *source = g_new0(SourceFile, 1);
        source->file = file;
        g_ptr_array_add(sources->all, source);
        for (SourceSide side = 0; side < SOURCE_SIDES; side++) {
            if (version_of(file, side)->mode != FILE_ABSENT)
                string_map_put(sources->by_path[side], version_of(file, side)->path, source);
        }
    }
    return sources;
}

void sources_free(Sources *sources)
{
    g_tree_unref(sources->by_path[SOURCE_BEFORE]);
    g_tree_unref(sources->by_path[SOURCE_AFTER]);
    g_tree_unref(sources->to_head);
    g_clear_pointer(&sources->renamed, renamed_free);
    g_clear_pointer(&sources->attributes, g_ptr_array_unref);
    g_ptr_array_unref(sources->all);
    g_ptr_array_unref(sources->files);
    g_free(sources);
}

Hunks *hunks_or_rewrite(const Blob *before, const Blob *after)
{
    Hunks *hunks = before != NULL && after != NULL ? hunks_between(before, after, NULL) : NULL;
    if (hunks != NULL)
        return hunks;
    const Hunk whole = {1, G_MAXINT, 1, G_MAXINT};
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof whole), &whole, 1);
}

static void source_load(SourceFile *source, View *view)
{
    for (SourceSide side = 0; side < SOURCE_SIDES; side++) {
        Blob *blob = view_load(view, version_of(source->file, side), LINT_SOURCE_LIMIT, NULL);
        source->blobs[side] = blob;
        source->lines[side] = g_array_new(FALSE, FALSE, sizeof(Line));
        for (Line line = {0}; blob != NULL && text_next_line(blob, &line);)
            g_array_append_val(source->lines[side], line);
    }
    source->hunks = hunks_or_rewrite(source->blobs[SOURCE_BEFORE], source->blobs[SOURCE_AFTER]);
}

static char *line_text(Sources *sources, const GArray *lines, unsigned number, bool renames)
{
    GString *text = g_string_new(NULL);
    if (lines == NULL || number < 1 || number > lines->len)
        return g_string_free(text, FALSE);
    const Line *line = &g_array_index(lines, Line, number - 1);
    g_autofree char *written = g_strndup(line->start, MIN(line->length, TEXT_LIMIT));
    g_autofree char *renamed = renames ? sources_rename(sources, written) : NULL;
    for (const char *at = renamed ?: written; *at != '\0'; at++) {
        if (!g_ascii_isspace(*at))
            g_string_append_c(text, *at);
    }
    return g_string_free(text, FALSE);
}

SourcePlace sources_locate(Sources *sources, SourceSide side, const char *path, unsigned line)
{
    SourceFile *source = path != NULL ? g_tree_lookup(sources->by_path[side], path) : NULL;
    if (source == NULL)
        return (SourcePlace){.path = path != NULL ? path : "", .line = line, .text = g_strdup("")};
    if (source->hunks == NULL)
        source_load(source, sources->input->view);
    bool follows = side == SOURCE_BEFORE && line != 0;
    return (SourcePlace){
        .path = source->file->path,
        .changed = true,
        .added = source->file->before.mode == FILE_ABSENT,
        .line = follows ? hunks_follow_line(source->hunks, line) : line,
        .hunk = hunks_find(source->hunks, line, side == SOURCE_BEFORE),
        .text = line_text(sources, source->lines[side], line, false),
    };
}

const ChangedFile *sources_changed(Sources *sources, SourceSide side, const char *path,
                                   const Hunks **edits)
{
    SourceFile *source = g_tree_lookup(sources->by_path[side], path);
    if (source == NULL)
        return NULL;
    if (source->hunks == NULL)
        source_load(source, sources->input->view);
    *edits = source->hunks;
    return source->file;
}

static void load_attributes(Sources *sources)
{
    View *view = sources->input->view;
    sources->attributes = g_ptr_array_new_with_free_func((GDestroyNotify)tree_file_free);
    g_autoptr(GTree) seen = string_map_new(NULL);
    FOR_EACH(const ChangedFile, file, sources->files) {
        for (const char *end = file->path; end <= path_name(file->path);
             end = strchrnul(end, '/') + 1) {
            g_autofree char *name =
                g_strdup_printf("%.*s.gitattributes", (int)(end - file->path), file->path);
            TreeFile *found =
                string_map_add(seen, name) ? tree_find(view, &sources->tested, name, NULL) : NULL;
            if (found != NULL)
                g_ptr_array_add(sources->attributes, found);
        }
    }
    if (sources->attributes->len > 0 && !attributes_load(view, sources->attributes, NULL))
        g_ptr_array_set_size(sources->attributes, 0);
}

Conversion sources_conversion(Sources *sources, const char *path)
{
    if (sources->attributes == NULL)
        load_attributes(sources);
    Conversion conversion = {0};
    if (sources->attributes->len > 0)
        attributes_find_conversion(sources->input->view, path, &conversion, NULL);
    return conversion;
}

char *sources_rename(Sources *sources, const char *text)
{
    if (sources->renamed == NULL)
        sources->renamed = renamed_detect(sources->input->view, sources->files);
    return renamed_apply(sources->renamed, text);
}

char *sources_renamed_line(Sources *sources, const char *path, unsigned line)
{
    const SourceFile *source = g_tree_lookup(sources->by_path[SOURCE_BEFORE], path ?: "");
    return line_text(sources, source != NULL ? source->lines[SOURCE_BEFORE] : NULL, line, true);
}

unsigned sources_head_line(Sources *sources, const char *path, unsigned line)
{
    const Change *change = sources->input->change;
    if (line == 0 || object_id_equal(&change->base, &change->merge_base))
        return line;
    Hunks *hunks = g_tree_lookup(sources->to_head, path);
    if (hunks == NULL) {
        View *view = sources->input->view;
        g_autoptr(Blob) tested = view_read(view, &sources->tested, path, LINT_SOURCE_LIMIT, NULL);
        g_autoptr(Blob) head = view_read(view, &change->head, path, LINT_SOURCE_LIMIT, NULL);
        hunks = hunks_or_rewrite(tested, head);
        string_map_put(sources->to_head, path, hunks);
    }
    return hunks_follow_line(hunks, line);
}
