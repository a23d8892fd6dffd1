#include "gate/render/advisories.h"

#include "gate/base/regex.h"
#include "gate/render/escape.h"

enum { ID_LIMIT = 40 };

bool advisories_make_up(const FindingGroup *group)
{
    const Finding *first = finding_group_first(group);
    return group->members->len > 1 && text_equal(first->rule, "dependency/vulnerable") &&
           first->package.name != NULL && first->package.version != NULL;
}

static void append_severities(GString *title, const FindingGroup *group)
{
    size_t counts[SEVERITY_COUNT] = {0};
    FOR_EACH(const Finding, member, group->members)
        counts[member->severity]++;
    Severity first = finding_group_first(group)->severity;
    if (counts[first] == group->members->len) {
        g_string_append_printf(title, " of %s severity", severity_names[first]);
        return;
    }
    const char *separator = ": ";
    for (Severity severity = 0; severity < SEVERITY_COUNT; severity++) {
        if (counts[severity] == 0)
            continue;
        g_string_append_printf(title, "%s%zu %s", separator, counts[severity],
                               severity == SEVERITY_UNKNOWN ? "of unknown severity"
                                                            : severity_names[severity]);
        separator = ", ";
    }
}

char *advisories_title(const FindingGroup *group)
{
    const Finding *first = finding_group_first(group);
    GString *title = g_string_new(NULL);
    g_string_printf(title, "`%s` %s", first->package.name, first->package.version);
    if (first->package.downgraded_from != NULL)
        g_string_append_printf(title, ", downgraded from %s,", first->package.downgraded_from);
    if (first->package.via != NULL)
        g_string_append_printf(title, " (through `%s`)", first->package.via);
    g_string_append_printf(title, " adds %u advisories", group->members->len);
    append_severities(title, group);
    return g_string_free(title, FALSE);
}

char *advisories_remedy(const FindingGroup *group)
{
    const Finding *fixable = NULL;
    size_t unfixed = 0;
    FOR_EACH(const Finding, member, group->members) {
        unfixed += member->package.no_fix;
        fixable = fixable != NULL || member->package.no_fix ? fixable : member;
    }
    if (fixable == NULL || unfixed == 0)
        return g_strdup(finding_group_first(group)->remedy);
    return g_strdup_printf("%s No version fixes %zu of them: use another package or, for what "
                           "cannot be reached, add an `allow` entry.",
                           fixable->remedy ?: "", unfixed);
}

void markdown_append_advisory(GString *out, const char *id)
{
    if (regex_finds(REGEX("^[A-Za-z]{2,16}+(?:-[A-Za-z0-9]{1,16}+){1,5}+\\z"), id)) {
        /* Within a span, no forge makes a link of its own out of it. */
        g_string_append_printf(out, "[`%s`](https://osv.dev/vulnerability/%s)", id, id);
        return;
    }
    g_autofree char *clipped = text_clip(id, ID_LIMIT);
    markdown_append_cell_code(out, clipped);
}
