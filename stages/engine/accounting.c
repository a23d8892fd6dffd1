#include "stages/engine/accounting.h"

#include "checks/project/path_kind.h"

void accounting_open(Run *run)
{
    g_ptr_array_set_size(run->report->files, 0);
    const GPtrArray *files = run->change->kind == CHANGE_PULL ? run->change->files : NULL;
    FOR_EACH(const ChangedFile, file, files) {
        bool is_deleted = file->after.mode == FILE_ABSENT;
        FileKind kind = file_kind_of(is_deleted ? &file->before : &file->after);
        file_accounts_add(run->report->files, file->path, kind)->is_deleted = is_deleted;
    }
}

static const char *explain_no_suite(const Run *run)
{
    const StageResult *broad = report_stage(run->report, STAGE_BROAD);
    if (run->policy->test != NULL && run->policy->test->len == 0)
        return "the policy says `test: []`";
    if (broad->not_run || broad->status == STATUS_ERROR)
        return "the tests did not run";
    return run->report->shard.count > 1 ? "no test suite of this shard covers it"
                                        : "no test suite covers it";
}

void accounting_close(Run *run)
{
    FOR_EACH(FileAccount, account, run->report->files) {
        if (account->is_judged)
            continue;
        if (account->kind == KIND_PROSE || account->kind == KIND_ASSET)
            text_set(&account->reason,
                     account->kind == KIND_PROSE ? "it is prose" : "it is an asset");
        else
            text_setf(&account->reason, "no linter read it, and %s", explain_no_suite(run));
    }
}
