#include "gate/git/attributes.h"

#include <git2/sys/mempack.h>
#include <git2/sys/repository.h>

#include "gate/base/path.h"
#include "gate/base/regex.h"
#include "gate/git/libgit2.h"

#define FILE_SIZE_LIMIT (16 * MIB)

/* libgit2 knows no quoted patterns, so they are spelled without quotes. */
static GString *unquote_patterns(const Blob *text)
{
    GString *out = g_string_new(NULL);
    for (Line line = {0}; text_next_line(text, &line);) {
        g_autofree char *whole = g_strndup(line.start, line.length);
        g_auto(GStrv) parts = regex_groups(REGEX("^\\s*\"((?:[^\"\\\\]++|\\\\.)*+)\"(.*)"), whole);
        g_autofree char *pattern = parts != NULL ? g_strcompress(parts[1]) : NULL;
        g_autofree char *plain = parts ? regex_replace(REGEX("\\s"), pattern, "[[:space:]]") : NULL;
        g_string_append_printf(out, "%s%s\n", plain ?: "", parts != NULL ? parts[2] : whole);
    }
    return out;
}

static bool add_file(View *view, git_index *index, const TreeFile *file, GError **error)
{
    g_autoptr(Blob) stored = view_load(view, file, FILE_SIZE_LIMIT, error);
    if (stored == NULL)
        return false;
    const Blob text = text_skip_utf8_mark(stored);
    g_autoptr(GString) plain = unquote_patterns(&text);
    ObjectId id;
    if (!view_store(view, &(Blob){file->path, plain->str, plain->len}, &id, error))
        return false;
    const git_index_entry entry = {.path = file->path, .mode = file->mode, .id = oid_of(&id)};
    return libgit2_check(git_index_add(index, &entry), error, "cannot read %s", file->path);
}

static int store_in_memory(git_repository *repository)
{
    g_autoptr(git_odb) objects = NULL;
    git_odb_backend *memory = NULL;
    return git_repository_odb(&objects, repository)
               ?: git_mempack_new(&memory) ?: git_odb_add_backend(objects, memory, G_MAXINT16);
}

bool attributes_load(View *view, const GPtrArray *files, GError **error)
{
    g_autoptr(git_index) index = NULL;
    git_repository *repository = view_repository(view);
    if (!libgit2_check(store_in_memory(repository) ?: git_index_new(&index) ?: git_repository_set_index(repository, index),
                       error, "cannot read .gitattributes"))
        return false;
    FOR_EACH(const TreeFile, file, files) {
        if (tree_file_is_regular(file) && text_equal(path_name(file->path), ".gitattributes") &&
            !add_file(view, index, file, error))
            return false;
    }
    return true;
}

static bool is_word(const char *value, const char *word)
{
    return GIT_ATTR_HAS_VALUE(value) && text_equal(value, word);
}

static LineEnding choose_ending(const char *text, const char *older_name, const char *eol)
{
    bool decided = GIT_ATTR_IS_TRUE(text) || GIT_ATTR_IS_FALSE(text) || is_word(text, "auto") ||
                   is_word(text, "input");
    const char *kind = decided ? text : older_name;
    if (GIT_ATTR_IS_FALSE(kind) || !is_word(eol, "crlf"))
        return EOL_AS_STORED;
    return is_word(kind, "auto") ? EOL_CRLF_IF_TEXT : EOL_CRLF;
}

bool attributes_find_conversion(View *view, const char *path, Conversion *conversion,
                                GError **error)
{
    enum { TEXT, CRLF, EOL, IDENT, ENCODING, COUNT };
    const char *names[COUNT] = {"text", "crlf", "eol", "ident", "working-tree-encoding"};
    const char *values[COUNT];
    if (!libgit2_check(git_attr_get_many(values, view_repository(view),
                                         GIT_ATTR_CHECK_INDEX_ONLY | GIT_ATTR_CHECK_NO_SYSTEM, path,
                                         COUNT, names),
                       error, "cannot read the attributes of %s", path))
        return false;
    *conversion = (Conversion){choose_ending(values[TEXT], values[CRLF], values[EOL]),
                               GIT_ATTR_IS_TRUE(values[IDENT])};
    if (GIT_ATTR_HAS_VALUE(values[ENCODING]))
        g_strlcpy(conversion->encoding, values[ENCODING], sizeof conversion->encoding);
    return true;
}
