#include "gate/git/view.h"

#include "gate/base/file.h"
#include "gate/base/scratch.h"
#include "gate/git/libgit2.h"
#include "gate/git/source.h"
#include "gate/git/tree.h"

struct View {
    char *directory;
    git_repository *repository;
    SourceRepository source;
};

static bool write_text(const char *directory, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(directory, name, NULL);
    return file_write(path, text, strlen(text), error);
}

static View *lay_out(GError **error)
{
    g_autoptr(View) view = g_new0(View, 1);
    view->directory = scratch_folder("view", error);
    if (view->directory == NULL)
        return NULL;
    FOR_EACH_STRING(name, STRINGS("objects/pack", "refs")) {
        g_autofree char *folder = g_build_filename(view->directory, name, NULL);
        if (g_mkdir_with_parents(folder, 0700) != 0) {
            fail_errno(error, "cannot make %s", folder);
            return NULL;
        }
    }
    bool written = write_text(view->directory, "HEAD", "ref: refs/heads/main\n", error) &&
                   write_text(view->directory, "config",
                              "[core]\nrepositoryformatversion = 0\nbare = true\n", error);
    return written ? g_steal_pointer(&view) : NULL;
}

bool view_reload(View *view, GError **error)
{
    g_clear_pointer(&view->repository, git_repository_free);
    return libgit2_check(libgit2_open_view(&view->repository, view->directory), error,
                         "cannot open the repository");
}

View *view_create_empty(GError **error)
{
    g_autoptr(View) view = lay_out(error);
    return view != NULL && view_reload(view, error) ? g_steal_pointer(&view) : NULL;
}

static bool check_object_format(const SourceRepository *source, GError **error)
{
    g_autofree char *path = g_build_filename(source->common, "config", NULL);
    g_autoptr(Blob) config = file_read(path, MIB, NULL);
    return config == NULL || strcasestr(config->bytes, "objectformat = sha256") == NULL ||
           fail(error, GATE_ERROR_INPUT,
                "%s names its objects by SHA-256, which libgit2 cannot read", source->common);
}

View *view_create(const char *path, GError **error)
{
    g_autoptr(View) view = lay_out(error);
    if (view == NULL || !source_find(&view->source, path, error) ||
        !check_object_format(&view->source, error))
        return NULL;
    g_autofree char *alternates = g_strconcat(view->source.common, "/objects\n", NULL);
    bool ready = write_text(view->directory, "objects/info/alternates", alternates, error) &&
                 source_copy_refs(&view->source, view->directory, error) &&
                 view_reload(view, error);
    return ready ? g_steal_pointer(&view) : NULL;
}

View *view_open(const char *directory, GError **error)
{
    g_autoptr(View) view = g_new0(View, 1);
    view->directory = g_strdup(directory);
    return view_reload(view, error) ? g_steal_pointer(&view) : NULL;
}

void view_free(View *view)
{
    git_repository_free(view->repository);
    source_clear(&view->source);
    g_free(view->directory);
    g_free(view);
}

git_repository *view_repository(View *view)
{
    return view->repository;
}

const char *view_directory(const View *view)
{
    return view->directory;
}

const char *view_checkout(const View *view)
{
    return view->source.checkout;
}

const char *view_source_git_directory(const View *view)
{
    return view->source.common;
}

const char *view_source_index(const View *view)
{
    return view->source.index;
}

static bool resolve_as_git_does(View *view, const char *revision, ObjectId *commit, GError **error)
{
    g_autoptr(git_object) object = NULL;
    g_autoptr(git_object) peeled = NULL;
    int result = git_revparse_single(&object, view->repository, revision);
    if (result == 0)
        result = git_object_peel(&peeled, object, GIT_OBJECT_COMMIT);
    if (result == GIT_ENOTFOUND || result == GIT_EINVALIDSPEC || result == GIT_EUNBORNBRANCH)
        return fail(error, GATE_ERROR_NOT_FOUND, "`%s` is not a commit of this repository",
                    revision);
    if (!libgit2_check(result, error, "cannot resolve `%s`", revision))
        return false;
    *commit = object_id_of(git_object_id(peeled));
    return true;
}

static bool resolve_ref(View *view, const char *prefix, const char *name, ObjectId *commit)
{
    g_autofree char *ref = g_strconcat(prefix, name, NULL);
    g_autoptr(git_reference) reference = NULL;
    return git_reference_lookup(&reference, view->repository, ref) == 0 &&
           resolve_as_git_does(view, ref, commit, NULL);
}

/* Git lets a tag hide a branch, and a branch a remote one. Whoever names one of those could choose
 * the base, and with it the policy. */
static bool check_unambiguous(View *view, const char *revision, GError **error)
{
    static const char *const rivals[][2] = {
        {"refs/tags/", "refs/heads/"},
        {"refs/tags/", "refs/remotes/"},
        {"refs/tags/", "refs/remotes/origin/"},
        {"refs/heads/", "refs/remotes/"},
    };
    g_autofree char *name = g_strndup(revision, strcspn(revision, "~^"));
    for (size_t i = 0; i < G_N_ELEMENTS(rivals); i++) {
        ObjectId one;
        ObjectId other;
        if (resolve_ref(view, rivals[i][0], name, &one) &&
            resolve_ref(view, rivals[i][1], name, &other) && !object_id_equal(&one, &other))
            return fail(error, GATE_ERROR_INPUT,
                        "`%s` could be `%s%s` or `%s%s`; give one of those instead", name,
                        rivals[i][0], name, rivals[i][1], name);
    }
    return true;
}

bool view_resolve(View *view, const char *revision, ObjectId *commit, GError **error)
{
    return check_unambiguous(view, revision, error) &&
           resolve_as_git_does(view, revision, commit, error);
}

static char *symbolic_target(View *view, const char *name, const char *prefix)
{
    g_autoptr(git_reference) reference = NULL;
    if (git_reference_lookup(&reference, view->repository, name) != 0)
        return NULL;
    const char *target = git_reference_symbolic_target(reference);
    return target != NULL && g_str_has_prefix(target, prefix) ? g_strdup(target + strlen(prefix))
                                                              : NULL;
}

char *view_current_branch(View *view)
{
    return symbolic_target(view, "HEAD", "refs/heads/");
}

char *view_default_branch(View *view)
{
    g_autofree char *declared = symbolic_target(view, "refs/remotes/origin/HEAD", "refs/remotes/");
    ObjectId commit;
    if (declared != NULL && resolve_ref(view, "refs/remotes/", declared, &commit))
        return g_steal_pointer(&declared);
    FOR_EACH_STRING(name, STRINGS("origin/main", "origin/master", "main", "master", "trunk")) {
        const char *prefix = strchr(name, '/') != NULL ? "refs/remotes/" : "refs/heads/";
        if (resolve_ref(view, prefix, name, &commit))
            return g_strdup(name);
    }
    return NULL;
}

/* A missing blob is never GATE_ERROR_NOT_FOUND, which callers take to mean "no such file". */
static bool check_blob(int result, const TreeFile *file, GError **error)
{
    if (result == GIT_ENOTFOUND)
        return fail(error, GATE_ERROR_SYSTEM,
                    "the content of %s (%.7s) is not in this clone; clone without --filter, or "
                    "check it with `git fsck`",
                    file->path, file->id.hex);
    return libgit2_check(result, error, "cannot read %s (%.7s)", file->path, file->id.hex);
}

bool view_size(View *view, const TreeFile *file, size_t *size, GError **error)
{
    *size = 0;
    if (file->mode == FILE_ABSENT || file->mode == FILE_SUBMODULE)
        return true;
    g_autoptr(git_odb) objects = NULL;
    git_oid oid = oid_of(&file->id);
    git_object_t type;
    int result = git_repository_odb(&objects, view->repository);
    return check_blob(result < 0 ? result : git_odb_read_header(size, &type, objects, &oid), file,
                      error);
}

Blob *view_load(View *view, const TreeFile *file, size_t limit, GError **error)
{
    size_t size = 0;
    if (!view_size(view, file, &size, error))
        return NULL;
    if (size == 0)
        return blob_new_take(file->path, g_strdup(""), 0);
    if (size > limit) {
        g_autofree char *actual = g_format_size_full(size, G_FORMAT_SIZE_IEC_UNITS);
        g_autofree char *most = g_format_size_full(limit, G_FORMAT_SIZE_IEC_UNITS);
        return fail_null(error, GATE_ERROR_LIMIT, "%s is %s, over the limit of %s", file->path,
                         actual, most);
    }
    git_oid oid = oid_of(&file->id);
    git_blob *blob = NULL;
    if (!check_blob(git_blob_lookup(&blob, view->repository, &oid), file, error))
        return NULL;
    /* libgit2 ends every object that it inflates with a NUL. */
    return blob_new(file->path, git_blob_rawcontent(blob), git_blob_rawsize(blob),
                    (GDestroyNotify)git_blob_free, blob);
}

GStrv view_shallow_commits(const View *view)
{
    g_autoptr(Blob) list = file_read_beneath(view_directory(view), "shallow", 16 * MIB, NULL);
    return list != NULL ? g_strsplit(list->bytes, "\n", -1) : NULL;
}

bool view_has_content(View *view, const Blob *content, ObjectId *id)
{
    git_oid oid = {0};
    g_autoptr(git_odb) objects = NULL;
    bool stored = git_odb_hash(&oid, content->bytes, content->size, GIT_OBJECT_BLOB) == 0 &&
                  git_repository_odb(&objects, view->repository) == 0 &&
                  git_odb_exists_ext(objects, &oid, GIT_ODB_LOOKUP_NO_REFRESH);
    *id = object_id_of(&oid);
    return stored;
}

bool view_store(View *view, const Blob *content, ObjectId *id, GError **error)
{
    git_oid oid = {0};
    int result = git_blob_create_from_buffer(&oid, view->repository, content->bytes, content->size);
    *id = object_id_of(&oid);
    return libgit2_check(result, error, "cannot store %s in the temporary folder", content->path);
}

Blob *view_read(View *view, const ObjectId *commit, const char *path, size_t limit, GError **error)
{
    g_autoptr(TreeFile) file = tree_find(view, commit, path, error);
    if (file == NULL)
        return NULL;
    if (!tree_file_is_regular(file))
        return fail_null(error, GATE_ERROR_NOT_FOUND, "%s is a link or a submodule, not a file",
                         path);
    return view_load(view, file, limit, error);
}
