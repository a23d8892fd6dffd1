#include "gate/git/program.h"

#include "gate/base/file.h"
#include "gate/base/scratch.h"
#include "gate/base/tool.h"

#define SCRIPT                                                                                     \
    "input=$1 index=$2; shift 2; "                                                                 \
    "command -v git >/dev/null || { echo 'it is not installed' >&2; exit 127; }; "                 \
    "exec env -i PATH=\"$PATH\" GIT_CONFIG_NOSYSTEM=1 ${index:+GIT_INDEX_FILE=\"$index\"} "        \
    "git \"$@\" <\"$input\""

bool program_run_git(const View *view, Strings arguments, const char *index, const char *input,
                     GError **error)
{
    g_autofree char *folder = scratch_folder("input", error);
    g_autofree char *path = folder != NULL ? g_build_filename(folder, "lines", NULL) : NULL;
    if (path == NULL || !file_write(path, input ?: "", strlen(input ?: ""), error))
        return false;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "/bin/sh", "-c", SCRIPT, "git", path, index ?: "", "--git-dir",
                            view_directory(view), NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_autofree char *output =
        tool_run((Strings)argv, view_checkout(view), TOOL_DOWNLOAD_SECONDS, error);
    if (output == NULL)
        g_prefix_error(error, "cannot run git: ");
    return output != NULL;
}
