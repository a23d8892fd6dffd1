#include "checks/shortcuts/model/sources.h"

#include "checks/project/generated.h"
#include "checks/project/path_kind.h"
#include "checks/syntax/bundle.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"
#include "gate/git/parallel_read.h"

#define SOURCE_SIZE_LIMIT (32 * MIB)

static void source_free(void *data)
{
    Source *source = data;
    version_clear(&source->head);
    version_clear(&source->base);
    g_clear_pointer(&source->hunks, g_array_unref);
    g_clear_error(&source->error);
    g_free(source);
}

void source_set_free(SourceSet *sources)
{
    g_ptr_array_unref(sources->product);
    g_ptr_array_unref(sources->tests);
    g_tree_unref(sources->removed);
    g_free(sources);
}

bool source_is_test(const Policy *policy, const char *path)
{
    return path_is_test(policy, path) || path_is_test_support(path) || path_is_fixture(path);
}

static Blob *load_side(View *view, const TreeFile *file, const char *path, GError **error)
{
    if (!tree_file_is_regular(file))
        return blob_new_take(path, g_strdup(""), 0);
    return text_decode_take(view_load(view, file, SOURCE_SIZE_LIMIT, error), error);
}

static void open_source(void *item, View *view, G_GNUC_UNUSED const void *unused)
{
    Source *source = item;
    const ChangedFile *file = source->file;
    GError **error = &source->error;
    const TreeFile *before = source->has_base ? &file->before : &(TreeFile){0};
    g_autoptr(Blob) head = load_side(view, &file->after, file->path, error);
    g_autoptr(Blob) base = head != NULL ? load_side(view, before, file->path, error) : NULL;
    source->hunks = base != NULL ? hunks_between(base, head, error) : NULL;
    if (source->hunks == NULL) {
        /* Nothing says that a file with no extension is code, and a deleted one adds nothing. */
        if (language_of_path(file->path) == NULL || file->after.mode == FILE_ABSENT)
            g_clear_error(error);
        return;
    }
    version_open(&source->head, g_steal_pointer(&head), source->hunks, false);
    version_open(&source->base, g_steal_pointer(&base), source->hunks, true);
}

/* Blank lines and imports can do none of what the rules look for. */
static bool changes_code(const Version *version)
{
    for (unsigned line = 1; line <= version->lines->len; line++) {
        Blob text = version_span(version, line, line);
        if (version_changes(version, line, line) &&
            !pattern_finds_in_blob("^\\s*+($|(import|from|using|use|package|#\\s*include) [^(=]*$)",
                                   &text))
            return true;
    }
    return false;
}

static void read_source(void *item, View *view, const void *unused)
{
    Source *source = item;
    open_source(source, view, unused);
    Version *head = &source->head;
    Version *base = &source->base;
    if (head->language == NULL || head->text->size == 0 || file_is_bundle(head->text) ||
        (!changes_code(head) && !changes_code(base)))
        return;
    if (version_read(head, &source->error) && base->language != NULL && base->text->size > 0)
        version_read(base, &source->error);
    if (source->error != NULL) {
        g_clear_pointer(&head->functions, g_ptr_array_unref);
        g_clear_pointer(&base->functions, g_ptr_array_unref);
    }
}

/* The caller frees it. */
static char *line_key(const Version *version, unsigned line)
{
    Blob text = version_span(version, line, line);
    GString *key = g_string_sized_new(text.size);
    for (size_t i = 0; i < text.size; i++) {
        if (!g_ascii_isspace(text.bytes[i]) && strchr("\"';,", text.bytes[i]) == NULL)
            g_string_append_c(key, text.bytes[i]);
    }
    return g_string_free(key, FALSE);
}

static void note_removed(SourceSet *sources, const Version *base)
{
    for (unsigned line = 1; base->lines != NULL && line <= base->lines->len; line++) {
        g_autofree char *key = version_changes(base, line, line) ? line_key(base, line) : NULL;
        if (key != NULL)
            string_map_add(sources->removed, key);
    }
}

bool source_set_wrote(const SourceSet *sources, const Source *source, unsigned first, unsigned last)
{
    for (unsigned line = first; line <= last; line++) {
        if (!version_changes(&source->head, line, line))
            continue;
        g_autofree char *key = line_key(&source->head, line);
        if (*key != '\0' && !string_map_has(sources->removed, key))
            return true;
    }
    return false;
}

static bool is_example(const char *path)
{
    return path_is_documentation(path) ||
           pattern_finds("(^|/)(docs?_src|tutorials?|demos?)/", path);
}

static void add_source(SourceSet *sources, const CheckInput *input, Exemptions *exemptions,
                       const ChangedFile *file)
{
    const char *path = file->path;
    bool is_test = source_is_test(input->policy, path);
    bool was_test = file->before.path != NULL && source_is_test(input->policy, file->before.path);
    if ((language_of_path(path) == NULL && strchr(path_name(path), '.') != NULL) ||
        (object_id_equal(&file->before.id, &file->after.id) && is_test == was_test) ||
        exemptions_cover(exemptions, path) || path_is_vendored(path) ||
        (!is_test && is_example(path)))
        return;
    Source *source = g_new(Source, 1);
    *source = (Source){file, .has_base = is_test || !was_test};
    g_ptr_array_add(is_test ? sources->tests : sources->product, source);
}

SourceSet *source_set_load(const CheckInput *input, GError **error)
{
    g_autoptr(Exemptions) exemptions = exemptions_load(input, error);
    if (exemptions == NULL)
        return NULL;
    SourceSet *sources = g_new(SourceSet, 1);
    *sources = (SourceSet){g_ptr_array_new_with_free_func(source_free),
                           g_ptr_array_new_with_free_func(source_free), string_map_new(NULL)};
    FOR_EACH(const ChangedFile, file, input->change->files)
        add_source(sources, input, exemptions, file);
    view_read_in_parallel(input->view, sources->product, 0, read_source, NULL);
    if (sources->product->len > 0)
        view_read_in_parallel(input->view, sources->tests, 0, open_source, NULL);
    FOR_EACH(const Source, source, sources->product)
        note_removed(sources, &source->base);
    return sources;
}
