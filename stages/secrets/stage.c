#include "stages/engine/stage.h"
#include "checks/secrets/check.h"
#include "stages/engine/worker.h"

static void summarise(const Change *change, const json_t *facts, StageResult *result)
{
    size_t found = (size_t)json_get_int(facts, "found");
    g_autofree char *count = found == 0 ? g_strdup("none") : g_strdup_printf("%zu", found);
    bool snapshot = change->kind == CHANGE_SNAPSHOT;
    size_t searched = snapshot ? change->files->len : change->commits->len;
    stage_result_say(result, "%s in %zu %s%s", count, searched, snapshot ? "file" : "commit",
                     plural(searched));
    json_put_int(result->details, "blobs", json_get_int(facts, "files"));
    json_put_int(result->details, "bytes", json_get_int(facts, "bytes"));
}

static bool inspect(Run *run, StageResult *result, GError **error)
{
    g_autoptr(json_t) arguments = json_object();
    json_put_bool(arguments, "worktree", run->report->change.worktree);
    g_autoptr(json_t) facts = worker_run(run, &check_secrets, arguments, result->findings, error);
    if (facts == NULL)
        return false;
    run_record_read(run, facts, "secrets");
    summarise(run->change, facts, result);
    return true;
}

const Stage stage_secrets = {.id = STAGE_SECRETS, .inspect = inspect};
