#include <glib.h>

extern "C" {
#include "gate/base/regex.h"
#include "gate/base/toml.h"
}
/* The standard library has functions of this name. */
#undef fail

/* Only the parser, compiled in here, so that starting gate loads no further library. */
#define TOML_HEADER_ONLY 1
#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#define TOML_MAX_NESTED_VALUES TOML_DEPTH_LIMIT
/* Malformed input trips some of its assertions on the way to an ordinary error. */
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>

static json_t *convert(const toml::node &node, GHashTable *lines);

static json_t *convert_table(const toml::table &table, GHashTable *lines)
{
    json_t *object = json_object();
    for (const auto &[key, value] : table)
        json_object_setn_new_nocheck(object, key.data(), key.length(), convert(value, lines));
    return object;
}

static json_t *convert_array(const toml::array &items, GHashTable *lines)
{
    json_t *array = json_array();
    for (const toml::node &item : items)
        json_array_append_new(array, convert(item, lines));
    return array;
}

static json_t *convert_scalar(const toml::node &node)
{
    if (const auto *text = node.as_string())
        return json_stringn_nocheck(text->get().data(), text->get().size());
    if (const auto *number = node.as_integer())
        return json_integer(number->get());
    if (const auto *truth = node.as_boolean())
        return json_boolean(truth->get());
    const auto *real = node.as_floating_point();
    return real != nullptr && std::isfinite(real->get()) ? json_real(real->get()) : json_null();
}

static json_t *convert(const toml::node &node, GHashTable *lines)
{
    json_t *value = node.is_table()   ? convert_table(*node.as_table(), lines)
                    : node.is_array() ? convert_array(*node.as_array(), lines)
                                      : convert_scalar(node);
    if (lines != nullptr)
        g_hash_table_insert(lines, value, GUINT_TO_POINTER(node.source().begin.line));
    return value;
}

/* toml++ recurses once for each part of a dotted key, without a limit of its own. */
static bool check_key_depth(const Blob *text, GError **error)
{
    static GRegex *slot;
    const GRegex *long_key =
        regex_once(&slot, R"((?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]++|\\.)*+"|'[^'\n]*+')[ \t]*+))"
                          "{" G_STRINGIFY(TOML_DEPTH_LIMIT) "}");
    g_autoptr(GMatchInfo) match = nullptr;
    g_autoptr(GError) failure = nullptr;
    if (!g_regex_match_full(long_key, text->bytes, (gssize)text->size, 0, GRegexMatchFlags(0),
                            &match, &failure) &&
        failure == nullptr)
        return true;
    int start = 0;
    g_match_info_fetch_pos(match, 0, &start, nullptr);
    size_t line = 1;
    for (int i = 0; i < start; i++)
        line += text->bytes[i] == '\n';
    g_set_error(error, GATE_ERROR, GATE_ERROR_LIMIT, "%s:%zu: nested more than %d levels deep",
                text->path, line, TOML_DEPTH_LIMIT);
    return false;
}

json_t *toml_parse_with_lines(const Blob *blob, GHashTable *lines, GError **error)
{
    g_autoptr(Blob) text = text_decode(blob, error);
    if (text == nullptr || !check_key_depth(text, error))
        return nullptr;
    const toml::parse_result result = toml::parse(std::string_view(text->bytes, text->size));
    if (result)
        return convert(result.table(), lines);
    /* toml++ quotes the input after these words, and the input may be a secret. */
    std::string_view why = result.error().description();
    why = why.substr(0, why.find(", saw "));
    g_set_error(error, GATE_ERROR, GATE_ERROR_INPUT, "%s:%u: not valid TOML: %.*s", blob->path,
                MAX(result.error().source().begin.line, 1U), (int)why.size(), why.data());
    return nullptr;
}

json_t *toml_parse(const Blob *blob, GError **error)
{
    return toml_parse_with_lines(blob, nullptr, error);
}
