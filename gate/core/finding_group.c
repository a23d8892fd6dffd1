#include "gate/core/finding_group.h"

#include "gate/base/regex.h"

static void group_free(void *data)
{
    FindingGroup *group = data;
    g_ptr_array_unref(group->members);
    g_ptr_array_unref(group->echoes);
    g_free(group);
}

/* With its length, so that no text can pose as two. */
static void append_part(GString *key, const char *text)
{
    g_string_append_printf(key, "%zu:%s", text != NULL ? strlen(text) : 0, text ?: "");
}

static char *key_of(const Finding *finding, const char *cause)
{
    GString *key = g_string_new(NULL);
    /* One move of a package ends its advisories that block and those that need review. */
    Action action =
        finding->advisories != NULL ? MAX(finding->action, ACTION_REVIEW) : finding->action;
    Strings shared = STRINGS(finding->rule, action_names[action], finding->allowed.by ?: "",
                             finding->allowed.reason ?: "", finding->allowed.at ?: "", cause ?: "");
    FOR_EACH_STRING(part, shared)
        append_part(key, part);
    if (cause == NULL) {
        append_part(key, finding->message);
        append_part(key, finding->excerpt);
    }
    return g_string_free(key, FALSE);
}

static bool is_only_alike(const Finding *finding)
{
    return g_str_has_prefix(finding->cause.key ?: "", ALIKE_PREFIX);
}

/* Tests that show the same excerpt, and no place where it was raised, would read as repeats. */
static char *key_of_excerpt(const Finding *finding)
{
    if (!is_only_alike(finding) || finding->cause.path != NULL || text_empty(finding->excerpt))
        return NULL;
    g_autofree char *cause = g_strconcat("excerpt ", finding->excerpt, NULL);
    return key_of(finding, cause);
}

static FindingGroup *add_member(FindingGroups *groups, GTree *by_key, Finding *finding)
{
    g_autofree char *key = key_of(finding, finding->cause.key);
    g_autofree char *other = key_of_excerpt(finding);
    FindingGroup *group = g_tree_lookup(by_key, key) ?: g_tree_lookup(by_key, other ?: key);
    if (group == NULL) {
        group = g_new0(FindingGroup, 1);
        group->members = g_ptr_array_new();
        group->echoes = g_ptr_array_new();
        g_ptr_array_add(groups, group);
    }
    FOR_EACH_STRING(way, STRINGS(key, other)) {
        if (!string_map_has(by_key, way))
            string_map_put(by_key, way, group);
    }
    g_ptr_array_add(group->members, finding);
    group->count += MAX(finding->stands_for, 1);
    return group;
}

/* Only a block: an approval would accept an echo unseen. A formatter, whose findings have a
 * summary, says nothing of whether code works. */
static bool is_tools_rejection(const Finding *finding)
{
    return finding->action == ACTION_BLOCK &&
           (text_equal(finding->rule, "test/broken") ||
            (g_str_has_prefix(finding->rule, "lint/") && finding->cause.summary == NULL));
}

static bool may_be_echo(const Finding *finding)
{
    return finding->action != ACTION_NOTE &&
           strings_contain(STRINGS("change/syntax", "change/unresolved"), finding->rule);
}

static char *place_key(const char *path, unsigned line)
{
    return g_strdup_printf("%u %s", line, path ?: "");
}

/* Maps each line that a tool rejects to the first finding that says so. */
static GTree *find_rejections(const FindingList *findings)
{
    GTree *rejections = string_map_new(NULL);
    FOR_EACH(Finding, finding, findings) {
        bool is_raised = finding->cause.path != NULL;
        unsigned line = is_raised ? finding->cause.line : finding->line;
        if (line == 0 || !is_tools_rejection(finding))
            continue;
        g_autofree char *place = place_key(is_raised ? finding->cause.path : finding->path, line);
        if (!string_map_has(rejections, place))
            string_map_put(rejections, place, finding);
    }
    return rejections;
}

static const Finding *find_echoed(GTree *rejections, const Finding *finding)
{
    g_autofree char *place = may_be_echo(finding) ? place_key(finding->path, finding->line) : NULL;
    return place != NULL ? g_tree_lookup(rejections, place) : NULL;
}

FindingGroups *finding_groups_new(const FindingList *findings)
{
    FindingGroups *groups = g_ptr_array_new_with_free_func(group_free);
    g_autoptr(GTree) by_key = string_map_new(NULL);
    g_autoptr(GTree) rejections = find_rejections(findings);
    g_autoptr(GHashTable) by_member = g_hash_table_new(NULL, NULL);
    FOR_EACH(Finding, finding, findings) {
        if (find_echoed(rejections, finding) == NULL)
            g_hash_table_insert(by_member, finding, add_member(groups, by_key, finding));
    }
    FOR_EACH(Finding, finding, findings) {
        FindingGroup *group = g_hash_table_lookup(by_member, find_echoed(rejections, finding));
        if (group != NULL)
            g_ptr_array_add(group->echoes, finding);
    }
    return groups;
}

char *finding_excerpt_error(const char *excerpt)
{
    g_autofree char *error = regex_capture(
        REGEX("(?mi)^ *+(.{0,200}?(?:error|exception|panic)\\b[:\\[](?s:.*))"), excerpt ?: "");
    return regex_remove(REGEX("\\n[ \\t]*+at .*+"), error ?: excerpt ?: "");
}

bool finding_group_has_one_error(const FindingGroup *group)
{
    g_autofree char *first = finding_excerpt_error(finding_group_first(group)->excerpt);
    FOR_EACH(const Finding, member, group->members) {
        g_autofree char *error = finding_excerpt_error(member->excerpt);
        if ((member->stands_for == 0 || member->excerpt != NULL) && !text_equal(error, first))
            return false;
    }
    return true;
}

bool finding_group_has_one_origin(const FindingGroup *group)
{
    const Finding *first = finding_group_first(group);
    FOR_EACH(const Finding, member, group->members) {
        if (member->stands_for == 0 && member->cause.line != first->cause.line)
            return false;
    }
    return first->cause.path != NULL && FINDING_GROUP_AGREES(group, cause.path);
}

bool finding_group_has_one_cause(const FindingGroup *group)
{
    const Finding *first = finding_group_first(group);
    if (!is_only_alike(first))
        return first->cause.key != NULL;
    return finding_group_has_one_origin(group) && finding_group_has_one_error(group);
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
