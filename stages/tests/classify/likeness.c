#include "stages/tests/classify/likeness.h"

#include "gate/base/regex.h"

/* Skips a word with a digit in it, such as an id, a time or a port. */
static const char *skip_figure(const char *text)
{
    size_t length = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-");
    for (size_t i = 0; i < length; i++) {
        if (g_ascii_isdigit(text[i]))
            return text + length;
    }
    return text;
}

/* Compares up to the first of `ends`. */
static bool differ_only_in_figures(const char *one, const char *other, const char *ends)
{
    for (bool starts_word = true;;
         starts_word = !g_ascii_isalnum(*one) && *one != '-', one++, other++) {
        if (starts_word) {
            one = skip_figure(one);
            other = skip_figure(other);
        }
        if (*one != *other || strchr(ends, *one) != NULL)
            return *one == *other;
    }
}

/* The cases of `results` that look like `test`, and whose ids `others` lacks. */
static GPtrArray *list_unmatched(const TestResults *results, const TestResults *others,
                                 const TestCase *test)
{
    GPtrArray *cases = g_ptr_array_new();
    FOR_EACH(TestCase, candidate, results->cases) {
        if (text_equal(candidate->unit, test->unit) &&
            differ_only_in_figures(candidate->name, test->name, "[") &&
            test_results_find(others, candidate->id) == NULL)
            g_ptr_array_add(cases, candidate);
    }
    return cases;
}

const TestCase *find_counterpart(const TestResults *own, const TestCase *test,
                                 const TestResults *other)
{
    g_autoptr(GPtrArray) here = list_unmatched(own, other, test);
    g_autoptr(GPtrArray) there = list_unmatched(other, own, test);
    guint index = 0;
    return here->len == there->len && g_ptr_array_find(here, test, &index) ? there->pdata[index]
                                                                           : NULL;
}

static bool take_line(GArray *lines, unsigned wanted)
{
    for (size_t i = 0; i < lines->len; i++) {
        if (g_array_index(lines, unsigned, i) == wanted) {
            g_array_remove_index_fast(lines, i);
            return true;
        }
    }
    return false;
}

/* A line that the change edits is 0, and may be any. */
static bool lines_are_within(const GArray *lines, GArray *old)
{
    g_autoptr(GArray) left = g_array_copy(old);
    size_t unknown = 0;
    for (size_t i = 0; i < lines->len; i++) {
        unsigned line = g_array_index(lines, unsigned, i);
        unknown += line == 0;
        if (line != 0 && !take_line(left, line) && !take_line(left, 0))
            return false;
    }
    return unknown <= left->len;
}

bool failure_is_within(const Failure *failure, const Failure *old)
{
    /* Past a limit, failures are only counted. */
    if (text_empty(failure->text) && text_empty(old->text))
        return text_equal(failure->kind, old->kind);
    if (!text_equal(failure->kind, old->kind) || !lines_are_within(failure->lines, old->lines))
        return false;
    return failure->kind != NULL || failure->lines->len > 0 ||
           differ_only_in_figures(failure->text, old->text, "");
}

static GStrv list_values(const char *text)
{
    g_autofree char *values =
        regex_remove(REGEX("(?:\\.\\w++:|line )\\d++(?::\\d++)?|\\b0x\\w++"), text ?: "");
    return g_strsplit_set(values, " \n,()[]{}", -1);
}

bool failures_differ_in_input(const Failure *one, const Failure *other)
{
    g_auto(GStrv) here = list_values(one->text);
    g_auto(GStrv) there = list_values(other->text);
    const char *first = NULL;
    bool is_aligned = g_strv_length(here) == g_strv_length(there);
    for (size_t i = 0; is_aligned && here[i] != NULL; i++) {
        if (text_equal(here[i], there[i]))
            continue;
        if (first != NULL && !text_equal(first, there[i]))
            return true;
        first = there[i];
    }
    return false;
}
