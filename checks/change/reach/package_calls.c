/* Follows calls to the scripts of package.json and composer.json. */
#include "checks/change/reach/internal.h"

#include "checks/project/package_scripts.h"
#include "checks/project/settings.h"
#include "checks/project/symlinks.h"
#include "gate/base/formats/json_loop.h"
#include "gate/base/glob.h"
#include "gate/base/regex.h"

#define SCRIPT_RUNNERS                                                                             \
    "npm|pnpm|yarn|bun|composer|run-[sp]|npm-run-all2?|concurrently|turbo|lerna|nx"
#define ELSEWHERE                                                                                  \
    "^(turbo|lerna|nx|workspaces?|-[rwCF]|-ws|--(workspaces?|recursive|filter|prefix|dir|cwd)\\b." \
    "*)$"

static json_t *read_scripts(const Caller *caller, const ObjectId *commit, const char *path)
{
    g_autoptr(Blob) text =
        symlinks_read(caller->reach->input->view, commit, path, PROJECT_FILE_LIMIT, NULL);
    g_autoptr(json_t) manifest = package_json_parse(text != NULL ? text->bytes : NULL);
    return json_incref(json_object_get(manifest, "scripts"));
}

/* npm runs `preNAME` and `postNAME` unasked, so to add one is an edit too. */
static void compare(const Caller *caller, const char *path, Strings names)
{
    const Change *change = caller->reach->input->change;
    g_autofree char *real =
        symlinks_resolve(caller->reach->input->view, &change->merge_base, path, NULL);
    if (real == NULL || change_find_file(change, real) == NULL)
        return;
    g_autoptr(json_t) before = read_scripts(caller, &change->merge_base, path);
    g_autoptr(json_t) after = read_scripts(caller, &change->head, path);
    FOR_EACH_STRING(name, names) {
        json_t *old = json_object_get(before, name);
        json_t *new = json_object_get(after, name);
        g_autofree char *what = g_strdup_printf("The script `%s`", name);
        if (old != new && !json_equal(old, new))
            reach_mark_part(caller, real, what, 0);
    }
}

static void follow_body(const Caller *caller, const char *manifest, const json_t *body)
{
    FOR_EACH_ITEM(step, body)
        follow_body(caller, manifest, step);
    g_autofree char *called = regex_capture(REGEX("^@(?!php )(\\S++)"), json_string_value(body));
    if (called != NULL)
        reach_follow_package_script(caller, manifest, called);
    else if (json_is_string(body))
        reach_follow_line(caller, json_string_value(body) + (json_string_value(body)[0] == '@'));
}

void reach_follow_package_script(const Caller *outer, const char *manifest, const char *name)
{
    Caller caller = *outer;
    caller.depth++;
    caller.script = NULL;
    if (!reach_visit(&caller, manifest, name))
        return;
    g_autofree char *path = path_join(caller.dir, manifest);
    g_autoptr(json_t) scripts = read_scripts(&caller, &caller.reach->input->change->base, path);
    g_autofree char *pattern = g_strconcat(name, strchr(name, '*') != NULL ? "*" : "", NULL);
    const char *key = NULL;
    const json_t *body = NULL;
    json_object_foreach(scripts, key, body) {
        if (!glob_match_name(pattern, key))
            continue;
        g_autofree char *pre = g_strconcat("pre", key, NULL);
        g_autofree char *post = g_strconcat("post", key, NULL);
        compare(&caller, path, STRINGS(key, pre, post));
        FOR_EACH_STRING(step, STRINGS(pre, key, post))
            follow_body(&caller, manifest, json_object_get(scripts, step));
    }
}

void reach_follow_package_call(const Caller *caller, Strings words)
{
    const char *program = path_name(words[0]);
    bool runs = regex_finds(REGEX("^(" SCRIPT_RUNNERS ")$"), program) ||
                (text_equal(program, "node") && text_equal(words[1], "--run"));
    if (!runs || strings_contain(STRINGS("ci", "install", "exec", "add", "dlx"), words[1]))
        return;
    bool is_elsewhere = false;
    FOR_EACH_STRING(word, words)
        is_elsewhere |= regex_finds(REGEX(ELSEWHERE), word);
    const char *manifest = text_equal(program, "composer") ? "composer.json" : "package.json";
    for (Strings word = words + 1; *word != NULL && !text_equal(*word, "--"); word++) {
        g_autofree char *name = regex_remove(REGEX("^(npm|pnpm|yarn|bun):"), *word);
        if (text_equal(program, "concurrently"))
            reach_follow_line(caller, name);
        if (name[0] == '-' || name[0] == '*')
            continue;
        reach_follow_package_script(caller, manifest, text_equal(name, "t") ? "test" : name);
        if (is_elsewhere && !string_map_has(caller->reach->workspace_tasks, name))
            string_map_put(caller->reach->workspace_tasks, name, g_strdup(caller->origin));
    }
}
