/* A difference counts only if it shows again. */
#pragma once

#include "checks/tests/behavior/search/search.h"

/* The differing inputs of one cause. */
typedef struct {
    Likeness likeness;
    size_t subject;
    unsigned line; /* of the head, or 0 */
    bool is_public;
    GPtrArray *samples; /* Experiment, the simplest first */
} Difference;

static inline const Experiment *difference_witness(const Difference *difference)
{
    return difference->samples->pdata[0];
}

static inline bool difference_hangs(const Difference *difference)
{
    return answer_is(difference_witness(difference)->answers[DRIVER_HEAD], "hung");
}

/* Whether the head parts from the base in the same way. */
bool difference_is_like(const Search *search, const Difference *difference,
                        const Experiment *experiment);

typedef enum { REPEATED, WAS_ONLY_SLOW, VARIED, TOO_SLOW, UNCONFIRMED } Repetition;

/* Tries its samples some `times` more, and drops those that vary. */
Repetition confirm(const Search *search, const Difference *difference, size_t times);
/* How long a call must take to be called a hang. */
unsigned confirm_hang_ms(const Search *search);
/* For any of the last three. */
void confirm_doubt(const Search *search, const Difference *difference, Repetition repetition);
