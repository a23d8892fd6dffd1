#include "checks/secrets/sightings.h"

#include "checks/secrets/marks.h"

static void sighting_free(void *data)
{
    Sighting *sighting = data;
    match_clear(&sighting->match);
    g_free(sighting);
}

Sightings *sightings_new(void)
{
    return g_ptr_array_new_with_free_func(sighting_free);
}

/* Takes over what `match` owns. */
static Sighting *add_sighting(Sightings *sightings, Match *match)
{
    Sighting *sighting = g_new0(Sighting, 1);
    sighting->match = *match;
    *match = (Match){0};
    g_ptr_array_add(sightings, sighting);
    return sighting;
}

static unsigned count_lines(const char *start, const char *end)
{
    unsigned count = 0;
    for (; (start = memchr(start, '\n', (size_t)(end - start))) != NULL; start++)
        count++;
    return count;
}

static bool collect_text(const Scanner *scanner, const Blob *text, Sightings *sightings,
                         GError **error)
{
    g_autoptr(Matches) matches = matches_new();
    bool complete = scanner_scan(scanner, text, matches, error);
    matches_settle(matches);
    unsigned line = 1;
    size_t counted = 0;
    for (size_t i = 0; i < matches->len; i++) {
        Sighting *sighting = add_sighting(sightings, matches_at(matches, i));
        line += count_lines(text->bytes + counted, text->bytes + sighting->match.start);
        counted = sighting->match.start;
        sighting->line = line;
        sighting->mark = secret_mark_find(text, &sighting->match);
    }
    return complete;
}

bool sightings_depend_on_path(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot != NULL && vocabulary_find(STRINGS(".p12", ".pfx", ".jks", ".keystore"), dot) >= 0;
}

/* A text file with such a name is a pointer to the real one, or a placeholder. */
static void collect_keystore(const Blob *blob, Sightings *sightings)
{
    if (!sightings_depend_on_path(blob->path) || g_utf8_validate_len(blob->bytes, blob->size, NULL))
        return;
    const SecretFormat *format = secret_format_find("keystore-file");
    Match match = {format, .severity = format->severity};
    match.value =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)blob->bytes, blob->size);
    add_sighting(sightings, &match);
}

static Blob without_utf8_mark(const Blob *blob)
{
    static const char mark[] = "\xEF\xBB\xBF";
    size_t skipped = strncmp(blob->bytes, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
    return (Blob){blob->path, blob->bytes + skipped, blob->size - skipped};
}

bool sightings_collect(const Scanner *scanner, const Blob *blob, Sightings *sightings,
                       GError **error)
{
    collect_keystore(blob, sightings);
    /* The bytes are searched even under a UTF-16 mark, which the rest need not live up to. */
    Blob bytes = without_utf8_mark(blob);
    if (!collect_text(scanner, &bytes, sightings, error))
        return false;
    if (!text_is_utf16(blob))
        return true;
    g_autoptr(Blob) text = text_decode(blob, error);
    return text != NULL && collect_text(scanner, text, sightings, error);
}

bool sighting_is_graver(const Sighting *left, const Sighting *right)
{
    if (match_is_note(&left->match) != match_is_note(&right->match))
        return match_is_note(&right->match);
    if ((left->mark == NULL) != (right->mark == NULL))
        return left->mark == NULL;
    if (left->match.confidence != right->match.confidence)
        return left->match.confidence < right->match.confidence;
    return left->match.severity < right->match.severity;
}
