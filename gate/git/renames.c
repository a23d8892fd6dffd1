/* A rename that is missed only makes a file look new, so every bound here errs that way. */
#include <git2/sys/hashsig.h>

#include "gate/base/pairing.h"
#include "gate/base/path.h"
#include "gate/git/tree.h"

enum {
    LEAST_SIMILARITY = 50, /* per cent, as in Git */
    PAIR_LIMIT = 250000,   /* deleted times added files that are all compared with each other */
};
#define COMPARED_SIZE_LIMIT (4 * MIB)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_hashsig, git_hashsig_free)

static bool is_deleted(const ChangedFile *file)
{
    return tree_file_is_regular(&file->before) && file->after.mode == FILE_ABSENT;
}

static bool is_added(const ChangedFile *file)
{
    return tree_file_is_regular(&file->after) && file->before.mode == FILE_ABSENT;
}

/* Leaves `deleted` absent on both sides, to be dropped. */
static void join(ChangedFile *added, ChangedFile *deleted)
{
    added->before = deleted->before;
    deleted->before = (TreeFile){0};
}

static git_hashsig *sign(View *view, const TreeFile *file)
{
    g_autoptr(Blob) blob = view_load(view, file, COMPARED_SIZE_LIMIT, NULL);
    git_hashsig *signature = NULL;
    if (blob != NULL && blob->size > 0)
        git_hashsig_create(&signature, blob->bytes, blob->size,
                           GIT_HASHSIG_SMART_WHITESPACE | GIT_HASHSIG_ALLOW_SMALL_FILES);
    return signature;
}

static int similarity(const git_hashsig *left, const git_hashsig *right)
{
    return left != NULL && right != NULL ? git_hashsig_compare(left, right) : 0;
}

typedef enum { SAME_CONTENT_AND_NAME, SAME_CONTENT, SAME_NAME } RenameKey;

static char *key_of(const TreeFile *file, RenameKey by)
{
    return g_strconcat(by != SAME_NAME ? file->id.hex : "",
                       by != SAME_CONTENT ? path_name(file->path) : "", NULL);
}

static bool are_similar(View *view, const ChangedFile *deleted, const ChangedFile *added)
{
    g_autoptr(git_hashsig) before = sign(view, &deleted->before);
    g_autoptr(git_hashsig) after = sign(view, &added->after);
    return similarity(before, after) >= LEAST_SIMILARITY;
}

/* Pairs files that share a key, in the order of their paths. */
static void join_by_key(View *view, GPtrArray *files, RenameKey by)
{
    g_autoptr(Unpaired) waiting = unpaired_new();
    FOR_EACH(ChangedFile, file, files) {
        g_autofree char *key = is_deleted(file) ? key_of(&file->before, by) : NULL;
        unpaired_add(waiting, key, file);
    }
    FOR_EACH(ChangedFile, file, g_tree_nnodes(waiting) > 0 ? files : NULL) {
        g_autofree char *key = is_added(file) ? key_of(&file->after, by) : NULL;
        ChangedFile *deleted = unpaired_peek(waiting, key);
        if (deleted != NULL && (by != SAME_NAME || are_similar(view, deleted, file)))
            join(file, unpaired_take(waiting, key));
    }
}

static GPtrArray *select_files(GPtrArray *files, bool (*wanted)(const ChangedFile *file))
{
    GPtrArray *selected = g_ptr_array_new();
    FOR_EACH(ChangedFile, file, files) {
        if (wanted(file))
            g_ptr_array_add(selected, file);
    }
    return selected;
}

static void join_by_similarity(View *view, GPtrArray *files)
{
    g_autoptr(GPtrArray) deleted = select_files(files, is_deleted);
    g_autoptr(GPtrArray) added = select_files(files, is_added);
    size_t pairs = (size_t)deleted->len * added->len;
    if (pairs == 0 || pairs > PAIR_LIMIT)
        return;
    g_autoptr(GPtrArray) signatures =
        g_ptr_array_new_with_free_func((GDestroyNotify)git_hashsig_free);
    FOR_EACH(const ChangedFile, file, deleted)
        g_ptr_array_add(signatures, sign(view, &file->before));
    FOR_EACH(ChangedFile, file, added) {
        g_autoptr(git_hashsig) signature = sign(view, &file->after);
        ChangedFile *best = NULL;
        int best_score = LEAST_SIMILARITY - 1;
        for (size_t i = 0; i < deleted->len; i++) {
            int score =
                is_deleted(deleted->pdata[i]) ? similarity(signatures->pdata[i], signature) : 0;
            if (score > best_score) {
                best_score = score;
                best = deleted->pdata[i];
            }
        }
        if (best != NULL)
            join(file, best);
    }
}

void tree_find_renames(View *view, GPtrArray *files)
{
    for (RenameKey by = SAME_CONTENT_AND_NAME; by <= SAME_NAME; by++)
        join_by_key(view, files, by);
    join_by_similarity(view, files);

    unsigned kept = 0;
    for (unsigned i = 0; i < files->len; i++) {
        ChangedFile *file = g_steal_pointer(&files->pdata[i]);
        if (file->before.mode == FILE_ABSENT && file->after.mode == FILE_ABSENT)
            changed_file_free(file);
        else
            files->pdata[kept++] = file;
    }
    g_ptr_array_set_size(files, (int)kept);
}
