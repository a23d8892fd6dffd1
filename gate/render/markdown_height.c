/* The figures are Gitea's in a window 1,280 pixels wide; `scripts/bench comment` measures there. */
#include "gate/render/markdown_height.h"

#include "gate/base/regex.h"

enum {
    COLUMNS = 104,
    TEXT_LINE = 22,
    CODE_LINE = 17,   /* it scrolls, and does not wrap */
    FENCE = 22,       /* the padding at each end of a block */
    ROW_PADDING = 13, /* of a table's row */
    HEADING_COLUMNS = 76,
    GAP = 16, /* between blocks */
};

typedef struct {
    size_t height;
    size_t fence;  /* the length of the one that is open, or 0 */
    size_t folded; /* how many <details> deep, from the first that is closed */
    bool after_gap;
} Ruler;

static size_t text_height(const char *line, size_t columns)
{
    g_autofree char *shown = regex_remove(REGEX("(?<=])\\([^() ]*+\\)|</?\\w++>|\\*\\*"), line);
    return (MAX(g_utf8_strlen(shown, -1), 1) + columns - 1) / columns * TEXT_LINE;
}

static size_t line_height(const char *line)
{
    if (g_str_has_prefix(line, "|---") || g_str_has_prefix(line, "<!--") ||
        g_str_has_prefix(line, "</details>"))
        return 0;
    if (*line == '|')
        return text_height(line, COLUMNS) + ROW_PADDING;
    return text_height(line, *line == '#' ? HEADING_COLUMNS : COLUMNS);
}

/* A span that starts a line has more backticks further on; a fence has none. */
static size_t fence_length(const char *line)
{
    size_t length = strspn(line, "`");
    return length >= 3 && strchr(line + length, '`') == NULL ? length : 0;
}

static void measure(Ruler *ruler, const char *line)
{
    size_t fence = fence_length(line);
    bool is_fence = fence > 0 && fence >= ruler->fence;
    bool is_code = ruler->fence > 0 || is_fence;
    size_t height = is_fence        ? FENCE
                    : is_code       ? CODE_LINE
                    : *line == '\0' ? (ruler->after_gap ? 0 : GAP)
                                    : line_height(line);
    if (ruler->folded == 0) {
        ruler->height += height;
        ruler->after_gap = *line == '\0';
    }
    if (is_fence)
        ruler->fence = ruler->fence > 0 ? 0 : fence;
    else if (!is_code && g_str_has_prefix(line, ruler->folded > 0 ? "<details" : "<details>"))
        ruler->folded++;
    else if (!is_code && ruler->folded > 0 && g_str_has_prefix(line, "</details>"))
        ruler->folded--;
}

size_t markdown_height(const char *markdown)
{
    Ruler ruler = {0};
    const Blob blob = blob_of_string(NULL, markdown);
    for (Line line = {0}; text_next_line(&blob, &line);) {
        g_autofree char *text = g_strndup(line.start, line.length);
        measure(&ruler, g_strstrip(text));
    }
    return ruler.height;
}
