/* Diagnostics of one line each: `file:line:column: text`, and its variants. */
#include "checks/lint/formats/diagnostic.h"
#include "gate/base/regex.h"

/* Only this much of a line is read, which bounds the work of the patterns. */
enum { LINE_LIMIT = 4096, DECIMAL = 10 };

static const struct {
    const char *word;
    Severity severity;
} levels[] = {
    {"error", LINT_ERROR},         {"fatal error", LINT_ERROR},   {"warning", LINT_WARNING},
    {"performance", LINT_WARNING}, {"portability", LINT_WARNING}, {"style", LINT_REMARK},
    {"information", LINT_REMARK},  {"info", LINT_REMARK},         {"note", LINT_REMARK},
};

/* Takes a leading "warning: " off the text. A line that names no level is an error. */
static Severity take_level(const char **text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++) {
        size_t length = strlen(levels[i].word);
        if (g_ascii_strncasecmp(*text, levels[i].word, length) == 0 &&
            ((*text)[length] == ':' || g_str_has_prefix(*text + length, " TS"))) {
            *text += length + 1;
            *text += strspn(*text, " ");
            return levels[i].severity;
        }
    }
    return LINT_ERROR;
}

/* Tools put their rule first, as in "E501 text", or last, as in "text [rule]". */
static Diagnostic *add_text(DiagnosticList *found, const char *text)
{
    Severity severity = take_level(&text);
    const GRegex *coded = REGEX("(?J)^(?<code>[A-Z]{1,5}\\d{1,5}):? +(?<text>.*)|"
                                "^(?<text>.*) \\[(?<code>[\\w.=+/-]++)(,[\\w.,=+/-]++)?\\]$");
    g_autoptr(GMatchInfo) match = NULL;
    if (!regex_match(coded, text, &match))
        return diagnostic_add(found, severity, NULL, text);
    g_autofree char *code = g_match_info_fetch_named(match, "code");
    g_autofree char *message = g_match_info_fetch_named(match, "text");
    return diagnostic_add(found, severity, code, message);
}

static gint64 fetch_number(const GMatchInfo *match, const char *name)
{
    g_autofree char *digits = g_match_info_fetch_named(match, name);
    return digits != NULL ? g_ascii_strtoll(digits, NULL, DECIMAL) : 0;
}

static char *plain_text(const Line *line)
{
    g_autofree char *text = g_strndup(line->start, MIN(line->length, LINE_LIMIT));
    return g_strchomp(regex_remove_colours(text));
}

/* `heading` is a reader's own, and is kept from line to line. */
typedef void (*LineReader)(const char *line, char **heading, DiagnosticList *found);

static bool parse_lines(const Blob *output, LineReader read, DiagnosticList *found, GError **error)
{
    g_autoptr(Blob) decoded = text_decode(output, error);
    if (decoded == NULL)
        return false;
    g_autofree char *heading = NULL;
    for (Line line = {0}; text_next_line(decoded, &line);) {
        g_autofree char *whole = plain_text(&line);
        read(whole, &heading, found);
    }
    return true;
}

static bool add_line(const GRegex *shape, const char *line, DiagnosticList *found)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!regex_match(shape, line, &match))
        return false;
    g_autofree char *path = g_match_info_fetch_named(match, "path");
    g_autofree char *text = g_match_info_fetch_named(match, "text");
    diagnostic_place(add_text(found, text), path, fetch_number(match, "line"),
                     fetch_number(match, "column"));
    return true;
}

/* `go vet` puts its own name before a type error. */
static bool add_gnu(const char *line, DiagnosticList *found)
{
    const GRegex *shape = REGEX("^(?:vet: )?(?<path>\\S.*?):(?<line>\\d++)"
                                "(?:[:.](?<column>\\d++)(?::\\d++:\\d++|-[\\d.]++)?)?"
                                ":\\s*+(?<text>.+)");
    return add_line(shape, line, found);
}

static void read_gnu(const char *line, G_GNUC_UNUSED char **heading, DiagnosticList *found)
{
    add_gnu(line, found);
}

static void read_tsc(const char *line, G_GNUC_UNUSED char **heading, DiagnosticList *found)
{
    add_line(REGEX("^(?<path>\\S.*?)\\((?<line>\\d++),(?<column>\\d++)\\): (?<text>.+)"), line,
             found);
}

/* Findings indented below their file's name, as eslint, xo, tsd and stylelint print them. */
static void read_listing(const char *line, char **heading, DiagnosticList *found)
{
    const GRegex *entry =
        REGEX("^\\s++(?:(?:✖|×|(⚠|‼))\\s++)?(\\d++):(\\d++)\\s++"
              "(?:(?:error|✖|(warning|⚠))\\s++)?(.+?)(?:\\s{2,}+([\\w@/.-]++))?$");
    enum { SIGN = 1, LINE, COLUMN, LEVEL, TEXT, CODE };
    g_auto(GStrv) parts = regex_groups(entry, line);
    const char *start = line + strspn(line, " \t");
    if (parts != NULL) {
        bool warns = !text_empty(parts[SIGN]) || !text_empty(parts[LEVEL]);
        diagnostic_place(
            diagnostic_add(found, warns ? LINT_WARNING : LINT_ERROR, parts[CODE], parts[TEXT]),
            *heading, g_ascii_strtoll(parts[LINE], NULL, DECIMAL),
            g_ascii_strtoll(parts[COLUMN], NULL, DECIMAL));
    } else if (regex_finds(REGEX("^\\S++$"), start) || !add_gnu(start, found)) {
        g_autofree char *path = regex_remove(REGEX(":\\d++:\\d++$"), start);
        if (regex_finds(REGEX("\\.\\w++$"), path))
            text_set(heading, path);
    }
}

static char *github_property(const char *properties, const char *name)
{
    g_auto(GStrv) pairs = g_strsplit(properties, ",", -1);
    FOR_EACH_STRING(pair, pairs) {
        if (g_str_has_prefix(pair, name))
            return g_uri_unescape_string(pair + strlen(name), NULL);
    }
    return NULL;
}

/* GitHub's workflow commands: `::error file=a.js,line=1,col=2,title=rule::text`. */
static void read_github(const char *line, G_GNUC_UNUSED char **heading, DiagnosticList *found)
{
    g_auto(GStrv) parts =
        regex_groups(REGEX("^::(error|warning|notice) (.*?)::(?:.+?:\\d++:\\d++: )?(.*)"), line);
    if (parts == NULL)
        return;
    g_autofree char *path = github_property(parts[2], "file=");
    g_autofree char *code = github_property(parts[2], "title=");
    g_autofree char *number = github_property(parts[2], "line=");
    g_autofree char *column = github_property(parts[2], "col=");
    g_autofree char *text = g_uri_unescape_string(parts[3], NULL);
    diagnostic_place(diagnostic_add(found, diagnostic_severity(parts[1]), code, text ?: parts[3]),
                     path, g_ascii_strtoll(number ?: "", NULL, DECIMAL),
                     g_ascii_strtoll(column ?: "", NULL, DECIMAL));
}

#define LINE_FORMAT(name)                                                                          \
    static bool parse_##name(const Blob *output, DiagnosticList *found, GError **error)            \
    {                                                                                              \
        return parse_lines(output, read_##name, found, error);                                     \
    }                                                                                              \
    const DiagnosticFormat diagnostics_##name = {true, parse_##name}

LINE_FORMAT(gnu);
LINE_FORMAT(tsc);
LINE_FORMAT(listing);
LINE_FORMAT(github);
