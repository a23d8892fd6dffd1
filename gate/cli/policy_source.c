#include "gate/cli/policy_source.h"

#include "checks/catalogue.h"
#include "gate/base/file.h"
#include "gate/git/source.h"
#include "gate/git/tree.h"

char *policy_source_find_working_copy(const char *folder)
{
    g_auto(SourceRepository) source = {0};
    source_find(&source, folder != NULL ? folder : ".", NULL);
    FOR_EACH_STRING(place, STRINGS(folder != NULL ? folder : "", source.checkout)) {
        FOR_EACH_STRING(name, STRINGS(POLICY_PATH, POLICY_OTHER_PATH)) {
            g_autofree char *path = g_build_filename(place, name, NULL);
            if (access(path, F_OK) == 0)
                return g_steal_pointer(&path);
        }
    }
    return NULL;
}

Policy *policy_source_read(const char *path, GError **error)
{
    g_autoptr(Blob) file = file_read(path, POLICY_SIZE_LIMIT, error);
    return file != NULL ? policy_parse(file, catalogue_rules(), error) : NULL;
}

Policy *policy_source_defaults(GError **error)
{
    const Blob empty = blob_of_string(POLICY_DEFAULTS, "");
    return policy_parse(&empty, catalogue_rules(), error);
}

/* Leaves `found` alone if the commit has no such file. */
static bool look_for(View *view, const ObjectId *commit, const char *path, TreeFile **found,
                     GError **error)
{
    g_autoptr(GError) why = NULL;
    g_autoptr(TreeFile) file = tree_find(view, commit, path, &why);
    if (file == NULL)
        return error_is(why, GATE_ERROR_NOT_FOUND) || fail(error, why->code, "%s", why->message);
    if (*found != NULL)
        return fail(error, GATE_ERROR_INPUT, "commit %.7s has both %s and %s; keep one",
                    commit->hex, (*found)->path, path);
    if (!tree_file_is_regular(file))
        return fail(
            error, GATE_ERROR_INPUT,
            "%s in commit %.7s is a link; make it a file, or name its target with --policy-path",
            path, commit->hex);
    *found = g_steal_pointer(&file);
    return true;
}

static Policy *parse_committed(View *view, const ObjectId *commit, const TreeFile *file,
                               GError **error)
{
    g_autoptr(GError) why = NULL;
    g_autoptr(Blob) text = view_load(view, file, POLICY_SIZE_LIMIT, &why);
    Policy *policy = text != NULL ? policy_parse(text, catalogue_rules(), &why) : NULL;
    if (policy == NULL)
        fail(error, why->code,
             "%s\nThe policy is read from commit %.7s, so fix it there; `--policy FILE` uses "
             "another meanwhile.",
             why->message, commit->hex);
    return policy;
}

Policy *policy_source_load(View *view, const ObjectId *commit, const Options *options,
                           GError **error)
{
    if (options->policy != NULL)
        return policy_source_read(options->policy, error);
    const char *named = options->policy_path;
    if (named != NULL && g_str_has_prefix(named, "./"))
        named += strlen("./");
    g_autoptr(TreeFile) file = NULL;
    FOR_EACH_STRING(path,
                    named != NULL ? STRINGS(named) : STRINGS(POLICY_PATH, POLICY_OTHER_PATH)) {
        if (!look_for(view, commit, path, &file, error))
            return NULL;
    }
    if (file != NULL)
        return parse_committed(view, commit, file, error);
    if (named != NULL)
        return fail_null(
            error, GATE_ERROR_NOT_FOUND,
            "the base (%.7s) has no policy at %s; a change never brings its own, so merge that "
            "file first",
            commit->hex, named);
    return policy_source_defaults(error);
}
