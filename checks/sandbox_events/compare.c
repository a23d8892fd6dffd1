#include "checks/sandbox_events/compare.h"

#include "gate/base/regex.h"

enum { SUBJECT_SHOWN = 200 };

static const struct {
    const char *rule; /* NULL if it is only ever listed */
    Severity severity;
    Confidence confidence;
    const char *action;
} kinds[ATTEMPT_KIND_COUNT] = {
    [ATTEMPT_CONNECTION] = {"sandbox/network", SEVERITY_HIGH, .action = "tried to connect to"},
    [ATTEMPT_LOOKUP] = {"sandbox/network", SEVERITY_HIGH, .action = "tried to look up"},
    [ATTEMPT_PROGRAM] = {.action = "ran"},
    [ATTEMPT_WRITE] = {"sandbox/write", SEVERITY_MEDIUM, .action = "tried to write to"},
    [ATTEMPT_CREDENTIAL] = {"sandbox/credentials", SEVERITY_HIGH, .action = "opened the decoy"},
    [ATTEMPT_PRIVILEGE] = {"sandbox/privilege", SEVERITY_HIGH, .action = "tried to use"},
    [ATTEMPT_UNREADABLE] = {"sandbox/privilege", SEVERITY_MEDIUM, CONFIDENCE_DOUBTFUL,
                            "hid from the sandbox what it passed to"},
    [ATTEMPT_CHANGE] = {.action = "changed"},
};

char *sandbox_events_describe(const Attempt *attempt)
{
    g_autofree char *subject = text_clip(attempt->subject, SUBJECT_SHOWN);
    return g_strdup_printf("%s `%s`", kinds[attempt->kind].action,
                           g_strdelimit(subject, "`", '\''));
}

/* Two runs of the same code differ in ports and in the random parts of file names. */
static char *stable_subject(const Attempt *attempt)
{
    const char *port = strrchr(attempt->subject, ':');
    if (attempt->kind == ATTEMPT_CONNECTION && port != NULL)
        return g_strndup(attempt->subject, port - attempt->subject);
    if (attempt->kind != ATTEMPT_WRITE)
        return g_strdup(attempt->subject);
    return regex_replace(REGEX("tmp\\.?\\w+|\\b\\w*\\d\\w*"), attempt->subject, "*");
}

/* NULL for an attempt that raises nothing. */
static char *identity_of(const Attempt *attempt)
{
    if (attempt->routine || kinds[attempt->kind].rule == NULL)
        return NULL;
    g_autofree char *subject = stable_subject(attempt);
    return g_strdup_printf("%s %s", kinds[attempt->kind].rule,
                           subject != NULL ? subject : attempt->subject);
}

bool sandbox_events_needs_comparing(const SandboxEvents *head, GTree *raised)
{
    FOR_EACH(const Attempt, attempt, head->attempts) {
        g_autofree char *identity = identity_of(attempt);
        if (identity != NULL && !string_map_has(raised, identity))
            return true;
    }
    return false;
}

static size_t count_rule(const FindingList *findings, const char *rule)
{
    size_t count = 0;
    FOR_EACH(const Finding, finding, findings)
        count += text_equal(finding->rule, rule);
    return count;
}

static void raise_attempt(const Attempt *attempt, const char *identity, const SandboxEvents *base,
                          const char *actor, FindingList *findings)
{
    const char *rule = kinds[attempt->kind].rule;
    if (count_rule(findings, rule) >= SANDBOX_EVENTS_FINDINGS_PER_RULE)
        return;
    g_autofree char *action = sandbox_events_describe(attempt);
    Finding *finding = finding_add(findings, rule, kinds[attempt->kind].severity,
                                   "%s %s, which it does not do on the base", actor, action);
    bool base_unsure = base != NULL && sandbox_events_is_full(base, attempt->kind, false);
    finding->confidence = base_unsure ? CONFIDENCE_DOUBTFUL : kinds[attempt->kind].confidence;
    finding_identify(finding, STRINGS(identity));
}

/* What was not seen cannot be compared, and that must not pass in silence. */
static void raise_blind_spots(const SandboxEvents *head, const char *actor, GTree *raised,
                              FindingList *findings)
{
    for (AttemptKind kind = 0; kind < ATTEMPT_KIND_COUNT; kind++) {
        bool blind = kind == ATTEMPT_UNREADABLE ? head->counts[kind][true] > 0
                                                : sandbox_events_is_full(head, kind, false);
        if (!blind || !string_map_add(raised, attempt_kind_names[kind]))
            continue;
        Finding *finding = finding_add_incomplete(
            findings, NULL, "Not all that %s attempted could be recorded (%s)", actor,
            kind == ATTEMPT_UNREADABLE ? "no inotify watch is left" : "there was too much");
        if (kind == ATTEMPT_UNREADABLE)
            text_set(&finding->remedy, "Raise `fs.inotify.max_user_watches` on this machine.");
        /* The word is part of fingerprints that policies hold. */
        finding_identify(finding, STRINGS("conduct", attempt_kind_names[kind]));
    }
}

void sandbox_events_compare(const SandboxEvents *head, const SandboxEvents *base, const char *actor,
                            GTree *raised, FindingList *findings)
{
    const GPtrArray *known = base != NULL ? base->attempts : NULL;
    FOR_EACH(const Attempt, attempt, known) {
        g_autofree char *identity = identity_of(attempt);
        if (identity != NULL)
            string_map_put(raised, identity, NULL);
    }
    FOR_EACH(const Attempt, attempt, head->attempts) {
        g_autofree char *identity = identity_of(attempt);
        if (identity != NULL && string_map_add(raised, identity))
            raise_attempt(attempt, identity, base, actor, findings);
    }
    raise_blind_spots(head, actor, raised, findings);
}
