#include "checks/project/gitattributes.h"

#include <fnmatch.h>

#include "gate/base/glob.h"
#include "gate/base/path.h"

static const char *const marking_attributes[] = {"linguist-generated", "linguist-vendored",
                                                 "gitlab-generated"};

typedef struct {
    char *pattern;
    unsigned sets, clears; /* a bit for each of marking_attributes */
} AttributeLine;

static void attribute_line_free(void *data)
{
    AttributeLine *line = data;
    g_free(line->pattern);
    g_free(line);
}

/* A word is `name`, `name=value`, `-name` or `!name`. */
static void read_word(AttributeLine *line, const char *word)
{
    bool negated = word[0] == '-' || word[0] == '!';
    const char *name = word + negated;
    size_t length = strcspn(name, "=");
    bool sets = !negated && !text_equal(name + length, "=false");
    for (size_t i = 0; i < G_N_ELEMENTS(marking_attributes); i++) {
        if (strlen(marking_attributes[i]) != length ||
            strncmp(name, marking_attributes[i], length) != 0)
            continue;
        line->sets &= ~(1U << i);
        *(sets ? &line->sets : &line->clears) |= 1U << i;
    }
}

static void read_line(AttributeLines *lines, const char *text)
{
    if (text[0] == '#' || text[0] == '!' || g_str_has_prefix(text, "[attr]"))
        return;
    bool quoted = text[0] == '"';
    const char *pattern = text + quoted;
    size_t length = strcspn(pattern, quoted ? "\"" : " \t");
    if (pattern[length] == '\0')
        return;
    AttributeLine line = {0};
    g_auto(GStrv) words = g_strsplit_set(pattern + length + 1, " \t", -1);
    FOR_EACH_STRING(word, words)
        read_word(&line, word);
    if (line.sets == 0 && line.clears == 0)
        return;
    line.pattern = g_strndup(pattern, length);
    g_ptr_array_add(lines, g_memdup2(&line, sizeof line));
}

AttributeLines *attributes_parse(const Blob *file)
{
    AttributeLines *lines = g_ptr_array_new_with_free_func(attribute_line_free);
    g_autoptr(Blob) decoded = text_decode(file, NULL);
    for (Line line = {0}; decoded != NULL && text_next_line(decoded, &line);) {
        g_autofree char *text = g_strndup(line.start, line.length);
        read_line(lines, g_strstrip(text));
    }
    return lines;
}

/* Unlike an ignore pattern, one that matches a folder says nothing of the files in it, and braces
 * are plain characters. */
static bool pattern_matches(const char *pattern, const char *path)
{
    if (strchr(pattern, '/') == NULL)
        return glob_match_name(pattern, path_name(path));
    if (strstr(pattern, "**") == NULL)
        return fnmatch(pattern + (pattern[0] == '/'), path, FNM_PATHNAME) == 0;
    return strchr(pattern, '{') == NULL && glob_match_name(path_name(pattern), path_name(path)) &&
           glob_match_path(pattern, path);
}

unsigned attributes_apply(const AttributeLines *lines, const char *path, unsigned marks)
{
    FOR_EACH(const AttributeLine, line, lines) {
        if (pattern_matches(line->pattern, path))
            marks = (marks & ~line->clears) | line->sets;
    }
    return marks;
}
