#include "checks/tests/edits/declarations.h"

#include "gate/base/glob.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

typedef struct {
    const char *glob;
    const char *opens; /* its one group is the test's name */
    const char *mark;  /* if set, one of the lines above must match */
} Language;

static const Language languages[] = {
    {"*.py", "^\\s*+(?:async )?def (test\\w*)\\("},
    {"*.{js,jsx,cjs,mjs,ts,tsx,cts,mts}",
     "^\\s*+(?:await )?[xf]?(?:it|test)(?:\\.\\w+)*\\(\\s*(?|'((?:[^'\\\\]|\\\\.)++)'|"
     "\"((?:[^\"\\\\]|\\\\.)++)\"|`([^`]++)`)"},
    {"*.go", "^func (Test(?!Main\\b)\\w*)\\("},
    {"*.rs", "^\\s*+(?:pub )?(?:async )?fn (\\w+)", "#\\[(\\w+::)?test\\b"},
    {"*.{java,kt,cs}", "^\\s*+(?:\\w+ )*?(?:void|fun|Task) (\\w+)\\(",
     "@\\w*Test\\b|\\[(Fact|Test)"},
    {"*.php", "^\\s*+(?:public )?function (test\\w*)\\("},
    {"*.rb", "^\\s*+(?|def (test_\\w+)|(?:it|test) ['\"](.+)['\"].* do$)"},
};

static void declaration_free(void *data)
{
    Declaration *test = data;
    g_free(test->name);
    g_free(test->text);
    g_free(test);
}

static size_t indent_of(const char *line)
{
    return strspn(line, " \t");
}

static bool toggles_long_string(const char *line)
{
    bool toggled = false;
    for (const char *at = line; *at != '\0'; at++) {
        bool triple = g_str_has_prefix(at, "\"\"\"") || g_str_has_prefix(at, "'''");
        toggled ^= triple || *at == '`';
        at += triple ? 2 : 0;
    }
    return toggled;
}

/* The index after the last line of the block that starts at `first`. */
static size_t block_end(const GPtrArray *lines, size_t first, const GRegex *opens)
{
    size_t indent = indent_of(lines->pdata[first]);
    size_t end = first + 1;
    bool in_string = toggles_long_string(lines->pdata[first]);
    for (size_t i = first + 1; i < lines->len; i++) {
        const char *line = lines->pdata[i];
        const char *start = line + indent_of(line);
        if (*start == '\0')
            continue;
        bool outer = indent_of(line) <= indent;
        if (outer && (in_string ? regex_finds(opens, line) : strchr("{)]#", *start) == NULL))
            return end + (*start == '}');
        in_string ^= toggles_long_string(line);
        end = outer && *start == '#' ? end : i + 1;
    }
    return end;
}

/* The index of the first decorator or attribute above the line at `first`, from `floor` on. */
static size_t block_start(const GPtrArray *lines, size_t first, size_t floor)
{
    size_t indent = indent_of(lines->pdata[first]);
    size_t start = first;
    for (size_t i = first; i-- > floor;) {
        const char *line = lines->pdata[i];
        if (regex_finds(REGEX("^\\s*+(@|#?\\[)"), line) && indent_of(line) == indent)
            start = i;
        else if (indent_of(line) <= indent && !regex_finds(REGEX("^\\s*+[)\\]]"), line))
            break;
    }
    return start;
}

static char *join_lines(const GPtrArray *lines, size_t start, size_t end)
{
    GString *text = g_string_new(NULL);
    for (size_t i = start; i < end; i++)
        g_string_append_printf(text, "%s\n", (char *)lines->pdata[i]);
    return g_string_free(text, false);
}

static void find_in_lines(const Language *language, const GPtrArray *lines, GPtrArray *tests)
{
    g_autoptr(GRegex) opens = g_regex_new(language->opens, G_REGEX_RAW, 0, NULL);
    size_t floor = 0;
    for (size_t i = 0; i < lines->len; i = MAX(i + 1, floor)) {
        g_autofree char *name = regex_capture(opens, lines->pdata[i]);
        if (name == NULL)
            continue;
        size_t start = block_start(lines, i, floor);
        g_autofree char *above = join_lines(lines, start, i);
        floor = i + 1;
        if (regex_finds(REGEX("\\bfixture\\b"), above) ||
            (language->mark && !pattern_finds(language->mark, above)))
            continue;
        floor = block_end(lines, i, opens);
        Declaration *test = g_new(Declaration, 1);
        *test = (Declaration){g_strdup(name), i + 1, join_lines(lines, start, floor)};
        test->body = strstr(test->text + strlen(above), name) + strlen(name);
        g_ptr_array_add(tests, test);
    }
}

GPtrArray *declarations_find(const char *path, const char *text)
{
    GPtrArray *tests = g_ptr_array_new_with_free_func(declaration_free);
    for (size_t i = 0; text != NULL && i < G_N_ELEMENTS(languages); i++) {
        if (!glob_match_path(languages[i].glob, path_name(path)))
            continue;
        g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
        const Blob blob = blob_of_string(path, text);
        for (Line line = {0}; text_next_line(&blob, &line);)
            g_ptr_array_add(lines, g_strndup(line.start, line.length));
        find_in_lines(&languages[i], lines, tests);
    }
    return tests;
}

bool declaration_is_named(const char *declared, const char *reported)
{
    size_t length = strlen(declared);
    for (const char *at = reported; length > 0 && (at = strstr(at, declared)) != NULL; at++) {
        if ((at == reported || strchr(":. ", at[-1]) != NULL) && strchr("[/(", at[length]) != NULL)
            return true;
    }
    return false;
}

static bool calls_function_of(const char *body, const char *file)
{
    enum { CALLS_LIMIT = 16 };
    g_autoptr(GTree) calls = string_map_new(NULL);
    regex_collect(REGEX("\\b(\\w++)\\("), body, calls);
    if (g_tree_nnodes(calls) > CALLS_LIMIT)
        return true;
    FOR_EACH_NODE(call, calls) {
        FOR_EACH_STRING(keyword, STRINGS("def ", "function ", "func ", "void ")) {
            g_autofree char *definition = g_strconcat(keyword, g_tree_node_key(call), "(", NULL);
            if (strstr(file, definition) != NULL)
                return true;
        }
    }
    return false;
}

bool declaration_checks_nothing(const Declaration *test, const char *file)
{
    const GRegex *idle =
        REGEX("(?mi)(#|//) .*|\\b(self\\.)?assert(\\.ok|True|!)?[ (]+(true|1)\\)?;?$|"
              "expect\\(true\\)\\.\\w+\\((true)?\\)");
    const GRegex *checks = REGEX(
        "(?i)assert|expect|should|verif|check|valid|raise|throw|reject|panic|unwrap|fail|"
        "warns|equal|match|snapshot|must|require\\.|\\bt\\.(?!Log|Parallel)|[( ]t[,)](?! *[={])|"
        "\\bok\\(|\\bdone\\b|\\?;");
    g_autofree char *body = regex_remove(idle, test->body);
    return !regex_finds(checks, body) && strstr(test->text, "should_panic") == NULL &&
           !calls_function_of(body, file);
}

unsigned declaration_count_waits(const Declaration *test)
{
    const GRegex *wait = REGEX("(?i)sleep\\w*\\(|setTimeout\\(|waitForTimeout\\(|\\bflaky\\b|"
                               "\\breruns\\b|[@.]retr(y|ies)\\w*\\(|\\bretry: *\\d");
    unsigned count = 0;
    FOR_EACH_MATCH(match, wait, test->text)
        count++;
    return count;
}
