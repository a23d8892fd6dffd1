#include "checks/tests/behavior/search/recorded.h"

#include "checks/project/tree.h"
#include "checks/secrets/scrub.h"
#include "checks/tests/behavior/values/value.h"
#include "gate/base/file.h"

#define CALLS_SIZE_LIMIT (64 * MIB)
enum { RECORDS_LIMIT = 10000, DEPTH_LIMIT = 24, SECRET_SIZE = 6 };

typedef struct {
    const CheckInput *input;
    Scrubber *scrubber;
    GTree *files; /* a unit to its text and the same scrubbed, or to NULL if it has no secret */
    GTree *verdicts;
} Reader;

/* A runner that does not name its test, or its file, leaves any of the changed ones. */
static bool is_changed_test(const json_t *changed, const json_t *record)
{
    const char *unit = json_get_text(record, "unit");
    const char *name = json_get_text(record, "name");
    if (text_empty(unit))
        return json_object_size(changed) > 0;
    const json_t *names = json_object_get(changed, unit);
    return names != NULL && (text_empty(name) || json_object_get(names, name) != NULL);
}

static char *scrub(const Reader *reader, const char *text)
{
    GString *clean = g_string_new(NULL);
    scrubber_append(reader->scrubber, text, strlen(text), clean);
    return g_string_free(clean, false);
}

static Strings read_unit(const Reader *reader, const char *unit)
{
    if (!string_map_has(reader->files, unit)) {
        Project head = {reader->input->view};
        object_id_parse(&head.commit, json_get_text(reader->input->arguments, "commit"));
        g_autofree char *text =
            project_read(&head, json_get_text(reader->input->arguments, "dir"), unit);
        g_autofree char *clean = scrub(reader, text ?: "");
        string_map_put(reader->files, unit,
                       text == NULL || text_equal(text, clean)
                           ? NULL
                           : g_strdupv((char *[]){text, clean, NULL}));
    }
    return g_tree_lookup(reader->files, unit);
}

/* Many a secret is known only by the name that it is given. */
static bool is_secret(const Reader *reader, Strings unit, const char *name, const char *text)
{
    if (strlen(text) < SECRET_SIZE)
        return false;
    g_autofree char *line = g_strdup_printf("%s = \"%s\"", name, text);
    if (!string_map_has(reader->verdicts, line)) {
        g_autofree char *clean = scrub(reader, line);
        string_map_put(reader->verdicts, line, GINT_TO_POINTER(!text_equal(clean, line)));
    }
    return g_tree_lookup(reader->verdicts, line) != NULL ||
           (unit != NULL && strstr(unit[0], text) != NULL && strstr(unit[1], text) == NULL);
}

/* False if it is nested too deeply. */
static bool replace_secrets(const Reader *reader, Strings unit, Value *value, const char *name,
                            unsigned depth)
{
    if (json_is_string(value) && is_secret(reader, unit, name, json_string_value(value)))
        json_string_set(value, "a");
    const char *own = value_is(value, "pair") ? json_string_value(value_at(value, 0))
                                              : json_get_text(value, "name");
    FOR_EACH_ITEM(item, value_items(value)) {
        bool is_key = value_is(value, "pair") && item == value_at(value, 0);
        if (depth == DEPTH_LIMIT || !replace_secrets(reader, unit, item, is_key ? "text" : own ?: name, depth + 1))
            return false;
    }
    return true;
}

json_t *recorded_read(const CheckInput *input)
{
    g_autoptr(Scrubber) scrubber = scrubber_new(input->policy, NULL);
    g_autoptr(GTree) files = string_map_new((GDestroyNotify)g_strfreev);
    g_autoptr(GTree) verdicts = string_map_new(NULL);
    const Reader reader = {input, scrubber, files, verdicts};
    json_t *records = json_array();
    g_autoptr(Blob) calls =
        file_read(json_get_text(input->arguments, "calls") ?: "", CALLS_SIZE_LIMIT, NULL);
    for (Line line = {0}; calls != NULL && text_next_line(calls, &line);) {
        g_autoptr(json_t) record = json_loadb(line.start, line.length, 0, NULL);
        bool is_pinned =
            is_changed_test(json_object_get(input->arguments, "changed_tests"), record);
        json_put_bool(record, "is_pinned", is_pinned);
        if (json_array_size(records) < (is_pinned ? 2 * RECORDS_LIMIT : RECORDS_LIMIT) &&
            replace_secrets(&reader, read_unit(&reader, json_get_text(record, "unit") ?: ""),
                            json_object_get(record, "input"), "text", 0))
            json_array_append(records, record);
    }
    return records;
}
