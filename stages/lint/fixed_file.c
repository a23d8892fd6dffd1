#include "stages/lint/fixed_file.h"

#include "checks/lint/results/compare.h"
#include "gate/base/formats/json_loop.h"
#include "gate/git/patch.h"
#include "gate/git/tree.h"

typedef struct {
    size_t start, end;
    GString *text;
} Edit;

static void edit_free(void *edit)
{
    g_string_free(((Edit *)edit)->text, TRUE);
    g_free(edit);
}

static int compare_starts(const void *left, const void *right, G_GNUC_UNUSED void *data)
{
    return THREE_WAY(((const Edit *)left)->start, ((const Edit *)right)->start);
}

/* Edits, in the order of their places. */
static GTree *edits_new(void)
{
    return g_tree_new_full(compare_starts, NULL, edit_free, NULL);
}

FixedFile *fixed_file_open(const Run *run, const ObjectId *tested, const char *path)
{
    const ChangedFile *changed = change_find_file(run->change, path);
    g_autoptr(TreeFile) found = changed != NULL ? tree_find(run->view, tested, path, NULL) : NULL;
    if (found == NULL || !tree_file_is_regular(found) || !tree_file_is_regular(&changed->after))
        return NULL;
    g_autoptr(Blob) content = view_load(run->view, found, LINT_FIX_FILE_LIMIT, NULL);
    if (content == NULL)
        return NULL;
    FixedFile *file = g_new(FixedFile, 1);
    *file = (FixedFile){
        .tested = {changed->after.path, found->id, found->mode},
        .text = g_string_new_len(content->bytes, (gssize)content->size),
        .pending = edits_new(),
    };
    return file;
}

void fixed_file_free(FixedFile *file)
{
    if (file == NULL)
        return;
    g_string_free(file->text, TRUE);
    g_tree_unref(file->pending);
    g_free(file);
}

static Edit *edit_new(size_t start, size_t end, const char *text, size_t size)
{
    return g_memdup2(&(Edit){start, end, g_string_new_len(text, (gssize)size)}, sizeof(Edit));
}

static bool add_edit(GTree *edits, json_t *json, size_t file_size)
{
    json_int_t start = 0;
    json_int_t end = 0;
    const char *base64 = NULL;
    if (json_unpack(json, "[IIs]", &start, &end, &base64) != 0 || start < 0 || end < start ||
        (size_t)end > file_size)
        return false;
    gsize size = 0;
    g_autofree char *text = (char *)g_base64_decode(base64, &size);
    Edit *earlier = g_tree_lookup(edits, &(Edit){.start = start});
    if (earlier == NULL) {
        Edit *edit = edit_new(start, end, text, size);
        g_tree_insert(edits, edit, edit);
        return true;
    }
    /* Of the edits that start at one place, only one may remove something. */
    bool joins = start == end || earlier->start == earlier->end;
    g_string_insert_len(earlier->text, earlier->start == earlier->end ? -1 : 0, text, (gssize)size);
    earlier->end = MAX(earlier->end, (size_t)end);
    return joins;
}

/* Whole lines outside any block. Inside one, removing two neighbours could leave it empty. */
static bool only_adjoin(const FixedFile *file, const Edit *first, const Edit *second)
{
    const char *text = file->text->str;
    return first->end == second->start && first->start < first->end &&
           second->start < second->end && text[first->end - 1] == '\n' &&
           !g_ascii_isspace(text[second->start]);
}

/* Two fixes may bring the same edit, such as an import that both need. */
static bool conflicts(const FixedFile *file, const Edit *edit)
{
    GTreeNode *after = g_tree_upper_bound(file->pending, &(Edit){.start = edit->end});
    GTreeNode *node = after != NULL ? g_tree_node_previous(after) : g_tree_node_last(file->pending);
    for (; node != NULL; node = g_tree_node_previous(node)) {
        const Edit *other = g_tree_node_key(node);
        if (other->end < edit->start)
            return false;
        bool is_same = other->start == edit->start && other->end == edit->end &&
                       g_string_equal(other->text, edit->text);
        if (!is_same && !only_adjoin(file, other, edit) && !only_adjoin(file, edit, other))
            return true;
    }
    return false;
}

bool fixed_file_take(FixedFile *file, const json_t *edits)
{
    g_autoptr(GTree) own = edits_new();
    FOR_EACH_ITEM(item, edits) {
        if (!add_edit(own, item, file->text->len))
            return false;
    }
    size_t reached = 0;
    FOR_EACH_NODE(node, own) {
        const Edit *edit = g_tree_node_key(node);
        if (edit->start < reached || conflicts(file, edit))
            return false;
        reached = edit->end;
    }
    FOR_EACH_NODE(node, own) {
        const Edit *edit = g_tree_node_key(node);
        Edit *copy = edit_new(edit->start, edit->end, edit->text->str, edit->text->len);
        g_tree_replace(file->pending, copy, copy);
    }
    return g_tree_nnodes(own) > 0;
}

bool fixed_file_apply(FixedFile *file)
{
    if (g_tree_nnodes(file->pending) == 0)
        return false;
    GString *text = g_string_new(NULL);
    size_t copied = 0;
    FOR_EACH_NODE(node, file->pending) {
        const Edit *edit = g_tree_node_key(node);
        g_string_append_len(text, file->text->str + copied, (gssize)(edit->start - copied));
        g_string_append_len(text, edit->text->str, (gssize)edit->text->len);
        copied = edit->end;
    }
    g_string_append_len(text, file->text->str + copied, (gssize)(file->text->len - copied));
    g_string_free(file->text, TRUE);
    file->text = text;
    g_tree_remove_all(file->pending);
    file->dropped |= text->len > LINT_FIX_FILE_LIMIT;
    return true;
}

/* Text with a NUL is not read as text by the scrubber, or by whoever reviews the patch. */
static bool is_clean(const Run *run, const char *bytes, size_t size)
{
    g_autoptr(GString) clean = g_string_sized_new(size);
    scrubber_append(run->scrubber, bytes, size, clean);
    return clean->len == size && memcmp(clean->str, bytes, size) == 0 &&
           memchr(bytes, '\0', size) == NULL;
}

GString *fixed_file_patch(const FixedFile *file, const Run *run)
{
    const TreeFile *in_head = &change_find_file(run->change, file->tested.path)->after;
    g_autoptr(Blob) head = view_load(run->view, in_head, LINT_FIX_FILE_LIMIT, NULL);
    g_autoptr(Blob) tested = view_load(run->view, &file->tested, LINT_FIX_FILE_LIMIT, NULL);
    if (head == NULL || tested == NULL)
        return NULL;
    const Blob fixed = {file->tested.path, file->text->str, file->text->len};
    g_autoptr(Blob) fixed_head = patch_carry_over(tested, &fixed, head);
    /* A few lines of a key are not recognised in a patch, so the whole file must be clean. */
    if (fixed_head == NULL || !is_clean(run, head->bytes, head->size) ||
        !is_clean(run, fixed_head->bytes, fixed_head->size))
        return NULL;
    g_autoptr(GString) patch = patch_of_file(in_head->path, head, fixed_head);
    return patch != NULL && is_clean(run, patch->str, patch->len) ? g_steal_pointer(&patch) : NULL;
}
