#include "checks/lint/linters/invocation.h"

#include "gate/base/regex.h"

/* What may stand before a program's name: variables, launchers with their flags, and its folder. */
#define PREAMBLE                                                                                   \
    "^\\s*(?:\\w+=\\S*\\s+|(?:\\S*/)?"                                                             \
    "(?:env|exec|npx|bunx|uvx|node|(?:ba)?sh|python[\\d.]*|(?:npm|pnpm|yarn|bundle) +exec|pnpm|"   \
    "yarn|(?:uv|poetry|pdm|pipenv|pipx|hatch) +run)\\s+(?:-\\S*\\s+)*)*(?:\\S*/)?"

/* Where the words that call the linter end, or 0 if the command does not start with them. */
static int invocation_end(const Linter *linter, const char *command)
{
    g_autofree char *pattern = g_strdup_printf(PREAMBLE "(?:%s)(?=\\s|$)", linter->invocation);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end = 0;
    if (regex_match(regex, command, &match))
        g_match_info_fetch_pos(match, 0, NULL, &end);
    return end;
}

static bool is_compound(const char *command)
{
    const GRegex *joiner = REGEX("('[^']*'|\"[^\"]*\"|\\$\\([^()]*\\)|\\\\[\\s\\S])(*SKIP)(*FAIL)|"
                                 "[;&|<>#]|\\n\\s*\\S");
    return regex_finds(joiner, command);
}

const Linter *invocation_linter(const char *command)
{
    if (is_compound(command))
        return NULL;
    for (const Linter *linter = linters; linter->name != NULL; linter++) {
        if (invocation_end(linter, command) > 0)
            return linter;
    }
    return NULL;
}

bool invocation_chains_linter(const char *command)
{
    g_auto(GStrv) links = g_strsplit(command, "&&", -1);
    for (size_t i = 0; links[i] != NULL && links[i + 1] != NULL; i++) {
        if (invocation_linter(links[i]) != NULL)
            return true;
    }
    return false;
}

GStrv invocation_arguments(const Linter *linter, const char *command)
{
    const char *rest = command + invocation_end(linter, command);
    if (strpbrk(rest, "$`") != NULL)
        return NULL;
    GStrv words = NULL;
    return g_shell_parse_argv(rest, NULL, &words, NULL) ? words : g_new0(char *, 1);
}

char *invocation_with_options(const Linter *linter, const char *command)
{
    int end = invocation_end(linter, command);
    g_autofree char *pattern = g_strdup_printf("\\s(?:%s)(?=\\s|$)", linter->own_options);
    g_autoptr(GRegex) own = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *rest = regex_remove(own, command + end);
    return g_strdup_printf("%.*s%s%s%s", end, command, text_empty(linter->options) ? "" : " ",
                           linter->options, rest != NULL ? rest : command + end);
}

/* What follows `--` is for the compiler. */
char *invocation_with_files(const char *command)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(command));
    g_autofree char *spaced = g_strconcat(trimmed, " ", NULL);
    const char *dashes = strstr(spaced + invocation_end(invocation_linter(spaced), spaced), " -- ");
    int end = (int)(dashes != NULL ? (size_t)(dashes - spaced) : strlen(trimmed));
    return g_strdup_printf("%.*s {files}%s", end, trimmed, trimmed + end);
}

char *invocation_name(const char *command)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!regex_match(REGEX(PREAMBLE "([A-Za-z0-9][\\w-]*)"), command, &match))
        return g_strdup("custom");
    g_autofree char *name = g_match_info_fetch(match, 1);
    return g_ascii_strdown(name, -1);
}
