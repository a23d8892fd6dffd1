/* Each risky piece of code is tested beside a harmless twin that looks like it. */
#pragma once

#include <criterion/criterion.h>

#include "checks/risky/scan.h"

typedef struct {
    Risk risk;
    const char *risky, *harmless;
} Twins;

static inline Hits *scan_text(const char *path, const char *text)
{
    Blob file = blob_of_string(path, text);
    Hits *hits = hits_new();
    g_autoptr(GError) error = NULL;
    cr_assert(scan_wants(path), "%s", path);
    cr_expect(scan_file(&file, hits, &error), "%s\n%s", error ? error->message : "", text);
    hits_drop_dormant(hits);
    return hits;
}

/* `frame` is the file, with a `@@` where the code goes. */
static inline Hits *scan_framed(const char *path, const char *frame, const char *code)
{
    g_autoptr(GString) text = g_string_new(frame);
    g_string_replace(text, "@@", code, 1);
    return scan_text(path, text->str);
}

static inline void expect_twins(const char *path, const char *frame, const Twins *table,
                                size_t count)
{
    for (const Twins *twins = table; twins < table + count; twins++) {
        g_autoptr(Hits) found = scan_framed(path, frame, twins->risky);
        cr_expect_gt(found->len, 0, "%s: missed: %s", path, twins->risky);
        FOR_EACH(const Hit, hit, found)
            cr_expect_eq(hit->hazard->risk, twins->risk, "%s: wrong rule: %s", path, twins->risky);
        g_autoptr(Hits) none = scan_framed(path, frame, twins->harmless);
        cr_expect_eq(none->len, 0, "%s: reported: %s", path, twins->harmless);
    }
}

#define EXPECT_TWINS(path, frame, table) expect_twins(path, frame, table, G_N_ELEMENTS(table))
