#include "gate/git/attributes.h"

#include <git2/sys/repository.h>

#include "gate/base/path.h"
#include "gate/git/libgit2.h"

bool attributes_load(View *view, const GPtrArray *files, GError **error)
{
    g_autoptr(git_index) index = NULL;
    int result = git_index_new(&index);
    FOR_EACH(const TreeFile, file, files) {
        if (result == 0 && tree_file_is_regular(file) &&
            text_equal(path_name(file->path), ".gitattributes"))
            result = git_index_add(index, &(git_index_entry){.path = file->path,
                                                             .mode = file->mode,
                                                             .id = oid_of(&file->id)});
    }
    return libgit2_check(result != 0 ? result
                                     : git_repository_set_index(view_repository(view), index),
                         error, "cannot read .gitattributes");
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
