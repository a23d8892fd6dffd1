#include "gate/cli/evidence/manifest.h"

#include <sys/stat.h>

#include "gate/base/file.h"
#include "gate/base/formats/json_loop.h"

#define STATEMENT_TYPE "https://in-toto.io/Statement/v1"
#define PREDICATE_FAMILY "urn:gate:evidence:"
#define PREDICATE_TYPE PREDICATE_FAMILY "v1"
#define MANIFEST_SIZE_LIMIT (16 * MIB)

char *manifest_render(const Report *report, GTree *files)
{
    json_t *subjects = json_array();
    FOR_EACH_NODE(node, files) {
        g_autofree char *digest =
            g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, g_tree_node_value(node));
        json_array_append_new(subjects,
                              json_pack("{s:o,s:{s:s}}", "name", json_text(g_tree_node_key(node)),
                                        "digest", "sha256", digest));
    }
    json_t *predicate = json_object();
    json_put_text(predicate, "verdict", verdict_names[report->verdict]);
    json_put_text(predicate, "base", object_id_text(&report->change.base));
    json_put_text(predicate, "head", object_id_text(&report->change.head));
    json_put_text(predicate, "tree", object_id_text(&report->change.tree));
    json_put_text(predicate, "started_at", report->started_at);
    json_put_text(predicate, "gate", GATE_VERSION);
    g_autoptr(json_t) statement =
        json_pack("{s:s,s:o,s:s,s:o}", "_type", STATEMENT_TYPE, "subject", subjects,
                  "predicateType", PREDICATE_TYPE, "predicate", predicate);
    return json_format(statement);
}

static bool check_type(const json_t *statement, GError **error)
{
    const char *type = json_get_text(statement, "predicateType");
    if (type == NULL || !g_str_has_prefix(type, PREDICATE_FAMILY) ||
        !text_equal(json_get_text(statement, "_type"), STATEMENT_TYPE))
        return fail(error, GATE_ERROR_INPUT, MANIFEST_NAME " is not gate's");
    return text_equal(type, PREDICATE_TYPE) ||
           fail(error, GATE_ERROR_INPUT, MANIFEST_NAME " has a newer schema (%s); use a newer gate",
                type);
}

static bool check_all_listed(const char *folder, const char *prefix, GTree *digests, GError **error)
{
    g_autofree char *here = g_build_filename(folder, prefix, NULL);
    g_autoptr(GPtrArray) names = file_list(here, error);
    FOR_EACH(const char, name, names) {
        g_autofree char *path = g_build_filename(prefix, name, NULL);
        g_autofree char *whole = g_build_filename(folder, path, NULL);
        struct stat status;
        if (lstat(whole, &status) == 0 && S_ISDIR(status.st_mode)) {
            if (!check_all_listed(folder, path, digests, error))
                return false;
        } else if (!string_map_has(digests, path) && !g_str_has_prefix(path, MANIFEST_NAME)) {
            return fail(error, GATE_ERROR_INPUT, "%s is not in its manifest", path);
        }
    }
    return names != NULL;
}

GTree *manifest_read(const char *folder, GError **error)
{
    g_autoptr(Blob) text = file_read_beneath(folder, MANIFEST_NAME, MANIFEST_SIZE_LIMIT, error);
    g_autoptr(json_t) statement = text != NULL ? json_parse(text, error) : NULL;
    if (statement == NULL || !check_type(statement, error))
        return NULL;
    g_autoptr(GTree) digests = string_map_new(g_free);
    const json_t *subjects = json_object_get(statement, "subject");
    FOR_EACH_ITEM(subject, subjects) {
        const char *name = json_get_text(subject, "name");
        const char *digest = json_get_text(json_object_get(subject, "digest"), "sha256");
        if (text_empty(name) || digest == NULL)
            return fail_null(error, GATE_ERROR_INPUT,
                             MANIFEST_NAME " lists a file with no name or SHA-256");
        string_map_put(digests, name, g_strdup(digest));
    }
    return check_all_listed(folder, "", digests, error) ? g_steal_pointer(&digests) : NULL;
}
