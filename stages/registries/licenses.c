#include "stages/registries/licenses.h"

#include "gate/base/formats/json_loop.h"
#include "gate/base/path.h"
#include "gate/base/regex.h"

static char *join_choices(const GPtrArray *names)
{
    return names->len > 0 ? list_join(names, " OR ") : NULL;
}

/* People paste a licence's whole text where its name belongs. */
static bool is_name(const char *text)
{
    return regex_finds(REGEX("^(?!(?i:unknown|none|see |dual licen))[^\\r\\n]{2,200}\\z"), text);
}

char *license_from_json(const json_t *value)
{
    const char *name = json_string_value(value) ?: json_get_text(value, "type");
    if (name != NULL)
        return is_name(name) ? regex_replace(REGEX("^([\\w.+-]+) ?/ ?(?=\\w)"), name, "\\1 OR ")
                             : NULL;
    g_autoptr(GPtrArray) names = paths_new();
    FOR_EACH_ITEM(item, value) {
        char *choice = license_from_json(item);
        if (choice != NULL)
            g_ptr_array_add(names, choice);
    }
    return join_choices(names);
}

/* Of "GNU General Public License v3 (GPLv3)" the short form says most, and of the others the long.
 */
static char *from_classifiers(const json_t *classifiers)
{
    g_autoptr(GPtrArray) names = paths_new();
    FOR_EACH_ITEM(item, classifiers) {
        char *name = regex_capture(REGEX("^License :: (?:.* :: )?+(?!OSI "
                                         "Approved$)(?|.*\\((\\w?GPL[^)]*)\\)$|([^(]*[^( ]))"),
                                   json_string_value(item));
        if (name != NULL)
            g_ptr_array_add(names, name);
    }
    return join_choices(names);
}

char *license_from_pypi(const json_t *info)
{
    const char *stated = json_get_text(info, "license");
    bool is_id = regex_finds(REGEX("^[\\w.+-]+-\\d[\\w.+-]*\\z"), stated);
    return license_from_json(json_object_get(info, "license_expression"))
               ?: (is_id ? NULL : from_classifiers(json_object_get(info, "classifiers")))
                      ?: license_from_json(json_object_get(info, "license"));
}

char *license_from_metadata(const char *text)
{
    g_autofree char *headers = regex_remove(REGEX("(?s)\\r|\\n\\r?\\n.*"), text);
    g_autofree char *expression = regex_capture(REGEX("(?mi)^License-Expression: *(.+)"), headers);
    g_autofree char *stated = regex_capture(REGEX("(?mi)^License: *(.++)(?!\\n[ \\t])"), headers);
    json_t *classifiers = json_array();
    FOR_EACH_MATCH(match, REGEX("(?mi)^Classifier: *(.+)"), headers) {
        g_autofree char *classifier = g_match_info_fetch(match, 1);
        json_array_append_new(classifiers, json_text(classifier));
    }
    g_autoptr(json_t) info = json_pack("{s:o}", "classifiers", classifiers);
    json_put_text(info, "license_expression", expression);
    json_put_text(info, "license", stated);
    return license_from_pypi(info);
}

char *license_from_pom(const char *text)
{
    g_autoptr(GPtrArray) names = paths_new();
    FOR_EACH_MATCH(match,
                   REGEX("<license>(?:\\s*+<(?!name>)\\w++>[^<]*+</\\w++>)*+\\s*+<name>([^<$]++)<"),
                   text) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (is_name(g_strstrip(name)))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
    return join_choices(names);
}

char *license_from_nuspec(const char *text)
{
    return regex_capture(REGEX("<license\\s++type=\"expression\"[^>]*+>([^<]{2,200})<"), text);
}
