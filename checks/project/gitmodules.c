#include "checks/project/gitmodules.h"

#include "gate/base/path.h"
#include "gate/base/regex.h"

enum { REPEAT_LIMIT = 8 };

/* Git's commands disagree about which of two equal keys counts, so all are kept. */
typedef struct {
    GPtrArray *paths, *urls;
} Section;

static void section_free(void *data)
{
    Section *section = data;
    g_ptr_array_unref(section->paths);
    g_ptr_array_unref(section->urls);
    g_free(section);
}

static Section *open_section(GTree *sections, const char *name)
{
    Section *section = g_tree_lookup(sections, name);
    if (section == NULL) {
        section = g_new(Section, 1);
        *section = (Section){paths_new(), paths_new()};
        string_map_put(sections, name, section);
    }
    return section;
}

static bool add_value(Section *section, const char *key, const char *written)
{
    g_autofree char *value = regex_remove(REGEX("\"|\\s++$"), written);
    if (g_ascii_strcasecmp(key, "path") == 0)
        g_ptr_array_add(section->paths, path_join(".", value));
    else if (g_ascii_strcasecmp(key, "url") == 0)
        g_ptr_array_add(section->urls, regex_remove(REGEX("(\\.git)?/?$"), value));
    return section->paths->len <= REPEAT_LIMIT && section->urls->len <= REPEAT_LIMIT;
}

/* Escapes and continued lines are refused: no path or URL needs them. */
static bool read_line(GTree *sections, Section **section, const Line *line)
{
    g_autofree char *text = g_strndup(line->start, line->length);
    g_auto(GStrv) parts = regex_groups(
        REGEX("(?i)^\\s*+(\\[submodule\\s++\"([^\"\\\\]*+)\"])?\\s*+"
              "(?:([a-z][a-z\\d-]*+)\\s*+(?:=\\s*+((?:[^\"\\\\#;]|\"[^\"\\\\]*+\")*+))?)?"
              "()(?:[#;].*+)?$"),
        text);
    if (parts == NULL || strlen(text) != line->length)
        return false;
    if (!text_empty(parts[1]))
        *section = open_section(sections, parts[2]);
    return text_empty(parts[3]) || (*section != NULL && add_value(*section, parts[3], parts[4]));
}

static void add_urls(GTree *urls, const Section *section)
{
    g_autofree char *joined = list_join(section->urls, " ");
    FOR_EACH(const char, path, section->urls->len > 0 ? section->paths : NULL) {
        const char *earlier = g_tree_lookup(urls, path);
        /* Past this length a list equals no URL of the base, whatever follows. */
        if (earlier == NULL || strlen(earlier) < 4 * KIB)
            string_map_put(urls, path,
                           earlier != NULL ? g_strconcat(earlier, " ", joined, NULL)
                                           : g_strdup(joined));
    }
}

static GTree *parse(const Blob *file, GError **error)
{
    const Blob text = text_skip_utf8_mark(file);
    g_autoptr(GTree) sections = string_map_new(section_free);
    Section *section = NULL;
    for (Line line = {0}; text_next_line(&text, &line);) {
        if (!read_line(sections, &section, &line)) {
            fail_at(error, GATE_ERROR_INPUT, file->path, line.number,
                    "expected `[submodule \"name\"]`, or a plain `key = value` below one");
            return NULL;
        }
    }
    GTree *urls = string_map_new(g_free);
    FOR_EACH_NODE(node, sections)
        add_urls(urls, g_tree_node_value(node));
    return urls;
}

GTree *gitmodules_read(View *view, const ObjectId *commit, GError **error)
{
    g_autoptr(GError) why = NULL;
    g_autoptr(Blob) file = view_read(view, commit, GITMODULES, MIB, &why);
    if (file != NULL)
        return parse(file, error);
    if (error_is(why, GATE_ERROR_NOT_FOUND))
        return string_map_new(g_free);
    g_propagate_error(error, g_steal_pointer(&why));
    return NULL;
}
