#include "checks/tests/behavior/search/explorer.h"
#include "checks/tests/behavior/search/markers.h"
#include "checks/tests/behavior/search/recorded.h"
#include "checks/tests/behavior/search/seeds.h"
#include "checks/tests/behavior/search/tally.h"
#include "checks/tests/behavior/search/witness.h"
#include "checks/tests/checks.h"
#include "gate/base/clock.h"

enum {
    GENERATED_MS = 100,
    CALLS_SHARE = 100,
    SETTLING_MS = 700,
    IN_PLACE_SHARE = 10,
    KEPT_SAMPLES = 3
};

#define OUT_OF_TIME "`behavior.time` ran out"

static void explain_stop(const Search *search, const char *late)
{
    static const char *const reasons[] = {
        "its runner ends without starting gate's calls, or needs what the policy grants only to "
        "tests",
        "on the base, its runner ends without starting gate's calls"};
    int ended = drivers_find_ended(search->drivers);
    tally_note_for_all(search, GAP_NO_DRIVER, ended < DRIVER_COUNT ? reasons[ended] : late);
}

static json_t *reproduce_risks(Search *search, const json_t *recorded, gint64 deadline)
{
    json_t *reproduced = json_array();
    const json_t *risks = search_list(search, "risks");
    g_autoptr(GPtrArray) seeds =
        json_array_size(risks) > 0 ? seeds_collect(search, recorded, true) : NULL;
    FOR_EACH_ITEM(risk, risks) {
        const char *how = NULL;
        g_autoptr(Experiment) experiment =
            clock_ms() < deadline ? markers_reproduce(search, risk, seeds, &how) : NULL;
        g_autofree char *call = experiment != NULL ? witness_write_call(search, experiment) : NULL;
        if (experiment != NULL)
            json_array_append_new(reproduced, json_pack("{sO ss so}", "risk", risk, "how", how,
                                                        "call", json_text(call)));
    }
    return reproduced;
}

static json_t *describe_cause(const Search *search, const Difference *cause,
                              const CheckInput *input)
{
    const json_t *arguments = input->arguments;
    const TestStyle style = {runner_find(json_get_text(arguments, "runner"))->driver,
                             json_get_text(arguments, "test_path"),
                             json_get_bool(arguments, "tests_import")};
    json_t *difference = json_deep_copy(search_subject(search, cause->subject));
    witness_describe(search, cause->samples->pdata[0], &style, input->change->base_name,
                     difference);
    if (cause->line > 0)
        json_put_int(difference, "line", cause->line);
    json_put_bool(difference, "is_crash", cause->likeness == LIKENESS_CRASH);
    json_put_bool(difference, "base_crashes", cause->likeness == LIKENESS_MENDED);
    json_put_bool(difference, "is_public", cause->is_public);
    g_autoptr(Value) inputs = value_new("set");
    FOR_EACH(const Experiment, experiment, cause->samples) {
        if (value_size(inputs) < KEPT_SAMPLES && !json_equal(value_last(inputs), experiment->input))
            value_append(inputs, json_incref(experiment->input));
    }
    json_object_set(difference, "inputs", value_items(inputs));
    return difference;
}

/* What a difference needs to be confirmed is kept back from the time for finding one. */
static void explore(Search *search, Explorer *explorer, Causes *causes, const CheckInput *input,
                    json_t *facts)
{
    gint64 start = clock_ms();
    g_autoptr(json_t) recorded = recorded_read(input);
    seeds_teach_pool(search);
    g_autoptr(GPtrArray) seeds = seeds_collect(search, recorded, false);
    const json_t *kept = json_object_get(input->arguments, "kept");
    if (seeds->len + json_array_size(kept) + json_array_size(search_list(search, "risks")) == 0)
        return;
    if (!drivers_await(search->drivers)) {
        explain_stop(search, OUT_OF_TIME " while its runner was starting");
        return;
    }
    gint64 restart_ms =
        (clock_ms() - start) / (drivers_restart_in_place(search->drivers) ? IN_PLACE_SHARE : 1);
    gint64 deadline = MAX(search->deadline - restart_ms - SETTLING_MS,
                          clock_ms() + (search->deadline - clock_ms()) / 5);
    json_object_set_new(facts, "reproduced", reproduce_risks(search, recorded, deadline));
    bool is_whole = explorer_sow(explorer, seeds, deadline);
    FOR_EACH_ITEM(finding, kept) {
        if (explorer_retry(explorer, finding, facts))
            json_array_append(json_object_get(facts, "settled"),
                              json_object_get(finding, "fingerprint"));
    }
    explorer_vary(explorer, input->policy->behavior.inputs, deadline);
    if (!is_whole)
        explain_stop(search, OUT_OF_TIME);
    g_autoptr(GPtrArray) confirmed = causes_settle(causes, restart_ms);
    FOR_EACH(const Difference, cause, confirmed)
        json_array_append_new(json_object_get(facts, "differences"),
                              describe_cause(search, cause, input));
}

static bool has_fraction(const json_t *numbers)
{
    FOR_EACH_ITEM(number, numbers) {
        if (json_is_real(number))
            return true;
    }
    return false;
}

static json_t *join_constants(const json_t *of_subjects)
{
    json_t *all = json_pack("{s[] s[] s[]}", "numbers", "texts", "patterns");
    FOR_EACH_ITEM(own, of_subjects) {
        FOR_EACH_MEMBER(kind, list, all)
            json_array_extend(list, json_object_get(own, kind));
    }
    return all;
}

static bool run_search(const CheckInput *input, CheckOutput *output, G_GNUC_UNUSED GError **error)
{
    const json_t *arguments = input->arguments;
    const json_t *plan = json_object_get(arguments, "plan");
    const DriverLanguage *language = driver_language_of(json_get_text(arguments, "test_path"));
    g_autoptr(GRand) random =
        g_rand_new_with_seed((guint32)g_ascii_strtoull(json_get_text(arguments, "seed"), NULL, 10));
    g_autoptr(Pool) pool = pool_new();
    g_autoptr(json_t) constants = join_constants(json_object_get(plan, "constants"));
    Search search = {
        plan,
        json_object_get(plan, "ignored_names"),
        language,
        drivers_new(json_get_int(arguments, "deadline"), plan),
        {random, pool,
         .mixes_numbers =
             language->has_one_number_type && has_fraction(json_object_get(constants, "numbers"))},
        CLAMP(input->policy->behavior.time_ms / CALLS_SHARE, GENERATED_MS, PATIENT_MS),
        json_get_int(arguments, "deadline"),
    };
    material_use_constants(&search.material, constants);
    tally_start(&search);
    Causes *causes = causes_new(&search);
    Explorer *explorer = explorer_new(&search, causes);
    json_object_update_new(output->facts, json_pack("{s[] s[]}", "differences", "settled"));
    explore(&search, explorer, causes, input, output->facts);
    json_object_set_new(output->facts, "functions", tally_describe(&search));
    explorer_free(explorer);
    causes_free(causes);
    drivers_free(search.drivers);
    tally_end(&search);
    return true;
}

const Check check_behavior_search = {"behavior-search", run_search};
