#include "checks/tests/coverage/formats.h"

#include "gate/base/formats/xml.h"
#include "gate/base/regex.h"

typedef struct {
    CoverageVisitor *visit;
    void *data;
    char *file;
    char *source; /* the folder that file names start from: Cobertura's source, JaCoCo's package */
    bool recognised, is_jacoco;
} Reader;

static unsigned number_at(const char *text)
{
    return MIN(g_ascii_strtoull(text, NULL, 10), G_MAXINT);
}

static void read_lcov_line(Reader *reader, const char *line)
{
    const char *comma = strchr(line, ',');
    if (g_str_has_prefix(line, "SF:")) {
        reader->recognised = true;
        text_set(&reader->file, line + strlen("SF:"));
    } else if (g_str_has_prefix(line, "end_of_record")) {
        g_clear_pointer(&reader->file, g_free);
    } else if (g_str_has_prefix(line, "DA:") && reader->file != NULL && comma != NULL) {
        unsigned number = number_at(line + strlen("DA:"));
        reader->visit(reader->data, reader->file, number, number, number_at(comma + 1) > 0);
    }
}

static void read_go_line(Reader *reader, const char *line)
{
    enum { FILE_NAME = 1, FIRST, LAST, COUNT };
    g_auto(GStrv) block =
        regex_groups(REGEX("^([^:]++):(\\d+)\\.\\d+,(\\d+)\\.\\d+ [1-9]\\d* (\\d+)$"), line);
    reader->recognised = true;
    if (block != NULL)
        reader->visit(reader->data, block[FILE_NAME], number_at(block[FIRST]),
                      number_at(block[LAST]), number_at(block[COUNT]) > 0);
}

static void open_jacoco_element(Reader *reader, const char *name, Strings attributes)
{
    const char *own_name = xml_attribute(attributes, "name");
    const char *number = xml_attribute(attributes, "nr");
    if (text_equal(name, "package") && own_name != NULL) {
        text_set(&reader->source, own_name);
    } else if (text_equal(name, "sourcefile") && own_name != NULL) {
        reader->recognised = true;
        g_free(reader->file);
        reader->file = g_build_filename(COVERAGE_ANY_FOLDER, reader->source ?: "", own_name, NULL);
    } else if (text_equal(name, "line") && reader->file != NULL && number != NULL) {
        reader->visit(reader->data, reader->file, number_at(number), number_at(number),
                      number_at(xml_attribute(attributes, "ci") ?: "") > 0);
    }
}

static void open_element(void *data, const char *name, Strings attributes,
                         G_GNUC_UNUSED unsigned line)
{
    Reader *reader = data;
    reader->is_jacoco |= reader->file == NULL && text_equal(name, "report");
    if (reader->is_jacoco) {
        open_jacoco_element(reader, name, attributes);
        return;
    }
    const char *file = xml_attribute(attributes, "filename");
    const char *number = xml_attribute(attributes, "number");
    const char *hits = xml_attribute(attributes, "hits");
    if (text_equal(name, "class") && file != NULL) {
        reader->recognised = true;
        g_free(reader->file);
        reader->file = reader->source != NULL && file[0] != '/'
                           ? g_build_filename(reader->source, file, NULL)
                           : g_strdup(file);
    } else if (text_equal(name, "line") && reader->file && number != NULL && hits != NULL) {
        reader->visit(reader->data, reader->file, number_at(number), number_at(number),
                      number_at(hits) > 0);
    }
}

static void close_element(void *data, const char *name, const char *text)
{
    Reader *reader = data;
    if (text_equal(name, "source") && reader->source == NULL)
        reader->source = g_strstrip(g_strdup(text));
}

static bool read_lines(Reader *reader, const Blob *report, GError **error)
{
    bool is_go = report->size > 0 && g_str_has_prefix(report->bytes, "mode: ");
    for (Line line = {0}; text_next_line(report, &line);) {
        g_autofree char *text = g_strstrip(g_strndup(line.start, line.length));
        (is_go ? read_go_line : read_lcov_line)(reader, text);
    }
    return reader->file == NULL ||
           fail(error, GATE_ERROR_INPUT, "%s ends in the middle of a record", report->path);
}

bool coverage_read(const Blob *report, CoverageVisitor *visit, void *data, GError **error)
{
    static const XmlHandler handler = {open_element, close_element};
    Reader reader = {visit, data};
    bool is_xml = report->size > 0 && report->bytes[strspn(report->bytes, " \t\r\n")] == '<';
    bool read =
        is_xml ? xml_read(report, &handler, &reader, error) : read_lines(&reader, report, error);
    g_free(reader.file);
    g_free(reader.source);
    return read &&
           (reader.recognised ||
            fail(error, GATE_ERROR_INPUT,
                 "%s has no lines in LCOV, Cobertura, JaCoCo or Go's format", report->path));
}

char *coverage_describe(const json_t *lines)
{
    enum { RANGES_SHOWN = 8 };
    size_t count = json_array_size(lines);
    GString *text = g_string_new(count == 1 ? "Changed line" : "Changed lines");
    size_t next = 0;
    for (int ranges = 0; next < count && ranges < RANGES_SHOWN; ranges++) {
        json_int_t first = json_integer_value(json_array_get(lines, next++));
        json_int_t last = first;
        for (; next < count && json_integer_value(json_array_get(lines, next)) - 1 == last; next++)
            last++;
        g_string_append_printf(text, "%s %lld", ranges > 0 ? "," : "", first);
        if (last > first)
            g_string_append_printf(text, "-%lld", last);
    }
    if (next < count)
        g_string_append_printf(text, " and %zu more", count - next);
    g_string_append(text, " never ran");
    return g_string_free(text, false);
}
