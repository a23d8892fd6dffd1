#include "gate/git/libgit2.h"

#include <git2/sys/odb_backend.h>
#include <sys/resource.h>

#include "gate/base/file.h"

/* libgit2 parses the whole certificate bundle as it starts, which takes longer than judging a small
 * change, and has no switch for it. With no descriptor to spare it quietly goes without. */
static void start_without_certificates(void)
{
    struct rlimit usual = {0};
    getrlimit(RLIMIT_NOFILE, &usual);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, usual.rlim_max});
    int started = git_libgit2_init();
    setrlimit(RLIMIT_NOFILE, &usual);
    if (started < 0) {
        git_libgit2_shutdown();
        git_libgit2_init();
    }
}

void libgit2_start(void)
{
    static gsize started;
    if (!g_once_init_enter(&started))
        return;
    start_without_certificates();
    /* Nobody's configuration, attributes or templates bear on the verdict. */
    for (int level = GIT_CONFIG_LEVEL_PROGRAMDATA; level <= GIT_CONFIG_LEVEL_GLOBAL; level++)
        git_libgit2_opts(GIT_OPT_SET_SEARCH_PATH, level, "");
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
    /* zlib's checksum catches damage, and the objects are named by whoever made the clone. Hashing
     * every object again would halve the speed of a scan. */
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_OBJECT_CREATION, 0);
    /* By default trees over 4 KiB are inflated anew for each lookup. */
    git_libgit2_opts(GIT_OPT_SET_CACHE_OBJECT_LIMIT, GIT_OBJECT_TREE, 16 * MIB);
    git_libgit2_opts(GIT_OPT_SET_CACHE_MAX_SIZE, (ssize_t)(64 * MIB));
    g_once_init_leave(&started, 1);
}

bool libgit2_load_certificates(GError **error)
{
    libgit2_start();
    const char *bundle = file_ca_bundle();
    return bundle == NULL ||
           libgit2_check(git_libgit2_opts(GIT_OPT_SET_SSL_CERT_LOCATIONS, bundle, NULL), error,
                         "cannot load the certificates in %s", bundle);
}

bool libgit2_check(int result, GError **error, const char *format, ...)
{
    if (result >= 0)
        return true;
    g_autofree char *attempt = FORMATTED(format);
    const git_error *cause = git_error_last();
    return fail(error, result == GIT_ENOTFOUND ? GATE_ERROR_NOT_FOUND : GATE_ERROR_SYSTEM, "%s: %s",
                attempt, cause != NULL ? cause->message : "libgit2 gave no reason");
}

int libgit2_open_view(git_repository **repository, const char *directory)
{
    libgit2_start();
    g_autoptr(git_odb) objects = NULL;
    int result = git_repository_open_bare(repository, directory);
    if (result == 0)
        result = git_repository_odb(&objects, *repository);
    /* Writing an object that the user's repository already has would touch its file there. */
    for (size_t i = 0; result == 0 && i < git_odb_num_backends(objects); i++) {
        git_odb_backend *store = NULL;
        if ((result = git_odb_get_backend(&store, objects, i)) == 0)
            store->freshen = NULL;
    }
    return result;
}

git_oid oid_of(const ObjectId *id)
{
    git_oid oid = {0};
    if (object_id_is_set(id))
        git_oid_fromstr(&oid, id->hex);
    return oid;
}

ObjectId object_id_of(const git_oid *oid)
{
    ObjectId id = {0};
    git_oid_tostr(id.hex, sizeof id.hex, oid);
    return id;
}

git_commit *view_lookup_commit(View *view, const ObjectId *commit, GError **error)
{
    git_oid oid = oid_of(commit);
    git_commit *found = NULL;
    libgit2_check(git_commit_lookup(&found, view_repository(view), &oid), error,
                  "cannot read commit %.7s", commit->hex);
    return found;
}

git_tree *view_lookup_tree(View *view, const ObjectId *id, GError **error)
{
    git_oid oid = oid_of(id);
    g_autoptr(git_object) object = NULL;
    git_object *tree = NULL;
    int result = git_object_lookup(&object, view_repository(view), &oid, GIT_OBJECT_ANY);
    if (result == 0)
        result = git_object_peel(&tree, object, GIT_OBJECT_TREE);
    /* Not GATE_ERROR_NOT_FOUND, which callers take to mean that a path is absent. */
    libgit2_check(result < 0 ? GIT_ERROR : 0, error, "cannot read the tree of %.7s", id->hex);
    return (git_tree *)tree;
}
