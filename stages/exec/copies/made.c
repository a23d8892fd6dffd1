#include "stages/exec/copies/made.h"

#include <fts.h>

#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/sandbox/plan/volume.h"

static bool is_copy(const char *folder, const char *path, const Blob *original)
{
    g_autoptr(Blob) copy = text_equal(path_name(path), path_name(original->path))
                               ? file_read_beneath(folder, path, original->size, NULL)
                               : NULL;
    return copy != NULL && copy->size == original->size &&
           memcmp(copy->bytes, original->bytes, copy->size) == 0;
}

/* `start` is how the shell names the volume. */
static void search_layer(GString *script, char *folder, const char *start,
                         const GPtrArray *originals)
{
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT, NULL);
    for (FTSENT *entry; walk != NULL && (entry = fts_read(walk)) != NULL;) {
        const char *path = path_below(folder, entry->fts_path);
        FOR_EACH(const Blob, original, path != NULL ? originals : NULL) {
            if (!is_copy(folder, path, original))
                continue;
            g_autofree char *from = text_shell_word(original->path);
            g_autofree char *to = text_shell_word(path);
            g_string_append_printf(script, "cp -f ./%s %s/%s\n", from, start, to);
        }
    }
    if (walk != NULL)
        fts_close(walk);
}

void made_copies_write_refresh(GString *script, GTree *layers, const char *workspace,
                               const GPtrArray *originals)
{
    FOR_EACH_NODE(node, layers) {
        const char *volume = g_tree_node_key(node);
        const Layer *layer = g_tree_node_value(node);
        g_autofree char *in_home = text_shell_word(path_below(SANDBOX_HOME, volume) ?: ".");
        g_autofree char *start = text_equal(volume, workspace)
                                     ? g_strdup(".")
                                     : g_strconcat("\"$HOME\"/", in_home, NULL);
        if (layer->folder != NULL)
            search_layer(script, layer->folder, start, originals);
    }
}
