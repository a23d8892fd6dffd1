#include "checks/tests/patterns.h"

GStrv pattern_groups(const GRegex *pattern, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (text == NULL || !g_regex_match(pattern, text, 0, &match))
        return NULL;
    int count = g_regex_get_capture_count(pattern) + 1;
    GStrv groups = g_new0(char *, count + 1);
    for (int i = 0; i < count; i++) {
        char *group = g_match_info_fetch(match, i);
        groups[i] = group != NULL ? group : g_strdup("");
    }
    return groups;
}

char *pattern_capture(const GRegex *pattern, const char *text)
{
    g_auto(GStrv) groups = pattern_groups(pattern, text);
    return groups != NULL ? g_strdup(groups[1]) : NULL;
}

void pattern_collect(const GRegex *pattern, const char *text, GTree *found)
{
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *group = g_match_info_fetch(match, 1);
        if (!text_empty(group))
            string_map_put(found, group, NULL);
    }
}

char *pattern_remove(const GRegex *pattern, const char *text)
{
    char *rest = g_regex_replace_literal(pattern, text, -1, 0, "", 0, NULL);
    return rest != NULL ? rest : g_strdup(text);
}

char *pattern_remove_colours(const char *text)
{
    if (strchr(text, '[') == NULL)
        return g_strdup(text);
    /* XML cannot hold the escape byte, so it arrives there as U+FFFD or spelt out. */
    return pattern_remove(REGEX("(?:\\x1b|\\xEF\\xBF\\xBD|#x1B)\\[[0-9;]{0,32}[mK]"), text);
}
