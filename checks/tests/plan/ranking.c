#include "checks/tests/plan/ranking.h"

#include "checks/project/path_kind.h"
#include "checks/tests/plan/import_graph.h"
#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"
#include "gate/git/commit.h"

enum { SHARE_OF_SUITE = 4, CHOICE_LIMIT = 8, HISTORY_COMMITS = 200, SWEEPING_COMMIT_FILES = 30 };

/* Points add up; the reason that is shown is the one worth most. */
enum {
    POINTS_EDITED = 1000,
    POINTS_HINT = 500,
    POINTS_NAME = 60,
    POINTS_IMPORT = 48, /* divided by the square of the distance */
    POINTS_HISTORY = 10,
    POINTS_COMMIT = 3, /* more for each commit, up to HISTORY_COUNTED */
    HISTORY_COUNTED = 16,
};

typedef struct {
    char *unit, *reason;
    unsigned points, reason_points;
} Candidate;

typedef struct {
    const FoundSuite *suite;
    const Change *change;
    GPtrArray *sources; /* the paths of changed files that are not tests */
    GTree *by_subject;  /* what a test of each source would be named after, to that source */
    GTree *imports;     /* path to ImportPath */
    GTree *history;     /* path to the number of commits that it shares with the sources */
} Signals;

static void candidate_free(void *data)
{
    Candidate *candidate = data;
    g_free(candidate->unit);
    g_free(candidate->reason);
    g_free(candidate);
}

static void award(Candidate *candidate, unsigned points, const char *words, const char *source)
{
    candidate->points += points;
    if (points <= candidate->reason_points)
        return;
    candidate->reason_points = points;
    if (source != NULL)
        text_setf(&candidate->reason, "%s `%s`", words, path_name(source));
    else
        text_set(&candidate->reason, words);
}

static void count_companions(const GPtrArray *files, const GPtrArray *sources, GTree *counts)
{
    bool related = false;
    if (files == NULL || files->len > SWEEPING_COMMIT_FILES)
        return;
    FOR_EACH(const ChangedFile, file, files)
        related |= list_has_string(sources, file->path);
    if (!related)
        return;
    FOR_EACH(const ChangedFile, file, files)
        string_map_tally(counts, file->path);
}

/* A shallow clone has less history, which only makes the ranking less sharp. */
static GTree *read_history(View *view, const ObjectId *start, const GPtrArray *sources)
{
    GTree *counts = string_map_new(NULL);
    ObjectId at = *start;
    for (int i = 0; i < HISTORY_COMMITS && sources->len > 0; i++) {
        g_autoptr(Commit) commit = commit_load(view, &at, NULL);
        if (commit == NULL || commit->parents->len == 0)
            break;
        at = g_array_index(commit->parents, ObjectId, 0);
        g_autoptr(GPtrArray) files = tree_diff(view, &at, &commit->id, NULL);
        count_companions(files, sources, counts);
    }
    return counts;
}

/* What a test of this file is named after: "cart" for cart.py, test_cart.py and CartTest.java. In
 * Go, where a unit is a folder, that is the folder. */
static char *subject_of(const char *path)
{
    if (g_str_has_suffix(path, ".go"))
        return g_path_get_dirname(path);
    g_autofree char *module = imports_module_name(path);
    g_autofree char *subject =
        regex_remove(REGEX("(?i)^_*(tests?[_-]?)?|[_-]?(tests?|spec)$"), module);
    return g_ascii_strdown(subject, -1);
}

static void award_hints(const Signals *signals, const char *path, Candidate *candidate)
{
    FOR_EACH(const Hint, hint, signals->suite->settings.first) {
        bool named =
            glob_match_paths(hint->values, path) || glob_match_paths(hint->values, candidate->unit);
        if (named && change_touches(signals->change, STRINGS(hint->key)))
            award(candidate, POINTS_HINT, "named by `first` for", hint->key);
    }
}

static void score(const Signals *signals, const char *path, Candidate *candidate)
{
    if (change_find_file(signals->change, path) != NULL)
        award(candidate, POINTS_EDITED, "edited in this change", NULL);
    award_hints(signals, path, candidate);
    g_autofree char *subject = subject_of(path);
    const char *source = g_tree_lookup(signals->by_subject, subject);
    if (source != NULL)
        award(candidate, POINTS_NAME,
              g_str_has_suffix(path, ".go") ? "in the package of" : "named after", source);
    const ImportPath *import = g_tree_lookup(signals->imports, path);
    if (import != NULL)
        award(candidate, POINTS_IMPORT / (import->distance * import->distance),
              import->distance == 1 ? "imports" : "indirectly imports", import->source);
    unsigned commits = GPOINTER_TO_UINT(g_tree_lookup(signals->history, path));
    if (commits > 0)
        award(candidate, POINTS_HISTORY + POINTS_COMMIT * MIN(commits, HISTORY_COUNTED),
              "changed together with this code before", NULL);
}

static int compare_candidates(const void *left, const void *right)
{
    const Candidate *one = *(Candidate *const *)left;
    const Candidate *other = *(Candidate *const *)right;
    if (one->points != other->points)
        return one->points > other->points ? -1 : 1;
    return strcmp(one->unit, other->unit);
}

static GPtrArray *rank(const Signals *signals, const Project *head)
{
    GPtrArray *candidates = g_ptr_array_new_with_free_func(candidate_free);
    FOR_EACH(const TreeFile, file, head->files) {
        char *unit = suite_unit_of(signals->suite, head, file->path);
        if (unit == NULL)
            continue;
        Candidate *candidate = g_new0(Candidate, 1);
        candidate->unit = unit;
        score(signals, file->path, candidate);
        g_ptr_array_add(candidates, candidate);
    }
    g_ptr_array_sort(candidates, compare_candidates);
    return candidates;
}

static json_t *choose(const GPtrArray *candidates, size_t unit_count)
{
    size_t room = CLAMP(unit_count / SHARE_OF_SUITE, 1, CHOICE_LIMIT);
    g_autoptr(GTree) taken = string_map_new(NULL);
    json_t *chosen = json_array();
    FOR_EACH(const Candidate, candidate, candidates) {
        bool edited = candidate->reason_points == POINTS_EDITED;
        bool required = candidate->reason_points >= POINTS_HINT;
        if (candidate->points == 0 || (!required && json_array_size(chosen) >= room))
            break;
        if (string_map_has(taken, candidate->unit))
            continue;
        string_map_put(taken, candidate->unit, NULL);
        json_array_append_new(chosen, json_pack("{sssosb}", "unit", candidate->unit, "reason",
                                                json_text(candidate->reason), "edited", edited));
    }
    return chosen;
}

json_t *ranking_choose(const FoundSuite *suite, const Project *head, const Change *change,
                       size_t unit_count)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_autoptr(GTree) by_subject = string_map_new(NULL);
    FOR_EACH(const ChangedFile, file, change->files) {
        g_autofree char *unit = suite_unit_of(suite, head, file->path);
        if (unit != NULL || path_is_prose(file->path))
            continue;
        g_autofree char *subject = subject_of(file->path);
        g_ptr_array_add(sources, (char *)file->path);
        string_map_put(by_subject, subject, (char *)file->path);
    }
    g_autoptr(GTree) imports = imports_trace(head, suite->dir, sources);
    g_autoptr(GTree) history = read_history(head->view, &change->merge_base, sources);
    const Signals signals = {suite, change, sources, by_subject, imports, history};
    g_autoptr(GPtrArray) candidates = rank(&signals, head);
    return choose(candidates, unit_count);
}
