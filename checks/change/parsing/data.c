#include "checks/change/parsing/formats.h"

#include "checks/project/embedded.h"
#include "gate/base/formats/toml.h"
#include "gate/base/formats/xml.h"
#include "gate/base/formats/yaml.h"
#include "gate/base/regex.h"

/* Unlike `json_parse`, this takes all that the standard allows. */
bool format_json(const Blob *text, GError **error)
{
    json_error_t why;
    g_autoptr(json_t) value = json_loadb(
        text->bytes, text->size, JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &why);
    if (value != NULL || regex_finds(REGEX("overflow|Unicode|NUL byte|depth"), why.text))
        return true;
    return fail(error, GATE_ERROR_INPUT, "%s:%d: it is not valid JSON", text->path, why.line);
}

bool format_commented_json(const Blob *text, GError **error)
{
    g_autoptr(Blob) strict = json_blank_comments(text);
    /* Or one value on each line. */
    return pattern_finds_in_blob("\\A\\{.*}\\r?\\n\\{.*}\\r?(\\n|\\z)", strict) ||
           format_json(strict, error);
}

bool format_yaml(const Blob *text, GError **error)
{
    if (pattern_finds_in_blob("(?<!\\$)\\{\\{|\\{%|<%", text))
        return true; /* a template */
    g_autoptr(GError) why = NULL;
    g_autoptr(YamlFile) file = yaml_file_parse(text, &why);
    /* Our reader also refuses what is valid and rare, such as a list for a key. */
    return file != NULL || !regex_finds(REGEX("not valid YAML|repeated"), why->message) ||
           fail_with(error, &why);
}

bool format_toml(const Blob *text, GError **error)
{
    g_autoptr(json_t) document = toml_parse(text, error);
    return document != NULL;
}

static void skip_open(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *name,
                      G_GNUC_UNUSED Strings attributes, G_GNUC_UNUSED unsigned line)
{
}

static void skip_close(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *name,
                       G_GNUC_UNUSED const char *text)
{
}

bool format_xml(const Blob *text, GError **error)
{
    return pattern_finds_in_blob("<!ENTITY|^<\\?xml[^>]*encoding=.(?!(?i)utf-8)", text) ||
           xml_read(text, &(XmlHandler){skip_open, skip_close}, NULL, error);
}

bool format_notebook(const Blob *text, GError **error)
{
    g_autoptr(Embedded) embedded = embedded_read(text, error);
    g_autoptr(GError) why = NULL;
    if (embedded == NULL || format_grammar(embedded->code, &why) ||
        !error_is(why, GATE_ERROR_INPUT))
        return embedded != NULL;
    guint64 line = g_ascii_strtoull(why->message + strlen(embedded->code->path) + 1, NULL, 10);
    return fail(error, GATE_ERROR_INPUT, "%s:%u: a cell has a syntax error", text->path,
                embedded_file_line(embedded->lines, line));
}
