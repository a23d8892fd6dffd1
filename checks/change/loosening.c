#include "checks/change/loosening.h"

#include "gate/base/formats/json_loop.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

#define RUFF "^(\\.?ruff\\.toml|pyproject\\.toml/tool/ruff)(/lint)?/"
#define MYPY "^pyproject\\.toml/tool/mypy/"
#define GOLANGCI "^\\.golangci\\.\\w+/(linters|formatters)/"

/* A list that is added or removed whole takes the place of a default, so it counts as an edit. */
static const struct {
    const char *place; /* a pattern for the file's name and the keys that lead to the value */
    enum { MAY_GROW, MAY_SHRINK, MAY_CHANGE } freedom;
} harmless_edits[] = {
    {RUFF "(extend-)?select\\z|" MYPY "enable_error_code\\z|" GOLANGCI "enable\\z", MAY_GROW},
    {RUFF "(extend-)?ignore\\z|" MYPY "disable_error_code\\z|" GOLANGCI "disable\\z", MAY_SHRINK},
    /* These say where declarations are found, and one that is not found is an error. */
    {"^tsconfig[^/]*\\.json/compilerOptions/(types|lib|baseUrl)\\z", MAY_CHANGE},
};

/* In the same order, which keeps the time linear. */
static bool is_within(const json_t *part, const json_t *whole)
{
    size_t found = 0;
    FOR_EACH_ITEM(item, whole)
        found += json_equal(item, json_array_get(part, found));
    return json_is_array(part) && json_is_array(whole) && found == json_array_size(part);
}

static bool may_loosen(const char *place, const json_t *before, const json_t *after)
{
    if (json_equal(before, after))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(harmless_edits); i++) {
        int freedom = harmless_edits[i].freedom;
        if (pattern_finds(harmless_edits[i].place, place))
            return freedom != MAY_CHANGE &&
                   !(freedom == MAY_GROW ? is_within(before, after) : is_within(after, before));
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
