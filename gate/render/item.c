#include "gate/render/item.h"

#include "gate/base/regex.h"
#include "gate/core/fix_patch.h"
#include "gate/render/advisories.h"
#include "gate/render/wording.h"

enum { FUNCTION_LIMIT = 100, ERROR_LINES = 3 };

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

static const char *describe_likeness(const FindingGroup *group)
{
    if (!text_equal(finding_group_first(group)->rule, "test/broken") ||
        finding_group_has_one_cause(group))
        return "";
    return finding_group_has_one_error(group) ? ", with the same error" : ", with similar errors";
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
        return g_strdup_printf("%zu %s%s", count, summary, describe_likeness(group));
    if (count > 1)
        return g_strdup_printf("%zu %s, and %zu more like them", count, summary,
                               group->count - count);
    if (FINDING_GROUP_AGREES(group, message))
        return g_strdup(first->message);
    return g_strdup_printf("%s, and %zu more like it", first->message, group->count - 1);
}

static size_t count_patched(const FindingGroup *group)
{
    size_t count = 0;
    FOR_EACH(const Finding, member, group->members)
        count += member->in_patch;
    return count;
}

char *item_patch_advice(const FindingGroup *group)
{
    size_t count = count_patched(group);
    if (count == group->count)
        return g_strdup("Run " PATCH_ADVICE);
    return count > 0 ? g_strdup_printf("For %zu of them, run " PATCH_ADVICE, count) : NULL;
}

static char *remedy_with_patch(const FindingGroup *group, const char *patch)
{
    g_autofree char *advice = fix_patch_other_advice(finding_group_first(group));
    if (advice == NULL)
        return g_strdup(patch);
    bool is_shared = true;
    FOR_EACH(const Finding, member, group->members)
        is_shared &= g_str_has_prefix(member->remedy ?: "", advice);
    return g_strdup_printf("%s%s Or %c%s", is_shared ? "" : "For the first: ", advice,
                           g_ascii_tolower(*patch), patch + 1);
}

char *item_remedy(const FindingGroup *group)
{
    g_autofree char *patch = group->count > 1 ? item_patch_advice(group) : NULL;
    if (patch != NULL)
        return remedy_with_patch(group, patch);
    if (advisories_make_up(group))
        return advisories_remedy(group);
    const char *remedy = finding_group_first(group)->remedy;
    if (text_empty(remedy))
        return NULL;
    return g_strconcat(FINDING_GROUP_AGREES(group, remedy) ? "" : "For the first: ", remedy, NULL);
}

static bool is_fixed_by_one_command(const FindingGroup *group)
{
    const Finding *first = finding_group_first(group);
    g_autofree char *advice = fix_patch_other_advice(first);
    size_t patched = count_patched(group);
    return patched > 0 ? patched == group->count && advice == NULL
                       : first->fix_command != NULL && FINDING_GROUP_AGREES(group, fix_command);
}

const char *item_run_label(const FindingGroup *group)
{
    /* The command that fixes it is the one to run. */
    if (text_empty(finding_group_first(group)->reproduce) || is_fixed_by_one_command(group))
        return NULL;
    return FINDING_GROUP_AGREES(group, reproduce) ? "Run it" : "Run one";
}

bool item_has_origin(const FindingGroup *group)
{
    const Finding *first = finding_group_first(group);
    return finding_group_has_one_origin(group) &&
           (group->members->len > 1 || !text_equal(first->cause.path, first->path));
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

bool item_errors_differ(const FindingGroup *group)
{
    return finding_group_first(group)->test != NULL &&
           !(FINDING_GROUP_AGREES(group, excerpt) && finding_group_has_one_error(group));
}

char *item_member_error(const FindingGroup *group, const Finding *member)
{
    const Finding *first = finding_group_first(group);
    g_autofree char *gist = item_gist(member);
    g_autofree char *shown = item_gist(first);
    if (gist == NULL || !text_equal(gist, shown))
        return g_steal_pointer(&gist);
    /* Some runners start every error the same way, and give the values below. */
    g_autofree char *error = finding_excerpt_error(member->excerpt);
    g_auto(GStrv) lines = g_strsplit(error, "\n", -1);
    g_auto(GStrv) known = g_strsplit(first->excerpt, "\n", -1);
    g_autoptr(GTree) seen = string_map_new(NULL);
    for (size_t i = 0; known[i] != NULL; i++)
        string_map_add(seen, g_strstrip(known[i]));
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    g_ptr_array_add(parts, gist);
    for (size_t i = 0; lines[i] != NULL && parts->len <= ERROR_LINES; i++) {
        if (*g_strstrip(lines[i]) != '\0' && string_map_add(seen, lines[i]))
            g_ptr_array_add(parts, lines[i]);
    }
    return list_join(parts, " … ");
}
