#include "checks/ci/import/draft.h"

#include "gate/base/regex.h"

static char *key_of(const CiCommand *command)
{
    return g_strconcat(command->text, "\n", command->kind == CI_CACHE ? command->step->key : NULL,
                       NULL);
}

void ci_draft_carry(CiDraft *draft, const CiCommand *command, const char *how)
{
    g_autofree char *key = key_of(command);
    string_map_put(draft->carried, key, g_strdup(how));
}

const char *ci_draft_how(const CiDraft *draft, const CiCommand *command)
{
    g_autofree char *key = key_of(command);
    return g_tree_lookup(draft->carried, key);
}

json_t *ci_policy_command(const char *run, const char *dir)
{
    json_t *entry = json_object();
    json_put_text(entry, "run", run);
    json_put_text(entry, "dir", text_equal(dir, ".") ? NULL : dir);
    return entry;
}

char *ci_without_launchers(const Project *project, const char *dir, const char *text)
{
    const GRegex *launcher = REGEX(
        "^(?:(?:(?:uv|poetry|pdm|pipenv|hatch|pipx)(?: -\\S++)*+ run|uvx|npx|xvfb-run|time|"
        "(?:npm|pnpm|yarn) exec|(?:pnpm|yarn)(?! -)|bunx)"
        "(?: (?:--(?:with\\S*|(?:only-)?group|extra|python|from|package)|-p) \\S++| -\\S*+)*+ )++");
    const GRegex *python = REGEX(
        "^(?:(?:python[\\d.]*+(?: -[WX] ?\\S++)*+ -m )?coverage run(?: (?:--(?:source|omit|include|"
        "rcfile|context|data-file|concurrency) \\S++|-(?!m )\\S++))*+|python[\\d.]*+) ");
    g_autofree char *bare = regex_remove(launcher, text);
    g_autofree char *plain = regex_replace(python, bare, "python3 ");
    /* A program that an earlier step downloaded is not in the tree. */
    g_autofree char *program = g_strndup(plain, strcspn(plain, " "));
    bool is_there = project_has_any(project, dir, STRINGS(program)) ||
                    regex_finds(REGEX("^(\\./)?(vendor/bin|node_modules)/"), program);
    return g_strdup(plain + (is_there ? 0 : path_name(program) - program));
}
