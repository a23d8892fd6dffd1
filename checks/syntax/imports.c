#include "checks/syntax/imports.h"

static void import_free(void *data)
{
    Import *import = data;
    g_free(import->module);
    g_free(import->name);
    g_free(import->local);
    g_free(import);
}

GPtrArray *imports_new(void)
{
    return g_ptr_array_new_with_free_func(import_free);
}

static char *unless_empty(char *text)
{
    if (text_empty(text))
        g_clear_pointer(&text, g_free);
    return text;
}

void imports_add(GPtrArray *imports, TSNode node, char *module, char *name, char *local)
{
    Import *import = g_new(Import, 1);
    *import = (Import){module, unless_empty(name), unless_empty(local), node_first_line(node)};
    if (text_empty(module))
        import_free(import);
    else
        g_ptr_array_add(imports, import);
}

void imports_add_path(GPtrArray *imports, TSNode node, char *path, const char *separator,
                      char *alias)
{
    char *last = g_strrstr(path, separator);
    char *name = last != NULL ? g_strdup(last + strlen(separator)) : NULL;
    if (last != NULL)
        *last = '\0';
    char *local = unless_empty(alias);
    if (local == NULL && !text_equal(name, IMPORT_ALL))
        local = g_strdup(name ?: path);
    imports_add(imports, node, path, name, local);
}
