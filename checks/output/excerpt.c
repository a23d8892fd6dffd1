#include "checks/output/excerpt.h"

#include "checks/output/lines.h"
#include "checks/output/noise.h"
#include "checks/output/traceback.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

enum {
    SHOWN_LINES = 6,
    SHOWN_PER_SIDE = 2, /* of a diff */
    READ_LINES = 5000,  /* of the start, and as many of the end */
    LINE_LIMIT = 4000,
    WIDE = 140, /* of two values this long, the start that they share is cut */
    SHARED_SHOWN = 24,
};

/* Stands where frames or a footer were: a message ends there. */
static const char boundary[] = "";

static GPtrArray *split_lines(const char *text)
{
    GPtrArray *lines = paths_new();
    const Blob blob = blob_of_string("", text);
    size_t count = 0;
    for (Line line = {0}; text_next_line(&blob, &line);)
        count++;
    for (Line line = {0}; text_next_line(&blob, &line);) {
        if (line.number > READ_LINES && line.number + READ_LINES <= count)
            continue;
        /* A terminal would have written over what comes before a carriage return. */
        const char *back = memrchr(line.start, '\r', line.length);
        const char *start = back != NULL ? back + 1 : line.start;
        size_t length = MIN((size_t)(line.start + line.length - start), LINE_LIMIT);
        g_ptr_array_add(lines, g_strchomp(g_strndup(start, length)));
    }
    return lines;
}

/* Borrows the lines that say something, with a `boundary` for each run of those that end one. */
static GPtrArray *drop_noise(const GPtrArray *lines)
{
    GPtrArray *kept = g_ptr_array_new();
    bool in_warning = false;
    FOR_EACH(const char, line, lines) {
        LineKind kind = line_kind_of(line);
        in_warning = kind == LINE_WARNING ||
                     (in_warning && regex_finds(REGEX("^(?: ++(?:-->|[|=])| *+\\d++ \\|)"), line));
        if (kind == LINE_TEXT && !in_warning)
            g_ptr_array_add(kept, (char *)line);
        else if (kind != LINE_NOISE && kept->len > 0 && kept->pdata[kept->len - 1] != boundary)
            g_ptr_array_add(kept, (char *)boundary);
    }
    return kept;
}

#define SOURCE_ERROR                                                                               \
    "(?:\\d|\\d\\)):(?: fatal)? error\\b| - error TS|^error\\[\\w++]: |^\\[ERROR] \\S+:\\[\\d|"    \
    "^\\S+\\.go:\\d++:\\d++: |^e: |undefined (?:reference|symbol)|^CMake Error"
#define COMPILER_ERROR SOURCE_ERROR "|^error: "
#define CRASH                                                                                      \
    "panicked at|^panic: |^fatal error: |^SUMMARY: \\w+Sanitizer|runtime error: |(?:Fatal|Parse) " \
    "error: "
#define ASSERTION                                                                                  \
    "\\w(?:Error|Exception)(?: \\[\\w++])?(?::|\\)?$)|^\\s*+(?:Error|Failure|FAIL): "              \
    "\\S|Failure/Error:|"                                                                          \
    "^\\s*+(?:assert[. ]|expect\\()|(?i:assert\\w*+ .{0,200}failed|failed "                        \
    "(?:assert|test))|:FAIL:|: Failure$|"                                                          \
    "^ ++error: \\S|Error Trace:|Cannot find module"
#define COMPARISON                                                                                 \
    "(?i)\\bexpected\\b.{0,200}\\b(?:got|was|but|to|actual)\\b|\\bwant\\b|^\\W*+expected:"
#define COMPLAINT                                                                                  \
    "(?i)(?<![\\w/-])(?:errors?|fail(?:ed|ure|s)?|fatal|expected|mismatch|segmentation fault|not " \
    "found)(?![\\w/-])"
#define FAILING_ROW                                                                                \
    "^\\s*+(?:--- FAIL: |not ok |✕|✖|✗|● |FAIL(?:ED)?:? |\\d++\\) )|\\.\\.\\. FAIL(?:ED)?$"
#define LEGEND                                                                                     \
    "(?:(?:---|\\+\\+\\+) \\S|[-+] (?i:expected|received|actual)\\b(?![:=])|Difference \\()"

/* A test's name may have any word in it. */
static size_t find_error(const GPtrArray *lines)
{
    const GRegex *error = REGEX(COMPILER_ERROR "|" CRASH "|" ASSERTION "|^\\s*+--- (?!FAIL)\\S");
    const GRegex *only_a_name =
        REGEX("^\\s*+(?:not ok |✕|✖|✗|● |\\d++\\) )|\\.\\.\\. FAIL(?:ED)?$");
    size_t first = lines_find(lines, 0, error);
    while (first < lines->len && regex_finds(only_a_name, lines->pdata[first]))
        first = lines_find(lines, first + 1, error);
    return first;
}

/* Without a word that tells of an error, it is most likely what was said last. */
static size_t find_last_words(const GPtrArray *lines)
{
    size_t end = lines->len - (lines->len > 0 && lines->pdata[lines->len - 1] == boundary);
    size_t start = end;
    while (start > 0 && lines->pdata[start - 1] != boundary)
        start--;
    for (size_t i = end; i > start; i--) {
        if (regex_finds(REGEX("^\\s*+\\S+_test\\.go:\\d++: "), lines->pdata[i - 1]))
            return MIN(i - 1, end - MIN(end - start, SHOWN_LINES / 2));
    }
    return end - MIN(end - start, SHOWN_LINES);
}

/* Some say where, or which test, just before they say what. */
static size_t look_back(const GPtrArray *lines, size_t first)
{
    const char *before = first > 0 ? lines->pdata[first - 1] : boundary;
    if (first > 1 && g_str_has_prefix(lines->pdata[first], "SyntaxError") &&
        regex_finds(REGEX("\\.[cm]?[jt]sx?:\\d++$"), lines->pdata[first - 2]))
        return first - 2;
    /* With `-v`, Go prints what a test says before its outcome. */
    size_t said = 0;
    while (g_str_has_prefix(lines->pdata[first], "--- FAIL") &&
           said < MIN(first, SHOWN_LINES / 2) &&
           regex_finds(REGEX("^ ++\\S+_test\\.go:\\d++: "), lines->pdata[first - said - 1]))
        said++;
    if (said > 0)
        return first - said;
    bool has_own_message =
        *before != '\0' && g_str_has_prefix(lines->pdata[first], "Failed assert");
    return first - (has_own_message || regex_finds(REGEX(FAILING_ROW), before));
}

static size_t find_start(const GPtrArray *lines, size_t *error)
{
    *error = find_error(lines);
    if (*error == lines->len)
        *error = lines_find(lines, 0, REGEX(COMPARISON));
    if (*error == lines->len)
        *error = lines_find(lines, 0, REGEX(COMPLAINT "|" FAILING_ROW));
    if (*error == lines->len)
        return *error = find_last_words(lines);
    return look_back(lines, *error);
}

/* The lines from `first` to the end of their message, and then its causes and further errors. Of
 * source that is quoted with a mark at one line, that one is enough. */
static GPtrArray *take_message(const GPtrArray *lines, size_t first)
{
    GPtrArray *message = g_ptr_array_new();
    const GRegex *goes_on = REGEX("^\\s*+(?:Caused by: |\\[cause]: |" LEGEND ")|" COMPILER_ERROR);
    bool marks_source = lines_find(lines, first, REGEX("^\\s*+> ++\\d++ \\|")) < lines->len;
    for (size_t i = first; i < lines->len; i++) {
        const char *line = lines->pdata[i];
        const char *next = list_at(lines, i + 1);
        if (line == boundary ? message->len > SHOWN_LINES || !regex_finds(goes_on, next) ||
                                   list_has_string(message, next)
                             : i > first && regex_finds(REGEX("^\\S*make\\S*: \\*\\*\\* "), line))
            break;
        if (line != boundary && !(marks_source && regex_finds(REGEX("^\\s*+\\d++ \\|"), line)))
            g_ptr_array_add(message, (char *)line);
    }
    return message;
}

static bool is_legend(const char *line)
{
    return regex_finds(REGEX("^\\s*+" LEGEND), line);
}

/* '-', '+' or 0. */
static char side_of(const char *line)
{
    return !is_legend(line) &&
                   regex_finds(REGEX("^\\s*+(?:-(?!->)|\\+(?! ++(?:where|and) ))"), line)
               ? line[strspn(line, " \t")]
               : '\0';
}

static bool has_diff(const GPtrArray *message, size_t head)
{
    bool has_heading = false;
    size_t removed = 0;
    size_t added = 0;
    for (size_t i = 0; i < message->len; i++) {
        const char *line = message->pdata[i];
        has_heading |= is_legend(line) || regex_finds(REGEX("^\\s*+@@|(?i:diff):$|differ"), line);
        removed += i >= head && side_of(line) == '-';
        added += i >= head && side_of(line) == '+';
    }
    return has_heading ? removed + added > 0 : removed > 0 && added > 0;
}

/* After the `head` lines: which side is which, on one line, and the first lines that differ. */
static void append_diff(GPtrArray *shown, const GPtrArray *message, size_t head)
{
    g_autoptr(GPtrArray) legend = paths_new();
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    size_t counts[2] = {0};
    for (size_t i = head; i < message->len; i++) {
        char *line = message->pdata[i];
        if (is_legend(line) && legend->len < 2 && changed->len == 0)
            g_ptr_array_add(
                legend,
                regex_remove(REGEX("^\\s++|  [-+] \\d++$|\\t.*| \\.\\.\\. Lines skipped"), line));
        else if (side_of(line) != '\0' && counts[side_of(line) == '+']++ < SHOWN_PER_SIDE)
            g_ptr_array_add(changed, line);
        else if (changed->len == 0 && regex_finds(REGEX("^\\s*+At index \\d"), line))
            g_ptr_array_add(shown, g_strdup(line));
    }
    if (legend->len > 0)
        g_ptr_array_add(shown, list_join(legend, "  "));
    FOR_EACH(const char, line, changed)
        g_ptr_array_add(shown, g_strdup(line));
    if (counts[0] + counts[1] > changed->len)
        g_ptr_array_add(shown, g_strdup("…"));
}

static void append_message(GPtrArray *shown, const GPtrArray *message, size_t head)
{
    bool is_long = shown->len + message->len > SHOWN_LINES;
    head -= head > 0 && is_legend(list_at(message, head - 1));
    bool is_diff = is_long && has_diff(message, head) &&
                   !regex_finds(REGEX(COMPILER_ERROR), list_at(message, MAX(head, 1) - 1));
    FOR_EACH(const char, line, message) {
        if (is_diff ? GPOINTER_TO_SIZE(line_index) < head : shown->len < SHOWN_LINES)
            g_ptr_array_add(shown, g_strdup(line));
    }
    if (is_diff)
        append_diff(shown, message, head);
}

static size_t label_length(const char *line)
{
    g_autofree char *label = regex_capture(REGEX("^(\\s*+[-+]\\s*+|.{0,80}?(?i:expected|received|"
                                                 "got|actual|left|right)[\\w ]{0,8}: *+)"),
                                           line);
    return label != NULL ? strlen(label) : 0;
}

/* Otherwise two long values would be clipped before they differ. */
static void cut_shared_starts(GPtrArray *shown)
{
    for (size_t i = 0; i + 1 < shown->len; i++) {
        char **pair = (char **)shown->pdata + i;
        const size_t starts[] = {label_length(pair[0]), label_length(pair[1])};
        size_t same = 0;
        while (pair[0][starts[0] + same] != '\0' &&
               pair[0][starts[0] + same] == pair[1][starts[1] + same])
            same++;
        if (starts[0] == 0 || starts[1] == 0 || same <= SHARED_SHOWN ||
            MAX(starts[0], starts[1]) + same < WIDE)
            continue;
        size_t cut = same - SHARED_SHOWN;
        while ((pair[0][starts[0] + cut] & 0xC0) == 0x80)
            cut++;
        for (size_t side = 0; side < 2; side++)
            text_setf(&pair[side], "%.*s…%s", (int)starts[side], pair[side],
                      pair[side] + starts[side] + cut);
    }
}

/* Takes from every line the indent of the first. */
static char *join_flush(const GPtrArray *shown)
{
    size_t indent = shown->len > 0 ? strspn(shown->pdata[0], " \t") : 0;
    g_autoptr(GPtrArray) flush = g_ptr_array_new();
    FOR_EACH(char, line, shown)
        g_ptr_array_add(flush, line + MIN(indent, strspn(line, " \t")));
    return list_join(flush, "\n");
}

/* If nothing else was said, the first footer at least names what failed. */
static char *first_footer(const GPtrArray *lines)
{
    FOR_EACH(const char, line, lines) {
        if (line_kind_of(line) == LINE_FOOTER)
            return g_strdup(line);
    }
    return g_strdup("");
}

char *excerpt_of_failure(const char *text)
{
    g_autoptr(GPtrArray) all = split_lines(text);
    char *statement = NULL;
    g_autoptr(GPtrArray) exception = traceback_reduce(all, &statement);
    g_autoptr(GPtrArray) shown = paths_new();
    if (statement != NULL)
        g_ptr_array_add(shown, statement);
    g_autoptr(GPtrArray) lines = drop_noise(exception ?: all);
    size_t error = 0;
    size_t first = exception != NULL ? 0 : find_start(lines, &error);
    g_autoptr(GPtrArray) message = take_message(lines, first);
    append_message(shown, message, error - first + 1);
    cut_shared_starts(shown);
    return shown->len > 0 ? join_flush(shown) : first_footer(all);
}

static const char *find_failed_test(const Blob *log)
{
    const GRegex *row = REGEX("^(?:\\s|\\e\\[[\\d;]*+m)*+"
                              "(?:not ok\\b(?!.*# *+(?i:todo))|--- FAIL: |FAIL(?:ED)?:? |✕|✖|✗)");
    for (Line line = {0}; text_next_line(log, &line);) {
        if (regex_finds_in(row, line.start, MIN(line.length, LINE_LIMIT)))
            return line.start;
    }
    return NULL;
}

char *output_shorten(const Blob *log, size_t size)
{
    const Blob earlier = {log->path, log->bytes, log->size - MIN(log->size, size)};
    const Blob tail = {log->path, log->bytes + earlier.size, log->size - earlier.size};
    const char *failed =
        earlier.size > 0 && find_failed_test(&tail) == NULL ? find_failed_test(&earlier) : NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    if (failed != NULL)
        g_string_append_len(text, failed, MIN(tail.bytes - failed, (gssize)size));
    g_string_append_len(text, tail.bytes, (gssize)tail.size);
    return g_utf8_make_valid(text->str, (gssize)text->len);
}

bool output_has_compiler_error(const char *text)
{
    return regex_finds(REGEX("(?m)" SOURCE_ERROR), text);
}
