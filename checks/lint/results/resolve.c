#include "checks/lint/results/resolve.h"

#include "checks/lint/results/sources.h"
#include "checks/project/embedded.h"
#include "gate/git/tree.h"

static bool exists(const LintOutput *run, const char *path)
{
    g_autoptr(TreeFile) file = tree_find(run->view, run->commit, path, NULL);
    return file != NULL;
}

/* Some tools, such as cargo, count from a folder above the one that they run in. */
static char *find_in_tree(const LintOutput *run, const char *written)
{
    g_autofree char *top = g_build_path("/", run->workspace, "/", NULL);
    for (size_t length = strlen(run->dir) + 1; length-- > 0;) {
        if (length > 0 && run->dir[length - 1] != '/')
            continue;
        g_autofree char *folder = g_strdup_printf("%s%.*s", top, (int)length, run->dir);
        g_autofree char *absolute = g_canonicalize_filename(written, folder);
        if (g_str_has_prefix(absolute, top) && exists(run, absolute + strlen(top)))
            return g_strdup(absolute + strlen(top));
    }
    return NULL;
}

static void shorten_paths(char **message, const char *workspace)
{
    g_autofree char *top = g_build_path("/", workspace, "/", NULL);
    GString *text = g_string_new(*message);
    g_string_replace(text, top, "", 0);
    g_free(*message);
    *message = g_string_free(text, FALSE);
}

/* A linter counts the lines of a notebook's cells, and the diff those of its file. */
static void place_in_notebook(Diagnostic *diagnostic, const LintOutput *run, GTree *notebooks)
{
    if (!string_map_has(notebooks, diagnostic->path)) {
        g_autoptr(Blob) file =
            view_read(run->view, run->commit, diagnostic->path, LINT_SOURCE_LIMIT, NULL);
        g_autoptr(Embedded) cells = file != NULL ? embedded_read(file, NULL) : NULL;
        string_map_put(notebooks, diagnostic->path,
                       cells != NULL ? g_steal_pointer(&cells->lines)
                                     : g_array_new(false, false, sizeof(unsigned)));
    }
    diagnostic->line =
        embedded_file_line(g_tree_lookup(notebooks, diagnostic->path), diagnostic->line);
}

void diagnostics_resolve(DiagnosticList *diagnostics, const LintOutput *run)
{
    g_autoptr(GTree) known = string_map_new(g_free);
    g_autoptr(GTree) notebooks = string_map_new((GDestroyNotify)g_array_unref);
    FOR_EACH(Diagnostic, diagnostic, diagnostics) {
        g_autofree char *written = g_steal_pointer(&diagnostic->path);
        if (written != NULL && !string_map_has(known, written))
            string_map_put(known, written, find_in_tree(run, written));
        if (written != NULL)
            diagnostic->path = g_strdup(g_tree_lookup(known, written));
        if (written != NULL && diagnostic->path == NULL)
            text_setf(&diagnostic->message, "%s (in %s)", diagnostic->message, written);
        if (diagnostic->path == NULL)
            diagnostic->line = diagnostic->column = 0;
        else if (run->linter != NULL && embedded_is_notebook(diagnostic->path))
            place_in_notebook(diagnostic, run, notebooks);
        shorten_paths(&diagnostic->message, run->workspace);
    }
}
