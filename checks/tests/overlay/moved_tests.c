#include "checks/tests/overlay/moved_tests.h"

#include "checks/project/path_kind.h"
#include "gate/base/path.h"

/* The two paths without the end that they share, as one key. NULL if the name changes too. */
static char *route_of(const ChangedFile *file)
{
    if (file->before.path == NULL || file->after.path == NULL ||
        text_equal(file->before.path, file->after.path) ||
        !text_equal(path_name(file->before.path), path_name(file->after.path)))
        return NULL;
    g_auto(GStrv) from = g_strsplit(file->before.path, "/", -1);
    g_auto(GStrv) to = g_strsplit(file->after.path, "/", -1);
    for (guint i = g_strv_length(from), j = g_strv_length(to);
         i > 0 && j > 0 && text_equal(from[i - 1], to[j - 1]);) {
        g_clear_pointer(&from[--i], g_free);
        g_clear_pointer(&to[--j], g_free);
    }
    g_autofree char *old_folder = g_strjoinv("/", from);
    g_autofree char *new_folder = g_strjoinv("/", to);
    return g_strconcat(old_folder, "//", new_folder, NULL);
}

size_t moved_tests_count(const FoundSuite *suite, const Change *change)
{
    g_autoptr(GTree) routes = string_map_new(NULL);
    FOR_EACH(const ChangedFile, file, change->files) {
        g_autofree char *route = route_of(file);
        if (route != NULL && path_is_code(file->path) && !suite_owns(suite, file->path))
            string_map_put(routes, route, NULL);
    }
    size_t count = 0;
    FOR_EACH(const ChangedFile, file, change->files) {
        g_autofree char *route = route_of(file);
        count += route != NULL && string_map_has(routes, route) &&
                 object_id_equal(&file->before.id, &file->after.id) &&
                 suite_owns(suite, file->before.path) && suite_owns(suite, file->after.path);
    }
    return count;
}
