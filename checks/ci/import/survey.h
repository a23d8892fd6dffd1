/* What a project's CI runs, beside what gate runs under some policy. */
#pragma once

#include "checks/check.h"
#include "checks/ci/commands/command.h"
#include "checks/tests/detect/suites.h"

/* A job for one entry of its matrix, with all that its steps do. */
typedef struct {
    const CiJob *job;
    GPtrArray *commands; /* CiCommand; none if the job is left out */
    bool is_preview;     /* its toolchain is unreleased, too old, or another implementation */
} CiEntry;

typedef struct {
    Project project; /* the base, listed */
    Ci *ci;
    GPtrArray *entries; /* CiEntry */
} CiSurvey;

CiSurvey *ci_survey_new(const CheckInput *input, GError **error);
void ci_survey_free(CiSurvey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CiSurvey, ci_survey_free)

bool ci_jobs_are_one(const CiJob *one, const CiJob *other);
/* How many commands of a kind the entry has before `end`, which may be NULL. */
size_t ci_entry_count(const CiEntry *entry, CiKind kind, const CiCommand *end);

/* What gate runs. */
typedef struct {
    const Policy *policy;
    GPtrArray *suites;   /* FoundSuite */
    GPtrArray *commands; /* CiCommand, of the suites, the linters and `setup` */
    GPtrArray *owners;   /* for each of those, its FoundSuite or NULL */
} GateCommands;

GateCommands *gate_commands_new(const CheckInput *input, const Project *base, GError **error);
void gate_commands_free(GateCommands *own);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GateCommands, gate_commands_free)

/* gate's command for the same tool and code, one with the same arguments if it can; or NULL. */
const CiCommand *gate_commands_find(const GateCommands *own, const CiCommand *command);
const FoundSuite *gate_commands_suite_of(const GateCommands *own, const CiCommand *command);
