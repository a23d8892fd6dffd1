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

/* Lines that are only added can change an API just in a list of parameters. */
static bool edits_old_code(const Revision *revision)
{
    Line line = {0};
    for (guint i = 0; i < revision->hunks->len; i++) {
        const Hunk *hunk = &g_array_index(revision->hunks, Hunk, i);
        while (line.number + 1 < hunk->old_start && text_next_line(revision->before, &line))
            continue;
        if (hunk->old_count > 0 ||
            (line.number > 0 &&
             regex_finds_in(REGEX("[(,]\\s*+(?:(?:#|//).*)?$"), line.start, line.length)))
            return true;
    }
    return false;
}

bool revision_may_break(Codebase *codebase, const Revision *revision)
{
    const ChangedFile *file = revision->file;
    return revision->hunks != NULL && tree_file_is_regular(&file->before) &&
           file->after.mode != FILE_LINK && offers_api(file->before.path) &&
           !turns_into_kotlin(codebase, file->before.path) &&
           (!text_equal(file->before.path, file->path) || edits_old_code(revision));
}
