#include "stages/lint/fix_rounds.h"

#include "gate/base/formats/json_loop.h"
#include "gate/base/parallel.h"
#include "gate/core/fix_patch.h"
#include "gate/git/commit.h"
#include "gate/policy/judge.h"
#include "stages/lint/fixed_file.h"

enum { ROUND_LIMIT = 5, FIXED_FILE_COUNT_LIMIT = 1000 };
#define PATCH_LIMIT (4 * MIB)
#define FIXED_FILES_SIZE_LIMIT (64 * MIB)

typedef struct {
    const LinterRun *lint;
    GPtrArray *offered; /* the findings of its first run that came with a fix; borrowed */
    GTree *unfixable;   /* a path, to the number of its other findings there */
    bool is_due;        /* one of its files has changed since it last ran */
    /* Of its last run. */
    FindingList *findings;
    json_t *fixes;
} Fixer;

typedef struct {
    Run *run;
    const ObjectId *tested;
    ObjectId fixed;
    GPtrArray *fixers;
    GTree *files; /* a path, to its FixedFile or to NULL if it cannot be fixed */
    size_t size;
} Rounds;

static void fixer_free(void *data)
{
    Fixer *fixer = data;
    g_ptr_array_unref(fixer->offered);
    g_tree_unref(fixer->unfixable);
    g_ptr_array_unref(fixer->findings);
    json_decref(fixer->fixes);
    g_free(fixer);
}

/* What the policy turns off or allows is meant to stay as it is. */
static bool is_wanted(const Run *run, const Finding *finding)
{
    g_autoptr(FindingList) alone = finding_list_new();
    Finding *copy = finding_add(alone, finding->rule, finding->severity, "%s", finding->message);
    finding_place(copy, finding->path, finding->line);
    text_set(&copy->fingerprint, finding->fingerprint);
    g_autofree char *today = g_strndup(run->report->started_at, strlen("YYYY-MM-DD"));
    policy_judge(run->policy, &(JudgingContext){today, run->report->agent != NULL}, alone);
    return finding->path != NULL && alone->len > 0 && copy->allowed.by == NULL;
}

static Finding *finding_of(const Rounds *rounds, const Fixer *fixer, const json_t *fix)
{
    Finding *finding = list_at(fixer->findings, json_get_int(fix, "finding"));
    return finding != NULL && is_wanted(rounds->run, finding) ? finding : NULL;
}

static void count_at(GTree *counts, const char *path, int step)
{
    string_map_put(counts, path,
                   GINT_TO_POINTER(GPOINTER_TO_INT(g_tree_lookup(counts, path)) + step));
}

static void open_file(Rounds *rounds, const char *path)
{
    if (string_map_has(rounds->files, path) || rounds->size > FIXED_FILES_SIZE_LIMIT ||
        g_tree_nnodes(rounds->files) >= FIXED_FILE_COUNT_LIMIT)
        return;
    FixedFile *file = fixed_file_open(rounds->run, rounds->tested, path);
    string_map_put(rounds->files, path, file);
    rounds->size += file != NULL ? file->text->len : 0;
}

static void add_fixer(Rounds *rounds, const LinterRun *lint)
{
    Fixer *fixer = g_new(Fixer, 1);
    *fixer = (Fixer){lint, g_ptr_array_new(), string_map_new(NULL),
                     .findings = g_ptr_array_ref(lint->findings), json_incref(lint->fixes)};
    FOR_EACH(const Finding, finding, lint->findings) {
        if (is_wanted(rounds->run, finding))
            count_at(fixer->unfixable, finding->path, 1);
    }
    FOR_EACH_ITEM(fix, fixer->fixes) {
        Finding *finding = finding_of(rounds, fixer, fix);
        if (finding == NULL)
            continue;
        g_ptr_array_add(fixer->offered, finding);
        count_at(fixer->unfixable, finding->path, -1);
        open_file(rounds, finding->path);
    }
    if (fixer->offered->len > 0 || linter_formats(lint->job->linter))
        g_ptr_array_add(rounds->fixers, fixer);
    else
        fixer_free(fixer);
}

/* NULL unless it is still meant for the patch. */
static FixedFile *find_file(const Rounds *rounds, const char *path)
{
    FixedFile *file = g_tree_lookup(rounds->files, path);
    return file != NULL && !file->dropped ? file : NULL;
}

static void drop_file(const Rounds *rounds, const char *path)
{
    FixedFile *file = find_file(rounds, path);
    if (file != NULL)
        file->dropped = true;
}

static void take_fixes(const Rounds *rounds, const Fixer *fixer)
{
    FOR_EACH_ITEM(fix, fixer->fixes) {
        const Finding *finding = finding_of(rounds, fixer, fix);
        FixedFile *file = finding != NULL ? find_file(rounds, finding->path) : NULL;
        if (file != NULL)
            fixed_file_take(file, json_object_get(fix, "edits"));
    }
}

static bool concerns(const Fixer *fixer, GTree *paths)
{
    FOR_EACH(const char, path, fixer->lint->job->head_files) {
        if (string_map_has(paths, path))
            return true;
    }
    return json_array_size(fixer->fixes) > 0;
}

/* False if no file has changed. A formatter comes last, since its fix is all or nothing. */
static bool apply_fixes(Rounds *rounds)
{
    for (int formatters = 0; formatters <= 1; formatters++) {
        FOR_EACH(const Fixer, fixer, rounds->fixers) {
            if (linter_formats(fixer->lint->job->linter) == formatters)
                take_fixes(rounds, fixer);
        }
    }
    g_autoptr(GTree) changed = string_map_new(NULL);
    FOR_EACH_NODE(node, rounds->files) {
        FixedFile *file = g_tree_node_value(node);
        if (file != NULL && fixed_file_apply(file))
            string_map_add(changed, file->tested.path);
    }
    FOR_EACH(Fixer, fixer, rounds->fixers)
        fixer->is_due = concerns(fixer, changed);
    return g_tree_nnodes(changed) > 0;
}

static bool commit_fixes(Rounds *rounds)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH_NODE(node, rounds->files) {
        const FixedFile *file = find_file(rounds, g_tree_node_key(node));
        if (file == NULL)
            continue;
        TreeFile *entry = g_memdup2(&file->tested, sizeof *entry);
        g_ptr_array_add(entries, entry);
        const Blob content = {entry->path, file->text->str, file->text->len};
        if (!view_store(rounds->run->view, &content, &entry->id, NULL))
            return false;
    }
    return commit_with_files(rounds->run->view, rounds->tested, entries, &rounds->fixed, NULL);
}

static void rerun_at(size_t index, void *data)
{
    const Rounds *rounds = data;
    Fixer *fixer = rounds->fixers->pdata[index];
    if (!fixer->is_due)
        return;
    g_ptr_array_unref(fixer->findings);
    json_decref(fixer->fixes);
    fixer->findings = finding_list_new();
    fixer->fixes = linter_rerun(fixer->lint, &rounds->fixed, fixer->findings);
}

/* A tool that now fails vouches for none of its files. */
static void drop_unchecked(const Rounds *rounds, const Fixer *fixer)
{
    if (fixer->fixes != NULL)
        return;
    FOR_EACH(const char, path, fixer->lint->job->head_files)
        drop_file(rounds, path);
    FOR_EACH(const Finding, finding, fixer->offered)
        drop_file(rounds, finding->path);
}

/* Files in which a fix did not work, or brought another finding. */
static void drop_unfixed(const Rounds *rounds, const Fixer *fixer)
{
    FOR_EACH_ITEM(fix, fixer->fixes) {
        const Finding *finding = finding_of(rounds, fixer, fix);
        if (finding != NULL)
            drop_file(rounds, finding->path);
    }
    FOR_EACH(const Finding, finding, fixer->findings) {
        if (!is_wanted(rounds->run, finding))
            continue;
        count_at(fixer->unfixable, finding->path, -1);
        if (GPOINTER_TO_INT(g_tree_lookup(fixer->unfixable, finding->path)) < 0)
            drop_file(rounds, finding->path);
    }
}

static bool run_rounds(Rounds *rounds)
{
    for (int round = 0; round < ROUND_LIMIT && apply_fixes(rounds); round++) {
        if (!commit_fixes(rounds))
            return false;
        parallel_for(rounds->fixers->len, rounds->run->options.jobs, rerun_at, rounds);
        FOR_EACH(const Fixer, fixer, rounds->fixers)
            drop_unchecked(rounds, fixer);
    }
    FOR_EACH(const Fixer, fixer, rounds->fixers)
        drop_unfixed(rounds, fixer);
    return true;
}

static void attach_patch(const Rounds *rounds)
{
    g_autoptr(GString) patch = g_string_new(NULL);
    FOR_EACH_NODE(node, rounds->files) {
        FixedFile *file = find_file(rounds, g_tree_node_key(node));
        g_autoptr(GString) part = file != NULL ? fixed_file_patch(file, rounds->run) : NULL;
        if (part != NULL && patch->len + part->len <= PATCH_LIMIT)
            g_string_append_len(patch, part->str, (gssize)part->len);
        else
            drop_file(rounds, g_tree_node_key(node));
    }
    if (patch->len > 0)
        run_attach(rounds->run, EVIDENCE_PATCH, patch->str, patch->len);
}

static void mark(const Rounds *rounds, Finding *finding)
{
    if (!finding->in_patch && find_file(rounds, finding->path) != NULL)
        fix_patch_offer(finding);
}

/* Where the tool has nothing left to say, a finding without a fix has gone with the others. */
static void mark_fixed(const Rounds *rounds, const Fixer *fixer)
{
    FOR_EACH(Finding, finding, fixer->offered)
        mark(rounds, finding);
    g_autoptr(GTree) left = string_map_new(NULL);
    FOR_EACH(const Finding, finding, fixer->findings)
        string_map_add(left, finding->path ?: "");
    g_autofree char *rule = g_strconcat("lint/", fixer->lint->job->name, NULL);
    FOR_EACH(Finding, finding, fixer->lint->findings) {
        if (text_equal(finding->rule, rule) && finding->confidence == CONFIDENCE_CONFIRMED &&
            is_wanted(rounds->run, finding) && !string_map_has(left, finding->path))
            mark(rounds, finding);
    }
}

void fix_rounds_run(Run *run, GArray *linters, const ObjectId *tested)
{
    g_autoptr(GPtrArray) fixers = g_ptr_array_new_with_free_func(fixer_free);
    g_autoptr(GTree) files = string_map_new((GDestroyNotify)fixed_file_free);
    Rounds rounds = {run, tested, .fixers = fixers, .files = files};
    for (guint i = 0; i < linters->len; i++) {
        if (g_array_index(linters, LinterRun, i).fixes != NULL)
            add_fixer(&rounds, &g_array_index(linters, LinterRun, i));
    }
    if (!run_rounds(&rounds))
        return;
    attach_patch(&rounds);
    FOR_EACH(const Fixer, fixer, fixers)
        mark_fixed(&rounds, fixer);
}
