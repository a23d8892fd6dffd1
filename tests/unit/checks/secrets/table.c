#include <criterion/criterion.h>

#include "checks/secrets/engine/pattern.h"

Test(secret_table, every_pattern_compiles_and_needs_some_text)
{
    g_autoptr(Matcher) matcher = matcher_new();
    const Blob blank = blob_of_string("blank", " ");
    for (size_t i = 0; i < secret_format_count; i++) {
        FormatPattern pattern = {&secret_formats[i]};
        Span found;
        if (pattern.format->pattern != NULL)
            cr_expect_eq(pattern_find(&pattern, matcher, &blank, (Span){0}, &found),
                         PATTERN_ABSENT);
        pattern_clear(&pattern);
    }
}

Test(secret_table, only_the_first_row_of_an_id_has_a_title)
{
    for (size_t i = 0; i < secret_format_count; i++) {
        const SecretFormat *row = &secret_formats[i];
        cr_expect_eq(row->title != NULL, secret_format_find(row->id) == row, "%s", row->id);
    }
}

Test(secret_table, anchors_that_match_in_any_case_are_written_in_lower_case)
{
    for (size_t i = 0; i < secret_format_count; i++) {
        const SecretFormat *row = &secret_formats[i];
        if (row->shape != SHAPE_KEYWORD && row->shape != SHAPE_INTRODUCED)
            continue;
        g_autofree char *lower = g_ascii_strdown(row->anchors, -1);
        cr_expect_str_eq(row->anchors, lower);
    }
}
