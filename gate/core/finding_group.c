#include "gate/core/finding_group.h"

#include "gate/base/regex.h"

static void group_free(void *data)
{
    FindingGroup *group = data;
    g_ptr_array_unref(group->members);
    g_free(group);
}

/* With its length, so that no text can pose as two. */
static void append_part(GString *key, const char *text)
{
    g_string_append_printf(key, "%zu:%s", text != NULL ? strlen(text) : 0, text ?: "");
}

static char *key_of(const Finding *finding)
{
    GString *key = g_string_new(NULL);
    /* One move of a package ends its advisories that block and those that need review. */
    Action action =
        finding->advisories != NULL ? MAX(finding->action, ACTION_REVIEW) : finding->action;
    Strings shared =
        STRINGS(finding->rule, action_names[action], finding->allowed.by ?: "",
                finding->allowed.reason ?: "", finding->allowed.at ?: "", finding->cause.key ?: "");
    FOR_EACH_STRING(part, shared)
        append_part(key, part);
    if (finding->cause.key == NULL) {
        append_part(key, finding->message);
        append_part(key, finding->excerpt);
    }
    return g_string_free(key, FALSE);
}

FindingGroups *finding_groups_new(const FindingList *findings)
{
    FindingGroups *groups = g_ptr_array_new_with_free_func(group_free);
    g_autoptr(GTree) by_key = string_map_new(NULL);
    FOR_EACH(Finding, finding, findings) {
        g_autofree char *key = key_of(finding);
        FindingGroup *group = g_tree_lookup(by_key, key);
        if (group == NULL) {
            group = g_new0(FindingGroup, 1);
            group->members = g_ptr_array_new();
            g_ptr_array_add(groups, group);
            string_map_put(by_key, key, group);
        }
        g_ptr_array_add(group->members, finding);
        group->count += MAX(finding->stands_for, 1);
    }
    return groups;
}

void finding_set_file_error(Finding *finding, const GError *why, const char *summary)
{
    g_autoptr(GString) reason = g_string_new(why->message);
    if (!text_empty(finding->path))
        g_string_replace(reason, finding->path, "", 1);
    g_autofree char *words = regex_remove(REGEX("\\d++"), reason->str);
    finding_set_cause(finding, STRINGS("file", words), summary);
}

bool finding_group_agrees(const FindingGroup *group, size_t offset)
{
    const FindingText text = {.offset = offset};
    const char *first = *finding_text(finding_group_first(group), &text);
    FOR_EACH(const Finding, member, group->members) {
        if (member->stands_for == 0 && !text_equal(*finding_text(member, &text), first))
            return false;
    }
    return true;
}
