#include "gate/sandbox/tool_settings.h"

#include <glob.h>
#include <stdlib.h>

#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

#define OF_PREFIX "{pip.conf,etc/npmrc,etc/gemrc,lib/node_modules/npm/npmrc}"

/* By the name of the folder that is shown. */
static const struct {
    const char *folder, *pattern;
} places[] = {
    {"usr", "{,local/}" OF_PREFIX},
    {"versions", "*/{,envs/*/}" OF_PREFIX},
    {"installs", "*/*/" OF_PREFIX},
    {"tools", "image/node/*/" OF_PREFIX},
    {"lib", "node_modules/npm/npmrc"},
    {"etc", "{npmrc,gemrc,pip.conf,conda/activate.d/env_vars.sh}"},
    {"bin", "{activate,activate.fish,activate.csh,{pre,post}{,de}activate}"},
};

/* Commands may need a virtual environment's `activate`, so it goes only if it was added to. */
static bool holds_settings(const char *path)
{
    if (!g_str_has_prefix(path_name(path), "activate"))
        return true;
    g_autoptr(Blob) script = file_read(path, MIB, NULL);
    return script == NULL ||
           pattern_finds_in_blob(
               "(?m)^\\s*(?:export|setenv|set -g?x) ++(?!_OLD_|_CONDA|VIRTUAL_ENV|"
               "(?:PKG_CONFIG_)?PATH\\b|PS1\\b|PYTHONHOME\\b|T(?:CL|K)_LIBRARY\\b)",
               script);
}

/* Only a file that no link leads to is sure to be there in the sandbox. */
static bool is_plain_file(const char *path, const char *folder)
{
    g_autofree char *real_folder = realpath(folder, NULL);
    g_autofree char *expected = g_strconcat(real_folder ?: "", path + strlen(folder), NULL);
    g_autofree char *real = realpath(path, NULL);
    return text_equal(real, expected) && g_file_test(real, G_FILE_TEST_IS_REGULAR);
}

static void find_in(const char *folder, const char *pattern, GPtrArray *hidden)
{
    g_autoptr(GString) full = g_string_new(NULL);
    for (const char *at = folder; *at != '\0'; at++)
        g_string_append_printf(full, "%s%c", strchr("\\*?[{", *at) != NULL ? "\\" : "", *at);
    g_string_append_printf(full, "/%s", pattern);
    glob_t found = {0};
    glob(full->str, GLOB_BRACE | GLOB_NOSORT, NULL, &found);
    FOR_EACH_STRING(path, found.gl_pathv) {
        if (is_plain_file(path, folder) && holds_settings(path))
            g_ptr_array_add(hidden, g_strdup(path));
    }
    globfree(&found);
}

void tool_settings_find(const GPtrArray *shown, GPtrArray *hidden)
{
    FOR_EACH(const char, folder, shown) {
        for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
            if (text_equal(path_name(folder), places[i].folder) &&
                !g_file_test(folder, G_FILE_TEST_IS_SYMLINK))
                find_in(folder, places[i].pattern, hidden);
        }
    }
}
