#include "checks/tests/overlay/rust_items.h"

#include "gate/base/regex.h"

typedef struct {
    GString *code, *macros, *tests;
    gssize macros_at; /* where in `code` the first of `macros` stood, or -1 */
} Parts;

static void parts_clear(Parts *parts)
{
    g_string_free(parts->code, true);
    g_string_free(parts->macros, true);
    g_string_free(parts->tests, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parts, parts_clear)

/* A copy with spaces for comments and literals, whose brackets and lines mean nothing. */
static char *mask(const char *text)
{
    const GRegex *token = REGEX("(?s)//[^\\n]*+|/\\*.*?\\*/|\\b[bc]?r(#*+)\".*?\"\\1|"
                                "'(?:\\\\.|[^'\\\\])'|\"(?:[^\"\\\\]++|\\\\.)*+\"");
    char *masked = g_strdup(text);
    FOR_EACH_MATCH(match, token, text) {
        int start = 0;
        int end = 0;
        g_match_info_fetch_pos(match, 0, &start, &end);
        memset(masked + start, ' ', end - start);
    }
    return masked;
}

/* The length of the first item, with the comments above it and the rest of its last line. */
static size_t item_length(const char *masked)
{
    int depth = 0;
    char last = '\0';
    size_t length = 0;
    for (char c; (c = masked[length]) != '\0'; length++) {
        if (c == '\n' && depth <= 0 && (last == ';' || last == '}'))
            return length + 1;
        depth += (strchr("{[(", c) != NULL) - (strchr("}])", c) != NULL);
        if (!g_ascii_isspace(c))
            last = c;
    }
    return length;
}

/* What speaks for the whole file must stay at its top, whichever item follows. */
static size_t header_length(const char *text)
{
    g_autofree char *header =
        regex_capture(REGEX("\\A((?:(?:\\s++|//(?!/).*+|(?s:/\\*(?!\\*).*?\\*/"
                            "))*+(?:#!(\\[(?:[^][]++|(?2))*+]))?)*+)"),
                      text);
    return header != NULL ? strlen(header) : 0;
}

static GString *place_for(Parts *parts, const char *masked_item)
{
    const GRegex *of_tests = REGEX("\\A\\s*+(#(\\[(?:[^][]++|(?2))*+])\\s*+)*?"
                                   "#\\[(cfg\\((all\\(([^()]*, *)?)?test\\b|(\\w+::)?test\\b)");
    if (!regex_finds(of_tests, masked_item))
        return parts->code;
    if (!regex_finds(REGEX("(?m)^(#\\[macro_use]|macro_rules!)"), masked_item))
        return parts->tests;
    if (parts->macros_at < 0)
        parts->macros_at = (gssize)parts->code->len;
    return parts->macros;
}

static Parts split(const char *text)
{
    g_autofree char *masked = mask(text);
    size_t at = header_length(text);
    Parts parts = {g_string_new_len(text, (gssize)at), g_string_new(NULL), g_string_new(NULL), -1};
    for (size_t length; text[at] != '\0'; at += length) {
        length = item_length(masked + at);
        g_autofree char *item = g_strndup(masked + at, length);
        GString *place = place_for(&parts, item);
        g_string_append_len(place, text + at, (gssize)length);
        if (text[at + length - 1] != '\n')
            g_string_append_c(place, '\n');
    }
    return parts;
}

static char *join_tests(const Parts *parts)
{
    return g_strstrip(g_strconcat(parts->macros->str, parts->tests->str, NULL));
}

char *rust_items_of_tests(const char *text)
{
    g_auto(Parts) parts = split(text);
    return join_tests(&parts);
}

char *rust_items_swap(const char *code, const char *tests)
{
    g_auto(Parts) own = split(code);
    g_auto(Parts) other = split(tests);
    g_autofree char *present = join_tests(&own);
    g_autofree char *wanted = join_tests(&other);
    if (text_equal(present, wanted))
        return NULL;
    /* Items may stand in any order, except that a macro must come before its uses. */
    if (own.code->len > 0 && own.code->str[own.code->len - 1] != '\n')
        g_string_append_c(own.code, '\n');
    g_string_insert(own.code, own.macros_at, other.macros->str);
    return g_strconcat(own.code->str, other.tests->str, NULL);
}
