#include "checks/tests/behavior/languages/code_writer.h"

#include "gate/base/path.h"
#include "gate/base/regex.h"

CodeWriter code_writer_start(const DriverLanguage *language)
{
    return (CodeWriter){language, paths_new(), string_map_new((GDestroyNotify)json_decref),
                        string_map_new(NULL)};
}

void code_writer_clear(CodeWriter *writer)
{
    g_ptr_array_unref(writer->statements);
    g_tree_unref(writer->references);
    g_tree_unref(writer->variables);
}

static const char *look_up(Strings rows, const char *key)
{
    for (; rows[0] != NULL; rows += 2) {
        if (text_equal(rows[0], key))
            return rows[1];
    }
    return NULL;
}

/* In one pass, as a filling may itself look like a placeholder. */
char *code_fill(const char *template, Strings fillings)
{
    GString *out = g_string_new(NULL);
    while (*template != '\0') {
        Strings row = fillings;
        while (row[0] != NULL && !g_str_has_prefix(template, row[0]))
            row += 2;
        g_string_append_len(out, row[0] != NULL ? row[1] : template, row[0] != NULL ? -1 : 1);
        template += row[0] != NULL ? strlen(row[0]) : 1;
    }
    return g_string_free(out, false);
}

void code_append_text(GString *out, const char *text, bool as_bytes)
{
    static const char special[] = "\n\r\t\\\"";
    g_string_append_c(out, '"');
    for (; *text != '\0'; text = g_utf8_next_char(text)) {
        gunichar letter = g_utf8_get_char(text);
        const char *escaped = strchr(special, *text);
        bool is_visible = g_unichar_isgraph(letter) && !g_unichar_iszerowidth(letter) &&
                          !g_unichar_isspace(letter);
        if (escaped != NULL)
            g_string_append_printf(out, "\\%c", "nrt\\\""[escaped - special]);
        else if (g_ascii_isprint(*text) || (!as_bytes && (is_visible || letter > 0xffff)))
            g_string_append_unichar(out, letter);
        else if (as_bytes)
            g_string_append_printf(out, "\\x%02x", letter & 0xff);
        else
            g_string_append_printf(out, "\\u%04x", letter);
    }
    g_string_append_c(out, '"');
}

void code_append_number(GString *out, const Value *number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE] = "";
    if (json_is_integer(number))
        g_snprintf(digits, sizeof digits, "%lld", json_integer_value(number));
    FOR_EACH_STRING(format, STRINGS("%.15g", "%.16g", "%.17g")) {
        if (json_is_real(number) &&
            (*digits == '\0' || g_ascii_strtod(digits, NULL) != json_real_value(number)))
            g_ascii_formatd(digits, sizeof digits, format, json_real_value(number));
    }
    g_string_append(out, digits);
}

static void note_reference(CodeWriter *writer, const Value *reference)
{
    g_autofree char *first = g_strndup(value_name(reference), strcspn(value_name(reference), "."));
    string_map_put(writer->references, first, json_incref((Value *)reference));
}

void code_append_standard(CodeWriter *writer, GString *out, const char *module, const char *name)
{
    g_autoptr(Value) reference = value_new_named("name", name);
    json_put_text(reference, "module", module);
    note_reference(writer, reference);
    g_string_append(out, name);
}

/* A language without named arguments has to fill the gaps between those that are given. */
static char *write_items(CodeWriter *writer, const Value *value)
{
    GString *out = g_string_new(NULL);
    json_int_t next = 0;
    FOR_EACH_ITEM(item, value_items(value)) {
        for (; !writer->language->has_named_arguments && next < MIN(json_get_int(item, "at"), 100);
             next++)
            g_string_append(out, out->len > 0 ? ", undefined" : "undefined");
        next++;
        code_append_value(writer, g_string_append(out, out->len > 0 ? ", " : ""), item);
    }
    return g_string_free(out, false);
}

char *code_enclose(const char *expression)
{
    return g_str_has_prefix(expression, "await ") ? g_strdup_printf("(%s)", expression)
                                                  : g_strdup(expression);
}

char *code_of_member(const CodeWriter *writer, const char *expression, const char *name)
{
    g_autofree char *self = code_enclose(expression);
    return code_fill(look_up(writer->language->operators, name) ?: "@self.@name",
                     STRINGS("@self", self, "@name", name));
}

char *code_of_call(CodeWriter *writer, const char *self, const Value *call)
{
    const DriverLanguage *language = writer->language;
    CallKind kind = value_call_kind(call);
    const char *operator= self != NULL ? look_up(language->operators, value_name(call)) : NULL;
    if (operator!= NULL) {
        g_autofree char *first = code_of_value(writer, value_at(value_at(call, 0), 0));
        g_autofree char *second = code_of_value(writer, value_at(value_at(call, 1), 0));
        return code_fill(operator, STRINGS("@self", self, "@0", first, "@1", second));
    }
    if (self == NULL)
        note_reference(writer, call);
    g_autofree char *arguments = write_items(writer, call);
    g_autofree char *code = g_strconcat(self ?: "", self != NULL ? "." : "", value_name(call),
                                        kind == CALL_GETTER ? NULL : "(", arguments, ")", NULL);
    const char *template = kind == CALL_CONSTRUCTOR          ? language->construction
                           : json_get_bool(call, "is_async") ? language->awaited
                                                             : "@value";
    g_autoptr(GString) unused = g_string_new(NULL);
    if (template == language->awaited && language->awaiting_module != NULL)
        code_append_standard(writer, unused, language->awaiting_module, language->awaiting_module);
    return code_fill(template, STRINGS("@value", code));
}

char *code_declare(CodeWriter *writer, const char *name, const char *code)
{
    g_autofree char *word = regex_capture(REGEX("([A-Za-z]\\w*)$"), name);
    g_autofree char *lower = g_ascii_strdown(word ?: "value", -1);
    char *variable = g_strdup(lower);
    bool is_taken = regex_finds(REGEX("^(class|def|in|is|for|if|import|from|function|new|list|set|"
                                      "dict|repr|test|t|default|case|return|lambda|self)$"),
                                lower);
    for (int number = 2; is_taken || string_map_has(writer->references, variable) ||
                         !string_map_add(writer->variables, variable);
         number++, is_taken = false)
        text_setf(&variable, "%s%d", lower, number);
    g_ptr_array_add(writer->statements, code_fill(writer->language->declaration,
                                                  STRINGS("@name", variable, "@value", code)));
    return variable;
}

char *code_of_steps(CodeWriter *writer, const Value *steps, size_t end)
{
    g_autofree char *first = code_of_value(writer, value_at(steps, 0));
    char *self = code_declare(writer, value_name(value_at(steps, 0)), first);
    for (size_t i = 1; i < end; i++) {
        g_autofree char *call = code_of_call(writer, self, value_at(steps, i));
        g_ptr_array_add(writer->statements,
                        code_fill(writer->language->statement, STRINGS("@value", call)));
    }
    return self;
}

static char *write_composite(CodeWriter *writer, const Value *value)
{
    if (value_is(value, "call"))
        return code_of_call(writer, NULL, value);
    if (value_is(value, "steps"))
        return value_size(value) > 1 ? code_of_steps(writer, value, value_size(value))
                                     : code_of_value(writer, value_at(value, 0));
    const char *own_text = json_string_value(value_at(value_last(value), 1));
    if (value_is(value, "instance") && own_text != NULL &&
        text_equal(json_string_value(value_at(value_last(value), 0)), "(text)"))
        return strstr(own_text, value_name(value)) != NULL
                   ? g_strdup(own_text)
                   : g_strdup_printf("<%s %s>", value_name(value), own_text);
    if (value_is(value, "argument") && json_get_bool(value, "spreads") &&
        value_is(value_at(value, 0), "list"))
        return write_items(writer, value_at(value, 0));
    if (value_is(value, "choice"))
        return code_of_value(writer, value_at(value, 0));
    if (value_is(value, "name"))
        note_reference(writer, value);
    if (value_is(value, "name") || value_is(value, "variable"))
        return g_strdup(value_name(value));
    if (value_is(value, "opaque") || value_is(value, "cut"))
        return g_strconcat(value_name(value), "…", NULL);
    if (json_get_text(value, "shown_as") != NULL)
        return g_strdup_printf("<%s>", json_get_text(value, "shown_as"));
    g_autofree char *sized = g_strdup_printf("%s%zu", value_tag(value), value_size(value));
    const char *template = look_up(writer->language->collections, sized)
                               ?: look_up(writer->language->collections, value_tag(value));
    g_autofree char *items = template != NULL ? write_items(writer, value) : NULL;
    return template != NULL
               ? code_fill(template, STRINGS("@items", items, "@name", value_name(value)))
               : NULL;
}

void code_append_value(CodeWriter *writer, GString *out, const Value *value)
{
    g_autofree char *composite = write_composite(writer, value);
    if (composite != NULL)
        g_string_append(out, composite);
    else if (json_is_string(value))
        code_append_text(out, json_string_value(value), false);
    else
        writer->language->write_leaf(writer, out, value);
}

char *code_of_value(CodeWriter *writer, const Value *value)
{
    GString *out = g_string_new(NULL);
    code_append_value(writer, out, value);
    return g_string_free(out, false);
}
