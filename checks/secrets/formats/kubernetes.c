/* The values of a Secret manifest. It is read by lines, not as YAML, because manifests are often
 * templates or parts of other files. */
#include "checks/secrets/formats/context.h"
#include "checks/secrets/formats/randomness.h"
#include "checks/secrets/formats/validators.h"

#define DOCUMENT_BREAK "\n---"

enum { DOCUMENT_REACH = 32 * KIB, VALUE_LEAST = 8 };

typedef struct {
    const Candidate *anchor;
    size_t kind_indent;
    enum { OUTSIDE, IN_DATA, IN_STRING_DATA } section;
    size_t entry_indent; /* 0 until the section's first entry */
} ManifestReader;

static size_t indent_of(const Line *line)
{
    size_t indent = 0;
    while (indent < line->length && line->start[indent] == ' ')
        indent++;
    return indent;
}

static Blob enclosing_document(const Candidate *anchor, size_t floor)
{
    Blob before = context_before(anchor, MIN(DOCUMENT_REACH, anchor->match.start - floor));
    Blob after = context_after(anchor, DOCUMENT_REACH);
    const char *start = before.bytes;
    for (const char *found; (found = memmem(start, before.bytes + before.size - start,
                                            DOCUMENT_BREAK, strlen(DOCUMENT_BREAK))) != NULL;)
        start = found + 1;
    const char *end = memmem(after.bytes, after.size, DOCUMENT_BREAK, strlen(DOCUMENT_BREAK));
    end = end != NULL ? end : after.bytes + after.size;
    return (Blob){NULL, start, (size_t)(end - start)};
}

/* A value can be a whole file, in which one placeholder says nothing about the other lines. */
static bool has_random_line(const char *value)
{
    g_auto(GStrv) lines = g_strsplit(value, "\n", -1);
    FOR_EACH_STRING(line, lines) {
        if (strlen(line) >= VALUE_LEAST && text_is_random(line))
            return true;
    }
    return false;
}

static bool is_secret_entry(const char *key, const char *value)
{
    const GRegex *ordinary = REGEX("(?i)(?:user(?:name)?|host|port|name|database|region|type|"
                                   "namespace|url|\\.crt|\\.pub)$");
    return strlen(value) >= VALUE_LEAST && !regex_finds(ordinary, key) &&
           (!password_is_placeholder(value) || has_random_line(value)) &&
           strstr(value, "BEGIN CERTIFICATE") == NULL;
}

static char *plain_value(const ManifestReader *reader, const char *written)
{
    if (reader->section == IN_STRING_DATA)
        return g_strdup(written);
    if (!regex_finds(REGEX("^[A-Za-z0-9+/]+=*$"), written) || password_is_placeholder(written))
        return g_strdup("");
    return g_strchomp(g_string_free(context_decode_base64(written, strlen(written)), FALSE));
}

/* The groups of `info`, a match that starts from `subject`, are a key and its value. */
static void add_entry(const ManifestReader *reader, const char *subject, const GMatchInfo *info,
                      Matches *matches)
{
    g_autofree char *key = g_match_info_fetch(info, 1);
    g_autofree char *written = g_match_info_fetch(info, 2);
    g_autofree char *value = plain_value(reader, written);
    if (!is_secret_entry(key, value))
        return;
    int start = 0;
    int end = 0;
    g_match_info_fetch_pos(info, 2, &start, &end);
    SecretMatch match = reader->anchor->match;
    match.start = (size_t)(subject - reader->anchor->text->bytes) + start;
    match.end = match.start + (end - start);
    match.name = g_steal_pointer(&key);
    match.value = g_steal_pointer(&value);
    g_array_append_val(matches, match);
}

/* A block scalar counts if it starts with a line of one word. Else it is a file of its own. */
static void read_entry(const ManifestReader *reader, const Line *line, Matches *matches)
{
    const GRegex *entry =
        REGEX("^ +[\"']?([\\w.-]++)[\"']?: +(?|[\"']?+([^\\s\"'#{|>][^\\s\"']*+)|"
              "[|>][-+]?+ *+\\r?\\n ++([^\\s\"'#{\\[<-]\\S*+)(?<!:)\\r?(?:\\n|\\z))");
    const Blob *text = reader->anchor->text;
    size_t rest = (size_t)(text->bytes + text->size - line->start);
    g_autoptr(GMatchInfo) info = NULL;
    if (regex_match_in(entry, line->start, MIN(rest, line->length + DOCUMENT_REACH), &info))
        add_entry(reader, line->start, info, matches);
}

static void read_json_data(ManifestReader *reader, const char *start, const char *end,
                           Matches *matches)
{
    g_autoptr(GMatchInfo) data = NULL;
    if (!regex_match_in(REGEX("^\"(?:data|stringData)\"\\s*+:\\s*+\\{[^{}]*+"), start, end - start,
                        &data))
        return;
    int length = 0;
    g_match_info_fetch_pos(data, 0, NULL, &length);
    reader->section = start[1] == 'd' ? IN_DATA : IN_STRING_DATA;
    g_autoptr(GMatchInfo) entry = NULL;
    for (regex_match_in(REGEX("\"([\\w.-]++)\"\\s*+:\\s*+\"([^\\s\"]++)\""), start, length, &entry);
         g_match_info_matches(entry); regex_next(entry))
        add_entry(reader, start, entry, matches);
}

/* Reads the members of the object that the anchor is one of, and gives the object's end. */
static const char *read_json(ManifestReader *reader, const Blob *document, const char *kind,
                             Matches *matches)
{
    const char *at = kind;
    for (int depth = 0; at > document->bytes && depth >= 0;) {
        at--;
        depth += (*at == '}') - (*at == '{');
    }
    const char *end = document->bytes + document->size;
    for (int depth = 1; depth > 0 && ++at < end;) {
        depth += (*at == '{') - (*at == '}');
        if (depth == 1 && *at == '"')
            read_json_data(reader, at, end, matches);
    }
    return MIN(at, end);
}

static void read_line(ManifestReader *reader, const Line *line, Matches *matches)
{
    size_t indent = indent_of(line);
    if (indent == line->length || line->start[indent] == '#')
        return;
    if (indent <= reader->kind_indent) {
        Blob key = {NULL, line->start + indent, line->length - indent};
        reader->section = OUTSIDE;
        reader->entry_indent = 0;
        if (indent == reader->kind_indent && context_holds(key, "ata:") &&
            context_matches(key, REGEX("^(?:data|stringData):")))
            reader->section = key.bytes[0] == 'd' ? IN_DATA : IN_STRING_DATA;
    } else if (reader->section != OUTSIDE) {
        reader->entry_indent = reader->entry_indent != 0 ? reader->entry_indent : indent;
        if (indent == reader->entry_indent)
            read_entry(reader, line, matches);
    }
}

size_t find_kubernetes_values(const Candidate *anchor, size_t floor, Matches *matches)
{
    const Blob *text = anchor->text;
    if (anchor->match.end < text->size && g_ascii_isalnum(text->bytes[anchor->match.end]))
        return floor;
    Blob document = enclosing_document(anchor, floor);
    const char *kind = text->bytes + anchor->match.start;
    const char *newline = memrchr(document.bytes, '\n', (size_t)(kind - document.bytes));
    ManifestReader reader = {anchor,
                             (size_t)(kind - (newline != NULL ? newline + 1 : document.bytes))};
    if (*kind == '"')
        return (size_t)(read_json(&reader, &document, kind, matches) - text->bytes);
    for (Line line = {0}; text_next_line(&document, &line);)
        read_line(&reader, &line, matches);
    return (size_t)(document.bytes - text->bytes) + document.size;
}
