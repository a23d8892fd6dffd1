#include <criterion/criterion.h>

#include "gate/core/package_change.h"
#include "gate/render/packages.h"

static char *render(const char *packages, size_t size_limit)
{
    g_autoptr(json_t) json = json_loads(packages, 0, NULL);
    g_autoptr(Report) report = report_new();
    package_changes_read(report->packages, json);
    GString *out = g_string_new(NULL);
    packages_append_markdown(out, report, size_limit);
    return g_string_free(out, FALSE);
}

Test(package_changes, a_stored_list_of_the_wrong_types_is_still_a_table)
{
    g_autofree char *text = render(
        "{\"direct\": -1, \"indirect\": {\"added\": 1e99, \"removed\": -4}, \"changes\": [1, {"
        "\"direct\": true, \"name\": \"a\\n<b>\", \"change\": 7, \"advisories_added\": [3, "
        "\"../x\"]}]}",
        0);
    cr_expect_not_null(strstr(text, "| `a <b>` |"), "%s", text);
    cr_expect_null(strstr(text, "osv.dev"));
}

Test(package_changes, the_table_keeps_to_its_share_of_a_small_comment)
{
    g_autofree char *name = g_strnfill(5000, '`');
    g_autoptr(GString) list = g_string_new("{\"direct\": 900, \"changes\": [{}");
    for (int i = 0; i < 900; i++)
        g_string_append_printf(list, ",{\"direct\": true, \"name\": \"%s\"}", name);
    g_autofree char *text = render(g_string_append(list, "]}")->str, 3000);
    cr_expect_lt(strlen(text), 900, "%s", text);
    cr_expect_not_null(strstr(text, "more did not fit"));
}
