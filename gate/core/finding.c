#include "gate/core/finding.h"

#include "gate/base/digest.h"
#include "gate/core/rule.h"

enum { FINGERPRINT_LENGTH = 16 };

static void finding_free(void *data)
{
    Finding *finding = data;
    if (finding == NULL)
        return;
    for (const FindingText *text = finding_texts; text->key != NULL; text++)
        g_free(*finding_text(finding, text));
    g_strfreev(finding->advisories);
    json_decref(finding->inputs);
    g_free(finding);
}

#define AT(member) offsetof(Finding, member)
const FindingText finding_texts[] = {
    {NULL, "rule", AT(rule)},
    {NULL, "message", AT(message)},
    {NULL, "remedy", AT(remedy)},
    {NULL, "fingerprint", AT(fingerprint)},
    {NULL, "refines", AT(refines)},
    {NULL, "code", AT(code)},
    {NULL, "fix_command", AT(fix_command)},
    {NULL, "subject", AT(subject)},
    {NULL, "path", AT(path)},
    {NULL, "commit", AT(commit)},
    {NULL, "test", AT(test)},
    {NULL, "reproduce", AT(reproduce)},
    {NULL, "excerpt", AT(excerpt)},
    {NULL, "suggested_test", AT(suggested_test)},
    {"cause", "key", AT(cause.key)},
    {"cause", "summary", AT(cause.summary)},
    {"cause", "path", AT(cause.path)},
    {"cause", "function", AT(cause.function)},
    {"package", "ecosystem", AT(package.ecosystem)},
    {"package", "name", AT(package.name)},
    {"package", "version", AT(package.version)},
    {"package", "commit", AT(package.commit)},
    {"package", "downgraded_from", AT(package.downgraded_from)},
    {"package", "via", AT(package.via)},
    {"lowered", "by", AT(lowered.by)},
    {"allowed", "by", AT(allowed.by)},
    {"allowed", "reason", AT(allowed.reason)},
    {"allowed", "at", AT(allowed.at)},
    {NULL},
};

FindingList *finding_list_new(void)
{
    return g_ptr_array_new_with_free_func(finding_free);
}

static G_GNUC_PRINTF(4, 0) Finding *add(FindingList *list, const char *rule, Severity severity,
                                        const char *format, va_list arguments)
{
    Finding *finding = g_new0(Finding, 1);
    finding->rule = g_strdup(rule);
    finding->severity = severity;
    finding->message = g_strdup_vprintf(format, arguments);
    g_ptr_array_add(list, finding);
    return finding;
}

Finding *finding_add(FindingList *list, const char *rule, Severity severity, const char *format,
                     ...)
{
    va_list arguments;
    va_start(arguments, format);
    Finding *finding = add(list, rule, severity, format, arguments);
    va_end(arguments);
    return finding;
}

Finding *finding_add_incomplete(FindingList *list, const char *path, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Finding *finding = add(list, RULE_INCOMPLETE, SEVERITY_MEDIUM, format, arguments);
    va_end(arguments);
    finding_place(finding, path, 0);
    return finding;
}

void finding_place(Finding *finding, const char *path, unsigned line)
{
    text_set(&finding->path, path);
    finding->line = line;
}

static char *digest(const Finding *finding, Strings parts)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_ptr_array_add(all, finding->rule);
    FOR_EACH_STRING(part, parts)
        g_ptr_array_add(all, (char *)part);
    g_ptr_array_add(all, NULL);
    return digest_of((Strings)all->pdata, FINGERPRINT_LENGTH);
}

void finding_doubt(Finding *finding, const char *remedy)
{
    finding->confidence = CONFIDENCE_DOUBTFUL;
    text_set(&finding->remedy, remedy);
    text_set(&finding->fix_command, NULL);
}

void finding_identify(Finding *finding, Strings parts)
{
    g_autofree char *fingerprint = digest(finding, parts);
    text_set(&finding->fingerprint, fingerprint);
}

void finding_set_cause(Finding *finding, Strings parts, const char *summary)
{
    g_autofree char *key = digest(finding, parts);
    text_set(&finding->cause.key, key);
    text_set(&finding->cause.summary, summary);
}

static int compare_places(const void *left_slot, const void *right_slot)
{
    const Finding *left = *(const Finding *const *)left_slot;
    const Finding *right = *(const Finding *const *)right_slot;
    int order = g_strcmp0(left->path, right->path);
    return order != 0 ? order : (left->line > right->line) - (left->line < right->line);
}

void finding_list_identify(FindingList *list)
{
    g_ptr_array_sort(list, compare_places);
    g_autoptr(GTree) repeats = string_map_new(NULL);
    FOR_EACH(Finding, finding, list) {
        if (finding->fingerprint == NULL)
            finding_identify(finding,
                             STRINGS(finding->path ? finding->path : "",
                                     finding->test ? finding->test : "", finding->message));
        size_t earlier = string_map_tally(repeats, finding->fingerprint);
        if (earlier > 0) {
            g_autofree char *repeat = g_strdup_printf("%s %zu", finding->fingerprint, earlier);
            finding_identify(finding, STRINGS(repeat));
        }
    }
}

/* What is at stake, the most first: harm that a merge cannot undo, code that does not work, checks
 * that were got round or did not finish, risks, and then style. The first prefix that fits counts.
 */
static const char *const rule_order[] = {
    "dependency/malicious",
    "secret/",
    "test/broken",
    "test/no-report",
    "change/syntax",
    "change/unresolved",
    "sandbox/",
    "dependency/vulnerable",
    "test/special-cased",
    "test/weakened",
    "test/removed",
    "change/guard",
    "risky/",
    RULE_INCOMPLETE,
    "dependency/",
    "test/",
    "change/",
    "lint/",
};

static size_t rank_of(const Finding *finding)
{
    size_t rank = 0;
    while (rank < G_N_ELEMENTS(rule_order) && !g_str_has_prefix(finding->rule, rule_order[rank]))
        rank++;
    return rank;
}

static int compare_weights(const void *left_slot, const void *right_slot)
{
    const Finding *left = *(const Finding *const *)left_slot;
    const Finding *right = *(const Finding *const *)right_slot;
    if (left->action != right->action)
        return (int)left->action - (int)right->action;
    if (!text_equal(left->rule, right->rule) && rank_of(left) != rank_of(right))
        return (int)rank_of(left) - (int)rank_of(right);
    if (left->severity != right->severity)
        return (int)left->severity - (int)right->severity;
    if ((left->stands_for > 0) != (right->stands_for > 0))
        return left->stands_for > 0 ? 1 : -1;
    if (left->stage != right->stage)
        return (int)left->stage - (int)right->stage;
    int order = compare_places(left_slot, right_slot);
    return order != 0 ? order : g_strcmp0(left->message, right->message);
}

bool finding_list_has(const FindingList *list, Strings rules)
{
    FOR_EACH(const Finding, finding, list) {
        if (strings_contain(rules, finding->rule))
            return true;
    }
    return false;
}

void finding_list_sort(FindingList *list)
{
    g_ptr_array_sort(list, compare_weights);
}

void finding_list_keep(FindingList *list, bool (*wanted)(const Finding *finding, void *data),
                       void *data)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < list->len; i++) {
        Finding *finding = g_steal_pointer(&list->pdata[i]);
        if (wanted(finding, data))
            list->pdata[kept++] = finding;
        else
            finding_free(finding);
    }
    g_ptr_array_set_size(list, (int)kept);
}
