#include "checks/change/parsing/grammar_gaps.h"

#include "gate/base/regex.h"

#define SCRIPT "\\.[cm]?[jt]sx?\\z"

/* Each rewriting keeps valid code valid, and the lines in their places. */
static const struct {
    const char *files, *pattern, *replacement;
} gaps[] = {
    {SCRIPT, "&", "|"}, /* in the text of JSX */
    {SCRIPT, "\\b(export) type(?= \\*)|\\b(import) (?:defer(?= \\*)|source(?= \\w++ from))",
     "\\1\\2"},
    {SCRIPT, "([<,]\\s*+)(?:(?:in|out) )++(?=\\w)", "\\1"},
    {SCRIPT, "\\b(?:await )?using(?= \\w++ ?[=:]| \\w++ of )", "const"},
    {SCRIPT, "\\baccessor (?=[\\w#])| (?:with|assert) \\{ ?type: ?['\"]\\w++['\"] ?\\}", ""},
    /* Type parameters, which may have defaults. */
    {"\\.pyi?\\z",
     "\\b((?:class|def|type) \\w++)\\[(?:[^][\\n]++|(\\[(?:[^][\\n]++|(?2))*+\\]))*+\\]", "\\1"},
    {"\\.rs\\z", "\\bunsafe (?=extern\\b|static\\b)|\\bsafe (?=fn\\b|static\\b)", ""},
    {"\\.go\\z", "\\bnew\\(", "f("}, /* of a value */
};

char *grammar_gaps_fill(const Blob *text)
{
    char *code = g_strndup(text->bytes, text->size);
    for (size_t i = 0; i < G_N_ELEMENTS(gaps); i++) {
        g_autofree char *old = pattern_finds(gaps[i].files, text->path) ? code : NULL;
        if (old != NULL)
            code = regex_replace(regex_constant(gaps[i].pattern), old, gaps[i].replacement);
    }
    return code;
}

bool grammar_gaps_shell_is_balanced(const Blob *text)
{
    const GRegex *token =
        REGEX("(?m)(?:\\\\(?s:.)|(?<![^\\s;])#.*+|\\$'(?:[^'\\\\]++|\\\\.)*+'|'[^']*+'|"
              "(?<string>\"(?:[^\"\\\\$]++|\\\\(?s:.)|\\$\\((?:[^()\"']++|'[^']*+'|(?&string))*+\\)"
              "|\\$)*+\")|"
              "(?<!<)<<-?[ "
              "\\t]*+[\\\\'\"]?(?<end>[A-Za-z_]\\w*+)(?s:.*?)^\\t*+\\k<end>\\r?$)(*SKIP)(*FAIL)|"
              "['\"{}]|(?:^|(?<=[;&|(){])|\\b(?:then|else|do|time)\\b)[ \\t!]*+\\K"
              "(?:if|fi|for|while|until|select|done|case|esac)(?![\\w=-])");
    const char *const openers[] = {"if", "for while until select", "case", "{"};
    const char *const closers[] = {"fi", "done", "esac", "}"};
    long open[G_N_ELEMENTS(openers)] = {0};
    FOR_EACH_MATCH(match, token, text->bytes) {
        g_autofree char *word = g_match_info_fetch(match, 0);
        if (strchr("'\"", *word) != NULL)
            return false;
        for (size_t i = 0; i < G_N_ELEMENTS(open); i++)
            open[i] += (strstr(openers[i], word) != NULL) - text_equal(closers[i], word);
    }
    return memcmp(open, (long[G_N_ELEMENTS(open)]){0}, sizeof open) == 0;
}
