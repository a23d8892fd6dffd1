#pragma once

#include "gate/base/formats/json.h"
#include "gate/core/vocabulary.h"

/* Who set a finding aside, and why. */
typedef struct {
    char *by; /* "policy", or the person who approved; NULL if nobody did */
    char *reason;
    char *at;      /* ISO 8601; only for a person */
    Action lifted; /* what the finding would do otherwise */
} Allowance;

/* Texts are plain and may hold anything: renderers escape them, and the pipeline scrubs them.
 * `Backticks` in a message or remedy mark code. Never put a secret's value in one. */
typedef struct {
    char *rule;
    Severity severity;
    Confidence confidence;
    char *message; /* what, in one line; the place is shown beside it */
    char *remedy;  /* what to do; NULL for the rule's */
    char *fingerprint;

    /* Each of these is NULL or 0 where it does not apply. */
    char *refines;     /* the vaguer rule that a release reported it under */
    char *code;        /* a linter's own name for its rule */
    char *fix_command; /* running it is all of the remedy */
    char *path;
    unsigned line; /* the head's */
    char *commit;
    char *excerpt; /* a few lines, shown in a block */
    bool excerpt_is_diff;
    char *test, *reproduce;
    char *suggested_test; /* code to paste */
    json_t *inputs;       /* a list of the generated inputs that show it, to be tried again */
    bool is_reproduced;   /* a call has shown that the risk is real */
    unsigned stands_for;  /* how many findings past a limit it only counts */
    /* Findings that share a cause are shown as one item; see finding_group.h. */
    struct {
        char *key;     /* set by finding_set_cause */
        char *summary; /* what follows the number of several: "tests fail here" */
        /* Where an error was raised, which need not be where a test shows it. */
        char *path, *function;
        unsigned line;
    } cause;
    struct {
        char *ecosystem, *name, *version;
        char *commit; /* of its own repository, where it is pinned to one */
        char *downgraded_from;
        char *via;             /* the direct package that brings it in */
        bool development_only; /* nothing that the project needs at run time leads to it */
        bool no_fix;           /* no later version is free of the advisory */
    } package;
    GStrv advisories;

    /* Set by the pipeline and the policy, never by a check. */
    StageId stage;
    bool stage_not_run; /* it only says that a lifted finding had stopped `stage` */
    bool in_patch;      /* the evidence's patch fixes it, and its remedy says so */
    char *subject;      /* a digest of what an override of it rests on, if it holds the change */
    Action action;
    Allowance allowed;
    struct {
        char *by;    /* the policy key that lowered `action`, or NULL */
        Action from; /* what the rule gives */
    } lowered;
} Finding;

/* A GPtrArray that owns its findings. */
typedef GPtrArray FindingList;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FindingList, g_ptr_array_unref)
FindingList *finding_list_new(void);

/* Appends a finding and returns it, borrowed, for the caller to fill in further. */
Finding *finding_add(FindingList *list, const char *rule, Severity severity, const char *format,
                     ...) G_GNUC_PRINTF(4, 5);
/* Appends `gate/incomplete`: something could not be checked. `path` may be NULL. */
Finding *finding_add_incomplete(FindingList *list, const char *path, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

void finding_place(Finding *finding, const char *path, unsigned line);
/* Leaves it to a person, with a remedy that says why. */
void finding_doubt(Finding *finding, const char *remedy);

/* Sets the fingerprint from the rule and `parts`, which must survive line shifts, rebases and
 * squashes. Without this call it comes from the rule, path, test and message. */
void finding_identify(Finding *finding, Strings parts);

/* Says that the findings of its rule with the same `parts` have one cause. `summary` may be NULL.
 */
void finding_set_cause(Finding *finding, Strings parts, const char *summary);

/* Gives each finding a fingerprint that no other has, so that one override lifts one finding. */
void finding_list_identify(FindingList *list);
/* Whether any finding has one of these rules. */
bool finding_list_has(const FindingList *list, Strings rules);

/* What matters most first: by action, then by the kind of rule, then by severity. */
void finding_list_sort(FindingList *list);
/* Frees the findings that are not wanted, and keeps the order of the rest. */
void finding_list_keep(FindingList *list, bool (*wanted)(const Finding *finding, void *data),
                       void *data);

/* Every text of a finding, with its place in the report, for code that treats them all alike. */
typedef struct {
    const char *object; /* the member that holds it, or NULL for the finding itself */
    const char *key;    /* NULL in the last row */
    size_t offset;
} FindingText;
extern const FindingText finding_texts[];

static inline char **finding_text(const Finding *finding, const FindingText *text)
{
    return (char **)((char *)finding + text->offset);
}

static inline bool finding_is_new_crash(const Finding *finding)
{
    return finding->inputs != NULL && finding->severity == SEVERITY_HIGH;
}

json_t *finding_to_json(const Finding *finding);
/* Appends what `json` describes, trusting none of it. */
bool finding_add_from_json(FindingList *list, const json_t *json, GError **error);
