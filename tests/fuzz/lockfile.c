#include "checks/dependencies/packages/location.h"
#include "checks/dependencies/parsing/graph.h"
#include "checks/dependencies/supply/license.h"
#include "tests/fuzz/fuzz.h"

/* The first line is the file's path, which chooses the format. */
void fuzz_one(const Blob *input)
{
    Line line = {0};
    if (!text_next_line(input, &line) || line.next > input->size)
        return;
    g_autofree char *path = g_strndup(line.start, line.length);
    const LockfileFormat *format = lockfile_format_of(path);
    if (format == NULL)
        return;
    g_autoptr(Lockfile) lockfile =
        lockfile_read(format, &(Blob){path, input->bytes + line.next, input->size - line.next});
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_ptr_array_add(files, lockfile);
    graph_trace(files);
    FOR_EACH(const Package, package, lockfile->packages) {
        g_auto(Location) location = {0};
        if (package->url != NULL && location_parse(&location, package->url))
            g_free(location_repository(&location));
        license_is_accepted(&(LicenseSettings){.allow = STRINGS("MIT")}, package->license ?: "");
    }
}
