#include <sys/stat.h>

#include "gate/base/cancel.h"
#include "gate/base/file.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/base/scratch.h"
#include "gate/base/shell_status.h"
#include "gate/git/commit.h"
#include "gate/git/patch.h"
#include "gate/git/tree.h"
#include "stages/exec/command.h"
#include "stages/repair/candidate.h"

#define EDITED_FILE_LIMIT (64 * MIB)

typedef struct {
    View *view;
    const ObjectId *head;
    const char *folder; /* with the files that the assistant wrote */
    GPtrArray *files;   /* TreeFile */
} Edits;

void proposal_clear(Proposal *proposal)
{
    g_free(proposal->failure);
    blob_free(proposal->log);
}

/* What running the tests leaves behind is not part of a repair, even where nobody ignored it. */
static bool is_by_product(const Edits *edits, const char *path)
{
    Strings caches = STRINGS(".git", "__pycache__", ".pytest_cache", ".ruff_cache", ".mypy_cache",
                             "node_modules");
    g_autoptr(TreeFile) tracked = tree_find(edits->view, edits->head, path, NULL);
    return tracked == NULL && (glob_match_paths(caches, path) ||
                               patch_path_is_ignored(edits->view, edits->head, path));
}

static TreeFile *add_edit(Edits *edits, const char *path, FileMode mode)
{
    TreeFile *file = g_new(TreeFile, 1);
    *file = (TreeFile){.path = g_strdup(path), .mode = mode};
    g_ptr_array_add(edits->files, file);
    return file;
}

static bool collect_written(Edits *edits, const char *path, GError **error)
{
    g_autofree char *whole = g_build_filename(edits->folder, path, NULL);
    struct stat status;
    if (lstat(whole, &status) != 0)
        return true;
    if (S_ISDIR(status.st_mode)) {
        g_autoptr(GPtrArray) names = file_list(whole, error);
        FOR_EACH(const char, name, names) {
            g_autofree char *child = g_build_filename(path, name, NULL);
            if (!collect_written(edits, child, error))
                return false;
        }
        return names != NULL;
    }
    if (is_by_product(edits, path))
        return true;
    g_autoptr(Blob) content = file_read_beneath(edits->folder, path, EDITED_FILE_LIMIT, error);
    TreeFile *file =
        add_edit(edits, path, (status.st_mode & S_IXUSR) != 0 ? FILE_EXECUTABLE : FILE_REGULAR);
    return content != NULL && view_store(edits->view, content, &file->id, error);
}

static bool commit_edits(const RepairCandidate *current, const CommandResult *result,
                         ObjectId *made, GError **error)
{
    g_autofree char *folder = g_build_filename(result->folder, "tree", NULL);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)tree_file_free);
    Edits edits = {current->run->view, &current->change->head, folder, files};
    FOR_EACH_STRING(path, result->deleted)
        add_edit(&edits, path, FILE_ABSENT);
    return collect_written(&edits, "", error) &&
           commit_with_files(edits.view, edits.head, files, made, error);
}

static char *write_inputs(const RepairCandidate *current, const char *feedback, GError **error)
{
    g_autofree char *folder = scratch_folder("feedback", error);
    if (folder == NULL)
        return NULL;
    g_autoptr(json_t) json = report_to_json(current->run->report);
    g_autofree char *report = json_format(json);
    g_autofree char *report_path = g_build_filename(folder, "report.json", NULL);
    g_autofree char *feedback_path = g_build_filename(folder, "feedback.txt", NULL);
    bool written = file_write(report_path, report, strlen(report), error) &&
                   file_write(feedback_path, feedback, strlen(feedback), error);
    return written ? g_steal_pointer(&folder) : NULL;
}

/* Inside, what the change's `setup` installed comes first on the PATH. */
static char *find_callers_program(const RepairCandidate *current, const RepairPlan *plan)
{
    const char *name = plan->command[0];
    if (plan->sandbox.image != NULL || strchr(name, '/') != NULL)
        return NULL;
    g_autofree char *found = g_find_program_in_path(name);
    bool is_callers = found != NULL && !path_within(found, view_checkout(current->run->view));
    return is_callers ? g_steal_pointer(&found) : NULL;
}

static char *write_script(const RepairCandidate *current, const RepairPlan *plan)
{
    g_autofree char *program = find_callers_program(current, plan);
    GString *script = g_string_new("export GATE_REPORT=\"$GATE_IN/report.json\"; exec");
    for (size_t i = 0; plan->command[i] != NULL; i++) {
        g_autofree char *word =
            text_shell_word(i == 0 && program != NULL ? program : plan->command[i]);
        g_string_append_printf(script, " %s", word);
    }
    return g_string_free(g_string_append(script, " <\"$GATE_IN/feedback.txt\""), FALSE);
}

static char *describe_failure(const CommandResult *result, const RepairPlan *plan)
{
    if (result->limit != NULL)
        return g_strdup_printf("the assistant hit its `%s` limit", result->limit);
    if (result->exit_status == 0)
        return NULL;
    if (shell_could_not_start(result->exit_status))
        return g_strdup_printf("`%s`, or a program that it calls, cannot be started in the "
                               "sandbox; put it on PATH, or show it with `--read`",
                               plan->command[0]);
    return g_strdup_printf("the assistant exited with %d%s%s", result->exit_status,
                           result->denial != NULL ? "; " : "",
                           result->denial != NULL ? result->denial : "");
}

bool assistant_propose(const RepairCandidate *current, const RepairPlan *plan, const char *feedback,
                       guint64 timeout_ms, Proposal *proposal, GError **error)
{
    g_autofree char *inputs = write_inputs(current, feedback, error);
    g_autofree char *script = write_script(current, plan);
    const Command command = {
        .stage = STAGE_SETUP,
        .label = "the assistant",
        .side = SIDE_HEAD,
        /* Not the merged tree: the patch must apply to the branch. */
        .commit = &current->change->head,
        .script = script,
        .inputs = inputs,
        .sandbox = &plan->sandbox,
        .timeout_ms = timeout_ms,
        .collect_changes = true,
    };
    if (inputs == NULL)
        return false;
    g_autoptr(GError) why = NULL;
    g_autoptr(CommandResult) result = command_run(current->run, &command, &why);
    if (result == NULL) {
        proposal->failure = g_strdup(why->message);
        /* The limit is on what it left, such as a link, which it may not leave next time. */
        proposal->could_not_run = !error_is(why, GATE_ERROR_LIMIT);
        return cancel_check(error);
    }
    proposal->log = file_read_beneath(result->folder, "log", EDITED_FILE_LIMIT, NULL);
    proposal->failure = describe_failure(result, plan);
    proposal->could_not_run = shell_could_not_start(result->exit_status);
    if (proposal->failure == NULL && !commit_edits(current, result, &proposal->commit, &why))
        proposal->failure = g_strdup(why->message);
    return true;
}
