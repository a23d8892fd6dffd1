#include "stages/tests/run/instrumented.h"

#include "checks/project/tree.h"
#include "checks/tests/logic/insertions.h"
#include "checks/tests/runners/driver_hosts.h"
#include "gate/git/commit.h"
#include "stages/exec/copies/made.h"
#include "stages/exec/setup.h"
#include "stages/exec/trees.h"

typedef struct {
    View *view;
    const ObjectId *parent;
    bool (*is_wanted)(unsigned probe, void *data);
    void *data;
    GPtrArray *files;     /* TreeFile */
    GPtrArray *originals; /* the Blob of each, as it is without probes */
} Maker;

void instrumented_clear(Instrumented *tree)
{
    if (tree->prelude != NULL)
        g_string_free(tree->prelude, true);
}

static bool add_file(const Maker *maker, const Blob *content, FileMode mode, GError **error)
{
    TreeFile *file = g_new(TreeFile, 1);
    *file = (TreeFile){.path = g_strdup(content->path), .mode = mode};
    g_ptr_array_add(maker->files, file);
    return view_store(maker->view, content, &file->id, error);
}

static bool add_probed_file(const Maker *maker, const ProbedFile *file, GError **error)
{
    g_autoptr(TreeFile) known = tree_find(maker->view, maker->parent, file->path, NULL);
    Blob *plain = view_read(maker->view, maker->parent, file->path, PROJECT_FILE_LIMIT, error);
    if (plain == NULL)
        return false;
    g_ptr_array_add(maker->originals, plain);
    g_autoptr(GString) text =
        insertions_apply(file->insertions, plain, maker->is_wanted, maker->data);
    if (text == NULL || known == NULL || !tree_file_is_regular(known))
        return fail(error, GATE_ERROR_INPUT, "the probes do not fit `%s`", file->path);
    if (!add_file(maker, &(Blob){file->path, text->str, text->len}, known->mode, error))
        return false;
    if (file->companion == NULL || file->companion_name == NULL)
        return true;
    g_autofree char *folder = g_path_get_dirname(file->path);
    g_autofree char *path = path_join(folder, path_name(file->companion_name));
    const Blob companion = blob_of_string(path, file->companion);
    return add_file(maker, &companion, FILE_REGULAR, error);
}

static bool make_commit(Run *run, const Maker *maker, const GPtrArray *files, ObjectId *made,
                        GError **error)
{
    g_autoptr(GRecMutexLocker) locked = g_rec_mutex_locker_new(&run->lock);
    FOR_EACH(const ProbedFile, file, files) {
        if (!add_probed_file(maker, file, error))
            return false;
    }
    return commit_with_files(run->view, maker->parent, maker->files, made, error);
}

static GString *write_prelude(const Suite *suite, const SetupLayers *setup,
                              const GPtrArray *originals)
{
    /* Go would answer for a mutant with the result that it has cached. */
    GString *prelude = g_string_new("export GOFLAGS=\"-count=1 $GOFLAGS\"\n"
                                    "export NODE_OPTIONS=" PRELOAD_OPTION "\"$NODE_OPTIONS\"\n"
                                    "export GATE_ROOT=\"$(cd ./");
    for (g_autofree char *dir = g_strdup(suite->plan->dir); path_go_up(dir);)
        g_string_append(prelude, "../");
    g_string_append(prelude, " && pwd -P)\"\n(\ncd \"$GATE_ROOT\"\n");
    if (setup->layers != NULL)
        made_copies_write_refresh(prelude, setup->layers, trees_path(suite->run), originals);
    return g_string_append(prelude, ")\n");
}

bool instrumented_make(Instrumented *tree, const Suite *suite, Side side, const GPtrArray *files,
                       bool (*is_wanted)(unsigned probe, void *data), void *data, GError **error)
{
    g_autoptr(GPtrArray) made = g_ptr_array_new_with_free_func((GDestroyNotify)tree_file_free);
    g_autoptr(GPtrArray) originals = g_ptr_array_new_with_free_func((GDestroyNotify)blob_free);
    const Maker maker = {suite->run->view, &suite->commits[side][side], is_wanted, data, made,
                         originals};
    SetupLayers setup;
    if (!make_commit(suite->run, &maker, files, &tree->commit, error) ||
        !setup_layers_for(suite->run, side, &setup, error))
        return false;
    tree->prelude = tree->prelude ?: write_prelude(suite, &setup, originals);
    return true;
}

bool instrumented_add_inputs(const Instrumented *tree, const TestCommand *prepared, bool has_driver,
                             GError **error)
{
    FOR_EACH_ROW(Reporter, file, has_driver ? driver_files : NULL) {
        if (!test_command_add_input(prepared, file->name, file->text, error))
            return false;
    }
    return test_command_add_input(prepared, "prelude", tree->prelude->str, error) &&
           test_command_add_input(prepared, PRELOAD_NAME, logic_preload(), error);
}

json_t *suite_describe_source(const Suite *suite)
{
    json_t *arguments = json_object();
    json_put_text(arguments, "commit", suite->commits[SIDE_HEAD][SIDE_HEAD].hex);
    json_put_text(arguments, "dir", suite->plan->dir);
    json_put_strings(arguments, "paths", (Strings)suite->plan->checked);
    json_put_text(arguments, "out_folder", SANDBOX_OUT);
    return arguments;
}
