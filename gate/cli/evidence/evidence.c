#include "gate/cli/evidence/evidence.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

#include "gate/base/cancel.h"
#include "gate/base/file.h"
#include "gate/cli/evidence/manifest.h"
#include "gate/cli/output.h"
#include "gate/core/fix_patch.h"
#include "gate/render/code_quality.h"
#include "gate/render/escape.h"

#define REPORT_NAME "report.json"
#define REPORT_SIZE_LIMIT (128 * MIB)
#define FOLDER_SIZE_LIMIT (2 * GIB)

static bool read_files(Evidence *evidence, const char *folder, GError **error)
{
    g_autoptr(GTree) digests = manifest_read(folder, error);
    if (digests == NULL)
        return false;
    size_t room = FOLDER_SIZE_LIMIT;
    FOR_EACH_NODE(node, digests) {
        const char *path = g_tree_node_key(node);
        size_t limit = text_equal(path, REPORT_NAME) ? MIN(room, REPORT_SIZE_LIMIT) : room;
        Blob *file = file_read_beneath(folder, path, limit, error);
        if (file == NULL)
            return false;
        room -= file->size;
        GBytes *bytes =
            g_bytes_new_with_free_func(file->bytes, file->size, (GDestroyNotify)blob_free, file);
        string_map_put(evidence->files, path, bytes);
        g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
        if (!text_equal(digest, g_tree_node_value(node)))
            return fail(error, GATE_ERROR_INPUT,
                        "%s was changed or damaged: its SHA-256 is not the one in the manifest",
                        path);
    }
    return true;
}

static bool read_report(Evidence *evidence, GError **error)
{
    GBytes *bytes = g_tree_lookup(evidence->files, REPORT_NAME);
    if (bytes == NULL)
        return fail(error, GATE_ERROR_INPUT, "its manifest does not list " REPORT_NAME);
    const Blob text = {REPORT_NAME, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
    g_autoptr(json_t) json = json_parse(&text, error);
    if (json != NULL && (evidence->report = report_from_json(json, error)) == NULL)
        g_prefix_error(error, REPORT_NAME ": ");
    return evidence->report != NULL;
}

Evidence *evidence_read(const char *folder, GError **error)
{
    g_autoptr(Evidence) evidence = g_new0(Evidence, 1);
    evidence->files = string_map_new((GDestroyNotify)g_bytes_unref);
    if (read_files(evidence, folder, error) && read_report(evidence, error))
        return g_steal_pointer(&evidence);
    g_prefix_error(error, "%s is not usable as evidence (a folder that --out wrote): ", folder);
    return NULL;
}

void evidence_free(Evidence *evidence)
{
    g_clear_pointer(&evidence->report, report_free);
    g_tree_unref(evidence->files);
    g_free(evidence);
}

/* The folder itself, not a link to it. */
static char *resolve(const char *folder)
{
    g_autofree char *real = realpath(folder, NULL);
    return g_canonicalize_filename(real != NULL ? real : folder, NULL);
}

bool evidence_check_target(const char *folder, GError **error)
{
    g_autofree char *target = resolve(folder);
    g_autofree char *parent = g_path_get_dirname(target);
    if (g_mkdir_with_parents(parent, 0777) != 0 || access(parent, W_OK) != 0)
        return fail_errno(error, "--out: cannot write in %s", parent);
    if (access(target, F_OK) != 0)
        return true;
    g_autoptr(GPtrArray) names = file_list(target, error);
    if (names == NULL || names->len == 0)
        return names != NULL;
    g_autoptr(GTree) earlier = manifest_read(target, NULL);
    return earlier != NULL || fail(error, GATE_ERROR_INPUT,
                                   "--out: %s holds files that gate did not write, and would be "
                                   "replaced; name a new or empty folder",
                                   folder);
}

static void put_text(GTree *files, const char *path, char *text)
{
    string_map_put(files, path, g_bytes_new_take(text, strlen(text)));
}

static GTree *render_all(const Report *report, GTree *files, const MarkdownOptions *markdown)
{
    GTree *all = string_map_new((GDestroyNotify)g_bytes_unref);
    FOR_EACH_NODE(node, files)
        string_map_put(all, g_tree_node_key(node), g_bytes_ref(g_tree_node_value(node)));
    put_text(all, REPORT_NAME, output_render(report, FORMAT_JSON, markdown));
    put_text(all, "summary.md", output_render(report, FORMAT_MARKDOWN, markdown));
    put_text(all, "report.sarif", output_render(report, FORMAT_SARIF, markdown));
    put_text(all, "code-quality.json", render_code_quality(report));
    put_text(all, MANIFEST_NAME, manifest_render(report, all));
    return all;
}

static bool write_files(const char *draft, GTree *files, GError **error)
{
    FOR_EACH_NODE(node, files) {
        g_autofree char *path = g_build_filename(draft, g_tree_node_key(node), NULL);
        GBytes *bytes = g_tree_node_value(node);
        if (!cancel_check(error) ||
            !file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error))
            return false;
    }
    return true;
}

/* Afterwards `draft` is gone, or holds the earlier evidence. */
static bool put_in_place(const char *draft, const char *target, GError **error)
{
    if (rename(draft, target) == 0 ||
        renameat2(AT_FDCWD, draft, AT_FDCWD, target, RENAME_EXCHANGE) == 0)
        return true;
    /* Some file systems cannot exchange. */
    if (errno == EINVAL && file_remove_tree(target, NULL) && rename(draft, target) == 0)
        return true;
    return fail_errno(error, "cannot replace %s (if it is a mount point, name a folder inside it)",
                      target);
}

static void name_patch(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, EVIDENCE_PATCH, NULL);
    g_autofree char *word = text_shell_word(path);
    terminal_say("to make the linters' fixes, run: git apply %s", word);
}

bool evidence_write(const char *folder, const Report *report, GTree *files,
                    const MarkdownOptions *markdown, GError **error)
{
    if (!evidence_check_target(folder, error))
        return false;
    g_autoptr(GTree) all = render_all(report, files, markdown);
    g_autofree char *target = resolve(folder);
    g_autofree char *draft = g_strconcat(target, ".draft-XXXXXX", NULL);
    if (mkdtemp(draft) == NULL)
        return fail_errno(error, "cannot write the evidence to %s", folder);
    bool written = write_files(draft, all, error) && put_in_place(draft, target, error);
    file_remove_tree(draft, NULL);
    if (!written)
        g_prefix_error(error, "no evidence was kept in %s: ", folder);
    else if (string_map_has(files, EVIDENCE_PATCH))
        name_patch(folder);
    return written;
}
