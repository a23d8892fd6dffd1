#include "gate/git/clean_repository.h"

#include "gate/base/file.h"
#include "gate/base/text.h"
#include "gate/git/libgit2.h"

#define SECOND_NS G_GINT64_CONSTANT(1000000000)

/* Only times and sizes can be told to the index beforehand. */
#define CONFIG                                                                                     \
    "[core]\nrepositoryformatversion = 0\ncheckStat = minimal\ntrustctime = false\n"               \
    "[gc]\nauto = 0\n[diff]\nignoreSubmodules = all\n"

static bool write_part(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, ".git", name, NULL);
    return file_write(path, text, strlen(text), error);
}

static bool add_to_index(git_index *index, const CheckoutFile *file, GError **error)
{
    const git_index_entry entry = {
        .mtime = {(int32_t)(file->written_ns / SECOND_NS), file->written_ns % SECOND_NS},
        .mode = file->mode,
        .file_size = file->size,
        .id = oid_of(&file->id),
        .path = file->path,
    };
    return libgit2_check(git_index_add(index, &entry), error, "cannot index %s", file->path);
}

static bool write_index(const Checkout *checkout, GError **error)
{
    g_autofree char *path = g_build_filename(checkout->folder, ".git", "index", NULL);
    g_autoptr(git_index) index = NULL;
    if (!libgit2_check(git_index_open(&index, path), error, "cannot make an index"))
        return false;
    FOR_EACH_NODE(node, checkout->files) {
        const CheckoutFile *file = g_tree_node_value(node);
        if (!file->in_submodule && !add_to_index(index, file, error))
            return false;
    }
    return libgit2_check(git_index_write(index), error, "cannot write an index");
}

/* Build tools take the version from `git describe`. */
static char *list_refs(View *view, const char *branch_line)
{
    GString *lines = g_string_new(branch_line);
    git_reference_iterator *tags = NULL;
    if (git_reference_iterator_glob_new(&tags, view_repository(view), "refs/tags/*") == 0) {
        for (git_reference *tag; git_reference_next(&tag, tags) == 0; git_reference_free(tag)) {
            if (git_reference_target(tag) != NULL)
                g_string_append_printf(lines, "%s %s\n",
                                       object_id_of(git_reference_target(tag)).hex,
                                       git_reference_name(tag));
        }
    }
    git_reference_iterator_free(tags);
    return g_string_free(lines, FALSE);
}

static bool write_shared_parts(View *view, const char *folder, const char *branch_line,
                               GError **error)
{
    g_autofree char *tags = list_refs(view, branch_line);
    g_autofree char *path = g_build_filename(view_directory(view), "shallow", NULL);
    g_autoptr(Blob) shallow = file_read(path, 16 * MIB, NULL);
    g_autofree char *refs = g_build_filename(folder, ".git", "refs", NULL);
    return write_part(folder, "config", CONFIG, error) &&
           write_part(folder, "packed-refs", tags, error) &&
           (shallow == NULL || write_part(folder, "shallow", shallow->bytes, error)) &&
           (g_mkdir_with_parents(refs, 0755) == 0 || fail_errno(error, "cannot make %s", refs));
}

bool clean_repository_write(View *view, const Checkout *checkout, GError **error)
{
    g_autofree char *head = g_strconcat(checkout->commit.hex, "\n", NULL);
    return write_part(checkout->folder, "HEAD", head, error) && write_index(checkout, error) &&
           (checkout->parent != NULL || write_shared_parts(view, checkout->folder, NULL, error));
}

bool clean_repository_write_refs(View *view, const char *folder, const ObjectId *commit,
                                 const char *branch, GError **error)
{
    g_autofree char *head = branch != NULL ? g_strdup_printf("ref: refs/heads/%s\n", branch)
                                           : g_strconcat(commit->hex, "\n", NULL);
    g_autofree char *ref = branch != NULL && object_id_is_set(commit)
                               ? g_strdup_printf("%s refs/heads/%s\n", commit->hex, branch)
                               : NULL;
    return write_part(folder, "HEAD", head, error) && write_shared_parts(view, folder, ref, error);
}
