/* Annotations. */
#include "checks/tests/behavior/plan/declared.h"

#include "checks/tests/behavior/plan/literal.h"
#include "checks/tests/behavior/plan/type_text.h"
#include "gate/base/regex.h"

enum {
    DEPTH_LIMIT = 7,
    WORK_LIMIT = 3000,
};

#define CALL(module, name, argument)                                                               \
    "{\"t\":\"call\",\"module\":\"" module "\",\"name\":\"" name                                   \
    "\",\"v\":[{\"t\":\"argument\",\"at\":0," argument "}]}"
#define DATE(parts) "{\"t\":\"date\",\"v\":[" parts "]}"

/* A regex for the name of a type, and its samples. */
static const char *const simple_types[][2] = {
    {"^(int|SupportsInt|SupportsIndex)$", "[1, 0, 3]"},
    {"^(float|Real|Number)$", "[1.5, 0.0, 2.0]"},
    {"^number$", "[1, 0, 3]"},
    {"^(str|[Ss]tring|AnyStr|Text|Hashable)$", "[\"a\", \"ab c\"]"},
    {"^(bool|[Bb]oolean)$", "[false, true]"},
    {"^(None|null)$", "[null]"},
    {"^(undefined|void)$", "[{\"t\":\"special\",\"name\":\"undefined\",\"v\":[]}]"},
    {"^bigint$",
     "[{\"t\":\"big\",\"name\":\"1\",\"v\":[]}, {\"t\":\"big\",\"name\":\"0\",\"v\":[]}]"},
    {"^(bytes|Buffer)$", "[{\"t\":\"bytes\",\"v\":[\"a\"]}]"},
    {"^date$", "[" DATE("2024,1,15") "]"},
    {"^(datetime|Date)$", "[" DATE("2024,1,15,12,0,0,0") "]"},
    {"^timedelta$", "[" CALL("datetime", "timedelta",
                             "\"name\":\"days\",\"by_name\":true,\"v\":[1]},{\"t\":\"argument\","
                             "\"at\":1,\"name\":\"seconds\",\"by_name\":true,\"v\":[90]") "]"},
    {"^Decimal$", "[" CALL("decimal", "Decimal", "\"v\":[\"1.50\"]") "]"},
    {"^(Pure)?(Posix)?Path$", "[" CALL("pathlib", "Path", "\"v\":[\"a/b.txt\"]") "]"},
};

static Value *pick(const json_t *samples, size_t turn)
{
    return json_incref(json_array_get(samples, turn % MAX(json_array_size(samples), 1)));
}

static bool is_type_variable(TypeScope scope, const char *name)
{
    if (!regex_finds(REGEX("^_?[A-Z]T?\\d?$"), name))
        return false;
    const Item *item = modules_find_declaration(scope.modules, &scope.module, name);
    g_autofree char *text =
        item != NULL ? range_text(item->whole, scope.module->source->text->bytes) : NULL;
    return text == NULL || regex_finds(REGEX("TypeVar\\([^,]*\\)"), text);
}

static json_t *list_of(Value *value)
{
    json_t *list = json_array();
    json_array_append_new(list, value);
    return list;
}

static bool has_fixed_parts(const Value *sample)
{
    return json_get_bool(sample, "is_record") || json_get_bool(sample, "is_fixed");
}

void declared_merge(json_t *samples, const json_t *more)
{
    FOR_EACH_ITEM(sample, more) {
        if (!json_lists(samples, sample))
            json_array_append(samples, sample);
    }
}

static json_t *sample_union(TypeScope scope, Strings types)
{
    json_t *samples = json_array();
    g_autoptr(GPtrArray) variants = g_ptr_array_new_with_free_func((GDestroyNotify)json_decref);
    FOR_EACH_STRING(type, types) {
        g_autoptr(json_t) own =
            declared_samples(scope, json_array_size(samples) < DECLARED_SAMPLES ? type : NULL);
        declared_merge(samples, own);
        if (json_array_size(own) == 0 || has_fixed_parts(json_array_get(own, 0)))
            g_ptr_array_add(variants, json_incref(own));
    }
    FOR_EACH(const json_t, own, variants->len > 1 ? variants : NULL) {
        json_int_t variant = value_digest(own);
        FOR_EACH_ITEM(sample, own) {
            if (has_fixed_parts(sample) && json_object_get(sample, "variant") == NULL)
                json_put_int(sample, "variant", variant);
        }
    }
    return samples;
}

/* `key_type` is NULL unless it has pairs. */
static json_t *sample_collection(TypeScope scope, const char *tag, const char *key_type,
                                 const char *item_type)
{
    g_autoptr(json_t) keys = declared_samples(scope, key_type);
    g_autoptr(json_t) items = declared_samples(scope, item_type);
    /* TypeScript's `Record<"a" | "b", T>` must have each of those keys. */
    bool has_all_keys = text_equal(tag, "record") && json_is_object(json_array_get(keys, 0));
    if (has_all_keys || (key_type != NULL && json_array_size(keys) == 0))
        return json_array();
    g_autoptr(Value) empty = value_new(tag);
    if (value_is_keyed(empty))
        json_put_bool(empty, "is_table", true);
    Value *full = value_copy_with(empty, NULL);
    for (size_t i = 0;
         i < json_array_size(items) && (key_type == NULL || i < json_array_size(keys)); i++)
        value_append(full,
                     key_type != NULL ? value_pair(pick(keys, i), pick(items, i)) : pick(items, i));
    return json_pack("[oO]", full, empty);
}

static json_t *sample_tuple(TypeScope scope, const char *tag, Strings types)
{
    if (types[0] != NULL && text_equal(types[1], "..."))
        return sample_collection(scope, tag, NULL, types[0]);
    g_autoptr(Value) tuple = value_new(tag);
    json_put_bool(tuple, "is_fixed", true);
    FOR_EACH_STRING(type, types) {
        g_autofree char *bare = regex_remove(REGEX("^(?:\\.{3})?(?:\\w+\\??:)?\\s*|\\?$"), type);
        g_autoptr(json_t) samples = declared_samples(scope, bare);
        if (json_array_size(samples) == 0)
            return json_array();
        if (g_str_has_prefix(type, "..."))
            json_array_extend(value_items(tuple), value_items(json_array_get(samples, 0)));
        else
            value_append(tuple, pick(samples, 0));
    }
    return list_of(g_steal_pointer(&tuple));
}

bool declared_is_strict(TypeScope scope, const char *type)
{
    FOR_EACH_MATCH(match, REGEX("\\w++"), type ?: "") {
        g_autofree char *word = g_match_info_fetch(match, 0);
        if (regex_finds(REGEX("^([Aa]ny|unknown|[Oo]bject)$"), word) ||
            is_type_variable(scope, word))
            return false;
    }
    return !text_empty(type) &&
           !regex_finds(REGEX("(?i)^(list|dict|tuple|set|mapping|sequence|iterable|array)$"), type);
}

void declared_add_default(TypeScope scope, json_t *samples, Value *value, const char *type)
{
    bool is_free =
        !declared_is_strict(scope, type) || !(json_is_string(value) || json_is_number(value));
    FOR_EACH_ITEM(sample, samples)
        is_free |=
            value_is(sample, value_tag(value)) || (json_is_number(sample) && json_is_number(value));
    json_array_append_new(samples, is_free ? value : value_holding("choice", value));
}

Value *declared_call(const Value *call, const json_t *parameters, size_t turn)
{
    g_autoptr(Value) filled = value_copy_with(call, NULL);
    FOR_EACH_ITEM(parameter, parameters) {
        bool is_optional = json_get_bool(parameter, "is_optional");
        if (value_size(parameter) == 0 && !is_optional)
            return NULL;
        if (value_size(parameter) > 0 && (turn > 0 || !is_optional)) {
            value_append(filled, value_copy_with(parameter, pick(value_items(parameter), turn)));
            json_object_del(value_last(filled), "default");
        }
    }
    return g_steal_pointer(&filled);
}

/* `{a: number; b?: string}`, or the pattern `{a = 1}`. */
static json_t *sample_object(TypeScope scope, const char *inside)
{
    g_auto(GStrv) index =
        regex_groups(REGEX("(?s)^\\s*\\[\\w+: *(\\w+)\\] *:(.*?)[;,\\s]*$"), inside);
    if (index != NULL)
        return sample_collection(scope, "record", index[1], index[2]);
    g_autofree char *joined = regex_remove(REGEX("\\s+(?=\\|)"), inside);
    g_auto(GStrv) texts = type_text_split(joined, ";,\n");
    g_autoptr(json_t) fields = declared_fields(scope, (Strings)texts, strchr(inside, ':') == NULL);
    return declared_records(fields, "record");
}

/* The fields of both, as a variant of its own if either is one. */
static Value *join_records(const Value *one, const Value *other)
{
    Value *joined = value_copy_with(other, NULL);
    json_array_extend(value_items(joined), value_items(one));
    json_array_extend(value_items(joined), value_items(other));
    json_int_t variant = json_get_int(one, "variant") + json_get_int(other, "variant");
    if (variant != 0)
        json_put_int(joined, "variant", variant);
    return joined;
}

static json_t *sample_intersection(TypeScope scope, Strings types)
{
    g_autoptr(json_t) joined = json_array();
    FOR_EACH_STRING(type, types) {
        g_autoptr(json_t) part = declared_samples(scope, type);
        if (!value_is(json_array_get(part, 0), "record"))
            return json_array();
        g_autoptr(json_t) earlier = joined;
        joined = json_array();
        for (size_t turn = 0; turn < MAX(json_array_size(earlier), json_array_size(part)); turn++) {
            g_autoptr(Value) one = pick(earlier, turn);
            g_autoptr(Value) other = pick(part, turn);
            json_array_append_new(joined, join_records(one, other));
        }
    }
    return g_steal_pointer(&joined);
}

/* `Kind.Circle`, or NULL. */
static Value *sample_member(TypeScope scope, const char *text)
{
    g_autofree char *owner = regex_capture(REGEX("^([A-Z]\\w*)\\.\\w+$"), text);
    g_autoptr(json_t) members = owner != NULL ? declared_by_name(scope, owner) : NULL;
    FOR_EACH_ITEM(member, members) {
        if (value_is(member, "name") && text_equal(value_name(member), text))
            return json_incref(member);
    }
    return NULL;
}

static json_t *sample_literals(TypeScope scope, Strings texts)
{
    json_t *samples = json_array();
    FOR_EACH_STRING(text, texts) {
        Value *literal = literal_parse(scope.module, text) ?: sample_member(scope, text);
        json_array_append_new(samples, literal != NULL ? value_holding("choice", literal) : NULL);
    }
    return samples;
}

static json_t *sample_generic(TypeScope scope, const char *name, Strings types)
{
    const char *first = types[0];
    const char *second = first != NULL ? types[1] : NULL;
    bool has_records = scope.modules->language->has_records;
    if (!has_records && regex_finds(REGEX("^Itera(ble|tor)$"), name)) {
        json_t *samples = text_equal(name, "Iterable")
                              ? sample_collection(scope, "list", NULL, first)
                              : json_array();
        g_autoptr(json_t) streams = sample_collection(scope, "stream", NULL, first);
        json_array_extend(samples, streams);
        return samples;
    }
    if (regex_finds(
            REGEX("^([Ll]ist|(Mutable)?Sequence|Iterable|Collection|(Readonly)?Array(Like)?)$"),
            name))
        return sample_collection(scope, "list", NULL, first);
    if (regex_finds(REGEX("^(set|(Abstract|Mutable|Readonly)?Set|frozenset|FrozenSet)$"), name))
        return sample_collection(scope, g_ascii_tolower(*name) == 'f' ? "frozenset" : "set", NULL,
                                 first);
    if (regex_finds(REGEX("^([Dd]ict|(Mutable)?Mapping|(Readonly)?Map|Record)$"), name))
        return sample_collection(
            scope, has_records && strstr(name, "Map") == NULL ? "record" : "map", first, second);
    if (regex_finds(REGEX("^[Tt]uple$"), name))
        return first != NULL ? sample_tuple(scope, "tuple", types) : json_array();
    if (text_equal(name, "Literal"))
        return sample_literals(scope, types);
    if (text_equal(name, "Union"))
        return sample_union(scope, types);
    if (regex_finds(REGEX("^(Optional|Annotated|Final|Readonly|(Not)?Required|Partial)$"), name))
        return sample_union(scope, STRINGS(first, text_equal(name, "Optional") ? "None" : NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(simple_types); i++) {
        if (pattern_finds(simple_types[i][0], name))
            return json_loads(simple_types[i][1], 0, NULL);
    }
    return is_type_variable(scope, name) ? declared_samples(scope, "int")
                                         : declared_by_name(scope, name);
}

static json_t *sample_single(TypeScope scope, const char *type)
{
    g_autofree char *element = regex_capture(REGEX("(?s)^(?:readonly )?(.+)\\[\\]$"), type);
    if (element != NULL)
        return sample_collection(scope, "list", NULL, element);
    g_autofree char *inside =
        regex_capture(REGEX("(?s)^(?:readonly )?[[({'\"](.*)[])}'\"]$"), type);
    bool quotes_types = scope.modules->language->quotes_types;
    if (inside != NULL && (*type == '(' || (quotes_types && strchr("'\"", *type) != NULL)))
        return declared_samples(scope, inside);
    if (inside != NULL && *type == '{')
        return sample_object(scope, inside);
    if (regex_finds(REGEX("^(['\"\\d-]|true$|false$)"), type))
        return sample_literals(scope, STRINGS(type));
    Value *member = sample_member(scope, type);
    if (member != NULL)
        return list_of(value_holding("choice", member));
    g_auto(GStrv) parts =
        regex_groups(REGEX("(?s)^(?:\\w+\\.)*([\\w$]+)\\.?\\s*(?:[[<](.*)[]>])?$"), type);
    /* Where types take their arguments in angle brackets, `Order["status"]` is a field's type. */
    if (inside == NULL && !quotes_types && g_str_has_suffix(type, "]"))
        return json_array();
    g_auto(GStrv) types = type_text_split(inside ?: parts != NULL ? parts[2] : "", ",");
    return inside != NULL  ? sample_tuple(scope, "list", (Strings)types)
           : parts != NULL ? sample_generic(scope, parts[1], (Strings)types)
                           : json_array();
}

json_t *declared_samples(TypeScope scope, const char *type)
{
    if (text_empty(type) || ++scope.depth > DEPTH_LIMIT || ++*scope.work > WORK_LIMIT)
        return json_array();
    g_auto(GStrv) choices = type_text_split(type, "|");
    if (g_strv_length(choices) != 1)
        return sample_union(scope, (Strings)choices);
    g_auto(GStrv) parts = type_text_split(choices[0], "&");
    return g_strv_length(parts) == 1 ? sample_single(scope, parts[0])
                                     : sample_intersection(scope, (Strings)parts);
}
