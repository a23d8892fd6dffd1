/* The interfaces, aliases, enumerations and classes that annotations name. */
#include "checks/tests/behavior/plan/declared.h"

#include "checks/tests/behavior/plan/literal.h"
#include "checks/tests/behavior/plan/type_text.h"
#include "gate/base/regex.h"

enum { TYPE_LIMIT = 16 * KIB };

json_t *declared_fields(TypeScope scope, Strings texts, bool are_optional)
{
    json_t *fields = json_array();
    FOR_EACH_STRING(text, texts) {
        g_auto(TypeField) field = {0};
        if (!type_field_read(text, &field) || strstr(field.type, "ClassVar") != NULL ||
            (*field.type == '\0' && (*field.value == '\0' || !are_optional)))
            continue;
        g_autoptr(json_t) samples = declared_samples(scope, field.type);
        if (*field.value != '\0')
            declared_add_default(scope, samples, literal_parse(scope.module, field.value),
                                 field.type);
        json_array_append_new(fields, json_pack("{ss so sO sI sb sb}", "t", "argument", "name",
                                                json_text(field.name), "v", samples, "at",
                                                (json_int_t)json_array_size(fields), "by_name",
                                                true, "is_optional",
                                                are_optional || field.is_optional ||
                                                    g_str_has_prefix(field.type, "NotRequired")));
    }
    return fields;
}

json_t *declared_records(const json_t *fields, const char *tag)
{
    g_autoptr(Value) empty = value_new(tag);
    json_put_bool(empty, "is_record", true);
    json_t *samples = json_array();
    for (size_t turn = 0; turn < DECLARED_TURNS; turn++) {
        g_autoptr(Value) call = declared_call(empty, fields, turn);
        Value *record = call != NULL ? value_copy_with(empty, NULL) : NULL;
        FOR_EACH_ITEM(field, value_items(call)) {
            value_append(record,
                         value_pair(json_text(value_name(field)), json_incref(value_at(field, 0))));
            if (!json_get_bool(field, "is_optional"))
                json_put_bool(value_last(record), "is_required", true);
        }
        json_array_append_new(samples, record);
    }
    return samples;
}

static char *text_of(const Module *module, Range range)
{
    g_autofree char *text =
        range_text((Range){range.start, MIN(range.end, range.start + TYPE_LIMIT)},
                   module->source->text->bytes);
    return regex_remove(REGEX("(?s)/\\*.*?\\*/|(?<=\\s)(?://|# )[^\\n]*"), text);
}

static GStrv list_members(const Module *module, const Item *class)
{
    g_autoptr(GStrvBuilder) members = g_strv_builder_new();
    FOR_EACH(const Item, item, module->outline->items) {
        g_autofree char *text = item->parent == class && text_equal(item->node_type, "assignment")
                                    ? text_of(module, item->whole)
                                    : NULL;
        if (text != NULL && *text != '_')
            g_strv_builder_add(members, text);
    }
    return g_strv_builder_end(members);
}

json_t *declared_class_parameters(TypeScope scope, const Item *class)
{
    const Callable *constructor =
        module_find_callable(scope.module, CALL_CONSTRUCTOR, class->qualified, class->qualified);
    if (constructor != NULL)
        return declared_parameters(scope, constructor);
    g_autofree char *head = text_of(
        scope.module, (Range){class->whole.start, MAX(class->body.start, class->whole.start)});
    g_auto(GStrv) members = list_members(scope.module, class);
    bool takes_fields =
        regex_finds(REGEX("dataclass|@attr|define|NamedTuple|BaseModel|TypedDict"), head);
    return declared_fields(scope, takes_fields ? (Strings)members : NULL,
                           strstr(head, "total=False") != NULL);
}

static json_t *sample_members(const Module *module, const Item *item, Strings members)
{
    json_t *samples = json_array();
    FOR_EACH_STRING(member, members) {
        g_autofree char *name =
            g_strdup_printf("%s.%.*s", item->name, (int)strcspn(member, " =:"), member);
        if (json_array_size(samples) < DECLARED_SAMPLES)
            json_array_append_new(samples,
                                  json_pack("{ss s[] so so}", "t", "name", "v", "path",
                                            json_text(module->path), "name", json_text(name)));
    }
    return samples;
}

static json_t *sample_class(TypeScope scope, const Item *class, const char *text)
{
    g_autofree char *bases = regex_capture(REGEX("class \\w+\\(([^)]*)"), text);
    if (regex_finds(REGEX("Enum|Flag"), bases)) {
        g_auto(GStrv) members = list_members(scope.module, class);
        return sample_members(scope.module, class, (Strings)members);
    }
    g_autoptr(json_t) parameters = declared_class_parameters(scope, class);
    if (regex_finds(REGEX("TypedDict"), bases))
        return declared_records(parameters, "map");
    g_autoptr(Value) call = value_new_named("call", class->qualified);
    json_put_text(call, "kind", call_kind_names[CALL_CONSTRUCTOR]);
    json_put_text(call, "path", scope.module->path);
    json_t *samples = json_array();
    for (size_t turn = 0; turn < DECLARED_TURNS && !regex_finds(REGEX("Protocol|ABC"), bases);
         turn++) {
        Value *made = declared_call(call, parameters, turn);
        json_array_append_new(samples, made != NULL ? value_holding("steps", made) : NULL);
    }
    return samples;
}

json_t *declared_by_name(TypeScope scope, const char *name)
{
    const Item *item = modules_find_declaration(scope.modules, &scope.module, name);
    if (item == NULL)
        return json_array();
    g_autofree char *text = text_of(scope.module, item->whole);
    if (strstr(item->node_type, "class") != NULL)
        return sample_class(scope, item, text);
    g_auto(GStrv) block = regex_groups(REGEX("(?s)^[^{]*?(?:\\bextends ([^{]*))?\\{(.*)\\}"), text);
    if (block != NULL && text_equal(item->node_type, "enum_declaration")) {
        g_auto(GStrv) members = type_text_split(block[2], ",");
        return sample_members(scope.module, item, (Strings)members);
    }
    g_autofree char *meant =
        block != NULL && text_equal(item->node_type, "interface_declaration")
            ? g_strdup_printf("%s & {%s}", g_strdelimit(block[1], ",", '&'), block[2])
            : regex_capture(REGEX("(?s)=\\s*(?:NewType\\([^,]*,|TypeVar\\(.*bound=)?(.*?)(?:;|(?<!"
                                  "\\(|\\])\\))?\\s*$"),
                            text);
    return declared_samples(scope, meant);
}
