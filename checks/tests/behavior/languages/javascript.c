/* JavaScript, TypeScript and TSX. */
#include "checks/tests/behavior/languages/code_writer.h"
#include "gate/base/regex.h"

static bool has_prototype(const Callable *callable)
{
    g_autofree char *prefix = g_strconcat(callable->item->qualified, ".prototype.", NULL);
    const Blob *text = callable->source->text;
    return g_ascii_isupper(*prefix) &&
           memmem(text->bytes, text->size, prefix, strlen(prefix)) != NULL;
}

static void find_owner(Callable *callable)
{
    const Item *item = callable->item;
    bool is_in_class = item->parent != NULL && strstr(item->parent->node_type, "class") != NULL;
    if (is_in_class && strstr(item->modifiers, "static ") == NULL) {
        callable->owner =
            g_strdup(*item->parent->qualified != '\0' ? item->parent->qualified : "default");
        callable->kind = text_equal(item->name, "constructor")        ? CALL_CONSTRUCTOR
                         : pattern_finds("\\bget $", item->modifiers) ? CALL_GETTER
                                                                      : CALL_METHOD;
    } else if ((callable->owner =
                    regex_capture(REGEX("^(.+)\\.prototype\\.[\\w$]+$"), item->qualified))) {
        callable->kind = CALL_METHOD;
    } else if (has_prototype(callable)) {
        callable->owner = g_strdup(item->qualified);
        callable->kind = CALL_CONSTRUCTOR;
    }
}

/* Whether its module exports it shows only when that runs. */
static bool classify(Callable *callable)
{
    const Item *item = callable->item;
    for (const Item *outer = item->parent; outer != NULL; outer = outer->parent) {
        if (outer->is_function && *outer->name != '\0')
            return false;
    }
    bool is_default = node_is(ts_node_parent(callable->function->node), "export_statement") &&
                      *item->name == '\0';
    if ((!is_default && !regex_finds(REGEX("^[\\w$]+(\\.[\\w$]+)*$"), item->qualified)) ||
        (!is_default && *item->name == '\0') || pattern_finds("\\bset $", item->modifiers))
        return false;
    find_owner(callable);
    callable->name = g_strdup(is_default                           ? "default"
                              : callable->kind == CALL_CONSTRUCTOR ? callable->owner
                              : callable->owner != NULL            ? item->name
                                                                   : item->qualified);
    const Parameter *first = list_at(item->parameters, 0);
    callable->has_receiver = first != NULL && text_equal(first->name, "this");
    callable->is_public =
        *item->name != '_' && !pattern_finds("\\b(private|protected) ", item->modifiers);
    return true;
}

/* An arrow function has no `arguments`. A simple pattern reads as the value that it took apart, and
 * for any other there is something that cannot be recorded. */
static char *list_parameters(const Item *item)
{
    GString *list = g_string_new("[");
    FOR_EACH(const Parameter, parameter, item->parameters) {
        g_autofree char *bare = regex_remove(REGEX("=[^,(){}[\\]]*+(?=[,}\\]])"), parameter->name);
        bool is_simple = regex_finds(REGEX("^[.\\w$]+$|^[{[][.\\w$,\\s]*[}\\]]$"), bare);
        g_string_append_printf(list, "%s,",
                               is_simple ? g_strdelimit(bare, "\r\n", ' ') : "$gateCall");
    }
    return g_string_free(g_string_append_c(list, ']'), false);
}

static char *write_recording(const Callable *callable, unsigned entry, bool is_changed,
                             bool is_expression)
{
    bool is_typed = !text_equal(callable->source->syntax->language->name, "JavaScript");
    g_autofree char *values = node_is(callable->function->node, "arrow_function")
                                  ? list_parameters(callable->item)
                                  : g_strdup("arguments");
    return g_strdup_printf(
        "$gateCall(%u,'%s',%s,%s,%s)%s", entry, call_kind_names[MIN(callable->kind, CALL_METHOD)],
        is_changed ? "true" : "false", callable->owner != NULL ? "()=>this" : "0", values,
        !is_expression ? ";"
        : is_typed     ? "?0 as never:"
                       : "?0:");
}

static void write_date(GString *out, const Value *date)
{
    json_int_t parts[7];
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        parts[i] = json_integer_value(value_at(date, i));
    g_string_append_printf(out, "new Date(\"%04lld-%02lld-%02lldT%02lld:%02lld:%02lld.%03lldZ\")",
                           parts[0], parts[1], parts[2], parts[3], parts[4], parts[5],
                           parts[6] / 1000);
}

static void write_item(CodeWriter *writer, GString *out, const Value *item)
{
    const char *key = value_is(item, "pair") ? json_string_value(value_at(item, 0)) : NULL;
    if (regex_finds(REGEX("^(?!__proto__)[A-Za-z_$][\\w$]*\\z"), key)) {
        g_string_append_printf(out, "%s: ", key);
    } else if (key != NULL && !text_equal(key, "__proto__")) {
        code_append_text(out, key, false);
        g_string_append(out, ": ");
    } else if (value_is(item, "pair")) {
        code_append_value(writer, g_string_append_c(out, '['), value_at(item, 0));
        g_string_append(out, "]: ");
    }
    code_append_value(writer, g_string_append(out, json_get_bool(item, "spreads") ? "..." : ""),
                      value_last(item));
}

static void write_map(CodeWriter *writer, GString *out, const Value *map)
{
    g_autoptr(Value) pairs = value_new("list");
    FOR_EACH_ITEM(pair, value_items(map)) {
        value_append(pairs, value_new("list"));
        json_array_extend(value_items(value_last(pairs)), value_items(pair));
    }
    code_append_value(writer, g_string_append(out, "new Map("), pairs);
    g_string_append_c(out, ')');
}

static void write_leaf(CodeWriter *writer, GString *out, const Value *value)
{
    if (json_is_number(value)) {
        code_append_number(out, value);
    } else if (!json_is_object(value)) {
        g_string_append(out, json_is_true(value)    ? "true"
                             : json_is_false(value) ? "false"
                                                    : "null");
    } else if (value_is(value, "bytes")) {
        code_append_text(g_string_append(out, "Buffer.from("),
                         json_string_value(value_at(value, 0)) ?: "…", true);
        g_string_append(out, ", \"latin1\")");
    } else if (value_is(value, "date")) {
        write_date(out, value);
    } else if (value_is(value, "map")) {
        write_map(writer, out, value);
    } else if (value_size(value) > 0) {
        write_item(writer, out, value);
    } else {
        g_string_append_printf(out, "%s%s", value_name(value), value_is(value, "big") ? "n" : "");
    }
}

static char *write_import(const Imported *imported)
{
    if (imported->path == NULL)
        return NULL;
    g_autoptr(GString) from = g_string_new(NULL);
    g_autofree char *file = regex_remove(REGEX("\\.tsx?$"), imported->way);
    code_append_text(from, file, false);
    const char *exported =
        imported->is_first && *imported->origin != '\0' ? imported->origin : imported->name;
    if (!imported->tests_import && text_equal(exported, "default"))
        return g_strdup_printf("const %s = require(%s);", imported->name, from->str);
    bool is_renamed = !text_equal(exported, imported->name);
    return g_strdup_printf("const { %s%s%s } = %s(%s);", is_renamed ? exported : "",
                           is_renamed ? ": " : "", imported->name,
                           imported->tests_import ? "await import" : "require", from->str);
}

const DriverLanguage driver_language_javascript = {
    .languages = STRINGS("JavaScript", "TypeScript", "TSX"),
    .has_one_number_type = true,
    .has_records = true,
    .classify = classify,
    .write_recording = write_recording,
    .write_leaf = write_leaf,
    .write_import = write_import,
    .collections = STRINGS("list", "[@items]", "iterator", "[@items]", "set", "new Set([@items])",
                           "record0", "{}", "record", "{ @items }", "instance", "@name { @items }"),
    .declaration = "const @name = @value;",
    .statement = "@value;",
    .construction = "new @value",
    .awaited = "await @value",
    .operators =
        STRINGS("(items)", "[...@self]", "(size)", "@self.length", "(text)", "String(@self)"),
    .indent = "  ",
    .marker = "process.env.GATE_MARKER = 1",
};
