#include "gate/render/code_quality.h"

static const char *severity_of(const Finding *finding)
{
    if (finding->action == ACTION_BLOCK)
        return finding->severity == SEVERITY_CRITICAL ? "blocker" : "critical";
    return finding->action == ACTION_REVIEW ? "major" : "info";
}

static json_t *item_of(const Finding *finding)
{
    json_t *item = json_object();
    json_put_text(item, "description", finding->message);
    json_put_text(item, "check_name", finding->rule);
    json_put_text(item, "fingerprint", finding->fingerprint);
    json_put_text(item, "severity", severity_of(finding));
    /* GitLab drops an item that has no place. */
    json_object_set_new(item, "location",
                        json_pack("{s:o, s:{s:I}}", "path", json_text(finding->path ?: "."),
                                  "lines", "begin", (json_int_t)MAX(finding->line, 1)));
    return item;
}

char *render_code_quality(const Report *report)
{
    g_autoptr(json_t) items = json_array();
    FOR_EACH(const Finding, finding, report->findings) {
        if (finding->allowed.by == NULL)
            json_array_append_new(items, item_of(finding));
    }
    return json_format(items);
}
