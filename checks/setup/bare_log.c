#include "checks/setup/checks.h"
#include "gate/base/file.h"
#include "gate/base/regex.h"

/* The lines in which runners sum up. Each counts as its group, or else as its numbers of tests that
 * passed or failed, or else as one. The first pattern that matches decides. */
static const char *const summaries[] = {
    "(?m)^=*+ ?\\d+ (?:passed|failed).* in [\\d.]+s",           /* pytest */
    "(?m)^Ran (\\d+) tests? ",                                  /* unittest, Django */
    "(?m)^Tests: .* total$|^ +Tests  .*\\(\\d+\\)$",            /* Jest, Vitest */
    "(?m)^ +\\d+ (?:passing|failing|tests? (?:passed|failed))", /* Mocha, AVA */
    "(?m)^(?:#|ℹ) tests (\\d+)",                                /* Node.js */
    "(?m)^test result: .*",                                     /* Cargo */
    "(?m)^--- (?:PASS|FAIL): ",                                 /* Go */
    "(?m)^(\\d+) (?:examples?|runs|tests), \\d+ ",              /* RSpec, minitest, Bats */
    "(?m)^(?|OK \\((\\d+) tests?, |Tests: (\\d+), Assertions)", /* PHPUnit */
    "(?m)^(?:\\[\\w+\\] )?Tests run: (\\d+), .*Skipped: \\d+$", /* Maven */
    "(?m)^(?:Ok|Fail): +(\\d+)",                                /* Meson */
    "(?m)^1\\.\\.(\\d+)",                                       /* TAP */
    NULL,
};

static guint32 number_in(const char *text)
{
    return (guint32)MIN(g_ascii_strtoull(text, NULL, 10), G_MAXINT);
}

static guint64 count_of(const GMatchInfo *summary)
{
    g_autofree char *group = g_match_info_fetch(summary, 1);
    g_autofree char *line = g_match_info_fetch(summary, 0);
    if (!text_empty(group))
        return number_in(group);
    guint64 count = 0;
    FOR_EACH_MATCH(match, REGEX("\\d+ (?:tests? )?(?:pass|fail)(?:ed|ing)"), line) {
        g_autofree char *number = g_match_info_fetch(match, 0);
        count += number_in(number);
    }
    return strpbrk(line, G_CSET_DIGITS) != NULL ? count : 1;
}

static void put_count(json_t *facts, const char *text)
{
    FOR_EACH_STRING(pattern, summaries) {
        FOR_EACH_MATCH(match, regex_constant(pattern), text)
            json_put_int(facts, "count",
                         json_get_int(facts, "count") + (json_int_t)count_of(match));
        if (json_object_get(facts, "count") != NULL)
            return;
    }
}

static bool read_log(const CheckInput *input, CheckOutput *output, GError **error)
{
    g_autoptr(Blob) log =
        file_read_beneath(json_get_text(input->arguments, "folder"), "log", G_MAXSSIZE, error);
    if (log == NULL)
        return false;
    g_autofree char *valid = g_utf8_make_valid(log->bytes, (gssize)log->size);
    g_autofree char *text = regex_remove_colours(valid);
    put_count(output->facts, text);
    g_autofree char *port = regex_capture(
        REGEX("(?im)^(?=.{0,400}refused).{0,400}?(?:localhost|127\\.0\\.0\\.1|::1)\\W{1,8}"
              "(?:port\\W{1,2})?(\\d{2,5})\\b"),
        text);
    g_autofree char *variable = regex_capture(
        REGEX("(?|KeyError: '([A-Z][A-Z0-9_]{2,60})'|key not found: \"([A-Z][A-Z0-9_]{2,60})\"|"
              "\\b([A-Z][A-Z0-9]*+_[A-Z0-9_]{1,60})\\W{1,2}(?:environment variable|"
              "(?:is|was) not (?:set|defined)|must be set))"),
        text);
    json_put_text(output->facts, "port", port);
    json_put_text(output->facts, "variable", variable);
    return true;
}

const Check check_bare_log = {"bare-log", read_log};
