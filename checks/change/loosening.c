#include "checks/change/loosening.h"

#include "checks/change/ruff_rules.h"
#include "gate/base/formats/json_loop.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

#define RUFF "^(\\.?ruff\\.toml|pyproject\\.toml/tool/ruff)"
#define MYPY "^pyproject\\.toml/tool/mypy/"
#define GOLANGCI "^\\.golangci\\.\\w+/(linters|formatters)/"

static const struct {
    const char *place; /* a pattern for the file's name and the keys that lead to the value */
    enum {
        MAY_GROW, /* but not appear or go, as it takes the place of a default */
        MAY_SHRINK,
        MAY_LOSE_EXCUSES, /* a list of tables, of which those may go that only excuse */
        MAY_CHANGE,
    } freedom;
} harmless_edits[] = {
    /* These are judged together, at the top of ruff's settings. */
    {RUFF "(/lint)?/(extend-)?(select|ignore)\\z", MAY_CHANGE},
    {MYPY "enable_error_code\\z|" GOLANGCI "enable\\z", MAY_GROW},
    {MYPY "disable_error_code\\z|" GOLANGCI "disable\\z", MAY_SHRINK},
    {"^brakeman\\.ignore/ignored_warnings\\z", MAY_SHRINK},
    {MYPY "overrides\\z", MAY_LOSE_EXCUSES},
    /* These say where declarations are found, and one that is not found is an error. */
    {"^tsconfig[^/]*\\.json/compilerOptions/(types|lib|baseUrl)\\z", MAY_CHANGE},
};

/* In the same order, which keeps the time linear. */
static bool is_within(const json_t *part, const json_t *whole)
{
    size_t found = 0;
    FOR_EACH_ITEM(item, whole)
        found += json_equal(item, json_array_get(part, found));
    return (part == NULL || json_is_array(part)) && found == json_array_size(part);
}

static bool only_excuses(const json_t *override)
{
    size_t excuses = json_is_true(json_object_get(override, "ignore_missing_imports")) +
                     json_is_true(json_object_get(override, "ignore_errors"));
    return json_object_size(override) == excuses + 1;
}

static bool is_allowed(int freedom, const json_t *before, const json_t *after)
{
    if (freedom == MAY_GROW)
        return before != NULL && after != NULL && is_within(before, after);
    g_autoptr(json_t) needed = json_array();
    FOR_EACH_ITEM(item, freedom == MAY_LOSE_EXCUSES ? before : NULL) {
        if (!only_excuses(item))
            json_array_append(needed, (json_t *)item);
    }
    return freedom == MAY_CHANGE || (is_within(after, before) && is_within(needed, after));
}

static bool may_loosen(const char *place, const json_t *before, const json_t *after)
{
    if (json_equal(before, after))
        return false;
    if (pattern_finds(RUFF "\\z", place) && !ruff_rules_are_kept(before, after))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(harmless_edits); i++) {
        if (pattern_finds(harmless_edits[i].place, place))
            return !is_allowed(harmless_edits[i].freedom, before, after);
    }
    if (!json_is_object(before) || !json_is_object(after))
        return true;
    g_autoptr(json_t) both = json_copy((json_t *)before);
    json_object_update(both, (json_t *)after);
    const char *key = NULL;
    const json_t *unused = NULL;
    json_object_foreach(both, key, unused) {
        g_autofree char *below = g_strconcat(place, "/", key, NULL);
        if (may_loosen(below, json_object_get(before, key), json_object_get(after, key)))
            return true;
    }
    return false;
}

bool settings_may_loosen(const char *path, const json_t *before, const json_t *after)
{
    return may_loosen(path_name(path), before, after);
}
