/* The commands of tox's environments, from tox.ini, setup.cfg, tox.toml or pyproject.toml. */
#include "checks/ci/commands/walk.h"
#include "checks/ci/files/document.h"
#include "checks/ci/files/expression.h"
#include "gate/base/formats/ini.h"
#include "gate/base/regex.h"

enum { ENVIRONMENT_LIMIT = 64 };

typedef struct {
    json_t *document;
    const json_t *core, *base;
    const json_t *tables; /* TOML's environments; NULL for INI, where they are sections */
    bool is_toml;
} Tox;

static void tox_clear(Tox *tox)
{
    json_decref(tox->document);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tox, tox_clear)

static json_t *read_settings(const CiWalk *walk, const char *name)
{
    g_autofree char *text = project_read(walk->project, walk->dir, name);
    const Blob blob = blob_of_string(name, text ?: "");
    *walk->budget -= (long)blob.size;
    g_autoptr(json_t) document = text != NULL && *walk->budget > 0 ? settings_parse(&blob) : NULL;
    if (!text_equal(name, "pyproject.toml"))
        return g_steal_pointer(&document);
    const char *legacy = ci_text(ci_get(document, "tool", "tox", "legacy_tox_ini"));
    const Blob inner = blob_of_string(name, legacy ?: "");
    return legacy != NULL ? ini_parse(&inner) : json_incref(ci_get(document, "tool", "tox"));
}

static bool tox_read(Tox *tox, const CiWalk *walk)
{
    FOR_EACH_STRING(name, STRINGS("tox.ini", "setup.cfg", "pyproject.toml", "tox.toml")) {
        g_autoptr(json_t) document = read_settings(walk, name);
        const json_t *core = ci_get(document, "tox") ?: ci_get(document, "tox:tox");
        const json_t *table = ci_get(document, "env_run_base");
        if (table != NULL || ci_get(document, "env") != NULL)
            *tox = (Tox){json_incref(document), document, table, ci_get(document, "env"), true};
        else if (core != NULL || ci_get(document, "testenv") != NULL)
            *tox = (Tox){json_incref(document), core, ci_get(document, "testenv")};
        if (tox->document != NULL)
            return true;
    }
    return false;
}

static const json_t *own_section(const Tox *tox, const char *name)
{
    g_autofree char *section = g_strconcat("testenv:", name, NULL);
    return tox->is_toml ? json_object_get(tox->tables, name) : ci_get(tox->document, section);
}

static const json_t *setting(const Tox *tox, const char *name, Strings keys)
{
    const json_t *sections[] = {own_section(tox, name), tox->base};
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        FOR_EACH_STRING(key, keys) {
            if (json_object_get(sections[i], key) != NULL)
                return json_object_get(sections[i], key);
        }
    }
    return NULL;
}

/* Whether a condition such as `py312,!lint-mypy` holds for an environment. */
static bool has_factors(const char *name, const char *condition)
{
    g_auto(GStrv) factors = g_strsplit(name, "-", -1);
    g_auto(GStrv) choices = g_strsplit(condition, ",", -1);
    FOR_EACH_STRING(choice, choices) {
        g_auto(GStrv) needed = g_strsplit(choice, "-", -1);
        bool holds = true;
        FOR_EACH_STRING(factor, needed)
            holds &=
                strings_contain((Strings)factors, factor + (*factor == '!')) == (*factor != '!');
        if (holds)
            return true;
    }
    return false;
}

static char *substitute(const char *text)
{
    g_autofree char *python = regex_replace(REGEX("\\{env_?python}"), text, "python");
    g_autofree char *known = regex_replace(
        REGEX("\\{(?:posargs|env:\\w++)(?::([^{}]*+))?}|\\{tty:[^{}]*+}|\\[]|\\{env_?bin_?dir}/|"
              "\\{(?:toxinidir|tox_root)}(?:/|\\{/})| --basetemp[= ]\\S++"),
        python, "\\1");
    g_autofree char *rooted = regex_replace(REGEX("\\{(?:toxinidir|tox_root)}"), known, ".");
    return g_strstrip(regex_replace(REGEX("\\{[a-z_\\[/:][^{},]*+}"), rooted, CI_UNKNOWN));
}

static void add_ini_lines(const Tox *tox, const char *name, const char *value, GPtrArray *lines,
                          unsigned depth)
{
    g_autofree char *joined = regex_replace(REGEX(" *+\\\\\\n\\s*+"), value ?: "", " ");
    g_auto(GStrv) all = g_strsplit(joined, "\n", -1);
    FOR_EACH_STRING(line, all) {
        g_auto(GStrv) parts = regex_groups(REGEX("^\\s*+(?:([\\w!,.{}-]++):\\s++)?(\\S.*)"), line);
        if (parts == NULL || (*parts[1] != '\0' && !has_factors(name, parts[1])))
            continue;
        g_auto(GStrv) other = regex_groups(REGEX("^\\{\\[([^]]++)](\\w++)}$"), parts[2]);
        if (other != NULL && depth == 0)
            add_ini_lines(tox, name, ci_text(ci_get(tox->document, other[1], other[2])), lines, 1);
        else if (lines->len < KIB)
            g_ptr_array_add(lines, substitute(parts[2]));
    }
}

static void append_words(GString *line, const json_t *words)
{
    FOR_EACH_ITEM(word, words) {
        if (text_equal(json_get_text(word, "replace"), "posargs")) {
            append_words(line, json_object_get(word, "default"));
            continue;
        }
        g_autofree char *spaced = g_strconcat(" ", ci_text(word) ?: CI_UNKNOWN, NULL);
        g_autofree char *plain = substitute(spaced);
        g_autofree char *quoted = *plain != '\0' ? text_shell_word(plain) : NULL;
        if (quoted != NULL)
            g_string_append_printf(line, "%s%s", line->len > 0 ? " " : "", quoted);
    }
}

/* A setting as the lines that tox.ini would have. */
static GPtrArray *lines_of(const Tox *tox, const char *name, Strings keys)
{
    const json_t *value = setting(tox, name, keys);
    GPtrArray *lines = paths_new();
    add_ini_lines(tox, name, ci_text(value), lines, 0);
    FOR_EACH_ITEM(item, value) {
        GString *line = g_string_new(ci_text(item));
        append_words(line, item);
        g_ptr_array_add(lines, g_string_free(line, false));
    }
    FOR_EACH_MEMBER(key, member, value) {
        g_autofree char *line = g_strconcat(key, "=", ci_text(member) ?: CI_UNKNOWN, NULL);
        g_ptr_array_add(lines, substitute(line));
    }
    return lines;
}

/* gate installs the packages of the common environment by itself. */
static void walk_own_packages(const CiWalk *outer, const Tox *tox, const char *name)
{
    g_autoptr(GPtrArray) deps = ci_get(own_section(tox, name), "deps") != NULL
                                    ? lines_of(tox, name, STRINGS("deps"))
                                    : NULL;
    g_autoptr(GString) install = g_string_new("pip install");
    FOR_EACH(const char, dep, deps) {
        g_autofree char *word = text_shell_word(dep);
        g_string_append_printf(install, " %s", word);
    }
    CiWalk walk = *outer;
    walk.obstacle = "it is for one environment of tox";
    if (list_length(deps) > 0)
        ci_walk_script(&walk, install->str, NULL);
}

static void walk_environment(const CiWalk *outer, const Tox *tox, const char *name)
{
    g_autoptr(json_t) env = json_copy(outer->env);
    g_autoptr(GPtrArray) variables = lines_of(tox, name, STRINGS("setenv", "set_env"));
    FOR_EACH(const char, line, variables) {
        g_auto(GStrv) parts = regex_groups(REGEX("^(\\w++)\\s*+=\\s*+(.*)"), line);
        if (parts != NULL)
            json_put_text(env, parts[1], parts[2] ?: "");
    }
    g_autoptr(GPtrArray) folders = lines_of(tox, name, STRINGS("changedir", "change_dir"));
    g_autofree char *dir = path_join(outer->dir, list_at(folders, 0));
    CiWalk walk = *outer;
    walk.env = env;
    walk_own_packages(&walk, tox, name);
    walk.dir = dir;
    g_autoptr(GPtrArray) commands = lines_of(tox, name, STRINGS("commands"));
    FOR_EACH(const char, command, commands) {
        /* After a dash, tox ignores the result. */
        if (*command != '-' && *walk.budget > 0)
            ci_walk_script(&walk, command, NULL);
    }
}

/* Of the default environments, one that runs the common commands and all that have their own. */
static GStrv default_names(const Tox *tox, const json_t *env)
{
    const char *chosen = json_get_text(env, "TOXENV") ?: json_get_text(env, "TOX_ENV");
    if (!text_empty(chosen))
        return g_strsplit(chosen, ",", ENVIRONMENT_LIMIT);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autofree char *list =
        ci_join(ci_get(tox->core, "envlist") ?: ci_get(tox->core, "env_list"), ",");
    g_autofree char *firsts = regex_replace(REGEX("\\{\\s*+([^,{}]*+)[^{}]*+}"), list, "\\1");
    g_auto(GStrv) listed = g_strsplit_set(firsts, ", \n", -1);
    bool has_common = false;
    /* A plugin for the CI system picks among them by the version of Python. */
    const json_t *plugin = ci_get(tox->document, "gh-actions") ?: ci_get(tox->document, "gh");
    g_autofree char *picked = ci_join(plugin, " ");
    FOR_EACH_STRING(name, listed) {
        bool is_common = own_section(tox, name) == NULL && g_str_has_prefix(name, "py");
        if (*name != '\0' &&
            (is_common ? !has_common : plugin == NULL || strstr(picked, name) != NULL))
            g_strv_builder_add(names, name);
        has_common |= is_common;
    }
    if (*firsts == '\0')
        g_strv_builder_add(names, "py");
    return g_strv_builder_end(names);
}

bool ci_walk_tox(const CiWalk *walk, const SimpleCommand *command, const char *text)
{
    size_t first = command_find_tool(command, WORDS("tox"));
    g_auto(Tox) tox = {0};
    if (first == 0 || strstr(text, " --version") != NULL || !tox_read(&tox, walk))
        return false;
    if (strstr(text, " --notest") != NULL)
        return ci_walk_add(walk, CI_INSTALL, text, NULL);
    g_auto(GStrv) given = ci_option_values(command, first, STRINGS("-e", "-f"));
    g_auto(GStrv) names = given[0] != NULL ? g_strdupv(given) : default_names(&tox, walk->env);
    size_t count = walk->commands->len;
    for (size_t i = 0; i < ENVIRONMENT_LIMIT && names[i] != NULL; i++)
        walk_environment(walk, &tox, names[i]);
    return walk->commands->len > count;
}
