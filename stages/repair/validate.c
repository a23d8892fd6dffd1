#include "checks/project/path_kind.h"
#include "gate/base/glob.h"
#include "gate/git/commit.h"
#include "gate/git/patch.h"
#include "gate/git/tree.h"
#include "stages/repair/candidate.h"

static char *find_forbidden_edit(const Run *run, const RepairPlan *plan, const GPtrArray *edits)
{
    FOR_EACH(const ChangedFile, file, edits) {
        if (text_equal(file->path, run->options.policy_path) ||
            glob_match_path("/.gate.{yml,yaml}", file->path))
            return g_strdup_printf("it edits the policy, `%s`", file->path);
        if (plan->paths != NULL && !glob_match_paths(plan->paths, file->path))
            return g_strdup_printf("it edits `%s`, which is outside the allowed paths", file->path);
    }
    return NULL;
}

static char *find_fault_in_patch(const Run *run, const RepairPlan *plan, const GString *patch)
{
    if (patch->len > plan->patch_limit)
        return g_strdup_printf("its patch has %zu bytes, over the limit of %zu", patch->len,
                               (size_t)plan->patch_limit);
    g_autoptr(GString) scrubbed = g_string_new(NULL);
    scrubber_append(run->scrubber, patch->str, patch->len, scrubbed);
    return g_string_equal(patch, scrubbed) ? NULL : g_strdup("its patch would hold a secret");
}

bool validate_bounds(const RepairCandidate *first, const RepairPlan *plan, const ObjectId *commit,
                     char **refusal, GError **error)
{
    View *view = first->run->view;
    g_autoptr(GPtrArray) edits = tree_diff(view, &first->change->head, commit, error);
    g_autoptr(GString) patch =
        edits != NULL ? patch_between(view, &first->change->head, commit, error) : NULL;
    if (patch == NULL)
        return false;
    *refusal = find_forbidden_edit(first->run, plan, edits);
    if (*refusal == NULL)
        *refusal = find_fault_in_patch(first->run, plan, patch);
    return true;
}

/* The first head's version of each test file that the assistant edited, added or deleted. */
static GPtrArray *list_original_tests(const Policy *policy, const GPtrArray *edits)
{
    GPtrArray *originals = g_ptr_array_new_with_free_func((GDestroyNotify)tree_file_free);
    FOR_EACH(const ChangedFile, file, edits) {
        if (!path_is_test(policy, file->path))
            continue;
        TreeFile *original = g_memdup2(&file->before, sizeof file->before);
        original->path = g_strdup(file->path);
        g_ptr_array_add(originals, original);
    }
    return originals;
}

static bool has_broken_test(const Report *report)
{
    FOR_EACH(const Finding, finding, report->findings) {
        if (finding->action == ACTION_BLOCK && g_str_has_prefix(finding->rule, "test/") &&
            !rule_is_test_gap(finding->rule))
            return true;
    }
    return false;
}

/* The code under test can skip a test too, and the base would not miss one that it never had. */
static char *find_new_skip(const Report *first, const Report *later)
{
    bool skips = count_in_suites(later, "skipped") > count_in_suites(first, "skipped") &&
                 count_in_suites(later, "tests") < count_in_suites(first, "tests");
    return skips ? g_strdup("a test that ran before it is now skipped") : NULL;
}

/* The gate compares tests with the base, so it cannot see one being weakened that the change itself
 * added. The fixed code must also pass the tests as the assistant found them. */
static bool check_original_tests(const RepairCandidate *first, const RepairCandidate *repaired,
                                 char **refusal, GError **error)
{
    View *view = first->run->view;
    g_autoptr(GPtrArray) edits =
        tree_diff(view, &first->change->head, &repaired->change->head, error);
    g_autoptr(GPtrArray) originals = list_original_tests(first->run->policy, edits);
    if (edits == NULL || originals->len == 0)
        return edits != NULL;
    ObjectId restored;
    if (!commit_with_files(view, &repaired->change->head, originals, &restored, error))
        return false;
    g_autoptr(RepairCandidate) control = candidate_judge(first->run, &restored, true, error);
    if (control != NULL && has_broken_test(control->run->report))
        *refusal = g_strdup_printf("it edits `%s`, and the code fails the tests as they were",
                                   ((const TreeFile *)originals->pdata[0])->path);
    else if (control != NULL)
        *refusal = find_new_skip(first->run->report, control->run->report);
    return control != NULL;
}

bool validate_no_evasion(const RepairCandidate *first, const Attempt *attempt, char **refusal,
                         GError **error)
{
    const RepairCandidate *repaired = attempt->after;
    const Finding *evasion = shortcuts_find_new(first, attempt);
    *refusal = evasion != NULL ? g_strdup_printf("it gets round a check (`%s`: %s)", evasion->rule,
                                                 evasion->message)
                               : find_new_skip(first->run->report, repaired->run->report);
    return *refusal != NULL || check_original_tests(first, repaired, refusal, error);
}
