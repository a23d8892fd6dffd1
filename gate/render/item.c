#include "gate/render/item.h"

#include "gate/base/regex.h"
#include "gate/core/fix_patch.h"
#include "gate/render/advisories.h"
#include "gate/render/wording.h"

enum { FUNCTION_LIMIT = 100 };

static bool has_summary(const FindingGroup *group)
{
    return finding_group_first(group)->cause.summary != NULL &&
           FINDING_GROUP_AGREES(group, cause.summary);
}

/* How many findings have the summary that most of them have. */
static size_t find_usual_summary(const FindingGroup *group, const char **usual)
{
    g_autoptr(GTree) counts = string_map_new(NULL);
    size_t most = 0;
    FOR_EACH(const Finding, member, group->members) {
        const char *summary = member->cause.summary;
        if (summary == NULL)
            continue;
        size_t count =
            GPOINTER_TO_SIZE(g_tree_lookup(counts, summary)) + MAX(member->stands_for, 1);
        string_map_put(counts, summary, GSIZE_TO_POINTER(count));
        *usual = count > most ? summary : *usual;
        most = MAX(most, count);
    }
    return most;
}

char *item_title(const FindingGroup *group)
{
    const Finding *first = finding_group_first(group);
    if (group->members->len == 1)
        return g_strdup(first->message);
    if (advisories_make_up(group))
        return advisories_title(group);
    const char *summary = NULL;
    size_t count = find_usual_summary(group, &summary);
    if (count == group->count)
        return g_strdup_printf("%zu %s", count, summary);
    if (count > 1)
        return g_strdup_printf("%zu %s, and %zu more like them", count, summary,
                               group->count - count);
    if (FINDING_GROUP_AGREES(group, message))
        return g_strdup(first->message);
    return g_strdup_printf("%s, and %zu more like it", first->message, group->count - 1);
}

char *item_patch_advice(const FindingGroup *group)
{
    size_t count = 0;
    FOR_EACH(const Finding, member, group->members)
        count += member->in_patch;
    if (count == group->count)
        return g_strdup("Run " PATCH_ADVICE);
    return count > 0 ? g_strdup_printf("For %zu of them, run " PATCH_ADVICE, count) : NULL;
}

char *item_remedy(const FindingGroup *group)
{
    char *patch = group->count > 1 ? item_patch_advice(group) : NULL;
    if (patch != NULL)
        return patch;
    if (advisories_make_up(group))
        return advisories_remedy(group);
    const char *remedy = finding_group_first(group)->remedy;
    if (text_empty(remedy))
        return NULL;
    return g_strconcat(FINDING_GROUP_AGREES(group, remedy) ? "" : "For the first: ", remedy, NULL);
}

const char *item_run_label(const FindingGroup *group)
{
    return FINDING_GROUP_AGREES(group, reproduce) ? "Run it" : "Run one";
}

bool item_has_origin(const FindingGroup *group)
{
    const Finding *first = finding_group_first(group);
    if (first->cause.path == NULL || !FINDING_GROUP_AGREES(group, cause.path))
        return false;
    FOR_EACH(const Finding, member, group->members) {
        if (member->stands_for == 0 && member->cause.line != first->cause.line)
            return false;
    }
    return group->members->len > 1 || !text_equal(first->cause.path, first->path);
}

char *item_origin(const FindingGroup *group)
{
    const char *function = finding_group_first(group)->cause.function;
    if (group->members->len == 1)
        return g_strdup("raised at");
    if (function == NULL || strlen(function) > FUNCTION_LIMIT || strchr(function, '`') != NULL)
        return g_strdup("all at");
    return g_strdup_printf("all in `%s` at", function);
}

ItemPlaces item_places(const FindingGroup *group)
{
    ItemPlaces places = {0};
    if (group->members->len > 1 && item_has_origin(group))
        return places;
    g_autoptr(GTree) seen = string_map_new(NULL);
    size_t count = 0;
    FOR_EACH(const Finding, member, group->members) {
        places.more += count > 0 ? member->stands_for : 0;
        g_autofree char *place = wording_place(member->path, member->line);
        if (!string_map_add(seen, place ?: member->commit ?: "") ||
            (place == NULL && member->commit == NULL))
            continue;
        if (count < ITEM_PLACES)
            places.at[count++] = member;
        else
            places.more++;
    }
    return places;
}

MemberNames item_member_names(const FindingGroup *group)
{
    if (FINDING_GROUP_AGREES(group, message))
        return finding_group_first(group)->test != NULL ? MEMBERS_BY_TEST : MEMBERS_ALIKE;
    return has_summary(group) && finding_group_first(group)->test != NULL ? MEMBERS_BY_TEST
                                                                          : MEMBERS_BY_MESSAGE;
}

char *item_gist(const Finding *finding)
{
    if (text_empty(finding->excerpt) || finding->excerpt_is_diff)
        return NULL;
    const GRegex *error = REGEX("(?mi)^ *+(.{0,200}?(?:error|exception|panic)\\b[:\\[].*)");
    /* pytest gives the statement, and then the same with its values. */
    const GRegex *values = REGEX("(?m)^ *+assert .*+\\n *+(assert .*)");
    return regex_capture(error, finding->excerpt)
               ?: regex_capture(values, finding->excerpt)
                      ?: regex_capture(REGEX("(\\S.*)"), finding->excerpt);
}
