#include "checks/lint/plan/importers.h"

#include "checks/project/path_kind.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"
#include "gate/git/tree.h"

enum { MODULE_SIZE_LIMIT = 4 * MIB };

/* The last part of the name that the file is imported by. */
static char *short_name(const char *path)
{
    return regex_capture(REGEX("([^/]+?)(?:/__init__)?\\.pyi?\\z"), path) ?: g_strdup("");
}

/* mypy refuses two files of one full name. */
static char *full_name(const char *path, GTree *paths)
{
    size_t start = path_name(path) - path;
    for (g_autofree char *folder = g_strdup(path); start > 0 && path_go_up(folder);) {
        g_autofree char *marker = path_join(folder, "__init__.py");
        if (!string_map_has(paths, marker))
            break;
        start = path_name(folder) - folder;
    }
    return regex_remove(REGEX("(/__init__)?\\.pyi?\\z"), path + start);
}

static void note_imports(GTree *by_word, View *view, const TreeFile *file)
{
    g_autoptr(Blob) text = text_decode_take(view_load(view, file, MODULE_SIZE_LIMIT, NULL), NULL);
    g_autoptr(GTree) statements = string_map_new(NULL);
    g_autoptr(GTree) words = string_map_new(NULL);
    regex_collect(REGEX("(?m)^[ \\t]*+((?:from [\\w. ]+?)?import\\b(?:[ \\t]*+\\([^)]*+|.*+))"),
                  text != NULL ? text->bytes : "", statements);
    FOR_EACH_NODE(statement, statements) {
        regex_collect(REGEX("(\\w++)"), g_tree_node_key(statement), words);
        if (g_str_has_prefix(g_tree_node_key(statement), "from . "))
            regex_collect(REGEX("([^/]++)/[^/]++\\z"), file->path, words);
    }
    FOR_EACH_NODE(word, words) {
        list_map_add(by_word, g_tree_node_key(word), file->path);
    }
}

/* Tests and examples are often left out of a project's own type checks. */
static bool is_candidate(const LintJob *job, const TreeFile *file, Exemptions *exemptions)
{
    Strings globs = job->configured != NULL ? job->configured->files : NULL;
    return tree_file_is_regular(file) && g_str_has_suffix(file->path, ".py") &&
           g_str_has_prefix(file->path, job->dir) && !exemptions_cover(exemptions, file->path) &&
           (globs != NULL ? glob_match_paths(globs, file->path)
                          : !path_resembles_test(file->path) && !path_is_peripheral(file->path)) &&
           regex_finds(REGEX("(^|/)\\w++/\\w++\\.py\\z|^\\w++\\.py\\z"),
                       file->path + strlen(job->dir));
}

void importers_add(LintJob *job, const CheckInput *input, const GPtrArray *changed,
                   Exemptions *exemptions)
{
    g_autoptr(GPtrArray) files =
        job->base_files->len > 0 ? tree_list(input->view, &input->change->base, NULL) : NULL;
    g_autoptr(GTree) paths = string_map_new(NULL);
    g_autoptr(GTree) touched = string_map_new(NULL);
    g_autoptr(GTree) by_word = list_map_new();
    FOR_EACH(const ChangedFile, file, changed)
        string_map_add(touched, file->before.path ?: file->path);
    FOR_EACH(const TreeFile, file, files) {
        string_map_add(paths, file->path);
        if (!string_map_has(touched, file->path) && is_candidate(job, file, exemptions))
            note_imports(by_word, input->view, file);
    }
    g_autoptr(GTree) modules = string_map_new(NULL);
    for (guint i = 0; i < job->head_files->len + job->base_files->len; i++) {
        g_autofree char *name = full_name(
            list_at(job->head_files, i) ?: job->base_files->pdata[i - job->head_files->len], paths);
        string_map_add(modules, name);
    }
    FOR_EACH(const char, imported, job->base_files) {
        g_autofree char *word = short_name(imported);
        const GPtrArray *importers = g_tree_lookup(by_word, word);
        FOR_EACH(const char, path, importers) {
            g_autofree char *name = full_name(path, paths);
            if (!string_map_add(modules, name))
                continue;
            char *kept = g_strdup(path);
            g_ptr_array_add(job->importers, kept);
            g_ptr_array_add(job->head_files, kept);
            g_ptr_array_add(job->base_files, kept);
        }
        g_tree_remove(by_word, word);
    }
}
