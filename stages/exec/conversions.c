#include "stages/exec/conversions.h"

#include "checks/project/conversions.h"
#include "gate/base/formats/json.h"
#include "stages/engine/worker.h"

static bool decode(const json_t *json, const GArray *wanted, Conversion *conversions)
{
    size_t place = json_get_int(json, "file");
    size_t eol = json_get_int(json, "eol");
    const char *encoding = json_get_text(json, "encoding");
    if (place >= wanted->len || eol >= EOL_COUNT || encoding == NULL)
        return false;
    Conversion *conversion = &conversions[g_array_index(wanted, unsigned, place)];
    *conversion = (Conversion){eol, json_get_bool(json, "ident")};
    g_strlcpy(conversion->encoding, encoding, sizeof conversion->encoding);
    return true;
}

static bool find(void *run, const View *view, const ObjectId *commit, const GArray *wanted,
                 Conversion *conversions, GError **error)
{
    g_autoptr(json_t) arguments = json_object();
    g_autofree char *directory = g_strescape(view_directory(view), NULL);
    json_put_text(arguments, "repository", directory);
    json_put_text(arguments, "commit", commit->hex);
    json_t *places = json_array();
    json_object_set_new(arguments, "files", places);
    for (unsigned i = 0; i < wanted->len; i++)
        json_array_append_new(places, json_integer(g_array_index(wanted, unsigned, i)));
    g_autoptr(FindingList) findings = finding_list_new();
    g_autoptr(json_t) facts = worker_run(run, &check_conversions, arguments, findings, error);
    const json_t *found = json_object_get(facts, "files");
    for (size_t i = 0; i < json_array_size(found); i++) {
        if (!decode(json_array_get(found, i), wanted, conversions))
            return fail(error, GATE_ERROR_INPUT, "the worker's answer on attributes is malformed");
    }
    return facts != NULL;
}

ConversionFinder conversions_finder(Run *run)
{
    return (ConversionFinder){find, run};
}
