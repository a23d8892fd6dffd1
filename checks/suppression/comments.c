#include "checks/suppression/comments.h"

#include "gate/base/regex.h"

/* Longer lines are machine-made. */
enum { LINE_LIMIT = 2000 };

const Suppression suppressions[] = {
    {"pragma: allowlist nextline secret", HIDES_SECRET_BELOW},
    {GATE_ALLOW, HIDES_RISKY | HIDES_SECRET, "\\b" GATE_ALLOW "\\b", SYNTAX_OTHER},
    {"gitleaks:allow", HIDES_SECRET, "gitleaks:allow"},
    {"betterleaks:allow", HIDES_SECRET},
    {"trufflehog:ignore", HIDES_SECRET},
    {"pragma: allowlist secret", HIDES_SECRET, "pragma: ?allowlist secret"},
    {"nosec", HIDES_RISKY, "#?nosec", SYNTAX_WORDS},
    {"noqa", HIDES_RISKY, "(?i:(?:(?:ruff|flake8): ?)?noqa)"},
    {"nosemgrep", HIDES_RISKY, "nosemgrep"},
    {"NOSONAR", HIDES_RISKY, "NOSONAR"},
    {"eslint-disable", HIDES_RISKY, "(?:es|ox|style)lint-disable(?:-next-line|-line)?",
     SYNTAX_WORDS},
    {"biome-ignore", HIDES_RISKY, "biome-ignore", SYNTAX_WORDS},
    {"NOLINT", HIDES_RISKY, "NOLINT(?:NEXTLINE|BEGIN)?"},
    {"nolint", HIDES_RISKY, "nolint"},
    {"SuppressWarnings", HIDES_RISKY, "@Suppress(?:FB)?(?:Warnings)?\\([^)]*+\\)", SYNTAX_OTHER},
    {"pylint: disable", HIDES_RISKY, "pylint: ?(?:disable(?:-next)?|skip-file)"},
    {"shellcheck disable", HIDES_RISKY, "shellcheck disable"},
    {"hadolint ignore", HIDES_RISKY, "hadolint ignore"},
    {"checkov:skip", HIDES_RISKY, "checkov:skip"},
    {"tfsec:ignore", HIDES_RISKY, "tfsec:ignore"},
    {"trivy:ignore", HIDES_RISKY, "trivy:ignore"},
    {"zizmor: ignore", HIDES_RISKY, "zizmor: ?ignore"},
    {"cppcheck-suppress", HIDES_RISKY, "cppcheck-suppress(?:-\\w++)?", SYNTAX_WORDS},
    {.pattern = "ruff: ?(?:disable|ignore)|(?:type|pyright|ty): ?ignore"},
    {.pattern = "mypy: ?(?:ignore-errors|disable-error-code)"},
    {.pattern = "@ts-(?:ignore|expect-error|nocheck)|NOPMD|CHECKSTYLE:OFF"},
    {.pattern = "deno-lint-ignore|lint:(?:file-)?ignore|(?:rubocop|swiftlint):disable",
     SYNTAX_WORDS},
    {.pattern = "/\\* ?eslint [\"']?[\\w/@-]++[\"']?: ?[\"']?(?:off|0)\\b", SYNTAX_OTHER},
    {.pattern = "#!?\\[(?:allow|expect)\\([^)]*+\\)\\]", SYNTAX_OTHER},
    {.pattern = "# ?pragma (?:(?:GCC|clang) diagnostic ignored|warning ?\\(? ?disable)\\b.*",
     SYNTAX_OTHER},
    {NULL},
};

static char *alternatives(SuppressionSyntax syntax)
{
    g_autoptr(GPtrArray) patterns = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(suppressions); i++) {
        if (suppressions[i].pattern != NULL && suppressions[i].syntax == syntax)
            g_ptr_array_add(patterns, (char *)suppressions[i].pattern);
    }
    return list_join(patterns, "|");
}

#define COMMENT "(?:#|//|/\\*|<!--|--)[\\s*]*+"
#define CODES "(?:[:=] ?[\\w/.@-]++(?:, ?[\\w/.@-]++)*+|\\[[^]]*+\\]|\\([^)]*+\\))?"
#define WORDS "(?: [\\w@][\\w/@-]*+(?:, ?[\\w/@-]++)*+)?"

/* Its first group is the comment without its opening. */
static const GRegex *any_suppression(void)
{
    static GRegex *compiled;
    if (g_atomic_pointer_get(&compiled) != NULL)
        return compiled;
    g_autofree char *codes = alternatives(SYNTAX_CODES);
    g_autofree char *words = alternatives(SYNTAX_WORDS);
    g_autofree char *other = alternatives(SYNTAX_OTHER);
    g_autofree char *pattern = g_strdup_printf(
        "(?|" COMMENT "((?:(?:%s)\\b|(?:%s)\\b" WORDS ")" CODES ")|(%s))", codes, words, other);
    return regex_once(&compiled, pattern);
}

/* Within quotes it is text about a comment. */
static bool is_quoted(const char *line, size_t end)
{
    char open = '\0';
    for (size_t i = 0; i < end; i++) {
        bool apostrophe = line[i] == '\'' && open == '\0' && i > 0 &&
                          (g_ascii_isalnum(line[i - 1]) || line[i - 1] == '&');
        if (line[i] == '\\')
            i++;
        else if (line[i] == open)
            open = '\0';
        else if (open == '\0' && !apostrophe && strchr("\"'`", line[i]) != NULL)
            open = line[i];
    }
    return open != '\0' && strchr(line + end, open) != NULL;
}

GPtrArray *suppressions_on_line(const Line *line)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    if (line->length > LINE_LIMIT)
        return found;
    g_autofree char *text = g_strndup(line->start, line->length);
    FOR_EACH_MATCH(match, any_suppression(), text) {
        int start = 0;
        g_match_info_fetch_pos(match, 0, &start, NULL);
        if (!is_quoted(text, start))
            g_ptr_array_add(found, g_match_info_fetch(match, 1));
    }
    return found;
}
