#include "checks/project/conversions.h"

#include "gate/base/formats/json.h"
#include "gate/git/attributes.h"
#include "gate/git/tree.h"

static json_t *describe(size_t place, const Conversion *conversion)
{
    json_t *json = json_object();
    json_put_int(json, "file", (json_int_t)place);
    json_put_int(json, "eol", conversion->eol);
    json_put_bool(json, "ident", conversion->ident);
    json_put_text(json, "encoding", conversion->encoding);
    return json;
}

static bool find_conversions(const CheckInput *input, CheckOutput *output, GError **error)
{
    g_autofree char *directory = g_strcompress(json_get_text(input->arguments, "repository"));
    ObjectId commit = {0};
    g_strlcpy(commit.hex, json_get_text(input->arguments, "commit"), sizeof commit.hex);
    g_autoptr(View) view = view_open(directory, error);
    g_autoptr(GPtrArray) files = view != NULL ? tree_list(view, &commit, error) : NULL;
    if (files == NULL || !attributes_load(view, files, error))
        return false;
    const json_t *wanted = json_object_get(input->arguments, "files");
    json_t *found = json_array();
    json_object_set_new(output->facts, "files", found);
    for (size_t i = 0; i < json_array_size(wanted); i++) {
        const TreeFile *file = list_at(files, json_integer_value(json_array_get(wanted, i)));
        Conversion conversion;
        if (!attributes_find_conversion(view, file->path, &conversion, error))
            return false;
        if (!conversion_equal(&conversion, &(Conversion){0}))
            json_array_append_new(found, describe(i, &conversion));
    }
    return true;
}

const Check check_conversions = {"conversions", find_conversions};
