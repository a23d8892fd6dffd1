#include "checks/tests/detect/related.h"

#include "checks/project/path_kind.h"
#include "gate/base/regex.h"

#define READING_LIMIT (32 * MIB)

/* "cart" for "Cart.java", "CartTest.java", "test_cart.py" and "cart.spec.ts". */
static char *subject_of(const char *path)
{
    const GRegex *affix = REGEX("^test[_-]|([._-](tests?|spec|unittest)|Tests?)?(\\.\\w+)?$");
    g_autofree char *subject = regex_remove(affix, path_name(path));
    return g_ascii_strdown(subject, -1);
}

/* A file is named by two words in a row: "shop/cart", "shop.cart" or, for a script, "cart.sh". */
static void add_mentions(GTree *by_mention, const char *path)
{
    g_autofree char *in_folder = regex_capture(REGEX("([\\w-]+/[\\w-]+)[^/]*$"), path);
    if (in_folder != NULL)
        list_map_add(by_mention, in_folder, path);
    g_autofree char *name = g_strdup(path_name(path));
    if (in_folder == NULL || !path_is_code(path))
        list_map_add(by_mention, g_strdelimit(name, ".", '/'), path);
}

static void relate_by_name(GTree *related, GTree *by_subject, const char *test)
{
    g_autofree char *subject = subject_of(test);
    g_autofree char *home =
        regex_remove(REGEX("(?i)(?<=^|/)((\\w*tests?_*|spec|e2e|t)/.*|[^/]*)$"), test);
    const GPtrArray *namesakes = g_tree_lookup(by_subject, subject);
    FOR_EACH(const char, path, namesakes) {
        if (g_str_has_prefix(path, home))
            list_map_add(related, path, test);
    }
}

static void relate_by_mention(GTree *related, GTree *by_mention, const char *test, const char *text)
{
    g_autoptr(GTree) pairs = string_map_new(NULL);
    regex_collect(REGEX("(?<![\\w-])(?=([\\w-]++[/.][\\w-]++))"), text, pairs);
    FOR_EACH_NODE(pair, pairs) {
        g_autofree char *key = g_strdelimit(g_strdup(g_tree_node_key(pair)), ".", '/');
        const GPtrArray *mentioned = g_tree_lookup(by_mention, key);
        FOR_EACH(const char, path, mentioned)
            list_map_add(related, path, test);
    }
}

GTree *related_tests_find(const Project *project, const GPtrArray *paths)
{
    GTree *related = list_map_new();
    g_autoptr(GTree) by_subject = list_map_new();
    g_autoptr(GTree) by_mention = list_map_new();
    FOR_EACH(const char, path, paths) {
        g_autofree char *subject = subject_of(path);
        list_map_add(by_subject, subject, path);
        add_mentions(by_mention, path);
    }
    size_t read = 0;
    const GPtrArray *files = paths->len > 0 ? project->files : NULL;
    FOR_EACH(const TreeFile, file, files) {
        if (!path_holds_tests(file->path) || file_kind_of(file) != KIND_CODE ||
            path_is_fixture(file->path) || path_is_peripheral(file->path))
            continue;
        relate_by_name(related, by_subject, file->path);
        g_autofree char *text = read < READING_LIMIT ? project_text(project->view, file) : NULL;
        read += strlen(text ?: "");
        relate_by_mention(related, by_mention, file->path, text ?: "");
    }
    return related;
}
