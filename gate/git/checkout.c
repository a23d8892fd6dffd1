#include "gate/git/checkout.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "gate/base/cancel.h"
#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/base/scratch.h"
#include "gate/git/clean_repository.h"
#include "gate/git/submodule.h"
#include "gate/git/tree.h"

#define LFS_POINTER_START "version https://git-lfs.github.com/spec/"
#define SECOND_NS G_GINT64_CONSTANT(1000000000)

enum { PATH_SHOWN = 200 };

typedef struct {
    Checkout *checkout;
    const View *top;
    ConversionFinder finder;
    guint64 bytes;
    /* Files come in order, so the last one's folder is likely to be the next one's too. */
    char *open_path;
    Fd open_folder;
} Writer;

static void writer_clear(Writer *writer)
{
    g_clear_pointer(&writer->open_path, g_free);
    if (writer->open_folder >= 0)
        close(g_steal_fd(&writer->open_folder));
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Writer, writer_clear)

static void checkout_file_free(void *data)
{
    CheckoutFile *file = data;
    g_free(file->path);
    g_free(file);
}

void checkout_free(Checkout *checkout)
{
    g_free(checkout->folder);
    g_ptr_array_unref(checkout->removed);
    g_ptr_array_unref(checkout->written);
    g_ptr_array_unref(checkout->missing_submodules);
    g_ptr_array_unref(checkout->substituted_submodules);
    g_tree_unref(checkout->files);
    g_free(checkout);
}

bool checkout_files_equal(const CheckoutFile *left, const CheckoutFile *right)
{
    return left != NULL && left->mode == right->mode && object_id_equal(&left->id, &right->id) &&
           conversion_equal(&left->conversion, &right->conversion);
}

bool checkout_path_is_safe(const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    FOR_EACH_STRING(name, names) {
        if (strings_contain(STRINGS("", ".", ".."), name) || g_ascii_strcasecmp(name, ".git") == 0)
            return false;
    }
    return names[0] != NULL && strlen(path) < PATH_MAX;
}

static bool has_below(const Checkout *checkout, const char *path)
{
    g_autofree char *prefix = g_strconcat(path, "/", NULL);
    GTreeNode *next = g_tree_lower_bound(checkout->files, prefix);
    return next != NULL && g_str_has_prefix(g_tree_node_key(next), prefix);
}

bool checkout_has(const Checkout *checkout, const char *path)
{
    return string_map_has(checkout->files, path) || has_below(checkout, path);
}

/* A tree can hold a link and a folder of one name, so no link is followed on the way. */
static int open_folder(Writer *writer, const char *path)
{
    if (text_equal(path, writer->open_path))
        return writer->open_folder;
    writer_clear(writer);
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    int folder = open(writer->checkout->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (char **name = names; folder >= 0 && *name != NULL; name++) {
        g_auto(Fd) parent = folder;
        mkdirat(parent, *name, 0755);
        folder = openat(parent, *name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    }
    writer->open_path = g_strdup(path);
    return writer->open_folder = folder;
}

static bool write_content(int folder, const CheckoutFile *file, const Blob *blob)
{
    const char *name = path_name(file->path);
    if (file->mode == FILE_SUBMODULE)
        return mkdirat(folder, name, 0755) == 0;
    if (file->mode == FILE_LINK)
        return symlinkat(blob->bytes, folder, name) == 0;
    g_auto(Fd) fd = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                           file->mode == FILE_EXECUTABLE ? 0755 : 0644);
    return fd >= 0 && fd_write_all(fd, blob->bytes, blob->size);
}

static bool count_bytes(Writer *writer, size_t size, GError **error)
{
    return (writer->bytes += size) <= CHECKOUT_TOTAL_LIMIT ||
           fail(error, GATE_ERROR_LIMIT, "the tree is larger than the limit of %zu GiB",
                CHECKOUT_TOTAL_LIMIT / GIB);
}

static bool write_file(Writer *writer, View *view, CheckoutFile *file, GError **error)
{
    const TreeFile source = {file->path, file->id, file->mode};
    g_autoptr(Blob) blob = conversion_apply(&file->conversion, &file->id,
                                            view_load(view, &source, CHECKOUT_FILE_LIMIT, error),
                                            CHECKOUT_FILE_LIMIT, error);
    if (blob == NULL || !cancel_check(error) ||
        !count_bytes(writer, blob->size - MIN(file->size, blob->size), error))
        return false;
    file->size = blob->size;
    file->is_lfs_pointer = blob->size < KIB && g_str_has_prefix(blob->bytes, LFS_POINTER_START);
    /* The file system's own clock is too coarse to tell two versions of a file apart. */
    file->written_ns = g_get_real_time() * (SECOND_NS / G_USEC_PER_SEC);
    const struct timespec now = {file->written_ns / SECOND_NS, file->written_ns % SECOND_NS};
    g_autofree char *above = g_path_get_dirname(file->path);
    int folder = open_folder(writer, above);
    g_ptr_array_add(writer->checkout->written, file->path);
    return (folder >= 0 && write_content(folder, file, blob) &&
            utimensat(folder, path_name(file->path), (struct timespec[]){now, now},
                      AT_SYMLINK_NOFOLLOW) == 0) ||
           fail_errno(error, "cannot check out %s", file->path);
}

/* Enters the file in the checkout's list, and in `pending` unless the parent has it already. */
static bool add_entry(Writer *writer, View *view, const char *prefix, const TreeFile *source,
                      const Conversion *conversion, GPtrArray *pending, GError **error)
{
    Checkout *checkout = writer->checkout;
    g_autofree char *path = g_strconcat(prefix, source->path, NULL);
    if (!checkout_path_is_safe(path) || string_map_has(checkout->files, path)) {
        g_autofree char *shown = text_clip(path, PATH_SHOWN);
        return fail(error, GATE_ERROR_INPUT,
                    "the tree holds `%s`, which git would refuse to check out; remove it", shown);
    }
    const CheckoutFile *old =
        checkout->parent ? g_tree_lookup(checkout->parent->files, path) : NULL;
    const CheckoutFile fresh = {NULL, source->id, source->mode, *conversion};
    bool same = old != NULL && checkout_files_equal(old, &fresh);
    CheckoutFile *file = g_new(CheckoutFile, 1);
    *file = same ? *old : fresh;
    file->path = g_steal_pointer(&path);
    file->in_submodule = !text_empty(prefix);
    string_map_put(checkout->files, file->path, file);
    if (same)
        return true;
    g_ptr_array_add(pending, file);
    return view_size(view, source, &file->size, error) && count_bytes(writer, file->size, error);
}

static bool is_attributes_file(const char *path)
{
    return text_equal(path_name(path), ".gitattributes");
}

static bool asks_for_conversion(View *view, const GPtrArray *files)
{
    FOR_EACH(const TreeFile, file, files) {
        if (!is_attributes_file(file->path))
            continue;
        g_autoptr(Blob) text = view_load(view, file, MIB, NULL);
        if (text == NULL || conversion_may_be_asked(text))
            return true;
    }
    return false;
}

/* Then the files that the parent has need not be looked up again. */
static bool has_same_attributes(const Checkout *parent, const GPtrArray *files)
{
    size_t count = 0;
    FOR_EACH(const TreeFile, file, files) {
        if (!is_attributes_file(file->path))
            continue;
        const CheckoutFile *old = g_tree_lookup(parent->files, file->path);
        if (old == NULL || old->mode != file->mode || !object_id_equal(&old->id, &file->id))
            return false;
        count++;
    }
    FOR_EACH_NODE(node, parent->files) {
        const CheckoutFile *old = g_tree_node_value(node);
        count -= !old->in_submodule && is_attributes_file(old->path);
    }
    return count == 0;
}

static bool find_conversions(const Writer *writer, View *view, const ObjectId *commit,
                             const GPtrArray *files, Conversion *conversions, GError **error)
{
    if (!asks_for_conversion(view, files))
        return true;
    const Checkout *parent = writer->checkout->parent;
    bool inherits = parent != NULL && view == writer->top && has_same_attributes(parent, files);
    g_autoptr(GArray) wanted = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned i = 0; i < files->len; i++) {
        const TreeFile *file = files->pdata[i];
        const CheckoutFile *old = inherits ? g_tree_lookup(parent->files, file->path) : NULL;
        if (old != NULL && old->mode == file->mode && !old->in_submodule)
            conversions[i] = old->conversion;
        else if (tree_file_is_regular(file))
            g_array_append_val(wanted, i);
    }
    return wanted->len == 0 ||
           writer->finder.find(writer->finder.data, view, commit, wanted, conversions, error);
}

static bool add_tree(Writer *writer, View *view, const ObjectId *commit, const GPtrArray *files,
                     const char *prefix, unsigned depth, GError **error);

static bool add_submodule(Writer *writer, const char *path, const ObjectId *commit, unsigned depth,
                          GError **error)
{
    Checkout *checkout = writer->checkout;
    bool too_deep = depth >= SUBMODULE_DEPTH_LIMIT;
    g_autoptr(View) view = too_deep ? NULL : submodule_open(writer->top, path, commit);
    ObjectId present = *commit;
    /* A shallow clone has only the head's commit, which tells more about the base than none. */
    if (view == NULL && !too_deep && checkout->parent != NULL &&
        has_below(checkout->parent, path) &&
        (view = submodule_open_checked_out(writer->top, path)) != NULL &&
        view_resolve(view, "HEAD", &present, NULL))
        g_ptr_array_add(checkout->substituted_submodules, g_strdup(path));
    g_autoptr(GPtrArray) files = view != NULL ? tree_list(view, &present, NULL) : NULL;
    if (files == NULL) {
        g_ptr_array_add(checkout->missing_submodules, g_strdup(path));
        return true;
    }
    g_autofree char *prefix = g_strconcat(path, "/", NULL);
    return add_tree(writer, view, &present, files, prefix, depth + 1, error);
}

static bool add_tree(Writer *writer, View *view, const ObjectId *commit, const GPtrArray *files,
                     const char *prefix, unsigned depth, GError **error)
{
    g_autofree Conversion *conversions = g_new0(Conversion, files->len);
    if (!find_conversions(writer, view, commit, files, conversions, error))
        return false;
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    for (unsigned i = 0; i < files->len; i++) {
        if (!add_entry(writer, view, prefix, files->pdata[i], &conversions[i], pending, error))
            return false;
    }
    FOR_EACH(CheckoutFile, file, pending) {
        if (!write_file(writer, view, file, error))
            return false;
    }
    FOR_EACH(const TreeFile, file, files) {
        g_autofree char *path =
            file->mode == FILE_SUBMODULE ? g_strconcat(prefix, file->path, NULL) : NULL;
        if (path != NULL && !add_submodule(writer, path, &file->id, depth, error))
            return false;
    }
    return true;
}

/* Names the highest folder that is gone as a whole, or else the file. */
static void note_removed(Checkout *checkout, const char *path)
{
    g_autofree char *gone = g_strdup(path);
    for (char *slash = strchr(gone, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (!checkout_has(checkout, gone))
            break;
        *slash = '/';
    }
    if (!text_equal(gone, list_at(checkout->removed, checkout->removed->len - 1)))
        g_ptr_array_add(checkout->removed, g_steal_pointer(&gone));
}

Checkout *checkout_create(View *view, const ObjectId *commit, const Checkout *parent,
                          ConversionFinder finder, GError **error)
{
    g_autoptr(Checkout) checkout = g_new(Checkout, 1);
    *checkout = (Checkout){*commit,
                           parent,
                           .removed = g_ptr_array_new_with_free_func(g_free),
                           .written = g_ptr_array_new(),
                           .files = string_map_new(checkout_file_free),
                           .missing_submodules = paths_new(),
                           .substituted_submodules = paths_new()};
    g_auto(Writer) writer = {checkout, view, finder, .open_folder = -1};
    g_autoptr(GPtrArray) files = tree_list(view, commit, error);
    if (files == NULL || (checkout->folder = scratch_folder("tree", error)) == NULL ||
        !add_tree(&writer, view, commit, files, "", 0, error) ||
        !clean_repository_write(view, checkout, error))
        return NULL;
    if (parent != NULL) {
        FOR_EACH_NODE(node, parent->files) {
            if (!string_map_has(checkout->files, g_tree_node_key(node)))
                note_removed(checkout, g_tree_node_key(node));
        }
    }
    return g_steal_pointer(&checkout);
}
