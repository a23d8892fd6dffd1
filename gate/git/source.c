#include "gate/git/source.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/base/tool.h"

#define REFS_SIZE_LIMIT (256 * MIB)

/* The path that the file `name` in `folder` gives after `prefix`, or NULL. */
static char *follow_pointer(const char *folder, const char *name, const char *prefix)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(Blob) pointer = file_read(path, 4 * KIB, NULL);
    if (pointer == NULL || !g_str_has_prefix(pointer->bytes, prefix))
        return NULL;
    g_autofree char *target = g_strstrip(g_strdup(pointer->bytes + strlen(prefix)));
    return g_canonicalize_filename(target, folder);
}

/* A change can commit a folder that looks like a bare repository, and fill it as it likes. */
static bool may_be_committed(const char *folder)
{
    g_autofree char *above = g_strdup(folder);
    for (char *slash; (slash = strrchr(above, '/')) != NULL;) {
        *slash = '\0';
        if (!text_empty(above) && path_exists(above, ".git"))
            return !g_str_has_suffix(folder, ".git") && strstr(folder, "/.git/") == NULL;
    }
    return false;
}

static bool find_in(SourceRepository *source, const char *folder)
{
    if (path_exists(folder, ".git/HEAD"))
        source->own = g_build_filename(folder, ".git", NULL);
    else
        source->own = follow_pointer(folder, ".git", "gitdir:");
    if (source->own != NULL)
        source->checkout = g_strdup(folder);
    else if (path_exists(folder, "HEAD") && path_exists(folder, "objects") &&
             !may_be_committed(folder))
        source->own = g_strdup(folder);
    return source->own != NULL;
}

bool source_find(SourceRepository *source, const char *path, GError **error)
{
    g_autofree char *folder = realpath(path, NULL);
    if (folder == NULL)
        return fail_errno(error, "cannot open the repository %s", path);
    g_autofree char *start = g_strdup(folder);
    while (!find_in(source, folder)) {
        if (text_equal(folder, "/"))
            return fail(error, GATE_ERROR_NOT_FOUND,
                        "%s is not in a Git repository; run gate in a checkout, or give --repo",
                        start);
        g_autofree char *child = folder;
        folder = g_path_get_dirname(child);
    }
    source->common = follow_pointer(source->own, "commondir", "");
    if (source->common == NULL)
        source->common = g_strdup(source->own);
    source->index = g_build_filename(source->own, "index", NULL);
    g_autofree char *objects = g_build_filename(source->common, "objects", NULL);
    return access(objects, R_OK | X_OK) == 0 || fail_errno(error, "cannot read %s", objects);
}

void source_clear(SourceRepository *source)
{
    g_clear_pointer(&source->checkout, g_free);
    g_clear_pointer(&source->own, g_free);
    g_clear_pointer(&source->common, g_free);
    g_clear_pointer(&source->index, g_free);
}

/* Copies a file or a folder, if it is there. Git may be packing or locking refs meanwhile. */
static bool copy_entry(const char *from, const char *to, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(from, name, NULL);
    g_autofree char *copy = g_build_filename(to, name, NULL);
    struct stat status;
    if (lstat(path, &status) != 0 || g_str_has_suffix(name, ".lock"))
        return true;
    if (!S_ISDIR(status.st_mode)) {
        g_autoptr(Blob) content = file_read(path, REFS_SIZE_LIMIT, NULL);
        return content == NULL || file_write(copy, content->bytes, content->size, error);
    }
    g_autoptr(GPtrArray) children = file_list(path, NULL);
    FOR_EACH(const char, child, children) {
        if (!copy_entry(path, copy, child, error))
            return false;
    }
    return true;
}

/* libgit2 cannot read a reftable, so Git itself lists those refs. */
static bool copy_reftable(const SourceRepository *source, const char *directory, GError **error)
{
    g_autofree char *output =
        tool_run(STRINGS("git", "--git-dir", source->own, "show-ref", "--head"), source->checkout,
                 TOOL_QUESTION_SECONDS, NULL);
    g_autofree char *listing = output != NULL ? g_strconcat(output, "\n", NULL) : NULL;
    const char *refs = listing != NULL ? strstr(listing, " HEAD\n") : NULL;
    if (refs == NULL)
        return true;
    g_autofree char *head = g_build_filename(directory, "HEAD", NULL);
    g_autofree char *packed = g_build_filename(directory, "packed-refs", NULL);
    const char *rest = refs + strlen(" HEAD\n");
    return file_write(head, listing, (size_t)(refs - listing), error) &&
           file_write(packed, rest, strlen(rest), error);
}

bool source_copy_refs(const SourceRepository *source, const char *directory, GError **error)
{
    if (!copy_entry(source->common, directory, "shallow", error))
        return false;
    if (path_exists(source->common, "reftable"))
        return copy_reftable(source, directory, error);
    /* Loose refs before packed ones: packing moves them that way. Replacement refs stay out. */
    FOR_EACH_STRING(name, STRINGS("refs/heads", "refs/remotes", "refs/tags", "refs/pull",
                                  "refs/merge-requests", "packed-refs")) {
        if (!copy_entry(source->common, directory, name, error))
            return false;
    }
    FOR_EACH_STRING(name, STRINGS("HEAD", "FETCH_HEAD", "ORIG_HEAD")) {
        if (!copy_entry(source->own, directory, name, error))
            return false;
    }
    return true;
}
