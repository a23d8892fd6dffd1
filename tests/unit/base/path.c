#include "gate/base/path.h"

#include <criterion/criterion.h>

Test(path, going_up_ends_at_the_top)
{
    char folder[] = "a/b";
    cr_assert(path_go_up(folder));
    cr_assert_str_eq(folder, "a");
    cr_assert(path_go_up(folder));
    cr_assert_str_eq(folder, ".");
    cr_assert_not(path_go_up(folder));
}

Test(path, a_target_cannot_leave_the_repository)
{
    g_autofree char *inside = path_resolve("a/b/list.txt", "..\\../base.txt");
    cr_assert_str_eq(inside, "base.txt");
    FOR_EACH_STRING(target, STRINGS("../../x", "/etc/x", "https://e.example/x", ".."))
        cr_assert_null(path_resolve("a/list.txt", target), "%s", target);
}
