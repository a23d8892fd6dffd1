#include "checks/secrets/scrub.h"

#include "checks/secrets/engine/scanner.h"
#include "checks/secrets/engine/shortened.h"
#include "checks/secrets/formats/context.h"
#include "checks/secrets/formats/randomness.h"

#define REDACTED "[redacted]"

enum {
    /* Scrubbing anything shorter would riddle ordinary output. */
    LITERAL_LEAST = 4,
    LITERAL_LINE_LEAST = 8,
    RANDOM_VALUE_LEAST = 20,
    /* What a stream remembers of the text that it has passed on: a value's name may be there. */
    CONTEXT_KEPT = 4 * KIB,
    /* The longest credential, which is all that a stream ever needs to hold back. */
    HOLD_LIMIT = 16 * KIB,
    WRAPPED_LEAST = 56,
};

struct Scrubber {
    SecretScanner *scanner;
};

struct ScrubStream {
    const Scrubber *scrubber;
    GString *text;
    size_t passed; /* how much of `text` is only context */
};

/* The scanner does not decode base64 as short as a short literal's. */
static void add_in_base64(SecretScanner *scanner, const char *literal)
{
    g_autofree char *encoded = g_base64_encode((const guchar *)literal, strlen(literal));
    encoded[strcspn(encoded, "=")] = '\0';
    scanner_add(scanner, SHAPE_LITERAL, encoded);
}

/* Output comes line by line, so each line of a literal is looked for as well. */
static void add_literal(SecretScanner *scanner, const char *literal)
{
    if (strlen(literal) < LITERAL_LEAST)
        return;
    scanner_add(scanner, SHAPE_LITERAL, literal);
    add_in_base64(scanner, literal);
    if (strchr(literal, '\n') == NULL)
        return;
    g_auto(GStrv) lines = g_strsplit(literal, "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        if (strlen(g_strstrip(*line)) >= LITERAL_LINE_LEAST)
            scanner_add(scanner, SHAPE_LITERAL, *line);
    }
}

Scrubber *scrubber_new(const Policy *policy, Strings literals)
{
    Scrubber *scrubber = g_new(Scrubber, 1);
    scrubber->scanner = scanner_new(&policy->secrets);
    FOR_EACH_STRING(pattern, policy->redact)
        scanner_add(scrubber->scanner, SHAPE_FREE, pattern);
    FOR_EACH_STRING(literal, literals)
        add_literal(scrubber->scanner, literal);
    return scrubber;
}

void scrubber_free(Scrubber *scrubber)
{
    if (scrubber == NULL)
        return;
    scanner_free(scrubber->scanner);
    g_free(scrubber);
}

bool scrubber_variable_is_secret(const char *name, const char *value)
{
    const GRegex *secret = REGEX("(?i)secret|token(?!iz)|passw|passphrase|credential|apikey|"
                                 "(?:^|_)(?:key|pass|pwd|pat|auth|dsn|cookie)(?:$|_)");
    const GRegex *setting = REGEX("(?i)^(?:true|false|none|null|auto|/.*/.*)$");
    if (text_empty(value) || strlen(value) < LITERAL_LEAST)
        return false;
    if (regex_finds(secret, name))
        return !regex_finds(setting, value) || text_is_random(value);
    return strlen(value) >= RANDOM_VALUE_LEAST && text_is_random(value) &&
           regex_finds(REGEX("^(?=.*[a-z])(?=.*[A-Z])\\w[\\w+/=-]+$"), value);
}

/* What must not be shown, in order. If a pattern gave up, that is all of it. */
static Matches *find_hidden(const Scrubber *scrubber, const Blob *text)
{
    Matches *matches = matches_new();
    if (!scanner_scan(scrubber->scanner, text, matches, NULL)) {
        SecretMatch all = {.end = text->size};
        g_array_append_val(matches, all);
    }
    shortened_find(text, matches);
    matches_sort(matches);
    return matches;
}

/* Appends bytes `from` to `to`, or further if a match goes further, and returns where it got to. */
static size_t append_scrubbed(const Scrubber *scrubber, const Blob *text, size_t from, size_t to,
                              GString *out)
{
    g_autoptr(Matches) matches = find_hidden(scrubber, text);
    bool hiding = false;
    for (size_t i = 0; i < matches->len; i++) {
        const SecretMatch *match = matches_at(matches, i);
        if (match->harmless || match->end <= from || match->start >= MAX(from, to))
            continue;
        if (match->start > from)
            g_string_append_len(out, text->bytes + from, (gssize)(match->start - from));
        if (match->start > from || !hiding)
            g_string_append(out, REDACTED);
        hiding = true;
        from = match->end;
    }
    if (to > from)
        g_string_append_len(out, text->bytes + from, (gssize)(to - from));
    return MAX(from, to);
}

void scrubber_append(const Scrubber *scrubber, const char *bytes, size_t size, GString *out)
{
    if (size > 0)
        append_scrubbed(scrubber, &(Blob){NULL, bytes, size}, 0, size, out);
}

ScrubStream *scrub_stream_new(const Scrubber *scrubber)
{
    ScrubStream *stream = g_new(ScrubStream, 1);
    *stream = (ScrubStream){scrubber, g_string_new(NULL)};
    return stream;
}

/* If it takes later lines to tell what the ones from here on are: what the last of them holds. */
static const char *block_opened_by(Blob line)
{
    static const struct {
        const char *opening, *closing;
    } blocks[] = {
        {"PRIVATE KEY", "-----END"},
        {"Private-Lines", "Private-MAC"},
        {"\"d\":", "}"},
        {"\"k\":", "}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++) {
        if (context_holds(line, blocks[i].opening))
            return blocks[i].closing;
    }
    return line.size == strlen("data:") && context_holds(line, "data:") ? "kind: " : NULL;
}

static bool is_wrapped_base64(Blob line)
{
    size_t digits = 0;
    for (const char *end = line.bytes + line.size; digits < MIN(line.size, WRAPPED_LEAST);
         digits++) {
        char byte = *--end;
        if (!g_ascii_isalnum(byte) && byte != '+' && byte != '/')
            break;
    }
    return digits == WRAPPED_LEAST;
}

/* How much can be passed on whatever comes next: whole lines, up to any that may be continued. */
static size_t settled_length(const Blob *waiting)
{
    size_t floor = waiting->size - MIN(waiting->size, HOLD_LIMIT);
    Blob tail = {NULL, waiting->bytes + floor, waiting->size - floor};
    size_t settled = floor;
    const char *closing = NULL;
    for (Line line = {0}; text_next_line(&tail, &line) && line.next <= tail.size;) {
        Blob content = {NULL, line.start, line.length};
        closing = closing != NULL ? closing : block_opened_by(content);
        if (closing != NULL && context_holds(content, closing))
            closing = NULL;
        if (closing == NULL && !is_wrapped_base64(content))
            settled = floor + line.next;
    }
    return settled;
}

static void pass_on(ScrubStream *stream, size_t length, GString *out)
{
    Blob text = {NULL, stream->text->str, stream->text->len};
    size_t passed =
        append_scrubbed(stream->scrubber, &text, stream->passed, stream->passed + length, out);
    stream->passed = MIN(passed, CONTEXT_KEPT);
    g_string_erase(stream->text, 0, (gssize)(passed - stream->passed));
}

void scrub_stream_feed(ScrubStream *stream, const char *bytes, size_t size, GString *out)
{
    g_string_append_len(stream->text, bytes, (gssize)size);
    Blob waiting = {NULL, stream->text->str + stream->passed, stream->text->len - stream->passed};
    bool crowded = waiting.size >= 2 * HOLD_LIMIT;
    if (!crowded && (size == 0 || memchr(bytes, '\n', size) == NULL))
        return;
    size_t length = settled_length(&waiting);
    if (length > 0)
        pass_on(stream, length, out);
}

void scrub_stream_finish(ScrubStream *stream, GString *out)
{
    if (stream->text->len > stream->passed)
        pass_on(stream, stream->text->len - stream->passed, out);
}

void scrub_stream_free(ScrubStream *stream)
{
    if (stream == NULL)
        return;
    g_string_free(stream->text, TRUE);
    g_free(stream);
}
