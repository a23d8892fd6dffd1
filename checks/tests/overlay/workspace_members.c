#include "checks/tests/overlay/workspace_members.h"

#include "checks/project/tree.h"
#include "checks/syntax/cache.h"
#include "checks/tests/runners/runner.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

static GTree *list_parts(View *view, const TreeFile *file, const GRegex *part)
{
    GTree *parts = string_map_new(NULL);
    g_autofree char *text = project_text(view, file);
    regex_collect(part, text != NULL ? text : "", parts);
    return parts;
}

static bool parts_differ(View *view, const ChangedFile *file, const GRegex *part)
{
    g_autoptr(GTree) before = list_parts(view, &file->before, part);
    g_autoptr(GTree) after = list_parts(view, &file->after, part);
    FOR_EACH_NODE(node, before) {
        if (!string_map_has(after, g_tree_node_key(node)))
            return true;
    }
    return g_tree_nnodes(before) != g_tree_nnodes(after);
}

/* A module is another one once it is built under other conditions. */
static char *module_key(const Item *module)
{
    GString *key = g_string_new(module->qualified);
    FOR_EACH(const char, attribute, module->attributes)
        g_string_append(key, regex_finds(REGEX("^#!?\\[cfg"), attribute) ? attribute : "");
    return g_string_free(key, false);
}

static bool loses_module(const Outline *before, const Outline *after)
{
    g_autoptr(GTree) kept = string_map_new(NULL);
    FOR_EACH(const Item, module, after->modules) {
        g_autofree char *key = module_key(module);
        string_map_put(kept, key, NULL);
    }
    FOR_EACH(const Item, module, before->modules) {
        g_autofree char *key = module_key(module);
        if (!string_map_has(kept, key))
            return true;
    }
    return false;
}

static size_t count_tests(const Outline *outline)
{
    return outline->tests->len + outline->examples->len + outline->test_only->len;
}

static bool code_may_drop_tests(View *view, const ChangedFile *file, bool is_source)
{
    bool has_modules = language_has_test_items(file->path);
    g_autofree char *old_text = is_source || has_modules ? project_text(view, &file->before) : NULL;
    if (old_text == NULL || !(has_modules || outline_may_have_tests(file->path, old_text)))
        return false;
    g_autofree char *new_text = project_text(view, &file->after);
    g_autoptr(Outline) before = outline_cached(file->path, old_text);
    g_autoptr(Outline) after = outline_cached(file->path, new_text);
    /* What was not read may have held anything. Only a run of the base can tell. */
    return before->is_partial || after->is_partial || loses_module(before, after) ||
           (is_source && count_tests(before) > count_tests(after));
}

bool workspace_may_drop_tests(View *view, const ChangedFile *file, bool is_source)
{
    const char *name = path_name(file->path);
    for (const SettingsFile *row = test_settings(); row->file != NULL; row++) {
        if (row->role == SETTINGS_MEMBERS && settings_file_matches(row, file->path) &&
            parts_differ(view, file, regex_constant(row->passages)))
            return true;
    }
    /* unittest does not look into a folder that has stopped being a package. */
    if (file->after.mode == FILE_ABSENT && text_equal(name, "__init__.py"))
        return true;
    return code_may_drop_tests(view, file, is_source);
}
