/* Lists the commits of a branch's first-parent line, so that a merged pull request is one change.
 */
#include "checks/secrets/scrub.h"
#include "gate/base/file.h"
#include "gate/base/path.h"
#include "gate/base/scratch.h"
#include "gate/cli/commands/history/history.h"
#include "gate/cli/hosting/revisions.h"
#include "gate/cli/policy_source.h"
#include "gate/git/commit.h"

enum { SUBJECT_LIMIT = 200 };

static void judgement_clear(Judgement *judgement)
{
    g_free(judgement->problem);
    g_clear_pointer(&judgement->rules, g_tree_unref);
    json_decref(judgement->findings);
}

void past_change_free(PastChange *change)
{
    g_free(change->subject);
    judgement_clear(&change->draft);
    judgement_clear(&change->current);
    g_free(change);
}

char *history_copy_policy(const Policy *policy, GError **error)
{
    g_autofree char *folder = scratch_folder("policy", error);
    if (folder == NULL)
        return NULL;
    const Blob *source = policy->source;
    g_autofree char *path = g_build_filename(folder, path_name(source->path), NULL);
    return file_write(path, source->bytes, source->size, error) ? g_steal_pointer(&path) : NULL;
}

static char *subject_of(const Commit *commit, const Scrubber *scrubber)
{
    const char *start = commit->message + strspn(commit->message, " \t\r\n");
    g_autoptr(GString) clean = g_string_new(NULL);
    scrubber_append(scrubber, start, strcspn(start, "\r\n"), clean);
    return text_clip(clean->str, SUBJECT_LIMIT);
}

/* Why the line cannot be followed past this commit, or NULL. */
static char *find_end(View *view, const ObjectId *commit, ObjectId *parent)
{
    if (!fetch_find_parent(view, commit, 0, parent))
        return g_strdup_printf("%.7s is a first commit, with nothing to compare it with; `gate "
                               "scan` judges one whole",
                               commit->hex);
    if (!fetch_has_commit(view, parent))
        return g_strdup_printf(
            "this clone is cut off at %.7s; `git fetch --unshallow` brings the changes before it",
            commit->hex);
    return NULL;
}

static bool walk(History *history, View *view, PastChange next, GError **error)
{
    g_autoptr(Scrubber) scrubber = scrubber_new(history->draft, NULL);
    for (int listed = 0; listed < history->count; listed++, next.commit = next.parent) {
        g_autofree char *end = find_end(view, &next.commit, &next.parent);
        if (end != NULL && listed == 0)
            return fail(error, GATE_ERROR_INPUT, "there is no change to judge: %s", end);
        if (end != NULL) {
            g_ptr_array_add(history->remarks,
                            g_strdup_printf("The history ends after %d change%s: %s.", listed,
                                            plural(listed), end));
            break;
        }
        g_autoptr(Commit) commit = commit_load(view, &next.commit, error);
        if (commit == NULL)
            return false;
        next.subject = subject_of(commit, scrubber);
        g_ptr_array_add(history->changes, g_memdup2(&next, sizeof next));
    }
    return true;
}

static bool find_tip(Hosting *hosting, View *view, ObjectId *tip, GError **error)
{
    Revision side = revision_of_head(hosting, view);
    *tip = side.commit;
    revision_clear(&side);
    return fetch_has_commit(view, tip) ||
           fail(error, GATE_ERROR_NOT_FOUND,
                "`%s` is not a commit of this repository; fetch it, or give another --branch",
                hosting->options->head ?: "HEAD");
}

static bool keep_current_policy(History *history, View *view, PastChange *first, GError **error)
{
    g_autoptr(Policy) policy = policy_source_load(view, &first->commit, &(Options){0}, error);
    g_autofree char *copy = policy != NULL ? history_copy_policy(policy, error) : NULL;
    first->policy = copy != NULL ? g_string_chunk_insert(history->paths, copy) : NULL;
    return copy != NULL;
}

bool history_add_changes(History *history, const char *repo, GError **error)
{
    const Options options = {.repo = (char *)repo, .head = history->branch};
    g_autoptr(Hosting) hosting = hosting_open(&options, error);
    g_autoptr(View) view = hosting != NULL ? hosting_open_view(hosting, error) : NULL;
    if (view == NULL)
        return false;
    /* A URL is fetched once, and not for each change. */
    PastChange first = {g_string_chunk_insert(
        history->paths, hosting_repo_is_url(hosting) ? view_directory(view) : repo)};
    return find_tip(hosting, view, &first.commit, error) &&
           (!history->compare || keep_current_policy(history, view, &first, error)) &&
           walk(history, view, first, error);
}
