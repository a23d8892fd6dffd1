/* What the two answers to an input amount to. */
#pragma once

#include "checks/tests/behavior/search/driver.h"

/* Differences come first, the most telling at the top. */
typedef enum {
    LIKENESS_CRASH, /* a mistake or a hang, where the base returned */
    LIKENESS_RESULT,
    LIKENESS_AWAITING, /* only one side's result has to be awaited */
    LIKENESS_REFUSES,  /* an error, where the base returned */
    LIKENESS_ACCEPTS,  /* the other way round */
    LIKENESS_ARGUMENTS,
    LIKENESS_STATE,
    LIKENESS_PROPERTY, /* of the result */
    LIKENESS_OTHER_ERROR,
    LIKENESS_MENDED, /* the base crashed, and the head returns */
    LIKENESS_EQUAL,
    LIKENESS_EARLIER,    /* they part before the last step */
    LIKENESS_BOTH_CRASH, /* so the input is none that the function is for */
    LIKENESS_OPAQUE,
    LIKENESS_CUT_OFF,
    LIKENESS_UNTRIED,
} Likeness;

static inline bool likeness_differs(Likeness likeness)
{
    return likeness < LIKENESS_EQUAL;
}

/* Fields and classes with one of the `ignored_names` are not compared. */
Likeness outcome_judge(const Experiment *experiment, const json_t *ignored_names);
typedef enum { SHOWS_NOTHING = 1, SHOWS_ERROR = 2, SHOWS_VALUE = 4 } Shown;
/* How much of what the head did there is to compare. */
Shown outcome_shows(const Experiment *experiment);
/* Whether one side returned something, and of the other nothing can be said. */
bool outcome_is_one_sided(const Experiment *experiment);
/* Whether the head's error is of the class of the base's, or of a subclass. */
bool outcome_is_caught(const json_t *head, const json_t *base);
/* Whether one side answered the same twice, in all that `likeness` rests on. */
bool outcome_repeats(const json_t *answer, const json_t *again, Likeness likeness,
                     const json_t *ignored_names);
/* The steps up to where they part, for LIKENESS_EARLIER. The caller owns it. */
Value *outcome_shorten(const Experiment *experiment, const json_t *ignored_names);

/* Whether a caller could not tell them apart. A list is as good as an iterator, the order of a map
 * or a set and the last digits of a fraction do not count, and nor do the fields that only one of
 * two objects has. */
bool results_equal(const Value *one, const Value *other, const json_t *ignored_names);
bool classes_differ(const Value *one, const Value *other, const json_t *ignored_names);

/* "ValueError", or "" if it raised nothing. */
static inline const char *answer_error(const json_t *answer)
{
    return json_string_value(json_array_get(json_object_get(answer, "types"), 0)) ?: "";
}

static inline const Value *answer_result(const json_t *answer)
{
    const json_t *results = json_object_get(answer, "results");
    return json_array_get(results, json_array_size(results) - 1);
}

/* The result with its properties. */
static inline const Value *answer_details(const json_t *answer)
{
    return json_object_get(answer, "details") ?: answer_result(answer);
}
