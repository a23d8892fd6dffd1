#include "checks/secrets/check.h"

#include "checks/secrets/history/baseline.h"
#include "checks/secrets/report.h"
#include "gate/core/finding_group.h"

typedef struct {
    ObjectId commit;
    Occurrences *occurrences;
} MessageScan;

typedef struct {
    const CheckInput *input;
    CheckOutput *output;
    SecretScanner *scanner;
    BlobCache *cache;
    GPtrArray *additions; /* Addition, parents first */
    GPtrArray *messages;  /* MessageScan, of the messages that hold something */
    Leaks *leaks;
} SecretsCheck;

static void message_scan_free(void *data)
{
    MessageScan *scan = data;
    g_ptr_array_unref(scan->occurrences);
    g_free(scan);
}

static void secrets_check_clear(SecretsCheck *check)
{
    g_tree_unref(check->leaks);
    g_ptr_array_unref(check->messages);
    g_ptr_array_unref(check->additions);
    blob_cache_free(check->cache);
    scanner_free(check->scanner);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SecretsCheck, secrets_check_clear)

static void scan_message(SecretsCheck *check, const Commit *commit)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(Occurrences) occurrences = occurrences_new();
    Blob message = blob_of_string("message", commit->message);
    if (!occurrences_collect(check->scanner, &message, occurrences, &problem))
        finding_add_incomplete(check->output->findings, NULL,
                               "The message of %.7s was not searched for secrets: %s",
                               commit->id.hex, problem->message);
    if (occurrences->len == 0)
        return;
    MessageScan *scan = g_new(MessageScan, 1);
    *scan = (MessageScan){commit->id, g_steal_pointer(&occurrences)};
    g_ptr_array_add(check->messages, scan);
}

static bool read_commits(SecretsCheck *check, GError **error)
{
    const Change *change = check->input->change;
    for (size_t i = 0; change->kind != CHANGE_SNAPSHOT && i < change->commits->len; i++) {
        const ObjectId *id = &g_array_index(change->commits, ObjectId, i);
        g_autoptr(Commit) commit = commit_load(check->input->view, id, error);
        if (commit == NULL || !additions_of_commit(check->additions, check->cache, commit, error))
            return false;
        scan_message(check, commit);
    }
    return true;
}

static json_t *list_searched(const SecretsCheck *check)
{
    json_t *searched = json_object();
    FOR_EACH(const ChangedFile, file, check->input->change->files) {
        const BlobScan *scan = blob_cache_request(check->cache, &file->after);
        if (scan->file.path != NULL && scan->problem == NULL)
            json_put_bool(searched, file->path, true);
    }
    return searched;
}

static void scan_files(SecretsCheck *check)
{
    FOR_EACH(const ChangedFile, file, check->input->change->files)
        blob_cache_request(check->cache, &file->after);
    blob_cache_scan(check->cache);

    const GPtrArray *scans = blob_cache_scans(check->cache);
    size_t bytes = 0;
    FOR_EACH(const BlobScan, scan, scans) {
        bytes += scan->size;
        if (scan->problem == NULL)
            continue;
        Finding *finding =
            finding_add_incomplete(check->output->findings, scan->file.path,
                                   "Not searched for secrets: %s", scan->problem->message);
        finding_set_file_error(finding, scan->problem, NULL);
        text_set(&finding->remedy,
                 "Search it with another tool, or keep it out of the repository.");
    }
    json_object_set_new(check->output->facts, "read", list_searched(check));
    json_put_int(check->output->facts, "files", scans->len);
    json_put_int(check->output->facts, "bytes", (json_int_t)bytes);
}

static void gather_leaks(SecretsCheck *check)
{
    FOR_EACH(const Addition, addition, check->additions) {
        if (addition->scan->occurrences != NULL)
            leaks_note_added(check->leaks, addition->scan->occurrences, addition->file->path,
                             &addition->commit);
    }
    FOR_EACH(const MessageScan, message, check->messages)
        leaks_note_added(check->leaks, message->occurrences, NULL, &message->commit);
    FOR_EACH(const ChangedFile, file, check->input->change->files) {
        const Occurrences *occurrences =
            blob_cache_request(check->cache, &file->after)->occurrences;
        if (occurrences != NULL)
            leaks_note_at_head(check->leaks, occurrences, file->path);
    }
}

static bool run(const CheckInput *input, CheckOutput *output, GError **error)
{
    g_auto(SecretsCheck) check = {input, output, scanner_new(&input->policy->secrets)};
    check.cache = blob_cache_new(input->view, check.scanner);
    check.additions = additions_new();
    check.messages = g_ptr_array_new_with_free_func(message_scan_free);
    check.leaks = leaks_new();
    if (!read_commits(&check, error))
        return false;
    scan_files(&check);
    gather_leaks(&check);
    bool compared =
        input->change->kind != CHANGE_PULL ||
        baseline_drop_known(check.leaks, check.cache, check.additions, input->change, error);
    size_t found = report_leaks(check.leaks, input, output->findings);
    json_put_int(output->facts, "found", (json_int_t)found);
    return compared;
}

const Check check_secrets = {"secrets", run};
