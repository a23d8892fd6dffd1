#include "checks/tests/runners/selection.h"

static Selection *selection_new(bool excludes)
{
    return json_pack("{sbs{}}", "excludes", excludes, "units");
}

Selection *selection_new_empty(void)
{
    return selection_new(false);
}

Selection *selection_new_whole(void)
{
    return selection_new(true);
}

static json_t *units_of(const Selection *selection)
{
    return json_object_get(selection, "units");
}

void selection_add(Selection *selection, const char *unit, const char *name)
{
    json_t *names = json_object_get(units_of(selection), unit);
    if (text_empty(name))
        json_object_set_new(units_of(selection), unit, json_array());
    else if (names == NULL)
        json_object_set_new(units_of(selection), unit, json_strings(STRINGS(name)));
    else if (json_array_size(names) > 0)
        json_array_append_new(names, json_text(name));
}

bool selection_excludes(const Selection *selection)
{
    return json_get_bool(selection, "excludes");
}

bool selection_is_whole(const Selection *selection)
{
    return selection_excludes(selection) && json_object_size(units_of(selection)) == 0;
}

bool selection_is_empty(const Selection *selection)
{
    return !selection_excludes(selection) && json_object_size(units_of(selection)) == 0;
}

bool selection_includes(const Selection *selection, const char *unit)
{
    bool listed = json_object_get(units_of(selection), unit) != NULL;
    return listed != selection_excludes(selection);
}

bool selection_is_traced(const Selection *selection)
{
    return json_get_bool(selection, "probes");
}

bool selection_is_instrumented(const Selection *selection)
{
    return selection_is_traced(selection) || json_get_bool(selection, "mutants");
}

bool selection_bails(const Selection *selection)
{
    return json_get_bool(selection, "bail");
}

bool selection_has_trials(const Selection *selection)
{
    return json_object_get(selection, "trials") != NULL;
}

GStrv selection_units(const Selection *selection)
{
    g_autoptr(GStrvBuilder) units = g_strv_builder_new();
    const char *unit;
    json_t *names;
    json_object_foreach(units_of(selection), unit, names)
        g_strv_builder_add(units, unit);
    return g_strv_builder_end(units);
}

GStrv selection_names(const Selection *selection)
{
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    const char *unit;
    json_t *names;
    json_object_foreach(units_of(selection), unit, names) {
        if (json_array_size(names) == 0)
            return g_new0(char *, 1);
        g_auto(GStrv) own = json_dup_strings(units_of(selection), unit);
        g_strv_builder_addv(all, (const char **)own);
    }
    return g_strv_builder_end(all);
}

Selection *selection_translate(const Selection *selection, const json_t *moves)
{
    Selection *copy = selection_new(selection_excludes(selection));
    const char *unit;
    json_t *names;
    json_object_foreach(units_of(selection), unit, names) {
        const json_t *move = json_object_get(moves, unit);
        if (!json_is_null(move))
            json_object_set_new(units_of(copy),
                                json_is_string(move) ? json_string_value(move) : unit,
                                json_deep_copy(names));
    }
    return copy;
}
