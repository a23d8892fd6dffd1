#include <criterion/criterion.h>

#include "gate/base/glob.h"
#include "gate/base/regex.h"

Test(glob, paths_match_as_in_gitignore)
{
    const struct {
        const char *pattern, *path;
        bool matches;
    } cases[] = {
        {"*.py", "a/b/c.py", true},
        {"*.py", "a/b/c.pyc", false},
        {"src/*.c", "src/a.c", true},
        {"src/*.c", "src/x/a.c", false},
        {"src/*.c", "lib/src/a.c", false},
        {"src/**/*.c", "src/a.c", true},
        {"src/**/*.c", "src/x/y/a.c", true},
        {"src/**", "src/a", true},
        {"src/**", "src", false},
        {"vendor", "a/vendor/b.js", true},
        {"vendor/", "vendor", false},
        {"vendor/", "a/vendor/b", true},
        {"/vendor", "a/vendor/b", false},
        {"./src/a.c", "src/a.c", true},
        {"*.{js,ts}", "a/b.ts", true},
        {"*.{js,ts}", "a/b.go", false},
        {"{a,{b,c}}/x", "c/x", true},
        {"test_[a-c].py", "test_b.py", true},
        {"**", ".hidden/file", true},
        {"", "a", false},
        {"**/a/**/b", "x/a/y/a/z/b", true},
        {"a\\*b", "a*b", true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        cr_expect_eq(glob_match_path(cases[i].pattern, cases[i].path), cases[i].matches, "%s on %s",
                     cases[i].pattern, cases[i].path);
}

Test(glob, the_last_matching_pattern_decides)
{
    Strings patterns = STRINGS("src/**", "!src/generated/**", "src/generated/keep.c");
    cr_expect(glob_match_paths(patterns, "src/a.c"));
    cr_expect_not(glob_match_paths(patterns, "src/generated/a.c"));
    cr_expect(glob_match_paths(patterns, "src/generated/keep.c"));
    cr_expect_not(glob_match_paths(NULL, "src/a.c"));
}

Test(glob, a_flood_of_alternatives_is_refused_and_is_no_mismatch)
{
    g_autoptr(GString) pattern = g_string_new(NULL);
    for (int groups = 1; groups <= 18; groups++) {
        g_string_append(pattern, "{a,b}");
        cr_expect_not(glob_match_path(pattern->str, "c"));
        cr_expect_eq(regex_check(NULL), groups <= 14, "%d groups", groups);
    }
}
