#include "gate/cli/hosting/base_files.h"

#include "checks/catalogue.h"
#include "gate/cli/policy_source.h"

BaseFiles base_files_at(Hosting *hosting, View *view, const ObjectId *commit)
{
    bool has_files = view != NULL && !fetch_is_partial(view) && fetch_has_commit(view, commit);
    return (BaseFiles){hosting, has_files ? view : NULL, *commit};
}

static Blob *read_base_file(const BaseFiles *base, const char *path, size_t limit, GError **error)
{
    if (base->view != NULL)
        return view_read(base->view, &base->commit, path, limit, error);
    Forge *forge = base->hosting->forge;
    return forge->kind->read_file(forge, base->commit.hex, path, error);
}

Blob *base_files_read(const BaseFiles *base, Strings paths, size_t limit, GError **error)
{
    FOR_EACH_STRING(path, paths) {
        g_autoptr(GError) cause = NULL;
        Blob *file = read_base_file(base, path, limit, &cause);
        if (cause != NULL && !error_is(cause, GATE_ERROR_NOT_FOUND))
            g_propagate_error(error, g_steal_pointer(&cause));
        if (cause == NULL)
            return file;
    }
    return fail_null(error, GATE_ERROR_NOT_FOUND, "%s is not at the base", paths[0]);
}

/* A forge says "not found" for a file that the token may not see, too. Taking that for the default
 * policy would let anyone approve. */
static Blob *read_policy_at_base(const BaseFiles *base, bool is_expected, GError **error)
{
    Hosting *hosting = base->hosting;
    const char *path = hosting->options->policy_path;
    Strings usual = STRINGS(POLICY_PATH, POLICY_OTHER_PATH);
    g_autoptr(GError) cause = NULL;
    Blob *file =
        base_files_read(base, path != NULL ? STRINGS(path) : usual, POLICY_SIZE_LIMIT, &cause);
    if (file != NULL)
        return file;
    if (path != NULL || !error_is(cause, GATE_ERROR_NOT_FOUND)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    if (is_expected)
        return fail_null(error, GATE_ERROR_NOT_FOUND,
                         "the stored result was judged under one, and the forge now finds none at "
                         "the base; check that the token can read files, and run gate again");
    const char *branch = hosting->event.pull.base_branch ?: hosting->event.default_branch;
    if (base->view == NULL && branch != NULL &&
        !hosting->forge->kind->find_branch(hosting->forge, branch, &(ObjectId){0}, error))
        return NULL;
    return blob_new_take(POLICY_DEFAULTS, g_strdup(""), 0);
}

Policy *base_files_load_policy(const BaseFiles *base, bool is_expected, GError **error)
{
    const Options *options = base->hosting->options;
    if (base->view != NULL || options->policy != NULL)
        return policy_source_load(base->view, &base->commit, options, error);
    g_autoptr(Blob) file = read_policy_at_base(base, is_expected, error);
    if (file == NULL) {
        g_prefix_error(error, "cannot read the policy: ");
        return NULL;
    }
    return policy_parse(file, catalogue_rules(), error);
}
