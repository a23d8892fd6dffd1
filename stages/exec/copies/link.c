#include "stages/exec/copies/link.h"

#include <errno.h>
#include <stdlib.h>

#include "checks/project/path_kind.h"
#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/base/path_patterns.h"
#include "gate/base/scratch.h"
#include "stages/exec/copies/find.h"

#define USER_LIBRARIES SANDBOX_HOME "/.local/lib"

/* A folder of packages, as a command has it. */
typedef struct {
    const char *volume, *host_folder; /* the volume's path, and where its content lies */
    const char *within;               /* empty for the volume's top */
    void (*find)(const CopySearch *search);
} Place;

typedef struct {
    GPtrArray *copies;
    Layer *links; /* NULL without copies */
} Linked;

static void linked_free(void *data)
{
    Linked *linked = data;
    g_ptr_array_unref(linked->copies);
    g_clear_pointer(&linked->links, layer_unref);
    g_free(linked);
}

static void *linked_create(G_GNUC_UNUSED Run *run)
{
    return string_map_new(linked_free);
}

/* For each place and `setup`, its Linked. Guarded by the run's lock. */
static const RunState linked_state = {linked_create, (GDestroyNotify)g_tree_unref};

static bool is_in_workspace(const CopyContext *context, const Place *place)
{
    return text_equal(place->volume, context->workspace);
}

/* Within the workspace it is relative, as that may be shown at another path. */
static char *link_target(const CopyContext *context, const Place *place, const char *link,
                         const char *file)
{
    if (!is_in_workspace(context, place))
        return g_build_filename(context->workspace, file, NULL);
    GString *target = g_string_new(file);
    for (const char *slash = link; (slash = strchr(slash + 1, '/')) != NULL;)
        g_string_prepend(target, "../");
    return g_string_free(target, FALSE);
}

static void plan_links(const CopyContext *context, const Place *place, const InstalledCopy *copy,
                       GTree *targets)
{
    g_autoptr(GTree) files = string_map_new(NULL);
    list_source_files(context->head, copy->source, files);
    list_source_files(context->base, copy->source, files);
    g_autofree char *start = path_patterns_join(place->within, copy->path);
    FOR_EACH_NODE(node, files) {
        const char *file = g_tree_node_key(node);
        g_autofree char *link = g_strconcat(start, file + strlen(copy->source), NULL);
        string_map_put(targets, link, link_target(context, place, link, file));
    }
}

/* All folders come first, so that none is made through a link. */
static bool write_links(const char *folder, GTree *targets, GError **error)
{
    FOR_EACH_NODE(node, targets) {
        g_autofree char *link = g_build_filename(folder, g_tree_node_key(node), NULL);
        g_autofree char *above = g_path_get_dirname(link);
        if (g_mkdir_with_parents(above, 0755) != 0)
            return fail_errno(error, "cannot make %s", above);
    }
    FOR_EACH_NODE(node, targets) {
        g_autofree char *link = g_build_filename(folder, g_tree_node_key(node), NULL);
        if (symlink(g_tree_node_value(node), link) != 0 && errno != EEXIST)
            return fail_errno(error, "cannot make %s", link);
    }
    return true;
}

static bool was_made_anew(const Layer *made, const Place *place, const InstalledCopy *copy)
{
    g_autofree char *path = path_patterns_join(place->within, copy->path);
    g_autofree char *folder = made != NULL ? g_build_filename(made->folder, path, NULL) : NULL;
    if (made == NULL)
        return false;
    FOR_EACH(const char, removed, made->removed) {
        if (path_within(path, removed))
            return true;
    }
    g_autoptr(GPtrArray) names = file_list(folder, NULL);
    bool only_imported = list_length(names) == 1 && text_equal(names->pdata[0], "__pycache__");
    return path_exists(made->folder, path) && !only_imported;
}

static bool link_place(const CopyContext *context, const Place *place, const Layer *made,
                       Linked *linked, GError **error)
{
    g_autofree char *packages = g_build_filename(place->host_folder, place->within, NULL);
    place->find(
        &(CopySearch){context->run->view, context->head, context->base, packages, linked->copies});
    g_autoptr(GTree) targets = string_map_new(g_free);
    for (unsigned i = linked->copies->len; i-- > 0;) {
        if (was_made_anew(made, place, linked->copies->pdata[i]))
            g_ptr_array_remove_index(linked->copies, i);
        else
            plan_links(context, place, linked->copies->pdata[i], targets);
    }
    if (linked->copies->len == 0)
        return true;
    linked->links = layer_new(NULL);
    return (linked->links->folder = scratch_folder("links", error)) != NULL &&
           write_links(linked->links->folder, targets, error);
}

static const Linked *find_linked(const CopyContext *context, const Place *place, GError **error)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&context->run->lock);
    GTree *known = run_state(context->run, &linked_state);
    GTree *layers = context->setup_layers;
    const Layer *made = layers != NULL ? g_tree_lookup(layers, place->volume) : NULL;
    g_autofree char *key =
        g_strjoin("\n", place->volume, place->within, made != NULL ? made->folder : NULL, NULL);
    if (string_map_has(known, key))
        return g_tree_lookup(known, key);
    Linked *linked = g_memdup2(&(Linked){installed_copies_new()}, sizeof *linked);
    if (!link_place(context, place, made, linked, error)) {
        linked_free(linked);
        return NULL;
    }
    string_map_put(known, key, linked);
    return linked;
}

/* The first changed file that the copy does not follow, or NULL. */
static const char *find_unfollowed(const CopyContext *context, const Place *place,
                                   const InstalledCopy *copy, bool is_linked)
{
    FOR_EACH(const ChangedFile, file, context->run->change->files) {
        bool within = path_within(file->path, copy->source);
        /* An extension module's sources can lie anywhere. */
        bool built_from =
            copy->is_built && stale_build_is_compiled(file->path) &&
            (within || (place->find == find_python_copies && !g_str_has_suffix(file->path, ".ts") &&
                        !g_str_has_suffix(file->path, ".tsx")));
        if (built_from || (within && !is_linked && !path_is_prose(file->path)))
            return file->path;
    }
    return NULL;
}

typedef struct {
    const CopyContext *context;
    Volumes *volumes;
    StaleCopy *stale;
    /* Tests are likely to use that, and not the machine's Python. */
    bool has_own_environment;
} Linker;

static bool visit(const Linker *linker, const Place *place, GError **error)
{
    const CopyContext *context = linker->context;
    const Linked *linked = find_linked(context, place, error);
    if (linked == NULL || linked->links == NULL)
        return linked != NULL;
    bool inside = is_in_workspace(context, place);
    bool can_link = inside || context->settings->isolation == ISOLATION_NAMESPACES;
    if (can_link && volumes_find(linker->volumes, place->volume) == NULL)
        volume_push_folder(volumes_add(linker->volumes, place->volume, VOLUME_READ_ONLY),
                           place->host_folder);
    if (can_link)
        volume_push(volumes_find(linker->volumes, place->volume), linked->links);
    FOR_EACH(const InstalledCopy, copy, linked->copies) {
        const char *changed = find_unfollowed(context, place, copy, can_link);
        g_autofree char *path =
            g_build_filename(inside ? "" : place->host_folder, place->within, copy->path, NULL);
        if (changed != NULL && linker->stale->path == NULL &&
            (inside || !linker->has_own_environment))
            *linker->stale = (StaleCopy){g_steal_pointer(&path), changed};
    }
    return true;
}

static bool visit_kept(Linker *linker, const char *kept, GError **error)
{
    const char *top = linker->context->workspace;
    if (strings_contain(STRINGS("node_modules", "vendor"), path_name(kept)))
        return visit(linker, &(Place){top, top, kept, find_package_copies}, error);
    g_autoptr(GPtrArray) sites = paths_new();
    path_patterns_expand(top, kept, STRINGS("lib/*/site-packages"), sites);
    FOR_EACH(const char, site, sites) {
        linker->has_own_environment = true;
        if (!visit(linker, &(Place){top, top, site, find_python_copies}, error))
            return false;
    }
    return true;
}

static bool visit_user_sites(const Linker *linker, GError **error)
{
    const Volume *volume = volumes_find(linker->volumes, USER_LIBRARIES);
    g_autofree char *folder =
        volume != NULL ? realpath(((const Layer *)volume->layers->pdata[0])->folder, NULL) : NULL;
    g_autoptr(GPtrArray) sites = paths_new();
    if (folder != NULL)
        path_patterns_expand(folder, "", STRINGS("*/site-packages"), sites);
    FOR_EACH(const char, site, sites) {
        if (!visit(linker, &(Place){USER_LIBRARIES, folder, site, find_python_copies}, error))
            return false;
    }
    return true;
}

/* Those of each Python on the PATH, as a set. */
static GTree *list_machine_sites(const char *workspace)
{
    GTree *sites = string_map_new(NULL);
    g_auto(GStrv) entries = g_strsplit(g_getenv("PATH") ?: "", ":", -1);
    FOR_EACH_STRING(entry, entries) {
        g_autofree char *folder = path_exists(entry, "python3") ? realpath(entry, NULL) : NULL;
        g_autofree char *prefix = folder != NULL ? g_path_get_dirname(folder) : NULL;
        if (prefix == NULL || path_within(prefix, workspace) ||
            text_equal(path_name(prefix), ".local") || text_equal(prefix, g_get_home_dir()))
            continue;
        g_autoptr(GPtrArray) found = paths_new();
        path_patterns_expand(prefix, "",
                             STRINGS("lib/py*/*-packages", "local/lib/py*/*-packages",
                                     "versions/*/lib/py*/site-packages"),
                             found);
        FOR_EACH(const char, site, found) {
            g_autofree char *path = g_build_filename(prefix, site, NULL);
            string_map_put(sites, path, NULL);
        }
    }
    return sites;
}

bool copies_link(const CopyContext *context, Volumes *volumes, StaleCopy *stale, GError **error)
{
    Linker linker = {context, volumes, stale, context->has_own_python};
    FOR_EACH(const char, kept, context->installed) {
        if (!visit_kept(&linker, kept, error))
            return false;
    }
    if (context->settings->image != NULL)
        return true;
    g_autoptr(GTree) sites = list_machine_sites(context->workspace);
    FOR_EACH_NODE(node, sites) {
        const char *site = g_tree_node_key(node);
        if (!visit(&linker, &(Place){site, site, "", find_python_copies}, error))
            return false;
    }
    return visit_user_sites(&linker, error);
}
