#include "checks/risky/config/expression.h"

#include "gate/base/regex.h"

bool expression_next(const char **at, Blob *expression)
{
    const char *start = strstr(*at, "${{");
    bool quoted = false;
    for (const char *end = start; end != NULL && *end != '\0'; end++) {
        quoted ^= *end == '\'';
        if (!quoted && end[0] == '}' && end[1] == '}') {
            *at = end + strlen("}}");
            *expression = (Blob){"", start, *at - start};
            return true;
        }
    }
    return false;
}

/* A term may be a call, and each pattern ends by saying what its brackets are. */
#define TERM "(?:[\\w.*'-]++|(?&group))++"
#define TERM_START "(?<![\\w.*')\\]-])"
#define GROUP "(?(DEFINE)(?<group>[(\\[](?:[^][()]++|(?&group))*+[)\\]]))"
#define COMPARES "(?:[=!]=|[<>]=?+)"

char *expression_sources(const Blob *expression)
{
    const struct {
        const GRegex *pattern;
        const char *replacement;
    } steps[] = {
        {REGEX("\\[\\s*+'([\\w-]++)'\\s*+]|'[^']*+'(*SKIP)(*FAIL)"), ".\\1"},
        {REGEX("'[^']*+'"), "''"},
        {REGEX("\\s++"), ""},
        {REGEX("\\[(\\d++|\\*)]"), ".\\1"},
        /* These give only true or false. */
        {REGEX("(?i)\\b(?:contains|startsWith|endsWith)(?&group)|!(?!=)" TERM GROUP), "0"},
        {REGEX(TERM_START TERM "(?:" COMPARES TERM ")++" GROUP), "0"},
        /* `a && b` gives `a` only when that is empty. */
        {REGEX(TERM_START TERM "&&" GROUP), ""},
    };
    char *text = g_strndup(expression->bytes + strlen("${{"), expression->size - strlen("${{}}"));
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autofree char *replaced = regex_replace(steps[i].pattern, text, steps[i].replacement);
        text_set(&text, replaced);
    }
    return text;
}
