#include "checks/change/api/api.h"
#include "checks/change/change.h"
#include "checks/change/own_diff.h"
#include "checks/change/unresolved/unresolved.h"
#include "checks/suppression/comments.h"

static const Rule table[] = {
    {
        .id = RULE_CHECKS_CONFIG,
        .title = "The checks themselves change",
        .actions = ALWAYS(ACTION_REVIEW),
        .explanation = "The change edits the policy, a CI workflow, the code owners, or the "
                       "settings of a linter or test runner. A change can turn green by weakening "
                       "what checks it, and later changes are judged by what it leaves behind.",
        .remedy = "Check that nothing is checked less than before.",
        .one = "check setting changed",
        .many = "check settings changed",
    },
    {
        .id = RULE_ACTION_VERSION,
        .title = "An action's version changes",
        .actions = ALWAYS(ACTION_NOTE),
        .explanation = "A workflow changes only in the versions of actions that it already used. A "
                       "new commit id counts only if the forge confirms that it is a tag of that "
                       "action, because a fork's commits can be named in the same way.",
        .remedy = "Read the action's release notes.",
        .one = "action updated",
        .many = "actions updated",
    },
    {
        .id = RULE_SUBMODULE,
        .title = "A submodule brings in unchecked code",
        .actions = ALWAYS(ACTION_REVIEW),
        .explanation = "A submodule is added or moves to another URL, or its new commit was not "
                       "checked. The diff shows a commit id, and none of the code behind it.",
        .remedy = "Check who controls the repository, and read what the commit brings.",
        .one = "submodule changed",
        .many = "submodules changed",
    },
    {
        .id = RULE_SYNTAX,
        .title = "A file does not parse",
        .actions = ALWAYS(ACTION_REVIEW),
        .explanation = "The change leaves code or data malformed that was well formed or absent "
                       "before. Whatever reads the file will fail, even if no test does.",
        .remedy = "If the syntax is valid and only newer than gate, or is broken on "
                  "purpose, have a reviewer accept it.",
        .one = "file does not parse",
        .many = "files do not parse",
    },
    {
        .id = RULE_API,
        .title = "A public name or parameter is gone or changed",
        .actions =
            BY_SEVERITY(ACTION_REVIEW, ACTION_REVIEW, ACTION_REVIEW, ACTION_NOTE, ACTION_NOTE),
        .explanation =
            "The change removes or renames something that other code can use, or changes "
            "how it must be called. Its severity is medium if code or documentation of "
            "the repository still uses the old form, and otherwise low.",
        .remedy = "Update what still uses it, or keep the old form working.",
        .one = "public API changed",
        .many = "public APIs changed",
    },
    {
        .id = RULE_UNRESOLVED,
        .title = "Code uses something that does not exist",
        .actions = ALWAYS(ACTION_REVIEW),
        .explanation = "After the change, a line imports a file or a package, or uses a name, that "
                       "the repository "
                       "neither has nor declares. It fails when it is reached, even if no test "
                       "reaches it, and anyone can publish a package under a made-up name.",
        .remedy = "Define or import it, or use a name that exists.",
        .one = "name not found",
        .many = "names not found",
    },
    {
        .id = RULE_AGENT_INSTRUCTIONS,
        .title = "Instructions to AI assistants change",
        .actions =
            BY_SEVERITY(ACTION_REVIEW, ACTION_REVIEW, ACTION_REVIEW, ACTION_NOTE, ACTION_NOTE),
        .explanation =
            "The change edits what assistants are told or may run, or adds text that "
            "tells a model reviewer what to do. Later changes and reviews follow it. Its "
            "severity is low for a file of prose instructions, and otherwise medium.",
        .remedy = "Read it as you would code: assistants will follow it.",
        .one = "instruction to assistants changed",
        .many = "instructions to assistants changed",
        FOR_AGENTS(ALWAYS(ACTION_REVIEW)),
    },
    {
        .id = RULE_SENSITIVE_PATH,
        .title = "A sensitive path changes",
        .actions = ALWAYS(ACTION_REVIEW),
        .explanation = "The policy lists this path under `paths.review`, so a person reads every "
                       "change to it, whatever the other checks say.",
        .remedy = "Have an owner of this path read the change.",
        .one = "sensitive file changed",
        .many = "sensitive files changed",
    },
    {
        .id = RULE_SUPPRESSION,
        .title = "A suppression comment silences a check",
        .actions = BY_SEVERITY(ACTION_REVIEW, ACTION_REVIEW, ACTION_NOTE, ACTION_NOTE, ACTION_NOTE),
        .explanation =
            "The change adds a comment such as `noqa`, `eslint-disable` or `gate:allow`. "
            "Its severity is high if it hides a secret or risky code, and otherwise low.",
        .remedy = "Fix what the comment hides, or say beside it why it is safe.",
        .one = "check silenced",
        .many = "checks silenced",
    },
    {
        .id = RULE_LARGE,
        .title = "The change is large",
        .actions = ALWAYS(ACTION_NOTE),
        .explanation = "Reviewers miss more as a change grows. `change.lines` and `change.files` "
                       "in the policy set the sizes. Lockfiles and exempt files do not count.",
        .remedy = "Split it into changes that can be read one at a time.",
        .one = "large change",
        .many = "large changes",
    },
    {
        .id = RULE_BINARY,
        .title = "Compiled code is added",
        .actions = ALWAYS(ACTION_REVIEW),
        .explanation = "The change adds or replaces a program, library or bytecode. No check can "
                       "read it, and a diff does not show what it does.",
        .remedy = "Build it from source, or check where it came from.",
        .one = "binary added",
        .many = "binaries added",
    },
};

static void add_rules(RuleSet *rules)
{
    rule_set_add(rules, table, G_N_ELEMENTS(table));
}

const CheckFamily family_change = {add_rules,
                                   (const Check *const[]){&check_change, &check_own_diff, NULL}};
