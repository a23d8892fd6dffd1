#include "gate/git/patch.h"

#include "gate/base/glob.h"
#include "gate/base/text.h"
#include "gate/git/libgit2.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_diff, git_diff_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(git_buf, git_buf_dispose)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_patch, git_patch_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(git_merge_file_result, git_merge_file_result_free)

GString *patch_between(View *view, const ObjectId *before, const ObjectId *after, GError **error)
{
    g_autoptr(git_tree) old_tree = view_lookup_tree(view, before, error);
    g_autoptr(git_tree) new_tree = old_tree != NULL ? view_lookup_tree(view, after, error) : NULL;
    if (new_tree == NULL)
        return NULL;
    git_diff_options options = GIT_DIFF_OPTIONS_INIT;
    options.flags = GIT_DIFF_SHOW_BINARY;
    options.id_abbrev = OBJECT_ID_LENGTH;
    g_autoptr(git_diff) diff = NULL;
    g_auto(git_buf) text = {0};
    int result = git_diff_tree_to_tree(&diff, view_repository(view), old_tree, new_tree, &options);
    if (result == 0)
        result = git_diff_to_buf(&text, diff, GIT_DIFF_FORMAT_PATCH);
    return libgit2_check(result, error, "cannot write the patch")
               ? g_string_new_len(text.ptr, (gssize)text.size)
               : NULL;
}

/* Quoted if it must be, in the way of C, as Git reads it. */
static char *patch_path(const char *side, const char *path)
{
    g_autofree char *escaped = g_strescape(path, NULL);
    const char *quote = text_equal(escaped, path) && strchr(path, ' ') == NULL ? "" : "\"";
    return g_strconcat(quote, side, escaped, quote, NULL);
}

GString *patch_of_file(const char *path, const Blob *before, const Blob *after)
{
    libgit2_start();
    git_diff_options options = GIT_DIFF_OPTIONS_INIT;
    options.flags = GIT_DIFF_FORCE_TEXT;
    g_autoptr(git_patch) patch = NULL;
    g_auto(git_buf) text = {0};
    if (git_patch_from_buffers(&patch, before->bytes, before->size, "file", after->bytes,
                               after->size, "file", &options) != 0 ||
        git_patch_to_buf(&text, patch) != 0)
        return NULL;
    /* libgit2's own header names a mode. */
    const char *hunks = memmem(text.ptr, text.size, "\n@@ ", strlen("\n@@ "));
    if (hunks == NULL)
        return NULL;
    g_autofree char *old = patch_path("a/", path);
    g_autofree char *new = patch_path("b/", path);
    GString *out = g_string_new(NULL);
    g_string_printf(out, "diff --git %s %s\n--- %s\n+++ %s", old, new, old, new);
    return g_string_append_len(out, hunks, text.ptr + text.size - hunks);
}

static git_merge_file_input merge_input(const Blob *blob)
{
    return (git_merge_file_input){GIT_MERGE_FILE_INPUT_VERSION, blob->bytes, blob->size};
}

Blob *patch_carry_over(const Blob *before, const Blob *after, const Blob *other)
{
    libgit2_start();
    const git_merge_file_input sides[] = {merge_input(before), merge_input(other),
                                          merge_input(after)};
    g_auto(git_merge_file_result) merged = {0};
    if (git_merge_file(&merged, &sides[0], &sides[1], &sides[2], NULL) != 0 ||
        !merged.automergeable)
        return NULL;
    GString *text = g_string_new_len(merged.ptr, (gssize)merged.len);
    return blob_new_take(other->path, g_string_free(text, FALSE), merged.len);
}

/* Updates `ignored` by the rules of one folder, which is "" or ends in a slash. */
static void apply_ignore_file(View *view, const ObjectId *commit, const char *folder,
                              const char *path, bool *ignored)
{
    g_autofree char *name = g_strconcat(folder, ".gitignore", NULL);
    g_autoptr(Blob) rules = text_decode_take(view_read(view, commit, name, MIB, NULL), NULL);
    for (Line line = {0}; rules != NULL && text_next_line(rules, &line);) {
        g_autofree char *rule = g_strchomp(g_strndup(line.start, line.length));
        bool negated = rule[0] == '!';
        /* Braces are plain characters to Git, and expanding many would take for ever. */
        if (rule[0] != '#' && strchr(rule, '{') == NULL &&
            glob_match_path(rule + negated, path + strlen(folder)))
            *ignored = !negated;
    }
}

bool patch_path_is_ignored(View *view, const ObjectId *commit, const char *path)
{
    bool ignored = false;
    apply_ignore_file(view, commit, "", path, &ignored);
    for (const char *slash = path; (slash = strchr(slash, '/')) != NULL; slash++) {
        g_autofree char *folder = g_strndup(path, (size_t)(slash - path) + 1);
        apply_ignore_file(view, commit, folder, path, &ignored);
    }
    return ignored;
}
