#include "gate/policy/grants.h"

#include "gate/policy/writer.h"

static void note(json_t *withheld, const char *section, const char *key, const json_t *value)
{
    g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY);
    if (!text_equal(text, "[]"))
        json_array_append_new(withheld, json_sprintf("%s.%s: %s", section, key, text));
}

/* Variables with a value of their own take nothing from the caller. */
static void strip_passed_variables(json_t *settings, json_t *withheld)
{
    for (size_t i = json_array_size(settings); i-- > 0;) {
        if (strchr(json_string_value(json_array_get(settings, i)), '=') == NULL) {
            note(withheld, "sandbox", "env", json_array_get(settings, i));
            json_array_remove(settings, i);
        }
    }
}

/* Keeps only the keys that are known to be harmless, so a new key is withheld until it is listed.
 */
static void keep_only(json_t *object, const char *section, Strings harmless, json_t *withheld)
{
    const char *key = NULL;
    json_t *value = NULL;
    void *next = NULL;
    json_object_foreach_safe(object, next, key, value) {
        bool is_default_isolation = text_equal(json_string_value(value), isolation_names[0]);
        if (!strings_contain(harmless, key) && !is_default_isolation) {
            note(withheld, section, key, value);
            json_object_del(object, key);
        }
    }
}

static void strip_sandbox(const json_t *owner, json_t *withheld)
{
    json_t *sandbox = json_object_get(owner, "sandbox");
    keep_only(sandbox, "sandbox",
              STRINGS("memory", "cpu", "processes", "disk", "output", "timeout", "observe", "copy",
                      "env"),
              withheld);
    strip_passed_variables(json_object_get(sandbox, "env"), withheld);
}

static void strip_setup(json_t *setup, bool has_run, json_t *withheld)
{
    const json_t *hosts = json_object_get(setup, "network");
    strip_sandbox(setup, withheld);
    if (hosts != NULL)
        note(withheld, "setup", "network", hosts);
    else if (has_run)
        json_array_append_new(withheld, json_text("setup.network: the package registries"));
    json_object_set_new(setup, "network", json_array());
}

/* The default URL is gate's own choice, not the policy's. */
static void strip_urls(const Policy *policy, json_t *dependencies, json_t *withheld)
{
    const Blob empty = blob_of_string(policy->source->path, "");
    g_autoptr(Policy) defaults = policy_parse(&empty, policy->known_rules, NULL);
    FOR_EACH_STRING(key, STRINGS("api", "registries")) {
        const json_t *value = json_object_get(dependencies, key);
        if (value != NULL && !text_equal(json_string_value(value), defaults->dependencies.api))
            note(withheld, "dependencies", key, value);
        json_object_del(dependencies, key);
    }
}

char *policy_without_grants(const Policy *policy, bool has_setup, json_t *withheld)
{
    g_autoptr(json_t) json = policy_to_json(policy);
    strip_sandbox(json, withheld);
    strip_setup(json_object_get(json, "setup"), has_setup || policy->setup.run != NULL, withheld);
    FOR_EACH_STRING(key, STRINGS("lint", "test")) {
        const json_t *commands = json_object_get(json, key);
        for (size_t i = 0; i < json_array_size(commands); i++)
            strip_sandbox(json_array_get(commands, i), withheld);
    }
    strip_urls(policy, json_object_get(json, "dependencies"), withheld);
    json_t *review = json_object_get(json, "review");
    if (json_get_bool(review, "run_forks"))
        note(withheld, "review", "run_forks", json_true());
    json_object_del(review, "run_forks");
    /* JSON is YAML. */
    return json_dumps(json, 0);
}
