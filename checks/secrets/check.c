#include "checks/secrets/check.h"

#include "checks/secrets/history/baseline.h"
#include "checks/secrets/report.h"

typedef struct {
    ObjectId commit;
    Occurrences *occurrences;
} MessageScan;

typedef struct {
    const CheckInput *input;
    CheckOutput *output;
    Scanner *scanner;
    BlobCache *cache;
    GPtrArray *additions; /* Addition, parents first */
    GPtrArray *messages;  /* MessageScan, of the messages that hold something */
    Leaks *leaks;
} Audit;

static void message_scan_free(void *data)
{
    MessageScan *scan = data;
    g_ptr_array_unref(scan->occurrences);
    g_free(scan);
}

static void audit_clear(Audit *audit)
{
    g_tree_unref(audit->leaks);
    g_ptr_array_unref(audit->messages);
    g_ptr_array_unref(audit->additions);
    blob_cache_free(audit->cache);
    scanner_free(audit->scanner);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Audit, audit_clear)

static void scan_message(Audit *audit, const Commit *commit)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(Occurrences) occurrences = occurrences_new();
    Blob message = blob_of_string("message", commit->message);
    if (!occurrences_collect(audit->scanner, &message, occurrences, &problem))
        finding_add_incomplete(audit->output->findings, NULL,
                               "The message of %.7s was not searched for secrets: %s",
                               commit->id.hex, problem->message);
    if (occurrences->len == 0)
        return;
    MessageScan *scan = g_new(MessageScan, 1);
    *scan = (MessageScan){commit->id, g_steal_pointer(&occurrences)};
    g_ptr_array_add(audit->messages, scan);
}

static bool read_commits(Audit *audit, GError **error)
{
    const Change *change = audit->input->change;
    for (size_t i = 0; change->kind != CHANGE_SNAPSHOT && i < change->commits->len; i++) {
        const ObjectId *id = &g_array_index(change->commits, ObjectId, i);
        g_autoptr(Commit) commit = commit_load(audit->input->view, id, error);
        if (commit == NULL || !additions_of_commit(audit->additions, audit->cache, commit, error))
            return false;
        scan_message(audit, commit);
    }
    return true;
}

static void scan_files(Audit *audit)
{
    FOR_EACH(const ChangedFile, file, audit->input->change->files)
        blob_cache_request(audit->cache, &file->after);
    blob_cache_scan(audit->cache);

    const GPtrArray *scans = blob_cache_scans(audit->cache);
    size_t bytes = 0;
    FOR_EACH(const BlobScan, scan, scans) {
        bytes += scan->size;
        if (scan->problem != NULL)
            finding_add_incomplete(audit->output->findings, scan->file.path,
                                   "Not searched for secrets: %s", scan->problem->message);
    }
    json_put_int(audit->output->facts, "files", scans->len);
    json_put_int(audit->output->facts, "bytes", (json_int_t)bytes);
}

static void gather_leaks(Audit *audit)
{
    FOR_EACH(const Addition, addition, audit->additions) {
        if (addition->scan->occurrences != NULL)
            leaks_note_added(audit->leaks, addition->scan->occurrences, addition->file->path,
                             &addition->commit);
    }
    FOR_EACH(const MessageScan, message, audit->messages)
        leaks_note_added(audit->leaks, message->occurrences, NULL, &message->commit);
    FOR_EACH(const ChangedFile, file, audit->input->change->files) {
        const Occurrences *occurrences =
            blob_cache_request(audit->cache, &file->after)->occurrences;
        if (occurrences != NULL)
            leaks_note_at_head(audit->leaks, occurrences, file->path);
    }
}

static bool run(const CheckInput *input, CheckOutput *output, GError **error)
{
    g_auto(Audit) audit = {input, output, scanner_new(&input->policy->secrets)};
    audit.cache = blob_cache_new(input->view, audit.scanner);
    audit.additions = additions_new();
    audit.messages = g_ptr_array_new_with_free_func(message_scan_free);
    audit.leaks = leaks_new();
    if (!read_commits(&audit, error))
        return false;
    scan_files(&audit);
    gather_leaks(&audit);
    bool compared =
        input->change->kind != CHANGE_PULL ||
        baseline_drop_known(audit.leaks, audit.cache, audit.additions, input->change, error);
    size_t found = report_leaks(audit.leaks, input, output->findings);
    json_put_int(output->facts, "found", (json_int_t)found);
    return compared;
}

const Check check_secrets = {"secrets", run};
