#include "stages/exec/installed_settings.h"

#include "checks/project/managers/manager.h"
#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/base/path_patterns.h"
#include "gate/base/regex.h"
#include "gate/base/scratch.h"

#define RECORD_SIZE_LIMIT (64 * MIB)
#define URL_WITH_LOGIN "(?i)(https?:\\\\?/\\\\?/)[^/\\s\"'@]++@"

/* People add their passwords to the real one. */
#define ACTIVATE                                                                                   \
    "export VIRTUAL_ENV=%s\nexport PATH=\"$VIRTUAL_ENV/bin:$PATH\"\n"                              \
    "deactivate() { PATH=${PATH#\"$VIRTUAL_ENV/bin:\"}; unset VIRTUAL_ENV; }\n"

typedef struct {
    const char *top;
    const GPtrArray *installed;
    Layer *layer;
} Cover;

static GPtrArray *find(const Cover *cover, const char *folder, Strings patterns)
{
    GPtrArray *found = paths_new();
    path_patterns_expand(cover->top, folder, patterns, found);
    for (unsigned i = found->len; i-- > 0;) {
        if (list_has_string(cover->installed, found->pdata[i]))
            g_ptr_array_remove_index(found, i);
    }
    return found;
}

static void hide(const Cover *cover, const char *folder, Strings patterns)
{
    g_ptr_array_extend_and_steal(cover->layer->removed, find(cover, folder, patterns));
}

static bool replace(const Cover *cover, const char *path, const char *text, GError **error)
{
    Layer *layer = cover->layer;
    if (layer->folder == NULL && (layer->folder = scratch_folder("settings", error)) == NULL)
        return false;
    g_autofree char *copy = g_build_filename(layer->folder, path, NULL);
    return file_write(copy, text, strlen(text), error);
}

static bool remove_logins(const Cover *cover, const char *folder, Strings patterns, GError **error)
{
    g_autoptr(GPtrArray) records = find(cover, folder, patterns);
    FOR_EACH(const char, path, records) {
        g_autoptr(Blob) record = file_read_beneath(cover->top, path, RECORD_SIZE_LIMIT, NULL);
        if (record != NULL && !pattern_finds_in_blob(URL_WITH_LOGIN, record))
            continue;
        g_autofree char *clean =
            record != NULL ? regex_replace(REGEX(URL_WITH_LOGIN), record->bytes, "\\1") : NULL;
        if (!replace(cover, path, clean ?: "", error))
            return false;
    }
    return true;
}

static bool replace_activate(const Cover *cover, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) found = find(cover, folder, STRINGS("bin/activate"));
    g_autofree char *environment = g_build_filename(cover->top, folder, NULL);
    g_autofree char *word = text_shell_word(environment);
    g_autofree char *script = g_strdup_printf(ACTIVATE, word);
    return found->len == 0 || replace(cover, found->pdata[0], script, error);
}

static bool cover_folder(const Cover *cover, const char *folder, GError **error)
{
    hide(cover, folder, STRINGS(".git", ".env", ".envrc", ".netrc", ".npmrc", ".pypirc"));
    g_autofree char *full = g_build_filename(cover->top, folder, NULL);
    bool is_environment = path_exists(full, "pyvenv.cfg") || path_exists(full, "conda-meta");
    g_autoptr(GPtrArray) done = g_ptr_array_new();
    FOR_EACH_MANAGER(manager) {
        const PackageSource *source = manager->source;
        if (!strings_contain(source->installed, is_environment ? ".venv" : path_name(folder)) ||
            g_ptr_array_find(done, source, NULL))
            continue;
        g_ptr_array_add(done, (void *)source);
        hide(cover, folder, source->settings);
        if (!remove_logins(cover, folder, source->records, error))
            return false;
    }
    return replace_activate(cover, folder, error);
}

bool installed_settings_cover(Volume *workspace, const GPtrArray *installed, GError **error)
{
    g_autoptr(Layer) layer = layer_new(NULL);
    volume_push(workspace, layer);
    FOR_EACH(const char, folder, installed) {
        if (!cover_folder(&(Cover){workspace->path, installed, layer}, folder, error))
            return false;
    }
    return true;
}
