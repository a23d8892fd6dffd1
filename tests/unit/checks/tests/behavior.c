#include <criterion/criterion.h>

#include "checks/tests/behavior/languages/code_writer.h"
#include "checks/tests/behavior/search/outcome.h"
#include "checks/tests/behavior/values/shrink.h"
#include "checks/tests/behavior/values/vary.h"
#include "gate/base/regex.h"

enum { TRIES = 3000 };

/* With ' for ". */
static json_t *parse(const char *text)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
    json_t *parsed = json_loads(json, JSON_DECODE_ANY, NULL);
    cr_assert_not_null(parsed, "%s", text);
    return parsed;
}

#define NODE(tag, items) "{'t':'" tag "','v':[" items "]}"
#define PAIR(key, value) NODE("pair", key "," value)
#define CALL(arguments) NODE("steps", "{'t':'call','name':'f','v':[" arguments "]}")
#define ARGUMENT(at, value) "{'t':'argument','at':" #at ",'v':[" value "]}"
#define RETURNS(value) "{'is':'returned','results':[" value "]}"
#define FAILS(how, types) "{'is_own':true,'is':'" how "','types':[" types "]}"

Test(behavior, two_answers_are_judged_by_what_a_caller_could_tell)
{
    const struct {
        const char *base, *head;
        Likeness likeness;
    } cases[] = {
        {RETURNS("1"), RETURNS("1.0"), LIKENESS_EQUAL},
        {RETURNS("0.3"), RETURNS("0.30000000000000004"), LIKENESS_EQUAL},
        {RETURNS("0.3"), RETURNS("0.3000001"), LIKENESS_RESULT},
        {RETURNS("1"), RETURNS("true"), LIKENESS_RESULT},
        {RETURNS("null"), RETURNS("''"), LIKENESS_RESULT},
        {RETURNS(NODE("list", "1,2")), RETURNS(NODE("iterator", "1,2")), LIKENESS_EQUAL},
        {RETURNS(NODE("list", "1,2")), RETURNS(NODE("list", "2,1")), LIKENESS_RESULT},
        {RETURNS(NODE("set", "1,2")), RETURNS(NODE("set", "2,1")), LIKENESS_EQUAL},
        {RETURNS(NODE("list", "1,2")), RETURNS(NODE("list", "1," NODE("cut", ""))),
         LIKENESS_OPAQUE},
        {RETURNS(NODE("instance", PAIR("'a'", "1"))),
         RETURNS(NODE("instance", PAIR("'b'", "2") "," PAIR("'a'", "1"))), LIKENESS_EQUAL},
        {RETURNS(NODE("instance", PAIR("'a'", "1"))), RETURNS(NODE("instance", PAIR("'a'", "2"))),
         LIKENESS_RESULT},
        {RETURNS(NODE("opaque", "")), RETURNS(NODE("opaque", "")), LIKENESS_OPAQUE},
        {RETURNS("1"), FAILS("crashed", "'KeyError'"), LIKENESS_CRASH},
        {RETURNS("1"), FAILS("raised", "'KeyError'"), LIKENESS_REFUSES},
        {RETURNS("1"), FAILS("hung", ""), LIKENESS_CRASH},
        {FAILS("hung", ""), RETURNS("1"), LIKENESS_CUT_OFF},
        {FAILS("raised", "'ValueError'"), FAILS("raised", "'Bad','ValueError'"), LIKENESS_EQUAL},
        {FAILS("raised", "'Bad','ValueError'"), FAILS("raised", "'ValueError'"),
         LIKENESS_OTHER_ERROR},
        {FAILS("raised", "'ValueError'"), RETURNS("1"), LIKENESS_ACCEPTS},
        {FAILS("crashed", "'KeyError'"), RETURNS("1"), LIKENESS_MENDED},
        {FAILS("crashed", "'KeyError'"), FAILS("crashed", "'TypeError'"), LIKENESS_BOTH_CRASH},
        {RETURNS("1"), FAILS("unfit", ""), LIKENESS_UNTRIED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Experiment) experiment = experiment_new(parse(CALL("")));
        experiment->answers[DRIVER_BASE] = parse(cases[i].base);
        experiment->answers[DRIVER_HEAD] = parse(cases[i].head);
        cr_expect_eq(outcome_judge(experiment, NULL), cases[i].likeness, "case %zu", i);
    }
}

Test(behavior, varying_keeps_the_types_and_finds_the_neighbours_of_constants)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Pool) pool = pool_new();
    g_autoptr(json_t) numbers = parse("[7000]");
    g_autoptr(Value) input = parse(CALL(ARGUMENT(0, "5") "," ARGUMENT(
        1, NODE("list", "'é'")) "," ARGUMENT(2, NODE("choice", "'kg'"))));
    pool_learn(pool, "", input);
    Material material = {random, pool, numbers};
    unsigned neighbours = 0;
    bool has_empty_list = false;
    for (int i = 0; i < TRIES; i++) {
        g_autoptr(Value) varied = vary_input(&material, input);
        const Value *call = value_at(varied, 0);
        const Value *number = value_at(value_at(call, 0), 0);
        const Value *list = value_at(value_at(call, 1), 0);
        cr_assert(value_size(call) == 3 && json_is_integer(number) && value_is(list, "list"));
        cr_assert(json_equal(value_at(call, 2), value_at(value_at(input, 0), 2)));
        FOR_EACH_ITEM(item, value_items(list))
            cr_assert(json_is_string(item));
        if (llabs(json_integer_value(number) - 7000) <= 1)
            neighbours |= 1U << (json_integer_value(number) - 6999);
        has_empty_list |= value_size(list) == 0;
    }
    cr_assert(neighbours == 7 && has_empty_list);
}

Test(behavior, text_for_a_pattern_matches_it)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const Material material = {random};
    FOR_EACH_STRING(pattern, STRINGS("^(?:[a-c]{2,3}|x+)-\\d?$", "^(?<n>\\.[\\w-]*)(é|ß)$")) {
        for (int i = 0; i < TRIES / 10; i++) {
            g_autofree char *text = vary_match(&material, pattern);
            cr_assert(pattern_finds(pattern, text), "%s", text);
        }
    }
}

Test(behavior, shrinking_leaves_what_is_required)
{
    g_autoptr(Value) input =
        parse(CALL(ARGUMENT(0, NODE("record", "{'t':'pair','is_required':true,"
                                              "'v':['id',987]}," PAIR("'note'", "'long text'")))));
    for (bool has_shrunk = true; has_shrunk;) {
        g_autoptr(GPtrArray) candidates = shrink_candidates(input, 1);
        if ((has_shrunk = candidates->len > 0)) {
            json_decref(input);
            input = json_incref(candidates->pdata[0]);
        }
    }
    g_auto(CodeWriter) writer = code_writer_start(driver_language_of("a.js"));
    g_autofree char *code = code_of_value(&writer, input);
    cr_assert_str_eq(code, "f({ id: 1 })");
}

Test(behavior, text_stays_text_in_the_code_of_either_language)
{
    g_autoptr(Value) text = json_string("\"); @value\\\n\u202e\u00e9");
    FOR_EACH_STRING(path, STRINGS("a.py", "a.ts")) {
        g_auto(CodeWriter) writer = code_writer_start(driver_language_of(path));
        g_autoptr(Value) list = value_holding("list", json_incref(text));
        g_autofree char *code = code_of_value(&writer, list);
        cr_assert_str_eq(code, "[\"\\\"); @value\\\\\\n\\u202e\u00e9\"]");
    }
}
