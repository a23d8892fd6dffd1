#include "checks/tests/behavior/languages/code_writer.h"
#include "gate/base/regex.h"

static bool classify(Callable *callable)
{
    const Item *item = callable->item;
    for (const Item *outer = item->parent; outer != NULL; outer = outer->parent) {
        if (outer->is_function)
            return false;
    }
    /* The other special methods are for the interpreter to call, or give an address. */
    const GRegex *special =
        REGEX("^__(?!(init|call|[gs]etitem|delitem|contains|len|iter|next|reversed|str|repr|format|"
              "bool|int|float|eq|ne|[lg][te]|add|sub|mul|truediv|neg|and|or)__$)");
    if (!node_is(callable->function->node, "function_definition") ||
        regex_finds(special, item->name) ||
        item_has_attribute(item, "\\b(overload|setter|deleter|abstractmethod)$"))
        return false;
    bool is_static = item->parent == NULL || item_has_attribute(item, "^@staticmethod");
    callable->has_receiver = !is_static;
    /* A package's `__all__` often lists only its modules. */
    callable->is_public =
        item->is_public || (g_str_has_suffix(callable->source->text->path, "__init__.py") &&
                            !regex_finds(REGEX("(^|\\.)_(?!_)"), item->qualified));
    if (is_static || item_has_attribute(item, "^@classmethod")) {
        callable->name = g_strdup(item->qualified);
        return true;
    }
    callable->kind = text_equal(item->name, "__init__")      ? CALL_CONSTRUCTOR
                     : item_has_attribute(item, "property$") ? CALL_GETTER
                                                             : CALL_METHOD;
    callable->owner = g_strdup(item->parent->qualified);
    callable->name = g_strdup(callable->kind == CALL_CONSTRUCTOR ? callable->owner : item->name);
    return true;
}

static char *write_recording(const Callable *callable, unsigned entry, bool is_changed,
                             G_GNUC_UNUSED bool is_expression)
{
    bool is_of_class = callable->has_receiver && callable->kind == CALL_FUNCTION;
    return g_strdup_printf("_gate.call(%u, '%s', %s); ", entry,
                           is_of_class ? "class"
                                       : call_kind_names[MIN(callable->kind, CALL_METHOD)],
                           is_changed ? "True" : "False");
}

static void write_date(CodeWriter *writer, GString *out, const Value *date)
{
    size_t count = value_size(date);
    code_append_standard(writer, out, "datetime", count > 3 ? "datetime" : "date");
    while (count > 3 && json_integer_value(value_at(date, count - 1)) == 0)
        count--;
    for (size_t i = 0; i < count; i++)
        code_append_number(g_string_append(out, i == 0 ? "(" : ", "), value_at(date, i));
    if (json_object_get(date, "offset") != NULL) {
        code_append_standard(writer, g_string_append(out, ", tzinfo="), "datetime", "timezone");
        code_append_standard(writer, g_string_append_c(out, '('), "datetime", "timedelta");
        g_string_append_printf(out, "(minutes=%lld))", json_get_int(date, "offset"));
    }
    g_string_append_c(out, ')');
}

/* `a=1` for `**{"a": 1}`. False if that cannot be written. */
static bool write_keywords(CodeWriter *writer, GString *out, const Value *map)
{
    bool has_names = value_is(map, "map") && value_size(map) > 0;
    FOR_EACH_ITEM(pair, value_items(map))
        has_names &= regex_finds(
            REGEX("^(?!(class|def|from|for|in|is|if|as|or|and|not|with)$)[a-z_]\\w*\\z"),
            json_string_value(value_at(pair, 0)));
    for (size_t i = 0; has_names && i < value_size(map); i++) {
        g_string_append_printf(out, "%s%s=", i > 0 ? ", " : "",
                               json_string_value(value_at(value_at(map, i), 0)));
        code_append_value(writer, out, value_at(value_at(map, i), 1));
    }
    return has_names;
}

static void write_item(CodeWriter *writer, GString *out, const Value *item)
{
    bool by_name = json_get_bool(item, "by_name");
    if (value_is(item, "pair")) {
        code_append_value(writer, out, value_at(item, 0));
        g_string_append(out, ": ");
    } else if (json_get_bool(item, "spreads") && write_keywords(writer, out, value_last(item))) {
        return;
    } else if (json_get_bool(item, "spreads")) {
        g_string_append(out, by_name ? "**" : "*");
    } else if (by_name) {
        g_string_append_printf(out, "%s=", value_name(item));
    }
    code_append_value(writer, out, value_last(item));
}

static void write_leaf(CodeWriter *writer, GString *out, const Value *value)
{
    size_t start = out->len;
    if (json_is_number(value)) {
        code_append_number(out, value);
        if (json_is_real(value) && strpbrk(out->str + start, ".e") == NULL)
            g_string_append(out, ".0");
    } else if (!json_is_object(value)) {
        g_string_append(out, json_is_true(value)    ? "True"
                             : json_is_false(value) ? "False"
                                                    : "None");
    } else if (value_is(value, "bytes")) {
        code_append_text(g_string_append_c(out, 'b'), json_string_value(value_at(value, 0)) ?: "…",
                         true);
    } else if (value_is(value, "date")) {
        write_date(writer, out, value);
    } else if (value_size(value) > 0) {
        write_item(writer, out, value);
    } else {
        g_string_append_printf(out, value_is(value, "special") ? "float(\"%s\")" : "%s",
                               value_name(value));
    }
}

/* Modules of one project start in one folder, which the first call has shown. */
static char *name_module(const Imported *imported)
{
    const GRegex *ending = REGEX("(/__init__)?\\.py$");
    g_autofree char *first =
        g_strdelimit(regex_remove(ending, imported->origin_path ?: ""), "/", '.');
    g_autofree char *own = g_strdelimit(regex_remove(ending, imported->path), "/", '.');
    size_t root =
        g_str_has_suffix(first, imported->origin) ? strlen(first) - strlen(imported->origin) : 0;
    return g_strdup(strncmp(own, first, root) == 0 ? own + root : own);
}

static char *write_import(const Imported *imported)
{
    g_autofree char *module =
        imported->path != NULL ? name_module(imported) : g_strdup(imported->module);
    if (text_empty(module) || text_equal(module, "builtins"))
        return NULL;
    return text_equal(module, "asyncio")
               ? g_strdup("import asyncio")
               : g_strdup_printf("from %s import %s", module, imported->name);
}

const DriverLanguage driver_language_python = {
    .languages = STRINGS("Python"),
    .has_named_arguments = true,
    .quotes_types = true,
    .shuffles_sets = true,
    .classify = classify,
    .write_recording = write_recording,
    .write_leaf = write_leaf,
    .write_import = write_import,
    .collections =
        STRINGS("list", "[@items]", "iterator", "[@items]", "stream", "iter([@items])", "tuple1",
                "(@items,)", "tuple", "(@items)", "set0", "set()", "set", "{@items}", "frozenset",
                "frozenset([@items])", "map", "{@items}", "instance", "@name{@items}"),
    .declaration = "@name = @value",
    .statement = "@value",
    .construction = "@value",
    .awaited = "asyncio.run(@value)",
    .awaiting_module = "asyncio",
    .operators = STRINGS("(items)", "list(@self)", "(size)", "len(@self)", "(pairs)", "dict(@self)",
                         "(text)", "repr(@self)", "__getitem__", "@self[@0]", "__contains__",
                         "(@0 in @self)", "__len__", "len(@self)", "__iter__", "iter(@self)",
                         "__str__", "str(@self)", "__repr__", "repr(@self)"),
    .indent = "    ",
    .marker = "__import__('os').environ.update(GATE_MARKER='1')",
    .byte_stream = STRINGS("io", "BytesIO"),
};
