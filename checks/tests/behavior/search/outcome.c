#include "checks/tests/behavior/search/outcome.h"

#include <math.h>

#define RELATIVE_TOLERANCE 1e-12
/* With a greater number, a call may only be slow. */
#define HANG_MAGNITUDE 1e5
enum { UNORDERED_LIMIT = 256 };

static bool numbers_equal(const Value *one, const Value *other)
{
    if (json_is_integer(one) && json_is_integer(other))
        return json_equal(one, other);
    double left = json_number_value(one);
    double right = json_number_value(other);
    return fabs(left - right) <= RELATIVE_TOLERANCE * fmax(fabs(left), fabs(right));
}

static const char *kind_of(const Value *value)
{
    return value_is(value, "iterator") ? "list"
           : json_is_number(value)     ? "number"
                                       : value_tag(value);
}

/* An object of a subclass is still one of the old class. */
static bool is_no_kind_of(const Value *one, const Value *other, const json_t *ignored_names)
{
    const json_t *class = json_array_get(json_object_get(other, "classes"), 0);
    return class != NULL && !json_lists(ignored_names, class) &&
           !json_lists(json_object_get(one, "classes"), class);
}

bool classes_differ(const Value *one, const Value *other, const json_t *ignored_names)
{
    return is_no_kind_of(one, other, ignored_names) && is_no_kind_of(other, one, ignored_names);
}

/* A cut stands for a text, a number or an error. */
static bool is_structure(const Value *value)
{
    return json_is_object(value) && !value_is(value, "special") && !value_is(value, "cut");
}

/* A field that has become another kind of structure is the object's own business. */
static bool instances_equal(const Value *one, const Value *other, const json_t *ignored_names)
{
    if (classes_differ(one, other, ignored_names))
        return false;
    for (size_t i = 0; i < MIN(value_size(one), UNORDERED_LIMIT); i++) {
        const Value *field = value_at(one, i);
        const Value *left = value_at(field, 1);
        const Value *right = value_at(value_at(other, value_find_key(other, field)), 1);
        bool is_remade =
            is_structure(left) && is_structure(right) && !text_equal(kind_of(left), kind_of(right));
        if (right != NULL && json_is_string(value_at(field, 0)) && !is_remade &&
            !json_lists(ignored_names, value_at(field, 0)) &&
            !results_equal(left, right, ignored_names))
            return false;
    }
    return true;
}

static bool items_equal(const json_t *one, const json_t *other, const json_t *ignored_names)
{
    bool are_equal = json_array_size(one) == json_array_size(other);
    for (size_t i = 0; are_equal && i < json_array_size(one); i++)
        are_equal = results_equal(json_array_get(one, i), json_array_get(other, i), ignored_names);
    return are_equal;
}

static bool unordered_equal(const Value *one, const Value *other, const json_t *ignored_names)
{
    size_t size = value_size(one);
    if (size != value_size(other) || size > UNORDERED_LIMIT)
        return false;
    for (size_t i = 0; i < size; i++) {
        size_t turn = 0;
        while (turn < size &&
               !results_equal(value_at(one, i), value_at(other, (i + turn) % size), ignored_names))
            turn++;
        if (turn == size)
            return false;
    }
    return true;
}

/* Where a snapshot runs out of room depends on all that came before. */
static bool is_unknown(const Value *value)
{
    return value_is(value, "cut") && json_object_get(value, "digest") == NULL;
}

bool results_equal(const Value *one, const Value *other, const json_t *ignored_names)
{
    one = value_is(one, "choice") ? value_at(one, 0) : one;
    if (is_unknown(one) || is_unknown(other) ||
        (value_is(one, "opaque") && value_is(other, "instance")))
        return true;
    if (!text_equal(kind_of(one), kind_of(other)))
        return value_is(one, "instance") && value_is(other, "opaque");
    if (json_is_number(one))
        return numbers_equal(one, other);
    if (value_is(one, "instance"))
        return instances_equal(one, other, ignored_names);
    if (strings_contain(STRINGS("map", "record", "set", "frozenset"), value_tag(one)))
        return unordered_equal(one, other, ignored_names);
    /* What has moved to another module is still the same thing. */
    FOR_EACH_STRING(member, STRINGS("name", "digest", "offset")) {
        const json_t *own = json_object_get(one, member);
        if (own != json_object_get(other, member) &&
            !json_equal(own, json_object_get(other, member)))
            return false;
    }
    return json_is_object(one) || one == NULL
               ? items_equal(value_items(one), value_items(other), ignored_names)
               : json_equal(one, other);
}

static bool members_equal(const json_t *one, const json_t *other, const char *key,
                          const json_t *ignored_names)
{
    const json_t *own = json_object_get(one, key);
    return json_is_array(own) ? items_equal(own, json_object_get(other, key), ignored_names)
                              : results_equal(own, json_object_get(other, key), ignored_names);
}

/* How many steps give the same on both sides. */
static size_t count_equal_steps(const Experiment *experiment, const json_t *ignored_names)
{
    const json_t *head = json_object_get(experiment->answers[DRIVER_HEAD], "results");
    const json_t *base = json_object_get(experiment->answers[DRIVER_BASE], "results");
    size_t count = 0;
    while (count < MIN(json_array_size(head), json_array_size(base)) &&
           results_equal(json_array_get(head, count), json_array_get(base, count), ignored_names))
        count++;
    return count;
}

static bool is_partial(const Value *value)
{
    FOR_EACH_ITEM(item, value_items(value)) {
        if (is_partial(item))
            return true;
    }
    return value_is(value, "cut") && *value_name(value) == '\0';
}

static bool hides_something(const json_t *answer, const json_t *ignored_names)
{
    const Value *result = answer_details(answer);
    bool is_closed = value_is(result, "instance");
    FOR_EACH_ITEM(field, is_closed ? value_items(result) : NULL)
        is_closed &= json_lists(ignored_names, value_at(field, 0));
    return is_closed || value_is(result, "opaque") || is_partial(result) ||
           is_partial(answer_result(answer));
}

bool outcome_is_one_sided(const Experiment *experiment)
{
    const json_t *head = experiment->answers[DRIVER_HEAD];
    const json_t *base = experiment->answers[DRIVER_BASE];
    if (answer_is(head, "returned") && answer_is(base, "returned"))
        return value_is(answer_result(head), "opaque") != value_is(answer_result(base), "opaque");
    return (answer_is(base, "returned") && answer_is(head, "unfit")) ||
           (answer_is(head, "returned") && answer_is(base, "unfit"));
}

static bool has_failed(const json_t *answer)
{
    return answer_is(answer, "crashed") || answer_is(answer, "exited");
}

bool outcome_is_caught(const json_t *head, const json_t *base)
{
    return json_lists(json_object_get(head, "types"),
                      json_array_get(json_object_get(base, "types"), 0));
}

static bool has_other_code(const json_t *head, const json_t *base)
{
    FOR_EACH_MEMBER(name, code, json_object_get(base, "codes")) {
        const json_t *own = json_object_get(json_object_get(head, "codes"), name);
        if (own != NULL && !json_equal(own, code))
            return true;
    }
    return false;
}

static Likeness judge_errors(const json_t *head, const json_t *base)
{
    bool is_alike = outcome_is_caught(head, base) && !has_other_code(head, base);
    if (has_failed(base))
        return answer_is(head, "returned") ? LIKENESS_MENDED : LIKENESS_BOTH_CRASH;
    if (answer_is(head, "returned"))
        return LIKENESS_ACCEPTS;
    if (answer_is(base, "returned"))
        return has_failed(head) ? LIKENESS_CRASH : LIKENESS_REFUSES;
    /* Both may only have lacked a file or a database. */
    return !is_alike                       ? LIKENESS_OTHER_ERROR
           : json_get_bool(base, "is_own") ? LIKENESS_EQUAL
                                           : LIKENESS_BOTH_CRASH;
}

Likeness outcome_judge(const Experiment *experiment, const json_t *ignored_names)
{
    const json_t *head = experiment->answers[DRIVER_HEAD];
    const json_t *base = experiment->answers[DRIVER_BASE];
    if (head == NULL || base == NULL || answer_is(head, "unfit") || answer_is(base, "unfit"))
        return LIKENESS_UNTRIED;
    if (answer_is(head, "hung") || answer_is(base, "hung"))
        return answer_is(base, "returned") && value_magnitude(experiment->input) <= HANG_MAGNITUDE
                   ? LIKENESS_CRASH
                   : LIKENESS_CUT_OFF;
    size_t steps = value_size(experiment->input);
    size_t equal = count_equal_steps(experiment, ignored_names);
    if (equal + 1 < steps && !answer_is(head, "exited") && !answer_is(base, "exited"))
        return LIKENESS_EARLIER;
    if (!answer_is(head, "returned") || !answer_is(base, "returned"))
        return judge_errors(head, base);
    if (json_get_bool(head, "is_awaited") != json_get_bool(base, "is_awaited"))
        return LIKENESS_AWAITING;
    if (equal < steps)
        return LIKENESS_RESULT;
    if (!members_equal(head, base, "arguments", ignored_names))
        return LIKENESS_ARGUMENTS;
    if (steps > 1 && !members_equal(head, base, "state", ignored_names))
        return LIKENESS_STATE;
    if (!results_equal(answer_details(head), answer_details(base), ignored_names))
        return LIKENESS_PROPERTY;
    return hides_something(head, ignored_names) || hides_something(base, ignored_names)
               ? LIKENESS_OPAQUE
               : LIKENESS_EQUAL;
}

bool outcome_repeats(const json_t *answer, const json_t *again, Likeness likeness,
                     const json_t *ignored_names)
{
    bool repeats = answer_is(again, json_get_text(answer, "is")) &&
                   text_equal(answer_error(answer), answer_error(again)) &&
                   (likeness != LIKENESS_OTHER_ERROR || !has_other_code(answer, again));
    FOR_EACH_STRING(key, STRINGS("results", "arguments", "state"))
        repeats &= members_equal(answer, again, key, ignored_names);
    return repeats && (likeness != LIKENESS_PROPERTY ||
                       results_equal(answer_details(answer), answer_details(again), ignored_names));
}

Value *outcome_shorten(const Experiment *experiment, const json_t *ignored_names)
{
    return value_splice(experiment->input, count_equal_steps(experiment, ignored_names) + 1,
                        G_MAXSIZE, NULL);
}

Shown outcome_shows(const Experiment *experiment)
{
    const json_t *head = experiment->answers[DRIVER_HEAD];
    if (!answer_is(head, "returned"))
        return SHOWS_ERROR;
    const Value *result = answer_result(head);
    const json_t *results = json_object_get(head, "results");
    bool has_effect =
        json_array_size(results) > 1 &&
        !results_equal(json_array_get(results, 0), json_object_get(head, "state"), NULL);
    const Value *call = value_last(experiment->input);
    for (size_t i = 0; i < value_size(call); i++) {
        const Value *given = value_at(value_at(call, i), 0);
        const Value *left = json_array_get(json_object_get(head, "arguments"), i);
        has_effect |= value_is(given, value_tag(left)) && !results_equal(given, left, NULL);
    }
    bool is_nothing = json_is_null(result) ||
                      (value_is(result, "special") && text_equal(value_name(result), "undefined"));
    return is_nothing && !has_effect ? SHOWS_NOTHING : SHOWS_VALUE;
}
