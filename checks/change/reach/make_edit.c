#include "checks/change/reach/make_edit.h"

#include "checks/project/make/variables.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

typedef struct {
    GTree *added, *deleted; /* names of files, without their extensions */
    bool may_exclude;       /* some list says what to leave out, so a longer one can check less */
} Lists;

static char *stem_of(const char *path)
{
    return g_strndup(path_name(path), strcspn(path_name(path), "."));
}

static bool has_stem(GTree *stems, const char *word)
{
    g_autofree char *stem = stem_of(word);
    return regex_finds(REGEX("^(\\$\\(\\w++\\)/)?\\w[\\w./-]*+$"), word) &&
           string_map_has(stems, stem);
}

static const char *extension_of(const char *word)
{
    return strrchr(path_name(word), '.') ?: "";
}

/* Beside its like, a word is one more item of a list, and not the first. */
static bool is_new_item(const Lists *lists, Strings word, bool is_after_first)
{
    const char *extension = extension_of(*word);
    bool is_source = regex_finds(REGEX("^[\\w$][\\w$()./-]*\\.(c|cc|cpp|h|o)$"), *word);
    if (lists->may_exclude || !is_after_first || word[-1][0] == '-' ||
        !(is_source || has_stem(lists->added, *word)))
        return false;
    return (regex_finds(REGEX("[\\w)]$"), word[-1]) &&
            text_equal(extension, extension_of(word[-1]))) ||
           (!text_empty(extension) && word[1] != NULL &&
            text_equal(extension, extension_of(word[1])));
}

static bool say_the_same(const Lists *lists, const MakeStatement *old, const MakeStatement *new)
{
    if (old == NULL || new == NULL || old->kind != new->kind || old->depth != new->depth)
        return false;
    const GRegex *version = REGEX("^(\\w+_)?(VERSION|MAJOR|MINOR|PATCH)\\s*+[:?]?=\\s*+[\\d.]++$");
    if (text_equal(old->names, new->names) && regex_finds(version, old->text) &&
        regex_finds(version, new->text))
        return true;
    /* The lines of a definition are commands of their own. */
    if (strchr(old->text, '\n') != NULL || strchr(new->text, '\n') != NULL)
        return text_equal(old->text, new->text);
    g_auto(GStrv) olds = make_split_words(old->text);
    g_auto(GStrv) news = make_split_words(new->text);
    Strings left = (Strings)olds;
    for (Strings right = (Strings)news; *left != NULL || *right != NULL;) {
        bool is_kept = text_equal(*left, *right);
        bool is_gone = !is_kept && *left != NULL && left != (Strings)olds &&
                       (*extension_of(*left) != '\0' || old->kind != MAKE_RECIPE) &&
                       has_stem(lists->deleted, *left);
        if (!is_kept && !is_gone &&
            (*right == NULL || !is_new_item(lists, right, right != (Strings)news)))
            return false;
        left += is_kept || is_gone;
        right += !is_gone;
    }
    return true;
}

static GPtrArray *used_statements(const MakeRun *run, Lists *lists)
{
    GPtrArray *used = g_ptr_array_new();
    FOR_EACH(MakeStatement, statement, run->statements) {
        if (!statement->is_used)
            continue;
        g_ptr_array_add(used, statement);
        lists->may_exclude |= regex_finds(
            REGEX("(?i)filter-out|skip|ignore|exclu|omit|deselect|xfail|grep -v"), statement->text);
    }
    return used;
}

static void list_stems(const Change *change, const Lists *lists)
{
    FOR_EACH(const ChangedFile, file, change->files) {
        if (text_equal(file->before.path, file->after.path) && file->before.mode != FILE_ABSENT &&
            file->after.mode != FILE_ABSENT)
            continue;
        g_autofree char *old = file->before.mode != FILE_ABSENT ? stem_of(file->before.path) : NULL;
        g_autofree char *new = file->after.mode != FILE_ABSENT ? stem_of(file->after.path) : NULL;
        if (old != NULL && !text_equal(old, new))
            string_map_add(lists->deleted, old);
        if (new != NULL && !text_equal(old, new))
            string_map_add(lists->added, new);
    }
}

MakeEdit make_edit_find(const MakeRun *before, const MakeRun *after, const Change *change)
{
    g_autoptr(GTree) added = string_map_new(NULL);
    g_autoptr(GTree) deleted = string_map_new(NULL);
    Lists lists = {added, deleted};
    list_stems(change, &lists);
    g_autoptr(GPtrArray) olds = used_statements(before, &lists);
    g_autoptr(GPtrArray) news = used_statements(after, &lists);
    for (guint i = 0; i < MAX(olds->len, news->len); i++) {
        if (!say_the_same(&lists, list_at(olds, i), list_at(news, i)))
            return (MakeEdit){true, list_at(olds, i), list_at(news, i)};
    }
    bool differs = before->is_partial || after->is_partial;
    /* A target that is no longer phony does nothing if a file has its name. */
    FOR_EACH_NODE(target, before->phony)
        differs |= !string_map_has(after->phony, g_tree_node_key(target));
    return (MakeEdit){differs};
}
