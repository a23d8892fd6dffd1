#include "checks/tests/behavior/search/witness.h"

#include "checks/tests/behavior/languages/code_writer.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

enum { READABLE_COST = 500 };

/* The expression whose value differs, after the writer's statements. */
typedef struct {
    CodeWriter writer;
    char *expression;
    const Value *values[DRIVER_COUNT];
    Value *sizes[DRIVER_COUNT]; /* of lists that differ in nothing else, or NULL */
    bool may_not_end;           /* on the base, so that it cannot stand in a test */
} Showing;

static void showing_clear(Showing *showing)
{
    code_writer_clear(&showing->writer);
    g_free(showing->expression);
    for (int side = 0; side < DRIVER_COUNT; side++)
        json_decref(showing->sizes[side]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Showing, showing_clear)

static void end_statement(Showing *self, const char *expression)
{
    g_ptr_array_add(self->writer.statements, code_fill(self->writer.language->statement,
                                                       STRINGS("@value", self->expression)));
    text_set(&self->expression, expression);
}

static size_t find_changed_argument(const Search *search, const Experiment *experiment,
                                    const Value **values)
{
    size_t index = 0;
    for (; index < value_size(value_last(experiment->input)); index++) {
        for (int side = 0; side < DRIVER_COUNT; side++)
            values[side] =
                json_array_get(json_object_get(experiment->answers[side], "arguments"), index);
        if (!results_equal(values[DRIVER_HEAD], values[DRIVER_BASE], search->ignored_names))
            break;
    }
    return index;
}

static bool can_be_written(const Value *value)
{
    FOR_EACH_ITEM(item, value_items(value)) {
        if (!can_be_written(item))
            return false;
    }
    return !strings_contain(STRINGS("opaque", "cut", "instance"), value_tag(value)) &&
           strstr(json_string_value(value) ?: "", ADDRESS) == NULL;
}

static void step_into(Showing *self, char *expression, const Value *head, const Value *base)
{
    g_free(self->expression);
    self->expression = expression;
    self->values[DRIVER_HEAD] = head;
    self->values[DRIVER_BASE] = base;
}

/* The first part that both have and that differs, of two objects or of two values that are too much
 * to read. An object's text is the last of its parts, and says most. False if there is none. */
static bool narrow(Showing *self, const json_t *ignored_names)
{
    const Value *head = self->values[DRIVER_HEAD];
    const Value *base = self->values[DRIVER_BASE];
    bool is_object = value_is(base, "instance");
    bool has_keys =
        is_object || value_is(base, self->writer.language->has_records ? "record" : "map");
    bool has_places =
        value_is(base, "list") || value_is(base, "tuple") || value_is(base, "iterator");
    self->may_not_end |= value_is(base, "iterator") && value_is(value_last(base), "cut");
    if (value_is(head, "iterator") || value_is(base, "iterator"))
        step_into(self, code_of_member(&self->writer, self->expression, "(items)"), head, base);
    if ((can_be_written(base) && value_cost(base) < READABLE_COST) ||
        !value_is(head, value_tag(base)) || classes_differ(head, base, ignored_names) ||
        !(has_keys || has_places))
        return false;
    for (size_t turn = 0; turn < value_size(base); turn++) {
        size_t index = is_object ? (turn + value_size(base) - 1) % value_size(base) : turn;
        const Value *own = value_at(base, index);
        const Value *other = value_at(head, has_keys ? value_find_key(head, own) : index);
        g_autoptr(Value) old = value_copy_with(base, json_incref((Value *)own));
        g_autoptr(Value) new = value_copy_with(head, json_incref((Value *)other));
        if (other == NULL || results_equal(new, old, ignored_names))
            continue;
        g_autoptr(Value) place =
            has_keys ? json_incref(value_at(own, 0)) : json_integer((json_int_t)index);
        g_autofree char *key = code_of_value(&self->writer, place);
        g_autofree char *whole = code_enclose(self->expression);
        step_into(self,
                  is_object ? code_of_member(&self->writer, self->expression,
                                             json_string_value(place) ?: "")
                            : g_strdup_printf("%s[%s]", whole, key),
                  has_keys ? value_at(other, 1) : other, has_keys ? value_at(own, 1) : own);
        return true;
    }
    if (has_places && value_size(head) != value_size(base) && !value_is(value_last(head), "cut") &&
        !value_is(value_last(base), "cut")) {
        for (int side = 0; side < DRIVER_COUNT; side++)
            self->sizes[side] = json_integer((json_int_t)value_size(self->values[side]));
        step_into(self, code_of_member(&self->writer, self->expression, "(size)"),
                  self->sizes[DRIVER_HEAD], self->sizes[DRIVER_BASE]);
    }
    return false;
}

static Showing show(const Search *search, const Experiment *experiment, Likeness likeness)
{
    Showing self = {code_writer_start(search->language)};
    size_t count = value_size(experiment->input);
    g_autofree char *object =
        count > 1 ? code_of_steps(&self.writer, experiment->input, count - 1) : NULL;
    g_autoptr(Value) call = json_copy(value_last(experiment->input));
    if (likeness == LIKENESS_AWAITING ||
        json_get_bool(experiment->answers[DRIVER_HEAD], "is_awaited") ||
        json_get_bool(experiment->answers[DRIVER_BASE], "is_awaited"))
        json_put_bool(call, "is_async", likeness != LIKENESS_AWAITING);
    for (int side = 0; side < DRIVER_COUNT; side++) {
        const json_t *answer = experiment->answers[side];
        self.values[side] = likeness == LIKENESS_STATE      ? json_object_get(answer, "state")
                            : likeness == LIKENESS_PROPERTY ? answer_details(answer)
                            : answer_is(answer, "returned") ? answer_result(answer)
                                                            : NULL;
    }
    g_autofree char *variable = NULL;
    if (likeness == LIKENESS_ARGUMENTS) {
        size_t index = find_changed_argument(search, experiment, self.values);
        g_autoptr(Value) whole = call;
        const Value *argument = value_at(whole, index);
        g_autofree char *code = code_of_value(&self.writer, value_at(argument, 0));
        variable = code_declare(&self.writer, value_name(argument), code);
        call = value_replace(whole, index,
                             value_copy_with(argument, value_new_named("variable", variable)));
    }
    self.expression = code_of_call(&self.writer, object, call);
    if (likeness == LIKENESS_ARGUMENTS || likeness == LIKENESS_STATE)
        end_statement(&self, variable ?: object);
    while (likeness != LIKENESS_AWAITING && narrow(&self, search->ignored_names))
        continue;
    return self;
}

static char *write_lines(const Showing *self)
{
    g_autofree char *before = list_join(self->writer.statements, "\n");
    return g_strconcat(before, *before != '\0' ? "\n" : "", self->expression, NULL);
}

char *witness_write_call(const Search *search, const Experiment *experiment)
{
    g_auto(Showing) showing = show(search, experiment, LIKENESS_UNTRIED);
    return write_lines(&showing);
}

static char *write_outcome(const Search *search, const json_t *answer, const Value *value)
{
    if (answer_is(answer, "hung") || answer_is(answer, "exited"))
        return g_strdup(answer_is(answer, "hung") ? "does not return" : "ends the process");
    g_auto(CodeWriter) writer = code_writer_start(search->language);
    const char *message = json_get_text(answer, "message");
    if (answer_is(answer, "returned"))
        return code_of_value(&writer, value);
    GString *error = g_string_new(answer_error(answer));
    FOR_EACH_MEMBER(name, code, json_object_get(answer, "codes"))
        g_string_append_printf(error, " (%s %s)", name, json_string_value(code) ?: "");
    if (!text_empty(message))
        g_string_append_printf(error, ": %s", message);
    return g_string_free(error, false);
}

/* The way to `path` from the folder of `from`. */
static char *relative_path(const char *from, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(from);
    GString *way = g_string_new(NULL);
    for (; path_below(folder, path) == NULL && path_go_up(folder);)
        g_string_append(way, "../");
    g_string_append_printf(way, "%s%s", way->len == 0 ? "./" : "",
                           path_below(folder, path) ?: path);
    return g_string_free(way, false);
}

static void write_imports(const Showing *self, const Experiment *experiment, const TestStyle *style,
                          GPtrArray *lines)
{
    const DriverLanguage *language = self->writer.language;
    const char *origin = json_get_text(experiment->answers[DRIVER_HEAD], "origin") ?: "";
    const Value *first = value_at(experiment->input, 0);
    FOR_EACH_NODE(node, self->writer.references) {
        const Value *reference = g_tree_node_value(node);
        const char *path = json_get_text(reference, "path");
        g_autofree char *way = path != NULL ? relative_path(style->path, path) : NULL;
        const Imported imported = {g_tree_node_key(node),
                                   json_get_text(reference, "module"),
                                   path,
                                   way,
                                   origin,
                                   json_get_text(first, "path"),
                                   text_equal(value_name(reference), value_name(first)),
                                   style->imports};
        char *line = language->write_import(&imported);
        if (line != NULL)
            g_ptr_array_add(lines, line);
    }
}

/* The usual assertion takes `True` for 1, ignores a zone, a decimal's zeros or an undefined field,
 * and may never hold for NaN. */
static bool needs_strictness(const Value *one, const Value *other)
{
    bool needs = (json_is_boolean(one) && json_is_number(other)) || value_is(one, "special") ||
                 json_object_get(one, "offset") != NULL || text_equal(value_name(one), "Decimal");
    for (size_t i = 0; i < value_size(one); i++)
        needs |= needs_strictness(value_at(one, i), value_at(other, i));
    return needs;
}

/* NULL if no assertion could say what the base does. */
static char *write_assertion(Showing *self, const Experiment *experiment, const DriverHost *host,
                             Likeness likeness)
{
    const json_t *base = experiment->answers[DRIVER_BASE];
    const json_t *head = experiment->answers[DRIVER_HEAD];
    const Value *old = self->values[DRIVER_BASE];
    if (likeness == LIKENESS_AWAITING && json_get_bool(base, "is_awaited"))
        return NULL;
    if (answer_is(base, "returned") && can_be_written(old)) {
        const Value *new = self->values[DRIVER_HEAD];
        bool is_strict = host->equals_strictly != NULL &&
                         (needs_strictness(old, new) || needs_strictness(new, old));
        g_autofree char *value = code_of_value(&self->writer, old);
        return code_fill(is_strict ? host->equals_strictly : host->equals,
                         STRINGS("@call", self->expression, "@value", value));
    }
    if (answer_is(base, "returned") && !answer_is(head, "returned"))
        return code_fill(self->writer.language->statement, STRINGS("@value", self->expression));
    g_autoptr(GString) error = g_string_new(NULL);
    if (!answer_is(base, "raised") ||
        (likeness == LIKENESS_OTHER_ERROR &&
         (strstr(host->raises, "@error") == NULL || outcome_is_caught(head, base))))
        return NULL;
    code_append_standard(&self->writer, error, json_get_text(base, "module") ?: "",
                         answer_error(base));
    bool is_awaited = g_str_has_prefix(self->expression, "await ");
    return code_fill(is_awaited ? host->rejects : host->raises,
                     STRINGS("@call", self->expression + (is_awaited ? strlen("await ") : 0),
                             "@error", error->str));
}

static char *write_test(Showing *self, const Experiment *experiment, const TestStyle *style,
                        Likeness likeness, const char *name)
{
    g_autofree char *assertion = write_assertion(self, experiment, style->host, likeness);
    if (assertion == NULL || self->may_not_end)
        return NULL;
    g_autoptr(GPtrArray) lines = paths_new();
    if (style->host->assertions != NULL)
        g_ptr_array_add(lines,
                        code_fill(style->host->assertions,
                                  STRINGS("@load", style->imports ? "await import" : "require")));
    write_imports(self, experiment, style, lines);
    FOR_EACH(const char, statement, self->writer.statements)
        g_ptr_array_add(lines, g_strdup(statement));
    g_ptr_array_add(lines, g_steal_pointer(&assertion));
    g_autofree char *joined = list_join(lines, "\n");
    g_autofree char *indented =
        regex_replace(REGEX("(?m)^"), joined, self->writer.language->indent);
    g_autofree char *body = g_strconcat(indented, "\n", NULL);
    g_autofree char *words = g_strconcat(name, " behaves as before", NULL);
    g_autofree char *identifier =
        g_strcanon(g_ascii_strdown(words, -1), G_CSET_a_2_z G_CSET_DIGITS, '_');
    g_autoptr(GString) title = g_string_new(NULL);
    code_append_text(title, words, false);
    return g_strchomp(code_fill(style->host->test,
                                STRINGS("@name", identifier, "@title", title->str, "@body", body)));
}

static char *write_message(const Experiment *experiment, Likeness likeness, const char *name,
                           const char *base_name)
{
    static const char *const templates[] = {
        [LIKENESS_CRASH] = "`@name` crashes with @error on an input that works on `@base`",
        [LIKENESS_RESULT] = "`@name` gives another result than on `@base`",
        [LIKENESS_AWAITING] = "`@name` @awaiting has to be awaited, unlike on `@base`",
        [LIKENESS_REFUSES] = "`@name` raises @error on an input that works on `@base`",
        [LIKENESS_ACCEPTS] = "`@name` accepts an input that is refused on `@base`",
        [LIKENESS_ARGUMENTS] = "`@name` leaves an argument in another state than on `@base`",
        [LIKENESS_STATE] = "`@name` leaves its object in another state than on `@base`",
        [LIKENESS_PROPERTY] = "`@name` gives another result than on `@base`",
        [LIKENESS_OTHER_ERROR] = "`@name` raises another error than on `@base`",
        [LIKENESS_MENDED] = "`@name` no longer crashes on an input, as it does on `@base`",
    };
    const json_t *head = experiment->answers[DRIVER_HEAD];
    g_autofree char *error = regex_capture(REGEX("^(\\w{1,60})$"), answer_error(head));
    const char *template =
        likeness != LIKENESS_CRASH  ? templates[likeness]
        : answer_is(head, "hung")   ? "`@name` hangs on an input that works on `@base`"
        : answer_is(head, "exited") ? "`@name` ends the process on an input that works on `@base`"
                                    : templates[likeness];
    return code_fill(template,
                     STRINGS("@name", name, "@error", error ?: "an error", "@base", base_name,
                             "@awaiting", json_get_bool(head, "is_awaited") ? "now" : "no longer"));
}

void witness_describe(const Search *search, const Experiment *experiment, const TestStyle *style,
                      const char *base_name, json_t *difference)
{
    Likeness likeness = search_judge(search, experiment);
    g_auto(Showing) showing = show(search, experiment, likeness);
    const char *name = json_get_text(difference, "name");
    g_autofree char *message = write_message(experiment, likeness, name, base_name);
    g_autofree char *call = write_lines(&showing);
    json_put_text(difference, "message", message);
    json_put_text(difference, "call", call);
    for (int side = 0; side < DRIVER_COUNT; side++) {
        g_autofree char *outcome =
            write_outcome(search, experiment->answers[side], showing.values[side]);
        if (likeness == LIKENESS_AWAITING && json_get_bool(experiment->answers[side], "is_awaited"))
            text_setf(&outcome, "%s, once it is awaited", outcome);
        json_put_text(difference, side == DRIVER_HEAD ? "head" : "base", outcome);
    }
    g_autofree char *test = write_test(&showing, experiment, style, likeness, name);
    json_put_text(difference, "test", test);
}
