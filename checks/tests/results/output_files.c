#include "checks/tests/results/output_files.h"

#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

static void add_files(const char *folder, const char *path, GPtrArray *paths)
{
    g_autofree char *whole = g_build_filename(folder, path, NULL);
    if (g_file_test(whole, G_FILE_TEST_IS_REGULAR)) {
        g_ptr_array_add(paths, g_strdup(path));
        return;
    }
    g_autoptr(GPtrArray) names = file_list(whole, NULL);
    FOR_EACH(const char, name, names) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        add_files(folder, inner, paths);
    }
}

GPtrArray *output_files_collected(const char *folder)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    add_files(folder, "tree", paths);
    return paths;
}

Blob *output_file_read(const char *folder, const char *path, GError **error)
{
    g_autoptr(Blob) bytes = file_read_beneath(folder, path, OUTPUT_FILE_LIMIT, error);
    if (bytes == NULL)
        return NULL;
    const Blob named = {path_name(path), bytes->bytes, bytes->size};
    /* XML declares its own encoding. */
    return text_is_utf16(bytes) ? g_steal_pointer(&bytes) : text_decode(&named, error);
}

char *go_module_path(const char *go_mod)
{
    return regex_capture(REGEX("(?m)^module\\s+\"?([^\\s\"]+)"), go_mod);
}
