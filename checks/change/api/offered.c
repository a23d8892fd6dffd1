#include "checks/change/api/offered.h"

#include "checks/project/path_kind.h"
#include "gate/base/regex.h"

static bool offers_api(const char *path)
{
    return dialect_of(path) != NULL && language_of_path(path) != NULL &&
           !path_resembles_test(path) && !path_is_test_support(path) && !path_is_peripheral(path) &&
           !pattern_finds("(^|/)(migrat(e|ions)|dist)/|\\.(config|min)\\.\\w+$|(^|/)build/.*\\.js$",
                          path);
}

/* Kotlin gives Java names that its text does not show, so the two cannot be compared. */
static bool turns_into_kotlin(Codebase *codebase, const char *path)
{
    g_autofree char *stem = regex_capture(REGEX("([^/]++)(?<=\\.java)\\z"), path);
    if (stem == NULL || !codebase_lost(codebase, path))
        return false;
    stem[strcspn(stem, ".")] = '\0';
    const GPtrArray *namesakes = codebase_named(codebase, stem);
    FOR_EACH(const char, other, namesakes) {
        if (g_str_has_suffix(other, ".kt"))
            return true;
    }
    return false;
}

bool revision_may_break(Codebase *codebase, const Revision *revision)
{
    const ChangedFile *file = revision->file;
    return revision->hunks != NULL && tree_file_is_regular(&file->before) &&
           file->after.mode != FILE_LINK && offers_api(file->before.path) &&
           !turns_into_kotlin(codebase, file->before.path) && revision_edits_old_code(revision);
}
