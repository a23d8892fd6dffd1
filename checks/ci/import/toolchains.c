/* The steps that prepare gate's job. None of them runs the project's code, which belongs in the
 * sandbox. */
#include "checks/ci/files/document.h"
#include "checks/ci/import/draft.h"
#include "gate/base/regex.h"

enum { VARIANT_LIMIT = 64 };

#define SETUP_NODE "actions/setup-node@249970729cb0ef3589644e2896645e5dc5ba9c38"
#define SETUP_PYTHON "actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1"
#define SETUP_GO "actions/setup-go@924ae3a1cded613372ab5595356fb5720e22ba16"

/* For a project whose CI has no such step: a file, or the name of an image, gives the version. */
static const struct {
    const char *uses, *input, *image;
    Strings files;
} usual_steps[] = {
    {SETUP_NODE, "node-version", "node", STRINGS(".nvmrc", ".node-version")},
    {SETUP_PYTHON, "python-version", "python", STRINGS(".python-version")},
    {SETUP_GO, "go-version", "golang", STRINGS("go.mod")},
};

/* An action fails as the job ends if the folder that it is to save is missing. */
static const struct {
    const char *name, *folder;
} download_caches[] = {{"npm", "~/.npm"},
                       {"pip", "~/.cache/pip"},
                       {"pnpm", "\"$(pnpm store path)\""},
                       {"maven", "~/.m2/repository"},
                       {"gradle", "~/.gradle/caches"}};

static bool keeps_cache(CiDraft *draft, const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(download_caches); i++) {
        if (text_equal(download_caches[i].name, name)) {
            ci_list_add(json_array_at(draft->job, "folders"), download_caches[i].folder);
            return true;
        }
    }
    return text_equal(name, "false");
}

/* Some inputs install the project's packages outside the sandbox, or hold a credential. */
static json_t *inputs_of(CiDraft *draft, const CiStep *step)
{
    const GRegex *unwanted = REGEX("(?i)token|password|secret|key|auth|registry|server-|gpg|"
                                   "bundler-cache|run_install|arguments|activate-env|[^\\w-]");
    json_t *inputs = json_object();
    FOR_EACH_MEMBER(name, value, step->with) {
        const char *text = ci_text(value);
        if (!text_empty(text) && !regex_finds(unwanted, name) && ci_text_is_plain(text) &&
            !regex_finds(REGEX("\\$"), text) &&
            (!text_equal(name, "cache") || keeps_cache(draft, text)))
            json_object_set(inputs, name, value);
    }
    return inputs;
}

static json_t *find_step(const json_t *steps, const char *uses)
{
    FOR_EACH_ITEM(step, steps) {
        if (g_ascii_strncasecmp(json_get_text(step, "uses") ?: "", uses, strcspn(uses, "@") + 1) ==
            0)
            return step;
    }
    return NULL;
}

static bool can_be_used(const CiDraft *draft, const char *uses)
{
    return draft->has_actions && regex_finds(REGEX("^\\w[\\w.:/-]*+@[\\w./-]++\\z"), uses);
}

/* What may differ between the jobs of a matrix: `steps` and `env`. The caller owns it. */
static json_t *toolchain_of(CiDraft *draft, const CiEntry *entry)
{
    json_t *toolchain = json_pack("{s[] s{}}", "steps", "env");
    json_t *steps = json_object_get(toolchain, "steps");
    FOR_EACH(const CiCommand, command, entry->commands) {
        FOR_EACH_STRING(name, STRINGS("CC", "CXX")) {
            const char *compiler = json_get_text(command->env, name);
            if (regex_finds(REGEX("^[\\w+-]++\\z"), compiler))
                json_put_text(json_object_get(toolchain, "env"), name, compiler);
        }
        g_autofree char *rust =
            regex_capture(REGEX("^rustup (?:default|update|override set|(?:toolchain )?install)(?: "
                                "--no-self-update)? (\\w[\\w.-]*+)"),
                          command->text);
        json_put_text(json_object_get(toolchain, "env"), "RUSTUP_TOOLCHAIN", rust);
        const char *uses = command->step->uses;
        if (command->kind != CI_TOOLCHAIN || !can_be_used(draft, uses) || find_step(steps, uses))
            continue;
        json_array_append_new(
            steps, json_pack("{ss so}", "uses", uses, "with", inputs_of(draft, command->step)));
        ci_draft_carry(draft, command, "gate's job has this action");
    }
    g_auto(GStrv) image = regex_groups(REGEX("^(?:.*/)?(\\w++):(\\d[\\d.]*+)"), entry->job->image);
    for (size_t i = 0; draft->has_actions && image != NULL && i < G_N_ELEMENTS(usual_steps); i++) {
        if (text_equal(usual_steps[i].image, image[1]) && !find_step(steps, usual_steps[i].uses))
            json_array_append_new(steps, json_pack("{ss s{ss}}", "uses", usual_steps[i].uses,
                                                   "with", usual_steps[i].input, image[2]));
    }
    if (!draft->has_actions && regex_finds(REGEX("^\\w[\\w./:@-]*+\\z"), entry->job->image))
        json_put_text(json_object_get(toolchain, "env"), "IMAGE", entry->job->image);
    return toolchain;
}

static json_t *settings_at(const json_t *toolchain, size_t index)
{
    const json_t *steps = json_object_get(toolchain, "steps");
    return index < json_array_size(steps) ? ci_get(json_array_get(steps, index), "with")
                                          : ci_get(toolchain, "env");
}

/* Moves each setting that differs between `toolchains` into `rows`, and refers to it in `shared`.
 */
static void find_axes(json_t *shared, const json_t *toolchains, json_t *rows)
{
    for (size_t at = 0; at <= json_array_size(json_object_get(shared, "steps")); at++) {
        FOR_EACH_MEMBER(name, value, settings_at(shared, at)) {
            bool differs = false;
            FOR_EACH_ITEM(toolchain, toolchains)
                differs |= !json_equal(value, ci_get(settings_at(toolchain, at), name));
            if (!differs)
                continue;
            g_autofree char *axis =
                ci_get(json_array_get(rows, 0), name) != NULL || !g_ascii_isalpha(*name)
                    ? g_strdup_printf("step%zu-%s", at, name)
                    : g_strdup(name);
            for (size_t i = 0; i < json_array_size(rows); i++)
                json_put_text(json_array_get(rows, i), axis,
                              ci_text(ci_get(settings_at(json_array_get(toolchains, i), at), name))
                                  ?: "");
            json_object_set_new(settings_at(shared, at), name,
                                json_sprintf("${{ matrix.%s }}", axis));
        }
    }
}

static void add_matrix(CiDraft *draft)
{
    g_autoptr(json_t) toolchains = json_array();
    g_autoptr(json_t) rows = json_array();
    FOR_EACH(const CiEntry, entry, draft->choice.variants) {
        json_array_append_new(toolchains, toolchain_of(draft, entry));
        json_array_append_new(rows, json_object());
    }
    g_autoptr(json_t) shared = json_deep_copy(json_array_get(toolchains, 0));
    find_axes(shared, toolchains, rows);
    json_object_update(draft->job, shared);
    g_autoptr(GTree) seen = string_map_new(NULL);
    FOR_EACH_ITEM(row, rows) {
        g_autofree char *text = json_format(row);
        if (json_object_size(row) > 0 && g_tree_nnodes(seen) < VARIANT_LIMIT &&
            string_map_add(seen, text))
            json_array_append(json_array_at(draft->job, "matrix"), row);
    }
}

/* Only downloads are worth restoring: gate builds in the sandbox, and saves nothing outside it. */
static void add_cache(CiDraft *draft, const CiCommand *command)
{
    const CiStep *step = command->step;
    const char *path = json_get_text(step->with, "path");
    g_autofree char *uses =
        regex_replace(REGEX("^actions/cache(/restore)?@"), step->uses, "actions/cache/restore@");
    if (step->key == NULL || !can_be_used(draft, uses) ||
        !g_str_has_prefix(uses, "actions/cache/restore@") ||
        regex_finds(REGEX("@v[12]\\b"), uses) || ci_draft_how(draft, command) != NULL ||
        !regex_finds(REGEX("^(\\s*+(~/[\\w./-]++|target/?))++\\s*+\\z"), path) ||
        strchr(path, '~') == NULL)
        return;
    json_array_append_new(
        json_array_at(draft->job, "steps"),
        json_pack("{ss s{ss ss}}", "uses", uses, "with", "path", path, "key", step->key));
    ci_draft_carry(draft, command, "the workflow restores it");
}

static void add_checkout(CiDraft *draft, const CiCommand *command)
{
    const char *submodules = ci_text(ci_get(command->step->with, "submodules"));
    if (regex_finds(REGEX("^(true|recursive)\\z"), submodules))
        json_put_text(draft->job, "submodules", submodules);
}

static void add_from(CiDraft *draft, const CiEntry *entry)
{
    g_autoptr(json_t) toolchain = toolchain_of(draft, entry);
    json_t *steps = json_array_at(draft->job, "steps");
    FOR_EACH_ITEM(step, json_object_get(toolchain, "steps")) {
        bool is_rust = strstr(json_get_text(step, "uses"), "toolchain@") != NULL;
        if (!find_step(steps, json_get_text(step, "uses")) &&
            !(is_rust && entry != draft->choice.main))
            json_array_append(steps, step);
    }
    FOR_EACH(const CiCommand, command, entry->commands) {
        const char *strategy = json_get_text(command->env, "GIT_SUBMODULE_STRATEGY");
        if (strings_contain(STRINGS("normal", "recursive"), strategy) ||
            g_str_has_prefix(command->text, "git submodule update"))
            json_put_text(draft->job, "submodules",
                          text_equal(strategy, "normal") ? "true" : "recursive");
        if (command->kind == CI_CHECKOUT)
            add_checkout(draft, command);
        if (command->kind == CI_CACHE && entry == draft->choice.main)
            add_cache(draft, command);
        if (command->kind != CI_SYSTEM || command->obstacle != NULL)
            continue;
        FOR_EACH_STRING(package, command->packages) {
            if (regex_finds(REGEX("^[a-z0-9][a-z0-9.+-]*+\\z"), package))
                ci_list_add(json_array_at(draft->job, "packages"), package);
        }
        ci_draft_carry(draft, command, "gate's job installs these packages");
    }
}

/* Whether the job is the first to run one of gate's checks, and so shows what that needs. */
static bool shows_new_check(const CiEntry *entry, const GateCommands *own, GTree *seen)
{
    bool is_new = false;
    FOR_EACH(const CiCommand, command, entry->commands) {
        bool is_check = command->kind == CI_TEST || command->kind == CI_LINT;
        if (is_check && gate_commands_find(own, command) != NULL)
            is_new |= string_map_add(seen, command->tool);
    }
    return is_new;
}

static void add_usual_steps(CiDraft *draft)
{
    json_t *steps = json_array_at(draft->job, "steps");
    for (size_t i = 0; draft->has_actions && i < G_N_ELEMENTS(usual_steps); i++) {
        g_autofree char *input = g_strconcat(usual_steps[i].input, "-file", NULL);
        FOR_EACH_STRING(file, usual_steps[i].files) {
            if (project_has(&draft->survey->project, file) &&
                !find_step(steps, usual_steps[i].uses))
                json_array_append_new(steps, json_pack("{ss s{ss}}", "uses", usual_steps[i].uses,
                                                       "with", input, file));
        }
    }
}

void ci_draft_toolchains(CiDraft *draft, const GateCommands *own)
{
    if (draft->choice.main != NULL)
        add_matrix(draft);
    g_autoptr(GTree) seen = string_map_new(NULL);
    FOR_EACH(const CiEntry, entry, draft->choice.models) {
        if (shows_new_check(entry, own, seen) || entry == draft->choice.main)
            add_from(draft, entry);
    }
    add_usual_steps(draft);
    FOR_EACH_ITEM(step, json_object_get(draft->job, "steps")) {
        if (json_object_size(json_object_get(step, "with")) == 0)
            json_object_del(step, "with");
    }
}
