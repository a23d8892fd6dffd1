#include "gate/base/glob.h"

#include <fnmatch.h>
#include <string.h>

#include "gate/base/regex.h"

/* Each pair of braces multiplies the patterns to try. */
enum { ALTERNATIVES_LIMIT = 20000 };

/* A folder such as `[id]` is typed as it is named. */
static bool match_segment(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, 0) == 0 || strcmp(pattern, name) == 0;
}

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
        } else if (*names != NULL && match_segment(*patterns, *names)) {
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

static bool match_alternatives(const char *pattern, const char *path, unsigned *tried)
{
    const char *close = strchr(pattern, '}');
    const char *open = close != NULL ? memrchr(pattern, '{', (size_t)(close - pattern)) : NULL;
    if (open == NULL)
        return ++*tried <= ALTERNATIVES_LIMIT && could_match(pattern, path) &&
               match_plain(pattern, path);
    for (const char *choice = open + 1; choice <= close && *tried <= ALTERNATIVES_LIMIT;) {
        int length = (int)strcspn(choice, ",}");
        g_autofree char *expanded = g_strdup_printf("%.*s%.*s%s", (int)(open - pattern), pattern,
                                                    length, choice, close + 1);
        if (match_alternatives(expanded, path, tried))
            return true;
        choice += length + 1;
    }
    return false;
}

bool glob_match_path(const char *pattern, const char *path)
{
    unsigned tried = 0;
    bool matches = match_alternatives(pattern, path, &tried);
    if (tried > ALTERNATIVES_LIMIT)
        regex_note_limit();
    return matches;
}

GStrv glob_split(const char *text)
{
    g_autoptr(GStrvBuilder) items = g_strv_builder_new();
    FOR_EACH_MATCH(match, REGEX("(?:(\\{(?:[^{}]++|(?1))*+})|\\[[^]\\n]*+]|\\\\,|[^,\\n])++"),
                   text) {
        g_autofree char *item = g_strstrip(g_match_info_fetch(match, 0));
        if (item[0] != '\0')
            g_strv_builder_add(items, item);
    }
    return g_strv_builder_end(items);
}

static char *composed(const char *text)
{
    return g_utf8_normalize(text, -1, G_NORMALIZE_NFC) ?: g_strdup(text);
}

/* The pattern as someone meant it who separates folders as Windows does, writes accents as macOS
 * does, or puts spaces between alternatives. */
static bool match_as_meant(const char *pattern, const char *path)
{
    if (strpbrk(pattern, "\\ ") == NULL && g_str_is_ascii(pattern))
        return false;
    g_autofree char *slashed =
        regex_replace(REGEX("\\\\++(?![] {},]|\\[[^]]*\\\\])"), pattern, "/");
    g_autofree char *tight = regex_remove(REGEX("(?<=[{,]) ++| ++(?=[,}])"), slashed);
    g_autofree char *meant = composed(tight);
    g_autofree char *name = g_utf8_validate(path, -1, NULL) ? composed(path) : g_strdup(path);
    return glob_match_path(meant, name);
}

static bool match_in_turn(Strings patterns, const char *path, bool matched, bool may_split)
{
    FOR_EACH_STRING(pattern, patterns) {
        bool negated = pattern[0] == '!';
        if (negated == matched &&
            (glob_match_path(pattern + negated, path) || match_as_meant(pattern + negated, path))) {
            matched = !negated;
        } else if (may_split &&
                   (strchr(pattern, '\n') || strstr(pattern, ", ") ||
                    strcspn(pattern, ",") < strcspn(pattern, "{") || strstr(pattern, "},"))) {
            g_auto(GStrv) items = glob_split(pattern);
            matched = match_in_turn((Strings)items, path, matched, false);
        }
    }
    return matched;
}

bool glob_match_paths(Strings patterns, const char *path)
{
    return match_in_turn(patterns, path, false, true);
}

bool glob_match_name(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, 0) == 0;
}

bool glob_match_any_case(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, FNM_CASEFOLD) == 0;
}
