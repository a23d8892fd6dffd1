#include "checks/secrets/library.h"

#include <stdatomic.h>

#include "gate/base/parallel.h"

struct Library {
    View *view;
    const Scanner *scanner;
    GTree *by_blob;
    GPtrArray *scans;
    atomic_size_t next; /* the first scan that no thread has taken */
};

static void blob_scan_free(void *data)
{
    BlobScan *scan = data;
    g_free(scan->file.path);
    g_clear_pointer(&scan->sightings, g_ptr_array_unref);
    g_clear_error(&scan->problem);
    g_free(scan);
}

Library *library_new(View *view, const Scanner *scanner)
{
    Library *library = g_new0(Library, 1);
    library->view = view;
    library->scanner = scanner;
    library->by_blob = string_map_new(NULL);
    library->scans = g_ptr_array_new_with_free_func(blob_scan_free);
    return library;
}

void library_free(Library *library)
{
    g_tree_unref(library->by_blob);
    g_ptr_array_unref(library->scans);
    g_free(library);
}

const BlobScan *library_request(Library *library, const TreeFile *file)
{
    static const BlobScan empty;
    if (file->mode == FILE_ABSENT || file->mode == FILE_SUBMODULE)
        return &empty;
    g_autofree char *key =
        g_strconcat(file->id.hex, sightings_depend_on_path(file->path) ? file->path : "", NULL);
    BlobScan *scan = g_tree_lookup(library->by_blob, key);
    if (scan == NULL) {
        scan = g_new0(BlobScan, 1);
        scan->file = (TreeFile){g_strdup(file->path), file->id, file->mode};
        g_ptr_array_add(library->scans, scan);
        string_map_put(library->by_blob, key, scan);
    }
    return scan;
}

static void scan_blob(const Scanner *scanner, View *view, BlobScan *scan)
{
    g_autoptr(Blob) blob = view_load(view, &scan->file, SECRETS_BLOB_LIMIT, &scan->problem);
    if (blob == NULL)
        return;
    scan->size = blob->size;
    g_autoptr(Sightings) sightings = sightings_new();
    sightings_collect(scanner, blob, sightings, &scan->problem);
    if (sightings->len > 0)
        scan->sightings = g_steal_pointer(&sightings);
}

/* A thread that cannot open a view of its own leaves the work to the first, which needs none. */
static void scan_share(size_t thread, void *data)
{
    Library *library = data;
    g_autoptr(View) own = thread == 0 ? NULL : view_open(view_directory(library->view), NULL);
    View *view = thread == 0 ? library->view : own;
    BlobScan *scan;
    while (view != NULL && (scan = list_at(library->scans, library->next++)) != NULL)
        scan_blob(library->scanner, view, scan);
}

void library_scan(Library *library)
{
    unsigned threads = MIN(g_get_num_processors(), library->scans->len - library->next);
    parallel_for(threads, threads, scan_share, library);
    library->next = library->scans->len;
}

const GPtrArray *library_scans(const Library *library)
{
    return library->scans;
}

View *library_view(const Library *library)
{
    return library->view;
}
