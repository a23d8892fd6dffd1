#include "gate/base/glob.h"

#include <fnmatch.h>
#include <string.h>

static bool match_segments(char **patterns, char **names)
{
    /* Only the latest `**` is ever retried, so the time is bounded by the product of lengths. */
    char **after_stars = NULL;
    char **retry = NULL;
    while (*patterns != NULL) {
        if (strcmp(*patterns, "**") == 0) {
            after_stars = ++patterns;
            retry = names;
            if (*patterns == NULL)
                return *names != NULL;
        } else if (*names != NULL && fnmatch(*patterns, *names, 0) == 0) {
            patterns++;
            names++;
        } else if (after_stars != NULL && *retry != NULL) {
            patterns = after_stars;
            names = ++retry;
        } else {
            return false;
        }
    }
    return true;
}

static bool match_plain(const char *pattern, const char *path)
{
    const char *slash = strchr(pattern, '/');
    bool anchored = slash != NULL && slash[1] != '\0';
    if (g_str_has_prefix(pattern, "./"))
        pattern += 2;
    else if (pattern[0] == '/')
        pattern++;
    if (pattern[0] == '\0')
        return false;
    g_autofree char *whole = g_strconcat(anchored ? "" : "**/", pattern,
                                         g_str_has_suffix(pattern, "/") ? "**" : "", NULL);
    g_auto(GStrv) patterns = g_strsplit(whole, "/", -1);
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    return match_segments(patterns, names);
}

/* Most paths lack the pattern's longest plain run, which spares splitting them. */
static bool could_match(const char *pattern, const char *path)
{
    const char *longest = pattern;
    size_t longest_length = 0;
    for (const char *run = pattern; *run != '\0' && *run != '[' && *run != '\\';) {
        size_t length = strcspn(run, "*?[\\/");
        if (length > longest_length && !(length == 1 && *run == '.')) {
            longest = run;
            longest_length = length;
        }
        run += MAX(length, 1);
    }
    return memmem(path, strlen(path), longest, longest_length) != NULL;
}

bool glob_match_path(const char *pattern, const char *path)
{
    const char *close = strchr(pattern, '}');
    const char *open = close != NULL ? memrchr(pattern, '{', (size_t)(close - pattern)) : NULL;
    if (open == NULL)
        return could_match(pattern, path) && match_plain(pattern, path);
    for (const char *choice = open + 1; choice <= close;) {
        int length = (int)strcspn(choice, ",}");
        g_autofree char *expanded = g_strdup_printf("%.*s%.*s%s", (int)(open - pattern), pattern,
                                                    length, choice, close + 1);
        if (glob_match_path(expanded, path))
            return true;
        choice += length + 1;
    }
    return false;
}

bool glob_match_paths(Strings patterns, const char *path)
{
    bool matched = false;
    FOR_EACH_STRING(pattern, patterns) {
        bool negated = pattern[0] == '!';
        if (negated == matched && glob_match_path(pattern + negated, path))
            matched = !negated;
    }
    return matched;
}

bool glob_match_name(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, 0) == 0;
}

bool glob_match_any_case(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, FNM_CASEFOLD) == 0;
}
