/* The policy and the job that `gate init` proposes, as they are put together. */
#pragma once

#include "checks/ci/import/choice.h"

typedef struct {
    const CiSurvey *survey;
    const GateCommands *detected; /* what runs without the proposal */
    CiChoice choice;
    bool in_container; /* the job runs in one, and reaches services by their names */
    bool has_actions;

    json_t *policy; /* its keys, as the file has them */
    /* `matrix`, `services`, `env`, `submodules` and `steps`; what to install (`packages`,
     * `components`, `linters`), the `folders` to make and the `forwards` of ports. */
    json_t *job;
    json_t *stricter; /* sentences on how the policy is stricter than none */
    GTree *carried;   /* what ci_draft_carry was told */
} CiDraft;

/* Notes that the proposal has a command, or one like it in any job, and in what way. */
void ci_draft_carry(CiDraft *draft, const CiCommand *command, const char *how);
const char *ci_draft_how(const CiDraft *draft, const CiCommand *command);

/* An entry of the policy's `test` or `lint`, which the caller owns. */
json_t *ci_policy_command(const char *run, const char *dir);

/* `text` without launchers that would install packages or measure coverage. The caller frees it. */
char *ci_without_launchers(const Project *project, const char *dir, const char *text);

/* Each adds its part, in this order. */
void ci_draft_tests(CiDraft *draft);
void ci_draft_linters(CiDraft *draft);
void ci_draft_setup(CiDraft *draft);
void ci_draft_services(CiDraft *draft);
/* `own` is what gate runs under the proposed policy. */
void ci_draft_toolchains(CiDraft *draft, const GateCommands *own);
void ci_draft_tools(CiDraft *draft, const GateCommands *own);

/* Whether gate's job or its setup installs one of gate's linters. */
bool ci_draft_installs(const CiDraft *draft, const CiCommand *linter);
/* Whether an install command names a package or a version that gate's own would not bring. */
bool ci_installs_own_choice(const Project *project, const CiCommand *command);
/* Whether a linter comes with the language or with the project's packages. */
bool ci_setup_brings_linter(const Project *project, const CiCommand *command);
/* Whether gate's own setup brings a package, since a manifest of the folder or the top lists it. */
bool ci_setup_brings(const Project *project, const char *dir, const char *package);
