#pragma once

#include "gate/core/approval.h"
#include "gate/core/change.h"
#include "gate/core/file_account.h"
#include "gate/core/function_account.h"
#include "gate/core/stage_result.h"

enum { REPORT_SCHEMA = 1 };

/* All that a renderer or a forge sees. It round-trips through JSON. */
typedef struct {
    Verdict verdict;
    bool report_only; /* `mode: report` */
    char *headline;   /* the verdict's reason: "1 test broken, 1 secret added" */
    char *started_at; /* ISO 8601, UTC */
    gint64 duration_ms;
    char *seed;
    bool reused; /* an earlier run made it, and this one only applied the decisions */

    struct {
        ChangeKind kind;
        ObjectId base, head, merge_base;
        ObjectId tested; /* the commit that commands ran on, if any did */
        ObjectId tree;   /* the head's */
        char *diff;      /* a digest that a clean merge or rebase keeps; only if it was held */
        char *base_name;
        char *branch;  /* the head's, if known */
        bool conflict; /* the head does not merge into the base, so commands ran on the head */
        bool worktree; /* the head is a snapshot of uncommitted work */
        bool uncommitted_left_out;
        unsigned commits, files;
    } change;

    struct {
        char *project;   /* OWNER/NAME, or NULL away from a forge */
        unsigned number; /* 0 if this is not a pull request */
    } pull;

    char *policy_source; /* "defaults", a path at the base, or the caller's file */
    char *policy_digest;
    bool policy_from_base;
    char *agent;  /* what declares an AI author, or NULL */
    bool partial; /* --only left stages out */
    struct {
        unsigned index, count; /* 1 of 1 unless the tests were split */
    } shard;
    struct {
        char *name;     /* NULL unless this is one job of a matrix */
        unsigned count; /* of its jobs */
    } variant;

    struct {
        GStrv owners;
        char *deadline; /* YYYY-MM-DD */
    } review;

    GPtrArray *stages;     /* StageResult, in order; their findings have moved to `findings` */
    FindingList *findings; /* the worst first */
    FileAccounts *files;   /* empty unless the change is a pull request's */
    struct PackageChanges *packages;
    FunctionAccounts *functions; /* empty in a shard */
    GStrv fixed;                 /* messages of the last push's findings that are gone */
    json_t *commands;            /* an array: each command that ran, with what it attempted */
    json_t *environment;     /* an object: versions, kernel, isolation, image, advisory source */
    json_t *replay, *repair; /* what those commands add, or NULL */
} Report;

Report *report_new(void);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

/* NULL if the stage is not in the report. */
StageResult *report_stage(const Report *report, StageId id);
/* Whether it is a reused pass of which only the status was kept, and so has no stages. */
bool report_only_restates(const Report *report);
size_t report_count_in_stage(const Report *report, StageId stage, Action action);

json_t *report_to_json(const Report *report);
/* Trusts nothing: the verdict must agree with the findings, and a newer schema is refused. */
Report *report_from_json(const json_t *json, GError **error);
