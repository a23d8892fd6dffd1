#include "checks/tests/runners/test_files.h"

#include "gate/base/regex.h"

enum { GROUP_DEPTH = 8, LIST_LIMIT = 256 };

#define ANY_FOLDERS "(?:[^/]++/)*"

typedef struct {
    GString *pattern;
    char repeats[GROUP_DEPTH]; /* what follows each open group, or NUL */
    size_t depth;
} Translation;

static size_t open_group(Translation *self, char repeat, size_t length)
{
    if (self->depth == GROUP_DEPTH)
        return 0;
    self->repeats[self->depth++] = repeat;
    g_string_append(self->pattern, "(?:");
    return length;
}

static size_t put(Translation *self, const char *pattern, size_t length)
{
    g_string_append(self->pattern, pattern);
    return length;
}

/* Returns how many bytes it took, or 0 if they mean something that it does not know. */
static size_t translate_part(Translation *self, const char *at)
{
    if (strchr("?*+@!", at[0]) != NULL && at[1] == '(')
        return at[0] == '!' ? 0 : open_group(self, at[0] == '@' ? '\0' : at[0], 2);
    if (*at == '{' || *at == '(')
        return open_group(self, '\0', 1);
    if (self->depth > 0 && (*at == '}' || *at == ')'))
        return put(self, (char[]){')', self->repeats[--self->depth], '\0'}, 1);
    if (self->depth > 0 && (*at == ',' || *at == '|'))
        return put(self, "|", 1);
    if (g_str_has_prefix(at, "**/"))
        return put(self, ANY_FOLDERS, strlen("**/"));
    if (text_equal(at, "**"))
        return put(self, ".*", strlen("**"));
    if (*at == '*' || *at == '?')
        return put(self, *at == '*' ? "[^/]*" : "[^/]", 1);
    g_autofree char *set = regex_capture(REGEX("^(\\[[\\w-]++])"), at);
    g_autofree char *plain = g_strdup_printf("\\x%02x", (unsigned char)*at);
    return set != NULL ? put(self, set, strlen(set)) : put(self, plain, 1);
}

static bool translate(GString *pattern, const char *glob)
{
    Translation self = {pattern};
    for (size_t taken; *glob != '\0'; glob += taken) {
        if ((taken = translate_part(&self, glob)) == 0)
            return false;
    }
    return self.depth == 0;
}

/* Any name at all, in a folder that is not named for tests. */
static bool takes_source(const char *glob)
{
    return regex_finds(REGEX("(^|/)\\*++([.?@+(][^*/]*+)?$"), glob) &&
           !regex_finds(REGEX("(?i)test|spec|check|e2e|(^|/)t/"), glob);
}

static GRegex *compile(const char *pattern)
{
    return g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
}

GRegex *test_files_from_globs(Strings globs)
{
    if (globs == NULL || g_strv_length((GStrv)globs) > LIST_LIMIT)
        return NULL;
    g_autoptr(GString) included = g_string_new(NULL);
    g_autoptr(GString) excluded = g_string_new(ANY_FOLDERS "node_modules");
    FOR_EACH_STRING(written, globs) {
        bool leaves_out = *written == '!';
        g_autofree char *glob = regex_remove(REGEX("^!?(<rootDir>/|\\./)*+|/$"), written);
        GString *pattern = leaves_out ? excluded : included;
        g_string_append(pattern, pattern->len > 0 ? "|" : "");
        if (!translate(pattern, glob) || (!leaves_out && takes_source(glob)))
            return NULL;
    }
    g_autofree char *whole =
        g_strdup_printf("^(?!(?:%s)(?:/|$))(?:%s)$", excluded->str, included->str);
    return included->len > 0 ? compile(whole) : NULL;
}

GRegex *test_files_from_patterns(Strings patterns)
{
    if (strings_empty(patterns))
        return NULL;
    g_autofree char *joined = g_strjoinv("|", (GStrv)patterns);
    /* A path from the runner's folder has no slash at its start. */
    g_autofree char *relative = regex_replace(REGEX("(^|[(|])\\\\?/"), joined, "\\1(?:^|/)");
    g_autoptr(GRegex) regex = compile(relative);
    FOR_EACH_STRING(source, STRINGS("src/a.js", "src/a.ts", "lib/a.js", "lib/a.ts")) {
        if (regex != NULL && regex_finds(regex, source))
            return NULL;
    }
    return g_steal_pointer(&regex);
}
