#include "checks/secrets/engine/occurrences.h"

#include "checks/secrets/engine/suppressed.h"
#include "gate/base/path.h"

static void occurrence_free(void *data)
{
    Occurrence *occurrence = data;
    match_clear(&occurrence->match);
    g_free(occurrence);
}

Occurrences *occurrences_new(void)
{
    return g_ptr_array_new_with_free_func(occurrence_free);
}

/* Takes over what `match` owns. */
static Occurrence *add_occurrence(Occurrences *occurrences, SecretMatch *match)
{
    Occurrence *occurrence = g_new0(Occurrence, 1);
    occurrence->match = *match;
    *match = (SecretMatch){0};
    g_ptr_array_add(occurrences, occurrence);
    return occurrence;
}

static unsigned count_lines(const char *start, const char *end)
{
    unsigned count = 0;
    for (; (start = memchr(start, '\n', (size_t)(end - start))) != NULL; start++)
        count++;
    return count;
}

static bool collect_text(const SecretScanner *scanner, const Blob *text, Occurrences *occurrences,
                         GError **error)
{
    g_autoptr(Matches) matches = matches_new();
    bool complete = scanner_scan(scanner, text, matches, error);
    matches_resolve_overlaps(matches);
    unsigned line = 1;
    size_t counted = 0;
    for (size_t i = 0; i < matches->len; i++) {
        Occurrence *occurrence = add_occurrence(occurrences, matches_at(matches, i));
        line += count_lines(text->bytes + counted, text->bytes + occurrence->match.start);
        counted = occurrence->match.start;
        occurrence->line = line;
        occurrence->suppression = secret_find_suppression(text, &occurrence->match);
    }
    return complete;
}

bool occurrences_depend_on_path(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot != NULL && vocabulary_find(STRINGS(".p12", ".pfx", ".jks", ".keystore"), dot) >= 0;
}

/* A text file with such a name is a pointer to the real one, or a placeholder. */
static void collect_keystore(const Blob *blob, Occurrences *occurrences)
{
    if (!occurrences_depend_on_path(blob->path) ||
        g_utf8_validate_len(blob->bytes, blob->size, NULL))
        return;
    const SecretFormat *format = secret_format_find("keystore-file");
    SecretMatch match = {format, .severity = format->severity};
    match.value =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)blob->bytes, blob->size);
    add_occurrence(occurrences, &match);
}

bool occurrences_collect(const SecretScanner *scanner, const Blob *blob, Occurrences *occurrences,
                         GError **error)
{
    collect_keystore(blob, occurrences);
    /* The bytes are searched even under a UTF-16 mark, which the rest need not live up to. */
    Blob bytes = text_skip_utf8_mark(blob);
    if (!collect_text(scanner, &bytes, occurrences, error))
        return false;
    if (!text_is_utf16(blob))
        return true;
    g_autoptr(Blob) text = text_decode(blob, error);
    return text != NULL && collect_text(scanner, text, occurrences, error);
}

bool occurrence_is_more_severe(const Occurrence *left, const Occurrence *right)
{
    if (match_is_note(&left->match) != match_is_note(&right->match))
        return match_is_note(&right->match);
    if ((left->suppression == NULL) != (right->suppression == NULL))
        return left->suppression == NULL;
    if (left->match.confidence != right->match.confidence)
        return left->match.confidence < right->match.confidence;
    return left->match.severity < right->match.severity;
}
