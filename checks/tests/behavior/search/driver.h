/* The two drivers, which make calls on the head and on the base. Each side sends lines of JSON.
 *
 * A driver that has started says {"is": "ready", "home"}. If the call before ended it, it adds
 * `after`: "hung" or "exited"; or it has said so in {"is": "ending"}. With `restarts_in_place`, a
 * restart is quick. Runners and calls leave other temporary files on each side, so at every start
 * it makes one more: a result that depends on them then varies, and is dropped.
 *
 * gate asks {"restart": true}, for fresh modules and another order of sets, or {"inputs": [[number,
 * steps]...], "ms", "watches", "unread"}. The driver answers for each input, up to one that takes
 * over `ms`:
 * - `number` and `ms`;
 * - `is`: returned, raised, crashed (an error of the programming kind), hung, exited, or unfit, if
 *   the call cannot be made and `message` says why;
 * - `results`, the Value of each step that returned;
 * - whether the last step's result `is_awaited`, and if it has objects their `details`: the same
 *   with their properties but the `unread` ones. Those run code, and so are read last;
 * - the last step's `arguments` as they are afterwards, and the `state` of its object;
 * - `types`, an error's class and those above it, with its `module` and `message`, and whether it
 *   `is_own`: the project's code raised it, and no library. Such a one has `codes`, as in
 *   {"status": "404"};
 * - `hits`, the probes that it reached, in that order;
 * - `origin`, the name by which the module or the export of the first step is imported;
 * - with `watches`, whether a marker has appeared: `is_marked`.
 *
 * The change's code runs in the driver, so an answer is worth no more than a test's result. */
#pragma once

#include "checks/check.h"
#include "checks/tests/behavior/values/value.h"

enum { DRIVER_HEAD, DRIVER_BASE, DRIVER_COUNT };

/* An input, and what each side made of it. */
typedef struct {
    Value *input;
    json_t *answers[DRIVER_COUNT]; /* NULL if it was not tried */
} Experiment;

/* Takes `input`. Experiments are counted references. */
Experiment *experiment_new(Value *input);
Experiment *experiment_ref(const Experiment *experiment);
void experiment_unref(Experiment *experiment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Experiment, experiment_unref)
/* A GPtrArray that owns its Experiment. */
GPtrArray *experiments_new(void);

static inline bool answer_is(const json_t *answer, const char *outcome)
{
    return text_equal(json_get_text(answer, "is"), outcome);
}

typedef struct Drivers Drivers;

/* Nothing waits past `deadline`, a time of clock_ms. It borrows the search's `plan`. */
Drivers *drivers_new(gint64 deadline, const json_t *plan);
void drivers_free(Drivers *drivers);

/* False if one of them has not become ready. */
bool drivers_await(Drivers *drivers);
bool drivers_restart(Drivers *drivers);
bool drivers_restart_in_place(const Drivers *drivers);
/* The first one whose command has ended, or DRIVER_COUNT. */
int drivers_find_ended(const Drivers *drivers);
const char *drivers_home(const Drivers *drivers);

typedef struct {
    unsigned limit_ms;
    bool goes_on; /* past an input that hangs or ends a driver */
    bool watches; /* for a marker, and only on the head */
} Asking;

/* Fills in the answers of each Experiment. False if time is up or a driver is gone. */
bool drivers_try(Drivers *drivers, const GPtrArray *experiments, Asking asking);
