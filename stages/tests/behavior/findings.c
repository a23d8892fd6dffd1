#include "stages/tests/behavior/findings.h"

#include "gate/base/formats/json_loop.h"

enum { CALL_LIMIT = 600, VALUE_LIMIT = 200, CONTEXT = 40, TEST_LIMIT = 1400, INPUT_LIMIT = 4000 };

static Severity severity_of(const json_t *difference)
{
    Severity severity =
        json_get_bool(difference, "is_crash") ? SEVERITY_HIGH
        : json_get_bool(difference, "tests_changed") || json_get_bool(difference, "base_crashes")
            ? SEVERITY_LOW
            : SEVERITY_MEDIUM;
    /* Its callers may never pass such an input. */
    return MIN(severity + !json_get_bool(difference, "is_public"), SEVERITY_LOW);
}

static char *clean_text(const Run *run, const json_t *object, const char *key, size_t limit)
{
    g_autofree char *clean = run_scrub(run, json_get_text(object, key) ?: "");
    return text_clip(clean, limit);
}

/* Two long values are shown from where they part. */
static char *write_excerpt(const Run *run, const json_t *difference)
{
    g_autofree char *base = run_scrub(run, json_get_text(difference, "base") ?: "");
    g_autofree char *head = run_scrub(run, json_get_text(difference, "head") ?: "");
    size_t shared = 0;
    while (base[shared] != '\0' && base[shared] == head[shared])
        shared++;
    size_t skipped = shared > VALUE_LIMIT - CONTEXT
                         ? g_utf8_find_prev_char(base, base + shared - CONTEXT) - base
                         : 0;
    g_autofree char *call = clean_text(run, difference, "call", CALL_LIMIT);
    g_autofree char *before = g_strdelimit(text_clip(base + skipped, VALUE_LIMIT), "\r\n", ' ');
    g_autofree char *after = g_strdelimit(text_clip(head + skipped, VALUE_LIMIT), "\r\n", ' ');
    const char *cut = skipped > 0 ? "…" : "";
    return g_strdup_printf("%s\n  before: %s%s\n  now:    %s%s", call, cut, before, cut, after);
}

static json_t *choose_inputs(const json_t *difference)
{
    json_t *inputs = json_array();
    FOR_EACH_ITEM(input, json_object_get(difference, "inputs")) {
        if (json_dumpb(input, NULL, 0, JSON_COMPACT) <= INPUT_LIMIT)
            json_array_append(inputs, input);
    }
    return inputs;
}

static void report(const Run *run, const json_t *difference, FindingList *findings)
{
    const char *path = json_get_text(difference, "path");
    Finding *finding = finding_add(findings, "test/behavior", severity_of(difference), "%s",
                                   json_get_text(difference, "message") ?: "");
    finding_place(finding, path, json_get_int(difference, "line"));
    finding_identify(finding,
                     STRINGS(path, json_get_text(difference, "name"),
                             json_get_bool(difference, "is_crash") ? "crash" : "difference"));
    finding->excerpt = write_excerpt(run, difference);
    finding->inputs = choose_inputs(difference);
    const char *test = json_get_text(difference, "test");
    if (test != NULL && strlen(test) <= TEST_LIMIT)
        finding->suggested_test = g_strdup(test);
}

void behavior_report(const Run *run, const json_t *differences, FindingList *findings)
{
    /* Two suites may test one function. */
    g_autoptr(GTree) seen = string_map_new(NULL);
    size_t shown = 0;
    for (Severity severity = SEVERITY_HIGH; severity <= SEVERITY_LOW; severity++) {
        FOR_EACH_ITEM(difference, differences) {
            g_autofree char *place = g_strdup_printf(
                "%s:%lld %s", json_get_text(difference, "path"), json_get_int(difference, "line"),
                json_get_text(difference, "message"));
            if (severity_of(difference) == severity && string_map_add(seen, place) &&
                shown++ < DIFFERENCES_SHOWN)
                report(run, difference, findings);
        }
    }
}

void behavior_mark_reproduced(Run *run, const json_t *reproduced)
{
    g_autoptr(GRecMutexLocker) locked = g_rec_mutex_locker_new(&run->lock);
    FOR_EACH_ITEM(entry, reproduced) {
        FOR_EACH(Finding, finding, run->report->findings) {
            if (finding->is_reproduced ||
                !text_equal(finding->fingerprint,
                            json_get_text(json_object_get(entry, "risk"), "fingerprint")))
                continue;
            g_autofree char *call = clean_text(run, entry, "call", CALL_LIMIT);
            finding->is_reproduced = true;
            text_setf(&finding->message, "%s (reproduced)", finding->message);
            text_setf(&finding->excerpt, "%s%sWith this call %s:\n%s", finding->excerpt ?: "",
                      text_empty(finding->excerpt) ? "" : "\n\n", json_get_text(entry, "how"),
                      call);
        }
    }
}
