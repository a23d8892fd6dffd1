#include "checks/project/generated.h"

#include "checks/project/gitattributes.h"
#include "gate/base/glob.h"

#define ATTRIBUTES_SIZE_LIMIT MIB

struct Exemptions {
    const CheckInput *input;
    GTree *folders; /* "" or "src/", to the AttributeLines of its file */
};

static AttributeLines *read_folder(const CheckInput *input, const char *folder, GError **error)
{
    const Change *change = input->change;
    const ObjectId *commit = change->kind == CHANGE_PULL ? &change->base : &change->head;
    g_autofree char *path = g_strconcat(folder, ".gitattributes", NULL);
    g_autoptr(GError) why = NULL;
    g_autoptr(Blob) file = view_read(input->view, commit, path, ATTRIBUTES_SIZE_LIMIT, &why);
    if (file != NULL)
        return attributes_parse(file);
    if (error_is(why, GATE_ERROR_NOT_FOUND))
        return g_ptr_array_new();
    g_propagate_error(error, g_steal_pointer(&why));
    return NULL;
}

Exemptions *exemptions_load(const CheckInput *input, GError **error)
{
    AttributeLines *top = read_folder(input, "", error);
    if (top == NULL)
        return NULL;
    Exemptions *exemptions = g_new0(Exemptions, 1);
    exemptions->input = input;
    exemptions->folders = string_map_new((GDestroyNotify)g_ptr_array_unref);
    string_map_put(exemptions->folders, "", top);
    return exemptions;
}

void exemptions_free(Exemptions *exemptions)
{
    g_tree_unref(exemptions->folders);
    g_free(exemptions);
}

/* NULL if the folder's file cannot be read. */
static const AttributeLines *folder_lines(Exemptions *exemptions, const char *folder)
{
    AttributeLines *lines = g_tree_lookup(exemptions->folders, folder);
    if (lines == NULL && (lines = read_folder(exemptions->input, folder, NULL)) != NULL)
        string_map_put(exemptions->folders, folder, lines);
    return lines;
}

bool exemptions_cover(Exemptions *exemptions, const char *path)
{
    if (glob_match_paths(exemptions->input->policy->paths.ignore, path))
        return true;
    unsigned marks = 0;
    for (const char *rest = path;;) {
        g_autofree char *folder = g_strndup(path, rest - path);
        const AttributeLines *lines = folder_lines(exemptions, folder);
        if (lines == NULL)
            return false;
        marks = attributes_apply(lines, rest, marks);
        rest = strchr(rest, '/');
        if (rest++ == NULL)
            return marks != 0;
    }
}
