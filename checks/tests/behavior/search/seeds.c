#include "checks/tests/behavior/search/seeds.h"

#include "checks/tests/behavior/plan/declared.h"
#include "checks/tests/behavior/values/conform.h"
#include "gate/base/regex.h"

enum { SEEDS_LIMIT = 900, RECEIVERS = 3, TURNS = 3 };

typedef struct {
    Search *search;
    bool guesses;
    bool *is_exact;  /* whether the call that is being fitted has had nothing put in or left out */
    GTree *known;    /* the key of an input, to its Seed */
    GTree *by_entry; /* the name of the last step, to a list of Seed */
    json_t *receivers; /* the name of a class, to the steps that make some of its objects */
} Collector;

static const json_t *entry_at(const Search *search, const json_t *index)
{
    return json_is_integer(index)
               ? json_array_get(search_list(search, "entries"), json_integer_value(index))
               : NULL;
}

const json_t *seeds_find_entry(const Search *search, const Value *step)
{
    return entry_at(search, json_object_get(step, "entry"));
}

Value *seeds_adopt(const Search *search, const Value *kept)
{
    Value *input = json_deep_copy(kept);
    const json_t *entries = search_list(search, "entries");
    FOR_EACH_ITEM(step, value_items(input)) {
        json_object_del(step, "entry");
        for (size_t i = 0; i < json_array_size(entries); i++) {
            const Value *call = json_object_get(json_array_get(entries, i), "call");
            if (text_equal(value_name(call), value_name(step)) &&
                text_equal(json_get_text(call, "path"), json_get_text(step, "path")))
                json_put_int(step, "entry", (json_int_t)i);
        }
    }
    return input;
}

bool seeds_are_public(const Search *search, const Value *steps)
{
    FOR_EACH_ITEM(step, value_items(steps)) {
        const json_t *entry = seeds_find_entry(search, step);
        if (entry != NULL && !json_get_bool(entry, "is_public"))
            return false;
    }
    return true;
}

void seeds_note_gap(const Search *search, const json_t *entry, Gap gap, const char *reason)
{
    FOR_EACH_ITEM(subject, json_object_get(entry, "subjects"))
        search_note_gap(search, json_integer_value(subject), gap, reason);
}

static Value *guess(const json_t *parameter)
{
    const char *name = value_name(parameter);
    if (regex_finds(REGEX("(?i)^_?(db|database|con|conn|connection|cur|cursor|pool|client)$"),
                    name))
        return json_pack("{ss s[] ss}", "t", "database", "v", "shown_as", "an empty database");
    if (regex_finds(REGEX("(?i)(dir|directory|folder|dest|destination|target|out)$"), name))
        return json_pack("{ss s[] ss}", "t", "folder", "v", "shown_as", "an empty folder");
    return json_incref(value_at(parameter, 0)) ?: json_string("a");
}

static Value *fit(const Collector *self, const Value *value);

/* What a raw call passes for a parameter, or NULL. */
static Value *find_given(const Value *call, const json_t *parameter)
{
    g_autoptr(Value) rest = value_new("list");
    json_int_t at = json_get_int(parameter, "at");
    bool spreads = json_get_bool(parameter, "spreads") && !json_get_bool(parameter, "by_name");
    FOR_EACH_ITEM(argument, value_items(call)) {
        bool has_place = json_object_get(argument, "at") != NULL;
        if (has_place ? !json_get_bool(parameter, "spreads") && json_get_int(argument, "at") == at
                      : text_equal(value_name(argument), value_name(parameter))) {
            if (!spreads)
                return json_incref(value_at(argument, 0));
            json_array_extend(value_items(rest), value_items(value_at(argument, 0)));
        } else if (has_place && spreads && json_get_int(argument, "at") >= at) {
            value_append(rest, json_incref(value_at(argument, 0)));
        }
    }
    return spreads ? g_steal_pointer(&rest) : NULL;
}

static bool goes_without_saying(const Value *value, const json_t *parameter)
{
    return json_get_bool(parameter, "is_optional") &&
           (json_equal(value, json_object_get(parameter, "default")) ||
            (json_get_bool(parameter, "spreads") && value_size(value) == 0));
}

/* False if the call cannot do without it. */
static bool add_argument(const Collector *self, Value *call, const Value *raw, json_t *parameter)
{
    g_autoptr(Value) given = find_given(raw, parameter);
    bool is_absent =
        given == NULL || (value_is(given, "special") && text_equal(value_name(given), "undefined"));
    if (is_absent && !self->search->language->has_named_arguments && !self->guesses)
        json_put_bool(parameter, "is_optional", true);
    g_autoptr(Value) value = is_absent ? NULL : fit(self, given);
    bool is_optional = json_get_bool(parameter, "is_optional");
    if (json_get_bool(parameter, "is_new") && !self->guesses)
        return value == NULL || goes_without_saying(value, parameter) || json_is_null(value);
    if (value == NULL && !is_optional)
        value = self->guesses ? guess(parameter) : json_incref(value_at(parameter, 0));
    if (value == NULL || goes_without_saying(value, parameter))
        return is_optional && (is_absent || value != NULL || !json_get_bool(parameter, "spreads"));
    value_append(call, value_copy_with(parameter, g_steal_pointer(&value)));
    json_object_del(value_last(call), "default");
    return true;
}

static Value *call_of(const Search *search, const json_t *index)
{
    Value *call = value_copy_with(json_object_get(entry_at(search, index), "call"), NULL);
    json_object_set(call, "entry", (json_t *)index);
    return call;
}

/* A recorder gives the number of an entry, and the arguments by name or by position. */
static Value *fit_call(const Collector *self, const Value *raw, const json_t *entry)
{
    if (json_get_text(entry, "obstacle") != NULL && !self->guesses)
        return NULL;
    g_autoptr(Value) call = call_of(self->search, json_object_get(raw, "entry"));
    const json_t *parameters = json_object_get(entry, "parameters");
    FOR_EACH_ITEM(parameter, parameters) {
        if (!add_argument(self, call, raw, parameter))
            return NULL;
    }
    for (size_t i = json_array_size(parameters);
         json_get_bool(entry, "takes_more") && i < value_size(raw); i++)
        value_append(call, fit(self, value_at(raw, i)));
    /* A subclass has inherited the constructor. */
    if (json_get_text(raw, "module") != NULL && !text_equal(value_name(raw), value_name(call))) {
        json_object_del(call, "path");
        json_put_text(call, "module", json_get_text(raw, "module"));
        json_put_text(call, "name", value_name(raw));
    }
    return g_steal_pointer(&call);
}

/* NULL if it is not plain data. */
static Value *fit(const Collector *self, const Value *value)
{
    if (!json_is_object(value))
        return json_incref((Value *)value);
    if (json_object_get(value, "entry") != NULL) {
        const json_t *entry = seeds_find_entry(self->search, value);
        return entry != NULL ? fit_call(self, value, entry) : NULL;
    }
    g_autoptr(Value) fitted = value_copy_with(value, NULL);
    *self->is_exact &= !value_is_only_result(value);
    if (value_is_only_result(value))
        return NULL;
    FOR_EACH_ITEM(item, value_items(value)) {
        Value *own = fit(self, item);
        bool can_do_without = value_is(value, "steps") && value_size(fitted) > 0;
        if (own == NULL && !can_do_without)
            return NULL;
        if (value_is(own, "steps") && value_is(value, "steps"))
            json_array_extend(value_items(fitted), value_items(own));
        else
            json_array_append(value_items(fitted), own);
        json_decref(own);
    }
    return g_steal_pointer(&fitted);
}

static void seed_free(void *data)
{
    json_decref(((Seed *)data)->input);
    g_free(data);
}

/* Takes `steps`, which may be NULL. */
static void add_seed(const Collector *self, Value *steps, bool is_pinned)
{
    g_autoptr(Value) given = steps;
    if (!value_is_input(given))
        return;
    g_autoptr(Value) input = conform_input(&self->search->material, given);
    g_autofree char *key = value_key(input);
    GPtrArray *seeds = list_map_at(self->by_entry, value_name(value_last(input)));
    if (!string_map_has(self->known, key)) {
        string_map_put(self->known, key, g_memdup2(&(Seed){json_incref(input)}, sizeof(Seed)));
        g_ptr_array_add(seeds, g_tree_lookup(self->known, key));
    }
    Seed *seed = g_tree_lookup(self->known, key);
    seed->is_pinned |= is_pinned;
    seed->is_tested |= *self->is_exact;

    const json_t *last = seeds_find_entry(self->search, value_last(input));
    const json_t *owner = entry_at(self->search, json_object_get(last, "owner")) ?: last;
    const Value *constructor = json_object_get(owner, "call");
    if (value_call_kind(constructor) != CALL_CONSTRUCTOR)
        return;
    json_array_append(json_array_at(self->receivers, value_name(constructor)), input);
}

/* The steps that make some objects of a member's class. */
static json_t *choose_receivers(const Collector *self, const json_t *entry)
{
    const json_t *owner = entry_at(self->search, json_object_get(entry, "owner"));
    const json_t *known =
        owner != NULL ? json_object_get(self->receivers, value_name(json_object_get(owner, "call")))
                      : NULL;
    json_t *chosen = json_array();
    for (size_t i = 0; i < MIN(json_array_size(known), RECEIVERS); i++)
        json_array_append(chosen, i == 0 ? json_array_get(known, 0)
                                         : material_pick_from(&self->search->material, known));
    return chosen;
}

/* Takes `call`. A member gets some objects that others were called on. */
static void add_call(const Collector *self, Value *taken)
{
    g_autoptr(Value) call = taken;
    if (call != NULL && value_call_kind(call) < CALL_METHOD)
        add_seed(self, value_holding("steps", json_incref(call)), false);
    g_autoptr(json_t) receivers = choose_receivers(self, seeds_find_entry(self->search, call));
    FOR_EACH_ITEM(steps, receivers)
        add_seed(self, value_splice(steps, value_size(steps), G_MAXSIZE, json_incref(call)), false);
}

static bool is_tested(const Collector *self, const Value *call)
{
    FOR_EACH(const Seed, seed, (GPtrArray *)g_tree_lookup(self->by_entry, value_name(call))) {
        if (seed->is_tested)
            return true;
    }
    return false;
}

/* A member's untyped `other` is one more object of its class, unless tests show what it is. */
static void add_operands(const Collector *self, size_t index, const json_t *entry)
{
    const json_t *first = json_array_get(json_object_get(entry, "parameters"), 0);
    if (!text_equal(value_name(first), "other") || json_get_bool(first, "is_typed") ||
        !json_get_bool(entry, "takes_peer") || json_get_text(entry, "obstacle") != NULL ||
        is_tested(self, json_object_get(entry, "call")))
        return;
    g_autoptr(json_t) number = json_integer((json_int_t)index);
    g_autoptr(json_t) operands = choose_receivers(self, entry);
    FOR_EACH_ITEM(operand, operands) {
        Value *call = call_of(self->search, number);
        value_append(call, value_copy_with(first, json_incref(operand)));
        add_call(self, call);
    }
}

static json_t *shared_parameters(const json_t *entry)
{
    json_t *parameters = json_array();
    FOR_EACH_ITEM(parameter, json_object_get(entry, "parameters")) {
        if (!json_get_bool(parameter, "is_new"))
            json_array_append(parameters, parameter);
    }
    return parameters;
}

/* NULL if it takes something that nothing is known of, or only some combinations. */
static Value *sample_call(const Search *search, size_t index, size_t turn)
{
    g_autoptr(json_t) number = json_integer((json_int_t)index);
    g_autoptr(Value) call = call_of(search, number);
    g_autoptr(json_t) parameters = shared_parameters(entry_at(search, number));
    return json_get_text(entry_at(search, number), "obstacle") == NULL &&
                   !json_get_bool(call, "is_overloaded")
               ? declared_call(call, parameters, turn)
               : NULL;
}

static void add_declared(const Collector *self, size_t index, const json_t *entry)
{
    g_autoptr(json_t) raws = json_deep_copy(json_object_get(entry, "examples"));
    if (self->guesses)
        json_array_append_new(raws, value_new("call"));
    FOR_EACH_ITEM(raw, raws) {
        json_put_int(raw, "entry", (json_int_t)index);
        add_call(self, fit(self, raw));
    }
    for (size_t turn = 0; turn < TURNS; turn++)
        add_call(self, sample_call(self->search, index, turn));
    add_operands(self, index, entry);
    seeds_note_gap(self->search, entry, GAP_NO_INPUT,
                   json_get_text(entry, "obstacle")
                       ?: "no test calls it with plain data, and no declared type suggests any");
}

static void add_all_declared(const Collector *self)
{
    const json_t *entries = search_list(self->search, "entries");
    for (int are_members = false; are_members <= true; are_members++) {
        for (size_t i = 0; i < json_array_size(entries); i++) {
            const json_t *entry = json_array_get(entries, i);
            if ((value_call_kind(json_object_get(entry, "call")) >= CALL_METHOD) == are_members)
                add_declared(self, i, entry);
        }
    }
}

/* What changed tests call comes first, and then each entry in turn. */
static GPtrArray *choose(const Collector *self)
{
    GPtrArray *chosen = g_ptr_array_new_with_free_func(seed_free);
    for (int is_pinned = true; is_pinned >= false; is_pinned--) {
        for (size_t turn = 0, left = 1; left > 0; turn++) {
            left = 0;
            FOR_EACH_NODE(node, self->by_entry) {
                const Seed *seed = list_at(g_tree_node_value(node), turn);
                left += seed != NULL;
                if (seed != NULL && seed->is_pinned == is_pinned && chosen->len < SEEDS_LIMIT)
                    g_ptr_array_add(chosen, g_memdup2(&(Seed){json_incref(seed->input), is_pinned,
                                                              seed->is_tested},
                                                      sizeof(Seed)));
            }
        }
    }
    return chosen;
}

GPtrArray *seeds_collect(Search *search, const json_t *recorded, bool guesses)
{
    g_autoptr(GTree) known = string_map_new(seed_free);
    g_autoptr(GTree) by_entry = list_map_new();
    g_autoptr(json_t) receivers = json_object();
    g_autoptr(GPtrArray) orphans = g_ptr_array_new();
    bool is_exact = false;
    const Collector self = {search, guesses, &is_exact, known, by_entry, receivers};
    /* A guess has text where the tests may pass none, so it must not come last. */
    if (guesses)
        add_all_declared(&self);
    FOR_EACH_ITEM(record, recorded) {
        is_exact = true;
        Value *input = fit(&self, json_object_get(record, "input"));
        if (input == NULL && value_size(json_object_get(record, "input")) > 1 &&
            orphans->len < SEEDS_LIMIT)
            g_ptr_array_add(orphans, value_last(json_object_get(record, "input")));
        add_seed(&self, input, json_get_bool(record, "is_pinned"));
        is_exact = false;
    }
    add_all_declared(&self);
    FOR_EACH(const Value, call, orphans)
        add_call(&self, fit(&self, call));
    return choose(&self);
}

void seeds_teach_pool(Search *search)
{
    const json_t *entries = search_list(search, "entries");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        g_autoptr(json_t) parameters = shared_parameters(entry);
        g_autofree char *position = pool_item_position(json_object_get(entry, "call"), "", 0);
        FOR_EACH_ITEM(parameter, parameters) {
            FOR_EACH_ITEM(sample, value_items(parameter)) {
                g_autoptr(Value) argument = value_copy_with(parameter, json_incref(sample));
                json_object_del(argument, "default");
                pool_learn(search->material.pool, position, argument);
            }
        }
        const json_t *owner = entry_at(search, json_object_get(entry, "owner"));
        Value *step =
            owner != NULL && json_get_bool(entry, "is_public") ? sample_call(search, i, 0) : NULL;
        g_autoptr(Value) steps =
            value_holding("steps", json_incref(json_object_get(owner, "call")));
        g_autofree char *of_steps = pool_item_position(steps, "", 1);
        if (step != NULL)
            pool_learn(search->material.pool, of_steps, step);
        json_decref(step);
    }
}
