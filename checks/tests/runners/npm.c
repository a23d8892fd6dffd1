#include "checks/tests/runners/npm.h"

#include "gate/base/regex.h"

enum { NESTING_LIMIT = 4, EXPANSION_LIMIT = 64 };

const char *const npm_sources[] = {"*.{js,jsx,cjs,mjs,ts,tsx,cts,mts,vue,svelte}", NULL};

static json_t *parse_manifest(const char *text)
{
    if (text == NULL)
        return NULL;
    /* As in npm, the last of two equal keys counts. */
    return json_loads(text, 0, NULL);
}

static json_t *read_manifest(const Project *project, const char *dir)
{
    g_autofree char *text = project_read(project, dir, "package.json");
    return parse_manifest(text);
}

typedef struct {
    const json_t *scripts;
    unsigned left;
} Expansion;

static gboolean expand_call(const GMatchInfo *match, GString *out, void *data)
{
    enum { LEAD = 1, NAME, ARGUMENTS };
    Expansion *expansion = data;
    g_autofree char *whole = g_match_info_fetch(match, 0);
    g_autofree char *lead = g_match_info_fetch(match, LEAD);
    g_autofree char *name = g_match_info_fetch(match, NAME);
    g_autofree char *arguments = g_match_info_fetch(match, ARGUMENTS);
    g_autofree char *pre_name = g_strconcat("pre", name, NULL);
    g_autofree char *post_name = g_strconcat("post", name, NULL);
    const char *pre = json_get_text(expansion->scripts, pre_name);
    const char *script = json_get_text(expansion->scripts, name);
    const char *post = json_get_text(expansion->scripts, post_name);
    if (text_empty(script) || expansion->left == 0) {
        g_string_append(out, whole);
        return false;
    }
    expansion->left--;
    if (!text_empty(pre))
        g_string_append_printf(out, "%snpm run %s && ", lead, pre_name);
    g_string_append_printf(out, "%s%s%s", lead, script, arguments != NULL ? arguments : "");
    if (!text_empty(post))
        g_string_append_printf(out, " && npm run %s", post_name);
    return false;
}

char *npm_expand(const Project *project, const char *dir, const char *command)
{
    const GRegex *call =
        REGEX("(?:^|(?<=[;&|] ))((?:\\w+=\\S* +)*+)(?:npm|yarn|pnpm) +(?:run(?:-script)? +)?"
              "(?:-s +|--silent +)?(?!pre|post)([\\w:.-]++)(?: +(?:-s|--silent))?"
              "(?: +--( [^;&|]*?))?(?= *(?:$|[;&|]))");
    g_autoptr(json_t) manifest = read_manifest(project, dir);
    Expansion expansion = {json_object_get(manifest, "scripts"), EXPANSION_LIMIT};
    char *expanded = g_strdup(command);
    for (int nesting = 0; nesting < NESTING_LIMIT; nesting++) {
        g_autofree char *next =
            g_regex_replace_eval(call, expanded, -1, 0, 0, expand_call, &expansion, NULL);
        if (next == NULL)
            regex_note_limit();
        if (next != NULL && strlen(next) < PROJECT_FILE_LIMIT)
            text_set(&expanded, next);
    }
    return expanded;
}

char *npm_detect_script(const Project *project, const char *dir)
{
    g_autoptr(json_t) manifest = read_manifest(project, dir);
    const char *script = json_get_text(json_object_get(manifest, "scripts"), "test");
    /* What `npm init` leaves. */
    bool real = !text_empty(script) && strstr(script, "no test specified") == NULL;
    return real ? g_strdup("npm test") : NULL;
}

char *npm_detect_package(const Project *project, const char *dir, const char *name,
                         const char *command)
{
    g_autoptr(json_t) manifest = read_manifest(project, dir);
    bool used = json_object_get(json_object_get(manifest, "devDependencies"), name) != NULL ||
                json_object_get(manifest, name) != NULL;
    return used ? g_strdup(command) : NULL;
}

bool npm_runs_file(G_GNUC_UNUSED const Invocation *invocation, const char *path)
{
    const GRegex *test =
        REGEX("((^|/)(__tests__|test|spec)/.*|(^|[./_-])(test|spec))\\.[cm]?[jt]sx?$");
    const GRegex *helper = REGEX("(^|/)(node_modules|_*fixtures_*|support|helpers?)/|\\.d\\.ts$");
    return regex_finds(test, path) && !regex_finds(helper, path);
}

void npm_write_program(GString *command, const Invocation *invocation)
{
    g_autofree char *variables =
        regex_capture(REGEX("((?:\\w+=\\S* +)*+)[^;&|=]*$"), invocation->before);
    g_string_append_printf(command, "%snpx %s", variables != NULL ? variables : "",
                           invocation->runner->name);
}

/* Gives `to` the members of `from` whose keys match, and takes its own such away. */
static void take_members(json_t *to, json_t *from, const GRegex *keys)
{
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe(to, next, key, value) {
        if (regex_finds(keys, key))
            json_object_del(to, key);
    }
    json_object_foreach(from, key, value) {
        if (regex_finds(keys, key))
            json_object_set(to, key, value);
    }
}

/* Gives `to` the script `name` of `from`, and those that it calls. Scripts that build the code
 * belong with the code. `seen` has the names that are done. */
static void take_script(json_t *to, json_t *from, const char *name, GTree *seen, int nesting)
{
    const GRegex *builds = REGEX("build|compile|bundle|gen|clean|prepare|lint|format|types|tsc");
    const char *script = json_get_text(from, name);
    if (script == NULL || nesting > NESTING_LIMIT || string_map_has(seen, name) ||
        regex_finds(builds, name))
        return;
    string_map_put(seen, name, NULL);
    json_object_set(to, name, json_object_get(from, name));
    g_auto(GStrv) words = g_strsplit_set(script, " \t;&|'\"()", -1);
    FOR_EACH_STRING(word, words)
        take_script(to, from, word, seen, nesting + 1);
}

char *npm_mix_manifests(const char *code, const char *tests)
{
    g_autoptr(json_t) original = parse_manifest(code);
    g_autoptr(json_t) donor = parse_manifest(tests);
    if (!json_is_object(original) || !json_is_object(donor))
        return NULL;
    g_autoptr(json_t) mixed = json_deep_copy(original);
    take_members(mixed, donor, REGEX("^(jest|mocha|ava|tap|vitest)$"));
    if (json_object_get(mixed, "scripts") == NULL && json_object_get(donor, "scripts") != NULL)
        json_object_set_new(mixed, "scripts", json_object());
    json_t *scripts = json_object_get(mixed, "scripts");
    json_t *donated = json_object_get(donor, "scripts");
    take_members(scripts, donated, REGEX("test|unit|spec|jest|mocha"));
    g_autoptr(GTree) seen = string_map_new(NULL);
    take_script(scripts, donated, "test", seen, 0);
    return json_equal(mixed, original) ? NULL : json_format(mixed);
}
