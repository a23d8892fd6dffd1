#include "checks/tests/edits/declarations.h"

#include "gate/base/regex.h"

/* A change of line ends edits no test. */
static char *plain_text(Range range, const char *file)
{
    g_autofree char *text = range_text(range, file);
    g_autofree char *ended = g_strconcat(text, "\n", NULL);
    return regex_remove(REGEX("\\r"), ended);
}

char *declaration_text(const Item *test, const char *file)
{
    return plain_text(test->whole, file);
}

char *declaration_body(const Item *test, const char *file)
{
    return plain_text((Range){test->name_range.end, test->whole.end}, file);
}

static bool stands_in(const char *declared, const char *reported)
{
    size_t length = strlen(declared);
    for (const char *at = reported; length > 0 && (at = strstr(at, declared)) != NULL; at++) {
        if ((at == reported || strchr(":.# ", at[-1]) != NULL) &&
            (strchr("[/({", at[length]) != NULL ||
             g_str_has_prefix(at + length, " with data set ")))
            return true;
    }
    return false;
}

bool declaration_is_named(const char *declared, const char *reported)
{
    if (stands_in(declared, reported))
        return true;
    if (strstr(reported, "#test_") == NULL)
        return false;
    /* Rails makes a method of `test "adds up"`. */
    g_autofree char *method = regex_replace(REGEX("^|\\s++"), declared, "_");
    text_setf(&method, "test%s", method);
    return stands_in(method, reported);
}

static bool calls_function_of(const char *body, const Outline *outline)
{
    enum { CALLS_LIMIT = 16 };
    g_autoptr(GTree) calls = string_map_new(NULL);
    regex_collect(REGEX("\\b(\\w++)\\("), body, calls);
    FOR_EACH_NODE(call, calls) {
        if (string_map_has(outline->function_names, g_tree_node_key(call)))
            return true;
    }
    return g_tree_nnodes(calls) > CALLS_LIMIT;
}

bool declaration_checks_nothing(const Item *test, const Outline *outline, const char *file)
{
    const GRegex *idle =
        REGEX("(?mi)(#|//) .*|\\b(self\\.)?assert(\\.ok|True|!)?[ (]+(true|1)\\)?;?$|"
              "expect\\(true\\)\\.\\w+\\((true)?\\)");
    const GRegex *checks = REGEX(
        "(?i)assert|expect|should|verif|check|valid|raise|throw|reject|panic|unwrap|fail|"
        "warns|equal|match|snapshot|must|require\\.|\\bt\\.(?!Log|Parallel)|[( ]t[,)](?! *[={])|"
        "\\bok\\(|\\bdone\\b|\\?;");
    g_autofree char *written = declaration_body(test, file);
    g_autofree char *body = regex_remove(idle, written);
    return !regex_finds(checks, body) && !item_has_attribute(test, "should_panic") &&
           !calls_function_of(body, outline);
}

unsigned declaration_count_waits(const char *text)
{
    const GRegex *wait = REGEX("(?i)sleep\\w*\\(|setTimeout\\(|waitForTimeout\\(|\\bflaky\\b|"
                               "\\breruns\\b|[@.]retr(y|ies)\\w*\\(|\\bretry: *\\d");
    unsigned count = 0;
    FOR_EACH_MATCH(match, wait, text)
        count++;
    return count;
}
