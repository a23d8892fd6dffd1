#include <criterion/criterion.h>

#include "gate/git/hunks.h"

Test(hunks, lines_are_followed_across_insertions_edits_and_removals)
{
    const Blob before = blob_of_string("file", "a\nb\nc\nd\ne\nf\n");
    const Blob after = blob_of_string("file", "new\na\nB\nc\ne\nf\n");
    g_autoptr(Hunks) hunks = hunks_between(&before, &after, NULL);
    const unsigned now[] = {2, 0, 4, 0, 5, 6};
    const bool added[] = {true, false, true, false, false, false};
    for (unsigned line = 1; line <= G_N_ELEMENTS(now); line++) {
        cr_expect_eq(hunks_follow_line(hunks, line), now[line - 1], "line %u", line);
        cr_expect_eq(hunks_add_lines(hunks, line, line), added[line - 1], "line %u", line);
    }
    cr_expect_not(hunks_add_lines(hunks, 4, 6));
}

Test(hunks, a_nul_does_not_make_a_file_binary)
{
    g_autoptr(Hunks) hunks =
        hunks_between(&(Blob){"file", "\0\n", 2}, &(Blob){"file", "\0\nx\n", 4}, NULL);
    cr_expect(hunks_add_lines(hunks, 2, 2));
}
