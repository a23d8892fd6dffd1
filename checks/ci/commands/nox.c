/* The commands of nox's sessions. A noxfile is a program, so only its literal words are known. */
#include "checks/ci/commands/walk.h"
#include "gate/base/regex.h"

/* The arguments of a call as a command. False if the program computes some of them. */
static bool append_arguments(GString *line, const char *arguments)
{
    const GRegex *argument = REGEX("(?:\"[^\"]*+\"|'[^']*+'|(\\((?:[^()]++|(?1))*+\\))|"
                                   "\\{[^{}]*+}|\\[[^][]*+]|[^,\\s]|\\s++(?=[^,\\s]))++");
    bool is_literal = true;
    FOR_EACH_MATCH(match, argument, arguments) {
        g_autofree char *text = g_strstrip(g_match_info_fetch(match, 0));
        g_autofree char *word =
            regex_capture(REGEX("^(?|\"([^\"\\\\]*+)\"|'([^'\\\\]*+)')\\z"), text);
        g_autofree char *quoted = word != NULL ? text_shell_word(word) : NULL;
        if (quoted != NULL)
            g_string_append_printf(line, "%s%s", line->len > 0 ? " " : "", quoted);
        else
            is_literal &=
                regex_finds(REGEX("^(\\*session\\.posargs|(external|silent)=\\w+)$"), text);
    }
    return is_literal;
}

static void walk_session(const CiWalk *outer, const char *body)
{
    const GRegex *calls = REGEX("(?m)^( *+)session\\.(run|install)(\\(((?:[^()]++|(?3))*+)\\))");
    g_autofree char *code = regex_remove(REGEX("(?m)(^|\\s)#[^\"'\\n]*+$"), body);
    FOR_EACH_MATCH(match, calls, code) {
        g_autofree char *indent = g_match_info_fetch(match, 1);
        g_autofree char *method = g_match_info_fetch(match, 2);
        g_autofree char *arguments = g_match_info_fetch(match, 4);
        g_autoptr(GString) line = g_string_new(text_equal(method, "install") ? "pip install" : "");
        CiWalk walk = *outer;
        if (!append_arguments(line, arguments) || strlen(indent) > strlen("    "))
            walk.obstacle = walk.obstacle ?: CI_NOT_LITERAL;
        if (*walk.budget > 0)
            ci_walk_script(&walk, line->str, NULL);
    }
}

static bool is_chosen(const char *file, Strings chosen, const char *name, const char *decorators)
{
    FOR_EACH_STRING(wanted, chosen) {
        g_autofree char *stem = regex_remove(REGEX("-(pypy|\\d).*|\\(.*"), wanted);
        if (text_equal(g_strdelimit(stem, "-", '_'), name))
            return true;
    }
    g_autofree char *defaults = regex_capture(REGEX("options\\.sessions *+= *+([^])]*+)"), file);
    g_auto(GStrv) words = g_strsplit_set(defaults ?: "", "\"'", -1);
    return strings_empty(chosen) &&
           (defaults != NULL ? strings_contain((Strings)words, name)
                             : strstr(decorators, "default=False") == NULL);
}

bool ci_walk_nox(const CiWalk *walk, const SimpleCommand *command, G_GNUC_UNUSED const char *text)
{
    size_t first = command_find_tool(command, WORDS("nox"));
    g_autofree char *saved =
        first > 0 ? project_read(walk->project, walk->dir, "noxfile.py") : NULL;
    g_autofree char *file = saved != NULL ? regex_remove(REGEX("\\r"), saved) : NULL;
    if (file == NULL || (*walk->budget -= (long)strlen(file)) <= 0)
        return false;
    g_auto(GStrv) chosen =
        ci_option_values(command, first, STRINGS("-s", "-e", "--session", "--sessions"));
    const GRegex *sessions = REGEX("(?m)^(@(?:nox\\.)?session\\b(?:.*+\\n(?!def ))*+.*+\\n)"
                                   "def (\\w++)(.*+(?:\\n(?![A-Za-z@]).*+)*+)");
    size_t count = walk->commands->len;
    FOR_EACH_MATCH(match, sessions, file) {
        g_autofree char *decorators = g_match_info_fetch(match, 1);
        g_autofree char *function = g_match_info_fetch(match, 2);
        g_autofree char *named = regex_capture(REGEX("\\bname=[\"']([\\w-]++)"), decorators);
        g_autofree char *body = g_match_info_fetch(match, 3);
        if (is_chosen(file, (Strings)chosen, g_strdelimit(named ?: function, "-", '_'), decorators))
            walk_session(walk, body);
    }
    return walk->commands->len > count;
}
