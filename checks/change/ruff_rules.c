#include "checks/change/ruff_rules.h"

#include "checks/project/settings.h"
#include "gate/base/formats/json_loop.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

enum { SELECTORS_LIMIT = 1000 }; /* of a list, as each is compared with each */

/* Codes that ruff takes for a rule of another name, so that their letters say nothing. */
#define REDIRECTED                                                                                 \
    "(?:R|IC|U|M|PDV|TYP|TCH|TRIO|I2|T0)\\d*|RUF0(?:04|11|25|35)|PIE802|PGH00[12]|PLR1701|"        \
    "PLW01(?:17|30)|SIM111|TRY(?:200|302)"

static const char *selector_of(const json_t *item)
{
    const char *text = json_string_value(item) ?: "";
    return text_equal(text, "TCH") ? "TC" : text;
}

static bool lists(const json_t *list, const json_t *item)
{
    FOR_EACH_ITEM(other, list) {
        if (text_equal(selector_of(other), selector_of(item)))
            return true;
    }
    return false;
}

static bool is_plain_code(const char *selector)
{
    return regex_finds(REGEX("^(?!(?:ALL|" REDIRECTED ")\\z)[A-Z]++\\d*+\\z"), selector);
}

/* `E` holds `E501` and not `EM101`. Only `PL` holds groups of more letters. */
static bool holds(const char *group, const char *code)
{
    return g_str_has_prefix(code, group) &&
           (!g_ascii_isalpha(code[strlen(group)]) || text_equal(group, "PL"));
}

static bool may_select(const json_t *table, const char *code)
{
    FOR_EACH_STRING(key, STRINGS("select", "extend-select")) {
        FOR_EACH_ITEM(item, json_object_get(table, key)) {
            const char *selector = selector_of(item);
            if (!is_plain_code(selector) || holds(selector, code) || holds(code, selector))
                return true;
        }
    }
    return false;
}

/* A key in `lint` hides the same key at the top. */
static const json_t *in_force(const json_t *settings, const char *key)
{
    return json_object_get(json_object_get(settings, "lint"), key)
               ?: json_object_get(settings, key);
}

static bool was_off(const json_t *settings, const char *code)
{
    /* Without a `select`, rules come from ruff's defaults or from another file. */
    return json_array_size(in_force(settings, "select")) > 0 && is_plain_code(code) &&
           !may_select(settings, code) && !may_select(json_object_get(settings, "lint"), code);
}

static bool is_short_list(const json_t *list)
{
    return list == NULL || (json_is_array(list) && json_array_size(list) <= SELECTORS_LIMIT);
}

static bool lists_all(const json_t *list, const json_t *items)
{
    FOR_EACH_ITEM(item, items) {
        if (!lists(list, item))
            return false;
    }
    return true;
}

/* It may not appear or go, as it takes the place of a default. */
static bool selects_no_less(const json_t *old, const json_t *new)
{
    return (old == NULL) == (new == NULL) && lists_all(new, old);
}

static bool ignores_only_what_was_off(const json_t *settings, const json_t *old, const json_t *new)
{
    FOR_EACH_ITEM(item, new) {
        if (!lists(old, item) && !was_off(settings, selector_of(item)))
            return false;
    }
    return true;
}

bool ruff_rules_are_kept(const json_t *before, const json_t *after)
{
    FOR_EACH_STRING(key, STRINGS("select", "extend-select", "ignore", "extend-ignore")) {
        const json_t *old = in_force(before, key);
        const json_t *new = in_force(after, key);
        if (!is_short_list(old) || !is_short_list(new) ||
            !(g_str_has_suffix(key, "select") ? selects_no_less(old, new)
                                              : ignores_only_what_was_off(before, old, new)))
            return false;
    }
    return true;
}

static json_t *read_settings(const Blob *file)
{
    const char *name = path_name(file->path);
    if (file->size > SETTINGS_SIZE_LIMIT ||
        !strings_contain(STRINGS("ruff.toml", ".ruff.toml", "pyproject.toml"), name))
        return NULL;
    g_autoptr(json_t) document = settings_parse(file);
    return json_incref(text_equal(name, "pyproject.toml")
                           ? json_object_get(json_object_get(document, "tool"), "ruff")
                           : document);
}

bool ruff_rules_ignore_more(const Blob *before, const Blob *after)
{
    g_autoptr(json_t) old = read_settings(before);
    g_autoptr(json_t) new = read_settings(after);
    FOR_EACH_STRING(key, STRINGS("ignore", "extend-ignore")) {
        if (!lists_all(in_force(old, key), in_force(new, key)))
            return true;
    }
    return false;
}
