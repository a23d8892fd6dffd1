#include "checks/change/names/codebase.h"

#include "checks/syntax/parser.h"
#include "gate/base/regex.h"
#include "gate/git/parallel_read.h"

/* Of the files that the change leaves alone. */
#define PARSED_LIMIT (128 * MIB)

/* After so many searches of a file, parsing it is cheaper. */
enum { SEARCHES_LIMIT = 16 };

static Blob *load(View *view, const TreeFile *file)
{
    if (!tree_file_is_regular(file))
        return blob_new_take(file->path ?: "", g_strdup(""), 0);
    return text_decode_take(view_load(view, file, PARSE_SIZE_LIMIT, NULL), NULL);
}

/* Python and JavaScript can lose a name that other lines use. All that C can get wrong for sure is
 * an `#include`, and no other check parses it here. */
static bool needs_parse(const Revision *revision, const Blob *after)
{
    Family family = dialect_of(revision->file->path)->family;
    if (!hunks_add_lines(revision->hunks, 1, UINT_MAX))
        return (family == FAMILY_PYTHON || family == FAMILY_SCRIPT) && revision->hunks->len > 0 &&
               after->size > 0;
    if (family != FAMILY_C)
        return true;
    for (Line line = {0}; text_next_line(after, &line);) {
        if (hunks_add_lines(revision->hunks, line.number, line.number) &&
            memmem(line.start, line.length, "include", strlen("include")) != NULL &&
            memchr(line.start, '"', line.length) != NULL)
            return true;
    }
    return false;
}

/* An import declares nothing for others, except in a Python package's own file. */
static bool is_plain_import(const Revision *revision, const Line *line)
{
    return !text_equal(path_name(revision->file->path), "__init__.py") &&
           regex_finds_in(REGEX("^(?:from [\\w.]++ )?import [\\w.,*{} ]*+"
                                "(?:\\(|['\"][\\w@~./-]++['\"])?;?\\z"),
                          line->start, line->length);
}

bool revision_edits_old_code(const Revision *revision)
{
    const ChangedFile *file = revision->file;
    if (file->before.mode != FILE_ABSENT && !text_equal(file->before.path, file->path))
        return true;
    Line line = {0};
    for (guint i = 0; i < revision->hunks->len; i++) {
        const Hunk *hunk = &g_array_index(revision->hunks, Hunk, i);
        while (line.number + 1 < hunk->old_start && text_next_line(revision->before, &line))
            continue;
        /* Lines that are only added can change an API just in a list of parameters. */
        if (line.number > 0 &&
            regex_finds_in(REGEX("[(,]\\s*+(?:(?:#|//).*)?$"), line.start, line.length))
            return true;
        for (unsigned n = 0; n < hunk->old_count && text_next_line(revision->before, &line); n++) {
            if (!is_plain_import(revision, &line))
                return true;
        }
    }
    return false;
}

static void read_revision(void *item, View *view, G_GNUC_UNUSED const void *unused)
{
    Revision *revision = item;
    revision->before = load(view, &revision->file->before);
    g_autoptr(Blob) after = load(view, &revision->file->after);
    if (revision->before == NULL || after == NULL)
        return;
    revision->hunks = hunks_between(revision->before, after, NULL);
    if (revision->hunks != NULL && needs_parse(revision, after))
        revision->after = source_read(g_steal_pointer(&after), revision_edits_old_code(revision));
}

static void revision_free(void *data)
{
    Revision *revision = data;
    g_clear_pointer(&revision->before, blob_free);
    g_clear_pointer(&revision->hunks, g_array_unref);
    source_free(revision->after);
    source_free(revision->former);
    g_free(revision);
}

Codebase *codebase_open(const CheckInput *input, const GPtrArray *files)
{
    Codebase *codebase = g_new(Codebase, 1);
    *codebase = (Codebase){input,
                           g_ptr_array_new_with_free_func(revision_free),
                           {input->view, input->change->head},
                           string_map_new(NULL),
                           string_map_new(NULL),
                           string_map_new((GDestroyNotify)source_free),
                           string_map_new(NULL)};
    FOR_EACH(const ChangedFile, file, files) {
        if (dialect_of(file->path) == NULL)
            continue;
        Revision *revision = g_memdup2(&(Revision){file}, sizeof(Revision));
        g_ptr_array_add(codebase->revisions, revision);
        string_map_put(codebase->revision_by_path, file->path, revision);
        if (file->before.mode == FILE_ABSENT)
            continue;
        g_autofree char *folder = g_path_get_dirname(file->before.path);
        string_map_add(codebase->former_folders, folder);
        if (!string_map_has(codebase->revision_by_path, file->before.path))
            string_map_put(codebase->revision_by_path, file->before.path, revision);
    }
    view_read_in_parallel(input->view, codebase->revisions, 0, read_revision, NULL);
    return codebase;
}

void codebase_free(Codebase *codebase)
{
    GTree *maps[] = {codebase->revision_by_path, codebase->sources,       codebase->searches,
                     codebase->by_stem,          codebase->manifests,     codebase->modules,
                     codebase->aliases,          codebase->former_folders};
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++)
        g_clear_pointer(&maps[i], g_tree_unref);
    g_ptr_array_unref(codebase->revisions);
    project_clear(&codebase->head);
    g_clear_error(&codebase->error);
    g_free(codebase);
}

Revision *codebase_revision(const Codebase *codebase, const char *path)
{
    Revision *revision = g_tree_lookup(codebase->revision_by_path, path);
    return revision != NULL && text_equal(revision->file->path, path) ? revision : NULL;
}

static Source *read_source(Codebase *codebase, const char *path)
{
    const TreeFile *file = dialect_of(path) != NULL ? codebase_file(codebase, path) : NULL;
    if (file == NULL || !tree_file_is_regular(file) || codebase->error != NULL)
        return NULL;
    Blob *text = load(codebase->input->view, file);
    if (text != NULL && (codebase->bytes_parsed += text->size) > PARSED_LIMIT)
        fail(&codebase->error, GATE_ERROR_LIMIT, "it would take parsing over %zu MiB of code",
             PARSED_LIMIT / MIB);
    return source_read(text, false);
}

Source *codebase_source(Codebase *codebase, const char *path)
{
    const Revision *revision = codebase_revision(codebase, path);
    if (revision != NULL && revision->after != NULL)
        return revision->after;
    if (!string_map_has(codebase->sources, path))
        string_map_put(codebase->sources, path, read_source(codebase, path));
    return g_tree_lookup(codebase->sources, path);
}

bool codebase_may_hold(Codebase *codebase, const TreeFile *file, const char *text)
{
    if (string_map_has(codebase->sources, file->path) ||
        string_map_tally(codebase->searches, file->path) >= SEARCHES_LIMIT)
        return true;
    g_autoptr(Blob) content = load(codebase->input->view, file);
    return content == NULL || strstr(content->bytes, text) != NULL;
}

Source *revision_former(Revision *revision)
{
    const Blob *text = revision->before;
    if (revision->former == NULL && text != NULL && text->size > 0)
        revision->former = source_read(text_decode(text, NULL), false);
    return revision->former;
}

bool codebase_is_new(const Codebase *codebase, const char *path, unsigned first, unsigned last)
{
    const Revision *revision = codebase_revision(codebase, path);
    return revision != NULL && revision->hunks != NULL &&
           hunks_add_lines(revision->hunks, first, last);
}

const GPtrArray *codebase_files(Codebase *codebase)
{
    if (codebase->head.files == NULL && !project_list(&codebase->head, &codebase->error))
        codebase->head.files = g_ptr_array_new();
    return codebase->head.files;
}

size_t codebase_seek(Codebase *codebase, const char *prefix)
{
    const GPtrArray *files = codebase_files(codebase);
    size_t low = 0;
    for (size_t high = files->len; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(((const TreeFile *)files->pdata[middle])->path, prefix) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const TreeFile *codebase_file(Codebase *codebase, const char *path)
{
    const TreeFile *file = list_at(codebase_files(codebase), codebase_seek(codebase, path));
    return file != NULL && text_equal(file->path, path) ? file : NULL;
}

static char *prefix_of(const char *folder)
{
    return text_equal(folder, ".") ? g_strdup("") : g_strconcat(folder, "/", NULL);
}

bool codebase_has_prefix(Codebase *codebase, const char *prefix)
{
    const TreeFile *file = list_at(codebase_files(codebase), codebase_seek(codebase, prefix));
    return file != NULL && g_str_has_prefix(file->path, prefix);
}

bool codebase_has_folder(Codebase *codebase, const char *folder)
{
    g_autofree char *prefix = prefix_of(folder);
    return codebase_has_prefix(codebase, prefix);
}

static GPtrArray *list_folder(Codebase *codebase, const char *folder, const char *suffix,
                              unsigned limit)
{
    g_autofree char *prefix = prefix_of(folder);
    GPtrArray *found = g_ptr_array_new();
    size_t index = codebase_seek(codebase, prefix);
    for (TreeFile *file; found->len < limit &&
                         (file = list_at(codebase->head.files, index++)) != NULL &&
                         g_str_has_prefix(file->path, prefix);) {
        const char *slash = strchr(file->path + strlen(prefix), '/');
        if (slash != NULL) {
            /* `0` follows the slash, so this skips all of the folder. */
            g_autofree char *past = g_strdup_printf("%.*s0", (int)(slash - file->path), file->path);
            index = codebase_seek(codebase, past);
        } else if (g_str_has_suffix(file->path, suffix)) {
            g_ptr_array_add(found, file);
        }
    }
    return found;
}

GPtrArray *codebase_folder(Codebase *codebase, const char *folder, const char *suffix)
{
    return list_folder(codebase, folder, suffix, UINT_MAX);
}

bool codebase_folder_has(Codebase *codebase, const char *folder, const char *suffix)
{
    g_autoptr(GPtrArray) first = list_folder(codebase, folder, suffix, 1);
    return first->len > 0;
}

bool codebase_had_folder(const Codebase *codebase, const char *folder)
{
    return string_map_has(codebase->former_folders, folder);
}

static void index_path(GTree *by_stem, GTree *seen, const char *file)
{
    g_autofree char *path = g_strdup(file);
    do {
        if (!string_map_add(seen, path))
            return;
        g_autofree char *stem = g_strndup(path_name(path), strcspn(path_name(path), "."));
        if (!string_map_has(by_stem, stem))
            string_map_put(by_stem, stem, paths_new());
        g_ptr_array_add(g_tree_lookup(by_stem, stem), g_strdup(path));
    } while (path_go_up(path));
}

const GPtrArray *codebase_named(Codebase *codebase, const char *stem)
{
    if (codebase->by_stem == NULL) {
        codebase->by_stem = string_map_new((GDestroyNotify)g_ptr_array_unref);
        g_autoptr(GTree) seen = string_map_new(NULL);
        const GPtrArray *files = codebase_files(codebase);
        FOR_EACH(const TreeFile, file, files)
            index_path(codebase->by_stem, seen, file->path);
        FOR_EACH_NODE(node, codebase->revision_by_path)
            index_path(codebase->by_stem, seen, g_tree_node_key(node));
    }
    return g_tree_lookup(codebase->by_stem, stem);
}

bool codebase_lost(Codebase *codebase, const char *path)
{
    /* Most files are only edited, which is told without listing the tree. */
    const Revision *revision = codebase_revision(codebase, path);
    if (revision != NULL)
        return revision->file->after.mode == FILE_ABSENT;
    return string_map_has(codebase->revision_by_path, path) &&
           codebase_file(codebase, path) == NULL;
}
