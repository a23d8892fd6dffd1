#include "gate/git/commit.h"

#include "gate/git/libgit2.h"

static GStrv read_trailers(const char *message)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    git_message_trailer_array found = {0};
    if (git_message_trailers(&found, message) == 0) {
        for (size_t i = 0; i < found.count; i++) {
            g_autofree char *line =
                g_strdup_printf("%s: %s", found.trailers[i].key, found.trailers[i].value);
            g_strv_builder_add(lines, line);
        }
        git_message_trailer_array_free(&found);
    }
    return g_strv_builder_end(lines);
}

Commit *commit_load(View *view, const ObjectId *id, GError **error)
{
    g_autoptr(git_commit) found = view_lookup_commit(view, id, error);
    if (found == NULL)
        return NULL;
    const git_signature *author = git_commit_author(found);
    Commit *commit = g_new(Commit, 1);
    *commit = (Commit){
        .id = *id,
        .tree = object_id_of(git_commit_tree_id(found)),
        .parents = g_array_new(FALSE, FALSE, sizeof(ObjectId)),
        .message = g_strdup(git_commit_message_raw(found)),
        .author = g_strdup_printf("%s <%s>", author->name, author->email),
        .trailers = read_trailers(git_commit_message(found)),
    };
    for (unsigned i = 0; i < git_commit_parentcount(found); i++) {
        ObjectId parent = object_id_of(git_commit_parent_id(found, i));
        g_array_append_val(commit->parents, parent);
    }
    return commit;
}

void commit_free(Commit *commit)
{
    g_array_unref(commit->parents);
    g_free(commit->message);
    g_free(commit->author);
    g_strfreev(commit->trailers);
    g_free(commit);
}

/* Written by hand with the last parent's time, so the same inputs always give the same id. */
static bool write_commit(View *view, const git_oid *tree, const ObjectId *parent,
                         const ObjectId *merged, ObjectId *made, GError **error)
{
    g_autoptr(git_commit) last = view_lookup_commit(view, merged != NULL ? merged : parent, error);
    if (last == NULL)
        return false;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "tree %s\nparent %s\n", object_id_of(tree).hex, parent->hex);
    if (merged != NULL)
        g_string_append_printf(text, "parent %s\n", merged->hex);
    FOR_EACH_STRING(role, STRINGS("author", "committer"))
        g_string_append_printf(text, "%s gate <gate@localhost> %lld +0000\n", role,
                               (long long)MAX(git_commit_time(last), 0));
    g_string_append(text, "\nThe tree under test\n");

    g_autoptr(git_odb) objects = NULL;
    git_oid oid = {0};
    int result = git_repository_odb(&objects, view_repository(view));
    if (result == 0)
        result = git_odb_write(&oid, objects, text->str, text->len, GIT_OBJECT_COMMIT);
    *made = object_id_of(&oid);
    return libgit2_check(result, error, "cannot write a commit to the temporary folder");
}

bool commit_with_tree(View *view, const ObjectId *parent, const ObjectId *tree, ObjectId *made,
                      GError **error)
{
    git_oid oid = oid_of(tree);
    return write_commit(view, &oid, parent, NULL, made, error);
}

static int put_file(git_index *index, const TreeFile *file)
{
    if (file->mode == FILE_ABSENT) {
        int result = git_index_remove(index, file->path, 0);
        return result == GIT_ENOTFOUND ? 0 : result;
    }
    const git_index_entry entry = {.path = file->path, .mode = file->mode, .id = oid_of(&file->id)};
    return git_index_add(index, &entry);
}

bool commit_with_files(View *view, const ObjectId *parent, const GPtrArray *files, ObjectId *made,
                       GError **error)
{
    g_autoptr(git_tree) tree = view_lookup_tree(view, parent, error);
    g_autoptr(git_index) index = NULL;
    if (tree == NULL || !libgit2_check(git_index_new(&index), error, "cannot make an index") ||
        !libgit2_check(git_index_read_tree(index, tree), error, "cannot read %.7s", parent->hex))
        return false;
    FOR_EACH(const TreeFile, file, files) {
        if (!libgit2_check(put_file(index, file), error, "cannot put %s in a tree", file->path))
            return false;
    }
    git_oid oid;
    return libgit2_check(git_index_write_tree_to(&oid, index, view_repository(view)), error,
                         "cannot write a tree to the temporary folder") &&
           write_commit(view, &oid, parent, NULL, made, error);
}

bool commit_merge_pair(View *view, const ObjectId *into, const ObjectId *other, ObjectId *made,
                       bool *conflict, GError **error)
{
    g_autoptr(git_commit) ours = view_lookup_commit(view, into, error);
    g_autoptr(git_commit) theirs = ours ? view_lookup_commit(view, other, error) : NULL;
    if (theirs == NULL)
        return false;
    git_merge_options options = GIT_MERGE_OPTIONS_INIT;
    options.flags |= GIT_MERGE_FAIL_ON_CONFLICT | GIT_MERGE_SKIP_REUC;
    g_autoptr(git_index) index = NULL;
    int result = git_merge_commits(&index, view_repository(view), ours, theirs, &options);
    *conflict = result == GIT_EMERGECONFLICT;
    git_oid oid;
    return *conflict ||
           (libgit2_check(result, error, "cannot merge %.7s into %.7s", other->hex, into->hex) &&
            libgit2_check(git_index_write_tree_to(&oid, index, view_repository(view)), error,
                          "cannot write the merged tree to the temporary folder") &&
            write_commit(view, &oid, into, other, made, error));
}

bool commit_merge(View *view, const Change *change, ObjectId *made, bool *conflict, GError **error)
{
    *conflict = false;
    *made = change->head;
    return change->kind != CHANGE_PULL || object_id_equal(&change->base, &change->merge_base) ||
           commit_merge_pair(view, &change->base, &change->head, made, conflict, error);
}
