#include "checks/tests/behavior/search/confirm.h"

/* The head hangs if it takes this long, where the base is this quick. */
enum { HANG_MS = 700, QUICK_MS = 30 };

unsigned confirm_hang_ms(const Search *search)
{
    return MAX(HANG_MS, 2 * search->limit_ms);
}

bool difference_is_like(const Search *search, const Difference *difference,
                        const Experiment *experiment)
{
    const json_t *own = difference_witness(difference)->answers[DRIVER_HEAD];
    const json_t *other = experiment->answers[DRIVER_HEAD];
    return search_judge(search, experiment) == difference->likeness &&
           answer_is(other, json_get_text(own, "is")) &&
           text_equal(answer_error(other), answer_error(own));
}

/* `repeats` are of each sample in turn. A cache can make one vary and leave the others true. But
 * where sets are shuffled, or where the two sides sometimes agree, the steady ones may be so by
 * chance. */
static bool keep_steady_samples(const Search *search, const Difference *difference,
                                const GPtrArray *repeats)
{
    size_t count = MAX(difference->samples->len, 1);
    guint varying = 0;
    for (size_t i = 0; i < repeats->len; i++) {
        const Experiment *first = difference->samples->pdata[i % count];
        const Experiment *again = repeats->pdata[i];
        for (int side = 0; side < DRIVER_COUNT; side++)
            varying |= (guint)!outcome_repeats(first->answers[side], again->answers[side],
                                               difference->likeness, search->ignored_names)
                       << i % count;
        if (!likeness_differs(search_judge(search, again)))
            return false;
    }
    if (varying == (1U << count) - 1 || (varying != 0 && search->language->shuffles_sets))
        return false;
    for (size_t i = count; i-- > 0;) {
        if ((varying >> i & 1) != 0)
            g_ptr_array_remove_index(difference->samples, i);
    }
    return true;
}

/* What the base returns may vary, and a crash is still a crash. */
Repetition confirm(const Search *search, const Difference *difference, size_t times)
{
    bool is_crash = difference->likeness == LIKENESS_CRASH;
    size_t samples = is_crash ? 1 : difference->samples->len;
    g_autoptr(GPtrArray) experiments = experiments_new();
    for (size_t i = 0; i < samples * (difference_hangs(difference) ? 1 : times); i++)
        g_ptr_array_add(experiments,
                        experiment_new(json_incref(
                            ((Experiment *)difference->samples->pdata[i % samples])->input)));
    if (!drivers_try(
            search->drivers, experiments,
            (Asking){difference_hangs(difference) ? confirm_hang_ms(search) : 2 * PATIENT_MS,
                     true}))
        return UNCONFIRMED;
    if (!is_crash)
        return keep_steady_samples(search, difference, experiments) ? REPEATED : VARIED;
    FOR_EACH(const Experiment, again, experiments) {
        if (difference_hangs(difference) &&
            json_get_int(again->answers[DRIVER_BASE], "ms") > QUICK_MS &&
            search_judge(search, again) != LIKENESS_EQUAL)
            return TOO_SLOW;
        if (!difference_is_like(search, difference, again))
            return !difference_hangs(difference)                   ? VARIED
                   : search_judge(search, again) == LIKENESS_EQUAL ? WAS_ONLY_SLOW
                                                                   : TOO_SLOW;
    }
    return REPEATED;
}

void confirm_doubt(const Search *search, const Difference *difference, Repetition repetition)
{
    static const char *const reasons[] = {
        [VARIED] = "its results vary from call to call",
        [TOO_SLOW] = "a call of it took too long",
        [UNCONFIRMED] =
            "a difference was seen, but `behavior.time` ran out before it was confirmed"};
    search_doubt(search, difference_witness(difference), reasons[repetition]);
}
