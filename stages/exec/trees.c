#include "stages/exec/trees.h"

#include "gate/base/path.h"
#include "stages/exec/conversions.h"

#define PATH_WITHOUT_CHECKOUT "/workspace"

typedef struct {
    GMutex lock;
    GPtrArray *checkouts;
    ReachablePacks *packs;
} Trees;

static void *trees_create(Run *run)
{
    Trees *trees = g_new0(Trees, 1);
    trees->checkouts = g_ptr_array_new_with_free_func((GDestroyNotify)checkout_free);
    trees->packs = reachable_packs_new(run->view, &run->change->merge_base);
    return trees;
}

static void trees_destroy(void *data)
{
    Trees *trees = data;
    g_ptr_array_unref(trees->checkouts);
    reachable_packs_free(trees->packs);
    g_free(trees);
}

static const RunState trees_state = {trees_create, trees_destroy};

const char *trees_path(const Run *run)
{
    return view_checkout(run->view) != NULL ? view_checkout(run->view) : PATH_WITHOUT_CHECKOUT;
}

const Checkout *trees_over(Run *run, const Checkout *parent, const ObjectId *commit, GError **error)
{
    if (parent != NULL && object_id_equal(&parent->commit, commit))
        return parent;
    Trees *trees = run_state(run, &trees_state);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&trees->lock);
    FOR_EACH(const Checkout, known, trees->checkouts) {
        if (known->parent == parent && object_id_equal(&known->commit, commit))
            return known;
    }
    Checkout *made = checkout_create(run->view, commit, parent, conversions_finder(run), error);
    if (made != NULL)
        g_ptr_array_add(trees->checkouts, made);
    return made;
}

bool trees_renew(Run *run, const Checkout *parent, const ObjectId *commit)
{
    if (object_id_equal(&parent->commit, commit))
        return true;
    Trees *trees = run_state(run, &trees_state);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&trees->lock);
    Checkout *made = checkout_create(run->view, commit, parent, conversions_finder(run), NULL);
    if (made != NULL)
        g_ptr_array_insert(trees->checkouts, 0, made);
    return made != NULL;
}

const Checkout *trees_of_side(Run *run, Side side, GError **error)
{
    ObjectId tested;
    const Checkout *head =
        run_tested_commit(run, &tested, error) ? trees_over(run, NULL, &tested, error) : NULL;
    if (head == NULL || side == SIDE_HEAD)
        return head;
    return trees_over(run, head, &run->change->base, error);
}

/* Python trusts bytecode whose source has the same size and the same second, or any source at all.
 */
static void hide_stale_bytecode(Layer *layer, const Checkout *checkout)
{
    FOR_EACH(const char, path, checkout->written) {
        if (!g_str_has_suffix(path, ".py"))
            continue;
        g_autofree char *cache =
            g_strdup_printf("%.*s__pycache__", (int)(path_name(path) - path), path);
        if (!checkout_has(checkout, cache))
            g_ptr_array_add(layer->removed, g_steal_pointer(&cache));
    }
}

static bool holds_untracked(const char *folder, const GPtrArray *installed, const Layer *made)
{
    FOR_EACH(const char, path, installed) {
        if (path_within(path, folder) || path_within(folder, path))
            return true;
    }
    return made != NULL && path_exists(made->folder, folder);
}

static void hide_files_below(Layer *layer, const Checkout *parent, const char *folder)
{
    g_autofree char *prefix = g_strconcat(folder, "/", NULL);
    for (GTreeNode *node = g_tree_lower_bound(parent->files, prefix);
         node != NULL && g_str_has_prefix(g_tree_node_key(node), prefix);
         node = g_tree_node_next(node))
        g_ptr_array_add(layer->removed, g_strdup(g_tree_node_key(node)));
}

void trees_push(Volume *workspace, const Checkout *checkout, const GPtrArray *installed,
                const Layer *made)
{
    g_autoptr(Layer) layer = layer_new(checkout->folder);
    FOR_EACH(const char, path, checkout->removed) {
        if (!string_map_has(checkout->parent->files, path) &&
            holds_untracked(path, installed, made))
            hide_files_below(layer, checkout->parent, path);
        else
            g_ptr_array_add(layer->removed, g_strdup(path));
    }
    if (checkout->parent != NULL)
        hide_stale_bytecode(layer, checkout);
    volume_push(workspace, layer);
}

ReachablePacks *trees_packs(Run *run)
{
    return ((Trees *)run_state(run, &trees_state))->packs;
}

static bool any_within(const GPtrArray *paths, const char *folder)
{
    FOR_EACH(const char, path, paths) {
        if (path_within(path, folder))
            return true;
    }
    return false;
}

bool trees_have_submodule(Run *run, const ObjectId *commit, const char *path)
{
    const Checkout *head = trees_of_side(run, SIDE_HEAD, NULL);
    const Checkout *tree = head != NULL ? trees_over(run, head, commit, NULL) : NULL;
    const CheckoutFile *file = tree != NULL ? g_tree_lookup(tree->files, path) : NULL;
    return file != NULL && file->mode == FILE_SUBMODULE &&
           !any_within(tree->missing_submodules, path) &&
           !any_within(tree->substituted_submodules, path);
}

char *trees_describe_gap(const Checkout *checkout)
{
    const char *submodule = list_at(checkout->missing_submodules, 0);
    if (submodule != NULL)
        return g_strdup_printf(
            "the checkout lacks the submodule `%s` at the commit that is needed; "
            "run `git submodule update --init --recursive` before gate",
            submodule);
    FOR_EACH_NODE(node, checkout->files) {
        const CheckoutFile *file = g_tree_node_value(node);
        if (file->is_lfs_pointer)
            return g_strdup_printf("`%s` is only a Git LFS pointer in the sandbox; run the tests "
                                   "that need its content outside gate",
                                   file->path);
    }
    return NULL;
}
