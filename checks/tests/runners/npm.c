#include "checks/tests/runners/npm.h"

#include "checks/project/path_kind.h"
#include "gate/base/regex.h"

enum { NESTING_LIMIT = 4 };

const char *const npm_sources[] = {"*.{js,jsx,cjs,mjs,ts,tsx,cts,mts,vue,svelte}", NULL};

SHARED_REPORTER(npm_reporter_trials, "gate_trials.cjs");

char *npm_detect_script(const Project *project, const char *dir)
{
    g_autoptr(json_t) manifest = package_json_read(project, dir);
    const char *script = json_get_text(json_object_get(manifest, "scripts"), "test");
    /* What `npm init` leaves. */
    bool real = !text_empty(script) && strstr(script, "no test specified") == NULL;
    if (!real)
        return NULL;
    return g_strdup(package_is_plug_and_play(project, dir) ? "yarn test" : "npm test");
}

char *npm_detect_package(const Project *project, const char *dir, const char *name,
                         const char *command)
{
    g_autoptr(json_t) manifest = package_json_read(project, dir);
    bool used = json_object_get(json_object_get(manifest, "devDependencies"), name) != NULL ||
                json_object_get(manifest, name) != NULL;
    return used ? g_strdup(command) : NULL;
}

bool npm_runs_file(const Invocation *invocation, const char *path)
{
    if (invocation->test_files != NULL)
        return regex_finds(invocation->test_files, path);
    const GRegex *test =
        REGEX("((^|/)(__tests__|test|spec)/.*|(^|[./_-])(test|spec))\\.[cm]?[jt]sx?$");
    return regex_finds(test, path) && !path_is_fixture(path) &&
           !regex_finds(REGEX("(^|/)(node_modules|support|helpers?)/|\\.d\\.ts$"), path);
}

void npm_write_program(GString *command, const Invocation *invocation, const char *program)
{
    g_autofree char *variables =
        regex_capture(REGEX("((?:\\w+=\\S* +)*+)[^;&|=]*$"), invocation->before);
    g_string_append_printf(command, "%s%s %s", variables != NULL ? variables : "",
                           invocation->is_plug_and_play ? "yarn" : "npx", program);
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
    g_autoptr(json_t) original = package_json_parse(code);
    g_autoptr(json_t) donor = package_json_parse(tests);
    if (!json_is_object(original) || !json_is_object(donor))
        return NULL;
    g_autoptr(json_t) mixed = json_deep_copy(original);
    for (const SettingsFile *row = test_settings(); row->file != NULL; row++) {
        if (!text_equal(row->file, "package.json") || row->role == SETTINGS_COMMANDS)
            continue;
        FOR_EACH_STRING(key, row->parts) {
            if (json_object_set(mixed, key, json_object_get(donor, key)) != 0)
                json_object_del(mixed, key);
        }
    }
    if (json_object_get(mixed, "scripts") == NULL && json_object_get(donor, "scripts") != NULL)
        json_object_set_new(mixed, "scripts", json_object());
    json_t *scripts = json_object_get(mixed, "scripts");
    json_t *donated = json_object_get(donor, "scripts");
    take_members(scripts, donated, REGEX("test|unit|spec|jest|mocha"));
    g_autoptr(GTree) seen = string_map_new(NULL);
    take_script(scripts, donated, "test", seen, 0);
    return json_equal(mixed, original) ? NULL : json_format(mixed);
}
