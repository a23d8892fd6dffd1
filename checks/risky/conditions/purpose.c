/* Whether a hash or a random number is there for security, as the names around it tell. */
#include "checks/risky/conditions/conditions.h"
#include "checks/syntax/bindings/names.h"
#include "gate/base/regex.h"

enum { NODE_LIMIT = 1000, SHORT_FUNCTION_BYTES = 1500 };

/* Parsers and language models have tokens too. */
#define SECRET                                                                                     \
    "\\b(pass(words?|wd|phrase|code)|pwd?|secret|nonce|salt|otp|csrf|credentials?|session id|"     \
    "(?<!next |last |mask |pad )token(?! (ids?|count|type|index|limit)\\b)|"                       \
    "(api|session|private|signing|encryption|access) ?key|"                                        \
    "(auth|reset|verification|recovery) code)\\b"
#define SIGNATURE "\\b(signature|sign)\\b"

/* "apiKey" and "API_KEY" are both " api key". */
static void append_words(GString *words, const char *name)
{
    g_string_append_c(words, ' ');
    for (const char *at = name; *at != '\0'; at++) {
        if (at > name && g_ascii_isupper(*at) && g_ascii_islower(at[-1]))
            g_string_append_c(words, ' ');
        g_string_append_c(words, g_ascii_isalpha(*at) ? g_ascii_tolower(*at) : ' ');
    }
}

/* The part of a node that is a name, be it a quoted key. */
static TSNode name_in(const Syntax *syntax, TSNode node)
{
    switch (syntax_role(syntax, node)) {
    case ROLE_NAME:
        return node;
    case ROLE_PAIR:
        return syntax_first(syntax, node);
    case ROLE_INDEX:
        return syntax_second(syntax, node);
    default:
        return NO_NODE;
    }
}

static void collect_words(const Syntax *syntax, TSNode node, GString *words, unsigned *budget)
{
    if (*budget == 0)
        return;
    --*budget;
    if (node_exists(name_in(syntax, node))) {
        g_autofree char *name = name_of_key(syntax, name_in(syntax, node));
        append_words(words, name);
    }
    g_autoptr(Nodes) children = node_children(node);
    FOR_EACH_TS_NODE(child, children)
        collect_words(syntax, child, words, budget);
}

static bool names_match(const Site *site, TSNode node, const char *regex)
{
    g_autoptr(GString) words = g_string_new("");
    unsigned budget = NODE_LIMIT;
    collect_words(site->syntax, node, words, &budget);
    return pattern_finds(regex, words->str);
}

bool makes_secret(const Site *site, G_GNUC_UNUSED TSNode operand, G_GNUC_UNUSED const char *regex)
{
    TSNode expression = site_expression(site);
    if (names_match(site, expression, "\\b(jitter|delay|sleep|backoff|timeout)\\b"))
        return false;
    return names_match(site, expression, SECRET) ||
           names_match(site, site_function_name(site), SECRET);
}

bool handles_secret(const Site *site, G_GNUC_UNUSED TSNode operand, G_GNUC_UNUSED const char *regex)
{
    TSNode expression = site_expression(site);
    TSNode function = site_function(site);
    TSNode name = site_function_name(site);
    const char *other_use = "\\b(cache|etag|checksum)\\b";
    if (names_match(site, expression, other_use) || names_match(site, name, other_use))
        return false;
    bool is_short = node_source(function, site->syntax->text).size <= SHORT_FUNCTION_BYTES;
    return names_match(site, expression, SECRET "|" SIGNATURE) ||
           names_match(site, is_short ? function : name, SECRET "|" SIGNATURE);
}
