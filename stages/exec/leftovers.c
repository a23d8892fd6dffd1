#include "stages/exec/leftovers.h"

#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"
#include "gate/base/scratch.h"

/* Go counts its own runs there. */
#define TOOL_STATE SANDBOX_HOME "/.config/go"
#define SIZE_LIMIT MIB

static bool is_shared_by_tests(const Volume *volume)
{
    return volume->kind == VOLUME_PLAIN && !text_equal(volume->path, SANDBOX_OUT);
}

void leftovers_collect(Volumes *volumes)
{
    FOR_EACH(Volume, volume, volumes) {
        g_autofree char *folder =
            is_shared_by_tests(volume) ? scratch_folder("leftovers", NULL) : NULL;
        if (folder == NULL)
            continue;
        volume_set_copy_out(volume, COPY_OUT_CHANGES, folder, SIZE_LIMIT);
        volume->is_optional = true;
    }
}

/* Go ends the name of a temporary file in a random number, so no other test looks for it. */
static bool is_private(const char *path)
{
    return text_equal(path, TOOL_STATE) || regex_finds(REGEX("^/tmp/[^/]*\\d{7}[^/]*$"), path);
}

/* Only regular files come back, and the folders that hold them. */
static bool holds_file(const char *outside, const char *inside)
{
    g_autoptr(GPtrArray) names = file_list(outside, NULL);
    FOR_EACH(const char, name, names) {
        g_autofree char *inner_outside = g_build_filename(outside, name, NULL);
        g_autofree char *inner_inside = g_build_filename(inside, name, NULL);
        if (!is_private(inner_inside) && holds_file(inner_outside, inner_inside))
            return true;
    }
    return names == NULL;
}

bool leftovers_exist(const Volumes *volumes, const SandboxOutcome *outcome)
{
    FOR_EACH(const Attempt, attempt, outcome->events->attempts) {
        if (attempt->kind == ATTEMPT_CHANGE)
            return true;
    }
    FOR_EACH(const Volume, volume, volumes) {
        if (is_shared_by_tests(volume) && (volume->copy_out == COPY_OUT_NOTHING ||
                                           holds_file(volume->copied->folder, volume->path)))
            return true;
    }
    return outcome->left_optional || outcome->left_behind != NULL;
}
