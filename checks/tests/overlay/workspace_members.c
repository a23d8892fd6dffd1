#include "checks/tests/overlay/workspace_members.h"

#include "checks/project/tree.h"
#include "checks/tests/edits/declarations.h"
#include "checks/tests/overlay/inline_tests.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

typedef struct {
    const char *glob;
    const char *part; /* its one group names a part of the project, or lists them */
    bool may_grow;    /* a new part takes no other away */
} PartList;

static const PartList part_lists[] = {
    {"Cargo.toml", "(?m)^[ \\t]*+((?:(?:default-)?members|exclude) *+= *+\\[[^]]*+)"},
    {"Cargo.toml", "(?m)^(\\[(?:features|lib|\\[(?:test|bin)])](?:\\r?\\n(?!\\[)[^\\r\\n]*+)*+)"},
    {"*.rs", "(?m)^[ \\t]*+((?:#\\[cfg.*+\\s++)*+(?:pub\\S*+ )?mod \\w++)", .may_grow = true},
    {"*.rs", "(?m)^(#!\\[cfg\\(.*+)"},
    {"CMakeLists.txt", "(?im)^[ \\t]*+add_subdirectory *+\\(([^)]*+)"},
    {"pom.xml", "(<module>[^<]*+)"},
    {"settings.gradle*", "(?m)^[ \\t]*+include(.*+)"},
};

static GTree *list_parts(View *view, const TreeFile *file, const GRegex *part)
{
    GTree *parts = string_map_new(NULL);
    g_autofree char *text = project_text(view, file);
    regex_collect(part, text != NULL ? text : "", parts);
    return parts;
}

static bool parts_differ(View *view, const ChangedFile *file, const PartList *list)
{
    g_autoptr(GRegex) part = g_regex_new(list->part, G_REGEX_RAW, 0, NULL);
    g_autoptr(GTree) before = list_parts(view, &file->before, part);
    g_autoptr(GTree) after = list_parts(view, &file->after, part);
    FOR_EACH_NODE(node, before) {
        if (!string_map_has(after, g_tree_node_key(node)))
            return true;
    }
    return !list->may_grow && g_tree_nnodes(before) != g_tree_nnodes(after);
}

static size_t count_tests(View *view, const TreeFile *file)
{
    g_autofree char *text = project_text(view, file);
    g_autoptr(GPtrArray) tests = text != NULL ? declarations_find(file->path, text) : NULL;
    return list_length(tests) + inline_tests_count(file->path, text);
}

bool workspace_may_drop_tests(View *view, const ChangedFile *file, bool is_source)
{
    const char *name = path_name(file->path);
    for (size_t i = 0; i < G_N_ELEMENTS(part_lists); i++) {
        if (glob_match_name(part_lists[i].glob, name) && parts_differ(view, file, &part_lists[i]))
            return true;
    }
    /* unittest does not look into a folder that has stopped being a package. */
    if (file->after.mode == FILE_ABSENT && text_equal(name, "__init__.py"))
        return true;
    return is_source && count_tests(view, &file->before) > count_tests(view, &file->after);
}
