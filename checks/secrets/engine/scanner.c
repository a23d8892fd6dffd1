#include "checks/secrets/engine/scanner.h"

#include "checks/secrets/engine/encoding.h"
#include "checks/secrets/engine/search.h"
#include "gate/base/regex.h"

/* Such as a token in base64, in JSON, in a Secret's base64. */
enum { DECODING_DEPTH = 3 };

static const Encoding *const encodings[] = {&encoding_escapes, &encoding_base64};

typedef struct {
    SecretFormat format;
    FormatPattern pattern;
} Custom;

struct SecretScanner {
    GPtrArray *customs;
};

typedef struct {
    const SecretScanner *scanner;
    Matcher *matcher;
    Matches *matches;
    GError *error; /* the first */
} ScanState;

static void custom_free(void *data)
{
    Custom *custom = data;
    pattern_clear(&custom->pattern);
    g_free((char *)custom->format.pattern);
    g_free(custom);
}

static SecretFormat *add_custom(SecretScanner *scanner, const char *id, FormatShape shape,
                                const char *pattern)
{
    Custom *custom = g_new0(Custom, 1);
    custom->format = (SecretFormat){id, .shape = shape, .pattern = g_strdup(pattern)};
    custom->pattern.format = &custom->format;
    g_ptr_array_add(scanner->customs, custom);
    return &custom->format;
}

SecretScanner *scanner_new(const SecretSettings *settings)
{
    SecretScanner *scanner = g_new(SecretScanner, 1);
    scanner->customs = g_ptr_array_new_with_free_func(custom_free);
    FOR_EACH(const SecretPattern, own, settings->patterns)
        add_custom(scanner, own->name, SHAPE_FREE, own->pattern)->severity = own->severity;
    return scanner;
}

void scanner_free(SecretScanner *scanner)
{
    g_ptr_array_unref(scanner->customs);
    g_free(scanner);
}

void scanner_add(SecretScanner *scanner, FormatShape shape, const char *pattern)
{
    add_custom(scanner, "redacted", shape, pattern);
}

static GError **error_slot(ScanState *scan)
{
    return scan->error == NULL ? &scan->error : NULL;
}

/* Moves the matches from `first` on, found in a decoded stretch, to their places in `text`. Few
 * stretches have any, so the origins are worked out only now. */
static void trace_back(ScanState *scan, size_t first, const Encoding *encoding, const Blob *text,
                       size_t start)
{
    g_autoptr(GString) again = g_string_new(NULL);
    g_autoptr(GArray) origins = g_array_new(FALSE, FALSE, sizeof(EncodedSpan));
    encoding->decode(text, start, &(Decoded){again, origins});
    for (size_t i = first; i < scan->matches->len; i++) {
        SecretMatch *match = matches_at(scan->matches, i);
        match->start = g_array_index(origins, EncodedSpan, match->start).start;
        match->end = g_array_index(origins, EncodedSpan, match->end - 1).end;
        if (encoding->name != NULL)
            match->encoding = encoding->name;
    }
}

static void scan_text(ScanState *scan, const Blob *text, unsigned depth);

static void scan_encoded(ScanState *scan, const Encoding *encoding, const Blob *text,
                         unsigned depth)
{
    g_autoptr(GString) plain = NULL;
    for (size_t start, end = 0; (start = encoding->next(text, end)) < text->size;) {
        plain = plain == NULL ? g_string_new(NULL) : g_string_truncate(plain, 0);
        end = encoding->decode(text, start, &(Decoded){plain});
        size_t first = scan->matches->len;
        scan_text(scan, &(Blob){text->path, plain->str, plain->len}, depth + 1);
        if (scan->matches->len > first)
            trace_back(scan, first, encoding, text, start);
    }
}

static void scan_text(ScanState *scan, const Blob *text, unsigned depth)
{
    search_table(scan->matcher, text, scan->matches, error_slot(scan));
    FOR_EACH(Custom, custom, scan->scanner->customs)
        search_custom(&custom->pattern, scan->matcher, text, scan->matches, error_slot(scan));
    for (size_t i = 0; depth < DECODING_DEPTH && i < G_N_ELEMENTS(encodings); i++)
        scan_encoded(scan, encodings[i], text, depth);
}

bool scanner_scan(const SecretScanner *scanner, const Blob *text, Matches *matches, GError **error)
{
    g_autoptr(Matcher) matcher = matcher_new();
    ScanState scan = {scanner, matcher, matches};
    g_auto(RegexScope) scope = regex_scope_enter();
    scan_text(&scan, text, 0);
    regex_check(error_slot(&scan));
    return scan.error == NULL || fail_with(error, &scan.error);
}
