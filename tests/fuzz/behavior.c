/* The input is a list: an input to a function, and the answers of the head and the base. */
#include "checks/tests/behavior/search/witness.h"
#include "checks/tests/behavior/values/conform.h"
#include "checks/tests/behavior/values/shrink.h"
#include "checks/tests/behavior/values/vary.h"
#include "checks/tests/runners/driver_hosts.h"
#include "tests/fuzz/fuzz.h"

enum { VARIATIONS = 20 };

static void show(const Experiment *experiment, const char *path, const DriverHost *host)
{
    const Search search = {.language = driver_language_of(path)};
    g_autoptr(json_t) difference = json_pack("{ss}", "name", "f");
    if (likeness_differs(search_judge(&search, experiment)))
        witness_describe(&search, experiment, &(TestStyle){host, path}, "main", difference);
    g_free(witness_write_call(&search, experiment));
}

void fuzz_one(const Blob *input)
{
    g_autoptr(json_t) list = json_loadb(input->bytes, input->size, 0, NULL);
    if (json_array_size(list) != 3 || !value_is_input(json_array_get(list, 0)))
        return;
    g_autoptr(Experiment) experiment = experiment_new(json_incref(json_array_get(list, 0)));
    for (int side = 0; side < DRIVER_COUNT; side++)
        experiment->answers[side] = json_incref(json_array_get(list, 1 + side));
    show(experiment, "tests/a.py", &driver_host_pytest);
    show(experiment, "a.js", &driver_host_ava);

    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Pool) pool = pool_new();
    g_autoptr(json_t) patterns =
        json_pack("[O?]", json_object_get(json_array_get(list, 1), "message"));
    Material material = {random, pool, .patterns = patterns};
    pool_learn(pool, "", experiment->input);
    json_decref(conform_input(&material, experiment->input));
    for (int i = 0; i < VARIATIONS; i++)
        json_decref(vary_input(&material, experiment->input));
    g_ptr_array_unref(shrink_candidates(experiment->input, VARIATIONS));
    g_ptr_array_unref(shrink_to_usual(pool, experiment->input));
}
