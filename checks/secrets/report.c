#include "checks/secrets/report.h"

#include "checks/project/path_kind.h"
#include "checks/secrets/formats/randomness.h"
#include "checks/suppression/comments.h"

#define REMEDY_REMOVED                                                                             \
    "A later commit removes it, but it is still in the history. Revoke it, then rewrite the "      \
    "branch without it."
#define REMEDY_ONLY_IN_HISTORY                                                                     \
    "It is gone from the files but still in the history. Revoke it, then allow its fingerprint "   \
    "in the policy."
#define REMEDY_IN_MESSAGE "Revoke it, then reword the commit."
#define REMEDY_NOTE "If it is a real credential, revoke it and take it out."
#define REMEDY_SUPPRESSED                                                                          \
    "If it is a real credential, revoke it and take it out; otherwise accept it."

enum { UNGUESSABLE_LENGTH = 24, NAME_LIMIT = 60 };

/* Tests and manuals make up their own keys and passwords, so there those weigh one step less.
 * Vendored packages bring the keys of their tests. A provider's token is real wherever it is. */
static void discount_made_up(SecretMatch *match, const char *path)
{
    bool blocks = match_blocks(match);
    bool in_test = path_resembles_test(path) || (blocks && path_is_vendored(path));
    if (!in_test && (blocks || !path_is_documentation(path)))
        return;
    match->confidence = blocks ? CONFIDENCE_DOUBTFUL : CONFIDENCE_INFORMATIONAL;
    match->doubt = in_test ? "it may be only test data" : "it may be only an example";
}

static SecretMatch grade(const LeakPlace *place)
{
    SecretMatch match = place->occurrence->match;
    if (match.format->kind != SECRET_TOKEN && place->path != NULL && !match_is_note(&match))
        discount_made_up(&match, place->path);
    if (place->suppression != NULL)
        match.confidence = MAX(match.confidence, CONFIDENCE_DOUBTFUL);
    return match;
}

static char *describe(const SecretMatch *match, const LeakPlace *place)
{
    const SecretFormat *format = match->format;
    GString *message = g_string_new(NULL);
    if (format->shape == SHAPE_FREE)
        g_string_printf(message, "Match of the pattern `%s`", format->id);
    else
        g_string_assign(message, secret_format_find(format->id)->title);
    if (!text_empty(match->name)) {
        g_autofree char *name = text_clip(match->name, NAME_LIMIT);
        g_string_append_printf(message, " for `%s`", name);
    }
    if (match->encoding != NULL)
        g_string_append_printf(message, ", in %s", match->encoding);
    if (place->path == NULL)
        g_string_append(message, ", in a commit message");
    if (place->suppression != NULL)
        g_string_append_printf(message, ", marked `%s`", place->suppression);
    if (match->doubt != NULL)
        g_string_append_printf(message, " (%s)", match->doubt);
    return g_string_free(message, FALSE);
}

static char *rule_of(const SecretMatch *match)
{
    return g_strconcat("secret/", match->format->id, NULL);
}

/* A fingerprint is public, so a value that could be guessed against it stays out of it. */
static void identify(Finding *finding, const SecretMatch *match)
{
    bool chosen = match->format->kind == SECRET_PASSWORD || match->format->shape == SHAPE_FREE;
    bool guessable =
        chosen && (strlen(match->value) < UNGUESSABLE_LENGTH || !text_is_random(match->value));
    g_autofree char *rule = rule_of(match);
    Finding identified = {.rule = rule};
    finding_identify(&identified, STRINGS(finding->path != NULL ? finding->path : "",
                                          match->name != NULL ? match->name : "",
                                          guessable ? "" : match->value));
    g_free(finding->fingerprint);
    finding->fingerprint = identified.fingerprint;
}

static const char *remedy_of(const LeakPlace *place, const SecretMatch *match, const Change *change)
{
    if (place->path == NULL)
        return change->kind == CHANGE_PULL ? REMEDY_IN_MESSAGE : REMEDY_ONLY_IN_HISTORY;
    if (match_is_note(match))
        return REMEDY_NOTE;
    if (!place->at_head)
        return change->kind == CHANGE_PULL ? REMEDY_REMOVED : REMEDY_ONLY_IN_HISTORY;
    return place->suppression != NULL ? REMEDY_SUPPRESSED : NULL;
}

static void locate(Finding *finding, const LeakPlace *place, const CheckInput *input)
{
    bool uncommitted = json_get_bool(input->arguments, "worktree") &&
                       object_id_equal(&place->commit, &input->change->head);
    finding_place(finding, place->path, place->path != NULL ? place->occurrence->line : 0);
    text_set(&finding->commit, uncommitted ? NULL : object_id_text(&place->commit));
}

/* A suppression comment that the base has excuses only the value that it covers there. */
static void report_suppression(const LeakPlace *place, const Finding *hidden,
                               const CheckInput *input, FindingList *findings)
{
    Finding *finding =
        finding_add(findings, RULE_SUPPRESSION, SEVERITY_HIGH, "A `%s` comment hides a new `%s`",
                    place->suppression, hidden->rule);
    locate(finding, place, input);
    finding_identify(finding, STRINGS(hidden->fingerprint));
}

/* Each value has to be revoked, so each is a cause. Only its number is told. */
static void set_cause(Finding *finding, const SecretMatch *match, GTree *numbers)
{
    if (!string_map_has(numbers, match->value))
        string_map_put(numbers, match->value, g_strdup_printf("%d", g_tree_nnodes(numbers)));
    finding_set_cause(finding, STRINGS(g_tree_lookup(numbers, match->value)), NULL);
}

static void report_place(const LeakPlace *place, const CheckInput *input, GTree *numbers,
                         FindingList *findings)
{
    SecretMatch match = grade(place);
    g_autofree char *rule = rule_of(&match);
    g_autofree char *message = describe(&match, place);
    Finding *finding = finding_add(findings, rule, match.severity, "%s", message);
    finding->confidence = match.confidence;
    text_set(&finding->remedy, remedy_of(place, &match, input->change));
    locate(finding, place, input);
    identify(finding, match.vaguer != NULL ? match.vaguer : &match);
    finding->refines = match.vaguer != NULL ? rule_of(match.vaguer) : NULL;
    set_cause(finding, &match, numbers);
    if (place->suppression != NULL && place->at_head && !match_is_note(&match))
        report_suppression(place, finding, input, findings);
}

/* A value that has only moved is reported where it is now. In a snapshot, suppression comments
 * count. */
static void choose_places(const Leak *leak, ChangeKind kind, GPtrArray *chosen)
{
    FOR_EACH_NODE(node, leak->places) {
        LeakPlace *place = g_tree_node_value(node);
        bool moved =
            match_is_note(&place->occurrence->match) ? leak->at_head : leak->reportable_at_head;
        bool current = place->at_head || place->path == NULL || !moved;
        if (current && (kind == CHANGE_PULL || place->suppression == NULL))
            g_ptr_array_add(chosen, place);
    }
}

static int most_severe_first(const void *left_slot, const void *right_slot)
{
    const Occurrence *left = (*(const LeakPlace *const *)left_slot)->occurrence;
    const Occurrence *right = (*(const LeakPlace *const *)right_slot)->occurrence;
    return occurrence_is_more_severe(right, left) - occurrence_is_more_severe(left, right);
}

static void report_unlisted(unsigned count, FindingList *findings)
{
    Finding *finding = finding_add_incomplete(
        findings, NULL, "%u possible secrets; only the %d most severe are listed", count,
        SECRETS_FINDING_LIMIT);
    text_set(&finding->remedy, "Take these out, and the next run lists the rest.");
    /* Policies hold fingerprints that were made from this wording. */
    g_autofree char *identity = g_strdup_printf(
        "%u possible secrets; only the gravest %d are listed", count, SECRETS_FINDING_LIMIT);
    finding_identify(finding, STRINGS("", "", identity));
}

size_t report_leaks(Leaks *leaks, const CheckInput *input, FindingList *findings)
{
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    FOR_EACH_NODE(node, leaks)
        choose_places(g_tree_node_value(node), input->change->kind, places);
    g_ptr_array_sort(places, most_severe_first);
    g_autoptr(GTree) numbers = string_map_new(g_free);
    for (size_t i = 0; i < MIN(places->len, SECRETS_FINDING_LIMIT); i++)
        report_place(places->pdata[i], input, numbers, findings);
    if (places->len > SECRETS_FINDING_LIMIT)
        report_unlisted(places->len, findings);
    return places->len;
}
