#include "checks/secrets/engine/occurrences.h"

#include "checks/project/embedded.h"
#include "checks/secrets/engine/archives.h"
#include "checks/secrets/engine/suppressed.h"
#include "gate/base/path.h"

enum { UNPACKED_LIMIT = 256 * MIB, ARCHIVE_DEPTH = 3, UTF16_PROBE = 16 };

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
        line += text_count_newlines(text->bytes + counted, occurrence->match.start - counted);
        counted = occurrence->match.start;
        occurrence->line = line;
        occurrence->suppression = secret_find_suppression(text, &occurrence->match);
    }
    return complete;
}

static bool is_keystore(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot != NULL && vocabulary_find(STRINGS(".p12", ".pfx", ".jks", ".keystore"), dot) >= 0;
}

bool occurrences_depend_on_path(const char *path)
{
    return is_keystore(path) || embedded_is_notebook(path);
}

/* A text file with such a name is a pointer to the real one, or a placeholder. */
static void collect_keystore(const Blob *blob, Occurrences *occurrences)
{
    if (!is_keystore(blob->path) || g_utf8_validate_len(blob->bytes, blob->size, NULL))
        return;
    const SecretFormat *format = secret_format_find("keystore-file");
    SecretMatch match = {format, .severity = format->severity};
    match.value =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)blob->bytes, blob->size);
    add_occurrence(occurrences, &match);
}

/* JSON cuts a cell into strings, which parts a key's lines, and a name from the value below it. */
static bool collect_cells(const SecretScanner *scanner, const Blob *blob, Occurrences *occurrences,
                          GError **error)
{
    g_autoptr(Embedded) cells = embedded_is_notebook(blob->path) ? embedded_read(blob, NULL) : NULL;
    guint first = occurrences->len;
    bool complete = cells == NULL || collect_text(scanner, cells->text, occurrences, error);
    for (guint i = first; i < occurrences->len; i++) {
        Occurrence *occurrence = occurrences->pdata[i];
        occurrence->line = embedded_file_line(cells->lines, occurrence->line);
    }
    return complete;
}

/* Text that starts with ASCII in UTF-16 and has no mark, with a byte for each of its units. */
static Blob *narrow_unmarked(const Blob *blob)
{
    size_t low = blob->bytes[0] == '\0';
    for (size_t i = 0; i < UTF16_PROBE; i += 2) {
        if (blob->size < UTF16_PROBE || blob->bytes[i + low] == '\0' ||
            blob->bytes[i + !low] != '\0')
            return NULL;
    }
    char *text = g_malloc0(blob->size / 2 + 1);
    for (size_t i = 0; i < blob->size / 2; i++)
        text[i] = blob->bytes[2 * i + !low] == '\0' ? blob->bytes[2 * i + low] : '?';
    return blob_new_take(blob->path, text, blob->size / 2);
}

static bool collect_bytes(const SecretScanner *scanner, const Blob *blob, Occurrences *occurrences,
                          GError **error)
{
    /* The bytes are searched even under a UTF-16 mark, which the rest need not live up to. */
    Blob bytes = text_skip_utf8_mark(blob);
    if (!collect_text(scanner, &bytes, occurrences, error))
        return false;
    g_autoptr(Blob) text = text_is_utf16(blob) ? text_decode(blob, error) : narrow_unmarked(blob);
    return text != NULL ? collect_text(scanner, text, occurrences, error) : !text_is_utf16(blob);
}

static bool collect_members(const SecretScanner *scanner, const Blob *blob, unsigned depth,
                            size_t *budget, Occurrences *occurrences, GError **error)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func((GDestroyNotify)blob_free);
    if (depth < ARCHIVE_DEPTH && !archive_unpack(blob, budget, members, error))
        return false;
    FOR_EACH(const Blob, member, members) {
        if (!collect_bytes(scanner, member, occurrences, error) ||
            !collect_members(scanner, member, depth + 1, budget, occurrences, error))
            return false;
    }
    return true;
}

/* An archive often holds others' code with its test keys, so there only a provider's token
 * blocks. */
static bool collect_archive(const SecretScanner *scanner, const Blob *blob,
                            Occurrences *occurrences, GError **error)
{
    guint first = occurrences->len;
    size_t budget = UNPACKED_LIMIT;
    bool complete = collect_members(scanner, blob, 0, &budget, occurrences, error);
    for (guint i = first; i < occurrences->len; i++) {
        Occurrence *occurrence = occurrences->pdata[i];
        occurrence->line = 0;
        occurrence->match.encoding = "an archive";
        if (occurrence->match.format->kind != SECRET_TOKEN)
            occurrence->match.confidence = MAX(occurrence->match.confidence, CONFIDENCE_DOUBTFUL);
    }
    return complete;
}

bool occurrences_collect(const SecretScanner *scanner, const Blob *blob, Occurrences *occurrences,
                         GError **error)
{
    collect_keystore(blob, occurrences);
    return collect_bytes(scanner, blob, occurrences, error) &&
           collect_cells(scanner, blob, occurrences, error) &&
           collect_archive(scanner, blob, occurrences, error);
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
