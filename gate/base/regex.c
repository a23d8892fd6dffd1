#include "gate/base/regex.h"

/* Compiling a pattern to machine code pays only for a long text. */
#define LONG_TEXT (4 * KIB)

static _Thread_local bool limit_hit;

void regex_note_limit(void)
{
    limit_hit = true;
}

bool regex_check(GError **error)
{
    bool hit = limit_hit;
    limit_hit = false;
    return !hit || fail(error, GATE_ERROR_LIMIT,
                        "a pattern ran into its match limit, so some text was not read");
}

bool regex_check_file(const char *path, GError **error)
{
    if (regex_check(error))
        return true;
    g_prefix_error(error, "%s: ", path);
    return false;
}

RegexScope regex_scope_enter(void)
{
    return !regex_check(NULL);
}

void regex_scope_leave(const RegexScope *scope)
{
    limit_hit |= *scope;
}

/* Takes what a call of GLib's has left in `*why`. */
static bool noted(bool result, GError **why)
{
    limit_hit |= *why != NULL;
    g_clear_error(why);
    return result;
}

static GRegex *compile(const char *pattern, GRegexCompileFlags flags)
{
    g_autoptr(GError) error = NULL;
    GRegex *regex = g_regex_new(pattern, G_REGEX_RAW | flags, 0, &error);
    g_assert_no_error(error);
    return regex;
}

const GRegex *regex_once(GRegex **slot, const char *pattern)
{
    if (g_once_init_enter(slot))
        g_once_init_leave(slot, compile(pattern, 0));
    return *slot;
}

static const GRegex *find_constant(const char *pattern, bool as_machine_code)
{
    static GMutex lock;
    static GHashTable *by_address[2];
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&lock);
    GHashTable **known = &by_address[as_machine_code];
    if (*known == NULL)
        *known = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(*known, pattern))
        g_hash_table_insert(*known, (char *)pattern,
                            compile(pattern, as_machine_code ? G_REGEX_OPTIMIZE : 0));
    return g_hash_table_lookup(*known, pattern);
}

const GRegex *regex_constant(const char *pattern)
{
    return find_constant(pattern, false);
}

bool regex_match_in(const GRegex *regex, const char *bytes, size_t size, GMatchInfo **match)
{
    GError *why = NULL;
    return noted(g_regex_match_full(regex, bytes, (gssize)size, 0, 0, match, &why), &why);
}

bool regex_match(const GRegex *regex, const char *text, GMatchInfo **match)
{
    return regex_match_in(regex, text, strlen(text), match);
}

GMatchInfo *regex_first(const GRegex *regex, const char *text)
{
    GMatchInfo *match = NULL;
    regex_match(regex, text, &match);
    return match;
}

bool regex_next(GMatchInfo *match)
{
    GError *why = NULL;
    return noted(g_match_info_next(match, &why), &why);
}

bool regex_finds_in(const GRegex *regex, const char *bytes, size_t size)
{
    return regex_match_in(regex, bytes, size, NULL);
}

bool regex_finds(const GRegex *regex, const char *text)
{
    return text != NULL && regex_match(regex, text, NULL);
}

bool pattern_finds_in(const char *pattern, const char *bytes, size_t size)
{
    if (size >= LONG_TEXT) {
        /* Machine code has a small stack; where that runs out, the interpreter has the last word.
         */
        g_autoptr(GError) why = NULL;
        bool found =
            g_regex_match_full(find_constant(pattern, true), bytes, (gssize)size, 0, 0, NULL, &why);
        if (why == NULL)
            return found;
    }
    return regex_finds_in(regex_constant(pattern), bytes, size);
}

bool pattern_finds(const char *pattern, const char *text)
{
    return text != NULL && pattern_finds_in(pattern, text, strlen(text));
}

bool pattern_finds_in_blob(const char *pattern, const Blob *blob)
{
    return pattern_finds_in(pattern, blob->bytes, blob->size);
}

GStrv regex_groups(const GRegex *regex, const char *text)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (text == NULL || !regex_match(regex, text, &match))
        return NULL;
    int count = g_regex_get_capture_count(regex) + 1;
    GStrv groups = g_new0(char *, count + 1);
    for (int i = 0; i < count; i++)
        groups[i] = g_match_info_fetch(match, i) ?: g_strdup("");
    return groups;
}

char *regex_capture(const GRegex *regex, const char *text)
{
    g_auto(GStrv) groups = regex_groups(regex, text);
    return groups != NULL ? g_strdup(groups[1]) : NULL;
}

void regex_collect(const GRegex *regex, const char *text, GTree *found)
{
    FOR_EACH_MATCH(match, regex, text) {
        g_autofree char *group = g_match_info_fetch(match, 1);
        if (!text_empty(group))
            string_map_put(found, group, NULL);
    }
}

char *regex_replace(const GRegex *regex, const char *text, const char *replacement)
{
    GError *why = NULL;
    char *replaced = g_regex_replace(regex, text, -1, 0, replacement, 0, &why);
    return noted(replaced != NULL, &why) ? replaced : g_strdup(text);
}

char *regex_remove(const GRegex *regex, const char *text)
{
    return regex_replace(regex, text, "");
}

char *regex_remove_colours(const char *text)
{
    if (strchr(text, '[') == NULL)
        return g_strdup(text);
    /* XML cannot hold the escape byte, so it arrives there as U+FFFD or spelt out. */
    return regex_remove(REGEX("(?:\\x1b|\\xEF\\xBF\\xBD|#x1B)\\[[0-9;]{0,32}[mK]"), text);
}
