#include "checks/change/link_names.h"

#include "checks/project/symlinks.h"
#include "gate/base/path.h"

/* A link to a folder above itself gives endless names. */
enum { NAME_LIMIT = 256 };

struct LinkNames {
    GTree *by_target; /* a path, to a list of the links that point at it */
};

void link_names_free(LinkNames *links)
{
    g_tree_unref(links->by_target);
    g_free(links);
}

LinkNames *link_names_find(const CheckInput *input, GError **error)
{
    g_autoptr(GPtrArray) files = tree_list(input->view, &input->change->base, error);
    if (files == NULL)
        return NULL;
    LinkNames *links = g_new(LinkNames, 1);
    links->by_target = symlinks_by_target(input->view, files);
    return links;
}

static void add_names(const LinkNames *links, const char *path, GPtrArray *names)
{
    g_autofree char *target = g_strdup(path);
    do {
        const GPtrArray *pointing = g_tree_lookup(links->by_target, target);
        FOR_EACH(const char, link, pointing) {
            if (names->len < NAME_LIMIT)
                g_ptr_array_add(names, g_strconcat(link, path + strlen(target), NULL));
        }
    } while (path_go_up(target));
}

GPtrArray *link_names_of(const LinkNames *links, const char *path)
{
    GPtrArray *names = paths_new();
    add_names(links, path, names);
    FOR_EACH(const char, name, names)
        add_names(links, name, names);
    return names;
}
