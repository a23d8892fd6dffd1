#include "gate/base/regex.h"

#include <criterion/criterion.h>

#include "gate/base/parallel.h"

/* Every way to split the run of `a` is tried before the search fails. */
#define BACKTRACKS "^(a|aa?)+$"
#define TEXT "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!"

static void expect_one_failure(void)
{
    g_autoptr(GError) error = NULL;
    cr_assert_not(regex_check(&error));
    cr_assert(error_is(error, GATE_ERROR_LIMIT));
    cr_assert(regex_check(NULL));
}

Test(regex, no_match_is_no_failure)
{
    cr_assert_not(pattern_finds(BACKTRACKS, "aa!"));
    cr_assert(regex_check(NULL));
}

Test(regex, a_search_that_is_given_up_fails_the_next_check)
{
    cr_assert_not(pattern_finds(BACKTRACKS, TEXT));
    cr_assert(pattern_finds("a", TEXT));
    expect_one_failure();
}

Test(regex, a_loop_or_replacement_that_is_given_up_fails_too)
{
    unsigned matches = 0;
    FOR_EACH_MATCH(match, REGEX("(?m)" BACKTRACKS), "a\n" TEXT)
        matches++;
    cr_assert_eq(matches, 1);
    expect_one_failure();

    g_autofree char *unchanged = regex_remove(REGEX(BACKTRACKS), TEXT);
    cr_assert_str_eq(unchanged, TEXT);
    expect_one_failure();
}

Test(regex, a_scope_blames_only_its_own_file)
{
    regex_note_limit();
    {
        g_auto(RegexScope) scope = regex_scope_enter();
        g_autoptr(GError) error = NULL;
        cr_assert(regex_check_file("a.lock", NULL));
        regex_note_limit();
        cr_assert_not(regex_check_file("a.lock", &error));
        cr_assert(g_str_has_prefix(error->message, "a.lock: "));
    }
    expect_one_failure();
}

typedef struct {
    GThread *caller;
    GAsyncQueue *done;
} TwoThreads;

/* The caller's job waits for the other, so that the other thread takes at least one. */
static void search_in_other_thread(G_GNUC_UNUSED size_t index, void *data)
{
    TwoThreads *threads = data;
    if (g_thread_self() == threads->caller) {
        g_async_queue_pop(threads->done);
        return;
    }
    pattern_finds(BACKTRACKS, TEXT);
    g_async_queue_push(threads->done, threads);
}

Test(regex, a_failure_in_another_thread_reaches_the_caller)
{
    g_autoptr(GAsyncQueue) done = g_async_queue_new();
    parallel_for(2, 2, search_in_other_thread, &(TwoThreads){g_thread_self(), done});
    expect_one_failure();
}

static void expect_no_failure(G_GNUC_UNUSED size_t index, G_GNUC_UNUSED void *data)
{
    cr_assert(regex_check(NULL));
}

Test(regex, a_parallel_job_cannot_swallow_an_earlier_failure)
{
    regex_note_limit();
    parallel_for(1, 1, expect_no_failure, NULL);
    expect_one_failure();
}
