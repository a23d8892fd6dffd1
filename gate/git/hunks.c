#include "gate/git/hunks.h"

#include "gate/base/text.h"
#include "gate/git/libgit2.h"

static int add_hunk(G_GNUC_UNUSED const git_diff_delta *delta, const git_diff_hunk *found,
                    void *data)
{
    /* Git names the line before an empty side. */
    const Hunk hunk = {found->old_start + (found->old_lines == 0), found->old_lines,
                       found->new_start + (found->new_lines == 0), found->new_lines};
    g_array_append_val((Hunks *)data, hunk);
    return 0;
}

static unsigned count_lines(const Blob *text)
{
    Line line = {0};
    while (text_next_line(text, &line))
        ;
    return line.number;
}

Hunks *hunks_between(const Blob *before, const Blob *after, GError **error)
{
    libgit2_start();
    g_autoptr(Hunks) hunks = g_array_new(FALSE, FALSE, sizeof(Hunk));
    if ((before->size == 0) != (after->size == 0)) {
        const Hunk whole = {1, count_lines(before), 1, count_lines(after)};
        return g_array_append_val(g_steal_pointer(&hunks), whole);
    }
    git_diff_options options = GIT_DIFF_OPTIONS_INIT;
    options.flags = GIT_DIFF_FORCE_TEXT | GIT_DIFF_INDENT_HEURISTIC;
    options.context_lines = 0;
    int result = git_diff_buffers(before->bytes, before->size, "before", after->bytes, after->size,
                                  "after", &options, NULL, NULL, add_hunk, NULL, hunks);
    return libgit2_check(result, error, "cannot compare the versions of %s",
                         after->path != NULL ? after->path : before->path)
               ? g_steal_pointer(&hunks)
               : NULL;
}

/* The index of the first hunk that ends after `line` on the old or the new side. */
static unsigned first_ending_after(const Hunks *hunks, unsigned line, bool old_side)
{
    unsigned low = 0;
    for (unsigned high = hunks->len; low < high;) {
        unsigned middle = low + (high - low) / 2;
        const Hunk *hunk = &g_array_index(hunks, Hunk, middle);
        unsigned end =
            old_side ? hunk->old_start + hunk->old_count : hunk->new_start + hunk->new_count;
        if (end > line)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

unsigned hunks_find(const Hunks *hunks, unsigned line, bool old_side)
{
    unsigned index = first_ending_after(hunks, line, old_side);
    const Hunk *hunk = index < hunks->len ? &g_array_index(hunks, Hunk, index) : NULL;
    return hunk != NULL && (old_side ? hunk->old_start : hunk->new_start) <= line ? index + 1 : 0;
}

bool hunks_add_lines(const Hunks *hunks, unsigned first, unsigned last)
{
    for (unsigned i = first_ending_after(hunks, first, false); i < hunks->len; i++) {
        const Hunk *hunk = &g_array_index(hunks, Hunk, i);
        if (hunk->new_start > last || hunk->new_count > 0)
            return hunk->new_start <= last;
    }
    return false;
}

unsigned hunks_follow_line(const Hunks *hunks, unsigned old_line)
{
    unsigned index = first_ending_after(hunks, old_line, true);
    if (index < hunks->len && g_array_index(hunks, Hunk, index).old_start <= old_line)
        return 0;
    if (index == 0)
        return old_line;
    const Hunk *above = &g_array_index(hunks, Hunk, index - 1);
    return old_line - (above->old_start + above->old_count) + above->new_start + above->new_count;
}
