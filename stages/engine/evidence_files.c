#include "stages/engine/evidence_files.h"

#include "gate/git/commit.h"
#include "gate/policy/writer.h"

static void attach_prompt_trailers(Run *run)
{
    static const char key[] = "Prompt: ";
    g_autoptr(GString) prompts = g_string_new(NULL);
    for (unsigned i = 0; run->change->kind == CHANGE_PULL && i < run->change->commits->len; i++) {
        const ObjectId *id = &g_array_index(run->change->commits, ObjectId, i);
        g_autoptr(Commit) commit = commit_load(run->view, id, NULL);
        FOR_EACH_STRING(trailer, commit != NULL ? commit->trailers : NULL) {
            if (g_ascii_strncasecmp(trailer, key, strlen(key)) == 0)
                g_string_append_printf(prompts, "%.7s: %s\n", id->hex, trailer + strlen(key));
        }
    }
    if (prompts->len > 0)
        run_attach(run, EVIDENCE_PROMPT, prompts->str, prompts->len);
}

static GBytes *scrubbed(const Scrubber *scrubber, const char *bytes, size_t size)
{
    GString *clean = g_string_sized_new(size);
    scrubber_append(scrubber, bytes != NULL ? bytes : "", size, clean);
    return g_string_free_to_bytes(clean);
}

GTree *evidence_files_of_policy(const Policy *policy)
{
    g_autoptr(Scrubber) scrubber = run_make_scrubber(policy, &(RunOptions){0});
    g_autofree char *text = policy_to_yaml(policy);
    GTree *files = string_map_new((GDestroyNotify)g_bytes_unref);
    string_map_put(files, EVIDENCE_POLICY, scrubbed(scrubber, text, strlen(text)));
    return files;
}

GTree *evidence_files_collect(Run *run)
{
    g_autofree char *policy = policy_to_yaml(run->policy);
    run_attach(run, EVIDENCE_POLICY, policy, strlen(policy));
    if (!string_map_has(run->attachments, EVIDENCE_PROMPT))
        attach_prompt_trailers(run);

    GTree *files = string_map_new((GDestroyNotify)g_bytes_unref);
    FOR_EACH_NODE(node, run->attachments) {
        gsize size = 0;
        const char *bytes = g_bytes_get_data(g_tree_node_value(node), &size);
        string_map_put(files, g_tree_node_key(node), scrubbed(run->scrubber, bytes, size));
    }
    return files;
}
