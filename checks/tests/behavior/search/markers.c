#include "checks/tests/behavior/search/markers.h"

#include "checks/tests/behavior/languages/code_writer.h"
#include "checks/tests/behavior/search/seeds.h"
#include "gate/base/regex.h"

#define MARKER "gate-marker"
#define CLIMB "../../../../../../../../../../../.."
enum { SEEDS_TRIED = 60, SEEDS_MARKED = 4, PLACES_LIMIT = 8, MARKER_MS = 300, TAR_BLOCK = 512 };

typedef struct {
    const char *rule, *how;
    /* @code is the language's own marker, and @home the driver's home. */
    Strings texts;
    const char *trace; /* a regex for an error or a result that shows it, or NULL */
    bool has_archives;
} Marker;

static const Marker markers[] = {
    {"risky/shell", "the shell runs a part of the argument",
     STRINGS("$(touch $HOME/" MARKER ")", "x; touch $HOME/" MARKER " #",
             "x'; touch $HOME/" MARKER " #")},
    {"risky/eval", "the argument is run as code",
     STRINGS("@code", "gate_marker", "'+gate_marker+'", "\"+gate_marker+\""),
     "gate_marker'? is not defined"},
    {"risky/sql", "the database reads a part of the argument as SQL",
     STRINGS("x' gate_marker gate_marker '", "x\" gate_marker gate_marker \"",
             "x gate_marker gate_marker"),
     "near [\"']gate_marker"},
    {"risky/file", "a file is written outside the folder", STRINGS(CLIMB "@home/" MARKER),
     .has_archives = true},
};

/* A tar file with one empty entry. */
static Value *make_archive(const char *entry)
{
    char blocks[3 * TAR_BLOCK] = {0};
    g_strlcpy(blocks, entry, 100);
    static const char fields[] = "0000644\0"
                                 "0000000\0"
                                 "0000000\0"
                                 "00000000000\0"
                                 "00000000000\0"
                                 "        0";
    memcpy(blocks + 100, fields, sizeof fields);
    memcpy(blocks + 257,
           "ustar\0"
           "00",
           9);
    unsigned sum = 0;
    for (size_t i = 0; i < TAR_BLOCK; i++)
        sum += (guint8)blocks[i];
    g_snprintf(blocks + 148, 8, "%06o", sum);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < sizeof blocks; i++)
        g_string_append_unichar(text, (guint8)blocks[i] ?: 0x100);
    g_autofree char *name = g_strdup_printf("a tar file with the entry %s", entry);
    Value *bytes = value_holding("bytes", json_text(text->str));
    json_put_text(bytes, "shown_as", name);
    return bytes;
}

static void add_archives(const Search *search, json_t *payloads)
{
    FOR_EACH_STRING(start, STRINGS(CLIMB, "")) {
        g_autofree char *entry =
            g_strconcat(start, drivers_home(search->drivers), "/" MARKER, NULL);
        g_autoptr(Value) bytes = make_archive(entry);
        Value *file = value_holding("file", json_incref(bytes));
        json_put_text(file, "shown_as", json_get_text(bytes, "shown_as"));
        json_array_append_new(payloads, file);
        json_array_append(payloads, bytes);
        if (search->language->byte_stream != NULL)
            json_array_append_new(payloads,
                                  value_call(search->language->byte_stream[0],
                                             search->language->byte_stream[1], json_incref(bytes)));
    }
}

/* The first is the control, which must not show: any function that makes files would make this one.
 */
static json_t *make_payloads(const Search *search, const Marker *marker)
{
    json_t *payloads = json_pack("[s]", MARKER);
    FOR_EACH_STRING(template, marker->texts) {
        g_autofree char *text =
            code_fill(template, STRINGS("@code", search->language->marker, "@home",
                                        drivers_home(search->drivers)));
        json_array_append_new(payloads, json_text(text));
    }
    if (marker->has_archives)
        add_archives(search, payloads);
    return payloads;
}

/* With the text number `*place` replaced. Afterwards `*place` is negative if there was one. */
static Value *put_payload(const Value *value, int *place, const Value *payload)
{
    if (json_is_string(value) || value_is(value, "bytes") || value_is(value, "folder"))
        return json_incref((Value *)((*place)-- == 0 ? payload : value));
    if (!json_is_object(value) || value_is(value, "choice"))
        return json_incref((Value *)value);
    Value *copy = value_copy_with(value, NULL);
    FOR_EACH_ITEM(item, value_items(value))
        value_append(copy, value_is(value, "pair") && value_size(copy) == 0
                               ? json_incref(item)
                               : put_payload(item, place, payload));
    return copy;
}

static bool reaches(const Search *search, const Experiment *experiment, const json_t *risk,
                    bool is_exact)
{
    const json_t *probe = search_probe(search, json_object_get(risk, "probe"));
    FOR_EACH_ITEM(hit, experiment_hits(experiment, DRIVER_HEAD)) {
        const json_t *own = search_probe(search, hit);
        if (own == probe || (own != NULL && !is_exact &&
                             json_get_int(own, "subject") == json_get_int(probe, "subject")))
            return true;
    }
    return false;
}

static bool shows(const Marker *marker, const Experiment *experiment)
{
    const json_t *answer = experiment->answers[DRIVER_HEAD];
    const char *said = json_get_text(answer, "message") ?: json_string_value(answer_result(answer));
    return json_get_bool(answer, "is_marked") ||
           (marker->trace != NULL && pattern_finds(marker->trace, said));
}

static Experiment *mark(const Search *search, const Marker *marker, const json_t *risk,
                        const Value *input)
{
    g_autoptr(json_t) payloads = make_payloads(search, marker);
    for (int place = 0; place < PLACES_LIMIT; place++) {
        g_autoptr(GPtrArray) experiments = experiments_new();
        int left = 0;
        FOR_EACH_ITEM(payload, payloads) {
            left = place;
            g_ptr_array_add(experiments, experiment_new(put_payload(input, &left, payload)));
        }
        if (left >= 0 ||
            !drivers_try(search->drivers, experiments, (Asking){MARKER_MS, true, true}))
            return NULL;
        FOR_EACH(const Experiment, experiment,
                 shows(marker, experiments->pdata[0]) ? NULL : experiments) {
            if (shows(marker, experiment) && reaches(search, experiment, risk, true))
                return experiment_ref(experiment);
        }
    }
    return NULL;
}

static int compare_seeds(const void *left, const void *right, void *data)
{
    const Experiment *one = *(Experiment *const *)left;
    const Experiment *other = *(Experiment *const *)right;
    return THREE_WAY(seeds_are_public(data, other->input), seeds_are_public(data, one->input));
}

Experiment *markers_reproduce(const Search *search, const json_t *risk, const GPtrArray *seeds,
                              const char **how)
{
    const Marker *marker = markers;
    while (marker < markers + G_N_ELEMENTS(markers) &&
           !text_equal(marker->rule, json_get_text(risk, "rule")))
        marker++;
    if (marker == markers + G_N_ELEMENTS(markers))
        return NULL;
    *how = marker->how;
    g_autoptr(GPtrArray) experiments = experiments_new();
    FOR_EACH(const Seed, seed, seeds) {
        if (experiments->len < SEEDS_TRIED)
            g_ptr_array_add(experiments, experiment_new(json_incref(seed->input)));
    }
    drivers_try(search->drivers, experiments, (Asking){MARKER_MS, true, true});
    g_ptr_array_sort_with_data(experiments, compare_seeds, (void *)search);
    size_t marked = 0;
    FOR_EACH(const Experiment, experiment, experiments) {
        Experiment *shown = reaches(search, experiment, risk, false) && marked++ < SEEDS_MARKED
                                ? mark(search, marker, risk, experiment->input)
                                : NULL;
        if (shown != NULL)
            return shown;
    }
    return NULL;
}
