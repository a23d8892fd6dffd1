/* One policy serves all jobs, so one job of the CI is its model. */
#pragma once

#include "checks/ci/import/survey.h"

typedef struct {
    const CiEntry *main; /* the usual run of the tests; NULL without a CI that gate can read */
    GPtrArray *variants; /* the CiEntry of that job that differ from it only in versions */
    GPtrArray *models;   /* a CiEntry for each ordinary job, with `main` first */
} CiChoice;

CiChoice ci_choose(const CiSurvey *survey, const GateCommands *detected);
void ci_choice_clear(CiChoice *choice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CiChoice, ci_choice_clear)

/* Whether it is a run of tests that needs no browser, container or special compiler. */
bool ci_is_ordinary_test(const CiCommand *command);
/* The entry's first such, or NULL. */
const CiCommand *ci_entry_first_test(const CiEntry *entry);
/* Its first test, or else a command that gate runs as a suite without knowing its runner. */
const CiCommand *ci_entry_first_suite(const CiEntry *entry, const GateCommands *detected);
