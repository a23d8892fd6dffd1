/* Diagnostics of one line each: `file:line:column: text`, and tsc's variant of it. */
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

static bool parse_lines(const Blob *output, const GRegex *shape, DiagnosticList *found,
                        GError **error)
{
    g_autoptr(Blob) decoded = text_decode(output, error);
    if (decoded == NULL)
        return false;
    for (Line line = {0}; text_next_line(decoded, &line);) {
        g_autofree char *whole = plain_text(&line);
        g_autoptr(GMatchInfo) match = NULL;
        if (!regex_match(shape, whole, &match))
            continue;
        g_autofree char *path = g_match_info_fetch_named(match, "path");
        g_autofree char *text = g_match_info_fetch_named(match, "text");
        diagnostic_place(add_text(found, text), path, fetch_number(match, "line"),
                         fetch_number(match, "column"));
    }
    return true;
}

/* `go vet` puts its own name before a type error. */
static bool parse_gnu(const Blob *output, DiagnosticList *found, GError **error)
{
    const GRegex *shape = REGEX("^(?:vet: )?(?<path>\\S.*?):(?<line>\\d++)"
                                "(?:[:.](?<column>\\d++)(?::\\d++:\\d++|-[\\d.]++)?)?"
                                ":\\s*+(?<text>.+)");
    return parse_lines(output, shape, found, error);
}

static bool parse_tsc(const Blob *output, DiagnosticList *found, GError **error)
{
    const GRegex *shape =
        REGEX("^(?<path>\\S.*?)\\((?<line>\\d++),(?<column>\\d++)\\): (?<text>.+)");
    return parse_lines(output, shape, found, error);
}

const DiagnosticFormat diagnostics_gnu = {true, parse_gnu};
const DiagnosticFormat diagnostics_tsc = {true, parse_tsc};
