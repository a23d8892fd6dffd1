#include "checks/risky/search.h"

/* Compiling a pattern to machine code pays only for a long text. */
#define LONG_TEXT (16 * KIB)

static const GRegex *compiled(const char *pattern, bool for_long_text)
{
    static GMutex lock;
    static GHashTable *plain, *optimised;
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&lock);
    GHashTable **by_address = for_long_text ? &optimised : &plain;
    if (*by_address == NULL)
        *by_address = g_hash_table_new(NULL, NULL);
    GRegex *regex = g_hash_table_lookup(*by_address, pattern);
    if (regex == NULL) {
        g_autoptr(GError) error = NULL;
        regex =
            g_regex_new(pattern, G_REGEX_RAW | (for_long_text ? G_REGEX_OPTIMIZE : 0), 0, &error);
        g_assert_no_error(error);
        g_hash_table_insert(*by_address, (char *)pattern, regex);
    }
    return regex;
}

bool search_bytes(const char *pattern, const char *bytes, size_t size)
{
    const GRegex *regex = compiled(pattern, size >= LONG_TEXT);
    g_autoptr(GError) gave_up = NULL;
    return g_regex_match_full(regex, bytes, (gssize)size, 0, 0, NULL, &gave_up) || gave_up != NULL;
}

bool search_text(const char *pattern, const char *text)
{
    return text != NULL && search_bytes(pattern, text, strlen(text));
}

bool search_blob(const char *pattern, const Blob *blob)
{
    return search_bytes(pattern, blob->bytes, blob->size);
}
